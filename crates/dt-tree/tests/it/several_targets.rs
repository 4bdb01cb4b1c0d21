//! One tree for several targets.

use dt_core::internal::Random;
use dt_tree::criterion::{AbsoluteError, Entropy, Poisson};
use dt_tree::{ClassWeights, Column, Dataset, Joint, Pruning, Table, Target, Task, TreeLearner};

use crate::samples::mixed;

/// The mean over the targets of the weighted squared deviations: of numbers, or of each class's 0 or 1.
fn squares(data: &Dataset, rows: &[usize]) -> f64 {
    let of = |value: &dyn Fn(usize) -> f64| {
        let sum = |term: &dyn Fn(usize) -> f64| {
            rows.iter().map(|&row| data.weight(row) * term(row)).sum::<f64>()
        };
        let mean = sum(value) / sum(&|_| 1.0);
        sum(&|row| (value(row) - mean).powi(2))
    };
    let of_target = |(_, target): (&str, &Target)| match target.classes() {
        None => of(&|row| target.numbers()[row]),
        Some(classes) => (0..classes.labels().len() as u32)
            .map(|class| of(&|row| f64::from(target.codes()[row] == class)))
            .sum(),
    };
    data.targets().map(of_target).sum::<f64>() / data.targets().count() as f64
}

fn two_targets(seed: u64, rows: usize, task: Task) -> Dataset {
    mixed(seed, rows, task).and_target("z", mixed(seed + 1, rows, task).target().clone()).unwrap()
}

#[test]
fn the_first_split_is_the_best_of_all_thresholds_and_subsets() {
    for (seed, task) in (0..12).zip([Task::Regression, Task::Classification].into_iter().cycle()) {
        let all = two_targets(seed, 60, task);
        for column in [0, 3, 7].map(|at| &all.table().columns()[at]) {
            let (values, mut targets) = (column.values(), all.targets());
            let first =
                Dataset::new(Table::new(vec![column.clone()]).unwrap(), "y", all.target().clone());
            let data = first.unwrap().and_target("z", targets.nth(1).unwrap().1.clone()).unwrap();
            let data = data.with_weights(all.weights().unwrap().to_vec()).unwrap();
            let left_over = |goes_left: &dyn Fn(f64) -> bool| {
                let (left, right): (Vec<_>, Vec<_>) =
                    (0..60).partition(|&row| goes_left(values[row]));
                squares(&data, &left) + squares(&data, &right)
            };
            let least = match column.field().levels() {
                None => {
                    values.iter().map(|&cut| left_over(&|it| it <= cut)).fold(f64::MAX, f64::min)
                }
                Some(_) => (1..31)
                    .map(|set| left_over(&|it| set >> it as u32 & 1 == 1))
                    .fold(f64::MAX, f64::min),
            };
            let stump = TreeLearner::cart().max_depth(1).fit_joint(&data).unwrap();
            let leaves = stump.models()[1].trees()[0].root().children();
            let found: f64 = leaves.map(|leaf| leaf.weight() * leaf.impurity().unwrap()).sum();
            assert!((found / least - 1.0).abs() < 1e-9, "seed {seed}: {found} against {least}");
        }
    }
}

#[test]
fn a_target_given_twice_grows_the_tree_of_that_target() {
    let cart = || TreeLearner::cart().max_depth(4).min_samples_leaf(8);
    for (task, learner) in [
        (Task::Regression, cart()),
        (Task::Regression, cart().criterion(Poisson).shrink(5.0)),
        (Task::Regression, cart().criterion(AbsoluteError)),
        (Task::Regression, cart().prune(Pruning::cross_validated())),
        (Task::Regression, cart().random_thresholds(true).max_features(3)),
        (Task::Classification, cart().prune(Pruning::cost_complexity(0.005))),
        (Task::Classification, cart().criterion(Entropy::new())),
    ] {
        let all = mixed(3, 300, task);
        // Without the text, whose levels several targets order in another way.
        let table = Table::new(all.table().columns()[..7].to_vec()).unwrap();
        let positive = || Target::from_numbers(all.target().numbers().iter().map(|it| it + 3.0));
        let target = if task == Task::Regression { positive() } else { all.target().clone() };
        let data = Dataset::new(table, "y", target.clone()).unwrap();
        let alone = learner.fit(&data).unwrap();
        let twice = learner.fit_joint(&data.clone().and_target("z", target).unwrap()).unwrap();
        assert!(alone.leaves() > 2);
        assert_eq!(
            twice.predict(&data).unwrap(),
            vec![alone.predict(&data).unwrap(); 2],
            "{learner:?}"
        );
    }
}

#[test]
fn a_full_tree_learns_every_target_though_one_is_constant_or_far_from_zero() {
    let data = mixed(1, 200, Task::Regression);
    let far = Target::from_numbers(
        mixed(2, 200, Task::Regression).target().numbers().iter().map(|it| 1e9 + it),
    );
    let constant =
        Dataset::new(data.table().clone(), "one", Target::from_numbers([1; 200])).unwrap();
    let data =
        constant.and_target("far", far).unwrap().and_target("y", data.target().clone()).unwrap();
    let tree = TreeLearner::cart().fit_joint(&data).unwrap();
    assert!(tree.predict(&data).unwrap().iter().eq(data.targets().map(|it| it.1)));
    assert!(tree.evaluate(&data).unwrap()[1..].iter().all(|scores| scores.score() == 1.0));
}

#[test]
fn many_levels_are_divided_by_the_target_that_depends_on_them() {
    let mut random = Random::new(0);
    let levels = Vec::from_iter((0..2000).map(|row| row % 100));
    let table =
        Table::new(vec![Column::categorical("shop", levels.iter().map(i32::to_string))]).unwrap();
    let noise = Target::from_numbers((0..2000).map(|_| random.unit() / 10.0));
    let busy = Target::from_numbers(levels.iter().map(|level| level % 3 == 0));
    let data =
        Dataset::new(table, "noise", noise).unwrap().and_target("busy", busy.clone()).unwrap();
    let stump = TreeLearner::cart().max_depth(1).fit_joint(&data).unwrap();
    assert_eq!(stump.model("busy").unwrap().predict(&data).unwrap(), busy);
}

#[test]
fn class_weights_are_multiplied_over_the_targets_that_have_the_class() {
    let data =
        Dataset::builder().numeric("x", [0; 4]).classes("y", ["a", "a", "b", "b"]).build().unwrap();
    let data = data.and_target("z", Target::from_labels(["a", "c", "a", "c"]).unwrap()).unwrap();
    let learner = TreeLearner::cart().class_weight(ClassWeights::given([("a", 2.0), ("c", 5.0)]));
    let root = |tree: Joint| tree.models()[0].trees()[0].root().weight();
    assert_eq!(root(learner.fit_joint(&data).unwrap()), 2.0 * 2.0 + 2.0 * 5.0 + 2.0 + 5.0);
}

#[test]
fn what_takes_one_target_is_refused_by_name() {
    let data = two_targets(0, 30, Task::Classification);
    let cart = TreeLearner::cart;
    for (refusal, words) in [
        (cart().fit(&data).err(), "fit_joint"),
        (TreeLearner::c45().fit_joint(&data).err(), "algorithm must be cart for several"),
        (cart().prune(Pruning::reduced_error()).fit_joint(&data).err(), "prune must be"),
        (cart().increasing(["0"]).fit_joint(&data).err(), "increasing cannot"),
        (data.clone().and_target("z", data.target().clone()).err(), "used twice"),
        (data.clone().and_target("w", Target::from_numbers([0; 30])).err(), "all numbers or all"),
        (data.clone().and_target("w", Target::from_labels([0]).unwrap()).err(), "30 are needed"),
    ] {
        assert!(refusal.unwrap().to_string().contains(words), "{words}");
    }
}
