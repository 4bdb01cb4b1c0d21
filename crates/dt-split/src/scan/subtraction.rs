//! The histograms that a node keeps. At a split, the smaller child's are filled and the larger
//! child's are what is left. That is exact for class weights, which do not depend on the node.

use rayon::prelude::*;

use super::{GROUP, fill};
use crate::node::{Addends, Layout, Member, Node};
use crate::table::RankedTable;

/// The histograms of the numeric columns with the fewest values.
#[derive(Debug)]
pub(super) struct Histograms {
    /// From the last place backwards.
    pub(super) cells: Vec<Vec<f64>>,
    /// The layout of the node that they were made for, and the class of each of its labels.
    layout: Layout,
    classes: Vec<u32>,
}

impl Histograms {
    /// Fills those of the last `count` places with some of a node's members, whose addends these are.
    pub(super) fn new(
        node: &Node,
        table: &RankedTable,
        count: usize,
        rows: (&[Member], &Addends),
        in_parallel: bool,
    ) -> Self {
        let classes = node.class_totals().map(|(class, _)| class).collect();
        let mut new = Self { cells: vec![Vec::new(); count], layout: node.layout, classes };
        new.add(table, rows, in_parallel);
        new
    }

    fn add(
        &mut self,
        table: &RankedTable,
        (members, addends): (&[Member], &Addends),
        in_parallel: bool,
    ) {
        let columns = Vec::from_iter(table.numeric().iter().rev().copied().take(self.cells.len()));
        let fill = |(cells, columns)| fill(table, columns, (members, addends, &self.layout), cells);
        if in_parallel {
            self.cells.par_chunks_mut(GROUP).zip(columns.par_chunks(GROUP)).for_each(fill);
        } else {
            self.cells.chunks_mut(GROUP).zip(columns.chunks(GROUP)).for_each(fill);
        }
    }

    /// Takes out the members that move from the `node` to its smaller child. Returns their own
    /// histograms of the last `count` places, if that is any.
    pub(super) fn split_off(
        &mut self,
        node: &Node,
        table: &RankedTable,
        moved: &[Member],
        count: usize,
        in_parallel: bool,
    ) -> Option<Box<Self>> {
        let mut addends = Addends::default();
        addends.encode_classes(node, moved, if count == 0 { -1.0 } else { 1.0 });
        if count == 0 {
            self.add(table, (moved, &addends), in_parallel);
            return None;
        }
        let own = Self::new(node, table, self.cells.len(), (moved, &addends), in_parallel);
        for (all, own) in self.cells.iter_mut().zip(&own.cells) {
            all.iter_mut().zip(own).for_each(|(all, own)| *all -= own);
        }
        Some(Box::new(own))
    }

    /// Cuts them down to the last `count` places and to the classes of a child, unless that needs
    /// more places or has a finer grid.
    pub(super) fn narrow(&mut self, child: &Node, count: usize) -> bool {
        if self.cells.len() < count || self.layout.grid != child.layout.grid {
            return false;
        }
        self.cells.truncate(count);
        if child.class_totals().len() < self.classes.len() {
            let classes = Vec::from_iter(child.class_totals().map(|(class, _)| class));
            let labels = Vec::from_iter(
                classes.iter().map(|it| self.classes.partition_point(|old| old < it)),
            );
            let (old, new) = (self.layout.slots, child.layout.slots);
            for cells in &mut self.cells {
                let ranks = cells.len() / old;
                for rank in 0..ranks {
                    for slot in 0..new {
                        cells[rank * new + slot] =
                            labels.get(slot).map_or(0.0, |label| cells[rank * old + label]);
                    }
                }
                cells.truncate(ranks * new);
            }
            (self.layout, self.classes) = (child.layout, classes);
        }
        true
    }
}
