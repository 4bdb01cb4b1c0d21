//! A module per command: its flags, and what it does with them.

mod completions;
mod cv;
mod eval;
mod explain;
mod export;
mod fit;
mod info;
mod merge;
mod predict;
mod prune;
mod rank;
mod show;
mod train;
mod tune;

use clap::Subcommand;

use crate::failure::Result;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Fit a tree, a forest with --trees, or boosted trees with --boost
    Train(train::Train),
    /// Search the hyperparameters that are not given, then train
    Tune(tune::Tune),
    /// Predict each row of a table, as CSV
    Predict(predict::Predict),
    /// Score a model on a table whose answers are known
    Eval(eval::Eval),
    /// Cross-validate a learner, with the flags of train
    Cv(cv::Cv),
    /// Show how well each column would split a table
    Rank(rank::Rank),
    /// Prune a saved tree
    Prune(prune::Prune),
    /// Show a tree as text, rules, a picture or a report
    Show(show::Show),
    /// List a model's columns, settings, scores and importances
    Info(info::Info),
    /// Say why rows get their predictions
    Explain(explain::Explain),
    /// Convert a model to SQL, ONNX or JSON
    Export(export::Export),
    /// Join the shards of a forest
    Merge(merge::Merge),
    /// Print the completion script for a shell
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Train(command) => command.run(),
            Self::Tune(command) => command.run(),
            Self::Predict(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Cv(command) => command.run(),
            Self::Rank(command) => command.run(),
            Self::Prune(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
