//! The choice of the format that a table goes out in.

use std::path::Path;

use super::file::{stem_and_extension, write_file};
use super::output::Output;
use super::{arff, delimited};
use crate::error::{Error, Result};

/// Writes in the format that the extension of `out` names.
pub(crate) fn save(output: &Output, out: Option<&Path>) -> Result<()> {
    let (stem, extension) = out.map(stem_and_extension).unwrap_or_default();
    let text = output.source.and_then(|source| source.delimited());
    let own_separator = text.map_or(b',', |text| text.separator);
    if !matches!(&*extension, "parquet" | "arrow" | "feather" | "ipc") {
        output.check_flat()?;
    }
    write_file(out, |sink| match &*extension {
        "arff" => arff::write(output, &stem, sink),
        #[cfg(feature = "xlsx")]
        "xlsx" => super::workbook::write(output, sink),
        #[cfg(not(feature = "xlsx"))]
        "xlsx" => Err(Error::needs_feature("xlsx").into()),
        #[cfg(feature = "parquet")]
        "parquet" => super::arrow::write_parquet(output, sink),
        #[cfg(feature = "parquet")]
        "arrow" | "feather" | "ipc" => super::arrow::write_ipc(output, sink),
        #[cfg(not(feature = "parquet"))]
        "parquet" | "arrow" | "feather" | "ipc" => Err(Error::needs_feature("parquet").into()),
        "json" | "html" => {
            Err(Error::data("tables are written as .csv, .tsv, .arff, .xlsx, .parquet or .arrow")
                .into())
        }
        "tsv" | "tab" => delimited::write(output, b'\t', true, sink),
        "csv" if text.is_some_and(|text| text.is_named_tsv) => {
            delimited::write(output, b',', true, sink)
        }
        other => delimited::write(output, own_separator, !other.is_empty(), sink),
    })
}
