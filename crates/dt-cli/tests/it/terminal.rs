//! Control characters in users' text, wherever they could reach a terminal.

use crate::shell::{Shell, texts};

/// Escape, delete, the one-character form of `ESC [`, and a reversal of the line.
const OBEYED: [char; 4] = ['\u{1b}', '\u{7f}', '\u{9b}', '\u{202e}'];

fn name(stem: &str) -> String {
    stem.chars().chain(OBEYED).chain(['z']).collect()
}

fn trained() -> Shell {
    let shell = Shell::new();
    let [column, target, level, class] = ["x", "y", "l", "k"].map(name);
    shell.write(
        "t.csv",
        format!("{column},{target}\n") + &format!("{level},{class}\nm,n\n").repeat(2),
    );
    shell.dt("train t.csv -o m.dt");
    shell
}

#[test]
fn json_escapes_them_and_so_loses_nothing() {
    let shell = trained();
    for command in ["train t.csv", "info m.dt", "rank t.csv", "eval m.dt t.csv"] {
        assert!(!shell.dt(&format!("{command} --json")).contains(OBEYED), "dt {command}");
    }
    assert_eq!(shell.json("info m.dt")["target"], name("y"));
}

#[test]
fn no_error_repeats_them() {
    let (shell, odd) = (trained(), name("q"));
    shell.write("short.csv", format!("{odd},y\n1\n2,a,{odd}\n"));
    for command in [
        odd.clone(),
        format!("train t.csv --{odd}"),
        format!("train t.csv --algorithm {odd}"),
        format!("train t.csv --max-depth {odd}"),
        format!("train t.csv --target {odd}"),
        format!("rank t.csv --where {odd}=1"),
        format!("explain m.dt t.csv --shap --class {odd}"),
        format!("info {odd}"),
        "train short.csv".into(),
    ] {
        let (status, _, err) = texts(shell.command(&command).output().unwrap());
        assert!(status != Some(0) && err.contains("error: "), "{command:?}: {err:?}");
        assert!(!err.contains(OBEYED), "{command:?}: {err:?}");
    }
}

#[test]
fn data_for_a_file_or_a_pipe_keeps_them() {
    let shell = trained();
    assert_eq!(shell.column("predict m.dt t.csv", "prediction")[0], name("k"));
    assert!(shell.dt("export m.dt --format sql").contains(&name("k")));
}
