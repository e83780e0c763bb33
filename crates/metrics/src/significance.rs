//! Tests of whether a difference is more than chance.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// A p-value below this counts as a clear difference.
pub const LEVEL: f64 = 0.05;

/// The mean, if there is a value.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The mean, and the sample standard deviation if there are two values or more.
pub fn mean_and_deviation(values: &[f64]) -> (Option<f64>, Option<f64>) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    ((count > 0.0).then_some(mean), (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()))
}

/// Student's t distribution.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Student {
    /// The degrees of freedom, which may be infinite.
    pub(crate) freedom: f64,
}

impl Student {
    /// The standard normal distribution.
    pub(crate) const NORMAL: Student = Student { freedom: f64::INFINITY };

    /// Past a thousand degrees of freedom, it is as good as normal.
    fn unless_normal(self) -> Option<StudentsT> {
        StudentsT::new(0.0, 1.0, self.freedom.max(1.0)).ok().filter(|_| self.freedom < 1000.0)
    }

    /// The two-sided p-value of `t`.
    pub(crate) fn p(self, t: f64) -> f64 {
        let tail = self.unless_normal().map_or(normal_cdf(-t.abs()), |it| settled(it.sf(t.abs())));
        2.0 * tail
    }

    /// The standard errors that a 95% interval reaches to each side.
    pub(crate) fn critical(self) -> f64 {
        let quantile = |student: StudentsT| settled(student.inverse_cdf(1.0 - LEVEL / 2.0));
        self.unless_normal().map_or(1.959_963_984_540_054, quantile)
    }
}

pub(crate) fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0
}

/// statrs uses the system's `exp` and `ln`, whose last digits vary from one machine to another.
pub(crate) fn settled(value: f64) -> f64 {
    format!("{value:.9e}").parse().unwrap_or(value)
}

/// Holm's step-down correction of p-values that were sought together.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut corrected, mut floor) = (p_values.to_vec(), 0.0f64);
    for (rank, &test) in order.iter().enumerate() {
        floor = floor.max(p_values[test] * (order.len() - rank) as f64).min(1.0);
        corrected[test] = floor;
    }
    corrected
}

/// The rank of each value, from 1 for the smallest. Equal values share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let count =
        |test: &dyn Fn(f64) -> bool| values.iter().filter(|&&other| test(other)).count() as f64;
    let rank =
        |&value: &f64| count(&|other| other < value) + (count(&|other| other == value) + 1.0) / 2.0;
    values.iter().map(rank).collect()
}

/// The ranks of the sizes of the differences that are not zero, with their signs.
fn signed_ranks(differences: &[f64]) -> Vec<f64> {
    let signed = || differences.iter().filter(|&&difference| difference != 0.0);
    let ranks = ranks(&signed().map(|difference| difference.abs()).collect::<Vec<_>>());
    ranks.iter().zip(signed()).map(|(rank, &sign)| rank.copysign(sign)).collect()
}

/// Wilcoxon's rank sum of the positive differences less that of the negative ones. Its sign is the
/// direction of [`wilcoxon`], which a count of wins need not be.
pub fn signed_rank_sum(differences: &[f64]) -> f64 {
    signed_ranks(differences).iter().fold(0.0, |sum, rank| sum + rank)
}

/// The two-sided p-value of Wilcoxon's signed-rank test, with zero differences dropped.
///
/// As in SciPy, it is exact up to 50 differences, or up to 13 if any are tied or zero, and uses
/// the normal approximation beyond.
pub fn wilcoxon(differences: &[f64]) -> f64 {
    let ranks: Vec<f64> = signed_ranks(differences).iter().map(|rank| rank.abs()).collect();
    let total: f64 = ranks.iter().sum();
    let smaller = (total - signed_rank_sum(differences).abs()) / 2.0;
    // Ties and zeros both lower the sum of squares from that of the ranks 1 to n.
    let squares: f64 = ranks.iter().map(|rank| rank * rank).sum();
    let is_plain = squares == (1..=differences.len()).map(|rank| (rank * rank) as f64).sum::<f64>();
    let tail = if ranks.is_empty() || differences.len() <= if is_plain { 50 } else { 13 } {
        // The chance of each sum of doubled ranks, which are whole numbers even with ties.
        let mut chances = vec![0.0; (2.0 * total) as usize + 1];
        chances[0] = 1.0;
        for step in ranks.iter().map(|rank| (2.0 * rank) as usize) {
            for sum in (0..chances.len()).rev() {
                chances[sum] =
                    (chances[sum] + sum.checked_sub(step).map_or(0.0, |rest| chances[rest])) / 2.0;
            }
        }
        chances[..=(2.0 * smaller) as usize].iter().sum()
    } else {
        normal_cdf((smaller - total / 2.0) / (squares / 4.0).sqrt())
    };
    (2.0 * tail).min(1.0)
}
