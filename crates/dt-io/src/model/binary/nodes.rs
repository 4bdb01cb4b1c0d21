//! One tree's nodes, each followed by its subtrees. A condition tells how many children it has,
//! so none is pointed to. A node's first byte says which of its parts follow.

use std::io;

use bincode::config::standard;
use bincode::{Decode, Encode};
use dt_model::internal::unstorable;
use dt_model::{ClassTotal, Condition, Missing, Node, Nodes, NodesBuilder, Side, Value};

use super::undecodable;
use crate::Result;
use crate::model::damaged;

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
/// In place of one number there is a list.
const VECTOR: u8 = 1 << 7;

/// Up to this, bincode writes an integer as one byte.
const LARGEST_SINGLE_BYTE: u8 = 250;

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
            other => Err(unstorable(other).into()),
        }
    }

    fn value(&mut self, node: Node<'_>, whole: bool) -> Result<u8> {
        match node.value() {
            Value::Dropped => Ok(NO_VALUE),
            Value::Number(number) => self.put(number).map(|()| NUMBER),
            Value::Numbers(numbers) => self.put(numbers).map(|()| NUMBER | VECTOR),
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
            other => Err(unstorable(&other).into()),
        }
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Nodes> {
    let mut decoder = Decoder(bytes);
    let count = decoder.length()?;
    let mut builder = NodesBuilder::with_capacity(count);
    let mut room = Room::default();
    for _ in 0..count {
        decoder.node(&mut builder, &mut room)?;
    }
    if !decoder.0.is_empty() {
        return Err(damaged("a tree has bytes after its last node"));
    }
    Ok(builder.finish()?)
}

/// What the value of the last node borrows.
#[derive(Default)]
struct Room {
    classes: Vec<ClassTotal>,
    numbers: Box<[f64]>,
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

    /// An integer. Most are a single byte, which is read without a call.
    #[inline(always)]
    fn integer<T: Decode<()> + From<u8>>(&mut self) -> Result<T> {
        if let [byte @ ..=LARGEST_SINGLE_BYTE, ref rest @ ..] = *self.0 {
            self.0 = rest;
            return Ok(byte.into());
        }
        self.take()
    }

    /// The length of a list, whose every item takes at least a byte.
    #[inline(always)]
    fn length(&mut self) -> Result<usize> {
        let (length, left) = (self.integer()?, self.0.len());
        if length > left {
            return Err(damaged(format!("it claims {length} items in {left} bytes")));
        }
        Ok(length)
    }

    #[inline(always)]
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Box<[T]>> {
        let length = self.length()?;
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(item(self)?);
        }
        Ok(items.into())
    }

    #[inline(always)]
    fn node(&mut self, builder: &mut NodesBuilder, room: &mut Room) -> Result<()> {
        let parts: u8 = self.take()?;
        let weight = self.weight(parts)?;
        let impurity = if parts & HAS_IMPURITY != 0 { Some(self.take()?) } else { None };
        // Each kind has a call of its own, so that it is told from the others only once.
        match parts & TEST {
            LEAF => builder.push(None, weight, impurity, self.value(parts, weight, room)?),
            test @ ..=THRESHOLD_MISSING_BOTH => {
                let missing = [Missing::Left, Missing::Right, Missing::Both]
                    [usize::from(test - THRESHOLD_MISSING_LEFT)];
                let condition = Condition::Threshold {
                    column: self.integer()?,
                    threshold: self.take()?,
                    missing,
                };
                builder.push(Some(condition), weight, impurity, self.value(parts, weight, room)?)
            }
            test => {
                let condition = self.with_list(test)?;
                builder.push(Some(condition), weight, impurity, self.value(parts, weight, room)?)
            }
        };
        Ok(())
    }

    #[inline(always)]
    fn weight(&mut self, parts: u8) -> Result<f64> {
        if parts & WHOLE_WEIGHTS != 0 { self.integer::<u32>().map(f64::from) } else { self.take() }
    }

    #[inline(always)]
    fn with_list(&mut self, test: u8) -> Result<Condition> {
        let column = self.integer()?;
        if test == INTERVALS {
            return Ok(Condition::Intervals { column, thresholds: self.list(Self::take)? });
        }
        let levels = self.list(Self::integer)?;
        Ok(match test {
            SUBSET_OTHERS_LEFT => Condition::Subset { column, levels, others: Side::Left },
            SUBSET_OTHERS_RIGHT => Condition::Subset { column, levels, others: Side::Right },
            _ => Condition::Multiway { column, levels },
        })
    }

    #[inline(always)]
    fn value<'c>(
        &mut self,
        parts: u8,
        weight: f64,
        Room { classes, numbers }: &'c mut Room,
    ) -> Result<Value<'c>> {
        classes.clear();
        match parts & (VALUE | VECTOR) {
            NO_VALUE => return Ok(Value::Dropped),
            NUMBER => return Ok(Value::Number(self.take()?)),
            ONE_CLASS => classes.push(ClassTotal { class: self.integer()?, weight }),
            CLASSES => {
                for _ in 0..self.length()? {
                    classes
                        .push(ClassTotal { class: self.integer()?, weight: self.weight(parts)? });
                }
            }
            vector if vector == NUMBER | VECTOR => {
                *numbers = self.list(Self::take)?;
                return Ok(Value::Numbers(numbers));
            }
            _ => return Err(damaged("a node is of no known kind")),
        }
        Ok(Value::Classes(classes))
    }
}
