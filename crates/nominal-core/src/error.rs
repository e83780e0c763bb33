use std::fmt::Display;

use crate::Remedy;
use crate::text::nearest;

/// The result of building a table, a sampler or a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table, a sampler or a model could not be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of range.
    #[error("{name} must be {expected}, not {value}")]
    Parameter {
        /// The parameter's name.
        name: &'static str,
        /// The value that was given.
        value: String,
        /// The values that are allowed.
        expected: String,
    },
    /// A name is not one of those allowed.
    #[error("there is no {what} {found:?}; {}", advice(found, choices))]
    Unknown {
        /// What kind of name it should have been.
        what: String,
        /// What was typed.
        found: String,
        /// The names that are allowed.
        choices: Vec<&'static str>,
    },
    /// Parameters are each understood, but do not fit together.
    #[error("{0}")]
    Conflict(String),
    /// The parts of a table do not fit together, or do not fit a model.
    #[error("{0}")]
    Shape(String),
    /// A method cannot work on this table.
    #[error("{0}")]
    Unsupported(String),
    /// The job is larger than a stated limit.
    #[error("{found} is past the limit of {limit}")]
    Limit {
        /// What was asked for, with its size.
        found: String,
        /// The limit, with its unit.
        limit: String,
    },
    /// A saved model fails its checks.
    #[error("{0}")]
    DamagedModel(String),
    /// The job was stopped through its [`Progress`](crate::Progress).
    #[error("the job was cancelled")]
    Cancelled,
    /// An error that a setting would settle. It prints as its cause, and a front end adds
    /// [`Error::remedies`] in its own words.
    #[error("{cause}")]
    Remediable {
        /// What went wrong.
        cause: Box<Error>,
        /// What would settle it.
        remedies: Vec<Remedy>,
    },
}

fn advice(found: &str, choices: &[&str]) -> String {
    match nearest(found, choices.iter().copied()) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None if choices.is_empty() => "it takes none".into(),
        None => format!("the choices are {}", choices.join(", ")),
    }
}

impl Error {
    /// The same error, with one more way to settle it.
    #[must_use]
    pub fn remedy(self, remedy: Remedy) -> Error {
        let remedies = self.remedies().iter().cloned().chain([remedy]).collect();
        Error::Remediable { cause: Box::new(self.cause().clone()), remedies }
    }

    /// The settings that would settle it.
    pub fn remedies(&self) -> &[Remedy] {
        if let Error::Remediable { remedies, .. } = self { remedies } else { &[] }
    }

    /// The error without its remedies.
    pub fn cause(&self) -> &Error {
        if let Error::Remediable { cause, .. } = self { cause } else { self }
    }

    /// Whether the parameters are at fault, rather than the data.
    pub fn is_usage(&self) -> bool {
        matches!(self.cause(), Error::Parameter { .. } | Error::Unknown { .. } | Error::Conflict(_))
    }

    /// Returns the value that goes with the name `found`, which is a name of `what`.
    pub fn choose<T>(
        what: &str,
        found: &str,
        choices: impl IntoIterator<Item = (&'static str, T), IntoIter: Clone>,
    ) -> Result<T> {
        let choices = choices.into_iter();
        let chosen = choices.clone().find(|(name, _)| *name == found).map(|(_, value)| value);
        chosen.ok_or_else(|| Error::Unknown {
            what: what.into(),
            found: found.into(),
            choices: choices.map(|(name, _)| name).collect(),
        })
    }

    /// Returns `value` if it is `allowed`, and otherwise the error that says what was `expected`.
    pub fn check<T: Display>(
        name: &'static str,
        value: T,
        allowed: bool,
        expected: &'static str,
    ) -> Result<T> {
        if allowed {
            Ok(value)
        } else {
            Err(Error::Parameter { name, value: value.to_string(), expected: expected.into() })
        }
    }

    /// Refuses `things` that need more `bytes` than the system will give. A failed allocation
    /// aborts the process, so a job whose size a parameter multiplies asks here first.
    pub fn check_memory(bytes: usize, things: impl Display) -> Result<()> {
        const TOO_LITTLE_TO_ASK: usize = 32 << 20;
        // Threads, and whatever is done with the result, need some too.
        const HEADROOM: usize = 256 << 20;
        let mut trial = Vec::<u8>::new();
        if bytes < TOO_LITTLE_TO_ASK
            || trial.try_reserve_exact(bytes.saturating_add(HEADROOM)).is_ok()
        {
            // The optimiser may assume that an allocation which nothing uses succeeds.
            std::hint::black_box(&trial);
            return Ok(());
        }
        Err(Error::Limit {
            found: format!("{:.1} GB of memory, for {things},", bytes as f64 / 1e9),
            limit: "what this system gives the process".into(),
        })
    }

    /// Refuses a `count` of `things` above `limit`.
    pub fn check_limit(count: usize, limit: usize, things: &str) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        Err(Error::Limit { found: format!("{count} {things}"), limit: limit.to_string() })
    }
}
