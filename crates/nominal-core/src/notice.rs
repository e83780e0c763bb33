//! What a job has to say beside its result. A library states facts and names settings; each front
//! end spells the settings its own way, as a flag or as a parameter.

use std::fmt;

/// Something the user should hear about a job that still succeeded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// What it is about, such as `fewer-neighbours`. Notices of one kind differ only in their names
    /// and numbers, so a program can match on this, and the folds' notices are merged by it.
    pub kind: &'static str,
    /// The facts, in a sentence or two.
    pub text: String,
    /// What the user could do about them.
    pub remedies: Vec<Remedy>,
}

impl Notice {
    /// A notice without a remedy.
    pub fn new(kind: &'static str, text: impl Into<String>) -> Notice {
        Notice { kind, text: text.into(), remedies: Vec::new() }
    }

    /// The same notice, with one more remedy.
    #[must_use]
    pub fn remedy(mut self, remedy: Remedy) -> Notice {
        self.remedies.push(remedy);
        self
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)?;
        self.remedies.iter().try_for_each(|remedy| write!(f, " {remedy}"))
    }
}

/// A setting that would settle a notice or an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// The clause that opens the sentence, such as "To read them as categories".
    pub purpose: String,
    /// The setting's name, such as `nominal`.
    pub setting: &'static str,
    /// What to set it to. It is empty for a switch, or where only the user can know.
    pub values: Vec<String>,
}

impl Remedy {
    /// A remedy that names no value.
    pub fn new(purpose: impl Into<String>, setting: &'static str) -> Remedy {
        Remedy { purpose: purpose.into(), setting, values: Vec::new() }
    }

    /// The same remedy, with the values to set.
    #[must_use]
    pub fn to(self, values: impl IntoIterator<Item: Into<String>>) -> Remedy {
        Remedy { values: values.into_iter().map(Into::into).collect(), ..self }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, set {}", self.purpose, self.setting)?;
        if !self.values.is_empty() {
            write!(f, " to {}", crate::text::listed(self.values.iter().map(String::as_str)))?;
        }
        f.write_str(".")
    }
}
