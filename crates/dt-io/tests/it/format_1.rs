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
fn each_format_converts_to_the_very_bytes_of_the_other() {
    for name in MODELS {
        for (from, to) in [("dt", "json"), ("json", "dt")] {
            let (model, other) = (dt_io::load(path(name, from)).unwrap(), path(name, to));
            let converted = dt_io::to_bytes(&model, ModelFormat::of_path(&other)).unwrap();
            assert!(converted == std::fs::read(other).unwrap(), "{name}.{from}");
        }
    }
}
