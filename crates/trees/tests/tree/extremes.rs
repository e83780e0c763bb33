//! Tables of unusual shape.

use std::io;

use nominal_core::{Learner, Model, Seed, Table};
use rand::RngExt;
use trees::{Pruning, Tree, TreeLearner};

use crate::{fit, learners, text};

#[test]
fn a_tree_thousands_of_levels_deep_needs_little_stack() {
    // Heavy rows that alternate in class come off one at a time.
    const ROWS: usize = 3000;
    let table = Table::builder().numeric("x", (0..ROWS).map(|row| row as f64));
    let table = table.target("class", (0..ROWS).map(|row| ["a", "b"][row % 2])).unwrap();
    let table = table.with_weights(vec![100.0; ROWS]).unwrap();
    let blank = Table::builder().numeric("x", [f64::NAN]).target("class", ["a"]).unwrap();
    let run = |learner: TreeLearner| {
        let tree = learner.fit_parts(&table, Some(&table), Some(&mut Vec::new())).unwrap().model;
        let tree: Tree = serde_json::from_slice(&serde_json::to_vec(&tree).unwrap()).unwrap();
        assert!(tree.branches(None).any(|branch| branch.depth == ROWS - 2));
        assert_eq!(tree.scores(&table).unwrap().predicted(), table.labels());
        assert!((tree.scores(&blank).unwrap().row(0)[0] - 0.5).abs() < 1e-9);
        assert!(tree.rules(None).iter().all(|rule| rule.conditions.len() == 1));
        tree.write_text(None, &mut io::sink()).unwrap();
    };
    let pool = rayon::ThreadPoolBuilder::new().stack_size(128 << 10).build().unwrap();
    let on_held_out = Pruning::ReducedError { holdout: 0.5, strict: false };
    pool.install(|| run(TreeLearner::c45()));
    pool.install(|| run(TreeLearner::c45().pruning(on_held_out).unwrap()));
}

#[test]
fn a_saved_tree_grows_with_its_rows_not_with_categories_times_classes() {
    let keys: Vec<String> = (0..20_000).map(|row| format!("k{}", row / 2)).collect();
    let classes: Vec<String> = (0..20_000).map(|row| format!("c{}", row / 2 % 1000)).collect();
    let table = Table::builder().nominal("key", keys.iter().map(String::as_str));
    let table = table.target("class", classes.iter().map(String::as_str)).unwrap();
    for learner in [TreeLearner::c45(), TreeLearner::id3()] {
        let tree = fit(learner, &table.select(&table.rows_where(|row| row < 10_000)));
        assert_eq!(tree.leaves(), 10_000);
        assert!(tree.rules(None).iter().all(|rule| rule.correct == rule.support));
        let saved = serde_json::to_value(&tree).unwrap();
        assert_eq!(saved["nodes"].as_array().unwrap().len(), 5_001);
        assert!(saved.to_string().len() < 500_000);
    }
}

/// Few rows, many missing cells, constant columns, and weights from minute to huge.
fn awkward_table(seed: Seed) -> Table {
    let mut random = seed.random();
    let (rows, missing) = (random.random_range(1..90), [0.0, 0.2, 0.9][random.random_range(0..3)]);
    let mut builder = Table::builder();
    for column in 0..random.random_range(1..5) {
        let (name, values) = (format!("c{column}"), [1, 3, 500][random.random_range(0..3)]);
        let is_numeric = random.random_bool(0.4);
        let cells = (0..rows)
            .map(|_| (!random.random_bool(missing)).then(|| random.random_range(0..values)));
        builder = match is_numeric {
            true => builder.numeric(&name, cells.map(|cell| cell.map_or(f64::NAN, |x| x as f64))),
            false => {
                builder.nominal(&name, cells.map(|cell| cell.map(|x| ["p", "q", "r", "s"][x % 4])))
            }
        };
    }
    let classes = random.random_range(1..4);
    let table = builder
        .target("class", (0..rows).map(|_| ["a", "b", "c"][random.random_range(0..classes)]));
    let scales = [0..1, -12..-6, -9..12, 0..3][random.random_range(0..4)].clone();
    let weights = (0..rows).map(|_| 10f64.powi(random.random_range(scales.clone())));
    if scales == (0..1) { table } else { table.unwrap().with_weights(weights.collect()) }.unwrap()
}

#[test]
fn awkward_tables_give_sound_trees() {
    let mut splits = 0;
    for seed in (0..400).map(Seed) {
        let table = awkward_table(seed);
        for learner in &learners()[..if table.schema().is_nominal() { 8 } else { 4 }] {
            let learner = learner.min_leaf([0.0, 2.0][seed.0 as usize % 2]).unwrap();
            let tree = learner.fit(&table, seed).unwrap().model;
            let loaded: Tree =
                serde_json::from_value(serde_json::to_value(&tree).unwrap()).unwrap();
            let scores = loaded.scores(&table).unwrap();
            assert!(
                scores.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-9),
                "{seed:?}"
            );
            assert_eq!(text(&loaded).matches(": ").count(), tree.leaves(), "{seed:?}");
            splits += usize::from(tree.leaves() > 1);
        }
    }
    assert!(splits > 300, "{splits}");
}
