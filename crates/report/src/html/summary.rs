//! What holds over several tables.

use experiments::Ranking;
use maud::{Markup, html};
use nominal_core::text::plain;

use super::parts::{name, scrolling};
use super::tables::working;
use crate::chart;
use crate::matrix::{Matrix, friedman, ranks};

/// The matrix, the diagram of its mean ranks, and the tests against the baseline.
pub(super) fn matrix(matrix: &Matrix) -> Markup {
    let table = matrix.table();
    let head = html! {
        tr { @for (at, cell) in table.header.iter().enumerate() { th.words[at == 0] { (name(cell)) } } }
    };
    let body = html! {
        @for (at, row) in table.rows.iter().enumerate() {
            tr.total[at == matrix.tables.len()] {
                th { (name(&row[0])) }
                @for (column, cell) in row[1..].iter().enumerate() {
                    td { @if matrix.is_best(at, column) { b { (cell) } } @else { (cell) } }
                }
            }
        }
    };
    html! {
        section {
            h2 { (plain(&table.title)) }
            @if matrix.ranking.is_some() {
                p.note {
                    "The best of each row is in bold, and has rank 1. What lacks a figure on one of the "
                    "tables is not ranked."
                }
            }
            (scrolling("study", head, body))
        }
        @if let Some(ranking) = &matrix.ranking { (tests(ranking)) }
    }
}

fn tests(ranking: &Ranking) -> Markup {
    let table = ranks(ranking);
    html! {
        section.whole {
            h2 { "Mean ranks" }
            p.note { (friedman(ranking)) " A bar joins those that are closer than that." }
            @if let Some(chart) = chart::mean_ranks(ranking) { div.scroll { figure.ranks { (chart) } } }
        }
        section.whole { h2 { (plain(&table.title)) } (working(&table, 1)) }
    }
}
