//! The distance between rows.

use nominal_core::Table;
use nominal_core::distance::Distance;

use crate::{dataset, near, path, table};

fn squared(distance: Distance, table: &Table, rows: [u32; 2]) -> f64 {
    distance.learn(table).points(table, &rows).squared_distance(0, 1)
}

#[test]
fn nominal_distances_are_those_of_imbalanced_learn() {
    for name in ["adasyn-example", "balance-scale", "car", "flare"] {
        let table = dataset(name);
        let pairs = std::fs::read_to_string(path(&format!("tests/expected/vdm/{name}.csv")));
        let pairs = pairs.unwrap();
        assert_eq!(pairs.lines().count(), 51);
        for line in pairs.lines().skip(1) {
            let cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
            let rows = [cells[0], cells[1]].map(|row| row as u32 - 1);
            near(squared(Distance::default(), &table, rows).sqrt(), cells[2], 1e-9, line);
        }
    }
}

#[test]
fn the_papers_first_and_ninth_rows_are_as_far_apart_as_its_formulas_say() {
    let found = squared(Distance::default(), &dataset("adasyn-example"), [0, 8]).sqrt();
    near(found, 2.3383, 5e-5, "rows 1 and 9");
}

#[test]
fn a_mixed_distance_sums_the_squares_of_each_kind() {
    // The numbers have mean 2 and σ = 1. Class a has all of red, half of blue and none of missing.
    let table = table("1,red,7,a  3,red,7,a  ?,blue,7,a  1,blue,?,b  3,?,7,b");
    let (usual, q2) = (Distance::default(), Distance::default().q(2.0).unwrap());
    let cases = [
        (usual, [0, 1], 0.25),
        (usual, [0, 2], 0.0625 + 1.0),
        (usual, [2, 3], 0.0625),
        (usual, [0, 4], 0.25 + 4.0),
        (usual, [4, 3], 0.25 + 1.0),
        (usual.scale(false), [0, 4], 4.0 + 4.0),
        (q2, [0, 3], 0.25),
        (q2, [1, 4], 4.0),
    ];
    for (distance, rows, expected) in cases {
        near(squared(distance, &table, rows), expected, 1e-12, &format!("{distance:?} {rows:?}"));
    }
}
