//! Runs steps side by side, and sums up how they went.

use std::fs::{self, File};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::Step;
use crate::log;
use crate::workspace::target;

/// Most steps use one core or wait for the network or for Cargo's lock, so this many keep two
/// cores busy. More would only delay the first results.
const AT_ONCE: usize = 4;
/// A step that takes so long has probably hung, and its output so far is shown.
const OVERDUE: Duration = Duration::from_secs(40 * 60);

/// Starts the steps in order. A failure does not stop the others.
pub(super) fn run(steps: &[Step]) -> Result<()> {
    fs::create_dir_all(target("ci"))?;
    let (waiting, finished) = (Mutex::new(steps.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect("no step runs under it").next().copied();
    let start = Instant::now();
    thread::scope(|scope| {
        for _ in 0..AT_ONCE {
            scope.spawn(|| {
                while let Some(step) = next() {
                    let began = start.elapsed().as_secs();
                    let outcome = if steps.len() == 1 { step.run() } else { run_logged(step) };
                    let span = (began, start.elapsed().as_secs());
                    finished.lock().expect("no step runs under it").push((step, span, outcome));
                }
            });
        }
    });

    let mut failed = Vec::new();
    eprintln!("\nstep        from     to");
    for (step, (began, ended), outcome) in finished.into_inner()? {
        let outcome = outcome.unwrap_or_else(|error| {
            failed.push(step.name());
            format!("FAILED: {error:#}")
        });
        eprintln!("{:<10}{began:>5} s{ended:>5} s  {outcome}", step.name());
    }
    ensure!(failed.is_empty(), "to run what failed again: cargo xtask ci {}", failed.join(" "));
    Ok(())
}

/// Shows the step's output in one piece, when it has ended.
fn run_logged(step: Step) -> Result<String> {
    let file = target(&format!("ci/{}.log", step.name()));
    eprintln!("=== {} starts, and writes to {}", step.name(), file.display());
    let show = |state: &str| {
        let output = fs::read(&file).unwrap_or_default();
        eprintln!("\n=== {}{state}\n{}", step.name(), String::from_utf8_lossy(&output));
    };
    let (output, (running, end)) = (File::create(&file)?, mpsc::channel::<()>());
    thread::scope(|scope| {
        scope.spawn(move || {
            while end.recv_timeout(OVERDUE) == Err(mpsc::RecvTimeoutError::Timeout) {
                show(" is overdue");
            }
        });
        let outcome = log::divert(output, || step.run());
        drop(running);
        show("");
        outcome
    })
}
