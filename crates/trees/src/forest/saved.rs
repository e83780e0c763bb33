//! The form in which a forest is saved, and the checks on loading it.

use std::sync::Arc;

use binned::{Fault, Lists, Preorder, Scale, check_cuts, check_importance, require};
use nominal_core::{Code, Schema};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::model::{Forest, VotingTree};

#[derive(Serialize, Deserialize)]
struct SavedForest {
    schema: Arc<Schema>,
    cuts: Vec<Vec<f64>>,
    importance: Vec<f64>,
    trees: Vec<SavedTree>,
}

/// The fields of a [`Preorder`], and the leaves of several classes.
#[derive(Serialize, Deserialize)]
struct SavedTree {
    nodes: Vec<i32>,
    tests: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sets: Vec<Vec<u16>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mixed: Vec<Vec<(Code, u32)>>,
}

impl Serialize for Forest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let trees = self.trees.par_iter().map(SavedTree::new).collect();
        let (cuts, importance) = (self.cuts.clone(), self.importance.clone());
        SavedForest { schema: self.schema.clone(), cuts, importance, trees }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Forest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Forest, D::Error> {
        let saved = SavedForest::deserialize(deserializer)?;
        saved.schema.check().map_err(de::Error::custom)?;
        saved.load().map_err(|fault| de::Error::custom(format!("the forest {fault}")))
    }
}

impl SavedForest {
    fn load(self) -> Result<Forest, Fault> {
        let SavedForest { schema, cuts, importance, trees } = self;
        check_cuts(&cuts, &schema)?;
        check_importance(&importance, &schema)?;
        require(!trees.is_empty(), "has no trees")?;
        let (scales, classes) = (Scale::all(&schema, &cuts), schema.classes.len());
        // Collected whole, so that the fault reported is the first one at any thread count.
        let trees: Vec<_> = trees.into_par_iter().map(|tree| tree.load(&scales, classes)).collect();
        Ok(Forest { trees: trees.into_iter().collect::<Result<_, _>>()?, schema, cuts, importance })
    }
}

impl SavedTree {
    fn new(VotingTree { tree, mixed }: &VotingTree) -> SavedTree {
        let Preorder { nodes, tests, sets } = Preorder::new(tree);
        SavedTree { nodes, tests, sets, mixed: mixed.iter().map(<[_]>::to_vec).collect() }
    }

    fn load(self, scales: &[Scale], classes: usize) -> Result<VotingTree, Fault> {
        let SavedTree { nodes, tests, sets, mixed: leaves } = self;
        let (outcomes, mut mixed) = (classes + leaves.len(), Lists::default());
        for leaf in leaves {
            let is_sound =
                |&(class, draws): &(Code, u32)| usize::from(class) < classes && draws > 0;
            require(!leaf.is_empty() && leaf.iter().all(is_sound), "has a leaf with bad counts")?;
            mixed.push(leaf);
        }
        Ok(VotingTree { tree: Preorder { nodes, tests, sets }.load(scales, outcomes)?, mixed })
    }
}
