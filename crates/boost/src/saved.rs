//! The form in which a boosted model is saved, and the checks on loading it.

use std::sync::Arc;

use binned::{Fault, Preorder, Scale, check_cuts, check_importance, require};
use nominal_core::Schema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::loss::outputs;
use crate::model::{Boost, ValuedTree};
use crate::statistics::{BINS, Statistic};

/// Far more than training gives, and small enough that no sum of margins can overflow.
const MAX_MARGIN: f32 = 1e6;

#[derive(Serialize, Deserialize)]
struct SavedBoost {
    schema: Arc<Schema>,
    cuts: Vec<Vec<f64>>,
    statistics: Vec<Statistic>,
    importance: Vec<f64>,
    base: Vec<f32>,
    trees: Vec<SavedTree>,
}

#[derive(Serialize, Deserialize)]
struct SavedTree {
    nodes: Vec<i32>,
    tests: Vec<u32>,
    values: Vec<f32>,
}

impl Serialize for Boost {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let trees = self.trees.iter().map(|ValuedTree { tree, values }| {
            let Preorder { nodes, tests, .. } = Preorder::new(tree);
            SavedTree { nodes, tests, values: values.clone() }
        });
        let saved = SavedBoost {
            schema: self.schema.clone(),
            cuts: self.cuts.clone(),
            statistics: self.statistics.clone(),
            importance: self.importance.clone(),
            base: self.base.clone(),
            trees: trees.collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Boost {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Boost, D::Error> {
        let saved = SavedBoost::deserialize(deserializer)?;
        saved.schema.check().map_err(de::Error::custom)?;
        saved.load().map_err(|fault| de::Error::custom(format!("the boosted model {fault}")))
    }
}

impl SavedBoost {
    fn load(self) -> Result<Boost, Fault> {
        let SavedBoost { schema, cuts, statistics, importance, base, trees } = self;
        let (columns, outputs) = (schema.features.len(), outputs(schema.classes.len()));
        check_cuts(&cuts, &schema)?;
        check_importance(&importance, &schema)?;
        require(
            base.len() == outputs && are_margins(&base),
            "lacks a base margin for each output",
        )?;
        require(trees.len().is_multiple_of(outputs), "has a round that stops short")?;

        let mut scales = Scale::all(&schema, &cuts);
        for Statistic { columns: read, keys, bins } in &statistics {
            let is_column = |&column: &u16| usize::from(column) < columns;
            require(read.iter().all(is_column), "has a statistic that names no column")?;
            require(keys.is_sorted_by(|a, b| a < b), "has a statistic with keys out of order")?;
            let fits = |bins: &Vec<u8>| {
                bins.len() == keys.len() + 1 && bins.iter().all(|&bin| usize::from(bin) < BINS)
            };
            require(
                bins.len() == outputs && bins.iter().all(fits),
                "has a statistic with bad bins",
            )?;
            scales.extend(vec![Scale::Ordered(BINS); outputs]);
        }
        let trees = trees.into_iter().map(|SavedTree { nodes, tests, values }| {
            require(are_margins(&values), "has a leaf whose value is out of range")?;
            let tree = Preorder { nodes, tests, sets: Vec::new() }.load(&scales, values.len())?;
            Ok(ValuedTree { tree, values })
        });
        let trees = trees.collect::<Result<_, Fault>>()?;
        Ok(Boost { schema, cuts, statistics, importance, base, trees })
    }
}

fn are_margins(values: &[f32]) -> bool {
    values.iter().all(|value| value.abs() <= MAX_MARGIN)
}
