//! Hands a table and its folds to the peers' driver, so that both sides see the same cells.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use nominal_core::{Column, Table};
use serde_json::json;

use super::folds::{MISS, splits};
use crate::workspace;

pub(super) const NAMES: [&str; 4] = ["catboost", "lightgbm", "sklearn-forest", "sklearn-logistic"];

/// A name and a command for each of `peers`. The commands read a file in `scratch`.
pub(super) fn commands(
    python: &Path,
    peers: &[String],
    table: &Table,
    scratch: &Path,
) -> Result<Vec<(String, Command)>> {
    let columns = table.columns().iter().map(|column| match column {
        Column::Nominal(codes) => json!({"is_nominal": true, "cells": codes}),
        Column::Numeric(values) => json!({"is_nominal": false, "cells": values}),
    });
    let job = json!({
        "columns": columns.collect::<Vec<_>>(),
        "labels": table.labels(),
        "classes": table.classes(),
        "rare": table.rarest_class(),
        "miss": MISS,
        "tests": splits(table).into_iter().map(|split| split.test).collect::<Vec<_>>(),
    });
    let file = scratch.join("job.json");
    fs::write(&file, job.to_string())?;
    let run = |peer: &String| {
        let mut command = Command::new(python);
        command.arg(workspace::root().join("xtask/peers/quality.py")).arg(peer).arg(&file);
        (peer.clone(), command)
    };
    Ok(peers.iter().map(run).collect())
}
