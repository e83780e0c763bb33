use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;

use crate::cache::Cache;
use crate::column::{columns_per_job, gather};
use crate::features::{check_columns, recode};
use crate::text::quoted;
use crate::{Code, Column, Copies, Error, Progress, Result, Schema, limits};

/// Labelled rows, stored column by column. A table never changes once built.
///
/// A table also carries what all work on it must obey: the groups and times that say how it may be
/// split, and the [`Progress`] that can cancel the work. Every table cut or grown from it inherits
/// them, so no learner that wraps another can forget to pass them down.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    schema: Arc<Schema>,
    columns: Vec<Column>,
    labels: Vec<Code>,
    weights: Option<Vec<f64>>,
    groups: Option<Vec<u32>>,
    times: Option<Vec<f64>>,
    copies: Copies,
    synthetic: Option<Vec<bool>>,
    progress: Progress,
    cache: Cache,
}

impl Table {
    /// Builds a table from codes, checking them against `schema`.
    pub fn new(schema: Arc<Schema>, columns: Vec<Column>, labels: Vec<Code>) -> Result<Table> {
        schema.check()?;
        Error::check_limit(labels.len(), limits::ROWS, "rows")?;
        if labels.iter().any(|&label| usize::from(label) >= schema.classes.len()) {
            return Err(Error::Shape("a label names no class".into()));
        }
        if columns.len() != schema.features.len() {
            return Err(Error::Shape("the columns differ in number from the schema's".into()));
        }
        check_columns(&columns, &schema.features, labels.len())?;
        let table = Table {
            schema,
            columns,
            labels,
            weights: None,
            groups: None,
            times: None,
            copies: Copies::Auto,
            synthetic: None,
            progress: Progress::default(),
            cache: Cache::default(),
        };
        table.check_has_rows().map(|()| table)
    }

    /// Gives each row a positive weight. Each model's docs say how it uses them.
    pub fn with_weights(mut self, weights: Vec<f64>) -> Result<Table> {
        self.check_length(weights.len(), "weights")?;
        if let Some(&weight) = weights.iter().find(|w| !(w.is_finite() && **w > 0.0)) {
            Error::check("a row's weight", weight, false, "a positive number")?;
        }
        self.weights = Some(weights);
        self.cache = Cache::default();
        Ok(self)
    }

    /// Gives the classes other names, in the same order.
    pub fn with_class_names(mut self, classes: Vec<String>) -> Result<Table> {
        if classes.len() != self.classes() {
            return Err(Error::Shape("there must be a name for each class".into()));
        }
        Arc::make_mut(&mut self.schema).classes = classes;
        self.cache = Cache::default();
        self.schema.check().map(|()| self)
    }

    /// Gives each row a group. Rows of one group stay on one side of every split.
    pub fn with_groups(mut self, groups: Vec<u32>) -> Result<Table> {
        self.check_length(groups.len(), "groups")?;
        self.groups = Some(groups);
        Ok(self)
    }

    /// Gives each row a time, in any unit. Every split then trains on earlier rows and tests on
    /// later ones, and rows of one time stay together.
    pub fn with_times(mut self, times: Vec<f64>) -> Result<Table> {
        self.check_length(times.len(), "times")?;
        if let Some(&time) = times.iter().find(|time| !time.is_finite()) {
            Error::check("a row's time", time, false, "a finite number")?;
        }
        self.times = Some(times);
        Ok(self)
    }

    /// Says which repeated rows a pipeline or an experiment keeps on one side of every split.
    #[must_use]
    pub fn with_copies(self, copies: Copies) -> Table {
        Table { copies, ..self }
    }

    /// Lets `progress` watch and cancel all work on this table.
    #[must_use]
    pub fn with_progress(self, progress: &Progress) -> Table {
        Table { progress: progress.clone(), ..self }
    }

    /// Reweights the rows so that the classes weigh in proportion to `shares`, with the same total.
    pub fn weighted_to(self, shares: &[f64]) -> Result<Table> {
        let now = self.class_weights();
        let total: f64 = now.iter().sum();
        let sum: f64 =
            shares.iter().zip(&now).filter(|&(_, &now)| now > 0.0).map(|(share, _)| share).sum();
        let weights = self.labels.iter().enumerate().map(|(row, &label)| {
            let class = usize::from(label);
            self.weight(row) * (total * shares[class] / (sum * now[class]))
        });
        let weights = weights.collect();
        self.with_weights(weights)
    }

    /// Marks the rows that a sampler made. They are never tested on, nor counted in rules.
    pub fn with_synthetic(mut self, synthetic: Vec<bool>) -> Result<Table> {
        self.check_length(synthetic.len(), "synthetic marks")?;
        self.synthetic = synthetic.contains(&true).then_some(synthetic);
        Ok(self)
    }

    fn check_length(&self, length: usize, what: &str) -> Result<()> {
        if length == self.rows() {
            return Ok(());
        }
        Err(Error::Shape(format!("there are {length} {what} for {} rows", self.rows())))
    }

    /// Refuses a table without rows, as [`Table::select`] can give.
    pub fn check_has_rows(&self) -> Result<()> {
        if self.labels.is_empty() {
            return Err(Error::Shape("the table has no rows".into()));
        }
        Ok(())
    }

    /// The names of the columns, categories and classes.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.labels.len()
    }

    /// The bytes that one row's cells take.
    pub fn row_bytes(&self) -> usize {
        let bytes = |column: &Column| match column {
            Column::Nominal(_) => size_of::<Code>(),
            Column::Numeric(_) => size_of::<f64>(),
        };
        self.columns.iter().map(bytes).sum()
    }

    /// The feature columns, in the schema's order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Each row's class.
    pub fn labels(&self) -> &[Code] {
        &self.labels
    }

    /// The number of classes in the schema. Some may have no rows here.
    pub fn classes(&self) -> usize {
        self.schema.classes.len()
    }

    /// Each row's weight, unless every row counts once.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// One row's weight.
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// Each row's group, if rows are grouped.
    pub fn groups(&self) -> Option<&[u32]> {
        self.groups.as_deref()
    }

    /// Each row's time, if rows are ordered in time.
    pub fn times(&self) -> Option<&[f64]> {
        self.times.as_deref()
    }

    /// Which repeated rows count as copies.
    pub fn copies(&self) -> Copies {
        self.copies
    }

    /// The handle that long work on this table reports to, and that cancels it.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Whether a sampler made this row.
    pub fn is_synthetic(&self, row: usize) -> bool {
        self.synthetic.as_ref().is_some_and(|synthetic| synthetic[row])
    }

    /// The number of rows that no sampler made.
    pub fn real_rows(&self) -> usize {
        self.rows() - self.synthetic.iter().flatten().filter(|&&is_synthetic| is_synthetic).count()
    }

    /// The table without its synthetic rows.
    pub fn real(&self) -> Cow<'_, Table> {
        match self.synthetic {
            None => Cow::Borrowed(self),
            Some(_) => Cow::Owned(self.select(&self.rows_where(|row| !self.is_synthetic(row)))),
        }
    }

    /// The number of rows in each class, whatever their weights.
    pub fn class_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.classes()];
        self.labels.iter().for_each(|&label| sizes[usize::from(label)] += 1);
        sizes
    }

    /// The weight of the rows in each class.
    pub fn class_weights(&self) -> Vec<f64> {
        let mut totals = vec![0.0; self.classes()];
        for (row, &label) in self.labels.iter().enumerate() {
            totals[usize::from(label)] += self.weight(row);
        }
        totals
    }

    /// The smallest class that has rows, and the earliest of those on a tie.
    pub fn rarest_class(&self) -> Code {
        let sizes = (0..).zip(self.class_sizes()).filter(|&(_, size)| size > 0);
        sizes.min_by_key(|&(_, size)| size).map_or(0, |(class, _)| class)
    }

    /// The rows of each class, in order.
    pub fn rows_by_class(&self) -> Vec<Vec<u32>> {
        let mut rows = vec![Vec::new(); self.classes()];
        (0..).zip(&self.labels).for_each(|(row, &label)| rows[usize::from(label)].push(row));
        rows
    }

    /// The rows that pass `test`, in order.
    pub fn rows_where(&self, mut test: impl FnMut(usize) -> bool) -> Vec<u32> {
        (0..self.rows() as u32).filter(|&row| test(row as usize)).collect()
    }

    /// A table of `rows`, in that order, with their weights, groups, times and marks.
    pub fn select(&self, rows: &[u32]) -> Table {
        let columns = self.columns.par_iter().with_min_len(columns_per_job(rows.len()));
        self.with_columns(columns.map(|column| column.select(rows)).collect(), rows)
    }

    /// These rows, then one synthetic row for each of `sources`, with its cells from `made`.
    /// A new row takes its source's class, weight, group and time.
    pub(crate) fn extended(&self, made: Vec<Column>, sources: &[u32]) -> Result<Table> {
        if made.len() != self.columns.len() {
            return Err(Error::Shape("the new rows differ in width from the table".into()));
        }
        check_columns(&made, &self.schema.features, sources.len())?;
        let parts = self.columns.par_iter().zip(made);
        let columns = parts.with_min_len(columns_per_job(self.rows() + sources.len())).map(
            |pair| match pair {
                (Column::Nominal(a), Column::Nominal(b)) => Column::Nominal([&a[..], &b].concat()),
                (Column::Numeric(a), Column::Numeric(b)) => Column::Numeric([&a[..], &b].concat()),
                _ => unreachable!("both columns were checked against one feature"),
            },
        );
        let rows: Vec<u32> = (0..self.rows() as u32).chain(sources.iter().copied()).collect();
        let marks = (0..rows.len()).map(|row| row >= self.rows() || self.is_synthetic(row));
        self.with_columns(columns.collect(), &rows).with_synthetic(marks.collect())
    }

    fn with_columns(&self, columns: Vec<Column>, rows: &[u32]) -> Table {
        let synthetic = self.synthetic.as_ref().map(|marks| gather(marks, rows));
        Table {
            schema: self.schema.clone(),
            columns,
            labels: gather(&self.labels, rows),
            weights: self.weights.as_ref().map(|weights| gather(weights, rows)),
            groups: self.groups.as_ref().map(|groups| gather(groups, rows)),
            times: self.times.as_ref().map(|times| gather(times, rows)),
            copies: self.copies,
            progress: self.progress.clone(),
            synthetic: synthetic.filter(|marks| marks.contains(&true)),
            cache: Cache::default(),
        }
    }

    /// The columns that `schema` names, in its order and its codes. A category that it lacks
    /// becomes a missing cell.
    pub fn columns_as(&self, schema: &Schema) -> Result<Cow<'_, [Column]>> {
        if std::ptr::eq(&*self.schema, schema) {
            return Ok(Cow::Borrowed(&self.columns));
        }
        recode(&self.schema.features, &self.columns, schema)
    }

    /// Each row's class in the codes of `schema`, so that it can be compared with the predictions
    /// of a model from another table. A class that `schema` lacks is an error.
    pub fn labels_as(&self, schema: &Schema) -> Result<Cow<'_, [Code]>> {
        if self.schema.classes == schema.classes {
            return Ok(Cow::Borrowed(&self.labels));
        }
        let ours = &self.schema.classes;
        let theirs = |name| schema.classes.iter().position(|class| class == name);
        let codes: Vec<Option<usize>> = ours.iter().map(theirs).collect();
        let recoded = self.labels.iter().map(|&label| usize::from(label)).map(|label| {
            codes[label].map(|code| code as Code).ok_or_else(|| {
                Error::Shape(format!("the model was not trained on class {}", quoted(&ours[label])))
            })
        });
        recoded.collect()
    }

    /// The value kept under `key`, computed on first use. Methods that run on one table share
    /// their neighbours and sorted columns this way. The value may depend on the table's cells,
    /// labels and weights, and on nothing else but the key. Nothing is kept once the work is
    /// cancelled, so `compute` may then stop halfway.
    pub fn cached<K, V>(&self, key: K, compute: impl FnOnce() -> V) -> Arc<V>
    where
        K: Any + PartialEq + Send + Sync,
        V: Any + Send + Sync,
    {
        self.cache.get_or_insert(key, compute, &self.progress)
    }
}
