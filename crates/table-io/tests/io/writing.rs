//! What goes into a resampled file, and what a failed write leaves behind.

use std::fs;

use nominal_core::{Changes, Column, MISSING};
use table_io::{ReadOptions, write_file};

use crate::{read, scratch};

#[test]
fn synthetic_rows_are_spelled_like_the_file() {
    let text = "id;site;note;size;kind;class\n\
                1;north;x;1,50;\"a;b\";yes\n2;south;y;NA;?;no\n3;south;z;9;c;\n\
                4; north ;x;2;c;no\n";
    let options = ReadOptions {
        group: Some("site".into()),
        ignore: vec!["note".into()],
        ..Default::default()
    };
    let dataset = read(text, &options).unwrap();
    assert_eq!(dataset.table().groups(), Some(&[0, 1, 0][..]));
    assert_eq!([0, 1, 2].map(|row| dataset.data_row(row)), [1, 2, 4]);

    let sizes = Column::Numeric(vec![0.25, 0.25, 0.25, 3.0, f64::NAN]);
    let made = vec![sizes, Column::Nominal(vec![0, 0, 0, 1, MISSING])];
    let resampled =
        Changes::adding(dataset.table(), made, vec![0, 0, 2, 2, 1], Vec::new()).unwrap();
    let (_folder, out) = scratch("out.csv");
    dataset.write_resampled(&resampled, true, Some(&out)).unwrap();
    assert_eq!(
        fs::read_to_string(out).unwrap(),
        "id;site;note;size;kind;class;_origin;_source_row\n\
         1;north;x;1,50;\"a;b\";yes;real;1\n\
         2;south;y;NA;?;no;real;2\n\
         3;south;z;9;c;;real;3\n\
         4; north ;x;2;c;no;real;4\n\
         ;north;;0,25;\"a;b\";yes;synthetic;1\n\
         ;north;;0,25;\"a;b\";yes;synthetic;1\n\
         ; north ;;0,25;\"a;b\";no;synthetic;4\n\
         ; north ;;3;c;no;synthetic;4\n\
         ;south;;NA;?;no;synthetic;2\n"
    );
}

#[test]
fn a_row_without_a_class_outlives_undersampling() {
    let dataset = read("x,class\n5,a\n7,?\n5,b\n8,a\n", &ReadOptions::default()).unwrap();
    let resampled = Changes::keeping(dataset.table(), |row| row > 0, Vec::new());
    let (_folder, out) = scratch("out.csv");
    dataset.write_resampled(&resampled, false, Some(&out)).unwrap();
    assert_eq!(fs::read_to_string(out).unwrap(), "x,class\n7,?\n5,b\n8,a\n");
}

#[test]
fn the_old_file_stays_until_the_new_one_is_whole() {
    let (folder, path) = scratch("out.csv");
    fs::write(&path, "old").unwrap();
    let failed = write_file(Some(&path), |out| {
        out.write_all(&[b'x'; 1 << 20])?;
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        Err(std::io::ErrorKind::StorageFull.into())
    });
    assert!(failed.unwrap_err().to_string().contains("out.csv"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_as_after_a_plain_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, plain) = scratch("plain");
    let (new, link) = (folder.path().join("new"), folder.path().join("link"));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode();
    fs::write(&plain, "").unwrap();
    write_file(Some(&new), |_| Ok(())).unwrap();
    assert_eq!(mode(&new), mode(&plain));

    fs::set_permissions(&plain, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&plain, &link).unwrap();
    write_file(Some(&link), |out| out.write_all(b"text")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (fs::read_to_string(&plain).unwrap().as_str(), mode(&plain) & 0o777),
        ("text", 0o600)
    );
}
