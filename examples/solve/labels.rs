//! What a board's label says that it is.

use fewest::tiles::Goal;

// A label's word counts if it begins with one of these, as `goalState` and `Zielzustand` do.
const STARTS: [&str; 9] = [
    "start",
    "initial",
    "begin",
    "source",
    "anfang",
    "inicial",
    "начал",
    "初始",
    "起始",
];
const GOALS: [&str; 6] = ["goal", "target", "ziel", "objetivo", "цел", "目标"];
/// These also make titles, such as `Final exam`, and remarks, such as `# solved`.
const ENDS: [&str; 3] = ["final", "end", "solved"];
/// The other words that a goal's label may have.
const FILLERS: [&str; 16] = [
    "the",
    "enter",
    "desired",
    "is",
    "state",
    "board",
    "position",
    "configuration",
    "config",
    "grid",
    "puzzle",
    "node",
    "matrix",
    "layout",
    "estado",
    "состояние",
];
/// More words make a sentence.
const MAX_WORDS: usize = 4;
/// More digits may make a board, as in `# goal: 1230`, which speaks of that board.
const MAX_DIGITS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Label {
    /// `Start`, `initial state`
    Start,
    /// `Goal`, `final state`, `target_2`
    Goal,
    /// `End`, `goal of both`: a goal only where one is due.
    PerhapsGoal,
    Other,
}

impl Label {
    pub(crate) fn of(label: &str) -> Self {
        let label = label.to_lowercase();
        let words = label.split(|c: char| !c.is_alphabetic());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let has = |stems: &[&str]| {
            let mut words = words.iter();
            words.any(|word| stems.iter().any(|stem| word.starts_with(stem)))
        };
        // `goal: spiral` names a goal that is not the board below.
        if words.len() > MAX_WORDS || words.iter().any(|word| word.parse::<Goal>().is_ok()) {
            return Self::Other;
        }
        let fillers = words.iter().filter(|word| FILLERS.contains(word)).count();
        let is_plain =
            fillers + 1 == words.len() && label.matches(char::is_numeric).count() <= MAX_DIGITS;
        let is_final_state = words.contains(&"final") && fillers > 0;
        if has(&STARTS) {
            Self::Start
        } else if is_plain && (has(&GOALS) || is_final_state) {
            Self::Goal
        } else if has(&GOALS) || has(&ENDS) {
            Self::PerhapsGoal
        } else {
            Self::Other
        }
    }

    pub(crate) fn may_be_goal(self) -> bool {
        matches!(self, Self::Goal | Self::PerhapsGoal)
    }
}
