use std::sync::Arc;

use dt_core::internal::weigh_classes;
use dt_core::{Dataset, Observed, Observer, Result, SplitCriterion};
use dt_model::{Model, Nodes, Record, Tree};
use dt_split::Criterion;
use dt_split::internal::{RankedTable, Search};

use crate::joint::check_several_targets;
use crate::pruner::Pruner;
use crate::settings::{Bootstrap, Settings};
use crate::{Algorithm, Pruning, TreeLearner, grow, shrinkage};

impl TreeLearner {
    /// Grows and prunes a tree on a `&Dataset`, or on one that is [observed](Dataset::observed).
    ///
    /// # Errors
    /// If a setting is out of range or does not suit the target, the criterion fails, or the fit is
    /// cancelled.
    pub fn fit<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Tree> {
        let data = data.into();
        data.data.check_one_target("fit, unlike fit_joint,")?;
        Model::try_from(self.fit_joint(data)?)?.try_into()
    }

    /// The criterion that was named, or else the preset's.
    fn chosen_criterion(&self, data: &Dataset) -> Result<Criterion> {
        let criterion = match (&self.settings.criterion, &self.criterion) {
            (Some(name), Some(given)) if given.name() == name => given.clone(),
            (Some(name), _) => name.parse()?,
            (None, _) => self.settings.algorithm.default_criterion(data.task()),
        };
        criterion.suited_to(data)
    }

    /// The pruning that was named, or else the preset's for a single tree.
    fn chosen_pruning(&self) -> Result<Pruning> {
        let alone = || Pruning::of_preset(self.settings.algorithm);
        let usual = self.settings.trees.map_or_else(alone, |_| Pruning::None);
        Ok(self.settings.pruning(self.validation.as_ref())?.unwrap_or(usual))
    }

    /// Checks the settings, and does the work that all trees on this dataset share.
    #[doc(hidden)]
    pub fn prepare(&self, data: &Dataset) -> Result<Prepared> {
        self.prepare_beside(data, None)
    }

    /// As [`prepare`](Self::prepare), with the sorted columns of an `other` learner on the same
    /// dataset, if it weighs the classes alike.
    #[doc(hidden)]
    pub fn prepare_beside(&self, data: &Dataset, other: Option<&Prepared>) -> Result<Prepared> {
        let (settings, pruning) = (&self.settings, self.chosen_pruning()?);
        settings.check_for(data.task())?;
        if data.table().width() == 0 {
            return Err(dt_core::Error::NoColumns);
        }
        if data.has_several_targets() {
            check_several_targets(settings.algorithm, &pruning)?;
        }
        let (criterion, alone) = (self.chosen_criterion(data)?, data.by_target()?);
        alone.iter().try_for_each(|data| Search::check(data, &criterion, &settings.rules(0.0)))?;
        settings.check_constraints(data, &criterion, &pruning)?;
        let derived = settings.derived(data)?;

        let factors = settings.class_weight.as_ref().map(|weights| weights.resolve_each(&alone));
        let factors = factors.transpose()?.unwrap_or_default();
        // No target's weights can be divided out of the product of several.
        let class_weights = factors.first().cloned().filter(|_| factors.len() == 1);
        let other = other.filter(|other| other.class_weights == class_weights);
        let other = other.filter(|other| other.data.schema().derived().eq(&derived));
        let weigh = || {
            let mut weights = data.weights_times(None);
            for (data, factors) in alone.iter().zip(&factors) {
                weigh_classes(&mut weights, data.target().codes(), factors);
            }
            data.reweighted(weights)?.with_learned_levels()?.with_derived(derived)
        };
        let weighted = other.map_or_else(weigh, |other| Ok(other.data.clone()))?;
        let targets = weighted.by_target()?;
        let pruner = Pruner::new(&pruning, &targets, class_weights.as_deref())?;
        let table = || RankedTable::new(weighted.table(), |row| weighted.weight(row) > 0.0);
        // Where the record cannot tell the weights, a fingerprint that includes them does.
        let marked = if factors.len() > 1 { &targets } else { &alone };
        let (table, fingerprints) = match other {
            Some(other) => (Ok(Arc::clone(&other.table)), other.fingerprints.clone()),
            None => rayon::join(
                || table().map(Arc::new),
                || marked.iter().map(Dataset::fingerprint).collect(),
            ),
        };
        let (table, signs) = (table?, settings.monotonic_signs(weighted.schema())?);
        let searched = settings.searched_columns(weighted.schema(), weighted.table().width())?;
        Ok(Prepared {
            settings: Settings { criterion: Some(criterion.name().into()), ..settings.clone() },
            pruning,
            criterion: criterion.clone().over_targets(&weighted)?,
            criterion_of_each: criterion,
            // A bootstrap gives its trees counts of draws in place of the weights.
            unit: if settings.draws() == Bootstrap::None { weighted.unit_weight() } else { 1.0 },
            sums_weights: settings.draws() == Bootstrap::None
                && (data.is_weighted() || factors.len() > 1),
            share_of_chance: weighted.share_of_chance(),
            targets,
            searched_columns: searched.min(table.width()),
            column_counts: [table.columns_before(weighted.schema().width()), table.width()],
            directions: table.positions().filter_map(|at| signs.get(at).copied()).collect(),
            table,
            data: weighted,
            pruner,
            class_weights,
            fingerprints,
        })
    }
}

/// A learner with a dataset whose columns are sorted: what the folds of a cross-validation and the trees of a
/// forest share.
#[derive(Debug)]
#[doc(hidden)]
pub struct Prepared {
    pub(crate) settings: Settings,
    pruning: Pruning,
    /// The criterion over all targets, and that of each alone.
    pub(crate) criterion: Criterion,
    pub(crate) criterion_of_each: Criterion,
    /// The weight that counts as one row.
    pub(crate) unit: f64,
    /// Whether a node has weight, and not rows, once the class weights are divided out.
    sums_weights: bool,
    pub(crate) share_of_chance: f64,
    pub(crate) table: Arc<RankedTable>,
    data: Dataset,
    pub(crate) pruner: Pruner,
    /// Of the columns in `table`: how many a node searches; how many are given, and how many there
    /// are; and their monotonic constraints.
    pub(crate) searched_columns: usize,
    pub(crate) column_counts: [usize; 2],
    pub(crate) directions: Vec<i8>,
    class_weights: Option<Vec<f64>>,
    /// For each target, `data` with that alone, and the fingerprint of those rows.
    targets: Vec<Dataset>,
    fingerprints: Vec<u64>,
}

impl Prepared {
    /// The dataset with [`weights`](Self::weights), and only the categories that have any.
    pub fn data(&self) -> &Dataset {
        &self.data
    }

    /// The same for each target alone.
    pub fn targets(&self) -> &[Dataset] {
        &self.targets
    }

    /// Each row's weight times that of its class.
    pub fn weights(&self) -> &[f64] {
        self.data().weights().unwrap_or_default()
    }

    pub(crate) fn criterion(&self) -> &dyn SplitCriterion {
        &*self.criterion
    }

    /// Grows a tree on the rows with these weights. A row that has none in
    /// [`weights`](Self::weights) may have none here.
    pub(crate) fn grow(
        &self,
        weights: &[f64],
        seed: u64,
        in_parallel: bool,
        observer: &dyn Observer,
    ) -> Result<Nodes> {
        let grow = |weights| grow::grow(self, weights, seed, in_parallel, observer);
        if self.settings.algorithm == Algorithm::Cart {
            return grow(weights);
        }
        // The rules of ID3 and C4.5 count rows by their weight.
        let rows = Vec::from_iter(weights.iter().map(|weight| weight / self.unit));
        let nodes = match self.settings.algorithm {
            Algorithm::C45 => dt_prune::internal::collapse(&grow(&rows)?)?,
            _ => grow(&rows)?,
        };
        Ok(nodes.with_weights_times(self.unit))
    }

    /// Shrinks the predictions, if the learner does. Pruning after this changes no prediction of a
    /// node that stays.
    pub(crate) fn shrink(&self, nodes: Nodes) -> Result<Nodes> {
        shrinkage::shrink(nodes, self.settings.shrink.unwrap_or(0.0) * self.unit)
    }

    /// For each target, the record of any of these trees, without what cross-validation finds.
    pub fn records(&self) -> Vec<Record> {
        let (learner, gaps) = (self.settings.tree_or_forest(), self.table.columns_with_gaps());
        let mut record = self.settings.record(learner, &self.data, self.unit, gaps);
        self.pruning.write(&mut record);
        record.weighted = self.sums_weights;
        record.class_weights.clone_from(&self.class_weights);
        if self.data.has_several_targets() {
            record.settings.insert("targets".into(), self.data.targets().count().to_string());
        }
        let own = |&fingerprint: &u64| {
            record.fingerprint = Some(fingerprint);
            record.clone()
        };
        self.fingerprints.iter().map(own).collect()
    }
}
