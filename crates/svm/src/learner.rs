//! The parameters, and training one machine for each pair of classes.

use std::fmt;

use nominal_core::encoding::Encoding;
use nominal_core::{Code, Error, Fitted, Learner, Notice, Result, Seed, Table, map_at_most};
use rustc_hash::FxHashMap;

use crate::kernel::{Kernel, Space};
#[cfg(feature = "linfa")]
use crate::linfa_solver;
use crate::model::{LARGEST_COEFFICIENT, Machine, Parts, Svm};
use crate::pair::{Member, Solution, pairs};
use crate::smo::{self, Budget};

/// The code that finds the coefficients. Both reach the same optimum, to the same tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solver {
    /// This crate's sequential minimal optimisation: vectorised, threaded, in bounded memory.
    #[default]
    Smo,
    /// linfa-svm. It refuses a kernel matrix over 2 GB, and weights that vary within a class. It
    /// needs this crate's feature `linfa`, without which a fit is an error.
    Linfa,
}

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Solver::Smo => "smo",
            Solver::Linfa => "linfa",
        })
    }
}

/// Learns an [`Svm`]. Nothing in it is random, so the seed plays no part.
#[derive(Clone, Debug, PartialEq)]
pub struct SvmLearner {
    kernel: Kernel,
    solver: Solver,
    c: f64,
    gamma: Option<f64>,
    cache_megabytes: usize,
    max_iterations: Option<usize>,
}

impl Default for SvmLearner {
    fn default() -> SvmLearner {
        SvmLearner {
            kernel: Kernel::default(),
            solver: Solver::default(),
            c: 1.0,
            gamma: None,
            cache_megabytes: 200,
            max_iterations: None,
        }
    }
}

impl SvmLearner {
    /// Sets the kernel. The default is [`Kernel::Rbf`].
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Sets the solver. The default is [`Solver::Smo`].
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Sets the cost of a row on the wrong side of the margin. The default is 1.
    pub fn c(self, c: f64) -> Result<Self> {
        Ok(Self { c: positive("c", c)?, ..self })
    }

    /// Sets γ of the RBF kernel. The default is 1 / the number of encoded columns.
    pub fn gamma(self, gamma: f64) -> Result<Self> {
        Ok(Self { gamma: Some(positive("gamma", gamma)?), ..self })
    }

    /// Bounds the kernel values that [`Solver::Smo`] keeps, over all its threads. The default is
    /// 200. It changes the time taken, never the model.
    pub fn cache_megabytes(self, megabytes: usize) -> Result<Self> {
        let cache_megabytes = Error::check("cache", megabytes, megabytes > 0, "at least 1")?;
        Ok(Self { cache_megabytes, ..self })
    }

    /// Caps the steps of [`Solver::Smo`] on each pair of classes. The default is 100 million.
    pub fn max_iterations(self, steps: usize) -> Result<Self> {
        let steps = Error::check("max-iterations", steps, steps > 0, "at least 1")?;
        Ok(Self { max_iterations: Some(steps), ..self })
    }

    /// The training rows of each class.
    fn members(&self, table: &Table, space: &Space) -> Vec<Vec<Member>> {
        let member = |row: u32| {
            let cost = self.c * table.weight(row as usize);
            Member { row, cost: cost.clamp(f64::MIN_POSITIVE, LARGEST_COEFFICIENT) }
        };
        let of_class = |rows: Vec<u32>| match self.solver {
            Solver::Smo => merge_copies(rows.into_iter().map(member), space),
            Solver::Linfa => rows.into_iter().map(member).collect(),
        };
        table.rows_by_class().into_iter().map(of_class).collect()
    }

    fn notices(&self, solutions: &[Solution]) -> Vec<Notice> {
        let mut notices = Vec::new();
        if self.solver == Solver::Linfa && self.max_iterations.is_some() {
            notices.push(Notice::new(
                "linfa-iteration-cap",
                "solver=linfa keeps its own iteration cap, not max-iterations.",
            ));
        }
        let stopped = solutions.iter().filter(|solution| !solution.converged).count();
        if stopped > 0 {
            let place = match solutions.len() {
                1 => String::new(),
                all => format!(" on {stopped} of {all} pairs of classes"),
            };
            let remedy = if self.solver == Solver::Smo { " or raise max-iterations" } else { "" };
            notices.push(Notice::new(
                "iteration-cap",
                format!(
                    "The SVM solver reached its iteration cap{place}, so the model may be short of \
                 the best fit. Lower c{remedy}."
                ),
            ));
        }
        notices
    }
}

impl Learner for SvmLearner {
    type Model = Svm;

    fn fit(&self, table: &Table, _: Seed) -> Result<Fitted<Svm>> {
        let encoding = Encoding::fit(table)?;
        let cells = encoding.compact(table.columns());
        let gamma = self.gamma.unwrap_or(1.0 / encoding.width() as f64);
        let space = Space::new(self.kernel, gamma, &encoding, &cells);
        let members = self.members(table, &space);
        let members_of = |class: Code| &members[usize::from(class)][..];
        let classes = (0..table.classes() as Code).filter(|&class| !members_of(class).is_empty());
        let classes: Vec<Code> = classes.collect();
        let pairs: Vec<[Code; 2]> = pairs(&classes).collect();

        let threads = rayon::current_num_threads().min(pairs.len()).max(1);
        // A lone pair reports how far it has come. Otherwise whole pairs are counted.
        let (unit, due) = if pairs.len() == 1 { ("percent", 100) } else { ("pairs of classes", 1) };
        let task = table.progress().task(unit, due * pairs.len());
        let solutions = match self.solver {
            Solver::Smo => {
                let cache_bytes = self.cache_megabytes.saturating_mul(1_000_000) / threads;
                let budget =
                    Budget { cache_bytes, steps: self.max_iterations.unwrap_or(100_000_000) };
                map_at_most(threads, &pairs, |pair| {
                    let mut done = 0;
                    let report = |share: f64| {
                        let more = ((share * due as f64) as usize).saturating_sub(done);
                        if more > 0 && task.advance(more).is_ok() {
                            done += more;
                        }
                    };
                    table.progress().check()?;
                    let solution =
                        smo::solve(&space, pair.map(members_of), budget, table.progress(), report)?;
                    task.advance(due - done).map(|()| solution)
                })
            }
            #[cfg(feature = "linfa")]
            Solver::Linfa => {
                let threads =
                    threads.min(linfa_solver::pairs_at_once(&members, &encoding, table.schema())?);
                map_at_most(threads, &pairs, |pair| {
                    table.progress().check()?;
                    let solution = linfa_solver::solve(&space, &encoding, pair.map(members_of))?;
                    task.advance(due).map(|()| solution)
                })
            }
            #[cfg(not(feature = "linfa"))]
            Solver::Linfa => Err(Error::Unsupported(
                "solver=linfa is not in this build, which lacks the feature linfa".into(),
            )),
        }?;

        let notices = self.notices(&solutions);
        let (support_vectors, machines) = share_vectors(&space, &pairs, solutions);
        let (schema, kernel, c) = (table.schema().clone(), self.kernel, self.c);
        let parts =
            Parts { schema, encoding, kernel, c, gamma, classes, support_vectors, machines };
        Ok(Fitted { model: parts.try_into()?, notices })
    }
}

fn positive(name: &'static str, value: f64) -> Result<f64> {
    Error::check(name, value, value.is_finite() && value > 0.0, "a positive number")
}

/// Replaces the copies of a row by one row with their summed cost, which has the same optimum.
fn merge_copies(members: impl ExactSizeIterator<Item = Member>, space: &Space) -> Vec<Member> {
    let mut places = FxHashMap::with_capacity_and_hasher(members.len(), Default::default());
    let mut merged = Vec::new();
    for Member { row, cost } in members {
        let bytes: &[u8] = bytemuck::cast_slice(space.row(row));
        let place = *places.entry(bytes).or_insert_with(|| {
            merged.push(Member { row, cost: 0.0 });
            merged.len() - 1
        });
        merged[place].cost = (merged[place].cost + cost).min(LARGEST_COEFFICIENT);
    }
    merged
}

/// Gathers the rows that any solution uses, and makes the machines that refer to them.
fn share_vectors(
    space: &Space,
    pairs: &[[Code; 2]],
    solutions: Vec<Solution>,
) -> (Vec<f32>, Vec<Machine>) {
    let (mut cells, mut places) = (Vec::new(), vec![None; space.rows()]);
    let mut place = |row: u32| {
        *places[row as usize].get_or_insert_with(|| {
            cells.extend_from_slice(space.row(row));
            (cells.len() / space.columns - 1) as u32
        })
    };
    let machines = pairs.iter().zip(solutions).map(|(&classes, Solution { terms, bias, .. })| {
        let (vectors, coefficients) = terms.into_iter().map(|(row, c)| (place(row), c)).unzip();
        Machine { classes, bias, vectors, coefficients }
    });
    let machines = machines.collect();
    (cells, machines)
}
