use serde::Serialize;

use crate::{Comparison, Metric, Protocol};
use metrics::significance::{self, LEVEL};

/// How the methods rank over several tables, with one model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The model, as typed.
    pub model: String,
    /// The metric that is ranked.
    pub metric: Metric,
    /// The tables on which the model has a figure when doing nothing.
    pub tables: usize,
    /// The methods that have a figure on all of those, with doing nothing first.
    pub ranks: Vec<Rank>,
    /// The verdict over the tables, in plain words.
    pub text: String,
}

/// One method's place in a [`Ranking`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rank {
    /// The method, as typed.
    pub method: String,
    /// The mean of the metric over the tables.
    pub mean: f64,
    /// Its mean rank, where 1 is best.
    pub mean_rank: f64,
    /// The tables on which it beats doing nothing.
    pub wins: usize,
    /// The tables on which doing nothing beats it.
    pub losses: usize,
    /// The p-value of Wilcoxon's signed-rank test against doing nothing.
    pub p: Option<f64>,
    /// The same after Holm's correction.
    pub p_holm: Option<f64>,
}

impl Ranking {
    /// One ranking for each model that has honest figures on two tables or more.
    pub fn of(comparisons: &[Comparison], metric: Metric) -> Vec<Ranking> {
        let verdicts = comparisons.iter().take(1).flat_map(|first| &first.verdicts);
        verdicts
            .filter_map(|verdict| Ranking::of_model(comparisons, &verdict.model, metric))
            .collect()
    }

    fn of_model(comparisons: &[Comparison], model: &str, metric: Metric) -> Option<Ranking> {
        let tables = comparisons.iter().map(|comparison| {
            let own = comparison
                .outcomes
                .iter()
                .filter(|o| o.model == model && o.protocol == Protocol::InFold);
            own.map(|outcome| (&outcome.method, outcome.mean(metric))).collect::<Vec<_>>()
        });
        let tables: Vec<_> =
            tables.filter(|figures| matches!(figures.first(), Some((_, Some(_))))).collect();
        if tables.len() < 2 {
            return None;
        }
        let everywhere = |method| -> Option<Vec<f64>> {
            tables
                .iter()
                .map(|figures| figures.iter().find(|(name, _)| *name == method)?.1)
                .collect()
        };
        let methods: Vec<_> = tables[0]
            .iter()
            .filter_map(|&(method, _)| Some((method, everywhere(method)?)))
            .collect();
        let places = (0..tables.len()).map(|table| {
            significance::ranks(
                &methods.iter().map(|(_, figures)| -figures[table]).collect::<Vec<_>>(),
            )
        });
        let places: Vec<Vec<f64>> = places.collect();

        let count = tables.len() as f64;
        let ranks = methods.iter().enumerate().map(|(at, (method, figures))| {
            let differences: Vec<f64> =
                figures.iter().zip(&methods[0].1).map(|(a, b)| a - b).collect();
            Rank {
                method: (*method).clone(),
                mean: figures.iter().sum::<f64>() / count,
                mean_rank: places.iter().map(|places| places[at]).sum::<f64>() / count,
                wins: differences.iter().filter(|&&difference| difference > 0.0).count(),
                losses: differences.iter().filter(|&&difference| difference < 0.0).count(),
                p: (at > 0).then(|| significance::wilcoxon(&differences)),
                p_holm: None,
            }
        });
        let mut ranks: Vec<Rank> = ranks.collect();
        let corrected =
            significance::holm(&ranks.iter().filter_map(|rank| rank.p).collect::<Vec<_>>());
        ranks.iter_mut().skip(1).zip(corrected).for_each(|(rank, p)| rank.p_holm = Some(p));
        let text = in_words(model, metric, tables.len(), &ranks);
        Some(Ranking { model: model.into(), metric, tables: tables.len(), ranks, text })
    }
}

fn in_words(model: &str, metric: Metric, tables: usize, ranks: &[Rank]) -> String {
    let start = format!("Over {tables} tables with {model},");
    let clear = ranks
        .iter()
        .filter(|rank| rank.wins > rank.losses && rank.p_holm.is_some_and(|p| p < LEVEL));
    if let Some(best) = clear.min_by(|a, b| a.mean_rank.total_cmp(&b.mean_rank)) {
        return format!(
            "{start} {} ranks best of the methods that clearly beat doing nothing on {}: it wins on {} of them.",
            best.method,
            metric.in_words(),
            best.wins
        );
    }
    // The smallest p-value is that of winning on every table.
    let least_p = 2.0 * 0.5f64.powi(tables.min(1000) as i32) * (ranks.len() - 1) as f64;
    let excuse = if least_p >= LEVEL {
        " So few tables could not show it, whatever the figures."
    } else {
        ""
    };
    format!("{start} no method clearly beats doing nothing on {}.{excuse}", metric.in_words())
}
