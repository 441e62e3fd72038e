//! The checker against plain references, on random graphs with random claims.

use fewest::{Cost, DistanceTable, Metric, Mistake, Puzzle, Search, from_fn};
use proptest::{collection::vec, prelude::*};

use crate::support::graph::{Graph, graphs};

const STATES: usize = 6;

fn successors(graph: &Graph, state: usize) -> Vec<(usize, Cost)> {
    let edges = graph.edges.iter().filter(|edge| edge.0 == state);
    edges.map(|&(_, to, cost)| (to, cost)).collect()
}

fn predecessors(graph: &Graph, state: usize) -> Vec<(usize, Cost)> {
    let edges = graph.edges.iter().filter(|edge| edge.1 == state);
    edges.map(|&(from, _, cost)| (from, cost)).collect()
}

/// A graph in which some moves may not follow some others.
struct Pruned {
    graph: Graph,
    forbidden: Vec<[usize; 2]>,
}

impl Puzzle for Pruned {
    type State = usize;
    type Move = usize;

    fn moves(&self, state: &usize) -> impl IntoIterator<Item = usize> {
        self.graph.moves(state)
    }

    fn apply(&self, state: &usize, edge: usize) -> usize {
        self.graph.apply(state, edge)
    }

    fn is_goal(&self, state: &usize) -> bool {
        self.graph.is_goal(state)
    }

    fn cost(&self, state: &usize, edge: usize) -> Cost {
        self.graph.cost(state, edge)
    }

    /// The history is the last move plus one.
    fn pruned_moves(&self, state: &usize, history: u32) -> impl IntoIterator<Item = (usize, u32)> {
        let last = (history as usize).wrapping_sub(1);
        let moves = self.moves(state).into_iter();
        let kept = moves.filter(move |&edge| !self.forbidden.contains(&[last, edge]));
        kept.map(|edge| (edge, u32::try_from(edge).unwrap() + 1))
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(3000))]

    #[test]
    fn pruning_passes_just_if_every_first_solution_survives(
        graph in graphs(0..STATES, 0..16, 0..3_u64),
        forbidden in vec([0..16_usize, 0..16_usize], 0..80),
        few in 1..STATES,
    ) {
        let is_dropped = |path: &Vec<usize>| path.windows(2).any(|p| forbidden.contains(&[p[0], p[1]]));
        let is_right = (0..STATES)
            .filter(|&state| graph.reaches(0, state))
            .all(|state| !graph.best_paths(state, |cost| cost).first().is_some_and(is_dropped));
        let puzzle = Pruned { graph, forbidden };
        let found = |most| fewest::check(&puzzle, &0, most).rules().err().map(|e| e.mistake());
        prop_assert_eq!(found(STATES), (!is_right).then_some(Mistake::Pruning));
        prop_assert!(!is_right || found(few).is_none());
    }

    #[test]
    fn a_form_that_passes_keeps_every_distance(
        graph in graphs(0..STATES, 0..8, 0..3_u64),
        changes in vec((0..STATES, 0..STATES), 1..3),
    ) {
        let form = |&state: &usize| changes.iter().find(|c| c.0 == state).map_or(state, |c| c.1);
        let puzzle = from_fn(|&s: &usize| successors(&graph, s), |s| graph.is_goal(s))
            .with_predecessors(graph.goals.clone(), |&s: &usize| predecessors(&graph, s))
            .with_canonical(form);
        let (search, check) = (Search::new(&puzzle), fewest::check(&puzzle, &0, STATES));
        if let Err(found) = check.rules() {
            prop_assert_eq!(found.mistake(), Mistake::Symmetry);
            return Ok(());
        }
        let forwards = DistanceTable::from_start(&search, &0, Metric::Cost)?;
        let backwards = DistanceTable::from_goals(&search, Metric::Cost)?;
        // A backward search also meets states that the start does not reach.
        let holds_backwards = check.reversible().is_ok()
            && (0..STATES).all(|start| fewest::check(&puzzle, &start, STATES).rules().is_ok());
        for state in (0..STATES).filter(|&state| graph.reaches(0, state)) {
            let distance = graph.distance(state, |cost| cost);
            prop_assert_eq!(forwards.distance(&state).map(u128::from), distance);
            prop_assert!(!holds_backwards || backwards.distance(&state).map(u128::from) == distance);
        }
    }

    #[test]
    fn a_true_symmetry_is_never_accused(half in graphs(0..STATES, 0..12, 0..3_u64), most in 1..=STATES) {
        // The state with the other lowest bit is the mirror image.
        let mirrored = half.edges.iter().flat_map(|&(a, b, cost)| [(a, b, cost), (a ^ 1, b ^ 1, cost)]);
        let goals = half.goals.iter().flat_map(|&goal| [goal, goal ^ 1]);
        let graph = Graph { edges: mirrored.collect(), goals: goals.collect() };
        let puzzle = from_fn(|&s: &usize| successors(&graph, s), |s| graph.is_goal(s))
            .with_predecessors(graph.goals.clone(), |&s: &usize| predecessors(&graph, s))
            .with_canonical(|state| state | 1)
            .with_index(STATES / 2, |state| state / 2);
        let check = fewest::check(&puzzle, &0, most);
        check.rules()?;
        check.reversible()?;
    }

    #[test]
    fn undirected_passes_just_if_each_move_can_be_taken_back(
        both_ways in graphs(0..STATES, 0..8, 0..3_u64),
        extra in vec((0..STATES, 0..STATES, 0..3_u64), 0..3),
    ) {
        // A ring lets the start reach every state.
        let ring = (0..STATES).map(|state| (state, (state + 1) % STATES, 1));
        let pairs = ring.chain(both_ways.edges).flat_map(|(a, b, cost)| [(a, b, cost), (b, a, cost)]);
        let graph = Graph { edges: pairs.chain(extra).collect(), goals: both_ways.goals };
        let is_right = graph.edges.iter().all(|&(a, b, _)| graph.edges.iter().any(|edge| (edge.0, edge.1) == (b, a)));
        let puzzle = from_fn(|&s: &usize| successors(&graph, s), |s| graph.is_goal(s))
            .undirected(graph.goals.clone());
        let found = fewest::check(&puzzle, &0, STATES).reversible().err().map(|e| e.mistake());
        prop_assert_eq!(found, (!is_right).then_some(Mistake::Predecessors));
    }
}
