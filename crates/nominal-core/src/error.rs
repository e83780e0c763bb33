use std::fmt::Display;

/// Something the user should hear about a job that still succeeded: one sentence or two.
pub type Notice = String;

/// The result of building a table, a sampler or a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table, a sampler or a model could not be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of range.
    #[error("{name} must be {expected}, not {value}")]
    Parameter {
        /// The parameter, as the command line spells it.
        name: &'static str,
        /// The value that was given.
        value: String,
        /// The values that are allowed.
        expected: String,
    },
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
}

impl Error {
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

    /// Refuses a `count` of `things` above `limit`.
    pub fn check_limit(count: usize, limit: usize, things: &str) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        Err(Error::Limit { found: format!("{count} {things}"), limit: limit.to_string() })
    }
}
