use std::fmt;
use std::str::FromStr;

use dt_core::{Error, Result, Task};
use dt_model::{Node, Nodes};

use crate::collapse::errors;

/// What cost-complexity pruning weighs against the number of leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cost {
    /// The leaves' mean impurity under the training criterion, as in scikit-learn.
    #[default]
    Impurity,
    /// The training error rate, as in rpart. For classes only.
    Error,
}

impl Cost {
    #[doc(hidden)]
    pub fn check(self, task: Task) -> Result<()> {
        if self == Self::Error && task == Task::Regression {
            let problem = "can be the error rate only for classes, and the target is numeric";
            return Err(Error::setting("cost", problem));
        }
        Ok(())
    }

    /// What each node would add to the tree's cost as a leaf.
    pub(super) fn of_each(self, nodes: &Nodes) -> Result<Vec<f64>> {
        let total = nodes.root().weight();
        let of = |node: Node<'_>| match self {
            Self::Impurity => Some(node.weight() / total * node.impurity()?),
            Self::Error => Some(errors(node.class_totals()) / total),
        };
        nodes.iter().map(of).collect::<Option<_>>().ok_or_else(|| {
            Error::setting("cost", "cannot be the impurity, which this tree does not keep")
        })
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Impurity => "impurity",
            Self::Error => "error",
        })
    }
}

impl FromStr for Cost {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "impurity" => Ok(Self::Impurity),
            "error" => Ok(Self::Error),
            _ => Err(Error::setting("cost", format!("must be impurity or error, not {name:?}"))),
        }
    }
}
