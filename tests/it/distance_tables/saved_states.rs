//! A distance table is saved only if its states come back from their encoding.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::hash::{Hash, Hasher};

use fewest::{DistanceTable, FileError, Metric, Puzzle, Search, from_unit_fn};
use serde::{Deserialize, Serialize};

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

/// The dial whose places `at` makes.
fn dial(at: fn(u8) -> Place) -> impl Puzzle<State = Place> {
    let number = move |place: &Place| match place {
        Place::Skipped(n, _) => *n,
        _ => (0..12).find(|&n| at(n) == *place).unwrap(),
    };
    let turns = move |place: &Place| [1, 11].map(|turn| at((number(place) + turn) % 12));
    from_unit_fn(turns, move |place| number(place) == 0)
}

/// Code that cannot read states back may still save them.
fn write_untested<P: Puzzle<State: Serialize>>(table: &DistanceTable<P>) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write_to(&mut bytes).unwrap();
    bytes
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
fn states_that_come_back_are_saved_alike_with_and_without_the_test() {
    let kinds: [fn(u8) -> Place; 3] = [
        Place::Plain,
        |n| Place::Ordered((0..n).collect()),
        |n| Place::Skipped(n, 0),
    ];
    for at in kinds {
        let puzzle = dial(at);
        let search = Search::new(&puzzle);
        let table = DistanceTable::from_start(&search, &at(0), Metric::Moves).unwrap();
        let mut bytes = Vec::new();
        table.write_to(&mut bytes).unwrap();
        assert_eq!(bytes, write_untested(&table));
        let loaded = DistanceTable::read_with_starts(&bytes[..], &search, [at(0)]).unwrap();
        assert_eq!(loaded.distance(&at(8)), Some(4));
    }
}

#[test]
fn a_file_whose_states_lost_a_field_is_refused_when_it_is_loaded() {
    let at = |n| Place::Skipped(n, u8::from(n == 4));
    let puzzle = dial(at);
    let search = Search::new(&puzzle);
    let table = DistanceTable::from_start(&search, &at(0), Metric::Moves).unwrap();
    let bytes = write_untested(&table);
    let error = DistanceTable::read_with_starts(&bytes[..], &search, [at(0)]).unwrap_err();
    assert!(error.to_string().contains("must not be skipped"), "{error}");
}

#[test]
fn states_that_borrow_are_saved_as_their_owned_forms_are() {
    const WORDS: [&str; 3] = ["ready", "steady", "go"];
    let after = |word: &str| WORDS.into_iter().skip_while(|&w| w != word).nth(1);
    let borrowed = fewest::from_unit_fn(|word: &&'static str| after(word), |&word| word == "go");
    let owned = fewest::from_unit_fn(
        |word: &String| after(word).map(String::from),
        |word| word == "go",
    );
    let mut bytes = [Vec::new(), Vec::new()];
    let table = DistanceTable::from_start(&Search::new(&borrowed), &"ready", Metric::Moves);
    table.unwrap().write_to(&mut bytes[0]).unwrap();
    let table = DistanceTable::from_start(&Search::new(&owned), &"ready".to_owned(), Metric::Moves);
    table.unwrap().write_to(&mut bytes[1]).unwrap();
    assert_eq!(bytes[0], bytes[1]);
}
