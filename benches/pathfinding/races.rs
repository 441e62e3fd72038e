//! Times the two crates in turn, and prints the table.

use crate::common::{best, is_wanted};

/// Some searches of one kind.
pub(crate) struct Races {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

pub(crate) struct Row {
    pub name: &'static str,
    /// The time of `pathfinding` over that of `fewest`.
    pub ratio: f64,
}

impl Races {
    pub(crate) fn new(title: &'static str) -> Self {
        let rows = Vec::new();
        Self { title, rows }
    }

    /// Each side answers all `tasks`, with a number that does not depend on how ties fall.
    pub(crate) fn run<T>(
        &mut self,
        name: &'static str,
        tasks: &[T],
        ours: impl Fn(&T) -> Option<u64>,
        theirs: impl Fn(&T) -> Option<u64>,
    ) {
        if !is_wanted(&format!("{} {name}", self.title)) {
            return;
        }
        let ours = || tasks.iter().map(&ours).collect::<Vec<_>>();
        let theirs = || tasks.iter().map(&theirs).collect::<Vec<_>>();
        let [(our_time, our_answers), (their_time, their_answers)] = best([&ours, &theirs]);
        assert_eq!(our_answers, their_answers, "{name}: the answers differ");
        let is_solved = |answer: &Option<u64>| answer.is_some_and(|cost| cost > 0);
        assert!(
            our_answers.iter().any(is_solved),
            "{name}: nothing was solved"
        );

        if self.rows.is_empty() {
            println!(
                "{:<44}{:>12}{:>14}{:>9}",
                self.title, "fewest", "pathfinding", "ratio"
            );
        }
        let [ours, theirs] = [our_time, their_time].map(|time| time.as_secs_f64() * 1e3);
        let ratio = theirs / ours;
        println!("  {name:<42}{ours:>9.2} ms{theirs:>11.2} ms{ratio:>8.2}×");
        self.rows.push(Row { name, ratio });
    }
}

/// The geometric mean and the worst of some rows, if there are any.
pub(crate) fn summary<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Option<String> {
    let rows: Vec<_> = rows.into_iter().collect();
    let Row { name, ratio } = rows.iter().min_by(|a, b| a.ratio.total_cmp(&b.ratio))?;
    let mean = (rows.iter().map(|row| row.ratio.ln()).sum::<f64>() / rows.len() as f64).exp();
    Some(format!(
        "geometric mean {mean:.2}×, worst {ratio:.2}× ({name})"
    ))
}
