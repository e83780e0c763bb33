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

    /// A number that two cells of this column share exactly when they are equal or both missing.
    #[inline]
    pub fn key(&self, row: usize) -> u64 {
        match self {
            Column::Nominal(codes) => codes[row].into(),
            Column::Numeric(values) if values[row].is_nan() => u64::MAX,
            // Adding zero turns -0 into 0.
            Column::Numeric(values) => (values[row] + 0.0).to_bits(),
        }
    }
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

/// Where the known cells of a numeric column lie. All four figures are zero if none is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    /// The smallest value.
    pub min: f64,
    /// The largest value.
    pub max: f64,
    /// The mean.
    pub mean: f64,
    /// The population standard deviation: exactly zero for a constant column.
    pub deviation: f64,
}

impl Spread {
    /// Measures `values`, skipping NaN.
    pub fn of(values: &[f64]) -> Spread {
        let count = fold(values, 0.0, |count, _| count + 1.0).iter().sum::<f64>();
        let min = fold(values, f64::MAX, |min, value| if value < min { value } else { min });
        let max = fold(values, f64::MIN, |max, value| if value > max { value } else { max });
        let (min, max) =
            (min.into_iter().fold(f64::MAX, f64::min), max.into_iter().fold(f64::MIN, f64::max));
        if count == 0.0 {
            return Spread::default();
        }
        if min == max {
            return Spread { min, max, mean: min, deviation: 0.0 };
        }
        // Scaling by a power of two loses nothing, and keeps the squares of huge or tiny values finite.
        let exponent = libm::ilogb(min.abs().max(max.abs())).clamp(-1000, 1000);
        let (down, up) = (libm::scalbn(1.0, -exponent), libm::scalbn(1.0, exponent));
        let mean = fold(values, 0.0, |sum, value| sum + value * down).iter().sum::<f64>() / count;
        let squares =
            fold(values, 0.0, |sum, value| sum + (value * down - mean) * (value * down - mean));
        Spread {
            min,
            max,
            mean: mean * up,
            deviation: (squares.iter().sum::<f64>() / count).sqrt() * up,
        }
    }
}

/// Folds the known values into eight results that do not wait for each other, so that it vectorises.
#[inline]
fn fold(values: &[f64], start: f64, step: impl Fn(f64, f64) -> f64) -> [f64; 8] {
    let mut results = [start; 8];
    let mut add = |values: &[f64]| {
        for (result, &value) in results.iter_mut().zip(values) {
            *result = if value.is_nan() { *result } else { step(*result, value) };
        }
    };
    let (whole, rest) = values.as_chunks::<8>();
    whole.iter().for_each(|values| add(values));
    add(rest);
    results
}
