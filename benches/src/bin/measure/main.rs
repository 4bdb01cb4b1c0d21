//! dt's side of `cargo xtask compare`. Takes one request as JSON, and prints its figures as JSON.
//!
//! Each request has a process to itself, so that its peak memory is its own.
#![forbid(unsafe_code)]

mod fit;
mod floor;
mod memory;
mod repeats;
mod scale;
mod using;
mod variant;
mod workload;

use std::path::PathBuf;

use anyhow::{Context, Result};
use dt_io::{Roles, TableReader};
use serde::Deserialize;
use serde_json::{Value, json};

use repeats::Repeats;
use workload::Workload;

#[derive(Deserialize)]
struct Request {
    threads: usize,
    repeats: Repeats,
    job: Job,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Job {
    Fit(fit::Fit),
    Dataset {
        workload: Workload,
        regression: bool,
    },
    PredictBatch {
        #[serde(flatten)]
        job: using::Use,
        variant: variant::Variant,
    },
    PredictRows(using::Use),
    Shap(using::Use),
    PruningPath {
        model: PathBuf,
    },
    ReadCsv {
        file: PathBuf,
    },
    Scale {
        dimension: scale::Dimension,
        size: usize,
    },
    CheapestVisit {},
}

impl Job {
    fn run(self, repeats: Repeats) -> Result<Value> {
        let seconds = match self {
            Self::Fit(fit) => return fit.run(repeats),
            Self::Scale { dimension, size } => return scale::run(dimension, size, repeats),
            Self::Dataset { workload, regression } => fit::dataset(&workload, regression, repeats)?,
            Self::PredictBatch { job, variant } => {
                job.time(|model, x, repeats| using::batch(model, x, variant, repeats), repeats)?
            }
            Self::PredictRows(job) => job.time(using::per_row, repeats)?,
            Self::Shap(job) => job.time(using::shap, repeats)?,
            Self::PruningPath { model } => using::pruning_path(&model, repeats)?,
            Self::ReadCsv { file } => {
                repeats.time(|| TableReader::new().dataset(&file, &Roles::new()))?.0
            }
            Self::CheapestVisit {} => floor::cheapest_visit(repeats)?,
        };
        Ok(json!(seconds))
    }
}

fn main() -> Result<()> {
    let request = std::env::args().nth(1).context("run this through `cargo xtask compare`")?;
    let Request { threads, repeats, job } = serde_json::from_str(&request)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    match job {
        Job::Scale { dimension, .. } if dimension.is_chain() => {
            pool.stack_size(scale::SMALL_STACK).build_global()?;
            // The scope moves the job to a thread of the pool.
            println!("{}", rayon::scope(|_| job.run(repeats))?);
        }
        _ => {
            pool.build_global()?;
            println!("{}", job.run(repeats)?);
        }
    }
    Ok(())
}
