//! What the options ask of each column.

use crate::read::{Declared, Plan, Source};
use crate::spelling::{folded, trim};
use crate::{Case, Error, ReadOptions, Result};
use nominal_core::text::{listed, quoted};

/// The column that says whether a row is `real` or `synthetic`.
pub(crate) const ORIGIN: &str = "_origin";
/// The column that says which data row a row is, or grew from.
pub(crate) const SOURCE_ROW: &str = "_source_row";

/// The type that the options give a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wish {
    Guess,
    Nominal,
    /// From `--nominal all`, which still sets identifiers aside.
    NominalIfFeature,
    Numeric,
}

/// The part that the options give a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Feature(Wish),
    Target { is_vouched: bool },
    Group,
    Ignored,
    Origin,
    SourceRow,
}

impl Request {
    pub(crate) fn plan(self, source: &Source, column: usize) -> Plan {
        let is_text = matches!(source.declared(column), Some(Declared::Text | Declared::Date(_)));
        match self {
            Request::Ignored | Request::SourceRow => Plan::Skip,
            Request::Feature(Wish::Guess | Wish::NominalIfFeature) if is_text => Plan::Skip,
            Request::Feature(Wish::Numeric) => Plan::Numbers,
            Request::Feature(Wish::Guess) if source.looks_numeric[column] => Plan::Numbers,
            _ => Plan::Words,
        }
    }
}

/// The positions of `wanted` in `names`: its exact match, or else all that differ only in case.
pub(crate) fn find_name(names: &[String], wanted: &str) -> Vec<usize> {
    if let Some(exact) = names.iter().position(|name| name == wanted) {
        return vec![exact];
    }
    let key = folded(trim(wanted), Case::Merge);
    (0..names.len()).filter(|&at| folded(trim(&names[at]), Case::Merge) == key).collect()
}

fn column(names: &[String], wanted: &str, flag: &str) -> Result<usize> {
    let named = format!("{flag} names {}", quoted(wanted));
    match find_name(names, wanted)[..] {
        [column] => Ok(column),
        [] => {
            let likeness =
                |name: &&String| strsim::jaro(&name.to_lowercase(), &wanted.to_lowercase());
            let nearest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let remedy = match nearest.filter(|name| likeness(name) > 0.8) {
                Some(name) => format!("did you mean {}?", quoted(name)),
                None => format!("the columns are {}", listed(names.iter().map(String::as_str))),
            };
            Err(Error::usage(format!("{named}, but there is no such column")).advise(remedy))
        }
        ref several => {
            let several = listed(several.iter().map(|&at| names[at].as_str()));
            Err(Error::usage(format!("{named}, which could be any of {several}"))
                .advise("give the name in its exact case"))
        }
    }
}

/// The columns in a list that was cut at its commas, though a name may hold some of them.
fn columns(names: &[String], mut list: &[String], flag: &str) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    while !list.is_empty() {
        let is_name = |&parts: &usize| !find_name(names, &list[..parts].join(",")).is_empty();
        let parts = (1..=list.len().min(8)).find(is_name).unwrap_or(1);
        found.push(column(names, &list[..parts].join(","), flag)?);
        list = &list[parts..];
    }
    Ok(found)
}

/// A notice if the class was taken by its place, though another column is named like one.
pub(crate) fn doubt_about_target(names: &[String], requests: &[Request]) -> Option<String> {
    let is_so_named = |name: &str| {
        ["class", "label", "target"].iter().any(|word| word.eq_ignore_ascii_case(name))
    };
    let columns = || names.iter().zip(requests);
    let (target, _) = columns().find(|(_, request)| matches!(request, Request::Target { .. }))?;
    let (other, _) = columns()
        .find(|(name, request)| is_so_named(name) && matches!(request, Request::Feature(_)))?;
    let notice = format!(
        "Took the column {} as the class. Pass --target {other} if that is the one.",
        quoted(target)
    );
    (!is_so_named(target)).then_some(notice)
}

pub(crate) fn requests(source: &Source, options: &ReadOptions) -> Result<Vec<Request>> {
    let names = &source.names;
    let (all, nominal): (Vec<String>, Vec<String>) =
        options.nominal.iter().cloned().partition(|name| name.eq_ignore_ascii_case("all"));
    let nominal = columns(names, &nominal, "--nominal")?;
    let one = |name: &Option<String>, flag| {
        name.as_ref().map(|name| column(names, name, flag)).transpose()
    };
    let target = one(&options.target, "--target")?;

    // The option that has claimed each column, and what it asks for.
    let mut claims: Vec<Option<(&str, Request)>> = vec![None; names.len()];
    for (name, request) in [(ORIGIN, Request::Origin), (SOURCE_ROW, Request::SourceRow)] {
        find_name(names, name)
            .iter()
            .take(1)
            .for_each(|&at| claims[at] = Some(("provenance", request)));
    }
    let mut claim = |flag, request, columns: &[usize]| {
        columns.iter().try_for_each(|&at| match *claims[at].get_or_insert((flag, request)) {
            (_, earlier) if earlier == request => Ok(()),
            (_, Request::Origin | Request::SourceRow) if request == Request::Ignored => Ok(()),
            // These are read as text whatever else is said of them.
            (_, Request::Target { .. } | Request::Group) if flag == "--nominal" => Ok(()),
            (_, Request::Group) if request == Request::Ignored => Ok(()),
            (other, _) => Err(Error::usage(format!("a column cannot be both {other} and {flag}"))
                .in_column(&names[at])),
        })
    };
    let as_target = |at: usize| Request::Target { is_vouched: nominal.contains(&at) };
    target.map_or(Ok(()), |at| claim("--target", as_target(at), &[at]))?;
    claim("--group", Request::Group, one(&options.group, "--group")?.as_slice())?;
    claim("--ignore", Request::Ignored, &columns(names, &options.ignore, "--ignore")?)?;
    claim("--nominal", Request::Feature(Wish::Nominal), &nominal)?;
    claim(
        "--numeric",
        Request::Feature(Wish::Numeric),
        &columns(names, &options.numeric, "--numeric")?,
    )?;

    let keel = source.declarations.as_ref();
    for &at in keel.map_or(&[][..], |keel| &keel.unlisted) {
        claims[at].get_or_insert(("", Request::Ignored));
    }
    let wish = if all.is_empty() { Wish::Guess } else { Wish::NominalIfFeature };
    let request =
        |claim: &Option<(&str, Request)>| claim.map_or(Request::Feature(wish), |claim| claim.1);
    let mut requests: Vec<Request> = claims.iter().map(request).collect();
    if target.is_none() {
        let is_free = |&at: &usize| matches!(requests[at], Request::Feature(_));
        let last = keel
            .and_then(|keel| keel.output)
            .into_iter()
            .chain((0..names.len()).rev())
            .find(is_free);
        let at = last.ok_or_else(|| Error::usage("the options leave no column to be the class"))?;
        if requests[at] == Request::Feature(Wish::Numeric) {
            return Err(Error::usage("the class is always nominal, so it cannot be --numeric")
                .in_column(&names[at])
                .advise("name the class column with --target"));
        }
        requests[at] = as_target(at);
    }
    Ok(requests)
}
