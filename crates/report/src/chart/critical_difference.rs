//! Demšar's diagram of mean ranks.
//!
//! Each name has a row of its own beside the axis, the better half on the left, so no two can
//! overlap. A bar joins each run of names whose ranks differ by less than the critical difference.

use experiments::Ranking;
use maud::html;

use super::canvas::{BLUE, Chart, INK, QUIET, line, text, width_of};

const AXIS_WIDTH: f64 = 300.0;
const AXIS_Y: f64 = 46.0;
const BAR_STEP: f64 = 6.0;
const ROW: f64 = 15.0;
/// How far the lines to the names reach past the axis.
const ARM: f64 = 12.0;

/// The diagram, unless all tie on every table.
pub(crate) fn mean_ranks(ranking: &Ranking) -> Option<Chart> {
    let critical = ranking.friedman?.critical_difference;
    let mut ranks: Vec<_> = ranking.ranks.iter().map(|it| (&it.name, it.mean_rank)).collect();
    ranks.sort_by(|a, b| a.1.total_cmp(&b.1));
    let labels: Vec<String> =
        ranks.iter().map(|(name, rank)| format!("{name} ({rank:.2})")).collect();
    let (count, half) = (ranks.len(), ranks.len().div_ceil(2));
    let [left, right] = [&labels[..half], &labels[half..]]
        .map(|labels| labels.iter().map(|label| width_of(label)).fold(0.0, f64::max) + ARM + 10.0);
    let step = AXIS_WIDTH / (count - 1) as f64;
    let x = |rank: f64| left + step * (rank - 1.0);
    let bars = bars(&ranks.iter().map(|rank| rank.1).collect::<Vec<_>>(), critical);
    let first_row = AXIS_Y + BAR_STEP * bars.len() as f64 + 16.0;
    // With few tables the critical difference is longer than the axis.
    let ruler = x(1.0 + critical).min(left + AXIS_WIDTH);
    let body = html! {
        (text(left, 7.0, "start", &format!("critical difference {critical:.2}")))
        g stroke=(INK) {
            (line([(left, 17.0), (ruler, 17.0)]))
            @for end in [left, x(1.0 + critical)].into_iter().filter(|&end| end <= ruler) {
                (line([(end, 14.0), (end, 20.0)]))
            }
            (line([(left, AXIS_Y), (left + AXIS_WIDTH, AXIS_Y)]))
        }
        @for rank in (1..=count).step_by((20.0 / step).ceil() as usize) {
            g stroke=(INK) { (line([(x(rank as f64), AXIS_Y - 4.0), (x(rank as f64), AXIS_Y)])) }
            (text(x(rank as f64), AXIS_Y - 12.0, "middle", &rank.to_string()))
        }
        @for (at, ((_, rank), label)) in ranks.iter().zip(&labels).enumerate() {
            @let (row, end, gap, anchor) = match at < half {
                true => (at, left - ARM, -4.0, "end"),
                false => (count - 1 - at, left + AXIS_WIDTH + ARM, 4.0, "start"),
            };
            @let y = first_row + ROW * row as f64;
            g stroke=(QUIET) stroke-width="0.8" { (line([(x(*rank), AXIS_Y), (x(*rank), y), (end, y)])) }
            g fill=(INK) { (text(end + gap, y, anchor, label)) }
        }
        g.bars stroke=(BLUE) stroke-width="3" {
            @for (at, (from, to)) in (0..).zip(bars) {
                @let y = AXIS_Y + 8.0 + BAR_STEP * f64::from(at);
                (line([(x(from) - 3.0, y), (x(to) + 3.0, y)]))
            }
        }
    };
    let label = format!("Mean ranks, from the best: {}", labels.join(", "));
    Some(Chart {
        width: left + AXIS_WIDTH + right,
        height: first_row + ROW * half as f64,
        label,
        body,
    })
}

/// The ends of each longest run of `ranks`, which are in order, that spans less than `critical`.
fn bars(ranks: &[f64], critical: f64) -> Vec<(f64, f64)> {
    let (mut bars, mut covered) = (Vec::new(), 0);
    for (first, &from) in ranks.iter().enumerate() {
        let last = ranks.partition_point(|rank| rank - from < critical) - 1;
        if last > first.max(covered) {
            bars.push((from, ranks[last]));
            covered = last;
        }
    }
    bars
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_bar_joins_each_longest_run_of_ranks_that_are_close() {
        assert_eq!(super::bars(&[1.0, 1.5, 2.2, 2.4, 5.0], 1.0), [(1.0, 1.5), (1.5, 2.4)]);
        assert_eq!(super::bars(&[1.0, 2.0], 0.5), []);
    }
}
