//! The list of methods. A new method needs one entry here.

use std::str::FromStr;

use dec::{ClusterClean, Evolve};
use nominal_core::distance::Distance;
use nominal_core::{Error, Result, Schema};
use oversample::{Gap, Oversampler};
use undersample::Undersampler;

use super::method::Method;
use super::spec::{self, Help};
use super::spec::{Entry, Key, Numbers, Values};

/// Adds the entry's step to a chain.
type Build = fn(&Values, &mut Method) -> Result<()>;

const AMOUNT: &[Key] = &[("beta", "1"), ("percent", ""), ("counts", ""), ("threshold", "0.75")];
const CLASSES: &[Key] = &[("classes", "")];
const DISTANCE: &[Key] = &[("q", "1"), ("scale", "true")];
const NEAR: &[Key] = &[("k", "5")];
const GAP: &[Key] = &[("gap", "row")];
const CROSSOVER: &[Key] = &[("cr", "0.6")];
const CLUSTERS: &[Key] = &[("clusters", "30"), ("similarity", "0.95"), ("max-share", "0.5")];

const METHODS: &[Entry<Build>] = &[
    Entry { name: "none", summary: "the table as it is", keys: &[], build: |_, _| Ok(()) },
    Entry {
        name: "weights",
        summary: "weight rows so that every class counts the same",
        keys: &[],
        build: |_, method| {
            method.weights = true;
            Ok(())
        },
    },
    Entry {
        name: "calibrate",
        summary: "make the scores probabilities, fitted on held-out real rows",
        keys: &[],
        build: |_, method| {
            method.calibrate = true;
            Ok(())
        },
    },
    Entry {
        name: "threshold",
        summary: "move the decision to what is best for the goal; the scores stay",
        keys: &[],
        build: |_, method| {
            method.threshold = true;
            Ok(())
        },
    },
    Entry {
        name: "random-over",
        summary: "copy rare rows evenly",
        keys: &[AMOUNT],
        build: |values, method| grow(Oversampler::random(), values, method),
    },
    Entry {
        name: "smote-n",
        summary: "the vote of each rare row and its neighbours in its class",
        keys: &[NEAR, AMOUNT, DISTANCE],
        build: |values, method| grow_nominal(Oversampler::smote_n(), "smote", values, method),
    },
    Entry {
        name: "adasyn-n",
        summary: "copy most the rare rows that lie among other classes",
        keys: &[NEAR, AMOUNT, DISTANCE],
        build: |values, method| grow_nominal(Oversampler::adasyn_n(), "adasyn", values, method),
    },
    Entry {
        name: "adasyn-knn",
        summary: "the vote of those rows' neighbours, of any class",
        keys: &[NEAR, AMOUNT, DISTANCE],
        build: |values, method| grow_nominal(Oversampler::adasyn_knn(), "adasyn", values, method),
    },
    Entry {
        name: "smote",
        summary: "rows between each rare row and its neighbours",
        keys: &[NEAR, AMOUNT, GAP, DISTANCE],
        build: |values, method| grow(Oversampler::smote(gap(values)?), values, method),
    },
    Entry {
        name: "adasyn",
        summary: "smote, most from the rare rows that lie among other classes",
        keys: &[NEAR, AMOUNT, GAP, DISTANCE],
        build: |values, method| grow(Oversampler::adasyn(gap(values)?), values, method),
    },
    Entry {
        name: "borderline-smote",
        summary: "smote, only from the rare rows on the border",
        keys: &[NEAR, &[("m", "10")], AMOUNT, GAP, DISTANCE],
        build: |values, method| {
            grow(Oversampler::borderline_smote(gap(values)?, values.get("m")?)?, values, method)
        },
    },
    Entry {
        name: "safe-level-smote",
        summary: "smote, nearer the end that lies among its own class",
        keys: &[NEAR, AMOUNT, GAP, DISTANCE],
        build: |values, method| grow(Oversampler::safe_level_smote(gap(values)?), values, method),
    },
    Entry {
        name: "de",
        summary: "rows by the mutation and crossover of differential evolution",
        keys: &[NEAR, CROSSOVER, AMOUNT, DISTANCE],
        build: evolve,
    },
    Entry {
        name: "cluster-clean",
        summary: "thin out the k-means clusters that hold one class",
        keys: &[CLUSTERS],
        build: clean,
    },
    Entry {
        name: "dec",
        summary: "de, then cluster-clean",
        keys: &[NEAR, CROSSOVER, AMOUNT, DISTANCE, CLUSTERS],
        build: |values, method| evolve(values, method).and_then(|()| clean(values, method)),
    },
    Entry {
        name: "random-under",
        summary: "cut every class to the size of the rarest",
        keys: &[&[("counts", "")]],
        build: |values, method| shrink(Undersampler::random(), values, method),
    },
    Entry {
        name: "tomek",
        summary: "remove mutual nearest neighbours of different classes",
        keys: &[CLASSES, DISTANCE],
        build: |values, method| shrink(cleaner(Undersampler::tomek(), method), values, method),
    },
    Entry {
        name: "enn",
        summary: "remove rows that have a neighbour of another class",
        keys: &[&[("k", "3")], CLASSES, DISTANCE],
        build: |values, method| shrink(cleaner(Undersampler::enn(), method), values, method),
    },
    Entry {
        name: "one-sided",
        summary: "remove rows far from the rarest class, then Tomek links",
        keys: &[&[("k", "1")], CLASSES, DISTANCE],
        build: |values, method| shrink(Undersampler::one_sided(), values, method),
    },
    Entry {
        name: "ncr",
        summary: "remove outvoted rows, and those that outvote a rare row",
        keys: &[&[("k", "3")], CLASSES, DISTANCE],
        build: |values, method| shrink(Undersampler::ncr(), values, method),
    },
];

fn gap(values: &Values) -> Result<Gap> {
    values.choice("gap", &[("row", Gap::Row), ("column", Gap::Column)])
}

fn distance(values: &Values) -> Result<Distance> {
    let distance = values.apply("q", Distance::default(), Distance::q)?;
    values.apply("scale", distance, |distance, scale| Ok(distance.scale(scale)))
}

fn grow(sampler: Oversampler, values: &Values, method: &mut Method) -> Result<()> {
    for (a, b) in [("beta", "percent"), ("beta", "counts"), ("percent", "counts")] {
        values.refuse_both(a, b)?;
    }
    let sampler = values.apply("counts", sampler, |s, Numbers(counts)| Ok(s.counts(counts)))?;
    let sampler = values.apply("k", sampler, Oversampler::k)?;
    let sampler = values.apply("beta", sampler, Oversampler::beta)?;
    let sampler = values.apply("percent", sampler, Oversampler::percent)?;
    let sampler = values.apply("threshold", sampler, Oversampler::threshold)?;
    method.grows = true;
    method.push(sampler.distance(distance(values)?))
}

fn grow_nominal(
    sampler: Oversampler,
    counterpart: &'static str,
    values: &Values,
    method: &mut Method,
) -> Result<()> {
    method.numeric_counterpart = Some(counterpart);
    grow(sampler, values, method)
}

fn evolve(values: &Values, method: &mut Method) -> Result<()> {
    grow(Oversampler::even(values.apply("cr", Evolve::default(), Evolve::cr)?), values, method)
}

fn clean(values: &Values, method: &mut Method) -> Result<()> {
    let sampler = values.apply("clusters", ClusterClean::default(), ClusterClean::clusters)?;
    let sampler = values.apply("similarity", sampler, ClusterClean::similarity)?;
    method.push(values.apply("max-share", sampler, ClusterClean::max_share)?)
}

/// After an oversampler no class is rare any more, so none is spared.
fn cleaner(sampler: Undersampler, method: &Method) -> Undersampler {
    if method.grows { sampler.every_class() } else { sampler }
}

fn shrink(sampler: Undersampler, values: &Values, method: &mut Method) -> Result<()> {
    let sampler = values.apply("counts", sampler, |s, Numbers(counts)| s.counts(counts))?;
    let sampler = values.apply("classes", sampler, |s, Numbers(classes)| Ok(s.classes(classes)))?;
    method.push(values.apply("k", sampler, Undersampler::k)?.distance(distance(values)?))
}

impl Method {
    /// The methods that are worth trying on a table with these columns.
    pub fn usual(schema: &Schema) -> Vec<Method> {
        let synthetic = if schema.is_nominal() {
            ["smote-n", "adasyn-n", "adasyn-knn"]
        } else {
            ["smote", "adasyn", "dec"]
        };
        let names = ["none", "weights", "threshold", "random-over", "random-under"]
            .iter()
            .chain(&synthetic);
        names.map(|name| name.parse().expect("these names are listed")).collect()
    }

    /// Parses a list such as `smote,adasyn-n:k=3,5,7`, which is four methods.
    pub fn list(text: &str) -> Result<Vec<Method>> {
        super::list::expand(text, &Method::help())?.iter().map(|name| name.parse()).collect()
    }

    /// Every method that has a name.
    pub fn help() -> Vec<Help> {
        METHODS.iter().map(spec::Entry::help).collect()
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Method> {
        let mut method = Method::none().named(text.trim());
        for step in steps(text) {
            let (entry, values) = spec::parse("method", step, METHODS)?;
            (entry.build)(&values, &mut method)?;
        }
        Ok(method)
    }
}

/// Splits a chain into its steps.
fn steps(text: &str) -> impl Iterator<Item = &str> {
    let pluses = text.match_indices('+').map(|(at, _)| at);
    let ends = pluses.filter(|&at| spec::is_joint(text, at)).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}
