//! The results of a comparison as text for a terminal.

use experiments::{Comparison, Metric, Outcome};
use nominal_core::TextTable;
use nominal_core::text::plain;
use unicode_width::UnicodeWidthStr;

use crate::findings::{
    Findings, about_folds, about_table, classes_to_show, goal, heading, headline, span,
};
use crate::matrix::{Matrix, friedman, ranks};
use crate::study::{Study, faults, figure};
use crate::terminal::{WIDTH, fitted_table, paragraph};
use crate::verdict::{Ruling, over_tables};

/// A name that is wider than this is given a number where it would head a column or stand in one.
const WIDEST_NAME: usize = 28;
/// Of a long list of classes, this many are shown from each end.
const CLASSES_AT_EACH_END: usize = 5;

impl Study {
    /// The tables of results, ending with the verdict. Only a command can be wider than
    /// [`WIDTH`], since it must stay whole to be copied.
    pub fn text(&self) -> String {
        let mut blocks: Vec<String> = self.summary().iter().flat_map(matrix).collect();
        blocks.extend(self.comparisons.iter().flat_map(|table| self.comparison(table)));
        blocks.extend(self.failures.iter().map(|f| line(&format!("Failed: {}", f.error))));
        blocks.extend(self.contests().map(|it| line(&format!("Verdict: {}", over_tables(it)))));
        blocks.join("\n")
    }

    /// What [`Study::text`] starts with if there are several tables: the matrix of `metric` for each
    /// model, with the tests of its ranks.
    pub fn matrix_text(&self, metric: Metric) -> String {
        self.matrices(metric).iter().flat_map(matrix).collect::<Vec<_>>().join("\n")
    }

    fn comparison(&self, comparison: &Comparison) -> Vec<String> {
        let [classes, positive] = about_table(comparison);
        let about = [format!("{}: {classes}", comparison.data), positive, about_folds(comparison)];
        let about =
            about.into_iter().chain(goal(comparison.aim).map(|it| format!("The goal is {it}.")));
        let mut blocks: Vec<String> = vec![about.map(|sentence| line(&sentence)).collect()];
        let best = comparison.best.as_ref().map(|best| &best.pick.model);
        let best = best.unwrap_or(&comparison.verdicts[0].model);
        for findings in Findings::of(comparison) {
            let mut tables = vec![means(&findings), intervals(&findings), findings.differences()];
            tables.extend((findings.verdict.model == *best).then(|| per_class(&findings)));
            tables.push(findings.inflation());
            blocks.extend(tables.iter().filter(|table| !table.rows.is_empty()).map(fitted_table));
            blocks.extend(faults(findings.outcomes()).iter().map(|fault| line(fault)));
        }
        blocks.extend(self.rulings(comparison).into_iter().map(|Ruling { text, command }| {
            let command = command.map(|command| format!("  {}\n", plain(&command)));
            line(&format!("Verdict: {text}")) + &command.unwrap_or_default()
        }));
        blocks
    }
}

fn line(text: &str) -> String {
    paragraph(text, "") + "\n"
}

fn by_metric<'a>(
    title: String,
    metrics: &[Metric],
    outcomes: impl Iterator<Item = &'a Outcome>,
    cell: fn(&Outcome, Metric) -> String,
) -> TextTable {
    let mut table =
        TextTable::new(title, ["method"].into_iter().chain(metrics.iter().copied().map(heading)));
    for outcome in outcomes {
        let cells = metrics.iter().map(|&metric| cell(outcome, metric));
        table.rows.push([outcome.method.clone()].into_iter().chain(cells).collect());
    }
    table
}

/// Nine metrics fit the width, so the tested one takes the place of G-mean if it is not among them.
fn means(findings: &Findings) -> TextTable {
    let (Comparison { metric, trivial, .. }, mut metrics) =
        (findings.comparison, Metric::ALL[..9].to_vec());
    if !metrics.contains(metric) {
        metrics.retain(|&metric| metric != Metric::GMean);
        metrics.insert(0, *metric);
    }
    let trivial = trivial.iter().filter(|_| findings.honest().next().is_some());
    let title = format!("Means with {}", findings.verdict.model);
    by_metric(title, &metrics, findings.honest().chain(trivial), |it, metric| {
        figure(it.mean(metric))
    })
}

fn intervals(findings: &Findings) -> TextTable {
    let metrics = headline(findings.comparison);
    by_metric("95% intervals".into(), &metrics, findings.honest(), |it, metric| {
        span(it.interval(metric))
    })
}

fn per_class(findings: &Findings) -> TextTable {
    let classes = classes_to_show(findings.comparison, CLASSES_AT_EACH_END);
    let mut table = findings.per_class(&classes, &findings.leading().collect::<Vec<_>>());
    let legend = numbered(table.rows.iter_mut().map(|row| &mut row[1]));
    let is_cut =
        classes.len() < findings.comparison.class_sizes.iter().filter(|&&it| it > 0).count();
    table.title +=
        &format!("{}{legend}", if is_cut { ", for the largest and the smallest" } else { "" });
    table
}

/// Puts a number in place of each long name, and returns the legend.
fn numbered<'a>(names: impl Iterator<Item = &'a mut String>) -> String {
    let mut long: Vec<String> = Vec::new();
    for name in names.filter(|name| plain(name).width() > WIDEST_NAME) {
        if !long.contains(name) {
            long.push(name.clone());
        }
        *name = format!("[{}]", long.iter().take_while(|&other| other != name).count() + 1);
    }
    (1..).zip(long).map(|(number, name)| format!("; [{number}] is {name}")).collect()
}

/// The matrix, in as many parts as its columns need, and then its tests.
fn matrix(matrix: &Matrix) -> Vec<String> {
    let mut whole = matrix.table();
    whole.title += &numbered(whole.header.iter_mut());
    let names = whole.rows.iter().map(|row| plain(&row[0]).width()).max().unwrap_or(0);
    let (room, mut blocks, mut start) = (WIDTH - names.clamp(5, WIDEST_NAME), Vec::new(), 1);
    while start < whole.header.len() {
        let cells = |column: usize| {
            [&whole.header].into_iter().chain(&whole.rows).map(move |row| &row[column])
        };
        let widths = (start..whole.header.len()).scan(0, |used, column| {
            *used += 2 + cells(column).map(|cell| plain(cell).width()).max().unwrap_or(0);
            Some(*used)
        });
        let end = start + widths.take_while(|&used| used <= room).count().max(1);
        let part = |row: &Vec<String>| [&row[..1], &row[start..end]].concat();
        let title = if start == 1 { whole.title.clone() } else { String::new() };
        let rows = whole.rows.iter().map(part).collect();
        blocks.push(fitted_table(&TextTable { title, header: part(&whole.header), rows }));
        start = end;
    }
    blocks.extend(
        matrix.ranking.iter().flat_map(|it| [fitted_table(&ranks(it)), line(&friedman(it))]),
    );
    blocks
}
