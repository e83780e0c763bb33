use maud::html;
use metrics::Difference;

use super::canvas::{BLUE, Chart, INK, QUIET, RULE, line, place, text, width_of};
use super::scale::Scale;

const PLOT_WIDTH: f64 = 260.0;
const ROW: f64 = 18.0;

/// Each named change with its 95% interval. A dot is filled if the change is clear.
pub(crate) fn changes(title: &str, rows: &[(&str, Difference)]) -> Chart {
    let scale = Scale::around(rows.iter().flat_map(|(_, it)| [it.low, it.high]).chain([0.0]));
    let left = 24.0 + rows.iter().map(|row| width_of(row.0)).fold(0.0, f64::max);
    let x = |value: f64| left + PLOT_WIDTH * scale.share(value);
    let bottom = ROW * (rows.len() as f64 + 0.5);
    let body = html! {
        @for (tick, label) in scale.ticks() {
            g stroke=(if tick == 0.0 { INK } else { RULE }) stroke-width="0.7" {
                (line([(x(tick), ROW / 2.0), (x(tick), bottom)]))
            }
            (text(x(tick), bottom + 10.0, "middle", &label))
        }
        @for (at, (name, change)) in (1..).zip(rows) {
            @let (y, colour) = (ROW * f64::from(at), if change.is_clear() { BLUE } else { QUIET });
            g fill=(INK) { (text(left - 16.0, y, "end", name)) }
            g stroke=(colour) stroke-width="1.4" {
                (line([(x(change.low), y), (x(change.high), y)]))
                circle cx=(place(x(change.mean))) cy=(place(y)) r="3"
                    fill=(if change.is_clear() { colour } else { "#fff" }) {}
            }
        }
        (text(left, bottom + 26.0, "start", title))
    };
    let width = left + PLOT_WIDTH.max(width_of(title)) + 24.0;
    Chart { width, height: bottom + 36.0, label: title.into(), body }
}
