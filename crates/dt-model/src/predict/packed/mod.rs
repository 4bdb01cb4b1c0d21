//! The layout for deep trees of two branches: nodes of 8 bytes, tested with [`keys`].

mod flight;
mod keys;

use dt_core::internal::{Isa, Unobserved};
use dt_core::{Condition, Missing, Observer, Route};

use super::source::Source;
use crate::{ModelRef, Node, Nodes};
use flight::{FLIGHT, Flight};
use keys::{Coder, Keys};

/// The keys of a single row, which are on the stack.
const MOST_ROW_KEYS: usize = 2048;
/// The words of sets that are allowed for each node. Beyond that they would outweigh the model.
const MOST_WORDS_PER_NODE: usize = 16;
/// The limit of a leaf of several classes. Any other leaf's is higher, by one more than its class
/// or than the place of its number among its tree's.
const MIXED: u32 = keys::GAP + 1;

/// A node. It has the same place in its tree as the stored one.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Hop {
    /// A higher key goes right, and no key is as high as a leaf's. For a subset, see [`Subsets`].
    limit: u32,
    /// From the lowest bits up: the column, whether gaps go left, whether it tests a subset, and how
    /// far ahead the left child is. All are 0 in a leaf.
    link: u32,
}

/// Where a model's sets of levels are.
#[derive(Clone, Copy, PartialEq)]
enum Subsets {
    /// No column has more than 30 levels, so a level's key is one bit. A limit has all bits but those
    /// that go right, which are the ones that would raise it.
    InLimits,
    /// A level's key is its code. A limit is the negated place of its set, and so above them all.
    Apart,
}

pub(super) struct Packed {
    hops: Vec<Hop>,
    roots: Vec<u32>,
    /// For each tree, the numbers of its leaves. They are closer together than the stored ones.
    numbers: Vec<Vec<f64>>,
    subsets: Option<Subsets>,
    /// A word of zeros; and then for each set that is apart, a bit for each level that goes right,
    /// and one for a gap.
    sets: Vec<u32>,
    coder: Coder,
    /// The mean length of a training row's descent.
    depth: usize,
}

impl Packed {
    /// `None` if a row could stop early or divide, or the model is too large for the links.
    pub(super) fn new(model: ModelRef<'_>) -> Option<Self> {
        // The first choice allocates, which a single row must not.
        Isa::chosen();
        let count: usize = model.trees().iter().map(|nodes| nodes.count()).sum();
        let (coder, mut depths) = (Coder::new(model), 0.0);
        let hops = Vec::with_capacity(u32::try_from(count).ok()? as usize);
        let mut new = Self {
            hops,
            roots: Vec::new(),
            numbers: Vec::new(),
            subsets: None,
            sets: vec![0],
            coder,
            depth: 0,
        };
        let most_words = (MOST_WORDS_PER_NODE * count).clamp(1 << 20, 1 << 30);
        for nodes in model.trees() {
            new.roots.push(new.hops.len() as u32);
            let (per_weight, mut numbers) = (nodes.root().weight().recip(), Vec::new());
            for node in nodes.iter() {
                let hop =
                    new.hop(model, node, &mut numbers).filter(|_| new.sets.len() <= most_words)?;
                depths += f64::from(hop.link != 0) * node.weight() * per_weight;
                new.hops.push(hop);
            }
            numbers.shrink_to_fit();
            new.numbers.push(numbers);
        }
        // The bound is for weights that do not add up, which a model's maker is free to give.
        new.depth = ((depths / new.roots.len() as f64).round() as usize).min(64);
        Some(new)
    }

    fn subset_flag(&self) -> u32 {
        2 * self.coder.gaps_left
    }

    #[inline(always)]
    fn hop(&mut self, model: ModelRef<'_>, node: Node<'_>, numbers: &mut Vec<f64>) -> Option<Hop> {
        let Some(condition) = node.condition() else {
            numbers.extend(node.number());
            let above = node.only_class().map_or(numbers.len(), |class| class + 1);
            let limit = MIXED.checked_add(u32::try_from(above).ok()?)?;
            return Some(Hop { limit, link: 0 });
        };
        let (limit, flags) = match *condition {
            Condition::Threshold { threshold, missing, .. } if missing != Missing::Both => (
                keys::of_number(threshold),
                self.coder.gaps_left * u32::from(missing == Missing::Left),
            ),
            Condition::Subset { column, ref levels, .. } => {
                let all = model.schema().fields()[column].levels()?.names().len();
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
        let ahead = (node.child(0).id().0 - node.id().0).checked_mul(2 * self.subset_flag())?;
        Some(Hop { limit, link: ahead | flags | condition.column() as u32 })
    }

    /// The room that a row without gaps takes in the cache.
    pub(super) fn row_bytes(&self) -> usize {
        size_of::<u32>() * self.coder.columns
    }

    /// As [`Kernel::add_answers`](super::kernel::Kernel::add_answers).
    pub(super) fn add_answers(
        &self,
        model: ModelRef<'_>,
        source: &Source<'_>,
        first: usize,
        sums: &mut [f64],
        room: &mut Vec<u32>,
        observer: &dyn Observer,
    ) {
        let rows = first..first + sums.len() / model.width();
        if room.len() < rows.len() * self.coder.room() {
            *room = vec![0; rows.len() * self.coder.room()];
        }
        let keys = self.coder.rows(source, model.tested_columns(), rows, room);
        self.add(model, keys, &|row, column| source.value(first + row, column), sums, observer);
    }

    /// Adds the answers for one row without allocating, unless it is too long for that.
    pub(super) fn add_row(&self, model: ModelRef<'_>, row: &[f64], sums: &mut [f64]) -> bool {
        let mut add = |room: &mut [u32]| {
            let keys = self.coder.row(row, room);
            self.add(model, keys, &|_, column| row[column], sums, &Unobserved);
        };
        match self.coder.room() {
            ..=128 => add(&mut [0; 128]),
            129..=MOST_ROW_KEYS => add(&mut [0; MOST_ROW_KEYS]),
            _ => return false,
        }
        true
    }

    /// Takes many rows down one tree after another, or few rows down several at a time.
    fn add(
        &self,
        model: ModelRef<'_>,
        keys: Keys<'_>,
        value_of: &dyn Fn(usize, usize) -> f64,
        sums: &mut [f64],
        observer: &dyn Observer,
    ) {
        let (trees, width, combination) = (model.trees(), model.width(), model.combination());
        let mut flight = Flight::new();
        let most_rows = (sums.len() / width).min(FLIGHT);
        let most_trees = FLIGHT / most_rows;
        for (first_tree, roots) in (0..).step_by(most_trees).zip(self.roots.chunks(most_trees)) {
            for (first, sums) in (0..).step_by(most_rows).zip(sums.chunks_mut(most_rows * width)) {
                if observer.is_cancelled() {
                    return;
                }
                let rows = sums.len() / width;
                let ends = flight.fly(self, roots, keys, first..first + rows, |tree, row| {
                    trees[first_tree + tree].end(|column| value_of(row, column)).0
                });
                for (tree, ends) in (first_tree..).zip(ends.chunks(rows)) {
                    self.add_leaves(
                        (tree, &trees[tree]),
                        ends,
                        &mut sums[combination.score_of(tree)..],
                        width,
                    );
                }
            }
        }
    }

    /// Adds the answers of some of a tree's leaves to every `width`th of the `sums`.
    #[inline(always)]
    fn add_leaves(
        &self,
        (tree, nodes): (usize, &Nodes),
        ends: &[u32],
        sums: &mut [f64],
        width: usize,
    ) {
        let (hops, numbers) = (&self.hops[..], &self.numbers[tree][..]);
        for (row, &end) in ends.iter().enumerate() {
            match (hops[end as usize].limit - MIXED).checked_sub(1) {
                Some(class) if numbers.is_empty() => sums[row * width + class as usize] += 1.0,
                Some(place) => sums[row * width] += numbers[place as usize],
                None => {
                    let leaf = (end - self.roots[tree]) as usize;
                    nodes.add_answer_from(leaf, |_| f64::NAN, &mut sums[row * width..]);
                }
            }
        }
    }
}
