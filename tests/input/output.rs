//! What `resample` writes, and what it leaves alone.

use crate::{CLEAN, Folder, contents, names, says};

#[test]
fn a_csv_keeps_its_dialect_and_every_cell() {
    let table = "Day;rain;sky;play\nD1; 0,50 ;\"Grey\";no\nD2;1e1;grey;no\nD3;4;Grey;no\nD4;7;blue;\nD5;NA;blue;yes\n";
    let folder = Folder::with(table);
    let run = folder.ok("resample t.csv --method random-over");
    assert_eq!(run.out, format!("{table};NA;blue;yes\n;NA;blue;yes\n"));
    says(&run.err, &["\"Day\"", "1 row without a class"]);

    let folder = Folder::with(CLEAN.replace(',', ";").replace('.', ","));
    let out = folder.ok("resample t.csv --method smote:k=1").out;
    assert!(!out.contains('.') && out.lines().skip(9).any(|row| row.contains(',')), "{out}");
}

#[test]
fn the_extension_chooses_the_format() {
    let folder = Folder::with(CLEAN);
    for name in ["out.csv", "out.tsv", "out.arff", "out.xlsx", "out.arff.gz"] {
        folder.ok(&format!("resample t.csv --method smote:k=1 -o {name}"));
        assert_eq!(contents(&folder.inspect(name)), contents(&folder.inspect("out.csv")), "{name}");
    }
    assert_eq!(folder.read("out.tsv"), folder.read("out.csv").replace(',', "\t"));
    assert!(folder.read("out.arff").starts_with("@relation out\n"));
    folder.ok("resample out.tsv --method random-over -o back.csv");
    assert_eq!(folder.read("back.csv"), folder.read("out.csv"));
    folder.run("resample t.csv --method random-over -o out.xls").fails(1, &[".xlsx"]);
}

#[test]
fn awkward_categories_survive_resampling_models_and_arff() {
    let categories = ["a, b", "it's 50% {x}\\", "say \"hi\"", "two\nlines"];
    let row = |at: usize| {
        format!(
            "\"{}\",{}\n",
            categories[at].replace('"', "\"\""),
            ["no", "no", "no", "\"y,es\""][at]
        )
    };
    let folder = Folder::with(format!(
        "\"the, kind\",class\n{}",
        (0..4).map(row).collect::<String>().repeat(3)
    ));
    folder.ok("resample t.csv --method smote-n:k=2 -o a.arff");
    folder.ok("resample a.arff --method random-over -o b.csv");
    assert_eq!(names(&folder.inspect("b.csv")["columns"][0]["categories"]), categories);
    folder.ok("train a.arff --model c45 -o model.json");
    let run = folder.ok("predict model.json t.csv");
    says(&run.out, &["\"two\nlines\",\"y,es\",\"y,es\",0,1\n", "\"say \"\"hi\"\"\",no,no,1,0\n"]);
    assert!(!run.err.contains("unseen"));
}

#[test]
fn indonesian_and_vietnamese_stay_as_written() {
    let table = "\u{feff}thời tiết;curah hujan;kết quả\nnắng;sedikit;có\nmưa;tak’ tentu;không\nmưa;sedikit;không\nmưa;sedikit;không\n";
    let folder = Folder::with(table);
    folder.ok("resample t.csv --method random-over -o out.csv");
    assert_eq!(folder.read("out.csv"), format!("{table}nắng;sedikit;có\nnắng;sedikit;có\n"));
    folder.ok("resample t.csv --method random-over -o out.arff");
    folder.ok("train out.arff --model c45 -o model.json");
    says(&folder.ok("show model.json").out, &["thời tiết = nắng: có"]);
}

#[test]
fn provenance_is_never_learned_from_and_stays_right() {
    let folder = Folder::with(CLEAN);
    folder.ok("resample t.csv --method random-over --provenance -o once.csv");
    let summary = folder.inspect("once.csv");
    assert_eq!((&summary["target"], &summary["synthetic_rows"]), (&"play".into(), &4.into()));
    assert_eq!([3, 4].map(|at| summary["columns"][at]["type"].clone()), ["set_aside", "set_aside"]);
    folder.run("inspect once.csv --target _origin").fails(2, &["provenance"]);
    says(&folder.ok("compare once.csv --model c45 --method none --folds 2").err, &["synthetic"]);

    // Without two of the synthetic rows, so that there are rows to add again.
    let short: String = folder.read("once.csv").split_inclusive('\n').take(11).collect();
    folder.write("short.csv", &short);
    for flag in ["", "--provenance"] {
        let out = folder.ok(&format!("resample short.csv --method random-over {flag}")).out;
        let added: Vec<&str> = out.strip_prefix(&short).unwrap().lines().collect();
        assert_eq!(added.len(), 2);
        assert!(
            added
                .iter()
                .all(|row| ["cloudy,12,yes,synthetic,3", "cloudy,8,yes,synthetic,6"].contains(row))
        );
    }
}

#[test]
fn a_bad_output_path_is_refused() {
    let folder = Folder::with(CLEAN);
    folder.run("resample t.csv --method random-over -o ./t.csv").fails(2, &["input"]);
    folder.run("train t.csv -o t.csv").fails(2, &["input"]);
    folder.run("resample t.csv --method random-over -o absent/out.csv").fails(1, &["absent"]);
    assert_eq!(folder.read("t.csv"), CLEAN);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file() {
    let folder = Folder::with(format!("{CLEAN}{}", "wet,1.5,no\n".repeat(20_000)));
    let resample = "\"$0\" resample t.csv --method random-over";
    folder.write("out.csv", "old");
    // A limit on the size of files fails the write if its signal is ignored, and kills if not.
    folder
        .shell(&format!("ulimit -f 8; trap '' XFSZ; exec {resample} -o out.csv"))
        .fails(1, &["out.csv"]);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
    assert_eq!(
        folder.shell(&format!("ulimit -f 8; ulimit -c 0; exec {resample} -o out.csv")).code,
        None
    );
    assert_eq!(folder.read("out.csv"), "old");

    folder.shell(&format!("{resample} > /dev/full")).fails(1, &["No space left"]);
    let closed = folder.shell(&format!("{resample} --quiet | head -n 1"));
    assert_eq!((&*closed.out, &*closed.err), ("outlook,rain,play\n", ""));
}

#[test]
fn a_name_that_promises_another_kind_of_file_is_refused_before_the_work() {
    let folder = Folder::with(CLEAN);
    folder.run("compare absent.csv --report x.docx").fails(2, &["x.docx", ".html"]);
    folder.run("resample absent.csv --method random-over -o x.ods").fails(1, &["x.ods", ".xlsx"]);
}

#[cfg(target_os = "linux")]
#[test]
fn redirections_and_links_are_respected() {
    let (folder, resample) = (Folder::with(CLEAN), "\"$0\" resample --quiet --method random-under");
    folder.shell(&format!("{resample} - -o t.csv < t.csv")).fails(2, &["input"]);
    assert_eq!(folder.read("t.csv"), CLEAN);

    let rows = folder.shell(&format!("{resample} t.csv")).out;
    folder.shell(&format!("{{ echo before; {resample} t.csv -o log; echo after; }} > log"));
    assert_eq!(folder.read("log"), format!("before\n{rows}after\n"));
    folder.shell(&format!("ln -s new.csv link.csv; {resample} t.csv -o link.csv"));
    assert!(folder.path("link.csv").is_symlink() && folder.read("new.csv") == rows);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_written_is_found_before_the_input_is_read() {
    // Not even the administrator can make a file there.
    let run = Folder::with("").run("train absent.csv -o /sys/model.json");
    run.fails(1, &["/sys/model.json"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_removes_the_half_written_file() {
    let folder = Folder::with(format!("{CLEAN}{}", "wet,1.5,no\n".repeat(200_000)));
    for signal in ["INT", "TERM"] {
        let run = folder.shell(&format!(
            "\"$0\" resample t.csv --method random-over -o out.xlsx & job=$!
             is_writing() {{ ls -A | grep -q 'part$'; }}
             until (is_writing && sleep 0.05 && is_writing) || ! kill -0 $job; do sleep 0.01; done
             kill -{signal} $job; wait $job; echo $?; ls -A"
        ));
        assert_eq!(run.out, format!("{}\nt.csv\n", if signal == "INT" { 130 } else { 143 }));
    }
}
