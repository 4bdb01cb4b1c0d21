//! Versions 1 and 2, which described a model in bincode. The order of these fields and variants is
//! their format, so none may change. They are only converted to a [`Document`].
//!
//! Text is borrowed: for a `String`, bincode would allocate whatever length the file claims.

use bincode::config::standard;
use bincode::error::DecodeError;
use dt_model::internal::{
    Calibration, Credit, Document, FORMAT_NAME, StoredBoosting, StoredColumn, StoredKind,
    StoredLabel, StoredSchema, StoredThreshold,
};
use dt_model::{PruningStep, Record, Score, ScoreSource};
use serde::Deserialize;

use super::{Payload, take_trees, undecodable, uneven};
use crate::{Joint, Result};

/// A description does not state its length. It is sought in this many bytes, then in four times as
/// many, and so on.
const DESCRIPTION_BYTES: usize = 1 << 14;

/// Version 1 has no bytes for `Brier` and `Added`.
#[derive(Deserialize)]
struct Description<'a, Brier, Added> {
    target: &'a str,
    classes: Option<Vec<Label<'a>>>,
    columns: Vec<(&'a str, Kind, Option<Vec<&'a str>>)>,
    settings: Vec<(&'a str, &'a str)>,
    class_weights: Option<Vec<f64>>,
    rows: u64,
    columns_with_gaps: Vec<usize>,
    fingerprint: Option<&'a str>,
    alpha: Option<f64>,
    pruning: Vec<(f64, u64, f64, f64, Brier)>,
    scores: Vec<(Source, Metric, f64, u64)>,
    credits: Option<Vec<(u32, Amounts, Option<Amounts>)>>,
    added: Added,
    lengths: Vec<usize>,
}

type Amounts = Vec<(u32, f64)>;

#[derive(Deserialize)]
struct Absent;

#[derive(Default, Deserialize)]
struct Briers(Option<f64>, Option<f64>);

#[derive(Default, Deserialize)]
struct Additions<'a> {
    #[serde(borrow)]
    boosting: Option<(&'a str, Vec<f64>, Vec<f64>)>,
    calibration: Option<(f64, f64, Vec<f64>)>,
    threshold: Option<(usize, f64)>,
    targets: Option<Vec<Vec<Rungs>>>,
}

type Rungs = Vec<(f64, f64)>;

impl From<Absent> for Briers {
    fn from(_: Absent) -> Self {
        Self::default()
    }
}

impl From<Absent> for Additions<'_> {
    fn from(_: Absent) -> Self {
        Self::default()
    }
}

#[derive(Deserialize)]
enum Label<'a> {
    Integer(i64),
    Text(&'a str),
}

#[derive(Deserialize)]
enum Kind {
    Numeric,
    Date,
    Categorical,
}

#[derive(Deserialize)]
enum Source {
    CrossValidation,
    OutOfBag,
    Test,
}

#[derive(Deserialize)]
enum Metric {
    Accuracy,
    R2,
    SquaredError,
    AbsoluteError,
    Brier,
    LogLoss,
    Auc,
}

/// The payload has the model of each target in turn.
pub(super) fn models(payload: &mut Payload<'_>) -> Result<Joint> {
    let (mut models, mut length) = (Vec::new(), DESCRIPTION_BYTES);
    while models.is_empty() || payload.left() > 0 {
        let opening = payload.peek(length)?;
        let decoded = match payload.version {
            1 if !models.is_empty() => return Err(uneven()),
            1 => decode::<Absent, Absent>(&opening),
            _ => decode::<Briers, Additions<'_>>(&opening),
        };
        let is_cut = matches!(decoded, Err(DecodeError::UnexpectedEnd { .. }));
        if is_cut && opening.len() < payload.left() {
            length = length.saturating_mul(4);
            continue;
        }
        let (document, used) = decoded.map_err(undecodable)?;
        payload.take(used)?;
        models.extend(document.into_joint(|it| take_trees(payload, &it.trees))?.into_models());
        length = DESCRIPTION_BYTES;
    }
    Ok(Joint::new(models)?)
}

/// The document at the start of some bytes, and how many it takes.
fn decode<'a, Brier, Added>(bytes: &'a [u8]) -> Result<(Document<usize>, usize), DecodeError>
where
    Brier: Deserialize<'a> + Into<Briers>,
    Added: Deserialize<'a> + Into<Additions<'a>>,
{
    let (old, used): (Description<'_, Brier, Added>, _) =
        bincode::serde::borrow_decode_from_slice(bytes, standard())?;
    let step = |(alpha, leaves, score, standard_error, briers): (_, _, _, _, Brier)| {
        let mut step = PruningStep::new(alpha, leaves, score, standard_error);
        Briers(step.brier, step.brier_standard_error) = briers.into();
        step
    };
    let credit = |parts| {
        let mut credit = Credit::default();
        (credit.index, credit.impurity, credit.permutation) = parts;
        credit
    };
    let fingerprint = old.fingerprint.map(|hash| u64::from_str_radix(hash, 16)).transpose();
    let mut record = Record::default();
    record.settings = old.settings.into_iter().map(|(name, it)| (name.into(), it.into())).collect();
    record.class_weights = old.class_weights;
    record.rows = old.rows;
    record.columns_with_gaps = old.columns_with_gaps;
    record.fingerprint =
        fingerprint.map_err(|_| DecodeError::Other("its fingerprint is no number"))?;
    record.alpha = old.alpha;
    record.pruning = old.pruning.into_iter().map(step).collect();
    record.scores = old.scores.into_iter().map(score).collect();
    let Additions { boosting, calibration, threshold, targets } = old.added.into();
    let document = Document {
        format: FORMAT_NAME.into(),
        version: 2,
        schema: StoredSchema {
            target: old.target.into(),
            classes: old.classes.map(|labels| labels.into_iter().map(label).collect()),
            columns: Some(old.columns.into_iter().map(column).collect()),
            derived: Vec::new(),
        },
        record,
        credits: old.credits.map(|credits| credits.into_iter().map(credit).collect()),
        boosting: boosting.map(|(link, start, curve)| StoredBoosting {
            link: link.into(),
            start,
            curve,
            ..StoredBoosting::default()
        }),
        calibration: calibration.map(|(floor, slope, offsets)| Calibration {
            floor,
            slope,
            offsets,
        }),
        threshold: threshold.map(|(class, at_least)| StoredThreshold { class, at_least }),
        targets,
        trees: old.lengths,
        further: Vec::new(),
    };
    Ok((document, used))
}

fn label(label: Label<'_>) -> StoredLabel {
    match label {
        Label::Integer(number) => StoredLabel::Integer(number),
        Label::Text(text) => StoredLabel::Text(text.into()),
    }
}

fn column((name, kind, levels): (&str, Kind, Option<Vec<&str>>)) -> StoredColumn {
    let kind = match kind {
        Kind::Numeric => StoredKind::Numeric,
        Kind::Date => StoredKind::Date,
        Kind::Categorical => StoredKind::Categorical,
    };
    let levels = levels.map(|levels| levels.into_iter().map(Into::into).collect());
    StoredColumn { name: name.into(), kind, levels, ..StoredColumn::default() }
}

fn score((source, metric, value, rows): (Source, Metric, f64, u64)) -> Score {
    let source = match source {
        Source::CrossValidation => ScoreSource::CrossValidation,
        Source::OutOfBag => ScoreSource::OutOfBag,
        Source::Test => ScoreSource::Test,
    };
    let metric = match metric {
        Metric::Accuracy => dt_model::Metric::Accuracy,
        Metric::R2 => dt_model::Metric::R2,
        Metric::SquaredError => dt_model::Metric::MeanSquaredError,
        Metric::AbsoluteError => dt_model::Metric::MeanAbsoluteError,
        Metric::Brier => dt_model::Metric::Brier,
        Metric::LogLoss => dt_model::Metric::LogLoss,
        Metric::Auc => dt_model::Metric::Auc,
    };
    Score::new(source, metric, value, rows)
}
