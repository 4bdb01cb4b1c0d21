//! What both formats hold, under the keys of JSON. A new field needs no new version: it is left out
//! where a model has no use for it, and a release that does not know it refuses the file.

use dt_core::internal::CutOff;
use dt_core::{Error, Result, Schema};
use serde::{Deserialize, Serialize};

use super::invalid;
use super::schema::StoredSchema;
use crate::boosted::Head;
use crate::credit::Credit;
use crate::decision::{Calibration, Decision};
use crate::joint::whole_of;
use crate::quantiles::{KeptTargets, Rung};
use crate::trees::Trees;
use crate::validate::require;
use crate::{Boosted, Joint, Kind, Model, Nodes, Offset, Record};

pub const FORMAT_NAME: &str = "dt";
/// The version of the model format that is written, and the newest that is read.
pub const FORMAT_VERSION: u32 = 3;

const UNCREDITED: &str = "it has neither one tree, nor a credit for each tree";

/// `T` stands for a tree: in JSON its nodes, and in a binary file their length in bytes.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Document<T> {
    pub format: String,
    pub version: u32,
    pub schema: StoredSchema,
    #[serde(default)]
    pub record: Record,
    /// One for each of many trees. A single tree has none.
    pub credits: Option<Vec<Credit>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boosting: Option<StoredBoosting>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<StoredThreshold>,
    /// For each tree, a list for each leaf.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub targets: Option<Vec<Vec<Vec<Rung>>>>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub trees: Vec<T>,
    /// The targets after the first, whose trees they share unless they are boosted.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub further: Vec<Self>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredBoosting {
    pub link: String,
    pub start: Vec<f64>,
    #[serde(default)]
    pub curve: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<Offset>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quantiles: Vec<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredThreshold {
    pub class: usize,
    pub at_least: f64,
}

impl<T> Document<T> {
    /// The document of a [`Joint`]'s models, or of any one. `store` is given the trees of each that has its own.
    pub fn of<'a, E: From<Error>>(
        models: &'a [Model],
        mut store: impl FnMut(&'a [Nodes]) -> Result<Vec<T>, E>,
    ) -> Result<Self, E> {
        let mut first =
            Self { trees: store(whole_of(models).trees())?, ..Self::head(&models[0], true)? };
        for model in &models[1..] {
            let trees =
                if model.kind == Kind::Boosted { store(model.trees())? } else { Vec::new() };
            first.further.push(Self { trees, ..Self::head(model, false)? });
        }
        Ok(first)
    }

    /// All of one target's model but the trees.
    fn head(model: &Model, is_first: bool) -> Result<Self> {
        let (mut record, credits) = (model.record.clone(), model.credits());
        let curve = std::mem::take(&mut record.curve);
        let boosting = StoredBoosting {
            link: model.link.to_string(),
            start: model.start.clone(),
            curve,
            offset: model.offset,
            quantiles: model.quantiles.clone(),
        };
        let kept = |(nodes, credit): (_, &Credit)| Some(credit.targets.as_ref()?.leaves(nodes));
        let targets: Option<Vec<_>> = model.splits().iter().zip(credits).map(kept).collect();
        Ok(Self {
            format: FORMAT_NAME.into(),
            version: FORMAT_VERSION,
            schema: StoredSchema::of(model.schema(), is_first)?,
            record,
            credits: (!credits.is_empty()).then(|| credits.into()),
            boosting: (!model.start.is_empty()).then_some(boosting),
            calibration: model.decision.calibration.clone(),
            threshold: model
                .threshold()
                .map(|(class, at_least)| StoredThreshold { class, at_least }),
            targets: targets.filter(|trees| !trees.is_empty()),
            trees: Vec::new(),
            further: Vec::new(),
        })
    }

    /// Checks everything. `nodes_of` gives the trees of each target's document, which it may complete.
    pub fn into_joint<E: From<Error>>(
        mut self,
        mut nodes_of: impl FnMut(&mut Self) -> Result<Vec<Nodes>, E>,
    ) -> Result<Joint, E> {
        let is_known = self.format == FORMAT_NAME && (1..=FORMAT_VERSION).contains(&self.version);
        require(
            is_known,
            "it is of another format, or of a version that a newer release may open",
        )?;
        let (further, trees) = (std::mem::take(&mut self.further), nodes_of(&mut self)?);
        let is_shared = further.first().is_some_and(|second| second.trees.is_empty());
        let (mut models, shared) = if is_shared {
            (vec![self.into_head(&trees, None)?], trees)
        } else {
            (vec![self.into_model(trees, None)?], Vec::new())
        };
        for mut document in further {
            let (own, first) = (nodes_of(&mut document)?, Some(&**models[0].schema()));
            let is_alike = document.further.is_empty() && own.is_empty() == is_shared;
            require(is_alike, "a further target has further targets, or trees unlike the others")?;
            // In format 2 each target of any model had trees of its own.
            models.push(match is_shared {
                true => document.into_head(&shared, first)?,
                false => document.into_model(own, first)?,
            });
        }
        Ok(if is_shared { Joint::sharing(shared, models, Ok) } else { Joint::new(models) }?)
    }

    fn into_model(mut self, trees: Vec<Nodes>, first: Option<&Schema>) -> Result<Model> {
        let boosting = self.boosting.take();
        let head = self.into_head(&trees, first)?;
        let Some(StoredBoosting { link, start, curve, offset, quantiles }) = boosting else {
            return Model { trees: Trees::Own(trees), ..head }.checked();
        };
        require(head.credits.len() == trees.len(), UNCREDITED)?;
        let (trees, record) =
            (trees.into_iter().zip(head.credits), Record { curve, ..head.record });
        let own = Head { link: link.parse()?, start, offset, quantiles };
        let boosted = Boosted::with_head(head.schema, own, trees.collect(), record)?;
        Ok(Model { decision: head.decision, ..boosted.into() })
    }

    /// A model that waits for these `trees`, which it will average.
    fn into_head(mut self, trees: &[Nodes], first: Option<&Schema>) -> Result<Model> {
        // Before format 3, a model of an svmlight file had a column for every index from 0.
        if self.version < 3
            && self.schema.target == "y"
            && let Some([column, ..]) = self.schema.columns.as_deref_mut()
            && column.name == "x0"
        {
            column.first_index = Some(0);
        }
        require(self.boosting.is_none(), "its targets do not share one tree or forest")?;
        let (kind, mut credits) = match self.credits {
            None if trees.len() == 1 => (Kind::Tree, Vec::new()),
            Some(credits) if credits.len() == trees.len() => (Kind::Forest, credits),
            _ => return Err(invalid(UNCREDITED)),
        };
        require(self.targets.as_ref().is_none_or(|it| it.len() == credits.len()), UNCREDITED)?;
        let kept = self.targets.into_iter().flatten();
        for ((credit, nodes), leaves) in credits.iter_mut().zip(trees).zip(kept) {
            credit.targets = Some(KeptTargets::new(nodes, &leaves)?);
        }
        let schema = self.schema.restore(first)?.into();
        let cut_off = self.threshold.map(|it| CutOff { class: it.class, least: it.at_least });
        Model::unchecked(kind, schema, (Vec::new(), credits), self.record)
            .with_decision(Decision { calibration: self.calibration, cut_off })
            .map_err(|error| match error {
                Error::InvalidModel(_) => error,
                other => invalid(other),
            })
    }
}
