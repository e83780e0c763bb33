use std::path::Path;

use nominal_core::{Code, Column, Model, Notice, Schema, Scores};

use crate::error::Result;
use crate::infer::conform;
use crate::options::ReadOptions;
use crate::read::source::{Input, Source};
use crate::role::FileColumn;
use crate::write::predictions::{self, Predictions};
use crate::write::save::save;

/// Rows to predict, read with a model's types and categories, and as its training table was read.
///
/// Columns are matched by name, in any order. Others, such as the class, are only carried along, and
/// a feature that the model never reads may be absent.
#[derive(Debug)]
pub struct Unlabelled {
    source: Source,
    schema: Schema,
    file_columns: Vec<FileColumn>,
    columns: Vec<Column>,
    notices: Vec<Notice>,
}

impl Unlabelled {
    /// Reads `path`, or standard input for `-`. The options that name columns play no part. The
    /// others overrule the model's [`Model::reading`], or add to its missing marks.
    pub fn read(path: &Path, model: &dyn Model, options: &ReadOptions) -> Result<Unlabelled> {
        Unlabelled::load(Input::File(path), model, options)
    }

    /// Like [`Unlabelled::read`], from record batches.
    #[cfg(feature = "arrow")]
    pub fn from_arrow(
        batches: &[arrow_array::RecordBatch],
        model: &dyn Model,
        options: &ReadOptions,
    ) -> Result<Unlabelled> {
        Unlabelled::load(Input::Arrow(batches), model, options)
    }

    fn load(input: Input, model: &dyn Model, options: &ReadOptions) -> Result<Unlabelled> {
        let (mut notices, locate) = (Vec::new(), |error| input.locate(error));
        let source = Source::open(input, options, model.reading(), &mut notices).map_err(locate)?;
        let (columns, file_columns) =
            conform::features(&source, None, model, &mut notices).map_err(locate)?;
        notices.extend(predictions::names_taken(&source.header.names, &model.schema().classes));
        Ok(Unlabelled { source, schema: model.schema().clone(), file_columns, columns, notices })
    }

    /// The features, in the schema's order and codes. An unseen category is a missing cell.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// What the user should hear about how the file was read.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// Writes the file's columns, `predicted`, `score_<class>` for each class, and `reason_1` and so
    /// on, to `out` or standard output. Where the file has one of those names, the new ones end in `_2`.
    ///
    /// `scores` and `predicted` are for all of the file's rows. `rows` picks the ones to write, from 0,
    /// and their order. Each of `reasons` is a column, with a text for every row that is written.
    pub fn write_predictions(
        &self,
        scores: &Scores,
        predicted: &[Code],
        rows: Option<&[u32]>,
        reasons: &[Vec<String>],
        out: Option<&Path>,
    ) -> Result<()> {
        let predictions = Predictions { scores, predicted, rows, reasons };
        save(&predictions.output(&self.source, &self.schema, &self.file_columns)?, out)
    }
}
