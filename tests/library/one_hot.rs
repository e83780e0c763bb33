//! New rows keep one-hot columns valid.

use experiments::Method;
use nominal_core::Seed;
use rand::RngExt;

use crate::{added, resample, rows, spelled, table};

/// A number, then two encoded columns of 4 and 3 categories, as `layout` places their 7 cells. The
/// place 7 holds a flag of its own.
fn encoded(words: [&str; 2], layout: &[usize], missing_share: f64) -> String {
    let mut random = Seed(1).random();
    rows(300, |row| {
        let ones =
            [random.random_range(0..4), random.random_range(4..7), random.random_range(7..10)];
        let is_missing = random.random_bool(missing_share);
        let cell = |&at: &usize| {
            if is_missing && at < 4 { "?" } else { words[usize::from(ones.contains(&at))] }
        };
        let cells: Vec<&str> = layout.iter().map(cell).collect();
        format!("{},{},{}", row % 97, cells.join(","), if row % 5 == 0 { "rare" } else { "usual" })
    })
}

#[test]
fn every_oversampler_gives_one_category_of_each_encoded_column() {
    let layouts: [(&str, &[usize], f64); 5] = [
        ("side by side", &[0, 1, 2, 3, 4, 5, 6], 0.0),
        ("after a flag", &[7, 0, 1, 2, 3, 4, 5, 6], 0.0),
        ("shuffled", &[4, 0, 7, 5, 1, 2, 6, 3], 0.0),
        ("with missing cells", &[0, 1, 2, 3, 4, 5, 6], 0.2),
        ("without their first categories", &[1, 2, 3, 5, 6], 0.0),
    ];
    let oversamplers = Method::help().into_iter().filter(|help| help.keys.contains(&("beta", "1")));
    let methods: Vec<&str> =
        oversamplers.map(|help| help.name).chain(["smote:gap=column"]).collect();
    for (name, layout, missing_share) in layouts {
        for words in [["0", "1"], ["False", "True"]] {
            let table = table(&encoded(words, layout, missing_share));
            for method in &methods {
                let resampled = resample(method, &table);
                assert!(added(&resampled).count() > 100);
                for (row, _) in added(&resampled) {
                    let text = spelled(&resampled.table, row);
                    for group in [0..4, 4..7] {
                        let cells = layout.iter().zip(text.split(',').skip(1));
                        let cells: Vec<_> =
                            cells.filter(|c| group.contains(c.0)).map(|c| c.1).collect();
                        let ones = cells.iter().filter(|&&cell| cell == words[1]).count();
                        let may_lack = cells.len() < group.len() || cells.iter().all(|&c| c == "?");
                        assert!(ones == 1 || ones == 0 && may_lack, "{method}, {name}: {text}");
                    }
                }
            }
        }
    }
}
