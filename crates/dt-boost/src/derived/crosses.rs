//! Which pairs of columns are crossed, and how.

use dt_core::{ColumnKind, Cross, Derived};

use super::discriminants;
use super::statistics::takes_statistics;
use crate::problem::Problem;
use crate::search::BinnedColumn;
use crate::training::Training;

/// The most rows that crosses are chosen on.
pub(super) const SAMPLE: usize = 4096;
/// Only so many of the most important columns of a kind are crossed.
const MOST_COLUMNS: usize = 32;
const NUMBER_PAIRS: usize = 5;
const DATE_PAIRS: usize = 3;
/// So many pairs of text columns are taken for one score, if text has all the importance.
const TEXT_PAIRS: f64 = 48.0;
/// Trees divide a column of so few values well enough on their own.
const FEW_VALUES: usize = 4;
/// A cross that is this close in rank to a source adds nothing, and would hand half of that
/// source's importance to the other.
const MOST_CORRELATION: f64 = 0.95;

/// The most important of the columns that `are_fit`. One with a monotonic constraint never is, since
/// a cross could break that.
fn ranked(
    problem: &Problem<'_>,
    importances: &[f64],
    are_fit: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let is_free = |column: usize| problem.directions.get(column).is_none_or(|&it| it == 0);
    by_importance(importances).filter(|&it| is_free(it) && are_fit(it)).take(MOST_COLUMNS).collect()
}

/// The columns that have any importance, from the highest.
pub(super) fn by_importance(importances: &[f64]) -> impl Iterator<Item = usize> + use<> {
    let mut columns = Vec::from_iter((0..importances.len()).filter(|&it| importances[it] > 0.0));
    columns.sort_by(|&a, &b| importances[b].total_cmp(&importances[a]));
    columns.into_iter()
}

/// All pairs of some columns, by the product of their importances.
fn pairs(columns: &[usize], importances: &[f64]) -> impl Iterator<Item = [usize; 2]> + use<> {
    let with_earlier = |at: usize| columns[..at].iter().map(move |&it| [it, columns[at]]);
    let mut pairs = Vec::from_iter((0..columns.len()).flat_map(with_earlier));
    let product = |&[a, b]: &[usize; 2]| importances[a] * importances[b];
    pairs.sort_by(|a, b| product(b).total_cmp(&product(a)));
    pairs.into_iter()
}

/// Pairs of text columns, of which at least one has many categories.
pub(super) fn of_text(problem: &Problem<'_>, importances: &[f64]) -> Vec<Vec<usize>> {
    let fields = problem.data.schema().fields();
    let columns =
        ranked(problem, importances, |it| fields[it].levels().is_some() && !problem.orders.has(it));
    let share: f64 = columns.iter().map(|&it| importances[it]).sum();
    let count = (TEXT_PAIRS * share * share / problem.start.len() as f64).ceil() as usize;
    let has_many = |pair: &[usize; 2]| pair.iter().any(|&it| takes_statistics(problem, it));
    pairs(&columns, importances).filter(has_many).take(count).map(Vec::from).collect()
}

/// The time between dates; differences, ratios and products of numbers; and their best weighted sums.
pub(super) fn of_numbers(training: &Training<'_>, importances: &[f64]) -> Vec<Derived> {
    let (problem, fields) = (training.problem, training.problem.data.schema().fields());
    let [dates, numbers] = [ColumnKind::Date, ColumnKind::Numeric].map(|kind| {
        let is_fit = |it: usize| *fields[it].kind() == kind && problem.bins[it].bins > FEW_VALUES;
        ranked(problem, importances, is_fit)
    });
    let spans = pairs(&dates, importances).take(DATE_PAIRS).map(|it| (it, Cross::Sum(-1.0)));
    let of_pair = |pair| [Cross::Sum(-1.0), Cross::Ratio, Cross::Product].map(|it| (pair, it));
    let plain = pairs(&numbers, importances).take(NUMBER_PAIRS).flat_map(of_pair);
    let sums = discriminants::best(training, &numbers, &training.sample(SAMPLE));
    let mut crosses =
        Vec::from_iter(spans.chain(plain).chain(sums).map(|(a, b)| Derived::Cross(a, b)));
    crosses.sort();
    crosses.dedup();
    crosses
}

/// Whether two columns put some rows in orders that differ enough.
pub(super) fn differ(a: &BinnedColumn, b: &BinnedColumn, rows: &[usize]) -> bool {
    let [a, b] = [a, b].map(|column| {
        discriminants::standardised(rows.iter().map(|&row| column.code(row).into()).collect()).0
    });
    discriminants::mean_product(&a, &b).abs() < MOST_CORRELATION
}
