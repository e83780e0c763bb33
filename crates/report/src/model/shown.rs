//! The forms in which a model can be shown, and which models have each.

use std::io;
use std::str::FromStr;

use nominal_core::{Error, Remedy, Result};
use pipeline::{AnyModel, Classifier, Decision};
use trees::{Decide, Tree};

use super::card::card;
use super::phrases::size;
use super::rules::rules;
use super::summary::summary;
use crate::tree::{write_dot, write_svg};

/// A way to show a model. [`Form::ALL`] describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Form {
    Tree,
    Rules,
    Dot,
    Svg,
    Card,
    Summary,
}

impl Form {
    /// Each form, between its name and what it shows.
    pub const ALL: [(&str, Form, &str); 6] = [
        ("tree", Form::Tree, "The branches, in Weka's layout"),
        ("rules", Form::Rules, "IF-THEN rules, with their counts of real rows"),
        ("dot", Form::Dot, "Graphviz source"),
        ("svg", Form::Svg, "A picture"),
        ("card", Form::Card, "A page to print, with short rules and their cross-validated figures"),
        (
            "summary",
            Form::Summary,
            "The model's size and settings, its held-out figures, and the columns that matter",
        ),
    ];
}

impl FromStr for Form {
    type Err = Error;

    fn from_str(name: &str) -> Result<Form> {
        Error::choose("form", name, Form::ALL.map(|(name, form, _)| (name, form)))
    }
}

type TreeWriter = fn(&Tree, Option<Decide>, &mut dyn io::Write) -> io::Result<()>;

/// A model in a form that it has, ready to be written.
pub struct Shown<'a>(Contents<'a>);

enum Contents<'a> {
    Text(String),
    /// A tree can be too large to hold as text.
    Tree(&'a Classifier, &'a Tree, TreeWriter),
}

impl<'a> Shown<'a> {
    /// Without a `form`, a tree and a list of rules show themselves, and other models their summary.
    pub fn new(classifier: &'a Classifier, form: Option<Form>) -> Result<Shown<'a>> {
        let drawn = |tree, writer: TreeWriter| Contents::Tree(classifier, tree, writer);
        Ok(Shown(match (classifier.model(), form) {
            (AnyModel::Tree(tree), None | Some(Form::Tree)) => drawn(tree, Tree::write_text),
            (AnyModel::Tree(tree), Some(Form::Rules)) => drawn(tree, Tree::write_rules),
            (AnyModel::Tree(tree), Some(Form::Dot)) => drawn(tree, write_dot),
            (AnyModel::Tree(tree), Some(Form::Svg)) => drawn(tree, write_svg),
            (AnyModel::Rules(list), None | Some(Form::Rules)) => {
                Contents::Text(rules(classifier, list))
            }
            (AnyModel::Rules(list), Some(Form::Card)) => Contents::Text(card(classifier, list)),
            (_, None | Some(Form::Summary)) => Contents::Text(summary(classifier)),
            (model, Some(form)) => {
                let (lacking, other) = match form {
                    Form::Card => ("card", "rules"),
                    Form::Rules => ("rules", "rules"),
                    _ => ("single tree to draw", "c45"),
                };
                let error =
                    Error::Conflict(format!("this is {}, which has no {lacking}", size(model)));
                return Err(
                    error.remedy(Remedy::new("To train a model that has", "model").to([other]))
                );
            }
        }))
    }

    /// Writes it.
    pub fn write(&self, out: &mut dyn io::Write) -> io::Result<()> {
        match self.0 {
            Contents::Text(ref text) => out.write_all(text.as_bytes()),
            Contents::Tree(classifier, tree, writer) => {
                let class_for = |scores: &[f64]| classifier.class_for(scores);
                let is_plain = classifier.calibrator().is_none()
                    && *classifier.decision() == Decision::Highest;
                writer(tree, (!is_plain).then_some(&class_for), out)
            }
        }
    }
}
