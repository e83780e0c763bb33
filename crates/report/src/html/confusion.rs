//! Confusion matrices, cut down where the classes are too many to read.

use experiments::{Comparison, Outcome};
use maud::{Markup, html};
use nominal_core::text::plain;
use unicode_width::UnicodeWidthStr;

use super::parts::{name, percent, scrolling, section};
use crate::findings::{Findings, classes_by_size};

/// Up to this many classes, every method gets a full matrix.
const FEW_CLASSES: usize = 7;
/// Up to this many, the baseline and the method to train do. A wider matrix would not fit on paper.
const MANY_CLASSES: usize = 30;
/// Columns are numbered if their names together are wider than this.
const HEADER_WIDTH: usize = 20;
/// Every matrix repeats the names, so a long one keeps only this many characters at each end.
const LABEL_END: usize = 20;

/// A row and column of a matrix: its label, and the classes that it sums.
type Group = (String, Vec<usize>);

/// A matrix for each method that ran.
pub(super) fn matrices(findings: &Findings) -> Markup {
    let Comparison { classes, positive, repeats, .. } = findings.comparison;
    let order = classes_by_size(findings.comparison);
    let each: Vec<Group> =
        order.iter().map(|&class| (label(&classes[class]), vec![class])).collect();
    let mut note = String::from(
        "Rows are the true classes and columns the predicted ones. Shading is the share of the row.",
    );
    if *repeats > 1 {
        note += &format!(
            " Counts are summed over the repeats, so each row of data counts {repeats} times."
        );
    }
    let body = if order.len() <= FEW_CLASSES {
        grid(findings.honest(), &each)
    } else {
        note += &format!(
            " With {} classes, each method is shown for the positive class against the rest; \
             --json gives every matrix in full.",
            order.len()
        );
        let (own, rest) = order.iter().partition(|&&class| classes[class] == *positive);
        html! {
            (grid(findings.honest(), &[("the rest".into(), rest), (label(positive), own)]))
            @if order.len() <= MANY_CLASSES { (grid(findings.leading(), &each)) }
        }
    };
    section(findings, "Confusion matrices", &note, body)
}

fn label(class: &str) -> String {
    let characters: Vec<char> = plain(class).chars().collect();
    if characters.len() <= 2 * LABEL_END {
        return String::from_iter(characters);
    }
    let (start, end) = (&characters[..LABEL_END], &characters[characters.len() - LABEL_END..]);
    String::from_iter([start, &['…'], end].concat())
}

fn grid<'a>(outcomes: impl Iterator<Item = &'a Outcome>, groups: &[Group]) -> Markup {
    let is_large = groups.len() > FEW_CLASSES;
    html! {
        div.matrices.large[is_large] {
            @for outcome in outcomes {
                figure {
                    figcaption { (name(&outcome.method)) @if is_large { ", every class" } }
                    (matrix(&outcome.confusion, groups))
                }
            }
        }
    }
}

fn matrix(confusion: &[Vec<u64>], groups: &[Group]) -> Markup {
    // A name of two characters is no wider than its number, and may be another number itself.
    let widths = || groups.iter().map(|(label, _)| label.width());
    let is_numbered = widths().sum::<usize>() > HEADER_WIDTH && widths().any(|width| width > 2);
    let head = html! {
        tr {
            td {}
            @for (at, (label, _)) in groups.iter().enumerate() {
                th { @if is_numbered { small { (at + 1) } } @else { (label) } }
            }
            th { small { "recall" } }
        }
    };
    let count = |truth: &[usize], predicted: &[usize]| -> u64 {
        truth
            .iter()
            .flat_map(|&row| predicted.iter().map(move |&column| confusion[row][column]))
            .sum()
    };
    let body = html! {
        @for (at, (label, truth)) in groups.iter().enumerate() {
            @let counts: Vec<u64> = groups.iter().map(|(_, predicted)| count(truth, predicted)).collect();
            @let total = counts.iter().sum::<u64>() as f64;
            tr {
                th { @if is_numbered { small { (at + 1) } "\u{a0}" } bdi { (label) } }
                @for &count in &counts {
                    td class={ "s" ((5.0 * count as f64 / total).ceil()) } { (count) }
                }
                td { small { (percent(counts[at] as f64 / total)) } }
            }
        }
    };
    scrolling("matrix", head, body)
}
