//! How methods, or models, rank over several tables.

use metrics::significance::{self, LEVEL, mean, signed_rank_sum, wilcoxon};
use metrics::{Friedman, Metric};
use serde::Serialize;

use crate::comparison::Comparison;
use crate::judge::ROUNDING;
use crate::outcome::{Outcome, Protocol};
use crate::standing::Attainment;

/// What a [`Ranking`] ranks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Among {
    /// The methods, with this model.
    Methods(String),
    /// The models, with this method.
    Models(String),
}

impl Among {
    /// The name under which `outcome` takes part, if it does.
    pub fn name<'a>(&self, outcome: &'a Outcome) -> Option<&'a str> {
        let (name, takes_part) = match self {
            Among::Methods(model) => (&outcome.method, outcome.model == *model),
            Among::Models(method) => (&outcome.model, outcome.method == *method),
        };
        (takes_part && outcome.protocol == Protocol::InFold).then_some(name)
    }

    /// The outcome that takes part as `name` on one table.
    pub fn outcome<'a>(&self, table: &'a Comparison, name: &str) -> Option<&'a Outcome> {
        table.outcomes.iter().find(|outcome| self.name(outcome) == Some(name))
    }

    /// Each model's methods, and also the models if each ran with just one method.
    pub fn each(comparisons: &[Comparison]) -> Vec<Among> {
        let Some(first) = comparisons.first() else { return Vec::new() };
        let methods = first.verdicts.iter().map(|verdict| Among::Methods(verdict.model.clone()));
        let only = &first.outcomes[0].method;
        let is_of_models =
            first.verdicts.len() > 1 && first.outcomes.iter().all(|it| it.method == *only);
        methods.chain(is_of_models.then(|| Among::Models(only.clone()))).collect()
    }
}

/// How the methods rank over several tables with one model, or the models with one method.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// What is ranked.
    pub among: Among,
    /// The metric that it is ranked by.
    pub metric: Metric,
    /// What the others are tested against: the baseline method, or the first model.
    pub baseline: String,
    /// The tables on which the baseline has a figure.
    pub tables: usize,
    /// Those that have a figure on all of these tables.
    pub ranks: Vec<Rank>,
    /// The test of whether their ranks differ at all, unless they tie on every table.
    pub friedman: Option<Friedman>,
    /// Of those that clearly beat the baseline and are of use, the one with the best mean rank.
    pub winner: Option<String>,
}

/// One place in a [`Ranking`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rank {
    /// The method or model, as typed.
    #[serde(skip)]
    pub name: String,
    /// The mean of the metric over the tables.
    pub mean: f64,
    /// Its mean rank, where 1 is best.
    pub mean_rank: f64,
    /// The tables on which it beats the baseline.
    pub wins: usize,
    /// The tables on which the baseline beats it.
    pub losses: usize,
    /// Wilcoxon's rank sum of its wins less that of its losses, which gives the test its direction.
    pub signed_rank_sum: f64,
    /// The p-value of Wilcoxon's signed-rank test against the baseline.
    pub p: Option<f64>,
    /// The same after Holm's correction.
    pub p_holm: Option<f64>,
    /// Whether over the tables it clearly beats flagging everyone or no one, and mostly keeps to the goal.
    pub is_of_use: bool,
}

impl Rank {
    /// Whether it differs from the baseline by more than chance, for better or worse.
    pub fn is_clear(&self) -> bool {
        self.p_holm.is_some_and(|p| p < LEVEL)
    }
}

impl Ranking {
    /// A ranking for each of [`Among::each`] that has figures on two tables or more.
    pub fn of(comparisons: &[Comparison], metric: Metric) -> Vec<Ranking> {
        let each = Among::each(comparisons).into_iter();
        each.filter_map(|among| Ranking::new(comparisons, among, metric)).collect()
    }

    /// The ranking of one set, if its baseline has a figure on two tables or more.
    pub fn new(comparisons: &[Comparison], among: Among, metric: Metric) -> Option<Ranking> {
        let first = comparisons.first()?;
        let names: Vec<&str> = first.outcomes.iter().filter_map(|it| among.name(it)).collect();
        let baseline = *names.iter().find(|&&name| name == first.baseline).or(names.first())?;
        let figured =
            |table, name| among.outcome(table, name).filter(|it| it.mean(metric).is_some());
        let tables: Vec<_> =
            comparisons.iter().filter(|it| figured(it, baseline).is_some()).collect();
        if tables.len() < 2 {
            return None;
        }
        let everywhere =
            |name| tables.iter().map(|it| figured(it, name)).collect::<Option<Vec<_>>>();
        let entrants: Vec<_> = names.iter().filter_map(|&it| Some((it, everywhere(it)?))).collect();
        // In units of rounding, so that figures which are the same tie, and so do their differences.
        let merit =
            |it: &Outcome| (metric.merit(it.mean(metric).unwrap_or(0.0)) / ROUNDING).round();
        let places = |table: usize| {
            significance::ranks(&entrants.iter().map(|it| -merit(it.1[table])).collect::<Vec<_>>())
        };
        let places: Vec<Vec<f64>> = (0..tables.len()).map(places).collect();

        let base = everywhere(baseline)?;
        let ranks = entrants.iter().enumerate().map(|(at, (name, outcomes))| {
            let gains: Vec<f64> =
                outcomes.iter().zip(&base).map(|(a, b)| merit(a) - merit(b)).collect();
            Some(Rank {
                name: (*name).into(),
                mean: mean(outcomes.iter().filter_map(|it| it.mean(metric)))?,
                mean_rank: mean(places.iter().map(|places| places[at]))?,
                wins: gains.iter().filter(|&&gain| gain > 0.0).count(),
                losses: gains.iter().filter(|&&gain| gain < 0.0).count(),
                signed_rank_sum: signed_rank_sum(&gains),
                p: (*name != baseline).then(|| wilcoxon(&gains)),
                p_holm: None,
                is_of_use: is_of_use(outcomes),
            })
        });
        let mut ranks: Vec<Rank> = ranks.collect::<Option<_>>()?;
        let corrected = significance::holm(&ranks.iter().filter_map(|it| it.p).collect::<Vec<_>>());
        let tested = ranks.iter_mut().filter(|rank| rank.p.is_some());
        tested.zip(corrected).for_each(|(rank, p)| rank.p_holm = Some(p));
        let better =
            ranks.iter().filter(|it| it.is_clear() && it.signed_rank_sum > 0.0 && it.is_of_use);
        let winner =
            better.min_by(|a, b| a.mean_rank.total_cmp(&b.mean_rank)).map(|it| it.name.clone());
        let (baseline, friedman) = (baseline.into(), Friedman::test(&places));
        Some(Ranking { metric, baseline, tables: tables.len(), ranks, friedman, winner, among })
    }

    /// Whether there are enough tables for a method that wins on all of them to be clearly better.
    pub fn could_be_clear(&self) -> bool {
        2.0 * 0.5f64.powi(self.tables.min(1000) as i32) * ((self.ranks.len() - 1) as f64) < LEVEL
    }
}

fn is_of_use(outcomes: &[&Outcome]) -> bool {
    let standings = || outcomes.iter().filter_map(|outcome| outcome.standing);
    let leads: Vec<f64> = standings().map(|it| (it.lead / ROUNDING).round()).collect();
    let missed = standings().filter(|standing| standing.goal == Attainment::Missed).count();
    signed_rank_sum(&leads) > 0.0 && wilcoxon(&leads) < LEVEL && 2 * missed < outcomes.len()
}
