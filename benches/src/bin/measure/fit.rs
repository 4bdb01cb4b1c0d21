//! One fit: its time, memory and test score.

use std::path::PathBuf;

use anyhow::Result;
use dt_boost::BoostLearner;
use dt_core::Dataset;
use dt_ensemble::ForestLearner;
use dt_model::Model;
use dt_tree::MaxFeatures;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::memory::{self, Watch};
use crate::repeats::Repeats;
use crate::variant::Variant;
use crate::workload::Workload;

#[derive(Deserialize)]
pub(crate) struct Fit {
    workload: Workload,
    regression: bool,
    variant: Variant,
    forest: Option<ForestSize>,
    /// Of boosting.
    rounds: Option<usize>,
    /// Where the model is left for the jobs that use one.
    file: PathBuf,
}

#[derive(Deserialize)]
struct ForestSize {
    trees: usize,
    /// How many each node draws.
    columns: usize,
}

impl Fit {
    pub(crate) fn run(&self, repeats: Repeats) -> Result<Value> {
        let mut watch = Watch::start();
        let train = self.dataset("train")?;
        watch.forget_peak();
        // The peak is the first fit's: later ones start among its freed memory.
        let mut peak = None;
        let (seconds, model) = repeats.time(|| {
            let model = self.fit(&train);
            peak.get_or_insert_with(|| watch.peak());
            model
        })?;
        drop(train);
        dt_io::save(&model, &self.file)?;
        Ok(json!({
            "seconds": seconds,
            "score": model.evaluate(&self.dataset("test")?)?.score(),
            "peak_bytes": peak.flatten(),
            "model_bytes": memory::size_of(&model),
            "visits": visits(&model),
        }))
    }

    fn dataset(&self, part: &str) -> Result<Dataset> {
        let target = self.workload.y(part, self.regression)?.target()?;
        Ok(self.variant.dataset(self.workload.x(part)?.view(), target)?)
    }

    fn fit(&self, data: &Dataset) -> dt_core::Result<Model> {
        if let Some(rounds) = self.rounds {
            // LightGBM's defaults.
            let learner =
                BoostLearner::new().rounds(rounds).learning_rate(0.1).l2(0.0).max_leaves(31);
            return learner
                .min_samples_leaf(20)
                .max_features(MaxFeatures::All)
                .fit(data)
                .map(Model::from);
        }
        let tree = self.variant.learner();
        let Some(ForestSize { trees, columns }) = self.forest else {
            return tree.fit(data).map(Model::from);
        };
        let forest = ForestLearner::new(tree).trees(trees).oob_score(false);
        forest.max_features(MaxFeatures::Count(columns)).fit(data).map(Model::from)
    }
}

/// The time to make a `Dataset` of the training arrays.
pub(crate) fn dataset(workload: &Workload, regression: bool, repeats: Repeats) -> Result<f64> {
    let (x, y) = (workload.x("train")?, workload.y("train", regression)?);
    Ok(repeats.time(|| Variant::Plain.dataset(x.view(), y.target()?))?.0)
}

/// Rows × columns, summed over the nodes that were split. Unweighted, a node's weight is its rows.
fn visits(model: &Model) -> f64 {
    let nodes = model.trees().iter().flat_map(|tree| tree.iter());
    let rows: f64 = nodes.filter(|node| !node.is_leaf()).map(|node| node.weight()).sum();
    rows * model.schema().fields().len() as f64
}
