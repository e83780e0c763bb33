//! Samplers and the SVM stop when they are cancelled, and leave nothing half done behind.

use experiments::{Method, NamedLearner};
use nominal_core::{Error, Progress, Sampler, Seed, Table};

use crate::{dataset, every_method, resample, rows, table};

/// Runs `job`, and cancels it as soon as it counts `unit`.
fn cancelled_while_counting(
    unit: &str,
    table: Table,
    job: impl FnOnce(&Table) -> Option<Error> + Send,
) -> Table {
    let progress = Progress::default();
    let table = table.with_progress(&progress);
    std::thread::scope(|scope| {
        let running = scope.spawn(|| job(&table));
        while !running.is_finished() && progress.position().is_none_or(|at| at.unit != unit) {
            std::thread::yield_now();
        }
        progress.cancel();
        assert_eq!(running.join().unwrap(), Some(Error::Cancelled), "{unit}");
    });
    table.with_progress(&Progress::default())
}

/// Noise, on which each job would take many seconds.
fn large() -> Table {
    let cell = |row: usize, column: usize| Seed(1).derive(row).derive(column).0 % 1000;
    table(&rows(40_000, |row| {
        let cells = (0..12).map(|column| format!("{},", cell(row, column)));
        cells.collect::<String>() + ["a", "b", "b"][row % 3]
    }))
}

#[test]
fn long_work_reports_and_stops() {
    let mut table = large();
    for (unit, method) in
        [("rows searched for", "enn:k=1000"), ("rows clustered", "cluster-clean:clusters=9000")]
    {
        let method: Method = method.parse().unwrap();
        table =
            cancelled_while_counting(unit, table, |table| method.resample(table, Seed(1)).err());
    }
    let svm: NamedLearner = "svm:c=1000".parse().unwrap();
    cancelled_while_counting("percent", table, |table| svm.learner().fit(table, Seed(1)).err());
}

#[test]
fn a_cancelled_search_is_not_remembered() {
    let (fresh, progress) = (dataset("ecoli3"), Progress::default());
    progress.cancel();
    let table = fresh.clone().with_progress(&progress);
    let rare = &table.rows_by_class()[usize::from(table.rarest_class())];
    assert!(neighbours::Search::default().in_table(&table, rare).iter().all(<[u32]>::is_empty));
    let table = table.with_progress(&Progress::default());
    for method in every_method() {
        assert!(resample(method, &table) == resample(method, &fresh), "{method}");
    }
}
