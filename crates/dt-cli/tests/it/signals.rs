//! Signals that reach `dt predict` while it waits for more rows.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdin, Command, Stdio};

use nix::sys::signal::Signal::{self, SIGHUP, SIGINT, SIGKILL, SIGTERM};
use nix::sys::signal::kill;
use nix::unistd::Pid;

use crate::conventions::with_model;
use crate::shell::Shell;

/// Of a kilobyte each: more than one batch and a pipe hold, so the output has been started.
const ROWS: usize = 5000;

/// Runs `prelude` in a shell that then becomes `dt`, and sends the signal with the pipe open.
fn signalled(shell: &Shell, prelude: &str, signal: Signal) -> (Child, ChildStdin) {
    let script = format!("{prelude} exec \"$0\" predict model.dt - -q -o out.csv");
    let mut sh = Command::new("sh");
    sh.args(["-c", &script, env!("CARGO_BIN_EXE_dt")]).current_dir(shell.path(""));
    let mut dt = sh.stdin(Stdio::piped()).spawn().unwrap();
    let mut input = dt.stdin.take().unwrap();
    let rows = format!("1,{}\n", "x".repeat(1000)).repeat(ROWS);
    input.write_all(format!("v,padding\n{rows}").as_bytes()).unwrap();
    kill(Pid::from_raw(dt.id().cast_signed()), signal).unwrap();
    (dt, input)
}

/// Whether whatever runs the tests, such as `nohup`, hands the signal down as ignored.
fn is_ignored_here(signal: Signal) -> bool {
    let script = format!("kill -{} $$", signal as i32);
    Command::new("sh").args(["-c", &script]).status().unwrap().success()
}

#[test]
fn a_signal_ends_a_quiet_wait_and_leaves_only_the_old_output() {
    let shell = with_model();
    shell.write("out.csv", "old");
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGKILL].into_iter().filter(|&it| !is_ignored_here(it))
    {
        let (mut dt, _still_open) = signalled(&shell, "", signal);
        assert_eq!(dt.wait().unwrap().signal(), Some(signal as i32));
        assert_eq!(shell.read("out.csv"), b"old");
        assert_eq!(shell.files(), ["model.dt", "out.csv", "train.csv"]);
    }
}

#[test]
fn a_signal_that_the_caller_ignores_stays_ignored() {
    let shell = with_model();
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        shell.write("out.csv", "old");
        let (mut dt, input) = signalled(&shell, &format!("trap '' {};", signal as i32), signal);
        drop(input);
        assert!(dt.wait().unwrap().success(), "{signal}");
        assert_eq!(
            shell.read("out.csv"),
            format!("prediction\n{}", "low\n".repeat(ROWS)).as_bytes()
        );
    }
}
