//! Small subtrees have a loop of their own. Growth best first never uses it, so with no limit on
//! its leaves it must give the same tree.

use dt_core::criterion::{
    Entropy, GainRatio, Poisson, Row, RowStatistic, SplitCriterion, Statistic, Sums,
};
use dt_core::internal::Random;
use dt_tree::{Dataset, Task, TreeLearner};

/// Numbers with many ties or none, some missing; and unit, whole, real or extreme weights.
fn table(seed: u64, classes: usize) -> Dataset {
    let mut random = Random::new(seed);
    let (rows, mut builder) = (2 + random.below(150), Dataset::builder());
    for column in 0..[1, 3, 6, 40][random.below(4)] {
        let (distinct, missing) =
            ([1, 2, 5, 1 << 30][random.below(4)], [0, 0, 1, 6][random.below(4)]);
        let value =
            |_| if random.below(8) < missing { f64::NAN } else { random.below(distinct) as f64 };
        builder = builder.numeric(column.to_string(), Vec::from_iter((0..rows).map(value)));
    }
    let weight = |_| match seed % 4 {
        0 => 1.0,
        1 => 1.0 + random.below(3) as f64,
        2 => 0.1 + random.unit(),
        _ => {
            if random.below(30) == 0 {
                1e-20
            } else {
                0.5
            }
        }
    };
    builder = builder.weights(Vec::from_iter((0..rows).map(weight)));
    let builder = match classes {
        0 => builder.numbers("y", (0..rows).map(|_| random.below(20) as f64 / 3.0)),
        _ => builder
            .classes("y", (0..rows).map(|row| if row < 2 { row } else { random.below(classes) })),
    };
    builder.build().unwrap()
}

fn check(learner: &TreeLearner, classes: usize) {
    for seed in 0..24 {
        let (data, learner) =
            (table(seed + 100 * classes as u64, classes), learner.clone().seed(seed));
        let learner = match seed / 4 {
            0 => learner,
            1 => learner.max_features(1),
            2 => learner.min_samples_leaf(3),
            3 => learner.min_weight_fraction_leaf(0.03),
            4 => learner.min_impurity_decrease(0.002).min_samples_split(5),
            _ => learner.max_depth(4),
        };
        let (small, general) =
            (learner.fit(&data).unwrap(), learner.max_leaves(1000).fit(&data).unwrap());
        assert!(small.nodes() == general.nodes(), "{classes} classes, seed {seed}");
    }
}

/// Promises nothing, and tells the classes apart.
struct Costs;

impl SplitCriterion for Costs {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        let cost =
            |(lane, share): (usize, f64)| (1 + sums.class(lane)) as f64 * share * (1.0 - share);
        sums.shares().enumerate().map(cost).sum()
    }
}

/// The variance of the target and that of its square, from lanes of its own.
struct Powers(Task);

impl RowStatistic for Powers {
    fn task(&self) -> Task {
        self.0
    }

    fn lanes(&self) -> usize {
        3
    }

    fn row(&self, row: Row, _: f64, lanes: &mut [f64]) {
        let square = row.target * row.target;
        lanes.copy_from_slice(
            &[row.target, square, 1.0 + square + square * square].map(|it| it * row.weight),
        );
    }
}

impl SplitCriterion for Powers {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Rows(self)
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        let means = Vec::from_iter(sums.shares());
        means[2] - means[0] * means[0] - means[1] * means[1]
    }
}

#[test]
fn small_subtrees_of_classes_split_as_large_nodes_do() {
    let cart = TreeLearner::cart;
    for classes in [2, 3, 7, 20] {
        check(&cart(), classes);
        check(&cart().criterion(Entropy::new()), classes);
    }
    check(&cart().criterion(GainRatio::new()), 3);
}

#[test]
fn small_subtrees_of_numbers_split_as_large_nodes_do() {
    check(&TreeLearner::cart(), 0);
    check(&TreeLearner::cart().criterion(Poisson), 0);
}

#[test]
fn small_subtrees_take_a_custom_criterion() {
    let cart = TreeLearner::cart;
    check(&cart().criterion(Costs), 2);
    check(&cart().criterion(Costs), 6);
    check(&cart().criterion(Powers(Task::Regression)), 0);
    check(&cart().criterion(Powers(Task::Classification)), 3);
}
