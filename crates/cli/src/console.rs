//! Standard error: notices, summaries, working and progress.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use nominal_core::text::plain;
use nominal_core::{Notice, Position, Progress, TextTable};
use report::terminal::table;
use report::wording;

pub(crate) struct Console {
    quiet: bool,
}

impl Console {
    pub(crate) fn new(quiet: bool) -> Console {
        Console { quiet }
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.quiet
    }

    /// One line each, so that they can be searched for.
    pub(crate) fn notices(&self, notices: &[Notice]) {
        notices.iter().for_each(|notice| {
            self.summary(&format!("notice: {}\n", plain(&wording::notice(notice))))
        });
    }

    pub(crate) fn summary(&self, text: &str) {
        if !self.quiet {
            write(text);
        }
    }

    /// The working was asked for, so `--quiet` does not hold it back.
    pub(crate) fn working(&self, tables: &[TextTable]) {
        tables.iter().for_each(|working| write(&(table(working) + "\n")));
    }

    /// Runs `job`, and meanwhile shows on a terminal how far the handle that it is given has come.
    pub(crate) fn watch<T>(&self, name: &str, job: impl FnOnce(&Progress) -> T) -> T {
        let progress = &Progress::default();
        if self.quiet || !std::io::stderr().is_terminal() {
            return job(progress);
        }
        let (running, finished) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || draw(name, progress, &finished));
            let _running = running;
            job(progress)
        })
    }
}

/// Draws until `finished` is closed. A job that ends within the first interval shows nothing.
fn draw(name: &str, progress: &Progress, finished: &Receiver<()>) {
    let template = |text| ProgressStyle::with_template(text).expect("the template is valid");
    let bar = ProgressBar::no_length().with_prefix(plain(name).into_owned());
    while finished.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
        match progress.position() {
            Some(Position { unit, done, total }) => {
                bar.set_style(template("{prefix} {wide_bar} {pos}/{len} {msg}, {eta} left"));
                bar.update(|state| {
                    state.set_len(total as u64);
                    state.set_pos(done as u64);
                });
                bar.set_message(unit);
            }
            None => {
                bar.set_style(template("{prefix} {spinner} {elapsed}"));
                bar.tick();
            }
        }
    }
    bar.finish_and_clear();
}

/// A closed standard error is no reason to stop the job.
fn write(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}
