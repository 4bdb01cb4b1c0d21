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

pub(super) fn write(model: ModelRef<'_>, out: &mut impl Write) -> Result<()> {
    let trees: Vec<_> = model.trees().par_iter().map(nodes::encode).collect::<Result<_>>()?;
    let lengths: Vec<usize> = trees.iter().map(Vec::len).collect();
    let opening = bincode::serde::encode_to_vec((Description::of(model)?, &lengths), standard())
        .map_err(io::Error::other)?;
    let length = (opening.len() + lengths.iter().sum::<usize>()) as u64;

    let head = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &length.to_le_bytes()].concat();
    let mut checksum = crc32fast::Hasher::new();
    for part in [&head, &opening].into_iter().chain(&trees) {
        checksum.update(part);
        out.write_all(part)?;
    }
    Ok(out.write_all(&checksum.finalize().to_le_bytes())?)
}

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    match payload(bytes)? {
        (1, payload) => decode::<StepOfVersion1, NoAdditions>(payload),
        (_, payload) => decode::<StoredStep, Additions<'_>>(payload),
    }
}

fn decode<'a, Step, Added>(payload: &'a [u8]) -> Result<Model>
where
    Step: Deserialize<'a> + Into<PruningStep>,
    Added: Deserialize<'a> + Into<Additions<'a>>,
{
    let ((description, lengths), used): ((Description<'_, Step, Added>, Vec<usize>), _) =
        bincode::serde::borrow_decode_from_slice(payload, standard()).map_err(undecodable)?;
    dt_core::Error::check_limit("trees", lengths.len(), limits::TREES)?;

    let mut rest = &payload[used..];
    let trees: Option<Vec<_>> = lengths.iter().map(|&length| rest.split_off(..length)).collect();
    let Some(trees) = trees.filter(|_| rest.is_empty()) else {
        return Err(damaged("the lengths of its trees do not add up"));
    };
    // Collected in order first, so that the fault reported is the same on any thread count.
    let trees: Vec<_> = trees.into_par_iter().map(nodes::decode).collect();
    description.into_model(trees.into_iter().collect::<Result<_>>()?)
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
