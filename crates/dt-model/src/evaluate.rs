use dt_core::metrics::{Evaluation, Evaluator};
use dt_core::{Dataset, Result};

use crate::Model;

/// Rows are scored in blocks of about this many probabilities, so that memory does not grow
/// with rows × classes.
const BLOCK_ANSWERS: usize = 1 << 22;

impl Model {
    /// Scores the model on `data`, counting each row by its weight. A label that the model never
    /// saw is a mistake. A model with class weights also reports the cost per row, and one of
    /// numbers the loss that it was fitted by.
    ///
    /// # Errors
    /// As [`bind`](Self::bind), and if the target is for the other task.
    pub fn evaluate(&self, data: &Dataset) -> Result<Evaluation> {
        let mut evaluator = self.evaluator()?;
        self.evaluate_into(data, &mut evaluator)?;
        evaluator.finish()
    }

    /// An empty evaluator for this model's loss, or its classes, class weights and threshold.
    #[doc(hidden)]
    pub fn evaluator(&self) -> Result<Evaluator> {
        let Some(classes) = self.schema().classes() else {
            return Ok(Evaluator::regression_by(self.record().own_loss()));
        };
        let evaluator = Evaluator::classification(classes.clone());
        let evaluator =
            self.decision().cut_off.into_iter().try_fold(evaluator, Evaluator::with_cut_off)?;
        match &self.record().class_weights {
            Some(weights) => evaluator.with_class_weights(weights),
            None => Ok(evaluator),
        }
    }

    /// Adds the predictions for `data`, so that several folds can be scored together.
    #[doc(hidden)]
    pub fn evaluate_into(&self, data: &Dataset, evaluator: &mut Evaluator) -> Result<()> {
        data.check_one_target("the score of one model")?;
        data.check_task(self.schema().task())?;
        for block in data.rows_with_weight().chunks(BLOCK_ANSWERS.div_ceil(self.width)) {
            let block = if block.len() == data.rows() { data.clone() } else { data.select(block)? };
            evaluator.add(block.target(), &self.answers(&block)?, block.weights())?;
        }
        Ok(())
    }
}
