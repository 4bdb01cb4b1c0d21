//! One tree's nodes, each followed by its subtrees. A condition tells how many children it has,
//! so none is pointed to. A node's first byte says which of its parts follow.

use std::io;

use bincode::config::standard;
use bincode::{Decode, Encode};
use dt_model::{ClassTotal, Condition, Missing, Node, Nodes, NodesBuilder, Side, Value};

use super::undecodable;
use crate::Result;
use crate::model::damaged;
use crate::model::description::unstorable;

const TEST: u8 = 0b111;
const LEAF: u8 = 0;
const THRESHOLD_MISSING_LEFT: u8 = 1;
const THRESHOLD_MISSING_RIGHT: u8 = 2;
const THRESHOLD_MISSING_BOTH: u8 = 3;
const SUBSET_OTHERS_LEFT: u8 = 4;
const SUBSET_OTHERS_RIGHT: u8 = 5;
const MULTIWAY: u8 = 6;
const INTERVALS: u8 = 7;

const VALUE: u8 = 0b11 << 3;
const NO_VALUE: u8 = 0;
const NUMBER: u8 = 1 << 3;
/// A class that has the whole of the node's weight, as in most leaves of a forest.
const ONE_CLASS: u8 = 2 << 3;
const CLASSES: u8 = 3 << 3;

const HAS_IMPURITY: u8 = 1 << 5;
/// The node's weights are stored as integers, which mostly take one byte and not eight.
const WHOLE_WEIGHTS: u8 = 1 << 6;
const RESERVED: u8 = 1 << 7;

pub(super) fn encode(nodes: &Nodes) -> Result<Vec<u8>> {
    let mut encoder = Encoder(Vec::new());
    encoder.put(nodes.count())?;
    nodes.walk().try_for_each(|(node, _)| encoder.node(node))?;
    Ok(encoder.0)
}

struct Encoder(Vec<u8>);

impl Encoder {
    fn put(&mut self, value: impl Encode) -> Result<()> {
        bincode::encode_into_std_write(value, &mut self.0, standard()).map_err(io::Error::other)?;
        Ok(())
    }

    fn node(&mut self, node: Node<'_>) -> Result<()> {
        let is_whole = |weight: f64| f64::from(weight as u32) == weight;
        let whole = is_whole(node.weight())
            && node.class_totals().iter().all(|class| is_whole(class.weight));

        let start = self.0.len();
        self.put(if whole { WHOLE_WEIGHTS } else { 0 })?;
        self.weight(node.weight(), whole)?;
        if let Some(impurity) = node.impurity() {
            self.put(impurity)?;
            self.0[start] |= HAS_IMPURITY;
        }
        let test = node.condition().map_or(Ok(LEAF), |condition| self.condition(&condition))?;
        let value = self.value(node, whole)?;
        self.0[start] |= test | value;
        Ok(())
    }

    fn weight(&mut self, weight: f64, whole: bool) -> Result<()> {
        if whole { self.put(weight as u32) } else { self.put(weight) }
    }

    fn condition(&mut self, condition: &Condition) -> Result<u8> {
        self.put(condition.column())?;
        match condition {
            Condition::Threshold { threshold, missing, .. } => {
                self.put(threshold).map(|()| match missing {
                    Missing::Left => THRESHOLD_MISSING_LEFT,
                    Missing::Right => THRESHOLD_MISSING_RIGHT,
                    Missing::Both => THRESHOLD_MISSING_BOTH,
                })
            }
            Condition::Subset { levels, others, .. } => self.put(levels).map(|()| match others {
                Side::Left => SUBSET_OTHERS_LEFT,
                Side::Right => SUBSET_OTHERS_RIGHT,
            }),
            Condition::Multiway { levels, .. } => self.put(levels).map(|()| MULTIWAY),
            Condition::Intervals { thresholds, .. } => self.put(thresholds).map(|()| INTERVALS),
            other => Err(unstorable(other)),
        }
    }

    fn value(&mut self, node: Node<'_>, whole: bool) -> Result<u8> {
        match node.value() {
            Value::Dropped => Ok(NO_VALUE),
            Value::Number(number) => self.put(number).map(|()| NUMBER),
            Value::Classes([only]) if only.weight == node.weight() => {
                self.put(only.class).map(|()| ONE_CLASS)
            }
            Value::Classes(classes) => {
                self.put(classes.len())?;
                for class in classes {
                    self.put(class.class)?;
                    self.weight(class.weight, whole)?;
                }
                Ok(CLASSES)
            }
            other => Err(unstorable(&other)),
        }
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Nodes> {
    let mut decoder = Decoder(bytes);
    let count = decoder.length()?;
    let mut builder = NodesBuilder::with_capacity(count);
    let mut classes = Vec::new();
    for _ in 0..count {
        decoder.node(&mut builder, &mut classes)?;
    }
    if !decoder.0.is_empty() {
        return Err(damaged("a tree has bytes after its last node"));
    }
    Ok(builder.finish()?)
}

/// The bytes that are left.
struct Decoder<'a>(&'a [u8]);

impl Decoder<'_> {
    #[inline(always)]
    fn take<T: Decode<()>>(&mut self) -> Result<T> {
        let (value, used) = bincode::decode_from_slice(self.0, standard()).map_err(undecodable)?;
        self.0 = &self.0[used..];
        Ok(value)
    }

    /// The length of a list, whose every item takes at least a byte.
    fn length(&mut self) -> Result<usize> {
        let length = self.take()?;
        if length > self.0.len() {
            return Err(damaged(format!("it claims {length} items in {} bytes", self.0.len())));
        }
        Ok(length)
    }

    fn list<T: Decode<()>>(&mut self) -> Result<Box<[T]>> {
        (0..self.length()?).map(|_| self.take()).collect()
    }

    fn node(&mut self, builder: &mut NodesBuilder, classes: &mut Vec<ClassTotal>) -> Result<()> {
        let parts: u8 = self.take()?;
        if parts & RESERVED != 0 {
            return Err(damaged("a node is of no known kind"));
        }
        let whole = parts & WHOLE_WEIGHTS != 0;
        let weight = self.weight(whole)?;
        let impurity = (parts & HAS_IMPURITY != 0).then(|| self.take()).transpose()?;
        let condition = (parts & TEST != LEAF).then(|| self.condition(parts & TEST)).transpose()?;
        classes.clear();
        let value = match parts & VALUE {
            NO_VALUE => Value::Dropped,
            NUMBER => Value::Number(self.take()?),
            ONE_CLASS => {
                classes.push(ClassTotal { class: self.take()?, weight });
                Value::Classes(classes)
            }
            _ => {
                for _ in 0..self.length()? {
                    classes.push(ClassTotal { class: self.take()?, weight: self.weight(whole)? });
                }
                Value::Classes(classes)
            }
        };
        builder.push(condition, weight, impurity, value);
        Ok(())
    }

    #[inline(always)]
    fn weight(&mut self, whole: bool) -> Result<f64> {
        if whole { self.take::<u32>().map(f64::from) } else { self.take() }
    }

    fn condition(&mut self, test: u8) -> Result<Condition> {
        let column = self.take()?;
        let threshold = |threshold, missing| Condition::Threshold { column, threshold, missing };
        let subset = |levels, others| Condition::Subset { column, levels, others };
        Ok(match test {
            THRESHOLD_MISSING_LEFT => threshold(self.take()?, Missing::Left),
            THRESHOLD_MISSING_RIGHT => threshold(self.take()?, Missing::Right),
            THRESHOLD_MISSING_BOTH => threshold(self.take()?, Missing::Both),
            SUBSET_OTHERS_LEFT => subset(self.list()?, Side::Left),
            SUBSET_OTHERS_RIGHT => subset(self.list()?, Side::Right),
            MULTIWAY => Condition::Multiway { column, levels: self.list()? },
            _ => Condition::Intervals { column, thresholds: self.list()? },
        })
    }
}
