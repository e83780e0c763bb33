//! The form in which a forest is saved, and the checks on loading it.
//!
//! A tree is saved in preorder and without links, so no file can describe a cycle.

use std::sync::Arc;

use nominal_core::{Code, Error, Feature, Result, Schema};
use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use super::Forest;
use super::bins::{MAX_CUTS, is_wide};
use super::tree::{LEAF, Test, Tree, marks};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedForest {
    schema: Arc<Schema>,
    cuts: Vec<Vec<f64>>,
    importance: Vec<f64>,
    trees: Vec<SavedTree>,
}

#[derive(Default, Serialize, Deserialize)]
struct SavedTree {
    /// A split's column, or -1 less a leaf's outcome.
    nodes: Vec<i32>,
    /// One for each split that is not on a wide column.
    tests: Vec<u32>,
    /// One for each split that is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sets: Vec<Vec<u16>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mixed: Vec<Vec<(Code, u32)>>,
}

impl Serialize for Forest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let trees = self.trees.par_iter().map(|tree| SavedTree::new(tree, &self.schema)).collect();
        let (cuts, importance) = (self.cuts.clone(), self.importance.clone());
        SavedForest { schema: self.schema.clone(), cuts, importance, trees }.serialize(serializer)
    }
}

impl TryFrom<SavedForest> for Forest {
    type Error = Error;

    fn try_from(SavedForest { schema, cuts, importance, trees }: SavedForest) -> Result<Forest> {
        schema.check()?;
        let columns = schema.features.len();
        require(cuts.len() == columns, "lacks a list of cuts for each column")?;
        for (cuts, feature) in cuts.iter().zip(&schema.features) {
            let most = if feature.is_numeric() { MAX_CUTS } else { 0 };
            require(cuts.len() <= most, "has too many cuts in a column")?;
            let is_ascending = cuts.is_sorted_by(|a, b| a < b);
            require(
                is_ascending && cuts.iter().all(|cut| cut.is_finite()),
                "has cuts out of order",
            )?;
        }
        let are_shares = importance.iter().all(|share| (0.0..=1.0).contains(share));
        require(are_shares && importance.len() == columns, "lacks an importance for each column")?;
        require(!trees.is_empty(), "has no trees")?;
        // Collected whole, so that the fault reported is the first one at any thread count.
        let trees: Vec<_> = trees.into_par_iter().map(|tree| tree.load(&schema, &cuts)).collect();
        Ok(Forest { trees: trees.into_iter().collect::<Result<_>>()?, schema, cuts, importance })
    }
}

impl SavedTree {
    fn new(tree: &Tree, schema: &Schema) -> SavedTree {
        let mut saved = SavedTree {
            nodes: Vec::with_capacity(2 * tree.splits.len() + 1),
            tests: Vec::with_capacity(tree.splits.len()),
            sets: tree.sets.to_vecs(),
            mixed: tree.mixed.to_vecs(),
        };
        let mut pending = vec![tree.root];
        while let Some(link) = pending.pop() {
            let Some(split) = tree.splits.get(link as usize) else {
                saved.nodes.push(-1 - (link - LEAF) as i32);
                continue;
            };
            let Test { mask, column, cut, is_wide } = split.test;
            saved.nodes.push(column.into());
            if schema.features[usize::from(column)].is_numeric() {
                saved
                    .tests
                    .push(2 * u32::from(cut) + u32::from(split.test.goes_right(marks(false)[0])));
            } else if !is_wide {
                saved.tests.push(mask);
            }
            pending.extend([split.children[1], split.children[0]]);
        }
        saved
    }

    fn load(self, schema: &Schema, cuts: &[Vec<f64>]) -> Result<Tree> {
        require(self.nodes.len() < LEAF as usize, "has too large a tree")?;
        let classes = schema.classes.len();
        let outcomes = classes + self.mixed.len();
        let mut tree = Tree { splits: Vec::with_capacity(self.nodes.len() / 2), ..Tree::default() };
        for leaf in self.mixed {
            let is_sound =
                |&(class, count): &(Code, u32)| usize::from(class) < classes && count > 0;
            require(!leaf.is_empty() && leaf.iter().all(is_sound), "has a leaf with bad counts")?;
            tree.mixed.push(leaf);
        }

        let (mut tests, mut sets) = (self.tests.into_iter(), self.sets.into_iter());
        let mut pending = vec![None];
        for node in self.nodes {
            let parent =
                pending.pop().ok_or_else(|| damaged("has nodes past the end of a tree"))?;
            if node < 0 {
                let outcome = (-1 - node) as u32;
                require((outcome as usize) < outcomes, "has a leaf that names no class")?;
                tree.attach(parent, LEAF + outcome);
                continue;
            }
            let feature = schema.features.get(node as usize);
            let feature = feature.ok_or_else(|| damaged("has a split that names no column"))?;
            let test = if is_wide(feature) {
                let set = sets.next().filter(|set| is_set_of(feature, set));
                set.map(|set| Test::wide(node as u16, tree.sets.push(set)))
            } else {
                let cuts = cuts[node as usize].len();
                tests.next().and_then(|test| load_test(test, node as u16, feature, cuts))
            };
            let test = test.ok_or_else(|| damaged("has a split whose test does not fit"))?;
            let [left, right] = tree.add_split(parent, test);
            pending.extend([right, left]);
        }
        require(pending.is_empty(), "has a tree that stops short")?;
        require(tests.len() + sets.len() == 0, "has more tests than splits")?;
        Ok(tree)
    }
}

fn is_set_of(feature: &Feature, set: &[u16]) -> bool {
    let is_bin = |&bin: &u16| usize::from(bin) <= feature.categories().len();
    set.is_sorted_by(|a, b| a < b) && set.last().is_some_and(is_bin)
}

fn load_test(test: u32, column: u16, feature: &Feature, cuts: usize) -> Option<Test> {
    if feature.is_numeric() {
        (test as usize / 2 <= cuts).then(|| Test::ordered(column, (test / 2) as u8, test % 2 == 1))
    } else {
        (test >> feature.categories().len() <= 1).then(|| Test::narrow(column, test))
    }
}

fn damaged(fault: &str) -> Error {
    Error::DamagedModel(format!("the forest {fault}"))
}

#[inline]
fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(fault)) }
}
