use std::path::Path;

#[cfg(feature = "arrow")]
use arrow_array::RecordBatch;
use nominal_core::{Changes, Model, Notice, Progress, Reading, Table};

use crate::error::Result;
use crate::infer::assemble::{Assembled, Purpose, assemble};
use crate::options::ReadOptions;
use crate::read::header::Format;
use crate::read::source::{Input, Source};
use crate::role::{FileColumn, Role};
use crate::write;

/// A file of labelled rows: its [`Table`], and what is needed to write its rows again unchanged.
#[derive(Debug)]
pub struct Dataset {
    source: Source,
    read: Assembled,
    reading: Reading,
    notices: Vec<Notice>,
}

impl Dataset {
    /// Reads `path`, or standard input for `-`. The format is told from the contents.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Dataset> {
        Dataset::load(Input::File(path), options, Purpose::Learn)
    }

    /// Reads like [`Dataset::read`], for a look at the file: a column with more categories than a
    /// table can hold is set aside, where it would otherwise be an error.
    pub fn survey(path: &Path, options: &ReadOptions) -> Result<Dataset> {
        Dataset::load(Input::File(path), options, Purpose::Survey)
    }

    /// Reads rows to test `model` on. The table has the model's schema, so its labels are in the
    /// model's codes, and its features are read as [`Unlabelled`](crate::Unlabelled) reads them.
    ///
    /// The class column is found by the model's name for it, unless the options name another. Of the
    /// other options that name columns, only the group and the time play a part.
    pub fn read_for(path: &Path, model: &dyn Model, options: &ReadOptions) -> Result<Dataset> {
        Dataset::load(Input::File(path), options, Purpose::Test(model))
    }

    /// Reads record batches by the rules for files, so that a data frame gives the same table as its
    /// CSV. A dictionary column is nominal, whatever its values. The batches are shared, not copied.
    #[cfg(feature = "arrow")]
    pub fn from_arrow(batches: &[RecordBatch], options: &ReadOptions) -> Result<Dataset> {
        Dataset::load(Input::Arrow(batches), options, Purpose::Learn)
    }

    /// Like [`Dataset::read_for`], from record batches.
    #[cfg(feature = "arrow")]
    pub fn from_arrow_for(
        batches: &[RecordBatch],
        model: &dyn Model,
        options: &ReadOptions,
    ) -> Result<Dataset> {
        Dataset::load(Input::Arrow(batches), options, Purpose::Test(model))
    }

    fn load(input: Input, options: &ReadOptions, purpose: Purpose) -> Result<Dataset> {
        let (mut notices, locate) = (Vec::new(), |error| input.locate(error));
        let remembered = if let Purpose::Test(model) = purpose { model.reading() } else { None };
        let source = Source::open(input, options, remembered, &mut notices).map_err(locate)?;
        let read = assemble(&source, options, purpose, &mut notices).map_err(locate)?;
        let features = read.columns.iter().filter(|column| matches!(column.role, Role::Feature(_)));
        let measures = features
            .filter_map(|column| Some((column.name.clone(), column.style.measure.clone()?)));
        let reading = Reading {
            missing: source.locale.missing.clone(),
            decimal: options.decimal,
            case: source.locale.case,
            measures: measures.collect(),
        };
        Ok(Dataset { source, read, reading, notices })
    }

    /// The rows that have a class.
    pub fn table(&self) -> &Table {
        &self.read.table
    }

    /// Lets `progress` watch and cancel all work on its table.
    #[must_use]
    pub fn with_progress(mut self, progress: &Progress) -> Dataset {
        self.read.table = self.read.table.with_progress(progress);
        self
    }

    /// Gives its table more, such as weights or groups. It can be written only if its rows stay.
    pub fn map_table(
        mut self,
        change: impl FnOnce(Table) -> nominal_core::Result<Table>,
    ) -> Result<Dataset> {
        self.read.table = change(self.read.table)?;
        Ok(self)
    }

    /// The rows that have a class, without the file.
    pub fn into_table(self) -> Table {
        self.read.table
    }

    /// What gave the cells their meaning. A model that is trained on the table should keep it.
    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// What the user should hear about how the file was read.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The kind of file that it was.
    pub fn format(&self) -> &Format {
        &self.source.header.format
    }

    /// All of the file's columns, in order.
    pub fn columns(&self) -> &[FileColumn] {
        &self.read.columns
    }

    /// The number of data rows in the file. The table lacks those without a class or a weight.
    pub fn data_rows(&self) -> usize {
        self.source.rows()
    }

    /// The number of data rows that have no class.
    pub fn rows_without_class(&self) -> usize {
        self.read.rows_without_class
    }

    /// The file's data row, from 1, that holds `table_row`.
    pub fn data_row(&self, table_row: usize) -> usize {
        self.read.data_row(table_row) + 1
    }

    /// Writes the file with a sampler's `changes` to [`Dataset::table`], to `out` or standard output.
    ///
    /// The real rows that were kept, and the rows that are not in the table, come first, in their
    /// order and unchanged. `provenance` appends `_origin` and `_source_row`. A file that has them
    /// already keeps their values, and a new row takes its source's `_source_row`.
    pub fn write_resampled(
        &self,
        changes: &Changes,
        provenance: bool,
        out: Option<&Path>,
    ) -> Result<()> {
        write::save::save(
            &write::resampled::output(&self.source, &self.read, changes, provenance)?,
            out,
        )
    }

    /// What [`Dataset::write_resampled`] would write, as a record batch. Columns that came from Arrow
    /// keep their types, except that whole numbers become floats where new rows have fractions.
    #[cfg(feature = "arrow")]
    pub fn resampled_to_arrow(&self, changes: &Changes, provenance: bool) -> Result<RecordBatch> {
        write::arrow::batch(&write::resampled::output(
            &self.source,
            &self.read,
            changes,
            provenance,
        )?)
    }
}
