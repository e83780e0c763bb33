//! Rows of small charts.

use experiments::Comparison;
use maud::{Markup, html};

use super::parts::{name, section};
use crate::findings::{Findings, in_a_sentence};
use crate::panels::Panels;

/// The curves and the reliability plot of each method.
pub(super) fn panels(findings: &Findings) -> Markup {
    html! {
        @for Panels { title, note, panels, .. } in Panels::of(findings) {
            (section(findings, title, &note, html! {
                div.panels {
                    @for (method, summary, chart) in panels {
                        figure { figcaption { (name(method)) small { (summary) } } (chart) }
                    }
                }
            }))
        }
    }
}

/// The metric against each key that was swept, on one table or over several.
pub(super) fn sweeps(tables: &[Comparison]) -> Markup {
    let charts = crate::sweeps::charts(tables);
    html! {
        @if !charts.is_empty() {
            section {
                h2 { "Sweeps" }
                p.note {
                    @if tables.len() > 1 { "Means over the tables." } @else { "Means, with their 95% intervals." }
                    " Values are evenly spaced. A dashed line is " (name(in_a_sentence(&tables[0].baseline))) "."
                }
                div.panels {
                    @for (caption, chart) in charts { figure { figcaption { (name(&caption)) } (chart) } }
                }
            }
        }
    }
}
