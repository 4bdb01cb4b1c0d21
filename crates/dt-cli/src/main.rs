//! The `dt` command: flags, messages and progress around the libraries. `docs/cli.md` is its
//! reference.
#![forbid(unsafe_code)]

mod commands;
mod console;
mod failure;
mod flags;
mod input;
mod interrupt;
mod output;
mod progress;
mod report;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::failure::{Failure, Result};

/// Decision trees, forests and gradient boosting, from the table that you have.
#[derive(Debug, Parser)]
#[command(
    name = "dt",
    version,
    max_term_width = 100,
    after_help = "\
Start with:
  dt train table.csv --target COLUMN -o model.dt
  dt show model.dt -o report.html
  dt predict model.dt new.csv

`dt COMMAND --help` lists a command's flags, with examples."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The number of threads, which never changes a result [default: one per core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Print no notes, warnings or progress
    #[arg(short, long, global = true, help_heading = "General")]
    quiet: bool,
}

fn main() -> ExitCode {
    hush_contained_panics();
    let result = Cli::try_parse().map_err(Failure::of_call).and_then(run);
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// A damaged table can make its format's library panic. The user needs only the error that follows.
fn hush_contained_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !dt_io::internal::panic_is_contained() {
            report(panic);
        }
    }));
}

fn run(cli: Cli) -> Result<()> {
    console::set_quiet(cli.quiet);
    // Zero is a thread for each core. None of them may take a signal that this thread puts off.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.threads.unwrap_or(0).into());
    interrupt::deferred(|| pool.build_global())
        .map_err(|error| Failure::Failed(format!("cannot start the threads: {error}")))?;
    cli.command.run()
}
