//! Python's functions, as boosting calls them from its threads.

use std::sync::{Arc, OnceLock};

use dt_boost::internal::Scorer;
use dt_boost::loss::Batch;
use dt_boost::{BatchLoss, BoostLearner};
use dt_core::{Error, Next, Observer, Result};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

/// `dt_trees._hooks.Hooks`.
#[derive(FromPyObject)]
pub(crate) struct Hooks {
    loss: Option<Py<PyAny>>,
    scorer: Option<Py<PyAny>>,
    callback: Option<Py<PyAny>>,
    cluster: Option<Py<PyAny>>,
}

/// The hooks of one fit, and the first exception that one has raised.
#[derive(Clone)]
pub(crate) struct Calls {
    hooks: Arc<Hooks>,
    raised: Arc<OnceLock<PyErr>>,
}

impl Calls {
    pub(crate) fn new(hooks: Hooks) -> Self {
        Self { hooks: hooks.into(), raised: Arc::default() }
    }

    /// The learner, with any loss and scorer.
    pub(crate) fn equip(&self, mut learner: BoostLearner) -> BoostLearner {
        let (calls, Hooks { loss, scorer, .. }) = (self.clone(), &*self.hooks);
        learner.scorer = scorer.as_ref().map(|_| {
            Scorer(Arc::new(move |data, answers| {
                let targets = Vec::from_iter((0..data.rows()).map(|row| data.target().value(row)));
                calls.call(&calls.hooks.scorer, |it| {
                    it.call1(arrays(it, [&targets, answers, &data.weights_times(None)]))?.extract()
                })
            }))
        });
        if loss.is_some() { learner.batch_loss(self.clone()) } else { learner }
    }

    /// Passes on what a hook has raised.
    pub(crate) fn finish(&self, py: Python<'_>) -> PyResult<()> {
        self.raised.get().map_or(Ok(()), |error| Err(error.clone_ref(py)))
    }

    /// Whether the rows are with a cluster's workers, and the fit has only their sample.
    pub(crate) fn has_cluster(&self) -> bool {
        self.hooks.cluster.is_some()
    }

    pub(crate) fn call_cluster<T>(
        &self,
        call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Result<T> {
        self.call(&self.hooks.cluster, call)
    }

    /// An exception is kept, and cancels the fit.
    fn call<T>(
        &self,
        hook: &Option<Py<PyAny>>,
        call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Result<T> {
        let attached = |py: Python<'_>| {
            let hook = hook.as_ref().filter(|_| self.raised.get().is_none())?;
            call(hook.bind(py)).map_err(|error| self.raised.set(error)).ok()
        };
        Python::try_attach(attached).flatten().ok_or(Error::Cancelled)
    }
}

type Vector<'py> = Bound<'py, PyArray1<f64>>;

fn arrays<'py>(
    hook: &Bound<'py, PyAny>,
    all: [&[f64]; 3],
) -> (Vector<'py>, Vector<'py>, Vector<'py>) {
    all.map(|values| PyArray1::from_slice(hook.py(), values)).into()
}

impl BatchLoss for Calls {
    fn derivatives(
        &self,
        rows: &Batch,
        scores: &[f64],
        gradients: &mut [f64],
        hessians: &mut [f64],
    ) -> Result<()> {
        self.call(&self.hooks.loss, |loss| {
            let [targets, scores] =
                [rows.targets(), scores].map(|it| PyArray1::from_slice(loss.py(), it));
            let found: [PyReadonlyArray1<'_, f64>; 2] =
                loss.call_method1("derivatives", (targets, scores))?.extract()?;
            for (out, found) in [gradients, hessians].into_iter().zip(found) {
                out.iter_mut().zip(found.as_array()).for_each(|(out, found)| *out = *found);
            }
            Ok(())
        })
    }

    fn value(&self, rows: &Batch, scores: &[f64]) -> Result<Option<f64>> {
        self.call(&self.hooks.loss, |it| {
            it.call_method1("value", arrays(it, [rows.targets(), scores, rows.weights()]))?
                .extract()
        })
    }

    fn name(&self) -> &str {
        "custom"
    }
}

/// An observer, and the callback that is told of the rounds.
pub(crate) struct Following<'a> {
    pub(crate) observer: &'a dyn Observer,
    pub(crate) calls: &'a Calls,
}

impl Observer for Following<'_> {
    fn progress(&self, done: f64) {
        self.observer.progress(done);
    }

    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled() || self.calls.raised.get().is_some()
    }

    fn round(&self, round: usize, loss: f64) -> Next {
        match &self.calls.hooks.callback {
            None => Next::Ignore,
            _ if round == 0 => Next::Continue,
            callback => match self.calls.call(callback, |it| it.call1((round, loss))?.extract()) {
                Ok(false) => Next::Continue,
                _ => Next::Stop,
            },
        }
    }
}
