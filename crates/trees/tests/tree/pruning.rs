//! Each pruning on a case that is worked out step by step.

use nominal_core::{Learner, Seed, Table, split};
use trees::{Pruning, TreeLearner};

use crate::{dataset, fit, text, words, working};

/// ID3 grows: a = p, then b (u: no 3, v: yes 2); a = q, then b (u: yes 4, v: no 1); a = r: yes 9.
/// Its nodes are 1 for the root, 2 for p and 5 for q.
fn parts(held_out: &[(&str, f64)]) -> (Table, Table) {
    let growing = [("p u no", 3), ("p v yes", 2), ("q u yes", 4), ("q v no", 1), ("r u yes", 9)];
    let mut rows: Vec<_> = growing.iter().flat_map(|&(row, copies)| vec![row; copies]).collect();
    rows.extend(held_out.iter().map(|row| row.0));
    let table = words(&["a", "b"], &rows);
    let held = table.select(&table.rows_where(|row| row >= 19));
    let weights = held_out.iter().map(|row| row.1).collect();
    (table.select(&table.rows_where(|row| row < 19)), held.with_weights(weights).unwrap())
}

fn reduced_error(learner: TreeLearner, strict: bool) -> TreeLearner {
    learner.pruning(Pruning::ReducedError { holdout: 0.25, strict }).unwrap()
}

fn pruned_on(held_out: &[(&str, f64)], strict: bool) -> (String, Vec<String>) {
    let (learner, (growing, held)) = (reduced_error(TreeLearner::id3(), strict), parts(held_out));
    let tree = learner.fit_parts(&growing, Some(&held), None).unwrap().model;
    (text(&tree), working(learner, &growing, Some(&held), "Reduced-error"))
}

#[test]
fn reduced_error_pruning_cuts_what_held_out_rows_do_not_bear_out() {
    // Under p the test gets the first row wrong, and the majority, no, does not. Under q the test
    // gets the third row right, and the majority, yes, does not. The root's yes misses all three.
    let (tree, steps) = pruned_on(&[("p v no", 1.0), ("p u no", 1.0), ("q v no", 1.0)], false);
    assert_eq!(
        steps,
        ["5|1.0000|0.0000|keep", "2|0.0000|1.0000|make a leaf", "1|3.0000|0.0000|keep"]
    );
    assert_eq!(tree, "a = p: no\na = q\n|  b = u: yes\n|  b = v: no\na = r: yes\n");
}

#[test]
fn only_strict_pruning_keeps_a_subtree_that_ties() {
    let held_out = [("p u no", 1.0), ("q u yes", 1.0)];
    assert_eq!(pruned_on(&held_out, false).0, "a = p: no\na = q: yes\na = r: yes\n");
    assert_eq!(pruned_on(&held_out, true).0, text(&fit(TreeLearner::id3(), &parts(&held_out).0)));
}

#[test]
fn held_out_rows_count_by_weight() {
    let steps = |weight| pruned_on(&[("q v no", 1.0), ("q v yes", weight)], true).1;
    assert_eq!(steps(0.5)[0], "5|1.0000|0.5000|keep");
    assert_eq!(steps(3.0)[0], "5|1.0000|3.0000|make a leaf");
}

#[test]
fn c45_divides_a_held_out_row_whose_cell_is_missing() {
    // Two fifths of the row go to b = v, which says yes.
    let (growing, held) = parts(&[("p ? no", 1.0)]);
    let steps = working(reduced_error(TreeLearner::c45(), false), &growing, Some(&held), "Reduced");
    assert_eq!(steps, ["2|0.0000|0.4000|make a leaf", "1|1.0000|0.0000|keep"]);
}

#[test]
fn fit_holds_out_its_own_rows_and_says_when_it_cannot() {
    let (learner, car) = (reduced_error(TreeLearner::c45(), false), dataset("car"));
    let rows = split::holdout(&car, 0.25, Seed(7));
    let by_parts = learner.fit_parts(&car.select(&rows.train), Some(&car.select(&rows.test)), None);
    let fitted = learner.fit(&car, Seed(7)).unwrap();
    assert_eq!(fitted.model, by_parts.unwrap().model);
    assert!(fitted.notices.is_empty());

    let tiny = words(&["a"], &["p no", "q yes"]);
    let fitted = reduced_error(TreeLearner::id3(), false).fit(&tiny, Seed(7)).unwrap();
    assert_eq!((fitted.model.leaves(), fitted.notices.len()), (2, 1));
    assert!(learner.fit_parts(&car, Some(&tiny), None).is_err());
}

#[test]
fn pre_pruning_stops_where_the_error_limit_would_rise() {
    let rows = [("p u no", 5), ("p v no", 5), ("q u yes", 5), ("q v yes", 4), ("q v no", 1)];
    let rows: Vec<_> = rows.iter().flat_map(|&(row, copies)| vec![row; copies]).collect();
    let table = words(&["a", "b"], &rows);
    let learner = TreeLearner::id3().pruning(Pruning::Pre { z: 1.645 }).unwrap();
    // With e(errors, rows): the root has e(9, 20) against (e(0, 10) + e(1, 10)) / 2, and node 3
    // has e(1, 10) against (e(0, 5) + e(1, 5)) / 2.
    let steps = working(learner, &table, None, "Pre-pruning");
    assert_eq!(steps, ["1|0.6278|0.2804|keep", "3|0.3477|0.4579|make a leaf"]);
    assert_eq!(text(&fit(learner, &table)), "a = p: no\na = q: yes\n");
    assert_eq!(text(&fit(learner, &dataset("weather"))), ": yes\n");
    assert_eq!(text(&fit(learner, &dataset("car"))), ": unacc\n");
}

#[test]
fn a_level_gives_its_normal_quantile() {
    for (level, expected) in [(0.95, 1.644853626951472), (0.75, 0.6744897501960817), (0.5, 0.0)] {
        let Ok(Pruning::Pre { z }) = Pruning::pre_at_level(level) else { panic!("{level}") };
        assert!((z - expected).abs() < 1e-14, "{level}: {z}");
    }
}

/// Leaves of 6, 9 and 1 rows without errors are feared to make
/// 6·(1 − 0.25^(1/6)) + 9·(1 − 0.25^(1/9)) + 0.75 = 3.273. One leaf, with one error, does better.
#[test]
fn pessimistic_pruning_works_on_id3_too() {
    let rows = [vec!["p yes"; 6], vec!["q yes"; 9], vec!["r no"]].concat();
    let table = words(&["a"], &rows);
    let learner = TreeLearner::id3().pruning(Pruning::Pessimistic { confidence: 0.25 }).unwrap();
    assert_eq!(
        working(learner, &table, None, "Pessimistic"),
        ["1|2.4757|3.2726|2.4757|make a leaf"]
    );
    assert_eq!(text(&fit(learner, &table)), ": yes\n");
}
