//! Record batches in memory.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int8Type};
use arrow_array::{
    Array, ArrayRef, BooleanArray, Date32Array, DictionaryArray, Float32Array, Int8Array,
    Int64Array, RecordBatch, StringArray,
};
use arrow_schema::DataType;
use nominal_core::{Changes, Column, MISSING};
use table_io::{Aside, Dataset, ReadOptions, Role, Unlabelled};

use crate::{Untrained, read};

const CSV: &str = "day,age,dose,price,ward,sick\n1970-01-03,31,0.1,$5,south,False\n\
                   1970-01-02,47,,$7,north,True\n1970-01-05,31,0.7,NA,,False\n1970-01-04,52,0.3,$5,north,\n";

fn frame() -> RecordBatch {
    let ward: DictionaryArray<Int8Type> =
        [Some("south"), Some("north"), None, Some("north")].into_iter().collect();
    RecordBatch::try_from_iter([
        ("day", Arc::new(Date32Array::from(vec![2, 1, 4, 3])) as ArrayRef),
        ("age", Arc::new(Int64Array::from(vec![31, 47, 31, 52]))),
        ("dose", Arc::new(Float32Array::from(vec![Some(0.1), None, Some(0.7), Some(0.3)]))),
        ("price", Arc::new(StringArray::from(vec!["$5", "$7", "NA", "$5"]))),
        ("ward", Arc::new(ward)),
        ("sick", Arc::new(BooleanArray::from(vec![Some(false), Some(true), Some(false), None]))),
    ])
    .unwrap()
}

#[test]
fn batches_give_the_same_table_as_their_csv() {
    let batches = [frame().slice(0, 1), frame().slice(1, 0), frame().slice(1, 3)];
    let timed =
        ReadOptions { time: Some("day".into()), missing: vec!["47".into()], ..Default::default() };
    for (options, role) in [(ReadOptions::default(), Role::Aside(Aside::Date)), (timed, Role::Time)]
    {
        let (data, csv) =
            (Dataset::from_arrow(&batches, &options).unwrap(), read(CSV, &options).unwrap());
        assert_eq!((data.table(), data.reading()), (csv.table(), csv.reading()));
        assert_eq!(data.columns()[0].role, role);
        assert_eq!(data.table().times(), options.time.as_ref().map(|_| &[2.0, 1.0, 4.0][..]));

        let model = Untrained::on(&csv);
        let rows = Unlabelled::from_arrow(&[frame().slice(0, 3)], &model, &ReadOptions::default())
            .unwrap();
        assert_eq!(rows.columns(), csv.table().columns());
        assert_eq!(
            Dataset::from_arrow_for(&batches, &model, &options).unwrap().table(),
            csv.table()
        );
    }
}

#[test]
fn a_dictionary_of_numbers_is_nominal() {
    let zone = DictionaryArray::new(
        Int8Array::from(vec![1, 0, 1, 0]),
        Arc::new(Int64Array::from(vec![7, 3])),
    );
    let columns = [("zone", Arc::new(zone) as ArrayRef), ("sick", frame().column(5).clone())];
    let data = Dataset::from_arrow(
        &[RecordBatch::try_from_iter(columns).unwrap()],
        &ReadOptions::default(),
    )
    .unwrap();
    assert_eq!(data.table().schema().features[0].categories(), ["3", "7"]);
}

#[test]
fn resampled_rows_keep_their_types_where_they_can() {
    let data = Dataset::from_arrow(&[frame()], &ReadOptions::default()).unwrap();
    let with_age = |age: f64| {
        let made = [age, 0.5, 6.5].map(|value| Column::Numeric(vec![value])).into_iter();
        let made = made.chain([Column::Nominal(vec![MISSING])]).collect();
        data.resampled_to_arrow(
            &Changes::adding(data.table(), made, vec![1], Vec::new()).unwrap(),
            false,
        )
        .unwrap()
    };
    let whole = with_age(40.0);
    assert_eq!(whole.slice(0, 4).columns(), frame().columns());
    assert_eq!(whole.column(3).as_string::<i32>().value(4), "$6.5");
    assert!(
        whole.column(0).is_null(4)
            && whole.column(4).is_null(4)
            && whole.column(5).as_boolean().value(4)
    );

    let widened = with_age(40.5);
    assert_eq!(widened.column(2).data_type(), &DataType::Float32);
    assert_eq!(
        widened.column(1).as_primitive::<Float64Type>().values(),
        &[31.0, 47.0, 31.0, 52.0, 40.5]
    );
}
