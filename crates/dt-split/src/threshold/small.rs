//! Several columns of a small node at once, one in each lane of a vector.
//!
//! Most nodes are small, and there a column's fixed costs and mispredicted branches outweigh its
//! rows. A group shares them: it is sorted, summed and scored without looking at the data.

use dt_core::Missing;

use super::{CACHED_SLOTS, Path};
use crate::buffer::Buffer;
use crate::finding::Shape;
use crate::kernels::each;
use crate::kernels::isa::vectorised;
use crate::kernels::network::{self, MOST_ROWS};
use crate::ranks::{Strided, with_ranks};
use crate::scan::{Cut, Scan};
use crate::search::{Context, Standings};

/// The columns in a group.
const WIDTH: usize = 8;
/// A word holds a rank above a row's position, and is not negative.
const POSITION_BITS: u32 = MOST_ROWS.ilog2();
const MOST_RANKS: u32 = 1 << (31 - POSITION_BITS);
/// Up to this many rows a group beats even a column's short histogram.
const ALWAYS_ROWS: usize = 32;
/// Above this many, the network's n·log²n loses to the other paths.
const AT_MOST_ROWS: usize = 128;

#[derive(Debug)]
pub(crate) struct Group {
    /// The turn and number of each column so far.
    columns: Vec<(usize, usize)>,
    has_gaps: bool,
    words: Box<[[i32; WIDTH]; MOST_ROWS]>,
    sums: Sums,
}

#[derive(Debug, Default)]
struct Sums {
    /// By position: each row's weight above its label, then what it adds to each slot that is
    /// not a class's.
    tables: Vec<[i64; MOST_ROWS]>,
    tables_are_current: bool,
    /// The weights and labels in sorted order.
    sorted: Buffer<i64>,
    /// The sums left of each cut: by slot, then cut, then column.
    left: Buffer<i64>,
    /// The scores with missing rows on the right, and on the left.
    scores: [Buffer<f64>; 2],
}

impl Default for Group {
    fn default() -> Self {
        let words = Box::new([[0; WIDTH]; MOST_ROWS]);
        Self { columns: Vec::new(), has_gaps: false, words, sums: Sums::default() }
    }
}

impl Group {
    /// Whether this is the path for a column.
    #[inline]
    pub(crate) fn suits(at: &Context<'_>, column: usize) -> bool {
        let (rules, column) = (at.rules, at.table.column(column));
        let (rows, slots) = (at.node.len(), at.node.lanes().slots);
        let is_cheapest = || {
            rows <= ALWAYS_ROWS
                || (rows <= AT_MOST_ROWS
                    && column.distinct as usize > rows / 2
                    && rows * slots <= CACHED_SLOTS)
        };
        rows <= MOST_ROWS
            && at.is_sum
            && !(rules.random || rules.multi_interval || column.is_categorical)
            && !(column.has_gaps && rules.is_fractional())
            && column.distinct < MOST_RANKS
            && rules.path.map_or_else(is_cheapest, |path| path == Path::Small)
    }

    /// Readies the group for another node.
    pub(crate) fn reset(&mut self) {
        self.sums.tables_are_current = false;
    }

    /// The tiniest nodes mostly have a perfect split among their first columns.
    pub(crate) fn is_full(&self, at: &Context<'_>) -> bool {
        self.columns.len() == WIDTH || (at.node.len() == 2 && self.columns.len() == 1)
    }

    /// Takes a column in, unless it is constant in the node.
    #[inline]
    pub(crate) fn add(&mut self, at: &Context<'_>, turn: usize, column: usize) -> bool {
        let (rows, lane) = (&at.node.rows, self.columns.len() % WIDTH);
        let Strided { ranks, start, stride } = at.table.ranks(column, rows.len());
        let (mut any, mut all) = (0, u32::MAX);
        with_ranks!(ranks, |ranks| {
            let ranks = rows.read([&ranks[start..]], stride);
            for (position, (words, [rank])) in self.words.iter_mut().zip(ranks).enumerate() {
                (any, all) = (any | rank, all & rank);
                let word = (rank << POSITION_BITS | position as u32) as i32;
                // The lanes that no column takes repeat the first.
                if lane == 0 { *words = [word; WIDTH] } else { words[lane] = word }
            }
        });
        if any != all {
            self.columns.push((turn, column));
            self.has_gaps |= at.table.column(column).has_gaps;
        }
        any != all
    }

    /// Enters the best cut of each column that could win, and empties the group.
    pub(crate) fn search(&mut self, at: &Context<'_>, scan: &mut Scan, standings: &mut Standings) {
        if self.columns.is_empty() {
            return;
        }
        let Self { columns, has_gaps, words, sums } = self;
        sums.fill_tables(at);
        // A forest's few columns often fill only half of the lanes.
        if columns.len() > WIDTH / 2 {
            vectorised!(sums.search::<WIDTH>(at, words, columns, *has_gaps, scan, standings));
        } else {
            vectorised!(
                sums.search::<{ WIDTH / 2 }>(at, words, columns, *has_gaps, scan, standings)
            );
        }
        columns.clear();
        *has_gaps = false;
    }
}

#[inline(always)]
fn rank(word: i32) -> u32 {
    word as u32 >> POSITION_BITS
}

impl Sums {
    fn fill_tables(&mut self, at: &Context<'_>) {
        if std::mem::replace(&mut self.tables_are_current, true) {
            return;
        }
        let lanes = at.node.lanes();
        let dense = lanes.slots - lanes.class_slots;
        if self.tables.len() <= dense {
            self.tables.resize(1 + dense, [0; MOST_ROWS]);
        }
        if lanes.class_slots > 0 {
            let rows = at.node.labels.iter().zip(lanes.weights.iter());
            for (entry, (&label, weight)) in self.tables[0].iter_mut().zip(rows) {
                *entry = weight << POSITION_BITS | i64::from(label);
            }
        }
        for (slot, table) in self.tables[1..=dense].iter_mut().enumerate() {
            for (position, entry) in table[..at.node.len()].iter_mut().enumerate() {
                *entry = lanes.dense[position * dense + slot];
            }
        }
    }

    /// Searches the first `W` lanes.
    #[inline(always)]
    fn search<const W: usize>(
        &mut self,
        at: &Context<'_>,
        words: &mut [[i32; WIDTH]; MOST_ROWS],
        columns: &[(usize, usize)],
        has_gaps: bool,
        scan: &mut Scan,
        standings: &mut Standings,
    ) {
        let rows = at.node.len();
        network::sort::<W, WIDTH>(words, rows);
        let words = &words[..rows];
        self.sum::<W>(at, &words[..rows - 1]);
        let mut best = self.score::<W>(at, words, 0, scan);

        // Missing rows sort last, so the cuts above have them on the right.
        let mut known = [rows; W];
        let mut gap_weights = [0.0; W];
        if has_gaps {
            for lane in 0..W {
                let gap = at.table.column(columns.get(lane).unwrap_or(&columns[0]).1).distinct;
                known[lane] -=
                    words.iter().rev().take_while(|words| rank(words[lane]) == gap).count();
            }
        }
        let has_gaps = known != [rows; W];
        if has_gaps {
            gap_weights = self.move_gaps_left(at, known);
            let on_left = self.score::<W>(at, words, 1, scan);
            (0..W).for_each(|lane| best[lane] = best[lane].max(on_left[lane]));
        }

        if !at.charges_thresholds {
            standings.raise_floor(at, best.into_iter().fold(f64::NEG_INFINITY, f64::max));
        }
        for (lane, &(turn, column)) in columns.iter().enumerate() {
            if best[lane] < standings.floor.max(f64::MIN) {
                continue;
            }
            let is_tied = |side: usize, cut: usize| {
                self.scores[side][cut * W + lane] >= best[lane] - at.cut_margin
            };
            let cut = (0..rows - 1)
                .find(|&cut| is_tied(0, cut) || (has_gaps && is_tied(1, cut)))
                .unwrap_or(0);
            let side = usize::from(!is_tied(0, cut));
            let left =
                self.weight::<W>(at, cut, lane) - if side == 0 { gap_weights[lane] } else { 0.0 };
            let cut = Cut {
                key: rank(words[cut][lane]),
                missing: (known[lane] < rows).then_some([Missing::Right, Missing::Left][side]),
                score: self.scores[side][cut * W + lane],
                weights: [left, at.weight - left, 0.0],
            };
            let legal = || {
                self.scores[0][lane..].iter().step_by(W).filter(|&&score| score > f64::NEG_INFINITY)
            };
            let charge = at.charges_thresholds.then(|| at.charge(legal().count()));
            standings.enter(at, turn, column, cut.score, charge, Shape::Threshold(cut, None));
        }
    }

    /// Writes the sums left of the cut after each of these sorted rows.
    #[inline(always)]
    fn sum<const W: usize>(&mut self, at: &Context<'_>, words: &[[i32; WIDTH]]) {
        let (lanes, cuts) = (at.node.lanes(), words.len());
        let look_up = |table: &[i64; MOST_ROWS], words: &[i32; WIDTH]| {
            each::<_, W>(|lane| table[usize::from(words[lane] as u8)])
        };
        let left = self.left.room(lanes.slots * cuts * W).as_chunks_mut::<W>().0;
        let sorted = self.sorted.room(cuts * W).as_chunks_mut::<W>().0;
        if lanes.class_slots > 0 {
            for (entries, words) in sorted.iter_mut().zip(words) {
                *entries = look_up(&self.tables[0], words);
            }
        }
        for slot in 0..lanes.slots {
            let left = &mut left[slot * cuts..][..cuts];
            if slot < lanes.class_slots {
                let share = |entry: i64| {
                    entry >> POSITION_BITS
                        & -i64::from(entry & (MOST_ROWS as i64 - 1) == slot as i64)
                };
                accumulate(left, sorted.iter().map(|entries| each(|lane| share(entries[lane]))));
            } else if slot == 0 && lanes.unit_weights {
                accumulate(left, std::iter::repeat([1; W]));
            } else {
                let table = &self.tables[1 + slot - lanes.class_slots];
                accumulate(left, words.iter().map(|words| look_up(table, words)));
            }
        }
    }

    /// Scores the cuts between unequal ranks, and returns each column's best.
    #[inline(always)]
    fn score<const W: usize>(
        &mut self,
        at: &Context<'_>,
        words: &[[i32; WIDTH]],
        side: usize,
        scan: &mut Scan,
    ) -> [f64; W] {
        let stride = (words.len() - 1) * W;
        let scores = self.scores[side].room(stride);
        at.score(&at.cuts(&self.left, stride), scores);
        let (mut best, mut nan) = ([f64::NEG_INFINITY; W], [0u64; W]);
        for (scores, (lower, upper)) in
            scores.as_chunks_mut::<W>().0.iter_mut().zip(words.iter().zip(&words[1..]))
        {
            let mut masked = *scores;
            for lane in 0..W {
                masked[lane] = if rank(lower[lane] ^ upper[lane]) == 0 {
                    f64::NEG_INFINITY
                } else {
                    masked[lane]
                };
                best[lane] = if masked[lane] > best[lane] { masked[lane] } else { best[lane] };
                nan[lane] |= if masked[lane].is_nan() { u64::MAX } else { 0 };
            }
            *scores = masked;
        }
        scan.met_nan |= nan.into_iter().fold(0, |any, nan| any | nan) != 0;
        best
    }

    /// Adds each column's missing rows to the left of its cuts, and returns their weights. From
    /// its last `known` row on, that leaves no weight on the right, which rules the cut out.
    #[inline(always)]
    fn move_gaps_left<const W: usize>(&mut self, at: &Context<'_>, known: [usize; W]) -> [f64; W] {
        let (lanes, cuts) = (at.node.lanes(), at.node.len() - 1);
        let mut weights = [0; W];
        let slots = self.left.as_chunks_mut::<W>().0.chunks_exact_mut(cuts).zip(lanes.total.iter());
        for (slot, (left, total)) in slots.enumerate() {
            let gaps: [i64; W] = each(|lane| {
                left.get(known[lane].wrapping_sub(1)).map_or(0, |sums| total - sums[lane])
            });
            left.iter_mut().for_each(|sums| *sums = add(*sums, gaps));
            if slot < lanes.weight_slots() {
                weights = add(weights, gaps);
            }
        }
        each(|lane| lanes.grids[0].decode(weights[lane]))
    }

    #[inline(always)]
    fn weight<const W: usize>(&self, at: &Context<'_>, cut: usize, lane: usize) -> f64 {
        let (lanes, stride) = (at.node.lanes(), (at.node.len() - 1) * W);
        lanes.grids[0].decode(
            (0..lanes.weight_slots()).map(|slot| self.left[slot * stride + cut * W + lane]).sum(),
        )
    }
}

#[inline(always)]
fn add<const W: usize>(a: [i64; W], b: [i64; W]) -> [i64; W] {
    each(|lane| a[lane] + b[lane])
}

#[inline(always)]
fn accumulate<const W: usize>(left: &mut [[i64; W]], rows: impl Iterator<Item = [i64; W]>) {
    let mut sums = [0; W];
    for (left, row) in left.iter_mut().zip(rows) {
        sums = add(sums, row);
        *left = sums;
    }
}
