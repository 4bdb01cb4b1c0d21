use std::sync::Mutex;

use dt_core::internal::Random;
use dt_tree::criterion::{AbsoluteError, Entropy, GainRatio, Statistic, Sums};
use dt_tree::{Dataset, Error, Observer, Pruning, SplitCriterion, Task, Tree, TreeLearner};

use crate::samples::mixed;

/// The weight times the impurity of the leaves.
fn cost(tree: &Tree) -> f64 {
    tree.nodes()
        .iter()
        .filter(|it| it.is_leaf())
        .map(|it| it.weight() * it.impurity().unwrap())
        .sum()
}

/// Two columns of numbers and one of text, with gaps in some tables and weights in others.
fn small(seed: u64, task: Task) -> Dataset {
    let mut random = Random::new(seed);
    let rows = 12 + random.below(25);
    let mut draw = |distinct| {
        let value = |_| {
            if seed % 2 == 1 && random.below(6) == 0 {
                f64::NAN
            } else {
                random.below(distinct) as f64
            }
        };
        Vec::from_iter((0..rows).map(value))
    };
    let builder = Dataset::builder().numeric("a", draw(1000)).numeric("b", draw(5));
    let builder =
        builder.categorical("c", draw(4).iter().map(|it| (!it.is_nan()).then(|| it.to_string())));
    let builder = match task {
        Task::Classification => builder.classes("y", (0..rows).map(|_| random.below(3))),
        Task::Regression => builder.numbers("y", (0..rows).map(|_| random.unit())),
    };
    builder.weights((0..rows).map(|_| 1.0 + (seed % 3) as f64 * random.unit())).build().unwrap()
}

/// Every way to divide some rows by one column, with the missing values on either side.
fn divisions(data: &Dataset, rows: &[usize]) -> Vec<(Vec<usize>, Vec<usize>)> {
    let mut all = Vec::new();
    for column in data.table().columns() {
        let values = column.values();
        for gaps_go_left in [false, true] {
            let mut add = |is_left: &dyn Fn(f64) -> bool| {
                let side = |&row: &usize| {
                    if values[row].is_nan() { gaps_go_left } else { is_left(values[row]) }
                };
                all.push(rows.iter().copied().partition(side));
            };
            match column.field().levels() {
                Some(_) => (0..16).for_each(|set| add(&|code| set >> code as u32 & 1 == 1)),
                None => rows.iter().for_each(|&row| add(&|value| value <= values[row])),
            }
        }
    }
    all
}

/// The least cost of any tree, by trying them all.
fn least(
    data: &Dataset,
    rows: &[usize],
    [depth, leaf]: [usize; 2],
    of_leaf: &dyn Fn(&Dataset, &[usize]) -> f64,
) -> f64 {
    let splits = if depth == 0 { Vec::new() } else { divisions(data, rows) };
    let below = |rows: &[usize]| least(data, rows, [depth - 1, leaf], of_leaf);
    let legal = splits.iter().filter(|(left, right)| left.len().min(right.len()) >= leaf);
    legal.map(|(left, right)| below(left) + below(right)).fold(of_leaf(data, rows), f64::min)
}

fn class_weights(data: &Dataset, rows: &[usize]) -> [f64; 3] {
    let mut weights = [0.0; 3];
    rows.iter().for_each(|&row| weights[data.target().codes()[row] as usize] += data.weight(row));
    weights
}

fn gini(data: &Dataset, rows: &[usize]) -> f64 {
    let weights = class_weights(data, rows);
    let all: f64 = weights.iter().sum();
    all - weights.iter().map(|it| it * it / all).sum::<f64>()
}

fn errors(data: &Dataset, rows: &[usize]) -> f64 {
    let weights = class_weights(data, rows);
    weights.iter().sum::<f64>() - weights.into_iter().fold(0.0, f64::max)
}

fn squares(data: &Dataset, rows: &[usize]) -> f64 {
    let sum = |power| {
        rows.iter().map(|&row| data.weight(row) * data.target().value(row).powi(power)).sum::<f64>()
    };
    sum(2) - sum(1).powi(2) / sum(0)
}

/// A user's own, which promises nothing.
struct Misclassification;

impl SplitCriterion for Misclassification {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        1.0 - sums.shares().fold(0.0, f64::max)
    }
}

#[test]
fn no_tree_of_depth_2_is_purer() {
    let learner = TreeLearner::cart().max_depth(2).lookahead(true);
    for seed in 0..18 {
        let leaf = [1, 1, 4][seed as usize / 6];
        let check = |learner: TreeLearner, task, of_leaf: &dyn Fn(&Dataset, &[usize]) -> f64| {
            let data = small(seed, task);
            let found = cost(&learner.min_samples_leaf(leaf).fit(&data).unwrap());
            let best = least(&data, &Vec::from_iter(0..data.rows()), [2, leaf], of_leaf);
            assert!((found - best).abs() < 1e-9, "seed {seed}, {task:?}: {found} for {best}");
        };
        check(learner.clone(), Task::Classification, &gini);
        check(learner.clone(), Task::Regression, &squares);
        check(learner.clone().criterion(Misclassification), Task::Classification, &errors);
    }
}

#[test]
fn a_tree_keeps_its_limits_and_is_at_least_as_pure_as_the_greedy_one() {
    for (seed, is_parity) in (0..8).flat_map(|seed| [(seed, false), (seed, true)]) {
        let (task, learner) = match seed % 4 {
            0 => (Task::Classification, TreeLearner::cart()),
            1 => (Task::Classification, TreeLearner::cart().criterion(Entropy::default())),
            2 => (Task::Regression, TreeLearner::cart()),
            _ => (Task::Regression, TreeLearner::cart().criterion(AbsoluteError)),
        };
        let data = if is_parity { parity(600, task) } else { mixed(seed, 600, task) };
        let learner = learner.min_weight_fraction_leaf(0.02);
        let learner = if seed < 4 { learner.max_depth(3) } else { learner.max_leaves(7) };
        let (greedy, tree) =
            (learner.fit(&data).unwrap(), learner.lookahead(true).fit(&data).unwrap());
        assert!(if seed < 4 { tree.depth() <= 3 } else { tree.leaves() <= 7 });
        assert!(tree.nodes().iter().all(|it| it.weight() >= 0.02 * tree.root().weight()));
        assert!(cost(&tree) <= cost(&greedy), "seed {seed}");
        assert!(!is_parity || cost(&tree) < 0.8 * cost(&greedy), "seed {seed}");
    }
}

/// Whether two columns agree decides the class. A third hints at it, and lures a greedy tree.
fn parity(rows: usize, task: Task) -> Dataset {
    let mut random = Random::new(1);
    let [a, b, noise] = [(); 3].map(|()| Vec::from_iter((0..rows).map(|_| random.unit())));
    let y = Vec::from_iter((0..rows).map(|row| (a[row] > 0.5) == (b[row] > 0.5)));
    let hint = Vec::from_iter((0..rows).map(|row| noise[row] + 0.3 * f64::from(y[row])));
    let columns = Dataset::builder().numeric("a", a).numeric("b", b).numeric("hint", hint);
    match task {
        Task::Classification => columns.classes("y", y),
        Task::Regression => columns.numbers("y", y.into_iter().map(f64::from)),
    }
    .build()
    .unwrap()
}

#[test]
fn it_finds_columns_that_tell_only_together_and_can_be_pruned() {
    let (data, learner) = (parity(600, Task::Classification), TreeLearner::cart().max_depth(3));
    assert!(learner.fit(&data).unwrap().evaluate(&data).unwrap().score() < 0.8);
    let tree = learner.lookahead(true).prune(Pruning::cross_validated()).fit(&data).unwrap();
    assert!(tree.leaves() < 8 && tree.evaluate(&data).unwrap().score() == 1.0);
}

#[test]
fn noise_gets_the_greedy_tree() {
    let mut random = Random::new(3);
    let mut draw = || Vec::from_iter((0..200).map(|_| random.unit()));
    let data = Dataset::builder().numeric("a", draw()).numeric("b", draw()).numbers("y", draw());
    let (data, learner) =
        (data.build().unwrap(), TreeLearner::cart().max_depth(3).min_samples_leaf(10));
    assert!(
        learner.fit(&data).unwrap().nodes() == learner.lookahead(true).fit(&data).unwrap().nodes()
    );
}

#[test]
fn a_constrained_column_never_lowers_the_prediction() {
    for depth in [2, 3] {
        let learner = TreeLearner::cart().max_depth(depth).lookahead(true).increasing(["0"]);
        let (data, mut random) = (mixed(2, 600, Task::Regression), Random::new(0));
        let tree = learner.fit(&data).unwrap();
        for _ in 0..200 {
            let at = random.below(600);
            let mut row = Vec::from_iter(data.table().columns().iter().map(|it| it.values()[at]));
            row[7..].fill(f64::NAN);
            let mut predict = |x| {
                row[0] = x;
                let mut out = [0.0];
                tree.predict_row(&row, &mut out).unwrap();
                out[0]
            };
            assert!(Vec::from_iter((0..20).map(|step| predict(5e7 * f64::from(step)))).is_sorted());
        }
    }
}

#[test]
fn the_tree_is_the_same_on_any_number_of_threads() {
    for depth in [2, 4] {
        let (data, learner) = (
            mixed(1, 800, Task::Classification),
            TreeLearner::cart().max_depth(depth).lookahead(true),
        );
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| learner.fit(&data).unwrap())
        });
        assert!(one.nodes() == three.nodes());
    }
}

#[test]
fn what_cannot_look_ahead_is_refused_by_name() {
    let small = TreeLearner::cart().max_depth(3);
    for (learner, cause) in [
        (TreeLearner::cart(), "max_depth"),
        (TreeLearner::cart().max_depth(7).max_leaves(65), "at most 64"),
        (TreeLearner::c45().max_depth(3), "is for cart"),
        (small.clone().max_features(2), "max_features"),
        (small.criterion(GainRatio::default()), "gain-ratio"),
    ] {
        let message =
            learner.lookahead(true).fit(&parity(50, Task::Classification)).unwrap_err().to_string();
        assert!(message.contains("lookahead") && message.contains(cause), "{message}");
    }
}

/// Cancels once it has heard of this much progress.
struct Until(f64, Mutex<Vec<f64>>);

impl Observer for Until {
    fn progress(&self, done: f64) {
        self.1.lock().unwrap().push(done);
    }

    fn is_cancelled(&self) -> bool {
        self.1.lock().unwrap().iter().any(|&done| done >= self.0)
    }
}

#[test]
fn it_shows_progress_and_can_be_cancelled() {
    let (data, learner) =
        (mixed(0, 1500, Task::Regression), TreeLearner::cart().max_depth(4).lookahead(true));
    let whole = Until(2.0, Mutex::default());
    learner.fit(data.observed(&whole)).unwrap();
    let heard = whole.1.into_inner().unwrap();
    assert!(heard.iter().any(|it| (0.3..0.7).contains(it)) && heard.iter().all(|&it| it <= 1.0));
    let cancelled = learner.fit(data.observed(&Until(0.1, Mutex::default())));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}
