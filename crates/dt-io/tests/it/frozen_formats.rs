//! Files of format versions 2 and 3, which every later release must open and predict alike. The files
//! in `tests/format-2` and `format-3` are never regenerated. The rows of the first are from `data/penguins.csv`, with
//! its credit, and those of the second are made up.

use std::path::{Path, PathBuf};

use dt_io::{Joint, Model, Roles, TableReader};

use crate::trained_models::answers;

/// Each model's path without its extension.
fn models() -> Vec<String> {
    let of_folder = |(folder, count): (&'static str, usize)| {
        let files = path(folder).read_dir().unwrap().map(|it| it.unwrap().file_name());
        let names =
            files.filter_map(|it| Some(format!("{folder}/{}", it.to_str()?.strip_suffix(".dt")?)));
        let names = Vec::from_iter(names);
        assert_eq!(names.len(), count);
        names
    };
    [("format-2", 12), ("format-3", 30)].into_iter().flat_map(of_folder).collect()
}

fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(file)
}

fn load(name: &str, extension: &str) -> Joint {
    dt_io::load_joint(path(&format!("{name}.{extension}"))).unwrap()
}

/// What `dt predict` writes for a model, column by column under its heading.
fn columns(name: &str, model: &Model) -> Vec<(String, Vec<String>)> {
    let (schema, roles) = (model.schema(), Roles::new().target("row"));
    let rows = TableReader::new().labelled(
        path(name).with_file_name("rows.csv"),
        schema,
        model.tested_columns(),
        &roles,
    );
    let (data, mut columns) = (rows.unwrap().0, Vec::new());
    let mut add = |name: String, numbers: &[f64], at: usize, width: usize| {
        columns.push((name, numbers[at..].iter().step_by(width).map(f64::to_string).collect()));
    };
    let Some(classes) = schema.classes() else {
        let levels = model.quantiles();
        if !levels.is_empty() {
            let all = model.predict_quantiles(&data, levels).unwrap();
            let each = levels.iter().enumerate();
            each.for_each(|(at, it)| {
                add(format!("q({it})"), all.as_slice().unwrap(), at, levels.len())
            });
            return columns;
        }
        add("prediction".into(), &answers(model, &data), 0, 1);
        if let Ok(bounds) = model.predict_quantiles(&data, &[0.25]) {
            add("q(0.25)".into(), bounds.as_slice().unwrap(), 0, 1);
        }
        return columns;
    };
    for (at, label) in classes.labels().iter().enumerate() {
        add(format!("p({label})"), &answers(model, &data), at, schema.class_count());
    }
    let labels = model.predict(&data).unwrap().labels().map(ToString::to_string).collect();
    columns.push(("prediction".into(), labels));
    columns
}

#[test]
fn old_files_predict_the_bits_that_they_did() {
    for name in &models() {
        let frozen = std::fs::read_to_string(path(&format!("{name}.csv"))).unwrap();
        let frozen = Vec::from_iter(frozen.lines().map(|line| Vec::from_iter(line.split(','))));
        let (joint, mut compared) = (load(name, "dt"), 0);
        for model in joint.models() {
            for (heading, cells) in columns(name, model) {
                let headings = [format!("{}: {heading}", model.schema().target_name()), heading];
                let at =
                    frozen[0].iter().position(|it| headings.iter().any(|own| own == it)).unwrap();
                let plain =
                    |cell: &str| cell.parse::<f64>().map_or(cell.into(), |it| it.to_string());
                assert_eq!(
                    cells,
                    Vec::from_iter(frozen[1..].iter().map(|row| plain(row[at]))),
                    "{name}"
                );
                compared += 1;
            }
        }
        assert_eq!(compared, frozen[0].len(), "{name}");
    }
}

#[test]
fn both_forms_hold_one_model_which_survives_saving_again() {
    let folder = tempfile::tempdir().unwrap();
    for name in &models() {
        for extension in ["dt", "json"] {
            let again = folder.path().join("again").with_extension(extension);
            dt_io::save_joint(&load(name, extension), &again).unwrap();
            assert_eq!(dt_io::load_joint(again).unwrap(), load(name, "dt"), "{name}.{extension}");
        }
    }
}

#[test]
fn several_targets_must_be_asked_for_and_share_their_splits() {
    let json = std::fs::read_to_string(path("format-2/joint-tree.json")).unwrap();
    assert!(dt_io::from_bytes(json.as_bytes()).unwrap_err().to_string().contains("load_joint"));
    let mut document: serde_json::Value = serde_json::from_str(&json).unwrap();
    document["further"][0]["trees"][0][0]["threshold"] = 1.into();
    let refusal = dt_io::from_bytes(document.to_string().as_bytes()).unwrap_err();
    assert!(refusal.to_string().contains("do not share one tree"), "{refusal}");
}
