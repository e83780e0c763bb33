use neighbours::Search;
use nominal_core::distance::Distance;
use nominal_core::text::quoted;
use nominal_core::{Code, Notice, Resampled, Result, Sampler, Seed, Table, Working};

use crate::rules::{Job, Rule};

/// Removes rows. It spares the rarest class unless told otherwise, and never empties a class.
#[derive(Clone, Copy, Debug)]
pub struct Undersampler {
    rule: Rule,
    search: Search,
    spares_rarest: bool,
}

impl Undersampler {
    fn new(rule: Rule, k: usize) -> Undersampler {
        let search = Search::default().k(k).expect("the default k is in range");
        Undersampler { rule, search, spares_rarest: true }
    }

    /// Cuts every class to the size of the rarest, at random.
    pub fn random() -> Undersampler {
        Undersampler::new(Rule::Random, 1)
    }

    /// Removes rows of different classes that are each other's nearest neighbour.
    pub fn tomek() -> Undersampler {
        Undersampler::new(Rule::Tomek, 1)
    }

    /// Edited nearest neighbours: removes a row if any of its k = 3 neighbours has another class.
    pub fn enn() -> Undersampler {
        Undersampler::new(Rule::Edited, 3)
    }

    /// One-sided selection: of each class, keeps one random row and the rows that k = 1
    /// neighbours among it and the rarest class get wrong, then removes Tomek links.
    pub fn one_sided() -> Undersampler {
        Undersampler::new(Rule::OneSided, 1)
    }

    /// The neighbourhood cleaning rule: removes the rows that their k = 3 neighbours outvote, and
    /// the neighbours that outvote a row of the rarest class.
    pub fn ncr() -> Undersampler {
        Undersampler::new(Rule::Neighbourhood, 3)
    }

    /// Sets the number of neighbours. Tomek links always look at one.
    pub fn k(self, k: usize) -> Result<Undersampler> {
        Ok(Undersampler { search: self.search.k(k)?, ..self })
    }

    /// Sets the distance between rows.
    pub fn distance(self, distance: Distance) -> Undersampler {
        Undersampler { search: self.search.distance(distance), ..self }
    }

    /// Removes rows of the rarest class too, as is usual for Tomek links and edited neighbours
    /// after an oversampler.
    pub fn every_class(self) -> Undersampler {
        Undersampler { spares_rarest: false, ..self }
    }
}

/// After an oversampler the classes tie in size, and the one with the fewest real rows is rarest.
fn rarest_class(table: &Table) -> Code {
    let real = |rows: &[u32]| rows.iter().filter(|&&row| !table.is_synthetic(row as usize)).count();
    let classes = (0..).zip(table.rows_by_class()).filter(|(_, rows)| !rows.is_empty());
    classes.min_by_key(|(_, rows)| (rows.len(), real(rows))).map_or(0, |(class, _)| class)
}

impl Sampler for Undersampler {
    fn resample(&self, table: &Table, seed: Seed) -> Result<Resampled> {
        let rarest = rarest_class(table);
        let targets = table.rows_where(|row| !self.spares_rarest || table.labels()[row] != rarest);
        let mut keep = vec![true; table.rows()];
        for row in self.rule.removals(&Job { table, search: self.search, targets, rarest, seed })? {
            keep[row as usize] = false;
        }

        let mut notices = Vec::new();
        let k = self.search.parameters().0;
        if k > 1 && (1..=k).contains(&table.rows()) {
            let rows = table.rows();
            notices.push(Notice::new(
                "small-table",
                format!("The table has only {rows} rows, so k falls from {k} to {}.", rows - 1),
            ));
        }
        for (name, rows) in table.schema().classes.iter().zip(table.rows_by_class()) {
            if !rows.is_empty() && rows.iter().all(|&row| !keep[row as usize]) {
                rows.iter().for_each(|&row| keep[row as usize] = true);
                notices.push(Notice::new(
                    "class-kept-whole",
                    format!(
                        "Cleaning would remove every row of class {}, so the class is kept whole.",
                        quoted(name)
                    ),
                ));
            }
        }
        Ok(Resampled::keeping(table, |row| keep[row], notices))
    }

    fn explain(&self, table: &Table, seed: Seed) -> Result<Vec<Working>> {
        let mut kept = self.resample(table, seed)?.origins.into_iter().peekable();
        let removed = table.rows_where(|row| kept.next_if(|origin| origin.row() == row).is_none());
        let near = (self.rule != Rule::Random).then(|| self.search.in_table(table, &removed));
        let header = ["row", "class", "neighbours and their classes"];
        let mut working =
            Working::new("Rows removed", header.into_iter().take(2 + usize::from(near.is_some())));
        let class = |row: u32| &table.schema().classes[usize::from(table.labels()[row as usize])];
        for (at, &row) in removed.iter().enumerate() {
            let mut cells = vec![(row + 1).to_string(), class(row).clone()];
            cells.extend(near.as_ref().map(|near| {
                let near = near.of(at).iter().map(|&row| format!("{} ({})", row + 1, class(row)));
                near.collect::<Vec<_>>().join(", ")
            }));
            working.rows.push(cells);
        }
        Ok(vec![working])
    }
}
