//! Runs the library's work without the GIL, while the calling thread listens for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use nominal_core::{Position, Progress};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Result;

const POLL: Duration = Duration::from_millis(100);
/// Work that ends sooner shows no progress.
const PATIENCE: Duration = Duration::from_secs(2);

/// The threads and the progress handle for one call from Python.
#[pyclass(frozen, module = "evenhand._native")]
pub(crate) struct Runner {
    pool: Arc<ThreadPool>,
    pub(crate) progress: Progress,
    show: Py<PyAny>,
    /// The exception that stopped the work.
    raised: Mutex<Option<PyErr>>,
}

#[pymethods]
impl Runner {
    /// No `threads` means one for each core. `show` is given the position, and at the end `None`.
    #[new]
    fn new(threads: usize, show: Py<PyAny>) -> PyResult<Runner> {
        let (progress, raised) = Default::default();
        Ok(Runner { pool: pool(threads)?, progress, show, raised })
    }
}

impl Runner {
    /// Stops the work, which then raises `error`.
    pub(crate) fn stop(&self, error: PyErr) {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        self.progress.cancel();
    }

    pub(crate) fn run<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let result = py.detach(|| {
            // Someone else's estimator has called ours from inside a comparison. Were this thread
            // to wait for the pool, the whole pool could end up waiting.
            if rayon::current_thread_index().is_some() {
                return Some(job());
            }
            let (done, finished) = mpsc::channel();
            self.pool.in_place_scope(|scope| {
                scope.spawn(move |_| drop(done.send(job())));
                self.watch(&finished)
            })
        });
        match self.raised.lock().unwrap_or_else(PoisonError::into_inner).take() {
            Some(error) => Err(error.into()),
            None => result.expect("a job that panics makes its scope panic first"),
        }
    }

    fn watch<T>(&self, finished: &mpsc::Receiver<T>) -> Option<T> {
        let (start, mut shown) = (Instant::now(), None);
        let show = |py: Python, position: Option<Position>| {
            self.show.call1(py, (position.map(|at| (at.done, at.total, at.unit)),)).map(drop)
        };
        loop {
            let result = finished.recv_timeout(POLL);
            let is_running = matches!(result, Err(RecvTimeoutError::Timeout));
            let position =
                self.progress.position().filter(|_| is_running && start.elapsed() > PATIENCE);
            if is_running || shown.is_some() {
                let outcome = Python::attach(|py| {
                    py.check_signals()?;
                    if std::mem::replace(&mut shown, position) == position {
                        Ok(())
                    } else {
                        show(py, position)
                    }
                });
                outcome.unwrap_or_else(|error| self.stop(error));
            }
            if !is_running {
                return result.ok();
            }
        }
    }
}

/// Pools are kept, since starting threads costs more than a small job. A forked child inherits the
/// list but none of the threads, so each pool is also keyed by its process.
fn pool(threads: usize) -> PyResult<Arc<ThreadPool>> {
    type Key = (u32, usize);
    static POOLS: Mutex<Vec<(Key, Arc<ThreadPool>)>> = Mutex::new(Vec::new());
    let key = (std::process::id(), threads);
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = pools.iter().find(|(other, _)| *other == key) {
        return Ok(pool.clone());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = Arc::new(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?);
    pools.push((key, pool.clone()));
    Ok(pool)
}
