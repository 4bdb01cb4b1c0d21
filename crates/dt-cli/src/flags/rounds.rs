use clap::Args;
use dt_model::Model;

use crate::failure::{Result, usage};

#[derive(Debug, Args)]
pub(crate) struct RoundsFlag {
    /// Use only the first N rounds of a boosted model
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
}

impl RoundsFlag {
    pub(crate) fn cut(&self, model: Model) -> Result<Model> {
        match (self.rounds, model.as_boosted()) {
            (None, _) => Ok(model),
            (Some(rounds), Some(boosted)) => Ok(boosted.first_rounds(rounds)?.into()),
            _ => Err(usage!("--rounds is for a boosted model, and this is a {}", model.kind())),
        }
    }
}
