//! Outputs that name a descriptor, which a shell has opened.

use std::process::Command;

use crate::conventions::with_model;
use crate::shell::{Shell, assert_has, texts};

fn sh(shell: &Shell, script: &str) -> (Option<i32>, String, String) {
    let script = format!("set -e; dt() {{ \"$0\" -q \"$@\"; }}; {script}");
    let mut sh = Command::new("sh");
    sh.args(["-c", &script, env!("CARGO_BIN_EXE_dt")]).current_dir(shell.path(""));
    texts(sh.output().unwrap())
}

#[test]
fn a_descriptor_is_written_where_it_stands() {
    let shell = with_model();
    std::os::unix::fs::symlink("/dev/stdout", shell.path("link")).unwrap();
    std::os::unix::fs::symlink("link", shell.path("chain")).unwrap();
    let mut names = vec![("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7), ("chain", 1)];
    if cfg!(target_os = "linux") {
        names.extend([("/proc/self/fd/1", 1), ("/proc/thread-self/fd/5", 5)]);
    }
    let rows = shell.dt("predict model.dt train.csv");
    for (name, number) in names {
        let predict = format!("dt predict model.dt train.csv -o {name}");
        let script = format!(
            "{{ echo a >&{number}; {predict}; echo b >&{number}; }} {number}>all
             {predict} {number}>>all; cat all"
        );
        assert_eq!(sh(&shell, &script).1, format!("a\n{rows}b\n{rows}"), "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn another_process_s_descriptor_is_appended_to() {
    let shell = with_model();
    let script = "exec 4>all; echo a >&4; dt show model.dt -o /proc/$$/fd/4; cat all";
    assert_eq!(sh(&shell, script).1, format!("a\n{}", shell.dt("show model.dt")));
}

#[test]
fn a_descriptor_that_is_closed_or_only_read_is_refused() {
    let shell = with_model();
    shell.write("notes", "mine");
    for (name, redirection) in [("/dev/fd/9", "9>&-"), ("/dev/stdin", "<notes")] {
        let (status, _, err) = sh(&shell, &format!("dt show model.dt -o {name} {redirection}"));
        assert_eq!(status, Some(1));
        assert_has(&err, &[name]);
    }
    assert_eq!(shell.read("notes"), b"mine");
}

#[test]
fn a_model_on_standard_output_is_not_mixed_with_its_report() {
    let shell = with_model();
    let (_, _, report) = sh(&shell, "dt train train.csv -o /dev/stdout >again.dt");
    assert_eq!(shell.read("again.dt"), shell.read("model.dt"));
    assert_has(&report, &["low"]);
}
