//! Reading and writing tables.

use std::path::Path;

use crate::{Error, Result, Table};

/// Reads a clean CSV file whose last column is the class.
pub fn read_table(path: impl AsRef<Path>) -> Result<Table> {
    read(path.as_ref(), false)
}

/// Reads a clean CSV file with every column as nominal.
pub fn read_nominal_table(path: impl AsRef<Path>) -> Result<Table> {
    read(path.as_ref(), true)
}

fn read(path: &Path, all_nominal: bool) -> Result<Table> {
    let fault = |error: csv::Error| Error::Shape(error.to_string());
    let mut reader = csv::Reader::from_path(path).map_err(fault)?;
    let names = reader.headers().map_err(fault)?.clone();
    let records = reader.records().collect::<Result<Vec<_>, _>>().map_err(fault)?;
    let last = names.len() - 1;
    let mut builder = Table::builder();
    for (column, name) in names.iter().enumerate().take(last) {
        let cells = records.iter().map(|r| Some(&r[column]).filter(|c| !matches!(*c, "" | "?")));
        let numbers: Result<Vec<f64>, _> =
            cells.clone().map(|cell| cell.map_or(Ok(f64::NAN), str::parse)).collect();
        builder = match numbers {
            Ok(numbers) if !all_nominal => builder.numeric(name, numbers),
            _ => builder.nominal(name, cells),
        };
    }
    builder.target(&names[last], records.iter().map(|record| &record[last]))
}
