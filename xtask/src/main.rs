//! The project's automation. `docs/development.md` describes each command.
#![forbid(unsafe_code)]

mod ci;
mod compare;
mod log;
mod once;
mod package;
mod process;
mod product;
mod python;
mod setup;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Checks, benchmarks and packages dt.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Install the Debian packages that the checks need, if any is missing
    Setup,
    /// Run the checks: all of them, or those named
    Ci { steps: Vec<ci::Step> },
    /// Measure dt beside other libraries; `compare --help` lists the sections
    #[command(disable_help_flag = true)]
    Compare {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Package every crate, and try each way of installing outside the checkout
    Package,
}

fn run(task: Task) -> Result<()> {
    std::env::set_current_dir(workspace::root())?;
    match task {
        Task::Setup => setup::install(),
        Task::Ci { steps } => ci::run(&steps),
        Task::Compare { arguments } => compare::run(&arguments),
        Task::Package => package::run(package::Purpose::Release),
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
