//! Runs every sampler and model with two builds of the command, and compares what they write.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::catalogue::{models, samplers};
use crate::workspace::{self, run_step};

/// Tables in datasets/, and whether each has numbers. Between them they have both kinds of column,
/// missing cells, and two classes and six.
const TABLES: [(&str, bool); 3] = [("labor", true), ("glass", true), ("vote", false)];

/// Each command without its table, and the file that it writes.
fn commands(has_numbers: bool) -> Vec<(String, &'static str)> {
    let mut commands = Vec::new();
    commands.extend(samplers().map(|method| (format!("resample --method {method}"), "rows.csv")));
    let methods =
        ["smote+calibrate", "weights+threshold"].map(|name| format!("forest --method {name}"));
    for model in models(has_numbers).map(String::from).chain(methods) {
        commands.push((format!("train --model {model}"), "model.json"));
        commands.push(("predict model.json".into(), "rows.csv"));
    }
    commands
}

pub(super) fn check(other_binary: &Path) -> Result<()> {
    let folder = workspace::target()?.join("cross/files");
    let own_binary = workspace::build("dev")?;
    let (mut count, mut differing) = (0, Vec::new());
    for (name, has_numbers) in TABLES {
        let table = workspace::root().join(format!("datasets/{name}.csv"));
        for (arguments, file) in commands(has_numbers) {
            let written = |binary: &Path, side: &str| -> Result<Vec<u8>> {
                let (folder, mut command) = (folder.join(side), Command::new(binary));
                fs::create_dir_all(&folder)?;
                command.args(arguments.split(' ')).arg(&table).args(["--quiet", "-o", file]);
                run_step(command.current_dir(&folder)).context(format!("{arguments} on {name}"))?;
                Ok(fs::read(folder.join(file))?)
            };
            count += 1;
            if written(&own_binary, "own")? != written(other_binary, "other")? {
                differing.push(format!("{arguments} on {name}"));
            }
        }
    }
    ensure!(differing.is_empty(), "these write other bytes: {}", differing.join("; "));
    println!("All {count} files have the same bytes.");
    Ok(())
}
