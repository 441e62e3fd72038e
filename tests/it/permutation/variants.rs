//! Random small puzzles with illegal moves, ignored pieces and only some moves, against plain BFS on a
//! model that shares no code with them and ignores nothing until it tests for the goal.

use std::collections::{BTreeSet, HashMap, VecDeque};

use fewest::permutation::{Definition, PermutationPuzzle, PermutationSolver, Position, Set};
use fewest::{Limit, Puzzle, Search, SearchError};
use rand_pcg::{Pcg32, rand_core::Rng};

const LEN: usize = 6;
/// Longer solutions take too long in little memory.
const MAX_COST: usize = 8;

/// The piece in each place, and its orientation.
type Places = [(usize, usize); LEN];
const SOLVED: Places = [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0)];

/// A move turns one cycle of places, and twists the piece that leaves the first.
#[derive(Debug)]
struct Move {
    cycle: Vec<usize>,
    twist: usize,
    /// A place outside the cycle whose piece it twists by 1.
    pivot: Option<usize>,
}

/// A move by its number, and how often it is repeated.
type Power = (usize, usize);

#[derive(Debug)]
struct Model {
    orientations: usize,
    /// A solution may not use the last.
    moves: Vec<Move>,
    is_quarter_turns: bool,
    /// A place and a piece.
    forbidden: Vec<(usize, usize)>,
    glued: Vec<usize>,
    unplaced: Vec<usize>,
    unoriented: Vec<usize>,
}

fn below(random: &mut Pcg32, count: usize) -> usize {
    random.next_u32() as usize % count
}

fn shuffled(random: &mut Pcg32) -> Vec<usize> {
    let mut numbers: Vec<_> = (0..LEN).collect();
    (0..LEN).for_each(|place| numbers.swap(place, below(random, place + 1)));
    numbers
}

impl Model {
    fn new(random: &mut Pcg32) -> Self {
        let orientations = [1, 1, 2][below(random, 3)];
        let moves = (0..4 + below(random, 3)).map(|_| {
            let places = shuffled(random);
            Move {
                cycle: places[..2 + below(random, 3)].to_vec(),
                twist: below(random, orientations),
                pivot: (below(random, 4) == 0).then_some(places[LEN - 1]),
            }
        });
        let moves = moves.collect();
        let pieces = shuffled(random);
        let mut some = |pieces: &[usize]| pieces[..pieces.len() * below(random, 2)].to_vec();
        let banned = some(&pieces[1..3]);
        Self {
            glued: some(&pieces[..2]),
            unplaced: some(&pieces[3..]),
            unoriented: some(&[pieces[0], pieces[4], pieces[5]]),
            forbidden: banned
                .into_iter()
                .map(|piece| (pieces[piece % 2 * 3], piece))
                .collect(),
            is_quarter_turns: below(random, 2) == 0,
            orientations,
            moves,
        }
    }

    fn apply(&self, mut places: Places, (number, times): Power) -> Places {
        let Move {
            cycle,
            twist,
            pivot,
        } = &self.moves[number];
        for _ in 0..times {
            places[cycle[0]].1 += twist;
            if let &Some(pivot) = pivot {
                places[pivot].1 += 1;
            }
            cycle[1..]
                .iter()
                .for_each(|&place| places.swap(cycle[0], place));
        }
        places.map(|(piece, twist)| (piece, twist % self.orientations))
    }

    fn order(&self, number: usize) -> usize {
        let mut times = 1..100;
        times
            .find(|&times| self.apply(SOLVED, (number, times)) == SOLVED)
            .unwrap()
    }

    fn powers(&self) -> Vec<Power> {
        let powers = |number| {
            let order = self.order(number);
            let counts =
                move |times: &usize| !self.is_quarter_turns || [1, order - 1].contains(times);
            (1..order).filter(counts).map(move |times| (number, times))
        };
        (0..self.moves.len() - 1).flat_map(powers).collect()
    }

    fn touched(&self, power: Power) -> [bool; LEN] {
        let after = self.apply(SOLVED, power);
        let pivot = self.moves[power.0].pivot;
        let spun = pivot.filter(|_| self.orientations == 1 && !self.glued.is_empty());
        SOLVED.map(|(place, _)| after[place] != SOLVED[place] || spun == Some(place))
    }

    fn is_allowed(&self, places: &Places) -> bool {
        self.forbidden
            .iter()
            .all(|&(place, piece)| places[place].0 != piece)
    }

    fn child(&self, places: Places, power: Power) -> Option<Places> {
        let is_whole = self.glued.is_empty() || {
            let touched = places.iter().zip(self.touched(power));
            let moved = touched.filter(|&(piece, is)| is && self.glued.contains(&piece.0));
            [0, self.glued.len()].contains(&moved.count())
        };
        Some(self.apply(places, power)).filter(|child| is_whole && self.is_allowed(child))
    }

    fn is_goal(&self, places: &Places) -> bool {
        let is_unoriented = |piece| self.orientations == 1 || self.unoriented.contains(&piece);
        places.iter().enumerate().all(|(place, &(piece, twist))| {
            let may_trade = self.unplaced.contains(&piece)
                && self.unplaced.contains(&place)
                && is_unoriented(piece) == is_unoriented(place);
            (piece == place || may_trade) && (twist == 0 || is_unoriented(piece))
        })
    }

    /// Every legal position.
    fn positions(&self) -> Vec<Places> {
        let mut all = vec![SOLVED];
        for place in 0..LEN {
            let choices = (place..LEN)
                .flat_map(|other| (0..self.orientations).map(move |twist| (other, twist)));
            let choose = |mut places: Places, (other, twist)| {
                places.swap(place, other);
                places[place].1 = twist;
                places
            };
            all = choices
                .flat_map(|choice| all.iter().map(move |&places| choose(places, choice)))
                .collect();
        }
        all.retain(|places| self.is_allowed(places));
        all
    }

    fn distances(&self, positions: &[Places]) -> HashMap<Places, usize> {
        let powers = self.powers();
        let mut queue: VecDeque<_> = positions
            .iter()
            .copied()
            .filter(|places| self.is_goal(places))
            .collect();
        let mut distances: HashMap<_, _> = queue.iter().map(|&goal| (goal, 0)).collect();
        while let Some(places) = queue.pop_front() {
            let distance = distances[&places] + 1;
            for child in powers.iter().filter_map(|&power| self.child(places, power)) {
                distances.entry(child).or_insert_with(|| {
                    queue.push_back(child);
                    distance
                });
            }
        }
        distances
    }

    /// The first of the orders that swaps of commuting neighbours lead to. A move is known by what it does.
    fn normal(&self, mut moves: Vec<Power>) -> Vec<(Places, [bool; LEN])> {
        let is_free = self.forbidden.is_empty() && self.glued.is_empty();
        let commute = |a, b| {
            if is_free {
                return self.apply(self.apply(SOLVED, a), b)
                    == self.apply(self.apply(SOLVED, b), a);
            }
            !self
                .touched(a)
                .into_iter()
                .zip(self.touched(b))
                .any(|(a, b)| a && b)
        };
        let action = |power| (self.apply(SOLVED, power), self.touched(power));
        let mut normal = Vec::new();
        while let Some(first) = (0..moves.len())
            .filter(|&place| {
                moves[..place]
                    .iter()
                    .all(|&earlier| commute(earlier, moves[place]))
            })
            .min_by_key(|&place| action(moves[place]))
        {
            normal.push(action(moves.remove(first)));
        }
        normal
    }

    fn ways(&self, places: Places, distances: &HashMap<Places, usize>) -> Vec<Vec<Power>> {
        if distances[&places] == 0 {
            return vec![Vec::new()];
        }
        let mut all = Vec::new();
        for power in self.powers() {
            if let Some(child) = self
                .child(places, power)
                .filter(|child| distances[child] < distances[&places])
            {
                all.extend(
                    self.ways(child, distances)
                        .iter()
                        .map(|rest| [&[power], &rest[..]].concat()),
                );
            }
        }
        all
    }

    /// A word such as `B2'`.
    fn read(&self, word: &str) -> Power {
        let number = usize::from(word.as_bytes()[0] - b'A');
        let times = word[1..].trim_end_matches('\'').parse().unwrap_or(1);
        (
            number,
            if word.ends_with('\'') {
                self.order(number) - times
            } else {
                times
            },
        )
    }

    /// With so many more pieces that never move.
    fn build(&self, padding: usize) -> (PermutationPuzzle, Set) {
        let mut rules = Definition::new();
        rules.set("still", padding, 1).unwrap();
        let set = rules.set("pieces", LEN, self.orientations).unwrap();
        let names = &["A", "B", "C", "D", "E", "F"][..self.moves.len()];
        for (
            name,
            Move {
                cycle,
                twist,
                pivot,
            },
        ) in names.iter().zip(&self.moves)
        {
            let twists = (0..cycle.len()).map(|step| if step == 0 { *twist } else { 0 });
            let pivot = pivot.map(|pivot| set.cycle([pivot]).twist([1]));
            rules
                .turn(
                    name,
                    pivot
                        .into_iter()
                        .chain([set.cycle(cycle.clone()).twist(twists)]),
                )
                .unwrap();
        }
        rules
            .only_moves(&names[..names.len() - 1].join(" "))
            .unwrap();
        for &(place, piece) in &self.forbidden {
            rules.forbid(set, place, [piece]).unwrap();
        }
        rules
            .glue(self.glued.iter().map(|&piece| (set, piece)))
            .unwrap();
        rules.ignore_places(set, self.unplaced.clone()).unwrap();
        rules
            .ignore_orientations(set, self.unoriented.clone())
            .unwrap();
        if self.is_quarter_turns {
            rules.quarter_turns();
        }
        (rules.build().unwrap(), set)
    }
}

fn arrange(puzzle: &PermutationPuzzle, set: Set, places: &Places) -> Position {
    let (pieces, twists): (Vec<_>, Vec<_>) = places.iter().copied().unzip();
    puzzle
        .arrange(&puzzle.solved(), set, &pieces, &twists)
        .unwrap()
}

#[test]
fn lengths_and_lists_of_solutions_agree_with_plain_bfs() {
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    let mut depth_first = 0;
    let mut lists = 0;
    for seed in 0..cases {
        let random = &mut Pcg32::new(seed, 0);
        let model = Model::new(random);
        let positions = model.positions();
        let distances = model.distances(&positions);
        let (puzzle, set) = model.build([1, 40, 70][below(random, 3)]);
        let bytes = [25_000, 40_000, 1 << 30][below(random, 3)];
        let solver = PermutationSolver::new(&puzzle)
            .max_memory(bytes)
            .max_cost(MAX_COST as u64);

        let any = positions[below(random, positions.len())];
        let position = arrange(&puzzle, set, &any);
        let distance = distances.get(&any).map(|&distance| distance as u64);
        assert!(
            distance.is_none() || !puzzle.is_unsolvable(&position),
            "{seed}"
        );
        let found = Search::new(&puzzle).bidirectional_bfs(&position);
        assert_eq!(found.ok().map(|found| found.cost()), distance, "{seed}");

        let solvable: Vec<_> = positions
            .iter()
            .filter(|&places| distances.contains_key(places))
            .collect();
        for _ in 0..4 {
            let places = *solvable[below(random, solvable.len())];
            let position = arrange(&puzzle, set, &places);
            let found: Result<Vec<_>, _> = solver.optimal_solutions(&position).collect();
            if let Err(SearchError::Stopped {
                limit: Limit::Memory,
                ..
            }) = found
            {
                // With many moves, not even one path fits.
                assert!(bytes < 1 << 30, "{seed}");
                continue;
            } else if distances[&places] > MAX_COST {
                assert!(
                    matches!(
                        found,
                        Err(SearchError::Stopped {
                            limit: Limit::Cost,
                            ..
                        })
                    ),
                    "{seed}"
                );
                continue;
            }
            let found = found.unwrap_or_else(|error| panic!("{seed}: {error}"));
            depth_first += u64::from(found[0].stats().iterations() > 1);
            lists += u64::from(found.len() > 1);
            let read = |found: &fewest::Solution<_>| {
                let words = found.moves().iter().map(|&turn| puzzle.name(turn));
                model.normal(words.map(|word| model.read(word)).collect())
            };
            let mut found: Vec<_> = found.iter().map(read).collect();
            found.sort_unstable();
            let ways = model.ways(places, &distances).into_iter();
            let wanted: BTreeSet<_> = ways.map(|way| model.normal(way)).collect();
            assert!(found.iter().eq(&wanted), "{seed}: {places:?} of {model:?}");
        }
    }
    assert!(
        depth_first > cases / 16 && lists > cases,
        "{depth_first} {lists}"
    );
}
