//! Small random definitions against exhaustive search on a model that shares no code with them.

use std::collections::{HashMap, VecDeque};
use std::iter::successors;

use fewest::permutation::{Definition, PermutationPuzzle, PermutationSolver, Position, Set};
use fewest::{Limit, Puzzle, Search, SearchError};
use rand_pcg::{Pcg32, rand_core::Rng};

/// For each place of two sets, a piece and its orientation; or in a move, a source and its twist.
type Places = [Vec<(usize, usize)>; 2];

struct Model {
    orientations: [usize; 2],
    solved: Places,
    moves: Vec<Places>,
    is_quarter_turns: bool,
}

fn below(random: &mut Pcg32, count: usize) -> usize {
    random.next_u32() as usize % count
}

/// The `pieces`, after so many random swaps and twists.
fn stir(random: &mut Pcg32, pieces: &Places, orientations: [usize; 2], steps: usize) -> Places {
    let mut pieces = pieces.clone();
    for _ in 0..steps {
        let set = below(random, 3) / 2;
        let [a, b] = [(); 2].map(|()| below(random, pieces[set].len()));
        pieces[set].swap(a, b);
        pieces[set][a].1 = below(random, orientations[set]);
    }
    pieces
}

impl Model {
    fn new(random: &mut Pcg32) -> Self {
        let shapes = [
            ([7, 1], [1, 1]),
            ([5, 1], [2, 1]),
            ([4, 2], [3, 1]),
            ([5, 3], [1, 2]),
            ([2, 1], [65, 1]),
        ];
        let (lens, orientations): ([usize; 2], _) = shapes[below(random, shapes.len())];
        let numbered = |kinds| lens.map(|len| (0..len).map(|n| (n % kinds, 0)).collect());
        let kinds = [9, 9, 4][below(random, 3)];
        let moves = (0..2 + below(random, 3)).map(|_| stir(random, &numbered(9), orientations, 4));
        Self {
            orientations,
            moves: moves.collect(),
            solved: stir(random, &numbered(kinds), orientations, 5),
            is_quarter_turns: below(random, 2) == 0 || orientations[0] > 9,
        }
    }

    fn apply(&self, position: &Places, mv: &Places) -> Places {
        [0, 1].map(|set| {
            let take = |&(source, _): &(usize, usize)| {
                let (piece, orientation) = position[set][source];
                (
                    piece,
                    (orientation + mv[set][source].1) % self.orientations[set],
                )
            };
            mv[set].iter().map(take).collect()
        })
    }

    /// The moves of a solution, in the form of the model's own.
    fn powers(&self) -> Vec<Places> {
        let still = |set: &Vec<_>| (0..set.len()).map(|place| (place, 0)).collect();
        let still = self.solved.each_ref().map(still);
        let mut all = Vec::new();
        for mv in &self.moves {
            let powers = successors(Some(self.apply(&still, mv)), |p| Some(self.apply(p, mv)));
            let mut powers: Vec<_> = powers.take_while(|power| *power != still).collect();
            if self.is_quarter_turns && powers.len() > 2 {
                powers.drain(1..powers.len() - 1);
            }
            all.extend(powers);
        }
        // A position has its twists by the place that a piece has reached.
        for set in all.iter_mut().flatten() {
            for (source, twist) in set.clone() {
                set[source].1 = twist;
            }
        }
        all
    }

    fn distances(&self) -> HashMap<Places, u64> {
        let powers = self.powers();
        let mut distances = HashMap::from([(self.solved.clone(), 0)]);
        let mut queue = VecDeque::from([self.solved.clone()]);
        while let Some(position) = queue.pop_front() {
            let distance = distances[&position] + 1;
            for child in powers.iter().map(|mv| self.apply(&position, mv)) {
                distances.entry(child).or_insert_with_key(|child| {
                    queue.push_back(child.clone());
                    distance
                });
            }
        }
        distances
    }

    /// With so many more pieces that never move, before and between the two sets.
    fn build(&self, padding: usize) -> (PermutationPuzzle, [Set; 2]) {
        let mut rules = Definition::new();
        let sets = [0, 1].map(|n| {
            rules.set(&format!("still {n}"), padding, 1).unwrap();
            let (pieces, twists): (Vec<_>, Vec<_>) = self.solved[n].iter().copied().unzip();
            let set = rules.set(&n.to_string(), pieces.len(), self.orientations[n]);
            let set = set.unwrap();
            rules.solved(set, &pieces, &twists).unwrap();
            set
        });
        for (name, mv) in ["A", "B", "C", "D"].iter().zip(&self.moves) {
            let cycles = [0, 1].map(|n| {
                let (sources, twists): (Vec<_>, Vec<_>) = mv[n].iter().copied().unzip();
                sets[n].permutation(sources).twist(twists)
            });
            rules.turn(name, cycles).unwrap();
        }
        if self.is_quarter_turns {
            rules.quarter_turns();
        }
        (rules.build().unwrap(), sets)
    }
}

fn arrange(puzzle: &PermutationPuzzle, sets: [Set; 2], places: &Places) -> Position {
    (0..2).fold(puzzle.solved(), |position, n| {
        let (pieces, twists): (Vec<_>, Vec<_>) = places[n].iter().copied().unzip();
        let position = puzzle.arrange(&position, sets[n], &pieces, &twists);
        let position = position.unwrap();
        assert_eq!(puzzle.pieces(&position, sets[n]).unwrap(), places[n]);
        position
    })
}

#[test]
fn solutions_counts_and_unsolvable_positions_agree_with_exhaustive_search() {
    let cases = std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap());
    let mut depth_first = 0;
    for seed in 0..cases {
        let random = &mut Pcg32::new(seed, 0);
        let model = Model::new(random);
        let distances = model.distances();
        let (padding, for_a_move) = [(1, 2500), (13, 2500), (40, 3200)][below(random, 3)];
        let (puzzle, sets) = model.build(padding);
        let count = puzzle.count().map(|count| count.to_u128().unwrap());
        assert!(count.is_none_or(|n| n == distances.len() as u128), "{seed}");

        let for_a_path = for_a_move * model.powers().len();
        let bytes = for_a_path + [0, 3_000, 1 << 30][below(random, 3)];
        let solver = PermutationSolver::new(&puzzle).max_memory(bytes);
        let solver = solver.max_cost(9);
        let mut reachable: Vec<_> = distances.keys().cloned().collect();
        reachable.sort_unstable();
        for round in 0..8 {
            let places = &reachable[below(random, reachable.len())];
            let position = arrange(&puzzle, sets, places);
            match solver.solve(&position) {
                Ok(found) => {
                    assert_eq!(found.cost(), distances[places], "{seed}");
                    let end = puzzle.play(&position, &puzzle.format(found.moves()));
                    assert_eq!(end.unwrap(), puzzle.solved(), "{seed}");
                    assert!(found.stats().peak_bytes() <= bytes as u64);
                    depth_first += u64::from(found.stats().iterations() > 1);
                }
                Err(SearchError::Stopped {
                    limit: Limit::Cost, ..
                }) => assert!(distances[places] > 9, "{seed}"),
                Err(error) => panic!("{seed}: {error}"),
            }

            let places = stir(random, places, model.orientations, 1);
            let position = arrange(&puzzle, sets, &places);
            let distance = distances.get(&places).copied();
            if count.is_some() || distance.is_some() {
                assert_eq!(
                    puzzle.is_unsolvable(&position),
                    distance.is_none(),
                    "{seed}"
                );
            }
            if round == 0 {
                let found = Search::new(&puzzle).bidirectional_bfs(&position);
                assert_eq!(found.ok().map(|found| found.cost()), distance, "{seed}");
            }
        }
    }
    assert!(depth_first > cases / 2, "{depth_first}");
}
