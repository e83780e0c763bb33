//! Puts a file's scanned columns together as a table.

use std::sync::Arc;

use rayon::prelude::*;

use super::infer::{self, Content, Interpreter, Remark, Request, Rows};
use super::read::Cells;
use super::{Error, FileColumn, Result, Role};
use nominal_core::gather;
use nominal_core::text::{counted, listed, quoted};
use nominal_core::{Code, Column, Feature, Kind, MISSING, Notice, Schema, Table};

/// Returns the table, the data rows that are in it unless all are, and what became of each column.
pub(super) fn assemble<'a>(
    all: Rows<'a>,
    requests: &[Request],
    mut cells: Vec<Cells<'a>>,
    notices: &mut Vec<Notice>,
) -> Result<(Table, Option<Vec<u32>>, Vec<FileColumn>)> {
    let mut take = |wanted: Request| {
        let at = requests.iter().position(|&request| request == wanted)?;
        Some((at, std::mem::take(&mut cells[at])))
    };
    let is_vouched = requests.contains(&Request::Target { is_vouched: true });
    let (target, class_cells) = take(Request::Target { is_vouched }).expect("there is a target");
    let mut remarks = Vec::new();
    let (classes, mut labels) = read_classes(all, target, class_cells, is_vouched, &mut remarks)?;
    let kept = drop_unlabelled(all, &mut labels, notices);

    let mut rows = Rows { kept: kept.as_deref(), real: labels.len(), ..all };
    let marks = take(Request::Origin).map(|(at, cells)| read_marks(rows, at, cells)).transpose()?;
    rows.real -= marks.iter().flatten().filter(|&&is_synthetic| is_synthetic).count();
    let groups = take(Request::Group).map(|(at, cells)| read_groups(rows, at, cells));
    let (columns, features) = read_features(rows, requests, cells, &mut remarks)?;
    if features.is_empty() {
        return Err(no_features(&columns));
    }
    infer::summarise(remarks, notices);

    let (features, cells) = features.into_iter().unzip();
    let schema = Schema { features, target: all.source.names[target].clone(), classes };
    let mut table = Table::new(Arc::new(schema), cells, labels)?;
    if all.source.declarations.as_ref().is_some_and(|arff| arff.weights.is_some()) {
        let weights = (0..table.rows()).map(|row| all.source.weight(rows.in_file(row))).collect();
        table = table.with_weights(weights)?;
    }
    if let Some(groups) = groups {
        table = table.with_groups(groups)?;
    }
    if let Some(marks) = marks {
        table = table.with_synthetic(marks)?;
    }
    Ok((table, kept, columns))
}

/// The classes, and a label for every row of the file.
fn read_classes<'a>(
    all: Rows<'a>,
    at: usize,
    cells: Cells<'a>,
    is_vouched: bool,
    remarks: &mut Vec<Remark>,
) -> Result<(Vec<String>, Vec<Code>)> {
    let (mut column, name) = (Interpreter::new(all, at), &all.source.names[at]);
    let words = column.words(cells);
    if let Some((id, _)) = words.present().find(|(_, text)| text == name) {
        all.check_not_header(words.first_row(id))?;
    }
    let (classes, labels) = column.classes(&words, is_vouched)?;
    remarks.append(&mut column.remarks);
    if labels.last() != Some(&MISSING) {
        all.check_not_totals(labels.len() - 1)?;
    }
    let mut known = labels.iter().filter(|&&label| label != MISSING);
    let cause = match known.next() {
        Some(first) if known.any(|label| label != first) => return Ok((classes, labels)),
        Some(&only) => format!("there is only one class, {}", quoted(&classes[usize::from(only)])),
        None => "no row has a class".to_owned(),
    };
    Err(Error::data(cause)
        .in_column(name)
        .advise("if the class is in another column, name it with --target"))
}

/// Drops the missing labels, and if there were any, returns the rows that are left.
fn drop_unlabelled(
    all: Rows,
    labels: &mut Vec<Code>,
    notices: &mut Vec<Notice>,
) -> Option<Vec<u32>> {
    let line = all.line(labels.iter().position(|&label| label == MISSING)?);
    let kept: Vec<u32> =
        (0..labels.len() as u32).filter(|&row| labels[row as usize] != MISSING).collect();
    let rows = counted(labels.len() - kept.len(), "row");
    notices.push(Notice::new(
        "rows-without-class",
        format!("Left {rows} without a class out of learning, the first on line {line}."),
    ));
    *labels = gather(labels, &kept);
    Some(kept)
}

type Features = Vec<(Feature, Column)>;

fn read_features<'a>(
    rows: Rows<'a>,
    requests: &[Request],
    cells: Vec<Cells<'a>>,
    remarks: &mut Vec<Remark>,
) -> Result<(Vec<FileColumn>, Features)> {
    let columns_per_job = 1 + 20_000 / rows.index.starts.len();
    let read =
        cells.into_par_iter().enumerate().with_min_len(columns_per_job).map(|(at, cells)| {
            let mut column = Interpreter::new(rows, at);
            let Request::Feature(wish) = requests[at] else { return Ok((None, column)) };
            Ok((Some(column.feature(cells, wish)?), column))
        });
    let (mut columns, mut features) = (Vec::new(), Vec::new());
    // Collecting every result first makes the error the leftmost column's at any thread count.
    for (at, read) in read.collect::<Vec<Result<_>>>().into_iter().enumerate() {
        let ((content, mut column), name) = (read?, rows.source.names[at].clone());
        let mut decimal = rows.source.spelling.decimal;
        let mut add = |kind, cells| {
            features.push((Feature { name: name.clone(), kind }, cells));
            Role::Feature(features.len() - 1)
        };
        let role = match (content, requests[at]) {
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
    Ok((columns, features))
}

/// Whether each row is synthetic.
fn read_marks<'a>(rows: Rows<'a>, at: usize, cells: Cells<'a>) -> Result<Vec<bool>> {
    let column = Interpreter::new(rows, at);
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
