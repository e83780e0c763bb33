//! One metric over several tables: a row for each table, and a column for each method or model.

use std::path::Path;

use experiments::{Among, Comparison, Metric, Ranking};
use nominal_core::TextTable;

use crate::findings::in_a_sentence;
use crate::study::{Study, distinct, figure, p_in_a_sentence, p_value};

pub(crate) struct Matrix<'a> {
    pub(crate) among: Among,
    pub(crate) metric: Metric,
    pub(crate) tables: &'a [Comparison],
    /// Whatever ran on any table.
    pub(crate) columns: Vec<&'a str>,
    /// By table, then by column.
    pub(crate) figures: Vec<Vec<Option<f64>>>,
    pub(crate) ranking: Option<Ranking>,
}

impl Study {
    /// The matrix of `metric` for each model, or for the models if each ran with one method.
    pub(crate) fn matrices(&self, metric: Metric) -> Vec<Matrix<'_>> {
        let each = Among::each(&self.comparisons).into_iter();
        let mut all: Vec<_> =
            each.map(|among| Matrix::new(&self.comparisons, among, metric)).collect();
        if all.iter().any(|matrix| matches!(matrix.among, Among::Models(_))) {
            all.retain(|matrix| matches!(matrix.among, Among::Models(_)));
        }
        all
    }

    /// Those of the tested metric, if there are several tables.
    pub(crate) fn summary(&self) -> Vec<Matrix<'_>> {
        if let [first, _, ..] = &self.comparisons[..] {
            self.matrices(first.metric)
        } else {
            Vec::new()
        }
    }
}

impl<'a> Matrix<'a> {
    fn new(tables: &'a [Comparison], among: Among, metric: Metric) -> Matrix<'a> {
        let columns =
            distinct(tables.iter().flat_map(|it| &it.outcomes).filter_map(|it| among.name(it)));
        let row =
            |table| columns.iter().map(|name| among.outcome(table, name)?.mean(metric)).collect();
        let figures = tables.iter().map(row).collect();
        let ranking = Ranking::new(tables, among.clone(), metric).filter(|it| it.ranks.len() > 1);
        Matrix { among, metric, tables, columns, figures, ranking }
    }

    /// The model or method that all its columns share.
    pub(crate) fn shared(&self) -> &str {
        let (Among::Methods(name) | Among::Models(name)) = &self.among;
        name
    }

    pub(crate) fn title(&self) -> String {
        let with = match &self.among {
            Among::Models(method) if method == "none" => "each model".into(),
            Among::Models(method) => format!("each model and {method}"),
            Among::Methods(model) => model.clone(),
        };
        format!("Mean {} on each table with {with}", self.metric.in_words())
    }

    /// Whether a figure is the best of its row, as far as three decimals show.
    pub(crate) fn is_best(&self, table: usize, column: usize) -> bool {
        let merit = |figure: f64| self.metric.merit((1000.0 * figure).round());
        let Some(own) = self.figures.get(table).and_then(|row| row[column]) else { return false };
        self.columns.len() > 1
            && self.figures[table].iter().flatten().all(|&it| merit(it) <= merit(own))
    }

    /// The figures to three decimals, and below them the means and mean ranks.
    pub(crate) fn table(&self) -> TextTable {
        let mut table =
            TextTable::new(self.title(), ["table"].iter().chain(&self.columns).copied());
        let row = |name: &str, cells: Vec<String>| [vec![name.to_owned()], cells].concat();
        for ((name, own), figures) in
            short_names(self.tables).iter().zip(self.tables).zip(&self.figures)
        {
            let cell = |(column, &mean): (&&str, _)| match self.among.outcome(own, column) {
                Some(outcome) if outcome.error.is_some() => "failed".into(),
                Some(_) => figure(mean),
                None => String::new(),
            };
            table.rows.push(row(name, self.columns.iter().zip(figures).map(cell).collect()));
        }
        if let Some(Ranking { ranks, tables, .. }) = &self.ranking {
            let ranks =
                self.columns.iter().map(|&name| ranks.iter().find(|rank| rank.name == name));
            let cells = ranks.map(|rank| match rank {
                Some(rank) => (figure(Some(rank.mean)), format!("{:.2}", rank.mean_rank)),
                None => Default::default(),
            });
            let (means, places) = cells.unzip();
            let of =
                if *tables < self.tables.len() { format!(" of {tables}") } else { String::new() };
            table
                .rows
                .extend([row(&format!("mean{of}"), means), row(&format!("mean rank{of}"), places)]);
        }
        table
    }
}

/// The tables' names without their folders and extensions, unless that makes two alike.
pub(crate) fn short_names(tables: &[Comparison]) -> Vec<&str> {
    let stem =
        |name| Path::new::<str>(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name);
    let names = tables.iter().map(|table| &*table.data);
    let stems: Vec<&str> = names.clone().map(|name| stem(name.trim_end_matches(".gz"))).collect();
    let are_distinct = stems.iter().enumerate().all(|(at, stem)| !stems[..at].contains(stem));
    if are_distinct { stems } else { names.collect() }
}

/// Each method's test against the baseline over the tables.
pub(crate) fn ranks(ranking: &Ranking) -> TextTable {
    let noun = if matches!(ranking.among, Among::Methods(_)) { "method" } else { "model" };
    let title = format!(
        "Tests against {} over {} tables",
        in_a_sentence(&ranking.baseline),
        ranking.tables
    );
    let mut table =
        TextTable::new(title, [noun, "mean rank", "wins", "losses", "Wilcoxon p (Holm)", ""]);
    for rank in &ranking.ranks {
        let Some(p) = rank.p_holm else { continue };
        let direction = if rank.signed_rank_sum > 0.0 { "better" } else { "worse" };
        table.rows.push(vec![
            rank.name.clone(),
            format!("{:.2}", rank.mean_rank),
            rank.wins.to_string(),
            rank.losses.to_string(),
            p_value(p),
            if rank.is_clear() { direction } else { "unclear" }.into(),
        ]);
    }
    table
}

/// What Friedman's test says of the ranks.
pub(crate) fn friedman(ranking: &Ranking) -> String {
    let Some(test) = ranking.friedman else { return "All tie on every table.".into() };
    let finding =
        if test.is_clear() { "differ by more than chance" } else { "may differ by chance alone" };
    let p = p_in_a_sentence(test.p);
    format!(
        "By Friedman's test the ranks {finding} (chi-squared = {:.2}, df = {}, {p}). Nemenyi's critical \
         difference between two mean ranks is {:.2}.",
        test.statistic,
        ranking.ranks.len() - 1,
        test.critical_difference
    )
}
