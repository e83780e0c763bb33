use crate::Code;

/// A score for each row and class. A row's scores sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    classes: usize,
    values: Vec<f64>,
}

impl Scores {
    /// Wraps `values`, which hold one row after another.
    ///
    /// # Panics
    ///
    /// Panics if they do not divide into rows of `classes`.
    pub fn new(classes: usize, values: Vec<f64>) -> Scores {
        assert!(classes > 0 && values.len().is_multiple_of(classes));
        Scores { classes, values }
    }

    /// The number of classes.
    pub fn classes(&self) -> usize {
        self.classes
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.classes
    }

    /// All the scores, one row after another.
    pub fn into_values(self) -> Vec<f64> {
        self.values
    }

    /// Every row's score for one class.
    pub fn of_class(&self, class: Code) -> impl ExactSizeIterator<Item = f64> {
        self.iter().map(move |row| row[usize::from(class)])
    }

    /// The scores of `rows`, in that order.
    pub fn select(&self, rows: &[u32]) -> Scores {
        let values = rows.iter().flat_map(|&row| self.row(row as usize)).copied().collect();
        Scores { classes: self.classes, values }
    }

    /// One row's scores, in class order.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.classes..][..self.classes]
    }

    /// Every row's scores.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.classes)
    }

    /// The class with the highest score in each row, in the codes of the model's schema.
    /// [`Table::labels_as`](crate::Table::labels_as) gives a table's classes in the same codes.
    pub fn predicted(&self) -> Vec<Code> {
        self.iter().map(Scores::best).collect()
    }

    /// The class with the highest score or weight. As in Weka, a later class takes over only if
    /// it leads by more than 1e-6, so rounding never decides a tie.
    #[inline]
    pub fn best(scores: &[f64]) -> Code {
        let (mut best, mut record) = (0, 0.0);
        for (class, &score) in scores.iter().enumerate() {
            if score - record > 1e-6 {
                (best, record) = (class, score);
            }
        }
        best as Code
    }

    /// Turns one row's logarithms, which may all be off by a constant, into scores.
    #[inline]
    pub fn softmax_row(logs: &mut [f64]) {
        let top = logs.iter().copied().fold(f64::MIN, f64::max);
        logs.iter_mut()
            .for_each(|log| *log = if *log == top { 1.0 } else { libm::exp(*log - top) });
        let total: f64 = logs.iter().sum();
        logs.iter_mut().for_each(|score| *score /= total);
    }

    /// Multiplies one row's scores by each class's positive factor, and makes them sum to 1.
    pub fn rescale_row(scores: &mut [f64], factors: &[f64]) {
        scores.iter_mut().zip(factors).for_each(|(score, factor)| *score *= factor);
        let total: f64 = scores.iter().sum();
        if total > 0.0 {
            scores.iter_mut().for_each(|score| *score /= total);
        }
    }

    /// Applies [`Scores::rescale_row`] to every row.
    pub fn rescaled(mut self, factors: &[f64]) -> Scores {
        let rows = self.values.chunks_exact_mut(self.classes);
        rows.for_each(|row| Scores::rescale_row(row, factors));
        self
    }
}
