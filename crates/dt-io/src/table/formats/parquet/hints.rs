//! What Arrow and pandas say in a file's metadata, for which Parquet has no types.

use std::collections::{HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::file::metadata::FileMetaData;
use polars_arrow_format::ipc::planus::ReadAsRoot;
use polars_arrow_format::ipc::{MessageHeaderRef, MessageRef, TimeUnit, TypeRef};
use serde_json::Value;

use super::FORMAT;
use crate::Result;
use crate::error::unreadable;

#[derive(Default)]
pub(super) struct Hints {
    /// Arrow's durations, which are stored as bare integers, with their ticks in a second.
    pub(super) durations: HashMap<String, i128>,
    /// Each column's type in pandas, such as `timedelta64[ns]` or `period[M]`.
    pub(super) types: HashMap<String, String>,
    /// The columns that hold a pandas index.
    pub(super) index: HashSet<String>,
    /// The columns of pandas' type `category`.
    pub(super) categorical: HashSet<String>,
}

impl Hints {
    pub(super) fn of(metadata: &FileMetaData) -> Result<Self> {
        let entry = |key: &str| {
            metadata.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref()
        };
        let mut hints = Self::default();
        if let Some(schema) = entry("ARROW:schema") {
            hints.durations = durations(schema)
                .ok_or_else(|| unreadable(FORMAT, "its Arrow schema is damaged"))?;
        }
        // Python writes NaN and other things that are not JSON. The names of an index then decide.
        if let Some(pandas) = entry("pandas").and_then(|it| serde_json::from_str::<Value>(it).ok())
        {
            let list = |key: &str| pandas[key].as_array().into_iter().flatten();
            let name = |name: &Value| name.as_str().map(String::from);
            hints.index = list("index_columns").filter_map(name).collect();
            let categorical = list("columns").filter(|it| it["pandas_type"] == "categorical");
            hints.categorical = categorical.filter_map(|it| name(&it["name"])).collect();
            let typed = |column: &Value| name(&column["name"]).zip(name(&column["numpy_type"]));
            hints.types = list("columns").filter_map(typed).collect();
        }
        Ok(hints)
    }
}

/// The schema is an IPC message in base 64: a marker that old writers omit, a length, a flatbuffer.
fn durations(encoded: &str) -> Option<HashMap<String, i128>> {
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    let buffer = bytes.strip_prefix(&[0xff; 4]).unwrap_or(&bytes).get(4..)?;
    let MessageHeaderRef::Schema(schema) =
        MessageRef::read_as_root(buffer).ok()?.header().ok()??
    else {
        return None;
    };
    let mut found = HashMap::new();
    for field in schema.fields().ok()?.into_iter().flatten() {
        let field = field.ok()?;
        // A type that is newer than these definitions is an error here, and no duration.
        if let Ok(Some(TypeRef::Duration(duration))) = field.type_() {
            let per_second = match duration.unit().ok()? {
                TimeUnit::Second => 1,
                TimeUnit::Millisecond => 1_000,
                TimeUnit::Microsecond => 1_000_000,
                TimeUnit::Nanosecond => 1_000_000_000,
            };
            found.insert(field.name().ok()?.unwrap_or_default().into(), per_second);
        }
    }
    Some(found)
}
