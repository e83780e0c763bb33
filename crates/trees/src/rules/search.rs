//! The search for a list of rules: a beam search finds one rule, given the others.

use nominal_core::{Progress, Result, gather};
use rayon::prelude::*;

use super::condition::Condition;
use super::sample::Sample;
use super::worth::{Catch, Worth};
use crate::parallel::PARALLEL_CELLS;

/// The unfinished rules that are kept by each of the two measures. More only fit more noise.
const BEAM: usize = 2;
/// Each rule of a list is learned at most this often.
const ROUNDS: usize = 3;

pub(super) type Premise = Vec<Condition>;

pub(super) struct Search<'a> {
    pub sample: &'a Sample,
    pub most_rules: usize,
    pub most_conditions: usize,
    pub progress: &'a Progress,
}

/// A rule in the beam, with the rows that it takes from those that no other rule flags.
struct Partial {
    premise: Premise,
    rows: Vec<u32>,
}

/// One more condition for a rule in the beam.
#[derive(Clone)]
struct Step {
    parent: usize,
    condition: Condition,
    catch: Catch,
    figure: f64,
}

impl Search<'_> {
    /// Improves `list` by learning each rule anew beside the others, or adding or dropping one, until
    /// nothing helps. It returns the list's worth too.
    pub(super) fn improve(
        &self,
        mut list: Vec<Premise>,
        worth: &Worth,
    ) -> Result<(Vec<Premise>, f64)> {
        let mut record = worth.of(self.split(&list).0, size(&list));
        let (mut at, mut unchanged) = (list.len(), 0);
        for _ in 0..self.most_rules * ROUNDS {
            let places = self.most_rules.min(list.len() + 1);
            if unchanged >= places {
                break;
            }
            at %= places;
            let mut others = list.clone();
            if at < list.len() {
                others.remove(at);
            }
            let (rule, figure) = self.best_rule(&others, worth)?;
            unchanged += 1;
            if figure > record + 1e-9 * record.abs() {
                unchanged = usize::from(rule.is_some());
                others.splice(at..at, rule);
                (list, record) = (others, figure);
            }
            at += 1;
        }
        Ok((list, record))
    }

    /// What `list` flags, and the rows that it leaves.
    fn split(&self, list: &[Premise]) -> (Catch, Vec<u32>) {
        let all: Vec<u32> = (0..self.sample.catches.len() as u32).collect();
        let mut is_flagged = vec![false; all.len()];
        for premise in list {
            let rows =
                premise.iter().fold(all.clone(), |rows, condition| self.narrowed(&rows, condition));
            rows.into_iter().for_each(|row| is_flagged[row as usize] = true);
        }
        let (flagged, left): (Vec<u32>, _) =
            all.into_iter().partition(|&row| is_flagged[row as usize]);
        (self.catch(&flagged), left)
    }

    fn catch(&self, rows: &[u32]) -> Catch {
        rows.iter().fold(Catch::default(), |sum, &row| sum + self.sample.catches[row as usize])
    }

    /// Those of `rows` that satisfy `condition`.
    fn narrowed(&self, rows: &[u32], condition: &Condition) -> Vec<u32> {
        let column = &self.sample.columns[condition.column];
        let passing = column.passing(condition);
        let (mut kept, mut count) = (vec![0; rows.len()], 0);
        for &row in rows {
            kept[count] = row;
            count += usize::from(passing[usize::from(column.bins[row as usize])]);
        }
        kept.truncate(count);
        kept
    }

    /// The rule that adds most to `others`, if any adds something, and the worth of them all.
    fn best_rule(&self, others: &[Premise], worth: &Worth) -> Result<(Option<Premise>, f64)> {
        let ((flagged, rows), used) = (self.split(others), size(others));
        let left = self.catch(&rows);
        let (mut best, mut record) = (None, worth.of(flagged, used));
        if others.is_empty() && worth.of(left, 0) > record {
            (best, record) = (Some(Vec::new()), worth.of(left, 0));
        }
        // A rule may be worth nothing until its last condition, so half of the beam goes to the
        // rules whose rows stand out most from the rest, by a binomial test.
        let rate = left.found / left.rows();
        let lift = |catch: Catch| (catch.found - rate * catch.rows()) / catch.rows().sqrt();
        let mut beam = vec![Partial { premise: Vec::new(), rows }];
        for length in 1..=self.most_conditions {
            self.progress.check()?;
            let gain = |catch: Catch| worth.of(flagged + catch, used + length);
            let rankings = self.steps(&beam, [&gain, &lift]);
            let premise = |step: &Step| {
                [&beam[step.parent].premise[..], std::slice::from_ref(&step.condition)].concat()
            };
            if let Some(step) = rankings[0].first().filter(|step| step.figure > record) {
                (best, record) = (Some(premise(step)), step.figure);
            }
            if length == self.most_conditions {
                break;
            }
            let mut kept: Vec<&Step> = Vec::new();
            for ranking in &rankings {
                let full = kept.len() + BEAM;
                for step in ranking {
                    // The same conditions in another order catch the same rows.
                    let is_same = |other: &&Step| {
                        (other.catch.found - step.catch.found).abs()
                            + (other.catch.alarms - step.catch.alarms).abs()
                            < 1e-6 * worth.unit
                    };
                    if kept.len() < full && !kept.iter().any(is_same) {
                        kept.push(step);
                    }
                }
            }
            let grown = |step: &Step| Partial {
                premise: premise(step),
                rows: self.narrowed(&beam[step.parent].rows, &step.condition),
            };
            beam = kept.into_iter().map(grown).collect();
        }
        Ok((best, record))
    }

    /// By each of two measures: the best condition on each column for each rule of `beam`, best first.
    fn steps(
        &self,
        beam: &[Partial],
        measures: [&(dyn Fn(Catch) -> f64 + Sync); 2],
    ) -> [Vec<Step>; 2] {
        let mut rankings = [Vec::new(), Vec::new()];
        for (parent, Partial { rows, .. }) in beam.iter().enumerate() {
            let catches = gather(&self.sample.catches, rows);
            let columns = self.sample.columns.par_iter().enumerate();
            let columns = columns.with_min_len(PARALLEL_CELLS.div_ceil(rows.len() + 1));
            let bests = columns.map(|(at, column)| {
                let mut histogram = vec![Catch::default(); column.width];
                for (&row, &catch) in rows.iter().zip(&catches) {
                    histogram[usize::from(column.bins[row as usize])] += catch;
                }
                let mut bests: [Option<Step>; 2] = [None, None];
                column.each_condition(&histogram, |catch, missing, test| {
                    for (best, measure) in bests.iter_mut().zip(measures) {
                        let figure = measure(catch);
                        if catch.found > 0.0
                            && best.as_ref().is_none_or(|best| figure > best.figure)
                        {
                            let condition = Condition { column: at, test: test(), missing };
                            *best = Some(Step { parent, condition, catch, figure });
                        }
                    }
                });
                bests
            });
            for bests in bests.collect::<Vec<_>>() {
                rankings.iter_mut().zip(bests).for_each(|(ranking, best)| ranking.extend(best));
            }
        }
        rankings
            .iter_mut()
            .for_each(|ranking| ranking.sort_by(|a, b| b.figure.total_cmp(&a.figure)));
        rankings
    }
}

/// The conditions in all of `list`.
fn size(list: &[Premise]) -> usize {
    list.iter().map(Vec::len).sum()
}
