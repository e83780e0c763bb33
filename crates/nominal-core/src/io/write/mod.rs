//! From rows to files.
//!
//! Rows are always rendered as delimited text in the input's own dialect. That is the output
//! itself for CSV, and the other formats are translated from it.

mod arff;
mod file;
mod output;
mod rows;
#[cfg(feature = "xlsx")]
mod workbook;

pub use file::{check_output, write_file};
pub use rows::write_table;
pub(super) use rows::{predictions, resampled};

use super::Decimal;

/// Writes cells of delimited text, in quotes where they need them.
pub(super) struct Quoter(csv_core::Writer);

impl Quoter {
    pub(super) fn new(separator: u8) -> Quoter {
        Quoter(csv_core::WriterBuilder::new().delimiter(separator).build())
    }

    /// Appends a cell and a separator.
    #[inline]
    pub(super) fn push_cell(&self, out: &mut Vec<u8>, text: &str) {
        let text = text.as_bytes();
        if self.0.should_quote(text) {
            out.push(b'"');
            let start = out.len();
            out.resize(start + 2 * text.len(), 0);
            let (_, _, written) = csv_core::quote(text, &mut out[start..], b'"', b'\\', true);
            out.truncate(start + written);
            out.push(b'"');
        } else {
            out.extend_from_slice(text);
        }
        out.push(self.0.get_delimiter());
    }

    /// Appends a number and a separator.
    #[inline]
    fn push_number(&self, out: &mut Vec<u8>, value: f64, decimal: Decimal) {
        let mut buffer = zmij::Buffer::new();
        let (text, separator) = (decimal.format(value, &mut buffer), self.0.get_delimiter());
        // Looking through every number for a separator that cannot be there takes a while.
        if decimal == Decimal::Point && matches!(separator, b',' | b';' | b'\t' | b'|') {
            out.extend_from_slice(text.as_bytes());
            out.push(separator);
        } else {
            self.push_cell(out, &text);
        }
    }

    fn push_row(&self, out: &mut Vec<u8>, texts: impl Iterator<Item: AsRef<str>>) {
        texts.for_each(|text| self.push_cell(out, text.as_ref()));
        end_row(out);
    }
}

/// Turns the separator after a row's last cell into a line end.
fn end_row(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}
