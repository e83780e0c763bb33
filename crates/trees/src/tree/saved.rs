//! A tree as it is saved, and the checks on loading one.

use std::borrow::Cow;
use std::sync::Arc;

use binned::{Fault, require};
use nominal_core::{Code, Error, Result, Schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::nodes::{Node, RealRows, Tree};
use crate::parameters::Algorithm;
use crate::route::Test;
use crate::tally::Tally;

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    algorithm: Algorithm,
    schema: Arc<Schema>,
    missing_branches: Cow<'a, [usize]>,
    nodes: Vec<SavedNode<'a>>,
    real_rows: Cow<'a, [RealRows]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedNode<'a> {
    branch: Code,
    weights: Cow<'a, Tally>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    threshold: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    children: Vec<u32>,
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let nodes = self.nodes.iter().zip(&self.tallies).map(|(node, tally)| {
            let column = (!node.is_leaf()).then_some(node.test.column);
            let is_numeric = column.is_some_and(|column| self.schema.features[column].is_numeric());
            SavedNode {
                branch: node.branch,
                weights: Cow::Borrowed(tally),
                column,
                threshold: is_numeric.then_some(node.test.threshold),
                children: node.children.clone().collect(),
            }
        });
        let saved = Saved {
            algorithm: self.algorithm,
            schema: self.schema.clone(),
            missing_branches: Cow::Borrowed(&self.missing_branches),
            nodes: nodes.collect(),
            real_rows: Cow::Borrowed(&self.real_rows),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Tree, D::Error> {
        Tree::checked(Saved::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl Tree {
    fn checked(saved: Saved) -> Result<Tree> {
        saved.schema.check()?;
        let mut tree = Tree {
            algorithm: saved.algorithm,
            schema: saved.schema,
            missing_branches: saved.missing_branches.into_owned(),
            nodes: Vec::new(),
            tallies: Vec::new(),
            real_rows: saved.real_rows.into_owned(),
        };
        let damaged = |fault| Error::DamagedModel(format!("the tree {fault}"));
        let at_node =
            |at| move |fault| Error::DamagedModel(format!("node {at} of the tree {fault}"));
        tree.check_columns().map_err(damaged)?;
        require(!saved.nodes.is_empty(), "has no nodes").map_err(damaged)?;
        for (at, node) in saved.nodes.into_iter().enumerate() {
            tree.push_checked(node).map_err(at_node(at))?;
        }
        (0..tree.nodes.len()).try_for_each(|at| tree.check_branches(at).map_err(at_node(at)))?;
        tree.check_real_rows().map_err(damaged)?;
        Ok(tree)
    }
}

/// The error completes a sentence about the tree or one of its nodes.
type Checked = Result<(), Fault>;

impl Tree {
    fn check_columns(&self) -> Checked {
        let is_id3 = self.algorithm == Algorithm::Id3;
        require(!is_id3 || self.schema.is_nominal(), "is from ID3 but has a numeric column")?;
        let is_allowed = |&column: &usize| is_id3 && column < self.schema.features.len();
        let columns = &self.missing_branches;
        let is_sound = columns.iter().all(is_allowed) && columns.is_sorted_by(|a, b| a < b);
        require(is_sound, "has a faulty list of columns with a branch for missing cells")
    }

    /// Each node's children must be the next nodes that have no parent yet. That rules out cycles,
    /// shared nodes and strays at once.
    fn push_checked(&mut self, node: SavedNode) -> Checked {
        let first = self.nodes.last().map_or(1, |last| last.children.end);
        require(self.nodes.len() < first as usize, "is the child of no earlier node")?;
        let children = first..first.saturating_add(node.children.len() as u32);
        let is_in_order = node.children.iter().copied().eq(children.clone());
        require(is_in_order, "has a child that is out of order, shared or part of a cycle")?;

        let weights = &node.weights.0;
        let is_class = |&(class, _): &(Code, _)| usize::from(class) < self.schema.classes.len();
        let is_sound = weights.iter().all(is_class) && weights.is_sorted_by(|a, b| a.0 < b.0);
        require(is_sound, "has a class that is unknown, repeated or out of order")?;
        let is_sound = weights.iter().all(|&(_, weight)| (0.0..1e18).contains(&weight));
        require(is_sound && node.weights.weight() > 0.0, "has weights that are out of range")?;

        let feature = node.column.map(|column| self.schema.features.get(column));
        let is_sound = match (feature, node.threshold) {
            (None, None) => children.is_empty(),
            (Some(Some(feature)), None) => !children.is_empty() && !feature.is_numeric(),
            (Some(Some(feature)), Some(x)) => {
                !children.is_empty() && feature.is_numeric() && x.is_finite()
            }
            _ => false,
        };
        require(is_sound, "has a column, threshold and children that do not fit together")?;
        let test =
            Test { column: node.column.unwrap_or(0), threshold: node.threshold.unwrap_or(0.0) };
        self.nodes.push(Node { test, children, branch: node.branch });
        self.tallies.push(node.weights.into_owned());
        Ok(())
    }

    fn check_branches(&self, at: usize) -> Checked {
        let node = &self.nodes[at];
        let children = self.nodes.get(node.children()).ok_or("has a child that does not exist")?;
        let is_sound = children.iter().all(|child| self.has_branch(node.test.column, child.branch))
            && children.is_sorted_by(|a, b| a.branch < b.branch);
        require(is_sound, "has a branch that is unknown, repeated or out of order")
    }

    fn check_real_rows(&self) -> Checked {
        let is_sound = |&RealRows(node, branch, class, _): &RealRows| {
            let is_end = self.nodes.get(node as usize).is_some_and(|node| match branch {
                None => node.is_leaf(),
                Some(branch) => !node.is_leaf() && self.has_branch(node.test.column, branch),
            });
            is_end && usize::from(class) < self.schema.classes.len()
        };
        let is_in_order = self.real_rows.is_sorted_by(|a, b| a.key() < b.key());
        require(
            is_in_order && self.real_rows.iter().all(is_sound),
            "has faulty counts of real rows",
        )
    }
}
