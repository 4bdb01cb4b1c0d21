//! The built-in losses, by name.

use std::str::FromStr;

use dt_core::{Error, Result};

use super::{
    AbsoluteError, AnyLoss, Gamma, Huber, LogLoss, Poisson, Quantile, SquaredError, Tweedie,
};

impl FromStr for AnyLoss {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known: [Self; 8] = [
            LogLoss.into(),
            SquaredError.into(),
            AbsoluteError.into(),
            Huber::default().into(),
            Quantile::default().into(),
            Poisson.into(),
            Gamma.into(),
            Tweedie::default().into(),
        ];
        known.iter().find(|loss| loss.name() == name).cloned().ok_or_else(|| {
            let names = known.each_ref().map(|loss| loss.name()).join(", ");
            Error::setting("loss", format!("must be one of {names}, not {name:?}"))
        })
    }
}

impl AnyLoss {
    /// The built-in loss of this `name`, with any `parameter` that it takes.
    pub(crate) fn named(name: &str, parameter: Option<f64>) -> Result<Self, Error> {
        Ok(match (name, parameter) {
            ("quantile", Some(level)) => Quantile::new(level)?.into(),
            ("tweedie", Some(power)) => Tweedie::new(power)?.into(),
            ("huber", Some(delta)) => Huber::new(delta)?.into(),
            _ => name.parse()?,
        })
    }
}

/// How a built-in loss is sent to another process.
pub(crate) mod by_name {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::AnyLoss;

    pub(crate) fn serialize<S: Serializer>(loss: &AnyLoss, to: S) -> Result<S::Ok, S::Error> {
        (loss.name(), loss.parameter()).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<AnyLoss, D::Error> {
        let (name, parameter) = <(String, _)>::deserialize(from)?;
        AnyLoss::named(&name, parameter).map_err(de::Error::custom)
    }
}
