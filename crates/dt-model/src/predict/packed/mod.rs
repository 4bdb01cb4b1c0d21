//! The layout for deep trees of two branches: nodes of 8 bytes, tested with [`keys`].

mod flight;
mod keys;
mod layout;
mod ranks;

use dt_core::Observer;
use dt_core::internal::Unobserved;

use super::source::Source;
use crate::{Model, Nodes};
use flight::{FLIGHT, Flight};
use keys::{Coder, Keys};

/// The keys of a single row, which are on the stack.
const MOST_ROW_KEYS: usize = 2048;
/// The limit of a leaf that leaves the answer to the stored tree, as one with several classes does.
/// Any other leaf's is higher: by one more than its class, or by how far ahead its number is.
const STORED: u32 = keys::GAP + 1;
/// The place of such a leaf, before all trees, where a descent ends if its keys cannot decide.
const UNDECIDED: u32 = 0;
/// An answer of so many outputs spans cache lines, and is asked for so many rows before it is added.
const LEAST_FETCHED: usize = 32;
const ROWS_AHEAD: usize = 4;

/// A node, or the bits of a leaf's number. Nodes are in the stored order, and after each pair of
/// siblings come their numbers, which so are mostly fetched with them.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Hop {
    /// A higher key goes right, and no key is as high as a leaf's. For a subset, see [`Subsets`].
    limit: u32,
    /// From the lowest bits up: the column, whether gaps go left, whether it tests a subset, and how
    /// far ahead the left child is. All are 0 in a leaf.
    link: u32,
}

impl Hop {
    fn leaf(above: u32) -> Option<Self> {
        Some(Self { limit: STORED.checked_add(above)?, link: 0 })
    }

    fn of_number(number: f64) -> Self {
        Self { limit: number.to_bits() as u32, link: (number.to_bits() >> 32) as u32 }
    }

    #[inline(always)]
    fn number(self) -> f64 {
        f64::from_bits(u64::from(self.limit) | u64::from(self.link) << 32)
    }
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
    has_numbers: bool,
    subsets: Option<Subsets>,
    /// A word of zeros; and then for each set that is apart, a bit for each level that goes right,
    /// and one for a gap.
    sets: Vec<u32>,
    coder: Coder,
    /// The mean length of a training row's descent.
    depth: usize,
}

impl Packed {
    fn subset_flag(&self) -> u32 {
        2 * self.coder.gaps_left
    }

    /// The room that a row without gaps takes in the cache.
    pub(super) fn row_bytes(&self) -> usize {
        size_of::<u32>() * self.coder.columns
    }

    /// As [`Kernel::add_answers`](super::kernel::Kernel::add_answers).
    pub(super) fn add_answers(
        &self,
        model: &Model,
        source: &Source<'_>,
        first: usize,
        sums: &mut [f64],
        room: &mut Vec<u32>,
        observer: &dyn Observer,
    ) {
        let rows = first..first + sums.len() / model.width;
        if room.len() < rows.len() * self.coder.room() {
            *room = vec![0; rows.len() * self.coder.room()];
        }
        let keys = self.coder.rows(source, model.all_tested(), rows, room);
        self.add(model, keys, &|row, column| source.value(first + row, column), sums, observer);
    }

    /// Adds the answers for one row without allocating, unless it is too long for that.
    pub(super) fn add_row(&self, model: &Model, row: &[f64], sums: &mut [f64]) -> bool {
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
        model: &Model,
        keys: Keys<'_>,
        value_of: &dyn Fn(usize, usize) -> f64,
        sums: &mut [f64],
        observer: &dyn Observer,
    ) {
        let (trees, width, combination) = (model.trees(), model.width, model.combination());
        let (mut flight, mut undecided) = (Flight::new(), [0; FLIGHT]);
        let most_rows = (sums.len() / width).min(Flight::most_rows(keys));
        let most_trees = FLIGHT / most_rows;
        for (first_tree, roots) in (0..).step_by(most_trees).zip(self.roots.chunks(most_trees)) {
            for (first, sums) in (0..).step_by(most_rows).zip(sums.chunks_mut(most_rows * width)) {
                if observer.is_cancelled() {
                    return;
                }
                let rows = sums.len() / width;
                let ends = flight.fly(self, roots, keys, first..first + rows);
                for (tree, ends) in (first_tree..).zip(ends.chunks(rows)) {
                    let sums = &mut sums[combination.score_of(tree)..];
                    let tied =
                        self.add_leaves((tree, &trees[tree]), ends, sums, width, &mut undecided);
                    if !tied.is_empty() {
                        trees[tree].add_answers(
                            |row, column| value_of(first + row, column),
                            tied,
                            width,
                            sums,
                        );
                    }
                }
            }
        }
    }

    /// Adds the answers of some of a tree's leaves to every `width`th of the `sums`, and returns the
    /// rows that are `undecided`.
    #[inline(always)]
    fn add_leaves<'a>(
        &self,
        (tree, nodes): (usize, &Nodes),
        ends: &[u32],
        sums: &mut [f64],
        width: usize,
        undecided: &'a mut [usize; FLIGHT],
    ) -> &'a [usize] {
        let (hops, has_numbers, mut count) = (&self.hops[..], self.has_numbers, 0);
        for (row, &end) in ends.iter().enumerate() {
            match (hops[end as usize].limit - STORED) as usize {
                0 if end == UNDECIDED => (undecided[count], count) = (row, count + 1),
                // Where there are no numbers, a node has its stored place.
                0 => {
                    if width >= LEAST_FETCHED
                        && let Some(later) = ends.get(row + ROWS_AHEAD)
                    {
                        nodes.fetch_value(later.wrapping_sub(self.roots[tree]) as usize);
                    }
                    let leaf = (end - self.roots[tree]) as usize;
                    nodes.add_answer_from(leaf, |_| f64::NAN, &mut sums[row * width..]);
                }
                above if has_numbers => sums[row * width] += hops[end as usize + above].number(),
                above => sums[row * width + above - 1] += 1.0,
            }
        }
        &undecided[..count]
    }
}
