//! What every command promises about streams, statuses and files.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::shell::{Shell, assert_has, repository, texts};

/// A shell with `model.dt`, which says `low` or `=high()` by the column `v`.
pub(crate) fn with_model() -> Shell {
    let shell = Shell::new();
    shell.write("train.csv", "v,t\n1,low\n9,=high()\n");
    shell.dt("train train.csv -o model.dt");
    shell
}

fn many_rows() -> String {
    "1\n9\n".repeat(150_000)
}

#[test]
fn a_wrong_call_ends_with_2_and_a_refused_file_with_1() {
    let shell = with_model();
    shell.refuses("train train.csv --no-such-flag", 2, &["--no-such-flag"]);
    shell.refuses("train train.csv --min-samples-split 0", 2, &["--min-samples-split"]);
    shell.refuses("train absent.csv", 1, &["absent.csv"]);
    shell.refuses("show train.csv", 1, &["train.csv", "not a dt model"]);
    shell.write("cut.dt", &shell.read("model.dt")[..40]);
    shell.refuses("info cut.dt", 1, &["cut.dt", "damaged"]);
    shell.write("empty.csv", "v,t\n");
    shell.refuses("train empty.csv", 1, &["empty.csv", "no rows"]);
}

#[test]
fn a_file_that_makes_its_library_panic_gets_only_an_error() {
    let mut bytes = std::fs::read(repository("crates/dt-io/tests/tables/checked.parquet")).unwrap();
    // No checksum covers a page's header, and this bit of the first one loses its dictionary.
    bytes[23] ^= 4;
    let shell = Shell::new();
    shell.write("t.parquet", bytes);
    let (status, _, err) = texts(shell.command("train t.parquet").output().unwrap());
    assert_eq!(status, Some(1));
    assert_eq!(err, "error: t.parquet: this cannot be read as Parquet: it is damaged\n");
}

#[test]
fn notes_go_to_standard_error_and_quiet_drops_them() {
    let shell = with_model();
    let (out, err) = shell.both("train train.csv");
    assert_has(&err, &["note:", "--target"]);
    assert!(!out.contains("note:") && !err.contains('\u{1b}'));
    assert_eq!(shell.both("train train.csv --quiet"), (out, String::new()));
}

#[test]
fn a_dash_is_standard_input() {
    let shell = with_model();
    let input = std::fs::File::open(shell.path("train.csv")).unwrap();
    let output = shell.command("train - -o piped.dt").stdin(input).output().unwrap();
    assert!(output.status.success());
    assert_eq!(shell.read("piped.dt"), shell.read("model.dt"));
}

#[test]
fn an_output_that_is_also_an_input_is_refused() {
    let shell = with_model();
    let before = (shell.read("train.csv"), shell.read("model.dt"));
    shell.refuses("predict model.dt train.csv -o ./train.csv", 2, &["also an input"]);
    shell.refuses("train train.csv -o train.csv", 2, &["also an input"]);
    shell.refuses("show model.dt --format text -o model.dt", 2, &["also an input"]);
    let input = std::fs::File::open(shell.path("train.csv")).unwrap();
    let piped = shell.command("predict model.dt - -o train.csv").stdin(input).output().unwrap();
    assert_eq!(piped.status.code(), Some(2));
    assert_eq!((shell.read("train.csv"), shell.read("model.dt")), before);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    Shell::new().refuses("train absent.csv -o nowhere/model.dt", 1, &["nowhere"]);
}

#[test]
fn an_error_halfway_leaves_the_old_output() {
    let shell = with_model();
    shell.write("out.csv", "old");
    shell.write("new.csv", format!("v\n{}tall\n", many_rows()));
    shell.refuses("predict model.dt new.csv -o out.csv", 1, &["new.csv", "300002", "tall"]);
    assert_eq!(shell.read("out.csv"), b"old");
    assert_eq!(shell.files(), ["model.dt", "new.csv", "out.csv", "train.csv"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    let shell = with_model();
    let (status, _, err) = texts(shell.command("show model.dt").stdout(full).output().unwrap());
    assert_eq!(status, Some(1));
    assert_has(&err, &["standard output"]);
}

#[test]
fn predictions_stream_and_a_closed_pipe_ends_them_quietly() {
    let shell = with_model();
    let mut dt = shell.command("predict model.dt - -q").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = dt.stdin.take().unwrap();
    // This input never ends, so any output shows that rows are not collected first.
    let feeder = std::thread::spawn(move || {
        input.write_all(b"v\n").unwrap();
        while input.write_all(many_rows().as_bytes()).is_ok() {}
    });
    let lines = BufReader::new(dt.stdout.take().unwrap()).lines().take(2);
    assert_eq!(lines.map(Result::unwrap).collect::<Vec<_>>(), ["prediction", "low"]);
    assert_eq!(texts(dt.wait_with_output().unwrap()), (Some(0), String::new(), String::new()));
    feeder.join().unwrap();
}

#[test]
fn text_that_a_spreadsheet_would_run_is_marked_unless_raw() {
    let shell = with_model();
    shell.write("new.csv", "v,@who\n9,-1.50\n1,+cmd\n1,-\n");
    let marked = "'@who,prediction\n-1.50,'=high()\n'+cmd,low\n-,low\n";
    assert_eq!(shell.dt("predict model.dt new.csv --keep @who"), marked);
    assert_eq!(shell.dt("predict model.dt new.csv --keep @who --raw"), marked.replace('\'', ""));
}

#[test]
fn reports_pass_no_control_characters_to_the_terminal() {
    let shell = Shell::new();
    shell.write("train.csv", "a\u{1b}[2J,t\u{7}\nx\u{1b}[31m,p\u{1b}[1m\ny,q\n");
    let commands = [
        "train train.csv -o model.dt",
        "info model.dt",
        "show model.dt",
        "rank train.csv",
        "eval model.dt train.csv",
        "explain model.dt train.csv --row 1",
    ];
    for command in commands {
        let (out, err) = shell.both(command);
        assert!(!(out + &err).contains(['\u{1b}', '\u{7}']), "dt {command}");
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    assert_has(&Shell::new().dt("completions bash"), &["predict", "--max-depth"]);
}
