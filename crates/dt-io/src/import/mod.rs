//! Other libraries' models. Each reader makes a [`Draft`] in its library's terms, and that becomes a model.
//! `docs/serving.md` has each library's rules.

#[cfg(feature = "catboost")]
mod catboost;
mod columns;
mod draft;
#[cfg(feature = "lightgbm")]
mod lightgbm;
mod tree;
#[cfg(feature = "xgboost")]
mod xgboost;

use crate::{Error, ErrorKind, Result};
pub use columns::Reading;
pub use draft::{Draft, Output};
pub use tree::{DraftNode, DraftTree, Split, Test};

/// One whose files can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// Its text.
    LightGbm,
    /// Its JSON or UBJSON.
    XgBoost,
    /// Its JSON.
    CatBoost,
}

impl Library {
    /// The one whose files start so, if any.
    pub fn of(opening: &[u8]) -> Result<Option<Self>> {
        let after_brace = opening.trim_ascii_start().strip_prefix(b"{").unwrap_or_default();
        let key = after_brace
            .trim_ascii_start()
            .strip_prefix(b"\"")
            .and_then(|it| it.split(|&it| it == b'"').next());
        Ok(match (key, opening) {
            (Some(b"learner"), _) => Some(Self::XgBoost),
            (Some(b"ctr_data" | b"features_info" | b"model_info" | b"oblivious_trees"), _) => {
                Some(Self::CatBoost)
            }
            _ if is_ubjson(opening) => Some(Self::XgBoost),
            (_, [b't', b'r', b'e', b'e', b'\r' | b'\n', ..]) => Some(Self::LightGbm),
            (_, [b'C', b'B', b'M', b'1', ..]) => {
                return Err(refusal("CatBoost", "from a .cbm file; save it with format='json'"));
            }
            (_, [b'b', b'i', b'n', b'f', ..]) => {
                return Err(refusal(
                    "XGBoost",
                    "from its old binary format; save it as .json or .ubj",
                ));
            }
            (_, [0x80, 2..=5, ..]) => {
                return Err(refusal(
                    "any library",
                    "from a pickle; load it in Python, and save dt_trees.from_model(model)",
                ));
            }
            _ => None,
        })
    }

    /// Reads a whole file.
    #[allow(unused_variables, unreachable_patterns, reason = "as the features are on or off")]
    pub fn read(self, bytes: &[u8]) -> Result<Draft> {
        let off = |feature| Err(ErrorKind::FeatureOff { feature }.into());
        match self {
            #[cfg(feature = "lightgbm")]
            Self::LightGbm => lightgbm::read(bytes),
            #[cfg(feature = "xgboost")]
            Self::XgBoost => xgboost::read(bytes),
            #[cfg(feature = "catboost")]
            Self::CatBoost => catboost::read(bytes),
            Self::LightGbm => off("lightgbm"),
            Self::XgBoost => off("xgboost"),
            Self::CatBoost => off("catboost"),
        }
    }
}

/// An object whose first key has a length of some type of integer.
fn is_ubjson(bytes: &[u8]) -> bool {
    matches!(bytes, [b'{', b'i' | b'U' | b'I' | b'l' | b'L', ..b' ', ..])
}

fn refusal(library: &'static str, what: impl Into<String>) -> Error {
    ErrorKind::NotImportable { library, what: what.into() }.into()
}

pub(crate) fn damaged(problem: impl ToString) -> Error {
    // A parser's message may quote the file.
    ErrorKind::Damaged(dt_model::words::plain_up_to(300, &problem.to_string())).into()
}

/// The name of a category that pandas had, as a table would spell it.
#[cfg(any(feature = "lightgbm", feature = "xgboost"))]
fn category(value: serde_json::Value) -> String {
    use serde_json::Value;

    match value {
        Value::String(text) => text,
        Value::Bool(truth) => if truth { "True" } else { "False" }.into(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}
