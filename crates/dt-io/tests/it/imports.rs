//! Other libraries' files. `tests/imports` in the repository's root holds them to the libraries themselves.

use std::path::{Path, PathBuf};

use dt_core::internal::Random;
use dt_io::{ModelFormat, Roles, TableReader};
use dt_model::SparseRows;

const FILES: [&str; 4] = ["lightgbm.txt", "xgboost.json", "xgboost.ubj", "catboost.json"];

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/imports").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

#[test]
fn each_predicts_what_its_library_did_and_survives_our_formats() {
    let (penguins, _) =
        TableReader::new().dataset(path("../../../../data/penguins.csv"), &Roles::new()).unwrap();
    for (name, column) in FILES.into_iter().zip([0, 1, 1, 2]) {
        let model = dt_io::load(path(name)).unwrap();
        let shares = model.predict_proba(&penguins).unwrap();
        for (row, line) in text("predictions.csv").lines().skip(1).enumerate() {
            let expected: f64 = line.split(',').nth(column).unwrap().parse().unwrap();
            assert!((shares[[row, 1]] - expected).abs() < 1e-6, "{name}, row {row}");
        }
        for format in [ModelFormat::Binary, ModelFormat::Json] {
            assert_eq!(
                dt_io::from_bytes(&dt_io::to_bytes(&model, format).unwrap()).unwrap(),
                model
            );
        }
    }
}

#[test]
fn line_ends_marks_and_bare_words_change_nothing() {
    let load = |text: String| dt_io::from_bytes(text.as_bytes()).unwrap();
    assert_eq!(
        load(format!("\u{feff}{}", text(FILES[0]).replace('\n', "\r\n"))),
        load(text(FILES[0]))
    );
    assert!(text(FILES[1]).contains("1E-45"));
    assert_eq!(load(text(FILES[1]).replace("1E-45", "NaN")), load(text(FILES[1])));
}

#[test]
fn damage_is_an_error_or_gives_a_model_that_predicts() {
    let mut random = Random::new(0);
    for whole in FILES.map(|name| std::fs::read(path(name)).unwrap()) {
        for _ in 0..150 {
            let mut bytes = whole.clone();
            bytes[random.below(whole.len().min(3000))] = b"0179-.e ,\xff"[random.below(10)];
            if let Ok(model) = dt_io::from_bytes(&bytes) {
                model.predict_rows(&[vec![f64::NAN; model.schema().fields().len()]]).unwrap();
            }
            assert!(dt_io::from_bytes(&whole[..random.below(whole.len() - 3)]).is_err());
        }
    }
}

#[test]
fn a_cycle_a_huge_count_and_sparse_rows_for_xgboost_are_refused_by_their_cause() {
    let refusal = |text: String| dt_io::from_bytes(text.as_bytes()).unwrap_err().to_string();
    assert!(
        refusal(text(FILES[1]).replace("\"left_children\":[1,", "\"left_children\":[0,"))
            .contains("a branch leads")
    );
    assert!(
        refusal(text(FILES[0]).replace("num_leaves=4", "num_leaves=4000000000"))
            .contains("leaf_value")
    );
    assert!(
        refusal(text(FILES[1]).replace("\"num_feature\":\"3", "\"num_feature\":\"3000000000"))
            .contains("columns")
    );
    let rows = SparseRows::from_csr(3, &[0, 1], &[1], &[40.0]).unwrap();
    assert!(
        dt_io::load(path(FILES[1]))
            .unwrap()
            .predict(&rows)
            .unwrap_err()
            .to_string()
            .contains("no sparse rows")
    );
}
