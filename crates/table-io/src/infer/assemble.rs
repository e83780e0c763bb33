//! Puts a file's scanned columns together as a table.

use std::sync::Arc;

use nominal_core::text::{counted, listed, quoted};
use nominal_core::{
    Code, Column, Feature, Kind, MISSING, Model, Notice, Remedy, Schema, Table, gather,
};
use rayon::prelude::*;

use super::class::Rivals;
use super::conform;
use super::feature::Content;
use super::identifier::Hint;
use super::interpreter::{Interpreter, summarise};
use super::requests::{Request, Requests};
use super::rows::Rows;
use crate::error::{Error, Result};
use crate::options::ReadOptions;
use crate::read::columns::Cells;
use crate::read::source::Source;
use crate::role::{Aside, FileColumn, Role};

/// What the table is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'m> {
    Learn,
    /// Only to be looked at.
    Survey,
    /// To test this model on.
    Test(&'m dyn Model),
}

#[derive(Debug)]
pub(crate) struct Assembled {
    pub(crate) table: Table,
    /// The data row of each row of the table, from 0, unless every row is in it.
    kept: Option<Vec<u32>>,
    pub(crate) rows_without_class: usize,
    pub(crate) columns: Vec<FileColumn>,
}

impl Assembled {
    /// The file's data row, from 0, that holds `table_row`.
    pub(crate) fn data_row(&self, table_row: usize) -> usize {
        self.kept.as_ref().map_or(table_row, |kept| kept[table_row] as usize)
    }
}

pub(crate) fn assemble(
    source: &Source,
    options: &ReadOptions,
    purpose: Purpose,
    notices: &mut Vec<Notice>,
) -> Result<Assembled> {
    let requests = requests(source, options, purpose)?;
    let mut cells = source.scan(&requests.plans(source))?;
    let mut remarks = Vec::new();
    let (classes, mut labels) = read_labels(source, &requests, &mut cells, purpose, &mut remarks)?;
    let rows_without_class = labels.iter().filter(|&&label| label == MISSING).count();
    let kept = keep_rows(source, &mut labels, notices);

    let mut rows = Rows::new(source, kept.as_deref());
    let mut take = |rows, role| {
        let at = requests.columns.iter().position(|&request| request == Request::Role(role))?;
        Some((Interpreter::new(rows, at), std::mem::take(&mut cells[at])))
    };
    let marks = take(rows, Role::Origin)
        .map(|(column, cells)| column.synthetic_marks(cells))
        .transpose()?;
    rows.real -= marks.iter().flatten().filter(|&&is_synthetic| is_synthetic).count();
    let groups = take(rows, Role::Group).map(|(column, cells)| column.groups(cells));
    let times =
        take(rows, Role::Time).map(|(mut column, cells)| column.times(cells)).transpose()?;

    let (schema, cells, mut columns) = if let Purpose::Test(model) = purpose {
        let (cells, columns) = conform::features(source, rows.kept, model, notices)?;
        (model.schema().clone(), cells, columns)
    } else {
        let survey = matches!(purpose, Purpose::Survey);
        let (features, columns) =
            read_features(rows, &requests.columns, cells, survey, &mut remarks)?;
        let (features, cells) = features.into_iter().unzip();
        (
            Schema { features, target: source.header.names[requests.target].clone(), classes },
            cells,
            columns,
        )
    };
    for (column, request) in columns.iter_mut().zip(&requests.columns) {
        if let (Role::Ignored, Request::Role(role)) = (column.role, request) {
            column.role = *role;
        }
    }
    summarise(remarks, notices);

    let weights = source
        .weights()
        .map(|all| kept.as_ref().map_or_else(|| all.to_vec(), |kept| gather(all, kept)));
    let mut table = Table::new(Arc::new(schema), cells, labels)?;
    table = weights.into_iter().try_fold(table, Table::with_weights)?;
    table = groups.into_iter().try_fold(table, Table::with_groups)?;
    table = times.into_iter().try_fold(table, Table::with_times)?;
    table = marks.into_iter().try_fold(table, Table::with_synthetic)?;
    Ok(Assembled { table, kept, rows_without_class, columns })
}

fn requests(source: &Source, options: &ReadOptions, purpose: Purpose) -> Result<Requests> {
    let Purpose::Test(model) = purpose else {
        if source.header.width() < 2 {
            let error =
                Error::data("there is only one column, and a table needs a feature and a class");
            let remedy =
                source.delimited().map(|_| Remedy::new("If the cells are separated", "separator"));
            return Err(remedy.into_iter().fold(error, Error::remedy));
        }
        return Requests::new(source, options);
    };
    let target = options.target.as_ref().unwrap_or(&model.schema().target);
    if options.target.is_none() && source.header.find(target).is_empty() {
        return Err(Error::data(format!(
            "the file lacks the model's class column, {}",
            quoted(target)
        ))
        .remedy(Remedy::new("If it has another name here", "target")));
    }
    let (target, group, time) = (Some(target.clone()), options.group.clone(), options.time.clone());
    let mut requests =
        Requests::new(source, &ReadOptions { target, group, time, ..ReadOptions::default() })?;
    let features =
        requests.columns.iter_mut().filter(|request| matches!(request, Request::Feature(_)));
    features.for_each(|request| *request = Request::Role(Role::Ignored));
    Ok(requests)
}

/// The classes, and a label for every row of the file.
fn read_labels<'a>(
    source: &'a Source,
    requests: &Requests,
    cells: &mut [Cells<'a>],
    purpose: Purpose,
    remarks: &mut Vec<Notice>,
) -> Result<(Vec<String>, Vec<Code>)> {
    let all = Rows::new(source, None);
    let mut column = Interpreter::new(all, requests.target);
    let words = column.words(std::mem::take(&mut cells[requests.target]));
    if let Some((id, _)) = words.present().find(|&(_, text)| text == column.name) {
        all.check_not_header(words.first_row(id))?;
    }
    if words.ids().next_back().is_some_and(|last| !words.is_missing(last, &source.locale)) {
        all.check_not_totals(source.rows() - 1)?;
    }
    if let Purpose::Test(model) = purpose {
        let classes = &model.schema().classes;
        return Ok((classes.clone(), column.known_classes(&words, classes)?));
    }
    let rivals = Rivals { source, requests: &requests.columns, cells };
    let is_open = requests.is_guessed && !requests.is_vouched;
    let read = column.classes(&words, requests.is_vouched);
    let (classes, labels) =
        read.map_err(|error| if is_open { rivals.suggest(error) } else { error })?;
    if is_open {
        remarks.extend(rivals.weigh(requests.target, classes.len())?);
    }
    remarks.append(&mut column.notices);
    Ok((classes, labels))
}

/// Drops the labels of the rows that have no class or no weight, and if there were any, returns the
/// rows that are left.
fn keep_rows(
    source: &Source,
    labels: &mut Vec<Code>,
    notices: &mut Vec<Notice>,
) -> Option<Vec<u32>> {
    let weights = source.weights();
    let has_no_class = |row: usize| labels[row] == MISSING;
    let has_no_weight = |row: usize| weights.is_some_and(|weights| weights[row] == 0.0);
    if !labels.contains(&MISSING) && !weights.is_some_and(|weights| weights.contains(&0.0)) {
        return None;
    }
    let reasons: [(_, _, &dyn Fn(usize) -> bool); 2] = [
        ("rows-without-class", "without a class", &has_no_class),
        ("rows-without-weight", "with a weight of 0", &has_no_weight),
    ];
    for (kind, which, is_left_out) in reasons {
        let mut left_out = (0..labels.len()).filter(|&row| is_left_out(row));
        let Some(first) = left_out.next() else { continue };
        let (rows, place) = (counted(1 + left_out.count(), "row"), source.place(first));
        notices.push(Notice::new(kind, format!("Left out {rows} {which}, the first on {place}.")));
    }
    let kept = (0..labels.len()).filter(|&row| !has_no_class(row) && !has_no_weight(row));
    let kept: Vec<u32> = kept.map(|row| row as u32).collect();
    *labels = gather(labels, &kept);
    Some(kept)
}

type Features = Vec<(Feature, Column)>;

fn read_features<'a>(
    rows: Rows<'a>,
    requests: &[Request],
    cells: Vec<Cells<'a>>,
    survey: bool,
    remarks: &mut Vec<Notice>,
) -> Result<(Features, Vec<FileColumn>)> {
    let columns_per_job = 1 + 20_000 / rows.source.rows();
    let read =
        cells.into_par_iter().enumerate().with_min_len(columns_per_job).map(|(at, cells)| {
            let mut column = Interpreter::new(rows, at);
            let content = match requests[at] {
                Request::Feature(wish) => Some(column.feature(cells, wish, survey)?),
                Request::Role(Role::Aside(reason)) => Some(column.set_aside(reason, false)),
                Request::Role(_) => None,
            };
            Ok((content, column))
        });
    let read = Error::gather(read.collect::<Vec<_>>())?;
    let has_feature = read
        .iter()
        .any(|(content, _)| matches!(content, Some(Content::Numeric(_) | Content::Nominal(..))));
    let (mut features, mut columns) = (Vec::new(), Vec::new());
    for (content, mut column) in read {
        let mut add = |kind, cells| {
            features.push((Feature { name: column.name.to_owned(), kind }, cells));
            Role::Feature(features.len() - 1)
        };
        let role = match content {
            Some(Content::Nominal(names, codes)) => {
                add(Kind::Nominal(names), Column::Nominal(codes))
            }
            Some(Content::Numeric(values)) => add(Kind::Numeric, Column::Numeric(values)),
            Some(Content::Counter(values)) if !has_feature && column.hint() == Hint::None => {
                let text = format!(
                    "Kept the column {}, though it may only count the rows, as there is no other.",
                    quoted(column.name)
                );
                remarks.push(Notice::new("row-counter-kept", text));
                add(Kind::Numeric, Column::Numeric(values))
            }
            Some(Content::Counter(_)) => {
                column.set_aside(Aside::RowNumber, false);
                Role::Aside(Aside::RowNumber)
            }
            Some(Content::Aside(reason)) => Role::Aside(reason),
            None => Role::Ignored,
        };
        remarks.append(&mut column.notices);
        columns.push(FileColumn { name: column.name.to_owned(), role, style: column.style });
    }
    if features.is_empty() {
        return Err(no_features(&columns, remarks));
    }
    Ok((features, columns))
}

/// The error for a table without features, with the remedies that would keep its columns in.
fn no_features(columns: &[FileColumn], remarks: &[Notice]) -> Error {
    let mut aside = columns.iter().filter(|column| matches!(column.role, Role::Aside(_)));
    let Some(FileColumn { role: Role::Aside(reason), name, .. }) = aside.next() else {
        return Error::usage("the options leave no column to learn from");
    };
    let error = Error::data(format!(
        "no column is left to learn from: {} is set aside, as {reason}",
        quoted(name)
    ));
    let others = listed(aside.map(|column| column.name.as_str()));
    let error =
        if others.is_empty() { error } else { error.advise(format!("also set aside: {others}")) };
    let remedies = remarks
        .iter()
        .filter(|notice| notice.kind == "column-set-aside")
        .flat_map(|notice| &notice.remedies);
    remedies.cloned().fold(error, Error::remedy)
}
