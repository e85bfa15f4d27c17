//! Every command stops at its timeout and at Ctrl-C. The work here would take days, so a command
//! that ends at all has stopped.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::harness::{Folder, words};

/// A command line, and the field that shows a stopped answer, if it can have one without any time.
const ENDLESS: [(&str, Option<&str>); 23] = [
    ("check amazons --games 100000000", Some("/stopped")),
    ("solve hex:11x11", Some("/lower")),
    ("analyze othello:8x8", Some("/moves/0/lower")),
    ("census dobutsu", None),
    ("cgt clobber:8x8 --ask outcome", None),
    ("perft amazons --depth 6", Some("/at_least")),
    ("playouts chu --games 100000000000", None),
    ("selfplay hex:11x11 --playouts 50000000", None),
    ("measure tic-tac-toe pipe", None),
    ("learn chu --games 100000", None),
    ("learn amazons --games 100000000000", None),
    ("report amazons --effort 100000", None),
    ("analyze amazons --estimate --solve-time 0", Some("/moves/0/lower")),
    ("selfplay amazons --player effort=1000000", None),
    ("compare chu heian --games 1000000", None),
    ("run study.toml", Some("/unfinished")),
    ("explore connect-four:4x5 --max-positions 2000000", None),
    ("draw othello:8x8", None),
    ("owners voronoi:15x15,rounds=8 --play-out", None),
    ("verify pipe", None),
    ("job run job", Some("/known/lower")),
    ("play hex:11x11 --as none --opponent playouts=50000000", Some("/moves")),
    ("play hex:11x11", Some("/moves")),
];
/// These only list something.
const INSTANT: [&str; 2] = ["games", "cache"];

fn start(folder: &Folder, line: &str) -> Child {
    let mut command = folder.command(&words(&format!("{line} --json")));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn prepared() -> Folder {
    let folder = Folder::new();
    folder.write("study.toml", "game = 'hex:{n}x11'\nparameters.n = 11");
    folder.text(&words("job new job solve othello:8x8"));
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    folder
}

/// A command that reads `pipe` gets its input only after the stop.
fn finish(folder: &Folder, mut child: Child, line: &str, field: Option<&str>) -> Output {
    if line.ends_with("pipe") {
        let proof = "plyscope-proof 1\ngame mnk:1x1,k=1\nvalue 1\nat-least\n0 a1\nat-most\nend\n";
        folder.write("pipe", if line.starts_with("verify") { proof } else { "a1 b1\n" });
    }
    let _open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    match serde_json::from_slice::<Value>(&output.stdout) {
        Ok(answer) => {
            assert!(field.is_none_or(|field| answer.pointer(field).is_some()), "{line}: {answer}");
            assert!(answer["value"].is_null() && answer["stopped"] != false, "{line}: {answer}");
        }
        Err(_) => assert!(field.is_none() && said.contains("stopped before"), "{line}: {said}"),
    }
    output
}

#[test]
fn no_command_is_left_out() {
    let help = Folder::new().text(&["--help"]);
    let listed =
        help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let name = |line: &str| line.split_whitespace().next().unwrap().to_owned();
    let tried = ENDLESS.iter().map(|(line, _)| *line).chain(INSTANT).chain(["help"]);
    assert_eq!(listed.map(name).collect::<BTreeSet<_>>(), tried.map(name).collect());
}

#[test]
fn every_command_stops_at_its_timeout() {
    let folder = prepared();
    for (line, field) in ENDLESS {
        let time = if line.ends_with("pipe") { "0" } else { "0.2" };
        let output =
            finish(&folder, start(&folder, &format!("{line} --timeout {time}")), line, field);
        assert!(matches!(output.status.code(), Some(0 | 2)), "{line}");
    }
    for command in INSTANT {
        folder.json(&[command, "--timeout", "1m"]);
    }
}

#[test]
fn every_command_stops_at_one_ctrl_c() {
    let folder = prepared();
    for (line, field) in ENDLESS {
        let child = start(&folder, line);
        let status = || std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let signals = |name: &str| {
            let mask =
                status().split_once(name).unwrap().1.split_whitespace().next().unwrap().to_owned();
            u64::from_str_radix(&mask, 16).unwrap()
        };
        // The second bit is SIGINT's.
        while signals("SigCgt:") & 2 == 0 {
            sleep(Duration::from_millis(5));
        }
        sleep(Duration::from_millis(150));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        if line.ends_with("pipe") {
            sleep(Duration::from_millis(500));
        }
        assert_eq!(finish(&folder, child, line, field).status.code(), Some(130), "{line}");
    }
}

#[test]
fn a_limit_that_is_met_in_mid_search_is_an_error() {
    let folder = Folder::new();
    folder.write("late.toml", include_str!("../faults/late-limit.toml"));
    for command in [&["solve"][..], &["selfplay", "--player", "random"], &["perft", "--depth", "3"]]
    {
        let start = ["late.toml", "--moves", "a1 a6 b1 b6 c1 c6 d1 d6 e1 e6 f1"];
        assert!(folder.refusal(&[command, &start].concat()).contains("moves"));
    }
}
