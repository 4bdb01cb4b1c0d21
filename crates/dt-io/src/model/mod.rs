//! Model files. `docs/model-format.md` describes both formats.
#![cfg_attr(
    not(any(feature = "bincode", feature = "json")),
    allow(unused, reason = "only imports are left")
)]

#[cfg(feature = "bincode")]
mod binary;
#[cfg(feature = "json")]
mod json;

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::slice;

use dt_model::internal::Document;
use serde::de::DeserializeOwned;

use crate::import::{Library, damaged};
use crate::{Error, ErrorKind, Joint, Model, Result};

/// The version of the model format that is written, and the newest that is read.
pub const FORMAT_VERSION: u32 = dt_model::internal::FORMAT_VERSION;

/// The start of a `.dt` file. A transfer as text would change the high bit or a line end.
const MAGIC: &[u8; 8] = b"\x89dtm\r\n\x1a\n";

/// Enough of a file to tell its format, after any white space that JSON starts with.
const OPENING_BYTES: u64 = 4096;

/// The two forms of a model file, which convert without loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModelFormat {
    /// `.dt`: small, quick and guarded by a checksum. It needs the cargo feature `bincode`.
    Binary,
    /// `.json`: readable from any language. It needs the cargo feature `json`.
    Json,
}

impl ModelFormat {
    /// The format that [`save`] uses: JSON if the name ends in `.json`, else binary.
    pub fn of_path(path: impl AsRef<Path>) -> Self {
        let json = path.as_ref().extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
        if json { Self::Json } else { Self::Binary }
    }

    fn of_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(MAGIC) {
            Ok(Self::Binary)
        } else if without_mark(bytes).trim_ascii_start().starts_with(b"{") {
            Ok(Self::Json)
        } else {
            Err(ErrorKind::NotAModel.into())
        }
    }

    fn feature_off(self) -> Error {
        ErrorKind::FeatureOff { feature: if self == Self::Json { "json" } else { "bincode" } }
            .into()
    }
}

/// Saves any kind of model in the [format of its name](ModelFormat::of_path). The
/// file appears whole or not at all.
///
/// # Errors
/// If the file cannot be written.
#[cfg(feature = "save")]
pub fn save(model: &impl AsRef<Model>, path: impl AsRef<Path>) -> Result<()> {
    save_each(slice::from_ref(model.as_ref()), path.as_ref())
}

/// As [`save`], for a model of one target or several.
///
/// # Errors
/// The same.
#[cfg(feature = "save")]
pub fn save_joint(joint: &Joint, path: impl AsRef<Path>) -> Result<()> {
    save_each(joint.models(), path.as_ref())
}

#[cfg(feature = "save")]
fn save_each(models: &[Model], path: &Path) -> Result<()> {
    let mut file = crate::output_file::OutputFile::create(path)?;
    write(models, ModelFormat::of_path(path), &mut file).map_err(|e| e.in_file(path))?;
    file.commit()
}

/// Loads and checks a model of either format, or of LightGBM, XGBoost or CatBoost, whatever the file is called.
///
/// # Errors
/// If the file cannot be read, and as [`from_bytes`].
pub fn load(path: impl AsRef<Path>) -> Result<Model> {
    Model::try_from(load_joint(&path)?).map_err(|error| Error::from(error).in_file(path.as_ref()))
}

/// As [`load`], for a model of one target or several.
///
/// # Errors
/// If the file cannot be read, is not a model, is damaged, or is of a newer version.
pub fn load_joint(path: impl AsRef<Path>) -> Result<Joint> {
    let path = path.as_ref();
    let open = || {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        // A huge table that was named by mistake is refused unread.
        (&mut file).take(OPENING_BYTES).read_to_end(&mut bytes)?;
        read(&bytes, BufReader::new(file))
    };
    open().map_err(|error| error.in_file(path))
}

/// The bytes of a model's file. Equal models give equal bytes.
///
/// # Errors
/// If the format's cargo feature is off.
pub fn to_bytes(model: &impl AsRef<Model>, format: ModelFormat) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write(slice::from_ref(model.as_ref()), format, &mut bytes)?;
    Ok(bytes)
}

#[doc(hidden)]
pub fn joint_to_bytes(joint: &Joint, format: ModelFormat) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write(joint.models(), format, &mut bytes)?;
    Ok(bytes)
}

/// Reads and checks any model that [`load`] does. The bytes need not be trusted.
///
/// # Errors
/// If they are not a model, are damaged, are of a newer [version](FORMAT_VERSION), or have several
/// targets, which [`load_joint`] takes.
pub fn from_bytes(bytes: &[u8]) -> Result<Model> {
    Ok(joint_from_bytes(bytes)?.try_into()?)
}

#[doc(hidden)]
pub fn joint_from_bytes(bytes: &[u8]) -> Result<Joint> {
    read(bytes, io::empty())
}

/// The `opening` of a file tells its format.
fn read(opening: &[u8], rest: impl Read + Send) -> Result<Joint> {
    let mut source = opening.chain(rest);
    let mut whole = || {
        let mut bytes = Vec::new();
        source.read_to_end(&mut bytes).map(|_| bytes)
    };
    if let Some(library) = Library::of(without_mark(opening))? {
        return library.read(without_mark(&whole()?))?.finish();
    }
    match ModelFormat::of_bytes(opening)? {
        #[cfg(feature = "bincode")]
        ModelFormat::Binary => binary::read(&mut source),
        #[cfg(feature = "json")]
        ModelFormat::Json => json::read(without_mark(&whole()?)),
        #[allow(unreachable_patterns, reason = "reached where a feature is off")]
        format => Err(format.feature_off()),
    }
}

/// There must be a model.
fn write(models: &[Model], format: ModelFormat, out: &mut impl Write) -> Result<()> {
    match format {
        #[cfg(feature = "bincode")]
        ModelFormat::Binary => binary::write(models, out),
        #[cfg(feature = "json")]
        ModelFormat::Json => json::write(models, out),
        #[allow(unreachable_patterns, reason = "reached where a feature is off")]
        format => Err(format.feature_off()),
    }
}

/// Editors on Windows put a byte-order mark before JSON.
fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

fn check_version(found: u32) -> Result<()> {
    match found {
        0 => Err(damaged("its format version is 0")),
        1..=FORMAT_VERSION => Ok(()),
        _ => Err(ErrorKind::NewerVersion { found, newest: FORMAT_VERSION }.into()),
    }
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<Document<T>> {
    serde_json::from_slice(json).map_err(|error| match error.to_string() {
        problem if problem.starts_with("unknown ") => {
            let (unknown, _) = problem.split_once(", expected").unwrap_or((&problem, ""));
            let problem = format!("the model has an {unknown}; a newer release may open it");
            dt_core::Error::Unsuitable(problem).into()
        }
        problem => damaged(problem),
    })
}
