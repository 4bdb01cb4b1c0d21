//! One tree or forest for several targets.

use dt_core::internal::{NameIndex, find_name};
use dt_core::{Dataset, Error, Input, Result, Target};

use crate::validate::require;
use crate::{Evaluation, Model, Nodes};

/// A tree or forest for one target or several. It is a [`Model`] for each, all with the same splits,
/// so each can be shown, explained and exported as any other.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    models: Vec<Model>,
}

impl Joint {
    /// Checks that the models differ in nothing but their targets.
    ///
    /// # Errors
    /// If there is none. Of several: if one is boosted, or their kinds, tasks, columns or splits differ,
    /// or their targets' names do not.
    #[doc(hidden)]
    pub fn new(models: Vec<Model>) -> Result<Self> {
        require(!models.is_empty(), "there is no target")?;
        for model in &models[1..] {
            let [first, other] = [&models[0], model];
            let is_alike = first.kind() == other.kind()
                && other.as_boosted().is_none()
                && first.schema().task() == other.schema().task()
                && first.schema().all_fields() == other.schema().all_fields()
                && first.trees().len() == other.trees().len()
                && first.trees().iter().zip(other.trees()).all(|(a, b)| have_same_splits(a, b));
            require(is_alike, "its targets do not share one tree or forest")?;
        }
        let mut names = Vec::from_iter(models.iter().map(|it| it.schema().target_name()));
        names.sort_unstable();
        require(names.is_sorted_by(|a, b| a < b), "two targets have the same name")?;
        Ok(Self { models })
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
    pub fn predict(&self, rows: &impl Input) -> Result<Vec<Target>> {
        self.models.iter().map(|model| model.predict(rows)).collect()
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

fn have_same_splits(a: &Nodes, b: &Nodes) -> bool {
    a.count() == b.count() && a.iter().zip(b.iter()).all(|(a, b)| a.condition() == b.condition())
}

impl From<Model> for Joint {
    fn from(model: Model) -> Self {
        Self { models: vec![model] }
    }
}
