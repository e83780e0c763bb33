//! Files that are read for a model, and its predictions.

use nominal_core::{Column, MISSING, Model};
use table_io::{Cause, Dataset, ReadOptions, Role, Unlabelled};

use crate::{Untrained, read, scratch};

fn model() -> Untrained {
    let options = ReadOptions { missing: vec!["-999".into()], ..Default::default() };
    Untrained::on(&read("x,site,class\n5,a,no\n-999,b,yes\n7,a,maybe\n", &options).unwrap())
}

#[test]
fn labelled_rows_are_read_in_the_models_codes() {
    let ((_folder, path), model) = (scratch("new.csv"), model());
    std::fs::write(&path, "Class,note,site,x\nYES,1,b,-999\n,2,b,1\nyes,3,c,2\n").unwrap();
    let grouped = ReadOptions { group: Some("site".into()), ..Default::default() };
    let data = Dataset::read_for(&path, &model, &grouped).unwrap();
    let table = data.table();
    assert_eq!(
        (&**table.schema(), table.labels(), table.groups()),
        (model.schema(), &[2, 2][..], Some(&[0, 1][..]))
    );
    assert_eq!(
        table.columns(),
        [Column::Numeric(vec![f64::NAN, 2.0]), Column::Nominal(vec![1, MISSING])]
    );
    let roles: Vec<Role> = data.columns().iter().map(|column| column.role).collect();
    assert_eq!(roles, [Role::Target, Role::Ignored, Role::Feature(1), Role::Feature(0)]);

    for (text, setting) in [("x,site,class\n1,a,never\n", "missing"), ("x,site\n1,a\n", "target")] {
        std::fs::write(&path, text).unwrap();
        let error = Dataset::read_for(&path, &model, &ReadOptions::default()).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::Data(_)) && error.remedies()[0].setting == setting,
            "{error}"
        );
    }
}

#[test]
fn chosen_rows_are_written_in_order_with_reasons_that_are_no_formulas() {
    let ((_folder, path), model) = (scratch("new.csv"), model());
    std::fs::write(&path, "x,site,reason_2\n1,a,=A1\n2,b,\n3,a,\n").unwrap();
    let rows = Unlabelled::read(&path, &model, &ReadOptions::default()).unwrap();
    let scores = nominal_core::Scores::new(3, vec![1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.5, 0.5]);
    let reasons =
        [["=x is 3", "x, 1"], ["", "-site"]].map(|texts| texts.map(String::from).to_vec());
    let out = path.with_extension("out.csv");
    rows.write_predictions(&scores, &[0, 1, 2], Some(&[2, 0]), &reasons, Some(&out)).unwrap();
    assert_eq!(
        std::fs::read_to_string(&out).unwrap(),
        "x,site,reason_2,predicted,score_maybe,score_no,score_yes,reason_1_2,reason_2_2\n\
         3,a,,yes,0,0.5,0.5,'=x is 3,\n1,a,=A1,maybe,1,0,0,\"x, 1\",'-site\n"
    );
    assert!(rows.write_predictions(&scores, &[0, 1, 2], Some(&[3]), &[], Some(&out)).is_err());
}

#[test]
fn an_error_keeps_its_cause() {
    let error = Dataset::read(&scratch("absent.csv").1, &ReadOptions::default()).unwrap_err();
    assert!(
        matches!(error.cause(), Cause::Io(cause) if cause.kind() == std::io::ErrorKind::NotFound)
    );
}
