//! Tables in LaTeX that need no package.

use nominal_core::TextTable;
use nominal_core::text::plain;

use crate::matrix::{Matrix, friedman};

/// `text` as LaTeX that prints it.
pub(super) fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for character in plain(text).chars() {
        // Two of these in a row would be set as one other sign, such as a dash.
        if "-'`,".contains(character) && latex.ends_with([character, '!', '?']) {
            latex += "{}";
        }
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', character]),
            '\\' => latex += r"\textbackslash{}",
            '^' => latex += r"\textasciicircum{}",
            '~' => latex += r"\textasciitilde{}",
            '<' => latex += r"\textless{}",
            '>' => latex += r"\textgreater{}",
            '|' => latex += r"\textbar{}",
            '×' => latex += r"$\times$",
            // At the start of a row, these would be read as arguments of the line break before it.
            '[' | '*' => latex.extend(['{', character, '}']),
            _ => latex.push(character),
        }
    }
    latex
}

pub(super) fn matrix(matrix: &Matrix) -> String {
    let mut cells = matrix.table();
    cells.title += ". The best of each row is in bold.";
    cells.title.extend(matrix.ranking.iter().map(|ranking| format!(" {}", friedman(ranking))));
    table(&cells, matrix.tables.len(), |row, column| matrix.is_best(row, column))
}

/// A column's heading, in short lines, so that eight methods fit the width of a page.
fn heading(text: &str) -> String {
    let lines: Vec<String> = text.split_inclusive(['-', ':', '+']).map(escaped).collect();
    if lines.len() > 1 {
        format!("\\shortstack[r]{{{}}}", lines.join(r"\\"))
    } else {
        lines.concat()
    }
}

/// A floating table, with a rule above the row `totals`. `is_bold` counts columns after the first.
pub(super) fn table(
    table: &TextTable,
    totals: usize,
    is_bold: impl Fn(usize, usize) -> bool,
) -> String {
    let line = |cells: Vec<String>| format!("    {} \\\\\n", cells.join(" & "));
    let rule = "    \\hline\n";
    let mut rows = line(table.header.iter().map(|cell| heading(cell)).collect()) + rule;
    for (at, row) in table.rows.iter().enumerate() {
        let cell = |(column, cell): (usize, &String)| match column > 0 && is_bold(at, column - 1) {
            true => format!("\\textbf{{{}}}", escaped(cell)),
            false => escaped(cell),
        };
        rows += if at == totals { rule } else { "" };
        rows += &line(row.iter().enumerate().map(cell).collect());
    }
    let (caption, columns) = (escaped(&table.title), "r".repeat(table.header.len() - 1));
    format!(
        "\\begin{{table}}\n  \\centering\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n  \\caption{{{caption}}}\n  \
         \\begin{{tabular}}{{l{columns}}}\n{rule}{rows}{rule}  \\end{{tabular}}\n\\end{{table}}\n"
    )
}
