//! Bins, and the fast ways down a tree against the plain one.

use binned::{
    Link, MAX_CUTS, Matrix, Preorder, Router, Scale, Sweep, Test, Tree, bin_numbers, quantile_cuts,
};
use nominal_core::{Random, Seed, Table};
use rand::RngExt;

fn bins(values: &[f64], cuts: &[f64]) -> Vec<u8> {
    let mut bins = vec![0; values.len()];
    bin_numbers(values, cuts, &mut bins);
    bins
}

#[test]
fn a_bin_counts_the_cuts_below_its_value() {
    for count in [0, 1, 2, 7, 8, 127, 128, MAX_CUTS] {
        let cuts = Vec::from_iter((0..count).map(|cut| cut as f64));
        let values = Vec::from_iter((-3..600).map(|half| f64::from(half) / 2.0).chain([f64::MAX]));
        let plain =
            values.iter().map(|value| 1 + cuts.iter().filter(|&cut| cut < value).count() as u8);
        assert_eq!(bins(&values, &cuts), Vec::from_iter(plain));
        assert_eq!(bins(&[f64::NAN], &cuts), [0]);
    }
}

#[test]
fn few_values_each_get_a_bin() {
    let values = [f64::MIN, -0.0, 0.0, 5e-324, 1.0, 1f64.next_up(), f64::MAX, f64::NAN];
    assert_eq!(bins(&values, &quantile_cuts(&values, MAX_CUTS)), [1, 2, 2, 3, 4, 5, 6, 0]);
    assert!(quantile_cuts(&vec![f64::NAN; 100_000], MAX_CUTS).is_empty());
}

#[test]
fn quantiles_are_finest_at_the_ends_and_waste_none_on_one_heavy_value() {
    let values = Vec::from_iter((0..200_000).map(|row| f64::from(row.max(100_000))));
    let cuts = quantile_cuts(&values, MAX_CUTS);
    assert!(cuts.len() > 240 && cuts.is_sorted_by(|a, b| a < b));
    let mut sizes = vec![0; cuts.len() + 2];
    bins(&values, &cuts).iter().for_each(|&bin| sizes[usize::from(bin)] += 1);
    assert!(sizes[2..].iter().all(|&size| size < 1_000) && sizes[cuts.len() + 1] < 20, "{sizes:?}");
}

/// A numeric, a narrow and a wide column, each with missing cells.
fn matrix(rows: usize, random: &mut Random) -> Matrix {
    let mut draw = |most| {
        Vec::from_iter(
            (0..rows).map(|_| random.random_range(0..most)).map(|x: u32| (x > 0).then_some(x)),
        )
    };
    let numbers = Vec::from_iter(
        draw(1000).iter().map(|x| x.filter(|x| x % 9 > 0).map_or(f64::NAN, f64::from)),
    );
    let [narrow, wide] =
        [32, 300].map(|most| Vec::from_iter(draw(most).iter().map(|x| x.map(|x| x.to_string()))));
    let table = Table::builder()
        .numeric("number", numbers.iter().copied())
        .nominal("narrow", narrow.iter().map(Option::as_deref))
        .nominal("wide", wide.iter().map(Option::as_deref))
        .target("class", vec!["a"; rows])
        .unwrap();
    let cuts = [quantile_cuts(&numbers, MAX_CUTS), vec![], vec![]];
    Matrix::new(table.schema(), table.columns(), &cuts, 0..rows)
}

/// Grows a random tree on the first `columns` columns, and follows each row down it as it grows.
fn random_tree(
    matrix: &Matrix,
    columns: u16,
    depth: usize,
    random: &mut Random,
) -> (Tree, Vec<u32>) {
    let (mut tree, mut outcomes, mut leaves) = (Tree::default(), vec![0; matrix.rows()], 0);
    let mut pending = vec![(None, Vec::from_iter(0..matrix.rows()), 0)];
    while let Some((parent, rows, level)) = pending.pop() {
        if level == depth {
            tree.attach(parent, Link::leaf(leaves));
            rows.iter().for_each(|&row| outcomes[row] = leaves);
            leaves += 1;
            continue;
        }
        let column = random.random_range(0..columns);
        let scale = matrix.scales()[usize::from(column)];
        let mut rights = Vec::from_iter((0..scale.bins() as u16).filter(|_| random.random()));
        let test = match scale {
            Scale::Ordered(bins) => {
                let (cut, missing) = (random.random_range(0..bins as u16 - 1), random.random());
                rights = (0..bins as u16).filter(|&bin| bin > cut || bin == 0 && missing).collect();
                Test::ordered(column, cut as u8, missing)
            }
            Scale::Narrow(_) => Test::narrow(column, rights.iter().map(|bin| 1 << bin).sum()),
            Scale::Wide(_) => tree.wide_test(column, rights.iter().copied()),
        };
        let [left, right] = tree.add_split(parent, test);
        let sides = rows.iter().partition(|&&row| rights.contains(&matrix.bin(row, column.into())));
        pending.extend([(right, sides.0, level + 1), (left, sides.1, level + 1)]);
    }
    (tree, outcomes)
}

#[test]
fn routing_sweeping_and_saving_agree_with_the_tests_one_by_one() {
    let random = &mut Seed(1).random();
    let (matrix, mut router) = (matrix(3001, random), Router::default());
    for (columns, depth) in [(1, 0), (1, 5), (2, 1), (2, 8), (2, 9), (3, 4), (3, 11)] {
        let (tree, outcomes) = random_tree(&matrix, columns, depth, random);
        for rows in [0..3001, 700..705, 9..9] {
            assert_eq!(router.outcomes(&tree, &matrix, rows.clone()), &outcomes[rows]);
        }
        assert_eq!(Preorder::new(&tree).load(matrix.scales(), 1 << depth).as_ref(), Ok(&tree));

        let values = Vec::from_iter((0..1 << depth).map(|outcome| outcome as f32));
        let sweep = Sweep::new(&tree, &values);
        assert_eq!(sweep.is_some(), columns < 3 && depth <= 8);
        if let Some(sweep) = sweep {
            let mut sums = vec![0.5; 3001 - binned::TILE];
            sweep.add(&matrix, binned::TILE, &mut sums);
            assert!(
                sums.iter()
                    .zip(&outcomes[binned::TILE..])
                    .all(|(&sum, &at)| sum == at as f32 + 0.5)
            );
        }
    }
}
