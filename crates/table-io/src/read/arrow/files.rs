//! Parquet and Arrow IPC files.

use std::io::Cursor;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{DataType, FieldRef, Schema, SchemaRef};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};

use super::values::is_text;
use crate::error::{Error, Result};
use crate::limits::{check_memory, check_size};
use crate::read::bytes::Bytes;

/// Reads Arrow's file format, which is also Feather's, or its stream format.
pub(super) fn read_ipc(bytes: &[u8]) -> Result<Vec<RecordBatch>> {
    const EXPECTED: &str = "a readable Arrow file";
    // The library panics at some damaged footers.
    let batches = std::panic::catch_unwind(|| {
        if bytes.starts_with(b"ARROW1") {
            FileReader::try_new(Cursor::new(bytes), None).and_then(Iterator::collect)
        } else {
            StreamReader::try_new(bytes, None).and_then(Iterator::collect)
        }
    });
    batches
        .map_err(|_| Error::damaged(EXPECTED, "its lengths are wrong"))?
        .map_err(|error| Error::damaged(EXPECTED, error))
}

#[derive(Debug)]
pub(super) struct Parquet {
    bytes: bytes::Bytes,
    metadata: ArrowReaderMetadata,
    /// The same, with text as dictionaries. Files store most text so, and it then need not be spelled
    /// out for every row.
    coded: ArrowReaderMetadata,
}

fn damaged(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::damaged("a readable Parquet file", error)
}

impl Parquet {
    pub(super) fn open(bytes: Bytes) -> Result<Parquet> {
        let bytes = bytes::Bytes::from_owner(bytes);
        let metadata =
            ArrowReaderMetadata::load(&bytes, ArrowReaderOptions::new()).map_err(damaged)?;
        let code = |field: &FieldRef| {
            let coded = DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into());
            if is_text(field.data_type()) {
                Arc::new((**field).clone().with_data_type(coded))
            } else {
                field.clone()
            }
        };
        let schema = Schema::new(metadata.schema().fields().iter().map(code).collect::<Vec<_>>());
        let options = ArrowReaderOptions::new().with_schema(schema.into());
        let coded =
            ArrowReaderMetadata::try_new(metadata.metadata().clone(), options).map_err(damaged)?;
        let file = Parquet { bytes, metadata, coded };
        check_size(file.size(), "the decompressed file")?;
        Ok(file)
    }

    pub(super) fn schema(&self) -> SchemaRef {
        self.metadata.schema().clone()
    }

    pub(super) fn rows(&self) -> usize {
        usize::try_from(self.metadata.metadata().file_metadata().num_rows()).unwrap_or(0)
    }

    /// Its size once decompressed.
    fn size(&self) -> u64 {
        let groups = self.metadata.metadata().row_groups().iter();
        groups.map(|group| group.total_byte_size().unsigned_abs()).fold(0, u64::saturating_add)
    }

    /// Decodes one column, `length` rows at a time.
    pub(super) fn column(
        &self,
        column: usize,
        length: usize,
    ) -> Result<impl Iterator<Item = Result<ArrayRef>>> {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(
            self.bytes.clone(),
            self.coded.clone(),
        );
        let only = ProjectionMask::roots(builder.parquet_schema(), [column]);
        let reader =
            builder.with_projection(only).with_batch_size(length).build().map_err(damaged)?;
        Ok(reader.map(|batch| Ok(batch.map_err(damaged)?.column(0).clone())))
    }

    /// Decodes every column, in its own type.
    pub(super) fn batches(&self) -> Result<Vec<RecordBatch>> {
        let cells = self.rows() as u64 * self.schema().fields().len() as u64;
        check_memory(self.size().max(cells * size_of::<f64>() as u64), "the decoded file")?;
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(
            self.bytes.clone(),
            self.metadata.clone(),
        );
        let reader = builder.with_batch_size(1 << 20).build().map_err(damaged)?;
        reader.collect::<Result<_, _>>().map_err(damaged)
    }
}
