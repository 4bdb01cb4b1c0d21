//! One walk of a tree for a block of rows, at `N` points of the integral.
//!
//! Going down, a branch swaps its column's factor in each row's product for a narrower one.
//! Coming back, it holds the sum of value × product over the leaves below, and credits its column
//! with that sum × (o − z) / factor, less what the column's previous test will claim for the same
//! leaves. So a branch costs `N` steps per row and per class below it, whatever its depth.

use std::array::from_fn;

use dt_core::{Condition, Route};
use dt_model::Node;

use super::block::Block;
use super::plan::Plan;
use super::quadrature::Point;

/// How a row stands to the tests of one column so far. Its `o` follows from this alone, so a
/// branch divides once per case and not once per row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Case {
    Passes,
    FailsHere,
    FailedBefore,
    Missing,
}

/// A number for each point.
type Lanes<const N: usize> = [f64; N];

/// A way on from a node. Stopping at it counts as a branch that no training weight took.
#[derive(Clone, Copy, Debug)]
struct Branch<'a> {
    parent: Node<'a>,
    route: Route,
    /// The child, or the parent again for a stop.
    end: Node<'a>,
    share: f64,
    depth: usize,
}

/// A branch on the current path. Level 0 stands for a column that has not been tested.
#[derive(Debug)]
struct Level<const N: usize> {
    column: usize,
    /// The level of the column's previous test.
    previous: usize,
    /// The column's `z`.
    cover: f64,
    /// The column's `o` for a missing value.
    gap: f64,
    /// For each case, what the column is credited per unit of the sums.
    gains: [Lanes<N>; 4],
    cases: Vec<Case>,
    products: Vec<Lanes<N>>,
    /// For each output that the leaves below add to, in rising order: each row's sum of value ×
    /// product. Most subtrees have few of the classes, and cost only those.
    sums: Vec<(usize, Vec<Lanes<N>>)>,
}

pub(super) struct Sweep<'s, 'a, const N: usize> {
    block: &'s mut Block<'a>,
    at: Lanes<N>,
    /// The path is `levels[..=depth]`; the rest keep their memory for the next descent.
    levels: Vec<Level<N>>,
    depth: usize,
    spare: Vec<Vec<Lanes<N>>>,
    dots: Vec<f64>,
}

impl<'s, 'a, const N: usize> Sweep<'s, 'a, N> {
    pub(super) fn new(block: &'s mut Block<'a>, points: &[Point]) -> Self {
        let rows = block.rows.len();
        let root = Level {
            column: 0,
            previous: 0,
            cover: 1.0,
            gap: 1.0,
            gains: [[0.0; N]; 4],
            cases: vec![Case::Passes; rows],
            products: vec![from_fn(|lane| points[lane].weight); rows],
            sums: Vec::new(),
        };
        let at = from_fn(|lane| points[lane].at);
        Self { block, at, levels: vec![root], depth: 0, spare: Vec::new(), dots: vec![0.0; rows] }
    }

    pub(super) fn run(mut self, plan: &Plan<'_>) {
        let mut pending = Vec::new();
        self.push_branches(plan, plan.nodes.root(), &mut pending);
        while let Some(branch) = pending.pop() {
            self.return_to(branch.depth - 1);
            self.enter(branch);
            if branch.route == Route::Stop || branch.end.is_leaf() {
                self.leave_leaf(plan.answer(branch.end));
            } else {
                self.push_branches(plan, branch.end, &mut pending);
            }
        }
        self.return_to(0);
    }

    fn push_branches<'n>(&self, plan: &Plan<'_>, parent: Node<'n>, pending: &mut Vec<Branch<'n>>) {
        let branch =
            |route, end, share| Branch { parent, route, end, share, depth: self.depth + 1 };
        let children = parent.shares().enumerate().filter(|(_, (child, _))| plan.matters(*child));
        pending
            .extend(children.map(|(at, (child, share))| branch(Route::Branch(at), child, share)));
        if let Some(test @ Condition::Multiway { column, .. }) = parent.condition().as_deref()
            && self.block.values(*column).iter().any(|&value| test.route(value) == Route::Stop)
        {
            pending.push(branch(Route::Stop, parent, 0.0));
        }
    }

    fn enter(&mut self, branch: Branch<'_>) {
        let Some(condition) = branch.parent.condition() else { return };
        self.depth += 1;
        if self.depth == self.levels.len() {
            self.levels.push(self.levels[0].clone_buffers());
        }
        let (above, below) = self.levels.split_at_mut(self.depth);
        let (level, column) = (&mut below[0], condition.column());
        level.column = column;
        level.previous = std::mem::replace(&mut self.block.last_test[column], self.depth);
        let previous = &above[level.previous];
        level.cover = previous.cover * branch.share;
        level.gap = match condition.route(f64::NAN) {
            Route::All => previous.gap * branch.share,
            route if route == branch.route => previous.gap,
            _ => 0.0,
        };

        let (values, cases) = (self.block.values(column), &mut level.cases);
        match *condition {
            // Apart, so that the commonest test is compiled without a dispatch per row.
            Condition::Threshold { threshold, .. } => {
                let right = branch.route == Route::Branch(1);
                classify(cases, &previous.cases, values, |value| (value > threshold) == right);
            }
            _ => classify(cases, &previous.cases, values, |it| condition.route(it) == branch.route),
        }

        let factor = |cover, passed| Factor::new(cover, passed, &self.at);
        let (passed, failed) = (factor(previous.cover, 1.0), factor(level.cover, 0.0));
        let changes = [
            passed.change_to(&factor(level.cover, 1.0)),
            passed.change_to(&failed),
            ([branch.share; N], [0.0; N]),
            factor(previous.cover, previous.gap).change_to(&factor(level.cover, level.gap)),
        ];
        level.gains = changes.map(|change| change.1);
        let rows = level.products.iter_mut().zip(&above[self.depth - 1].products).zip(&level.cases);
        for ((product, parent), &case) in rows {
            let ratio = &changes[case as usize].0;
            *product = from_fn(|lane| parent[lane] * ratio[lane]);
        }
    }

    /// Leaves a branch that ends in this answer. Its sums would all be multiples of its
    /// products, so one dot product serves every class.
    fn leave_leaf(&mut self, answer: impl Iterator<Item = (usize, f64)>) {
        let (above, below) = self.levels.split_at_mut(self.depth);
        let (parent, level) = (&mut above[self.depth - 1], &below[0]);
        for ((out, product), &case) in self.dots.iter_mut().zip(&level.products).zip(&level.cases) {
            *out = dot(product, &level.gains[case as usize]);
        }
        for (output, value) in answer {
            for (credit, dot) in self.block.credit(level.column, output).iter_mut().zip(&self.dots)
            {
                *credit += value * dot;
            }
            match parent.sums.binary_search_by_key(&output, |entry| entry.0) {
                Ok(at) => add_scaled(&mut parent.sums[at].1, &level.products, value),
                Err(at) => {
                    let mut sums = self.spare.pop().unwrap_or_default();
                    sums.clear();
                    sums.extend(level.products.iter().map(|it| from_fn(|lane| value * it[lane])));
                    parent.sums.insert(at, (output, sums));
                }
            }
        }
        self.block.last_test[level.column] = level.previous;
        self.depth -= 1;
    }

    /// Leaves the branches below `depth`, whose subtrees are done.
    fn return_to(&mut self, depth: usize) {
        while self.depth > depth {
            let (above, below) = self.levels.split_at_mut(self.depth);
            let (parent, level) = (&mut above[self.depth - 1], &mut below[0]);
            for (output, sums) in level.sums.drain(..) {
                let credits = self.block.credit(level.column, output);
                for ((credit, sum), &case) in credits.iter_mut().zip(&sums).zip(&level.cases) {
                    *credit += dot(sum, &level.gains[case as usize]);
                }
                match parent.sums.binary_search_by_key(&output, |entry| entry.0) {
                    Ok(at) => {
                        add_scaled(&mut parent.sums[at].1, &sums, 1.0);
                        self.spare.push(sums);
                    }
                    Err(at) => parent.sums.insert(at, (output, sums)),
                }
            }
            self.block.last_test[level.column] = level.previous;
            self.depth -= 1;
        }
    }
}

impl<const N: usize> Level<N> {
    fn clone_buffers(&self) -> Self {
        Self {
            cases: self.cases.clone(),
            products: self.products.clone(),
            sums: Vec::new(),
            ..*self
        }
    }
}

/// A column's factor `z (1 − t) + o t` at each point.
struct Factor<const N: usize> {
    value: Lanes<N>,
    inverse: Lanes<N>,
    slope: f64,
}

impl<const N: usize> Factor<N> {
    #[inline(always)]
    fn new(cover: f64, passed: f64, at: &Lanes<N>) -> Self {
        let value: Lanes<N> = from_fn(|lane| cover * (1.0 - at[lane]) + passed * at[lane]);
        // A factor of 0 leaves products of 0, which must not meet an infinity.
        let inverse = from_fn(|lane| 1.0 / value[lane].max(f64::MIN_POSITIVE));
        Self { value, inverse, slope: passed - cover }
    }

    /// What a product is multiplied by when `next` takes this factor's place, and the gain.
    #[inline(always)]
    fn change_to(&self, next: &Self) -> (Lanes<N>, Lanes<N>) {
        let gain = |lane: usize| next.slope * next.inverse[lane] - self.slope * self.inverse[lane];
        (from_fn(|lane| next.value[lane] * self.inverse[lane]), from_fn(gain))
    }
}

#[inline(always)]
fn classify(cases: &mut [Case], previous: &[Case], values: &[f64], passes: impl Fn(f64) -> bool) {
    for ((case, &previous), &value) in cases.iter_mut().zip(previous).zip(values) {
        let here = if passes(value) { Case::Passes } else { Case::FailsHere };
        let known = if previous == Case::Passes { here } else { Case::FailedBefore };
        *case = if value.is_nan() { Case::Missing } else { known };
    }
}

/// Adds even and odd lanes apart, which is the order that vector instructions can keep.
#[inline(always)]
fn dot<const N: usize>(a: &Lanes<N>, b: &Lanes<N>) -> f64 {
    let mut sums = [a[0] * b[0], a[1] * b[1]];
    for pair in 1..N / 2 {
        sums = from_fn(|lane| sums[lane] + a[2 * pair + lane] * b[2 * pair + lane]);
    }
    sums[0] + sums[1]
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [Lanes<N>], terms: &[Lanes<N>], scale: f64) {
    for (sum, term) in sums.as_flattened_mut().iter_mut().zip(terms.as_flattened()) {
        *sum += scale * term;
    }
}
