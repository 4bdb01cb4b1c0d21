//! One walk of a tree for a block of rows, at `N` points of the integral.
//!
//! Going down, a branch swaps its column's factor in each row's product for a narrower one.
//! Coming back, it holds the sum of value × product over the leaves below, and credits its column
//! with that sum × (o − z) / factor, less what the column's previous test will claim for the same
//! leaves. So a branch costs `N` steps per row and per class below it, whatever its depth.

use std::array::from_fn;
use std::ops::Range;

use dt_core::{Condition, Route};
use dt_model::Node;

use super::block::Block;
use super::lanes::{Change, Factor, Lanes, Points, add_scaled, dot};
use super::quadrature::Point;
use super::rows::Rows;
use super::sums::Sums;
use super::term::Term;

/// How a row stands to the tests of one column so far. Its `o` follows from this alone, so a
/// branch divides once per case and not once per row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Case {
    Passes,
    Missing,
    FailsHere,
    FailedBefore,
}

const CASES: [Case; 4] = [Case::Passes, Case::Missing, Case::FailsHere, Case::FailedBefore];

impl Case {
    fn has_failed(&self) -> bool {
        matches!(self, Self::FailsHere | Self::FailedBefore)
    }
}

/// A test on the current path, and the branch of it that is being walked. Level 0 is above the
/// root, and stands for a column that has not been tested.
struct Level<'a, R: Rows, const N: usize> {
    node: Node<'a>,
    column: usize,
    /// The level of the column's previous test.
    previous: usize,
    /// Whether every row has failed the column before, as on most of a large tree a lone row has.
    /// Such a test only scales the products, and sets nothing below from `cover` on.
    is_moot: bool,
    /// The weight of the children.
    total: f64,
    /// The branches that are still to be walked.
    branches: Range<usize>,
    /// For each output that the finished branches add to, in rising order: each row's sum of value
    /// × product. Most subtrees have few of the classes, and cost only those.
    sums: Vec<(usize, R::Each<Lanes<N>>)>,
    /// The branch's share of a row of which nothing is known.
    reach: f64,
    products: R::Each<Lanes<N>>,
    /// The column's `z`.
    cover: f64,
    /// The column's `o` for a missing value, if a row has one.
    gap: f64,
    cases: R::Each<Case>,
    /// For each case that a row is in. One that has failed needs no factor.
    changes: [Change<N>; 4],
    factors: [Factor<N>; 2],
}

pub(super) struct Sweep<'s, 'a, 'o, R: Rows, const N: usize> {
    block: &'s mut Block<'a>,
    term: &'s Term<'s>,
    out: &'s mut Sums<'o>,
    points: Points<N>,
    /// The path is `levels[..=depth]`; the rest keep their memory for the next descent.
    levels: Vec<Level<'s, R, N>>,
    depth: usize,
    spare: Vec<R::Each<Lanes<N>>>,
    dots: R::Each<f64>,
}

impl<'s, 'a, 'o, R: Rows, const N: usize> Sweep<'s, 'a, 'o, R, N> {
    /// Adds a tree's credits at some points to `out`, and its base if that is asked for.
    pub(super) fn run(
        block: &'s mut Block<'a>,
        term: &'s Term<'s>,
        points: &[Point],
        with_base: bool,
        out: &'s mut Sums<'o>,
    ) {
        let (root, rows) = (term.nodes.root(), block.rows.len());
        let top = Level {
            node: root,
            column: 0,
            previous: 0,
            is_moot: true,
            total: 1.0,
            branches: 0..0,
            sums: Vec::new(),
            reach: f64::from(with_base),
            products: R::each(from_fn(|lane| points[lane].weight), rows),
            cover: 1.0,
            gap: 1.0,
            cases: R::each(Case::Passes, rows),
            changes: [Change::moot(1.0); 4],
            factors: [Factor::ONE; 2],
        };
        let (points, dots) = (Points::new(from_fn(|lane| points[lane].at)), R::each(0.0, rows));
        let (levels, spare) = (vec![top], Vec::new());
        Self { block, term, out, points, levels, depth: 0, spare, dots }.walk(root);
    }

    #[inline(always)]
    fn walk(&mut self, mut node: Node<'s>) {
        loop {
            match node.column() {
                Some(column) => self.open(node, column),
                None => self.add_answer(node),
            }
            node = loop {
                if self.depth == 0 {
                    return;
                }
                let level = &mut self.levels[self.depth];
                let Some(branch) = level.branches.next() else {
                    self.close();
                    continue;
                };
                let child = level.node.child(branch);
                if self.term.matters(child) {
                    let share = child.weight() / level.total;
                    self.enter(Route::Branch(branch), share);
                    break child;
                }
            };
        }
    }

    /// Adds a level for the test that the current branch leads to.
    #[inline(always)]
    fn open(&mut self, node: Node<'s>, column: usize) {
        self.depth += 1;
        if self.depth == self.levels.len() {
            self.levels.push(self.levels[0].clone_buffers());
        }
        let previous = self.block.last_test[column];
        let is_moot = self.levels[previous].cases.as_ref().iter().all(Case::has_failed);
        let level = &mut self.levels[self.depth];
        (level.node, level.column, level.previous) = (node, column, previous);
        (level.is_moot, level.branches) = (is_moot, 0..node.children().len());
        level.total = node.children().map(|child| child.weight()).sum();
        self.block.last_test[column] = if is_moot { previous } else { self.depth };
        if node.can_answer() {
            self.stop_at(node, column);
        }
    }

    /// Stopping at a node counts as a branch that no training weight took.
    #[cold]
    fn stop_at(&mut self, node: Node<'s>, column: usize) {
        if self.block.values(column).iter().any(|&value| node.route(|_| value) == Route::Stop) {
            self.enter(Route::Stop, 0.0);
            self.add_answer(node);
        }
    }

    /// Goes down the branch of the last test that has this route and share.
    #[inline(always)]
    fn enter(&mut self, route: Route, share: f64) {
        let (above, below) = self.levels.split_at_mut(self.depth);
        let (parent, level) = (&above[self.depth - 1], &mut below[0]);
        level.reach = parent.reach * share;
        if !level.is_moot {
            let values = self.block.values(level.column);
            level.narrow(&above[level.previous], values, route, share, &self.points);
        }
        let products = level.products.as_mut().iter_mut().zip(parent.products.as_ref());
        if level.is_moot {
            return products
                .for_each(|(product, above)| *product = from_fn(|lane| above[lane] * share));
        }
        for ((product, above), &case) in products.zip(level.cases.as_ref()) {
            let ratio = &level.changes[case as usize].ratio;
            *product = from_fn(|lane| above[lane] * ratio[lane]);
        }
    }

    /// Ends the current branch in the answer of a node. Its sums would all be multiples of its
    /// products, so one dot product serves every class.
    #[inline(always)]
    fn add_answer(&mut self, end: Node<'_>) {
        let (above, below) = self.levels.split_at_mut(self.depth);
        let (level, dots) = (&mut below[0], self.dots.as_mut());
        if !level.is_moot {
            let gains = level.gains_on(level.products.as_ref());
            dots.iter_mut().zip(gains).for_each(|(out, dot)| *out = dot);
        }
        self.term.answer(
            end,
            #[inline(always)]
            |output, value| {
                self.out.base[output] += level.reach * value;
                if !level.is_moot {
                    self.out.credit(level.column, output, dots.iter().map(|dot| value * dot));
                    level.credit_pairs(above, (level.products.as_ref(), value), output, self.out);
                }
                let products = level.products.as_ref();
                match level.place_of(output) {
                    Ok(at) => add_scaled(level.sums[at].1.as_mut(), products, value),
                    Err(at) => {
                        let mut sums = self.spare.pop().unwrap_or_else(|| level.products.clone());
                        for (sum, product) in sums.as_mut().iter_mut().zip(products) {
                            *sum = from_fn(|lane| value * product[lane]);
                        }
                        level.sums.insert(at, (output, sums));
                    }
                }
            },
        );
    }

    /// Leaves the last test, whose branches are done, and so ends the branch that led to it.
    #[inline(always)]
    fn close(&mut self) {
        let (above, below) = self.levels.split_at_mut(self.depth);
        let (Some((parent, above)), level) = (above.split_last_mut(), &mut below[0]) else {
            return;
        };
        if !parent.is_moot {
            for (output, sums) in &level.sums {
                self.out.credit(parent.column, *output, parent.gains_on(sums.as_ref()));
                parent.credit_pairs(above, (sums.as_ref(), 1.0), *output, self.out);
            }
        }
        if parent.sums.is_empty() {
            std::mem::swap(&mut parent.sums, &mut level.sums);
        }
        while let Some((output, sums)) = level.sums.pop() {
            match parent.place_of(output) {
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

impl<R: Rows, const N: usize> Level<'_, R, N> {
    #[cold]
    fn clone_buffers(&self) -> Self {
        Self {
            cases: self.cases.clone(),
            products: self.products.clone(),
            sums: Vec::new(),
            branches: 0..0,
            ..*self
        }
    }

    /// Finds what a branch does to each row, given their `values` in the tested column.
    #[inline(always)]
    fn narrow(
        &mut self,
        previous: &Self,
        values: &[f64],
        route: Route,
        share: f64,
        points: &Points<N>,
    ) {
        let Some(condition) = self.node.condition() else { return };
        let (cases, before) = (self.cases.as_mut(), previous.cases.as_ref());
        match *condition {
            // Apart, so that the commonest test is compiled without a dispatch per row.
            Condition::Threshold { threshold, .. } => {
                let right = route == Route::Branch(1);
                classify(cases, before, values, |value| (value > threshold) == right);
            }
            _ => classify(cases, before, values, |value| condition.route(value) == route),
        }
        self.cover = previous.cover * share;
        for &case in if cases.len() < CASES.len() { &*cases } else { &CASES } {
            let (at, change) = (case as usize, &mut self.changes[case as usize]);
            match case {
                Case::Passes => {
                    (self.factors[at], *change) =
                        points.narrow(&previous.factors[at], self.cover, 1.0);
                }
                Case::Missing => {
                    self.gap = match condition.route(f64::NAN) {
                        Route::All => previous.gap * share,
                        taken if taken == route => previous.gap,
                        _ => 0.0,
                    };
                    (self.factors[at], *change) =
                        points.narrow(&previous.factors[at], self.cover, self.gap);
                }
                Case::FailsHere => {
                    *change = points.fail(&previous.factors[Case::Passes as usize], self.cover)
                }
                Case::FailedBefore => *change = Change::moot(share),
            }
        }
    }

    /// Where an output is among the sums, or would be.
    #[inline(always)]
    fn place_of(&self, output: usize) -> Result<usize, usize> {
        self.sums.binary_search_by_key(&output, |entry| entry.0)
    }

    /// Credits the column's pair with that of each test `above`, for each row's sums times a value.
    #[inline(always)]
    fn credit_pairs(
        &self,
        above: &[Self],
        (sums, value): (&[Lanes<N>], f64),
        output: usize,
        out: &mut Sums<'_>,
    ) {
        if out.slots.pairs() == 0 {
            return;
        }
        for other in above.iter().filter(|it| !it.is_moot && it.column != self.column) {
            let cases = self.cases.as_ref().iter().zip(other.cases.as_ref());
            let halves = sums.iter().zip(cases).map(|(sum, (&own, &theirs))| {
                let [own, theirs] =
                    [&self.changes[own as usize].gain, &other.changes[theirs as usize].gain];
                0.5 * value * dot(sum, &from_fn(|lane| own[lane] * theirs[lane]))
            });
            out.credit(out.slots.of_pair(self.column, other.column), output, halves);
        }
    }

    /// What the column is credited for each row's sums.
    #[inline(always)]
    fn gains_on(&self, sums: &[Lanes<N>]) -> impl Iterator<Item = f64> {
        let cases = sums.iter().zip(self.cases.as_ref());
        cases.map(|(sum, &case)| dot(sum, &self.changes[case as usize].gain))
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
