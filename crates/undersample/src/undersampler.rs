use neighbours::Search;
use nominal_core::distance::Distance;
use nominal_core::text::quoted;
use nominal_core::{
    Changes, Code, Error, Notice, Resampled, Result, Sampler, Seed, Table, TextTable,
};

use crate::rules::{Rule, Selection};

/// Removes rows. It spares the rarest class unless told otherwise, and never empties a class.
#[derive(Clone, Debug)]
pub struct Undersampler {
    rule: Rule,
    search: Search,
    targets: Targets,
    /// The rows that [`Rule::Random`] keeps of each class.
    counts: Option<Vec<usize>>,
}

/// The classes that may lose rows.
#[derive(Clone, Debug)]
enum Targets {
    AllButRarest,
    All,
    Only(Vec<usize>),
}

impl Undersampler {
    fn new(rule: Rule, k: usize) -> Undersampler {
        let search = Search::default().k(k).expect("the default k is in range");
        Undersampler { rule, search, targets: Targets::AllButRarest, counts: None }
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
        Undersampler { targets: Targets::All, ..self }
    }

    /// Removes rows only of the classes at these positions, from 0, which may include the rarest.
    pub fn classes(self, positions: impl Into<Vec<usize>>) -> Undersampler {
        Undersampler { targets: Targets::Only(positions.into()), ..self }
    }

    /// Makes [`Undersampler::random`] cut each class to its count of rows, in the order of the
    /// classes. A count of 0, or above its class's size, is an error when the sampler runs.
    pub fn counts(self, counts: impl Into<Vec<usize>>) -> Result<Undersampler> {
        if self.rule != Rule::Random {
            return Err(Error::Conflict("only random undersampling takes counts".into()));
        }
        Ok(Undersampler { counts: Some(counts.into()), ..self.every_class() })
    }

    /// For each class, whether it may lose rows.
    fn target_classes(&self, table: &Table, rarest: Code) -> Result<Vec<bool>> {
        let classes = 0..table.classes();
        Ok(match &self.targets {
            Targets::AllButRarest => classes.map(|class| class != usize::from(rarest)).collect(),
            Targets::All => vec![true; classes.len()],
            Targets::Only(positions) => {
                if let Some(position) = positions.iter().find(|&at| !classes.contains(at)) {
                    let last = classes.end - 1;
                    return Err(Error::Shape(format!(
                        "there is no class at position {position}: they run from 0 to {last}"
                    )));
                }
                classes.map(|class| positions.contains(&class)).collect()
            }
        })
    }

    /// For each class, the rows that a random cut keeps.
    fn kept_counts(&self, table: &Table, rarest: Code) -> Result<Vec<usize>> {
        let sizes = table.class_sizes();
        let Some(counts) = &self.counts else {
            return Ok(vec![sizes[usize::from(rarest)]; sizes.len()]);
        };
        let (given, classes) = (counts.len(), sizes.len());
        if given != classes {
            return Err(Error::Shape(format!("there are {given} counts for {classes} classes")));
        }
        for ((name, size), &count) in table.schema().classes.iter().zip(sizes).zip(counts) {
            if count > size || count == 0 && size > 0 {
                let name = quoted(name);
                return Err(Error::Shape(format!(
                    "class {name} has {size} rows, so it cannot be cut to {count}"
                )));
            }
        }
        Ok(counts.clone())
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
        Resampled::from_changes(table, self.changes(table, seed)?)
    }

    fn changes(&self, table: &Table, seed: Seed) -> Result<Changes> {
        let rarest = rarest_class(table);
        let (is_target, counts) =
            (self.target_classes(table, rarest)?, self.kept_counts(table, rarest)?);
        let targets = table.rows_where(|row| is_target[usize::from(table.labels()[row])]);
        let selection = Selection { table, search: self.search, targets, counts, rarest, seed };
        let mut keep = vec![true; table.rows()];
        for row in self.rule.removals(&selection)? {
            keep[row as usize] = false;
        }

        let mut notices = Vec::from_iter(self.search.small_table_notice(table, "k"));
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
        Ok(Changes::keeping(table, |row| keep[row], notices))
    }

    fn explain(&self, table: &Table, seed: Seed) -> Result<Vec<TextTable>> {
        let mut kept = self.changes(table, seed)?.kept.into_iter().peekable();
        let removed = table.rows_where(|row| kept.next_if_eq(&(row as u32)).is_none());
        let near = (self.rule != Rule::Random).then(|| self.search.in_table(table, &removed));
        table.progress().check()?;
        let header = ["row", "class", "neighbours and their classes"];
        let mut working = TextTable::new(
            "Rows removed",
            header.into_iter().take(2 + usize::from(near.is_some())),
        );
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
