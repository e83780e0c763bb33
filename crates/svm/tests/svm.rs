//! The classifier against libsvm's answers, cases worked out on paper, and damaged models.

use nominal_core::{Code, Error, Learner, Model, Result, Seed, Table};
use rand::RngExt;
use serde::Deserialize;
use serde_json::{Value, json};
use svm::{Kernel, Solver, Svm, SvmLearner};
use table_io::read_table;

const KERNELS: [Kernel; 2] = [Kernel::Rbf, Kernel::Linear];
const SOLVERS: [Solver; 2] = [Solver::Smo, Solver::Linfa];

fn dataset(name: &str) -> Table {
    read_table(format!("../../datasets/{name}.csv")).unwrap()
}

fn fit(learner: &SvmLearner, table: &Table) -> Svm {
    let fitted = learner.fit(table, Seed(1)).unwrap();
    assert_eq!(fitted.notices, []);
    fitted.model
}

fn line(xs: &[f64], classes: &[&str]) -> Table {
    Table::builder().numeric("x", xs.to_vec()).target("class", classes.to_vec()).unwrap()
}

/// Two overlapping classes.
fn noisy(rows: usize, columns: usize) -> Table {
    let (mut random, mut builder) = (Seed(7).random(), Table::builder());
    for column in 0..columns {
        let cells = (0..rows).map(|row| random.random::<f64>() + (row % 2) as f64 * 0.2);
        builder = builder.numeric(&format!("x{column}"), cells);
    }
    builder.target("class", (0..rows).map(|row| ["a", "b"][row % 2])).unwrap()
}

fn largest_gap(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs() / b.abs().max(1.0)).fold(0.0, f64::max)
}

/// A file that `libsvm/make.py` wrote.
#[derive(Deserialize)]
struct Answer {
    table: String,
    kernel: Kernel,
    c: f64,
    weighted: bool,
    decisions: Vec<f64>,
    predicted: Vec<Code>,
}

#[test]
fn both_solvers_agree_with_libsvm_and_each_other() -> Result<()> {
    let paths = std::fs::read_dir("tests/libsvm").unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension() == Some("json".as_ref())).collect();
    assert_eq!(paths.len(), 13);
    for path in paths {
        let libsvm: Answer = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let table = dataset(&libsvm.table);
        let mut training = table.select(&table.rows_where(|row| row % 3 != 2));
        if libsvm.weighted {
            let (sizes, share) =
                (training.class_sizes(), training.rows() as f64 / table.classes() as f64);
            let weights = training.labels().iter().map(|&l| share / sizes[usize::from(l)] as f64);
            training = training.clone().with_weights(weights.collect())?;
        }
        let mut predictions = vec![libsvm.predicted];
        for solver in SOLVERS {
            let learner = SvmLearner::default().kernel(libsvm.kernel).solver(solver).c(libsvm.c)?;
            let svm = fit(&learner, &training);
            let gap = largest_gap(&svm.decision_values(&table)?, &libsvm.decisions);
            assert!(gap < 0.02, "{solver} is off by {gap} on {path:?}");
            let ours = svm.scores(&table)?.predicted();
            for theirs in &predictions {
                let same = ours.iter().zip(theirs).filter(|(a, b)| a == b).count();
                assert!(same * 1000 >= table.rows() * 995, "{solver} matches {same} on {path:?}");
            }
            predictions.push(ours);
        }
    }
    Ok(())
}

#[test]
fn two_rows_give_the_answer_worked_on_paper() -> Result<()> {
    // They standardise to -1 and 1. With C = 1 both coefficients stop at their bound.
    let (table, queries) = (line(&[0.0, 2.0], &["a", "b"]), line(&[0.0, 1.0, 3.0], &["a"; 3]));
    let rbf = |x: f64| libm::exp(-(x + 1.0).powi(2)) - libm::exp(-(x - 1.0).powi(2));
    for (kernel, expected) in KERNELS.into_iter().zip([[-1.0, 0.0, 2.0].map(rbf), [1.0, 0.0, -2.0]])
    {
        let svm = fit(&SvmLearner::default().kernel(kernel), &table);
        assert!(largest_gap(&svm.decision_values(&queries)?, &expected) < 1e-6);
        let first: Vec<f64> = svm.scores(&queries)?.iter().map(|scores| scores[0]).collect();
        assert!(largest_gap(&first, &expected.map(|d| 1.0 / (1.0 + libm::exp(-d)))) < 1e-6);
    }
    Ok(())
}

#[test]
fn every_row_meets_the_tolerance() -> Result<()> {
    for (kernel, c) in [(Kernel::Rbf, 1.0), (Kernel::Rbf, 300.0), (Kernel::Linear, 10.0)] {
        let table = noisy(3000, 4);
        let svm = fit(&SvmLearner::default().kernel(kernel).c(c)?, &table);
        let saved = json!(svm);
        let numbers = |value: &Value| Vec::<f64>::deserialize(value).unwrap();
        let (vectors, coefficients) =
            (numbers(&saved["support_vectors"]), numbers(&saved["machines"][0]["coefficients"]));
        assert!(coefficients.iter().sum::<f64>().abs() < 1e-6);
        let cells = nominal_core::encoding::Encoding::fit(&table)?.compact(table.columns());
        for (row, decision) in svm.decision_values(&table)?.into_iter().enumerate() {
            let is_row = |vector: &[f64]| (0..4).all(|at| vector[at] as f32 == cells[row * 4 + at]);
            let sign = [1.0, -1.0][row % 2];
            let alpha =
                vectors.chunks(4).position(is_row).map_or(0.0, |at| sign * coefficients[at]);
            assert!((0.0..=c).contains(&alpha));
            assert!(alpha == c || sign * decision > 1.0 - 1e-3, "row {row} is inside the margin");
            assert!(alpha == 0.0 || sign * decision < 1.0 + 1e-3, "row {row} is outside it");
        }
    }
    Ok(())
}

#[test]
fn an_unseen_category_is_the_origin_of_its_column() -> Result<()> {
    let table = |cells: &[&str], classes: &[&str]| {
        Table::builder().nominal("x", cells.to_vec()).target("class", classes.to_vec())
    };
    let training = table(&["p", "q", "r"], &["a", "b", "b"])?;
    for kernel in KERNELS {
        let svm = fit(&SvmLearner::default().kernel(kernel), &training);
        // It is equally far from every support vector, and their coefficients sum to zero.
        let bias = json!(svm)["machines"][0]["bias"].as_f64().unwrap();
        assert!(largest_gap(&svm.decision_values(&table(&["new"], &["a"])?)?, &[bias]) < 1e-9);
    }
    // Beside a number, it adds 1 to the squared distance where a matching category adds nothing.
    let mixed = |cell| {
        Table::builder()
            .nominal("n", [cell; 2])
            .numeric("x", [0.0, 2.0])
            .target("class", ["a", "b"])
    };
    let svm = fit(&SvmLearner::default().gamma(0.5)?, &mixed("p")?);
    let seen = svm.decision_values(&mixed("p")?)?;
    let expected: Vec<f64> = seen.iter().map(|decision| decision * libm::exp(-0.5)).collect();
    assert!(largest_gap(&svm.decision_values(&mixed("new")?)?, &expected) < 1e-6);
    Ok(())
}

#[test]
fn a_weight_counts_as_copies() -> Result<()> {
    // Nominal columns, since copies would shift the mean of a numeric one.
    let table = dataset("vote");
    let copies = |row: u32| 1 + row as usize % 3;
    let rows = 0..table.rows() as u32;
    let repeated: Vec<u32> = rows.clone().flat_map(|row| vec![row; copies(row)]).collect();
    let weighted = table.clone().with_weights(rows.map(|row| copies(row) as f64).collect())?;
    let decide = |solver, training: &Table| {
        fit(&SvmLearner::default().solver(solver), training).decision_values(&table)
    };
    let expected = decide(Solver::Linfa, &table.select(&repeated))?;
    assert!(largest_gap(&decide(Solver::Smo, &weighted)?, &expected) < 0.01);
    assert!(largest_gap(&decide(Solver::Smo, &table.select(&repeated))?, &expected) < 0.01);
    assert!(largest_gap(&decide(Solver::Smo, &table)?, &expected) > 0.1);
    Ok(())
}

#[test]
fn neither_threads_nor_the_cache_change_a_bit() -> Result<()> {
    for (table, kernel) in [
        (noisy(2000, 70), Kernel::Rbf),
        (dataset("soybean"), Kernel::Rbf),
        (dataset("page-blocks0"), Kernel::Linear),
    ] {
        let run = |threads, megabytes| {
            let learner =
                SvmLearner::default().kernel(kernel).c(5.0)?.cache_megabytes(megabytes)?;
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let svm = fit(&learner, &table);
                svm.scores(&table).map(|scores| (scores, svm))
            })
        };
        let alone = run(1, 200)?;
        assert!(alone == run(3, 1)? && alone == run(4, 5)? && alone == run(2, 9)?);
    }
    Ok(())
}

#[test]
fn classes_without_rows_score_zero() -> Result<()> {
    let table = dataset("glass");
    for (present, solver) in
        [&[3][..], &[1, 4], &[0, 2, 5]].into_iter().flat_map(|p| SOLVERS.map(|s| (p, s)))
    {
        let training =
            table.select(&table.rows_where(|row| present.contains(&table.labels()[row])));
        for scores in fit(&SvmLearner::default().solver(solver), &training).scores(&table)?.iter() {
            assert!((scores.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            assert!((0..).zip(scores).all(|(class, &s)| (s > 0.0) == present.contains(&class)));
        }
    }
    Ok(())
}

#[test]
fn scores_keep_ranking_rows_far_from_the_boundary() -> Result<()> {
    let far = line(&[-1e6, -1e4, -101.0, -100.0, -20.0, 20.0, 100.0, 101.0, 1e4, 1e6], &["a"; 10]);
    for training in [line(&[0.0, 1.0], &["a", "b"]), line(&[0.0, 1.0, 2.0], &["a", "b", "c"])] {
        let scores = fit(&SvmLearner::default().kernel(Kernel::Linear), &training).scores(&far)?;
        assert!(scores.iter().is_sorted_by(|a, b| a[0] > b[0]), "{scores:?}");
        assert!(scores.iter().is_sorted_by(|a, b| a.last() < b.last()), "{scores:?}");
    }
    Ok(())
}

#[test]
fn extreme_tables_and_parameters_give_finite_scores() -> Result<()> {
    let classes = ["a", "b", "a", "b"];
    let tables = [[1.0; 4], [f64::NAN; 4], [0.0, 0.0, 1.0, 2.0], [f64::MAX, f64::MIN, 0.0, 5e-324]];
    let queries = line(&[f64::MAX, f64::MIN, f64::NAN, 0.5], &classes);
    for (cells, kernel) in tables.iter().flat_map(|cells| KERNELS.map(|kernel| (cells, kernel))) {
        for (c, gamma) in [(1.0, 1.0), (5e-324, f64::MAX), (f64::MAX, 5e-324), (f64::MAX, 1.0)] {
            let learner = SvmLearner::default().kernel(kernel).c(c)?.gamma(gamma)?;
            let svm = learner.max_iterations(1000)?.fit(&line(cells, &classes), Seed(1))?.model;
            assert!(svm.scores(&queries)?.iter().all(|s| (s[0] + s[1] - 1.0).abs() < 1e-12));
        }
    }
    Ok(())
}

#[test]
fn weights_of_any_size_can_share_a_table() -> Result<()> {
    for seed in 0..100 {
        let (rows, mut random) = (2 + seed as usize, Seed(seed).random());
        let weights = (0..rows).map(|_| libm::exp10(random.random_range(-30.0..30.0))).collect();
        let table = noisy(rows, 1).with_weights(weights)?;
        for kernel in KERNELS {
            let learner = SvmLearner::default().kernel(kernel).max_iterations(5000)?;
            let scores = learner.fit(&table, Seed(1))?.model.scores(&table)?;
            assert!(scores.iter().all(|s| (s[0] + s[1] - 1.0).abs() < 1e-12));
        }
    }
    Ok(())
}

#[test]
fn the_iteration_cap_gives_a_notice() -> Result<()> {
    let notices = SvmLearner::default().max_iterations(1)?.fit(&dataset("glass"), Seed(1))?.notices;
    assert!(notices[0].text.contains("iteration cap on 15 of 15 pairs"), "{notices:?}");
    Ok(())
}

#[test]
fn linfa_refuses_a_large_matrix_and_uneven_weights() -> Result<()> {
    let refusal =
        |table| SvmLearner::default().solver(Solver::Linfa).fit(&table, Seed(1)).unwrap_err();
    let message = refusal(noisy(15_812, 1)).to_string();
    assert!(message.contains("2 GB for solver=linfa"), "{message}");
    let message = refusal(noisy(4, 1).with_weights(vec![1.0, 1.0, 2.0, 1.0])?).to_string();
    assert!(message.contains("weights that vary"), "{message}");
    Ok(())
}

#[test]
fn parameters_are_checked() {
    let new = SvmLearner::default;
    let numbers = [0.0, -1.0, f64::NAN, f64::INFINITY].map(|bad| [new().c(bad), new().gamma(bad)]);
    let counts = [new().cache_megabytes(0), new().max_iterations(0)];
    for result in numbers.as_flattened().iter().chain(&counts) {
        assert!(matches!(result, Err(Error::Parameter { .. })));
    }
}

#[test]
fn a_saved_model_gives_the_same_scores() -> Result<()> {
    for table in ["labor", "glass"].map(dataset) {
        for kernel in KERNELS {
            let svm = fit(&SvmLearner::default().kernel(kernel), &table);
            let loaded: Svm = serde_json::from_str(&serde_json::to_string(&svm).unwrap()).unwrap();
            assert_eq!(loaded.scores(&table)?, svm.scores(&table)?);
            let count = ("support vectors".into(), svm.support_vectors().to_string());
            assert!(loaded.summary().contains(&count));
        }
    }
    Ok(())
}

/// The JSON pointer of everything in `value`.
fn pointers(value: &Value, here: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..).map(|at: u32| at.to_string()).zip(items).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        _ => Vec::new(),
    };
    let below =
        children.into_iter().flat_map(|(key, child)| pointers(child, format!("{here}/{key}")));
    below.chain([here.clone()]).collect()
}

#[test]
fn a_damaged_model_is_refused_or_still_scores() -> Result<()> {
    let table = Table::builder()
        .numeric("x", [1.0, 2.0, 3.0, f64::NAN])
        .nominal("n", [Some("p"), None, Some("q"), Some("p")])
        .target("class", ["a", "b", "c", "a"])?;
    let damages =
        json!([0, 1, 2, 7, -1, 0.5, 65535, 4e38, 1e308, -1e308, [], [0], [1, 0], "numeric"]);
    for kernel in KERNELS {
        let (saved, mut refused) = (json!(fit(&SvmLearner::default().kernel(kernel), &table)), 0);
        for pointer in pointers(&saved, String::new()) {
            for damage in damages.as_array().unwrap() {
                let mut damaged = saved.clone();
                *damaged.pointer_mut(&pointer).unwrap() = damage.clone();
                let Ok(svm) = Svm::deserialize(&damaged) else {
                    refused += 1;
                    continue;
                };
                for scores in svm.scores(&table).iter().flat_map(|scores| scores.iter()) {
                    assert!((scores.iter().sum::<f64>() - 1.0).abs() < 1e-12, "{damaged}");
                }
            }
        }
        assert!(refused > 500);
    }
    Ok(())
}
