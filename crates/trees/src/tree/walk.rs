//! A tree's branches one by one, for everything that shows it.

use nominal_core::{Code, MISSING, Schema};

use super::Decide;
use super::Tree;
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
    pub(super) end: (usize, Option<Code>),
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
            (node, Leaf { class: self.shown_class(node, decide), weight: 0.0, errors: 0.0 }, codes)
        };
        let mut stack = if self.nodes[0].is_leaf() { Vec::new() } else { vec![open(0)] };
        std::iter::from_fn(move || {
            let (at, empty_leaf, code) = loop {
                let (at, empty_leaf, codes) = stack.last_mut()?;
                match codes.next() {
                    Some(code) => break (*at, *empty_leaf, code),
                    None => stack.pop(),
                };
            };
            let (node, depth) = (&self.nodes[at], stack.len() - 1);
            let (leaf, end) = match self.child(node, code) {
                None => (Some(empty_leaf), (at, Some(code))),
                Some(child) if self.nodes[child].is_leaf() => {
                    (Some(self.leaf(child, decide)), (child, None))
                }
                Some(child) => {
                    stack.push(open(child));
                    (None, (child, None))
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
        Leaf { class, weight, errors: weight - self.tallies[node].weight_of(class) }
    }
}
