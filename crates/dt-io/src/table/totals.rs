//! Finds the rows that hold the totals, or the means, of other rows.
//!
//! Labels, blank cells and runs that add up each suggest a set of rows. One test then
//! judges every set, by what it holds in all the columns.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::header::BEYOND_CHANCE;
use super::values::trim;

/// A word only suggests a row: it may be a category, and totals are also found without one.
const LABELS: &str = "total totals subtotal sum all overall average avg mean totale totaal \
    totalt totaux summe summa suma soma somme gesamt insgesamt moyenne mittelwert durchschnitt \
    promedio итого всего 平均 合计 合計 总计 總計 小计 小計 합계";
/// Longer text is no label.
const LONGEST_LABEL: usize = 48;
/// A column of more different texts names its rows, and would take long to search.
const MOST_SEARCHED: usize = 40_000;
/// Judging a guess takes a pass over the table.
const MOST_GUESSES: usize = 4;
/// However coarsely its parts were rounded, a total is this near to their sum, as a share of it.
const MOST_ERROR: f64 = 0.05;
/// Subtotals of two depths and a grand total count every row three times.
const MOST_DEPTHS: usize = 3;
/// A total that is this many times its largest part is hardly there by chance.
const STANDING_OUT: f64 = 3.0;
/// How many other cells a label, or a total that stands out, outweighs.
const STRONG: i32 = 3;

/// A column, as far as it can tell totals from data.
pub(super) enum Entries<'a> {
    Numbers(&'a [f64]),
    Dates(&'a [f64]),
    /// The spellings, and each row's position among them.
    Texts(Vec<&'a str>, &'a [usize]),
}

pub(super) enum Totals {
    None,
    /// These rising rows.
    Rows(Vec<usize>),
    /// A row looks like totals, but does not add up.
    Doubtful(usize),
}

pub(super) fn find(columns: &[Entries<'_>]) -> Totals {
    let numbers = Vec::from_iter(columns.iter().filter_map(|column| match column {
        Entries::Numbers(values) => Some(*values),
        _ => None,
    }));
    if numbers.is_empty() {
        return Totals::None;
    }
    let labelled = labelled_rows(columns);
    let mut guesses = BTreeSet::from([Vec::from_iter(labelled.iter().copied())]);
    guesses.extend(likeliest(numbers.iter().flat_map(|values| subtotals(values))));
    guesses.extend(columns.iter().find_map(blank_as_an_end));
    // Totals are in most columns or in the last, so two spare a pass over the whole table.
    let last = numbers[numbers.len().saturating_sub(2)..].par_iter();
    guesses.par_extend(last.filter_map(|it| Some(vec![half_of_all(it)?])));
    let found = guesses.into_iter().filter(|guess| are_totals(guess, columns, &labelled));
    if let Some(totals) = found.max_by_key(Vec::len) {
        return Totals::Rows(totals);
    }
    match Vec::from_iter(labelled)[..] {
        [only] if holds_means(only, &numbers) => Totals::Rows(vec![only]),
        ref labelled => doubtful(labelled, &numbers).map_or(Totals::None, Totals::Doubtful),
    }
}

/// Whether the row is the first or last, and each of its numbers is the rounded mean of the others.
fn holds_means(row: usize, numbers: &[&[f64]]) -> bool {
    let is_mean = |values: &&[f64]| {
        let parts = Vec::from_iter(others(values, &[row]).filter(|value| !value.is_nan()));
        let (mean, value) = (parts.iter().sum::<f64>() / parts.len() as f64, values[row]);
        let rounding = unit_of(&[value]) / 2.0 + 1e-4 * mean.abs();
        parts.len() >= BEYOND_CHANCE && (mean - value).abs() <= rounding
    };
    let mut filled = numbers.iter().filter(|values| !values[row].is_nan()).peekable();
    (row == 0 || row + 1 == numbers[0].len()) && filled.peek().is_some() && filled.all(is_mean)
}

/// The guesses that most columns make. Sparse columns add up by chance, each in its own way.
fn likeliest(guesses: impl Iterator<Item = Vec<usize>>) -> impl Iterator<Item = Vec<usize>> {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    guesses.for_each(|guess| *counts.entry(guess).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));
    counts.into_iter().take(MOST_GUESSES).map(|(guess, _)| guess)
}

/// A labelled row that dwarfs the unlabelled ones, if all such rows do or there are only a few.
fn doubtful(labelled: &[usize], numbers: &[&[f64]]) -> Option<usize> {
    labelled.first()?;
    numbers.iter().find_map(|values| {
        let parts = Sum::of(others(values, labelled));
        let mut large = labelled.iter().filter(|&&row| values[row] >= STANDING_OUT * parts.largest);
        let is_clear = labelled.len() <= MOST_DEPTHS || large.clone().count() == labelled.len();
        large.next().copied().filter(|_| is_clear && parts.count >= BEYOND_CHANCE)
    })
}

/// The rows that are blank in a column of text, if the first or the last is.
fn blank_as_an_end(column: &Entries<'_>) -> Option<Vec<usize>> {
    let Entries::Texts(spellings, codes) = column else { return None };
    let ends = [*codes.first()?, *codes.last()?];
    let blank = ends.into_iter().find(|&code| trim(spellings[code]).is_empty())?;
    Some((0..codes.len()).filter(|&row| codes[row] == blank).collect())
}

fn labelled_rows(columns: &[Entries<'_>]) -> BTreeSet<usize> {
    let labels = BTreeSet::from_iter(LABELS.split_whitespace());
    let is_label = |text: &&str| {
        let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2);
        text.len() <= LONGEST_LABEL && words.any(|word| labels.contains(&word.to_lowercase()[..]))
    };
    let mut rows = BTreeSet::new();
    for column in columns {
        let Entries::Texts(spellings, codes) = column else { continue };
        if spellings.len() > MOST_SEARCHED {
            continue;
        }
        let are_labels = Vec::from_iter(spellings.iter().map(is_label));
        if are_labels.contains(&true) {
            rows.extend((0..codes.len()).filter(|&row| are_labels[codes[row]]));
        }
    }
    rows
}

/// The row that holds half of the column's sum, as a grand total does wherever it was sorted to.
fn half_of_all(values: &[f64]) -> Option<usize> {
    let all = Sum::of(values.iter().copied());
    let is_half = |value: &f64| (2.0 * value - all.sum).abs() <= MOST_ERROR * value.abs();
    let may_have = (2.0 + 2.0 * MOST_ERROR) * all.largest >= all.sum.abs();
    may_have.then(|| values.iter().position(is_half))?
}

/// The ways to cut the whole column into runs, each with its sum below it or each with its sum
/// above. A grand total may come first or last.
fn subtotals(values: &[f64]) -> impl Iterator<Item = Vec<usize>> {
    let (rows, unit) = (values.len(), unit_of(values));
    let layouts = [(0..rows, None), (0..rows - 1, Some(rows - 1)), (1..rows, Some(0))];
    layouts.into_iter().flat_map(move |(body, grand)| {
        let both = [runs(values, body.clone().rev(), unit), runs(values, body, unit)];
        both.into_iter().flatten().filter_map(move |mut totals| {
            let sum = Sum::of(totals.iter().map(|&row| values[row]));
            let fits = grand.is_none_or(|row| sum.is_near(values[row], unit));
            totals.extend(grand);
            totals.sort_unstable();
            fits.then_some(totals)
        })
    })
}

/// The totals, if `rows` are a total, its parts, another total and so on. On other data this stops
/// after a few rows.
fn runs(values: &[f64], rows: impl Iterator<Item = usize>, unit: f64) -> Option<Vec<usize>> {
    let mut rows = rows.filter(|&row| values[row].abs() > 0.0).peekable();
    let (mut totals, mut parts) = (Vec::new(), 0);
    while let Some(row) = rows.next() {
        let (total, mut run) = (values[row], Sum::default());
        let miss = |sum: f64| (sum - total).abs();
        while let Some(part) = rows.next_if(|&next| {
            let goes_on = !run.is_near(total, unit) || miss(run.sum + values[next]) < miss(run.sum);
            goes_on && run.sum.abs() <= total.abs() * (1.0 + MOST_ERROR)
        }) {
            run.add(values[part]);
        }
        totals.push(row);
        parts += run.count;
        // A value that merely repeats is no total.
        if !run.is_near(total, unit) || 3 * totals.len() > 2 * parts + BEYOND_CHANCE {
            return None;
        }
    }
    (parts > totals.len()).then_some(totals)
}

/// Each column votes. A sum, a label or a blank cell is for; a cell that looks like data is against.
fn are_totals(guess: &[usize], columns: &[Entries<'_>], labelled: &BTreeSet<usize>) -> bool {
    let Some(&first) = guess.first() else { return false };
    let has_labels = guess.iter().all(|row| labelled.contains(row));
    let (mut votes, mut evidence) = (if has_labels { STRONG } else { 0 }, 0);
    let vote = |is_blank: bool, alike: usize, rows: usize| match is_blank {
        true => i32::from(alike == guess.len() && alike < rows),
        false => -i32::from(alike > guess.len()),
    };
    for column in columns {
        votes += match *column {
            Entries::Texts(ref spellings, codes) => {
                let alike = codes.iter().filter(|&&code| code == codes[first]).count();
                vote(trim(spellings[codes[first]]).is_empty(), alike, codes.len())
            }
            Entries::Numbers(values) | Entries::Dates(values) if values[first].is_nan() => {
                vote(true, values.iter().filter(|value| value.is_nan()).count(), values.len())
            }
            Entries::Dates(_) => -1,
            Entries::Numbers(values) => {
                let totals = Sum::of(guess.iter().map(|&row| values[row]));
                let parts = Sum::of(others(values, guess));
                if !parts.is_totalled_by(
                    &totals,
                    unit_of(values).max(unit_of(&[values[first]]) / parts.count as f64),
                ) {
                    -1
                } else {
                    // A pattern such as 1, 2, 3, 1, 2, 3 counts once.
                    let different =
                        BTreeSet::from_iter(guess.iter().map(|&row| values[row].to_bits()));
                    evidence += parts.count * different.len() / guess.len();
                    if totals.largest >= STANDING_OUT * parts.largest { STRONG } else { 1 }
                }
            }
        };
    }
    votes > 0 && evidence >= if has_labels { 2 } else { BEYOND_CHANCE }
}

/// The values of all rows but the rising `rows`.
fn others(values: &[f64], rows: &[usize]) -> impl Iterator<Item = f64> {
    let starts = [0].into_iter().chain(rows.iter().map(|row| row + 1));
    let ends = rows.iter().copied().chain([values.len()]);
    starts.zip(ends).flat_map(|(start, end)| values[start..end].iter().copied())
}

/// What the first values were rounded to: 1, 0.1 and so on, or 0.
fn unit_of(values: &[f64]) -> f64 {
    let sample = || values.iter().take(100).filter(|value| !value.is_nan());
    let divides = |unit: &f64| sample().all(|it| (it / unit - (it / unit).round()).abs() < 1e-6);
    [1.0, 0.1, 0.01, 0.001, 0.0001].into_iter().find(divides).unwrap_or(0.0)
}

/// Of the values that are neither 0 nor missing.
#[derive(Default)]
struct Sum {
    count: usize,
    sum: f64,
    /// Without their signs.
    size: f64,
    largest: f64,
}

impl Sum {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut sum = Self::default();
        values.filter(|value| value.abs() > 0.0).for_each(|value| sum.add(value));
        sum
    }

    fn add(&mut self, value: f64) {
        self.count += 1;
        self.sum += value;
        self.size += value.abs();
        self.largest = self.largest.max(value.abs());
    }

    /// Whether this is `total`, but for the rounding of each value to `unit`.
    fn is_near(&self, total: f64, unit: f64) -> bool {
        let rounding = (self.count + 1) as f64 * unit / 2.0 + 1e-6 * total.abs();
        total.is_finite() && (self.sum - total).abs() <= rounding.min(MOST_ERROR * total.abs())
    }

    /// Two halves of a table may have the same sum, but totals are larger than their parts.
    fn is_totalled_by(&self, totals: &Self, unit: f64) -> bool {
        let mean = |of: &Self| of.size / of.count as f64;
        let mut depths = 1..=MOST_DEPTHS.min(totals.count);
        mean(totals) >= 1.5 * mean(self)
            && depths.any(|depth| self.is_near(totals.sum / depth as f64, unit))
    }
}
