//! Searches whose memory the example `figures` reports, and whose time is measured here.

use fewest::{DistanceTable, Metric, Puzzle, Reversible, Search, Stats, from_unit_fn};

/// The numbers below a size, each with three moves that scatter widely.
struct Ring {
    size: u64,
    goal: u64,
    is_indexed: bool,
}

const STEPS: [u64; 3] = [1, 3571, 611_953];

impl Puzzle for Ring {
    type State = u64;
    type Move = u8;

    fn moves(&self, _: &u64) -> impl IntoIterator<Item = u8> {
        0..3
    }

    fn apply(&self, state: &u64, step: u8) -> u64 {
        (state + STEPS[usize::from(step)]) % self.size
    }

    fn is_goal(&self, state: &u64) -> bool {
        *state == self.goal
    }

    fn index_count(&self) -> Option<usize> {
        self.size.try_into().ok().filter(|_| self.is_indexed)
    }

    fn index(&self, &state: &u64) -> usize {
        state.try_into().unwrap_or(usize::MAX)
    }
}

impl Reversible for Ring {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [self.goal]
    }

    fn predecessors(&self, state: &u64) -> impl IntoIterator<Item = (u64, u8)> {
        (STEPS.iter().zip(0..)).map(move |(by, step)| ((state + self.size - by) % self.size, step))
    }
}

/// A way to visit every state of a puzzle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sweep {
    Bfs,
    AStar,
    Table,
    IndexedTable,
}

impl Sweep {
    pub(crate) const ALL: [(&str, Self); 4] = [
        ("bfs", Self::Bfs),
        ("astar", Self::AStar),
        ("table", Self::Table),
        ("table with a dense index", Self::IndexedTable),
    ];
    pub(crate) const SIZES: [u64; 2] = [1_000_000, 10_000_000];

    pub(crate) fn run(self, size: u64) -> Stats {
        let is_indexed = self == Self::IndexedTable;
        let [open, closed] = [size, 0].map(|goal| Ring {
            size,
            goal,
            is_indexed,
        });
        let stats = match self {
            Self::Bfs => Search::new(&open).bfs(&0).unwrap_err().stats(),
            Self::AStar => Search::new(&open)
                .astar(&0, &|_: &u64| 1)
                .unwrap_err()
                .stats(),
            Self::Table | Self::IndexedTable => {
                DistanceTable::from_goals(&Search::new(&closed), Metric::Moves)
                    .unwrap()
                    .stats()
            }
        };
        assert_eq!(stats.peak_stored(), size);
        stats
    }
}

pub(crate) const SORTED_PANCAKES: [u8; 16] = *b"abcdefghijklmnop";

fn flip(mut stack: [u8; 16], count: usize) -> [u8; 16] {
    stack[..count].reverse();
    stack
}

/// Sixteen pancakes, where few paths meet.
pub(crate) fn pancakes() -> impl Reversible<State = [u8; 16], Move: Send + Sync + 'static> + Sync {
    let next = |&stack: &[u8; 16]| (2..17).map(move |count| flip(stack, count));
    from_unit_fn(next, |stack| *stack == SORTED_PANCAKES).undirected([SORTED_PANCAKES])
}

/// The stack after so many of 18 fixed flips. After all of them, it takes 13 to sort.
pub(crate) fn mixed_pancakes(count: usize) -> [u8; 16] {
    let flips = [4, 7, 15, 14, 10, 3, 6, 7, 13, 2, 9, 14, 15, 12, 9, 6, 8, 14];
    flips.into_iter().take(count).fold(SORTED_PANCAKES, flip)
}

/// Hanoi on four pegs, where many paths meet. Two bits a disc give its peg, from the smallest disc on.
pub(crate) fn hanoi<const DISCS: u32>() -> impl Reversible<State = u32> {
    let next = |&pegs: &u32| {
        let mut tops = [DISCS; 4];
        for disc in (0..DISCS).rev() {
            tops[(pegs >> (2 * disc) & 3) as usize] = disc;
        }
        let pairs = (0..16_u32).map(|pair| (pair / 4, pair % 4));
        pairs.filter_map(move |(from, to)| {
            let disc = tops[from as usize];
            (disc < tops[to as usize]).then(|| pegs ^ (from ^ to) << (2 * disc))
        })
    };
    let goal = (1 << (2 * DISCS)) - 1;
    from_unit_fn(next, move |&pegs| pegs == goal).undirected([goal])
}
