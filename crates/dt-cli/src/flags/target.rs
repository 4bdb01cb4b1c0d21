use std::path::Path;

use clap::Args;
use dt_model::{Joint, Model};

use crate::failure::{Result, usage};
use crate::input;
use crate::report::list;

#[derive(Debug, Args)]
pub(crate) struct TargetFlag {
    /// Use only this one of several targets; SQL, ONNX, HTML, --threshold and --effect need it
    #[arg(short, long, value_name = "COLUMN")]
    target: Option<String>,
}

impl TargetFlag {
    /// Reads a model, for all its targets or the one that was named.
    pub(crate) fn read(&self, path: &Path) -> Result<Joint> {
        let joint = input::joint(path)?;
        let Some(name) = &self.target else { return Ok(joint) };
        let unknown = |_| usage!("--target is {name:?}, but the model predicts {}", names(&joint));
        let name = joint.model(name).map_err(unknown)?.schema().target_name().to_owned();
        let mut models = joint.into_models();
        models.retain(|model| model.schema().target_name() == name);
        Ok(Joint::new(models)?)
    }
}

fn names(joint: &Joint) -> String {
    list(joint.models().iter().map(|model| model.schema().target_name()))
}

/// The model of the only target, which `what` needs.
pub(crate) fn one_target<'a>(joint: &'a Joint, what: &str) -> Result<&'a Model> {
    match joint.models() {
        [only] => Ok(only),
        _ => Err(usage!("{what} is for one target; --target picks one of {}", names(joint))),
    }
}

/// The first target's model, whose trees stand for all unless they are boosted.
pub(crate) fn with_shared_trees<'a>(joint: &'a Joint, what: &str) -> Result<&'a Model> {
    let first = &joint.models()[0];
    if first.as_boosted().is_some() { one_target(joint, what) } else { Ok(first) }
}

/// Changes the model of each target alike.
pub(crate) fn for_each_target(
    joint: Joint,
    change: impl Fn(Model) -> Result<Model>,
) -> Result<Joint> {
    Ok(Joint::new(joint.into_models().into_iter().map(change).collect::<Result<_>>()?)?)
}
