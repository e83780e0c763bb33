//! The steps of a fit with ID3 or C4.5.

use std::borrow::Cow;

use nominal_core::text::listed;
use nominal_core::{
    AsIs, Error, Fitted, Learner, Notice, Preparation, Remedy, Result, Seed, Table, TextTable,
    split,
};

use crate::draft::Draft;
use crate::explain;
use crate::grow::grow;
use crate::parameters::{Algorithm, Pruning, TreeLearner};
use crate::prune::{collapse, prune_on_held_out, prune_pessimistically};
use crate::tree::Tree;

/// Past this total weight, a sum can no longer tell one row from none.
const MAX_WEIGHT: f64 = 1e15;

impl TreeLearner {
    fn fit_explained(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
        working: Option<&mut Vec<TextTable>>,
    ) -> Result<Fitted<Tree>> {
        let mut notices = Vec::new();
        let (growing, mut held_out) = match self.pruning {
            // The pruning rows are set aside first, so that no sampler sees them.
            Pruning::ReducedError { holdout, .. } => {
                let real = split::real_rows(table, &mut notices);
                let parts = split::holdout(&real, holdout, seed);
                (Cow::Owned(real.select(&parts.train)), Some(real.select(&parts.test)))
            }
            _ => (Cow::Borrowed(table), None),
        };
        let prepared = preparation.apply(&growing, seed)?;
        if !preparation.changes_nothing() {
            let shares = prepared.table.class_weights();
            held_out = held_out.map(|rows| rows.weighted_to(&shares)).transpose()?;
        }
        let mut fitted = self.fit_parts(&prepared.table, held_out.as_ref(), working)?;
        // The tree has counted the real rows that it saw, so only those that were removed are absent.
        if prepared.table.real_rows() < growing.real_rows() {
            fitted = fitted.map(|tree| tree.with_real_counts(&table.real()));
        }
        Ok(fitted.after(prepared.notices).after(notices))
    }

    /// Grows a tree on `growing`. Reduced-error pruning judges it on `held_out`, by the rows'
    /// weights; the other prunings do not look there. The rules count the real rows of both.
    ///
    /// `working` receives the figures behind each split and each pruning decision.
    pub fn fit_parts(
        &self,
        growing: &Table,
        held_out: Option<&Table>,
        mut working: Option<&mut Vec<TextTable>>,
    ) -> Result<Fitted<Tree>> {
        self.check(growing, held_out)?;
        let mut notices = Vec::new();
        let mut root = grow(self, growing, working.is_some())?;
        if let Some(working) = &mut working {
            working.extend(explain::growth(&mut root, growing.schema()));
        }
        let mut incomplete = Vec::new();
        if self.algorithm == Algorithm::C45 {
            collapse(&mut root, working.as_deref_mut());
            incomplete = incomplete_rows(&root, growing);
        }
        match (self.pruning, held_out.filter(|table| table.rows() > 0)) {
            (Pruning::Pessimistic { confidence }, _) => {
                root =
                    prune_pessimistically(root, self, confidence, growing, &incomplete, working)?;
            }
            (Pruning::ReducedError { strict, .. }, Some(held_out)) => {
                let grown = Tree::new(&root, self.algorithm, growing);
                prune_on_held_out(&mut root, &grown, held_out, strict, working)?;
            }
            (Pruning::ReducedError { .. }, None) => notices.push(Notice::new(
                "nothing-held-out",
                "No rows could be held out, so the tree had no reduced-error pruning.",
            )),
            (Pruning::None | Pruning::Pre { .. }, _) => {}
        }
        let tree = Tree::new(&root, self.algorithm, growing);
        let is_plain = growing.weights().is_none()
            && incomplete.is_empty()
            && growing.real_rows() == growing.rows();
        let model = match held_out {
            None if is_plain => tree.with_weights_as_counts(),
            _ => tree.with_counts_from([growing].into_iter().chain(held_out)),
        };
        Ok(Fitted { model, notices })
    }

    fn check(&self, growing: &Table, held_out: Option<&Table>) -> Result<()> {
        growing.check_has_rows()?;
        if held_out.is_some_and(|table| table.schema() != growing.schema()) {
            return Err(Error::Shape("the held-out rows have other columns or classes".into()));
        }
        let weight: f64 = growing.weights().unwrap_or_default().iter().sum();
        Error::check("the rows' total weight", weight, weight <= MAX_WEIGHT, "at most 1e15")?;
        if self.algorithm == Algorithm::C45 || growing.schema().is_nominal() {
            return Ok(());
        }
        let numeric = growing.schema().features.iter().filter(|feature| feature.is_numeric());
        let names = listed(numeric.map(|feature| feature.name.as_str()));
        Err(Error::Unsupported(format!(
            "id3 takes only nominal columns, and these are numeric: {names}"
        ))
        .remedy(Remedy::new("To read them as categories", "nominal").to(["all"]))
        .remedy(Remedy::new("To use them as numbers", "model").to(["c45"])))
    }
}

impl Learner for TreeLearner {
    type Model = Tree;

    /// The seed matters only to reduced-error pruning, where it picks the held-out rows.
    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Tree>> {
        self.fit_prepared(table, &AsIs, seed)
    }

    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<Tree>> {
        self.fit_explained(table, preparation, seed, None)
    }

    fn explain(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Vec<TextTable>> {
        let mut working = Vec::new();
        self.fit_explained(table, preparation, seed, Some(&mut working))?;
        Ok(working)
    }
}

/// Marks the rows that miss a cell in some column that the tree tests. Empty if there is none.
fn incomplete_rows(root: &Draft, table: &Table) -> Vec<bool> {
    let mut is_tested = vec![false; table.columns().len()];
    let inner = root.breadth_first().into_iter().filter(|(node, _)| !node.is_leaf());
    inner.for_each(|(node, _)| is_tested[node.test.column] = true);
    let mut marks = Vec::new();
    for (column, _) in table.columns().iter().zip(is_tested).filter(|c| c.1 && c.0.missing() > 0) {
        marks.resize(table.rows(), false);
        marks.iter_mut().enumerate().for_each(|(row, mark)| *mark |= column.is_missing(row));
    }
    marks
}
