//! Tables and paragraphs for a terminal.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, Width};
use nominal_core::TextTable;
use nominal_core::text::plain;

/// Text is laid out for this many columns.
pub const WIDTH: usize = 100;

/// `text` as a paragraph, with each line after the first indented by `indent`.
pub fn paragraph(text: &str, indent: &str) -> String {
    let options = textwrap::Options::new(WIDTH).subsequent_indent(indent).break_words(false);
    textwrap::fill(&plain(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

/// The title, then the table with its numbers aligned right, ending in a line break.
pub fn table(working: &TextTable) -> String {
    lay_out(working, None)
}

/// A table whose first column wraps, so that it fits [`WIDTH`].
pub(crate) fn fitted_table(working: &TextTable) -> String {
    lay_out(working, Some(WIDTH as u16))
}

fn lay_out(working: &TextTable, width: Option<u16>) -> String {
    let mut table = Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    table.set_header(working.header.iter().map(|cell| plain(cell)));
    table.add_rows(working.rows.iter().map(|row| row.iter().map(|cell| plain(cell))));
    if let Some(width) = width {
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
    }
    for (at, column) in table.column_iter_mut().enumerate() {
        let is_figure = |cell: &String| {
            matches!(&**cell, "" | "undef.") || cell.trim_matches(['<', '%']).parse::<f64>().is_ok()
        };
        if at > 0 && working.rows.iter().filter_map(|row| row.get(at)).all(is_figure) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        column.set_padding((if at == 0 { 0 } else { 2 }, 0));
        column.set_constraint(match at {
            0 => ColumnConstraint::LowerBoundary(Width::Fixed(0)),
            _ => ColumnConstraint::ContentWidth,
        });
    }
    let title =
        if working.title.is_empty() { String::new() } else { paragraph(&working.title, "") + "\n" };
    format!("{title}{}\n", table.trim_fmt())
}
