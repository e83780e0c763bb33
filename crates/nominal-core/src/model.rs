use crate::{Column, Features, Reading, Result, Schema, Scores, Table};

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

    /// Whether its scores were fitted to be probabilities on rows that it had not seen.
    fn is_calibrated(&self) -> bool {
        false
    }

    /// For each feature, whether any score can depend on it. A file to predict may lack the others.
    fn used_features(&self) -> Vec<bool> {
        vec![true; self.schema().features.len()]
    }

    /// How the cells of its training file were understood, if it knows.
    fn reading(&self) -> Option<&Reading> {
        None
    }

    /// Scores any table that has the model's columns, matching columns and categories by name.
    /// The table's own classes play no part.
    fn scores(&self, table: &Table) -> Result<Scores> {
        Ok(self.score_columns(&table.columns_as(self.schema())?))
    }

    /// Scores rows that have no classes, matching columns and categories by name.
    fn score_features(&self, features: &Features) -> Result<Scores> {
        Ok(self.score_columns(&features.columns_as(self.schema())?))
    }
}
