//! Adds a node's rows into cells: the inner loop of every path but the small one.

use super::{Lanes, Node};

impl Node {
    /// Adds each row to a cell in each of some columns. `cells_of_row` has the cells' numbers in
    /// the rows' order.
    #[inline(always)]
    pub(crate) fn add_rows<const COLUMNS: usize>(
        &self,
        cells: &mut [i64],
        cells_of_row: impl Iterator<Item = [usize; COLUMNS]>,
    ) {
        let Lanes { slots, class_slots, ref weights, ref dense, .. } = self.lanes;
        let classes = self.labels.iter().zip(weights.iter());
        match (class_slots, slots) {
            (2, 2) => add_classes(cells, 2, cells_of_row.zip(classes)),
            _ if class_slots == slots => add_classes(cells, slots, cells_of_row.zip(classes)),
            (0, 2) => {
                let cells = cells.as_chunks_mut::<2>().0;
                for (numbers, &shares) in cells_of_row.zip(dense.as_chunks::<2>().0) {
                    for cell in numbers {
                        cells[cell] = [cells[cell][0] + shares[0], cells[cell][1] + shares[1]];
                    }
                }
            }
            _ => {
                let pairs = |(numbers, at): ([usize; COLUMNS], _)| numbers.map(|cell| (cell, at));
                self.add_picked(cells, cells_of_row.zip(0..).flat_map(pairs));
            }
        }
    }

    /// Adds some of the rows, given as pairs of a cell's number and a row's position.
    #[inline(always)]
    pub(crate) fn add_picked(&self, cells: &mut [i64], rows: impl Iterator<Item = (usize, usize)>) {
        let Lanes { slots, class_slots, ref weights, ref dense, .. } = self.lanes;
        let (labels, weights, dense) = (&self.labels[..], &weights[..], &dense[..]);
        match (class_slots, slots - class_slots) {
            (1.., 0) => {
                rows.for_each(|(cell, at)| cells[cell * slots + labels[at] as usize] += weights[at])
            }
            (1.., _) => rows.for_each(|(cell, at)| {
                cells[cell * slots + labels[at] as usize] += weights[at];
                cells[cell * slots + class_slots] += 1;
            }),
            (0, 2) => add_dense(cells, dense, 2, rows),
            (0, 3) => add_dense(cells, dense, 3, rows),
            (0, _) => add_dense(cells, dense, slots, rows),
        }
    }
}

#[inline(always)]
fn add_classes<'a, const COLUMNS: usize>(
    cells: &mut [i64],
    slots: usize,
    rows: impl Iterator<Item = ([usize; COLUMNS], (&'a u32, &'a i64))>,
) {
    for (numbers, (&label, &weight)) in rows {
        for cell in numbers {
            cells[cell * slots + label as usize] += weight;
        }
    }
}

#[inline(always)]
fn add_dense(
    cells: &mut [i64],
    dense: &[i64],
    slots: usize,
    rows: impl Iterator<Item = (usize, usize)>,
) {
    for (cell, at) in rows {
        let (sums, shares) = (&mut cells[cell * slots..][..slots], &dense[at * slots..][..slots]);
        sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
    }
}
