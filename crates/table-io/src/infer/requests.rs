//! What the options and the file's header ask of each column.

use nominal_core::Remedy;
use nominal_core::text::{listed, nearest, quoted};

use super::identifier::names_row_labels;
use super::predictions;
use crate::error::{Error, Result};
use crate::options::ReadOptions;
use crate::read::columns::Plan;
use crate::read::header::{Declared, Header};
use crate::read::source::Source;
use crate::role::{Aside, ORIGIN, Role, SOURCE_ROW};

/// The type that the options give a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wish {
    Guess,
    Nominal,
    /// From making `all` nominal, which still sets identifiers and dates aside.
    NominalIfFeature,
    Numeric,
}

/// The part that a column is to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Feature(Wish),
    /// Any role but that of a feature.
    Role(Role),
}

impl Request {
    pub(super) fn plan(self, looks_numeric: bool) -> Plan {
        match self {
            Request::Role(Role::Ignored | Role::Aside(_) | Role::SourceRow) => Plan::Skip,
            Request::Feature(Wish::Numeric | Wish::Guess) | Request::Role(Role::Time)
                if looks_numeric =>
            {
                Plan::Numbers
            }
            _ => Plan::Words,
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Request::Feature(Wish::Numeric) => "numeric",
            Request::Feature(_) => "nominal",
            Request::Role(Role::Target) => "the class",
            Request::Role(Role::Group) => "the group",
            Request::Role(Role::Time) => "the time",
            Request::Role(Role::Origin | Role::SourceRow) => "provenance",
            Request::Role(_) => "ignored",
        }
    }
}

pub(super) struct Requests {
    pub(super) columns: Vec<Request>,
    pub(super) target: usize,
    /// Whether the class was taken only for being last.
    pub(super) is_guessed: bool,
    /// Whether the user has called the class nominal.
    pub(super) is_vouched: bool,
}

impl Requests {
    pub(super) fn new(source: &Source, options: &ReadOptions) -> Result<Requests> {
        let header = &source.header;
        let (all, nominal): (Vec<String>, Vec<String>) =
            options.nominal.iter().cloned().partition(|name| name.eq_ignore_ascii_case("all"));
        let nominal = columns(header, &nominal, "nominal")?;
        let claims = claims(header, options, &nominal)?;
        let predictions = predictions::find(source)?;
        let wish = if all.is_empty() { Wish::Guess } else { Wish::NominalIfFeature };
        let unasked = |at: usize| match (header.roles[at], &header.declared[at]) {
            (Some(role), _) if role != Role::Target => Request::Role(role),
            _ if predictions.contains(&at) => Request::Role(Role::Aside(Aside::Prediction)),
            _ if is_row_label(header, at) => Request::Role(Role::Aside(Aside::RowLabel)),
            _ => Request::Feature(wish),
        };
        let mut columns: Vec<Request> = claims
            .iter()
            .enumerate()
            .map(|(at, claim)| claim.unwrap_or_else(|| unasked(at)))
            .collect();

        let is_free = |&at: &usize| matches!(columns[at], Request::Feature(_));
        let named = columns.iter().position(|&request| request == Request::Role(Role::Target));
        let given = named.or_else(|| {
            header.roles.iter().position(|&role| role == Some(Role::Target)).filter(is_free)
        });
        let target = given.or_else(|| (0..columns.len()).rev().find(is_free));
        let target = target.ok_or_else(|| Error::usage("no column is left to be the class"))?;
        if columns[target] == Request::Feature(Wish::Numeric) {
            let error = Error::usage("the class is always nominal, so it cannot be numeric");
            return Err(error
                .in_column(&header.names[target])
                .remedy(Remedy::new("To name the class column", "target")));
        }
        columns[target] = Request::Role(Role::Target);
        for (request, declared) in columns.iter_mut().zip(&header.declared) {
            match declared {
                _ if *request != Request::Feature(wish) => {}
                Declared::Text => *request = Request::Role(Role::Aside(Aside::Text)),
                Declared::Date(_) => *request = Request::Role(Role::Aside(Aside::Date)),
                _ => {}
            }
        }
        Ok(Requests {
            columns,
            target,
            is_guessed: given.is_none(),
            is_vouched: nominal.contains(&target),
        })
    }

    pub(super) fn plans(&self, source: &Source) -> Vec<Plan> {
        self.columns
            .iter()
            .zip(&source.looks_numeric)
            .map(|(request, &looks)| request.plan(looks))
            .collect()
    }
}

/// pandas and R write their row labels first, under no name.
fn is_row_label(header: &Header, at: usize) -> bool {
    let is_named = |heading: &String| !heading.is_empty();
    names_row_labels(&header.headings[at])
        || !header.headings[..=at].iter().any(is_named) && header.headings.iter().any(is_named)
}

/// What the options ask of each column that they name.
fn claims(
    header: &Header,
    options: &ReadOptions,
    nominal: &[usize],
) -> Result<Vec<Option<Request>>> {
    let mut claims = vec![None; header.width()];
    for (name, role) in [(ORIGIN, Role::Origin), (SOURCE_ROW, Role::SourceRow)] {
        header.find(name).iter().take(1).for_each(|&at| claims[at] = Some(Request::Role(role)));
    }
    let mut claim = |request: Request, columns: &[usize]| {
        columns.iter().try_for_each(|&at| match (*claims[at].get_or_insert(request), request) {
            (earlier, _) if earlier == request => Ok(()),
            // None of these is learned from in any case.
            (
                Request::Role(Role::Origin | Role::SourceRow | Role::Group | Role::Time),
                Request::Role(Role::Ignored),
            ) => Ok(()),
            (Request::Role(Role::Target | Role::Group), Request::Feature(Wish::Nominal)) => Ok(()),
            (Request::Role(Role::Time), Request::Feature(Wish::Numeric)) => Ok(()),
            (earlier, _) => {
                let cause = format!(
                    "a column cannot be both {} and {}",
                    earlier.describe(),
                    request.describe()
                );
                Err(Error::usage(cause).in_column(&header.names[at]))
            }
        })
    };
    for (name, setting, role) in [
        (&options.target, "target", Role::Target),
        (&options.group, "group", Role::Group),
        (&options.time, "time", Role::Time),
    ] {
        claim(Request::Role(role), &columns(header, name.as_slice(), setting)?)?;
    }
    claim(Request::Role(Role::Ignored), &columns(header, &options.ignore, "ignore")?)?;
    claim(Request::Feature(Wish::Nominal), nominal)?;
    claim(Request::Feature(Wish::Numeric), &columns(header, &options.numeric, "numeric")?)?;
    Ok(claims)
}

/// The columns in a list that was cut at its commas, though a name may hold some of them.
fn columns(header: &Header, mut list: &[String], setting: &'static str) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    while !list.is_empty() {
        let is_name = |&parts: &usize| !header.find(&list[..parts].join(",")).is_empty();
        let parts = (1..=list.len().min(8)).find(is_name).unwrap_or(1);
        found.push(column(header, &list[..parts].join(","), setting)?);
        list = &list[parts..];
    }
    Ok(found)
}

fn column(header: &Header, wanted: &str, setting: &'static str) -> Result<usize> {
    let (names, typed) = (|| header.names.iter().map(String::as_str), quoted(wanted));
    let found = header.find(wanted);
    if let [column] = found[..] {
        return Ok(column);
    }
    match (&found[..], nearest(wanted, names())) {
        ([], Some(near)) => Err(Error::usage(format!(
            "there is no column {typed} (did you mean {}?)",
            quoted(near)
        ))
        .remedy(Remedy::new("If so", setting).to([near]))),
        ([], None) => Err(Error::usage(format!("there is no column {typed}"))
            .advise(format!("the columns are {}", listed(names())))
            .remedy(Remedy::new("To name one of them", setting))),
        (several, _) => {
            let several = listed(several.iter().map(|&at| header.names[at].as_str()));
            Err(Error::usage(format!("{typed} could be any of {several}"))
                .remedy(Remedy::new("To name one in its exact case", setting)))
        }
    }
}
