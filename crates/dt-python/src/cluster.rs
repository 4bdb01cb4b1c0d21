//! Boosting on a cluster: what the client asks of `dt_trees.dask`, and what its workers run. Only bytes pass
//! through Python.

use std::sync::Mutex;

use bincode::config::legacy;
use dt_boost::internal::{
    self as boost, Answer, Batches, Census, Coding, Loaded, Orders, Source, Tally, Workers,
};
use dt_core::Error;
use dt_core::internal::is_sampled;
use numpy::PyArray1;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::hooks::Calls;
use crate::pool;
use crate::training::Training;

fn encode(message: &impl Serialize) -> dt_core::Result<Vec<u8>> {
    bincode::serde::encode_to_vec(message, legacy()).map_err(|it| Error::Unsuitable(it.to_string()))
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> dt_core::Result<T> {
    let foreign = |_| {
        Error::Unsuitable("the client and its workers need the same version of dt_trees".into())
    };
    Ok(bincode::serde::decode_from_slice(bytes, legacy()).map_err(foreign)?.0)
}

fn decode_each<T: DeserializeOwned>(each: Vec<PyBackedBytes>) -> dt_core::Result<Vec<T>> {
    each.iter().map(|bytes| decode(bytes)).collect()
}

/// That of all the cluster's partitions.
pub(crate) fn census_of(calls: &Calls) -> dt_core::Result<Census> {
    let mut all = Census::default();
    decode_each(calls.call_cluster(|it| it.getattr("censuses")?.extract())?)?
        .into_iter()
        .for_each(|it| all.add(it));
    Ok(all)
}

impl Source for Calls {
    fn load(&self, coding: &Coding) -> dt_core::Result<Loaded> {
        let coding = encode(coding)?;
        let rows = self.call_cluster(|it| it.call_method1("load", (coding,))?.extract())?;
        Ok(Loaded::Away(Box::new(self.clone()), rows))
    }

    fn tally(&self, tally: &Tally) -> dt_core::Result<Vec<f64>> {
        let tally = encode(tally)?;
        self.call_cluster(|it| it.call_method1("tally", (tally,))?.extract())
    }
}

impl Workers for Calls {
    fn ask(&mut self, orders: &Orders) -> dt_core::Result<Vec<Answer>> {
        let orders = encode(orders)?;
        decode_each(self.call_cluster(|it| it.call_method1("ask", (orders,))?.extract())?)
    }
}

/// Which of `count` rows that have weight are in the sample of so many `rows`, if they come after the `first` ones.
#[pyfunction]
pub(crate) fn sampled(
    py: Python<'_>,
    first: usize,
    count: usize,
    rows: usize,
) -> Bound<'_, PyArray1<usize>> {
    PyArray1::from_iter(py, (0..count).filter(|&it| is_sampled(first + it, rows)))
}

/// That of one partition.
#[pyfunction]
pub(crate) fn census(py: Python<'_>, training: Training<'_>) -> Result<Vec<u8>> {
    let (rows, mut all) = (training.view(None)?, Census::default());
    pool::run(py, 1, |_| {
        rows.for_each(&mut |batch| {
            all.add(Census::of(&batch));
            Ok(())
        })?;
        Ok(encode(&all)?)
    })
}

/// What one partition adds to a `tally`.
#[pyfunction]
pub(crate) fn tally(py: Python<'_>, tally: &[u8], training: Training<'_>) -> Result<Vec<f64>> {
    let rows = training.view(None)?;
    pool::run(py, 1, |_| Ok(decode::<Tally>(tally)?.of_all(&rows)?))
}

/// One partition's rows as a run keeps them.
#[pyclass(frozen, module = "dt_trees._native")]
#[derive(Debug)]
pub(crate) struct Piece(boost::Piece);

#[pymethods]
impl Piece {
    #[new]
    fn new(bytes: &[u8]) -> Result<Self> {
        Ok(Self(decode(bytes)?))
    }

    fn __getnewargs__(&self) -> Result<(Vec<u8>,)> {
        Ok((encode(&self.0)?,))
    }

    fn __sizeof__(&self) -> usize {
        self.0.bytes()
    }

    /// Of a partition that comes after the `first` rows that have weight.
    #[staticmethod]
    fn coded(py: Python<'_>, coding: &[u8], training: Training<'_>, first: usize) -> Result<Self> {
        let rows = training.view(None)?;
        pool::run(py, 1, |_| Ok(Self(decode::<Coding>(coding)?.code(&rows, first)?)))
    }

    fn rows(&self) -> usize {
        self.0.rows
    }
}

/// Its threads last as long as it does, since it is called for every split.
#[pyclass(frozen, module = "dt_trees._native")]
#[derive(Debug)]
pub(crate) struct Worker(Mutex<boost::Worker>, ThreadPool);

#[pymethods]
impl Worker {
    /// Each of the `pieces` comes after so many of the run's `rows`.
    #[new]
    fn new(
        py: Python<'_>,
        coding: &[u8],
        pieces: Vec<(Py<Piece>, usize)>,
        rows: usize,
        threads: usize,
    ) -> Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool
            .map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
        let pieces = Vec::from_iter(pieces.iter().map(|(piece, first)| (&piece.get().0, *first)));
        let worker =
            py.detach(|| pool.install(|| boost::Worker::new(&decode(coding)?, &pieces, rows)))?;
        Ok(Self(worker.into(), pool))
    }

    fn obey(&self, py: Python<'_>, orders: &[u8], catches_up: bool) -> Result<Vec<u8>> {
        let obey = || {
            let mut worker = self.0.lock().map_err(|_| Error::Cancelled)?;
            encode(&worker.obey(decode(orders)?, catches_up)?)
        };
        Ok(py.detach(|| self.1.install(obey))?)
    }
}
