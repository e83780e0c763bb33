use nominal_core::split::{Folds, OutOfFold};
use nominal_core::{
    AsIs, Error, Fitted, Learner, Notice, Preparation, Result, Seed, Table, fit_on_inner_folds,
};

use crate::blend::{Blend, Parts};
use crate::pooling::Pooling;

/// Fits several learners, and learns from their scores on one set of inner folds how far to trust
/// each. That also makes the blend's scores probabilities.
///
/// ```
/// use nominal_core::{Learner, Seed, Table};
/// use pipeline::{NamedLearner, wrappers::Blending};
///
/// let table = Table::builder()
///     .numeric("debt", (0..100).map(f64::from))
///     .target("loan", (0..100).map(|row| if row >= 85 { "bad" } else { "good" }))?;
/// let learners: [NamedLearner; 2] = ["c45".parse()?, "logistic".parse()?];
/// let blending = Blending::new(learners.iter().map(|own| (own.name(), own.learner())))?;
/// assert_eq!(blending.fit(&table, Seed(1))?.model.members().len(), 2);
/// # Ok::<(), nominal_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Blending<L>(Vec<(String, L)>);

impl<L> Blending<L> {
    /// Takes each member's name and learner. The first member chooses the inner folds.
    pub fn new<N: Into<String>>(members: impl IntoIterator<Item = (N, L)>) -> Result<Blending<L>> {
        let members: Vec<_> = members.into_iter().map(|(name, own)| (name.into(), own)).collect();
        Error::check("the number of members", members.len(), !members.is_empty(), "at least 1")?;
        Ok(Blending(members))
    }
}

impl<L: Learner> Learner for Blending<L> {
    type Model = Blend<L::Model>;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Self::Model>> {
        self.fit_prepared(table, &AsIs, seed)
    }

    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<Self::Model>> {
        Ok(fit_on_inner_folds(self, table, preparation, seed)?.0)
    }

    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        self.0[0].1.inner_folds(table, seed)
    }

    /// A later member for which the table is past a limit is left out, with a notice.
    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<Self::Model>, OutOfFold)> {
        let task = table.progress().task("models", self.0.len());
        let (mut names, mut members, mut all_held_out) = (Vec::new(), Vec::new(), Vec::new());
        let mut notices = Vec::new();
        for (name, learner) in &self.0 {
            match learner.fit_out_of_fold(table, preparation, folds, seed) {
                Ok((mut fitted, held_out)) => {
                    // Every member passes on the notices of the same preparation.
                    fitted.notices.retain(|notice| !notices.contains(notice));
                    notices.append(&mut fitted.notices);
                    names.push(name.clone());
                    members.push(fitted.model);
                    all_held_out.push(held_out);
                }
                Err(error)
                    if !members.is_empty() && matches!(error.cause(), Error::Limit { .. }) =>
                {
                    let text = format!("The blend leaves out {name}, since {error}.");
                    notices.push(Notice::new("member-left-out", text));
                }
                Err(error) => return Err(error),
            }
            task.advance(1)?;
        }
        let first = &all_held_out[0];
        if all_held_out.iter().any(|other| other.rows != first.rows) {
            return Err(Error::Shape("a blend's members scored different held-out rows".into()));
        }
        if first.rows.is_empty() {
            let text = "There are too few rows, groups or times to weigh the blend's members, so \
                        they count equally and the scores are not calibrated.";
            notices.push(Notice::new("not-calibrated", text));
        }
        let scores: Vec<_> = all_held_out.iter().map(|held_out| &held_out.scores).collect();
        let pooling = Pooling::fit(&scores, &first.labels(table), first.weights(table).as_deref());
        let held_out = OutOfFold { rows: first.rows.clone(), scores: pooling.apply(&scores) };
        Ok((Fitted { model: Blend(Parts { names, pooling, members }), notices }, held_out))
    }
}
