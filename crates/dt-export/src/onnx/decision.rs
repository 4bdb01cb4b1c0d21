//! From the trees' probabilities, `[rows, classes]`, to the model's and to each row's class.

use dt_model::Link;
use dt_model::internal::Calibration;

use super::graph::{Graph, Value};
use super::link;
use super::proto::{Attribute, Element, Tensor};
use crate::plan::{Plan, TIED_SHARE};

// The constants here are vectors, because onnxruntime optimises away a scalar term that is 0, or
// factor that is 1, in single precision.

pub(super) fn calibrated(graph: &mut Graph, plan: &Plan<'_>, shares: Value) -> Value {
    let Some(Calibration { floor, slope, offsets }) = &plan.decision.calibration else {
        return shares;
    };
    let [floors, slopes, offsets] =
        [vec![*floor; offsets.len()], vec![*slope; offsets.len()], offsets.clone()]
            .map(|constants| graph.constant(Tensor::doubles(constants)));
    let raised = graph.apply("Add", &[&shares, &floors]);
    let logs = graph.apply("Log", &[&raised]);
    let scaled = graph.apply("Mul", &[&logs, &slopes]);
    let scores = graph.apply("Add", &[&scaled, &offsets]);
    link::apply(graph, plan, Link::Softmax, scores)
}

/// By the cut-off, or else the first class that is tied for the highest probability.
pub(super) fn class(graph: &mut Graph, plan: &Plan<'_>, shares: &str) -> Value {
    if let Some(cut) = plan.decision.cut_off {
        let (class, lowest) = (graph.index(cut.class), graph.double(cut.lowest()));
        let own = graph.apply_with("Gather", &[shares, &class], [Attribute::int("axis", 1)]);
        let reaches = graph.apply("GreaterOrEqual", &[&own, &lowest]);
        let reaches = graph.cast(&reaches, Element::Integer);
        return graph.look_up(Tensor::indices([1 - cut.class, cut.class]), &reaches);
    }
    let tied = graph.constant(Tensor::doubles(vec![TIED_SHARE; plan.labels().len()]));
    let across = graph.constant(Tensor::integers([1]));
    let highest = graph.apply("ReduceMax", &[shares, &across]);
    let least = graph.apply("Mul", &[&highest, &tied]);
    let is_tied = graph.apply("GreaterOrEqual", &[shares, &least]);
    let is_tied = graph.cast(&is_tied, Element::Double);
    let attributes = [Attribute::int("axis", 1), Attribute::int("keepdims", 0)];
    graph.apply_with("ArgMax", &[&is_tied], attributes)
}
