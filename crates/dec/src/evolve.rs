use nominal_core::{Column, Error, Notice, Result};
use oversample::{Interpolate, Maker, Plan, Precision};
use rand::RngExt;

/// Makes a row by the mutation and crossover of differential evolution.
///
/// For a row x and two of its neighbours in its own class, the mutant is x + u · (n₁ − n₂), with
/// one u in [0, 1]. In a nominal column it has n₁'s value where n₁ and n₂ differ, and x's
/// otherwise. The new row takes one random cell from the mutant, each other cell from it with
/// probability `cr`, and the rest from x. A class of two rows is interpolated instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evolve {
    cr: f64,
}

impl Default for Evolve {
    fn default() -> Evolve {
        Evolve { cr: 0.6 }
    }
}

impl Evolve {
    /// Sets the crossover rate. The default is 0.6.
    pub fn cr(self, cr: f64) -> Result<Evolve> {
        Ok(Evolve { cr: Error::check("cr", cr, (0.0..=1.0).contains(&cr), "from 0 to 1")? })
    }
}

struct Mutation {
    row: u32,
    /// Absent where the row has fewer than two neighbours.
    donors: Option<[u32; 2]>,
    /// The column that always comes from the mutant.
    forced: u32,
    u: f64,
}

impl Maker for Evolve {
    fn make(&self, plan: &Plan, notices: &mut Vec<Notice>) -> Vec<Column> {
        let neighbours = plan.own_class_neighbours(notices);
        let (mut random, width) = (plan.seed.random(), plan.table.columns().len() as u32);
        let mutations = plan.seeds().map(|at| {
            let near = neighbours.of(at);
            let donors = (near.len() >= 2).then(|| {
                let first = random.random_range(0..near.len());
                let second = (first + random.random_range(1..near.len())) % near.len();
                [near[first], near[second]]
            });
            Mutation {
                row: plan.rows[at],
                donors,
                forced: random.random_range(0..width),
                u: random.random(),
            }
        });
        let mutations: Vec<Mutation> = mutations.collect();

        if plan.seeds().any(|at| neighbours.of(at).len() == 1) {
            notices.push(Notice::new(
                "too-few-donors",
                "A mutation needs two neighbours, so rows with one are interpolated.",
            ));
        }
        let lacks_donors = mutations.iter().any(|mutation| mutation.donors.is_none());
        let fallback = lacks_donors.then(|| Interpolate::default().make(plan, &mut Vec::new()));

        plan.each_column(|at, column, seed| {
            let mut random = seed.random();
            let crosses = |mutation: &Mutation| {
                random.random_bool(self.cr) | (mutation.forced as usize == at)
            };
            match (column, fallback.as_ref().map(|columns| &columns[at])) {
                (Column::Nominal(codes), fallback) => {
                    let fallback =
                        if let Some(Column::Nominal(codes)) = fallback { &codes[..] } else { &[] };
                    let mutant = |[x, a, b]: [_; 3], _| if a == b { x } else { a };
                    Column::Nominal(cross(codes, &mutations, fallback, crosses, mutant))
                }
                (Column::Numeric(values), fallback) => {
                    let fallback = if let Some(Column::Numeric(values)) = fallback {
                        &values[..]
                    } else {
                        &[]
                    };
                    let precision = Precision::of(values);
                    let mutant = |[x, a, b]: [f64; 3], u: f64| {
                        let mutant = x + u * (a - b);
                        if mutant.is_nan() { x } else { precision.snap(mutant) }
                    };
                    Column::Numeric(cross(values, &mutations, fallback, crosses, mutant))
                }
            }
        })
    }

    fn uses_own_class(&self) -> bool {
        true
    }
}

/// One column of the new rows. `mutant` gets the cells of x, n₁ and n₂, and u.
fn cross<T: Copy>(
    cells: &[T],
    mutations: &[Mutation],
    fallback: &[T],
    mut crosses: impl FnMut(&Mutation) -> bool,
    mutant: impl Fn([T; 3], f64) -> T,
) -> Vec<T> {
    let cell = |(at, mutation): (usize, &Mutation)| match mutation.donors {
        None => fallback[at],
        Some([a, b]) if crosses(mutation) => {
            mutant([mutation.row, a, b].map(|row| cells[row as usize]), mutation.u)
        }
        Some(_) => cells[mutation.row as usize],
    };
    mutations.iter().enumerate().map(cell).collect()
}
