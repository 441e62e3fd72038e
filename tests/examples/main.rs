//! The examples, driven as processes.

mod codevs1225;
mod others;
mod solve;

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Once;

/// Starts an example with its three streams piped. Cargo builds examples for a whole test run, but
/// not for this target alone, so it is asked to.
fn start(name: &str, args: &[&str]) -> Child {
    static BUILD: Once = Once::new();
    let profile: PathBuf = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .into();
    BUILD.call_once(|| {
        let features = [
            ("parallel", cfg!(feature = "parallel")),
            ("serde", cfg!(feature = "serde")),
        ];
        let features = features
            .into_iter()
            .filter(|&(_, on)| on)
            .map(|(name, _)| format!("--features={name}"));
        let defaults = (!cfg!(feature = "parallel")).then_some("--no-default-features");
        let built = Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--examples", "--profile"])
            .arg(if profile.ends_with("release") {
                "release"
            } else {
                "test"
            })
            .arg("--target-dir")
            .arg(profile.parent().unwrap())
            .args(features)
            .args(defaults)
            .status();
        assert!(built.unwrap().success());
    });
    let mut command = Command::new(profile.join("examples").join(name));
    command
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

/// The exit code, stdout and stderr.
fn finish(mut child: Child, input: &[u8]) -> (i32, String, String) {
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // An example may leave before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code().unwrap(),
        text(output.stdout),
        text(output.stderr),
    )
}

fn run(name: &str, args: &[&str], input: &str) -> (i32, String, String) {
    finish(start(name, args), input.as_bytes())
}

/// Sends each line only when the one before has been answered.
fn converse(mut child: Child, exchanges: &[(&str, &str)]) {
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, answer) in exchanges {
        writeln!(child.stdin.as_mut().unwrap(), "{question}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), *answer);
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
