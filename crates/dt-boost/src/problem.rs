//! From a dataset to the problem that the rounds solve.

use std::sync::Arc;

use dt_core::criterion::Row;
use dt_core::internal::{Fold, reserved};
use dt_core::{Column, Dataset, Error, Result, Task};
use dt_model::internal::{Head, exp};
use dt_model::{Boosted, Link, Offset};
use dt_tree::internal::{Bins, Settings};
use rayon::prelude::*;

use crate::aim::Aim;
use crate::derivatives::{Derivatives, Inputs, Targets, classes_of, diverged};
use crate::interactions::Interactions;
use crate::large::{Census, Large};
use crate::loss::{Batch, LogLoss, Loss};
use crate::order::Orders;
use crate::scoring::Scorer;
use crate::search::{BinnedColumn, binned};
use crate::{AnyLoss, BoostLearner, offset, start};

/// The least hessian in a leaf, as a share of a typical row's at the start. Rows that are already
/// predicted with certainty are not split further.
const LEAST_HESSIAN: f64 = 4e-3;

const USUAL_BINS: usize = 255;
/// A table is wide if it has more than a few columns, and fewer rows than this for each.
const FEW_COLUMNS: usize = 100;
const ROWS_PER_COLUMN: usize = 4;

/// What all the runs of a fit share.
pub(crate) struct Problem<'a> {
    /// Those that were given, and the loss.
    pub(crate) settings: Settings,
    /// The model that the rounds are added to.
    pub(crate) earlier: Option<&'a Boosted>,
    /// With class weights included. Of a `large` table it is the sample.
    pub(crate) data: Dataset,
    pub(crate) large: Option<Large<'a>>,
    pub(crate) class_weights: Option<Vec<f64>>,
    /// How many of the table's rows have weight, and how many observations they stand for.
    pub(crate) rows: usize,
    pub(crate) observations: f64,
    pub(crate) validation: Option<Dataset>,
    /// Each row's number or class.
    pub(crate) targets: Vec<f64>,
    /// At least that of all rows, unless every weight is 0 or 1.
    pub(crate) total_weight: Option<f64>,
    /// The weight of one row, and the hessian that λ is measured in.
    pub(crate) unit_weight: f64,
    pub(crate) unit_hessian: f64,
    /// The least in a leaf.
    pub(crate) least_hessian: f64,
    /// Of the columns of `data`.
    pub(crate) bins: Vec<Arc<BinnedColumn>>,
    /// For each of those 1 if values must rise with it, −1 if fall, and else 0. Empty if all are 0.
    pub(crate) directions: Vec<i8>,
    pub(crate) interactions: Option<Interactions>,
    pub(crate) orders: Orders,
    pub(crate) offset: Option<Offset>,
    /// What that adds in each row.
    pub(crate) offsets: Option<Vec<f64>>,
    pub(crate) loss: AnyLoss,
    /// What takes the place of the loss on held-back rows.
    pub(crate) scorer: Option<Scorer>,
    pub(crate) refits_leaves: bool,
    pub(crate) link: Link,
    /// For each score: its start, and its [typical](Derivatives::typical) derivatives there.
    pub(crate) start: Vec<f64>,
    pub(crate) typical: Vec<[f64; 2]>,
}

impl<'a> Problem<'a> {
    /// The scores have their own start unless there is a `given` one.
    pub(crate) fn new(
        learner: &BoostLearner,
        (earlier, given): (Option<&'a Boosted>, Option<&[f64]>),
        (data, large): (&Dataset, Option<Large<'a>>),
    ) -> Result<Self> {
        let census = large.map(|it| it.census);
        let mut totals = census.map(|it| it.class_totals(data)).filter(|it| !it.is_empty());
        let factors = learner.class_factors(data, totals.as_deref())?;
        let class_weights = factors.as_deref();
        totals.iter_mut().flatten().zip(factors.iter().flatten()).for_each(|(it, by)| *it *= by);
        if data.table().width() == 0 {
            return Err(Error::NoColumns);
        }
        let weighted = |data: &Dataset| data.reweighted(data.weights_times(class_weights));
        let data = learner.with_derived(weighted(data)?.with_learned_levels()?, earlier)?;
        let mut rows = rows_of(&data);
        let Some(&first) = rows.first() else { return Err(Error::NoRows) };
        // A sample may lack the few amounts above 0. The highest then stands for one row of the table.
        let lacks_amounts =
            data.task() == Task::Regression && rows.iter().all(|it| it.target == 0.0);
        if let Some(census) = census.filter(|_| lacks_amounts) {
            let weight = first.weight * rows.len() as f64 / census.rows as f64;
            rows.push(Row::new(first.index, weight, census.targets[1]));
        }
        let (loss, link) = choose_loss(learner, &data, &rows)?;
        if let Some(Census { targets, .. }) = census.filter(|_| data.task() == Task::Regression) {
            loss.prepare(&targets.map(|it| Row::new(0, 1.0, it))).map_err(|it| loss.error(it))?;
        }
        let settings = learner.with_loss(&loss);
        let offset = offset::find(&settings, data.schema(), link)?;
        let offsets = offset::amounts(offset, &data)?;
        let named_scorer = Scorer::named(settings.metric.as_deref().unwrap_or("loss"))?;
        let validation = learner.validation.as_ref().map(|given| {
            let own = weighted(&given.with_schema(data.schema())?)?;
            let own = own.select(&own.rows_with_weight())?;
            if own.task() == Task::Regression && rows_of(&own).iter().any(|it| it.target != 0.0) {
                loss.prepare(&rows_of(&own)).map_err(|problem| loss.error(problem))?;
            }
            offset::amounts(offset, &own).map(|_| own)
        });
        let in_validation =
            |error: Error| Error::Unsuitable(format!("in the validation rows, {error}"));
        let (weights, unit_weight) = (data.weights().unwrap_or_default(), data.unit_weight());
        check_room(&data, 1)?;
        let mut problem = Self {
            earlier,
            large,
            rows: census.map_or(rows.len(), |it| it.rows),
            observations: census.map_or_else(|| data.observations(), |it| it.rows as f64),
            validation: validation.transpose().map_err(in_validation)?,
            targets: targets_of(&data),
            total_weight: match census {
                Some(census) => census.most_weight(class_weights),
                None => rows.iter().any(|row| row.weight != 1.0).then(|| weights.iter().sum()),
            },
            unit_weight,
            unit_hessian: unit_weight * hessian_of_one(&loss, link, &rows),
            least_hessian: 0.0,
            directions: settings.monotonic_signs(data.schema())?,
            interactions: Interactions::new(&settings.interactions, data.schema())?,
            orders: Orders::new(&settings, &data)?,
            scorer: learner.scorer.clone().or(named_scorer),
            bins: Vec::new(),
            refits_leaves: link == Link::Identity && loss.leaf(&mut [rows[0]]).is_some(),
            start: match (given, totals.filter(|_| offset.is_none())) {
                (Some(given), _) => given.into(),
                (_, Some(totals)) => start::of_classes(&totals),
                _ => start::find((&loss, link), &data, rows, offsets.as_deref())?,
            },
            class_weights: factors.clone(),
            typical: Vec::new(),
            offset,
            offsets,
            settings,
            data,
            loss,
            link,
        };
        let columns = problem.orders.ranked(problem.data.table().columns());
        let mut bins = problem.bin(&columns, problem.weights())?;
        if let Some(Census { missing, nonzero, .. }) = census {
            for ((bins, &missing), &nonzero) in bins.iter_mut().zip(missing).zip(nonzero) {
                (bins.has_missing, bins.nonzero) = (missing > 0, nonzero);
            }
        }
        problem.bins = bins.into_iter().map(Arc::new).collect();
        problem.measure()?;
        Ok(problem)
    }

    pub(crate) fn bin(&self, columns: &[Column], weights: &[f64]) -> Result<Vec<BinnedColumn>> {
        let most = if let Bins::Most(bins) = self.most_bins() { bins } else { usize::MAX };
        let all = binned(columns, weights, most)?;
        if self.large.is_none() {
            return Ok(all);
        }
        Ok(all
            .into_par_iter()
            .zip(columns)
            .map(|(bins, it)| bins.without_gaps(it.kept(), most))
            .collect())
    }

    /// That of a model with this `start`.
    pub(crate) fn head(&self, start: Vec<f64>) -> Head {
        Head { link: self.link, start, offset: self.offset, quantiles: Vec::new() }
    }

    /// Whether a given column may be tested.
    pub(crate) fn learns_from(&self, column: usize) -> bool {
        self.offset.is_none_or(|it| it.column != column)
    }

    /// A row's target without its offset, and a factor on its weight.
    pub(crate) fn net(&self, row: usize) -> [f64; 2] {
        let target = self.targets[row];
        self.offsets.as_ref().map_or([target, 1.0], |all| offset::net(self.link, target, all[row]))
    }

    /// The rows that have some of these `weights`, if the loss needs them as a batch.
    pub(crate) fn batch(&self, data: &Dataset, weights: &[f64]) -> Result<Option<Arc<Batch>>> {
        self.loss.batch().map(|_| Batch::new(data, weights).map(Arc::new)).transpose()
    }

    pub(crate) fn has_log_loss(&self) -> bool {
        self.loss.name() == LogLoss.name()
    }

    pub(crate) fn races(&self) -> bool {
        self.settings.races() && self.earlier.is_none()
    }

    /// If a race has too many columns for its rows: how many of them most recipes search.
    pub(crate) fn column_limit(&self) -> Option<usize> {
        let limit = (self.rows / ROWS_PER_COLUMN).max(FEW_COLUMNS);
        (self.races() && self.data.schema().width() > limit).then_some(limit)
    }

    /// The nodes of such a table would otherwise spend their time on empty bins.
    pub(crate) fn most_bins(&self) -> Bins {
        let fewer = self.column_limit().map(|limit| (limit / 2).min(USUAL_BINS));
        self.settings.max_bins.unwrap_or(Bins::Most(fewer.unwrap_or(USUAL_BINS)))
    }

    /// Finds the sizes of the derivatives at the start.
    fn measure(&mut self) -> Result<()> {
        let rows = Vec::from_iter(self.data.rows_with_weight().into_iter().map(|row| row as u32));
        let (mut derivatives, mut hessian, count) = (Derivatives::default(), 0.0, self.data.rows());
        let per_total = vec![self.start.iter().map(|&it| exp(it)).sum::<f64>().recip(); count];
        let offset = |row: usize| self.offsets.as_ref().map_or(0.0, |all| all[row]);
        let of_batch =
            self.batch(&self.data, self.weights())?.zip(self.loss.batch()).map(|(batch, loss)| {
                let scores =
                    |&row: &u32| self.start.iter().map(move |it| it + offset(row as usize));
                batch.derive(loss, &Vec::from_iter(rows.iter().flat_map(scores)))
            });
        let (of_batch, classes) = (of_batch.transpose()?, classes_of(self.data.target()));
        for (number, &start) in self.start.iter().enumerate() {
            let start = if self.link == Link::Softmax { exp(start) } else { start };
            let own = Vec::from_iter((0..count).map(|row| start + offset(row)));
            let targets = match self.link {
                Link::Softmax => Targets::Class(&classes, number as u16),
                _ => Targets::Numbers(&self.targets),
            };
            let inputs = Inputs {
                loss: &self.loss,
                link: self.link,
                targets,
                weights: self.data.weights(),
                scores: &own,
                per_total: &per_total,
                given: of_batch.as_ref().map(|all| (all, &rows[..], number)),
            };
            derivatives.find(&inputs, 0..count);
            let too_large =
                || Error::Unsuitable("the targets or weights are too large; rescale them".into());
            let extent = derivatives.extent(&inputs, [0.0; 2]);
            let [gradient, largest] = extent
                .map_err(|error| if error == diverged() { too_large() } else { error })?
                .largest;
            if largest == 0.0 && gradient > 0.0 {
                let problem = "its hessian is 0 in every row; return 1 in its place";
                return Err(self.loss.error(problem));
            }
            self.typical.push(derivatives.typical(&rows));
            hessian += self.typical[number][1] / self.start.len() as f64;
        }
        // One wild target can make every hessian large at the start.
        self.least_hessian = LEAST_HESSIAN * hessian.min(self.unit_hessian / 4.0);
        Ok(())
    }

    pub(crate) fn aim(&self) -> Aim<'_> {
        Aim { loss: &self.loss, link: self.link, targets: &self.targets }
    }

    pub(crate) fn weights(&self) -> &[f64] {
        self.data.weights().unwrap_or_default()
    }

    /// The scores that a fold starts from. A random one has the targets of the whole, near enough,
    /// but other groups and later times must stay unseen.
    pub(crate) fn start_of(&self, fold: &Fold) -> Result<Vec<f64>> {
        if self.data.held_back_by().is_none() {
            return Ok(self.start.clone());
        }
        let own = self.data.reweighted(fold.training_weights(self.weights()))?;
        match start::find((&self.loss, self.link), &own, rows_of(&own), self.offsets.as_deref()) {
            // Counts that are all 0 in the fold have no logarithm.
            Err(_) if self.link == Link::Exp => Ok(self.start.clone()),
            found => found,
        }
    }

    /// The scores of `data` before the first new round, row by row.
    pub(crate) fn earlier_scores(&self, start: &[f64], data: &Dataset) -> Result<Vec<f64>> {
        start::first_scores(start, self.offset, self.earlier, data)
    }
}

/// Refuses so many `runs` at a time if their scores cannot fit in memory. Each keeps a score and its
/// exponential for every row and output, and the scores of its held-back rows.
pub(crate) fn check_room(data: &Dataset, runs: usize) -> Result<()> {
    let outputs = data.schema().outputs();
    reserved::<[f64; 3]>(&[(data.rows(), "rows"), (outputs, "scores"), (runs, "runs")]).map(drop)
}

/// The hessian that λ is measured in. Under a logarithm it grows with the target, so it is that of a
/// small target which is predicted exactly: for most counts, 1.
fn hessian_of_one(loss: &AnyLoss, link: Link, rows: &[Row]) -> f64 {
    let positive = rows.iter().map(|row| row.target).filter(|&it| link == Link::Exp && it > 0.0);
    let mut targets = Vec::from_iter(positive);
    if targets.is_empty() {
        return 1.0;
    }
    let tenth = targets.len() / 10;
    let small = *targets.select_nth_unstable_by(tenth, f64::total_cmp).1;
    Some(loss.derivatives(small, small)[1]).filter(|it| it.is_normal() && *it > 0.0).unwrap_or(1.0)
}

/// Each row's number or class.
pub(crate) fn targets_of(data: &Dataset) -> Vec<f64> {
    (0..data.rows()).map(|row| data.target().value(row)).collect()
}

/// The rows that have weight, as a loss takes them.
pub(crate) fn rows_of(data: &Dataset) -> Vec<Row> {
    let row = |row| Row::new(row, data.weight(row), data.target().value(row));
    data.rows_with_weight().into_iter().map(row).collect()
}

pub(crate) fn choose_loss(
    learner: &BoostLearner,
    data: &Dataset,
    rows: &[Row],
) -> Result<(AnyLoss, Link)> {
    let classes = data.schema().class_count();
    let loss = learner.chosen_loss(data)?;
    let is_for_classes = matches!(loss.link(), Link::Logistic | Link::Softmax);
    match classes {
        _ if is_for_classes != (classes > 0) => {
            Err(Error::setting("loss", format!("{} is not for {}", loss.name(), data.task())))
        }
        0 => Ok((
            loss.prepare(rows).map_err(|problem| loss.error(problem))?.unwrap_or(loss.clone()),
            loss.link(),
        )),
        1 => Err(Error::Unsuitable("the target has only one class, and boosting needs two".into())),
        _ => Ok((loss.clone(), loss.link_for(classes))),
    }
}
