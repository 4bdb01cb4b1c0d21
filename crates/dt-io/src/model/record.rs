//! A model's record, as a file stores it. Prediction reads none of it, so a key that a later release
//! adds here is passed over.

use std::collections::BTreeMap;

use dt_model::{Metric, PruningStep, Record, Score, ScoreSource};
use serde::{Deserialize, Serialize};

use super::number::Number;
use super::{damaged, unstorable};
use crate::Result;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredRecord {
    pub(super) settings: BTreeMap<String, String>,
    pub(super) class_weights: Option<Vec<f64>>,
    pub(super) rows: u64,
    pub(super) columns_with_gaps: Vec<usize>,
    /// In hexadecimal: many JSON readers round a 64-bit number.
    pub(super) fingerprint: Option<String>,
    pub(super) alpha: Option<Number>,
    pub(super) pruning: Vec<StoredStep>,
    pub(super) scores: Vec<StoredScore>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredStep {
    pub(super) alpha: Number,
    pub(super) leaves: u64,
    pub(super) score: Number,
    pub(super) standard_error: Number,
    pub(super) brier: Option<Number>,
    pub(super) brier_standard_error: Option<Number>,
}

impl StoredRecord {
    pub(super) fn of(record: &Record) -> Result<Self> {
        let step = |step: &PruningStep| StoredStep {
            alpha: Number(step.alpha),
            leaves: step.leaves,
            score: Number(step.score),
            standard_error: Number(step.standard_error),
            brier: step.brier.map(Number),
            brier_standard_error: step.brier_standard_error.map(Number),
        };
        Ok(Self {
            settings: record.settings.clone(),
            class_weights: record.class_weights.clone(),
            rows: record.rows,
            columns_with_gaps: record.columns_with_gaps.clone(),
            fingerprint: record.fingerprint.map(|hash| format!("{hash:016x}")),
            alpha: record.alpha.map(Number),
            pruning: record.pruning.iter().map(step).collect(),
            scores: record.scores.iter().map(StoredScore::of).collect::<Result<_>>()?,
        })
    }

    pub(super) fn restore(self) -> Result<Record> {
        let step = |stored: StoredStep| {
            let StoredStep { alpha, leaves, score, standard_error, .. } = stored;
            let mut step = PruningStep::new(alpha.0, leaves, score.0, standard_error.0);
            step.brier = stored.brier.map(|number| number.0);
            step.brier_standard_error = stored.brier_standard_error.map(|number| number.0);
            step
        };
        let fingerprint = self.fingerprint.map(|hash| u64::from_str_radix(&hash, 16)).transpose();
        let mut record = Record::default();
        record.settings = self.settings;
        record.class_weights = self.class_weights;
        record.rows = self.rows;
        record.columns_with_gaps = self.columns_with_gaps;
        record.fingerprint = fingerprint.map_err(|_| damaged("its fingerprint is no number"))?;
        record.alpha = self.alpha.map(|alpha| alpha.0);
        record.pruning = self.pruning.into_iter().map(step).collect();
        record.scores = self.scores.into_iter().map(StoredScore::restore).collect();
        Ok(record)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredScore {
    pub(super) source: StoredSource,
    pub(super) metric: StoredMetric,
    pub(super) value: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) baseline: Option<Number>,
    pub(super) rows: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum StoredSource {
    CrossValidation,
    OutOfBag,
    Test,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum StoredMetric {
    Accuracy,
    R2,
    SquaredError,
    AbsoluteError,
    Brier,
    LogLoss,
    Auc,
    Deviance,
    Pinball,
    Huber,
}

impl StoredScore {
    fn of(score: &Score) -> Result<Self> {
        let source = match score.source {
            ScoreSource::CrossValidation => StoredSource::CrossValidation,
            ScoreSource::OutOfBag => StoredSource::OutOfBag,
            ScoreSource::Test => StoredSource::Test,
            other => return Err(unstorable(&other)),
        };
        let metric = match score.metric {
            Metric::Accuracy => StoredMetric::Accuracy,
            Metric::R2 => StoredMetric::R2,
            Metric::MeanSquaredError => StoredMetric::SquaredError,
            Metric::MeanAbsoluteError => StoredMetric::AbsoluteError,
            Metric::Brier => StoredMetric::Brier,
            Metric::LogLoss => StoredMetric::LogLoss,
            Metric::Auc => StoredMetric::Auc,
            Metric::Deviance => StoredMetric::Deviance,
            Metric::Pinball => StoredMetric::Pinball,
            Metric::Huber => StoredMetric::Huber,
            other => return Err(unstorable(&other)),
        };
        let (value, baseline) = (Number(score.value), score.baseline.map(Number));
        Ok(Self { source, metric, value, baseline, rows: score.rows })
    }

    fn restore(self) -> Score {
        let source = match self.source {
            StoredSource::CrossValidation => ScoreSource::CrossValidation,
            StoredSource::OutOfBag => ScoreSource::OutOfBag,
            StoredSource::Test => ScoreSource::Test,
        };
        let metric = match self.metric {
            StoredMetric::Accuracy => Metric::Accuracy,
            StoredMetric::R2 => Metric::R2,
            StoredMetric::SquaredError => Metric::MeanSquaredError,
            StoredMetric::AbsoluteError => Metric::MeanAbsoluteError,
            StoredMetric::Brier => Metric::Brier,
            StoredMetric::LogLoss => Metric::LogLoss,
            StoredMetric::Auc => Metric::Auc,
            StoredMetric::Deviance => Metric::Deviance,
            StoredMetric::Pinball => Metric::Pinball,
            StoredMetric::Huber => Metric::Huber,
        };
        let mut score = Score::new(source, metric, self.value.0, self.rows);
        score.baseline = self.baseline.map(|number| number.0);
        score
    }
}
