use super::classification::ClassTally;
use super::{Evaluation, Outcome, OwnLoss, Ranking, regression};
use crate::internal::CutOff;
use crate::{Classes, Error, Result, Target, Task};

/// Collects predictions in any number of batches, such as blocks of a table or the folds of a
/// cross-validation, and scores them together. See the [module](super) for an example.
#[derive(Clone, Debug)]
pub struct Evaluator {
    tally: Tally,
    rows: usize,
}

#[derive(Clone, Debug)]
enum Tally {
    Classes(ClassTally),
    Numbers(Vec<Outcome>, Option<OwnLoss>),
}

impl Evaluator {
    /// For probabilities of these classes. A row with any other label counts as a mistake.
    pub fn classification(classes: Classes) -> Self {
        Self { tally: Tally::Classes(ClassTally::new(classes)), rows: 0 }
    }

    /// For predicted numbers.
    pub fn regression() -> Self {
        Self::regression_by(None)
    }

    /// For the numbers of a model that may have a loss of its own.
    #[doc(hidden)]
    pub fn regression_by(loss: Option<OwnLoss>) -> Self {
        Self { tally: Tally::Numbers(Vec::new(), loss), rows: 0 }
    }

    /// Also reports the [cost per row](super::Metric::CostPerRow), with a weight for each class. A
    /// label beyond the classes costs 1.
    ///
    /// # Errors
    /// If there is not one weight for each class, or one is negative or not finite.
    pub fn with_class_weights(mut self, weights: &[f64]) -> Result<Self> {
        let Tally::Classes(tally) = &mut self.tally else {
            return Err(Error::Unsuitable("class weights need a target of classes".into()));
        };
        Error::check_length("the list of class weights", weights.len(), tally.width())?;
        Error::check_weights(weights)?;
        tally.costs = Some(weights.to_vec());
        Ok(self)
    }

    /// Makes the class with this number the [positive one](Evaluation::positive_class), however
    /// many there are.
    ///
    /// # Errors
    /// If there is no such class, or rows were added already.
    pub fn with_positive_class(self, class: usize) -> Result<Self> {
        self.with_ranked_classes(&[class])
    }

    /// Predicts by a cut-off between the two classes, whose own becomes the positive one.
    #[doc(hidden)]
    pub fn with_cut_off(mut self, cut_off: CutOff) -> Result<Self> {
        if let Tally::Classes(tally) = &mut self.tally {
            tally.cut_off = Some(cut_off);
        }
        self.with_positive_class(cut_off.class)
    }

    /// Keeps the [`rankings`](Self::rankings) of these classes. Of several, none is positive.
    #[doc(hidden)]
    pub fn with_ranked_classes(mut self, classes: &[usize]) -> Result<Self> {
        let problem = match &mut self.tally {
            Tally::Numbers(..) => "does not apply to a target of numbers",
            Tally::Classes(_) if self.rows > 0 => "must be chosen before rows are added",
            Tally::Classes(tally) if classes.iter().any(|&class| class >= tally.width()) => {
                "is beyond the last of the classes"
            }
            Tally::Classes(tally) => {
                tally.ranked = classes.iter().map(|&class| (class, Vec::new())).collect();
                return Ok(self);
            }
        };
        Err(Error::setting("class", problem))
    }

    /// Adds a batch. For each row of `truth` in turn, `answers` has the predicted number, or
    /// the probability of each class.
    ///
    /// # Errors
    /// If the lengths differ, `truth` is for the other task, or a weight is negative or not
    /// finite.
    pub fn add(&mut self, truth: &Target, answers: &[f64], weights: Option<&[f64]>) -> Result<()> {
        let (task, width) = match &self.tally {
            Tally::Classes(tally) => (Task::Classification, tally.width()),
            Tally::Numbers(..) => (Task::Regression, 1),
        };
        if truth.task() != task {
            let problem = format!("the target is for {}, not for {task}", truth.task());
            return Err(Error::Unsuitable(problem));
        }
        Error::check_length("the list of predictions", answers.len(), truth.rows() * width)?;
        if let Some(weights) = weights {
            Error::check_length("the list of weights", weights.len(), truth.rows())?;
            Error::check_weights(weights)?;
        }
        let rows = (0..truth.rows())
            .map(|row| (row, weights.map_or(1.0, |weights| weights[row])))
            .filter(|&(_, weight)| weight > 0.0);
        self.rows += rows.clone().count();
        match &mut self.tally {
            Tally::Classes(tally) => tally.add(truth, answers, rows),
            Tally::Numbers(outcomes, _) => outcomes.extend(rows.map(|(row, weight)| Outcome {
                truth: truth.numbers()[row],
                predicted: answers[row],
                weight,
            })),
        }
        Ok(())
    }

    /// Scores all that was added.
    ///
    /// # Errors
    /// If no row had any weight.
    pub fn finish(self) -> Result<Evaluation> {
        if self.rows == 0 {
            return Err(Error::NoRows);
        }
        let rows = self.rows;
        Ok(match self.tally {
            Tally::Classes(tally) => tally.finish(rows),
            Tally::Numbers(outcomes, own_loss) => {
                let scores = regression::scores(outcomes, own_loss);
                Evaluation { rows, scores, confusion: None, positive_class: None, own_loss }
            }
        })
    }

    /// The rows so far, by each ranked class that some of them have and some lack.
    #[doc(hidden)]
    pub fn rankings(&self) -> Vec<Ranking> {
        let Tally::Classes(tally) = &self.tally else { return Vec::new() };
        tally.ranked.iter().cloned().filter_map(Ranking::new).collect()
    }

    /// The rows so far, if the target is numeric.
    #[doc(hidden)]
    pub fn outcomes(&self) -> &[Outcome] {
        if let Tally::Numbers(outcomes, _) = &self.tally { outcomes } else { &[] }
    }
}
