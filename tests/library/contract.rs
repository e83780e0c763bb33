//! What every sampler promises. A method joins by being listed in `Method::help`.

use experiments::Method;
use nominal_core::{Column, Origin, Resampled, Sampler, Seed, Spread, Table};

use crate::{added, dataset, on_threads, rows, spelled, table};

/// The size that a class grows to, from its own and that of the largest.
type Growth = fn(f64, f64) -> f64;

struct Promise {
    method: String,
    growth: Growth,
    removes: bool,
}

fn promises() -> Vec<Promise> {
    let balance: Growth = |size, most| if size < 0.75 * most { most } else { size };
    let amounts: [(&str, Growth); 3] =
        [
            ("", balance),
            (":beta=0.5:threshold=1", |size, most| size + ((most - size) / 2.0).round()),
            (":percent=150:threshold=0.3", |size, most| {
                if size / most < 0.3 { (size * 2.5).round() } else { size }
            }),
        ];
    let mut promises = Vec::new();
    for help in Method::help() {
        let has = |key| help.keys.iter().any(|&(other, _)| other == key);
        if has("beta") {
            promises.extend(amounts.map(|(keys, growth)| Promise {
                method: format!("{}{keys}", help.name),
                growth,
                removes: has("clusters"),
            }));
        } else if help.name.parse::<Method>().unwrap().resamples() {
            promises.push(Promise { method: help.name.into(), growth: |s, _| s, removes: true });
        }
    }
    let chains = ["smote+enn", "adasyn-n+tomek", "smote:gap=column+ncr", "de:k=1+random-under"];
    promises.extend(chains.map(|c| Promise { method: c.into(), growth: balance, removes: true }));
    promises
}

pub(crate) fn awkward_tables() -> Vec<(&'static str, Table)> {
    let mixed = |count, class: &str, shift: usize| {
        rows(count, |row| {
            let (whole, part) = (shift + row * 7 % 13, row * 31 % 100);
            format!("{whole},-0.{part:02},c{},{class}", (shift + row) % 3)
        })
    };
    let holes = |row: usize| {
        let cell = |at: usize, cell: String| {
            if (row + at).is_multiple_of(at + 2) { "?".into() } else { cell }
        };
        let cells = [cell(0, format!("{}.5", row % 9)), cell(1, format!("c{}", row % 4))];
        format!("{},?,{}", cells.join(","), if row.is_multiple_of(5) { "rare" } else { "usual" })
    };
    let several = [(40, "a", 0), (30, "b", 1), (12, "c", 5), (7, "d", 9), (2, "e", 3)];
    let several = table(&several.map(|(count, class, shift)| mixed(count, class, shift)).concat());
    let weighted = several.clone().with_weights((1..=91).map(f64::from).collect()).unwrap();
    let extreme = "1e308,5e-324,r -1e308,3e-310,r 1.7e308,0,r -1.7e308,1e-300,r ";
    vec![
        ("a class of one row", table(&(mixed(20, "usual", 0) + &mixed(1, "rare", 4)))),
        ("a class smaller than k", table(&(mixed(3, "rare", 4) + &mixed(20, "usual", 0)))),
        ("separated classes", table(&(mixed(40, "usual", 0) + &mixed(12, "rare", 900)))),
        ("constant columns", table(&("3.5,c,rare ".repeat(7) + &"3.5,c,usual ".repeat(30)))),
        ("missing cells", table(&rows(60, holes))),
        ("three rows", table("1,a 2,b 4,b")),
        ("equal classes", table(&(mixed(9, "a", 0) + &mixed(9, "b", 2)))),
        ("extreme numbers", table(&(extreme.to_owned() + &"0,0,usual ".repeat(16)))),
        ("one class left", several.select(&several.rows_by_class()[2])),
        ("a class without rows", several.select(&several.rows_where(|row| row >= 40))),
        ("weights and groups", weighted.with_groups((0..91).map(|row| row / 3).collect()).unwrap()),
        ("several rare classes", several),
    ]
}

fn check_origins(table: &Table, resampled: &Resampled, case: &str) {
    let (made, origins) = (&resampled.table, &resampled.origins);
    assert_eq!((made.schema(), made.rows()), (table.schema(), origins.len()), "{case}");
    let real = origins.len() - added(resampled).count();
    assert!(origins[..real].is_sorted_by(|a, b| a.row() < b.row()), "{case}");
    for (row, &origin) in origins.iter().enumerate() {
        let facts = |table: &Table, row: usize| {
            (table.labels()[row], table.weight(row), table.groups().map(|groups| groups[row]))
        };
        assert_eq!(facts(made, row), facts(table, origin.row()), "{case}, row {row}");
        assert_eq!(matches!(origin, Origin::Real(_)), row < real, "{case}, row {row}");
        assert_eq!(made.is_synthetic(row), row >= real, "{case}, row {row}");
        if row < real {
            let mut columns = made.columns().iter().zip(table.columns());
            assert!(columns.all(|(a, b)| a.key(row) == b.key(origin.row())), "{case}, row {row}");
        }
    }
}

fn check_counts(table: &Table, resampled: &Resampled, promise: &Promise, case: &str) {
    let (before, after) = (table.class_sizes(), resampled.table.class_sizes());
    let (largest, rarest) = (*before.iter().max().unwrap(), usize::from(table.rarest_class()));
    for (class, (&size, &found)) in before.iter().zip(&after).enumerate() {
        let grown =
            if size == 0 { 0 } else { (promise.growth)(size as f64, largest as f64) as usize };
        let allowed = match &*promise.method {
            "random-under" => size.min(before[rarest])..=before[rarest],
            "tomek" | "enn" | "one-sided" | "ncr" if class == rarest => size..=size,
            _ if promise.removes => size.min(1)..=grown,
            _ => grown..=grown,
        };
        assert!(allowed.contains(&found), "{case}: {before:?} became {after:?}");
    }
    assert!(promise.removes || resampled.table.real().rows() == table.rows(), "{case}");
}

fn check_values(table: &Table, resampled: &Resampled, case: &str) {
    let decimals = |value: &f64| value.to_string().split_once('.').map_or(0, |(_, d)| d.len());
    for pair in table.columns().iter().zip(resampled.table.columns()) {
        let is_valid: Box<dyn Fn(usize) -> bool> = match pair {
            (Column::Nominal(real), Column::Nominal(made)) => {
                Box::new(|row| real.contains(&made[row]))
            }
            (Column::Numeric(real), Column::Numeric(made)) => {
                let (Spread { min, max, .. }, most) =
                    (Spread::of(real), real.iter().map(decimals).max());
                Box::new(move |row| match made[row] {
                    value if value.is_nan() => real.iter().any(|value| value.is_nan()),
                    value => (min..=max).contains(&value) && Some(decimals(&value)) <= most,
                })
            }
            _ => panic!("{case}: a column changed its type"),
        };
        for (row, _) in added(resampled) {
            assert!(is_valid(row), "{case} made {}", spelled(&resampled.table, row));
        }
    }
}

fn check(tables: fn() -> Vec<(&'static str, Table)>, promises: &[Promise]) {
    // Each pool reads the tables anew, since a table remembers its neighbours.
    let [alone, together] = [1, 4].map(|threads| {
        on_threads(threads, || {
            let on = |(_, table): (_, Table)| {
                let method = |promise: &Promise| promise.method.parse::<Method>().unwrap();
                promises.iter().map(|p| method(p).resample(&table, Seed(7))).collect::<Vec<_>>()
            };
            tables().into_iter().flat_map(on).collect::<Vec<_>>()
        })
    });
    let tables = tables();
    let cases =
        tables.iter().flat_map(|table| promises.iter().map(move |promise| (table, promise)));
    for (((name, table), promise), (result, other)) in cases.zip(alone.iter().zip(&together)) {
        let case = &format!("{} on {name}", promise.method);
        let resampled = result.as_ref().unwrap_or_else(|error| panic!("{case}: {error}"));
        assert!(result == other, "{case} depends on the threads");
        check_origins(table, resampled, case);
        check_counts(table, resampled, promise, case);
        check_values(table, resampled, case);
    }
}

#[test]
fn every_sampler_keeps_its_promises_on_awkward_tables() {
    check(awkward_tables, &promises());
}

#[test]
fn every_sampler_keeps_its_promises_on_real_tables() {
    let mut promises = promises();
    promises.retain(|promise| !promise.method.contains("threshold"));
    let tables = || ["hypothyroid", "flare", "glass"].map(|name| (name, dataset(name))).into();
    check(tables, &promises);
}

#[test]
fn every_sampler_can_show_its_working_on_awkward_tables() {
    for (name, table) in awkward_tables() {
        for Promise { method, .. } in promises() {
            let tables = method.parse::<Method>().unwrap().explain(&table, Seed(7)).unwrap();
            assert!(!tables.is_empty(), "{method} on {name}");
            for working in tables {
                let is_even = working.rows.iter().all(|row| row.len() == working.header.len());
                assert!(is_even, "{method} on {name}: {working:?}");
            }
        }
    }
}

#[test]
fn in_a_chain_origins_lead_back_to_the_first_table() {
    let table = dataset("glass");
    let chain: Method = "enn+random-over:beta=0.5+random-over+tomek".parse().unwrap();
    let resampled = chain.resample(&table, Seed(7)).unwrap();
    check_origins(&table, &resampled, chain.name());
    assert!(added(&resampled).count() > 50);
    for (row, source) in added(&resampled) {
        assert_eq!(spelled(&resampled.table, row), spelled(&table, source));
    }
}
