//! A tree as another library lists it.

use dt_core::Condition;
use dt_model::internal::Credit;
use dt_model::{ClassTotal, Nodes, NodesBuilder, Value};

use super::damaged;
use crate::Result;

/// The weight of a node that had no training rows. It is too little to move a SHAP value.
const LEAST_WEIGHT: f64 = 1e-30;

/// Its nodes are in any order after the root.
#[derive(Clone, Debug, Default)]
pub struct DraftTree {
    /// The score that it adds to, unless its leaves have a value for each.
    pub score: usize,
    /// Those that no branch leads to are passed over.
    pub nodes: Vec<DraftNode>,
}

#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "the names say it")]
pub struct DraftNode {
    pub split: Option<Split>,
    pub weight: f64,
    pub impurity: Option<f64>,
    /// What it adds to the scores. In a tree that is averaged: each target's number, or the share of each class.
    pub values: Vec<f64>,
}

/// An inner node's test.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Split {
    pub column: usize,
    pub test: Test,
    pub missing_goes_left: bool,
    pub children: [usize; 2],
    pub gain: f64,
}

/// Which known values go left.
#[derive(Clone, Debug)]
pub enum Test {
    /// Those up to this.
    AtMost(f64),
    /// The categories of these codes.
    Among(Vec<u32>),
    /// All others.
    NotAmong(Vec<u32>),
}

impl Test {
    /// For a library that first rounds a value to 32 bits.
    pub fn single_at_most(threshold: f64) -> Self {
        let near = threshold as f32;
        let below = if f64::from(near) > threshold { near.next_down() } else { near };
        Self::AtMost(dt_core::internal::last_rounded_to(below))
    }
}

/// Which of a node's values a tree takes.
#[derive(Clone, Debug)]
pub(super) enum Taken<'a> {
    /// Those at these places, times a factor.
    Numbers(&'a [usize], f64),
    /// The shares of the classes at these.
    Shares(&'a [usize]),
}

impl DraftTree {
    /// The nodes, and the gains of their splits.
    pub(super) fn finish(
        &self,
        taken: &Taken<'_>,
        mut condition: impl FnMut(&Split) -> Result<Condition>,
    ) -> Result<(Nodes, Credit)> {
        let (mut builder, mut credit) =
            (NodesBuilder::with_capacity(self.nodes.len()), Credit::default());
        let (mut is_reached, mut pending) = (vec![false; self.nodes.len()], vec![0]);
        let (mut numbers, mut totals) = (Vec::new(), Vec::new());
        while let Some(at) = pending.pop() {
            if is_reached.get_mut(at).is_none_or(|it| std::mem::replace(it, true)) {
                return Err(damaged("a branch leads to no node, or to one that another leads to"));
            }
            let DraftNode { split, weight, impurity, values } = &self.nodes[at];
            let (Taken::Numbers(places, _) | Taken::Shares(places)) = *taken;
            let weight = if *weight == 0.0 { LEAST_WEIGHT } else { *weight };
            numbers.clear();
            numbers.extend(places.iter().map_while(|&place| values.get(place)));
            let value = match *taken {
                _ if numbers.len() < places.len() => Value::Dropped,
                Taken::Numbers(_, factor) => {
                    numbers.iter_mut().for_each(|number: &mut f64| *number *= factor);
                    if let [number] = numbers[..] {
                        Value::Number(number)
                    } else {
                        Value::Numbers(&numbers)
                    }
                }
                Taken::Shares(_) => {
                    let present = (0..).zip(&numbers).filter(|(_, share)| **share != 0.0);
                    totals.clear();
                    totals.extend(
                        present.map(|(class, share)| ClassTotal { class, weight: share * weight }),
                    );
                    Value::Classes(&totals)
                }
            };
            let condition = split.as_ref().map(&mut condition).transpose()?;
            if let Some((split, condition)) = split.as_ref().zip(condition.as_ref()) {
                credit.impurity.push((condition.column() as u32, split.gain));
                pending.extend(split.children.iter().rev());
            }
            builder.push(condition, weight, *impurity, value);
        }
        credit.impurity.sort_by_key(|amount| amount.0);
        let total = |same: &[(u32, f64)]| (same[0].0, same.iter().map(|amount| amount.1).sum());
        credit.impurity = credit.impurity.chunk_by(|a, b| a.0 == b.0).map(total).collect();
        Ok((builder.finish()?, credit))
    }
}
