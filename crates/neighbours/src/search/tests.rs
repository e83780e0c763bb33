use nominal_core::{Random, Seed};
use rand::RngExt;

use super::*;
use crate::lanes::Portable;

fn plain(search: Search, table: &Table, queries: &[u32], candidates: &[u32]) -> Neighbours {
    let metric = search.distance.learn(table);
    let points = metric.points(table, &table.rows_where(|_| true));
    Neighbours::from_lists(queries.iter().map(|&query| {
        let others = candidates.iter().filter(|&&row| row != query);
        let distance = |row: u32| points.squared_distance(query as usize, row as usize).to_bits();
        let mut ranked: Vec<_> = others.map(|&row| (distance(row), row)).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(search.k).map(|(_, row)| row)
    }))
}

/// Few values make ties and duplicate rows; some columns lean on the class and some do not.
fn random_table(random: &mut Random, rows: usize, columns: usize) -> Table {
    let names: Vec<String> = (0..400).map(|name| format!("v{name}")).collect();
    let classes = [2, 2, 3, 9][random.random_range(0..4)];
    let labels: Vec<usize> = (0..rows).map(|_| random.random_range(0..classes)).collect();
    let numeric_share = [0.0, 0.4, 1.0][random.random_range(0..3)];
    let mut builder = Table::builder();
    for column in 0..columns {
        let is_numeric = random.random_bool(numeric_share);
        let values = [1, 2, 3, 7, 17, 40, 400][random.random_range(0..7)];
        let (missing, lean) = ([0.0, 0.2][random.random_range(0..2)], random.random_range(0..3));
        let stretch = [1.0, 1e-9, 1e12, 1e305][random.random_range(0..4)];
        let has_outliers = random.random_bool(0.3);
        let cells = labels.iter().map(|label| {
            let value = (random.random_range(0..=values / 2) + label * lean * values / 9) % values;
            (!random.random_bool(missing)).then_some(value)
        });
        let number = |value: usize| match value {
            0 if has_outliers => -400.0 * stretch,
            _ => value as f64 * stretch,
        };
        builder = if is_numeric {
            builder.numeric(&names[column], cells.map(|cell| cell.map_or(f64::NAN, number)))
        } else {
            builder.nominal(&names[column], cells.map(|cell| cell.map(|value| &*names[value])))
        };
    }
    builder.target("class", labels.iter().map(|&label| &*names[label])).unwrap()
}

#[test]
fn every_instruction_set_finds_what_a_plain_search_finds() {
    let mut widest_column = 0;
    for case in 0..160 {
        let random = &mut Seed(7).derive(case).random();
        let rows = [1, 2, 9, 128, 129, 700, 2500][random.random_range(0..7)];
        let columns = [1, 2, 5, 21, 110][random.random_range(0..5)];
        let table = random_table(random, rows, columns);
        let categories = table.schema().features.iter().map(|f| f.categories().len());
        widest_column = categories.fold(widest_column, usize::max);

        let q = [1.0, 1.0, 1.0, 2.0][random.random_range(0..4)];
        let distance = Distance::default().q(q).unwrap().scale(random.random_bool(0.8));
        let k = [1, 5, 5, 140][random.random_range(0..4)];
        let search = Search::default().k(k).unwrap().distance(distance);
        let share = (40_000.0 / (rows * columns) as f64).min(1.0).min(200.0 / rows as f64);
        let queries = table.rows_where(|_| random.random_bool(share));
        let kept = [1.0, 0.6][random.random_range(0..2)];
        let candidates = table.rows_where(|_| random.random_bool(kept));

        let expected = plain(search, &table, &queries, &candidates);
        for set in InstructionSet::available() {
            let found = search.instructions(set).among(&table, &queries, &candidates);
            assert!(found == expected, "case {case} on {set:?}");
        }
        // The layout of AVX-512, for processors that lack it.
        let found =
            search.among_with(&search.distance.learn(&table), &table, &queries, &candidates, |s| {
                s.run(Portable::<16>)
            });
        assert!(found == expected, "case {case} on 16 lanes");
    }
    assert!(widest_column > 256);
}

#[test]
fn own_class_searches_keep_the_order_of_the_queries() {
    let table = random_table(&mut Seed(3).random(), 300, 4);
    let (search, queries) = (Search::default(), [250, 3, 17, 3, 120]);
    let found = search.in_own_class(&table, &queries);
    for (found, query) in found.iter().zip(queries) {
        let class = &table.rows_by_class()[usize::from(table.labels()[query as usize])];
        assert_eq!(found, plain(search, &table, &[query], class).of(0));
    }
    assert_eq!(found.iter().len(), queries.len());
}

/// Enough rows, queries and axes for the sieve, with some queries far outside the candidates' box.
#[test]
fn the_sieve_loses_no_neighbour() {
    for (case, columns) in [7, 8, 20, 47].into_iter().enumerate() {
        let (random, rows) = (&mut Seed(11).derive(case).random(), 2600);
        let names: Vec<String> = (0..columns).map(|name| name.to_string()).collect();
        let mut builder = Table::builder();
        for (column, name) in names.iter().enumerate() {
            // Two values put rows in the corners of the box, where the sums are largest.
            let values = [2, 5, 1000][if case == 3 { 0 } else { column % 3 }];
            let cells = Vec::from_iter((0..rows).map(|_| random.random_range(0..values)));
            let stray =
                |row: usize| if row < 30 && row % columns == column { 3 * values } else { 0 };
            builder = match column % 4 {
                3 => builder.nominal(name, cells.iter().map(|cell| &*names[cell % 7])),
                _ => builder.numeric(name, (0..rows).map(|row| (cells[row] + stray(row)) as f64)),
            };
        }
        let table = builder.target("class", (0..rows).map(|row| &*names[row % 2])).unwrap();
        let (queries, candidates) = (Vec::from_iter(0..300), Vec::from_iter(100..rows as u32));
        let expected = plain(Search::default(), &table, &queries, &candidates);
        for set in InstructionSet::available() {
            let found = Search::default().instructions(set).among(&table, &queries, &candidates);
            assert!(found == expected, "{columns} columns on {set:?}");
        }
    }
}
