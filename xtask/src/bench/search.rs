//! Judges a peer's neighbours, and evenhand's, by their exact distances.

use anyhow::{Context, Result, ensure};
use neighbours::Search;
use nominal_core::Table;
use nominal_core::distance::Distance;

use super::verdict::Verdict;

/// How far a search in single precision may miss a squared distance.
const MARGIN: f64 = 1e-3;

/// Each line of `answer` is a row and then the rows that the peer found nearest, itself included.
///
/// No peer's neighbour may be nearer than ours of the same rank. With two classes the peer
/// searches by the same distance, so none may be further either. With more, VDM is not Euclidean
/// and the peer searches by a near copy of it.
pub(super) fn judge(table: &Table, answer: &str) -> Result<Verdict> {
    let lines = answer.lines().map(|line| line.split(',').map(str::parse).collect());
    let lines: Vec<Vec<u32>> = lines.collect::<Result<_, _>>().context("a row is no number")?;
    ensure!(!lines.is_empty(), "the peer gave no neighbours");
    let queries: Vec<u32> = lines.iter().map(|line| line[0]).collect();
    let (ours, distance) =
        (Search::default().in_table(table, &queries), Distance::default().learn(table));

    let (mut same, mut nearer, mut all) = (0, 0, 0);
    for (line, ours) in lines.iter().zip(ours.iter()) {
        let squares = |rows: &[u32]| {
            let points = distance.points(table, &[&line[..1], rows].concat());
            let others = (0..rows.len()).filter(|&at| rows[at] != line[0]);
            let mut squares: Vec<f64> =
                others.map(|at| points.squared_distance(0, at + 1)).collect();
            squares.sort_by(f64::total_cmp);
            squares
        };
        for (ours, theirs) in squares(ours).into_iter().zip(squares(&line[1..])) {
            same += usize::from(theirs <= ours * (1.0 + MARGIN));
            nearer += usize::from(theirs < ours);
        }
        all += ours.len();
    }
    let share = 100.0 * same as f64 / all as f64;
    let words = format!("the search alone, {share:.1}% of its neighbours as near as ours");
    Ok(Verdict::checked(words, nearer == 0 && (same == all || table.classes() > 2)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_further_or_lacking_neighbour_fails() {
        let table = Table::builder().numeric("x", (0..8).map(f64::from));
        let table = table.target("class", ["a", "b"].repeat(4)).unwrap();
        let passes = |answer| judge(&table, answer).unwrap().passes.unwrap();
        assert!(passes("0,0,1,2,3,4,5") && !passes("0,0,1,2,3,4,6") && !passes("0,0,1,2"));
    }
}
