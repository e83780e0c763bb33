//! What a classifier records of its training, and what it then says of new rows.

use metrics::{Aim, Goal, Metric};
use nominal_core::{Column, Learner, Progress, Seed, Table};
use pipeline::{Classifier, Pipeline};
use rand::RngExt;
use serde_json::{Value, json};

use crate::{dataset, fit, on_threads, tells};

/// Customers leave if their contract is monthly, they call often, or their tenure is short. Those are
/// the first three of nine columns.
fn churn(rows: usize, seed: u64) -> Table {
    let random = &mut Seed(seed).random();
    let mut numbers = || (0..rows).map(|_| random.random::<f64>()).collect::<Vec<_>>();
    let [contract, calls, tenure, region, luck] = [(); 5].map(|()| numbers());
    let pick = |draws: &[f64], names: [&'static str; 3]| {
        draws.iter().map(|draw| names[(draw * 3.0) as usize]).collect::<Vec<_>>()
    };
    let classes = (0..rows).map(|row| {
        let log_odds =
            2.0 * f64::from(contract[row] < 1.0 / 3.0) + 4.0 * (calls[row] - tenure[row]) - 3.5;
        if luck[row] < 1.0 / (1.0 + (-log_odds).exp()) { "left" } else { "stayed" }
    });
    let classes: Vec<_> = classes.collect();
    let table =
        Table::builder().nominal("contract", pick(&contract, ["monthly", "yearly", "two-year"]));
    let table = table.numeric("calls", calls).numeric("tenure", tenure);
    let table = table.nominal("region", pick(&region, ["north", "south", "west"]));
    (0..5)
        .fold(table, |table, at| table.numeric(&format!("noise{at}"), numbers()))
        .target("churn", classes)
        .unwrap()
}

fn reloaded(
    classifier: &Classifier,
    change: impl FnOnce(&mut Value),
) -> nominal_core::Result<Classifier> {
    let mut file = Vec::new();
    classifier.save(&mut file).unwrap();
    let mut json = serde_json::from_slice(&file).unwrap();
    change(&mut json);
    Classifier::load(json.to_string().as_bytes())
}

#[test]
fn the_first_reason_is_a_true_cause() {
    let (train, test) = (churn(4000, 1), churn(4000, 2));
    let is_cause = |column: usize, row: usize| match &test.columns()[column] {
        Column::Nominal(codes) => column == 0 && codes[row] == 0,
        Column::Numeric(values) => {
            (column == 1 && values[row] > 0.5) || (column == 2 && values[row] < 0.5)
        }
    };
    for model in ["auto", "boost", "forest", "c45:min-leaf=20", "rules", "logistic", "naive-bayes"]
    {
        let classifier = fit("none", model, &train).model;
        let unrecorded = reloaded(&classifier, |json| json["training"] = Value::Null).unwrap();
        for classifier in [&classifier, &unrecorded] {
            let top = classifier.predict(&test).unwrap().top(0, 200);
            let reasons =
                classifier.reasons(test.columns(), &top, 0, 1, &Progress::default()).unwrap();
            let is_right = |(&row, reasons): (&u32, &Vec<pipeline::Reason>)| {
                reasons.iter().any(|reason| is_cause(reason.column, row as usize))
            };
            let right = top.iter().zip(&reasons).filter(|&pair| is_right(pair)).count();
            assert!(right >= 190, "{model}: {right} of 200");
        }
        let shares = classifier.training().unwrap().importance.as_ref().unwrap();
        let least_cause = shares[..3].iter().copied().fold(1.0, f64::min);
        assert!(shares[3..].iter().all(|&share| share < least_cause), "{model}: {shares:?}");
    }
}

#[test]
fn a_reason_is_the_fall_in_log_odds_with_typical_cells() {
    // The scores are 1/2 and 1/10, and a quarter of the rows has the first. Their mean is 1/5.
    let rows = [
        "on,rare ".repeat(10),
        "on,usual ".repeat(10),
        "off,rare ".repeat(6),
        "off,usual ".repeat(54),
    ];
    let table = crate::table(&rows.concat());
    let classifier = fit("none", "id3", &table).model;
    let reasons =
        classifier.reasons(table.columns(), &[0, 79], 0, 3, &Progress::default()).unwrap();
    crate::near(reasons[0][0].rise, 4f64.ln(), 1e-12, "on");
    assert_eq!((reasons[0].len(), reasons[1].len()), (1, 0));
}

#[test]
fn the_record_and_the_reasons_do_not_depend_on_threads() {
    let table = churn(20_000, 3);
    let run = || {
        let classifier = fit("none", "rules", &table).model;
        let reasons = classifier.reasons(
            table.columns(),
            &table.rows_where(|_| true),
            0,
            2,
            &Progress::default(),
        );
        (classifier.training().cloned(), reasons.unwrap())
    };
    assert!(on_threads(1, run) == on_threads(3, run));
}

#[test]
fn a_promise_is_not_flattered_by_its_own_cut() {
    // On noise the balanced accuracy is 0.5, but the best cut on 30 positive rows shows about 0.56.
    let promised = (0..40).map(|seed| {
        let random = &mut Seed(seed).random();
        let table = Table::builder().numeric("x", (0..300).map(|_| random.random::<f64>()));
        let table =
            table.target("class", (0..300).map(|row| if row < 30 { "a" } else { "b" })).unwrap();
        let classifier = fit("threshold", "knn:k=40", &table).model;
        let promise = classifier.training().unwrap().promise.as_ref().unwrap();
        promise.value_of(Metric::BalancedAccuracy).unwrap().value
    });
    crate::near(promised.sum::<f64>() / 40.0, 0.5, 0.02, "noise");
}

#[test]
fn the_blend_promises_no_skill_on_small_tables_of_noise() {
    let promised = (0..30).map(|seed| {
        let columns = churn(20, seed);
        let labels = (0..20).map(|row| (row % 3 == 0).into()).collect();
        let schema = nominal_core::Schema {
            classes: vec!["a".into(), "b".into()],
            ..(**columns.schema()).clone()
        };
        let noise = Table::new(schema.into(), columns.columns().to_vec(), labels).unwrap();
        let classifier = fit("none", "auto", &noise).model;
        let promise = classifier.training().unwrap().promise.as_ref().unwrap();
        promise.value_of(Metric::RocAuc).unwrap().value
    });
    crate::near(promised.sum::<f64>() / 30.0, 0.5, 0.08, "noise");
}

#[test]
fn a_promise_holds_on_new_rows() {
    let (train, test) = (churn(4000, 4), churn(20_000, 5));
    for (method, model) in [("none", "rules"), ("calibrate", "rules"), ("random-under", "logistic")]
    {
        let goal = Goal::new(Aim::Recall(0.8), None, &train).unwrap();
        let pipeline =
            Pipeline { method: &method.parse().unwrap(), learner: &model.parse().unwrap(), goal };
        let found =
            pipeline.fit(&train, Seed(1)).unwrap().model.evaluate(&test, None, None).unwrap();
        for metric in [Metric::Recall, Metric::Precision] {
            let promised = found.promise.as_ref().unwrap().value_of(metric).unwrap().value;
            crate::near(found.evaluation.metrics[&metric].unwrap().value, promised, 0.05, model);
        }
        assert_eq!((found.shortfalls(), &found.notices), (vec![], &vec![]));
    }
}

#[test]
fn training_rows_are_known_in_any_order_and_in_part() {
    let table = churn(6000, 6);
    let classifier =
        fit("none", "naive-bayes", &table.select(&table.rows_where(|row| row < 3000))).model;
    let overlap =
        |rows: Vec<u32>| classifier.evaluate(&table.select(&rows), None, None).unwrap().overlap;
    assert_eq!(overlap((0..3000).rev().collect()), Some(1.0));
    assert_eq!(overlap((500..600).collect()), Some(1.0));
    crate::near(overlap((2400..5400).collect()).unwrap(), 0.2, 0.06, "a fifth");
    assert_eq!(overlap((3000..6000).collect()), None);
}

#[test]
fn rows_that_match_by_chance_are_not_taken_for_training_rows() {
    let mut caught = 0;
    for seed in 0..60 {
        let (random, columns) = (&mut Seed(seed).random(), 6 + seed as usize % 10);
        let mut cell = |_| if random.random_bool(0.25) { "y" } else { "n" };
        let table = crate::table(&crate::rows(1600, |_| {
            (0..columns).map(&mut cell).collect::<Vec<_>>().join(",")
        }));
        let part = |rows: std::ops::Range<u32>| table.select(&rows.collect::<Vec<_>>());
        let classifier = fit("none", "naive-bayes", &part(0..800)).model;
        let found = |rows| classifier.evaluate(&part(rows), None, None).unwrap();
        assert_eq!(found(800..1600).notices, [], "{seed}");
        assert_eq!(found(0..800).overlap, Some(1.0));
        caught += usize::from(found(0..600).overlap.is_some());
    }
    assert!(caught >= 35, "{caught}");
}

#[test]
fn drift_is_noticed_only_where_it_is() {
    let (table, new) = (churn(1000, 7), churn(300, 8));
    let classifier = fit("none", "logistic", &table).model;
    let changed = |change: &dyn Fn(usize, f64) -> f64| {
        let mut columns = new.columns().to_vec();
        columns[1] = Column::Numeric(
            crate::numbers(&new, 1).iter().enumerate().map(|(row, &x)| change(row, x)).collect(),
        );
        classifier.drift(&columns)
    };
    assert_eq!(changed(&|_, x| 1.02 * x), []);
    tells(&changed(&|_, x| 12.0 * x), "Column \"calls\" runs from 0.");
    tells(&changed(&|_, x| x / 100.0), "in training");
    tells(&changed(&|row, x| if row == 5 { 999.0 } else { x }), "to 999,");
    tells(
        &changed(&|row, x| if row % 3 == 0 { f64::NAN } else { x }),
        "missing in 33% of the rows, against 0%",
    );
    for table in ["credit-g", "hypothyroid", "pima", "yeast4", "labor", "page-blocks0"].map(dataset)
    {
        let half = |own| table.select(&table.rows_where(|row| row % 2 == own));
        let classifier = fit("none", "naive-bayes", &half(0)).model;
        assert_eq!(classifier.drift(half(1).columns()), []);
        assert_eq!(classifier.drift(table.select(&[1]).columns()), []);
    }
}

#[test]
fn a_damaged_record_is_refused() {
    let classifier = fit("threshold", "logistic", &churn(300, 9)).model;
    assert_eq!(reloaded(&classifier, |_| {}).unwrap().training(), classifier.training());
    let damages = [
        ("/class_sizes", json!([300])),
        ("/class_sizes", json!([u64::MAX, 1])),
        ("/profiles", json!([])),
        ("/profiles/0/typical/0/0", json!(3)),
        ("/profiles/1/missing", json!(-1)),
        ("/importance", json!([1])),
        ("/promise/metrics/recall/low", json!(7)),
        ("/sketch", json!([[2, 1], [1, 1]])),
    ];
    for (place, value) in damages {
        let error =
            reloaded(&classifier, |json| *json["training"].pointer_mut(place).unwrap() = value);
        assert!(error.unwrap_err().to_string().contains("record of training"), "{place}");
    }
}
