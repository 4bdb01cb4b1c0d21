//! The graph's inputs, and the matrix of numbers and category codes that the forks test.

use dt_model::{ColumnKind, Field, Levels};

use super::derived;
use super::graph::{Graph, Value};
use super::proto::{Attribute, Dimension, Element, Tensor, ValueInfo};
use crate::plan::Plan;
use crate::spelling::{Spelling, number_regex, numbers, padding_regex};

/// Keeps a regular expression well within the memory that RE2 allows one.
const MOST_PATTERN_BYTES: usize = 20_000;

pub(super) struct Input {
    /// The number of rows, as a vector of one.
    pub(super) count: Value,
    /// The values or codes of each of the plan's columns, with NaN for missing.
    pub(super) columns: Vec<Value>,
    /// The same side by side. Empty if the plan tests none.
    pub(super) matrix: Value,
    /// Each row's number, once for each tree: `[rows, trees]`.
    pub(super) rows: Value,
}

pub(super) fn read(graph: &mut Graph, plan: &Plan<'_>) -> Input {
    let inputs = Vec::from_iter(plan.schema.fields().iter().map(|field| declare(graph, field)));
    let mut columns: Vec<Value> = Vec::new();
    for (&column, field) in plan.columns.iter().zip(plan.fields()) {
        let source = |column| columns[plan.input(column)].clone();
        columns.push(match field.kind() {
            ColumnKind::Categorical(levels) => level_codes(graph, field, levels, &inputs[column]),
            ColumnKind::Derived(derived) => derived::values(graph, plan, derived, source),
            _ => without_markers(graph, field, inputs[column].clone()),
        });
    }
    let upright: Vec<Value> = columns.iter().map(|values| graph.upright(values)).collect();
    let matrix = match &upright.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => Value::new(),
        columns => graph.apply_with("Concat", columns, [Attribute::int("axis", 1)]),
    };

    let counted = &inputs[plan.columns.first().copied().unwrap_or(0)];
    let count = graph.apply("Shape", &[counted]);
    let (zero, end, one) = (graph.index(0), graph.apply("Size", &[counted]), graph.index(1));
    let rows = graph.apply("Range", &[&zero, &end, &one]);
    let (rows, across) = (graph.upright(&rows), Tensor::indices([1, plan.roots.len()]));
    let across = graph.constant(across);
    Input { count, columns, matrix, rows: graph.apply("Expand", &[&rows, &across]) }
}

fn declare(graph: &mut Graph, field: &Field) -> Value {
    let name = graph.claim(field.name());
    let element = if field.levels().is_some() { Element::Text } else { Element::Double };
    graph.input(ValueInfo::new(&name, element, vec![Dimension::rows()]));
    name
}

fn without_markers(graph: &mut Graph, field: &Field, numbers: Value) -> Value {
    let markers = field.missing_values().iter();
    markers.fold(numbers, |numbers, &marker| graph.missing_if(&numbers, "Equal", marker))
}

fn level_codes(graph: &mut Graph, field: &Field, levels: &Levels, texts: &str) -> Value {
    let count = levels.names().len();
    // The operator needs a key, and a statistic without entries leaves its sources none.
    let (blank, first) = ([String::new()], usize::from(count > 0));
    let encoding = [
        Attribute::strings("keys_strings", if count > 0 { levels.names() } else { &blank }),
        Attribute::ints("values_int64s", first..=count),
        Attribute::int("default_int64", 0),
    ];
    let exact = graph.apply_with("LabelEncoder", &[texts], encoding);
    let ordinals = with_aliases(graph, field, texts, exact);
    let codes = std::iter::once(f64::NAN).chain((0..count).map(|code| code as f64));
    graph.look_up(Tensor::doubles(codes), &ordinals)
}

/// Gives each text that is not exactly a level a second try. `exact` and the result count
/// levels from 1, with 0 for none.
///
/// A text matches the patterns of one level at most. So each bit of its ordinal is one match against
/// all the patterns that have this bit, and the number of matches grows only with log₂(levels).
fn with_aliases(graph: &mut Graph, field: &Field, texts: &str, exact: Value) -> Value {
    let words = Spelling::all(field).into_iter().map(|word| (word.regex(), word.code + 1));
    let numbers = numbers(field).map(|(number, code)| (number_regex(number), code + 1));
    let regexes: Vec<(String, usize)> = words.chain(numbers).collect();
    let Some(last) = regexes.iter().map(|&(_, ordinal)| ordinal).max() else { return exact };
    let zero = graph.index(0);
    let is_unknown = graph.apply("Equal", &[&exact, &zero]);
    let unknown = graph.positions(&is_unknown);
    let texts = graph.apply("Gather", &[texts, &unknown]);
    let mut ordinals = zero.clone();
    for bit in (0..=last.ilog2()).map(|power| 1 << power) {
        let with_bit = regexes.iter().filter(|(_, ordinal)| ordinal & bit != 0);
        for pattern in any_of(with_bit.map(|(regex, _)| regex.as_str())) {
            let pattern = Attribute::string("pattern", &pattern);
            let matches = graph.apply_with("RegexFullMatch", &[&texts], [pattern]);
            let bit = graph.index(bit);
            let found = graph.apply("Where", &[&matches, &bit, &zero]);
            ordinals = graph.apply("Add", &[&ordinals, &found]);
        }
    }
    graph.apply("ScatterElements", &[&exact, &unknown, &ordinals])
}

/// Regular expressions that between them match these, with any padding.
fn any_of<'a>(regexes: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut patterns: Vec<String> = Vec::new();
    for regex in regexes {
        match patterns.last_mut() {
            Some(last) if last.len() < MOST_PATTERN_BYTES => last.extend(["|", regex]),
            _ => patterns.push(regex.into()),
        }
    }
    let padding = padding_regex();
    patterns.iter().map(|pattern| format!("{padding}(?:{pattern}){padding}")).collect()
}
