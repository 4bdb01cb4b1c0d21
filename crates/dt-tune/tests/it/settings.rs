//! Settings by name: on record, and inside a struct that derives serde.

use dt_tune::dt_boost::loss::Quantile;
use dt_tune::dt_tree::criterion::{Entropy, Statistic, Sums};
use dt_tune::dt_tree::internal::Settings;
use dt_tune::dt_tree::{ClassWeights, Pruning, SplitCriterion};
use dt_tune::{BoostLearner, Dataset, ForestLearner, Learner, TreeLearner};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::tables::mixed;

#[derive(Serialize, Deserialize)]
struct Job {
    learner: Learner,
}

#[test]
fn a_learner_comes_back_from_serde_and_fits_the_same_model() {
    let tree =
        TreeLearner::cart().criterion(Entropy::new()).class_weight(ClassWeights::given([(1, 3.0)]));
    let learners: [(Learner, _); 3] = [
        (tree.clone().prune(Pruning::cross_validated()).into(), true),
        (ForestLearner::new(tree).trees(3).sample_rows(40).seed(5).into(), true),
        (
            BoostLearner::new()
                .loss(Quantile::new(0.9).unwrap())
                .rounds(3)
                .increasing(["a"])
                .into(),
            false,
        ),
    ];
    for (learner, as_classes) in learners {
        let data = mixed(0, 120, 2.0, as_classes);
        let expected = learner.fit(&data).unwrap();
        let job: Job =
            serde_json::from_str(&serde_json::to_string(&Job { learner }).unwrap()).unwrap();
        assert_eq!(job.learner.fit(&data).unwrap(), expected);
    }
}

#[test]
fn a_learner_is_a_map_of_its_settings() {
    assert_eq!(json!(BoostLearner::new().max_depth(3).seed(0)), json!({ "max_depth": "3" }));
    let typed: BoostLearner =
        serde_json::from_value(json!({ "max_depth": 3, "l2": 0.5, "increasing": ["a,b"] }))
            .unwrap();
    assert_eq!(
        typed.settings,
        BoostLearner::new().max_depth(3).l2(0.5).increasing(["a,b"]).settings
    );
    let slip = serde_json::from_value::<TreeLearner>(json!({ "max_dept": 3 }));
    assert!(slip.unwrap_err().to_string().contains("no setting \"max_dept\""));
}

#[test]
fn a_learner_that_holds_code_or_rows_is_not_serialised_without_them() {
    struct Own;
    impl SplitCriterion for Own {
        fn statistic(&self) -> Statistic<'_> {
            Statistic::Classes
        }
        fn impurity(&self, _: Sums<'_>) -> f64 {
            0.0
        }
    }
    assert!(
        serde_json::to_string(&TreeLearner::cart().criterion(Own))
            .unwrap_err()
            .to_string()
            .contains("Own")
    );
    let validated = BoostLearner::new().validation(mixed(0, 9, 1.0, false));
    assert!(serde_json::to_string(&validated).unwrap_err().to_string().contains("validation rows"));
}

#[test]
fn a_record_gives_back_columns_whose_names_hold_commas() {
    let builder = Dataset::builder().numeric("a", 0..9).numeric("b", 0..9).numeric("a,b", 0..9);
    let data = builder.numbers("y", 0..9).build().unwrap();
    let model = BoostLearner::new()
        .rounds(1)
        .increasing(["a,b"])
        .decreasing(["a", "b"])
        .fit(&data)
        .unwrap();
    let settings = Settings::recorded(model.record(), model.schema());
    assert_eq!(
        (settings.increasing, settings.decreasing),
        (vec!["a,b".into()], vec!["a".into(), "b".into()])
    );
}
