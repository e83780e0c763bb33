use crate::features::check_columns;
use crate::{Column, Error, Notice, Result, Table};

/// What a sampler does to a table, without a copy of the real rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Changes {
    /// The real rows that stay, in order.
    pub kept: Vec<u32>,
    /// The cells of the new rows, in the table's columns.
    pub made: Vec<Column>,
    /// For each new row, the real row that it grew from, whose class, weight and group it has.
    pub sources: Vec<u32>,
    /// What the user should hear about the run.
    pub notices: Vec<Notice>,
}

impl Changes {
    /// Keeps the rows of `table` that pass `keep`, and adds none.
    pub fn keeping(
        table: &Table,
        keep: impl FnMut(usize) -> bool,
        notices: Vec<Notice>,
    ) -> Changes {
        let made = table.columns().iter().map(|column| column.select(&[])).collect();
        Changes { kept: table.rows_where(keep), made, sources: Vec::new(), notices }
    }

    /// Keeps all of `table`, and adds one row for each of `sources`, with its cells from `made`.
    pub fn adding(
        table: &Table,
        made: Vec<Column>,
        sources: Vec<u32>,
        notices: Vec<Notice>,
    ) -> Result<Changes> {
        if made.len() != table.columns().len() {
            return Err(Error::Shape("the new rows differ in width from the table".into()));
        }
        check_columns(&made, &table.schema().features, sources.len())?;
        Ok(Changes { kept: (0..table.rows() as u32).collect(), made, sources, notices })
    }

    /// The number of rows in each class once `table` has been changed.
    pub fn class_sizes(&self, table: &Table) -> Vec<usize> {
        let mut sizes = vec![0; table.classes()];
        for &row in self.kept.iter().chain(&self.sources) {
            sizes[usize::from(table.labels()[row as usize])] += 1;
        }
        sizes
    }
}
