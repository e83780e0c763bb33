//! Growth, its explanation, and prediction.

use nominal_core::{Learner, Model, Seed, Table};
use trees::{Pruning, TreeLearner};

use crate::{dataset, fit, learners, text, unpruned, with_holes, words, working};

#[test]
fn the_working_on_weather_has_the_textbook_figures() {
    let weather = dataset("weather");
    let root = working(TreeLearner::c45(), &weather, None, "Node 1 (all rows): entropy 0.9403");
    let expected = [
        "outlook|0.2467|1.5774|0.1564|chosen",
        "temperature|0.0292|1.5567|0.0188|gain below average",
        "humidity|0.1518|1.0000|0.1518|",
        "windy|0.0481|0.9852|0.0488|gain below average",
    ];
    assert_eq!(root, expected);
    let nodes = working(TreeLearner::id3(), &weather, None, "The nodes");
    assert_eq!(nodes.len(), 8);
    assert_eq!(nodes[2], "3|1|outlook = rainy|5|no 2, yes 3|0.9710|windy");
}

/// Explaining also turns off the pruning's early exit.
#[test]
fn explaining_does_not_change_the_tree() {
    for name in ["credit-g", "nursery", "yeast3", "soybean", "page-blocks0"] {
        for table in [dataset(name), with_holes(&dataset(name))] {
            let explained = TreeLearner::c45().fit_parts(&table, None, Some(&mut Vec::new()));
            assert_eq!(explained.unwrap().model, fit(TreeLearner::c45(), &table), "{name}");
        }
    }
}

#[test]
fn a_weight_acts_as_copies() {
    for name in ["car", "vote", "credit-g", "glass", "labor"] {
        let table = dataset(name);
        let copies = |row: u32| 1 + row as usize * 7 % 4;
        let rows = 0..table.rows() as u32;
        let copied: Vec<_> = rows.clone().flat_map(|row| vec![row; copies(row)]).collect();
        let copied = table.select(&copied);
        let weighted =
            table.clone().with_weights(rows.map(|row| copies(row) as f64).collect()).unwrap();
        for learner in learners() {
            // No rows are held out, since copies would fall on both sides.
            let shown =
                |table| learner.fit_parts(table, None, None).map(|fitted| text(&fitted.model));
            assert_eq!(shown(&weighted), shown(&copied), "{name}, {learner:?}");
        }
    }
}

#[test]
fn the_tree_is_the_same_on_any_number_of_threads() {
    for name in ["page-blocks0", "nursery"] {
        let table = dataset(name);
        let rows: Vec<u32> = (0..20_000).map(|row| row % table.rows() as u32).collect();
        let table = with_holes(&table.select(&rows));
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let tree = pool.install(|| fit(TreeLearner::c45(), &table));
            (pool.install(|| tree.scores(&table).unwrap()), tree)
        });
        assert!(one == five, "{name}");
    }
}

#[test]
fn c45_divides_a_row_whose_cell_is_missing_or_unseen() {
    let tree = fit(TreeLearner::c45(), &dataset("weather"));
    let names = ["windy", "humidity", "temperature", "outlook"];
    let rows =
        words(&names, &["TRUE high hot ? no", "TRUE high hot foggy no", "TRUE ? hot sunny no"]);
    let scores = tree.scores(&rows).unwrap();
    // Of the 14 rows, 4 are overcast and say yes; the windy rainy and humid sunny leaves say no.
    for (row, yes) in [4.0 / 14.0, 4.0 / 14.0, 2.0 / 5.0].into_iter().enumerate() {
        assert!((scores.row(row)[0] - (1.0 - yes)).abs() < 1e-12);
        assert!((scores.row(row)[1] - yes).abs() < 1e-12);
    }
}

#[test]
fn id3_gives_missing_cells_a_branch_and_empty_branches_their_parents_answer() {
    let rows = ["p u no", "p u no", "p ? yes", "q u yes", "q u yes", "q u yes", "q v yes"];
    let tree = fit(TreeLearner::id3(), &words(&["a", "b"], &rows));
    assert_eq!(text(&tree), "a = p\n|  b = u: no\n|  b = v: no\n|  b = ?: yes\na = q: yes\n");
    assert_eq!((tree.size(), tree.leaves()), (6, 4));
    let scores = tree.scores(&words(&["a", "b"], &["p v no", "p w no", "? u no"])).unwrap();
    let expected = [[2.0 / 3.0, 1.0 / 3.0], [0.0, 1.0], [2.0 / 7.0, 5.0 / 7.0]];
    assert_eq!(scores.iter().collect::<Vec<_>>(), expected);
}

#[test]
fn id3_names_the_numeric_columns_that_it_refuses() {
    let error = TreeLearner::id3().fit(&dataset("credit-g"), Seed(1)).unwrap_err();
    assert_eq!(error.remedies()[0].setting, "nominal");
    let error = error.to_string();
    assert!(error.contains("\"duration\", \"credit_amount\""), "{error}");
    assert!(!error.contains("checking_status"), "{error}");
}

#[test]
fn a_column_splits_on_any_scale() {
    for scale in [1e-300, 1e-9, 1.0, 2e307] {
        let values = [-8.0, -7.0, 5.0, 6.0, 7.0, 8.0].map(|x| x * scale);
        let table = Table::builder()
            .numeric("x", values)
            .target("class", ["a", "a", "a", "b", "b", "b"])
            .unwrap();
        assert_eq!(fit(unpruned(), &table).scores(&table).unwrap().predicted(), table.labels());
    }
}

#[test]
fn names_with_control_characters_stay_on_their_line() {
    let table = words(&["a\nb"], &["\u{1b}[2J x\ty", "q z"]);
    assert_eq!(text(&fit(TreeLearner::id3(), &table)), "a\\nb = \\u{1b}[2J: x\\ty\na\\nb = q: z\n");
}

#[test]
fn parameters_out_of_range_are_refused() {
    let learner = TreeLearner::c45();
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(learner.min_leaf(bad).is_err());
        assert!(learner.pruning(Pruning::Pre { z: bad }).is_err());
    }
    for bad in [0.0, 1.0, f64::NAN] {
        assert!(learner.pruning(Pruning::ReducedError { holdout: bad, strict: true }).is_err());
        assert!(Pruning::pre_at_level(bad).is_err());
    }
    let error = learner.pruning(Pruning::Pessimistic { confidence: 0.6 }).unwrap_err();
    assert_eq!(error.to_string(), "confidence must be above 0 and at most 0.5, not 0.6");
}

#[test]
fn a_depth_limit_keeps_the_top_of_the_tree() {
    let table = crate::dataset("car");
    let tests = |learner: TreeLearner, depth| {
        let tree = crate::fit(learner, &table);
        let branches = tree.branches(None).filter(|branch| branch.depth < depth);
        branches.map(|branch| (branch.depth, branch.condition)).collect::<Vec<_>>()
    };
    let limited = |learner: TreeLearner, depth| learner.max_depth(depth).unwrap();
    assert_eq!(tests(limited(TreeLearner::id3(), 2), 99), tests(TreeLearner::id3(), 2));
    let deepest = tests(limited(TreeLearner::c45(), 3), 99).iter().map(|test| test.0).max();
    assert_eq!(deepest, Some(2));
    assert!(TreeLearner::c45().max_depth(0).is_err());
}

#[test]
fn a_cancelled_fit_gives_no_tree() {
    use nominal_core::{Error, Learner, Progress, Seed};

    let progress = Progress::default();
    progress.cancel();
    let table = crate::dataset("car").with_progress(&progress);
    for learner in crate::learners() {
        assert_eq!(learner.fit(&table, Seed(1)).unwrap_err(), Error::Cancelled);
    }
}
