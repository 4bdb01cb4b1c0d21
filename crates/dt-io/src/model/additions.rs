//! The parts of a model that version 1 lacks.

use dt_core::internal::CutOff;
use dt_model::internal::{Calibration, Rung};
use serde::{Deserialize, Serialize};

use super::scalars::Text;
use crate::ModelRef;

#[derive(Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub(super) struct Additions<'a> {
    pub(super) boosting: Option<StoredBoosting<'a>>,
    pub(super) calibration: Option<StoredCalibration>,
    pub(super) threshold: Option<StoredThreshold>,
    pub(super) targets: Option<Vec<StoredTargets>>,
}

impl<'a> Additions<'a> {
    pub(super) fn of(model: ModelRef<'a>) -> Self {
        let boosting = model.as_boosted().map(|boosted| StoredBoosting {
            link: Text(boosted.link().to_string().into()),
            start: boosted.start().to_vec(),
            curve: boosted.record().curve.clone(),
        });
        let targets = model.as_forest().and_then(|forest| {
            let trees = forest.trees().iter().zip(forest.credits());
            trees.map(|(nodes, credit)| Some(credit.targets.as_ref()?.leaves(nodes))).collect()
        });
        let calibration = model.decision().calibration.clone();
        Self {
            boosting,
            calibration: calibration.map(|Calibration { floor, slope, offsets }| {
                StoredCalibration { floor, slope, offsets }
            }),
            threshold: model
                .threshold()
                .map(|(class, at_least)| StoredThreshold { class, at_least }),
            targets,
        }
    }
}

/// In version 1, the binary format has no bytes for them.
#[cfg(feature = "bincode")]
#[derive(Deserialize)]
pub(super) struct NoAdditions;

#[cfg(feature = "bincode")]
impl From<NoAdditions> for Additions<'_> {
    fn from(_: NoAdditions) -> Self {
        Self::default()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), deny_unknown_fields)]
pub(super) struct StoredBoosting<'a> {
    pub(super) link: Text<'a>,
    pub(super) start: Vec<f64>,
    #[serde(default)]
    pub(super) curve: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredCalibration {
    floor: f64,
    slope: f64,
    offsets: Vec<f64>,
}

impl From<StoredCalibration> for Calibration {
    fn from(StoredCalibration { floor, slope, offsets }: StoredCalibration) -> Self {
        Self { floor, slope, offsets }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredThreshold {
    class: usize,
    at_least: f64,
}

impl From<StoredThreshold> for CutOff {
    fn from(StoredThreshold { class, at_least }: StoredThreshold) -> Self {
        Self { class, least: at_least }
    }
}

/// Those of one tree: a list for each leaf.
pub(super) type StoredTargets = Vec<Vec<Rung>>;
