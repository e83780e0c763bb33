//! Arrow record batches: in memory, or from an Arrow IPC or a Parquet file.

#[cfg(feature = "parquet")]
mod files;
mod scan;
pub(crate) mod values;

use std::sync::OnceLock;

use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{DataType, SchemaRef};
use nominal_core::limits;
use rayon::prelude::*;

use super::columns::{Cells, Plan};
use super::header::{Declared, Flaw, Format, Header};
use super::layout::SAMPLE_ROWS;
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::locale::Locale;
use crate::role::{Aside, Role};
use crate::spelling::words::trim;

/// A column is taken this many rows at a time, which stay in the cache while they are converted.
const BATCH_ROWS: usize = 32_768;

#[derive(Debug)]
pub(crate) struct Batches {
    pub(crate) schema: SchemaRef,
    rows: usize,
    /// A Parquet file is decoded straight into the table, and into `whole` only to be written again.
    #[cfg(feature = "parquet")]
    file: Option<files::Parquet>,
    /// The batches, each with the number of its first row.
    whole: OnceLock<Vec<(usize, RecordBatch)>>,
}

type Arrays<'a> = Box<dyn Iterator<Item = Result<ArrayRef>> + 'a>;

impl Batches {
    pub(super) fn in_memory(batches: &[RecordBatch]) -> Result<(Header, Batches)> {
        let schema = batches.first().ok_or_else(|| Error::data("the table has no rows"))?.schema();
        if batches.iter().any(|batch| batch.schema_ref().fields() != schema.fields()) {
            return Err(Error::data("the record batches do not all have the same columns"));
        }
        let batches = Batches {
            schema,
            rows: batches.iter().map(RecordBatch::num_rows).sum(),
            #[cfg(feature = "parquet")]
            file: None,
            whole: numbered(batches.to_vec()).into(),
        };
        Ok((batches.header(Format::Arrow)?, batches))
    }

    #[cfg(feature = "parquet")]
    pub(super) fn from_file(bytes: super::bytes::Bytes) -> Result<(Header, Batches)> {
        if !bytes.starts_with(b"PAR1") {
            return Batches::in_memory(&files::read_ipc(&bytes)?);
        }
        let file = files::Parquet::open(bytes)?;
        let (schema, rows) = (file.schema(), file.rows());
        let batches = Batches { schema, rows, file: Some(file), whole: OnceLock::new() };
        Ok((batches.header(Format::Parquet)?, batches))
    }

    fn header(&self, format: Format) -> Result<Header> {
        nominal_core::Error::check_limit(self.rows, limits::ROWS, "rows")?;
        let fields = self.schema.fields();
        let mut header = Header::new(
            format,
            fields.iter().map(|field| trim(field.name()).to_owned()).collect(),
        )?;
        // pandas stores its index as columns, and lists them here.
        let pandas = self.schema.metadata.get("pandas").and_then(|json| json.parse().ok());
        let pandas: serde_json::Value = pandas.unwrap_or_default();
        let index = pandas["index_columns"].as_array().map_or(&[][..], Vec::as_slice);
        for (column, field) in fields.iter().enumerate() {
            if matches!(field.data_type(), DataType::Dictionary(..)) {
                header.declared[column] = Declared::Categorical;
            }
            if index.iter().any(|name| name == field.name()) {
                header.roles[column] = Some(Role::Aside(Aside::RowLabel));
            }
            if !values::is_readable(field.data_type()) {
                let cause = unreadable(field.data_type());
                header.flaws.push(Flaw { column, line: None, cause });
            }
        }
        Ok(header)
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    /// The column's first `rows` or more, in arrays of at most `BATCH_ROWS`.
    fn arrays(&self, column: usize, rows: usize) -> Result<Arrays<'_>> {
        let length = rows.clamp(1, BATCH_ROWS);
        #[cfg(feature = "parquet")]
        if let Some(file) = &self.file {
            return Ok(Box::new(file.column(column, length)?));
        }
        let slices = move |array: ArrayRef| {
            let starts = (0..array.len()).step_by(length);
            starts.map(move |start| Ok(array.slice(start, length.min(array.len() - start))))
        };
        Ok(Box::new(
            self.whole()?.iter().flat_map(move |(_, batch)| slices(batch.column(column).clone())),
        ))
    }

    /// The first cells of each column whose type does not say that it holds numbers.
    pub(super) fn head(&self) -> Result<Vec<Vec<Cell<'static>>>> {
        let head = |column: usize| {
            let kind = self.schema.field(column).data_type();
            if kind.is_numeric() || !values::is_readable(kind) {
                return Ok(Vec::new());
            }
            let Some(array) = self.arrays(column, SAMPLE_ROWS)?.next().transpose()? else {
                return Ok(Vec::new());
            };
            Ok((0..array.len()).map(|row| values::cell(&array, row).into_owned()).collect())
        };
        let heads: Vec<Result<_>> =
            (0..self.schema.fields().len()).into_par_iter().map(head).collect();
        heads.into_iter().collect()
    }

    pub(super) fn scan(&self, plans: &[Plan], locale: &Locale) -> Result<Vec<Cells<'static>>> {
        let read = |(column, plan): (usize, &Plan)| match plan {
            Plan::Skip => Ok(Cells::Skipped),
            Plan::Numbers => scan::numbers(self.arrays(column, self.rows)?, self.rows, locale),
            Plan::Words => scan::words(self.arrays(column, self.rows)?, self.rows),
        };
        let columns: Vec<Result<_>> =
            plans.par_iter().enumerate().with_max_len(1).map(read).collect();
        columns.into_iter().collect()
    }

    /// All the batches, each with the number of its first row.
    pub(crate) fn whole(&self) -> Result<&[(usize, RecordBatch)]> {
        #[cfg(feature = "parquet")]
        if let (Some(file), None) = (&self.file, self.whole.get()) {
            let batches = numbered(file.batches()?);
            self.whole.get_or_init(|| batches);
        }
        Ok(self.whole.get().expect("the batches are given or decoded"))
    }

    /// A cell that has no readable type is missing.
    pub(super) fn read<'a>(&'a self, row: usize, cells: &mut Vec<Cell<'a>>) -> Result<()> {
        let batches = self.whole()?;
        let (first, batch) = &batches[batches.partition_point(|(first, _)| *first <= row) - 1];
        cells.extend(batch.columns().iter().map(|array| values::cell(array, row - first)));
        Ok(())
    }
}

fn numbered(batches: Vec<RecordBatch>) -> Vec<(usize, RecordBatch)> {
    let number = |next: &mut usize, batch: RecordBatch| {
        Some((std::mem::replace(next, *next + batch.num_rows()), batch))
    };
    batches.into_iter().scan(0, number).collect()
}

fn unreadable(kind: &DataType) -> String {
    match kind {
        _ if kind.is_nested() => "the column is nested: each cell holds a list or a record".into(),
        _ => format!("the type {kind} is neither numbers, text, dates nor truth values"),
    }
}
