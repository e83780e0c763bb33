use nominal_core::{Learner, Model, Seed, Table};
use rand::RngExt;
use trees::forest::ForestLearner;

use crate::{accuracy, cells, dataset, grow, names, untidy};

/// The figures come from xtask/peers/forest_accuracy.py, on the same folds.
#[test]
fn accuracy_is_within_a_point_of_scikit_learn() {
    for line in include_str!("scikit-learn.csv").lines().skip(1) {
        let (name, theirs) = line.split_once(',').unwrap();
        let (table, mut hits) = (dataset(name), 0.0);
        for run in 0..15 {
            let train = table.select(&table.rows_where(|row| row % 5 != run % 5));
            let test = table.select(&table.rows_where(|row| row % 5 == run % 5));
            let forest = ForestLearner::default().fit(&train, Seed(run as u64)).unwrap().model;
            hits += accuracy(&forest, &test) * test.rows() as f64;
        }
        let ours = hits / (3 * table.rows()) as f64;
        println!("{name},{ours:.4}");
        assert!(ours >= theirs.parse::<f64>().unwrap() - 0.01, "{name}: {ours} against {theirs}");
    }
}

#[test]
fn one_split_parts_any_two_sets_of_categories() {
    for categories in [2, 7, 8, 15, 16, 31, 32, 300] {
        let rows = || (0..categories * 40).map(|row| row % categories);
        let (column, labels) = (names(rows()), names(rows().map(|code| code * code % 5 % 2)));
        let table = Table::builder().nominal("x", cells(&column)).target("y", cells(&labels));
        let forest = grow(table.as_ref().unwrap(), 5);
        assert_eq!(forest.nodes(), 5 * 3, "{categories} categories");
        assert_eq!(accuracy(&forest, &table.unwrap()), 1.0);
    }
}

#[test]
fn many_classes_take_the_fewest_splits() {
    for (categories, classes) in [(7, 3), (30, 6), (30, 12), (31, 26), (400, 100)] {
        let rows = || (0..categories * 30).map(|row| row % categories);
        let (column, labels) = (names(rows()), names(rows().map(|code| code % classes)));
        let table = Table::builder().nominal("x", cells(&column)).target("y", cells(&labels));
        let forest = grow(table.as_ref().unwrap(), 3);
        assert_eq!(accuracy(&forest, &table.unwrap()), 1.0);
        assert_eq!(forest.nodes(), 3 * (2 * classes - 1), "{classes} classes");
    }
}

#[test]
fn a_column_of_identifiers_does_not_drown_the_signal() {
    let mut random = Seed(2).random();
    let signal: Vec<f64> = (0..50_000).map(|_| random.random()).collect();
    let labels = names(signal.iter().map(|&x| usize::from(x + random.random::<f64>() / 9.0 > 0.7)));
    let builder = Table::builder().nominal("id", cells(&names(0..50_000))).numeric("x", signal);
    let table = builder.target("y", cells(&labels)).unwrap();
    let train = table.select(&table.rows_where(|row| row % 5 > 0));
    let forest = grow(&train, 5);
    assert!(accuracy(&forest, &table.select(&table.rows_where(|row| row % 5 == 0))) > 0.95);
}

#[test]
fn missing_numbers_go_to_the_better_side() {
    for class_of_missing in ["low", "high"] {
        let values = (0..300).map(|row| [1.0, 2.0, f64::NAN][row % 3]);
        let labels = (0..300).map(|row| ["low", "high", class_of_missing][row % 3]);
        let table = Table::builder().numeric("x", values).target("y", labels).unwrap();
        let forest = grow(&table, 4);
        assert_eq!((forest.nodes(), accuracy(&forest, &table)), (4 * 3, 1.0));
    }
}

#[test]
fn unseen_cells_follow_most_rows() {
    for (few, categories) in [(0, 2), (1, 2), (0, 50), (1, 50)] {
        let sides: Vec<usize> = (0..2000).map(|row| (few + usize::from(row % 5 > 0)) % 2).collect();
        let labels = || sides.iter().map(|&side| if side == few { "few" } else { "most" });
        let codes = (0..).zip(&sides).map(|(row, side)| (row / 5 * 2 + side) % categories);
        let nominal = Table::builder().nominal("x", cells(&names(codes)));
        let numeric = Table::builder().numeric("x", sides.iter().map(|&side| side as f64));
        let new = Table::builder().nominal("x", [Some("new"), None]).target("y", ["most"; 2]);
        let missing = Table::builder().numeric("x", [f64::NAN]).target("y", ["most"]);
        for (train, test) in [(nominal, new), (numeric, missing)] {
            let forest = grow(&train.target("y", labels()).unwrap(), 5);
            assert_eq!(accuracy(&forest, &test.unwrap()), 1.0);
        }
    }
}

#[test]
fn bins_keep_a_few_extreme_rows_apart() {
    // The rare class also has many ordinary rows, so quantiles alone would not set these apart.
    let is_extreme = |row: usize| !(5..39_995).contains(&row);
    let labels = names((0..40_000).map(|row| usize::from(is_extreme(row) || row % 20 == 10)));
    let builder = Table::builder().numeric("x", (0..40_000).map(f64::from));
    let table = builder.target("y", cells(&labels)).unwrap();
    assert_eq!(accuracy(&grow(&table, 15), &table.select(&table.rows_where(is_extreme))), 1.0);
}

#[test]
fn neighbouring_and_huge_numbers_are_told_apart() {
    let values = [f64::MIN, -0.0, 5e-324, 1.0, 1f64.next_up(), f64::MAX.next_down(), f64::MAX];
    let builder = Table::builder().numeric("x", values.repeat(30));
    let table = builder.target("y", cells(&names((0..210).map(|row| row % 7)))).unwrap();
    assert_eq!(accuracy(&grow(&table, 3), &table), 1.0);
}

#[test]
fn splits_that_gain_nothing_and_constant_columns_do_not_stop_a_tree() {
    let bit = |bit: usize| (0..400).map(move |row: usize| row >> bit & 1);
    let mut builder = Table::builder().nominal("a", cells(&names(bit(0))));
    for column in 0..80 {
        builder =
            builder.numeric(&column.to_string(), [if column < 40 { 1.0 } else { f64::NAN }; 400]);
    }
    let labels = names(bit(0).zip(bit(1)).map(|(a, b)| a ^ b));
    let builder = builder.numeric("b", bit(1).map(|b| b as f64));
    let table = builder.target("y", cells(&labels)).unwrap();
    let forest = grow(&table, 10);
    assert_eq!((forest.nodes(), accuracy(&forest, &table)), (10 * 7, 1.0));
    assert_eq!(forest.importance()[1..81], [0.0; 80]);
    assert!((forest.importance().iter().sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn the_bootstrap_follows_the_weights() {
    // Enough rows that one of them is drawn more often than 16 bits can count.
    let labels = (0..120_000).map(|row| ["a", "b", "c"][row % 3]);
    let table = Table::builder().numeric("x", vec![0.0; 120_000]).target("y", labels).unwrap();
    for scale in [1e-300, 1.0, 1e307] {
        let weights = (0..120_000).map(|row| scale * [1.0, 2.0, 7.0][row % 3]).collect();
        let forest = grow(&table.clone().with_weights(weights).unwrap(), 4);
        let scores = forest.scores(&table.select(&[0])).unwrap();
        for (score, share) in scores.row(0).iter().zip([0.1, 0.2, 0.7]) {
            assert!((score - share).abs() < 0.005, "{scores:?}");
        }
    }
}

#[test]
fn a_class_without_rows_scores_nothing() {
    let table = dataset("glass");
    let forest = grow(&table.select(&table.rows_where(|row| table.labels()[row] != 1)), 10);
    assert!(forest.scores(&table).unwrap().iter().all(|scores| scores[1] == 0.0));

    let lone = grow(&table.select(&[0]), 10);
    assert_eq!(lone.scores(&table).unwrap().row(99)[usize::from(table.labels()[0])], 1.0);
    assert_eq!(lone.nodes(), 10);
}

#[test]
fn scores_sum_to_one_and_threads_change_nothing() {
    for classes in [2, 3, 7, 13, 70] {
        let run = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let table = untidy(3000, classes);
            let forest = pool.install(|| grow(&table, 20));
            (pool.install(|| forest.scores(&table).unwrap()), forest)
        };
        let (scores, forest) = run(1);
        assert!(scores.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-12));
        assert!((scores, forest) == run(4), "{classes} classes");
    }
}

#[test]
fn parameters_are_checked() {
    let learner = ForestLearner::default();
    assert!(learner.trees(0).is_err() && learner.trees(100_001).is_err());
    assert!(learner.mtry(0).is_err());
    let fitted = learner.mtry(9).unwrap().fit(&dataset("weather"), Seed(1)).unwrap();
    assert_eq!(fitted.notices[0].text, "mtry falls from 9 to 4, the number of columns.");
    assert_eq!(fitted.model.trees(), 100);
}
