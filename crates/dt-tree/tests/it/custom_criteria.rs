use dt_tree::criterion::{AbsoluteError, Partition, Row, RowStatistic, Statistic, Sums};
use dt_tree::{Error, Pruning, SplitCriterion, Task, TreeLearner};

use crate::samples::{line, mixed};

/// A criterion of class weights that promises nothing.
struct Plain<F>(F);

impl<F: Fn(Sums<'_>) -> f64 + Send + Sync + 'static> SplitCriterion for Plain<F> {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        self.0(sums)
    }
}

/// The variance, from lanes of its own that look each target up by the row's index.
struct Variance(Vec<f64>);

impl RowStatistic for Variance {
    fn task(&self) -> Task {
        Task::Regression
    }

    fn lanes(&self) -> usize {
        2
    }

    fn row(&self, row: Row, node_mean: f64, lanes: &mut [f64]) {
        let deviation = self.0[row.index] - node_mean;
        lanes.copy_from_slice(&[row.weight * deviation, row.weight * deviation * deviation]);
    }
}

impl SplitCriterion for Variance {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Rows(self)
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        sums.lanes()[1] / sums.weight() - (sums.lanes()[0] / sums.weight()).powi(2)
    }
}

fn assert_same_splits(ours: TreeLearner, built_in: TreeLearner, data: &dt_tree::Dataset) {
    let [ours, built_in] = [ours, built_in].map(|learner| learner.fit(data).unwrap());
    assert!(
        ours.nodes()
            .iter()
            .map(|node| node.condition())
            .eq(built_in.nodes().iter().map(|node| node.condition()))
    );
}

#[test]
fn the_shortcuts_of_the_built_in_gini_change_no_split() {
    let gini =
        || Plain(|sums: Sums<'_>| 1.0 - sums.shares().map(|share| share * share).sum::<f64>());
    for seed in 0..2 {
        assert_same_splits(
            TreeLearner::cart().criterion(gini()),
            TreeLearner::cart(),
            &mixed(seed, 800, Task::Classification),
        );
    }
}

#[test]
fn an_own_statistic_gets_the_datasets_row_indices() {
    let data = mixed(2, 600, Task::Regression);
    let data = data.with_weights((0..600).map(|row| f64::from(row % 4))).unwrap();
    let own = TreeLearner::cart().criterion(Variance(data.target().numbers().to_vec()));
    assert_same_splits(own, TreeLearner::cart(), &data);
}

#[test]
fn a_lane_knows_its_class_after_others_have_left_the_node() {
    let share_of_c = |sums: Sums<'_>| -> f64 {
        sums.shares()
            .enumerate()
            .filter(|&(lane, _)| sums.class(lane) == 2)
            .map(|lane| lane.1)
            .sum()
    };
    let criterion = Plain(move |sums: Sums<'_>| share_of_c(sums) * (1.0 - share_of_c(sums)));
    let data = line("abdbdccc").with_weights([0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]).unwrap();
    let tree = TreeLearner::cart().criterion(criterion).max_depth(1).fit(&data).unwrap();
    assert_eq!(tree.root().children().map(|child| child.weight()).collect::<Vec<_>>(), [4.0, 3.0]);
}

#[test]
fn with_two_classes_a_lane_is_its_class_even_where_the_other_is_absent() {
    let lopsided = || {
        Plain(|sums: Sums<'_>| {
            let [first, second] = [0, 1].map(|lane| sums.lanes()[lane] / sums.weight());
            first * second + second
        })
    };
    let tree = TreeLearner::cart().criterion(lopsided()).fit(&line("aabb")).unwrap();
    let impurities: Vec<_> = tree.nodes().iter().filter_map(|node| node.impurity()).collect();
    assert_eq!(impurities, [0.75, 0.0, 1.0]);
    for (learner, seed) in
        [(TreeLearner::cart(), 1), (TreeLearner::c45(), 0), (TreeLearner::c45(), 1)]
    {
        let tree = learner.criterion(lopsided()).fit(&mixed(seed, 300, Task::Classification));
        assert!(tree.unwrap().leaves() > 1);
    }
}

#[test]
fn an_entropy_that_forgets_empty_lanes_is_told_so() {
    let naive = Plain(|sums: Sums<'_>| sums.shares().map(|p| -p * p.log2()).sum());
    let error = TreeLearner::cart().criterion(naive).fit(&line("aabb")).unwrap_err();
    assert!(error.to_string().contains("0 × log 0"), "{error}");
}

#[test]
fn a_score_of_nan_is_an_error_that_names_the_criterion() {
    struct Broken;

    impl SplitCriterion for Broken {
        fn statistic(&self) -> Statistic<'_> {
            Statistic::Classes
        }

        fn impurity(&self, _: Sums<'_>) -> f64 {
            1.0
        }

        fn score(&self, split: Partition<'_>) -> f64 {
            if split.branches()[0].weight() == 2.0 { f64::NAN } else { 1.0 }
        }
    }

    for rows in [2, 400] {
        let error = TreeLearner::cart()
            .criterion(Broken)
            .max_depth(1)
            .fit(&line(&"ab".repeat(rows)))
            .unwrap_err();
        assert!(matches!(&error, Error::Criterion { name, .. } if name == "Broken"), "{error}");
    }
}

#[test]
fn an_own_criterion_of_medians_is_cross_validated_as_the_built_in_is() {
    struct Medians;

    impl SplitCriterion for Medians {
        fn statistic(&self) -> Statistic<'_> {
            Statistic::Prefixes(&AbsoluteError)
        }

        fn impurity(&self, sums: Sums<'_>) -> f64 {
            AbsoluteError.impurity(sums)
        }

        fn leaf_value(&self, rows: &mut dyn Iterator<Item = Row>) -> Option<f64> {
            AbsoluteError.leaf_value(rows)
        }

        fn predicts_medians(&self) -> bool {
            true
        }
    }

    let data = mixed(0, 80, Task::Regression);
    let learner = TreeLearner::cart().max_depth(2).prune(Pruning::cross_validated());
    let own = learner.clone().criterion(Medians).fit(&data).unwrap();
    let built_in = learner.criterion(AbsoluteError).fit(&data).unwrap();
    assert_eq!(own.record().scores[0].metric, dt_model::Metric::MeanAbsoluteError);
    assert_eq!(own.record().pruning, built_in.record().pruning);
}
