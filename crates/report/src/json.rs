//! The results as JSON. docs/evaluation.md lists the keys, which later versions keep.

use std::collections::BTreeMap;
use std::io;

use experiments::{Among, Comparison, Outcome, Ranking};
use nominal_core::text::PlainJson;
use serde::Serialize;
use serde_json::{Value, json};

use crate::findings::Findings;
use crate::study::{Study, cause};
use crate::{verdict, wording};

/// Writes `document` as indented JSON in which no name can move the cursor, and ends the line.
pub fn write_json(document: &impl Serialize, out: &mut dyn io::Write) -> io::Result<()> {
    serde_json::to_writer_pretty(PlainJson(&mut *out), document)?;
    writeln!(out)
}

impl Study {
    /// Writes the results as JSON, with `null` for an undefined figure.
    pub fn write_json(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let results = self
            .comparisons
            .iter()
            .flat_map(|table| table.outcomes.iter().map(move |it| result(table, it)));
        let (of_methods, of_models): (Vec<_>, Vec<_>) =
            self.rankings.iter().partition(|ranking| matches!(ranking.among, Among::Methods(_)));
        let document = json!({
            "results": Value::from_iter(results),
            "tables": Value::from_iter(self.comparisons.iter().map(|table| self.table(table))),
            "failed_tables": self.failures,
            "rankings": Value::from_iter(of_methods.into_iter().map(ranking)),
            "model_ranking": of_models.into_iter().next().map(ranking),
            "version": self.version,
        });
        write_json(&document, out)
    }

    fn table(&self, table: &Comparison) -> Value {
        let verdicts = Findings::of(table).map(|findings| {
            let verdict = findings.verdict;
            json!({
                "model": verdict.model,
                "winner": verdict.winner,
                "text": verdict::of_model(&findings),
                "command": self.train_command(table, verdict.pick.as_ref()),
            })
        });
        let best = table.best.as_ref().map(|best| {
            let as_good = best.as_good.iter().map(|it| json!({ "model": it.0, "method": it.1 }));
            json!({
                "model": best.pick.model,
                "method": best.pick.method,
                "text": verdict::overall(table),
                "command": self.train_command(table, Some(&best.pick)),
                "as_good": Value::from_iter(as_good),
            })
        });
        let [everyone, no_one] = table.trivial.each_ref().map(|rule| &rule.metrics);
        json!({
            "data": table.data,
            "target": table.target,
            "classes": table.classes,
            "class_sizes": table.class_sizes,
            "positive": table.positive,
            "goal": table.aim,
            "metric": table.metric,
            "baseline": table.baseline,
            "scheme": table.scheme,
            "folds": table.folds,
            "repeats": table.repeats,
            "seed": table.seed,
            "flag_everyone": everyone,
            "flag_no_one": no_one,
            "verdicts": Value::from_iter(verdicts),
            "best": best,
            "notices": wording::notices(&table.notices),
        })
    }
}

fn result(table: &Comparison, outcome: &Outcome) -> Value {
    let per_class: BTreeMap<_, _> = table.classes.iter().zip(&outcome.per_class).collect();
    let mut result = json!({
        "data": table.data,
        "positive": table.positive,
        "method": outcome.method,
        "model": outcome.model,
        "protocol": outcome.protocol,
        "metrics": outcome.metrics,
        "difference": outcome.difference,
        "standing": outcome.standing,
        "flagged": outcome.flagged,
        "training_rows": outcome.training_rows,
        "per_class": per_class,
        "confusion": outcome.confusion,
        "reliability": outcome.reliability,
        "notices": wording::notices(&outcome.notices),
    });
    if let Some(error) = &outcome.error {
        result["error"] = cause(error).into();
    }
    result
}

fn ranking(ranking: &Ranking) -> Value {
    let (shared, name, ranked) = match &ranking.among {
        Among::Methods(model) => ("model", model, "method"),
        Among::Models(method) => ("method", method, "model"),
    };
    let ranks = ranking.ranks.iter().map(|rank| {
        let mut figures = json!(rank);
        figures[ranked] = rank.name.clone().into();
        figures
    });
    json!({
        shared: name,
        "metric": ranking.metric,
        "baseline": ranking.baseline,
        "tables": ranking.tables,
        "ranks": Value::from_iter(ranks),
        "friedman": ranking.friedman,
        "winner": ranking.winner,
        "text": verdict::over_tables(ranking),
    })
}
