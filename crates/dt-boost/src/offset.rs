//! The column that is added to the score.

use dt_core::{Dataset, Error, Result, Schema};
use dt_model::{Link, Offset};
use dt_tree::internal::Settings;

/// The one that the settings name, if it suits a model with this link.
pub(crate) fn find(settings: &Settings, schema: &Schema, link: Link) -> Result<Option<Offset>> {
    let Some(name) = settings.offset.as_ref().or(settings.exposure.as_ref()) else {
        return Ok(None);
    };
    let column = schema.require(name)?;
    let offset = Offset { column, is_exposure: settings.offset.is_none() };
    let problem = match link {
        _ if settings.offset.is_some() && settings.exposure.is_some() => "does not go with `exposure`".into(),
        _ if !offset.suits(schema) => format!("names {name:?}, which holds {}", schema.fields()[column].kind().describe()),
        _ if schema.width() == 1 => return Err(Error::NoColumns),
        Link::Softmax => "needs a number or two classes: it would move the scores of many all alike".into(),
        Link::Identity if offset.is_exposure => {
            "needs a `loss` whose score is a logarithm, such as poisson; `offset` adds a column as it is".into()
        }
        _ => return Ok(Some(offset)),
    };
    Err(Error::setting(offset.role(), problem))
}

/// What each row adds to its score. Rows without weight add nothing, and need no value.
pub(crate) fn amounts(offset: Option<Offset>, data: &Dataset) -> Result<Option<Vec<f64>>> {
    let Some(offset) = offset else { return Ok(None) };
    let values = data.table().columns()[offset.column].kept();
    let amount =
        |row| if data.weight(row) > 0.0 { offset.of(values[row], data.schema()) } else { Ok(0.0) };
    (0..data.rows()).map(amount).collect::<Result<_>>().map(Some)
}

/// A target without its row's `offset`, and a factor on its weight. Under a logarithm it becomes a rate,
/// which counts by its exposure. A class stays as it is.
pub(crate) fn net(link: Link, target: f64, offset: f64) -> [f64; 2] {
    let exposure = dt_model::internal::exp(offset);
    match link {
        Link::Identity => [target - offset, 1.0],
        Link::Exp => [target / exposure, exposure],
        _ => [target, 1.0],
    }
}
