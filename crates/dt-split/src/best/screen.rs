//! Finds an upper bound on the score of each cut. It is never below the score, so passing over the
//! cuts whose bound is too low changes no tree.

use std::ops::Range;

use super::boxes;
use super::cut::Cut;
use super::goal::Goal;
use super::scope::{MOST_SCORED, MOST_SCREENED, Scope};
use crate::kernels::bound::{self, Eight};
use crate::kernels::isa::Isa;
use crate::kernels::walk::{self, Classes, Points};
use crate::kernels::{Pair, entry};
use crate::node::{Form, Node};
use crate::scan::Scan;

/// The cuts that wait, of one scan or several.
#[derive(Debug)]
pub(super) struct Screen {
    /// For each cut: its [point](bound::of_points), its mark and its bound.
    points: [Pair; MOST_SCREENED],
    marks: [u32; MOST_SCREENED + 8],
    bounds: [Eight; MOST_SCREENED / 8],
    pub(super) count: usize,
    /// For each walk along a scan, its first point and first cut.
    walks: Vec<(usize, Cut)>,
}

impl Default for Screen {
    fn default() -> Self {
        let (points, marks, bounds) = ([[0; 2]; _], [0; _], [[0; 8]; _]);
        Self { points, marks, bounds, count: 0, walks: Vec::new() }
    }
}

impl Screen {
    /// Takes as many of the `cuts` as fit, and returns their steps and their places.
    #[inline(always)]
    fn take(&mut self, cuts: &mut Range<usize>, first: Cut) -> [Range<usize>; 2] {
        let steps = cuts.start..cuts.end.min(cuts.start + MOST_SCREENED - self.count);
        let room = self.count..self.count + steps.len();
        self.walks.push((self.count, first.at(steps.start, 0)));
        (self.count, cuts.start) = (room.end, steps.end);
        [steps, room]
    }

    /// Takes cuts whose cells are pairs, from the point `left`, and returns the point after them.
    #[inline(always)]
    pub(super) fn take_pairs(
        &mut self,
        node: &Node,
        scan: Scan<'_>,
        cuts: &mut Range<usize>,
        left: Pair,
        first: Cut,
    ) -> Pair {
        let [steps, room] = self.take(cuts, first);
        let (rank, out) =
            (steps.start as u32, (&mut self.points[room.clone()], &mut self.marks[room]));
        match scan {
            Scan::List(entries) => walk::list_of_pairs(&entries[steps], &node.addends, left, out),
            Scan::Histogram(it) => {
                walk::histogram_of_pairs(it.cells(steps).as_chunks().0, rank, left, out)
            }
        }
    }

    /// Takes cuts with longer cells, and adds their steps to `left`.
    #[inline(always)]
    pub(super) fn take_cells(
        &mut self,
        (node, classes): (&Node, &Classes),
        scan: Scan<'_>,
        cuts: &mut Range<usize>,
        left: &mut [i64],
        first: Cut,
    ) {
        let [steps, room] = self.take(cuts, first);
        let (rank, out) =
            (steps.start as u32, (&mut self.points[room.clone()], &mut self.marks[room]));
        match scan {
            _ if node.layout.form == Form::Lanes => {
                of_lanes(node, (scan, steps), classes, left, out);
            }
            Scan::Histogram(it) => {
                let cells = it.cells(steps);
                walk::histogram_of_classes(Isa::chosen(), cells, rank, classes, left, out);
            }
            Scan::List(entries) => {
                walk::list_of_classes(&entries[steps], &node.addends, classes, left, out);
            }
        }
    }

    /// Finds the bounds of the cuts, and returns the highest.
    #[inline(always)]
    pub(super) fn bound(&mut self, goal: &Goal<'_>, scope: &mut Scope) -> i32 {
        self.marks[self.count..][..8].fill(0);
        let (isa, bounds) = (Isa::chosen(), &mut self.bounds[..self.count.div_ceil(8)]);
        let points = (self.points.as_chunks().0, self.marks.as_chunks().0);
        let highest = match goal.node.layout.slots {
            3.. => bound::of_points::<true>(isa, points, &scope.gauge, bounds),
            _ => bound::of_points::<false>(isa, points, &scope.gauge, bounds),
        };
        if !scope.by_boxes {
            return highest;
        }
        let (all, mut end) = (bounds.as_flattened_mut(), self.count);
        for &(first, _) in self.walks.iter().rev() {
            boxes::tighten(goal, scope, &self.points[first..end], &mut all[first..end]);
            end = first;
        }
        all.iter().copied().fold(-1, i32::max)
    }

    pub(super) fn count_legal(&self, scope: &Scope) -> usize {
        let cuts = self.points.iter().zip(&self.marks).take(self.count);
        cuts.filter(|&(&point, &mark)| scope.is_legal(mark, bound::cell_of(point)[0])).count()
    }

    /// Those of a few `points` that are legal cuts, written to `room`.
    #[inline(always)]
    pub(super) fn legal<'a>(
        &self,
        points: Range<usize>,
        scope: &Scope,
        room: &'a mut [usize; MOST_SCORED],
    ) -> &'a [usize] {
        let mut count = 0;
        for point in points {
            room[count % MOST_SCORED] = point;
            count +=
                usize::from(scope.is_legal(self.marks[point % MOST_SCREENED], self.left(point)[0]));
        }
        &room[..count]
    }

    /// The cell on a point's left, if cells are pairs.
    #[inline(always)]
    pub(super) fn left(&self, point: usize) -> Pair {
        bound::cell_of(self.points[point % MOST_SCREENED])
    }

    /// A bit for each of 64 cuts, from the `first` on, whose bound is at least `floor`.
    #[inline(always)]
    pub(super) fn reaching(&self, first: usize, floor: i32) -> u64 {
        let eights = first / 8..self.count.div_ceil(8).min(first / 8 + 8);
        bound::reaching(Isa::chosen(), &self.bounds[eights], floor)
    }

    /// A cut, and if cells are pairs the one on its left. `walk` is moved up to the cut's own.
    #[inline(always)]
    pub(super) fn cut(&self, point: usize, walk: &mut usize) -> (Cut, Pair) {
        while self.walks.get(*walk + 1).is_some_and(|next| next.0 <= point) {
            *walk += 1;
        }
        let (start, first) = self.walks[*walk];
        (first.at(point - start, self.marks[point]), self.left(point))
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.count = 0;
        self.walks.clear();
    }
}

/// Walks some steps of a scan whose cells have several lanes.
fn of_lanes(
    node: &Node,
    (scan, steps): (Scan<'_>, Range<usize>),
    lanes: &Classes,
    left: &mut [i64],
    (points, marks): Points<'_>,
) {
    match scan {
        Scan::List(entries) => {
            marks.copy_from_slice(&entries[steps]);
            walk::of_lanes(
                marks.iter().map(|&it| node.cell(entry::position(it))),
                lanes,
                left,
                points,
            );
        }
        Scan::Histogram(histogram) => {
            let cells = histogram.cells(steps.clone()).chunks_exact(left.len());
            for ((mark, cell), rank) in marks.iter_mut().zip(cells.clone()).zip(steps) {
                *mark = rank as u32 | (entry::NEW * u32::from(cell[0] != 0));
            }
            walk::of_lanes(cells, lanes, left, points);
        }
    }
}
