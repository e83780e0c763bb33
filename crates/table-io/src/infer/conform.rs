//! Reads a file's columns with the types, categories and measures that a model was trained on.

use nominal_core::text::{counted, listed, quoted};
use nominal_core::{Code, Column, Feature, Kind, MISSING, Model, Notice};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::interpreter::{Interpreter, as_missing, summarise};
use super::numbers::Because;
use super::rows::Rows;
use crate::categories::{Categories, Found};
use crate::error::{Error, Result};
use crate::read::columns::{Cells, Plan};
use crate::read::header::Header;
use crate::read::source::Source;
use crate::read::words::{Entry, Words};
use crate::role::{FileColumn, Role, Style};

/// The model's features for the rows that are `kept`, and what became of each of the file's columns.
pub(crate) fn features(
    source: &Source,
    kept: Option<&[u32]>,
    model: &dyn Model,
    notices: &mut Vec<Notice>,
) -> Result<(Vec<Column>, Vec<FileColumn>)> {
    let (features, header) = (&model.schema().features, &source.header);
    let measure = |feature: &Feature| model.reading()?.measures.get(&feature.name);
    let (positions, mut plans) = (find_features(header, model)?, vec![Plan::Skip; header.width()]);
    for (feature, at) in features.iter().zip(&positions) {
        let is_plain = feature.is_numeric() && measure(feature).is_none();
        at.iter().for_each(|&at| plans[at] = if is_plain { Plan::Numbers } else { Plan::Words });
    }
    let (mut cells, rows) = (source.scan(&plans)?, Rows::new(source, kept));
    let take = |at: &Option<usize>| {
        at.map(|at| (Interpreter::new(rows, at), std::mem::take(&mut cells[at])))
    };
    let work: Vec<_> = positions.iter().map(take).collect();
    let read =
        work.into_par_iter().zip(features).map(|(found, feature)| match (found, &feature.kind) {
            (None, Kind::Numeric) => Ok((Column::Numeric(vec![f64::NAN; rows.real]), None)),
            (None, Kind::Nominal(_)) => Ok((Column::Nominal(vec![MISSING; rows.real]), None)),
            (Some((mut column, cells)), Kind::Numeric) => {
                let values = column.numbers(cells, Because::Trained(measure(feature)))?;
                Ok((Column::Numeric(values), Some(column)))
            }
            (Some((mut column, cells)), Kind::Nominal(names)) => {
                Ok((column.known_categories(cells, names), Some(column)))
            }
        });
    let (table, read): (Vec<_>, Vec<_>) =
        Error::gather(read.collect::<Vec<_>>())?.into_iter().unzip();

    let ignored = |name: &String| FileColumn {
        name: name.clone(),
        role: Role::Ignored,
        style: Style::plain(source.locale.decimal),
    };
    let (mut columns, mut remarks): (Vec<_>, _) =
        (header.names.iter().map(ignored).collect(), Vec::new());
    for (feature, column) in read.into_iter().enumerate() {
        let Some(Interpreter { index, style, notices, .. }) = column else { continue };
        (columns[index].role, columns[index].style) = (Role::Feature(feature), style);
        remarks.extend(notices);
    }
    summarise(remarks, notices);
    Ok((table, columns))
}

/// The position of each feature in the file. One that the model never reads may be absent.
fn find_features(header: &Header, model: &dyn Model) -> Result<Vec<Option<usize>>> {
    let features = &model.schema().features;
    let exact: FxHashMap<&String, usize> = header.names.iter().zip(0..).collect();
    let mut taken: FxHashSet<usize> =
        features.iter().filter_map(|feature| exact.get(&feature.name).copied()).collect();
    let find = |Feature { name, .. }: &Feature| {
        exact.get(name).copied().or_else(|| match header.find(name)[..] {
            [at] if taken.insert(at) => Some(at),
            _ => None,
        })
    };
    let positions: Vec<Option<usize>> = features.iter().map(find).collect();
    if !positions.contains(&None) {
        return Ok(positions);
    }
    // A file with none of the features is the wrong file, even for a model that reads none.
    let is_foreign = positions.iter().all(Option::is_none);
    let needs = features.iter().zip(&positions).zip(model.used_features());
    let absent = needs.filter(|((_, at), is_used)| at.is_none() && (*is_used || is_foreign));
    let absent: Vec<&str> = absent.map(|((feature, _), _)| feature.name.as_str()).collect();
    if absent.is_empty() {
        return Ok(positions);
    }
    let (count, absent) = (counted(absent.len(), "column"), listed(absent));
    Err(Error::data(format!("the file lacks {count} that the model needs: {absent}"))
        .advise(format!("its columns are {}", listed(header.names.iter().map(String::as_str)))))
}

impl<'a> Interpreter<'a> {
    /// Each entry's code among `names`, and the entries that are none of them.
    fn look_up<'w>(&self, words: &'w Words, names: &[String]) -> (Vec<Code>, Vec<Entry<'w>>) {
        let categories = Categories::new(names, self.locale.case);
        let (mut codes, mut unseen) = (vec![MISSING; words.texts.len()], Vec::new());
        for (id, text) in words.present().filter(|&(id, _)| !words.is_missing(id, self.locale)) {
            match categories.find(text) {
                Found::Known(code) => codes[id] = code,
                Found::Missing => {}
                Found::Unseen => unseen.push((id, text)),
            }
        }
        (codes, unseen)
    }

    fn known_categories(&mut self, cells: Cells<'a>, names: &[String]) -> Column {
        let words = self.words(cells);
        let (codes, unseen) = self.look_up(&words, names);
        if !unseen.is_empty() {
            let (cells, name) = (counted(words.cells(&unseen), "cell"), quoted(self.name));
            let unseen = listed(unseen.iter().map(|&(_, text)| text));
            let text = format!(
                "Read {cells} with an unseen category as missing in the column {name}: {unseen}."
            );
            self.notices.push(Notice::new("unseen-category", text));
        }
        Column::Nominal(words.spread(&codes))
    }

    /// Each row's label among a model's `classes`, or [`MISSING`] for a row without a class.
    pub(super) fn known_classes(&self, words: &Words, classes: &[String]) -> Result<Vec<Code>> {
        let (codes, unseen) = self.look_up(words, classes);
        let Some(&(id, text)) = unseen.first() else { return Ok(words.spread(&codes)) };
        let cause = format!(
            "is not one of the model's classes, which are {}",
            listed(classes.iter().map(String::as_str))
        );
        Err(self.fault(words, id, &cause).remedy(as_missing(text)))
    }
}
