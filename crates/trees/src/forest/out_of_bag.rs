//! Scores each training row with the trees whose bootstrap did not draw it.
//!
//! Equal rows are merged before they are drawn, so a tree knows only how often a set of them was
//! drawn. Its vote for one of them therefore counts by the chance that all those draws fell on the
//! others. For a row that has no equal, that is 1 or 0.

use binned::Router;
use nominal_core::{Result, Scores, Seed, Table};
use rayon::prelude::*;

use super::bootstrap::Bootstrap;
use super::model::VotingTree;
use super::training::Training;

/// The scores of `rows`, unless some row was drawn for every tree. `trees` grew from `seed`.
pub(super) fn scores(
    table: &Table,
    training: &Training,
    bootstrap: &Bootstrap,
    trees: &[VotingTree],
    rows: &[u32],
    seed: Seed,
) -> Result<Option<Scores>> {
    let (classes, merged_rows) = (training.classes, training.labels.len());
    // Each row's merged row, and the share of that one's weight which belongs to other rows.
    let places = Vec::from_iter(rows.iter().map(|&row| {
        let merged = training.merged_into[row as usize] as usize;
        (merged, 1.0 - table.weight(row as usize) / training.heaviest / training.weights[merged])
    }));
    let mut scores = vec![0.0; rows.len() * classes];
    // Trees vote in order, so that sums round alike. Only a batch's outcomes are held at a time.
    let batch = 4 * rayon::current_num_threads();
    for (first, trees) in (0..).step_by(batch).zip(trees.chunks(batch)) {
        table.progress().check()?;
        let routed = trees.par_iter().enumerate().map(|(index, tree)| {
            let mut draws = vec![0; merged_rows];
            bootstrap.draw(&mut seed.derive(first + index).random(), &mut draws);
            let outcomes =
                Router::default().outcomes(&tree.tree, &training.matrix, 0..merged_rows).to_vec();
            (tree, draws, outcomes)
        });
        let routed: Vec<_> = routed.collect();
        let each = scores.par_chunks_mut(classes).zip(&places).with_min_len(4096);
        each.for_each(|(scores, &(merged, others))| {
            for (tree, draws, outcomes) in &routed {
                let chance = power(others, draws[merged]);
                if chance > 0.0 {
                    tree.vote(outcomes[merged], chance, scores);
                }
            }
        });
    }
    for scores in scores.chunks_mut(classes) {
        let votes: f64 = scores.iter().sum();
        if votes < 0.5 {
            return Ok(None);
        }
        scores.iter_mut().for_each(|score| *score /= votes);
    }
    Ok(Some(Scores::new(classes, scores)))
}

/// By repeated squaring, which unlike `powi` rounds alike everywhere.
fn power(mut base: f64, mut exponent: u32) -> f64 {
    if base <= 0.0 {
        return f64::from(exponent == 0);
    }
    let mut product = 1.0;
    while exponent > 0 {
        product *= if exponent % 2 == 1 { base } else { 1.0 };
        (base, exponent) = (base * base, exponent / 2);
    }
    product
}
