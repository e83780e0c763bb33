//! NumPy's rows to the library's columns and back, each with one copy, on every thread.

use nominal_core::Column;
use num_traits::AsPrimitive;
use numpy::ndarray::{ArrayView2, s};
use numpy::{Element, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::error::Result;
use crate::runner::Runner;

/// Rows are turned over in blocks of about this many cells, which stay in the cache meanwhile.
const BLOCK_CELLS: usize = 1 << 13;
/// A job is this many blocks, so a small array stays on one thread.
const BLOCKS_PER_JOB: usize = 16;

/// A two-dimensional array of a type that is read in place.
#[derive(FromPyObject)]
pub(crate) enum Array {
    F64(Py<PyArray2<f64>>),
    F32(Py<PyArray2<f32>>),
    I64(Py<PyArray2<i64>>),
    I32(Py<PyArray2<i32>>),
}

macro_rules! for_its_type {
    ($array:expr, $typed:ident => $body:expr) => {
        match $array {
            Array::F64($typed) => $body,
            Array::F32($typed) => $body,
            Array::I64($typed) => $body,
            Array::I32($typed) => $body,
        }
    };
}

impl Array {
    pub(crate) fn columns(&self, py: Python, runner: &Runner) -> Result<Vec<Column>> {
        for_its_type!(self, array => {
            let borrowed = array.bind(py).readonly();
            let view = borrowed.as_array();
            runner.run(py, || Ok(columns(view)))
        })
    }

    /// A new array of the same type, with the `kept` rows of this one and then the rows of `made`.
    pub(crate) fn with_rows(
        &self,
        py: Python,
        runner: &Runner,
        kept: &[u32],
        made: &[Column],
    ) -> Result<Py<PyAny>> {
        for_its_type!(self, array => with_rows(array.bind(py), runner, kept, made))
    }
}

fn block_rows(width: usize) -> usize {
    (BLOCK_CELLS / width).max(16)
}

fn columns<T: AsPrimitive<f64> + Sync>(view: ArrayView2<T>) -> Vec<Column> {
    let (rows, width) = view.dim();
    let (block, job) = (block_rows(width), block_rows(width) * BLOCKS_PER_JOB);
    let mut columns: Vec<Vec<f64>> = (0..width).map(|_| vec![0.0; rows]).collect();
    let mut jobs: Vec<Vec<&mut [f64]>> = (0..rows.div_ceil(job)).map(|_| Vec::new()).collect();
    for column in &mut columns {
        jobs.iter_mut().zip(column.chunks_mut(job)).for_each(|(parts, part)| parts.push(part));
    }
    jobs.into_par_iter().enumerate().for_each(|(index, mut parts)| {
        let (first, count) = (index * job, parts[0].len());
        for start in (0..count).step_by(block) {
            let end = count.min(start + block);
            let cells = view.slice(s![first + start..first + end, ..]);
            for (part, cells) in parts.iter_mut().zip(cells.columns()) {
                let mut places = part[start..end].iter_mut();
                // ndarray's own loop is several times faster than stepping its iterator.
                cells.iter().for_each(|cell| {
                    places.next().into_iter().for_each(|place| *place = cell.as_())
                });
            }
        }
    });
    columns.into_iter().map(Column::Numeric).collect()
}

fn with_rows<T>(
    array: &Bound<PyArray2<T>>,
    runner: &Runner,
    kept: &[u32],
    made: &[Column],
) -> Result<Py<PyAny>>
where
    T: Element + Copy + 'static,
    f64: AsPrimitive<T>,
{
    let (py, borrowed) = (array.py(), array.readonly());
    let (given, width) = (borrowed.as_array(), made.len());
    // NumPy allocates it, and so asks for huge pages.
    let stacked = PyArray2::<T>::zeros(py, [kept.len() + made[0].rows(), width], false);
    let mut lent = stacked.readwrite();
    let cells = lent.as_slice_mut().expect("a new array is contiguous");
    let (real, new) = cells.split_at_mut(kept.len() * width);
    let block = block_rows(width);
    runner.run(py, || {
        let rows = real.par_chunks_mut(width).zip(kept).with_min_len(block * BLOCKS_PER_JOB);
        rows.for_each(|(places, &row)| {
            let row = given.row(row as usize);
            match row.as_slice() {
                Some(cells) => places.copy_from_slice(cells),
                None => places.iter_mut().zip(row).for_each(|(place, &cell)| *place = cell),
            }
        });
        let blocks = new.par_chunks_mut(block * width).with_min_len(BLOCKS_PER_JOB);
        blocks.enumerate().for_each(|(index, places)| {
            for (at, column) in made.iter().enumerate() {
                let Column::Numeric(values) = column else {
                    unreachable!("an array holds numbers")
                };
                let rows = places.chunks_exact_mut(width).zip(&values[index * block..]);
                rows.for_each(|(row, value)| row[at] = value.as_());
            }
        });
        Ok(())
    })?;
    drop(lent);
    Ok(stacked.into_any().unbind())
}
