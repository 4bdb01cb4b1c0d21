//! One walk of a tree for a block of rows, at `N` points of the integral.
//!
//! Going down, a branch swaps its column's factor in each row's product for a narrower one.
//! Coming back, it holds the sum of value × product over the leaves below, and credits its column
//! with that sum × (o − z) / factor, less what the column's previous test will claim for the same
//! leaves. So a branch costs `N` steps per row and per class below it, whatever its depth.

use std::array::from_fn;

use dt_core::{Condition, Route};
use dt_model::Node;

use super::account::Account;
use super::block::Block;
use super::plan::{Plan, Term};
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

const CASES: [Case; 4] = [Case::Passes, Case::FailsHere, Case::FailedBefore, Case::Missing];

/// A number for each point.
type Lanes<const N: usize> = [f64; N];

/// A branch on the current path. Level 0 stands for a column that has not been tested.
struct Level<A: Account, const N: usize> {
    column: usize,
    /// The level of the column's previous test.
    previous: usize,
    /// The column's `z`.
    cover: f64,
    /// The column's `o` for a missing value, if a row has one.
    gap: f64,
    /// For each case that a row is in, what the column is credited per unit of the sums.
    gains: [Lanes<N>; 4],
    cases: A::PerRow<Case>,
    products: A::PerRow<Lanes<N>>,
    /// For each output that the leaves below add to, in rising order: each row's sum of value ×
    /// product. Most subtrees have few of the classes, and cost only those.
    sums: Vec<(usize, A::PerRow<Lanes<N>>)>,
}

pub(super) struct Sweep<'s, 'a, A: Account, const N: usize> {
    block: &'s mut Block<'a, A>,
    at: Lanes<N>,
    /// The path is `levels[..=depth]`; the rest keep their memory for the next descent.
    levels: Vec<Level<A, N>>,
    depth: usize,
    /// For each case that a row is in, what the latest branch multiplies its product by.
    ratios: [Lanes<N>; 4],
    spare: Vec<A::PerRow<Lanes<N>>>,
    dots: A::PerRow<f64>,
}

impl<'s, 'a, A: Account, const N: usize> Sweep<'s, 'a, A, N> {
    pub(super) fn new(block: &'s mut Block<'a, A>, points: &[Point]) -> Self {
        let root = Level {
            column: 0,
            previous: 0,
            cover: 1.0,
            gap: 1.0,
            gains: [[0.0; N]; 4],
            cases: block.account.per_row(Case::Passes),
            products: block.account.per_row(from_fn(|lane| points[lane].weight)),
            sums: Vec::new(),
        };
        let (at, dots) = (from_fn(|lane| points[lane].at), block.account.per_row(0.0));
        let ratios = [[0.0; N]; 4];
        Self { block, at, levels: vec![root], depth: 0, ratios, spare: Vec::new(), dots }
    }

    pub(super) fn run(mut self, term: &Term<'_>, plan: &Plan) {
        for branch in &plan.branches {
            let Some(condition) = term.nodes.node(branch.parent).condition() else { continue };
            let stops = branch.end == branch.parent;
            let route = if stops { Route::Stop } else { Route::Branch(branch.number as usize) };
            let values = self.block.values(condition.column());
            if stops && !values.iter().any(|&value| condition.route(value) == route) {
                continue;
            }
            self.return_to(branch.depth as usize);
            self.enter(&condition, values, route, branch.share);
            let end = term.nodes.node(branch.end);
            if stops || end.is_leaf() {
                self.leave_leaf(term, end, plan.centre);
            }
        }
        self.return_to(0);
    }

    /// Goes down the branch that has this route and share. `values` are of the tested column.
    #[inline(always)]
    fn enter(&mut self, condition: &Condition, values: &[f64], route: Route, share: f64) {
        self.depth += 1;
        if self.depth == self.levels.len() {
            self.levels.push(self.levels[0].clone_buffers());
        }
        let (above, below) = self.levels.split_at_mut(self.depth);
        let (level, column) = (&mut below[0], condition.column());
        level.column = column;
        level.previous = std::mem::replace(&mut self.block.last_test[column], self.depth);
        let previous = &above[level.previous];
        level.cover = previous.cover * share;

        let (cases, before) = (level.cases.as_mut(), previous.cases.as_ref());
        match *condition {
            // Apart, so that the commonest test is compiled without a dispatch per row.
            Condition::Threshold { threshold, .. } => {
                let right = route == Route::Branch(1);
                classify(cases, before, values, |value| (value > threshold) == right);
            }
            _ => classify(cases, before, values, |value| condition.route(value) == route),
        }

        let factor = |cover, passed| Factor::new(cover, passed, &self.at);
        for &case in if cases.len() < CASES.len() { &*cases } else { &CASES } {
            let (passed_before, passed) = match case {
                Case::FailedBefore => {
                    // Its gain is always 0.
                    self.ratios[case as usize] = [share; N];
                    continue;
                }
                Case::Missing => {
                    level.gap = match condition.route(f64::NAN) {
                        Route::All => previous.gap * share,
                        taken if taken == route => previous.gap,
                        _ => 0.0,
                    };
                    (previous.gap, level.gap)
                }
                _ => (1.0, f64::from(u8::from(case == Case::Passes))),
            };
            (self.ratios[case as usize], level.gains[case as usize]) =
                factor(previous.cover, passed_before).change_to(&factor(level.cover, passed));
        }
        let parents = above[self.depth - 1].products.as_ref();
        for ((product, parent), &case) in
            level.products.as_mut().iter_mut().zip(parents).zip(&*cases)
        {
            let ratio = &self.ratios[case as usize];
            *product = from_fn(|lane| parent[lane] * ratio[lane]);
        }
    }

    /// Leaves a branch that ends in the answer of `end`. Its sums would all be multiples of its
    /// products, so one dot product serves every class.
    #[inline(always)]
    fn leave_leaf<'n>(&mut self, term: &Term<'n>, end: Node<'n>, centre: f64) {
        let (above, below) = self.levels.split_at_mut(self.depth);
        let (parent, level) = (&mut above[self.depth - 1], &below[0]);
        let (products, dots) = (level.products.as_ref(), self.dots.as_mut());
        dots.iter_mut().zip(level.gains_on(products)).for_each(|(out, dot)| *out = dot);
        term.answer(
            end,
            centre,
            #[inline(always)]
            |output, value| {
                self.block.account.credit(level.column, output, dots.iter().map(|dot| value * dot));
                match parent.sums.binary_search_by_key(&output, |entry| entry.0) {
                    Ok(at) => add_scaled(parent.sums[at].1.as_mut(), products, value),
                    Err(at) => {
                        let mut sums = self.spare.pop().unwrap_or_else(|| level.products.clone());
                        for (sum, product) in sums.as_mut().iter_mut().zip(products) {
                            *sum = from_fn(|lane| value * product[lane]);
                        }
                        parent.sums.insert(at, (output, sums));
                    }
                }
            },
        );
        self.block.last_test[level.column] = level.previous;
        self.depth -= 1;
    }

    /// Leaves the branches below `depth`, whose subtrees are done.
    #[inline(always)]
    fn return_to(&mut self, depth: usize) {
        while self.depth > depth {
            let (above, below) = self.levels.split_at_mut(self.depth);
            let (parent, level) = (&mut above[self.depth - 1], &mut below[0]);
            for (output, sums) in &level.sums {
                self.block.account.credit(level.column, *output, level.gains_on(sums.as_ref()));
            }
            if parent.sums.is_empty() {
                std::mem::swap(&mut parent.sums, &mut level.sums);
            }
            while let Some((output, sums)) = level.sums.pop() {
                match parent.sums.binary_search_by_key(&output, |entry| entry.0) {
                    Ok(at) => {
                        add_scaled(parent.sums[at].1.as_mut(), sums.as_ref(), 1.0);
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

impl<A: Account, const N: usize> Level<A, N> {
    #[cold]
    fn clone_buffers(&self) -> Self {
        Self {
            cases: self.cases.clone(),
            products: self.products.clone(),
            sums: Vec::new(),
            ..*self
        }
    }

    /// What the column is credited for each row's sums.
    #[inline(always)]
    fn gains_on(&self, sums: &[Lanes<N>]) -> impl Iterator<Item = f64> {
        sums.iter()
            .zip(self.cases.as_ref())
            .map(|(sum, &case)| dot(sum, &self.gains[case as usize]))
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
