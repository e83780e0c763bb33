//! A tree's branches one by one, for everything that shows it.

use nominal_core::{Code, MISSING, Schema};

use super::nodes::{Decide, End, RealRows, Tree};
use crate::route::Test;

/// What a row must satisfy in one column, which is given by its place in the schema.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    /// The cell holds this category.
    Is {
        /// The column.
        column: usize,
        /// The category. In an ID3 tree it may be [`MISSING`].
        category: Code,
    },
    /// The cell holds a number in this range.
    Within {
        /// The column.
        column: usize,
        /// The number exceeds this, which may be minus infinity.
        above: f64,
        /// The number does not exceed this, which may be infinity.
        at_most: f64,
    },
}

impl Condition {
    pub(crate) fn new(
        schema: &Schema,
        Test { column, threshold }: Test,
        branch: Code,
    ) -> Condition {
        match branch {
            category if !schema.features[column].is_numeric() => Condition::Is { column, category },
            0 => Condition::Within { column, above: f64::NEG_INFINITY, at_most: threshold },
            _ => Condition::Within { column, above: threshold, at_most: f64::INFINITY },
        }
    }

    /// The column that it tests.
    pub fn column(&self) -> usize {
        match *self {
            Condition::Is { column, .. } | Condition::Within { column, .. } => column,
        }
    }
}

/// Where a path through the tree ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf {
    /// Its class.
    pub class: Code,
    /// The training weight that reached it. A leaf with none predicts as its parent would.
    pub weight: f64,
    /// The part of that weight in other classes.
    pub errors: f64,
    /// The real rows that reach it. In a C4.5 tree, a row that misses a tested cell reaches no leaf.
    pub support: u64,
    /// How many of those have its class.
    pub correct: u64,
}

/// One branch of a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Branch {
    /// How many tests lie above its own.
    pub depth: usize,
    /// What a row must satisfy to take it.
    pub condition: Condition,
    /// The leaf that it ends in. If there is none, the next branch belongs to the test below.
    pub leaf: Option<Leaf>,
    /// The node where its rows stop, and the branch too if that has no node of its own.
    pub(super) end: End,
}

impl Tree {
    /// The whole tree as one leaf, if it has no test.
    pub fn only_leaf(&self, decide: Option<Decide>) -> Option<Leaf> {
        self.nodes[0].is_leaf().then(|| self.leaf(0, decide))
    }

    /// Every branch, depth first, with those that had no training rows.
    pub fn branches(&self, decide: Option<Decide>) -> impl Iterator<Item = Branch> {
        let open = move |node: usize| {
            let column = self.nodes[node].test.column;
            let code = move |at| if self.has_branch(column, at) { at } else { MISSING };
            let codes = (0..self.width(column)).map(move |at| code(at as Code));
            (node, self.shown_class(node, decide), codes)
        };
        let mut stack = if self.nodes[0].is_leaf() { Vec::new() } else { vec![open(0)] };
        std::iter::from_fn(move || {
            let (at, class, code) = loop {
                let (at, class, codes) = stack.last_mut()?;
                match codes.next() {
                    Some(code) => break (*at, *class, code),
                    None => stack.pop(),
                };
            };
            let (node, depth) = (&self.nodes[at], stack.len() - 1);
            let (leaf, end) = match self.child(node, code) {
                None => {
                    let end = (at as u32, Some(code));
                    let (support, correct) = self.real_counts(end, class);
                    (Some(Leaf { class, weight: 0.0, errors: 0.0, support, correct }), end)
                }
                Some(child) if self.nodes[child].is_leaf() => {
                    (Some(self.leaf(child, decide)), (child as u32, None))
                }
                Some(child) => {
                    stack.push(open(child));
                    (None, (child as u32, None))
                }
            };
            Some(Branch {
                depth,
                condition: Condition::new(&self.schema, node.test, code),
                leaf,
                end,
            })
        })
    }

    /// The branches on the way to the leaves that real rows reach, depth first.
    pub fn real_branches(&self, decide: Option<Decide>) -> impl Iterator<Item = Branch> {
        let mut is_reached = vec![false; self.nodes.len()];
        for &RealRows(node, .., rows) in &self.real_rows {
            is_reached[node as usize] |= rows > 0;
        }
        // A node's children come after it.
        for (at, node) in self.nodes.iter().enumerate().rev() {
            is_reached[at] |= is_reached[node.children()].contains(&true);
        }
        self.branches(decide).filter(move |branch| match branch.leaf {
            Some(leaf) => leaf.support > 0,
            None => is_reached[branch.end.0 as usize],
        })
    }

    /// Weka prints the heaviest class, but predicts the most probable. The two can differ only
    /// when class weights or proportions are within a millionth of each other.
    fn shown_class(&self, node: usize, decide: Option<Decide>) -> Code {
        match decide {
            None => self.tallies[node].majority().0,
            Some(_) => self.class_at(node, decide),
        }
    }

    fn leaf(&self, node: usize, decide: Option<Decide>) -> Leaf {
        let (class, weight) = (self.shown_class(node, decide), self.tallies[node].weight());
        let errors = weight - self.tallies[node].weight_of(class);
        let (support, correct) = self.real_counts((node as u32, None), class);
        Leaf { class, weight, errors, support, correct }
    }
}
