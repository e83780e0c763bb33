use std::io;

use experiments::{Comparison, Outcome, Ranking};
use serde::Serialize;

use crate::{Failure, Study};

#[derive(Serialize)]
struct Document<'a> {
    results: Vec<Entry<'a>>,
    tables: &'a [Comparison],
    failed_tables: &'a [Failure],
    rankings: &'a [Ranking],
    version: &'a str,
}

#[derive(Serialize)]
struct Entry<'a> {
    data: &'a str,
    positive: &'a str,
    #[serde(flatten)]
    outcome: &'a Outcome,
}

impl Study {
    /// Writes the results as JSON, with `null` for an undefined figure.
    pub fn write_json(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let results =
            self.comparisons.iter().flat_map(|Comparison { data, positive, outcomes, .. }| {
                outcomes.iter().map(move |outcome| Entry { data, positive, outcome })
            });
        let document = Document {
            results: results.collect(),
            tables: &self.comparisons,
            failed_tables: &self.failures,
            rankings: &self.rankings,
            version: &self.version,
        };
        serde_json::to_writer_pretty(&mut *out, &document)?;
        writeln!(out)
    }
}
