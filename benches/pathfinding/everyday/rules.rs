//! Gives both crates the same states, moves and heuristic.

use std::hash::Hash;

use fewest::{Cost, Puzzle, Search};
use pathfinding::prelude as peer;

use crate::common::Races;

/// A puzzle as a newcomer writes it, with no hook for speed.
pub(crate) trait Rules {
    type State: Copy + Eq + Hash;
    type Move: Copy + Eq;
    fn moves(&self, state: Self::State) -> impl Iterator<Item = Self::Move>;
    fn apply(&self, state: Self::State, mv: Self::Move) -> Self::State;
    fn is_goal(&self, state: Self::State) -> bool;
    fn cost(&self, _: Self::State, _: Self::Move) -> Cost {
        1
    }
    fn estimate(&self, _: Self::State) -> Cost {
        0
    }
}

struct Plain<'a, R>(&'a R);

impl<R: Rules> Puzzle for Plain<'_, R> {
    type State = R::State;
    type Move = R::Move;
    fn moves(&self, state: &R::State) -> impl IntoIterator<Item = R::Move> {
        self.0.moves(*state)
    }
    fn apply(&self, state: &R::State, mv: R::Move) -> R::State {
        self.0.apply(*state, mv)
    }
    fn is_goal(&self, state: &R::State) -> bool {
        self.0.is_goal(*state)
    }
    fn cost(&self, state: &R::State, mv: R::Move) -> Cost {
        self.0.cost(*state, mv)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Solver {
    Bfs,
    Dijkstra,
    AStar,
}

impl Solver {
    /// Races this solver on some puzzles, each with its start.
    pub(crate) fn race<R: Rules>(self, races: &mut Races, name: &str, tasks: &[(R, R::State)]) {
        races.run(
            name,
            tasks,
            |(rules, start)| ours(self, rules, start),
            |(rules, start)| theirs(self, rules, start),
        );
    }
}

fn ours<R: Rules>(solver: Solver, rules: &R, start: &R::State) -> Option<Cost> {
    let puzzle = Plain(rules);
    let search = Search::new(&puzzle);
    let found = match solver {
        Solver::Bfs => search.bfs(start),
        Solver::Dijkstra => search.dijkstra(start),
        Solver::AStar => search.astar(start, &|state: &R::State| rules.estimate(*state)),
    };
    found.ok().map(|solution| solution.cost())
}

fn theirs<R: Rules>(solver: Solver, rules: &R, start: &R::State) -> Option<Cost> {
    let next = |&s: &R::State| rules.moves(s).map(move |mv| rules.apply(s, mv));
    let priced = |&s: &R::State| {
        rules
            .moves(s)
            .map(move |mv| (rules.apply(s, mv), rules.cost(s, mv)))
    };
    let done = |&s: &R::State| rules.is_goal(s);
    match solver {
        Solver::Bfs => peer::bfs(start, next, done).map(|path| path.len() as Cost - 1),
        Solver::Dijkstra => peer::dijkstra(start, priced, done).map(|found| found.1),
        Solver::AStar => {
            peer::astar(start, priced, |&s| rules.estimate(s), done).map(|found| found.1)
        }
    }
}
