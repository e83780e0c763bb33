//! Distributions of tables, from which as many fresh rows can be drawn as the truth needs.

use anyhow::Result;
use nominal_core::{Random, Table};
use rand::RngExt;

/// What makes a table hard to judge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Plain,
    FewRare,
    /// Patients with several rows each, who have one class and a level of their own in each column.
    Groups,
    /// From a third of the rows to all of them stand in the table twice.
    Copies,
    /// A few nominal columns.
    NaturalRepeats,
    Times,
}

impl Kind {
    pub(super) const ALL: [(Kind, &str); 6] = [
        (Kind::Plain, "plain"),
        (Kind::FewRare, "4 to 9 rare rows"),
        (Kind::Groups, "groups"),
        (Kind::Copies, "pasted copies"),
        (Kind::NaturalRepeats, "natural repeats"),
        (Kind::Times, "times"),
    ];
}

/// Normal columns, of which the first two are shifted in the rare class.
#[derive(Clone, Copy)]
pub(super) struct World {
    pub(super) kind: Kind,
    /// The rows of a table, or its patients.
    pub(super) cases: usize,
    pub(super) rare_share: f64,
    /// The distance between the classes' means, in standard deviations.
    pub(super) separation: f64,
    pub(super) columns: usize,
}

impl World {
    /// A third of the worlds are pure noise.
    pub(super) fn random(kind: Kind, random: &mut Random) -> World {
        let cases = match kind {
            Kind::FewRare => random.random_range(60..=300),
            Kind::Groups => random.random_range(30..=120),
            _ => random.random_range(150..=800),
        };
        let rare_share = match kind {
            Kind::FewRare => 6.5 / cases as f64,
            Kind::Groups => random.random_range(0.15..0.35),
            _ => random.random_range(0.05..0.3),
        };
        let separation =
            if random.random_bool(1.0 / 3.0) { 0.0 } else { random.random_range(0.3..2.5) };
        let columns = random.random_range(if kind == Kind::NaturalRepeats { 2..=4 } else { 3..=8 });
        World { kind, cases, rare_share, separation, columns }
    }

    /// A table as a user would have it.
    pub(super) fn table(&self, random: &mut Random) -> Result<Table> {
        let allowed = if self.kind == Kind::FewRare { 4..=9 } else { 4..=usize::MAX };
        let classes = loop {
            let classes = self.classes(self.cases, random);
            if allowed.contains(&classes.iter().filter(|&&is_rare| is_rare).count()) {
                break classes;
            }
        };
        let visits = if self.kind == Kind::Groups { random.random_range(2..=8) } else { 1 };
        let table = self.rows(&classes, visits, random)?;
        let rows = 0..table.rows() as u32;
        Ok(match self.kind {
            Kind::Groups => table.with_groups(rows.map(|row| row / visits as u32).collect())?,
            Kind::Times => table.with_times(rows.map(f64::from).collect())?,
            Kind::Copies => {
                let pasted = rows.clone().take(self.cases * random.random_range(1..=3) / 3);
                table.select(&rows.chain(pasted).collect::<Vec<_>>())
            }
            _ => table,
        })
    }

    /// Independent new rows.
    pub(super) fn fresh(&self, rows: usize, random: &mut Random) -> Result<Table> {
        let classes = self.classes(rows, random);
        self.rows(&classes, 1, random)
    }

    fn classes(&self, cases: usize, random: &mut Random) -> Vec<bool> {
        (0..cases).map(|_| random.random_bool(self.rare_share)).collect()
    }

    fn rows(&self, classes: &[bool], visits: usize, random: &mut Random) -> Result<Table> {
        // The share of the variance that lies between a patient's rows.
        let within: f64 = if self.kind == Kind::Groups { 0.3 } else { 0.0 };
        let mut builder = Table::builder();
        for column in 0..self.columns {
            let shift = if column < 2 { self.separation / 2f64.sqrt() } else { 0.0 };
            let mut cells = Vec::new();
            for &is_rare in classes {
                let level = shift * f64::from(is_rare) + (1.0 - within).sqrt() * normal(random);
                let visit =
                    |_| if within > 0.0 { level + within.sqrt() * normal(random) } else { level };
                cells.extend((0..visits).map(visit));
            }
            let (name, band) = (format!("x{column}"), |cell: f64| {
                ["low", "mid", "high"][(cell + 1.3).clamp(0.0, 2.0) as usize]
            });
            builder = match self.kind {
                Kind::NaturalRepeats => builder.nominal(&name, cells.into_iter().map(band)),
                _ => builder.numeric(&name, cells),
            };
        }
        let labels = classes
            .iter()
            .flat_map(|&is_rare| vec![if is_rare { "rare" } else { "usual" }; visits]);
        Ok(builder.target("class", labels)?)
    }
}

/// By the transform of Box and Muller.
fn normal(random: &mut Random) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - random.random::<f64>())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * random.random::<f64>())
}
