//! The results of a comparison as one self-contained page.
//!
//! The page has no scripts and refers to nothing outside itself. No chart relies on colour alone.

mod confusion;
mod curves;
mod differences;
mod tables;

use experiments::Comparison;
use experiments::significance::LEVEL;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::Study;
use crate::findings::{Findings, about_folds, about_table, ranks};
use crate::study::fault;
use crate::terminal::plain;

/// The whole page, in UTF-8.
pub fn page(study: &Study) -> String {
    let only = match (&study.comparisons[..], &study.failures[..]) {
        ([only], []) => Some(only),
        _ => None,
    };
    let count = study.comparisons.len() + study.failures.len();
    let subject = only.map_or_else(|| format!("{count} tables"), |only| plain(&only.data));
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
        (list("Failed", "alert", &study.faults()))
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
    let faults: Vec<String> = comparison.outcomes.iter().filter_map(fault).collect();
    html! {
        p.about { (plain(&about_table(comparison))) br; (about_folds(comparison)) }
        section.verdict {
            h2 { "Verdict" }
            @for verdict in &comparison.verdicts {
                p { (plain(&verdict.text)) }
                @if let Some(command) = &verdict.command { pre { (plain(command)) } }
            }
        }
        (list("Failed", "alert", &faults))
        (list("Warnings about the table", "alert", &comparison.notices))
        (list("Notices from the methods", "notices", &comparison.method_notices()))
        section { h2 { "Classes" } (tables::classes(comparison)) }
        @for findings in Findings::of(comparison) {
            @if findings.honest().next().is_some() {
                (tables::metrics(&findings))
                (differences::chart(&findings))
                (curves::charts(&findings))
                (confusion::matrices(&findings))
            }
            (tables::inflation(&findings))
        }
    }
}

fn list(title: &str, class: &str, sentences: &[String]) -> Markup {
    html! {
        @if !sentences.is_empty() {
            section class=(class) {
                h2 { (title) }
                ul { @for sentence in sentences { li { (plain(sentence)) } } }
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
                    "stratified folds and is scored on real rows that it never saw."
                }
                li {
                    "Each method is tested against doing nothing with the corrected resampled "
                    "t-test (Nadeau and Bengio, 2003), which is two-sided and allows for training "
                    "sets that overlap. Methods are not tested against each other."
                }
                li {
                    "A change is clear when p is below " (LEVEL) " after Holm's correction for the "
                    "number of methods. The 95% intervals are not corrected, so one can miss zero "
                    "while the change is unclear. Unclear does not mean that there is no effect."
                }
                li {
                    "The metrics pool the folds of a repeat, except the two areas, which average "
                    "them. The test takes the folds one by one, so a change can differ from the gap "
                    "between two means. The standard deviation shows only how much dealing the "
                    "folds afresh matters; the interval is the measure of doubt."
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
            pre { (plain(&study.command)) }
        }
    }
}
