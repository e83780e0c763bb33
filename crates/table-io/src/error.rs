use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use nominal_core::Remedy;
use nominal_core::text::quoted;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table could not be read or written. It prints as one line: the file, the line and the
/// column where known, and the cause. A front end adds [`Error::remedies`] in its own words.
#[derive(Debug)]
pub struct Error(Box<Details>);

/// What an [`Error`] comes from.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The options do not fit the table, or each other.
    #[error("{0}")]
    Usage(String),
    /// The contents are malformed or ambiguous.
    #[error("{0}")]
    Data(String),
    /// The system would not read or write.
    #[error(transparent)]
    Io(io::Error),
    /// The table breaks a rule or a limit that holds for all tables.
    #[error(transparent)]
    Table(nominal_core::Error),
    /// The library for a format refused the bytes.
    #[error("this is not {expected}: {source}")]
    Damaged {
        /// What they should have been, such as "a readable Parquet file".
        expected: &'static str,
        /// The library's error.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}

/// Where a row is, from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    /// A line of text, or a row of a sheet.
    Line(usize),
    /// A row of a format that has no lines.
    #[cfg(feature = "arrow")]
    Row(usize),
}

#[derive(Debug)]
struct Details {
    file: Option<PathBuf>,
    place: Option<Place>,
    column: Option<String>,
    cause: Cause,
    /// What to do to the file, as opposed to the settings.
    advice: Option<String>,
    remedies: Vec<Remedy>,
    /// The faults of other columns.
    others: Vec<Error>,
}

impl Error {
    /// What it comes from.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// The settings that would settle it, named as the fields of
    /// [`ReadOptions`](crate::ReadOptions) are. `no-header` stands for a `header` that is false.
    pub fn remedies(&self) -> &[Remedy] {
        &self.0.remedies
    }

    /// Whether the options are at fault, rather than the data or the system.
    pub fn is_usage(&self) -> bool {
        matches!(self.0.cause, Cause::Usage(_))
    }

    /// Whether the program that was reading the output has closed it.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(&self.0.cause, Cause::Io(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// The line of the file, or the row where it has no lines, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.map(|place| place.parts().1)
    }

    /// The name of the first column at fault.
    pub fn column(&self) -> Option<&str> {
        self.0.column.as_deref()
    }

    pub(crate) fn data(cause: impl Into<String>) -> Error {
        Cause::Data(cause.into()).into()
    }

    pub(crate) fn usage(cause: impl Into<String>) -> Error {
        Cause::Usage(cause.into()).into()
    }

    #[cfg(any(feature = "gzip", feature = "xlsx", feature = "parquet"))]
    pub(crate) fn damaged(
        expected: &'static str,
        source: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Error {
        Cause::Damaged { expected, source: source.into() }.into()
    }

    #[cfg(not(all(feature = "gzip", feature = "xlsx", feature = "parquet")))]
    pub(crate) fn needs_feature(feature: &str) -> Error {
        Error::data(format!("this format needs the cargo feature `{feature}` of table-io"))
    }

    pub(crate) fn past_limit(found: impl Into<String>, limit: impl Into<String>) -> Error {
        nominal_core::Error::Limit { found: found.into(), limit: limit.into() }.into()
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Error {
        self.0.file = Some(path.to_owned());
        self
    }

    pub(crate) fn at(mut self, place: Place) -> Error {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn at_line(self, line: usize) -> Error {
        self.at(Place::Line(line))
    }

    pub(crate) fn in_column(mut self, name: &str) -> Error {
        self.0.column = Some(name.to_owned());
        self
    }

    pub(crate) fn advise(mut self, advice: impl Into<String>) -> Error {
        self.0.advice = Some(advice.into());
        self
    }

    /// Adds a remedy, or adds its values to the one that has the same purpose.
    pub(crate) fn remedy(mut self, remedy: Remedy) -> Error {
        match self.0.remedies.iter_mut().find(|old| old.purpose == remedy.purpose) {
            Some(old) => {
                let is_new = |value: &String| !old.values.contains(value);
                let new: Vec<String> = remedy.values.into_iter().filter(is_new).collect();
                old.values.extend(new);
            }
            None => self.0.remedies.push(remedy),
        }
        self
    }

    /// Every column's result, or else one error for all that failed, so that one run shows them all.
    pub(crate) fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let (mut values, mut errors) = (Vec::new(), Vec::new());
        for result in results {
            result.map_or_else(|error| errors.push(error), |value| values.push(value));
        }
        let join = |first: Error, mut next: Error| {
            let mut first = next.0.remedies.drain(..).fold(first, Error::remedy);
            first.0.others.push(next);
            first
        };
        errors.into_iter().reduce(join).map_or(Ok(values), Err)
    }
}

/// The remedy for a column that cannot be read.
pub(crate) fn leave_out(name: &str) -> Remedy {
    Remedy::new("To learn without the column", "ignore").to([name])
}

impl std::error::Error for Error {}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Error {
        let (remedies, others) = (Vec::new(), Vec::new());
        let (file, place, column, advice) = (None, None, None, None);
        Error(Box::new(Details { file, place, column, cause, advice, remedies, others }))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        error.downcast().unwrap_or_else(|error| Cause::Io(error).into())
    }
}

/// Lets an error pass through a writer unchanged.
impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        io::Error::other(error)
    }
}

impl From<nominal_core::Error> for Error {
    fn from(error: nominal_core::Error) -> Error {
        error.remedies().to_vec().into_iter().fold(Cause::Table(error).into(), Error::remedy)
    }
}

impl Place {
    fn parts(self) -> (&'static str, usize) {
        match self {
            Place::Line(line) => ("line", line),
            #[cfg(feature = "arrow")]
            Place::Row(row) => ("row", row),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, number) = self.parts();
        write!(out, "{noun} {number}")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const IN_FULL: usize = 5;
        let Details { file, place, column, cause, advice, others, .. } = &*self.0;
        let file = file.as_ref().map(|path| match path.to_str() {
            Some("-") => "standard input".to_owned(),
            _ => path.display().to_string(),
        });
        let column = column.as_ref().map(|name| format!("column {}", quoted(name)));
        let parts = [file, place.map(|place| place.to_string()), column];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if !parts.is_empty() {
            write!(out, "{}: ", parts.join(", "))?;
        }
        write!(out, "{cause}")?;
        advice.iter().try_for_each(|advice| write!(out, "; {advice}"))?;
        others.iter().take(IN_FULL).try_for_each(|other| write!(out, ". Also {other}"))?;
        let rest = others.iter().skip(IN_FULL).filter_map(Error::column);
        let rest: Vec<String> = rest.map(quoted).collect();
        if !rest.is_empty() {
            write!(out, ". Also in doubt: {}", rest.join(", "))?;
        }
        Ok(())
    }
}
