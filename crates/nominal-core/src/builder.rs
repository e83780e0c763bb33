use std::sync::Arc;

use crate::{Code, Column, Feature, Features, Kind, MISSING, Result, Schema, Table};

/// Builds a [`Table`] from names and values, one column at a time. Categories and classes are
/// ordered by their bytes.
#[derive(Clone, Debug, Default)]
pub struct TableBuilder {
    features: Vec<Feature>,
    columns: Vec<Column>,
}

impl Table {
    /// Starts a table from names and values held in memory.
    pub fn builder() -> TableBuilder {
        TableBuilder::default()
    }
}

impl TableBuilder {
    /// Adds a nominal column from `&str` cells, or from `Option<&str>` where some are missing.
    pub fn nominal<'a>(
        mut self,
        name: &str,
        cells: impl IntoIterator<Item = impl Into<Option<&'a str>>>,
    ) -> TableBuilder {
        let (categories, codes) = encode(cells.into_iter().map(Into::into).collect());
        self.features.push(Feature { name: name.into(), kind: Kind::Nominal(categories) });
        self.columns.push(Column::Nominal(codes));
        self
    }

    /// Adds a numeric column, with NaN for a missing cell.
    pub fn numeric(mut self, name: &str, cells: impl IntoIterator<Item = f64>) -> TableBuilder {
        self.features.push(Feature { name: name.into(), kind: Kind::Numeric });
        self.columns.push(Column::Numeric(cells.into_iter().collect()));
        self
    }

    /// Ends without a class column, for rows that are to be scored.
    pub fn features(self) -> Result<Features> {
        Features::new(self.features, self.columns)
    }

    /// Adds the class column, and checks the whole table.
    pub fn target<'a>(self, name: &str, cells: impl IntoIterator<Item = &'a str>) -> Result<Table> {
        let (classes, labels) = encode(cells.into_iter().map(Some).collect());
        let schema = Schema { features: self.features, target: name.into(), classes };
        Table::new(Arc::new(schema), self.columns, labels)
    }
}

/// Codes past the limit wrap round, and the schema's check then refuses the table.
fn encode(cells: Vec<Option<&str>>) -> (Vec<String>, Vec<Code>) {
    let mut names: Vec<&str> = cells.iter().flatten().copied().collect();
    names.sort_unstable();
    names.dedup();
    let code = |cell: &str| names.partition_point(|name| *name < cell) as Code;
    let codes = cells.iter().map(|cell| cell.map_or(MISSING, code)).collect();
    (names.into_iter().map(String::from).collect(), codes)
}
