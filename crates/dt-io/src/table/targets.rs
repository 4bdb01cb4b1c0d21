//! Whether the targets of a training table are classes or numbers.

use std::collections::BTreeSet;

use dt_core::Target;

use super::columns::{Texts, Values, Wanted};
use super::header::Header;
use super::labelled::Labelled;
use super::{Note, TableReader};
use crate::{ErrorKind, Result};

/// Whole numbers with up to this many different values are classes.
const MOST_NUMBERED_CLASSES: usize = 20;
/// Unless they lie further apart than labels do, in which case only this many are.
const MOST_SPREAD_CLASSES: usize = 5;
/// From this share of the rows, a marker in the target is as likely a class.
const MARKED_CLASS_SHARE: f64 = 0.1;

/// The targets in `columns`. `wanted` has an entry for each column of the table, and the
/// `categorical` ones were stated to be so.
pub(super) fn targets(
    table: &mut Labelled,
    (columns, wanted, categorical): (&[usize], &[Wanted], &[usize]),
    header: &Header,
    options: &TableReader,
) -> Result<Vec<Target>> {
    let found = Vec::from_iter(columns.iter().map(|&at| (at, table.take(at))));
    let are_numbers = found.iter().any(|(at, values)| {
        let is_amount =
            wanted[*at] == Wanted::Numbers || table.columns.gatherers[*at].findings().has_unit();
        matches!(values, Values::Numbers(it) if is_amount || !look_like_classes(it))
    });
    let target = |(position, (at, values)): (usize, (usize, Values))| {
        let (name, is_inferred) = (&header.names[at], wanted[at] == Wanted::Anything);
        let target = match values {
            Values::Numbers(numbers) if are_numbers => table.numeric_target(at, numbers)?,
            Values::Numbers(numbers) if may_be_amounts(&numbers) => {
                return Err(ErrorKind::AmbiguousTask(name.clone()).into());
            }
            values => {
                let mut labels = table.labels(at)?;
                if matches!(values, Values::Texts(_)) {
                    labels.check_not_quantities(name)?;
                }
                if let Some((marker, rows)) = table.marked[position].take()
                    && options.na.is_none()
                    && may_be_class(
                        &marker,
                        rows as f64 / (rows + table.lines.len()) as f64,
                        &labels,
                    )
                {
                    return Err(ErrorKind::MarkerOrClass { column: name.clone(), marker }.into());
                }
                let is_stated = categorical.contains(&at);
                table.notes.extend(labels.reconcile(name, options.ignore_case, is_stated)?);
                table.classes(at, labels)?
            }
        };
        table.notes.extend(
            is_inferred.then(|| Note::InferredTask { column: name.clone(), task: target.task() }),
        );
        Ok(target)
    };
    found.into_iter().enumerate().map(target).collect()
}

/// Whether a few whole numbers may be prices or the like: they are far apart, and are either more
/// than a handful or hardly repeat.
pub(super) fn may_be_amounts(numbers: &[f64]) -> bool {
    let different = BTreeSet::from_iter(numbers.iter().map(|&number| number as i64));
    let span =
        different.first().zip(different.last()).map_or(0, |(least, most)| most.abs_diff(*least));
    let are_labels = different.len() <= MOST_SPREAD_CLASSES && numbers.len() >= 2 * different.len();
    different.len() > 2 && span > MOST_NUMBERED_CLASSES as u64 && !are_labels
}

/// Whether a marker that a `share` of the rows has may be a class like the `labels`.
fn may_be_class(marker: &str, share: f64, labels: &Texts) -> bool {
    let has_words = labels.counts().keys().any(|label| label.contains(char::is_alphabetic));
    has_words
        && (share >= MARKED_CLASS_SHARE || are_codes(labels.counts().into_keys().chain([marker])))
}

/// Among `EU` and `AS`, or `K` and `Cl`, the marker `NA` or `Na` is one more code.
pub(super) fn are_codes<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let is_code =
        |text: &str| text.len() <= 2 && text.starts_with(|c: char| c.is_ascii_uppercase());
    let lengths = texts.map(|text| is_code(text).then_some(text.len()));
    lengths
        .collect::<Option<Vec<_>>>()
        .is_some_and(|it| it.iter().filter(|&&length| length == 2).count() > 1)
}

pub(super) fn look_like_classes(numbers: &[f64]) -> bool {
    let mut distinct = Vec::new();
    numbers.iter().all(|&number| {
        if !distinct.contains(&number) {
            distinct.push(number);
        }
        number.fract() == 0.0 && distinct.len() <= MOST_NUMBERED_CLASSES
    })
}
