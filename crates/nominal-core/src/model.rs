use crate::{Code, Column, Notice, Result, Schema, Seed, Table};

/// Checked parameters that can learn a model from a table.
pub trait Learner: Send + Sync {
    /// What it learns.
    type Model: Model;

    /// Learns from every row of `table`, by its weight.
    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Self::Model>>;
}

/// What a [`Learner`] returns.
#[derive(Clone, Debug)]
pub struct Fitted<M> {
    /// The model.
    pub model: M,
    /// What the user should hear about the run.
    pub notices: Vec<Notice>,
}

impl<M> Fitted<M> {
    /// The same notices, with the model changed by `change`.
    pub fn map<N>(self, change: impl FnOnce(M) -> N) -> Fitted<N> {
        Fitted { model: change(self.model), notices: self.notices }
    }
}

/// A learned classifier, which never changes.
pub trait Model: Send + Sync {
    /// The columns, categories and classes that it was trained on.
    fn schema(&self) -> &Schema;

    /// Scores rows whose columns are in the order and codes of [`Model::schema`].
    ///
    /// # Panics
    ///
    /// May panic if they are not.
    fn score_columns(&self, columns: &[Column]) -> Scores;

    /// Scores any table that has the model's columns, matching columns and categories by name.
    /// The table's own classes play no part.
    fn scores(&self, table: &Table) -> Result<Scores> {
        Ok(self.score_columns(&table.columns_as(self.schema())?))
    }
}

/// A score for each row and class. A row's scores sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    classes: usize,
    values: Vec<f64>,
}

impl Scores {
    /// Wraps `values`, which hold one row after another.
    ///
    /// # Panics
    ///
    /// Panics if they do not divide into rows of `classes`.
    pub fn new(classes: usize, values: Vec<f64>) -> Scores {
        assert!(classes > 0 && values.len().is_multiple_of(classes));
        Scores { classes, values }
    }

    /// One row's scores, in class order.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.classes..][..self.classes]
    }

    /// Every row's scores.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.classes)
    }

    /// The predicted class of each row.
    pub fn predicted(&self) -> Vec<Code> {
        self.iter().map(Scores::best).collect()
    }

    /// The class with the highest score or weight. As in Weka, a later class takes over only if
    /// it leads by more than 1e-6, so rounding never decides a tie.
    #[inline]
    pub fn best(scores: &[f64]) -> Code {
        let (mut best, mut record) = (0, 0.0);
        for (class, &score) in scores.iter().enumerate() {
            if score - record > 1e-6 {
                (best, record) = (class, score);
            }
        }
        best as Code
    }

    /// Multiplies one row's scores by each class's positive factor, and makes them sum to 1.
    pub fn rescale_row(scores: &mut [f64], factors: &[f64]) {
        scores.iter_mut().zip(factors).for_each(|(score, factor)| *score *= factor);
        let total: f64 = scores.iter().sum();
        if total > 0.0 {
            scores.iter_mut().for_each(|score| *score /= total);
        }
    }

    /// Applies [`Scores::rescale_row`] to every row.
    pub fn rescaled(mut self, factors: &[f64]) -> Scores {
        let rows = self.values.chunks_exact_mut(self.classes);
        rows.for_each(|row| Scores::rescale_row(row, factors));
        self
    }
}
