//! The export's CSV files. Figures have every digit, and an undefined one is an empty cell.

use experiments::{Comparison, Outcome, Protocol, TestedRow};

use crate::matrix::Matrix;

struct Sheet(csv::Writer<Vec<u8>>);

impl Sheet {
    fn new(header: impl IntoIterator<Item: AsRef<[u8]>>) -> Sheet {
        let mut sheet = Sheet(csv::Writer::from_writer(Vec::new()));
        sheet.row(header);
        sheet
    }

    fn row(&mut self, cells: impl IntoIterator<Item: AsRef<[u8]>>) {
        self.0.write_record(cells).expect("each row is as wide as the header");
    }

    fn bytes(self) -> Vec<u8> {
        self.0.into_inner().expect("writing to memory cannot fail")
    }
}

/// The name of a table, method or model, marked as text if a spreadsheet would take it for a formula.
/// A class is the user's own cell, and is written as it is.
fn name(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{name}") } else { name.into() }
}

fn number(figure: Option<f64>) -> String {
    figure.map(|figure| zmij::Buffer::new().format(figure).to_owned()).unwrap_or_default()
}

pub(super) fn matrix(matrix: &Matrix) -> Vec<u8> {
    let mut sheet = Sheet::new(["table"].iter().chain(&matrix.columns).copied().map(name));
    for (table, figures) in matrix.tables.iter().zip(&matrix.figures) {
        sheet.row([name(&table.data)].into_iter().chain(figures.iter().copied().map(number)));
    }
    sheet.bytes()
}

/// Each outcome, and the cells that say which it is.
fn outcomes(tables: &[Comparison]) -> impl Iterator<Item = (&Comparison, &Outcome, [String; 4])> {
    tables.iter().flat_map(|table| {
        table.outcomes.iter().map(move |it| {
            let protocol = if it.protocol == Protocol::InFold { "in-fold" } else { "before-split" };
            (table, it, [&table.data, &it.model, &it.method, protocol].map(name))
        })
    })
}

/// A row for each outcome and metric. The tested metric also has its change from the baseline.
pub(super) fn results(tables: &[Comparison]) -> Vec<u8> {
    let header = "table model method protocol metric mean low high sd change change_low change_high p p_holm";
    let mut sheet = Sheet::new(header.split(' '));
    for (table, outcome, names) in outcomes(tables) {
        for (&metric, it) in &outcome.metrics {
            let change = outcome.difference.filter(|_| metric == table.metric);
            let change = change.map(|it| [it.mean, it.low, it.high, it.p, it.p_holm].map(Some));
            let figures =
                [it.mean, it.low, it.high, it.sd].into_iter().chain(change.unwrap_or_default());
            sheet.row(names.iter().cloned().chain([metric.to_string()]).chain(figures.map(number)));
        }
    }
    sheet.bytes()
}

/// A row for each outcome and class.
pub(super) fn classes(tables: &[Comparison]) -> Vec<u8> {
    let mut sheet =
        Sheet::new("table model method protocol class rows precision recall f1".split(' '));
    for (table, outcome, names) in outcomes(tables) {
        for ((class, rows), it) in
            table.classes.iter().zip(&table.class_sizes).zip(&outcome.per_class)
        {
            let figures = [it.precision, it.recall, it.f1].map(number);
            sheet
                .row(names.iter().cloned().chain([class.clone(), rows.to_string()]).chain(figures));
        }
    }
    sheet.bytes()
}

/// A row for each pipeline, repeat and tested row, all counted from 1.
pub(super) fn scores(table: &Comparison) -> Vec<u8> {
    let mut repeats = table.outcomes.iter().flat_map(|outcome| &outcome.out_of_fold);
    let has_all = repeats.all(|repeat| repeat.scores.is_some());
    let scored = table.classes.iter().filter(|&class| has_all || *class == table.positive);
    let header = "model method repeat fold row class predicted".split(' ').map(String::from);
    let mut sheet = Sheet::new(header.chain(scored.map(|class| format!("score_{class}"))));
    for outcome in &table.outcomes {
        for TestedRow { repeat, fold, row, mark, scores } in table.tested_rows(outcome) {
            let places = [repeat, fold, row].map(|place| (place + 1).to_string());
            let classes =
                [mark.label, mark.decided].map(|it| table.classes[usize::from(it)].clone());
            let scores = scores.unwrap_or(std::slice::from_ref(&mark.score));
            let cells = [name(&outcome.model), name(&outcome.method)].into_iter().chain(places);
            sheet.row(cells.chain(classes).chain(scores.iter().map(|&score| number(Some(score)))));
        }
    }
    sheet.bytes()
}
