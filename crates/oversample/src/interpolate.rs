use nominal_core::{Code, Column, Notice, Random, gather};
use rand::RngExt;
use rayon::prelude::*;

use crate::vote::Ballots;
use crate::{Maker, Plan, Precision};

/// Makes a row part of the way to one of its neighbours in its own class. Nominal columns take
/// the vote of [`Vote::OwnClass`](crate::Vote::OwnClass).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interpolate {
    /// How often the share of the way is drawn.
    pub gap: Gap,
    /// Stays nearer the end that has more neighbours of its own class (Bunkhumpornpat et al., 2009).
    pub safe_level: bool,
}

/// How often [`Interpolate`] draws the share of the way that it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gap {
    /// Once for a row, which then lies on the line between the two.
    #[default]
    Row,
    /// For each column, so the row lies in the box between the two.
    Column,
}

/// New rows whose steps are drawn at once, and stay in the cache while every column takes them.
const BLOCK: usize = 1 << 14;

/// The two ends are positions in [`Plan::rows`].
struct Step {
    from: u32,
    to: u32,
    /// The share of the way is `least + draw * range`.
    least: f32,
    range: f32,
    draw: f64,
}

impl Maker for Interpolate {
    fn make(&self, plan: &Plan, notices: &mut Vec<Notice>) -> Vec<Column> {
        let neighbours = plan.own_class_neighbours(notices);
        let levels = self.safe_level.then(|| safe_levels(plan));
        let mut position_of_row = vec![0; plan.table.rows()];
        (0..).zip(&plan.rows).for_each(|(at, &row)| position_of_row[row as usize] = at);
        let mut random = plan.seed.random();
        let mut steps = plan.seeds().map(|at| {
            let (from, near) = (at as u32, neighbours.of(at));
            let to = if near.is_empty() {
                from
            } else {
                position_of_row[near[random.random_range(0..near.len())] as usize]
            };
            let (least, most) = match &levels {
                Some(levels) => safe_range(levels[from as usize], levels[to as usize]),
                None => (0.0, 1.0),
            };
            Step { from, to, least, range: most - least, draw: random.random() }
        });

        let ballots = Ballots::own_class(plan, &neighbours);
        let drafts = plan.table.columns().par_iter().enumerate().map(|(at, column)| match column {
            Column::Nominal(codes) => Draft::Voted(ballots.modes(codes)),
            Column::Numeric(real) => Draft::Numeric {
                real: gather(real, &plan.rows),
                precision: Precision::of(real),
                draws: (self.gap == Gap::Column).then(|| plan.seed.derive(at).random()),
                made: Vec::with_capacity(plan.new_rows()),
            },
        });
        let (mut drafts, mut block): (Vec<Draft>, _) = (drafts.collect(), Vec::new());
        // Entering the thread pool once spares each block the wait to get in.
        rayon::scope(|_| {
            while plan.table.progress().check().is_ok() {
                block.clear();
                block.extend(steps.by_ref().take(BLOCK));
                if block.is_empty() {
                    break;
                }
                drafts.par_iter_mut().for_each(|draft| draft.extend(&block));
            }
        });
        drafts.into_iter().map(Draft::finish).collect()
    }

    fn uses_own_class(&self) -> bool {
        true
    }
}

/// One column of the new rows.
enum Draft {
    Voted(Vec<Code>),
    Numeric {
        /// The cells of [`Plan::rows`], which stay in the cache where the whole column would not.
        real: Vec<f64>,
        precision: Precision,
        /// Where the column draws its own shares of the way.
        draws: Option<Random>,
        made: Vec<f64>,
    },
}

impl Draft {
    fn extend(&mut self, steps: &[Step]) {
        let Draft::Numeric { real, precision, draws, made } = self else { return };
        let start = made.len();
        let real = real.as_slice();
        let between = |step: &Step, draw: f64| {
            let (from, to) = (real[step.from as usize], real[step.to as usize]);
            let cell = from + (f64::from(step.least) + draw * f64::from(step.range)) * (to - from);
            if cell.is_nan() { from } else { cell }
        };
        match draws {
            Some(draws) => made.extend(steps.iter().map(|step| between(step, draws.random()))),
            None => made.extend(steps.iter().map(|step| between(step, step.draw))),
        }
        precision.snap_all(&mut made[start..]);
    }

    fn finish(self) -> Column {
        match self {
            Draft::Voted(codes) => Column::Nominal(codes),
            Draft::Numeric { made, .. } => Column::Numeric(made),
        }
    }
}

/// For each of [`Plan::rows`], its neighbours that have its own class.
fn safe_levels(plan: &Plan) -> Vec<u16> {
    let class = |row: &u32| plan.table.labels()[*row as usize];
    let level =
        |(row, near): (_, &[u32])| near.iter().filter(|n| class(n) == class(row)).count() as u16;
    plan.rows.iter().zip(plan.table_neighbours().iter()).map(level).collect()
}

/// The least and the most of the way to move, from the safe levels of the two ends.
fn safe_range(from: u16, to: u16) -> (f32, f32) {
    let (from, to) = (f32::from(from), f32::from(to));
    if from > to {
        (0.0, to / from)
    } else if from < to {
        (1.0 - from / to, 1.0)
    } else {
        (0.0, 1.0)
    }
}
