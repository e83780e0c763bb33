//! The page that `compare --report` writes.

use experiments::{Comparison, Experiment, Metric};
use nominal_core::{Copies, Error, Notice, Table};
use report::html::page;
use report::{Failure, Study};

/// Each class sits apart from the others on the first column, but for every seventh row.
fn table(column: &str, classes: &[(impl AsRef<str>, usize)]) -> Table {
    let labels = classes.iter().enumerate().flat_map(|(at, class)| vec![at; class.1]);
    let labels: Vec<usize> = labels.collect();
    let place = |(row, &class): (usize, &usize)| {
        (if row % 7 == 0 { 0 } else { class }) as f64 + (row * 13 % 29) as f64 / 20.0
    };
    Table::builder()
        .numeric(column, labels.iter().enumerate().map(place))
        .target("class", labels.iter().map(|&class| classes[class].0.as_ref()))
        .unwrap()
        .with_copies(Copies::Free)
}

fn two_classes() -> Table {
    table("x", &[("usual", 90), ("rare", 30)])
}

fn experiment(methods: &[&str]) -> Experiment {
    let methods = methods.iter().map(|method| method.parse().unwrap()).collect();
    let experiment = Experiment::default().methods(methods).models(vec!["c45".parse().unwrap()]);
    experiment.folds(3).unwrap().repeats(2).unwrap()
}

fn run(experiment: &Experiment, table: &Table) -> Comparison {
    experiment.run("data.csv", table).unwrap()
}

fn study(comparisons: Vec<Comparison>) -> Study {
    let mut study = Study::new(comparisons);
    study.command = Some("evenhand compare data.csv --report out.html".into());
    (study.train_options, study.version) = (Some(Vec::new()), "9.8.7".into());
    study
}

fn failing(mut study: Study, data: &str, error: &str) -> Study {
    study.failures.push(Failure { data: data.into(), error: error.into() });
    study
}

/// Each stretch that follows a `start` and runs to the next `end`.
fn between<'a>(html: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    html.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// What a reader sees, with a space after each cell.
fn text(html: &str) -> String {
    let html = format!(">{html}").replace("</td>", " ").replace("</th>", " ");
    let text: String = html.split('<').map(|part| part.split_once('>').unwrap().1).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

fn section<'a>(html: &'a str, title: &str) -> &'a str {
    between(html, &format!("<h2>{title}"), "</section>")[0]
}

fn percentages(html: &str, start: &str) -> Vec<f64> {
    between(html, start, "%").iter().map(|number| number.parse().unwrap()).collect()
}

#[test]
fn the_page_tells_the_results_in_order() {
    let mut comparison = run(&experiment(&["smote"]).before_split(true), &two_classes());
    comparison.notices.push(Notice::new("test", "A warning."));
    comparison.outcomes[1].notices.push(Notice::new("test", "A notice."));
    let seen = text(&page(&study(vec![comparison.clone()])));

    let [_, honest, leaky] = &comparison.outcomes[..] else { panic!("three outcomes") };
    let (accuracy, change) = (honest.metrics[&Metric::Accuracy], honest.difference.unwrap());
    let (mean, inflated) = (accuracy.mean.unwrap(), leaky.mean(Metric::Accuracy).unwrap());
    let usual = comparison.classes.iter().position(|class| class == "usual").unwrap();
    let mut rest = &*seen;
    for expected in [
        &study(vec![comparison.clone()]).verdict(),
        "evenhand train data.csv",
        "A warning.",
        "smote: A notice.",
        "usual 90 75.0%  rare (positive class) 30 25.0%",
        &format!("{:+.3} {:+.3} to {:+.3}", change.mean, change.low, change.high),
        &format!("smote {mean:.3} {:.3} to {:.3}", accuracy.low.unwrap(), accuracy.high.unwrap()),
        "flag no one 0.750",
        &format!("smote {:.3}", honest.per_class[usual].precision.unwrap()),
        &format!("smoteROC AUC {:.3}", honest.mean(Metric::RocAuc).unwrap()),
        &format!("smotePR AUC {:.3}", honest.mean(Metric::PrAuc).unwrap()),
        &format!("smotelog loss {:.3}", honest.mean(Metric::LogLoss).unwrap()),
        "Confusion matrices",
        "before-split (inflated)",
        &format!("smote accuracy {mean:.3} {inflated:.3} {:+.3}", inflated - mean),
        "intervals are not corrected",
        "evenhand 9.8.7, with seed 1",
        "evenhand compare data.csv --report out.html",
    ] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("{expected} in {rest}")).1;
    }
}

#[test]
fn names_stay_text_and_nothing_is_fetched() {
    const NAME: &str = "\"><script>";
    let table = table(NAME, &[("</style><img src=x>", 40), (NAME, 12)]);
    let mut comparison = experiment(&["smote", "enn"]).run(NAME, &table).unwrap();
    comparison.notices.push(Notice::new("test", format!("Column {NAME} gives the class away.")));
    comparison.outcomes[1].method = NAME.into();
    comparison.outcomes[1].notices =
        (0..9).map(|at| Notice::new("test", format!("{at} {NAME}"))).collect();
    comparison.outcomes[2].error = Some(Error::Unsupported(NAME.into()));
    let mut several = failing(study(vec![comparison.clone(); 2]), NAME, NAME);
    several.command = Some(NAME.into());
    for file in several.export().into_iter().filter(|file| file.name.ends_with(".svg")) {
        assert!(!String::from_utf8(file.bytes).unwrap().contains("<script"), "{}", file.name);
    }

    for html in [page(&study(vec![comparison])), page(&several)] {
        assert!(text(&html).contains(&format!("{NAME} (positive class)")));
        assert!(text(&html).contains(&format!("Column {NAME} gives")));
        assert_eq!(html.matches("</style>").count(), 1);
        for banned in ["<script", "<img", "<link", "url(", "@import", "://"] {
            assert!(!html.contains(banned), "{banned}");
        }
        assert!(between(&html, "<", ">").iter().all(|tag| !tag.contains("src=")));
        for link in between(&html, "href=\"", "\"") {
            assert!(html.contains(&format!("id=\"{}\"", link.strip_prefix('#').unwrap())));
        }
    }
}

#[test]
fn an_interval_is_drawn_to_the_scale_of_its_axis() {
    let mut comparison = run(&experiment(&["smote"]), &two_classes());
    let mut drawn = |[low, mean, high]: [f64; 3]| {
        let change = comparison.outcomes[1].difference.as_mut().unwrap();
        (change.low, change.mean, change.high) = (low, mean, high);
        let html = page(&study(vec![comparison.clone()]));
        let chart = section(&html, "Change in");
        let line = between(chart, "class=\"interval\"", "</svg>")[0];
        let places = [(chart, "zero\" x1=\""), (line, "x1=\""), (line, "cx=\""), (line, "x2=\"")];
        let labels: Vec<String> = between(chart, "<text", "</text>")
            .iter()
            .map(|label| label.split_once('>').unwrap().1.into())
            .collect();
        (labels.join(" "), places.map(|(html, start)| percentages(html, start)[0]))
    };
    let expected = |labels: &str, places: [f64; 4]| (labels.to_owned(), places);
    assert_eq!(
        drawn([-0.02, 0.05, 0.12]),
        expected("-0.05 0 +0.05 +0.10 +0.15", [25.0, 15.0, 50.0, 85.0])
    );
    assert_eq!(drawn([-7.0, -5.0, -3.0]), expected("-8 -6 -4 -2 0", [100.0, 12.5, 37.5, 62.5]));
    assert_eq!(drawn([0.0; 3]), expected("-0.001 0 +0.001", [50.0; 4]));
}

#[test]
fn a_curve_is_drawn_over_doing_nothing_with_the_line_of_chance() {
    let mut comparison = run(&experiment(&["smote"]), &two_classes());
    for (outcome, height) in comparison.outcomes.iter_mut().zip([0.2, 0.8]) {
        let curves = outcome.curves.as_mut().unwrap();
        curves.roc.fill(height);
        curves.precision.fill(height / 2.0);
    }
    let html = page(&study(vec![comparison]));
    // The panel's side is 150, and its top left is at 46, 8.
    let ends = |title, class| {
        let start = format!("<g class=\"{class}\"");
        let points: Vec<_> =
            between(between(section(&html, title), &start, "</g>")[1], "points=\"", "\"")[0]
                .split(' ')
                .collect();
        [points[0], points[points.len() - 1]]
    };
    assert_eq!(ends("ROC", "curve"), ["46.0,158.0", "196.0,38.0"]);
    assert_eq!(ends("ROC", "nothing"), ["46.0,158.0", "196.0,128.0"]);
    assert_eq!(ends("ROC", "chance"), ["46.0,158.0", "196.0,8.0"]);
    assert_eq!(ends("Precision", "curve"), ["46.0,98.0", "196.0,98.0"]);
    assert_eq!(ends("Precision", "chance"), ["46.0,120.5", "196.0,120.5"]);
}

#[test]
fn a_matrix_has_the_true_classes_in_its_rows() {
    let mut comparison = run(&experiment(&["smote"]), &two_classes());
    let rare = comparison.classes.iter().position(|class| class == "rare").unwrap();
    let confusion = &mut comparison.outcomes[0].confusion;
    (confusion[1 - rare][1 - rare], confusion[1 - rare][rare]) = (171, 9);
    (confusion[rare][1 - rare], confusion[rare][rare]) = (45, 15);
    let seen = text(&page(&study(vec![comparison])));
    assert!(seen.contains("none usual rare recall usual 171 9 95.0% rare 45 15 25.0%"), "{seen}");
}

#[test]
fn undefined_figures_are_shown_as_undefined() {
    let table = Table::builder()
        .numeric("x", [1.0; 30])
        .target("class", (0..30).map(|row| if row < 3 { "दुर्लभ" } else { "usual" }))
        .unwrap();
    let study = study(vec![run(&experiment(&["weights"]).repeats(1).unwrap(), &table)]);
    let html = page(&study);
    let metrics = text(section(&html, "Metrics"));
    assert!(metrics.contains("none 0.500 ") && metrics.contains(" undef. "), "{metrics}");
    assert!(!html.contains("NaN"));
    for seen in [text(&html), study.text()] {
        assert!(seen.contains("The positive class is \"दुर्लभ\", with 3 rows (10.0%)."));
    }
}

#[test]
fn failures_have_their_causes_and_the_other_results_are_kept() {
    let whole = run(&experiment(&["smote", "enn"]), &two_classes());
    let mut broken = whole.clone();
    broken.outcomes[1].error = Some(Error::Unsupported("too few rows".into()));
    let several = failing(study(vec![broken, whole]), "b.csv", "b.csv: it is empty");
    let html = page(&several);

    let failed = text(section(&html, "Failed"));
    assert_eq!(failed, "b.csv: it is emptydata.csv: smote with c45 failed: too few rows");
    let metrics = text(section(&html, "Metrics"));
    assert!(metrics.contains("enn") && !metrics.contains("smote"));
    let (ranking, seen) = (&several.rankings[0], text(&html));
    let enn = &ranking.ranks[2];
    assert!(seen.contains(&several.verdict()));
    assert!(seen.contains(&format!("enn {:.2} {}", enn.mean_rank, enn.wins)));
    assert!(page(&failing(study(Vec::new()), "b.csv", "it is empty")).contains("it is empty"));
}

#[test]
fn many_classes_leave_the_page_small() {
    let with_classes = |count: usize| {
        let classes: Vec<_> = (0..count).map(|at| (format!("c{at}"), 6)).collect();
        let experiment = experiment(&["weights"]).positive(Some(format!("c{}", count / 2)));
        page(&study(vec![run(&experiment, &table("x", &classes))]))
    };
    let html = with_classes(26);
    let full = between(&html, "none, every class", "</table>")[0];
    assert_eq!(full.matches("<td class=").count(), 26 * 26);

    let html = with_classes(300);
    assert!(html.len() < 80_000, "{}", html.len());
    let classes = text(section(&html, "Classes"));
    assert!(classes.contains("c150 (positive class) 6 "));
    assert!(classes.contains("269 other classes of middling size 1614 "), "{classes}");
    // Each of the two matrices counts every row once in each repeat.
    let cells = between(section(&html, "Confusion"), "<td class=", "</td>");
    let counts = cells.iter().map(|cell| cell.split_once('>').unwrap().1.parse::<usize>().unwrap());
    assert_eq!((cells.len(), counts.sum::<usize>()), (2 * 4, 2 * 1800 * 2));
}
