//! The state of one model while it is boosted, round by round.

use std::sync::Arc;

use binned::{Matrix, TILE};
use nominal_core::vectors::vectorized;
use nominal_core::{Error, Result, Schema, Seed};
use rayon::prelude::*;

use crate::combinations;
use crate::gradients::{Pair, Quantiser, mass};
use crate::grow::Grower;
use crate::histogram::{Pool, RowMajor};
use crate::loss::{base_margins, outputs, starting_margins, write_residuals};
use crate::model::{Boost, Rounds, ValuedTree};
use crate::settings::Settings;
use crate::split::Objective;
use crate::statistics::Statistic;
use crate::targets::Targets;

/// The rows in a block. It is fixed, so that sums over blocks do not depend on the threads.
const BLOCK: usize = 32 * TILE;

pub(crate) struct Booster {
    training: Training,
    blocks: Vec<Block>,
    /// One for each tree that may grow at a time.
    scratch: Vec<Scratch>,
    /// The gain of all splits on each column of the matrix.
    gains: Vec<f64>,
    pub statistics: Vec<Statistic>,
    pub base: Vec<f32>,
    /// The trees of the rounds so far.
    pub trees: Vec<ValuedTree>,
}

/// What no round changes.
struct Training {
    /// The table's columns, then one for each statistic and output.
    matrix: Matrix,
    table_columns: RowMajor,
    /// For each output, its own statistics.
    statistic_columns: Vec<RowMajor>,
    pool: Pool,
    targets: Targets,
    settings: Settings,
    seed: Seed,
}

/// The margins and residuals of [`BLOCK`] rows, by output and then by row.
struct Block {
    margins: Vec<f32>,
    residuals: Vec<f32>,
    /// Each output's [`mass`].
    masses: Vec<f64>,
}

#[derive(Clone)]
struct Scratch {
    pairs: Vec<Pair>,
    rows: Vec<u32>,
    spare: Vec<u32>,
}

impl Booster {
    pub(crate) fn new(
        mut matrix: Matrix,
        targets: Targets,
        settings: Settings,
        seed: Seed,
    ) -> Result<Booster> {
        let (rows, columns, outputs) =
            (matrix.rows(), matrix.scales().len(), outputs(targets.classes));
        let wide = (0..columns).filter(|&column| matrix.scales()[column].is_wide());
        let mut sets: Vec<Vec<u16>> = wide.map(|column| vec![column as u16]).collect();
        sets.extend(combinations::find(&matrix, &targets, seed.derive(2)));
        let width = columns + sets.len() * outputs;
        Error::check_limit(
            width,
            u16::MAX.into(),
            "columns, with one for each wide column and class",
        )?;
        let fit = |(at, set)| Statistic::fit(set, &mut matrix, &targets, seed.derive(0).derive(at));
        let statistics: Vec<Statistic> = sets.into_iter().enumerate().map(fit).collect();

        let table_columns = RowMajor::new(&matrix, 0..columns, 0);
        let of_output = |output| (columns + output..width).step_by(outputs);
        let statistic_columns = (0..outputs)
            .map(|output| RowMajor::new(&matrix, of_output(output), table_columns.end))
            .collect();
        let base = base_margins(&targets.class_weights());
        let blocks = targets.labels.chunks(BLOCK).map(|labels| Block {
            margins: starting_margins(&base, labels.len()),
            residuals: vec![0.0; outputs * labels.len()],
            masses: vec![0.0; outputs],
        });
        let scratch = Scratch {
            pairs: vec![Pair::default(); rows],
            rows: vec![0; rows],
            spare: vec![0; rows],
        };
        Ok(Booster {
            blocks: blocks.collect(),
            scratch: vec![scratch; outputs.min(rayon::current_num_threads())],
            gains: vec![0.0; width],
            statistics,
            base,
            trees: Vec::new(),
            training: Training {
                matrix,
                table_columns,
                statistic_columns,
                pool: Pool::default(),
                targets,
                settings,
                seed: seed.derive(1),
            },
        })
    }

    /// Grows a tree for each output.
    pub(crate) fn boost(&mut self) {
        self.update_residuals();
        let (training, blocks, first) = (&self.training, &self.blocks, self.trees.len());
        let (outputs, workers) = (self.base.len(), self.scratch.len());
        let shares = self.scratch.par_iter_mut().enumerate().map(|(worker, scratch)| {
            let own = worker * outputs / workers..(worker + 1) * outputs / workers;
            Vec::from_iter(own.map(|output| {
                training.grow(output, blocks, scratch, training.seed.derive(first + output))
            }))
        });
        for (tree, gains) in shares.collect::<Vec<_>>().into_iter().flatten() {
            gains.into_iter().for_each(|(column, gain)| self.gains[column] += f64::from(gain));
            self.trees.push(tree);
        }
    }

    /// Adds the last round to the margins, and works out the residuals that are left.
    fn update_residuals(&mut self) {
        let (Training { matrix, targets, .. }, outputs) = (&self.training, self.base.len());
        let last = Rounds::new(&self.trees[self.trees.len().saturating_sub(outputs)..], outputs);
        let rows = targets.labels.par_chunks(BLOCK).zip(targets.weights.par_chunks(BLOCK));
        self.blocks.par_iter_mut().zip(rows).enumerate().for_each(
            |(at, (block, (labels, weights)))| {
                last.add_to(matrix, at * BLOCK, &mut block.margins);
                vectorized(
                    #[inline(always)]
                    || {
                        write_residuals(
                            &block.margins,
                            labels,
                            targets.classes,
                            &mut block.residuals,
                        );
                        for (sum, residuals) in
                            block.masses.iter_mut().zip(block.residuals.chunks(labels.len()))
                        {
                            *sum = mass(residuals, weights);
                        }
                    },
                );
            },
        );
    }

    /// The model, for rows that are binned by `cuts`.
    pub(crate) fn into_model(self, schema: Arc<Schema>, cuts: Vec<Vec<f64>>) -> Boost {
        let Booster { mut gains, statistics, base, trees, .. } = self;
        let of_statistics = gains.split_off(cuts.len());
        for (statistic, own) in statistics.iter().zip(of_statistics.chunks(base.len())) {
            let each = own.iter().sum::<f64>() / statistic.columns.len() as f64;
            statistic.columns.iter().for_each(|&column| gains[usize::from(column)] += each);
        }
        let total = gains.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let importance = gains.iter().map(|gain| gain / total).collect();
        Boost { schema, cuts, statistics, importance, base, trees }
    }
}

impl Training {
    fn grow(
        &self,
        output: usize,
        blocks: &[Block],
        scratch: &mut Scratch,
        seed: Seed,
    ) -> (ValuedTree, Vec<(usize, f32)>) {
        let Training { matrix, settings, .. } = self;
        let mass = blocks.iter().map(|block| block.masses[output]).sum();
        let quantiser = Quantiser::new(mass, matrix.rows(), settings, (seed.0 >> 32) as u32);
        let drawn = self.draw(quantiser, output, blocks, scratch);
        let objective = Objective {
            unit: 1.0 / quantiser.scale,
            // The floors keep every division finite, and every leaf from being empty.
            l2: settings.l2.max(1e-6),
            min_hessian: settings.min_hessian.max(1e-6),
            noise: settings.noise,
        };
        let parts = [&self.table_columns, &self.statistic_columns[output]];
        let grower =
            Grower { matrix, parts, pairs: &scratch.pairs, pool: &self.pool, settings, objective };
        grower.grow(&mut scratch.rows[..drawn], &mut scratch.spare, seed)
    }

    /// Fills in the pairs, lists the rows that are drawn, and returns their number.
    fn draw(
        &self,
        quantiser: Quantiser,
        output: usize,
        blocks: &[Block],
        scratch: &mut Scratch,
    ) -> usize {
        let out = scratch.pairs.par_chunks_mut(BLOCK).zip(scratch.rows.par_chunks_mut(BLOCK));
        let counts = out.zip(blocks).enumerate().map(|(at, ((pairs, rows), block))| {
            let residuals = &block.residuals[output * pairs.len()..];
            let weights = &self.targets.weights[at * BLOCK..];
            vectorized(
                #[inline(always)]
                || quantiser.draw((at * BLOCK) as u32, residuals, weights, pairs, rows),
            )
        });
        let mut drawn = 0;
        for (at, count) in counts.collect::<Vec<_>>().into_iter().enumerate() {
            scratch.rows.copy_within(at * BLOCK..at * BLOCK + count, drawn);
            drawn += count;
        }
        drawn
    }
}
