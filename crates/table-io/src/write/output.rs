//! A table that is ready to be written.

use std::borrow::Cow;
use std::ops::Range;

use super::field::{Field, Fill};
use crate::cell::Cell;
use crate::error::Result;
use crate::locale::Locale;
use crate::read::source::{RowReader, Source};
#[cfg(feature = "arrow")]
use crate::{error::Error, read::source::Body};

/// The rows that are copied from a source, and then the rows that are made.
pub(crate) struct Output<'a> {
    pub(super) source: Option<&'a Source>,
    pub(super) locale: Cow<'a, Locale>,
    /// The source's columns, whose fills give the made rows.
    pub(super) own: Vec<Field<'a>>,
    /// Further columns, whose fills give every row of the output.
    pub(super) added: Vec<Field<'a>>,
    /// The source's data rows, from 0.
    pub(super) copied: Cow<'a, [u32]>,
    /// For each made row, the source's data row that it grew from.
    pub(super) parents: Cow<'a, [u32]>,
    /// The weights of the made rows. Only ARFF can hold weights.
    pub(super) made_weights: Option<Vec<f64>>,
}

impl<'a> Output<'a> {
    pub(super) fn rows(&self) -> usize {
        self.copied.len() + self.parents.len()
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &Field<'a>> + Clone {
        self.own.iter().chain(&self.added)
    }

    pub(super) fn width(&self) -> usize {
        self.own.len() + self.added.len()
    }

    /// The rows, in runs that are each worth handing to a thread.
    pub(super) fn blocks(&self) -> Vec<Range<usize>> {
        let (rows, length) = (self.rows(), (16_384 / self.width()).max(1));
        (0..rows).step_by(length).map(|start| start..rows.min(start + length)).collect()
    }

    pub(super) fn weight(&self, row: usize) -> f64 {
        let weight = match self.copied.get(row) {
            Some(&row) => self.source.and_then(Source::weights).map(|all| all[row as usize]),
            None => self.made_weights.as_ref().map(|all| all[row - self.copied.len()]),
        };
        weight.unwrap_or(1.0)
    }

    pub(super) fn reader(&self) -> OutputReader<'_> {
        let inherits = self.own.iter().any(|field| matches!(field.fill, Fill::Inherited));
        OutputReader { output: self, source: self.source.map(Source::reader), inherits }
    }

    /// Refuses a source with a column that only Arrow's formats can carry.
    pub(super) fn check_flat(&self) -> Result<()> {
        #[cfg(feature = "arrow")]
        if let Some(source @ Source { body: Body::Arrow(batches), .. }) = self.source {
            if let Some(flaw) = source.header.flaws.first() {
                let error = Error::data(&flaw.cause).in_column(&source.header.names[flaw.column]);
                return Err(error.advise("only a .parquet or .arrow file can hold it"));
            }
            // Decoded once here, and not by every thread.
            batches.whole()?;
        }
        Ok(())
    }
}

/// One thread's means of reading the rows of an output.
pub(super) struct OutputReader<'a> {
    output: &'a Output<'a>,
    source: Option<RowReader<'a>>,
    inherits: bool,
}

impl<'a> OutputReader<'a> {
    /// Puts the cells of the output's `row` in `cells`, as their source has them.
    pub(super) fn read(&mut self, row: usize, cells: &mut Vec<Cell<'a>>) -> Result<()> {
        let output = self.output;
        if let Some(&data_row) = output.copied.get(row) {
            self.read_source(data_row, cells)?;
        } else {
            let made = row - output.copied.len();
            self.read_parent(made, cells)?;
            cells.resize(output.own.len(), Cell::MISSING);
            let filled = cells
                .iter_mut()
                .zip(&output.own)
                .filter(|(_, field)| !matches!(field.fill, Fill::Inherited));
            filled.for_each(|(cell, field)| *cell = field.filled(made));
        }
        cells.extend(output.added.iter().map(|field| field.filled(row)));
        Ok(())
    }

    pub(super) fn read_source(&mut self, data_row: u32, cells: &mut Vec<Cell<'a>>) -> Result<()> {
        self.source.as_mut().map_or(Ok(()), |source| source.read(data_row as usize, cells))
    }

    /// Puts the cells of the row that the `made` one grew from in `cells`, if it inherits any.
    pub(super) fn read_parent(&mut self, made: usize, cells: &mut Vec<Cell<'a>>) -> Result<()> {
        cells.clear();
        if self.inherits { self.read_source(self.output.parents[made], cells) } else { Ok(()) }
    }
}
