//! A model's whole life, stage by stage, on a job that is large in one way.

use anyhow::{Result, ensure};
use dt_benches::Synthetic;
use dt_core::{Condition, Dataset, Missing};
use dt_ensemble::ForestLearner;
use dt_io::{ModelFormat, Roles, Source, TableReader};
use dt_model::{NodesBuilder, Record, Tree, Value};
use dt_prune::{Cost, CostComplexityPath};
use dt_tree::TreeLearner;
use serde::Deserialize;
use serde_json::json;

use crate::memory::Watch;
use crate::repeats::Repeats;

pub(crate) const SMALL_STACK: usize = 256 * 1024;
const FOREST_TREES: usize = 4;
/// A row can cost as much as the tree is deep, so the same number is predicted at every size.
const PREDICTED_ROWS: usize = 200;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dimension {
    Rows,
    Columns,
    Classes,
    Levels,
    BuiltChain,
    GrownChain,
}

impl Dimension {
    pub(crate) fn is_chain(self) -> bool {
        matches!(self, Self::BuiltChain | Self::GrownChain)
    }
}

pub(crate) fn run(
    dimension: Dimension,
    size: usize,
    repeats: Repeats,
) -> Result<serde_json::Value> {
    let watch = Watch::start();
    let mut stages = Stages { repeats, seconds: Vec::new() };
    let (tree, data) = match dimension {
        Dimension::Rows => stages.train(&Synthetic::new(size, 8).csv(10, 2))?,
        Dimension::Columns => stages.train(&Synthetic::new(500, size).csv(10, 2))?,
        Dimension::Classes => stages.train(&Synthetic::new(10_000, 8).csv(10, size))?,
        Dimension::Levels => stages.train(&Synthetic::new(2 * size, 8).csv(size, 2))?,
        Dimension::BuiltChain => {
            let data = alternating(size)?;
            (stages.time("building", || chain(&data))?, data)
        }
        Dimension::GrownChain => {
            let data = alternating(size)?;
            (stages.time("fitting", || TreeLearner::cart().fit(&data))?, data)
        }
    };
    ensure!(!dimension.is_chain() || tree.depth() == size, "the chain is {} deep", tree.depth());
    stages.use_tree(&tree, &data)?;
    Ok(json!({ "stages": stages.seconds, "peak_bytes": watch.peak() }))
}

struct Stages {
    repeats: Repeats,
    seconds: Vec<(&'static str, f64)>,
}

impl Stages {
    fn time<T, E>(
        &mut self,
        name: &'static str,
        work: impl FnMut() -> Result<T, E>,
    ) -> Result<T, E> {
        let (seconds, result) = self.repeats.time(work)?;
        self.seconds.push((name, seconds));
        Ok(result)
    }

    fn train(&mut self, csv: &str) -> Result<(Tree, Dataset)> {
        let roles = Roles::new().categorical(["level"]);
        let read =
            || TableReader::new().dataset(Source::reader("table.csv", csv.as_bytes()), &roles);
        let (data, _notes) = self.time("reading", read)?;
        let forest = ForestLearner::new(TreeLearner::cart()).trees(FOREST_TREES);
        self.time("fitting the forest", || forest.fit(&data))?;
        Ok((self.time("fitting", || TreeLearner::cart().fit(&data))?, data))
    }

    fn use_tree(&mut self, tree: &Tree, data: &Dataset) -> Result<()> {
        let bytes = self.time("saving", || dt_io::to_bytes(tree, ModelFormat::Binary))?;
        let model = self.time("loading", || dt_io::from_bytes(&bytes))?;
        self.time("pruning", || {
            let path = CostComplexityPath::new(tree, Cost::Impurity)?;
            let halfway = path.steps()[path.steps().len() / 2].alpha;
            dt_prune::cost_complexity(tree, halfway, Cost::Impurity)
        })?;
        let spread: Vec<_> =
            (0..PREDICTED_ROWS).map(|at| at * data.rows() / PREDICTED_ROWS).collect();
        let rows = data.select(&spread)?;
        self.time("predicting", || model.predict(&rows))?;
        Ok(())
    }
}

/// Targets of 0 and 1 in turn: the best cut takes one row off an end, so the tree is a chain.
fn alternating(depth: usize) -> dt_core::Result<Dataset> {
    let (x, y) = ((0..=depth).map(|row| row as f64), (0..=depth).map(|row| (row % 2) as f64));
    Dataset::builder().numeric("x", x).numbers("y", y).build()
}

/// That chain, without the search.
fn chain(data: &Dataset) -> dt_core::Result<Tree> {
    let mut nodes = NodesBuilder::new();
    for (row, &target) in data.target().numbers().iter().enumerate() {
        let remaining = data.rows() - row;
        if remaining > 1 {
            let mean = ((remaining + row % 2) / 2) as f64 / remaining as f64;
            let threshold = row as f64 + 0.5;
            let cut = Condition::Threshold { column: 0, threshold, missing: Missing::Right };
            nodes.push(Some(cut), remaining as f64, Some(mean * (1.0 - mean)), Value::Number(mean));
        }
        nodes.push(None, 1.0, Some(0.0), Value::Number(target));
    }
    Tree::new(data.schema().clone(), nodes.finish()?, Record::default())
}
