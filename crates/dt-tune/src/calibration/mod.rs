//! Calibrates a model by what its learner predicts for rows that it did not see.

mod fit;

use dt_model::internal::Decision;

use crate::{Dataset, Error, Learner, Model, Observed, Result};
use fit::HeldBack;

const FOLDS: usize = 5;

impl Learner {
    /// Gives the `model` that this learner fitted to `data` a monotone map of its probabilities, so
    /// that they can be taken at their word. That also undoes class weights, and the predicted class
    /// follows the new probabilities.
    ///
    /// The map is fitted on the out-of-bag rows of an unweighted forest of 100 trees or more, and
    /// otherwise on five more fits, whose folds follow the dataset's groups or times.
    ///
    /// # Errors
    /// If the model predicts numbers or is of other rows, there are fewer than two of those, or the work
    /// is cancelled.
    pub fn calibrate<'a>(
        &self,
        model: impl Into<Model>,
        data: impl Into<Observed<'a>>,
    ) -> Result<Model> {
        let (model, Observed { data, observer }) = (model.into(), data.into());
        Self::check_calibration(data)?;
        if !data.has_fingerprint(model.record().fingerprint) {
            return Err(Error::Unsuitable("the model was not fitted to these rows".into()));
        }
        let mut held_back = HeldBack::new(data)?;
        match (self, model.as_forest()) {
            (Self::Forest(learner), Some(forest))
                if learner.out_of_bag_is_typical(forest, data) =>
            {
                held_back.add(data, learner.out_of_bag(forest, data)?.into_predictions());
            }
            _ => {
                let mut learner = self.clone();
                if let Some(boosted) = model.as_boosted() {
                    learner.set("rounds", &boosted.rounds().to_string())?;
                }
                let rows = data.rows_with_weight();
                let folds = data.fold_rows(&rows, FOLDS.min(rows.len()), self.settings().seed)?;
                learner.fit_folds(data.observed(observer), &folds, |fitted, _, test| {
                    fitted.models()[0].predict_proba(test).map(|shares| held_back.add(test, shares))
                })?;
            }
        }
        let calibration = Some(held_back.calibration(observer)?);
        let decision = Decision { calibration, ..model.decision().clone() };
        model.with_decision(decision)
    }

    /// Refuses the data that cannot be calibrated on, which need not wait for a fit.
    #[doc(hidden)]
    pub fn check_calibration(data: &Dataset) -> Result<()> {
        data.check_one_target("calibration")?;
        let problem = match (data.schema().class_count(), data.rows_with_weight().len()) {
            (0, _) => "is for classes, and the target is numeric",
            (1, _) => "needs two classes or more",
            (_, ..2) => "needs two rows or more",
            _ => return Ok(()),
        };
        Err(Error::setting("calibrate", problem))
    }
}
