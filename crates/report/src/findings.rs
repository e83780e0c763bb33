//! The sentences and tables that the terminal and the page share.

use experiments::{Comparison, Metric, Outcome, Protocol, Ranking, Verdict};
use metrics::significance::Difference;
use nominal_core::Working;
use nominal_core::text::quoted;

use crate::study::{figure, p_value};

/// What one model did on one table.
pub(crate) struct Findings<'a> {
    pub(crate) comparison: &'a Comparison,
    pub(crate) verdict: &'a Verdict,
}

impl<'a> Findings<'a> {
    /// One for each model.
    pub(crate) fn of(comparison: &'a Comparison) -> impl Iterator<Item = Findings<'a>> {
        comparison.verdicts.iter().map(move |verdict| Findings { comparison, verdict })
    }

    /// Every outcome, of which the first does nothing.
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = &'a Outcome> {
        self.comparison.outcomes.iter().filter(|outcome| outcome.model == self.verdict.model)
    }

    fn finished(&self, protocol: Protocol) -> impl Iterator<Item = &'a Outcome> {
        self.outcomes().filter(move |o| o.protocol == protocol && o.error.is_none())
    }

    /// The methods that ran inside the training folds.
    pub(crate) fn honest(&self) -> impl Iterator<Item = &'a Outcome> {
        self.finished(Protocol::InFold)
    }

    /// The methods that could be tested against doing nothing.
    pub(crate) fn tested(&self) -> impl Iterator<Item = (&'a Outcome, Difference)> {
        self.honest().filter_map(|outcome| Some((outcome, outcome.difference?)))
    }

    /// A row for each of [`Findings::tested`].
    pub(crate) fn differences(&self) -> Working {
        let metric = self.comparison.metric.in_words();
        let title = format!("Change in {metric} from doing nothing, fold by fold");
        let mut table = Working::new(title, ["method", "change", "95% interval", "p (Holm)", ""]);
        for (outcome, change) in self.tested() {
            table.rows.push(vec![
                outcome.method.clone(),
                format!("{:+.3}", change.mean),
                format!("{:+.3} to {:+.3}", change.low, change.high),
                p_value(change.p_holm),
                reading(&change).into(),
            ]);
        }
        table
    }

    /// Each figure from resampling before the split, beside the honest one.
    pub(crate) fn inflation(&self) -> Working {
        let title = "Resampling before the split leaks test rows, so those figures are inflated. Do not report them.";
        let header = ["method", "metric", "in-fold", "before-split (inflated)", "inflation"];
        let mut table = Working::new(title, header);
        let shown = [Metric::Accuracy, self.comparison.metric];
        for leaky in self.finished(Protocol::BeforeSplit) {
            let honest = self.honest().find(|honest| honest.method == leaky.method);
            for metric in Metric::ALL.into_iter().filter(|metric| shown.contains(metric)) {
                let (inside, before) =
                    (honest.and_then(|honest| honest.mean(metric)), leaky.mean(metric));
                let gap = inside
                    .zip(before)
                    .map_or(figure(None), |(inside, before)| format!("{:+.3}", before - inside));
                table.rows.push(vec![
                    leaky.method.clone(),
                    metric.in_words().into(),
                    figure(inside),
                    figure(before),
                    gap,
                ]);
            }
        }
        table
    }
}

/// What the test says of a difference, in a word.
pub(crate) fn reading(change: &Difference) -> &'static str {
    match (change.is_clear(), change.mean > 0.0) {
        (true, true) => "better",
        (true, false) => "worse",
        (false, _) => "unclear",
    }
}

/// The metric's name at the head of a column.
pub(crate) fn heading(metric: Metric) -> &'static str {
    if metric == Metric::BalancedAccuracy { "bal. acc." } else { metric.in_words() }
}

/// The real rows in the table, and those of the positive class.
pub(crate) fn rows_and_positives(comparison: &Comparison) -> (usize, usize) {
    let Comparison { classes, class_sizes, positive, .. } = comparison;
    let found = classes.iter().zip(class_sizes).find(|(class, _)| *class == positive);
    (class_sizes.iter().sum(), found.map_or(0, |(_, &size)| size))
}

/// A sentence on the table's classes, and one on its positive class.
pub(crate) fn about_table(comparison: &Comparison) -> [String; 2] {
    let (rows, positives) = rows_and_positives(comparison);
    let classes = comparison.class_sizes.iter().filter(|&&size| size > 0).count();
    let (target, positive) = (quoted(&comparison.target), quoted(&comparison.positive));
    let share = 100.0 * positives as f64 / rows as f64;
    [
        format!("{rows} rows, with {classes} classes in column {target}."),
        format!("The positive class is {positive}, with {positives} rows ({share:.1}%)."),
    ]
}

/// How the table was split.
pub(crate) fn about_folds(Comparison { repeats, folds, seed, .. }: &Comparison) -> String {
    format!(
        "{repeats} × {folds}-fold cross-validation with seed {seed}. Methods see the training folds only."
    )
}

/// The methods' places over several tables.
pub(crate) fn ranks(ranking: &Ranking) -> Working {
    let title = format!(
        "Ranks by {} over {} tables with {}",
        ranking.metric.in_words(),
        ranking.tables,
        ranking.model
    );
    let mut table =
        Working::new(title, ["method", "mean", "mean rank", "wins", "losses", "Wilcoxon p (Holm)"]);
    for rank in &ranking.ranks {
        let mut cells =
            vec![rank.method.clone(), figure(Some(rank.mean)), format!("{:.2}", rank.mean_rank)];
        cells.extend(rank.p_holm.map_or_else(Default::default, |p| {
            [rank.wins.to_string(), rank.losses.to_string(), p_value(p)]
        }));
        table.rows.push(cells);
    }
    table
}
