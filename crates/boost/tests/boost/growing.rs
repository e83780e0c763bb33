//! What the trees learn.

use super::*;

/// The base score is 1/4, so every Hessian is 3/16. The left leaf's gradients sum to 1 and the right
/// one's to -1, and so the steps are ∓1 / (4 × 3/16 + 3) at a rate of 1/2.
#[test]
fn one_stump_is_as_worked_out() -> Result<()> {
    let classes = ["a", "a", "a", "a", "b", "a", "a", "b"];
    let table =
        Table::builder().numeric("x", (0..8).map(|row| f64::from(row / 4))).target("y", classes)?;
    let scores = fit(exact(1, 1, 0.5)?, &table).scores(&table)?;
    for (row, step) in [(0, -0.5 / 3.75), (7, 0.5 / 3.75f64)] {
        assert!((scores.row(row)[1] - 1.0 / (1.0 + 3.0 * (-step).exp())).abs() < 1e-6);
    }
    Ok(())
}

#[test]
fn scores_match_xgboost() -> Result<()> {
    for line in include_str!("xgboost.csv").lines() {
        let (name, theirs) = line.split_once(',').unwrap();
        let table = dataset(name);
        let scores = fit(exact(20, 2, 0.1)?.min_hessian(1.0)?, &table).scores(&table)?;
        assert_eq!(theirs.split(',').count(), table.rows().div_ceil(10));
        for (ours, theirs) in scores.of_class(1).step_by(10).zip(theirs.split(',')) {
            assert!(
                (ours - theirs.parse::<f64>().unwrap()).abs() < 1e-4,
                "{name}: {ours} {theirs}"
            );
        }
    }
    Ok(())
}

#[test]
fn thinning_and_weights_keep_the_shares_right() -> Result<()> {
    let rows = 60_000;
    let (cells, lots) = (draws(rows, 2, 1), draws(rows, 100, 2));
    let classes = cells.iter().zip(lots).map(|(&cell, lot)| usize::from(lot < [1, 40][cell]));
    let table = nominal(std::slice::from_ref(&cells), classes);
    for scale in [1e-300, 1e300] {
        let weights = table.labels().iter().map(|&label| scale * [1.0, 3.0][usize::from(label)]);
        let table = table.clone().with_weights(weights.collect())?;
        let scores =
            fit(BoostLearner::default().trees(150)?.thinning(1.0)?, &table).scores(&table)?;
        for cell in [0, 1] {
            let own = table.rows_where(|row| cells[row] == cell);
            let weights = table.select(&own).class_weights();
            let share = weights[1] / (weights[0] + weights[1]);
            assert!((scores.row(own[0] as usize)[1] / share - 1.0).abs() < 0.03);
        }
    }
    Ok(())
}

#[test]
fn one_split_parts_any_two_sets_of_categories() -> Result<()> {
    let cells = draws(2000, 31, 1);
    let table = nominal(std::slice::from_ref(&cells), cells.iter().map(|cell| cell * cell % 7 % 2));
    assert_eq!(fit(exact(1, 1, 1.0)?, &table).scores(&table)?.predicted(), table.labels());
    Ok(())
}

#[test]
fn missing_numbers_go_to_the_better_side() -> Result<()> {
    for class in ["low", "high"] {
        let table = Table::builder()
            .numeric("x", [1.0, 2.0, 3.0, 4.0, f64::NAN].repeat(20))
            .target("y", ["low", "low", "high", "high", class].repeat(20))?;
        assert_eq!(fit(exact(1, 1, 1.0)?, &table).scores(&table)?.predicted(), table.labels());
    }
    Ok(())
}

/// A class that follows its column in 9 rows of 10 has a log loss of 0.325, and a coin's is 0.693.
#[test]
fn thousands_of_categories_are_learned_and_identifiers_are_not() {
    let (cells, slips) = (draws(60_000, 2000, 1), draws(60_000, 10, 2));
    let classes = |cells: &[usize]| {
        Vec::from_iter(
            cells.iter().zip(&slips).map(|(cell, &slip)| (cell + usize::from(slip == 0)) % 2),
        )
    };
    assert!(held_out_loss(&nominal(std::slice::from_ref(&cells), classes(&cells))) < 0.34);

    let signal = draws(4000, 2, 3);
    let table =
        nominal(&[(0..4000).collect(), cells[..4000].to_vec(), signal.clone()], classes(&signal));
    assert!(held_out_loss(&table) < 0.35);
}

/// Five columns together name one of 1,024 households, and no fewer say anything.
#[test]
fn columns_that_only_together_name_a_group_are_combined() {
    let (households, kinds) = (draws(16_000, 1024, 1), draws(1024, 2, 2));
    let digit = |place: usize| {
        Vec::from_iter(households.iter().map(|household| household >> (2 * place) & 3))
    };
    let columns =
        Vec::from_iter((0..5).map(digit).chain((3..6).map(|seed| draws(16_000, 3, seed))));
    assert!(
        held_out_loss(&nominal(&columns, households.iter().map(|&household| kinds[household])))
            < 0.1
    );
}

#[test]
fn threads_change_nothing() -> Result<()> {
    for (rows, classes, depth) in [(90_000, 2, 10), (3000, 26, 4)] {
        let learner = BoostLearner::default().trees(6)?.depth(depth)?;
        let run = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let table = untidy(rows, classes);
            let model = pool.install(|| fit(learner, &table));
            (pool.install(|| model.scores(&table).unwrap()), model)
        };
        let (scores, model) = run(1);
        assert_eq!(model.rounds(), 6);
        assert!(scores.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-12));
        assert!((scores, model) == run(5), "{classes} classes");
    }
    Ok(())
}

#[test]
fn a_constant_column_is_neither_used_nor_important() -> Result<()> {
    let signal = draws(200, 2, 1);
    let model = fit(BoostLearner::default(), &nominal(&[vec![0; 200], signal.clone()], signal));
    assert_eq!((model.importance(), model.used_features()), (&[0.0, 1.0][..], vec![false, true]));
    Ok(())
}

#[test]
fn parameters_are_checked_and_their_extremes_are_safe() -> Result<()> {
    let learner = BoostLearner::default();
    let refused = [
        learner.trees(0),
        learner.depth(17),
        learner.rate(0.0),
        learner.l2(f64::NAN),
        learner.min_hessian(-1.0),
        learner.row_share(1.1),
        learner.column_share(0.0),
        learner.noise(f64::INFINITY),
        learner.thinning(2.0),
    ];
    assert!(refused.iter().all(Result::is_err));

    let table = untidy(300, 3);
    let bold = exact(200, 16, 1.0)?.l2(0.0)?.min_hessian(0.0)?;
    for learner in
        [bold, bold.noise(1e9)?, learner.rate(1e-300)?, learner.row_share(1e-9)?, learner.l2(1e9)?]
    {
        let loss = log_loss(&fit(learner, &table).scores(&table)?, table.labels());
        assert!(loss.is_finite(), "{learner:?}: {loss}");
    }
    Ok(())
}
