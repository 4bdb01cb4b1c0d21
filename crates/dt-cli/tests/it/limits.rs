//! Files and saves that run into a limit of ours, or of the operating system.
#![cfg(target_os = "linux")]

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};

use crate::shell::{Shell, assert_has, texts};

/// Runs a shell script in which `$DT` is the command.
fn script(shell: &Shell, script: &str) -> Output {
    let mut sh = Command::new("sh");
    sh.args(["-c", script]).env("DT", env!("CARGO_BIN_EXE_dt")).current_dir(shell.path("."));
    sh.output().unwrap()
}

#[track_caller]
fn refuses_within_a_gigabyte(shell: &Shell, command: &str, cause: &str) {
    // Each thread reserves address space, which counts against the cap.
    let capped = format!("ulimit -v 1048576 && {command} --threads 2");
    let (status, _, err) = texts(script(shell, &capped));
    assert_eq!(status, Some(1), "{command}: {err}");
    assert_has(&err, &[cause]);
}

#[test]
fn a_model_that_claims_a_billion_nodes_is_refused_within_a_gigabyte() {
    // No columns, an empty record, and one tree of five bytes: its count of nodes.
    let opening = b"\x01y\0\0\0\0\0\0\0\0\0\0\0\x01\x05\xfc";
    let payload = [&opening[..], &1_000_000_000u32.to_le_bytes()].concat();
    let length = (payload.len() as u64).to_le_bytes();
    let mut bytes = [&b"\x89dtm\r\n\x1a\n\x01\0\0\0"[..], &length, &payload].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());

    let shell = Shell::new();
    shell.write("vast.dt", bytes);
    refuses_within_a_gigabyte(&shell, "\"$DT\" info vast.dt", "claims 1000000000 items");
}

#[test]
fn a_table_past_a_limit_is_refused_within_a_gigabyte() {
    let shell = Shell::new();
    refuses_within_a_gigabyte(&shell, "yes | tr -d '\\n' | \"$DT\" train -", "bytes in one line");
    shell.write("wide.csv", format!("{}\n", ",".repeat(1_000_000)).repeat(3));
    refuses_within_a_gigabyte(&shell, "\"$DT\" train wide.csv", "100000 columns");
    shell.write("classes.csv", String::from_iter((0..20_000).map(|at| format!("1,c{at}\n"))));
    refuses_within_a_gigabyte(&shell, "\"$DT\" train classes.csv --header no", "10000 classes");
}

#[test]
fn a_save_that_fails_or_is_killed_halfway_leaves_the_old_model() {
    // The system ends a process that writes past this size, or fails the write if it will not die.
    const SAVE: &str =
        "ulimit -c 0; ulimit -f 2; exec \"$DT\" train data/credit.csv --trees 2 -o m.dt";

    let shell = Shell::new();
    shell.dt("train data/credit.csv --max-depth 1 --prune none -o m.dt");
    let old = shell.read("m.dt");

    let (status, _, err) = texts(script(&shell, &format!("trap '' XFSZ; {SAVE}")));
    assert_eq!(status, Some(1), "{err}");
    assert_has(&err, &["m.dt", "too large"]);
    assert_eq!((&shell.read("m.dt"), shell.files()), (&old, vec!["m.dt".into()]));

    assert_eq!(script(&shell, SAVE).status.signal(), Some(nix::libc::SIGXFSZ));
    assert_eq!((shell.read("m.dt"), shell.files()), (old, vec!["m.dt".into()]));
}

#[test]
fn gaps_are_not_copied_for_all_branches_at_once() {
    // 500 branches with 8,000 shared rows each would take 64 MB.
    let known = (0..5000).map(|row| format!("z{},{}\n", row / 10, row / 10 % 2));
    let gaps = (0..8000).map(|row| format!(",{}\n", row % 2));
    let shell = Shell::new();
    shell.write("t.csv", "zip,y\n".to_owned() + &String::from_iter(known.chain(gaps)));
    let train = "ulimit -d 49152 && \"$DT\" train t.csv --algorithm c45 --threads 2 --json";
    let (status, out, err) = texts(script(&shell, train));
    assert_eq!(status, Some(0), "{err}");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&out).unwrap()["leaves"], 500);
}
