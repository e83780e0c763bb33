//! The options that say how to read a table, which every command that reads one shares.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use report::wording::flag;
use table_io::{Case, Decimal, ReadOptions};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading", about = None, long_about = None)]
pub(crate) struct Reading {
    /// The class column [default: the last that has no other role]
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// Keep rows that share this column's value on one side of every split
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// Order the rows by this column of numbers or dates, and always test on later rows
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// Read these columns as categories, or `all` of them
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    nominal: Vec<String>,
    /// Read these columns as numbers, and dates as days
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    numeric: Vec<String>,
    /// Leave these columns out of learning
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
    /// More spellings of a missing cell, besides the empty cell and `?`
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
    /// Whether categories that differ only in case are one [default: merge, but ask about short ones]
    #[arg(long, value_parser = one_of(&Case::NAMES))]
    case: Option<Case>,
    /// The decimal mark; the other mark may then group thousands [default: from the file]
    #[arg(long, value_parser = one_of(&Decimal::NAMES))]
    decimal: Option<Decimal>,
    /// The character between cells, or comma, semicolon, tab, bar or space [default: from the file]
    #[arg(long, value_name = "CHARACTER", value_parser = separator)]
    separator: Option<u8>,
    /// Skip this many lines above the header [default: any title]
    #[arg(long, value_name = "LINES")]
    skip: Option<usize>,
    /// The first row is data; the columns are named column1, column2 and so on
    #[arg(long)]
    no_header: bool,
    /// The first row names the columns, however much it looks like data
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The encoding of a file with no byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The workbook's sheet, by name or by number from 1 [default: the first that holds a table]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

const SEPARATORS: [(&str, u8); 6] = [
    ("comma", b','),
    ("semicolon", b';'),
    ("tab", b'\t'),
    ("\\t", b'\t'),
    ("bar", b'|'),
    ("space", b' '),
];

fn value_of<T: Copy>(choices: &[(&str, T)], word: &str) -> Option<T> {
    choices.iter().find(|(name, _)| *name == word).map(|(_, value)| *value)
}

fn word_for<T: PartialEq>(choices: &[(&str, T)], value: T) -> Option<String> {
    choices.iter().find(|(_, other)| *other == value).map(|(name, _)| (*name).to_owned())
}

fn one_of<T>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name))
        .try_map(|word| value_of(choices, &word).ok_or("not one of the choices"))
}

fn separator(word: &str) -> Result<u8, &'static str> {
    match word.as_bytes() {
        [byte] => Ok(*byte),
        _ => value_of(&SEPARATORS, word).ok_or("give one ASCII character, or its name"),
    }
}

impl Reading {
    pub(crate) fn options(&self) -> ReadOptions {
        ReadOptions {
            target: self.target.clone(),
            group: self.group.clone(),
            time: self.time.clone(),
            nominal: self.nominal.clone(),
            numeric: self.numeric.clone(),
            ignore: self.ignore.clone(),
            missing: self.missing.clone(),
            case: self.case,
            decimal: self.decimal,
            separator: self.separator,
            skip: self.skip,
            header: (self.header || self.no_header).then_some(self.header),
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
        }
    }

    /// The options that were given, as the words of a command line.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let list = |names: &[String]| (!names.is_empty()).then(|| names.join(","));
        let separator =
            |byte| word_for(&SEPARATORS, byte).unwrap_or_else(|| char::from(byte).into());
        let values = [
            ("target", self.target.clone()),
            ("group", self.group.clone()),
            ("time", self.time.clone()),
            ("nominal", list(&self.nominal)),
            ("numeric", list(&self.numeric)),
            ("ignore", list(&self.ignore)),
            ("missing", list(&self.missing)),
            ("case", self.case.and_then(|case| word_for(&Case::NAMES, case))),
            ("decimal", self.decimal.and_then(|mark| word_for(&Decimal::NAMES, mark))),
            ("separator", self.separator.map(separator)),
            ("skip", self.skip.map(|lines| lines.to_string())),
            ("encoding", self.encoding.clone()),
            ("sheet", self.sheet.clone()),
        ];
        let given = values.into_iter().filter(|(_, value)| value.is_some());
        let switches = [("no-header", self.no_header), ("header", self.header)];
        let switches =
            switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| (name, None));
        given.chain(switches).flat_map(|(setting, value)| flag(setting, value)).collect()
    }
}
