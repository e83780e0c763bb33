//! Tables made from a fixed seed, whose classes overlap.

use std::fmt::Write as _;
use std::io::{self, Write};

use nominal_core::{Random, Seed};
use rand::RngExt;
use rayon::prelude::*;

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Shape {
    pub rows: usize,
    pub numeric: usize,
    pub nominal: usize,
    /// The nominal columns have from 2 to this many categories.
    pub categories: usize,
    pub classes: usize,
    /// The rarest class's rows in a thousand. The other classes share the rest evenly.
    pub rare_per_mille: u32,
    pub missing_percent: u32,
    /// How often the average row appears.
    pub copies: usize,
}

impl Shape {
    /// Two classes, one of them 10% of the rows, with no missing cells.
    pub(super) const fn new(rows: usize, numeric: usize, nominal: usize) -> Shape {
        let (categories, classes, rare_per_mille) = (30, 2, 100);
        Shape {
            rows,
            numeric,
            nominal,
            categories,
            classes,
            rare_per_mille,
            missing_percent: 0,
            copies: 1,
        }
    }

    pub(super) fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let columns = self.columns();
        for column in 1..=columns.len() {
            write!(out, "x{column},")?;
        }
        writeln!(out, "class")?;
        for start in (0..self.rows).step_by(10_000) {
            let rows = (start..self.rows.min(start + 10_000)).into_par_iter();
            let text: String = rows.map(|row| self.line(row, &columns)).collect();
            out.write_all(text.as_bytes())?;
        }
        Ok(())
    }

    fn columns(&self) -> Vec<Source> {
        let mut random = Seed(1).random();
        // Each column says less when there are more, so the classes overlap alike at any width.
        let signal = 2.5 / ((self.numeric + self.nominal) as f64).sqrt();
        let mut columns = Vec::new();
        for _ in 0..self.numeric {
            let means = (0..self.classes).map(|_| signal * random.random_range(-1.0..1.0));
            columns.push(Source::Means(means.collect()));
        }
        for column in 0..self.nominal {
            let count = 2 + (self.categories - 2) * column / (self.nominal - 1).max(1);
            let common: Vec<f64> = (0..count).map(|_| random.random_range(0.2..1.0)).collect();
            let running_totals = |_| {
                let totals = common.iter().scan(0.0, |total, weight| {
                    *total += weight * (1.0 + signal * random.random_range(-1.0..1.0)).powi(2);
                    Some(*total)
                });
                totals.collect()
            };
            columns.push(Source::Categories((0..self.classes).map(running_totals).collect()));
        }
        columns
    }

    fn line(&self, row: usize, columns: &[Source]) -> String {
        let mut random = Seed(2).derive(row % (self.rows / self.copies)).random();
        let is_rare = random.random_ratio(self.rare_per_mille, 1000);
        let class = if is_rare { 0 } else { random.random_range(1..self.classes) };
        let mut line = String::new();
        for column in columns {
            if random.random_ratio(self.missing_percent, 100) {
                line.push_str("?,");
            } else {
                column.write_cell(class, &mut random, &mut line).expect("a string takes any text");
            }
        }
        line + &format!("k{class}\n")
    }
}

/// How each class fills a column.
enum Source {
    Means(Vec<f64>),
    /// Running totals of the categories' weights.
    Categories(Vec<Vec<f64>>),
}

impl Source {
    fn write_cell(&self, class: usize, random: &mut Random, line: &mut String) -> std::fmt::Result {
        match self {
            Source::Means(means) => {
                // Three even draws make a bell of variance 1.
                let noise: f64 = (0..3).map(|_| random.random_range(-1.0..1.0)).sum();
                write!(line, "{:.4},", means[class] + noise)
            }
            Source::Categories(totals) => {
                let totals = &totals[class];
                let point = random.random::<f64>() * totals[totals.len() - 1];
                write!(line, "v{},", totals.partition_point(|&total| total < point))
            }
        }
    }
}
