//! What both formats hold, under the keys of JSON. A new field needs no new version: it is left out
//! where a model has no use for it, and a release that does not know it refuses the file.

use dt_core::internal::CutOff;
use dt_model::internal::{Calibration, Credit, Decision, KeptTargets, Rung};
use dt_model::{Boosted, Nodes, Schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::record::StoredRecord;
use super::schema::StoredSchema;
use super::{FORMAT_VERSION, damaged};
use crate::{Forest, Model, Result, Tree};

pub(super) const FORMAT_NAME: &str = "dt";

/// `T` stands for a tree: in JSON its nodes, and in a binary file their length in bytes.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document<T> {
    pub(super) format: String,
    pub(super) version: u32,
    pub(super) schema: StoredSchema,
    #[serde(default)]
    pub(super) record: StoredRecord,
    /// One for each of many trees. A single tree has none.
    pub(super) credits: Option<Vec<StoredCredit>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) boosting: Option<StoredBoosting>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) calibration: Option<StoredCalibration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) threshold: Option<StoredThreshold>,
    /// For each tree, a list for each leaf.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) targets: Option<Vec<Vec<Vec<Rung>>>>,
    pub(super) trees: Vec<T>,
    /// The models of the targets after the first.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub(super) further: Vec<Self>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredCredit {
    pub(super) index: u32,
    pub(super) impurity: Vec<(u32, f64)>,
    pub(super) permutation: Option<Vec<(u32, f64)>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredBoosting {
    pub(super) link: String,
    pub(super) start: Vec<f64>,
    #[serde(default)]
    pub(super) curve: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredCalibration {
    pub(super) floor: f64,
    pub(super) slope: f64,
    pub(super) offsets: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredThreshold {
    pub(super) class: usize,
    pub(super) at_least: f64,
}

impl<T> Document<T> {
    /// The document of one target's model.
    pub(super) fn of(model: &Model, is_first: bool, trees: Vec<T>) -> Result<Self> {
        let credits = Some(model.credits()).filter(|credits| !credits.is_empty());
        let credit = |Credit { index, impurity, permutation, .. }: &Credit| StoredCredit {
            index: *index,
            impurity: impurity.clone(),
            permutation: permutation.clone(),
        };
        let boosting = model.as_boosted().map(|boosted| StoredBoosting {
            link: boosted.link().to_string(),
            start: boosted.start().to_vec(),
            curve: boosted.record().curve.clone(),
        });
        let calibration = model.decision().calibration.clone();
        let targets = model.as_forest().and_then(|forest| {
            let trees = forest.trees().iter().zip(forest.credits());
            trees.map(|(nodes, credit)| Some(credit.targets.as_ref()?.leaves(nodes))).collect()
        });
        Ok(Self {
            format: FORMAT_NAME.into(),
            version: FORMAT_VERSION,
            schema: StoredSchema::of(model.schema(), is_first)?,
            record: StoredRecord::of(model.record())?,
            credits: credits.map(|credits| credits.iter().map(credit).collect()),
            boosting,
            calibration: calibration.map(|Calibration { floor, slope, offsets }| {
                StoredCalibration { floor, slope, offsets }
            }),
            threshold: model
                .threshold()
                .map(|(class, at_least)| StoredThreshold { class, at_least }),
            targets,
            trees,
            further: Vec::new(),
        })
    }

    /// The document of these targets, of which there must be one.
    pub(super) fn joined(mut each: Vec<Self>) -> Self {
        let first = each.remove(0);
        Self { further: each, ..first }
    }

    pub(super) fn parse(json: &[u8]) -> Result<Self>
    where
        T: DeserializeOwned,
    {
        serde_json::from_slice(json).map_err(|error| match error.to_string() {
            problem if problem.starts_with("unknown ") => {
                let (unknown, _) = problem.split_once(", expected").unwrap_or((&problem, ""));
                let problem = format!("the model has an {unknown}; a newer release may open it");
                dt_core::Error::Unsuitable(problem).into()
            }
            problem => damaged(problem),
        })
    }

    /// The model of each target. `nodes_of` gives a target's trees, and may complete its document.
    pub(super) fn into_models(
        mut self,
        mut nodes_of: impl FnMut(&mut Self) -> Result<Vec<Nodes>>,
    ) -> Result<Vec<Model>> {
        let (further, mut models) = (std::mem::take(&mut self.further), Vec::<Model>::new());
        for mut document in std::iter::once(self).chain(further) {
            if !document.further.is_empty() {
                return Err(damaged("a further target has further targets"));
            }
            let trees = nodes_of(&mut document)?;
            models.push(document.into_model(trees, models.first().map(|it| &**it.schema()))?);
        }
        Ok(models)
    }

    fn into_model(mut self, mut trees: Vec<Nodes>, first: Option<&Schema>) -> Result<Model> {
        // Before format 3, a model of an svmlight file had a column for every index from 0.
        if self.version < 3
            && self.schema.target == "y"
            && let Some([column, ..]) = self.schema.columns.as_deref_mut()
            && column.name == "x0"
        {
            column.first_index = Some(0);
        }
        let (schema, mut record) = (self.schema.restore(first)?, self.record.restore()?);
        let model: Model = match (self.credits, self.boosting, self.targets) {
            (None, None, None) if trees.len() == 1 => {
                Tree::new(schema, trees.remove(0), record)?.into()
            }
            (Some(credits), None, targets) => {
                Forest::new(schema, credited(trees, credits, targets)?, record)?.into()
            }
            (Some(credits), Some(StoredBoosting { link, start, curve }), None) => {
                record.curve = curve;
                let trees = credited(trees, credits, None)?;
                Boosted::new(schema, link.parse()?, start, trees, record)?.into()
            }
            _ => return Err(uncredited()),
        };
        let calibration = (self.calibration).map(|StoredCalibration { floor, slope, offsets }| {
            Calibration { floor, slope, offsets }
        });
        let cut_off = self.threshold.map(|it| CutOff { class: it.class, least: it.at_least });
        model.with_decision(Decision { calibration, cut_off }).map_err(damaged)
    }
}

fn credited(
    trees: Vec<Nodes>,
    credits: Vec<StoredCredit>,
    targets: Option<Vec<Vec<Vec<Rung>>>>,
) -> Result<Vec<(Nodes, Credit)>> {
    if credits.len() != trees.len() || targets.as_ref().is_some_and(|it| it.len() != trees.len()) {
        return Err(uncredited());
    }
    let credit = |stored: StoredCredit| {
        let mut credit = Credit::default();
        credit.index = stored.index;
        credit.impurity = stored.impurity;
        credit.permutation = stored.permutation;
        credit
    };
    let mut trees = Vec::from_iter(trees.into_iter().zip(credits.into_iter().map(credit)));
    for ((nodes, credit), leaves) in trees.iter_mut().zip(targets.into_iter().flatten()) {
        credit.targets = Some(KeptTargets::new(nodes, &leaves)?);
    }
    Ok(trees)
}

fn uncredited() -> crate::Error {
    damaged("it has neither one tree, nor a credit for each tree")
}
