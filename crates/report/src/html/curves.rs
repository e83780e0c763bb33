//! ROC and precision-recall curves.
//!
//! Each method has a panel to itself, over the curve of doing nothing. In one shared chart the
//! curves would hide each other, and there would be too many to tell apart by colour.

use experiments::{Metric, Outcome};
use maud::{Markup, html};
use metrics::Curves;

use super::{name, section};
use crate::findings::{Findings, rows_and_positives};
use crate::study::figure;

/// The side of a panel's square, in its own units.
const SIDE: f64 = 150.0;

/// One of the two kinds of curve.
struct Kind {
    title: &'static str,
    area: Metric,
    across: &'static str,
    up: &'static str,
    points: fn(&Curves) -> Vec<(f64, f64)>,
    /// The heights at which the line of chance starts and ends.
    chance: [f64; 2],
}

/// Both kinds of curve for every method that has them.
pub(super) fn charts(findings: &Findings) -> Markup {
    let (rows, positives) = rows_and_positives(findings.comparison);
    // Only folds with a positive row have a curve, so its share in them is at least one row's.
    let share = positives.max(findings.comparison.folds) as f64 / rows as f64;
    let roc = Kind {
        title: "ROC curves",
        area: Metric::RocAuc,
        across: "false positive rate",
        up: "recall",
        points: |curves| [(0.0, 0.0)].into_iter().chain(at_steps(&curves.roc)).collect(),
        chance: [0.0, 1.0],
    };
    let precision = Kind {
        title: "Precision-recall curves",
        area: Metric::PrAuc,
        across: "recall",
        up: "precision",
        points: |curves| at_steps(&curves.precision).collect(),
        chance: [share, share],
    };
    html! { (roc.panels(findings)) (precision.panels(findings)) }
}

fn at_steps(heights: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    heights.iter().enumerate().map(|(step, &height)| (step as f64 / Curves::STEPS as f64, height))
}

fn line(class: &str, points: &[(f64, f64)]) -> Markup {
    let place = |(x, y): &(f64, f64)| format!("{:.1},{:.1}", SIDE * x, SIDE * (1.0 - y));
    html! { polyline class=(class) points=(points.iter().map(place).collect::<Vec<_>>().join(" ")) {} }
}

impl Kind {
    fn panels(&self, findings: &Findings) -> Markup {
        if findings.honest().all(|outcome| outcome.curves.is_none()) {
            let note = "Undefined: no test fold has both positive and other rows.";
            return section(findings, self.title, note, Markup::default());
        }
        let nothing = findings.outcomes().next().and_then(|nothing| nothing.curves.as_ref());
        let key = [("curve", "the method"), ("nothing", "doing nothing"), ("chance", "chance")];
        let body = html! {
            p.key {
                @for (class, label) in key {
                    span { svg aria-hidden="true" { line class=(class) x2="100%" y1="50%" y2="50%" {} } (label) }
                }
            }
            div.panels { @for outcome in findings.honest() { (self.panel(outcome, nothing)) } }
        };
        section(
            findings,
            self.title,
            "The positive class against the rest, averaged over the folds.",
            body,
        )
    }

    fn panel(&self, outcome: &Outcome, nothing: Option<&Curves>) -> Markup {
        let area = format!("{} {}", self.area.in_words(), figure(outcome.mean(self.area)));
        let middle = SIDE / 2.0;
        html! {
            figure {
                figcaption { (name(&outcome.method)) small { (area) } }
                svg viewBox={ "-34 -6 " (SIDE + 40.0) " " (SIDE + 38.0) } role="img"
                    aria-label={ (self.up) " against " (self.across) } {
                    path.grid d={ "M0 " (middle) "H" (SIDE) "M" (middle) " 0V" (SIDE) } {}
                    rect.frame width=(SIDE) height=(SIDE) {}
                    @for tick in [0.0, 0.5, 1.0] {
                        text x=(SIDE * tick) y=(SIDE + 14.0) { (tick) }
                        text.left x="-5" y=(SIDE * (1.0 - tick) + 3.0) { (tick) }
                    }
                    text x=(middle) y=(SIDE + 27.0) { (self.across) }
                    text transform="rotate(-90)" x=(-middle) y="-25" { (self.up) }
                    @for (class, curves) in [("nothing", nothing), ("curve", outcome.curves.as_ref())] {
                        @if let Some(curves) = curves { (line(class, &(self.points)(curves))) }
                    }
                    (line("chance", &[(0.0, self.chance[0]), (1.0, self.chance[1])]))
                }
            }
        }
    }
}
