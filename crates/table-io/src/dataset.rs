use std::path::Path;

use super::assemble::assemble;
use super::infer::{self, Aside, Request, Rows};
use super::read::{Format, Plan, RowIndex, Source, scan};
use super::{Decimal, Error, ReadOptions, Result, write};
use nominal_core::{Notice, Progress, Resampled, Table};

/// A file of labelled rows: its [`Table`], and the text needed to write its rows again unchanged.
#[derive(Debug)]
pub struct Dataset {
    pub(super) source: Source,
    pub(super) index: RowIndex,
    /// The data row of each row of the table, from 0, unless every row has a class.
    kept: Option<Vec<u32>>,
    columns: Vec<FileColumn>,
    table: Table,
    notices: Vec<Notice>,
}

/// One column of a file, and the part that it plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileColumn {
    /// Its heading, or `column3` and the like where it has none.
    pub name: String,
    /// What became of it.
    pub role: Role,
    pub(super) decimal: Decimal,
    /// How it first spells a missing cell.
    pub(super) missing: Option<String>,
}

/// What became of a column. Whatever its role, it is carried into the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is the table's feature at this position.
    Feature(usize),
    /// It holds the classes.
    Target,
    /// It gives each row its group.
    Group,
    /// An option left it out, or a KEEL file's list of inputs did.
    Ignored,
    /// It was left out for this reason.
    Aside(Aside),
    /// It is `_origin`, which marks the synthetic rows.
    Origin,
    /// It is `_source_row`.
    SourceRow,
}

impl Dataset {
    /// Reads `path`, or standard input for `-`. The format is told from the contents.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Dataset> {
        Dataset::load(path, options).map_err(|error| error.in_file(path))
    }

    /// The rows that have a class.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Lets `progress` watch and cancel all work on its table.
    #[must_use]
    pub fn with_progress(self, progress: &Progress) -> Dataset {
        Dataset { table: self.table.with_progress(progress), ..self }
    }

    /// The rows that have a class, without the file's text.
    pub fn into_table(self) -> Table {
        self.table
    }

    /// What the user should hear about how the file was read.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The kind of file that it was.
    pub fn format(&self) -> &Format {
        &self.source.format
    }

    /// All of the file's columns, in order.
    pub fn columns(&self) -> &[FileColumn] {
        &self.columns
    }

    /// The number of data rows in the file, with a class or without.
    pub fn data_rows(&self) -> usize {
        self.index.starts.len()
    }

    /// The file's data row, from 1, that holds `table_row`.
    pub fn data_row(&self, table_row: usize) -> usize {
        self.kept.as_ref().map_or(table_row, |kept| kept[table_row] as usize) + 1
    }

    /// Writes `resampled`, which must come from [`Dataset::table`], to `out` or standard output.
    ///
    /// The real rows that were kept, and the rows without a class, come first, in their order and
    /// with their text unchanged. `provenance` appends `_origin` and `_source_row`. A file that has
    /// them already keeps their values, and a new row takes its source's `_source_row`.
    pub fn write_resampled(
        &self,
        resampled: &Resampled,
        provenance: bool,
        out: Option<&Path>,
    ) -> Result<()> {
        write::resampled(self, resampled, provenance, out)
    }

    fn load(path: &Path, options: &ReadOptions) -> Result<Dataset> {
        let mut notices = Vec::new();
        let source = Source::open(path, options, &mut notices)?;
        if source.width() < 2 {
            return Err(Error::data(
                "there is only one column, and a table needs a feature and a class",
            )
            .advise("if the cells are separated, say how with --separator"));
        }
        let requests = infer::requests(&source, options)?;
        if options.target.is_none() {
            notices.extend(
                infer::doubt_about_target(&source.names, &requests)
                    .map(|text| Notice::new("doubtful-class", text)),
            );
        }
        let plan = |(column, request): (usize, &Request)| request.plan(&source, column);
        let plans: Vec<Plan> = requests.iter().enumerate().map(plan).collect();
        let (index, cells) = scan(&source, &plans)?;
        let (table, kept, columns) =
            assemble(Rows::all(&source, &index), &requests, cells, &mut notices)?;
        Ok(Dataset { source, index, kept, columns, table, notices })
    }
}
