//! The results of a comparison as one self-contained page.
//!
//! The page has no scripts and refers to nothing outside itself. No chart relies on colour alone.

mod confusion;
mod curves;
mod differences;
pub(crate) mod tables;

use experiments::Comparison;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use metrics::significance::LEVEL;
use nominal_core::text::plain;

use crate::Study;
use crate::findings::{Findings, about_folds, about_table, ranks};
use crate::study::faults;

/// Further notices from the methods are folded away.
const NOTICES_IN_VIEW: usize = 6;

/// The whole page, in UTF-8.
pub fn page(study: &Study) -> String {
    let only = match (&study.comparisons[..], &study.failures[..]) {
        ([only], []) => Some(only),
        _ => None,
    };
    let count = study.comparisons.len() + study.failures.len();
    let subject = only.map_or_else(|| format!("{count} tables").into(), |only| plain(&only.data));
    let title = format!("Remedies for class imbalance on {subject}");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                @if let Some(only) = only {
                    (comparison(only))
                } @else {
                    (overview(study))
                    @for (at, one) in study.comparisons.iter().enumerate() {
                        article id={ "table-" (at + 1) } {
                            h1 { (plain(&one.data)) }
                            (comparison(one))
                        }
                    }
                }
                (guide(study))
                (provenance(study))
            }
        }
    };
    page.into_string() + "\n"
}

/// What holds over several tables, and the way to each.
fn overview(study: &Study) -> Markup {
    html! {
        @if !study.rankings.is_empty() {
            section.verdict {
                h2 { "Verdict" }
                @for ranking in &study.rankings { p { (plain(&ranking.text)) } }
            }
        }
        (alert("Failed", &study.faults()))
        @for ranking in &study.rankings {
            @let table = ranks(ranking);
            section {
                h2 { (plain(&table.title)) }
                p.note {
                    "Rank 1 is best. Wins and losses count tables, against doing nothing. "
                    "A method that lacks a figure on one of the tables is left out."
                }
                (tables::working(&table, 1))
            }
        }
        @if !study.comparisons.is_empty() {
            section { h2 { "Table by table" } (tables::contents(&study.comparisons)) }
        }
    }
}

fn comparison(comparison: &Comparison) -> Markup {
    let parts = [
        tables::metrics,
        differences::chart,
        curves::charts,
        confusion::matrices,
        tables::inflation,
    ];
    html! {
        p.about { (plain(&about_table(comparison).join(" "))) br; (about_folds(comparison)) }
        section.verdict {
            h2 { "Verdict" }
            @for verdict in &comparison.verdicts {
                p { (plain(&verdict.text)) }
                @if let Some(train) = &verdict.command { (command(train)) }
            }
        }
        (alert("Failed", &faults(&comparison.outcomes)))
        (alert("Warnings about the table", &worded(&comparison.notices)))
        (notices(&worded(&comparison.method_notices())))
        section { h2 { "Classes" } (tables::classes(comparison)) }
        @for part in parts {
            @for findings in Findings::of(comparison) {
                @if findings.honest().next().is_some() { (part(&findings)) }
            }
        }
    }
}

fn worded(notices: &[nominal_core::Notice]) -> Vec<String> {
    notices.iter().map(crate::wording::notice).collect()
}

fn alert(title: &str, sentences: &[String]) -> Markup {
    html! { @if !sentences.is_empty() { section.alert { h2 { (title) } (list(sentences)) } } }
}

/// A method may say something of every class, which would bury the results.
fn notices(notices: &[String]) -> Markup {
    let (first, others) = notices.split_at(notices.len().min(NOTICES_IN_VIEW));
    html! {
        @if !first.is_empty() {
            section.notices {
                h2 { "Notices from the methods" }
                (list(first))
                @if !others.is_empty() {
                    details { summary { (others.len()) " more" } (list(others)) }
                }
            }
        }
    }
}

fn list(sentences: &[String]) -> Markup {
    html! { ul { @for sentence in sentences { li { (plain(sentence)) } } } }
}

/// A command that wraps between its words, rather than after the dashes of an option.
fn command(command: &str) -> Markup {
    html! {
        pre {
            @for (at, word) in plain(command).split(' ').enumerate() {
                @if at > 0 { " " }
                span { (word) }
            }
        }
    }
}

/// A part of one model's results. Each names the model, since a reader may land anywhere.
fn section(findings: &Findings, title: &str, note: &str, body: Markup) -> Markup {
    html! {
        section {
            h2 { (title) " " small { "with " (name(&findings.verdict.model)) } }
            p.note { (plain(note)) }
            (body)
        }
    }
}

/// A method, model or file, which may wrap after a parameter, a step of a chain or a directory.
fn name(name: &str) -> Markup {
    html! {
        @for (at, part) in plain(name).split_inclusive([':', '+', '/']).enumerate() {
            @if at > 0 { wbr; }
            (part)
        }
    }
}

/// A place along a chart that stretches with the page.
fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn guide(study: &Study) -> Markup {
    html! {
        section.guide {
            h2 { "How to read this" }
            ul {
                li {
                    "Doing nothing is the method " code { "none" } ". Every method gets the same "
                    "stratified folds and is scored on real rows that it never saw. A method that "
                    "the verdict names as best is in bold in the tables."
                }
                li {
                    "Each method is tested against doing nothing with the corrected resampled "
                    "t-test (Nadeau and Bengio, 2003), which is two-sided and allows for training "
                    "sets that overlap. Methods are not tested against each other."
                }
                li {
                    "A change is clear when p is below " (LEVEL) " after Holm's correction for the "
                    "number of methods. The 95% intervals are not corrected, so one can exclude zero "
                    "while the change is unclear. Unclear does not mean that there is no effect."
                }
                li {
                    "The metrics pool the folds of a repeat, except the two areas, which average "
                    "them. The test takes the folds one by one, so a change can differ from the gap "
                    "between two means. The standard deviation shows only how much the choice of "
                    "folds matters, so judge a change by its interval."
                }
                li {
                    "A figure is undefined (undef.) when it would divide by zero, as precision does "
                    "if no row is called positive."
                }
                @if !study.rankings.is_empty() {
                    li {
                        "Over several tables, the test is Wilcoxon's signed-rank test on one "
                        "difference from each table, also with Holm's correction."
                    }
                }
            }
        }
    }
}

fn provenance(study: &Study) -> Markup {
    html! {
        footer {
            h2 { "How this was made" }
            p {
                "By evenhand " (study.version)
                @if let Some(first) = study.comparisons.first() { ", with seed " (first.seed) }
                ", from this command:"
            }
            (command(&study.command))
        }
    }
}
