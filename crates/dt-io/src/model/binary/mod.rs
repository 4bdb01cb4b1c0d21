//! The `.dt` format: an envelope of our own around a header in JSON and the trees in bincode.

mod envelope;
mod legacy;
mod nodes;
mod statistics;

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use bincode::config::standard;
use bincode::error::DecodeError;
use dt_core::internal::parallel::*;
use dt_core::limits;
use dt_model::Nodes;
use dt_model::internal::Document;

use super::{damaged, parse};
use crate::{Joint, Model, Result};
use envelope::Payload;

pub(super) fn write(models: &[Model], out: &mut impl Write) -> Result<()> {
    let mut each = Vec::new();
    let mut document = Document::of(models, |all| -> Result<_> {
        let trees: Vec<_> = all.par_iter().map(nodes::encode).collect::<Result<_>>()?;
        let lengths = trees.iter().map(Vec::len).collect();
        each.push(trees);
        Ok(lengths)
    })?;
    let (mut parts, mut each) = (take_bulk(&mut document)?, each.into_iter());
    parts.extend(each.next().into_iter().flatten());
    for further in &mut document.further {
        parts.extend(take_bulk(further)?.into_iter().chain(each.next().into_iter().flatten()));
    }
    parts.splice(..0, framed(serde_json::to_vec(&document).map_err(io::Error::from)?));
    Ok(envelope::write(&parts, out)?)
}

/// What grows with the trees or the categories, and would be slow to read as text.
fn take_bulk(document: &mut Document<usize>) -> io::Result<Vec<Vec<u8>>> {
    let bulk = (document.credits.take(), document.targets.take());
    let mut parts = vec![bincode::serde::encode_to_vec(bulk, standard()).map_err(io::Error::other)];
    parts.extend(statistics::all(&mut document.schema).map(statistics::encode));
    Ok(parts.into_iter().collect::<io::Result<Vec<_>>>()?.into_iter().flat_map(framed).collect())
}

/// Some bytes after their length.
fn framed(bytes: Vec<u8>) -> [Vec<u8>; 2] {
    [(bytes.len() as u64).to_le_bytes().into(), bytes]
}

fn take_framed(payload: &mut Payload<'_>) -> Result<Vec<u8>> {
    let length = payload.take(size_of::<u64>())?.try_into().map(u64::from_le_bytes);
    let length = length.ok().filter(|&length| length <= payload.left() as u64);
    payload.take(length.ok_or_else(overstated)? as usize)
}

pub(super) fn read(source: &mut (dyn Read + Send)) -> Result<Joint> {
    let mut payload = Payload::open(source)?;
    let models = match payload.version {
        1 | 2 => legacy::models(&mut payload),
        _ => models(&mut payload),
    };
    // Damage that the envelope shows is the cause of any fault within.
    payload.close().and(models)
}

fn models(payload: &mut Payload<'_>) -> Result<Joint> {
    let models = parse(&take_framed(payload)?)?.into_joint(|document| {
        let bulk = bincode::serde::decode_from_slice(&take_framed(payload)?, standard());
        (document.credits, document.targets) = bulk.map_err(undecodable)?.0;
        for statistic in statistics::all(&mut document.schema) {
            statistics::decode(&take_framed(payload)?, statistic)?;
        }
        take_trees(payload, &document.trees)
    })?;
    if payload.left() > 0 { Err(uneven()) } else { Ok(models) }
}

fn take_trees(payload: &mut Payload<'_>, lengths: &[usize]) -> Result<Vec<Nodes>> {
    dt_core::Error::check_limit("trees", lengths.len(), limits::TREES)?;
    lengths
        .iter()
        .try_fold(payload.left(), |left, &length| left.checked_sub(length))
        .ok_or_else(uneven)?;
    let trees = lengths.iter().map(|&length| payload.take(length)).enumerate().par_bridge();
    // Put in order first, so that the fault reported is the same on any thread count.
    let trees: BTreeMap<_, _> =
        trees.map(|(tree, bytes)| (tree, bytes.and_then(|it| nodes::decode(&it)))).collect();
    trees.into_values().collect()
}

fn uneven() -> crate::Error {
    damaged("the lengths of its trees do not add up")
}

fn overstated() -> crate::Error {
    damaged("it claims more than it holds")
}

fn undecodable(error: DecodeError) -> crate::Error {
    match error {
        DecodeError::UnexpectedEnd { .. } => overstated(),
        other => damaged(format!("its contents cannot be decoded ({other})")),
    }
}
