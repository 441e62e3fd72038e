//! Saved pattern tables.

use std::{fs, io::ErrorKind};

use fewest::pattern::PatternTable;
use fewest::rank::Digits;
use fewest::{FileError, Limit, Search};

use super::graph::Graph;
use crate::support::folder;
use crate::support::puzzles::hanoi::Hanoi;

/// The table of five discs in format 1, never to be replaced: every release must read it.
const FIXTURE: &[u8] = include_bytes!("../../fixtures/hanoi5.v1.table");

fn read(bytes: &[u8]) -> Result<PatternTable<Digits<u8, 5>>, FileError> {
    PatternTable::read_from(bytes, &Search::new(&Hanoi), Digits::new([4; 5]).unwrap())
}

#[test]
fn the_file_of_format_1_opens_and_is_right() {
    let table = read(FIXTURE).unwrap();
    assert_eq!(table.distance(&[0; 5]), Some(13));
    assert!(
        table
            .counts_by_distance()
            .eq(Hanoi::<5>::table().counts_by_distance())
    );

    let path = folder("format").join("again");
    for table in [table, Hanoi::table()] {
        table.save(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), FIXTURE);
    }
}

#[test]
fn tables_of_every_width_follow_each_other_in_a_stream() {
    let graphs = [1, 20, 1 << 10, 1 << 20, 1 << 40].map(|cost| Graph::line(&[0, 1, cost, 0, 2]));
    let mut bytes = Vec::new();
    for graph in &graphs {
        let table = PatternTable::build_reversible(&Search::new(graph), graph.ranking()).unwrap();
        table.write_to(&mut bytes).unwrap();
    }
    let mut stream = &bytes[..];
    for graph in &graphs {
        let table =
            PatternTable::read_from(&mut stream, &Search::new(graph), graph.ranking()).unwrap();
        assert!(
            (0..6)
                .map(|state| table.distance(&[state]))
                .eq(graph.distances())
        );
        assert!(
            table
                .counts_by_distance()
                .map(|(_, count)| count)
                .eq([2, 1, 2, 1])
        );
    }
    assert!(stream.is_empty());
}

#[test]
fn any_cut_and_any_changed_byte_is_refused() {
    let path = folder("damage").join("hurt.table");
    let load = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        PatternTable::load(&path, &Search::new(&Hanoi), Digits::new([4; 5]).unwrap())
    };
    let longer = load(&[FIXTURE, &[0]].concat()).unwrap_err().to_string();
    assert!(
        longer.contains("hurt.table") && longer.contains("too long"),
        "{longer}"
    );
    for at in 0..FIXTURE.len() {
        let changed = [&FIXTURE[..at], &[FIXTURE[at] ^ 16], &FIXTURE[at + 1..]].concat();
        for bytes in [&FIXTURE[..at], &changed] {
            assert!(matches!(
                read(bytes),
                Err(FileError::Refused { path: None, .. })
            ));
            assert!(matches!(
                load(bytes),
                Err(FileError::Refused { path: Some(_), .. })
            ));
        }
    }
    let tiles = read(include_bytes!("../../fixtures/3x3.v1.tables")).unwrap_err();
    assert_eq!(
        tiles.to_string(),
        "the stream is not a saved `PatternTable`"
    );
}

#[test]
fn a_table_for_other_rules_or_another_size_is_refused() {
    let size = 100_000;
    let graph = Graph::random(3, size, &[1], false);
    let mut bytes = Vec::new();
    let table = PatternTable::build_reversible(&Search::new(&graph), graph.ranking()).unwrap();
    table.write_to(&mut bytes).unwrap();
    let read = |size, change: fn(&mut Vec<_>, &mut Vec<_>)| {
        let (mut edges, mut goals) = (graph.edges.clone(), graph.goals.clone());
        change(&mut edges, &mut goals);
        let other = Graph::new(size, edges, goals);
        let read = PatternTable::read_from(&bytes[..], &Search::new(&other), other.ranking());
        read.map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(read(size, |edges, _| edges.reverse()), Ok(()));
    assert!(
        read(size + 1, |_, _| {})
            .unwrap_err()
            .contains("another size")
    );
    let other_rules = Err("the stream was made for other rules".to_owned());
    assert_eq!(read(size, |edges, _| edges[77].2 = 2), other_rules);
    assert_eq!(read(size, |edges, _| edges[77].1 ^= 1), other_rules);
    assert_eq!(read(size, |edges, _| edges.push((5, 6, 1))), other_rules);
    assert_eq!(read(size, |_, goals| goals.push(77)), other_rules);
}

#[test]
fn failures_say_what_happened_and_leave_nothing() {
    let (folder, ranking) = (folder("failures"), Digits::new([4; 5]).unwrap());
    let search = Search::new(&Hanoi::<5>);
    let absent = PatternTable::load(folder.join("absent"), &search, ranking);
    assert!(
        matches!(absent, Err(FileError::NotRead { error, .. }) if error.kind() == ErrorKind::NotFound)
    );
    let large = PatternTable::read_from(FIXTURE, &search.max_memory(100), ranking);
    assert!(matches!(
        large,
        Err(FileError::Stopped {
            limit: Limit::Memory,
            ..
        })
    ));

    let (table, taken) = (Hanoi::<5>::table(), folder.join("taken"));
    fs::create_dir(&taken).unwrap();
    for failed in [table.save(taken), table.write_to(&mut [0; 100][..])] {
        assert!(
            failed
                .unwrap_err()
                .to_string()
                .starts_with("the table was not saved")
        );
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn a_borrowed_ranking_serves_to_load_and_to_build() {
    let (search, ranking) = (Search::new(&Hanoi::<5>), Digits::new([4; 5]).unwrap());
    let loaded = PatternTable::read_from(FIXTURE, &search, &ranking).unwrap();
    let built = PatternTable::build(&search, &ranking).unwrap();
    assert_eq!(loaded.distance(&[0; 5]), Some(13));
    assert!(built.counts_by_distance().eq(loaded.counts_by_distance()));
}
