//! Standard error: notices, summaries, working and progress.

use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};
use nominal_core::text::plain;
use nominal_core::{Notice, Working};
use report::terminal::table;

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
        notices.iter().for_each(|notice| self.summary(&format!("notice: {}\n", plain(notice))));
    }

    pub(crate) fn summary(&self, text: &str) {
        if !self.quiet {
            write(text);
        }
    }

    /// The working was asked for, so `--quiet` does not hold it back.
    pub(crate) fn working(&self, tables: &[Working]) {
        tables.iter().for_each(|working| write(&(table(working) + "\n")));
    }

    /// A bar that shows only on a terminal.
    pub(crate) fn progress(&self, name: &str, steps: usize) -> ProgressBar {
        if self.quiet {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} fits, {eta} left");
        let style = style.expect("the template is valid");
        ProgressBar::new(steps as u64).with_style(style).with_message(plain(name).into_owned())
    }
}

/// A closed standard error is no reason to stop the job.
fn write(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// The words as a command that a POSIX shell reads back as the same words.
pub(crate) fn shell_command(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let quote = |word: &str| {
        let is_safe = |c: char| c.is_alphanumeric() || "+,-./:=_".contains(c);
        if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_safe) {
            return word.into();
        }
        format!("'{}'", word.replace('\'', r"'\''"))
    };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<String>>().join(" ")
}
