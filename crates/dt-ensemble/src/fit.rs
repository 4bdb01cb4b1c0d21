use dt_core::internal::{reserved, rows_with_weight};
use dt_core::{Dataset, Error, Observed, Observer, Result, Task};
use dt_model::internal::{Credit, KeptTargets};
use dt_model::{Forest, Joint, Model, Nodes, Record};
use dt_tree::internal::{Prepared, Settings, Tasks};
use rayon::prelude::*;

use crate::left_out::LeftOut;
use crate::out_of_bag::{Voters, require_lone_rows};
use crate::permutation::Shuffler;
use crate::sampling::{Purpose, Sampler, Sampling, balanced};
use crate::{Bootstrap, ForestLearner};

impl ForestLearner {
    /// Grows the forest, its trees in parallel, on a `&Dataset` or one that is
    /// [observed](Dataset::observed). The observer hears of each finished tree.
    ///
    /// # Errors
    /// If a setting, of the forest or of its trees, is out of range or does not suit the data, or the
    /// fit is cancelled.
    pub fn fit<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Forest> {
        let data = data.into();
        data.data.check_one_target("fit, unlike fit_joint,")?;
        Model::try_from(self.fit_joint(data)?)?.try_into()
    }

    /// Grows one forest for all the targets of `data`, of trees as from
    /// [`TreeLearner::fit_joint`](crate::TreeLearner::fit_joint).
    ///
    /// # Errors
    /// As there, and if there are several targets and the bootstrap is balanced.
    pub fn fit_joint<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Joint> {
        let Observed { data, observer } = data.into();
        let prepared = self.tree_learner(data.task()).prepare(data)?;
        self.fit_prepared(&prepared, data, prepared.weights(), observer)
    }

    /// Grows the forest on the rows of `data` that have `weights`, which include the class weights.
    #[doc(hidden)]
    pub fn fit_prepared(
        &self,
        prepared: &Prepared,
        data: &Dataset,
        weights: &[f64],
        observer: &dyn Observer,
    ) -> Result<Joint> {
        let (range, mut records) = (self.range()?, prepared.records());
        let sampling = self.sampling().of(prepared.data());
        // Scores go by the rows' own weights, and draws by those with the class weights.
        let data = &data.with_schema(prepared.data().schema())?;
        let sampler = Sampler::new(sampling, data.target().codes(), weights)?;
        self.check(data, &sampler, &records[0])?;
        records.iter_mut().for_each(|record| self.write(sampling, record));
        let Settings { score, oob_importance, keep_targets, .. } = self.tree.settings;
        let targets = data.by_target()?;
        let shuffler = |data| oob_importance.then(|| Shuffler::new(data, weights, score));
        let shufflers = Vec::from_iter(targets.iter().map(shuffler));
        let scores =
            self.oob_score && !sampler.takes_every_row() && require_lone_rows("", data).is_ok();
        let leaves_out = scores || oob_importance;
        let copies = leaves_out.then(|| data.copies()).flatten();

        let tasks = Tasks::new(observer, range.len());
        let grow = |index: usize| {
            let mut drawn = sampler.draw(index);
            let left_out = leaves_out.then(|| LeftOut::new(&drawn, copies));
            if self.tree.settings.balance_draws {
                drawn = balanced(&drawn, data).into();
            }
            let seed = sampling.seed_of(index, Purpose::Growth);
            let fit = |in_parallel, observer: &dyn Observer| {
                prepared.fit(&drawn, seed, in_parallel, observer)
            };
            let mut nodes = tasks.run(fit)?.nodes;
            let mut credit = Credit::default();
            credit.index = index as u32;
            credit.impurity = nodes.impurity_credit();
            nodes.compact();
            let mut credits = vec![credit; targets.len()];
            if oob_importance || keep_targets {
                let seed = sampling.seed_of(index, Purpose::Permutation);
                for (at, (own, credit)) in
                    prepared.parts(&nodes)?.iter().zip(&mut credits).enumerate()
                {
                    let shuffler = shufflers[at].as_ref().zip(left_out.as_ref());
                    credit.permutation =
                        shuffler.map(|(it, left_out)| it.losses(own, left_out, seed));
                    credit.targets =
                        keep_targets.then(|| kept(own, &targets[at], &drawn)).transpose()?;
                }
            }
            if index == range.start {
                reserved::<u8>(&[(range.len(), "trees"), (nodes.bytes(), "bytes")])?;
            }
            Ok((nodes, (credits.into_iter(), left_out)))
        };
        let (trees, (mut credits, left_out)): (Vec<_>, (Vec<_>, Vec<_>)) =
            range.clone().into_par_iter().with_max_len(1).map(grow).collect::<Result<_>>()?;

        if scores {
            let voters = Voters::new(&trees, left_out.iter().flatten(), &targets);
            let each = voters.scores(&sampler, weights, &records[0], observer, |_, _| ())?;
            records.iter_mut().zip(each).for_each(|(record, scores)| record.scores.extend(scores));
        }
        let target = |(data, record): (&Dataset, Record)| {
            (data.schema().clone(), credits.iter_mut().filter_map(Iterator::next).collect(), record)
        };
        Joint::fitted(trees, targets.iter().zip(records).map(target))
    }

    fn check(&self, data: &Dataset, sampler: &Sampler<'_>, record: &Record) -> Result<()> {
        let is_balanced = self.sampling().bootstrap == Bootstrap::Balanced;
        let (setting, problem) =
            if self.tree.settings.keep_targets && data.task() != Task::Regression {
                ("keep_targets", "is for numbers, and the target has classes")
            } else if is_balanced && data.has_several_targets() {
                ("bootstrap", "cannot be balanced for several targets")
            } else if is_balanced && record.class_weights.is_some() {
                ("bootstrap", "cannot be balanced together with class weights, which it would undo")
            } else if self.tree.settings.oob_importance && sampler.takes_every_row() {
                (
                    "oob_importance",
                    "needs rows that trees leave out: use a bootstrap or a smaller sample",
                )
            } else if self.tree.settings.oob_importance {
                return require_lone_rows("oob_importance", data);
            } else {
                return Ok(());
            };
        Err(Error::setting(setting, problem))
    }

    /// Adds what the settings leave open.
    fn write(&self, sampling: Sampling, record: &mut Record) {
        // Shards that were pruned on different rows must not merge.
        let validation =
            self.tree.validation.as_ref().map(|it| format!("{:016x}", it.fingerprint()));
        record.settings.extend(validation.map(|rows| ("validation".into(), rows)));
        record.settings.extend(sampling.settings());
    }
}

/// The targets of the rows that have `weights`.
fn kept(nodes: &Nodes, data: &Dataset, weights: &[f64]) -> Result<KeptTargets> {
    let (columns, targets) = (data.table().columns(), data.target().numbers());
    let rows = rows_with_weight(weights).into_iter();
    let rows =
        rows.map(|row| (nodes.end(|at| columns[at].kept()[row]), targets[row], weights[row]));
    KeptTargets::of_rows(nodes, rows.collect())
}
