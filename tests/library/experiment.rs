//! Pipelines, comparisons and verdicts.

use experiments::{Aim, Attainment, Comparison, Goal, Method, Metric, Ranking};
use nominal_core::{Error, Learner, Model, Resampled, Sampler, Seed, Table};
use pipeline::Pipeline;
use pipeline::wrappers::Preparing;

use crate::{dataset, every_method, experiment, fit, near, on_threads, rows, run, table, tells};

/// Every rare row has the flag, and so do twice as many usual rows: without a method, a tree
/// finds no rare row.
fn flagged() -> Table {
    table(&("on,rare ".repeat(15) + &"on,usual ".repeat(30) + &"off,usual ".repeat(90)))
}

#[test]
fn weights_make_the_classes_count_the_same() {
    // A rare row weighs 135 / 30 and a usual one 135 / 240, so a flag is rare by 67.5 to 16.875.
    let table = flagged();
    near(fit("weights", "c45", &table).model.scores(&table).unwrap().row(0)[0], 0.8, 1e-12, "rare");
}

#[test]
fn the_wrapper_weights_as_the_method_does() {
    let (table, method, learner) = (flagged(), &Method::none(), &"c45".parse().unwrap());
    let goal = Goal::new(Metric::BalancedAccuracy, None, &table).unwrap();
    let learner = Preparing::weighting(Pipeline { method, learner, goal });
    let scores = learner.fit(&table, Seed(1)).unwrap().model.scores(&table).unwrap();
    near(scores.row(0)[0], 0.8, 1e-12, "rare");
}

#[test]
fn weighting_a_class_leaves_the_best_balanced_decision_where_it_was() {
    // A flag is on in 2/3 of the rare rows and 1/10 of the usual ones, whatever either class weighs.
    let rows = [("on,rare ", 40), ("on,usual ", 20), ("off,rare ", 20), ("off,usual ", 180)];
    let table = table(&rows.map(|(row, count)| row.repeat(count)).concat());
    for weight in [0.01, 1.0, 10.0] {
        let weights = table.labels().iter().map(|&label| if label == 0 { weight } else { 1.0 });
        let weighted = table.clone().with_weights(weights.collect()).unwrap();
        let predicted =
            fit("threshold", "logistic", &weighted).model.predict(&table).unwrap().classes;
        assert_eq!(predicted, [[0].repeat(60), [1].repeat(200)].concat(), "{weight}");
    }
}

#[test]
fn rows_without_classes_are_matched_by_name() {
    let table = Table::builder()
        .nominal("colour", ["red", "red", "blue", "blue"].repeat(2))
        .numeric("size", [1.0, 2.0].repeat(4))
        .target("class", ["a", "a", "b", "b"].repeat(2))
        .unwrap();
    let model = fit("none", "c45", &table).model;
    let new = Table::builder().numeric("size", [1.0; 3]);
    let error = model.score_features(&new.clone().features().unwrap()).unwrap_err();
    assert!(error.to_string().contains("\"colour\" is absent"), "{error}");
    // The unseen colour moves the others' codes, and itself goes down both branches.
    let new = new.nominal("colour", ["red", "amber", "blue"]).features().unwrap();
    assert_eq!(model.score_features(&new).unwrap().into_values(), [1.0, 0.0, 0.5, 0.5, 0.0, 1.0]);
}

#[test]
fn each_remedy_makes_a_model_find_the_flagged_rows() {
    let table = flagged();
    // Reduced-error pruning keeps the split only if the held-out rows are weighted to match.
    for model in ["id3", "id3:prune=rep", "forest:trees=25", "svm"] {
        for method in ["weights", "random-over:beta=0.9", "random-under"] {
            let fitted = fit(method, model, &table);
            let predicted = fitted.model.scores(&table).unwrap().predicted();
            assert_eq!(predicted, [[0].repeat(45), [1].repeat(90)].concat(), "{method}, {model}");
            assert_eq!(fitted.notices, []);
        }
        tells(&fit("none", model, &table).notices, "never predicts class \"rare\"");
    }
    let predicted = fit("threshold", "id3", &table).model.predict(&table).unwrap().classes;
    assert_eq!(predicted.iter().filter(|&&class| class == 0).count(), 45);
}

#[test]
fn a_comparison_of_a_worked_case() {
    let comparison = run(&experiment(&["weights"], &["id3"], 5, 2), &flagged());
    let [nothing, weights] = &comparison.outcomes[..] else { panic!("{comparison:?}") };
    assert_eq!(nothing.confusion, [[0, 30], [0, 240]]);
    assert_eq!(weights.confusion, [[30, 0], [60, 180]]);
    assert_eq!((nothing.mean(Metric::Precision), weights.training_rows), (None, Some(108.0)));
    let cases = [
        (Metric::Accuracy, 105.0 / 135.0),
        (Metric::BalancedAccuracy, 0.875),
        (Metric::GMean, 0.75f64.sqrt()),
        (Metric::Mcc, 0.5),
        (Metric::Recall, 1.0),
        (Metric::Precision, 1.0 / 3.0),
        (Metric::F1, 0.5),
        (Metric::RocAuc, 0.875),
    ];
    for (metric, expected) in cases {
        near(weights.mean(metric).unwrap(), expected, 1e-12, metric.name());
        near(weights.metrics[&metric].sd.unwrap(), 0.0, 1e-12, metric.name());
    }
    let gain = weights.difference.unwrap();
    near(gain.mean, 0.375, 1e-12, "the gain");
    // Every fold agrees exactly, but 15 rare rows are no certainty.
    assert!(gain.low < 0.25 && gain.p > 0.0, "{gain:?}");
    assert_eq!((gain.folds, comparison.verdicts[0].winner.as_deref()), (10, Some("weights")));
    // By accuracy, on four times the rows, it is a clear loss, which is no reason to recommend it.
    let by_accuracy = experiment(&["weights"], &["id3"], 5, 2).metric(Metric::Accuracy);
    let comparison =
        run(&by_accuracy, &flagged().select(&Vec::from_iter((0..540).map(|row| row / 4))));
    assert!(comparison.outcomes[1].difference.unwrap().is_clear());
    assert_eq!(comparison.verdicts[0].winner, None);
}

#[test]
fn the_interval_allows_for_training_sets_that_overlap() {
    // Each group is a fold. Weights find its rare rows and lose its flagged usual ones, which
    // gains 0.4, 0.3 and 0.2: a deviation of 0.1.
    let group = |flagged: usize| {
        "on,rare ".repeat(2) + &"on,usual ".repeat(flagged) + &"off,usual ".repeat(20 - flagged)
    };
    let table = table(&[4, 8, 12].map(group).concat());
    let table = table.with_groups((0..66).map(|row| row / 22).collect()).unwrap();
    let outcomes = run(&experiment(&["weights", "random-over"], &["id3"], 3, 1), &table).outcomes;
    let gain = outcomes[1].difference.unwrap();
    // Leaving out one of the 60 usual rows moves the figure as if there were 59.
    let error = 0.1 * 60.0 / 59.0 * (1.0f64 / 3.0 + 22.0 / 44.0).sqrt();
    near(gain.high, 0.3 + 4.302_652_73 * error, 1e-8, "the upper end");
    // Four unseen rare rows could take the recall from 1 to 0.6 with weights, and from 0 to 0.4 without.
    let error = error.max(0.7 * (0.4 + 0.4) / 2.0 / 1.959_963_985);
    near(gain.mean, 0.3, 1e-12, "the mean");
    near(gain.low, 0.3 - 4.302_652_73 * error, 1e-8, "the lower end");
    // With two degrees of freedom, p = 1 − t / √(2 + t²).
    let t = 0.3 / error;
    near(gain.p, 1.0 - t / (2.0 + t * t).sqrt(), 1e-9, "p");
    near(gain.p_holm, 2.0 * gain.p, 1e-12, "p for two methods");

    // More repeats of the only possible split are no more evidence.
    let repeated = run(&experiment(&["weights", "random-over"], &["id3"], 3, 5), &table);
    near(repeated.outcomes[1].difference.unwrap().p, gain.p, 1e-9, "p after five repeats");
    tells(&repeated.notices, "count as one");
}

#[test]
fn folds_without_the_positive_class_are_left_out_of_its_figures() {
    let table = table(&("on,rare ".repeat(3) + &"off,usual ".repeat(40)));
    for metric in [Metric::Recall, Metric::RocAuc] {
        let comparison = run(&experiment(&["weights"], &["id3"], 10, 2).metric(metric), &table);
        tells(&comparison.notices, "\"rare\" has 3");
        assert_eq!(comparison.outcomes[1].mean(metric), Some(1.0));
        let test = comparison.outcomes[1].difference.unwrap();
        assert_eq!((test.folds, test.p), (20, 1.0));
    }
}

#[test]
fn every_method_and_model_copes_with_folds_that_lack_a_class() {
    let row = |row: usize| format!("c{},{}", row % 3, if row < 2 { "rare" } else { "usual" });
    let in_one_group = table(&rows(12, row)).with_groups((0..12).map(|row| row / 4).collect());
    let in_two_groups = table("x,a y,b x,b y,b").with_groups(vec![0, 0, 0, 1]);
    let models = ["c45", "id3:prune=rep", "forest:trees=3", "svm"];
    let experiment = experiment(&every_method(), &models, 10, 3).before_split(true);
    for table in [table("x,a y,b"), table("x,a y,b y,b x,c"), in_one_group.unwrap()] {
        for outcome in run(&experiment, &table).outcomes {
            assert_eq!(outcome.error, None, "{} with {}", outcome.method, outcome.model);
            assert!(outcome.metrics.values().filter_map(|metric| metric.mean).all(f64::is_finite));
        }
    }
    // Undersampling before the split can leave a single group, and so nothing to train on.
    let failed =
        run(&experiment, &in_two_groups.unwrap()).outcomes.into_iter().filter_map(|o| o.error);
    let failed: Vec<String> = failed.map(|error| error.to_string()).collect();
    assert!(!failed.is_empty() && failed.iter().all(|e| e.contains("two groups")), "{failed:?}");
}

#[test]
fn a_result_depends_neither_on_the_threads_nor_on_what_else_is_compared() {
    let last = |threads, methods: &[&str], models: &[&str]| {
        let experiment = experiment(methods, models, 3, 2);
        let outcome = on_threads(threads, || run(&experiment, &dataset("glass"))).outcomes.pop();
        outcome.map(|outcome| (outcome.metrics, outcome.confusion))
    };
    for method in ["threshold", "smote"] {
        let alone = last(1, &[method], &["forest:trees=9"]);
        assert_eq!(alone, last(4, &["weights", "adasyn", method], &["c45", "forest:trees=9"]));
    }
}

struct Broken;

impl Sampler for Broken {
    fn resample(&self, _: &Table, _: Seed) -> nominal_core::Result<Resampled> {
        Err(Error::Unsupported("it broke".into()))
    }
}

#[test]
fn a_method_that_fails_leaves_the_others_standing() {
    let methods = vec![Method::from_sampler("broken", Broken), "weights".parse().unwrap()];
    let comparison = run(&experiment(&[], &["id3"], 5, 1).methods(methods), &flagged());
    let errors: Vec<_> = comparison.outcomes.iter().map(|o| o.error.clone()).collect();
    assert_eq!(errors, [None, Some(Error::Unsupported("it broke".into())), None]);
    assert_eq!(comparison.verdicts[0].winner.as_deref(), Some("weights"));
}

#[test]
fn ranks_over_tables_need_enough_of_them_to_name_a_winner() {
    // `smote:beta=0` adds nothing, so it ties with `none` for second and third place.
    let experiment = experiment(&["smote:beta=0", "weights"], &["id3"], 3, 1);
    let comparisons: Vec<Comparison> = vec![run(&experiment, &flagged()); 7];
    for (tables, winner) in [(6, None), (7, Some("weights"))] {
        let ranking = &Ranking::of(&comparisons[..tables], Metric::BalancedAccuracy)[0];
        let places: Vec<_> = ranking.ranks.iter().map(|rank| (rank.mean_rank, rank.wins)).collect();
        assert_eq!(places, [(2.5, 0), (2.5, 0), (1.0, tables)]);
        // Two ways in 2ⁿ to win or lose on every table, for each of two methods.
        assert_eq!(ranking.ranks[2].p_holm, Some(4.0 / f64::from(1 << tables)));
        assert_eq!(
            (ranking.winner.as_deref(), ranking.could_be_clear()),
            (winner, winner.is_some())
        );
    }
}

#[test]
fn a_pipeline_does_not_win_by_breaking_the_goal() {
    // With `a`, a tenth of the rows hold half of the rare ones. With `b`, three tenths hold them all.
    let kinds = [
        ("on,on,rare ", 30),
        ("off,on,rare ", 30),
        ("on,on,usual ", 30),
        ("off,on,usual ", 90),
        ("off,off,usual ", 420),
    ];
    let table = table(&kinds.map(|(row, count)| row.repeat(count)).concat());
    // A stump splits on `b`, and so cannot flag a tenth.
    let models = ["id3:max-depth=1", "id3"];
    let comparison = run(&experiment(&["none"], &models, 5, 1).aim(Aim::Flag(0.1)), &table);
    let [stump, tree] = &comparison.outcomes[..] else { panic!("two outcomes") };
    assert_eq!([stump, tree].map(|it| it.mean(Metric::Recall)), [Some(1.0), Some(0.5)]);
    assert_eq!(stump.standing.unwrap().goal, Attainment::Missed);
    assert_eq!(comparison.verdicts[0].pick, None);
    let best = comparison.best.unwrap();
    assert_eq!((&*best.pick.model, best.as_good), ("id3", Vec::new()));
}
