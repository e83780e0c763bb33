//! No row that a model is judged on helps to make it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use experiments::{Method, Metric, Protocol};
use nominal_core::{Resampled, Sampler, Seed, Table};
use rand::seq::SliceRandom;

use crate::{dataset, every_method, experiment, fit, fit_method, near, numbers, rows, run, table};

type Seen = Vec<BTreeSet<usize>>;

/// Notes the rows of each table that it is shown, by their first column.
struct Spy(Arc<Mutex<Seen>>);

impl Sampler for Spy {
    fn resample(&self, table: &Table, _: Seed) -> nominal_core::Result<Resampled> {
        self.0.lock().unwrap().push(numbers(table, 0).iter().map(|&row| row as usize).collect());
        Ok(Resampled::keeping(table, |_| true, Vec::new()))
    }
}

fn spied_on(job: impl FnOnce(Method)) -> Seen {
    let seen = Arc::new(Mutex::new(Vec::new()));
    job(Method::from_sampler("spy", Spy(seen.clone())));
    seen.lock().unwrap().clone()
}

/// 180 numbered rows, of which every fourth is rare, alone and in groups of four.
fn numbered() -> [Table; 2] {
    let table = table(&rows(180, |row| {
        format!("{row},{}", if row.is_multiple_of(4) { "rare" } else { "u" })
    }));
    [table.clone(), table.with_groups((0..180).map(|row| row / 4).collect()).unwrap()]
}

#[track_caller]
fn check_seen(table: &Table, seen: &Seen, rows: usize) {
    for seen in seen {
        assert_eq!(
            (seen.len(), seen.iter().filter(|row| row.is_multiple_of(4)).count()),
            (rows, rows / 4)
        );
        let has_whole_groups = seen.iter().all(|row| seen.contains(&(row - row % 4)));
        assert_eq!(has_whole_groups, table.groups().is_some());
    }
}

#[test]
fn a_sampler_sees_each_training_fold_and_no_more() {
    for table in numbered() {
        let seen = spied_on(|spy| {
            let outcomes =
                run(&experiment(&[], &["c45"], 5, 2).methods(vec![spy]), &table).outcomes;
            assert_eq!(outcomes[1].confusion.iter().flatten().sum::<u64>(), 2 * 180);
            // Had it been given other rows than `none` trains on, the trees would differ.
            assert_eq!(outcomes[1].metrics, outcomes[0].metrics);
        });
        check_seen(&table, &seen, 144);
        assert_eq!(seen.iter().collect::<BTreeSet<_>>().len(), 10, "each repeat has its own folds");
        assert!((0..180).all(|row| seen.iter().filter(|seen| !seen.contains(&row)).count() == 2));
    }
}

#[test]
fn a_sampler_never_sees_the_rows_held_out_for_pruning() {
    for table in numbered() {
        let seen = spied_on(|spy| drop(fit_method(&spy, "c45:prune=rep", &table)));
        assert_eq!(seen.len(), 1);
        check_seen(&table, &seen, 120);
        let within_folds = experiment(&[], &["c45:prune=rep"], 5, 1);
        let seen = spied_on(|spy| drop(run(&within_folds.methods(vec![spy]), &table)));
        assert_eq!(seen.len(), 5);
        check_seen(&table, &seen, 96);
    }
}

pub(crate) fn shuffled(name: &str) -> Table {
    let table = dataset(name);
    let mut labels = table.labels().to_vec();
    labels.shuffle(&mut Seed(1).random());
    Table::new(table.schema().clone(), table.columns().to_vec(), labels).unwrap()
}

#[test]
fn with_shuffled_labels_only_resampling_before_the_split_beats_chance() {
    let methods = [every_method(), vec!["smote+enn"]].concat();
    let experiment = experiment(&methods, &["forest:trees=15"], 4, 1).before_split(true);
    let comparison = run(&experiment, &shuffled("credit-g"));
    assert_eq!(comparison.verdicts[0].winner, None);
    let (honest, leaky): (Vec<_>, Vec<_>) =
        comparison.outcomes.iter().partition(|outcome| outcome.protocol == Protocol::InFold);
    assert_eq!(honest.len(), methods.len());
    for outcome in honest {
        // With 300 rows against 700 the area's standard error is 0.02.
        near(outcome.mean(Metric::RocAuc).unwrap(), 0.5, 0.07, &outcome.method);
    }
    for method in ["random-over", "smote-n", "adasyn-n", "smote", "adasyn", "dec", "smote+enn"] {
        let outcome = leaky.iter().find(|outcome| outcome.method == method).unwrap();
        assert!(outcome.mean(Metric::RocAuc).unwrap() > 0.65, "{method}: {:?}", outcome.metrics);
    }
}

#[test]
fn groups_keep_copies_out_of_the_test_folds_and_the_threshold_tuners_folds() {
    let noise = shuffled("credit-g");
    let sources: Vec<u32> = (0..8000).map(|row| row / 8).collect();
    let copies = noise.select(&sources).with_copies(nominal_core::Copies::Free);
    let grouped = copies.clone().with_groups(sources).unwrap();
    let experiment = experiment(&["none"], &["forest:trees=15"], 3, 1);
    let area = |table| run(&experiment, table).outcomes[0].mean(Metric::RocAuc).unwrap();
    assert!(area(&copies) > 0.99);
    near(area(&grouped), 0.5, 0.1, "grouped copies");
    // A tuner that sees copies finds every score right, and so nothing to move.
    let decision = |table| fit("threshold", "forest:trees=15", table).model.decision().clone();
    assert_eq!(decision(&copies), pipeline::Decision::Factors(vec![1.0, 1.0]));
    assert_ne!(decision(&grouped), decision(&copies));
}
