//! A tree as a flat list of nodes that name their children by position, so that no reader has to
//! recurse.

use std::borrow::Cow;

use dt_core::{Condition, Missing, Result, Side};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::number::Number;
use super::unstorable;
use crate::{ClassTotal, Node, Nodes, NodesBuilder, Value};

/// Converts as it goes, so that a forest is never held twice.
#[derive(Debug)]
pub struct StoredTree<'a>(pub(super) Cow<'a, Nodes>);

impl Serialize for StoredTree<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let nodes: Result<Vec<_>> = self.0.iter().map(StoredNode::of).collect();
        nodes.map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for StoredTree<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let nodes = restore(Vec::deserialize(deserializer)?).map_err(de::Error::custom)?;
        Ok(Self(Cow::Owned(nodes)))
    }
}

/// Walks down from the root, taking each node out of the list: none can then be reached twice.
fn restore(mut list: Vec<Option<StoredNode>>) -> Result<Nodes, String> {
    let mut builder = NodesBuilder::new();
    let mut pending = vec![0];
    while let Some(at) = pending.pop() {
        let node = list.get_mut(at).and_then(Option::take);
        let node = node.ok_or_else(|| format!("node {at} is absent or has two parents"))?;
        pending.extend(node.children.iter().rev());
        node.push_to(&mut builder).map_err(|fault| format!("node {at} {fault}"))?;
    }
    match list.iter().position(Option::is_some) {
        Some(at) => Err(format!("no branch leads to node {at}")),
        None => builder.finish().map_err(|error| error.to_string()),
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredNode {
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<Test>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    threshold: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thresholds: Option<Vec<Number>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    levels: Option<Box<[u32]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<Way>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    children: Vec<usize>,
    weight: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    impurity: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    classes: Vec<(u32, f64)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Test {
    Threshold,
    Subset,
    Multiway,
    Intervals,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Way {
    Left,
    Right,
    All,
}

impl StoredNode {
    fn of(node: Node<'_>) -> Result<Self> {
        let condition = node.condition().map(Cow::into_owned);
        let mut stored = Self {
            column: condition.as_ref().map(Condition::column),
            children: node.children().map(|child| child.id().index()).collect(),
            weight: node.weight(),
            impurity: node.impurity(),
            value: node.number(),
            values: node.vector().into(),
            classes: node.class_totals().iter().map(|class| (class.class, class.weight)).collect(),
            ..Self::default()
        };
        let Some(condition) = condition else { return Ok(stored) };
        let (test, way) = match condition {
            Condition::Threshold { threshold, missing, .. } => {
                stored.threshold = Some(Number(threshold));
                match missing {
                    Missing::Left => (Test::Threshold, Way::Left),
                    Missing::Right => (Test::Threshold, Way::Right),
                    Missing::Both => (Test::Threshold, Way::All),
                }
            }
            Condition::Subset { levels, others, .. } => {
                stored.levels = Some(levels);
                (Test::Subset, if others == Side::Left { Way::Left } else { Way::Right })
            }
            Condition::Multiway { levels, .. } => {
                stored.levels = Some(levels);
                (Test::Multiway, Way::All)
            }
            Condition::Intervals { thresholds, .. } => {
                stored.thresholds = Some(thresholds.into_iter().map(Number).collect());
                (Test::Intervals, Way::All)
            }
            other => return Err(unstorable(&other)),
        };
        Ok(Self { test: Some(test), missing: Some(way), ..stored })
    }

    fn push_to(mut self, builder: &mut NodesBuilder) -> Result<(), &'static str> {
        let unclear = "has keys that do not make one test";
        let condition = match self.test.take() {
            Some(test) => Some(self.take_condition(test).ok_or(unclear)?),
            None => None,
        };
        let spare_keys = self.column.is_some() || self.missing.is_some() || self.levels.is_some();
        if spare_keys || self.threshold.is_some() || self.thresholds.is_some() {
            return Err(unclear);
        }
        if self.children.len() != condition.as_ref().map_or(0, Condition::branches) {
            return Err("does not have a child for each branch");
        }
        let classes: Vec<_> =
            self.classes.into_iter().map(|(class, weight)| ClassTotal { class, weight }).collect();
        let value = match (self.value, &self.values[..], &classes[..]) {
            (None, [], []) => Value::Dropped,
            (Some(number), [], []) => Value::Number(number),
            (None, numbers, []) => Value::Numbers(numbers),
            (None, [], classes) => Value::Classes(classes),
            _ => return Err("has both a value and classes, or a value and values"),
        };
        builder.push(condition, self.weight, self.impurity, value);
        Ok(())
    }

    /// Takes the keys that `test` needs, if they are all there.
    fn take_condition(&mut self, test: Test) -> Option<Condition> {
        let column = self.column.take()?;
        Some(match (test, self.missing.take()?) {
            (Test::Threshold, way) => {
                let missing = match way {
                    Way::Left => Missing::Left,
                    Way::Right => Missing::Right,
                    Way::All => Missing::Both,
                };
                Condition::Threshold { column, threshold: self.threshold.take()?.0, missing }
            }
            (Test::Subset, Way::Left) => {
                Condition::Subset { column, levels: self.levels.take()?, others: Side::Left }
            }
            (Test::Subset, Way::Right) => {
                Condition::Subset { column, levels: self.levels.take()?, others: Side::Right }
            }
            (Test::Multiway, Way::All) => {
                Condition::Multiway { column, levels: self.levels.take()? }
            }
            (Test::Intervals, Way::All) => {
                let thresholds = self.thresholds.take()?.iter().map(|number| number.0).collect();
                Condition::Intervals { column, thresholds }
            }
            _ => return None,
        })
    }
}
