use std::collections::BTreeMap;

use crate::judge::{Judge, unit_weights};

/// Settings by name, each with its new value.
pub type Changes = Vec<(&'static str, String)>;

/// How one learner did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// What [`Tuner::new`](crate::Tuner::new) changed, named as in a model's record.
    pub settings: BTreeMap<String, String>,
    /// The folds that it was scored on before it was dropped or the search ended.
    pub folds: usize,
    /// The test rows of those.
    pub rows: usize,
    /// Its mean loss on them. The winner's is slightly hopeful, being the best of many.
    pub loss: f64,
    /// That loss less the winner's on the same rows.
    pub behind: f64,
    /// The standard error of that difference.
    pub standard_error: f64,
}

impl Trial {
    /// From each unit's weighted loss on the first few folds of the `judges`, beside the `winner`'s.
    pub(crate) fn new(own: &[Vec<f64>], winner: &[Vec<f64>], judges: &[Judge<'_>]) -> Self {
        let judges = &judges[..own.len()];
        let weights = unit_weights(judges);
        let (total, units) = (weights.clone().sum::<f64>(), weights.clone().count() as f64);
        let differences = own.iter().flatten().zip(winner.iter().flatten()).map(|(a, b)| a - b);
        let behind = differences.clone().sum::<f64>() / total;
        let offsets = differences.zip(weights).map(|(own, weight)| (own - behind * weight) / total);
        let variance = offsets.map(|offset| offset * offset).sum::<f64>() * units / (units - 1.0);
        Self {
            settings: BTreeMap::new(),
            folds: own.len(),
            rows: judges.iter().map(|judge| judge.test.rows()).sum(),
            loss: own.iter().flatten().sum::<f64>() / total,
            behind,
            standard_error: if units > 1.0 { variance.sqrt() } else { f64::INFINITY },
        }
    }

    pub(crate) fn with(self, changes: Changes) -> Self {
        let settings = changes.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Self { settings, ..self }
    }
}
