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
