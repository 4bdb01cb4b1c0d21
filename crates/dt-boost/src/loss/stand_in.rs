//! What a batch loss leaves to the usual loss of its task.

use std::sync::Arc;

use dt_core::{Dataset, Result};

use super::{AnyLoss, BatchLoss, Link, LogLoss, Loss, SquaredError};

impl AnyLoss {
    pub(crate) fn of_batch(loss: impl BatchLoss) -> Self {
        let stand_in = StandIn { name: loss.name().into(), is_for_classes: false };
        Self(Arc::new(stand_in), Some(Arc::new(loss)))
    }
}

/// The usual loss of the task under a batch loss's name. It gives the link, and the scale of λ.
struct StandIn {
    name: String,
    is_for_classes: bool,
}

impl StandIn {
    fn usual(&self) -> &dyn Loss {
        if self.is_for_classes { &LogLoss } else { &SquaredError }
    }
}

impl Loss for StandIn {
    fn value(&self, target: f64, prediction: f64) -> f64 {
        self.usual().value(target, prediction)
    }

    fn derivatives(&self, target: f64, prediction: f64) -> [f64; 2] {
        self.usual().derivatives(target, prediction)
    }

    fn link(&self) -> Link {
        self.usual().link()
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn for_rows(&self, data: &Dataset) -> Result<Option<Self>> {
        Ok(Some(Self {
            name: self.name.clone(),
            is_for_classes: data.schema().classes().is_some(),
        }))
    }
}
