//! Calibrates a model by what its learner predicts for rows that it did not see.

mod fit;

use dt_core::internal::{Part, Unobserved};
use dt_model::internal::Decision;

use crate::{Dataset, Error, Learner, Model, Observer, Result};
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
    /// If the model predicts numbers or is of other rows, or there are fewer than two of those.
    pub fn calibrate(&self, model: impl Into<Model>, data: &Dataset) -> Result<Model> {
        self.calibrate_observed(model, data, &Unobserved)
    }

    /// As [`calibrate`](Self::calibrate), with an observer that follows the work and can cancel it.
    ///
    /// # Errors
    /// Also if it is cancelled.
    pub fn calibrate_observed(
        &self,
        model: impl Into<Model>,
        data: &Dataset,
        observer: &dyn Observer,
    ) -> Result<Model> {
        let model = model.into();
        Self::check_calibration(data)?;
        if model.record().fingerprint != Some(data.fingerprint()) {
            return Err(Error::Unsuitable("the model was not fitted to these rows".into()));
        }
        let mut held_back = HeldBack::new(data)?;
        match (self, model.as_forest()) {
            (Self::Forest(learner), Some(forest))
                if learner.out_of_bag_is_typical(forest, data) =>
            {
                held_back.add(data, learner.out_of_bag(forest, data)?.into_predictions());
            }
            _ => self.for_folds_of(&model).hold_back(data, &mut held_back, observer)?,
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

    /// The same learner, without the work that a model has settled or that only reports on it.
    fn for_folds_of(&self, model: &Model) -> Self {
        match (self.clone(), model.as_boosted()) {
            (Self::Forest(forest), _) => forest.bare().into(),
            (Self::Boost(boost), Some(model)) => boost.rounds(model.rounds()).into(),
            (other, _) => other,
        }
    }

    fn hold_back(
        &self,
        data: &Dataset,
        into: &mut HeldBack,
        observer: &dyn Observer,
    ) -> Result<()> {
        let rows = data.rows_with_weight();
        let folds = data.fold_rows(&rows, FOLDS.min(rows.len()), self.seed())?;
        for (index, fold) in folds.iter().enumerate() {
            let part = Part { observer, index, of: folds.len() };
            let model = self.fit_observed(&fold.training_rows(data)?, &part)?;
            let test = fold.test_rows(data)?;
            into.add(&test, model.predict_proba(&test)?);
        }
        Ok(())
    }
}
