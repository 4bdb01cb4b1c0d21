use std::sync::Arc;

use dt_core::{Error, Result};
use dt_model::{Nodes, Record, Tree};

use crate::Cost;

/// A pruner and its settings, as a model's record names them.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Applied {
    ReducedError,
    CostComplexity { alpha: Option<f64>, cost: Cost },
    ErrorBased { confidence: f64, raising: bool },
}

impl Applied {
    /// Adds this pruner to the settings, after any that the tree has been through.
    pub fn write(self, record: &mut Record) {
        let earlier = earlier_pruning(record).map(str::to_owned);
        let mut set = |name: &str, value: String| record.settings.insert(name.into(), value);
        let name = match self {
            Self::ReducedError => "reduced-error",
            Self::CostComplexity { alpha, cost } => {
                set("cost", cost.to_string());
                record.alpha = alpha;
                "cost-complexity"
            }
            Self::ErrorBased { confidence, raising } => {
                set("confidence", confidence.to_string());
                set("raising", raising.to_string());
                "error-based"
            }
        };
        set("prune", earlier.map_or(name.into(), |earlier| format!("{earlier}, then {name}")));
    }

    /// The model that this pruner made of `tree`, without the scores that no longer hold.
    pub(crate) fn finish(self, tree: &Tree, nodes: Nodes) -> Result<Tree> {
        tree.decision().refuse("pruning")?;
        let mut record = tree.record().clone();
        let changed = nodes != *tree.nodes();
        if changed {
            record.scores.clear();
            record.pruning.clear();
        }
        if changed || earlier_pruning(&record).is_none() {
            self.write(&mut record);
        }
        Tree::new(Arc::clone(tree.schema()), nodes, record)?.trimmed()
    }
}

fn earlier_pruning(record: &Record) -> Option<&str> {
    record.settings.get("prune").map(String::as_str).filter(|&name| name != "none")
}

/// Refuses a tree whose class totals are predictions, and no longer counts of its training rows.
pub(crate) fn require_counts(tree: &Tree, needed_by: &str) -> Result<()> {
    if tree.record().settings.contains_key("shrink") {
        return Err(Error::Unsuitable(format!(
            "{needed_by} counts training errors, which a shrunk tree does not keep; prune it as it is trained"
        )));
    }
    Ok(())
}
