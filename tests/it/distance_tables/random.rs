//! Tables to a radius, from several starts, as heuristics and saved, against plain references.

use std::sync::Arc;

use fewest::{Distance, DistanceTable, Metric, Search, SearchError};
use proptest::{collection::vec, prelude::*};

use crate::support::graph::{Graph, graphs};

const STATES: usize = 7;

fn metric() -> impl Strategy<Value = Metric> {
    prop_oneof![Just(Metric::Moves), Just(Metric::Cost)]
}

fn distance(graph: &Graph, metric: Metric, state: usize) -> Option<u64> {
    let price = |cost| if metric == Metric::Moves { 1 } else { cost };
    (graph.distance(state, price)).map(|distance| distance.try_into().unwrap())
}

proptest! {
    #![proptest_config(crate::support::seeded(2000))]

    #[test]
    fn look_ups_are_right_and_estimates_admissible(
        graph in graphs(0..STATES, 0..14, 0..3_u64), metric in metric(), radius in 0..4_u64, starts in vec(0..STATES, 0..3),
    ) {
        let search = Search::new(&graph);
        let within = DistanceTable::within(&search, metric, radius)?.into_owned().clone();
        let forwards = DistanceTable::from_starts(&search, starts.clone(), metric)?;
        let is_cut_off = (0..STATES).any(|state| distance(&graph, metric, state) > Some(radius));
        for state in 0..STATES {
            let known = distance(&graph, metric, state);
            let near = known.filter(|&distance| distance <= radius);
            let outside = if is_cut_off { Distance::Beyond(radius) } else { Distance::NoWay };
            prop_assert_eq!(within.look_up(&state), near.map_or(outside, Distance::Exactly));
            prop_assert_eq!(within.contains(&state), near.is_some());
            let expected = if starts.iter().any(|&start| graph.reaches(start, state)) {
                known.map_or(Distance::NoWay, Distance::Exactly)
            } else {
                Distance::Unexplored
            };
            prop_assert_eq!(forwards.look_up(&state), expected);
        }
        let may_refuse = metric == Metric::Moves && graph.edges.iter().any(|edge| edge.2 == 0);
        for table in [within, forwards].map(Arc::new) {
            match search.astar(&0, &table) {
                Err(SearchError::WrongHeuristic { .. }) => prop_assert!(may_refuse),
                found => {
                    prop_assert_eq!(found.ok().map(|s| s.cost()), distance(&graph, Metric::Cost, 0));
                    if distance(&graph, Metric::Cost, 0).is_some() {
                        fewest::check(&graph, &0, STATES).admissible(&table)?;
                    }
                }
            }
        }
    }
}

#[test]
fn a_table_refuses_to_guide_to_other_goals() {
    let edges = [(0, 1, 1), (1, 2, 1), (0, 3, 1)];
    let graph = Graph::new(&edges, &[2]);
    let table = DistanceTable::from_goals(&Search::new(&graph), Metric::Cost).unwrap();
    for goals in [&[1][..], &[2, 3], &[]] {
        let found = Search::new(&Graph::new(&edges, goals)).astar(&0, &table);
        assert!(matches!(found, Err(SearchError::WrongHeuristic { .. })));
    }
}

#[cfg(feature = "tiles")]
#[test]
fn the_layer_beyond_a_radius_is_not_stored() {
    use fewest::tiles::{Goal, Size, SlidingPuzzle};

    let puzzle = SlidingPuzzle::new(&Goal::BlankLast.board(Size::new(4, 4).unwrap())).unwrap();
    let table = DistanceTable::within(&Search::new(&puzzle), Metric::Moves, 15).unwrap();
    assert_eq!(table.states_at(15).len(), 60_842, "OEIS A089473");
    let within: usize = table.counts_by_distance().map(|level| level.1).sum();
    assert_eq!(table.state_count(), within);
}

/// Klotski: each piece is the set of its cells, in rows of 4, and may slide round corners.
#[test]
fn symmetry_halves_klotski() {
    const LEFT: u32 = 0x11111;
    let steps = |piece: u32| {
        let edges = [
            (0xF, piece >> 4),
            (0xF_0000, piece << 4),
            (LEFT, piece >> 1),
            (LEFT << 3, piece << 1),
        ];
        edges
            .into_iter()
            .filter(move |step| step.0 & piece == 0)
            .map(|step| step.1)
    };
    let sorted = |mut pieces: [u32; 10]| {
        pieces.sort_unstable();
        pieces
    };
    let successors = |pieces: &[u32; 10]| {
        let mut boards = Vec::new();
        for (nth, &piece) in pieces.iter().enumerate() {
            let others = pieces.iter().sum::<u32>() - piece;
            let free = |from| steps(from).filter(move |to| to & others == 0 && *to != piece);
            for to in free(piece).flat_map(|to| free(to).chain([to])) {
                let mut board = *pieces;
                board[nth] = to;
                boards.push(sorted(board));
            }
        }
        boards
    };
    let mirror = |piece: u32| piece.reverse_bits().swap_bytes();
    let mirror = |piece| (mirror(piece) & 0x0F_0F0F) << 4 | (mirror(piece) & 0xF0_F0F0) >> 4;
    let start = sorted([
        0x66, 0x11, 0x88, 0x1100, 0x8800, 0x600, 0x2000, 0x4000, 0x1_0000, 0x8_0000,
    ]);
    let plain = fewest::from_unit_fn(successors, |pieces| pieces.contains(&0x6_6000));
    let halved = plain
        .clone()
        .with_canonical(|&pieces| pieces.min(sorted(pieces.map(mirror))));

    let table = DistanceTable::from_start(&Search::new(&plain), &start, Metric::Moves).unwrap();
    assert_eq!(table.state_count(), 25_955);
    let table = DistanceTable::from_start(&Search::new(&halved), &start, Metric::Moves).unwrap();
    assert_eq!(table.state_count(), 13_011);
    let solution = table.solution(&start).unwrap();
    assert_eq!(solution.cost(), 81);
    assert!(
        fewest::replay(&plain, &start, solution.moves())
            .unwrap()
            .is_solved()
    );
}

#[cfg(feature = "serde")]
mod saved {
    use super::*;

    #[cfg(feature = "tiles")]
    const FIXTURE: &str = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/2x3.v1.distances"
    );

    fn contents(table: &DistanceTable<Graph>) -> String {
        let state = |s| {
            (
                table.look_up(&s),
                table.best_moves(&s),
                table.solution_count(&s),
            )
        };
        let level = |(distance, _)| table.states_at(distance).collect::<Vec<_>>();
        let levels: Vec<_> = table.counts_by_distance().map(level).collect();
        let states: Vec<_> = (0..STATES).map(state).collect();
        format!("{:?} {states:?} {levels:?}", table.metric())
    }

    proptest! {
        #![proptest_config(crate::support::seeded(2000))]

        #[test]
        fn what_loads_is_what_would_be_built(
            graph in graphs(0..STATES, 0..14, 0..3_u64), metric in metric(), radius in 0..9_u64,
            edge in (0..STATES, 0..STATES, 0..3_u64), change in 0..4,
        ) {
            let mut other = graph.clone();
            match change {
                0 => other.edges.push(edge),
                1 => other.edges.truncate(edge.0 + edge.1),
                2 => other.edges.iter_mut().take(1).for_each(|edge| edge.2 += 1),
                _ => other.goals.push(edge.0),
            }
            let searches = [Search::new(&graph), Search::new(&other)];
            for from_goals in [true, false] {
                let built = searches.each_ref().map(|search| if from_goals {
                    DistanceTable::within(search, metric, radius).unwrap()
                } else {
                    DistanceTable::from_starts(search, [0, 1], metric).unwrap()
                });
                let mut bytes = Vec::new();
                built[0].write_to(&mut bytes)?;
                let [same, changed] = searches.each_ref().map(|search| if from_goals {
                    DistanceTable::read_from(&bytes[..], search)
                } else {
                    DistanceTable::read_with_starts(&bytes[..], search, [1, 0])
                });
                prop_assert_eq!(contents(&same?), contents(&built[0]));
                if let Ok(table) = changed {
                    prop_assert_eq!(contents(&table), contents(&built[1]));
                }
            }
        }
    }

    #[cfg(feature = "tiles")]
    #[test]
    fn the_fixture_loads_and_any_damage_is_an_error() {
        use fewest::tiles::SlidingPuzzle;

        let puzzle = SlidingPuzzle::new(&"1 2 3/4 5 0".parse().unwrap()).unwrap();
        let search = Search::new(&puzzle);
        let table = DistanceTable::load(FIXTURE, &search).unwrap();
        assert_eq!((table.state_count(), table.states_at(21).len()), (360, 1));
        assert!(DistanceTable::load_with_starts(FIXTURE, &search, []).is_err());

        let bytes = std::fs::read(FIXTURE).unwrap();
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1 << (at % 8);
            assert!(DistanceTable::read_from(&damaged[..], &search).is_err());
            assert!(DistanceTable::read_from(&bytes[..at], &search).is_err());
        }
    }
}
