//! Cleaning by k-means, on a case worked on paper and on real and awkward tables.

use dec::ClusterClean;
use nominal_core::{Error, Resampled, Result, Sampler, Seed, Table};
use table_io::read_table;

fn dataset(name: &str) -> Table {
    read_table(format!("../../datasets/{name}.csv")).unwrap()
}

fn kept(cleaned: &Resampled) -> Vec<usize> {
    cleaned.origins.iter().map(|origin| origin.row()).collect()
}

/// Two groups that mirror each other, so both columns have mean 0 and the same deviation, and
/// cosines can be read from the cells. The first is of one class, around (10, 10); the cosines of
/// its other rows to that are 0.9950, 0.9806, 0.9806 and 0.9950.
fn mirrored() -> Result<Table> {
    let both = |half: [f64; 5]| half.into_iter().chain(half.map(|cell| -cell));
    Table::builder()
        .numeric("x", both([9.0, 8.0, 10.0, 12.0, 11.0]))
        .numeric("y", both([11.0, 12.0, 10.0, 8.0, 9.0]))
        .target("class", ["a", "a", "a", "a", "a", "a", "b", "b", "b", "b"])
}

#[test]
fn the_most_similar_rows_go_first_up_to_the_cap() -> Result<()> {
    for (similarity, share, expected) in [
        (0.95, 1.0, &[2][..]),
        (0.99, 1.0, &[1, 2, 3]),
        (1.0, 1.0, &[0, 1, 2, 3, 4]),
        (0.95, 0.5, &[1, 2, 3]),
        (0.95, 0.2, &[0, 1, 2, 3]),
        (0.95, 0.0, &[0, 1, 2, 3, 4]),
    ] {
        let sampler = ClusterClean::default().clusters(2)?.similarity(similarity)?;
        let cleaned = sampler.max_share(share)?.resample(&mirrored()?, Seed(1))?;
        assert_eq!(kept(&cleaned), [expected, &[5, 6, 7, 8, 9]].concat());
    }
    Ok(())
}

#[test]
fn the_notice_and_the_working_say_what_went() -> Result<()> {
    let (sampler, table) = (ClusterClean::default().clusters(2)?, mirrored()?);
    assert_eq!(
        sampler.resample(&table, Seed(1))?.notices[0].text,
        "cluster-clean removed 2 of 6 rows of \"a\", 0 of 4 rows of \"b\". Clusters of one class: 1 of 2."
    );
    assert_eq!(
        sampler.explain(&table, Seed(1))?[0].rows,
        [["1", "5", "a", "3", "4", "2"], ["2", "5", "(mixed)", "", "", "0"]]
    );
    Ok(())
}

#[test]
fn centres_and_classes_survive_and_the_cap_holds() -> Result<()> {
    for (seed, name) in (0..).zip(["glass", "ecoli3", "soybean", "labor", "vote", "yeast6"]) {
        for share in [0.3, 1.0] {
            let (table, seed) = (dataset(name), Seed(seed));
            let sampler = ClusterClean::default().similarity(0.2)?.max_share(share)?;
            let cleaned = sampler.resample(&table, seed)?;
            let (kept, mut removed) = (kept(&cleaned), 0);
            assert!(cleaned.table.class_sizes().iter().all(|&size| size > 0));
            for cluster in &sampler.explain(&table, seed)?[0].rows {
                let number = |at: usize| cluster[at].parse::<usize>().unwrap();
                if cluster[2] != "(mixed)" {
                    assert!(kept.contains(&(number(3) - 1)));
                    assert!(number(5) as f64 <= share * number(1) as f64);
                    removed += number(5);
                }
            }
            assert!(removed > 0 && removed == table.rows() - kept.len(), "{name}");
        }
    }
    Ok(())
}

#[test]
fn any_thread_count_gives_the_same_rows_and_the_seed_matters() -> Result<()> {
    // With 12 clusters, page-blocks0 is large enough to start from a sample.
    for table in ["page-blocks0", "ionosphere"].map(dataset) {
        let run = |threads, seed| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| ClusterClean::default().clusters(12)?.resample(&table, Seed(seed)))
        };
        assert_eq!(kept(&run(1, 1)?), kept(&run(4, 1)?));
        assert_ne!(kept(&run(1, 1)?), kept(&run(1, 2)?));
    }
    Ok(())
}

#[test]
fn tiny_and_repetitive_tables_work() -> Result<()> {
    let two_values: Vec<f64> = (0..100).map(|row| f64::from(row % 2)).collect();
    for (cells, classes, expected) in [
        (&[1.0][..], &["a"][..], &[1][..]),
        (&[1.0, 2.0], &["a", "b"], &[1, 1]),
        (&[3.0; 100], &["a"], &[50]),
        (&[f64::NAN; 100], &["a", "b"], &[50, 50]),
        (&two_values, &["a", "b"], &[25, 25]),
    ] {
        let table = Table::builder()
            .numeric("x", cells.to_vec())
            .numeric("constant", cells.iter().map(|_| 7.0))
            .target("class", classes.iter().copied().cycle().take(cells.len()))?;
        let cleaned = ClusterClean::default().clusters(usize::MAX)?.resample(&table, Seed(1))?;
        assert_eq!(cleaned.table.class_sizes(), expected);
    }
    Ok(())
}

#[test]
fn parameters_are_checked() {
    let new = ClusterClean::default;
    let shares = [-0.1, 1.1, f64::NAN].map(|bad| [new().similarity(bad), new().max_share(bad)]);
    for result in shares.as_flattened().iter().chain([&new().clusters(0)]) {
        assert!(matches!(result, Err(Error::Parameter { .. })));
    }
}
