//! The mutation and crossover of differential evolution.

use neighbours::Search;
use nominal_core::{Column, Seed, Table};
use rand::RngExt;

use crate::{added, near, numbers, resample, rows, table};

const NUMERIC: usize = 5;

/// Twelve rare rows in the unit cube. The others lie so far out that no mutant is clamped.
fn cube(seed: u64, nominal: usize, missing: f64) -> Table {
    let mut random = Seed(seed).random();
    let mut cell = |at| match at < NUMERIC {
        _ if random.random_bool(missing) => "?,".into(),
        true => format!("{:.9},", random.random::<f64>()),
        false => format!("c{},", random.random_range(0..3)),
    };
    let rare = rows(12, |_| (0..NUMERIC + nominal).map(&mut cell).collect::<String>() + "rare");
    let far =
        |row: usize| ["-9,", "9,"][row % 2].repeat(NUMERIC) + &"c0,".repeat(nominal) + "usual";
    table(&(rare + &rows(200, far)))
}

/// Whether some u makes each cell of `row` that of x + u · (a − b), or of x where that `may_stay`.
fn is_crossed(table: &Table, row: usize, [x, a, b]: [usize; 3], may_stay: bool) -> bool {
    let moved = (0..NUMERIC).map(|at| numbers(table, at)).map(|v| (v[row] - v[x], v[a] - v[b]));
    let longest = moved.filter(|(step, way)| step.abs() > 0.0 && !way.is_nan());
    let u = longest.max_by(|p, q| p.1.abs().total_cmp(&q.1.abs())).map_or(0.0, |(s, way)| s / way);
    let fits = |column: &Column| {
        let stays = column.key(row) == column.key(x);
        match column {
            _ if stays && may_stay => true,
            Column::Nominal(v) => v[row] == if v[a] == v[b] { v[x] } else { v[a] },
            Column::Numeric(v) if (v[x] + v[a] + v[b]).is_nan() => stays,
            Column::Numeric(v) => (v[x] + u * (v[a] - v[b]) - v[row]).abs() < 2e-9,
        }
    };
    (0.0..=1.0 + 1e-6).contains(&u) && table.columns().iter().all(fits)
}

#[test]
fn each_cell_comes_from_the_row_or_from_one_mutant() {
    for seed in 0..12 {
        let table = cube(seed, seed as usize % 3, [0.0, 0.15][seed as usize % 2]);
        let search = Search::default().k(3).unwrap();
        let neighbours = search.in_own_class(&table, &table.rows_by_class()[0]);
        for cr in [0.0, 0.6, 1.0] {
            let resampled = resample(&format!("de:k=3:cr={cr}"), &table);
            assert_eq!(added(&resampled).count(), 188);
            for (row, x) in added(&resampled) {
                let near = || neighbours.of(x).iter().map(|&row| row as usize);
                let mut donors = near().flat_map(|a| near().map(move |b| [x, a, b]));
                let is_made = |rows: [usize; 3]| {
                    rows[1] != rows[2] && is_crossed(&resampled.table, row, rows, cr < 1.0)
                };
                assert!(donors.any(is_made), "seed {seed}, cr={cr}, row {row}");
            }
        }
    }
}

#[test]
fn one_cell_always_crosses_and_the_others_at_the_rate() {
    let table = cube(1, 0, 0.0);
    for (cr, mean, tolerance) in [(0.0, 1.0, 0.0), (0.6, 3.4, 0.1), (1.0, 5.0, 0.0)] {
        let resampled = resample(&format!("de:cr={cr}:percent=10000"), &table);
        let mut by_column = [0.0; NUMERIC];
        for (row, x) in added(&resampled) {
            let columns = resampled.table.columns().iter().zip(&mut by_column);
            let crossed = columns.filter(|(column, _)| column.key(row) != column.key(x));
            assert!(crossed.map(|(_, count)| *count += 1.0).count() >= 1);
        }
        near(by_column.iter().sum::<f64>() / 1200.0, mean, tolerance, "cells in a row");
        by_column.iter().for_each(|count| near(count / 1200.0, mean / 5.0, 0.05, "a column"));
    }
}
