//! Models that a release saved must open, whole, in every later one.

use std::fs;

use crate::runner::Folder;

#[test]
fn models_of_every_format_version_predict_as_they_did() {
    let versions =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saved-models")).unwrap();
    let files = versions.filter_map(|version| fs::read_dir(version.unwrap().path()).ok()).flatten();
    let paths = files.map(|file| file.unwrap().path());
    let models: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|e| e == "json")).collect();
    assert!(models.len() >= 4);
    for model in models {
        let expected = fs::read_to_string(model.with_extension("csv")).unwrap();
        let width = expected.split(',').position(|name| name == "predicted").unwrap();
        let input = |line: &str| line.split(',').take(width).collect::<Vec<_>>().join(",") + "\n";
        let folder = Folder::with(expected.lines().map(input).collect::<String>());
        folder.write("model.json", fs::read(&model).unwrap());
        assert_eq!(folder.ok("predict model.json t.csv").out, expected, "{model:?}");
        assert!(!folder.ok("show model.json").out.is_empty());
    }
}
