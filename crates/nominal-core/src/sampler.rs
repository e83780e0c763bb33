use crate::{Changes, Column, Error, Notice, Result, Seed, Table, TextTable};

/// What a resampled row takes beside its cells: its origin, class, weight, group and time.
const BOOKKEEPING_BYTES: usize = 40;

/// A way to change the balance of a table's classes by adding or removing rows.
pub trait Sampler: Send + Sync {
    /// Returns the real rows that are kept, unchanged and in order, followed by any new rows.
    fn resample(&self, table: &Table, seed: Seed) -> Result<Resampled>;

    /// The same result without a copy of the real rows. A sampler that can spare that copy
    /// overrides this, and passes it to [`Resampled::from_changes`] in `resample`.
    fn changes(&self, table: &Table, seed: Seed) -> Result<Changes> {
        Ok(self.resample(table, seed)?.changes())
    }

    /// The figures behind [`Sampler::resample`] with the same arguments.
    fn explain(&self, _table: &Table, _seed: Seed) -> Result<Vec<TextTable>> {
        Ok(Vec::new())
    }
}

/// Where a row of a resampled table came from, as a row of the sampler's input, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is this row.
    Real(u32),
    /// It grew from this row.
    Synthetic(u32),
}

impl Origin {
    /// The input row that this row is, or grew from.
    pub fn row(self) -> usize {
        let (Origin::Real(row) | Origin::Synthetic(row)) = self;
        row as usize
    }
}

/// What a [`Sampler`] returns.
#[derive(Clone, Debug, PartialEq)]
pub struct Resampled {
    /// The new table.
    pub table: Table,
    /// The origin of each of its rows.
    pub origins: Vec<Origin>,
    /// What the user should hear about the run.
    pub notices: Vec<Notice>,
}

impl Resampled {
    /// The rows of `table` that pass `keep`.
    pub fn keeping(table: &Table, keep: impl FnMut(usize) -> bool, notices: Vec<Notice>) -> Self {
        let rows = table.rows_where(keep);
        let table = table.select(&rows);
        Resampled { table, origins: rows.into_iter().map(Origin::Real).collect(), notices }
    }

    /// All of `table`, then one new row for each of `sources`, with its cells from `made`.
    /// A new row takes its source's class, weight and group.
    pub fn adding(
        table: &Table,
        made: Vec<Column>,
        sources: &[u32],
        notices: Vec<Notice>,
    ) -> Result<Resampled> {
        let real = (0..table.rows() as u32).map(Origin::Real);
        let origins = real.chain(sources.iter().copied().map(Origin::Synthetic)).collect();
        Ok(Resampled { table: table.extended(made, sources)?, origins, notices })
    }

    /// `table` with `changes` made to it.
    pub fn from_changes(table: &Table, changes: Changes) -> Result<Resampled> {
        let Changes { kept, made, sources, notices } = changes;
        let rows = kept.len() + sources.len();
        Error::check_memory(
            rows * (table.row_bytes() + BOOKKEEPING_BYTES),
            format_args!("{rows} rows"),
        )?;
        let real = kept.iter().copied().map(Origin::Real);
        let origins = real.chain(sources.iter().copied().map(Origin::Synthetic)).collect();
        let table = if sources.is_empty() {
            table.select(&kept)
        } else if kept.len() == table.rows() {
            table.extended(made, &sources)?
        } else {
            let new = (table.rows() as u32..).take(sources.len());
            table.extended(made, &sources)?.select(&kept.into_iter().chain(new).collect::<Vec<_>>())
        };
        Ok(Resampled { table, origins, notices })
    }

    /// How this differs from the sampler's input.
    pub fn changes(&self) -> Changes {
        let real = self.origins.iter().filter(|origin| matches!(origin, Origin::Real(_)));
        let (kept, (made, sources)) =
            (real.map(|origin| origin.row() as u32).collect(), self.added());
        Changes { kept, made, sources, notices: self.notices.clone() }
    }

    /// The cells of the new rows and their sources, as [`Resampled::adding`] takes them.
    pub fn added(&self) -> (Vec<Column>, Vec<u32>) {
        let rows = self.table.rows_where(|row| matches!(self.origins[row], Origin::Synthetic(_)));
        let made = self.table.columns().iter().map(|column| column.select(&rows));
        (made.collect(), rows.iter().map(|&row| self.origins[row as usize].row() as u32).collect())
    }

    /// Runs `next` on this result. The origins still refer to the first sampler's input.
    pub fn then(mut self, next: &dyn Sampler, seed: Seed) -> Result<Resampled> {
        let mut second = next.resample(&self.table, seed)?;
        for origin in &mut second.origins {
            let earlier = self.origins[origin.row()];
            *origin = match origin {
                Origin::Real(_) => earlier,
                Origin::Synthetic(_) => Origin::Synthetic(earlier.row() as u32),
            };
        }
        self.notices.append(&mut second.notices);
        Ok(Resampled { notices: self.notices, ..second })
    }
}
