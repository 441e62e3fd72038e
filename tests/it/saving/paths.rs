//! `save` treats what is at a path as `fs::write` would.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::thread;

use fewest::pattern::PatternTable;
use fewest::rank::Digits;
use fewest::tiles::{Board, Goal, HeuristicKind, PatternDb, Solver};
use fewest::{Search, from_unit_fn};

use crate::support::folder;

type Save<'a> = &'a dyn Fn(&Path) -> bool;

/// Calls `test` for each kind of table with an empty folder, a way to save, and the bytes to expect.
fn for_each_kind(test: fn(&Path, Save, &[u8])) {
    let run = |kind, save: Save| {
        let reference = folder("reference").join(kind);
        assert!(save(&reference));
        test(&folder(kind), save, &fs::read(reference).unwrap());
    };
    let dial = from_unit_fn(|&[n]: &[u8; 1]| [[(n + 1) % 9]], |&[n]| n == 0);
    let search = Search::new(&dial);
    let table = PatternTable::build(&search, Digits::new([9]).unwrap()).unwrap();
    run("pattern", &|path| table.save(path).is_ok());

    let goal: Board = "1 2 3/4 5 0".parse().unwrap();
    let tables = PatternDb::builder(&goal).build().unwrap();
    run("tiles", &|path| tables.save(path).is_ok());

    #[cfg(feature = "serde")]
    {
        let table =
            fewest::DistanceTable::from_start(&search, &[0], fewest::Metric::Moves).unwrap();
        run("distance", &|path| table.save(path).is_ok());
    }
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode()
}

/// Whether a read-only file can be written depends on who runs the test.
#[test]
fn a_file_keeps_its_mode_and_is_replaced_only_with_permission() {
    for_each_kind(|folder, save, bytes| {
        for old_mode in [None, Some(0o600), Some(0o664), Some(0o444)] {
            let paths = ["saved", "written"].map(|name| folder.join(name));
            for path in &paths {
                fs::remove_file(path).ok();
                if let Some(mode) = old_mode {
                    fs::write(path, "old").unwrap();
                    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
                }
            }
            let [saved, written] = &paths;
            assert_eq!(save(saved), fs::write(written, bytes).is_ok());
            assert_eq!(fs::read(saved).unwrap(), fs::read(written).unwrap());
            assert_eq!(mode(saved), mode(written));
            assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
        }
    });
}

#[test]
fn links_are_followed_whether_or_not_their_file_exists() {
    for_each_kind(|folder, save, bytes| {
        let [first, second, file] = ["first", "inner/second", "inner/file"].map(|n| folder.join(n));
        fs::create_dir(folder.join("inner")).unwrap();
        symlink(&second, &first).unwrap();
        symlink("file", &second).unwrap();
        for _ in ["absent", "present"] {
            assert!(save(&first));
            assert!(first.is_symlink() && second.is_symlink());
            assert_eq!(fs::read(&file).unwrap(), bytes);
            fs::write(&file, "old").unwrap();
        }
    });
}

#[test]
fn a_circle_of_links_and_the_name_of_a_folder_are_refused() {
    for_each_kind(|folder, save, _| {
        symlink("circle", folder.join("circle")).unwrap();
        for name in ["circle", "", "absent/", "absent/table"] {
            assert!(!save(&folder.join(name)), "{name}");
        }
        assert!(folder.join("circle").is_symlink());
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    });
}

fn make_pipe(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

#[test]
fn a_pipe_is_written_to() {
    for_each_kind(|folder, save, bytes| {
        let pipe = folder.join("pipe");
        make_pipe(&pipe);
        let reader = thread::spawn({
            let pipe = pipe.clone();
            || fs::read(pipe).unwrap()
        });
        assert!(save(&pipe));
        assert!(pipe.metadata().unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), bytes);
    });
}

#[test]
fn a_solver_does_not_wait_at_a_pipe_in_its_folder() {
    let folder = folder("tables");
    let solve = || {
        let solver = Solver::new(Goal::Spiral).heuristic(HeuristicKind::PatternDb);
        let board: Board = "270683451".parse().unwrap();
        solver.table_folder(&folder).solve(&board).unwrap().cost()
    };
    solve();
    let file = folder.read_dir().unwrap().next().unwrap().unwrap().path();
    fs::remove_file(&file).unwrap();
    make_pipe(&file);
    assert_eq!(solve(), 22);
}
