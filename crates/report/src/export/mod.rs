//! The files that a paper needs: matrices, charts, scores, and a methods paragraph with its sources.

mod csv;
mod latex;
mod methods;

use experiments::Comparison;

use crate::chart::{self, Chart};
use crate::findings::Findings;
use crate::matrix::{ranks, short_names};
use crate::panels::Panels;
use crate::study::Study;
use crate::sweeps;

/// One file of an [export](Study::export).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// A name of lower-case ASCII letters, digits, `-` and `_`, with an extension.
    pub name: String,
    /// What it holds, in UTF-8.
    pub bytes: Vec<u8>,
}

#[derive(Default)]
struct Files(Vec<File>);

impl Files {
    /// Adds a file that is named after `parts`, and numbered if that name is taken.
    fn add(&mut self, parts: &[&str], extension: &str, bytes: impl Into<Vec<u8>>) {
        let words = |part: &&str| {
            let words = part.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let mut words = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
            words.truncate(60);
            Some(words.to_ascii_lowercase()).filter(|words| !words.is_empty())
        };
        let stem = parts.iter().filter_map(words).collect::<Vec<_>>().join("-");
        let mut name = format!("{stem}.{extension}");
        for number in 2.. {
            if self.0.iter().all(|file| file.name != name) {
                break;
            }
            name = format!("{stem}-{number}.{extension}");
        }
        self.0.push(File { name, bytes: bytes.into() });
    }

    fn add_chart(&mut self, parts: &[&str], chart: &Chart) {
        self.add(parts, "svg", chart.file());
    }

    fn add_table(&mut self, table: &Comparison, name: &str) {
        self.add(&["scores", name], "csv", csv::scores(table));
        for findings in Findings::of(table) {
            let model = &*findings.verdict.model;
            let changes: Vec<_> =
                findings.tested().map(|(it, change)| (&*it.method, change)).collect();
            if !changes.is_empty() {
                let chart = chart::changes(&findings.differences().title, &changes);
                self.add_chart(&["change", name, model], &chart);
            }
            for Panels { slug, panels, .. } in Panels::of(&findings) {
                if !panels.is_empty() {
                    self.add_chart(&[slug, name, model], &Chart::grid(&panels));
                }
            }
        }
        for (caption, chart) in sweeps::charts(std::slice::from_ref(table)) {
            self.add_chart(&["sweep", name, &caption], &chart);
        }
    }
}

impl Study {
    /// The study as named files, for one folder. docs/evaluation.md says what each holds.
    pub fn export(&self) -> Vec<File> {
        let (mut files, tables) = (Files::default(), &self.comparisons[..]);
        let Some(first) = tables.first() else { return Vec::new() };
        files.add(&["results"], "csv", csv::results(tables));
        files.add(&["classes"], "csv", csv::classes(tables));
        let paragraph = methods::Paragraph::of(self, first);
        files.add(&["methods"], "txt", paragraph.text());
        files.add(&["methods"], "tex", paragraph.latex());
        files.add(&["references"], "bib", paragraph.bibtex());
        for matrix in first.aim.metrics().flat_map(|metric| self.matrices(metric)) {
            let name = |kind| [kind, matrix.shared(), matrix.metric.name()];
            files.add(&name("matrix"), "csv", csv::matrix(&matrix));
            files.add(&name("matrix"), "tex", latex::matrix(&matrix));
            if let Some(ranking) = matrix.ranking.as_ref().filter(|it| it.metric == first.metric) {
                files.add(
                    &name("tests"),
                    "tex",
                    latex::table(&ranks(ranking), usize::MAX, |_, _| false),
                );
                chart::mean_ranks(ranking)
                    .iter()
                    .for_each(|it| files.add_chart(&name("ranks"), it));
            }
        }
        for (caption, chart) in sweeps::charts(tables).iter().filter(|_| tables.len() > 1) {
            files.add_chart(&["sweep", caption], chart);
        }
        tables
            .iter()
            .zip(short_names(tables))
            .for_each(|(table, name)| files.add_table(table, name));
        files.0
    }
}
