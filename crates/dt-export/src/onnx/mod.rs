//! One graph in three parts: read the columns, find where each row ends, and turn that into a
//! prediction. Everything is in doubles.

mod decision;
mod derived;
mod ensemble;
mod graph;
mod input;
mod link;
mod means;
mod proto;
mod walk;

use dt_model::Model;
use prost::Message;

use crate::error::check_limit;
use crate::plan::Plan;
use crate::{Error, Result};
use graph::{Graph, ML_DOMAIN, Value};
use proto::{Entry, OperatorSet};

/// The versions of ONNX 1.16, the first whose trees answer in doubles.
const IR_VERSION: i64 = 10;
const OPERATOR_SETS: [(&str, i64); 2] = [("", 21), (ML_DOMAIN, 5)];

/// onnxruntime recurses on a tree as it loads it, and a deeper one can overflow its stack.
const MOST_DEPTH: usize = 10_000;
/// Protobuf's limit on a message.
const MOST_BYTES: usize = i32::MAX as usize;

/// Parts of rows on their way through the trees, as three vectors of one length. They are in
/// the order in which the model adds them up.
struct Parts {
    rows: Value,
    /// Where each part is, by [`Plan::number`].
    places: Value,
    /// How much of its row each part is; `None` if rows stay whole.
    shares: Option<Value>,
}

/// The bytes of an `.onnx` file.
///
/// Each column of the schema is an input of its name, with one element per row: a string for
/// text, else a double. NaN and any string that is not a category are missing, and dates are
/// seconds since 1970. The outputs are `prediction` and, for classes, `probabilities`, with a
/// column for each class of the schema. `prediction` has one for each of several quantiles. A row without a
/// valid offset gets NaN.
///
/// # Errors
/// If a tree is deeper than 10,000, the file would pass 2 GiB, or the model has no columns.
pub fn to_onnx(model: &impl AsRef<Model>) -> Result<Vec<u8>> {
    let model = model.as_ref();
    check_limit("ONNX", "levels of depth", model.depth(), MOST_DEPTH)?;
    if model.schema().fields().is_empty() {
        return Err(Error::NoColumns);
    }
    let plan = Plan::new(model);
    let graph = Graph::default().nested("dt", |graph| {
        let outputs = means::Outputs::claim(graph, &plan);
        let input = input::read(graph, &plan);
        let ends = match ensemble::Ensemble::new(&plan) {
            Some(ensemble) => ensemble.ends(graph, &input),
            None => walk::ends(graph, &plan, &input),
        };
        outputs.write(graph, &plan, &input, &ends);
    });
    let operators = |(domain, version): (&str, i64)| OperatorSet { domain: domain.into(), version };
    let file = proto::Model {
        ir_version: IR_VERSION,
        producer_name: "dt".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        graph: Some(graph),
        opset_import: OPERATOR_SETS.map(operators).into(),
        metadata_props: metadata(&plan),
    };
    check_limit("ONNX", "bytes", file.encoded_len(), MOST_BYTES)?;
    Ok(file.encode_to_vec())
}

/// The target's name, and the label of each column of the probabilities or quantiles.
fn metadata(plan: &Plan<'_>) -> Vec<Entry> {
    let target = Entry { key: "target".into(), value: plan.schema.target_name().into() };
    let classes = (plan.labels().iter().enumerate())
        .map(|(class, label)| Entry { key: format!("class.{class}"), value: label.to_string() });
    let quantiles = (plan.quantiles.iter().enumerate())
        .map(|(at, level)| Entry { key: format!("quantile.{at}"), value: level.to_string() });
    std::iter::once(target).chain(classes).chain(quantiles).collect()
}
