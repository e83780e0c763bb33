//! Writes cells of delimited text, in quotes where they need them.

use nominal_core::Decimal;

use crate::spelling::numbers::Notation;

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
    pub(super) fn push_verbatim(&self, out: &mut Vec<u8>, text: &[u8]) {
        out.extend_from_slice(text);
        out.push(self.0.get_delimiter());
    }

    /// Appends a number from [`zmij`] and a separator.
    #[inline]
    pub(super) fn push_number(&self, out: &mut Vec<u8>, digits: &str, decimal: Decimal) {
        let text = decimal.respell(digits);
        // Looking through every number for a separator that cannot be there takes a while.
        if decimal == Decimal::Point && matches!(self.0.get_delimiter(), b',' | b';' | b'\t' | b'|')
        {
            self.push_verbatim(out, text.as_bytes());
        } else {
            self.push_cell(out, &text);
        }
    }

    /// Appends text of our own and a separator. An apostrophe keeps it from being a formula.
    pub(super) fn push_composed(&self, out: &mut Vec<u8>, text: &str) {
        if text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']) {
            self.push_cell(out, &format!("'{text}"));
        } else {
            self.push_cell(out, text);
        }
    }

    pub(super) fn separator(&self) -> u8 {
        self.0.get_delimiter()
    }
}

/// Turns the separator after a row's last cell into a line end.
pub(super) fn end_row(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}
