use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use nominal_core::text::quoted;

/// Why a file could not be read or written. It prints as one line: the file, the line and the
/// column where known, the cause, and the option that settles it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(Box<Details>);

#[derive(Debug, Default)]
struct Details {
    file: Option<PathBuf>,
    line: Option<usize>,
    column: Option<String>,
    cause: String,
    remedy: Option<String>,
    usage: bool,
    broken_pipe: bool,
}

impl Error {
    /// Whether the options are at fault, rather than the data or the system.
    pub fn is_usage(&self) -> bool {
        self.0.usage
    }

    /// Whether the program that was reading the output has closed it.
    pub fn is_broken_pipe(&self) -> bool {
        self.0.broken_pipe
    }

    /// The line of the file, or the row of the sheet, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The name of the column.
    pub fn column(&self) -> Option<&str> {
        self.0.column.as_deref()
    }

    pub(super) fn data(cause: impl Into<String>) -> Error {
        Error(Box::new(Details { cause: cause.into(), ..Details::default() }))
    }

    pub(super) fn usage(cause: impl Into<String>) -> Error {
        Error(Box::new(Details { cause: cause.into(), usage: true, ..Details::default() }))
    }

    pub(super) fn past_limit(found: impl Into<String>, limit: impl Into<String>) -> Error {
        nominal_core::Error::Limit { found: found.into(), limit: limit.into() }.into()
    }

    pub(super) fn in_file(mut self, path: &Path) -> Error {
        self.0.file = Some(path.to_owned());
        self
    }

    pub(super) fn at_line(mut self, line: usize) -> Error {
        self.0.line = Some(line);
        self
    }

    pub(super) fn in_column(mut self, name: &str) -> Error {
        self.0.column = Some(name.to_owned());
        self
    }

    pub(super) fn advise(mut self, remedy: impl Into<String>) -> Error {
        self.0.remedy = Some(remedy.into());
        self
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        let mut converted = Error::data(error.to_string());
        converted.0.broken_pipe = error.kind() == ErrorKind::BrokenPipe;
        converted
    }
}

impl From<nominal_core::Error> for Error {
    fn from(error: nominal_core::Error) -> Error {
        Error::data(error.to_string())
    }
}

impl fmt::Display for Details {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.as_ref().map(|path| match path.to_str() {
            Some("-") => "standard input".to_owned(),
            _ => path.display().to_string(),
        });
        let line = self.line.map(|line| format!("line {line}"));
        let column = self.column.as_ref().map(|name| format!("column {}", quoted(name)));
        let place: Vec<String> = [file, line, column].into_iter().flatten().collect();
        if !place.is_empty() {
            write!(out, "{}: ", place.join(", "))?;
        }
        out.write_str(&self.cause)?;
        self.remedy.as_ref().map_or(Ok(()), |remedy| write!(out, "; {remedy}"))
    }
}

/// The user's text as the value of an option, in quotes only where a shell would want them.
pub(super) fn argument(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    if !(1..=60).contains(&text.chars().count()) || text.contains(char::is_control) {
        quoted(text)
    } else if text.chars().all(plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
