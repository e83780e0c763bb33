use crate::vectors::vectorized;

/// A category or a class, as an index into the schema's names.
pub type Code = u16;

/// The code of a missing nominal cell.
pub const MISSING: Code = Code::MAX;

/// A code's place in a tally with one entry for missing cells, and then one for each category.
#[inline]
pub fn slot(code: Code) -> usize {
    code.wrapping_add(1).into()
}

/// The cells of one feature column.
#[derive(Clone, Debug)]
pub enum Column {
    /// Category codes, with [`MISSING`] for a missing cell.
    Nominal(Vec<Code>),
    /// Finite numbers, with NaN for a missing cell.
    Numeric(Vec<f64>),
}

impl Column {
    /// The number of cells.
    pub fn rows(&self) -> usize {
        match self {
            Column::Nominal(codes) => codes.len(),
            Column::Numeric(values) => values.len(),
        }
    }

    /// The cells of `rows`, in that order.
    pub fn select(&self, rows: &[u32]) -> Column {
        match self {
            Column::Nominal(codes) => Column::Nominal(gather(codes, rows)),
            Column::Numeric(values) => Column::Numeric(gather(values, rows)),
        }
    }

    /// The cells of a run of rows.
    pub fn slice(&self, rows: std::ops::Range<usize>) -> Column {
        match self {
            Column::Nominal(codes) => Column::Nominal(codes[rows].to_vec()),
            Column::Numeric(values) => Column::Numeric(values[rows].to_vec()),
        }
    }

    /// Whether the cell of `row` is missing.
    #[inline]
    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Column::Nominal(codes) => codes[row] == MISSING,
            Column::Numeric(values) => values[row].is_nan(),
        }
    }

    /// The number of missing cells.
    pub fn missing(&self) -> usize {
        vectorized(
            #[inline(always)]
            || match self {
                Column::Nominal(codes) => codes.iter().filter(|&&code| code == MISSING).count(),
                Column::Numeric(values) => values.iter().filter(|value| value.is_nan()).count(),
            },
        )
    }

    /// A number that two cells of this column share exactly when they are equal or both missing.
    #[inline]
    pub fn key(&self, row: usize) -> u64 {
        match self {
            Column::Nominal(codes) => codes[row].into(),
            Column::Numeric(values) => number_key(values[row]),
        }
    }

    /// Stirs the [`Column::key`] of each row from `first` on into one of `hashes`. Saved models hold such
    /// hashes, so the result must never change.
    pub fn hash_into(&self, first: usize, hashes: &mut [u64]) {
        vectorized(
            #[inline(always)]
            || match self {
                Column::Nominal(codes) => {
                    for (hash, &code) in hashes.iter_mut().zip(&codes[first..]) {
                        *hash = stir(*hash, code.into());
                    }
                }
                Column::Numeric(values) => {
                    for (hash, &value) in hashes.iter_mut().zip(&values[first..]) {
                        *hash = stir(*hash, number_key(value));
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn number_key(value: f64) -> u64 {
    // Adding zero turns -0 into 0.
    if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }
}

/// One step of [`Column::hash_into`].
#[inline(always)]
pub fn stir(hash: u64, key: u64) -> u64 {
    let hash = (hash ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ (hash >> 32)
}

/// Missing cells equal each other.
impl PartialEq for Column {
    fn eq(&self, other: &Column) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && self.rows() == other.rows()
            && (0..self.rows()).all(|row| self.key(row) == other.key(row))
    }
}

/// The cells of `rows`, in that order.
pub fn gather<T: Copy>(cells: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| cells[row as usize]).collect()
}

/// How many columns of so many `rows` to give a thread at once. A pass over a short one costs less than
/// handing it over.
pub fn columns_per_job(rows: usize) -> usize {
    (100_000 / rows.max(1)).max(1)
}

/// Whether any of `values` is infinite, which no numeric column may be.
pub fn has_infinite(values: &[f64]) -> bool {
    vectorized(
        #[inline(always)]
        || values.iter().fold(false, |any, value| any | value.is_infinite()),
    )
}
