use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::error::{counted, listed, quoted};
use super::infer::{self, Aside, Content, Interpreter, Request, Rows};
use super::read::{Cells, Format, Plan, RowIndex, Source, scan};
use super::{Decimal, Error, ReadOptions, Result, write};
use crate::column::gather;
use crate::{Code, Column, Feature, Kind, MISSING, Notice, Resampled, Schema, Table};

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
        let plan = |(column, request): (usize, &Request)| request.plan(&source, column);
        let plans: Vec<Plan> = requests.iter().enumerate().map(plan).collect();
        let (index, cells) = scan(&source, &plans)?;
        let mut parts = Parts { requests: &requests, cells, notices: &mut notices };
        let (table, kept, columns) = parts.assemble(Rows::all(&source, &index))?;
        Ok(Dataset { source, index, kept, columns, table, notices })
    }
}

/// Scanned columns on their way to becoming a table.
struct Parts<'a, 'b> {
    requests: &'b [Request],
    cells: Vec<Cells<'a>>,
    notices: &'b mut Vec<Notice>,
}

impl<'a> Parts<'a, '_> {
    fn take(&mut self, column: usize) -> Cells<'a> {
        std::mem::replace(&mut self.cells[column], Cells::Skipped)
    }

    fn find(&self, wanted: Request) -> Option<usize> {
        self.requests.iter().position(|&request| request == wanted)
    }

    fn assemble(&mut self, all: Rows<'a>) -> Result<(Table, Option<Vec<u32>>, Vec<FileColumn>)> {
        let source = all.source;
        let (mut schema, mut labels, mut remarks) = self.read_classes(all)?;
        let has_class = |&row: &u32| labels[row as usize] != MISSING;
        let kept: Option<Vec<u32>> =
            labels.contains(&MISSING).then(|| (0..labels.len() as u32).filter(has_class).collect());
        if let Some(kept) = &kept {
            let first = labels.iter().position(|&label| label == MISSING).unwrap_or(0);
            let (count, line) = (labels.len() - kept.len(), all.line(first));
            let rows = counted(count, "row");
            self.notices
                .push(format!("Left {rows} without a class out of learning, from line {line}."));
            labels = gather(&labels, kept);
        }
        let mut rows = Rows { kept: kept.as_deref(), real: labels.len(), ..all };
        let synthetic = self
            .find(Request::Origin)
            .map(|at| read_marks(&Interpreter::new(rows, at), self.take(at)));
        let synthetic = synthetic.transpose()?;
        rows.real -= synthetic.iter().flatten().filter(|&&is_synthetic| is_synthetic).count();
        let groups = self.find(Request::Group).map(|at| read_groups(rows, at, self.take(at)));

        let cells = std::mem::take(&mut self.cells).into_par_iter().zip(self.requests).enumerate();
        let read = cells.with_min_len(1 + 20_000 / labels.len()).map(|(at, (cells, request))| {
            let mut column = Interpreter::new(rows, at);
            let Request::Feature(wish) = *request else { return Ok((None, column)) };
            Ok((Some(column.feature(cells, wish)?), column))
        });
        let (mut features, mut columns) = (Vec::new(), Vec::new());
        // Collecting every result first makes the error the leftmost column's at any thread count.
        for (at, read) in read.collect::<Vec<Result<_>>>().into_iter().enumerate() {
            let ((content, mut column), name) = (read?, source.names[at].clone());
            let mut decimal = source.spelling.decimal;
            let mut add = |kind, cells| {
                schema.features.push(Feature { name: name.clone(), kind });
                features.push(cells);
                Role::Feature(features.len() - 1)
            };
            let role = match (content, self.requests[at]) {
                (Some(Content::Nominal(names, codes)), _) => {
                    add(Kind::Nominal(names), Column::Nominal(codes))
                }
                (Some(Content::Numeric(values, mark)), _) => {
                    decimal = mark;
                    add(Kind::Numeric, Column::Numeric(values))
                }
                (Some(Content::Aside(reason)), _) => Role::Aside(reason),
                (None, Request::Target { .. }) => Role::Target,
                (None, Request::Group) => Role::Group,
                (None, Request::Origin) => Role::Origin,
                (None, Request::SourceRow) => Role::SourceRow,
                (None, _) => Role::Ignored,
            };
            remarks.append(&mut column.remarks);
            columns.push(FileColumn { name, role, decimal, missing: column.missing });
        }
        if features.is_empty() {
            return Err(no_features(&columns));
        }
        infer::summarise(remarks, self.notices);

        let mut table = Table::new(Arc::new(schema), features, labels)?;
        if let Some(weights) = source.declarations.as_ref().and_then(|arff| arff.weights.as_ref()) {
            table = table.with_weights(
                rows.kept.map_or_else(|| weights.clone(), |kept| gather(weights, kept)),
            )?;
        }
        if let Some(groups) = groups {
            table = table.with_groups(groups)?;
        }
        if let Some(synthetic) = synthetic {
            table = table.with_synthetic(synthetic)?;
        }
        Ok((table, kept, columns))
    }

    /// A schema with no features yet, a label for every row of the file, and the remarks so far.
    fn read_classes(
        &mut self,
        all: Rows<'a>,
    ) -> Result<(Schema, Vec<Code>, Vec<(infer::Topic, Notice)>)> {
        let vouched = self.find(Request::Target { is_vouched: true });
        let at = vouched
            .or(self.find(Request::Target { is_vouched: false }))
            .expect("there is a target");
        let (mut column, target) = (Interpreter::new(all, at), all.source.names[at].clone());
        let words = column.words(self.take(at));
        if let Some((id, _)) = words.present().find(|(_, text)| *text == target) {
            all.check_not_header(words.first_row(id))?;
        }
        let (classes, labels) = column.classes(&words, vouched.is_some())?;
        if labels.last() != Some(&MISSING) {
            all.check_not_totals(labels.len() - 1)?;
        }
        let mut known = labels.iter().filter(|&&label| label != MISSING);
        let cause = match known.next() {
            Some(first) if known.any(|label| label != first) => {
                return Ok((
                    Schema { features: Vec::new(), target, classes },
                    labels,
                    column.remarks,
                ));
            }
            Some(&only) => {
                format!("there is only one class, {}", quoted(&classes[usize::from(only)]))
            }
            None => "no row has a class".to_owned(),
        };
        Err(Error::data(cause).in_column(&target).advise("name the class column with --target"))
    }
}

fn read_marks<'a>(column: &Interpreter<'a>, cells: Cells<'a>) -> Result<Vec<bool>> {
    let words = column.words(cells);
    let mut marks = vec![false; words.texts.len()];
    for (id, text) in words.present() {
        marks[id] = match text.to_ascii_lowercase().as_str() {
            "synthetic" => true,
            "real" | "" | "?" => false,
            _ => {
                let error = column.fault(&words, id, "is neither real nor synthetic");
                return Err(error.advise("rename the column if it does not mark synthetic rows"));
            }
        };
    }
    Ok(words.spread(&marks))
}

/// Numbers the groups in the order that they first occur. A row without one is a group by itself.
fn read_groups<'a>(rows: Rows<'a>, column: usize, cells: Cells<'a>) -> Vec<u32> {
    let words = Interpreter::new(rows, column).words(cells);
    let (mut numbers, mut count) = (vec![None; words.texts.len()], 0);
    let mut fresh = || {
        count += 1;
        count - 1
    };
    let id_unless_missing =
        |(id, text): (usize, &str)| (!rows.source.spelling.is_missing(text)).then_some(id);
    let ids: Vec<_> =
        words.texts.iter().map(|text| &**text).enumerate().map(id_unless_missing).collect();
    let group = |id: Option<usize>| match id {
        Some(id) => *numbers[id].get_or_insert_with(&mut fresh),
        None => fresh(),
    };
    words.spread(&ids).into_iter().map(group).collect()
}

fn no_features(columns: &[FileColumn]) -> Error {
    let aside = || columns.iter().filter(|column| matches!(column.role, Role::Aside(_)));
    let Some(FileColumn { role: Role::Aside(reason), name, .. }) = aside().next() else {
        return Error::usage("the options leave no column to learn from");
    };
    let all = listed(aside().map(|column| column.name.as_str()));
    Error::data(format!(
        "no column is left to learn from: {} is set aside, as {reason}",
        quoted(name)
    ))
    .advise(format!("--nominal or --numeric keeps in any of {all}"))
}
