//! Trees that keep rows whole, as one `TreeEnsemble`.
//!
//! Its leaves hold one number each, so each tree is a target of its own that answers with the
//! number of the end it reached.
//!
//! The operator has a test of membership, but onnxruntime up to 1.24 loads it by copying a subtree
//! for each member, which takes exponential time. So each set of categories becomes a column of its
//! own, where a member is 0, and every fork is a threshold.

use super::Parts;
use super::graph::{Graph, Value};
use super::input::Input;
use super::proto::{Attribute, Element, Tensor};
use crate::plan::{Arm, Fork, Place, Plan, Test};

const BRANCH_LEQ: u8 = 0;

/// Each set costs every row 8 bytes, so beyond this many the loop is the better way.
const MOST_SETS: usize = 1024;
/// The file has a double for each pair of a set and a level of its column.
const MOST_MEMBERSHIPS: usize = 1 << 20;

pub(super) struct Ensemble<'a> {
    plan: &'a Plan<'a>,
    /// The distinct sets with their columns of the schema, sorted.
    sets: Vec<(usize, &'a [u32])>,
}

impl<'a> Ensemble<'a> {
    /// `None` unless the plan has a fork, keeps rows whole, and has few enough sets.
    pub(super) fn new(plan: &'a Plan<'a>) -> Option<Self> {
        let set = |fork: &'a Fork| match &fork.test {
            Test::Among(codes) => Some((fork.column, &codes[..])),
            Test::AtMost(_) => None,
        };
        let mut sets: Vec<_> = plan.forks.iter().filter_map(set).collect();
        sets.sort_unstable();
        sets.dedup();
        let memberships: usize = sets.iter().map(|&(column, _)| plan.categories(column)).sum();
        let fits = sets.len() <= MOST_SETS && memberships <= MOST_MEMBERSHIPS;
        (fits && !plan.divides_rows && !plan.forks.is_empty()).then_some(Self { plan, sets })
    }

    pub(super) fn ends(&self, graph: &mut Graph, input: &Input) -> Parts {
        let mut columns = vec![input.matrix.clone()];
        columns
            .extend(self.sets.chunk_by(|a, b| a.0 == b.0).map(|it| self.tests(graph, input, it)));
        let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
        let matrix = graph.apply_with("Concat", &columns, [Attribute::int("axis", 1)]);
        let ends = graph.apply_with("TreeEnsemble", &[&matrix], attributes(self));
        let ends = graph.cast(&ends, Element::Integer);
        Parts { rows: graph.flatten(&input.rows), places: graph.flatten(&ends), shares: None }
    }

    /// `[rows, sets]` for the `sets` of one column: 0 for a member, 1 for another level, or NaN.
    fn tests(&self, graph: &mut Graph, input: &Input, sets: &[(usize, &[u32])]) -> Value {
        let (column, levels) = (sets[0].0, self.plan.categories(sets[0].0));
        let mut table = vec![1.0; levels * sets.len()];
        for (set, (_, codes)) in sets.iter().enumerate() {
            codes.iter().for_each(|&code| table[code as usize * sets.len() + set] = 0.0);
        }
        table.extend(sets.iter().map(|_| f64::NAN));

        let codes = &input.columns[self.plan.columns.partition_point(|&other| other < column)];
        let codes = graph.integers(codes, levels as f64);
        graph.look_up(Tensor::doubles(table).in_rows(sets.len()), &codes)
    }

    /// The column of the operator's input that a fork tests, and its threshold there.
    fn threshold(&self, fork: &Fork) -> (usize, f64) {
        match &fork.test {
            Test::AtMost(top) => (self.plan.input_of(fork), *top),
            Test::Among(codes) => {
                let set = self.sets.partition_point(|&other| other < (fork.column, &codes[..]));
                (self.plan.columns.len() + set, 0.0)
            }
        }
    }
}

/// The plan's trees as the operator numbers them.
struct Trees {
    roots: Vec<usize>,
    /// Their arms name leaves, and not ends.
    forks: Vec<Fork>,
    /// The end that each leaf stands for.
    leaves: Vec<usize>,
}

impl Trees {
    fn new(plan: &Plan<'_>) -> Self {
        let leaves = (0..plan.ends.len()).collect();
        let mut trees = Self { roots: Vec::new(), forks: plan.forks.clone(), leaves };
        plan.roots.iter().for_each(|&root| trees.add_root(root, plan.columns[0]));
        trees
    }

    /// A root must be a fork, so a tree of one leaf gets a test of `column` that decides nothing.
    fn add_root(&mut self, root: Place, column: usize) {
        let at = match root {
            Place::Fork(fork) => fork,
            Place::End(_) => {
                let arm = Arm { to: root, gap: 0.0 };
                self.forks.push(Fork { column, test: Test::AtMost(0.0), yes: arm, no: arm });
                self.forks.len() - 1
            }
        };
        self.roots.push(at);
        // Older onnxruntime misreads a root whose arms have one number, even if only one of them
        // is a leaf. So that leaf gets a copy with another number.
        let Fork { yes, no, .. } = &mut self.forks[at];
        if position(*yes) == position(*no) {
            let arm = if is_leaf(*yes) { yes } else { no };
            self.leaves.push(position(*arm));
            arm.to = Place::End(self.leaves.len() - 1);
        }
    }
}

fn position(arm: Arm) -> usize {
    let (Place::Fork(at) | Place::End(at)) = arm.to;
    at
}

fn is_leaf(arm: Arm) -> bool {
    matches!(arm.to, Place::End(_))
}

fn attributes(ensemble: &Ensemble<'_>) -> Vec<Attribute> {
    let plan = ensemble.plan;
    let Trees { roots, forks, leaves } = Trees::new(plan);
    let (columns, tops): (Vec<_>, Vec<_>) = forks.iter().map(|it| ensemble.threshold(it)).unzip();
    let each = |name, of: &dyn Fn(&Fork) -> usize| Attribute::ints(name, forks.iter().map(of));
    vec![
        Attribute::int("n_targets", roots.len() as i64),
        Attribute::ints("tree_roots", roots),
        Attribute::tensor("nodes_modes", Tensor::bytes(forks.iter().map(|_| BRANCH_LEQ))),
        Attribute::tensor("nodes_splits", Tensor::doubles(tops)),
        Attribute::ints("nodes_featureids", columns),
        each("nodes_missing_value_tracks_true", &|fork| usize::from(fork.yes.gap > 0.0)),
        each("nodes_truenodeids", &|fork| position(fork.yes)),
        each("nodes_trueleafs", &|fork| is_leaf(fork.yes).into()),
        each("nodes_falsenodeids", &|fork| position(fork.no)),
        each("nodes_falseleafs", &|fork| is_leaf(fork.no).into()),
        Attribute::ints("leaf_targetids", leaves.iter().map(|&end| plan.ends[end].tree)),
        Attribute::tensor("leaf_weights", Tensor::doubles(leaves.iter().map(|&end| end as f64))),
    ]
}
