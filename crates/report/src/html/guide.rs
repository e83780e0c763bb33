//! How to read the page, and how it was made.

use maud::{Markup, html};
use metrics::significance::LEVEL;

use super::parts::command;
use crate::study::Study;

pub(super) fn guide(study: &Study) -> Markup {
    html! {
        section.guide {
            h2 { "How to read this" }
            ul {
                li {
                    "Doing nothing is the method " code { "none" } ". Every method gets the same "
                    "folds and is scored on real rows that it never saw. A method that the verdict "
                    "names as best is in bold in the tables."
                }
                li {
                    "A 95% interval says how far a figure could be from what the model would score on "
                    "new rows from the same source. It comes from the jackknife, widened as Nadeau and "
                    "Bengio (2003) advise for training sets that overlap."
                }
                li {
                    "A change is the difference between two means. It is clear when its two-sided p is "
                    "below " (LEVEL) " after Holm's correction for the number of methods. The 95% "
                    "intervals are not corrected, so one can exclude zero while the change is unclear. "
                    "Unclear does not mean that there is no effect."
                }
                li {
                    "The metrics pool the folds of a repeat, except the two areas, which average them. "
                    "A figure is undefined (undef.) when it would divide by zero, as precision does "
                    "if no row is called positive."
                }
                @if !study.rankings.is_empty() {
                    li {
                        "Over several tables, the verdict rests on Wilcoxon's signed-rank test of one "
                        "difference from each table, also with Holm's correction."
                    }
                }
            }
        }
    }
}

pub(super) fn provenance(study: &Study) -> Markup {
    html! {
        footer {
            h2 { "How this was made" }
            p {
                "By evenhand " (study.version)
                @if let Some(first) = study.comparisons.first() { ", with seed " (first.seed) }
                @if study.command.is_some() { ", from this command:" } @else { "." }
            }
            @if let Some(made_by) = &study.command { (command(made_by)) }
        }
    }
}
