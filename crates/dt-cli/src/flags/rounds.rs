use clap::Args;
use dt_model::Model;

use crate::failure::{Result, usage};
use crate::report::model::noun;

#[derive(Debug, Args)]
pub(crate) struct RoundsFlag {
    /// Use only the first rounds of a boosted model
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
}

impl RoundsFlag {
    pub(crate) fn cut(&self, model: Model) -> Result<Model> {
        match (self.rounds, &model) {
            (None, _) => Ok(model),
            (Some(rounds), Model::Boosted(boosted)) => Ok(boosted.first_rounds(rounds)?.into()),
            _ => Err(usage!("--rounds is for a boosted model, and this is {}", noun(&model))),
        }
    }
}
