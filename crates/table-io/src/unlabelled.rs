use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::infer::{self, Interpreter, Rows, Topic, find_name};
use super::read::{Cells, Plan, RowIndex, Source, scan};
use super::spelling::{Categories, Found};
use super::{Decimal, Error, ReadOptions, Result, write};
use nominal_core::text::{counted, listed, quoted};
use nominal_core::{Code, Column, Feature, Kind, MISSING, Notice, Schema, Scores};

/// Rows to predict, read with the types and categories of a model's [`Schema`].
///
/// Columns are matched by name, in any order. Others, such as the class, are only carried along.
#[derive(Debug)]
pub struct Unlabelled {
    pub(super) source: Source,
    pub(super) index: RowIndex,
    pub(super) schema: Schema,
    /// For each feature, its position in the file and its decimal mark.
    pub(super) places: Vec<(usize, Decimal)>,
    /// The names of the prediction and score columns.
    pub(super) added: Vec<String>,
    columns: Vec<Column>,
    notices: Vec<Notice>,
}

impl Unlabelled {
    /// Reads `path`, or standard input for `-`. The options that name columns play no part.
    pub fn read(path: &Path, schema: &Schema, options: &ReadOptions) -> Result<Unlabelled> {
        Unlabelled::load(path, schema, options).map_err(|error| error.in_file(path))
    }

    /// The features, in the schema's order and codes. An unseen category is a missing cell.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// What the user should hear about how the file was read.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// Writes the file's columns, `predicted`, and `score_<class>` for each class, to `out` or
    /// standard output. Where the file has one of those names, the new ones all end in `_2`.
    pub fn write_predictions(
        &self,
        scores: &Scores,
        predicted: &[Code],
        out: Option<&Path>,
    ) -> Result<()> {
        write::predictions(self, scores, predicted, out)
    }

    fn load(path: &Path, schema: &Schema, options: &ReadOptions) -> Result<Unlabelled> {
        let mut notices = Vec::new();
        let source = Source::open(path, options, &mut notices)?;
        let positions = find_features(&source.names, schema)?;
        let mut plans = vec![Plan::Skip; source.width()];
        for (feature, &at) in schema.features.iter().zip(&positions) {
            plans[at] = if feature.is_numeric() { Plan::Numbers } else { Plan::Words };
        }
        let (index, mut cells) = scan(&source, &plans)?;
        let rows = Rows::all(&source, &index);
        let take = |&at: &usize| (Interpreter::new(rows, at), std::mem::take(&mut cells[at]));
        let work: Vec<_> = positions.iter().map(take).collect();
        let read =
            work.into_par_iter().zip(&schema.features).map(|((mut column, cells), feature)| {
                read_feature(&mut column, cells, feature, &source)
                    .map(|read| (read, column.remarks))
            });
        let (mut columns, mut places, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
        for (read, at) in read.collect::<Vec<_>>().into_iter().zip(positions) {
            let ((column, decimal), mut more) = read?;
            columns.push(column);
            places.push((at, decimal));
            remarks.append(&mut more);
        }
        infer::summarise(remarks, &mut notices);
        let added = added_names(&source.names, &schema.classes, &mut notices);
        Ok(Unlabelled { source, index, schema: schema.clone(), places, added, columns, notices })
    }
}

/// The position of each feature among `names`.
fn find_features(names: &[String], schema: &Schema) -> Result<Vec<usize>> {
    let exact: FxHashMap<&String, usize> = names.iter().zip(0..).collect();
    let mut taken: FxHashSet<usize> =
        schema.features.iter().filter_map(|feature| exact.get(&feature.name).copied()).collect();
    let (mut positions, mut absent) = (Vec::new(), Vec::new());
    for Feature { name, .. } in &schema.features {
        let loose = || match find_name(names, name)[..] {
            [at] if taken.insert(at) => Some(at),
            _ => None,
        };
        match exact.get(name).copied().or_else(loose) {
            Some(at) => positions.push(at),
            None => absent.push(name.as_str()),
        }
    }
    if absent.is_empty() {
        return Ok(positions);
    }
    let (count, absent) = (counted(absent.len(), "column"), listed(absent));
    Err(Error::data(format!("the file lacks {count} that the model needs: {absent}"))
        .advise(format!("its columns are {}", listed(names.iter().map(String::as_str)))))
}

fn read_feature<'a>(
    column: &mut Interpreter<'a>,
    cells: Cells<'a>,
    feature: &Feature,
    source: &Source,
) -> Result<(Column, Decimal)> {
    let Kind::Nominal(names) = &feature.kind else {
        return column.numbers(cells).map(|(values, decimal)| (Column::Numeric(values), decimal));
    };
    let (words, categories) = (column.words(cells), Categories::new(names, &source.spelling));
    let (mut codes, mut unseen, mut count) = (vec![MISSING; words.texts.len()], Vec::new(), 0);
    for (id, text) in words.present() {
        match categories.find(text) {
            Found::Known(code) => codes[id] = code,
            Found::Missing => {}
            Found::Unseen => {
                unseen.push(text);
                count += words.counts[id];
            }
        }
    }
    if count > 0 {
        let (cells, name, unseen) = (counted(count, "cell"), quoted(&feature.name), listed(unseen));
        let notice = format!(
            "Read {cells} with an unseen category as missing in the column {name}: {unseen}."
        );
        column.remarks.push((Topic::Unseen, notice));
    }
    Ok((Column::Nominal(words.spread(&codes)), source.spelling.decimal))
}

/// Names for the new columns that clash with none of the file's.
fn added_names(names: &[String], classes: &[String], notices: &mut Vec<Notice>) -> Vec<String> {
    let taken: FxHashSet<&String> = names.iter().collect();
    let scores = classes.iter().map(|class| format!("score_{class}"));
    let plain: Vec<String> = ["predicted".to_owned()].into_iter().chain(scores).collect();
    let Some(clash) = plain.iter().find(|name| taken.contains(name)) else { return plain };
    let numbered =
        (2..).map(|number| plain.iter().map(|name| format!("{name}_{number}")).collect());
    let is_free = |added: &Vec<String>| !added.iter().any(|name| taken.contains(name));
    let added = numbered.into_iter().find(is_free).expect("the file has only so many names");
    let (clash, first) = (quoted(clash), quoted(&added[0]));
    notices.push(Notice::new(
        "names-taken",
        format!("The file has a column {clash} already, so the new ones start with {first}."),
    ));
    added
}
