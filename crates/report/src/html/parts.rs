//! Pieces that every part of the page uses.

use maud::{Markup, html};
use nominal_core::text::plain;

use crate::findings::Findings;

/// A table that scrolls sideways by itself on a narrow screen.
pub(super) fn scrolling(class: &str, head: Markup, body: Markup) -> Markup {
    html! { div.scroll { table class=(class) { thead { (head) } tbody { (body) } } } }
}

/// A command that wraps between its words, rather than after the dashes of an option.
pub(super) fn command(command: &str) -> Markup {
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
pub(super) fn section(findings: &Findings, title: &str, note: &str, body: Markup) -> Markup {
    html! {
        section {
            h2 { (title) " " small { "with " (name(&findings.verdict.model)) } }
            p.note { (plain(note)) }
            (body)
        }
    }
}

/// A method, model or file, which may wrap after a parameter, a step of a chain or a directory.
pub(super) fn name(name: &str) -> Markup {
    html! {
        @for (at, part) in plain(name).split_inclusive([':', '+', '/']).enumerate() {
            @if at > 0 { wbr; }
            (part)
        }
    }
}

/// A place along a chart that stretches with the page.
pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
