//! A distance table is saved only if its states come back from their encoding.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::hash::{Hash, Hasher};

use fewest::pattern::PatternTable;
use fewest::rank::Digits;
use fewest::{DistanceTable, FileError, Metric, Puzzle, Search, from_fn, from_unit_fn};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A place on a dial of twelve, and the way in which `serde` is to write it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Place {
    Plain(u8),
    Ordered(BTreeSet<u8>),
    Skipped(u8, #[serde(skip)] u8),
    Sparse(
        #[serde(skip_serializing_if = "Option::is_none")] Option<u8>,
        (),
    ),
    Untagged(Untagged),
    Tagged(Tagged),
    Flattened(Flattened),
    Unordered(Unordered),
    Decimal(Text<10>),
    Octal(Text<8>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    At(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    At { at: u8 },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Flattened {
    #[serde(flatten)]
    inner: Tagged,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Unordered(HashSet<u8>);

impl Hash for Unordered {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.len().hash(hasher);
    }
}

/// It is written in decimal, and read from a borrowed string in this `RADIX`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Text<const RADIX: u32>(u8);

impl<const RADIX: u32> Serialize for Text<RADIX> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, const RADIX: u32> Deserialize<'de> for Text<RADIX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = u8::from_str_radix(<&str>::deserialize(deserializer)?, RADIX);
        number.map(Self).map_err(serde::de::Error::custom)
    }
}

/// The dial whose places `at` makes.
fn dial(at: fn(u8) -> Place) -> impl Puzzle<State = Place> {
    let number = move |place: &Place| match place {
        Place::Skipped(n, _) => *n,
        _ => (0..12).find(|&n| at(n) == *place).unwrap(),
    };
    let turns = move |place: &Place| [1, 11].map(|turn| at((number(place) + turn) % 12));
    from_unit_fn(turns, move |place| number(place) == 0)
}

/// The file of the dial whose places `at` makes.
fn written(at: fn(u8) -> Place) -> Vec<u8> {
    let puzzle = dial(at);
    let table = DistanceTable::from_start(&Search::new(&puzzle), &at(0), Metric::Moves).unwrap();
    let mut bytes = Vec::new();
    table.write_to(&mut bytes).unwrap();
    bytes
}

/// The distance of place 8 in such a file.
fn read(bytes: &[u8], at: fn(u8) -> Place) -> Result<Option<u64>, FileError> {
    let puzzle = dial(at);
    let table = DistanceTable::read_with_starts(bytes, &Search::new(&puzzle), [at(0)])?;
    Ok(table.distance(&at(8)))
}

#[test]
fn a_table_that_would_not_load_is_refused_with_the_cause_and_the_old_file_stays() {
    let folder = crate::support::folder("refused");
    let path = folder.join("table");
    fs::write(&path, "the old table").unwrap();
    let refuses = |at: fn(u8) -> Place, cause: &str| {
        let puzzle = dial(at);
        let table =
            DistanceTable::from_start(&Search::new(&puzzle), &at(0), Metric::Moves).unwrap();
        let error = table.save(&path).unwrap_err();
        assert!(matches!(error, FileError::NotSaved { .. }));
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(fs::read(&path).unwrap(), b"the old table");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

        let mut bytes = Vec::new();
        assert!(table.write_to(&mut bytes).is_err() && bytes.is_empty());
    };
    refuses(|n| Place::Skipped(n, u8::from(n == 4)), "`skip`");
    refuses(
        |n| Place::Sparse(n.checked_sub(1), ()),
        "`skip_serializing_if`",
    );
    refuses(|n| Place::Octal(Text(n)), "`Deserialize` must take");
    refuses(|n| Place::Untagged(Untagged::At(n)), "`untagged`");
    refuses(|at| Place::Tagged(Tagged::At { at }), "`tag`");
    refuses(
        |at| {
            Place::Flattened(Flattened {
                inner: Tagged::At { at },
            })
        },
        "`flatten`",
    );
    refuses(
        |n| Place::Unordered(Unordered((0..n).collect())),
        "`HashSet`",
    );
}

#[test]
fn states_that_come_back_are_saved_and_loaded() {
    let kinds: [fn(u8) -> Place; 4] = [
        Place::Plain,
        |n| Place::Ordered((0..n).collect()),
        |n| Place::Skipped(n, 0),
        |n| Place::Decimal(Text(n)),
    ];
    for at in kinds {
        assert_eq!(read(&written(at), at).unwrap(), Some(4));
    }
}

#[test]
fn a_file_whose_states_lack_a_field_is_refused_when_it_is_loaded() {
    let bytes = written(|n| Place::Skipped(n, 0));
    let error = read(&bytes, |n| Place::Skipped(n, u8::from(n == 4))).unwrap_err();
    assert!(error.to_string().contains("must not be skipped"), "{error}");
}

#[test]
fn a_sound_checksum_does_not_vouch_for_a_payload_or_a_version() {
    let file = written(Place::Plain);
    let payload = &file[24..file.len() - 4];
    let read_sealed = |version: u32, payload: &[u8]| {
        let length = (payload.len() as u64).to_le_bytes();
        let mut bytes = [&file[..8], &version.to_le_bytes(), &length].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes.extend(payload);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        read(&bytes, Place::Plain)
    };
    assert_eq!(read_sealed(2, payload).unwrap(), Some(4));

    // It ends with the distance 6, its count, and the place of its one state.
    let ending = |end: &[u8]| [&payload[..payload.len() - 3], end].concat();
    for (version, payload, complaint) in [
        (2, ending(&[6, 1, 11, 0]), "bytes after the end"),
        (2, ending(&[4, 1, 11]), "do not fit"),
        (2, ending(&[6, 1, 0]), "do not fit"),
        (2, ending(&[6, 1, 12]), "do not fit"),
        (3, payload.to_vec(), "format version 3"),
        (0, payload.to_vec(), "format version 0"),
    ] {
        let error = read_sealed(version, &payload).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn successors_may_come_in_a_new_order_each_time() {
    let turns = |&[n]: &[u8; 1]| {
        let turns = [(1, 2), (39, 2), (1, 3), (39, 3), (10, 5), (30, 5)];
        HashSet::from(turns.map(|(turn, cost)| ([(n + turn) % 40], cost)))
    };
    let puzzle = from_fn(turns, |&[n]| n == 0).undirected([[0]]);
    let search = Search::new(&puzzle);
    let ranking = Digits::new([40]).unwrap();
    for _ in 0..20 {
        let mut bytes = Vec::new();
        for table in [
            DistanceTable::from_goals(&search, Metric::Cost),
            DistanceTable::within(&search, Metric::Cost, 12),
            DistanceTable::from_start(&search, &[7], Metric::Cost),
        ] {
            table.unwrap().write_to(&mut bytes).unwrap();
        }
        let table = PatternTable::build_reversible(&search, ranking).unwrap();
        table.write_to(&mut bytes).unwrap();

        let file = &mut &bytes[..];
        let whole = DistanceTable::read_from(&mut *file, &search).unwrap();
        let within = DistanceTable::read_from(&mut *file, &search).unwrap();
        let from_start = DistanceTable::read_with_starts(&mut *file, &search, [[7]]).unwrap();
        let pattern = PatternTable::read_from(file, &search, ranking).unwrap();
        let distances = [whole, within, from_start].map(|table| table.distance(&[19]));
        assert_eq!(distances, [Some(5 + 5 + 2); 3]);
        assert_eq!(pattern.distance(&[19]), Some(5 + 5 + 2));
    }
}
