//! A cheap stand-in for the Hessian, which lets conjugate gradients finish in a few steps even when
//! columns are nearly collinear.
//!
//! It treats each output alone. For the first terms, the *head*, it has all second derivatives, from
//! a sample of the tiles, as a triangle. For the rest it has the diagonal.

use nominal_core::Result;
use nominal_core::vectors::vectorized;
use rayon::prelude::*;

use super::algebra::{add_scaled, cholesky, dot, rows, start};
use super::loss::{Expansion, Loss};
use super::tile::{Lanes, Partial, Tile, total};

/// The most terms in the head, whose cost grows with their square.
const MOST_HEAD: usize = 256;
/// The most tiles that are sampled for the head.
const MOST_SAMPLED: usize = 32;

/// The second derivatives of one output's loss, without the penalty.
pub(super) struct Curvature {
    head: Vec<f64>,
    diagonal: Vec<f64>,
}

impl Curvature {
    /// With many categories the head has only dense terms. Categories are nearly orthogonal anyway.
    fn head_terms(loss: &Loss) -> usize {
        if loss.terms <= MOST_HEAD / 2 { loss.terms } else { loss.dense.min(MOST_HEAD) }
    }

    /// About how many products with the Hessian cost as much as [`Curvature::measure`].
    pub(super) fn cost(loss: &Loss) -> usize {
        let (head, tiles) = (Curvature::head_terms(loss), loss.tiles.len());
        let ones = loss.one_hot.len();
        // A one-hot term costs about as much as eight dense ones.
        1 + start(head) * tiles.min(MOST_SAMPLED) / (2 * (loss.dense + 8 * ones) * tiles)
    }

    /// One for each output.
    pub(super) fn measure(loss: &Loss, here: &Expansion) -> Result<Vec<Curvature>> {
        let terms = Curvature::head_terms(loss);
        let sums = if terms < loss.terms {
            loss.curvature_sums(here)?
        } else {
            vec![0.0; loss.outputs * terms]
        };
        let outputs = sums.par_chunks(loss.terms).enumerate().map(|(output, sums)| {
            let mut diagonal = sums[terms..].to_vec();
            let dense = &mut diagonal[..loss.dense.saturating_sub(terms)];
            dense.fill(0.0);
            let step = loss.tiles.len().div_ceil(MOST_SAMPLED);
            let mut sums = vec![Partial::default(); start(terms)];
            for (at, tile) in loss.tiles.iter().enumerate() {
                loss.progress.check()?;
                let curvature = || loss.curvature(here, at, output);
                if at % step == 0 {
                    add_outer_products(&head_of(tile, terms), &curvature(), &mut sums);
                }
                if !dense.is_empty() {
                    add_squares(&tile.dense[terms..], &curvature(), dense);
                }
            }
            let scale = loss.tiles.len() as f64 / loss.tiles.len().div_ceil(step) as f64;
            Ok(Curvature { head: sums.iter().map(|sums| scale * total(sums)).collect(), diagonal })
        });
        outputs.collect()
    }
}

/// The first `terms` of a tile, all made dense.
fn head_of(tile: &Tile, terms: usize) -> Vec<Lanes> {
    let mut head = tile.dense[..terms.min(tile.dense.len())].to_vec();
    if terms > head.len() {
        head.resize(terms, Lanes::ZERO);
        for (lane, ones) in tile.ones_by_row().enumerate() {
            ones.iter().for_each(|&one| head[tile.dense.len() + one as usize].0[lane] = 1.0);
        }
    }
    head
}

fn add_outer_products(terms: &[Lanes], curvature: &Lanes, sums: &mut [Partial]) {
    vectorized(
        #[inline(always)]
        || {
            for (row, term) in terms.iter().enumerate() {
                let weighted = term.times(curvature);
                for (other, sums) in terms[..=row].iter().zip(&mut sums[start(row)..]) {
                    weighted.add_products(other, sums);
                }
            }
        },
    );
}

fn add_squares(terms: &[Lanes], curvature: &Lanes, sums: &mut [f64]) {
    for (term, sum) in terms.iter().zip(sums) {
        *sum += f64::from(term.times(term).times(curvature).0.iter().sum::<f32>());
    }
}

/// Each output's curvature plus the penalty, with the head as its Cholesky factor.
pub(super) struct Preconditioner(Vec<Curvature>);

impl Preconditioner {
    pub(super) fn new(curvatures: &[Curvature], penalty: f64) -> Preconditioner {
        let factored = curvatures.par_iter().map(|curvature| Curvature {
            head: cholesky(curvature.head.clone(), penalty),
            diagonal: curvature.diagonal.iter().map(|value| value + penalty).collect(),
        });
        Preconditioner(factored.collect())
    }

    /// Divides `vector` by the stand-in, and keeps to the directions in which the optimum can lie.
    pub(super) fn solve(&self, loss: &Loss, vector: &[f64]) -> Vec<f64> {
        let (mut solution, terms) = (vector.to_vec(), loss.terms);
        for (values, own) in solution.chunks_mut(terms).zip(&self.0) {
            let (head, rest) = values.split_at_mut(terms - own.diagonal.len());
            rest.iter_mut().zip(&own.diagonal).for_each(|(value, by)| *value /= by);
            for (row, factor) in rows(&own.head) {
                head[row] = (head[row] - dot(&factor[..row], &head[..row])) / factor[row];
            }
            for (row, factor) in rows(&own.head).rev() {
                head[row] /= factor[row];
                let solved = head[row];
                add_scaled(&mut head[..row], -solved, factor);
            }
            // Each row has one category of a column, so moving an amount from all of them to the
            // intercept changes only the penalty, which is least where they sum to zero.
            let (dense, mut one_hot) = values.split_at_mut(loss.dense);
            for &width in &loss.one_hot {
                let column = one_hot.split_off_mut(..width).expect("the terms are all there");
                let mean = column.iter().sum::<f64>() / width as f64;
                column.iter_mut().for_each(|value| *value -= mean);
                dense[0] += mean;
            }
        }
        // Adding one amount to every class's output changes no probability, so the best coefficients
        // sum to zero over the classes, and steps that leave that plane are wasted.
        for term in (0..terms).filter(|_| self.0.len() > 1) {
            let mean = solution[term..].iter().step_by(terms).sum::<f64>() / self.0.len() as f64;
            solution[term..].iter_mut().step_by(terms).for_each(|value| *value -= mean);
        }
        solution
    }
}
