use std::str::FromStr;

use crate::{Error, Result};

/// Which rows with the same cells and class stay on one side of every split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Copies {
    /// Those that repeat more than chance explains.
    #[default]
    Auto,
    /// All of them.
    Together,
    /// None.
    Free,
}

impl Copies {
    /// The name that it parses from.
    pub fn name(self) -> &'static str {
        match self {
            Copies::Auto => "auto",
            Copies::Together => "together",
            Copies::Free => "free",
        }
    }
}

impl FromStr for Copies {
    type Err = Error;

    fn from_str(name: &str) -> Result<Copies> {
        let choices = [Copies::Auto, Copies::Together, Copies::Free];
        Error::choose("copies", name, choices.map(|choice| (choice.name(), choice)))
    }
}
