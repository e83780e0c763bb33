//! Writes a record batch, a Parquet file or an Arrow IPC file.

#[cfg(feature = "parquet")]
use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, Float64Array, RecordBatch, UInt32Array};
use arrow_schema::{ArrowError, Field as ArrowField, Metadata, Schema};
use arrow_select::concat::concat;
use arrow_select::take::take;
use rayon::prelude::*;

use super::arrays::{self, array_in, array_of};
use super::field::{Field, FieldKind, Fill};
use super::output::Output;
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::locale::Locale;
use crate::read::arrow::{Batches, values};
use crate::read::collect::collect;
use crate::read::columns::{Cells, Plan};
use crate::read::source::Body;
use crate::read::words::Words;

#[cfg(feature = "parquet")]
pub(super) fn write_parquet(output: &Output, sink: &mut (dyn Write + Send)) -> io::Result<()> {
    use parquet::{arrow::ArrowWriter, basic::Compression, file::properties::WriterProperties};

    let (batch, snappy) =
        (batch(output)?, WriterProperties::builder().set_compression(Compression::SNAPPY));
    let mut writer = ArrowWriter::try_new(sink, batch.schema(), Some(snappy.build()))?;
    writer.write(&batch)?;
    Ok(writer.close().map(drop)?)
}

#[cfg(feature = "parquet")]
pub(super) fn write_ipc(output: &Output, sink: &mut dyn Write) -> io::Result<()> {
    let batch = batch(output)?;
    let written = arrow_ipc::writer::FileWriter::try_new(sink, &batch.schema())
        .and_then(|mut writer| writer.write(&batch).and_then(|()| writer.finish()));
    Ok(written.map_err(failed)?)
}

fn failed(error: ArrowError) -> Error {
    if let ArrowError::IoError(_, error) = error {
        error.into()
    } else {
        std::io::Error::other(error).into()
    }
}

pub(crate) fn batch(output: &Output) -> Result<RecordBatch> {
    let batches = output.source.and_then(|source| {
        if let Body::Arrow(batches) = &source.body { Some(batches) } else { None }
    });
    let (mut fields, mut arrays, mut metadata) = (Vec::new(), Vec::new(), Metadata::default());
    if let Some(batches) = batches {
        batches.whole()?;
        let own = output
            .own
            .par_iter()
            .enumerate()
            .map(|(at, field)| from_arrow(output, batches, at, field));
        arrays = own.collect::<Result<_>>()?;
        let retyped = |(field, array): (&Arc<ArrowField>, &ArrayRef)| {
            let is_nullable = field.is_nullable() || array.null_count() > 0;
            (**field).clone().with_data_type(array.data_type().clone()).with_nullable(is_nullable)
        };
        fields = batches.schema.fields().iter().zip(&arrays).map(retyped).collect();
        metadata = pandas_metadata(&batches.schema, &fields);
    }
    for (field, array) in output.fields().skip(arrays.len()).zip(from_cells(output, arrays.len())?)
    {
        // A column of row labels takes the name by which pandas knows one.
        let name =
            if field.heading.is_empty() && fields.is_empty() { "Unnamed: 0" } else { &field.name };
        fields.push(ArrowField::new(name, array.data_type().clone(), true));
        arrays.push(array);
    }
    RecordBatch::try_new(Schema::new_with_metadata(fields, metadata).into(), arrays).map_err(failed)
}

/// The old schema's metadata, less what pandas says of the columns whose types have changed.
fn pandas_metadata(old: &Schema, fields: &[ArrowField]) -> Metadata {
    let mut metadata = old.metadata.clone();
    if let Some(mut pandas) =
        metadata.get("pandas").and_then(|json| json.parse::<serde_json::Value>().ok())
        && let Some(columns) = pandas.get_mut("columns").and_then(serde_json::Value::as_array_mut)
    {
        for (old, _) in
            old.fields().iter().zip(fields).filter(|(old, new)| old.data_type() != new.data_type())
        {
            columns.retain(|column| column["field_name"] != **old.name());
        }
        metadata.insert("pandas", pandas.to_string());
    }
    metadata
}

/// The source's column at `at`. Its real rows, and its new ones where they can, are taken from the
/// source's own array, so that any type stays as it is.
fn from_arrow(output: &Output, batches: &Batches, at: usize, field: &Field) -> Result<ArrayRef> {
    let parts: Vec<&dyn Array> =
        batches.whole()?.iter().map(|(_, batch)| &**batch.column(at)).collect();
    let whole = concat(&parts).map_err(failed)?;
    let take_with = |source_of: &dyn Fn(usize) -> Option<u32>| {
        let rows: UInt32Array = output
            .copied
            .iter()
            .copied()
            .map(Some)
            .chain((0..output.parents.len()).map(source_of))
            .collect();
        take(&whole, &rows, None).map_err(failed)
    };
    match &field.fill {
        Fill::Inherited => return take_with(&|made| Some(output.parents[made])),
        Fill::Codes { codes, examples, .. } => {
            return take_with(&|made| *examples.get(usize::from(codes[made]))?);
        }
        Fill::Constant(cell) if *cell == Cell::MISSING => return take_with(&|_| None),
        _ => {}
    }
    let real = take(&whole, &UInt32Array::from(output.copied.to_vec()), None).map_err(failed)?;
    let made = || (0..output.parents.len()).map(|made| field.filled(made));
    if let Some(new) = array_in(whole.data_type(), made()) {
        return concat(&[&real, &new]).map_err(failed);
    }
    let all = (0..real.len()).map(|row| values::cell(&real, row)).chain(made());
    let all = all.map(|cell| field.typed(cell, &output.locale));
    Ok(match field.kind {
        FieldKind::Number => {
            Arc::new(all.map(|cell| cell.value()?.number()).collect::<Float64Array>())
        }
        _ => array_of(&all.collect::<Vec<_>>()),
    })
}

/// The fields from `first` on, each in the type that its cells have.
fn from_cells(output: &Output, first: usize) -> Result<Vec<ArrayRef>> {
    let (fields, locale): (Vec<&Field>, _) =
        (output.fields().skip(first).collect(), &*output.locale);
    let reader = || {
        let (mut reader, fields) = (output.reader(), &fields);
        move |row, cells: &mut Vec<_>| {
            match first {
                0 => reader.read(row, cells)?,
                _ => cells.extend(fields.iter().map(|field| field.filled(row))),
            }
            for (cell, field) in cells.iter_mut().zip(fields) {
                *cell = field.typed(std::mem::replace(cell, Cell::MISSING), locale);
            }
            Ok(())
        }
    };
    // The cells are typed already, so no mark of the user's is to be looked for again.
    let as_is = Locale::plain();
    let plan = |field: &&Field| {
        if matches!(field.kind, FieldKind::Number) { Plan::Numbers } else { Plan::Words }
    };
    let columns =
        collect(output.rows(), &fields.iter().map(plan).collect::<Vec<_>>(), &as_is, reader)?;
    let array = |((cells, field), at): ((Cells, &&Field), usize)| match cells {
        Cells::Skipped => Err(Error::data("a row without a class has text in this numeric column")
            .in_column(&field.name)),
        Cells::Numbers(values, _) => {
            let is_score = at >= output.own.len() && matches!(field.fill, Fill::Numbers(_));
            Ok(arrays::numbers(values, !is_score))
        }
        Cells::Words(column) => {
            let is_category = matches!(field.kind, FieldKind::Category(_));
            arrays::words(&Words::new(column, &as_is, None), is_category).map_err(failed)
        }
    };
    columns.into_par_iter().zip(&fields).zip(first..output.width()).map(array).collect()
}
