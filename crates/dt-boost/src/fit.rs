//! From a dataset to the problem that the rounds solve, and from their trees to a model.

use std::sync::Arc;

use dt_core::criterion::Row;
use dt_core::internal::{Fold, Unobserved, reserved};
use dt_core::{Dataset, Error, Observer, Result, Task};
use dt_model::internal::exp;
use dt_model::{Boosted, Link, ModelRef, Nodes, Record};
use dt_split::internal::{BinnedRules, BinnedTable};

use crate::derivatives::{Derivatives, Scores, diverged};
use crate::loss::{LogLoss, SquaredError};
use crate::rounds::{self, Grown};
use crate::{AnyLoss, BoostLearner, Rounds};

/// The least hessian in a leaf, as a share of a typical row's at the start. Rows that are already
/// predicted with certainty are not split further.
const LEAST_HESSIAN: f64 = 4e-3;
/// The share that a class without weight starts from.
const LEAST_SHARE: f64 = 1e-15;

/// What all the rounds of a fit share.
pub(crate) struct Problem<'a> {
    pub(crate) learner: &'a BoostLearner,
    /// The model that the rounds are added to.
    pub(crate) earlier: Option<&'a Boosted>,
    /// With class weights included.
    pub(crate) data: Dataset,
    pub(crate) validation: Option<Dataset>,
    /// Each row's number or class.
    pub(crate) targets: Vec<f64>,
    /// Unless every weight is 0 or 1.
    pub(crate) total_weight: Option<f64>,
    pub(crate) table: BinnedTable,
    pub(crate) rules: BinnedRules,
    pub(crate) searched_columns: usize,
    pub(crate) loss: AnyLoss,
    pub(crate) refits_leaves: bool,
    pub(crate) link: Link,
    /// For each score: its start, and its [typical](Derivatives::typical) derivatives there.
    pub(crate) start: Vec<f64>,
    pub(crate) typical: Vec<[f64; 2]>,
}

impl BoostLearner {
    /// Runs the rounds.
    ///
    /// # Errors
    /// If a setting is out of range or does not suit the target, the loss fails, or the fit diverges.
    pub fn fit(&self, data: &Dataset) -> Result<Boosted> {
        self.fit_observed(data, &Unobserved)
    }

    /// As [`fit`](Self::fit), with an observer that follows the work and can cancel it.
    ///
    /// # Errors
    /// Also if it is cancelled.
    pub fn fit_observed(&self, data: &Dataset, observer: &dyn Observer) -> Result<Boosted> {
        self.run(None, data, observer)
    }

    /// Adds this learner's rounds to a model. On the same rows and settings, that gives the trees
    /// that one longer fit would. They may learn categories that the model does not know.
    ///
    /// # Errors
    /// Also if the model has another loss or lacks a direction, or the rounds are
    /// [`Rounds::Auto`] without validation rows: it has seen the others.
    pub fn add_rounds(&self, model: &Boosted, data: &Dataset) -> Result<Boosted> {
        self.add_rounds_observed(model, data, &Unobserved)
    }

    /// As [`add_rounds`](Self::add_rounds), with an observer.
    ///
    /// # Errors
    /// Also if it is cancelled.
    pub fn add_rounds_observed(
        &self,
        model: &Boosted,
        data: &Dataset,
        observer: &dyn Observer,
    ) -> Result<Boosted> {
        if self.rounds == Rounds::Auto && self.validation.is_none() {
            return Err(Error::setting(
                "rounds",
                "must be a count when they are added to a model, unless there are validation rows",
            ));
        }
        let model = &model.clone().recoded(ModelRef::from(model).widened_schema(data)?)?;
        self.run(Some(model), &data.with_schema(model.schema())?, observer)
    }

    /// The loss that a fit would minimise, and each row's weight times that of its class.
    #[doc(hidden)]
    pub fn aim(&self, data: &Dataset) -> Result<(AnyLoss, Vec<f64>)> {
        let weights = data.weights_times(self.class_factors(data)?.as_deref());
        Ok((choose_loss(self, data, &rows_of(data))?.0, weights))
    }

    fn class_factors(&self, data: &Dataset) -> Result<Option<Vec<f64>>> {
        self.class_weights.as_ref().map(|weights| weights.resolve(data)).transpose()
    }

    fn run(
        &self,
        earlier: Option<&Boosted>,
        data: &Dataset,
        observer: &dyn Observer,
    ) -> Result<Boosted> {
        self.check()?;
        data.check_one_target("boosting")?;
        let class_weights = self.class_factors(data)?;
        // Inside the pool, the many short tasks of a round are handed over more quickly.
        let fit = || {
            let problem = Problem::new(self, earlier, data, class_weights.as_deref())?;
            Ok::<_, Error>((rounds::run(&problem, observer)?, problem))
        };
        let (fitted, fingerprint) = rayon::join(fit, || data.fingerprint());
        let (Grown { trees, curve, held_back }, problem) = fitted?;

        let trees = Vec::from_iter(
            earlier.iter().flat_map(|model| model.trees_with_credits()).chain(trees),
        );
        let mut record = Record::default();
        record.rows = problem.data.rows_with_weight().len() as u64;
        record.settings = self.settings(&problem.loss, record.rows as usize);
        record.settings.extend(data.held_back_by());
        record.columns_with_gaps = problem.table.columns_with_gaps();
        (record.class_weights, record.fingerprint) = (class_weights, Some(fingerprint));
        if let Some(model) = earlier {
            // A curve starts at the first round, and the earlier rounds may have had other rows.
            record
                .settings
                .insert("rounds".into(), (trees.len() / problem.start.len()).to_string());
            record.fingerprint.take_if(|own| model.record().fingerprint != Some(*own));
        } else {
            record.settings.extend(held_back.map(|rows| ("held_back".into(), rows.into())));
            record.curve = curve;
        }
        Boosted::new(Arc::clone(problem.data.schema()), problem.link, problem.start, trees, record)?
            .trimmed()
    }
}

impl<'a> Problem<'a> {
    fn new(
        learner: &'a BoostLearner,
        earlier: Option<&'a Boosted>,
        data: &Dataset,
        class_weights: Option<&[f64]>,
    ) -> Result<Self> {
        let columns = data.table().columns().len();
        if columns == 0 {
            return Err(Error::NoColumns);
        }
        let weighted =
            |data: &Dataset| data.clone().with_weights(data.weights_times(class_weights));
        let data = weighted(data)?.with_learned_levels()?;
        let mut rows = rows_of(&data);
        if rows.is_empty() {
            return Err(Error::NoRows);
        }
        let (loss, link) = choose_loss(learner, &data, &rows)?;
        earlier.into_iter().try_for_each(|model| learner.check_addition(model, &loss, link))?;
        let validation = learner.validation.as_ref().map(|given| {
            let own = weighted(&given.with_schema(data.schema())?)?;
            let own = own.select(&own.rows_with_weight())?;
            if own.task() == Task::Regression && rows_of(&own).iter().any(|it| it.target != 0.0) {
                loss.prepare(&rows_of(&own)).map_err(|problem| loss.error(problem))?;
            }
            Ok(own)
        });
        let in_validation =
            |error: Error| Error::Unsuitable(format!("in the validation rows, {error}"));
        let weights = data.weights().unwrap_or_default();
        let by_depth = learner.max_depth.map_or(usize::MAX, |depth| 1 << depth.min(30));
        let most_leaves =
            learner.most_leaves().min(by_depth).min(rows.len() / learner.least_rows(rows.len()));
        reserved::<[f64; 2]>(&[(data.rows(), "rows"), (data.schema().outputs(), "scores")])?;
        let mut problem = Self {
            learner,
            earlier,
            validation: validation.transpose().map_err(in_validation)?,
            targets: (0..data.rows()).map(|row| data.target().value(row)).collect(),
            total_weight: rows.iter().any(|row| row.weight != 1.0).then(|| weights.iter().sum()),
            rules: BinnedRules {
                least_rows: learner.least_rows(rows.len()),
                least_hessian: 0.0,
                l2: learner.l2,
                level_charge: learner.level_charge,
                random: learner.random_thresholds,
                directions: learner.directions.resolve(data.schema())?,
            },
            searched_columns: learner.max_features.of(columns)?,
            table: BinnedTable::new(
                data.table(),
                weights,
                learner.max_bins.unwrap_or(usize::MAX),
                most_leaves,
            )?,
            refits_leaves: link == Link::Identity && loss.leaf(&mut [rows[0]]).is_some(),
            start: earlier.map_or_else(
                || start(&loss, link, &data, &mut rows),
                |model| Ok(model.start().to_vec()),
            )?,
            typical: Vec::new(),
            data,
            loss,
            link,
        };
        drop(rows);
        problem.measure()?;
        Ok(problem)
    }

    /// Finds the sizes of the derivatives at the start.
    fn measure(&mut self) -> Result<()> {
        let rows = Vec::from_iter(self.data.rows_with_weight().into_iter().map(|row| row as u32));
        let (mut derivatives, mut hessian, count) = (Derivatives::default(), 0.0, self.data.rows());
        let per_total = vec![self.start.iter().map(|&it| exp(it)).sum::<f64>().recip(); count];
        for (number, &start) in self.start.iter().enumerate() {
            let own = vec![if self.link == Link::Softmax { exp(start) } else { start }; count];
            let found = derivatives.find(
                self,
                Scores { number, own: &own, per_total: &per_total },
                self.weights(),
                true,
            );
            let too_large =
                || Error::Unsuitable("the targets or weights are too large; rescale them".into());
            found.map_err(|error| if error == diverged() { too_large() } else { error })?;
            self.typical.push(derivatives.typical(&rows));
            hessian += self.typical[number][1] / self.start.len() as f64;
        }
        // One wild target can make every hessian large at the start.
        let weight = self.total_weight.map_or(1.0, |total| total / rows.len() as f64);
        self.rules.least_hessian = LEAST_HESSIAN * hessian.min(weight / 4.0);
        Ok(())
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
        let own = self.data.clone().with_weights(fold.training_weights(self.weights()))?;
        // Counts that are all 0 in the fold have no logarithm.
        Ok(start(&self.loss, self.link, &own, &mut rows_of(&own)).unwrap_or(self.start.clone()))
    }

    /// For each score, that of every row before the first new round.
    pub(crate) fn earlier_scores(&self, start: &[f64], data: &Dataset) -> Vec<Vec<f64>> {
        let mut scores = Vec::from_iter(start.iter().map(|&start| vec![start; data.rows()]));
        if let Some(model) = self.earlier {
            let rows = Vec::from_iter(0..data.rows());
            for (tree, nodes) in model.trees().iter().enumerate() {
                add_answers(nodes, data, &rows, &mut scores[tree % self.start.len()]);
            }
        }
        scores
    }
}

/// Adds a tree's answers for some `rows` of `data` to their `scores`.
pub(crate) fn add_answers(nodes: &Nodes, data: &Dataset, rows: &[usize], scores: &mut [f64]) {
    let columns = data.table().columns();
    nodes.add_answers(|row, column| columns[column].kept()[row], rows, 1, scores);
}

/// The rows that have weight, as a loss takes them.
fn rows_of(data: &Dataset) -> Vec<Row> {
    let row = |row| Row::new(row, data.weight(row), data.target().value(row));
    data.rows_with_weight().into_iter().map(row).collect()
}

fn choose_loss(learner: &BoostLearner, data: &Dataset, rows: &[Row]) -> Result<(AnyLoss, Link)> {
    let classes = data.schema().class_count();
    let loss = learner
        .loss
        .clone()
        .unwrap_or_else(|| if classes > 0 { LogLoss.into() } else { SquaredError.into() });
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
        2 => Ok((loss, Link::Logistic)),
        _ => Ok((loss, Link::Softmax)),
    }
}

fn start(loss: &AnyLoss, link: Link, data: &Dataset, rows: &mut [Row]) -> Result<Vec<f64>> {
    let mut weights = vec![0.0; data.schema().class_count()];
    if !weights.is_empty() {
        rows.iter().for_each(|row| weights[row.target as usize] += row.weight);
    }
    let total: f64 = weights.iter().sum();
    let logs =
        Vec::from_iter(weights.iter().map(|weight| libm::log((weight / total).max(LEAST_SHARE))));
    let start = match link {
        Link::Softmax => logs,
        Link::Logistic => vec![logs[1] - logs[0]],
        Link::Exp => vec![libm::log(loss.start(rows))],
        _ => vec![loss.start(rows)],
    };
    if start.iter().all(|it| it.is_finite()) {
        Ok(start)
    } else {
        Err(loss.error("its start is not finite"))
    }
}
