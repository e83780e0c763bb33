//! How rows were tested, which decides how sure a figure or a difference is.
//!
//! A figure's variance is the jackknife's: each row's influence is summed over its group, and the
//! sums are squared. Summed over a fold they are that fold's pseudo-value, and where folds differ more
//! than their rows explain, their variance is used. Cross-validation then multiplies it by Nadeau and
//! Bengio's factor, since its training sets overlap.

use nominal_core::{Code, gather};
use rustc_hash::FxHashMap;

use crate::influence::Tested;
use crate::significance::{Student, mean};
use crate::{Difference, Estimate, Goal, Interval, Mark, Metric, Tally};

/// A difference's interval is never narrower than if the two pipelines disagreed on this share of the
/// unseen cases.
const UNSEEN_DISAGREEMENTS: f64 = 0.7;

/// The test sets that figures come from: one, or the folds of each repeat of a cross-validation.
#[derive(Clone, Debug)]
pub struct Design {
    repeats: Vec<Repeat>,
    /// The repeats that have folds of their own.
    distinct_repeats: usize,
    correction: f64,
}

#[derive(Clone, Debug)]
struct Repeat {
    /// Where each fold's rows end.
    ends: Vec<usize>,
    /// Each tested row's group, numbered from 0, and the number of groups.
    groups: Option<(Vec<u32>, usize)>,
}

/// The variance of a figure.
struct Variance {
    total: f64,
    /// What one model's own luck adds to it.
    of_model: f64,
    /// What it would be in one test of independent rows.
    of_rows: f64,
    student: Student,
}

impl Design {
    /// One test of so many `rows`, by a model that is fixed.
    pub fn single(rows: usize, groups: Option<&[u32]>) -> Design {
        let repeat = Repeat { ends: vec![rows], groups: groups.map(numbered) };
        Design { repeats: vec![repeat], distinct_repeats: 1, correction: 1.0 }
    }

    /// Cross-validation. `repeats` hold the test rows of each fold, `groups` has an entry for each
    /// row of the table, and `training_rows` is the mean size of a training set.
    pub fn resampled(
        repeats: &[Vec<&[u32]>],
        groups: Option<&[u32]>,
        training_rows: f64,
    ) -> Design {
        let mut deals = repeats.to_vec();
        deals.iter_mut().for_each(|folds| folds.sort_unstable());
        deals.sort_unstable();
        deals.dedup();
        let repeat = |folds: &Vec<&[u32]>| {
            let ends = folds.iter().scan(0, |end, rows| {
                *end += rows.len();
                Some(*end)
            });
            let groups = groups.map(|groups| numbered(&gather(groups, &folds.concat())));
            Repeat { ends: ends.collect(), groups }
        };
        let tested = repeats.iter().flatten().map(|rows| rows.len() as f64).sum::<f64>();
        let overlap = tested / repeats.len() as f64 / training_rows;
        // Repeats average away the luck of the deal, but never that of the table.
        let correction = overlap + (1.0 / deals.len() as f64).max(0.3 * overlap);
        let repeats = repeats.iter().map(repeat).collect();
        Design { repeats, distinct_repeats: deals.len(), correction }
    }

    /// Gives a function that measures any metric, unless it is undefined in every repeat. `marks`
    /// holds each repeat's rows, fold after fold.
    pub fn measure<'a>(
        &'a self,
        marks: &[&'a [Mark]],
        classes: usize,
        positive: Code,
    ) -> impl Fn(Metric, Goal) -> Option<Estimate> + use<'a> {
        let tested = |(repeat, &marks): (&'a Repeat, &&'a [Mark])| {
            let tally = Tally::of(marks, classes);
            Tested {
                marks,
                ends: &repeat.ends,
                tally,
                case_rows: repeat.case_rows(marks, positive),
            }
        };
        let tested: Vec<Tested> = self.repeats.iter().zip(marks).map(tested).collect();
        move |metric, goal| {
            let repeats: Vec<_> = tested.iter().map(|it| it.influence(metric, goal)).collect();
            let shares = tested.iter().filter_map(|it| it.tally.share(metric, goal.positive));
            let case_rows = mean(tested.iter().map(|it| it.case_rows))?;
            let scarce_rows = mean(tested.iter().map(|it| it.scarce_rows(goal.positive)))?;
            repeats.iter().any(Option::is_some).then(|| Estimate {
                metric,
                repeats,
                whole: mean(shares.map(|share| share.1).filter(|&whole| whole > 0.0)),
                case_rows,
                scarce_cases: (scarce_rows / case_rows).max(1.0),
            })
        }
    }

    /// The figure's 95% interval.
    pub fn interval(&self, estimate: &Estimate) -> Interval {
        let rows = estimate.repeats.iter().map(|repeat| repeat.as_ref().map(|it| &it.rows[..]));
        let Variance { total, of_model, of_rows, student } = self.variance(rows, estimate);
        let ([value, pooled], critical) = (estimate.centres(), student.critical());
        if let Some(whole) = estimate.whole {
            let effect = if of_rows > 0.0 { total / of_rows } else { 0.0 };
            let least = self.correction * if of_rows > 0.0 { 1.0 } else { estimate.case_rows };
            let Interval { low, high, .. } =
                Interval::wilson(value, whole / effect.max(least), critical);
            let [down, up] =
                [value - low, high - value].map(|it| libm::hypot(it, critical * of_model.sqrt()));
            return Interval { value, low: (value - down).max(0.0), high: (value + up).min(1.0) };
        }
        let [down, up] = estimate.room().map(|room| libm::hypot(critical * total.sqrt(), room));
        let (least, most) = estimate.metric.range();
        let (low, high) = (value.min(pooled) - down, value.max(pooled) + up);
        Interval { value, low: low.max(least).min(value), high: high.min(most).max(value) }
    }

    /// The figure of `estimate` less that of `baseline`, and whether that is more than chance.
    pub fn difference(&self, estimate: &Estimate, baseline: &Estimate) -> Difference {
        let pairs = estimate.repeats.iter().zip(&baseline.repeats).map(|pair| match pair {
            (Some(a), Some(b)) => Some(a.rows.iter().zip(&b.rows).map(|(a, b)| a - b).collect()),
            (Some(only), None) | (None, Some(only)) => Some(only.rows.clone()),
            (None, None) => None::<Vec<f64>>,
        });
        let Variance { total, of_model, student, .. } = self.variance(pairs, estimate);
        let error = (total + of_model).sqrt();
        // A decision is right or wrong, but two scores of one row seldom lie at opposite ends.
        let is_smooth = estimate.metric.is_from_scores();
        let unseen =
            UNSEEN_DISAGREEMENTS / if is_smooth { estimate.scarce_cases.sqrt() } else { 1.0 };
        let (ours, theirs) = (estimate.room(), baseline.room());
        let [down, up] = [ours[0] + theirs[1], ours[1] + theirs[0]]
            .map(|room| error.max(unseen * room / Student::NORMAL.critical()));

        let [mean, pooled] = [0, 1].map(|at| estimate.centres()[at] - baseline.centres()[at]);
        let (least, most, critical) = (mean.min(pooled), mean.max(pooled), student.critical());
        let p = match (least > 0.0, most < 0.0) {
            (true, _) => student.p(least / down),
            (_, true) => student.p(most / up),
            _ => 1.0,
        };
        let (low, high) = (least - critical * down, most + critical * up);
        let folds = self.repeats.iter().map(|repeat| repeat.ends.len()).sum();
        Difference { mean, low, high, p, p_holm: p, folds }
    }

    /// From each repeat's influences, where it has any, on the metric of `estimate`.
    fn variance(
        &self,
        repeats: impl Iterator<Item = Option<impl AsRef<[f64]>>>,
        estimate: &Estimate,
    ) -> Variance {
        let each = self.repeats.iter().zip(repeats);
        let each: Vec<_> =
            each.filter_map(|(repeat, rows)| Some(repeat.variances(rows?.as_ref()))).collect();
        let [of_rows, of_groups, of_folds] =
            [0, 1, 2].map(|kind| mean(each.iter().map(|it| it[kind])).unwrap_or(0.0));
        let first = &self.repeats[0];
        let group_freedom = first.groups.as_ref().map_or(f64::INFINITY, |it| it.1 as f64 - 1.0);
        let fold_freedom = (self.distinct_repeats * (first.ends.len() - 1)).max(1) as f64;
        // Satterthwaite's degrees of freedom, for the groups' variance and what the folds add to it.
        let total = of_groups.max(of_folds);
        let added = if total > 0.0 { 1.0 - of_groups / total } else { 0.0 };
        let freedom = 1.0 / (1.0 / group_freedom.max(1.0) + added * added / fold_freedom);
        // A plain share such as recall moves with where one model's cut happens to fall, which the
        // mean over the folds hides. It shows as folds that differ by clearly more than their rows do.
        let noise = of_groups * (1.0 + (2.0 / fold_freedom).sqrt());
        let of_model = (of_folds - noise).max(0.0) * first.ends.len() as f64;
        let of_model = if estimate.whole.is_some() { of_model } else { 0.0 };
        Variance { total: total * self.correction, of_model, of_rows, student: Student { freedom } }
    }
}

impl Repeat {
    /// The variance if the rows were independent, if the groups are, and if the folds are.
    fn variances(&self, rows: &[f64]) -> [f64; 3] {
        let variance = |sums: &[f64]| {
            let count = sums.len() as f64;
            sums.iter().map(|sum| sum * sum).sum::<f64>() * count / (count - 1.0).max(1.0)
        };
        let of_rows = variance(rows);
        let of_groups = self.groups.as_ref().map_or(of_rows, |(groups, count)| {
            let mut sums = vec![0.0; *count];
            groups.iter().zip(rows).for_each(|(&group, row)| sums[group as usize] += row);
            variance(&sums).max(of_rows)
        });
        let folds = [0].iter().chain(&self.ends).zip(&self.ends);
        let folds: Vec<f64> = folds.map(|(&start, &end)| rows[start..end].iter().sum()).collect();
        [of_rows, of_groups, variance(&folds)]
    }

    /// The positive rows that make one case. A group that is all positive, such as a patient, is one
    /// case, while in a mixed group, such as a site, each row nearly is.
    fn case_rows(&self, marks: &[Mark], positive: Code) -> f64 {
        let Some((groups, count)) = &self.groups else { return 1.0 };
        let mut sizes = vec![(0.0, 0.0); *count];
        for (&group, mark) in groups.iter().zip(marks) {
            let (positives, rows) = &mut sizes[group as usize];
            (*positives, *rows) = (*positives + f64::from(mark.label == positive), *rows + 1.0);
        }
        let cases = sizes.iter().filter(|size| size.0 > 0.0);
        let rows =
            cases.map(|(positives, rows)| positives * (positives / rows) * (positives / rows));
        mean(rows).map_or(1.0, |rows| rows.max(1.0))
    }
}

fn numbered(groups: &[u32]) -> (Vec<u32>, usize) {
    let mut numbers = FxHashMap::default();
    let number = |&group: &u32| {
        let next = numbers.len() as u32;
        *numbers.entry(group).or_insert(next)
    };
    (groups.iter().map(number).collect(), numbers.len())
}
