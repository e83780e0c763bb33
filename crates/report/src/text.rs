//! The results of a comparison as text for a terminal.

use experiments::{Comparison, Metric, Outcome, Protocol, Ranking};
use nominal_core::Working;

use crate::Study;
use crate::study::{fault, figure, p_value};
use crate::terminal::{fitted_table, paragraph, plain};

impl Study {
    /// The tables of results, ending with the verdict. Only a command can be wider than
    /// [`WIDTH`](crate::terminal::WIDTH), since it must stay whole to be copied.
    pub fn text(&self) -> String {
        let mut blocks: Vec<String> = self.comparisons.iter().flat_map(comparison).collect();
        blocks.extend(self.failures.iter().map(|f| line(&format!("Failed: {}", f.error))));
        blocks.extend(self.rankings.iter().flat_map(ranking));
        blocks.join("\n")
    }
}

fn line(text: &str) -> String {
    paragraph(text, "") + "\n"
}

fn comparison(comparison: &Comparison) -> Vec<String> {
    let Comparison { data, classes, class_sizes, positive, folds, repeats, seed, .. } = comparison;
    let rows: usize = class_sizes.iter().sum();
    let positives =
        classes.iter().zip(class_sizes).find(|(class, _)| *class == positive).map_or(0, |c| *c.1);
    let mut blocks = vec![
        line(&format!(
            "{data}: {rows} rows in {} classes. The positive class is {positive:?}, with {positives} rows ({:.1}%).",
            class_sizes.iter().filter(|&&size| size > 0).count(),
            100.0 * positives as f64 / rows as f64
        )) + &line(&format!(
            "{repeats} × {folds}-fold cross-validation with seed {seed}. Methods see the training folds only."
        )),
    ];
    for verdict in &comparison.verdicts {
        let own = || comparison.outcomes.iter().filter(|outcome| outcome.model == verdict.model);
        let finished =
            |protocol| own().filter(move |o| o.protocol == protocol && o.error.is_none());
        let honest: Vec<&Outcome> = finished(Protocol::InFold).collect();
        let tables = [
            metrics(&verdict.model, &honest),
            differences(&honest, comparison.metric),
            inflation(&honest, finished(Protocol::BeforeSplit), comparison.metric),
        ];
        blocks.extend(tables.iter().filter(|table| !table.rows.is_empty()).map(fitted_table));
        blocks.extend(own().filter_map(fault).map(|fault| line(&fault)));
    }
    blocks.extend(comparison.verdicts.iter().map(|verdict| {
        let command = verdict.command.as_ref().map(|command| format!("  {}\n", plain(command)));
        line(&format!("Verdict: {}", verdict.text)) + &command.unwrap_or_default()
    }));
    blocks
}

fn heading(metric: Metric) -> &'static str {
    if metric == Metric::BalancedAccuracy { "bal. acc." } else { metric.in_words() }
}

fn metrics(model: &str, outcomes: &[&Outcome]) -> Working {
    let header = ["method"].into_iter().chain(Metric::ALL.map(heading));
    let mut table = Working::new(format!("Means with {model}"), header);
    for outcome in outcomes {
        let figures = Metric::ALL.map(|metric| figure(outcome.mean(metric)));
        table.rows.push([outcome.method.clone()].into_iter().chain(figures).collect());
    }
    table
}

fn differences(outcomes: &[&Outcome], metric: Metric) -> Working {
    let title = format!("Change in {} from doing nothing, fold by fold", metric.in_words());
    let mut table = Working::new(title, ["method", "change", "95% interval", "p (Holm)", ""]);
    for (outcome, change) in
        outcomes.iter().filter_map(|outcome| Some((outcome, outcome.difference?)))
    {
        let reading = match (change.is_clear(), change.mean > 0.0) {
            (true, true) => "better",
            (true, false) => "worse",
            (false, _) => "unclear",
        };
        let interval = format!("{:+.3} to {:+.3}", change.low, change.high);
        let mean = format!("{:+.3}", change.mean);
        table.rows.push(vec![
            outcome.method.clone(),
            mean,
            interval,
            p_value(change.p_holm),
            reading.into(),
        ]);
    }
    table
}

fn inflation<'a>(
    honest: &[&Outcome],
    leaky: impl Iterator<Item = &'a Outcome>,
    metric: Metric,
) -> Working {
    let title = "Resampling before the split leaks test rows, so those figures are inflated. Do not report them.";
    let mut table = Working::new(
        title,
        ["method", "metric", "in-fold", "before-split (inflated)", "inflation"],
    );
    for leaky in leaky {
        let honest = honest.iter().find(|honest| honest.method == leaky.method);
        for metric in
            Metric::ALL.into_iter().filter(|&shown| shown == metric || shown == Metric::Accuracy)
        {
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

fn ranking(ranking: &Ranking) -> [String; 2] {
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
    [fitted_table(&table), line(&format!("Verdict: {}", ranking.text))]
}
