//! Files of format version 1, which every later release must open and predict alike. The files
//! in `tests/format-1` are never regenerated.

use std::path::{Path, PathBuf};

use dt_io::{ModelFormat, Roles, TableReader};

use crate::trained_models::answers;

const MODELS: [&str; 5] = ["cart", "c45-gaps", "multi-interval", "regression", "forest"];

fn path(name: &str, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/format-1")
        .join(name)
        .with_extension(extension)
}

#[test]
fn old_files_predict_the_bits_that_they_did() {
    for (name, extension) in MODELS.into_iter().flat_map(|name| [(name, "dt"), (name, "json")]) {
        let model = dt_io::load(path(name, extension)).unwrap();
        let (schema, needed) = (model.schema(), model.tested_columns());
        let rows = TableReader::new().labelled(path("rows", "csv"), schema, needed, &Roles::new());
        let frozen = std::fs::read_to_string(path(name, "csv")).unwrap();
        let frozen = frozen.lines().skip(1).flat_map(|row| row.split(','));
        let frozen: Vec<f64> = frozen.map(|number| number.parse().unwrap()).collect();
        assert_eq!(answers(&model, &rows.unwrap().0), frozen, "{name}.{extension}");
    }
}

#[test]
fn both_forms_hold_one_model_which_survives_saving_again() {
    for name in MODELS {
        let [binary, json] = ["dt", "json"].map(|form| dt_io::load(path(name, form)).unwrap());
        assert_eq!(binary, json, "{name}");
        for format in [ModelFormat::Binary, ModelFormat::Json] {
            let saved = dt_io::to_bytes(&binary, format).unwrap();
            assert_eq!(dt_io::from_bytes(&saved).unwrap(), binary, "{name}");
        }
    }
}

#[test]
fn an_old_pruning_table_opens_whole() {
    let path = |form| path("cart", form);
    let stored: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path("json")).unwrap()).unwrap();
    let stored = stored["record"]["pruning"].as_array().unwrap();
    let model = dt_io::load(path("dt")).unwrap();
    assert!(stored.len() > 1 && stored.len() == model.record().pruning.len());
    for (stored, step) in stored.iter().zip(&model.record().pruning) {
        let found = [step.alpha, step.leaves as f64, step.score, step.standard_error];
        let keys = ["alpha", "leaves", "score", "standard_error"];
        assert_eq!(keys.map(|key| stored[key].as_f64().unwrap()), found);
        assert_eq!(step.brier, None);
    }
}
