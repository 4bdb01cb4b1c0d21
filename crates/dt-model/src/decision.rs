//! What is done with the probabilities that the trees give: their calibration, and the cut-off.

use dt_core::internal::{CutOff, predicted_class};
use dt_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::validate::require;
use crate::{Link, Model};

/// Each class's probability p gets the score `slope` × ln(p + `floor`) + its offset, and softmax
/// makes probabilities of those. Class weights multiply p, so the offsets can undo them exactly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[doc(hidden)]
pub struct Calibration {
    /// Keeps a probability of 0 from meaning that the class cannot occur.
    pub floor: f64,
    pub slope: f64,
    pub offsets: Vec<f64>,
}

impl Calibration {
    /// With larger numbers, a score could overflow.
    const LARGEST: f64 = 1e100;

    fn apply(&self, shares: &mut [f64]) {
        for (share, offset) in shares.iter_mut().zip(&self.offsets) {
            *share = self.slope * libm::log(*share + self.floor) + offset;
        }
        Link::Softmax.apply(shares);
    }

    fn suits(&self, classes: usize) -> bool {
        let is_positive = |number: f64| number > 0.0 && number <= Self::LARGEST;
        is_positive(self.floor)
            && is_positive(self.slope)
            && self.offsets.iter().all(|offset| offset.abs() <= Self::LARGEST)
            && self.offsets.len() == classes
            && classes > 0
    }
}

/// By default the probabilities stay as they are, and the likeliest class is predicted.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Decision {
    pub calibration: Option<Calibration>,
    pub cut_off: Option<CutOff>,
}

impl Decision {
    /// Turns the trees' probabilities for one row into the model's.
    #[inline]
    pub fn calibrate(&self, shares: &mut [f64]) {
        self.calibration.iter().for_each(|calibration| calibration.apply(shares));
    }

    /// The class that the model's probabilities predict.
    #[inline]
    pub fn class(&self, shares: &[f64]) -> usize {
        predicted_class(shares, self.cut_off)
    }

    /// Whether this is the default, which changes nothing.
    pub fn is_plain(&self) -> bool {
        self.calibration.is_none() && self.cut_off.is_none()
    }

    /// Refuses a `change` to the trees, for whose probabilities this was made.
    pub fn refuse(&self, change: &str) -> Result<()> {
        let what = match self {
            Self { calibration: Some(_), .. } => "calibration",
            Self { cut_off: Some(_), .. } => "threshold",
            _ => return Ok(()),
        };
        Err(Error::Unsuitable(format!(
            "{change} would change the probabilities that the model's {what} was made for; \
             use the model without it"
        )))
    }
}

impl Model {
    /// What is done with the trees' probabilities.
    #[doc(hidden)]
    #[inline]
    pub fn decision(&self) -> &Decision {
        &self.decision
    }

    /// Whether the probabilities were calibrated on held-back rows.
    pub fn is_calibrated(&self) -> bool {
        self.decision().calibration.is_some()
    }

    /// Whether the probabilities include class weights, and so overstate the heavier classes.
    #[doc(hidden)]
    pub fn has_weighted_probabilities(&self) -> bool {
        self.record().class_weights.is_some() && !self.is_calibrated()
    }

    /// The class and the probability that [`Model::with_threshold`] set.
    pub fn threshold(&self) -> Option<(usize, f64)> {
        self.decision().cut_off.map(|cut| (cut.class, cut.least))
    }

    /// The same model of two classes, which predicts the `class` with this number in the schema where
    /// its probability is at least `threshold`, and else the other. Scores, files and exports follow.
    ///
    /// # Errors
    /// If there are not two classes, or the threshold is not from 0 to 1.
    pub fn with_threshold(self, class: usize, threshold: f64) -> Result<Self> {
        let cut_off = Some(CutOff { class, least: threshold });
        let decision = Decision { cut_off, ..self.decision().clone() };
        self.with_decision(decision)
    }

    /// The same trees with another decision.
    ///
    /// # Errors
    /// If it does not suit the classes.
    #[doc(hidden)]
    pub fn with_decision(self, decision: Decision) -> Result<Self> {
        let classes = self.schema().class_count();
        let is_suited = decision.calibration.as_ref().is_none_or(|it| it.suits(classes));
        require(is_suited, "the calibration is out of range, or does not fit the classes")?;
        decision.cut_off.into_iter().try_for_each(|cut| check(cut, classes))?;
        Ok(Self { decision, ..self })
    }
}

fn check(CutOff { class, least }: CutOff, classes: usize) -> Result<()> {
    let problem = match classes {
        0 => "is for two classes, and this model predicts numbers".into(),
        2 if class > 1 => "names a class that the model lacks".into(),
        2 if (0.0..=1.0).contains(&least) => return Ok(()),
        2 => format!("must be from 0 to 1, not {least}"),
        _ => format!("is for two classes, and this model has {classes}"),
    };
    Err(Error::setting("threshold", problem))
}
