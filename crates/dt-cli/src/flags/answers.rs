//! What is asked of a saved model besides its usual answer.

use clap::Args;
use dt_model::{Joint, Model};

use super::{class_named, one_target};
use crate::console;
use crate::failure::{Result, usage};

#[derive(Debug, Args)]
pub(crate) struct ThresholdFlag {
    /// With two classes, predict --class wherever its probability is at least this
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    threshold: Option<f64>,
}

impl ThresholdFlag {
    /// Without a name, the class is that of the model's own threshold, or else the second.
    pub(crate) fn apply(&self, joint: Joint, name: Option<&str>) -> Result<Joint> {
        let Some(threshold) = self.threshold else { return Ok(joint) };
        one_target(&joint, "--threshold")?;
        let model = joint.into_models().remove(0);
        let class = class_named(&model, name)?.or(model.threshold().map(|(class, _)| class));
        let model = model.with_threshold(class.unwrap_or(1), threshold)?;
        if let (None, Some(rule)) = (name, dt_explain::internal::cut_off(&model)) {
            console::note(format!("{rule}; --class picks the other"));
        }
        Ok(model.into())
    }
}

/// For a command in which a class has no other use.
#[derive(Debug, Args)]
pub(crate) struct CutOffFlags {
    #[command(flatten)]
    threshold: ThresholdFlag,

    /// The class that --threshold is for [default: the second]
    #[arg(long, requires = "threshold")]
    class: Option<String>,
}

impl CutOffFlags {
    pub(crate) fn apply(&self, joint: Joint) -> Result<Joint> {
        self.threshold.apply(joint, self.class.as_deref())
    }
}

#[derive(Debug, Args)]
pub(crate) struct QuantilesFlag {
    /// Predict these quantiles, such as 0.05,0.95; needs a forest trained with --keep-targets
    /// [default: those that a boosted model was trained for]
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| text.trim().parse::<f64>())]
    quantiles: Vec<f64>,
}

impl QuantilesFlag {
    /// Those that were asked for, if the model can give them.
    pub(crate) fn of<'a>(&'a self, model: &'a Model) -> Result<&'a [f64]> {
        let advice = "train one with --trees 100 --keep-targets";
        match model.as_forest() {
            _ if self.quantiles.is_empty() => Ok(model.quantiles()),
            _ if !model.quantiles().is_empty() => {
                Ok(model.places_of(&self.quantiles).map(|_| &self.quantiles)?)
            }
            _ if model.schema().classes().is_some() => {
                Err(usage!("--quantiles does not apply: this model predicts classes"))
            }
            Some(forest) if forest.has_kept_targets() => {
                model.targets_for(&self.quantiles)?;
                Ok(&self.quantiles)
            }
            Some(_) => {
                Err(usage!("--quantiles needs a forest that has kept its targets; {advice}"))
            }
            _ if model.as_boosted().is_some() => Err(usage!(
                "--quantiles needs a model that was trained for several, as by --quantile 0.1,0.5,0.9"
            )),
            _ => {
                Err(usage!("--quantiles is for a forest, and this is a {}; {advice}", model.kind()))
            }
        }
    }
}
