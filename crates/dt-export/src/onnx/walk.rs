//! Any trees as a loop: those that divide a row with a missing value, or test more sets than suit a
//! `TreeEnsemble`.
//!
//! Each turn takes every part of a row one fork further, and may make two of it. An end acts as
//! a fork that leads to itself, so parts wait there in their order until the deepest arrives.

use super::Parts;
use super::graph::{Graph, Value};
use super::input::Input;
use super::proto::{Attribute, Dimension, Element, Tensor, ValueInfo};
use crate::plan::{Fork, Place, Plan, Test};

/// What the loop carries: the fields of [`Parts`].
const CARRIED: [Element; 3] = [Element::Integer, Element::Integer, Element::Double];

pub(super) fn ends(graph: &mut Graph, plan: &Plan<'_>, input: &Input) -> Parts {
    let roots = graph.constant(Tensor::indices(plan.roots.iter().map(|&root| plan.number(root))));
    let shape = graph.apply("Shape", &[&input.rows]);
    let places = graph.apply("Expand", &[&roots, &shape]);
    let (rows, places) = (graph.flatten(&input.rows), graph.flatten(&places));
    if plan.forks.is_empty() {
        return Parts { rows, places, shares: None };
    }
    let (whole, length) = (graph.double(1.0), graph.apply("Shape", &[&rows]));
    let shares = graph.apply("Expand", &[&whole, &length]);

    let cells = graph.flatten(&input.matrix);
    let body = graph.nested("turn", |graph| body(graph, plan, &cells));
    let turns = graph.index(depth(plan));
    let ends = CARRIED.map(|_| graph.fresh());
    let (inputs, body) = ([&turns, "", &rows, &places, &shares], Attribute::graph("body", body));
    graph.node("Loop", &inputs, &ends.each_ref().map(String::as_str), vec![body]);
    let [rows, places, shares] = ends;
    Parts { rows, places, shares: Some(shares) }
}

/// The most forks on the way to an end.
fn depth(plan: &Plan<'_>) -> usize {
    let mut depths: Vec<usize> = Vec::new();
    for fork in &plan.forks {
        let below = |place| if let Place::Fork(fork) = place { depths[fork] } else { 0 };
        depths.push(1 + below(fork.yes.to).max(below(fork.no.to)));
    }
    depths.into_iter().max().unwrap_or(0)
}

fn body(graph: &mut Graph, plan: &Plan<'_>, cells: &str) {
    let (counter, goes_on) = (graph.fresh(), graph.fresh());
    graph.input(ValueInfo::new(&counter, Element::Integer, Vec::new()));
    graph.input(ValueInfo::new(&goes_on, Element::Boolean, Vec::new()));
    let goes_on = graph.apply("Identity", &[&goes_on]);
    graph.output(ValueInfo::new(&goes_on, Element::Boolean, Vec::new()));

    let vector = |name: &str, element| ValueInfo::new(name, element, vec![Dimension::default()]);
    let before = CARRIED.map(|_| graph.fresh());
    let after = turn(graph, plan, cells, &before);
    for ((before, after), element) in before.iter().zip(&after).zip(CARRIED) {
        graph.input(vector(before, element));
        graph.output(vector(after, element));
    }
}

fn turn(graph: &mut Graph, plan: &Plan<'_>, cells: &str, parts: &[Value; 3]) -> [Value; 3] {
    let [rows, places, shares] = parts;
    let columns = Tensor::indices(by_place(plan, |_| 0, |fork| plan.input_of(fork)));
    let (columns, width) = (graph.look_up(columns, places), graph.index(plan.columns.len()));
    let starts = graph.apply("Mul", &[rows, &width]);
    let positions = graph.apply("Add", &[&starts, &columns]);
    let values = graph.apply("Gather", &[cells, &positions]);

    // From here on each part has two entries, one for each arm.
    let factors = factors(graph, plan, places, &values);
    let arms = |fork: &Fork| [fork.yes.to, fork.no.to].map(|place| plan.number(place));
    let arms = Tensor::indices(by_place(plan, |end| [end; 2], arms).flatten()).in_rows(2);
    let arms = graph.look_up(arms, places);
    let shares = graph.upright(shares);
    let shares = graph.apply("Mul", &[&shares, &factors]);
    let (shares, arms) = (graph.flatten(&shares), graph.flatten(&arms));

    let (zero, two) = (graph.double(0.0), graph.index(2));
    let is_taken = graph.apply("Greater", &[&shares, &zero]);
    let taken = graph.positions(&is_taken);
    let parents = graph.apply("Div", &[&taken, &two]);
    [[rows, &parents], [&arms, &taken], [&shares, &taken]]
        .map(|[values, positions]| graph.apply("Gather", &[values, positions]))
}

/// How much of each part takes each arm: `[parts, 2]`.
fn factors(graph: &mut Graph, plan: &Plan<'_>, places: &str, values: &str) -> Value {
    let top = |fork: &Fork| if let Test::AtMost(top) = fork.test { top } else { f64::NAN };
    let tops = graph.look_up(Tensor::doubles(by_place(plan, |_| f64::INFINITY, top)), places);
    let is_low = graph.apply("LessOrEqual", &[values, &tops]);
    let holds = or_listed(graph, plan, places, values, is_low);
    let holds = graph.cast(&holds, Element::Integer);
    let if_known = graph.look_up(Tensor::doubles([0.0, 1.0, 1.0, 0.0]).in_rows(2), &holds);

    let gaps = by_place(plan, |_| [1.0, 0.0], |fork| [fork.yes.gap, fork.no.gap]);
    let if_missing = graph.look_up(Tensor::doubles(gaps.flatten()).in_rows(2), places);
    let is_missing = graph.apply("IsNaN", &[values]);
    let is_missing = graph.upright(&is_missing);
    graph.apply("Where", &[&is_missing, &if_missing, &if_known])
}

/// Adds to `holds` the parts whose level is in their fork's set, by looking up the pair of place
/// and code. The result means nothing for a missing value.
fn or_listed(
    graph: &mut Graph,
    plan: &Plan<'_>,
    places: &str,
    values: &str,
    holds: Value,
) -> Value {
    let count = plan.ends.len() + plan.forks.len();
    let mut keys = Vec::new();
    for (at, fork) in plan.forks.iter().enumerate() {
        if let Test::Among(codes) = &fork.test {
            let place = plan.number(Place::Fork(at));
            keys.extend(codes.iter().map(|&code| code as usize * count + place));
        }
    }
    if keys.is_empty() {
        return holds;
    }
    // No key has the place of a fork on numbers, so only the cast needs guarding from those.
    let (zero, most) = (graph.double(0.0), graph.double(u32::MAX.into()));
    let is_positive = graph.apply("Greater", &[values, &zero]);
    let codes = graph.apply("Where", &[&is_positive, values, &zero]);
    let codes = graph.apply("Min", &[&codes, &most]);
    let (codes, count) = (graph.cast(&codes, Element::Integer), graph.index(count));
    let pairs = graph.apply("Mul", &[&codes, &count]);
    let pairs = graph.apply("Add", &[&pairs, places]);
    let sets = [
        Attribute::ints("values_int64s", keys.iter().map(|_| 1)),
        Attribute::ints("keys_int64s", keys),
        Attribute::int("default_int64", 0),
    ];
    let is_listed = graph.apply_with("LabelEncoder", &[&pairs], sets);
    let is_listed = graph.cast(&is_listed, Element::Boolean);
    graph.apply("Or", &[&holds, &is_listed])
}

/// An entry for each place, in the order of their numbers.
fn by_place<T>(
    plan: &Plan<'_>,
    of_end: impl Fn(usize) -> T,
    of_fork: impl Fn(&Fork) -> T,
) -> impl Iterator<Item = T> {
    (0..plan.ends.len()).map(of_end).chain(plan.forks.iter().map(of_fork))
}
