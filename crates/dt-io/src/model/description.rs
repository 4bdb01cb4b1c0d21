//! All of a model but its nodes, as both formats store it. The order of these fields and variants
//! is the binary format, and their names are the JSON format: neither may change within a version.
//! Only `Step` and `Added` differ between the versions.

use std::collections::BTreeMap;

use dt_model::internal::{Credit, Decision, KeptTargets};
use dt_model::{
    Boosted, Classes, ColumnKind, Field, Levels, Metric, Nodes, PruningStep, Record, Schema, Score,
    ScoreSource,
};
use serde::{Deserialize, Serialize};

use super::additions::{Additions, StoredBoosting, StoredTargets};
use super::damaged;
use super::scalars::{Number, StoredLabel, Text};
use crate::{Error, Forest, Model, ModelRef, Result, Tree};

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a, Step: Deserialize<'de>, Added: Deserialize<'de>"))]
pub(super) struct Description<'a, Step = StoredStep, Added = Additions<'a>> {
    pub(super) schema: StoredSchema<'a>,
    pub(super) record: StoredRecord<'a, Step>,
    /// One for each of many trees. A single tree has none.
    pub(super) credits: Option<Vec<StoredCredit>>,
    pub(super) additions: Added,
}

impl<'a> Description<'a> {
    pub(super) fn of(model: ModelRef<'a>) -> Result<Self> {
        let credits =
            model.as_forest().map(Forest::credits).or(model.as_boosted().map(Boosted::credits));
        Ok(Self {
            schema: StoredSchema::of(model.schema())?,
            record: StoredRecord::of(model.record())?,
            credits: credits.map(|credits| credits.iter().map(Into::into).collect()),
            additions: Additions::of(model),
        })
    }
}

impl<'a, Step: Into<PruningStep>, Added: Into<Additions<'a>>> Description<'a, Step, Added> {
    pub(super) fn into_model(self, mut trees: Vec<Nodes>) -> Result<Model> {
        let (schema, mut record) = (self.schema.restore()?, self.record.restore()?);
        let Additions { boosting, calibration, threshold, targets } = self.additions.into();
        let model: Model = match (self.credits, boosting, targets) {
            (None, None, None) if trees.len() == 1 => {
                Tree::new(schema, trees.remove(0), record)?.into()
            }
            (Some(credits), None, targets) => {
                Forest::new(schema, credited(trees, credits, targets)?, record)?.into()
            }
            (Some(credits), Some(StoredBoosting { link, start, curve }), None) => {
                record.curve = curve;
                let trees = credited(trees, credits, None)?;
                Boosted::new(schema, link.0.parse()?, start, trees, record)?.into()
            }
            _ => return Err(damaged("it has neither one tree, nor a credit for each tree")),
        };
        let (calibration, cut_off) = (calibration.map(Into::into), threshold.map(Into::into));
        model.with_decision(Decision { calibration, cut_off }).map_err(damaged)
    }
}

fn credited(
    trees: Vec<Nodes>,
    credits: Vec<StoredCredit>,
    targets: Option<Vec<StoredTargets>>,
) -> Result<Vec<(Nodes, Credit)>> {
    if credits.len() != trees.len() || targets.as_ref().is_some_and(|it| it.len() != trees.len()) {
        return Err(damaged("it has neither one tree, nor a credit for each tree"));
    }
    let mut trees = Vec::from_iter(trees.into_iter().zip(credits.into_iter().map(Credit::from)));
    for ((nodes, credit), leaves) in trees.iter_mut().zip(targets.into_iter().flatten()) {
        credit.targets = Some(KeptTargets::new(nodes, &leaves)?);
    }
    Ok(trees)
}

/// For a variant that the in-memory types have gained since this format was fixed.
pub(super) fn unstorable(what: &impl std::fmt::Debug) -> Error {
    dt_core::Error::Unsuitable(format!("the model format has no place for {what:?}")).into()
}

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), deny_unknown_fields)]
pub(super) struct StoredSchema<'a> {
    target: Text<'a>,
    classes: Option<Vec<StoredLabel>>,
    columns: Vec<StoredColumn<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"), deny_unknown_fields)]
struct StoredColumn<'a> {
    name: Text<'a>,
    kind: StoredKind,
    levels: Option<Vec<Text<'a>>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredKind {
    Numeric,
    Date,
    Categorical,
}

impl<'a> StoredSchema<'a> {
    fn of(schema: &'a Schema) -> Result<Self> {
        let labels =
            |classes: &Classes| classes.labels().iter().cloned().map(StoredLabel).collect();
        Ok(Self {
            target: schema.target_name().into(),
            classes: schema.classes().map(labels),
            columns: schema.fields().iter().map(StoredColumn::of).collect::<Result<_>>()?,
        })
    }

    fn restore(self) -> Result<Schema> {
        // Sorting would renumber the classes behind the nodes' backs.
        let classes = match self.classes {
            Some(labels) if !labels.is_sorted_by(|a, b| a.0 < b.0) => {
                return Err(damaged("its classes are repeated or out of order"));
            }
            Some(labels) => Some(Classes::new(labels.into_iter().map(|label| label.0))?),
            None => None,
        };
        let fields = self.columns.into_iter().map(StoredColumn::restore).collect::<Result<_>>()?;
        Ok(Schema::new(fields, self.target.0, classes)?)
    }
}

impl<'a> StoredColumn<'a> {
    fn of(field: &'a Field) -> Result<Self> {
        let kind = match field.kind() {
            ColumnKind::Numeric => StoredKind::Numeric,
            ColumnKind::Date => StoredKind::Date,
            ColumnKind::Categorical(_) => StoredKind::Categorical,
            other => return Err(unstorable(other)),
        };
        let texts =
            |levels: &'a Levels| levels.names().iter().map(|name| name[..].into()).collect();
        Ok(Self { name: field.name().into(), kind, levels: field.levels().map(texts) })
    }

    fn restore(self) -> Result<Field> {
        let name = self.name.0;
        let kind = match (self.kind, self.levels) {
            (StoredKind::Numeric, None) => ColumnKind::Numeric,
            (StoredKind::Date, None) => ColumnKind::Date,
            (StoredKind::Categorical, Some(levels)) if levels.is_sorted_by(|a, b| a < b) => {
                ColumnKind::Categorical(Levels::new(levels.into_iter().map(|level| level.0)))
            }
            _ => {
                return Err(damaged(format!(
                    "the levels of column {name:?} are out of order, or do not suit its kind"
                )));
            }
        };
        Ok(Field::new(name, kind))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'a, Step: Deserialize<'de>"), default, deny_unknown_fields)]
pub(super) struct StoredRecord<'a, Step = StoredStep> {
    settings: BTreeMap<Text<'a>, Text<'a>>,
    class_weights: Option<Vec<f64>>,
    rows: u64,
    columns_with_gaps: Vec<usize>,
    /// In hexadecimal: many JSON readers round a 64-bit number.
    fingerprint: Option<Text<'a>>,
    alpha: Option<Number>,
    pruning: Vec<Step>,
    scores: Vec<StoredScore>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredStep {
    alpha: Number,
    leaves: u64,
    score: Number,
    standard_error: Number,
    brier: Option<Number>,
    brier_standard_error: Option<Number>,
}

impl From<StoredStep> for PruningStep {
    fn from(stored: StoredStep) -> Self {
        let StoredStep { alpha, leaves, score, standard_error, .. } = stored;
        let mut step = Self::new(alpha.0, leaves, score.0, standard_error.0);
        step.brier = stored.brier.map(|number| number.0);
        step.brier_standard_error = stored.brier_standard_error.map(|number| number.0);
        step
    }
}

/// A step in the binary format of version 1: α, the leaves, the score and its standard error.
#[cfg(feature = "bincode")]
#[derive(Deserialize)]
pub(super) struct StepOfVersion1(Number, u64, Number, Number);

#[cfg(feature = "bincode")]
impl From<StepOfVersion1> for PruningStep {
    fn from(StepOfVersion1(alpha, leaves, score, standard_error): StepOfVersion1) -> Self {
        Self::new(alpha.0, leaves, score.0, standard_error.0)
    }
}

impl<Step> Default for StoredRecord<'_, Step> {
    fn default() -> Self {
        Self {
            settings: BTreeMap::new(),
            class_weights: None,
            rows: 0,
            columns_with_gaps: Vec::new(),
            fingerprint: None,
            alpha: None,
            pruning: Vec::new(),
            scores: Vec::new(),
        }
    }
}

impl<'a> StoredRecord<'a> {
    fn of(record: &'a Record) -> Result<Self> {
        let step = |step: &PruningStep| StoredStep {
            alpha: Number(step.alpha),
            leaves: step.leaves,
            score: Number(step.score),
            standard_error: Number(step.standard_error),
            brier: step.brier.map(Number),
            brier_standard_error: step.brier_standard_error.map(Number),
        };
        let settings = record.settings.iter();
        Ok(Self {
            settings: settings.map(|(name, value)| (name[..].into(), value[..].into())).collect(),
            class_weights: record.class_weights.clone(),
            rows: record.rows,
            columns_with_gaps: record.columns_with_gaps.clone(),
            fingerprint: record.fingerprint.map(|hash| Text(format!("{hash:016x}").into())),
            alpha: record.alpha.map(Number),
            pruning: record.pruning.iter().map(step).collect(),
            scores: record.scores.iter().map(StoredScore::of).collect::<Result<_>>()?,
        })
    }
}

impl<Step: Into<PruningStep>> StoredRecord<'_, Step> {
    fn restore(self) -> Result<Record> {
        let fingerprint = self.fingerprint.map(|hash| u64::from_str_radix(&hash.0, 16)).transpose();
        let settings = self.settings.into_iter();
        let mut record = Record::default();
        record.settings = settings.map(|(name, value)| (name.0.into(), value.0.into())).collect();
        record.class_weights = self.class_weights;
        record.rows = self.rows;
        record.columns_with_gaps = self.columns_with_gaps;
        record.fingerprint = fingerprint.map_err(|_| damaged("its fingerprint is no number"))?;
        record.alpha = self.alpha.map(|alpha| alpha.0);
        record.pruning = self.pruning.into_iter().map(Into::into).collect();
        record.scores = self.scores.into_iter().map(StoredScore::restore).collect();
        Ok(record)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredScore {
    source: StoredSource,
    metric: StoredMetric,
    value: Number,
    rows: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredSource {
    CrossValidation,
    OutOfBag,
    Test,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredMetric {
    Accuracy,
    R2,
    SquaredError,
    AbsoluteError,
    Brier,
    LogLoss,
    Auc,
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
            other => return Err(unstorable(&other)),
        };
        Ok(Self { source, metric, value: Number(score.value), rows: score.rows })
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
        };
        Score::new(source, metric, self.value.0, self.rows)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredCredit {
    index: u32,
    impurity: Vec<(u32, f64)>,
    permutation: Option<Vec<(u32, f64)>>,
}

impl From<&Credit> for StoredCredit {
    fn from(credit: &Credit) -> Self {
        let Credit { index, impurity, permutation, .. } = credit;
        Self { index: *index, impurity: impurity.clone(), permutation: permutation.clone() }
    }
}

impl From<StoredCredit> for Credit {
    fn from(stored: StoredCredit) -> Self {
        let mut credit = Self::default();
        credit.index = stored.index;
        credit.impurity = stored.impurity;
        credit.permutation = stored.permutation;
        credit
    }
}
