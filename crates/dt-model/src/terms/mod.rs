//! A model as a sum of *terms*, each a table over one column or two.
//!
//! A tree is its mean, and a step for each branch from the mean above to the mean below. A step depends on
//! the columns that its path has tested so far, and goes to their table. So every table has a mean of 0,
//! and a pair's holds only what its trees have not said of one column alone.

mod axis;

use std::collections::{BTreeMap, BTreeSet};

use dt_core::internal::parallel::*;
use dt_core::{Condition, Dataset, Error, Result, Route};

use crate::words::list;
use crate::{Model, Node, Nodes};
pub use axis::Axis;

/// More cells would be no table for anybody to read.
const MOST_CELLS: usize = 1 << 20;

/// One table. The cells of its last axis are neighbours.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Term {
    pub axes: Vec<Axis>,
    /// For each cell in turn, what it adds to each score.
    pub points: Vec<f64>,
}

impl Term {
    pub fn cells(&self) -> usize {
        self.axes.iter().fold(1, |cells, axis| cells.saturating_mul(axis.cells()))
    }
}

/// They are in the order of their columns.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Terms {
    pub terms: Vec<Term>,
    /// What every row starts from, for each score.
    pub base: Vec<f64>,
}

/// The branches that lead to a node.
type Path = [(Condition, usize)];

impl Model {
    /// # Errors
    /// If a path tests more than two columns, a row can take several branches, or the tables are too large.
    #[doc(hidden)]
    pub fn terms(&self) -> Result<Terms> {
        let (mut terms, combination) = (self.empty_terms()?, self.combination());
        let width = if self.start.is_empty() { self.width } else { self.start.len() };
        terms.values_mut().for_each(|term| term.points = vec![0.0; term.cells() * width]);
        let mut base = vec![0.0; width];
        for (tree, nodes) in self.trees().iter().enumerate() {
            let means = means(nodes, combination.score_of(tree), width);
            base.iter_mut().zip(&means[0]).for_each(|(sum, mean)| *sum += mean);
            self.for_each_branch(nodes, |columns, path, [above, below]| {
                let Some(term) = terms.get_mut(columns) else { return };
                let [above, below] = [above, below].map(|node| &means[node.id().index()]);
                let step = Vec::from_iter(
                    below.iter().zip(above).map(|(to, from)| (to - from) / combination.divisor),
                );
                let cells = term.axes.iter().fold(vec![0], |cells, axis| {
                    let own = axis.passing(path, self.schema());
                    cells
                        .iter()
                        .flat_map(|cell| own.iter().map(move |it| cell * axis.cells() + it))
                        .collect()
                });
                for cell in cells {
                    term.points[cell * width..]
                        .iter_mut()
                        .zip(&step)
                        .for_each(|(sum, step)| *sum += step);
                }
            })?;
        }
        combination.scores(&mut base);
        Ok(Terms { terms: terms.into_values().collect(), base })
    }

    /// The weight of the rows of `data` in each cell of each of the [terms](Self::terms).
    ///
    /// # Errors
    /// As that, and as [`bind`](Self::bind).
    #[doc(hidden)]
    pub fn cell_weights(&self, data: &Dataset) -> Result<Vec<Vec<f64>>> {
        let (terms, table) = (Vec::from_iter(self.empty_terms()?.into_values()), self.bind(data)?);
        // Each row is placed once for each column, among the thresholds of all its tables.
        let mut finest = BTreeMap::new();
        for axis in terms.iter().flat_map(|term| &term.axes) {
            let all =
                finest.entry(axis.column).or_insert_with(|| Axis::new(axis.column, self.schema()));
            all.thresholds.extend(&axis.thresholds);
        }
        let place = |(column, mut axis): (usize, Axis)| {
            axis.sort();
            let places = (0..data.rows()).map(|row| axis.cell_of(table.value(row, column)) as u32);
            (column, (Vec::from_iter(places), axis))
        };
        let finest: BTreeMap<_, _> = finest.into_par_iter().map(place).collect();
        let count = |term: &Term| {
            let mut cells = vec![0; data.rows()];
            for axis in &term.axes {
                let ((places, fine), size) = (&finest[&axis.column], axis.cells() as u32);
                let own = Vec::from_iter(
                    (0..fine.cells()).map(|it| axis.cell_of(fine.value_in(it)) as u32),
                );
                cells
                    .iter_mut()
                    .zip(places)
                    .for_each(|(cell, &it)| *cell = *cell * size + own[it as usize]);
            }
            let mut weights = vec![0.0; term.cells()];
            (0..).zip(cells).for_each(|(row, cell)| weights[cell as usize] += data.weight(row));
            weights
        };
        Ok(terms.par_iter().map(count).collect())
    }

    /// The terms without their points, by their columns.
    fn empty_terms(&self) -> Result<BTreeMap<BTreeSet<usize>, Term>> {
        let mut terms = BTreeMap::new();
        for nodes in self.trees() {
            self.for_each_branch(nodes, |columns, path, _| {
                let term = terms.entry(columns.clone()).or_insert_with(|| Term {
                    axes: columns.iter().map(|&it| Axis::new(it, self.schema())).collect(),
                    points: Vec::new(),
                });
                term.axes
                    .iter_mut()
                    .for_each(|axis| path.iter().for_each(|(test, _)| axis.note(test)));
            })?;
        }
        terms.values_mut().flat_map(|term| &mut term.axes).for_each(Axis::sort);
        let cells = terms.values().map(Term::cells).fold(0, usize::saturating_add);
        Error::check_limit(
            "cells of a rating table",
            cells.saturating_mul(self.width),
            MOST_CELLS,
        )?;
        Ok(terms)
    }

    /// Shows `visit` the columns and the path down to the end of each branch, and the nodes at both its ends.
    fn for_each_branch<'a>(
        &self,
        nodes: &'a Nodes,
        mut visit: impl FnMut(&BTreeSet<usize>, &Path, [Node<'a>; 2]),
    ) -> Result<()> {
        let below = |node: Node<'a>, depth| {
            (0..node.children().len()).map(move |branch| (node, branch, depth))
        };
        let (mut path, mut pending) = (Vec::new(), Vec::from_iter(below(nodes.root(), 0)));
        while let Some((parent, branch, depth)) = pending.pop() {
            let Some(test) = parent.condition().filter(|it| it.route(f64::NAN) != Route::All)
            else {
                return Err(Error::Unsuitable(
                    "a rating table cannot hold the splits of ID3 and C4.5".into(),
                ));
            };
            path.truncate(depth);
            path.push((test.into_owned(), branch));
            let columns = BTreeSet::from_iter(
                path.iter().map(|it| Axis::column_for(it.0.column(), self.schema())),
            );
            if columns.len() > 2 {
                let names = list(
                    columns
                        .iter()
                        .map(|&it| format!("{:?}", self.schema().all_fields()[it].name())),
                );
                return Err(Error::Unsuitable(format!(
                    "a rating table holds interactions of two columns at most, and a tree has one of {names}; \
                     boost with no interactions, or with those of pairs"
                )));
            }
            visit(&columns, &path, [parent, parent.child(branch)]);
            pending.extend(below(parent.child(branch), depth + 1));
        }
        Ok(())
    }
}

/// For each node, the mean of its leaves for each of so many scores. Its numbers start at the `first`.
fn means(nodes: &Nodes, first: usize, width: usize) -> Vec<Vec<f64>> {
    let mut means = vec![vec![0.0; width]; nodes.count()];
    for node in nodes.iter().rev() {
        let mut own = std::mem::take(&mut means[node.id().index()]);
        for (child, share) in node.shares() {
            own.iter_mut()
                .zip(&means[child.id().index()])
                .for_each(|(sum, mean)| *sum += share * mean);
        }
        if node.is_leaf() {
            own[first..]
                .iter_mut()
                .zip(node.number().iter().chain(node.vector()))
                .for_each(|(to, from)| *to = *from);
            node.class_totals()
                .iter()
                .for_each(|it| own[it.class as usize] = it.weight / node.weight());
        }
        means[node.id().index()] = own;
    }
    means
}
