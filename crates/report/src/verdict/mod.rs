//! The verdicts, in plain words.

mod model;
mod phrases;

use experiments::{Among, Comparison, Ranking};

use crate::findings::{Findings, in_a_sentence};
use crate::study::Study;
pub(crate) use model::of_model;
use phrases::{TRIVIAL, figures, listing, nothing_of_use, pipeline, sentences, shortcoming};

/// A paragraph of a verdict, and the command that trains what it names.
pub(crate) struct Ruling {
    pub(crate) text: String,
    pub(crate) command: Option<String>,
}

impl Study {
    /// The verdict alone, in paragraphs: the one over all tables if there are several, or else that
    /// of each model and then the overall choice.
    pub fn verdict(&self) -> String {
        let mut paragraphs: Vec<String> = self.contests().map(over_tables).collect();
        if paragraphs.is_empty() {
            let rulings = self.comparisons.iter().flat_map(|table| self.rulings(table));
            paragraphs = rulings.map(|ruling| ruling.text).collect();
        }
        paragraphs.join("\n\n")
    }

    /// The rankings in which there is something to compare.
    pub(crate) fn contests(&self) -> impl Iterator<Item = &Ranking> {
        self.rankings.iter().filter(|ranking| ranking.ranks.len() > 1)
    }

    /// One for each model, and then the overall choice if there are several.
    pub(crate) fn rulings(&self, table: &Comparison) -> Vec<Ruling> {
        let has_choice = table.verdicts.len() > 1;
        let of_model = Findings::of(table).map(|findings| Ruling {
            text: of_model(&findings),
            command: self
                .train_command(table, findings.verdict.pick.as_ref())
                .filter(|_| !has_choice),
        });
        let command = self.train_command(table, table.best.as_ref().map(|best| &best.pick));
        of_model.chain(has_choice.then(|| Ruling { text: overall(table), command })).collect()
    }
}

/// The one choice among all models.
pub(crate) fn overall(comparison: &Comparison) -> String {
    let chosen = comparison
        .best
        .as_ref()
        .and_then(|best| Some((best, comparison.outcome(&best.pick.model, &best.pick.method)?)));
    let Some((best, outcome)) = chosen else {
        let ran = Findings::of(comparison).flat_map(|findings| findings.honest());
        return nothing_of_use(comparison, ran.collect(), "with any model");
    };
    let others =
        best.as_good.iter().filter_map(|(model, method)| comparison.outcome(model, method));
    sentences([
        Some(format!(
            "Overall, the choice is {}, which has {}.",
            pipeline(outcome),
            figures(comparison, outcome)
        )),
        shortcoming(comparison, outcome).map(|fault| format!("It {fault}.")),
        listing("As good within the noise", &others.map(pipeline).collect::<Vec<_>>()),
    ])
}

/// What holds over several tables.
pub(crate) fn over_tables(ranking: &Ranking) -> String {
    let Ranking { tables, ranks, .. } = ranking;
    let (start, noun) = match &ranking.among {
        Among::Methods(model) => (format!("Over {tables} tables with {model},"), "method"),
        Among::Models(_) => (format!("Over {tables} tables,"), "model"),
    };
    let (words, rival) = (ranking.metric.in_words(), in_a_sentence(&ranking.baseline));
    let clearly =
        |sign: f64| ranks.iter().filter(move |it| it.is_clear() && sign * it.signed_rank_sum > 0.0);
    let useless: Vec<_> =
        clearly(1.0).filter(|it| !it.is_of_use).map(|it| it.name.clone()).collect();
    let worse: Vec<_> = clearly(-1.0).map(|rank| rank.name.clone()).collect();
    let finding = match ranks.iter().find(|rank| ranking.winner.as_ref() == Some(&rank.name)) {
        Some(best) => format!(
            "{start} {} ranks best of the {noun}s that clearly beat {rival} on {words}: it wins on {} of them.",
            in_a_sentence(&best.name),
            best.wins
        ),
        None if useless.is_empty() => {
            format!("{start} no {noun} clearly beats {rival} on {words}.")
        }
        None => format!("{start} no {noun} can be recommended over {rival} on {words}."),
    };
    sentences([
        Some(finding),
        (!ranking.could_be_clear())
            .then(|| "So few tables could not show it, whatever the figures.".into()),
        listing(
            &format!(
                "Better on {words}, but short of the goal or not clearly better than {TRIVIAL}"
            ),
            &useless,
        ),
        listing(&format!("Clearly worse than {rival}"), &worse),
    ])
}
