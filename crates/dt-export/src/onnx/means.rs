//! From the ends that each row reaches to its *means*, a number or probabilities, and the graph's
//! outputs.

use dt_model::internal::Combination;

use super::graph::{Graph, Value};
use super::input::Input;
use super::proto::{Attribute, Dimension, Element, Tensor, ValueInfo};
use super::{Parts, decision, link};
use crate::plan::Plan;

/// The names of the outputs.
pub(super) struct Outputs {
    prediction: Value,
    probabilities: Option<Value>,
}

impl Outputs {
    /// Comes before the inputs, so that a column of the same name is the one to give way.
    pub(super) fn claim(graph: &mut Graph, plan: &Plan<'_>) -> Self {
        let probabilities = plan.schema.classes().map(|_| graph.claim("probabilities"));
        Self { prediction: graph.claim("prediction"), probabilities }
    }

    pub(super) fn write(self, graph: &mut Graph, plan: &Plan<'_>, input: &Input, ends: &Parts) {
        let means = means(graph, plan, input, ends);
        let Some(probabilities) = self.probabilities else {
            let quantiles = Some(plan.quantiles.len()).filter(|&count| count > 0);
            let sizes = graph
                .constant(Tensor::integers([-1].into_iter().chain(quantiles.map(|it| it as i64))));
            graph.node("Reshape", &[&means, &sizes], &[&self.prediction], Vec::new());
            let shape = [Dimension::rows()].into_iter().chain(quantiles.map(Dimension::fixed));
            graph.output(ValueInfo::new(&self.prediction, Element::Double, shape.collect()));
            return;
        };
        let classes = plan.labels().len();
        let shape = graph.constant(Tensor::integers([-1, classes as i64]));
        let shares = graph.apply("Reshape", &[&means, &shape]);
        let shares = decision::calibrated(graph, plan, shares);
        graph.node("Identity", &[&shares], &[&probabilities], Vec::new());

        let (labels, element) = match plan.integer_labels() {
            Some(integers) => (Tensor::integers(integers), Element::Integer),
            None => (Tensor::texts(plan.labels().iter().map(ToString::to_string)), Element::Text),
        };
        let (labels, class) =
            (graph.constant(labels), decision::class(graph, plan, &probabilities));
        graph.node("Gather", &[&labels, &class], &[&self.prediction], Vec::new());
        graph.output(ValueInfo::new(&self.prediction, element, vec![Dimension::rows()]));
        let shape = vec![Dimension::rows(), Dimension::fixed(classes)];
        graph.output(ValueInfo::new(&probabilities, Element::Double, shape));
    }
}

/// Each row's number or probabilities, row after row in one vector.
fn means(graph: &mut Graph, plan: &Plan<'_>, input: &Input, ends: &Parts) -> Value {
    let Combination { start, divisor, .. } = plan.combination;
    let (sums, divisor) = (sums(graph, plan, input, ends), graph.double(divisor));
    let scores = graph.apply("Div", &[&sums, &divisor]);
    if plan.is_mean() {
        return scores;
    }
    let shape = graph.constant(Tensor::integers([-1, plan.slots() as i64]));
    let scores = graph.apply("Reshape", &[&scores, &shape]);
    let start = graph.constant(Tensor::doubles(start.iter().copied()));
    // Not `Add`, which onnxruntime optimises away if its one term is 0 in single precision.
    let scores = graph.apply("Sum", &[&scores, &start]);
    let Some(offset) = plan.offset else { return linked(graph, plan, scores) };
    let mut amounts = input.columns[plan.input(offset.column)].clone();
    if offset.is_exposure {
        let positive = graph.missing_if(&amounts, "LessOrEqual", 0.0);
        amounts = graph.apply("Log", &[&positive]);
    }
    let amounts = graph.upright(&amounts);
    let scores = graph.apply("Sum", &[&scores, &amounts]);
    // The bounds on a power could make a number of the NaN of a row without an offset.
    let (nothing, answers) = (
        graph.apply("Sub", &[&amounts, &amounts]),
        link::apply(graph, plan, plan.combination.link, scores),
    );
    let answers = graph.apply("Sum", &[&answers, &nothing]);
    graph.flatten(&answers)
}

fn linked(graph: &mut Graph, plan: &Plan<'_>, scores: Value) -> Value {
    let means = link::apply(graph, plan, plan.combination.link, scores);
    graph.flatten(&means)
}

/// Each row's sums of its trees' answers, row after row in one vector.
fn sums(graph: &mut Graph, plan: &Plan<'_>, input: &Input, ends: &Parts) -> Value {
    // An end lists only the classes that it has, padded with zeros to the longest such list.
    let longest = plan.ends.iter().map(|end| end.amounts().count()).max().unwrap_or(1);
    let padded = plan.ends.iter().map(|end| end.amounts().chain(std::iter::repeat((0, 0.0))));
    let (slots, amounts): (Vec<_>, Vec<_>) = padded.flat_map(|list| list.take(longest)).unzip();
    let slots = graph.look_up(Tensor::indices(slots).in_rows(longest), &ends.places);
    let mut terms = graph.look_up(Tensor::doubles(amounts).in_rows(longest), &ends.places);
    if let Some(shares) = &ends.shares {
        let shares = graph.upright(shares);
        terms = graph.apply("Mul", &[&shares, &terms]);
    }

    let width = graph.index(plan.slots());
    let starts = graph.apply("Mul", &[&ends.rows, &width]);
    let starts = graph.upright(&starts);
    let cells = graph.apply("Add", &[&starts, &slots]);
    let (cells, terms) = (graph.flatten(&cells), graph.flatten(&terms));
    let (zero, length) = (graph.double(0.0), graph.apply("Mul", &[&input.count, &width]));
    let zeros = graph.apply("Expand", &[&zero, &length]);
    let adding = Attribute::string("reduction", "add");
    graph.apply_with("ScatterElements", &[&zeros, &cells, &terms], [adding])
}
