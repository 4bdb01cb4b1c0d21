//! A direction holds for any row, in boosted models and in single trees.

use dt_boost::dt_model::Model;
use dt_boost::{AnyLoss, Dataset};
use dt_core::internal::Random;
use dt_tree::{Pruning, TreeLearner};

use crate::cases::{learner, table};

/// Moves each directed column of some random rows through its range, and tells whether that
/// ever changed the prediction.
fn keeps_directions(model: &Model, random: &mut Random) -> bool {
    let (mut answer, mut has_moved) = (vec![0.0; model.schema().class_count().max(1)], false);
    for _ in 0..20 {
        let mut row = [random.unit(), random.unit() * 9.0, random.below(5) as f64];
        row[random.below(3)] *= [1.0, f64::NAN][random.below(2)];
        for (column, span, sign) in [(0, 1.0, 1.0), (1, 9.0, -1.0)] {
            let values = Vec::from_iter((-1..42).map(|step| {
                let mut row = row;
                row[column] = span * f64::from(step) / 40.0;
                model.predict_row(&row, &mut answer).unwrap();
                sign * answer[answer.len() - 1]
            }));
            assert!(values.is_sorted(), "column {column} of {row:?}");
            has_moved |= values[0] < values[values.len() - 1];
        }
    }
    has_moved
}

#[test]
fn no_row_goes_against_a_direction_in_boosting() {
    let losses = ["log-loss", "squared-error", "absolute-error", "huber", "poisson", "gamma"];
    let mut moved = 0;
    for (seed, name) in (0..18).zip(losses.into_iter().cycle()) {
        let data = table(seed, 150, 2 * usize::from(name == "log-loss"), seed % 4 == 1);
        let learner =
            learner(12).loss(name.parse::<AnyLoss>().unwrap()).random_thresholds(seed % 5 == 4);
        let model = learner.increasing(["a"]).decreasing(["b"]).fit(&data).unwrap();
        moved += usize::from(keeps_directions(&model.into(), &mut Random::new(seed)));
    }
    assert!(moved > 12);
}

#[test]
fn none_does_in_a_tree() {
    let mut moved = 0;
    for seed in 0..24 {
        let data = table(seed, 200, 2 * (seed as usize % 2), seed % 3 == 0);
        let learner = TreeLearner::cart()
            .increasing(["a"])
            .decreasing(["b"])
            .random_thresholds(seed % 5 == 4);
        let learner =
            if seed % 7 == 0 { learner.prune(Pruning::cross_validated()) } else { learner };
        moved += usize::from(keeps_directions(
            &learner.fit(&data).unwrap().into(),
            &mut Random::new(seed),
        ));
    }
    assert!(moved > 12);
}

#[test]
fn a_direction_that_the_data_follows_costs_nothing() {
    let data = Dataset::builder()
        .numeric("a", 0..64)
        .numbers("y", (0..64).map(|it| it * it))
        .build()
        .unwrap();
    let tree = TreeLearner::cart().increasing(["a"]).max_depth(1).fit(&data).unwrap();
    assert_eq!(tree.nodes(), TreeLearner::cart().max_depth(1).fit(&data).unwrap().nodes());
    assert_eq!(TreeLearner::cart().decreasing(["a"]).fit(&data).unwrap().leaves(), 1);
}

#[test]
fn a_direction_that_cannot_hold_is_refused_by_name() {
    let message = |learner: dt_boost::BoostLearner, classes| {
        learner.fit(&table(0, 30, classes, false)).unwrap_err().to_string()
    };
    assert_eq!(
        message(learner(1).increasing(["c"]), 0),
        "increasing names \"c\", which holds text and so has no order"
    );
    assert!(
        message(learner(1).increasing(["a"]).decreasing(["a"]), 0).contains("also to increase")
    );
    assert!(
        message(learner(1).decreasing(["a"]), 3)
            .starts_with("decreasing needs a number or two classes")
    );
    assert!(message(learner(1).decreasing(["z"]), 0).contains("no column \"z\""));
    let error = TreeLearner::c45().increasing(["a"]).fit(&table(0, 30, 2, false)).unwrap_err();
    assert_eq!(error.to_string(), "increasing is for cart, and not for c45");
}
