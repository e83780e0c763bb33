//! Judges two models by what they predict for the same held-out rows.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use metrics::Curves;

use super::peer::{C50, Peer};
use super::tables::column;
use super::verdict::Verdict;

/// What evenhand's model must achieve beside a peer's.
#[derive(Clone, Copy)]
enum Parity {
    /// An accuracy at most one point lower.
    Accuracy,
    /// A PR AUC of the rarest class at most 0.01 lower.
    PrAuc,
    /// A log loss at most 2% higher.
    LogLoss,
    /// The same class for 99% of rows, as two solvers of one problem should give.
    SameClasses,
}

impl Parity {
    fn of(model: &str) -> &'static [Parity] {
        match model.split(':').next() {
            Some("forest") => &[Parity::Accuracy, Parity::PrAuc],
            Some("boost") => &[Parity::LogLoss],
            Some("svm" | "logistic") => &[Parity::Accuracy, Parity::SameClasses],
            _ => &[Parity::Accuracy],
        }
    }
}

/// Predictions as `evenhand predict` writes them: a column `predicted`, and `score_<class>`.
pub(super) struct Predictions<'a> {
    pub csv: &'a str,
    pub truth: &'a [String],
}

impl Predictions<'_> {
    /// The figures that `model` is judged by.
    pub(super) fn describe(&self, model: &str) -> Result<Verdict> {
        let figures = Parity::of(model).iter().filter(|p| !matches!(p, Parity::SameClasses));
        let words = figures.map(|&parity| Ok(self.judge(parity, self)?.0));
        Ok(Verdict::unchecked(words.collect::<Result<Vec<_>>>()?.join(", ")))
    }

    /// The figures of `peer`, and whether these predictions are level with them.
    pub(super) fn against(&self, theirs: &Predictions, model: &str, peer: Peer) -> Result<Verdict> {
        let judged = Parity::of(model).iter().map(|&parity| self.judge(parity, theirs));
        let (words, passes): (Vec<String>, Vec<bool>) = judged.collect::<Result<_>>()?;
        // C5.0 is another algorithm, which may be the better one on a table.
        let passes = (peer != C50).then(|| !passes.contains(&false));
        Ok(Verdict { words: words.join(", "), passes })
    }

    fn judge(&self, parity: Parity, theirs: &Predictions) -> Result<(String, bool)> {
        Ok(match parity {
            Parity::Accuracy => {
                let (ours, theirs) = (self.accuracy()?, theirs.accuracy()?);
                (format!("{:.2}% right", 100.0 * theirs), ours >= theirs - 0.01)
            }
            Parity::PrAuc => {
                let (ours, theirs) = (self.pr_auc()?, theirs.pr_auc()?);
                (format!("PR AUC {theirs:.4}"), ours >= theirs - 0.01)
            }
            Parity::LogLoss => {
                let (ours, theirs) = (self.log_loss()?, theirs.log_loss()?);
                (format!("log loss {theirs:.4}"), ours <= 1.02 * theirs)
            }
            Parity::SameClasses => {
                let same = agreement(&self.cells("predicted")?, &theirs.cells("predicted")?);
                (format!("{:.2}% the same", 100.0 * same), same >= 0.99)
            }
        })
    }

    fn cells(&self, name: &str) -> Result<Vec<&str>> {
        let (cells, rows) = (Vec::from_iter(column(self.csv, "", name)), self.truth.len());
        ensure!(cells.len() == rows, "there are {} cells of {name} for {rows} rows", cells.len());
        Ok(cells)
    }

    /// Each row's score for `class`, and whether that is its class.
    fn scores(&self, class: &str) -> Result<Vec<(f64, bool)>> {
        let cells = self.cells(&format!("score_{class}"))?.into_iter().zip(self.truth);
        cells.map(|(cell, truth)| Ok((cell.parse()?, truth == class))).collect()
    }

    fn class_sizes(&self) -> BTreeMap<&str, usize> {
        let mut sizes = BTreeMap::new();
        self.truth.iter().for_each(|class| *sizes.entry(&**class).or_default() += 1);
        sizes
    }

    fn accuracy(&self) -> Result<f64> {
        Ok(agreement(&self.cells("predicted")?, self.truth))
    }

    fn pr_auc(&self) -> Result<f64> {
        let rarest = self.class_sizes().into_iter().min_by_key(|&(_, size)| size);
        let scores = self.scores(rarest.context("no row was held out")?.0)?;
        Ok(Curves::new(scores).context("the held-out rows have one class")?.pr_auc)
    }

    fn log_loss(&self) -> Result<f64> {
        let mut sum = 0.0;
        for class in self.class_sizes().into_keys() {
            let own = self.scores(class)?.into_iter().filter(|&(_, is_own)| is_own);
            sum -= own.map(|(score, _)| score.max(1e-15).ln()).sum::<f64>();
        }
        Ok(sum / self.truth.len() as f64)
    }
}

fn agreement(a: &[&str], b: &[impl AsRef<str>]) -> f64 {
    a.iter().zip(b).filter(|&(&a, b)| a == b.as_ref()).count() as f64 / a.len() as f64
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::bench::peer::INTELEX;

    /// Whether ours passes on 200 rows, of which the first 20 are rare. Each model is given by the
    /// usual rows that it flags, and by its score for them.
    fn passes(model: &str, ours: (Range<usize>, f64), theirs: (Range<usize>, f64)) -> bool {
        let truth: Vec<String> =
            (0..200).map(|row| if row < 20 { "b" } else { "a" }.into()).collect();
        let [ours, theirs] = [ours, theirs].map(|(flagged, score)| {
            let rows = (0..200).map(|row| match row {
                ..20 => "b,0.2,0.8\n".into(),
                _ if flagged.contains(&row) => format!("b,{},{score}\n", 1.0 - score),
                _ => "a,0.9,0.1\n".into(),
            });
            String::from("predicted,score_a,score_b\n") + &rows.collect::<String>()
        });
        let [ours, theirs] = [&ours, &theirs].map(|csv| Predictions { csv, truth: &truth });
        ours.against(&theirs, model, INTELEX).unwrap().passes.unwrap()
    }

    #[test]
    fn a_worse_or_different_model_fails() {
        let ours = || (20..30, 0.6);
        assert!(
            passes("forest", ours(), (50..59, 0.6)) && !passes("forest", ours(), (50..57, 0.6))
        );
        assert!(!passes("forest", (20..30, 0.9), ours()), "as accurate, but it ranks worse");
        assert!(
            passes("svm:c=1", ours(), (20..29, 0.6)) && !passes("svm:c=1", ours(), (50..60, 0.6))
        );
        assert!(
            passes("boost", ours(), (50..60, 0.59)) && !passes("boost", ours(), (50..60, 0.51))
        );
    }
}
