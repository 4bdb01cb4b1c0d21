use dt_model::{Label, Model};

use crate::failure::{Result, usage};
use crate::report::list;

/// The number of the class that `--class` names, if it was given.
pub(crate) fn class_named(model: &Model, name: Option<&str>) -> Result<Option<usize>> {
    let Some(name) = name else { return Ok(None) };
    let Some(classes) = model.schema().classes() else {
        return Err(usage!("--class does not apply: this model predicts numbers"));
    };
    let unknown = |_| usage!("--class is {name:?}, but the classes are {}", list(classes.labels()));
    classes.find(&Label::from(name)).map(Some).map_err(unknown)
}
