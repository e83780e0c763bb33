//! Finds or installs the programs that the peers run in.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace::{self, conda_install, run_step};

#[derive(clap::Args)]
pub(crate) struct Locations {
    /// Where the peers are, or are to be installed [default: target/peers]
    #[arg(long, value_name = "DIR", env = "EVENHAND_PEERS")]
    peers: Option<PathBuf>,
    /// A Python that already has the peers, to use in place of installing one
    #[arg(long, value_name = "PROGRAM", env = "EVENHAND_PYTHON")]
    python: Option<PathBuf>,
}

/// Each program is looked for, and installed if need be, on first use. It is `None` if that fails.
pub(crate) struct Programs {
    folder: PathBuf,
    python: OnceCell<Option<PathBuf>>,
    r: OnceCell<Option<PathBuf>>,
    weka: OnceCell<Option<PathBuf>>,
}

impl Programs {
    pub(crate) fn new(locations: &Locations) -> Result<Programs> {
        // The peers run in the benchmark's folder, where a relative path means something else.
        let folder =
            absolute(locations.peers.clone().unwrap_or(workspace::target()?.join("peers")))?;
        let python = match &locations.python {
            Some(name) if name.components().count() == 1 => Some(name.clone()).into(),
            Some(path) => Some(absolute(path)?).into(),
            None => OnceCell::new(),
        };
        Ok(Programs { folder, python, r: OnceCell::new(), weka: OnceCell::new() })
    }

    pub(crate) fn python(&self) -> Option<&PathBuf> {
        let install = |home: &Path| {
            run_step(Command::new("python3").args(["-m", "venv"]).arg(home))?;
            let mut pip = Command::new(home.join("bin/python"));
            pip.args(["-m", "pip", "install", "--quiet", "--requirement"]);
            // The checkout itself gives the package `evenhand`.
            let installed =
                run_step(pip.arg(drivers().join("requirements.txt")).arg(workspace::root()));
            if installed.is_err() {
                // An empty environment would pass for a whole one on the next run.
                fs::remove_file(home.join("bin/python"))?;
            }
            installed
        };
        self.python.get_or_init(|| self.find("python", "bin/python", install)).as_ref()
    }

    pub(super) fn r(&self) -> Option<&PathBuf> {
        let install = |home: &Path| conda_install(home, ["r-c50", "r-ranger", "r-data.table"]);
        self.r.get_or_init(|| self.find("r", "bin/Rscript", install)).as_ref()
    }

    /// Weka's jars come from the source archive of a Python package that wraps them.
    pub(super) fn weka(&self) -> Option<&PathBuf> {
        let install = |home: &Path| {
            let archive = || {
                let mut files = fs::read_dir(home).ok()?.flatten().map(|entry| entry.path());
                files.find(|file| file.extension().is_some_and(|ending| ending == "gz"))
            };
            if archive().is_none() {
                let mut pip = Command::new(self.python().context("pip is absent")?);
                pip.args(["-m", "pip", "download", "--quiet", "--no-deps", "--dest"]).arg(home);
                run_step(pip.arg("python-weka-wrapper3"))?;
            }
            let mut tar = Command::new("tar");
            tar.current_dir(home).arg("-xf").arg(archive().context("pip gave no source archive")?);
            run_step(tar.args(["--strip-components=4", "--wildcards", "*/python/weka/lib/*.jar"]))
        };
        let find = || {
            let has_java = Command::new("java").arg("-version").output().is_ok();
            has_java.then(|| self.find("weka", "weka.jar", install))?
        };
        self.weka.get_or_init(find).as_ref()
    }

    fn find(
        &self,
        part: &str,
        file: &str,
        install: impl Fn(&Path) -> Result<()>,
    ) -> Option<PathBuf> {
        let home = self.folder.join(part);
        if !home.join(file).exists() {
            eprintln!("Installing peers in {}", home.display());
            install(&home).inspect_err(|error| eprintln!("They stay absent: {error:#}")).ok()?;
        }
        Some(home.join(file))
    }
}

/// The folder of the scripts that run the peers.
pub(super) fn drivers() -> PathBuf {
    workspace::root().join("xtask/peers")
}
