//! Writes a graph one operator at a time, and names the values between them.

use std::collections::HashSet;

use super::proto::{self, Attribute, Element, Tensor, ValueInfo};

/// The domain of the operators for classical machine learning.
pub(super) const ML_DOMAIN: &str = "ai.onnx.ml";

/// The name of a tensor in the graph.
pub(super) type Value = String;

#[derive(Default)]
pub(super) struct Graph {
    current: proto::Graph,
    names: HashSet<Value>,
}

impl Graph {
    /// A name that nothing else has: the wanted one, with underscores added if need be.
    pub(super) fn claim(&mut self, wanted: &str) -> Value {
        let mut name = wanted.to_owned();
        while name.is_empty() || !self.names.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    pub(super) fn fresh(&mut self) -> Value {
        self.claim(&format!("dt.{}", self.names.len()))
    }

    pub(super) fn input(&mut self, info: ValueInfo) {
        self.current.input.push(info);
    }

    pub(super) fn output(&mut self, info: ValueInfo) {
        self.current.output.push(info);
    }

    pub(super) fn constant(&mut self, mut tensor: Tensor) -> Value {
        let name = self.fresh();
        tensor.name.clone_from(&name);
        self.current.initializer.push(tensor);
        name
    }

    pub(super) fn index(&mut self, value: usize) -> Value {
        self.constant(Tensor::indices([value]).scalar())
    }

    pub(super) fn double(&mut self, value: f64) -> Value {
        self.constant(Tensor::doubles([value]).scalar())
    }

    /// Adds an operator whose outputs have names already.
    pub(super) fn node(
        &mut self,
        operator: &str,
        inputs: &[&str],
        outputs: &[&str],
        attribute: Vec<Attribute>,
    ) {
        let is_ml = matches!(operator, "LabelEncoder" | "TreeEnsemble");
        self.current.node.push(proto::Node {
            input: inputs.iter().map(|&name| name.into()).collect(),
            output: outputs.iter().map(|&name| name.into()).collect(),
            op_type: operator.into(),
            attribute,
            domain: if is_ml { ML_DOMAIN.into() } else { String::new() },
        });
    }

    pub(super) fn apply(&mut self, operator: &str, inputs: &[&str]) -> Value {
        self.apply_with(operator, inputs, [])
    }

    pub(super) fn apply_with(
        &mut self,
        operator: &str,
        inputs: &[&str],
        attributes: impl Into<Vec<Attribute>>,
    ) -> Value {
        let output = self.fresh();
        self.node(operator, inputs, &[&output], attributes.into());
        output
    }

    pub(super) fn cast(&mut self, value: &str, to: Element) -> Value {
        self.apply_with("Cast", &[value], [Attribute::int("to", to as i64)])
    }

    /// Whole `numbers` as integers, with `missing` in place of NaN.
    pub(super) fn integers(&mut self, numbers: &str, missing: f64) -> Value {
        let (is_missing, missing) = (self.apply("IsNaN", &[numbers]), self.double(missing));
        let numbers = self.apply("Where", &[&is_missing, &missing, numbers]);
        self.cast(&numbers, Element::Integer)
    }

    /// NaN in place of the `numbers` that stand to `other` as a `comparison` says.
    pub(super) fn missing_if(&mut self, numbers: &str, comparison: &str, other: f64) -> Value {
        let (other, missing) = (self.double(other), self.double(f64::NAN));
        let holds = self.apply(comparison, &[numbers, &other]);
        self.apply("Where", &[&holds, &missing, numbers])
    }

    /// The elements or rows of a constant `table` at these `positions`.
    pub(super) fn look_up(&mut self, table: Tensor, positions: &str) -> Value {
        let table = self.constant(table);
        self.apply("Gather", &[&table, positions])
    }

    /// The elements as a vector, row after row.
    pub(super) fn flatten(&mut self, value: &str) -> Value {
        let shape = self.constant(Tensor::integers([-1]));
        self.apply("Reshape", &[value, &shape])
    }

    /// A vector as a matrix of one column.
    pub(super) fn upright(&mut self, vector: &str) -> Value {
        let axes = self.constant(Tensor::integers([1]));
        self.apply("Unsqueeze", &[vector, &axes])
    }

    /// The positions at which a vector of booleans is true.
    pub(super) fn positions(&mut self, booleans: &str) -> Value {
        let positions = self.apply("NonZero", &[booleans]);
        self.flatten(&positions)
    }

    /// A graph within this one, such as a loop's body. It can read this one's values.
    pub(super) fn nested(&mut self, name: &str, build: impl FnOnce(&mut Self)) -> proto::Graph {
        let outer = std::mem::take(&mut self.current);
        build(self);
        proto::Graph { name: name.into(), ..std::mem::replace(&mut self.current, outer) }
    }
}
