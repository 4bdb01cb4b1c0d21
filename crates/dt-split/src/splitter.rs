use dt_core::{Condition, Dataset, Error, Result};

use crate::best::Turn;
use crate::column::Workspace;
use crate::member::Member;
use crate::node::{Node, NodeRows};
use crate::objective::{Criterion, Objective};
use crate::rules::{Algorithm, Rules};
use crate::search::Search;
use crate::table::RankedTable;

/// Finds the best split of any rows of one dataset.
#[derive(Debug)]
pub struct Splitter {
    data: Dataset,
    table: RankedTable,
    criterion: Criterion,
    rules: Rules,
}

impl Splitter {
    /// Sorts the columns of the dataset.
    ///
    /// # Errors
    /// If the algorithm or the criterion does not suit the target.
    pub fn new(
        data: &Dataset,
        algorithm: Algorithm,
        criterion: impl Into<Criterion>,
    ) -> Result<Self> {
        let (criterion, rules) = (criterion.into(), Rules::new(algorithm));
        data.check_one_target("a splitter")?;
        let criterion = criterion.suited_to(data)?;
        Search::check(data, &criterion, &rules)?;
        let table = RankedTable::new(data.table(), |row| data.weight(row) > 0.0)?;
        Ok(Self { data: data.clone(), table, criterion, rules })
    }

    /// Rules out splits with less than this in a branch: rows in CART, and weight in ID3. In
    /// C4.5 it is the weight that two branches must have, 2 by default.
    #[must_use]
    #[doc(hidden)]
    pub fn min_samples_leaf(mut self, least: usize) -> Self {
        self.rules = self.rules.with_least_leaf(least.max(1));
        self
    }

    /// The best split of the rows at these indices, even if it gains nothing. `None` if their
    /// targets are all equal, or no split is legal.
    ///
    /// # Errors
    /// If there is no such row, no row has weight, or the criterion scores a split as NaN.
    pub fn best_split(&self, rows: &[usize]) -> Result<Option<Split>> {
        self.best_among(rows, 0..self.data.table().width())
    }

    /// As [`best_split`](Self::best_split), on one column.
    ///
    /// # Errors
    /// Also if there is no such column.
    pub fn best_split_on(&self, column: usize, rows: &[usize]) -> Result<Option<Split>> {
        if column >= self.data.table().width() {
            return Err(Error::Unsuitable(format!("there is no column at index {column}")));
        }
        self.best_among(rows, column..column + 1)
    }

    fn best_among(&self, rows: &[usize], columns: std::ops::Range<usize>) -> Result<Option<Split>> {
        let data = &self.data;
        if let Some(row) = rows.iter().find(|&&row| row >= data.rows()) {
            return Err(Error::Unsuitable(format!("there is no row at index {row}")));
        }
        let members = rows.iter().map(|&row| Member::new(data, row, data.weight(row)));
        let members: Vec<Member> = members.filter(|member| member.weight > 0.0).collect();
        if members.is_empty() {
            return Err(Error::NoRows);
        }
        let objective = Objective::new(data, &self.criterion);
        let search = Search::new(&self.table, objective, self.rules, usize::MAX).alone();
        let (node, work) = (&mut Node::default(), &mut Workspace::default());
        node.load(&search.objective, NodeRows::of(members))?;
        if node.is_pure {
            return Ok(None);
        }
        let columns =
            self.table.columns_before(columns.start)..self.table.columns_before(columns.end);
        Ok(search.best_split(node, Turn::in_order(columns), 0, false, work)?.map(|winner| {
            let condition = search.divide(node, winner, false, work, |_, _| ());
            Split { condition, score: winner.score, gain: winner.gain }
        }))
    }
}

/// The best split of some rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub(crate) condition: Condition,
    score: f64,
    gain: f64,
}

impl Split {
    /// The test.
    pub fn condition(&self) -> &Condition {
        &self.condition
    }

    /// The score that the criterion chose it by, such as a gain ratio.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The split's own score: for the built-in criteria, the decrease in impurity.
    pub fn gain(&self) -> f64 {
        self.gain
    }
}
