//! The table of settings to and from a dict, under its own names.

use dt_model::Model;
use dt_tree::internal::{List, Setting, Settings, Shape};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList};

use crate::error::Result;

/// A value of `None` leaves its setting at the default.
pub(crate) fn read(given: &Bound<'_, PyDict>) -> Result<Settings> {
    let mut settings = Settings::default();
    for (name, value) in given.iter().filter(|(_, value)| !value.is_none()) {
        let name: String = name.extract()?;
        let setting = Setting::named(&name).ok_or_else(|| PyKeyError::new_err(name))?;
        let words = match (value.cast::<PyBool>(), value.extract::<String>()) {
            _ if matches!(setting.about.shape, Shape::Lists(_)) => value
                .extract::<Vec<Vec<String>>>()?
                .into_iter()
                .map(|it| List(it).to_string())
                .collect(),
            _ if value.is_instance_of::<PyList>() => value.extract()?,
            (_, Ok(name)) if setting.about.shape == Shape::Column => vec![name],
            (Ok(switch), _) => vec![switch.is_true().to_string()],
            // A number in quotes is refused, as in scikit-learn.
            (_, Ok(name)) if name.parse::<f64>().is_ok() => vec![format!("'{name}'")],
            (_, Ok(name)) => vec![name.replace('_', "-")],
            _ => vec![value.str()?.to_string()],
        };
        setting.set(&mut settings, &words)?;
    }
    Ok(settings)
}

/// Those that are on a model's record, and what won its race.
pub(crate) fn recorded<'py>(py: Python<'py>, model: &Model) -> PyResult<Bound<'py, PyDict>> {
    let (record, found) = (model.record(), PyDict::new(py));
    let settings = Settings::recorded(record, model.schema());
    let is_recorded =
        |it: &&Setting| record.settings.contains_key(it.name) || it.is_active(&settings);
    for setting @ Setting { name, about, .. } in Setting::ALL.iter().filter(is_recorded) {
        let words = setting.words(&settings);
        let Some(word) = words.first() else { continue };
        match (about.shape, word.parse::<u64>(), word.parse::<f64>()) {
            (Shape::Switch, ..) => found.set_item(name, word == "true"),
            (Shape::List(_), ..) => found.set_item(name, &words),
            (Shape::Lists(_), ..) => found.set_item(
                name,
                Vec::from_iter(words.iter().filter_map(|it| Some(it.parse::<List>().ok()?.0))),
            ),
            (Shape::Count, Ok(count), _) => found.set_item(name, count),
            (Shape::Number, _, Ok(number)) => found.set_item(name, number),
            _ => found.set_item(name, word),
        }?;
    }
    record.settings.get("blend").map(|blend| found.set_item("blend", blend)).transpose()?;
    Ok(found)
}

/// The names of all settings.
#[pyfunction]
pub(crate) fn setting_names() -> Vec<&'static str> {
    Setting::ALL.iter().map(|setting| setting.name).collect()
}
