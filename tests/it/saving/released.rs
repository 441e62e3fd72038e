//! Each folder of `fixtures` was written by the release that it is named for, and is never to be
//! replaced.

use std::fs;

use fewest::pattern::PatternTable;
use fewest::{Cost, Distance, DistanceTable, FileError, Metric, Reversible, Search};

use super::puzzles::{self, Kind, PAIRED, PLACES, RADIUS, STARTS, TABLES};
use super::puzzles::{mirrored, undirected, unit, with_predecessors, write_tables};
use crate::support::graph::Graph;

/// The releases that wrote version 1 of the distance tables' format.
const OLD: [&str; 2] = ["0.2.0", "0.3.0"];
const ALL: [&str; 3] = ["0.2.0", "0.3.0", "0.4.0"];

fn fixture(release: &str, name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
    fs::read(format!("{folder}/{release}/{name}")).unwrap()
}

/// Reads the [`TABLES`] of a file, and compares those that open with Bellman-Ford on the `graph`. It
/// gives those that are refused.
fn refused(
    mut file: &[u8],
    puzzle: &impl Reversible<State = usize>,
    graph: &Graph,
) -> Vec<(Kind, Metric)> {
    let search = Search::new(puzzle);
    let mut refused = Vec::new();
    for (kind, metric) in TABLES {
        let table = match kind {
            Kind::FromStarts => DistanceTable::read_with_starts(&mut file, &search, STARTS),
            _ => DistanceTable::read_from(&mut file, &search),
        };
        let table = match table {
            Err(FileError::Refused { reason, .. }) if reason.contains("other rules") => {
                refused.push((kind, metric));
                continue;
            }
            table => table.unwrap(),
        };
        assert_eq!(table.metric(), metric);
        for at in 0..PLACES {
            let price = |cost| if metric == Metric::Cost { cost } else { 1 };
            let expected = match Cost::try_from(graph.distance(at, price).unwrap()).unwrap() {
                far if kind == Kind::Within && far > RADIUS => Distance::Beyond(RADIUS),
                distance => Distance::Exactly(distance),
            };
            assert_eq!(table.look_up(&at), expected, "{kind:?} by {metric:?}: {at}");
        }
    }
    assert!(file.is_empty());
    refused
}

fn assert_opens(
    releases: &[&str],
    name: &str,
    puzzle: &impl Reversible<State = usize>,
    graph: &Graph,
) {
    for release in releases {
        let file = fixture(release, &format!("{name}.distances"));
        assert_eq!(refused(&file, puzzle, graph), [], "{name} of {release}");
    }
}

#[test]
fn distance_tables_of_closures_and_of_the_trait_open_and_are_right() {
    let graph = puzzles::parallel();
    assert_opens(&ALL, "parallel", &undirected(&graph), &graph);
    let graph = puzzles::even();
    assert_opens(&ALL, "mirrored", &mirrored(&graph), &graph);
    let graph = puzzles::one_way();
    assert_opens(&ALL, "one-way", &with_predecessors(&graph), &graph);
    assert_opens(&ALL, "one-way", &graph, &graph);
    let graph = puzzles::terrain();
    assert_opens(&ALL[1..], "terrain", &undirected(&graph), &graph);
}

#[test]
fn tables_of_undirected_puzzles_with_a_one_way_move_open() {
    let graph = puzzles::ledge();
    assert_opens(&OLD, "ledge", &undirected(&graph), &graph);
    assert_opens(&OLD, "unit-ledge", &unit(&graph), &graph);
}

#[test]
fn a_small_part_of_a_large_dial_opens_and_is_saved_again() {
    let dial = puzzles::dial();
    let search = Search::new(&dial);
    for release in OLD {
        let old = DistanceTable::read_from(&fixture(release, "dial.distances")[..], &search);
        let mut bytes = Vec::new();
        old.as_ref().unwrap().write_to(&mut bytes).unwrap();
        for table in [old, DistanceTable::read_from(&bytes[..], &search)] {
            let table = table.unwrap();
            for n in 0..5000 {
                let distance = Some(2 * Cost::from(n.min(5000 - n))).filter(|&d| d <= 40);
                assert_eq!(table.distance(&n), distance);
            }
        }
    }
}

/// In 0.2.0, `undirected` asked for the same cost both ways.
#[test]
fn distances_that_took_the_way_back_for_as_dear_are_refused_where_it_is_not() {
    let graph = puzzles::terrain();
    let file = fixture("0.2.0", "terrain.distances");
    assert_eq!(
        refused(&file, &undirected(&graph), &graph),
        [(Kind::Whole, Metric::Cost), (Kind::Within, Metric::Cost)]
    );
}

#[test]
fn no_version_opens_for_a_puzzle_with_a_shortcut_or_with_its_moves_turned_round() {
    let mut shortcut = puzzles::parallel();
    shortcut.edges.push((2, 0, 1));
    let mut reversed = puzzles::one_way();
    for (from, to, _) in &mut reversed.edges {
        std::mem::swap(from, to);
    }
    for release in ALL {
        for (name, graph) in [("parallel", &shortcut), ("one-way", &reversed)] {
            let file = fixture(release, &format!("{name}.distances"));
            assert_eq!(refused(&file, graph, graph), TABLES, "{name} of {release}");
        }
    }
}

#[test]
fn a_table_opens_however_its_puzzle_lists_predecessors() {
    for graph in [puzzles::parallel(), puzzles::terrain()] {
        let files = [write_tables(&undirected(&graph)), write_tables(&graph)];
        for file in files {
            assert_eq!(refused(&file, &undirected(&graph), &graph), []);
            assert_eq!(refused(&file, &with_predecessors(&graph), &graph), []);
            assert_eq!(refused(&file, &graph, &graph), []);
        }
    }
}

#[test]
fn a_pattern_table_over_every_ranking_opens_and_is_what_is_built_now() {
    let (puzzle, ranking) = puzzles::parts();
    let search = Search::new(&puzzle);
    let built = PatternTable::build(&search, &ranking).unwrap();
    for release in OLD {
        let file = fixture(release, "parts.table");
        let loaded = PatternTable::read_from(&file[..], &search, &ranking).unwrap();
        for table in [&loaded, &built] {
            let mut bytes = Vec::new();
            table.write_to(&mut bytes).unwrap();
            assert_eq!(bytes, file);
        }
    }
}

/// The fixture leaves out the entries that have no distance, which its checksum still covers.
#[test]
fn a_pattern_table_whose_fingerprint_is_of_a_sample_opens() {
    let (puzzle, ranking) = puzzles::pairs();
    for release in OLD {
        let mut file = fixture(release, "pairs.table-ends");
        let checksum = file.len() - 4;
        file.splice(checksum..checksum, vec![u8::MAX; PAIRED / 2 - 1]);
        let table = PatternTable::read_from(&file[..], &Search::new(&puzzle), ranking).unwrap();
        let distances = [0, 1, 2].map(|n| table.distance(&[n]));
        assert_eq!(distances, [Some(0), Some(2), None]);
    }
}
