//! [`Link::apply`] in ONNX. Its own `Sigmoid` and `Softmax` lack the model's bounds on a power.

use dt_model::Link;
use dt_model::internal::MOST_EXPONENT;

use super::graph::{Graph, Value};
use super::proto::{Attribute, Element, Tensor};
use crate::plan::Plan;

/// From `[rows, scores]` to each row's number or probabilities.
pub(super) fn apply(graph: &mut Graph, plan: &Plan<'_>, link: Link, scores: Value) -> Value {
    match link {
        Link::Identity => scores,
        Link::Exp => exp(graph, &scores),
        Link::Sort => {
            let (count, sorted, places) =
                (graph.constant(Tensor::indices([plan.slots()])), graph.fresh(), graph.fresh());
            graph.node(
                "TopK",
                &[&scores, &count],
                &[&sorted, &places],
                vec![Attribute::int("largest", 0)],
            );
            sorted
        }
        Link::Square => {
            let sizes = graph.apply("Abs", &[&scores]);
            graph.apply("Mul", &[&scores, &sizes])
        }
        Link::Step => {
            let zero = graph.double(0.0);
            let is_above = graph.apply("Greater", &[&scores, &zero]);
            graph.cast(&is_above, Element::Double)
        }
        Link::Softplus => softplus(graph, &scores),
        Link::Logistic | Link::Sigmoid => {
            let signs = if link == Link::Logistic { vec![1.0, -1.0] } else { vec![-1.0] };
            let (signs, one) = (graph.constant(Tensor::doubles(signs)), graph.double(1.0));
            let powers = graph.apply("Mul", &[&scores, &signs]);
            let odds_against = exp(graph, &powers);
            let totals = graph.apply("Add", &[&odds_against, &one]);
            graph.apply("Div", &[&one, &totals])
        }
        Link::Softmax => {
            let across = graph.constant(Tensor::integers([1]));
            let highest = graph.apply("ReduceMax", &[&scores, &across]);
            let powers = graph.apply("Sub", &[&scores, &highest]);
            let weights = exp(graph, &powers);
            let totals = graph.apply("ReduceSum", &[&weights, &across]);
            graph.apply("Div", &[&weights, &totals])
        }
        _ => unreachable!("a valid model has no other link"),
    }
}

/// The logarithm is corrected for what was lost in adding 1, as Kahan showed.
fn softplus(graph: &mut Graph, scores: &str) -> Value {
    let (powers, one) = (exp(graph, scores), graph.double(1.0));
    let sums = graph.apply("Add", &[&powers, &one]);
    let (logs, added) = (graph.apply("Log", &[&sums]), graph.apply("Sub", &[&sums, &one]));
    let corrections = graph.apply("Div", &[&powers, &added]);
    let (corrected, is_lost) =
        (graph.apply("Mul", &[&logs, &corrections]), graph.apply("Equal", &[&sums, &one]));
    graph.apply("Where", &[&is_lost, &powers, &corrected])
}

fn exp(graph: &mut Graph, powers: &str) -> Value {
    let (least, most) = (graph.double(-MOST_EXPONENT), graph.double(MOST_EXPONENT));
    let powers = graph.apply("Clip", &[powers, &least, &most]);
    graph.apply("Exp", &[&powers])
}
