//! Packs the release binary for this machine with its man pages, completions and licences, and
//! builds the Python wheel.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::workspace::{build_release, root, run_step, target};

/// `datasets` and `docs` come along so that the README's commands and links work in the archive.
const FILES: [&str; 4] = ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"];
const FOLDERS: [&str; 2] = ["datasets", "docs"];

pub(crate) fn run() -> Result<()> {
    let binary = build_release()?;
    let (folder, name) =
        (target()?.join("dist"), format!("evenhand-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION")));
    let manual = folder.join("manual");
    if manual.exists() {
        fs::remove_dir_all(&manual)?;
    }
    run_step(Command::new(&binary).arg("manual").arg(&manual))?;

    let path = folder.join(format!("{name}.tar.gz"));
    let mut archive =
        tar::Builder::new(GzEncoder::new(File::create(&path)?, Compression::default()));
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(&name, &manual)?;
    archive.append_path_with_name(
        &binary,
        format!("{name}/evenhand{}", std::env::consts::EXE_SUFFIX),
    )?;
    for file in FILES {
        archive.append_path_with_name(root().join(file), format!("{name}/{file}"))?;
    }
    for folder in FOLDERS {
        archive.append_dir_all(format!("{name}/{folder}"), root().join(folder))?;
    }
    archive.into_inner()?.finish()?;
    println!("{}", path.display());
    build_wheel(&folder)
}

/// pip fetches maturin, as it does for a user, so the wheel needs only Python.
fn build_wheel(folder: &Path) -> Result<()> {
    let mut pip = Command::new(if cfg!(windows) { "python" } else { "python3" });
    pip.args(["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir"]).arg(folder).arg(root());
    run_step(&mut pip)?;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "whl") {
            println!("{}", path.display());
        }
    }
    Ok(())
}
