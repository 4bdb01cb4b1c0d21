//! The `.dt` format: an envelope of our own around a bincode payload.

mod nodes;

use std::io::{self, Write};

use bincode::config::standard;
use dt_core::limits;
use dt_model::PruningStep;
use rayon::prelude::*;
use serde::Deserialize;

use super::additions::{Additions, NoAdditions};
use super::description::{Description, StepOfVersion1, StoredStep};
use super::{FORMAT_VERSION, MAGIC, check_version, damaged};
use crate::{Model, ModelRef, Result};

/// The magic bytes, the version and the payload's length.
const HEAD_BYTES: usize = MAGIC.len() + 4 + 8;

/// The payload has the model of each target in turn.
pub(super) fn write(models: &[ModelRef<'_>], out: &mut impl Write) -> Result<()> {
    let mut parts = Vec::new();
    for &model in models {
        let trees: Vec<_> = model.trees().par_iter().map(nodes::encode).collect::<Result<_>>()?;
        let lengths: Vec<usize> = trees.iter().map(Vec::len).collect();
        let opening = bincode::serde::encode_to_vec((Description::of(model)?, lengths), standard());
        parts.push(opening.map_err(io::Error::other)?);
        parts.extend(trees);
    }
    let length = parts.iter().map(Vec::len).sum::<usize>() as u64;
    let head = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &length.to_le_bytes()].concat();

    let mut checksum = crc32fast::Hasher::new();
    for part in std::iter::once(&head).chain(&parts) {
        checksum.update(part);
        out.write_all(part)?;
    }
    Ok(out.write_all(&checksum.finalize().to_le_bytes())?)
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Model>> {
    let ((version, mut rest), mut models) = (payload(bytes)?, Vec::new());
    while models.is_empty() || !rest.is_empty() {
        models.push(match version {
            1 if !models.is_empty() => return Err(uneven()),
            1 => decode::<StepOfVersion1, NoAdditions>(&mut rest)?,
            _ => decode::<StoredStep, Additions<'_>>(&mut rest)?,
        });
    }
    Ok(models)
}

/// Takes one model off the `rest` of a payload.
fn decode<'a, Step, Added>(rest: &mut &'a [u8]) -> Result<Model>
where
    Step: Deserialize<'a> + Into<PruningStep>,
    Added: Deserialize<'a> + Into<Additions<'a>>,
{
    let ((description, lengths), used): ((Description<'_, Step, Added>, Vec<usize>), _) =
        bincode::serde::borrow_decode_from_slice(rest, standard()).map_err(undecodable)?;
    dt_core::Error::check_limit("trees", lengths.len(), limits::TREES)?;
    *rest = &rest[used..];
    let trees: Option<Vec<_>> = lengths.iter().map(|&length| rest.split_off(..length)).collect();
    // Collected in order first, so that the fault reported is the same on any thread count.
    let trees: Vec<_> = trees.ok_or_else(uneven)?.into_par_iter().map(nodes::decode).collect();
    description.into_model(trees.into_iter().collect::<Result<_>>()?)
}

fn uneven() -> crate::Error {
    damaged("the lengths of its trees do not add up")
}

/// Opens the envelope: the version and the payload.
fn payload(bytes: &[u8]) -> Result<(u32, &[u8])> {
    let cut_short = || damaged("it is cut short");
    let (version, rest) = bytes[MAGIC.len()..].split_first_chunk().ok_or_else(cut_short)?;
    let version = u32::from_le_bytes(*version);
    check_version(version)?;
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (payload, checksum) = rest.split_last_chunk().ok_or_else(cut_short)?;
    match (payload.len() as u64).cmp(&u64::from_le_bytes(*length)) {
        std::cmp::Ordering::Less => return Err(cut_short()),
        std::cmp::Ordering::Greater => return Err(damaged("it is longer than it says")),
        std::cmp::Ordering::Equal => {}
    }
    if crc32fast::hash(&bytes[..HEAD_BYTES + payload.len()]) != u32::from_le_bytes(*checksum) {
        return Err(damaged("its checksum does not match"));
    }
    Ok((version, payload))
}

fn undecodable(error: bincode::error::DecodeError) -> crate::Error {
    match error {
        bincode::error::DecodeError::UnexpectedEnd { .. } => {
            damaged("it claims more than it holds")
        }
        other => damaged(format!("its contents cannot be decoded ({other})")),
    }
}
