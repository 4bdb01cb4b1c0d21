//! How some fields of a [`Record`](crate::Record) are written, for `#[serde(with)]`.

use dt_core::metrics::Metric;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::number::Number;

pub(crate) mod number {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
        Number(*number).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        Number::deserialize(from).map(|number| number.0)
    }
}

pub(crate) mod optional {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(number: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
        number.map(Number).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
        Ok(Option::<Number>::deserialize(from)?.map(|number| number.0))
    }
}

/// Many JSON readers round a 64-bit number.
pub(crate) mod hexadecimal {
    use super::*;

    pub(crate) fn serialize<S: Serializer>(hash: &Option<u64>, to: S) -> Result<S::Ok, S::Error> {
        hash.map(|hash| format!("{hash:016x}")).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
        let hash = Option::<String>::deserialize(from)?.map(|hash| u64::from_str_radix(&hash, 16));
        hash.transpose().map_err(|_| de::Error::custom("its fingerprint is no number"))
    }
}

/// The metrics that a model keeps a score in.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Metric", rename_all = "kebab-case")]
#[non_exhaustive]
pub(crate) enum StoredMetric {
    Accuracy,
    R2,
    #[serde(rename = "squared-error")]
    MeanSquaredError,
    #[serde(rename = "absolute-error")]
    MeanAbsoluteError,
    Brier,
    LogLoss,
    Auc,
    Deviance,
    Pinball,
    Huber,
}
