//! Choosing the rounds, and the scores that come with that.

use std::sync::Mutex;

use nominal_core::split::Folds;
use nominal_core::{AsIs, Error, Preparation, Prepared, Progress};

use super::*;

#[test]
fn noise_gets_few_rounds_and_honest_scores() -> Result<()> {
    let columns = [draws(3000, 1000, 1), draws(3000, 20, 2), draws(3000, 20, 3)];
    let (table, learner) = (nominal(&columns, draws(3000, 2, 4)), BoostLearner::default());
    let folds = learner.inner_folds(&table, Seed(1));
    let (fitted, out_of_fold) = learner.fit_out_of_fold(&table, &AsIs, &folds, Seed(1))?;
    assert_eq!(fitted.model, fit(learner, &table));
    assert!(fitted.model.rounds() < 40);
    assert!((0.69..0.7).contains(&log_loss(&out_of_fold.scores, table.labels())));
    assert!(fit(learner, &dataset("car")).rounds() > 200);
    Ok(())
}

/// Changes nothing, but does not say so, and notes how many rows it is given.
#[derive(Default)]
struct Witness(Mutex<Vec<usize>>);

impl Preparation for Witness {
    fn apply<'t>(&'t self, table: &'t Table, seed: Seed) -> Result<Prepared<'t>> {
        self.0.lock().unwrap().push(table.rows());
        AsIs.apply(table, seed)
    }
}

#[test]
fn a_preparation_sees_only_training_rows_and_folds_are_plain_fits() -> Result<()> {
    let (table, learner, witness) =
        (untidy(600, 3), BoostLearner::default().trees(15)?, Witness::default());
    let folds = Folds::new(&table, 3, Seed(2));
    let (_, ours) = learner.fit_out_of_fold(&table, &witness, &folds, Seed(1))?;
    assert_eq!(*witness.0.lock().unwrap(), [400, 400, 400, 600]);
    let plain = folds
        .out_of_fold(&table, |train, test, seed| learner.fit(train, seed)?.model.scores(test))?;
    assert_eq!(ours, plain);
    Ok(())
}

#[test]
fn tiny_tables_and_tiny_classes_get_scores_that_sum_to_one() -> Result<()> {
    let (weather, glass) = (dataset("weather"), dataset("glass"));
    let tables = [
        weather.select(&[0]),
        weather.select(&[0, 2]),
        weather.clone().with_groups(vec![0; 14])?,
        weather.clone().with_times((0..14).map(f64::from).collect())?.with_groups(vec![0; 14])?,
        glass.select(&glass.rows_where(|row| glass.labels()[row] != 1)),
        nominal(
            &[draws(40, 40, 1)],
            (0..40).map(|row| usize::from(row < 2) + 2 * usize::from(row == 9)),
        ),
        nominal(&[draws(40, 3, 1)], vec![0; 40]),
        weather,
    ];
    for table in tables {
        let (learner, folds) = (BoostLearner::default(), Folds::inner(&table, 5, Seed(1)));
        let (fitted, out_of_fold) =
            learner.fit_out_of_fold(&table, &Witness::default(), &folds, Seed(1))?;
        assert_eq!(out_of_fold.rows, folds.tested());
        for scores in
            [out_of_fold.scores, fitted.model.scores(&table)?, fit(learner, &table).scores(&table)?]
        {
            assert!(scores.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-12));
        }
    }
    Ok(())
}

#[test]
fn a_cancelled_fit_stops() -> Result<()> {
    let progress = Progress::default();
    progress.cancel();
    let table = dataset("pima").with_progress(&progress);
    for learner in [BoostLearner::default(), BoostLearner::default().trees(100_000)?] {
        assert_eq!(learner.fit(&table, Seed(1)).unwrap_err(), Error::Cancelled);
    }
    Ok(())
}
