//! The histograms that a node keeps. At a split, the smaller child's are filled and the larger
//! child's are what is left. That is exact for class weights, which do not depend on the node.

use rayon::prelude::*;

use super::histogram::fill_column;
use crate::kernels::{Pair, subtract};
use crate::member::Member;
use crate::node::{Form, Histograms, Node};
use crate::table::RankedTable;

/// With more slots than this, the histograms of all the nodes that wait would take too much memory.
const MOST_HANDED: usize = 1 << 17;

/// Some members of a node, with their addends.
type Rows<'a> = (&'a [Member], &'a [Pair]);

impl Histograms {
    /// Fills those of the last `count` places with some rows of a node.
    pub(super) fn new(
        node: &Node,
        table: &RankedTable,
        count: usize,
        rows: Rows<'_>,
        in_parallel: bool,
    ) -> Self {
        let cells = vec![0; table.cells_of_last(count) * node.layout.slots];
        let classes = node.class_totals().map(|(class, _)| class).collect();
        let mut new = Self { cells, count, layout: node.layout, classes };
        new.add(table, rows, in_parallel);
        new
    }

    fn add(&mut self, table: &RankedTable, rows: Rows<'_>, in_parallel: bool) {
        let mut rest = &mut self.cells[..];
        let columns = table.numeric.iter().rev().take(self.count).filter_map(|&column| {
            let slots = table.column(column).cells() * self.layout.slots;
            table.strided(column, rows.0.len()).zip(rest.split_off_mut(..slots))
        });
        let add = |(ranks, cells)| fill_column(ranks, rows, &self.layout, cells);
        if in_parallel {
            Vec::from_iter(columns).into_par_iter().for_each(add);
        } else {
            columns.for_each(add);
        }
    }

    /// Takes out the members that move from the `node` to its smaller child. Returns their own
    /// histograms, if that child `keeps` any and they are small.
    pub(super) fn split_off(
        &mut self,
        node: &Node,
        table: &RankedTable,
        moved: &[Member],
        keeps: bool,
        in_parallel: bool,
    ) -> Option<Box<Self>> {
        let mut addends = vec![[0; 2]; moved.len()];
        node.encode_classes(moved, &mut addends);
        if !keeps || self.cells.len() > MOST_HANDED {
            let sign = if node.layout.form == Form::Classes { 1 } else { -1 };
            addends.iter_mut().for_each(|addend| *addend = [-addend[0], sign * addend[1]]);
            self.add(table, (moved, &addends), in_parallel);
            return None;
        }
        let own = Self::new(node, table, self.count, (moved, &addends), in_parallel);
        subtract(&mut self.cells, &own.cells);
        Some(Box::new(own))
    }

    /// Cuts them down to the last `count` places and to the classes of a child, unless that needs
    /// more places, or has another form or grid.
    pub(super) fn narrow(&mut self, child: &Node, table: &RankedTable, count: usize) -> bool {
        let (old, new, cells) = (self.layout, child.layout, table.cells_of_last(count));
        if self.count < count || (old.form, old.grid) != (new.form, new.grid) {
            return false;
        }
        if child.class_totals().len() < self.classes.len() {
            let classes = Vec::from_iter(child.class_totals().map(|(class, _)| class));
            let label = |class: &u32| self.classes.partition_point(|old| old < class);
            let labels = Vec::from_iter(classes.iter().map(label));
            let mut own = vec![0; new.slots];
            for cell in 0..cells {
                let all = &self.cells[cell * old.slots..][..old.slots];
                own.iter_mut().zip(&labels).for_each(|(own, &label)| *own = all[label]);
                self.cells[cell * new.slots..][..new.slots].copy_from_slice(&own);
            }
            (self.layout, self.classes) = (new, classes);
        }
        self.cells.truncate(cells * new.slots);
        self.count = count;
        true
    }
}
