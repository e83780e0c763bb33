//! A tree as IF-THEN rules, and the real rows behind each.

use std::io;

use nominal_core::text::plain;
use nominal_core::{Code, Table};
use rayon::prelude::*;

use super::nodes::{Decide, End, RealRows, Tree};
use super::predict::{BLOCK, PARALLEL_BLOCKS};
use super::text::class_name;
use super::walk::Condition;

/// One path from the root to a leaf.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// What a row must satisfy: one condition for each column tested on the way.
    pub conditions: Vec<Condition>,
    /// The class that it predicts.
    pub class: Code,
    /// The real rows that satisfy it. In a C4.5 tree, a missing cell satisfies no condition.
    pub support: u64,
    /// How many of those have its class.
    pub correct: u64,
}

impl Rule {
    /// The share of its real rows that have its class, if it has any.
    pub fn confidence(&self) -> Option<f64> {
        (self.support > 0).then(|| self.correct as f64 / self.support as f64)
    }
}

impl Tree {
    /// Counts each rule's support and confidence on the real rows of `real`, whatever their
    /// weights. Columns, categories and classes are matched by name. A row of an unknown class is
    /// not counted, nor is any row of a table that lacks one of the tree's columns.
    #[must_use]
    pub fn with_real_counts(self, real: &Table) -> Tree {
        self.with_counts_from([real])
    }

    pub(crate) fn with_counts_from<'a>(self, tables: impl IntoIterator<Item = &'a Table>) -> Tree {
        let mut keys: Vec<u64> = tables.into_iter().flat_map(|table| self.keys(table)).collect();
        keys.sort_unstable();
        let count = |run: &[u64]| {
            let (node, branch) = ((run[0] >> 32) as u32, (run[0] >> 16) as Code);
            let branch = (!self.nodes[node as usize].is_leaf()).then_some(branch);
            RealRows(node, branch, run[0] as Code, run.len() as u32)
        };
        Tree { real_rows: keys.chunk_by(u64::eq).map(count).collect(), ..self }
    }

    /// For a tree whose training rows were all real, whole and of weight 1.
    pub(crate) fn with_weights_as_counts(self) -> Tree {
        let leaves = (0..).zip(&self.tallies).filter(|&(at, _)| self.nodes[at as usize].is_leaf());
        let counts = leaves.flat_map(|(node, tally)| {
            tally.0.iter().map(move |&(class, weight)| RealRows(node, None, class, weight as u32))
        });
        Tree { real_rows: counts.collect(), ..self }
    }

    /// The node, branch and class of each real row that satisfies a rule, packed for sorting.
    fn keys(&self, table: &Table) -> Vec<u64> {
        let Ok(columns) = table.columns_as(&self.schema) else { return Vec::new() };
        let ours = |name| self.schema.classes.iter().position(|class| class == name);
        let classes: Vec<_> = table.schema().classes.iter().map(ours).collect();
        let key = |row: usize, stop: usize| {
            let class = classes[usize::from(table.labels()[row])]?;
            let node = &self.nodes[stop];
            let branch = if node.is_leaf() { 0 } else { node.test.branch(&columns, row) };
            let has_rule = node.is_leaf() || self.has_branch(node.test.column, branch);
            let key = (stop as u64) << 32 | u64::from(branch) << 16 | class as u64;
            (has_rule && !table.is_synthetic(row)).then_some(key)
        };
        let blocks = (0..table.rows()).into_par_iter().step_by(BLOCK).with_min_len(PARALLEL_BLOCKS);
        let keys = blocks.flat_map_iter(|first| {
            let rows = first..table.rows().min(first + BLOCK);
            let stops = self.stops(&columns, first, rows.len());
            rows.zip(stops).filter_map(|(row, stop)| key(row, stop))
        });
        keys.collect()
    }

    /// One rule for each leaf that a real row reaches, in the order of the printed tree.
    pub fn rules(&self, decide: Option<Decide>) -> Vec<Rule> {
        self.each_rule(decide).collect()
    }

    /// Writes one line for each rule, such as
    /// `IF outlook = overcast THEN play = yes (support 4, confidence 100.0%)`.
    pub fn write_rules(&self, decide: Option<Decide>, out: &mut dyn io::Write) -> io::Result<()> {
        let schema = &*self.schema;
        for rule in self.each_rule(decide) {
            let conditions: Vec<_> = rule.conditions.iter().map(|c| c.describe(schema)).collect();
            let premise =
                if conditions.is_empty() { "TRUE".into() } else { conditions.join(" AND ") };
            let (target, class) = (plain(&schema.target), class_name(schema, rule.class));
            write!(out, "IF {premise} THEN {target} = {class} (support {}", rule.support)?;
            match rule.confidence() {
                Some(confidence) => writeln!(out, ", confidence {:.1}%)", 100.0 * confidence)?,
                None => writeln!(out, ")")?,
            }
        }
        Ok(())
    }

    fn each_rule(&self, decide: Option<Decide>) -> impl Iterator<Item = Rule> {
        let only = self.nodes[0].is_leaf().then(|| self.rule(&[], (0, None), decide));
        let mut path = Path::default();
        only.into_iter().chain(self.real_branches(decide).filter_map(move |branch| {
            path.truncate(branch.depth);
            path.push(branch.condition);
            branch.leaf.map(|_| self.rule(&path.merged, branch.end, decide))
        }))
    }

    fn rule(&self, conditions: &[Condition], end: End, decide: Option<Decide>) -> Rule {
        let class = self.class_at(end.0 as usize, decide);
        let (support, correct) = self.real_counts(end, class);
        Rule { conditions: conditions.to_vec(), class, support, correct }
    }
}

/// The conditions from the root to a branch, with the ranges on each numeric column merged.
#[derive(Default)]
struct Path {
    merged: Vec<Condition>,
    /// For each step: the place and former value of the range that it narrowed, if it added none.
    undo: Vec<Option<(usize, Condition)>>,
}

impl Path {
    fn push(&mut self, condition: Condition) {
        let earlier = self.merged.iter().position(|other| other.column() == condition.column());
        match (earlier.map(|at| (at, self.merged[at])), condition) {
            (
                Some((at, old @ Condition::Within { above: low, at_most: high, .. })),
                Condition::Within { column, above, at_most },
            ) => {
                let (above, at_most) = (above.max(low), at_most.min(high));
                self.merged[at] = Condition::Within { column, above, at_most };
                self.undo.push(Some((at, old)));
            }
            _ => {
                self.merged.push(condition);
                self.undo.push(None);
            }
        }
    }

    fn truncate(&mut self, steps: usize) {
        for undo in self.undo.drain(steps..).rev() {
            match undo {
                Some((at, old)) => self.merged[at] = old,
                None => drop(self.merged.pop()),
            }
        }
    }
}
