//! What a reader must know beside a score. A terminal and a page both say it.

use dt_core::Dataset;
use dt_model::{Evaluation, Model, Record, ScoreSource};

use super::list;

/// Said of the importances by impurity.
pub const IMPURITY_CAVEAT: &str =
    "This favours columns with many values; `dt explain --importance` on new rows does not.";

/// Whether the rows that a model is scored on are those that it learned from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// They are exactly those.
    Same,
    /// They are as many, and cannot be compared.
    AsMany,
    /// They are as many as it was trained and tested on.
    Divided,
}

impl Overlap {
    /// `None` if nothing suggests any. The rows in all the model's columns are
    /// asked for only if their number gives cause.
    pub fn of(
        record: &Record,
        rows: usize,
        whole: impl FnOnce() -> Option<Dataset>,
    ) -> Option<Self> {
        let further = (rows as u64).checked_sub(record.rows)?;
        if further > 0 {
            let mut tests = record.scores.iter().filter(|it| it.source == ScoreSource::Test);
            return tests.any(|test| test.rows == further).then_some(Self::Divided);
        }
        match record.fingerprint.and_then(|learned| Some(whole()?.has_fingerprint(Some(learned)))) {
            Some(is_same) => is_same.then_some(Self::Same),
            None => Some(Self::AsMany),
        }
    }

    /// What it means for the scores.
    pub fn caveat(self, record: &Record) -> String {
        match self {
            Self::Same => "the model was trained on these very rows, so they flatter it".into(),
            Self::AsMany => {
                "the model was trained on as many rows; if these are the same, they flatter it"
                    .into()
            }
            Self::Divided => format!(
                "if this is the table that training divided, the model learned from {} of its \
                 rows, and they flatter it; `dt info` has the score on the others",
                record.rows
            ),
        }
    }
}

/// What the rows have that the model or its loss does not allow.
pub fn caveat_on_targets(model: &Model, scores: &Evaluation) -> Option<String> {
    let labels = scores.confusion().map_or(&[][..], |confusion| confusion.labels());
    match (&labels[model.schema().class_count()..], scores.own_loss()) {
        (new @ [_, ..], _) => Some(format!(
            "labels that the model never saw count as mistakes, and are in no ranking: {}",
            list(new)
        )),
        (_, Some(loss)) if scores.own_metric().is_none() => Some(format!(
            "the model's {} is left out, as some targets are beyond what it allows",
            loss.metric()
        )),
        _ => None,
    }
}
