//! The model file: what it holds in each format version, and how an older one is migrated.

use std::fmt::Display;
use std::io;
use std::sync::Arc;

use metrics::Goal;
use nominal_core::text::PlainJson;
use nominal_core::{Error, Model, Reading, Result};
use serde::{Deserialize, Serialize};

use crate::training::Training;
use crate::{AnyModel, Calibrator, Classifier, Decision};

const FORMAT: &str = "evenhand-model";
const FORMAT_VERSION: u64 = 2;

/// The fields of every format version, so that a large file is parsed only once.
#[derive(Serialize, Deserialize)]
struct Contents {
    format: String,
    format_version: u64,
    method: String,
    learner: String,
    seed: u64,
    goal: Option<Goal>,
    calibrator: Option<Calibrator>,
    /// From format 2 on.
    decision: Option<Decision>,
    /// From format 2 on.
    reading: Option<Reading>,
    /// From format 2 on.
    training: Option<Arc<Training>>,
    /// Only in format 1, where `threshold` rescaled the scores themselves.
    #[serde(skip_serializing)]
    factors: Option<Vec<f64>>,
    model: Arc<AnyModel>,
}

/// What can be read of a file that is from a later version, or is no model at all.
#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    format_version: Option<u64>,
}

impl Classifier {
    /// Writes the model file.
    pub fn save(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let Classifier {
            method,
            learner,
            seed,
            goal,
            calibrator,
            decision,
            reading,
            training,
            model,
        } = self.clone();
        let contents = Contents {
            format: FORMAT.into(),
            format_version: FORMAT_VERSION,
            method,
            learner,
            seed,
            goal,
            calibrator,
            decision: Some(decision),
            reading,
            training,
            factors: None,
            model,
        };
        // A buffer of a known type spares a virtual call for each number.
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        serde_json::to_writer(PlainJson(&mut out), &contents)?;
        io::Write::write_all(&mut out, b"\n")?;
        io::Write::flush(&mut out)
    }

    /// Reads a model file of any format version so far, and checks all of it.
    pub fn load(json: &[u8]) -> Result<Classifier> {
        let contents: Contents = serde_json::from_slice(json).or_else(|fault| {
            match serde_json::from_slice::<Header>(json) {
                Ok(header) => check_header(header.format.as_deref(), header.format_version)?,
                Err(_) if !json.trim_ascii_start().starts_with(b"{") => check_header(None, None)?,
                Err(_) => {}
            }
            Err(damaged(fault))
        })?;
        check_header(Some(&contents.format), Some(contents.format_version))?;
        let Contents { method, learner, seed, goal, reading, training, model, .. } = contents;
        let (calibrator, decision) = match contents.format_version {
            1 => (contents.factors.map(Calibrator::Factors), Decision::Highest),
            _ => (
                contents.calibrator,
                contents.decision.ok_or_else(|| damaged("it has no decision"))?,
            ),
        };
        let classifier = Classifier {
            method,
            learner,
            seed,
            goal,
            calibrator,
            decision,
            reading,
            training,
            model,
        };
        classifier.check().map_err(damaged)?;
        Ok(classifier)
    }

    /// The model has checked itself. This checks that the other parts fit it.
    fn check(&self) -> Result<()> {
        let classes = self.schema().classes.len();
        if let Some(Goal { aim, positive }) = self.goal {
            aim.checked()?;
            Error::check(
                "the positive class",
                positive,
                usize::from(positive) < classes,
                "a class",
            )?;
        }
        self.calibrator.iter().try_for_each(|calibrator| calibrator.check(classes))?;
        self.training.iter().try_for_each(|training| training.check(self.schema()))?;
        self.decision.check(classes)
    }
}

fn damaged(fault: impl Display) -> Error {
    Error::DamagedModel(format!("the model is damaged: {fault}"))
}

fn check_header(format: Option<&str>, version: Option<u64>) -> Result<()> {
    match version {
        _ if format != Some(FORMAT) => {
            Err(Error::DamagedModel("this is not a model that evenhand saved".into()))
        }
        Some(1..=FORMAT_VERSION) => Ok(()),
        None | Some(0) => Err(damaged("it has no valid format_version")),
        Some(version) => Err(Error::DamagedModel(format!(
            "the model has format version {version}, which is newer than the version {FORMAT_VERSION} \
             that this evenhand reads; upgrade evenhand"
        ))),
    }
}
