//! A file's rows, each with its predicted class, its scores and any reasons.

use std::borrow::Cow;

use nominal_core::text::quoted;
use nominal_core::{Code, Notice, Schema, Scores, gather};
use rustc_hash::FxHashSet;

use super::field::{Field, FieldKind, Fill};
use super::output::Output;
use crate::error::{Error, Result};
use crate::read::source::Source;
use crate::role::{FileColumn, PREDICTED, REASON, SCORE, Style};

/// The arguments of [`Unlabelled::write_predictions`](crate::Unlabelled::write_predictions).
#[derive(Clone, Copy)]
pub(crate) struct Predictions<'a> {
    pub(crate) scores: &'a Scores,
    pub(crate) predicted: &'a [Code],
    pub(crate) rows: Option<&'a [u32]>,
    pub(crate) reasons: &'a [Vec<String>],
}

impl<'a> Predictions<'a> {
    pub(crate) fn output(
        &self,
        source: &'a Source,
        schema: &'a Schema,
        columns: &'a [FileColumn],
    ) -> Result<Output<'a>> {
        let (Predictions { scores, predicted, reasons, .. }, classes, all) =
            (*self, &schema.classes, source.rows());
        let rows: Cow<[u32]> = self.rows.map_or_else(|| (0..all as u32).collect(), Cow::from);
        if (scores.rows(), predicted.len(), scores.classes()) != (all, all, classes.len())
            || rows.iter().any(|&row| row as usize >= all)
            || reasons.iter().any(|column| column.len() != rows.len())
        {
            return Err(Error::data("the predictions are not for the rows of this file"));
        }
        let field = |(at, column): (usize, &'a FileColumn)| {
            Field::of(source, at, column, column.feature(schema))
        };
        let mut own: Vec<Field> = columns.iter().enumerate().map(field).collect();
        if let [target] = source.header.find(&schema.target)[..] {
            own[target].kind = FieldKind::Category(classes);
        }

        let mut parts =
            vec![(FieldKind::Category(classes), Fill::codes(gather(predicted, &rows), classes))];
        let scores_of =
            |class: usize| rows.iter().map(|&row| scores.row(row as usize)[class]).collect();
        parts.extend(
            (0..classes.len()).map(|class| (FieldKind::Number, Fill::Numbers(scores_of(class)))),
        );
        parts.extend(reasons.iter().map(|texts| (FieldKind::Carried, Fill::Composed(texts))));
        let (taken, plain) = (&source.header.names, plain_names(classes));
        let reason_names: Vec<String> =
            (1..=reasons.len()).map(|number| format!("{REASON}{number}")).collect();
        let number = free_number(taken, &plain, 1);
        let reason_names = numbered(&reason_names, free_number(taken, &reason_names, number));
        let names = numbered(&plain, number).chain(reason_names);
        let style = Style::plain(source.locale.decimal);
        let field = |(name, (kind, fill))| Field::new(name, kind, style.clone(), fill);
        let mut added: Vec<Field> = names.zip(parts).map(field).collect();
        added[0].is_untyped = true;
        let locale = Cow::Borrowed(&source.locale);
        Ok(Output {
            source: Some(source),
            locale,
            own,
            added,
            copied: rows,
            parents: Cow::default(),
            made_weights: None,
        })
    }
}

/// A notice if the new columns cannot have their plain names.
pub(crate) fn names_taken(taken: &[String], classes: &[String]) -> Option<Notice> {
    let plain = plain_names(classes);
    let clash = quoted(plain.iter().find(|name| taken.contains(name))?);
    let first = quoted(&numbered(&plain, free_number(taken, &plain, 1)).next()?);
    let text =
        format!("The file has a column {clash} already, so the new ones start with {first}.");
    Some(Notice::new("names-taken", text))
}

fn plain_names(classes: &[String]) -> Vec<String> {
    let scores = classes.iter().map(|class| format!("{SCORE}{class}"));
    [PREDICTED.to_owned()].into_iter().chain(scores).collect()
}

/// `names` as they are for the number 1, and otherwise with an ending such as `_2`.
fn numbered(names: &[String], number: usize) -> impl Iterator<Item = String> {
    names
        .iter()
        .map(move |name| if number == 1 { name.clone() } else { format!("{name}_{number}") })
}

/// The lowest number, from `first`, with which none of `names` is taken.
fn free_number(taken: &[String], names: &[String], first: usize) -> usize {
    let taken: FxHashSet<&String> = taken.iter().collect();
    let is_free = |&number: &usize| !numbered(names, number).any(|name| taken.contains(&name));
    (first..).find(is_free).expect("the file has only so many names")
}
