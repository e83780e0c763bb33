//! The handle through which long work is watched and cancelled.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

/// Watches and cancels work from another thread. Give it to a table with
/// [`Table::with_progress`](crate::Table::with_progress); its clones are the same handle.
///
/// ```
/// use nominal_core::{Error, Progress};
///
/// let progress = Progress::default();
/// let task = progress.task("trees", 100);
/// task.advance(3)?;
/// assert_eq!(progress.position().map(|at| (at.done, at.total)), Some((3, 100)));
/// progress.cancel();
/// assert_eq!(task.advance(1), Err(Error::Cancelled));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    is_cancelled: AtomicBool,
    position: Mutex<Option<Position>>,
}

/// How far the outermost running [`Task`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// What is counted, in the plural.
    pub unit: &'static str,
    /// How many are done.
    pub done: usize,
    /// How many there are, at most.
    pub total: usize,
}

impl Progress {
    /// Makes the work stop soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once the work is cancelled. It is cheap enough for any outer loop.
    pub fn check(&self) -> Result<()> {
        if self.0.is_cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// How far the work has come, while a task is running.
    pub fn position(&self) -> Option<Position> {
        *self.lock()
    }

    /// Starts to count up to `total` of `unit`. A task inside another is not shown, so the trees of
    /// a forest count in `train`, and whole fits in `compare`.
    pub fn task(&self, unit: &'static str, total: usize) -> Task<'_> {
        let mut position = self.lock();
        let is_shown = position.is_none();
        position.get_or_insert(Position { unit, done: 0, total });
        Task { progress: self, is_shown }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Position>> {
        self.0.position.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Tables are equal whoever watches them.
impl PartialEq for Progress {
    fn eq(&self, _: &Progress) -> bool {
        true
    }
}

/// A counted piece of work, which ends when it is dropped.
#[derive(Debug)]
pub struct Task<'a> {
    progress: &'a Progress,
    is_shown: bool,
}

impl Task<'_> {
    /// Counts `steps` as done, and fails if the work is cancelled.
    pub fn advance(&self, steps: usize) -> Result<()> {
        if self.is_shown
            && let Some(position) = &mut *self.progress.lock()
        {
            position.done += steps;
        }
        self.progress.check()
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        if self.is_shown {
            *self.progress.lock() = None;
        }
    }
}
