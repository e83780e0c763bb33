//! What the synthetic rows add.

use nominal_core::{Origin, Resampled};
use pipeline::Audit;

use crate::{dataset, resample, table};

#[test]
fn the_audit_counts_a_worked_case() {
    let real = "1,x,rare  2,?,rare  2,?,usual  3,y,usual  4,y,usual  5,x,other";
    // Two repeat their source; one equals rows of two classes; one equals a usual row; and the
    // last three are new, with the same cells in two classes.
    let made = "1,x,rare 1,x,rare  2,?,rare  3,y,rare  9,x,rare 9,x,rare 9,x,other";
    let whole = table(&format!("{real} {made}"));
    let sources = [0, 0, 1, 1, 0, 1, 5].map(Origin::Synthetic);
    let origins: Vec<Origin> = (0..6).map(Origin::Real).chain(sources).collect();
    // Real rows count even where a later step has removed them.
    for removed in [&[][..], &[0, 3]] {
        let kept = whole.rows_where(|row| !removed.contains(&row));
        let origins = kept.iter().map(|&row| origins[row as usize]).collect();
        let resampled = Resampled { table: whole.select(&kept), origins, notices: Vec::new() };
        let audit = Audit::of(&table(real), &resampled.changes()).unwrap();
        let Audit { synthetic, distinct, repeat_real_row, equal_other_class, .. } = audit;
        assert_eq!([synthetic, distinct, repeat_real_row, equal_other_class], [7, 5, 3, 2]);
        assert!(audit.warning().unwrap().text.starts_with("29% of the new rows"));
    }
}

#[test]
fn rows_that_contradict_none_get_no_warning() {
    let table = dataset("car");
    let audit = |method| Audit::of(&table, &resample(method, &table).changes()).unwrap();
    assert_eq!(audit("random-under"), Audit::default());
    // All 1,728 rows differ, and 518 of them are copied to bring three classes to 1,210.
    let copies = audit("random-over");
    assert_eq!([copies.synthetic, copies.distinct, copies.repeat_real_row], [3112, 518, 3112]);
    assert_eq!(copies.warning(), None);
}
