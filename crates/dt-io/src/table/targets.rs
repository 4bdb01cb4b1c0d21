//! Whether the targets of a training table are classes or numbers.

use dt_core::Target;

use super::Note;
use super::columns::{Texts, Values, Wanted};
use super::labelled::Labelled;
use crate::{ErrorKind, Result, Task};

/// Whole numbers with up to this many different values are classes.
const MOST_NUMBERED_CLASSES: usize = 20;
/// Unless they lie further apart than labels do, in which case only this many are.
const MOST_SPREAD_CLASSES: usize = 5;
/// From this share of the rows, a marker in the target is as likely a class.
const MARKED_CLASS_SHARE: f64 = 0.1;

/// The table's targets. A column that `is_stated` was named or declared as categories.
pub(super) fn targets_of(
    table: &mut Labelled,
    is_stated: impl Fn(usize) -> bool,
) -> Result<Vec<Target>> {
    let (mut found, mut are_numbers) = (Vec::new(), false);
    for &at in &table.targets {
        let wanted = table.columns.gatherers[at].wanted;
        let values = (wanted != Wanted::Nothing).then(|| table.columns.take(at, |_| false).0);
        let is_amount = wanted == Wanted::Numbers || table.columns.gatherers[at].survey.has_unit();
        are_numbers |= matches!(&values, Some(Values::Numbers(numbers))
            if is_amount || task_of(numbers) == Some(Task::Regression));
        found.push((values, wanted == Wanted::Anything, is_stated(at)));
    }
    let target = |(at, (values, is_inferred, is_stated))| {
        let column = table.target_name(at);
        let target = match values {
            Some(Values::Numbers(numbers)) if are_numbers => table.numeric_target(at, numbers)?,
            Some(Values::Numbers(numbers)) if task_of(&numbers).is_none() => {
                return Err(ErrorKind::AmbiguousTask(column).into());
            }
            Some(Values::Texts(texts)) => {
                texts.check_not_quantities(&column)?;
                classes(table, at, texts, is_stated)?
            }
            _ => {
                let labels = table.labels(at, |_| true)?;
                classes(table, at, labels, is_stated)?
            }
        };
        if is_inferred {
            table.notes.push(Note::InferredTask { column, task: target.task() });
        }
        Ok(target)
    };
    found.into_iter().enumerate().map(target).collect()
}

/// What a target of these numbers is for. That is open for a few whole numbers that may be prices or
/// the like: they are far apart, and are either more than a handful or hardly repeat.
pub(super) fn task_of(numbers: &[f64]) -> Option<Task> {
    let mut different = Vec::new();
    for &number in numbers {
        if !different.contains(&number) {
            different.push(number);
        }
        if number.fract() != 0.0 || different.len() > MOST_NUMBERED_CLASSES {
            return Some(Task::Regression);
        }
    }
    different.sort_by(f64::total_cmp);
    let count = different.len();
    let are_near =
        count <= 2 || different[count - 1] - different[0] <= MOST_NUMBERED_CLASSES as f64;
    let are_labels = count <= MOST_SPREAD_CLASSES && numbers.len() >= 2 * count;
    (are_near || are_labels).then_some(Task::Classification)
}

fn classes(
    table: &mut Labelled,
    target: usize,
    mut labels: Texts,
    is_stated: bool,
) -> Result<Target> {
    let (column, grammar) = (table.target_name(target), &table.columns.grammar);
    if let Some((marker, rows)) = table.marked[target].take()
        && grammar.stated_markers.is_none()
        && may_be_class(&marker, rows as f64 / (rows + table.lines.len()) as f64, &labels)
    {
        return Err(ErrorKind::MarkerOrClass { column, marker }.into());
    }
    table.notes.extend(labels.reconcile(&column, grammar.ignore_case, is_stated)?);
    table.classes(target, labels)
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
