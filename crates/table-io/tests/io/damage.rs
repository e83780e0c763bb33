//! A damaged file gives a table or an error of one line, and never a panic.

use nominal_core::Changes;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use table_io::{Dataset, ReadOptions, Unlabelled};

use crate::{Untrained, read, scratch, seeded};

const CSV: &str = "Title\r\n\r\nid;size;\"no;te\";class;_origin\r\n1;1,5;\"a\"\"b\";yes;real\r\n\
                   2;NA;né;no;real\r\n3;2,25;né;;real\r\n4;7;\"a\nb\";no;synthetic\r\n";
const ARFF: &str = "% é\n@relation r\n@attribute 'a b' {x, 'y\\'s'}\n@attribute n real [0, 9]\n\
                    @attribute d date \"yyyy\"\n@attribute c {no,yes}\n@outputs c\n@data\n\
                    x,1.5,2020,no\n{0 'y\\'s', 3 yes}, {2}\n?,?,?,yes % é\n";

/// Where to cut, how many bytes, and what to put there.
type Edit = (Index, usize, &'static [u8]);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let pieces: Vec<&[u8]> = vec![
        b"",
        b"\"",
        b"'",
        b",",
        b";",
        b"\n",
        b"\r",
        b"{",
        b"}",
        b"\\",
        b"%",
        b" ",
        b"?",
        b"\0",
        b"\xff",
        b"1e999",
        b"-",
        b"99999999999999999999",
        b"@data\n",
        b"\xef\xbb\xbf",
    ];
    vec((any::<Index>(), 0..6usize, select(pieces)), 1..5)
}

fn check(original: &str, edits: &[Edit]) {
    let mut bytes = original.as_bytes().to_vec();
    for (at, length, piece) in edits {
        let at = at.index(bytes.len());
        bytes.splice(at..bytes.len().min(at + length), piece.iter().copied());
    }
    let ((_folder, path), options) = (scratch("damaged"), ReadOptions::default());
    std::fs::write(&path, bytes).unwrap();
    let model = Untrained::on(&read(original, &options).unwrap());
    let mut errors = Vec::from_iter(Unlabelled::read(&path, &model, &options).err());
    match Dataset::read(&path, &options) {
        Err(error) => errors.push(error),
        Ok(dataset) => {
            let all = Changes::keeping(dataset.table(), |_| true, Vec::new());
            dataset.write_resampled(&all, true, Some(&path.with_extension("tsv"))).unwrap();
            errors.extend(
                dataset.write_resampled(&all, true, Some(&path.with_extension("arff"))).err(),
            );
        }
    }
    for message in errors.iter().map(ToString::to_string) {
        assert!(message.contains("damaged") && !message.contains(char::is_control), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn csv(edits in edits()) {
        check(CSV, &edits);
    }

    #[test]
    fn arff(edits in edits()) {
        check(ARFF, &edits);
    }
}
