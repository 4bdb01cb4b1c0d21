//! One model for several targets.

use std::sync::Arc;

use dt_core::internal::{NameIndex, find_name};
use dt_core::{Dataset, Error, Input, Result, Schema, Target};
#[cfg(feature = "ndarray")]
use dt_core::{internal::by_row, ndarray::Array2};

use crate::credit::Credit;
use crate::predict::Layouts;
use crate::trees::Trees;
use crate::validate::{self, require};
use crate::vectors::Outputs;
use crate::{Evaluation, Kind, Model, Nodes, Record};

/// A tree or forest for one target or several. They share its splits, and each leaf answers for all. An
/// imported boosted model may have several too, each with trees of its own.
///
/// Each target also has a [`Model`], to be shown, explained and exported as any other. That makes its
/// own copy of the trees when it first needs them.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    models: Vec<Model>,
}

impl Joint {
    /// Joins models that differ in nothing but their targets.
    ///
    /// # Errors
    /// If there is none. Of several: if their kinds, tasks or columns differ, or their splits unless they
    /// are boosted, or their targets' names do not.
    #[doc(hidden)]
    pub fn new(mut models: Vec<Model>) -> Result<Self> {
        if models.len() == 1 || are_one_whole(&models) {
            return Ok(Self { models });
        }
        check_alike(&models)?;
        if models[0].kind == Kind::Boosted {
            // Rows are read once for all targets.
            let mut tested = vec![false; models[0].tested.len()];
            models.iter().for_each(|it| {
                tested.iter_mut().zip(&it.tested).for_each(|(any, own)| *any |= own)
            });
            models.iter_mut().for_each(|model| model.tested.clone_from(&tested));
            return Ok(Self { models });
        }
        let count = models.first().map_or(0, |first| first.trees().len());
        let are_alike = models.iter().all(|model| model.trees().len() == count);
        require(are_alike, "its targets do not share one tree or forest")?;
        let outputs = outputs_of(&models);
        let stacked = |tree: usize| {
            Nodes::stacked(&Vec::from_iter(models.iter().map(|it| &it.trees()[tree])), &outputs)
        };
        Self::sharing((0..count).map(stacked).collect::<Result<_>>()?, models, Ok)
    }

    /// What a learner ends with, [trimmed](Model::trimmed). A single tree has no credits.
    #[doc(hidden)]
    pub fn fitted(
        trees: Vec<Nodes>,
        targets: impl IntoIterator<Item = (Arc<Schema>, Vec<Credit>, Record)>,
    ) -> Result<Self> {
        let head = |(schema, credits, record): (_, Vec<_>, _)| {
            let kind = if credits.is_empty() { Kind::Tree } else { Kind::Forest };
            Model::unchecked(kind, schema, (Vec::new(), credits), record)
        };
        Self::sharing(trees, targets.into_iter().map(head).collect(), Model::trimmed)
    }

    /// Gives these `trees` to the models, in place of any that they have, and checks them all.
    pub(crate) fn sharing(
        trees: Vec<Nodes>,
        models: Vec<Model>,
        finish: fn(Model) -> Result<Model>,
    ) -> Result<Self> {
        let mut models = match <[Model; 1]>::try_from(models) {
            Ok([only]) => {
                return Ok(finish(Model { trees: Trees::Own(trees), ..only }.checked()?)?.into());
            }
            Err(models) => models,
        };
        check_alike(&models)?;
        let (kind, schema, outputs) =
            (models[0].kind, models[0].schema.clone(), outputs_of(&models));
        // The credits go with the trees meanwhile, since `finish` may renumber the columns.
        let credits = models.iter_mut().flat_map(|it| std::mem::take(&mut it.credits)).collect();
        let whole = Model::unchecked(kind, schema, (trees, credits), Record::default());
        let mut whole = finish(Model { width: outputs.width(), ..whole }.checked_for(&outputs)?)?;
        let mut credits = std::mem::take(&mut whole.credits).into_iter();
        let whole = Arc::new(whole);
        let share = |(model, outputs): (Model, _)| {
            validate::record(&model.record, &model.schema)?;
            let (name, classes) = (model.schema.target_name(), model.schema.classes().cloned());
            Ok(Model {
                schema: Arc::new(whole.schema.with_target(name, classes)?),
                trees: Trees::Shared { whole: Arc::clone(&whole), outputs, copy: Arc::default() },
                credits: credits.by_ref().take(whole.trees().len()).collect(),
                tested: whole.tested.clone(),
                layouts: Layouts::default(),
                ..model
            })
        };
        let models = models.into_iter().zip(outputs.each().iter().cloned()).map(share);
        Ok(Self { models: models.collect::<Result<_>>()? })
    }

    /// The model that answers for all targets at once, unless they are boosted. Its schema tells only of the first.
    #[doc(hidden)]
    pub fn whole(&self) -> &Model {
        whole_of(&self.models)
    }

    /// The model of each target, in the order of training. There is one at least.
    pub fn models(&self) -> &[Model] {
        &self.models
    }

    /// The same, to keep.
    pub fn into_models(self) -> Vec<Model> {
        self.models
    }

    /// The model of the target with this name, in another letter case if that is unambiguous.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn model(&self, target: &str) -> Result<&Model> {
        let names = self.models.iter().map(|model| model.schema().target_name());
        let found = find_name(target, names.clone());
        found.map(|at| &self.models[at]).ok_or_else(|| Error::unknown_column(target, names))
    }

    /// For each target, the class or number of each row.
    ///
    /// # Errors
    /// As [`Model::predict`].
    pub fn predict(&self, rows: &(impl Input + ?Sized)) -> Result<Vec<Target>> {
        if let [only] = &self.models[..] {
            return Ok(vec![only.predict(rows)?]);
        }
        let target = |(model, answers): (&Model, Vec<f64>)| match model.schema.classes() {
            Some(classes) => {
                let codes = answers.chunks(model.width).map(|it| model.decision.class(it) as u32);
                Target::from_codes(classes.clone(), codes.collect::<Vec<_>>())
            }
            None => Ok(Target::from_numbers(answers)),
        };
        self.models.iter().zip(self.answers(rows)?).map(target).collect()
    }

    /// For each target, the probability of each class in each row.
    ///
    /// # Errors
    /// As [`Model::predict_proba`].
    #[cfg(feature = "ndarray")]
    pub fn predict_proba(&self, rows: &(impl Input + ?Sized)) -> Result<Vec<Array2<f64>>> {
        self.models[0].check_classes()?;
        let each = self.models.iter().zip(self.answers(rows)?);
        each.map(|(model, answers)| by_row(answers, model.width)).collect()
    }

    /// Row after row, the [answers](Model::predict_rows) of each target in turn, before any calibration.
    #[doc(hidden)]
    pub fn predict_rows(&self, rows: &(impl Input + ?Sized)) -> Result<Vec<f64>> {
        if self.models.len() == 1 || self.models[0].kind != Kind::Boosted {
            return self.whole().predict_rows(rows);
        }
        let (each, widths) =
            (self.answers(rows)?, self.models.iter().map(|it| it.schema.outputs()));
        let row = |row: usize| {
            each.iter()
                .zip(widths.clone())
                .flat_map(move |(own, width)| &own[row * width..][..width])
        };
        Ok((0..each[0].len() / self.models[0].schema.outputs()).flat_map(row).copied().collect())
    }

    /// For each target, every row's probabilities or number. A row goes down each tree once.
    fn answers(&self, rows: &(impl Input + ?Sized)) -> Result<Vec<Vec<f64>>> {
        if self.models[0].kind == Kind::Boosted {
            return self.models.iter().map(|model| model.answers(rows)).collect();
        }
        let mut each = outputs_of(&self.models).parts(self.whole().answers(rows)?);
        // Shared trees have no decision of their own.
        for (model, own) in self.models.iter().zip(&mut each).filter(|_| self.models.len() > 1) {
            own.chunks_mut(model.width).for_each(|shares| model.decision.calibrate(shares));
        }
        Ok(each)
    }

    /// For each target, the scores on that of `data` which has its name.
    ///
    /// # Errors
    /// If `data` lacks one, and as [`Model::evaluate`].
    pub fn evaluate(&self, data: &Dataset) -> Result<Vec<Evaluation>> {
        let parts = self.parts_of(data)?;
        self.models.iter().zip(&parts).map(|(model, data)| model.evaluate(data)).collect()
    }

    /// For each target, `data` with that alone. One target goes by any name.
    fn parts_of(&self, data: &Dataset) -> Result<Vec<Dataset>> {
        let (parts, names) = (data.by_target()?, NameIndex::new(data.targets().map(|it| it.0)));
        if (self.models.len(), parts.len()) == (1, 1) {
            return Ok(parts);
        }
        let part = |model: &Model| {
            let name = model.schema().target_name();
            let found = names.find(name).map(|at| parts[at].clone());
            found.ok_or_else(|| Error::Unsuitable(format!("the rows have no target {name:?}")))
        };
        self.models.iter().map(part).collect()
    }
}

fn outputs_of(models: &[Model]) -> Outputs {
    Outputs::new(models.iter().map(|model| &*model.schema))
}

/// See [`Joint::whole`]. The `models` are those of a [`Joint`], or any one.
pub(crate) fn whole_of(models: &[Model]) -> &Model {
    match (&models[0].trees, models.len()) {
        (Trees::Shared { whole, .. }, 2..) => whole,
        _ => &models[0],
    }
}

/// Whether they are all the parts of one whole, in their order.
fn are_one_whole(models: &[Model]) -> bool {
    let Some(Trees::Shared { whole: first, .. }) = models.first().map(|it| &it.trees) else {
        return false;
    };
    let end = models.iter().try_fold(0, |end, model| match &model.trees {
        Trees::Shared { whole, outputs, .. } if Arc::ptr_eq(whole, first) => {
            (outputs.start == end).then_some(outputs.end)
        }
        _ => None,
    });
    end == Some(first.width)
}

fn check_alike(models: &[Model]) -> Result<()> {
    require(!models.is_empty(), "there is no target")?;
    let first = &models[0];
    let is_alike = |other: &Model| {
        (first.kind, first.schema.task()) == (other.kind, other.schema.task())
            && first.schema.has_fields_of(&other.schema)
    };
    require(models.iter().all(is_alike), "its targets do not share one tree or forest")?;
    let mut names = Vec::from_iter(models.iter().map(|it| it.schema.target_name()));
    names.sort_unstable();
    require(names.is_sorted_by(|a, b| a < b), "two targets have the same name")
}

impl From<Model> for Joint {
    fn from(model: Model) -> Self {
        Self { models: vec![model] }
    }
}

impl TryFrom<Joint> for Model {
    type Error = Error;

    /// The model of the only target.
    fn try_from(joint: Joint) -> Result<Self> {
        let [only] = joint.models.try_into().map_err(|all: Vec<_>| {
            let count = all.len();
            Error::Unsuitable(format!(
                "the model has {count} targets; load_joint opens it as a Joint"
            ))
        })?;
        Ok(only)
    }
}
