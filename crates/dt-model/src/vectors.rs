//! Trees that several targets share. Each node holds a vector of *outputs*: a number for each target,
//! or the classes of one target after those of another.

use std::ops::Range;

use dt_core::{Result, Schema};

use crate::validate::require;
use crate::{ClassTotal, Node, Nodes, NodesBuilder, Value};

/// Which outputs belong to each target.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Outputs(Vec<Range<usize>>);

impl Outputs {
    pub fn new<'a>(targets: impl IntoIterator<Item = &'a Schema>) -> Self {
        let next = |end: &mut usize, target: &Schema| {
            Some(std::mem::replace(end, *end + target.outputs())..*end)
        };
        Self(targets.into_iter().scan(0, next).collect())
    }

    pub fn each(&self) -> &[Range<usize>] {
        &self.0
    }

    /// How many there are in all.
    pub fn width(&self) -> usize {
        self.0.last().map_or(0, |last| last.end)
    }

    /// Each target's part of some rows, which have all the outputs each.
    pub fn parts(&self, all: Vec<f64>) -> Vec<Vec<f64>> {
        if self.0.len() == 1 {
            return vec![all];
        }
        let rows = all.chunks(self.width());
        let mut parts =
            Vec::from_iter(self.0.iter().map(|own| Vec::with_capacity(rows.len() * own.len())));
        for row in rows {
            parts
                .iter_mut()
                .zip(&self.0)
                .for_each(|(part, own)| part.extend(row[own.clone()].iter().copied()));
        }
        parts
    }
}

/// Gathers one node's value, target by target.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Vector {
    numbers: Vec<f64>,
    classes: Vec<ClassTotal>,
}

impl Vector {
    /// Adds the next target's `value` in a node of this `weight`.
    #[inline]
    pub fn add(&mut self, value: Value<'_>, weight: f64, outputs: &Range<usize>) {
        let moved = |it: &ClassTotal| ClassTotal { class: it.class + outputs.start as u32, ..*it };
        match value {
            Value::Number(number) => self.numbers.push(number),
            // Its probability is exactly 1, however its weight was rounded.
            Value::Classes([only]) => self.classes.push(ClassTotal { weight, ..moved(only) }),
            Value::Classes(classes) => self.classes.extend(classes.iter().map(moved)),
            _ => {}
        }
    }

    pub fn value(&self) -> Value<'_> {
        match (&self.numbers[..], &self.classes[..]) {
            ([], []) => Value::Dropped,
            ([], classes) => Value::Classes(classes),
            (numbers, _) => Value::Numbers(numbers),
        }
    }
}

#[doc(hidden)]
impl Nodes {
    /// One tree from those of several targets.
    ///
    /// # Errors
    /// If they differ in more than their values.
    pub fn stacked(each: &[&Self], outputs: &Outputs) -> Result<Self> {
        let first = each[0];
        let is_alike = |other: &&Self| {
            other.weights == first.weights
                && other.iter().zip(first.iter()).all(|(a, b)| a.condition() == b.condition())
        };
        require(each.iter().all(is_alike), "its targets do not share one tree or forest")?;
        first.with_values(|vector, node| {
            for (nodes, outputs) in each.iter().zip(outputs.each()) {
                vector.add(nodes.node(node.id()).value(), node.weight(), outputs);
            }
            Ok(vector.value())
        })
    }

    /// The tree of the target that has these outputs.
    pub fn part(&self, outputs: &Range<usize>) -> Result<Self> {
        self.with_values(|own, node| {
            Ok(match node.value() {
                Value::Numbers(numbers) => Value::Number(numbers[outputs.start]),
                Value::Classes(all) => {
                    let [start, end] = [outputs.start, outputs.end]
                        .map(|output| all.partition_point(|it| (it.class as usize) < output));
                    let moved = |it: &ClassTotal| ClassTotal {
                        class: it.class - outputs.start as u32,
                        ..*it
                    };
                    own.classes.extend(all[start..end].iter().map(moved));
                    own.value()
                }
                Value::Number(number) => Value::Number(number),
                Value::Dropped => Value::Dropped,
            })
        })
    }

    /// The same splits with other values, each of which is gathered in an empty vector.
    pub fn with_values(
        &self,
        mut value: impl for<'v> FnMut(&'v mut Vector, Node<'_>) -> Result<Value<'v>>,
    ) -> Result<Self> {
        let (mut builder, mut vector) =
            (NodesBuilder::with_capacity(self.count()), Vector::default());
        for (node, _) in self.walk() {
            vector.numbers.clear();
            vector.classes.clear();
            let condition = node.condition().map(|test| test.into_owned());
            builder.push(condition, node.weight(), node.impurity(), value(&mut vector, node)?);
        }
        builder.finish()
    }
}
