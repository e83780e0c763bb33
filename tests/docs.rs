//! Runs the `evenhand` commands that the README and the docs show, and checks the output shown.

use std::fs;
use std::path::Path;
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs a page's commands in order in one folder, and returns how many there were. Each line of a
/// `text` block must be a line that the `sh` block before it printed, unless it is `...`.
fn check(page: &Path) -> usize {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("datasets")).unwrap();
    for file in fs::read_dir(Path::new(ROOT).join("datasets")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join("datasets").join(file.file_name())).unwrap();
    }
    let (text, mut printed, mut commands) = (fs::read_to_string(page).unwrap(), String::new(), 0);
    for block in text.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        if language == "text" {
            for line in body.lines().filter(|&line| line != "...") {
                assert!(
                    printed.lines().any(|real| real == line),
                    "{page:?} shows {line:?}, but got:\n{printed}"
                );
            }
        } else if language == "sh" {
            printed.clear();
            for line in body.lines() {
                // The guide cuts a table in two.
                if line.starts_with("sed ") {
                    let mut shell = Command::new("sh");
                    assert!(
                        shell.args(["-c", line]).current_dir(&folder).status().unwrap().success()
                    );
                }
                let prefixes = ["evenhand ", "cargo run --release -- "];
                let Some(arguments) = prefixes.iter().find_map(|prefix| line.strip_prefix(prefix))
                else {
                    continue;
                };
                let mut command = Command::new(env!("CARGO_BIN_EXE_evenhand"));
                let output = command
                    .args(arguments.split_whitespace())
                    .current_dir(&folder)
                    .output()
                    .unwrap();
                printed += &String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
                assert!(output.status.success(), "{page:?}: {line}\n{printed}");
                commands += 1;
            }
        }
    }
    commands
}

#[test]
fn the_readme_runs() {
    assert!(check(&Path::new(ROOT).join("README.md")) > 0);
}

#[test]
fn the_manual_runs() {
    let files =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|file| file.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    assert!(pages.map(|page| check(&page)).sum::<usize>() > 10);
}
