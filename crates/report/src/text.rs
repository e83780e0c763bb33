//! The results of a comparison as text for a terminal.

use experiments::{Comparison, Metric, Ranking};
use nominal_core::Working;
use nominal_core::text::plain;

use crate::Study;
use crate::findings::{Findings, about_folds, about_table, heading, ranks};
use crate::study::{faults, figure};
use crate::terminal::{fitted_table, paragraph};

impl Study {
    /// The tables of results, ending with the verdict. Only a command can be wider than
    /// [`WIDTH`](crate::terminal::WIDTH), since it must stay whole to be copied.
    pub fn text(&self) -> String {
        let mut blocks: Vec<String> = self.comparisons.iter().flat_map(comparison).collect();
        blocks.extend(self.failures.iter().map(|f| line(&format!("Failed: {}", f.error))));
        blocks.extend(self.rankings.iter().flat_map(ranking));
        blocks.join("\n")
    }
}

fn line(text: &str) -> String {
    paragraph(text, "") + "\n"
}

fn comparison(comparison: &Comparison) -> Vec<String> {
    let [classes, positive] = about_table(comparison);
    let about = [format!("{}: {classes}", comparison.data), positive, about_folds(comparison)];
    let mut blocks: Vec<String> = vec![about.iter().map(|sentence| line(sentence)).collect()];
    for findings in Findings::of(comparison) {
        let tables = [metrics(&findings), findings.differences(), findings.inflation()];
        blocks.extend(tables.iter().filter(|table| !table.rows.is_empty()).map(fitted_table));
        blocks.extend(faults(findings.outcomes()).iter().map(|fault| line(fault)));
    }
    blocks.extend(comparison.verdicts.iter().map(|verdict| {
        let command = verdict.command.as_ref().map(|command| format!("  {}\n", plain(command)));
        line(&format!("Verdict: {}", verdict.text)) + &command.unwrap_or_default()
    }));
    blocks
}

fn metrics(findings: &Findings) -> Working {
    let header = ["method"].into_iter().chain(Metric::ALL.into_iter().take(9).map(heading));
    let mut table = Working::new(format!("Means with {}", findings.verdict.model), header);
    for outcome in findings.honest() {
        let figures = Metric::ALL.into_iter().take(9).map(|metric| figure(outcome.mean(metric)));
        table.rows.push([outcome.method.clone()].into_iter().chain(figures).collect());
    }
    table
}

fn ranking(ranking: &Ranking) -> [String; 2] {
    [fitted_table(&ranks(ranking)), line(&format!("Verdict: {}", ranking.text))]
}
