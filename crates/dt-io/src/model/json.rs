//! The `.json` format. A tree is a flat list of nodes that name their children by position, so
//! that no reader has to recurse.

use std::borrow::Cow;
use std::io::{self, Write};

use dt_model::{ClassTotal, Condition, Missing, Node, Nodes, NodesBuilder, Side, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::document::{Document, FORMAT_NAME};
use super::number::Number;
use super::{check_version, damaged, unstorable};
use crate::{ErrorKind, Model, Result};

/// The part that every version shares.
#[derive(Deserialize)]
struct Envelope {
    format: Option<serde_json::Value>,
    version: Option<serde_json::Value>,
}

pub(super) fn write(models: &[&Model], out: &mut impl Write) -> Result<()> {
    let each = models.iter().enumerate().map(|(at, model)| {
        let trees = model.trees().iter().map(|nodes| StoredTree(Cow::Borrowed(nodes)));
        Document::of(*model, at == 0, trees.collect())
    });
    Document::joined(each.collect::<Result<_>>()?)
        .serialize(&mut serde_json::Serializer::with_formatter(&mut *out, ObjectPerLine::default()))
        .map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Model>> {
    let envelope: Envelope = serde_json::from_slice(bytes).map_err(damaged)?;
    if envelope.format.is_none_or(|format| format != FORMAT_NAME) {
        return Err(ErrorKind::NotAModel.into());
    }
    check_version(u32::deserialize(envelope.version.unwrap_or_default()).map_err(damaged)?)?;

    // Each version has only added keys to the one before.
    Document::<StoredTree<'_>>::parse(bytes)?.into_models(|document| {
        Ok(document.trees.drain(..).map(|tree| tree.0.into_owned()).collect())
    })
}

/// Gives each column and node a line, for `diff` and `grep`, without the bulk of indentation.
#[derive(Default)]
struct ObjectPerLine {
    started: bool,
}

impl serde_json::ser::Formatter for ObjectPerLine {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if std::mem::replace(&mut self.started, true) { b"\n{" } else { b"{" })
    }
}

/// Converts as it goes, so that a forest is never held twice.
struct StoredTree<'a>(Cow<'a, Nodes>);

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
        let value = match (self.value, classes.is_empty()) {
            (None, true) => Value::Dropped,
            (None, false) => Value::Classes(&classes),
            (Some(number), true) => Value::Number(number),
            (Some(_), false) => return Err("has both a value and classes"),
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
