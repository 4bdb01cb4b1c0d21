//! What a saved model holds, as `docs/model-format.md` describes it. `dt-io` makes files of this, and
//! serde any other format.

mod derived;
mod document;
pub(crate) mod fields;
mod nodes;
mod number;
mod schema;

use std::borrow::Cow;
use std::slice;

use dt_core::{Error, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{Joint, Model};
pub use derived::{
    StoredDerived, StoredStatistic, restore as restore_derived, store as store_derived,
};
pub use document::{Document, FORMAT_NAME, FORMAT_VERSION, StoredBoosting, StoredThreshold};
pub use nodes::StoredTree;
pub use schema::{StoredColumn, StoredKind, StoredLabel, StoredSchema};

impl<'a> Document<StoredTree<'a>> {
    /// The document of a [`Joint`]'s models, or of any one, with their nodes.
    pub fn with_nodes(models: &'a [Model]) -> Result<Self> {
        Self::of(models, |trees| Ok(trees.iter().map(Cow::Borrowed).map(StoredTree).collect()))
    }
}

impl TryFrom<Document<StoredTree<'_>>> for Joint {
    type Error = Error;

    fn try_from(document: Document<StoredTree<'_>>) -> Result<Self> {
        document.into_joint(|it| Ok(it.trees.drain(..).map(|tree| tree.0.into_owned()).collect()))
    }
}

/// A binary format may not name its fields, and then none could be absent. So it gets JSON as text.
fn serialize<S: Serializer>(models: &[Model], to: S) -> Result<S::Ok, S::Error> {
    let document = Document::with_nodes(models).map_err(ser::Error::custom)?;
    if to.is_human_readable() {
        return document.serialize(to);
    }
    to.serialize_str(&serde_json::to_string(&document).map_err(ser::Error::custom)?)
}

impl Serialize for Joint {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        serialize(self.models(), to)
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        serialize(slice::from_ref(self), to)
    }
}

impl<'de> Deserialize<'de> for Joint {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let document: Document<StoredTree<'_>> = if from.is_human_readable() {
            Document::deserialize(from)?
        } else {
            serde_json::from_str(&String::deserialize(from)?).map_err(de::Error::custom)?
        };
        document.try_into().map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Joint::deserialize(from)?.try_into().map_err(de::Error::custom)
    }
}

/// For a variant that the in-memory types have, and the format does not.
pub fn unstorable(what: &impl std::fmt::Debug) -> Error {
    Error::Unsuitable(format!("the model format has no place for {what:?}"))
}

fn invalid(problem: impl ToString) -> Error {
    Error::InvalidModel(problem.to_string())
}
