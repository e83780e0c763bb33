//! Copies stay on one side of every split, and rows that repeat by nature do not.

use nominal_core::split::{keep_copies_together, originals};
use nominal_core::{Copies, Random, Seed, Table};
use rand::RngExt;

use crate::{dataset, fit, rows, table, tells};

type Cells = fn(&mut Random) -> String;

fn cells(count: usize, mut cell: impl FnMut() -> String) -> String {
    (0..count).map(|_| cell() + ",").collect()
}

const NUMBERS: Cells = |random| cells(3, || random.random_range(0..9999).to_string());
const MANY_CATEGORIES: Cells = |random| cells(10, || format!("c{}", random.random_range(0..4)));
/// With 400 rows, about a third meet another by chance.
const SOME_CATEGORIES: Cells = |random| cells(5, || format!("c{}", random.random_range(0..4)));

fn drawn(cells: Cells, count: usize, seed: u64) -> Table {
    let random = &mut Seed(seed).random();
    table(&rows(count, |_| cells(random) + if random.random_bool(0.2) { "rare" } else { "usual" }))
}

/// The table, and then again the rows that `is_pasted`.
fn pasted(table: &Table, is_pasted: impl FnMut(usize) -> bool) -> Table {
    table.select(&[table.rows_where(|_| true), table.rows_where(is_pasted)].concat())
}

#[test]
fn pasted_rows_are_found() {
    for (at, cells) in [NUMBERS, MANY_CATEGORIES, SOME_CATEGORIES].into_iter().enumerate() {
        for seed in 0..10 {
            let table = drawn(cells, 400, seed);
            let is_rare = |row: usize| table.labels()[row] == table.rarest_class();
            let pastings: [&dyn Fn(usize) -> bool; 3] = [&|_| true, &is_rare, &|row| row < 20];
            // Among many chance twins, a few pasted rows cannot be told apart.
            for is_pasted in &pastings[..if at < 2 { 3 } else { 2 }] {
                let whole = pasted(&table, is_pasted);
                let found = originals(&whole).unwrap_or_else(|| panic!("kind {at}, seed {seed}"));
                assert!(found[400..].iter().all(|&original| original < 400));
            }
        }
    }
}

#[test]
fn rows_that_repeat_by_nature_are_dealt_freely() {
    let few: Cells = |random| cells(3, || format!("c{}", random.random_range(0..3)));
    let one_hot: Cells = |random| {
        cells(3, || ["1,0,0,0", "0,1,0,0", "0,0,1,0", "0,0,0,1"][random.random_range(0..4)].into())
    };
    let symptoms: Cells = |random| {
        let chance = if random.random_bool(0.3) { 0.5 } else { 0.05 };
        cells(10, || random.random_bool(chance).to_string())
    };
    let often_zero: Cells = |random| {
        let is_idle = random.random_bool(0.4);
        cells(6, || {
            if is_idle || random.random() { 0.0 } else { random.random::<f64>() }.to_string()
        })
    };
    for (at, cells) in [few, one_hot, symptoms, often_zero, SOME_CATEGORIES].into_iter().enumerate()
    {
        for seed in 0..10 {
            assert_eq!(originals(&drawn(cells, 400, seed)), None, "kind {at}, seed {seed}");
        }
    }
    // Here the class follows from the cells, so twins always agree in it.
    let random = &mut Seed(1).random();
    let ruled = table(&rows(600, |_| {
        let cells = few(random);
        format!("{cells}{}", cells == "c0,c1,c2,")
    }));
    for table in [ruled, dataset("flare"), dataset("vote"), dataset("haberman")] {
        assert_eq!(originals(&table), None, "{}", table.rows());
        assert!(originals(&table.with_copies(Copies::Together)).is_some());
    }
}

#[test]
fn copies_join_the_groups_that_they_span() {
    // Rows 0 to 3 are pasted at the end, where rows 0 and 1 share a new group, as do 2 and 3.
    let table = pasted(&drawn(NUMBERS, 40, 1), |row| row < 4);
    let table = table.with_groups((0..40).chain([50, 50, 60, 60]).collect()).unwrap();
    let mut notices = Vec::new();
    let grouped = keep_copies_together(&table, &mut notices);
    let expected: Vec<u32> = [0, 0, 2, 2].into_iter().chain(4..40).chain([0, 0, 2, 2]).collect();
    assert_eq!(grouped.groups().unwrap(), expected);
    tells(&notices, "4 repeated rows");
    assert_eq!(originals(&table.with_copies(Copies::Free)), None);
}

#[test]
fn training_holds_copies_out_together() {
    // Reduced-error pruning keeps a tree of noise only if it remembers the held-out rows.
    let noise = drawn(NUMBERS, 300, 1);
    let table = pasted(&pasted(&noise, |_| true), |_| true);
    let nodes = |table: &Table| match fit("none", "c45:prune=rep", table).model.model() {
        pipeline::AnyModel::Tree(tree) => tree.size(),
        _ => panic!("not a tree"),
    };
    let (together, free) = (nodes(&table), nodes(&table.clone().with_copies(Copies::Free)));
    assert!(3 * together < free, "{together} and {free}");
    tells(&fit("threshold", "forest:trees=5", &table).notices, "copies stay");
    assert_eq!(fit("none", "c45", &table).notices, []);
}
