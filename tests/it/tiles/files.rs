//! Saved pattern tables.

use std::fs;

use fewest::tiles::{Goal, PatternDb, PatternDbError, SlidingPuzzle};

use crate::support::boards::{board, size};
use crate::support::folder;

/// Written by version 0.1.0, and never to be replaced: every release must read it.
const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/3x3.v1.tables");

fn fixture_built_anew() -> PatternDb {
    let groups: [&[u8]; 2] = [&[1, 2, 3, 6, 8], &[4, 7]];
    PatternDb::builder(&board("123456780"))
        .groups(groups)
        .build()
        .unwrap()
}

#[test]
fn the_file_of_format_1_opens_and_is_right() {
    let (loaded, built) = (PatternDb::load(FIXTURE).unwrap(), fixture_built_anew());
    let puzzle = SlidingPuzzle::new(&board("123456780")).unwrap();
    let check = fewest::check(&puzzle, &puzzle.state(puzzle.goal()).unwrap(), 181_440);
    assert!(check.consistent(&loaded).unwrap().is_complete());

    let path = folder("format").join("again");
    for db in [loaded, built] {
        db.save(&path).unwrap();
        assert_eq!(fs::read(&path).unwrap(), fs::read(FIXTURE).unwrap());
    }
}

#[test]
fn any_cut_and_any_changed_byte_is_an_error_that_names_the_file() {
    let (whole, path) = (
        fs::read(FIXTURE).unwrap(),
        folder("damage").join("hurt.tables"),
    );
    let places = || (0..whole.len()).filter(|&at| at < 64 || at % 61 == 0 || at + 8 > whole.len());
    let cut = places().map(|length| whole[..length].to_vec());
    let changed = places().map(|at| [&whole[..at], &[whole[at] ^ 16], &whole[at + 1..]].concat());
    let others = [[&whole[..], &[0]].concat(), b"283104765\n".repeat(20)];
    for bytes in cut.chain(changed).chain(others) {
        fs::write(&path, bytes).unwrap();
        let error = PatternDb::load(&path).unwrap_err();
        assert!(matches!(error, PatternDbError::BadFile { .. }), "{error}");
        assert!(error.to_string().contains("hurt.tables"));
    }
}

#[test]
fn a_sound_checksum_does_not_vouch_for_a_header() {
    let path = folder("forged").join("forged");
    for (version, board, groups, complaint) in [
        (
            1_u32,
            [5, 5, 0, 3],
            [0x1FE, 0x1_FE00, 0x1FE_0000_u32],
            "is truncated",
        ),
        (1, [3, 3, 0, 2], [0b110, 0b1100, 0], "damaged header"),
        (1, [3, 3, 0, 1], [0b11, 0, 0], "damaged header"),
        (1, [3, 3, 0, 1], [0b11 << 8, 0, 0], "damaged header"),
        (1, [3, 3, 200, 0], [0, 0, 0], "damaged header"),
        (1, [16, 16, 0, 1], [0b110, 0, 0], "damaged header"),
        (2, [3, 3, 0, 1], [0b110, 0, 0], "format version 2"),
    ] {
        let mut bytes = [&b"FEWESTPT"[..], &version.to_le_bytes(), &board].concat();
        bytes.extend(groups.into_iter().flat_map(u32::to_le_bytes));
        bytes.resize(48, 0);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        fs::write(&path, bytes).unwrap();
        let error = PatternDb::load(&path).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_failed_load_or_save_names_the_path_and_leaves_nothing() {
    let folder = folder("failures");
    let taken = folder.join("a\x1b[2Jfolder");
    fs::create_dir(&taken).unwrap();
    assert!(matches!(
        PatternDb::load(folder.join("absent")),
        Err(PatternDbError::Io { .. })
    ));
    assert!(matches!(
        PatternDb::load(&taken),
        Err(PatternDbError::BadFile { .. })
    ));
    let error = fixture_built_anew().save(&taken).unwrap_err().to_string();
    assert!(
        error.contains("folder") && !error.contains('\x1b'),
        "{error}"
    );
    assert!(error.starts_with("the tables were not saved"), "{error}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_reader_sees_a_whole_file_while_two_others_save() {
    let path = folder("race").join("tables");
    let large = PatternDb::builder(&Goal::Spiral.board(size("4x4")))
        .max_memory(4 << 20)
        .build()
        .unwrap();
    let small = fixture_built_anew();
    small.save(&path).unwrap();
    std::thread::scope(|scope| {
        let savers = [&large, &small]
            .map(|db| scope.spawn(|| (0..30).for_each(|_| db.save(&path).unwrap())));
        while !savers
            .iter()
            .all(std::thread::ScopedJoinHandle::is_finished)
        {
            let bytes = PatternDb::load(&path).unwrap().bytes();
            assert!([large.bytes(), small.bytes()].contains(&bytes));
        }
    });
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}
