//! The `.json` format.

use std::io::{self, Write};

use dt_model::internal::{Document, FORMAT_NAME, StoredTree};
use serde::Deserialize;

use super::{check_version, damaged, parse};
use crate::{ErrorKind, Joint, Model, Result};

/// The part that every version shares.
#[derive(Deserialize)]
struct Envelope {
    format: Option<serde_json::Value>,
    version: Option<serde_json::Value>,
}

pub(super) fn write(models: &[Model], out: &mut impl Write) -> Result<()> {
    let mut json = serde_json::Serializer::with_formatter(&mut *out, ObjectPerLine::default());
    serde::Serialize::serialize(&Document::with_nodes(models)?, &mut json)
        .map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

pub(super) fn read(bytes: &[u8]) -> Result<Joint> {
    let envelope: Envelope = serde_json::from_slice(bytes).map_err(damaged)?;
    if envelope.format.is_none_or(|format| format != FORMAT_NAME) {
        return Err(ErrorKind::NotAModel.into());
    }
    check_version(u32::deserialize(envelope.version.unwrap_or_default()).map_err(damaged)?)?;

    // Each version has only added keys to the one before.
    Ok(parse::<StoredTree<'_>>(bytes)?.try_into()?)
}

/// Gives each column and node a line, for `diff` and `grep`, without the bulk of indentation.
#[derive(Default)]
struct ObjectPerLine {
    started: bool,
}

impl serde_json::ser::Formatter for ObjectPerLine {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if std::mem::replace(&mut self.started, true) { b"\n{" } else { b"{" })
    }
}
