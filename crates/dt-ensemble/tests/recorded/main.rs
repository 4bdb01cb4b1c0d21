//! Trees on record, which no change to the search may alter.
//!
//! Each line of `trees.txt` names a fit, and has its leaves and a hash of its nodes. A line changes
//! only with a documented rule of growth.

use dt_core::criterion::{AbsoluteError, Entropy, GainRatio, Poisson};
use dt_core::internal::{Random, mix};
use dt_core::{Column, Dataset};
use dt_ensemble::{Bootstrap, ForestLearner};
use dt_model::{Model, Nodes};
use dt_tree::{ClassWeights, Metric, Pruning, TreeLearner};
use rayon::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Target {
    Classes(usize),
    Numbers,
    Counts,
}

#[derive(Clone, Copy, Debug)]
enum Weights {
    None,
    Whole,
    Real,
}

#[derive(Clone, Copy, Debug)]
struct Table {
    rows: usize,
    target: Target,
    weights: Weights,
    gaps: bool,
    text: bool,
}

impl Table {
    /// Numbers of 2 to a billion values, and text of 3 to 90 levels.
    fn build(self) -> Dataset {
        const NUMBERS: [f64; 8] = [1e9, 2.0, 7.0, 1e9, 40.0, 250.0, 1500.0, 1e9];
        const LEVELS: [f64; 3] = [3.0, 11.0, 90.0];
        let mut random = Random::new(self.rows as u64);
        let mut signal: Vec<f64> = (0..self.rows).map(|_| random.unit()).collect();
        let mut builder = Dataset::builder();
        for (index, &distinct) in
            NUMBERS.iter().chain(LEVELS.iter().filter(|_| self.text)).enumerate()
        {
            let mut cell = |signal: &mut f64| {
                let value = (random.unit() * distinct).floor();
                *signal += (value / distinct * 2.5).fract() / (2.0 + index as f64 % 3.0);
                (!self.gaps || index % 2 == 1 || random.below(8) > 0).then_some(value)
            };
            let (name, cells) = (index.to_string(), signal.iter_mut().map(&mut cell));
            builder = builder.column(match index {
                // Doubles of which many are one `f32`.
                3 => Column::numeric(
                    name,
                    cells.map(|it| it.map(|it| 1e9 + it * std::f64::consts::PI / 1e4)),
                ),
                0..8 => Column::numeric(name, cells),
                _ => Column::categorical(name, cells.map(|it| it.map(|it| it.to_string()))),
            });
        }
        let signal = signal.iter();
        let builder = match self.target {
            Target::Classes(count) => {
                builder.classes("y", signal.map(|y| ((y / 1.7).fract() * count as f64) as usize))
            }
            Target::Numbers => builder.numbers("y", signal.map(|y| 1e4 + y * y * y)),
            Target::Counts => builder.numbers("y", signal.map(|y| (y * y - 3.0).max(0.0).floor())),
        };
        let weight = |_| match self.weights {
            Weights::None => 1.0,
            Weights::Whole => random.below(4) as f64,
            Weights::Real => 0.1 + 3.0 * random.unit(),
        };
        builder.weights((0..self.rows).map(weight)).build().unwrap()
    }
}

enum Learner {
    Tree(TreeLearner),
    Forest(ForestLearner),
}

fn learners(target: Target) -> Vec<(&'static str, Learner)> {
    use Learner::{Forest, Tree};
    let cart = || TreeLearner::cart().level_charge(0.0);
    let forest = |tree| ForestLearner::new(tree).trees(3).seed(7);
    let mut all = vec![
        ("cart", Tree(cart())),
        ("least-rows", Tree(cart().min_samples_leaf(5))),
        ("least-weight", Tree(cart().min_weight_fraction_leaf(0.01).max_depth(9))),
        ("least-decrease", Tree(cart().min_impurity_decrease(0.001))),
        ("best-first", Tree(cart().max_leaves(40))),
        ("forest", Forest(forest(cart()))),
        ("one-column", Forest(forest(cart().min_samples_leaf(3)).max_features(1))),
        ("subsample", Forest(forest(cart()).bootstrap(Bootstrap::None).sample_fraction(0.4))),
        ("extra-trees", Forest(forest(cart()).extra_trees(true))),
    ];
    all.extend(match target {
        Target::Classes(_) => vec![
            ("entropy", Tree(cart().criterion(Entropy::new()))),
            ("gain-ratio", Tree(cart().criterion(GainRatio::new()))),
            ("balanced", Tree(cart().class_weight(ClassWeights::Balanced))),
            ("validated", Tree(cart().score(Metric::Accuracy).prune(Pruning::cross_validated()))),
            ("id3", Tree(TreeLearner::id3())),
            ("c45", Tree(TreeLearner::c45())),
            ("c45-unpruned", Tree(TreeLearner::c45().prune(Pruning::None))),
            ("intervals", Tree(TreeLearner::c45().multi_interval(true))),
            ("c45-forest", Forest(forest(TreeLearner::c45()))),
            ("id3-extra-trees", Forest(forest(TreeLearner::id3()).extra_trees(true))),
        ],
        _ => vec![
            ("validated", Tree(cart().prune(Pruning::cross_validated()))),
            ("poisson", Tree(cart().criterion(Poisson))),
            ("absolute-error", Tree(cart().criterion(AbsoluteError))),
        ],
    });
    all
}

/// Conditions count to the bit, and sums to the precision of an `f32`.
fn hash(nodes: &Nodes) -> u64 {
    let mut hash = 0;
    for node in nodes.iter() {
        let classes = node.class_totals().iter().flat_map(|it| [it.class.into(), it.weight]);
        let sums = classes.chain(node.number()).chain([node.weight()]);
        hash = sums.map(|sum| (sum as f32).to_bits().into()).fold(hash, mix);
        hash = format!("{:?}", node.condition()).bytes().map(u64::from).fold(hash, mix);
    }
    hash
}

fn lines() -> Vec<String> {
    let targets =
        [2, 3, 30].map(Target::Classes).into_iter().chain([Target::Numbers, Target::Counts]);
    let mut fits = Vec::new();
    for target in targets {
        for (rows, weights, gaps, text) in [
            (60, Weights::None, true, true),
            (400, Weights::Whole, true, true),
            (500, Weights::Real, true, false),
            (900, Weights::Real, false, true),
            (3000, Weights::None, false, false),
        ] {
            let table = Table { rows, target, weights, gaps, text };
            // That release could miss the best subset for the absolute error.
            let was_right = |(name, _): &(&str, _)| !(text && *name == "absolute-error");
            fits.extend(learners(target).into_iter().filter(was_right).map(|fit| (table, fit)));
        }
        let large = Table { rows: 70_000, target, weights: Weights::None, gaps: true, text: true };
        fits.push((
            large,
            ("top", Learner::Tree(TreeLearner::cart().level_charge(0.0).max_depth(4))),
        ));
    }
    let line = |(table, (name, learner)): (Table, (&str, Learner))| {
        // The hash is of the table's own codes, of which a model keeps only some.
        let data = table.build();
        let all = data.with_learned_levels().unwrap().schema().clone();
        let model: Model = match learner {
            Learner::Tree(tree) => tree.fit(&data).unwrap().recoded(all).unwrap().into(),
            Learner::Forest(forest) => {
                forest.oob_score(false).fit(&data).unwrap().recoded(all).unwrap().into()
            }
        };
        let hash = model.trees().iter().map(hash).fold(0, mix);
        format!("{:?} {} {name}: {} {hash:016x}", table.target, table.rows, model.leaves())
    };
    fits.into_par_iter().with_max_len(1).map(line).collect()
}

#[test]
#[ignore = "takes minutes unoptimised; `cargo xtask ci isa` runs it"]
fn every_recorded_tree_is_grown_again() {
    let (recorded, grown) = (Vec::from_iter(include_str!("trees.txt").lines()), lines());
    let changed = Vec::from_iter(recorded.iter().zip(&grown).filter(|(old, new)| old != new));
    assert!(changed.is_empty() && recorded.len() == grown.len(), "{changed:#?}");
}
