//! A trained model with how it was trained, and its file.

use std::io;

use nominal_core::{Column, Error, Model, Result, Schema, Scores};
use serde::{Deserialize, Serialize};
use svm::Svm;
use trees::Tree;
use trees::forest::Forest;

const FORMAT: &str = "evenhand-model";
const FORMAT_VERSION: u32 = 1;

/// A model of any kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AnyModel {
    /// An ID3 or C4.5 tree.
    Tree(Tree),
    /// A random forest.
    Forest(Forest),
    /// A support vector classifier.
    Svm(Svm),
}

impl AnyModel {
    fn inner(&self) -> &dyn Model {
        match self {
            AnyModel::Tree(tree) => tree,
            AnyModel::Forest(forest) => forest,
            AnyModel::Svm(svm) => svm,
        }
    }
}

impl Model for AnyModel {
    fn schema(&self) -> &Schema {
        self.inner().schema()
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        self.inner().score_columns(columns)
    }
}

/// What a [`Pipeline`](crate::Pipeline) learns, and what a model file holds.
#[derive(Clone, Debug)]
pub struct Classifier(Contents);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Contents {
    format: String,
    format_version: u32,
    method: String,
    learner: String,
    seed: u64,
    factors: Option<Vec<f64>>,
    model: AnyModel,
}

/// The fields that every version of the format has.
#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    format_version: Option<u64>,
}

impl Classifier {
    pub(crate) fn new(
        method: &str,
        learner: &str,
        seed: u64,
        factors: Option<Vec<f64>>,
        model: AnyModel,
    ) -> Classifier {
        let (format, method, learner) = (FORMAT.into(), method.into(), learner.into());
        Classifier(Contents {
            format,
            format_version: FORMAT_VERSION,
            method,
            learner,
            seed,
            factors,
            model,
        })
    }

    /// The method that it was trained with, as typed.
    pub fn method(&self) -> &str {
        &self.0.method
    }

    /// The model and its parameters, as typed.
    pub fn learner(&self) -> &str {
        &self.0.learner
    }

    /// What `threshold` multiplies each class's score by.
    pub fn factors(&self) -> Option<&[f64]> {
        self.0.factors.as_deref()
    }

    /// The model, without the factors.
    pub fn model(&self) -> &AnyModel {
        &self.0.model
    }

    /// Writes the model file.
    pub fn save(&self, out: &mut dyn io::Write) -> io::Result<()> {
        // A buffer of a known type spares a virtual call for each number.
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        serde_json::to_writer(&mut out, &self.0)?;
        io::Write::write_all(&mut out, b"\n")?;
        io::Write::flush(&mut out)
    }

    /// Reads a model file, and checks all of it.
    pub fn load(json: &[u8]) -> Result<Classifier> {
        let damaged = |fault: &dyn std::fmt::Display| {
            Error::DamagedModel(format!("the model is damaged: {fault}"))
        };
        let contents: Contents = serde_json::from_slice(json).or_else(|fault| {
            match serde_json::from_slice::<Header>(json) {
                Ok(header) => check_header(header.format.as_deref(), header.format_version)?,
                Err(_) if !json.trim_ascii_start().starts_with(b"{") => check_header(None, None)?,
                Err(_) => {}
            }
            Err(damaged(&fault))
        })?;
        check_header(Some(&contents.format), Some(contents.format_version.into()))?;
        if let Some(factors) = &contents.factors {
            let classes = contents.model.schema().classes.len();
            if factors.len() != classes
                || !factors.iter().all(|factor| (1e-100..=1e100).contains(factor))
            {
                return Err(damaged(&"it needs one positive factor for each class"));
            }
        }
        Ok(Classifier(contents))
    }
}

fn check_header(format: Option<&str>, version: Option<u64>) -> Result<()> {
    let fault = match version {
        _ if format != Some(FORMAT) => "this is not a model that `evenhand train` saved".into(),
        Some(version) if version == u64::from(FORMAT_VERSION) => return Ok(()),
        Some(version) if version > u64::from(FORMAT_VERSION) => format!(
            "the model has format version {version}, which is newer than the version {FORMAT_VERSION} \
             that this evenhand reads; upgrade evenhand"
        ),
        _ => "the model is damaged: it has no valid format_version".into(),
    };
    Err(Error::DamagedModel(fault))
}

impl Model for Classifier {
    fn schema(&self) -> &Schema {
        self.0.model.schema()
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let scores = self.0.model.score_columns(columns);
        match self.factors() {
            Some(factors) => scores.rescaled(factors),
            None => scores,
        }
    }
}
