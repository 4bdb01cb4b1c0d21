//! How much a model relies on each column.

use dt_core::internal::{Random, TIE_MARGIN, mix};
use dt_core::metrics::Metric;
use dt_core::{Column, Dataset, Error, Observed, Result};

use crate::{Model, Node, Nodes};

impl Model {
    /// For each column of the schema, its share of the impurity that the splits removed in
    /// training. The shares sum to 1, or are all 0 where no split removed any, or a tree has no
    /// impurities. In a boosted model they are shares of the splits' gains.
    ///
    /// This favours columns with many values, which the permutation importances do not.
    pub fn importances(&self) -> Vec<f64> {
        let mut amounts = match self.credits() {
            [] => self.mean_by_column(&[&self.splits()[0].impurity_credit()]),
            all => self.mean_by_column(&Vec::from_iter(all.iter().map(|it| &it.impurity[..]))),
        };
        // A custom criterion may let a split raise the impurity.
        amounts.iter_mut().for_each(|amount| *amount = amount.max(0.0));
        let total: f64 = amounts.iter().sum();
        if total > 0.0 {
            amounts.iter_mut().for_each(|amount| *amount /= total);
        }
        amounts
    }

    /// For each column of the schema, how much worse a forest's trees scored on their out-of-bag
    /// rows with it shuffled, on average. `None` unless training measured that.
    pub fn oob_importances(&self) -> Option<Vec<f64>> {
        let credits =
            self.as_forest()?.credits().iter().map(|credit| credit.permutation.as_deref());
        Some(self.mean_by_column(&credits.collect::<Option<Vec<_>>>()?))
    }

    /// For each column of the schema, how much worse the score on `data` gets when that column is
    /// shuffled, as a mean of `repeats` shuffles. Use rows that the model did not see.
    ///
    /// For classes the score is the accuracy, or the [Brier score](Metric::Brier) if over 90% of the
    /// rows have one class or the model is no more accurate than always guessing.
    /// For numbers it is the model's own loss, or R² for the squared error.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate), and if `repeats` is 0 or an [observer](Dataset::observed) cancels.
    pub fn permutation_importances<'a>(
        &self,
        data: impl Into<Observed<'a>>,
        repeats: usize,
        seed: u64,
    ) -> Result<Vec<f64>> {
        let data = data.into();
        let metric = self.evaluate(data.data)?.importance_metric();
        self.permutation_importances_by(metric, data, repeats, seed)
    }

    /// The same, for how much worse any `metric` gets.
    ///
    /// # Errors
    /// Also if the metric does not apply to these rows.
    pub fn permutation_importances_by<'a>(
        &self,
        metric: Metric,
        data: impl Into<Observed<'a>>,
        repeats: usize,
        seed: u64,
    ) -> Result<Vec<f64>> {
        let Observed { data, observer } = data.into();
        if repeats == 0 {
            return Err(Error::setting("repeats", "must be at least 1"));
        }
        let data = &data.select(&data.rows_with_weight())?;
        let loss = |data: &Dataset| -> Result<f64> {
            let value = self.evaluate(data)?.get(metric).ok_or_else(|| {
                Error::setting("score", format!("cannot be the {metric} for this target"))
            })?;
            Ok(if metric.is_loss() { value } else { -value })
        };
        let unshuffled = loss(data)?;

        let names: Vec<&str> = data.table().columns().iter().map(Column::name).collect();
        let positions = self.schema().positions(&names);
        let mut importances = vec![0.0; self.tested_columns().len()];
        let tested = (0..importances.len()).filter(|&column| self.tested_columns()[column]);
        let tested: Vec<_> =
            tested.filter_map(|column| Some((column, positions[column]?))).collect();
        for repeat in 0..repeats {
            let mut order: Vec<usize> = (0..data.rows()).collect();
            Random::new(mix(seed, repeat as u64)).shuffle(&mut order);
            for (done, &(column, position)) in (1..).zip(&tested) {
                observer.check()?;
                let shuffled = loss(&data.with_permuted(position, &order)?)?;
                importances[column] += (shuffled - unshuffled) / repeats as f64;
                observer.progress(
                    (repeat as f64 + f64::from(done) / tested.len() as f64) / repeats as f64,
                );
            }
        }
        Ok(importances)
    }

    fn mean_by_column(&self, trees: &[&[(u32, f64)]]) -> Vec<f64> {
        let mut means = vec![0.0; self.schema().width()];
        for (source, share) in trees.iter().flat_map(|amounts| self.schema().shared_out(amounts)) {
            means[source] += share / trees.len() as f64;
        }
        means
    }
}

impl Nodes {
    /// This tree's [`Credit::impurity`](crate::internal::Credit::impurity). Take it before
    /// [`compact`](Self::compact) drops the impurities.
    #[doc(hidden)]
    pub fn impurity_credit(&self) -> Vec<(u32, f64)> {
        let total = self.root().weight();
        let cost = |node: Node<'_>| node.weight() / total * node.impurity().unwrap_or(0.0);
        // For each column, 1 more than its place among the `amounts`. Fresh zeros take no memory.
        let width = self.steps.iter().map(|step| step.column() + 1).max().unwrap_or(0);
        let (mut places, mut amounts) = (vec![0u32; width], Vec::new());
        for node in self.those(|node| !node.is_leaf()) {
            let Some(column) = node.column() else { continue };
            let removed = cost(node) - node.children().map(cost).sum::<f64>();
            if places[column] == 0 {
                amounts.push((column as u32, 0.0));
                places[column] = amounts.len() as u32;
            }
            if removed.abs() > TIE_MARGIN * cost(node).abs() {
                amounts[places[column] as usize - 1].1 += removed;
            }
        }
        amounts.sort_unstable_by_key(|it| it.0);
        amounts
    }
}
