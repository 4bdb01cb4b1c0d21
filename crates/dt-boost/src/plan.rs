//! A recipe on some rows, ready to run.

use std::sync::Arc;

use dt_core::{Derived, Result};
use dt_model::Link;
use dt_tree::internal::Thresholds;

use crate::derived::takes_statistics;
use crate::problem::Problem;
use crate::recipe::{Extras, Recipe};
use crate::search::{BinnedRules, BinnedTable, Room};
use crate::training::Training;

/// Up to this many rows, and bins in all its columns, exact gains cost a plain fit little.
const EXACT_ROWS: usize = 4096;
const EXACT_BINS: usize = 1 << 14;

pub(crate) struct Plan<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) training: &'a Training<'a>,
    pub(crate) recipe: &'a Recipe,
    /// The columns that it may test, and how many of those are given and not derived.
    pub(crate) searched: Vec<usize>,
    pub(crate) given: usize,
    /// How many of them a node draws.
    pub(crate) drawn: usize,
    /// Of a large table, it has no rows.
    pub(crate) table: Arc<BinnedTable>,
    pub(crate) room: Room,
    pub(crate) rules: BinnedRules,
    has_many_bins: bool,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(training: &'a Training<'a>, recipe: &'a Recipe) -> Result<Self> {
        let (problem, settings) = (training.problem, &recipe.settings);
        let (schema, searched) = (problem.data.schema(), searched(training, recipe));
        let by_depth = settings.max_depth.map_or(usize::MAX, |depth| 1 << depth.min(30));
        let least_rows = settings.min_samples_leaf.unwrap_or(1);
        let [rows, weighted] =
            problem.large.map_or([problem.data.rows(), training.rows.len()], |_| [problem.rows; 2]);
        let room =
            Room { rows, most_leaves: recipe.leaves().min(by_depth).min(weighted / least_rows) };
        let (mut columns, mut held) = (training.bins(), problem.data.rows());
        if problem.large.is_some() {
            searched.iter().for_each(|&at| columns[at] = columns[at].emptied().into());
            held = 0;
        }
        let mut directions = problem.directions.clone();
        if !directions.is_empty() {
            directions.resize(training.columns.len(), 0);
        }
        let rules = BinnedRules {
            least_rows,
            least_hessian: problem.least_hessian,
            l2: settings.l2.unwrap_or(0.0) * problem.unit_hessian,
            level_charge: settings.charge() * problem.data.share_of_chance(),
            draws: match settings.thresholds {
                Some(Thresholds::Random(count)) => Some(count),
                _ => settings.random_thresholds.then_some(1),
            },
            directions,
            leaves_rows_out: settings.sample_fraction.is_some_and(|share| share < 1.0),
        };
        Ok(Self {
            given: searched.partition_point(|&column| column < schema.width()),
            drawn: settings.searched_columns(schema, searched.len())?,
            has_many_bins: searched.iter().map(|&at| columns[at].bins).sum::<usize>() > EXACT_BINS,
            table: BinnedTable::new(columns, &searched, held, room)?.into(),
            room,
            problem,
            training,
            recipe,
            searched,
            rules,
        })
    }

    pub(crate) fn has_vector_leaves(&self) -> bool {
        self.recipe.settings.vector_leaves && self.problem.link == Link::Softmax
    }

    /// The sizes that the derivatives of so many rows are rounded for in a round's tree of this `number`, unless
    /// they are not rounded.
    pub(crate) fn rounding(&self, number: usize, rows: usize) -> Option<[f64; 2]> {
        let of_halves = [1.0, 0.25].map(|it| it * self.problem.unit_weight);
        let sizes = if self.has_vector_leaves() { of_halves } else { self.problem.typical[number] };
        (rows > EXACT_ROWS || self.has_many_bins || !self.recipe.is_plain).then_some(sizes)
    }
}

/// Statistics take the place of their text columns. Those of an earlier model are never searched,
/// since they may have seen these rows.
fn searched(training: &Training<'_>, recipe: &Recipe) -> Vec<usize> {
    let (problem, given) = (training.problem, training.problem.data.schema().width());
    let useful = training.is_useful.as_ref().filter(|_| !recipe.is_first);
    let is_useful =
        |column: usize| problem.learns_from(column) && useful.is_none_or(|all| all[column]);
    let is_replaced = |column: usize| recipe.has_statistics() && takes_statistics(problem, column);
    let is_searched = |&(column, derived): &(usize, &Derived)| match derived {
        _ if !derived.sources().iter().all(|&source| is_useful(source)) => false,
        _ if column < problem.bins.len() => !matches!(derived, Derived::Statistic(_)),
        _ if derived.sources().len() > 1 => recipe.extras == Extras::Crosses,
        _ => recipe.has_statistics(),
    };
    let derived = (given..).zip(training.derived()).filter(is_searched).map(|it| it.0);
    let least = recipe.settings.min_samples_leaf.unwrap_or(1);
    let can_split = |column: usize| problem.bins[column].nonzero >= least;
    let columns = (0..given).filter(|&it| can_split(it) && is_useful(it) && !is_replaced(it));
    let columns = Vec::from_iter(columns.chain(derived));
    if columns.is_empty() { vec![usize::from(!problem.learns_from(0))] } else { columns }
}
