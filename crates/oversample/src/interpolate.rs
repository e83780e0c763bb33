use nominal_core::{Column, Notice};
use rand::RngExt;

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
        let mut random = plan.seed.random();
        let steps = plan.seeds().map(|at| {
            let (from, near) = (plan.rows[at], neighbours.of(at));
            let to = if near.is_empty() { from } else { near[random.random_range(0..near.len())] };
            let (least, most) = match &levels {
                Some(levels) => safe_range(levels[from as usize], levels[to as usize]),
                None => (0.0, 1.0),
            };
            Step { from, to, least, range: most - least, draw: random.random() }
        });
        let steps: Vec<Step> = steps.collect();
        let ballots = Ballots::own_class(plan, &neighbours);
        plan.each_column(|_, column, seed| match column {
            Column::Nominal(codes) => Column::Nominal(ballots.modes(codes)),
            Column::Numeric(values) => {
                let (precision, mut random) = (Precision::of(values), seed.random());
                let cell = |step: &Step| {
                    let (from, to) = (values[step.from as usize], values[step.to as usize]);
                    let draw = if self.gap == Gap::Row { step.draw } else { random.random() };
                    if from.is_nan() || to.is_nan() {
                        return from;
                    }
                    precision.snap(
                        from + (f64::from(step.least) + draw * f64::from(step.range)) * (to - from),
                    )
                };
                Column::Numeric(steps.iter().map(cell).collect())
            }
        })
    }

    fn uses_own_class(&self) -> bool {
        true
    }
}

/// By row of the table, its neighbours that have its own class. Only the planned rows are counted.
fn safe_levels(plan: &Plan) -> Vec<u16> {
    let class = |row: &u32| plan.table.labels()[*row as usize];
    let mut levels = vec![0; plan.table.rows()];
    for (row, near) in plan.rows.iter().zip(plan.table_neighbours().iter()) {
        levels[*row as usize] =
            near.iter().filter(|other| class(other) == class(row)).count() as u16;
    }
    levels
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
