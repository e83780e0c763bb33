//! From rows to files.
//!
//! Rows are always rendered as delimited text in the input's own dialect. That is the output
//! itself for CSV, and the other formats are translated from it.

mod arff;
mod file;
mod maker;
mod output;
mod predictions;
mod resampled;
mod table;
#[cfg(feature = "xlsx")]
mod workbook;

pub use file::{check_output, write_file};
pub(super) use predictions::predictions;
pub(super) use resampled::resampled;
pub use table::write_table;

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

    /// Appends text that is spelled for this separator already, and a separator.
    #[inline]
    fn push_verbatim(&self, out: &mut Vec<u8>, text: &[u8]) {
        out.extend_from_slice(text);
        out.push(self.0.get_delimiter());
    }

    /// Appends a number from [`zmij`] and a separator.
    #[inline]
    fn push_number(&self, out: &mut Vec<u8>, digits: &str, decimal: Decimal) {
        let text = decimal.respell(digits);
        // Looking through every number for a separator that cannot be there takes a while.
        if decimal == Decimal::Point && matches!(self.0.get_delimiter(), b',' | b';' | b'\t' | b'|')
        {
            self.push_verbatim(out, text.as_bytes());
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
