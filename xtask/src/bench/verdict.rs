/// A few words on an answer, and the result of its check.
pub(super) struct Verdict {
    pub words: String,
    /// `None` where nothing was checked.
    pub passes: Option<bool>,
}

impl Verdict {
    pub(super) fn checked(words: String, passes: bool) -> Verdict {
        Verdict { words, passes: Some(passes) }
    }

    pub(super) fn unchecked(words: String) -> Verdict {
        Verdict { words, passes: None }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mark = self.passes.map_or("", |passes| if passes { ": passes" } else { ": **fails**" });
        write!(f, "{}{mark}", self.words)
    }
}
