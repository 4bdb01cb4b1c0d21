//! From the stored trees to the packed ones.

use dt_core::internal::Isa;
use dt_core::{Condition, Missing, Route};

use super::keys::Coder;
use super::{Hop, Packed, Subsets};
use crate::{Model, Node, Nodes};

/// The words of sets that are allowed for each node. Beyond that they would outweigh the model.
const MOST_WORDS_PER_NODE: usize = 16;

impl Packed {
    /// `None` if a row could stop early or divide, or the model is too large for the links.
    pub(in crate::predict) fn new(model: &Model) -> Option<Self> {
        // The first choice allocates, which a single row must not.
        Isa::chosen();
        let has_numbers = model.trees()[0].ranges.is_empty();
        let size =
            |nodes: &Nodes| nodes.count() + usize::from(has_numbers) * nodes.count().div_ceil(2);
        let count = u32::try_from(1 + model.trees().iter().map(size).sum::<usize>()).ok()? as usize;
        let mut new = Self {
            hops: Vec::with_capacity(count),
            roots: Vec::new(),
            has_numbers,
            subsets: None,
            sets: vec![0],
            coder: Coder::new(model),
            depth: 0,
        };
        new.hops.push(Hop::leaf(0)?);
        let most_words = (MOST_WORDS_PER_NODE * count).clamp(1 << 20, 1 << 30);
        let (mut depths, mut places) = (0.0, Vec::new());
        for nodes in model.trees() {
            let (root, per_weight) = (new.hops.len(), nodes.root().weight().recip());
            new.roots.push(root as u32);
            let end = root + new.arrange(nodes, &mut places);
            new.hops.resize(end, Hop::leaf(0)?);
            for (node, &[own, number]) in nodes.iter().zip(&places) {
                new.hops[root + own as usize] = if !node.is_leaf() {
                    depths += node.weight() * per_weight;
                    let ahead = places[node.child(0).id().index()][0] - own;
                    new.test(model, node, ahead).filter(|_| new.sets.len() <= most_words)?
                } else if let Some(value) = node.number() {
                    new.hops[root + number as usize] = Hop::of_number(value);
                    Hop::leaf(number - own)?
                } else {
                    Hop::leaf(node.only_class().map_or(0, |class| class as u32 + 1))?
                };
            }
        }
        // The bound is for weights that do not add up, which a model's maker is free to give.
        new.depth = ((depths / new.roots.len() as f64).round() as usize).min(64);
        Some(new)
    }

    /// Finds the place of each of a tree's nodes, and that for its number. Returns how many they take.
    fn arrange(&self, nodes: &Nodes, places: &mut Vec<[u32; 2]>) -> usize {
        let (root, others) = nodes.steps.split_at(1);
        let mut next = 0;
        places.clear();
        for siblings in std::iter::once(root).chain(others.chunks(2)) {
            let first = next;
            next += siblings.len() as u32;
            for (own, step) in (first..).zip(siblings) {
                places.push([own, next]);
                next += u32::from(self.has_numbers & (step.child == 0));
            }
        }
        next as usize
    }

    #[inline(always)]
    fn test(&mut self, model: &Model, node: Node<'_>, ahead: u32) -> Option<Hop> {
        let condition = node.condition()?;
        let (limit, flags) = match *condition {
            Condition::Threshold { column, threshold, missing } if missing != Missing::Both => (
                self.coder.limit(column, threshold),
                self.coder.gaps_left * u32::from(missing == Missing::Left),
            ),
            Condition::Subset { column, ref levels, .. } => {
                let all = model.schema().all_fields()[column].levels()?.names().len();
                let others = u32::from(condition.route(f64::NAN) == Route::Branch(1));
                let start = self.sets.len();
                self.sets.resize(start + all / 32 + 1, others.wrapping_neg());
                levels.iter().for_each(|&it| self.sets[start + it as usize / 32] ^= 1 << (it % 32));
                let limit = match self.subsets.insert(self.coder.subsets) {
                    // No level has the top bit, so with it the limit never ties with a key.
                    Subsets::InLimits => !self.sets.pop()? | 1 << 31,
                    Subsets::Apart => (start as u32).wrapping_neg(),
                };
                (limit, self.subset_flag())
            }
            _ => return None,
        };
        let ahead = ahead.checked_mul(2 * self.subset_flag())?;
        Some(Hop { limit, link: ahead | flags | condition.column() as u32 })
    }
}
