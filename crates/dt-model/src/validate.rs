//! What must hold before anything predicts. There is no way to a model around these checks.

use dt_core::internal::parallel::*;
use dt_core::{Condition, Error, Result, Schema};

use crate::credit::Credit;
use crate::vectors::Outputs;
use crate::{Node, Nodes, Record, Value};

/// How far a node's weight may be from the sum of its classes', as a share of it.
const WEIGHT_SLACK: f64 = 1e-6;

pub(crate) fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::InvalidModel(otherwise.into())) }
}

/// Checks every node, and returns for each column whether it is tested. The trees are made
/// `compact`, or else must keep every node's value.
pub(crate) fn trees(
    trees: &mut [Nodes],
    schema: &Schema,
    outputs: &Outputs,
    compact: bool,
) -> Result<Vec<bool>> {
    let check_all = |trees: &mut [Nodes]| {
        let mut tested = vec![false; schema.full_width()];
        for nodes in trees {
            if compact {
                nodes.compact();
            }
            check(nodes, schema, outputs, compact, &mut tested)
                .map_err(|(index, fault)| Error::InvalidModel(format!("node {index} {fault}")))?;
        }
        Ok(tested)
    };
    // A single tree starts no threads.
    if trees.len() == 1 {
        return check_all(trees);
    }
    let share = trees.len().div_ceil(current_num_threads());
    let parts: Vec<Result<Vec<bool>>> = trees.par_chunks_mut(share).map(check_all).collect();
    let mut tested = vec![false; schema.full_width()];
    for part in parts {
        tested.iter_mut().zip(part?).for_each(|(tested, here)| *tested |= here);
    }
    Ok(tested)
}

pub(crate) fn credits(credits: &[Credit], schema: &Schema) -> Result<()> {
    let mut amounts =
        credits.iter().flat_map(|it| it.impurity.iter().chain(it.permutation.iter().flatten()));
    let columns = schema.full_width();
    let are_valid = amounts.all(|&(at, amount)| (at as usize) < columns && amount.is_finite());
    require(are_valid, "an importance is not finite or names no column")?;
    let keepers = credits.iter().filter(|credit| credit.targets.is_some()).count();
    let is_whole = keepers == credits.len() && schema.classes().is_none();
    require(keepers == 0 || is_whole, "targets are kept, but not by every tree of numbers")
}

/// A node's index, and what is wrong with it.
type Fault = (usize, &'static str);

fn check(
    nodes: &Nodes,
    schema: &Schema,
    outputs: &Outputs,
    compact: bool,
    tested: &mut [bool],
) -> Result<(), Fault> {
    let refuse = |index, fault: Option<_>| fault.map_or(Ok(()), |fault| Err((index, fault)));
    let has_classes = schema.classes().is_some();
    let check = |node: Node<'_>| {
        let fault = amount_fault(node).or_else(|| value_fault(node, has_classes, outputs, compact));
        refuse(node.id().index(), fault)
    };
    nodes.those(|node| !node.is_leaf()).try_for_each(|node| {
        let Some(condition) = node.condition() else { return Ok(()) };
        refuse(node.id().index(), condition_fault(&condition, schema))?;
        tested[condition.column()] = true;
        check(node)
    })?;
    nodes.those(|node| node.is_leaf()).try_for_each(check)
}

#[inline]
fn amount_fault(node: Node<'_>) -> Option<&'static str> {
    if !is_positive(node.weight()) {
        return Some("has a weight that is not positive and finite");
    }
    let is_infinite = node.impurity().is_some_and(|impurity| !impurity.is_finite());
    is_infinite.then_some("has an impurity that is not finite")
}

#[inline]
fn condition_fault(condition: &Condition, schema: &Schema) -> Option<&'static str> {
    if condition.column() >= schema.full_width() {
        return Some("tests a column that the schema lacks");
    }
    let field = schema.described_fields().get(condition.column());
    let valid = match (condition, field.and_then(|field| field.levels())) {
        (Condition::Threshold { threshold, .. }, None) => !threshold.is_nan(),
        (Condition::Intervals { thresholds, .. }, None) => {
            thresholds.first().is_some_and(|first| !first.is_nan())
                && thresholds.is_sorted_by(|a, b| a < b)
        }
        (Condition::Subset { levels, .. } | Condition::Multiway { levels, .. }, Some(known)) => {
            levels.last().is_some_and(|&last| (last as usize) < known.names().len())
                && levels.is_sorted_by(|a, b| a < b)
        }
        _ => return Some("has a test that does not suit its column"),
    };
    if !valid {
        return Some("has thresholds or categories that are absent, unknown or out of order");
    }
    if condition.branches() < 2 {
        return Some("has only one branch");
    }
    let multiway = matches!(condition, Condition::Multiway { .. });
    (multiway && schema.classes().is_none()).then_some("is multiway, which only classes can be")
}

#[inline(always)]
fn value_fault(
    node: Node<'_>,
    has_classes: bool,
    outputs: &Outputs,
    compact: bool,
) -> Option<&'static str> {
    let suit = |numbers: &[f64]| {
        !has_classes && numbers.len() == outputs.width() && numbers.iter().all(|it| it.is_finite())
    };
    match node.value() {
        Value::Dropped if compact && !node.can_answer() => None,
        Value::Dropped => Some("has no value"),
        Value::Number(number) if suit(&[number]) => None,
        Value::Numbers(numbers @ [_, _, ..]) if suit(numbers) => None,
        Value::Number(_) | Value::Numbers(_) => Some("has no value that suits the target"),
        Value::Classes(classes) => {
            let known = classes.last().is_some_and(|last| (last.class as usize) < outputs.width());
            if !has_classes || !known || !classes.is_sorted_by(|a, b| a.class < b.class) {
                return Some("has classes that are unknown or out of order");
            }
            let mut rest = classes;
            let adds_up = outputs.each().iter().all(|target| {
                let own;
                let count = rest.iter().take_while(|it| (it.class as usize) < target.end).count();
                (own, rest) = rest.split_at(count);
                let total: f64 = own.iter().map(|class| class.weight).sum();
                (total - node.weight()).abs() <= WEIGHT_SLACK * node.weight()
            });
            let valid = adds_up && classes.iter().all(|class| is_positive(class.weight));
            (!valid).then_some("has class weights that do not make up its weight")
        }
    }
}

#[inline]
fn is_positive(weight: f64) -> bool {
    (weight > 0.0) & (weight < f64::INFINITY)
}

pub(crate) fn record(record: &Record, schema: &Schema) -> Result<()> {
    if let Some(weights) = &record.class_weights {
        let usable = weights.iter().all(|&weight| weight == 0.0 || is_positive(weight));
        let fitting = !weights.is_empty() && weights.len() == schema.class_count();
        require(usable && fitting, "the class weights do not fit the classes")?;
    }
    let gaps = &record.columns_with_gaps;
    let known = gaps.last().is_none_or(|&last| last < schema.width());
    let valid = known && gaps.is_sorted_by(|a, b| a < b);
    require(valid, "the columns with missing values are unknown or out of order")?;
    let steps = record.pruning.iter().flat_map(|step| {
        let brier = step.brier.into_iter().chain(step.brier_standard_error);
        brier.chain([step.alpha, step.score, step.standard_error])
    });
    let mut numbers = steps
        .chain(
            record.scores.iter().flat_map(|score| score.baseline.into_iter().chain([score.value])),
        )
        .chain(record.alpha);
    let mut amounts = record.curve.iter().chain(record.cells.iter().flatten());
    require(amounts.all(|it| it.is_finite()), "a stored loss or weight is not finite")?;
    require(numbers.all(|number| !number.is_nan()), "a stored score is not a number")
}
