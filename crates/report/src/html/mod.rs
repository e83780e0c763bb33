//! The results of a comparison as one self-contained page.
//!
//! The page has no scripts and refers to nothing outside itself. No chart relies on colour alone.

mod charts;
mod confusion;
mod differences;
mod guide;
mod parts;
pub(crate) mod shell;
mod summary;
pub(crate) mod tables;

use experiments::Comparison;
use maud::{Markup, html};
use nominal_core::text::plain;

use crate::findings::{Findings, about_folds, about_table, goal, rows_and_positives};
use crate::study::{Study, faults};
use crate::verdict::{Ruling, over_tables};
use crate::wording;
use parts::{command, name};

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
    let body = html! {
        @if let Some(only) = only { (comparison(study, only)) } @else { (overview(study)) }
        (guide::guide(study))
        (guide::provenance(study))
    };
    shell::shell(&title, "", body)
}

/// What holds over several tables, and then each table folded away.
fn overview(study: &Study) -> Markup {
    html! {
        @if study.contests().next().is_some() {
            section.verdict {
                h2 { "Verdict" }
                @for ranking in study.contests() { p { (plain(&over_tables(ranking))) } }
            }
        }
        (alert("Failed", &study.faults()))
        @for matrix in study.summary() { (summary::matrix(&matrix)) }
        (charts::sweeps(&study.comparisons))
        @if !study.comparisons.is_empty() {
            section.tables {
                h2 { "Table by table" }
                @for one in &study.comparisons {
                    details { summary { (in_brief(one)) } article { (comparison(study, one)) } }
                }
            }
        }
    }
}

fn in_brief(comparison: &Comparison) -> Markup {
    let (rows, positives) = rows_and_positives(comparison);
    let choice =
        comparison.best.as_ref().map(|it| format!("{} with {}", it.pick.model, it.pick.method));
    let warnings = nominal_core::text::counted(comparison.notices.len(), "warning");
    html! {
        (name(&comparison.data)) " "
        small {
            (rows) " rows, " (positives) " positive; "
            @if let Some(choice) = choice { "use " (name(&choice)) } @else { "nothing is recommended" }
            @if !comparison.notices.is_empty() { "; " (warnings) }
        }
    }
}

fn comparison(study: &Study, comparison: &Comparison) -> Markup {
    let each_model = |parts: &[fn(&Findings) -> Markup]| {
        let ran = || Findings::of(comparison).filter(|findings| findings.honest().next().is_some());
        html! { @for part in parts { @for findings in ran() { (part(&findings)) } } }
    };
    html! {
        p.about {
            (plain(&about_table(comparison).join(" "))) br; (about_folds(comparison))
            @if let Some(goal) = goal(comparison.aim) { br; "The goal is " (goal) "." }
        }
        section.verdict {
            h2 { "Verdict" }
            @for Ruling { text, command: train } in study.rulings(comparison) {
                p { (plain(&text)) }
                @if let Some(train) = train { (command(&train)) }
            }
        }
        (alert("Failed", &faults(&comparison.outcomes)))
        (alert("Warnings about the table", &wording::notices(&comparison.notices)))
        (notices(&wording::notices(&comparison.method_notices())))
        section { h2 { "Classes" } (tables::classes(comparison)) }
        (each_model(&[differences::chart, tables::metrics]))
        (charts::sweeps(std::slice::from_ref(comparison)))
        (each_model(&[tables::per_class, charts::panels, confusion::matrices, tables::inflation]))
    }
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
