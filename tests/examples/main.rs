//! The examples, driven as processes.

#[cfg(feature = "tiles")]
mod codevs1225;
#[cfg(feature = "files")]
mod cube;
#[cfg(feature = "permutation")]
mod ksolve;
#[cfg(feature = "tiles")]
mod pairs;
mod pancakes;
mod rush_hour;
#[cfg(feature = "tiles")]
mod solve;
#[cfg(feature = "permutation")]
mod twisty;

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::thread;
use std::time::{Duration, Instant};

/// An example that has not answered after this long is taken to hang, even on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(2);

/// Where an example is. Cargo builds examples for a whole test run, but not for this target alone,
/// so it is asked to.
fn program(name: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    let profile: PathBuf = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .into();
    BUILD.call_once(|| {
        let features = [
            ("default", cfg!(feature = "default")),
            ("files", cfg!(feature = "files")),
            ("ordered-float", cfg!(feature = "ordered-float")),
            ("parallel", cfg!(feature = "parallel")),
            ("permutation", cfg!(feature = "permutation")),
            ("serde", cfg!(feature = "serde")),
            ("tiles", cfg!(feature = "tiles")),
        ];
        let features = features
            .into_iter()
            .filter(|&(_, on)| on)
            .map(|(name, _)| format!("--features={name}"));
        let built = Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--examples", "--profile"])
            .arg(if profile.ends_with("release") {
                "release"
            } else {
                "test"
            })
            .arg("--target-dir")
            .arg(profile.parent().unwrap())
            .arg("--no-default-features")
            .args(features)
            .status();
        assert!(built.unwrap().success());
    });
    profile.join("examples").join(name)
}

fn start(name: &str, args: &[&str]) -> Child {
    spawn(Command::new(program(name)).args(args))
}

/// Starts a process with its three streams piped.
fn spawn(command: &mut Command) -> Child {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// The exit code, stdout and stderr.
fn finish(mut child: Child, input: &[u8]) -> (i32, String, String) {
    fn text(stream: Option<impl Read>) -> String {
        stream.map_or(String::new(), |stream| io::read_to_string(stream).unwrap())
    }
    let mut stdin = child.stdin.take().unwrap();
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    thread::scope(|scope| {
        // An example may leave before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        let (out, err) = (scope.spawn(|| text(stdout)), scope.spawn(|| text(stderr)));
        let deadline = Instant::now() + TIMEOUT;
        while child.try_wait().unwrap().is_none() {
            if Instant::now() > deadline {
                give_up(&mut child);
            }
            thread::sleep(POLL);
        }
        let code = child.wait().unwrap().code().unwrap();
        (code, out.join().unwrap(), err.join().unwrap())
    })
}

fn give_up(child: &mut Child) -> ! {
    child.kill().unwrap();
    panic!("the example gave no answer within {TIMEOUT:?}");
}

fn run(name: &str, args: &[&str], input: &str) -> (i32, String, String) {
    finish(start(name, args), input.as_bytes())
}

/// Sends each line only when the one before has been answered.
#[cfg(any(feature = "files", feature = "permutation"))]
fn converse(mut child: Child, exchanges: &[(&str, &str)]) {
    use std::io::{BufRead, BufReader};

    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let (sender, answers) = std::sync::mpsc::channel();
    thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
    for (question, answer) in exchanges {
        writeln!(child.stdin.as_mut().unwrap(), "{question}").unwrap();
        let line = answers.recv_timeout(TIMEOUT);
        assert_eq!(line.unwrap_or_else(|_| give_up(&mut child)), *answer);
    }
    assert_eq!(finish(child, b"").0, 0);
}

fn leaves_quietly_when_stdout_closes(mut child: Child, input: &str) {
    drop(child.stdout.take());
    assert_eq!(
        finish(child, input.as_bytes()),
        (0, String::new(), String::new())
    );
}
