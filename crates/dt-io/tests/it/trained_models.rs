//! Files of the models that the learners really grow.

use dt_ensemble::ForestLearner;
use dt_io::{Dataset, Model, ModelFormat, Roles, TableReader, Task, from_bytes, to_bytes};
use dt_tree::TreeLearner;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Every probability or number that the model gives for these rows.
pub(crate) fn answers(model: &Model, data: &Dataset) -> Vec<f64> {
    match model.schema().task() {
        Task::Classification => model.predict_proba(data).unwrap().into_iter().collect(),
        Task::Regression => model.predict(data).unwrap().numbers().to_vec(),
    }
}

fn row() -> impl Strategy<Value = (f64, Option<&'static str>, u8, f64)> {
    let odd = prop::sample::select(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 5e-324][..]);
    let level = prop::option::of(prop::sample::select(&["a", "b", "c", "é"][..]));
    (prop_oneof![3 => -1e9..1e9, 1 => odd], level, 0..3u8, prop_oneof![Just(1.0), 0.1..5.0])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_saved_model_predicts_the_same_bits(
        rows in prop::collection::vec(row(), 5..60),
        preset in 0..4usize,
        forest: bool,
    ) {
        let data = Dataset::builder()
            .numeric("x", rows.iter().map(|row| row.0))
            .categorical("z", rows.iter().map(|row| row.1))
            .weights(rows.iter().map(|row| row.3));
        let (learner, data) = match (preset, rows.iter().map(|row| row.2)) {
            (0, y) => (TreeLearner::cart(), data.numbers("y", y.map(|y| f64::from(y) / 7.0))),
            (1, y) => (TreeLearner::cart(), data.classes("y", y)),
            (2, y) => (TreeLearner::c45(), data.classes("y", y)),
            (_, y) => (TreeLearner::id3().multi_interval(true), data.classes("y", y)),
        };
        let data = data.build().unwrap();
        let model: Model = if forest {
            ForestLearner::new(learner).trees(3).fit(&data).unwrap().into()
        } else {
            learner.fit(&data).unwrap().into()
        };
        let bits = |model| answers(model, &data).into_iter().map(f64::to_bits).collect::<Vec<_>>();
        let binary = to_bytes(&model, ModelFormat::Binary).unwrap();
        let json = to_bytes(&model, ModelFormat::Json).unwrap();
        let loaded = [from_bytes(&binary).unwrap(), from_bytes(&json).unwrap()];
        for loaded in &loaded {
            prop_assert_eq!(bits(loaded), bits(&model));
            prop_assert_eq!(&to_bytes(loaded, ModelFormat::Binary).unwrap(), &binary);
        }
    }
}

#[test]
fn a_forest_takes_under_fifteen_bytes_a_node() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/credit.csv");
    for roles in [Roles::new(), Roles::new().target("credit_amount")] {
        let (data, _) = TableReader::new().dataset(path, &roles).unwrap();
        let forest = ForestLearner::new(TreeLearner::cart()).trees(5).fit(&data).unwrap();
        let nodes: usize = forest.trees().iter().map(|tree| tree.count()).sum();
        assert!(to_bytes(&forest, ModelFormat::Binary).unwrap().len() < 15 * nodes);
    }
}
