use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::failure::Result;
use crate::output::Output;

#[derive(Debug, Args)]
#[command(after_help = "\
Example:
  source <(dt completions bash)")]
pub(crate) struct Completions {
    /// The shell that will load the script
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self) -> Result<()> {
        // The generator panics on a failed write, so it gets memory and not a pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "dt", &mut script);
        Output::Stdout.write(script)
    }
}
