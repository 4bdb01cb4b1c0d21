//! The `.dt` format: an envelope of our own around a bincode payload.

mod envelope;
mod nodes;

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use bincode::config::standard;
use bincode::error::DecodeError;
use dt_core::limits;
use dt_model::PruningStep;
use rayon::prelude::*;
use serde::Deserialize;

use super::additions::{Additions, NoAdditions};
use super::damaged;
use super::description::{Description, StepOfVersion1, StoredStep};
use crate::{Model, ModelRef, Result};
use envelope::Payload;

/// A description does not state its length. It is sought in this many bytes, then in four times as
/// many, and so on.
const DESCRIPTION_BYTES: usize = 1 << 14;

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
    Ok(envelope::write(&parts, out)?)
}

pub(super) fn read(source: &mut (dyn Read + Send)) -> Result<Vec<Model>> {
    let mut payload = Payload::open(source)?;
    let models = models(&mut payload);
    // Damage that the envelope shows is the cause of any fault within.
    payload.close().and(models)
}

fn models(payload: &mut Payload<'_>) -> Result<Vec<Model>> {
    let (mut models, mut length) = (Vec::new(), DESCRIPTION_BYTES);
    while models.is_empty() || payload.left() > 0 {
        let opening = payload.peek(length)?;
        let model = match payload.version {
            1 if !models.is_empty() => return Err(uneven()),
            1 => decode::<StepOfVersion1, NoAdditions>(&opening, payload)?,
            _ => decode::<StoredStep, Additions<'_>>(&opening, payload)?,
        };
        length = if model.is_some() { DESCRIPTION_BYTES } else { length.saturating_mul(4) };
        models.extend(model);
    }
    Ok(models)
}

/// Takes one model off a payload, unless its description goes on beyond the `opening`.
fn decode<'a, Step, Added>(opening: &'a [u8], payload: &mut Payload<'_>) -> Result<Option<Model>>
where
    Step: Deserialize<'a> + Into<PruningStep>,
    Added: Deserialize<'a> + Into<Additions<'a>>,
{
    let ((description, lengths), used): ((Description<'_, Step, Added>, Vec<usize>), _) =
        match bincode::serde::borrow_decode_from_slice(opening, standard()) {
            Err(DecodeError::UnexpectedEnd { .. }) if opening.len() < payload.left() => {
                return Ok(None);
            }
            decoded => decoded.map_err(undecodable)?,
        };
    dt_core::Error::check_limit("trees", lengths.len(), limits::TREES)?;
    payload.take(used)?;
    lengths
        .iter()
        .try_fold(payload.left(), |left, &length| left.checked_sub(length))
        .ok_or_else(uneven)?;
    let trees = lengths.iter().map(|&length| payload.take(length)).enumerate().par_bridge();
    // Put in order first, so that the fault reported is the same on any thread count.
    let trees: BTreeMap<_, _> =
        trees.map(|(tree, bytes)| (tree, bytes.and_then(|it| nodes::decode(&it)))).collect();
    description.into_model(trees.into_values().collect::<Result<_>>()?).map(Some)
}

fn uneven() -> crate::Error {
    damaged("the lengths of its trees do not add up")
}

fn undecodable(error: DecodeError) -> crate::Error {
    match error {
        DecodeError::UnexpectedEnd { .. } => damaged("it claims more than it holds"),
        other => damaged(format!("its contents cannot be decoded ({other})")),
    }
}
