//! The shape of a contract file, which `receipt.toml` shares, and the terms that it stands for.

use std::collections::BTreeMap;

use receipt_base::{BadId, Explain, Id, RootPath, escape};
use receipt_procedures::{CSV, JSON, MARKDOWN, Procedure, RUN, Search, TEXT};
use receipt_record::{Absent, Bound, Check, CheckKind, Output, Terms};
use serde::{Deserialize, Serialize};
use toml::Value;

use super::{
    BadContract, Draft, command,
    values::{AtMost, List, Range, Run, Scalar, Tables, Timeout},
};

/// The keys of a table that are none of its fields: metrics, or mistakes.
type Rest = BTreeMap<String, Value>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct File {
    name: Option<String>,
    task: Option<String>,
    naming: Option<String>,
    siblings: List,
    may_change: Option<List>,
    frozen: List,
    allow_new: List,
    allow_unchanged: bool,
    after: List,
    needs_tools: List,
    quotes: Option<Range>,
    judgement: List,
    fixes: List,
    prove: bool,
    retries: Option<AtMost<100>>,
    labels: BTreeMap<String, Scalar>,
    output: Tables<OutputTable>,
    absent: Tables<AbsentTable>,
    check: Tables<CheckTable>,
    #[serde(flatten)]
    rest: Rest,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, expecting = "[[output]], with its keys below")]
struct OutputTable {
    path: String,
    files: Option<Range>,
    sections: List,
    contains: List,
    citations: Option<Range>,
    allow_unchanged: bool,
    append_only: bool,
    max_shrink_percent: Option<AtMost<100>>,
    #[serde(flatten)]
    rest: Rest,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, expecting = "[[absent]], with its keys below")]
struct AbsentTable {
    pattern: String,
    paths: List,
    #[serde(flatten)]
    rest: Rest,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, expecting = "[[check]], with its keys below")]
struct CheckTable {
    run: Option<Run>,
    kind: Option<CheckKind>,
    timeout: Option<Timeout>,
    junit: Option<String>,
    #[serde(flatten)]
    rest: Rest,
}

impl File {
    pub fn terms(self) -> Result<(Terms, Vec<Id>), BadContract> {
        bounds::<Self>(self.rest, &[], "")?;
        let id = |text: &String| {
            text.parse()
                .map_err(|error: BadId| BadContract::new(format!("after: {error}"), error.hint()))
        };
        let terms = Terms {
            name: self.name,
            task: self.task.unwrap_or_default().trim().replace("\r\n", "\n"),
            naming: self.naming,
            outputs: each("output", self.output, OutputTable::term)?,
            absent: each("absent", self.absent, AbsentTable::term)?,
            checks: each("check", self.check, CheckTable::term)?,
            siblings: self.siblings.0,
            may_change: self.may_change.map(|paths| paths.0),
            frozen: self.frozen.0,
            allow_new: self.allow_new.0,
            allow_unchanged: self.allow_unchanged,
            needs_tools: self.needs_tools.0,
            quotes: self.quotes.map(|quotes| quotes.0),
            judgement: self.judgement.0,
            fixes: self.fixes.0,
            prove: self.prove,
            retries: self.retries.map_or(Draft::DEFAULT_RETRIES, |retries| retries.0.into()),
            labels: self.labels.into_iter().map(|(name, value)| (name, value.0)).collect(),
            ..Terms::default()
        };
        Ok((terms, self.after.0.iter().map(id).collect::<Result<_, _>>()?))
    }
}

impl OutputTable {
    fn term(self, place: &str) -> Result<Output, BadContract> {
        // "At most 3" does not ask for none.
        let at_least_one =
            |Range(files)| Bound { min: files.min.or(files.max.map(|max| max.min(1))), ..files };
        Ok(Output {
            metrics: bounds::<Self>(self.rest, &[&TEXT, &MARKDOWN, &CSV, &JSON], place)?,
            path: required("path", self.path, place)?,
            files: self.files.map(at_least_one),
            sections: self.sections.0,
            contains: self.contains.0,
            citations: self.citations.map(|range| range.0),
            allow_unchanged: self.allow_unchanged,
            append_only: self.append_only,
            max_shrink_percent: self.max_shrink_percent.map(|percent| percent.0),
        })
    }
}

impl AbsentTable {
    fn term(self, place: &str) -> Result<Absent, BadContract> {
        bounds::<Self>(self.rest, &[], place)?;
        let pattern = required("pattern", self.pattern, place)?;
        Search::new(&pattern, false, false)
            .map_err(|error| BadContract::new(format!("[[absent]]: {error}"), error.hint()))?;
        Ok(Absent { pattern, paths: self.paths.0 })
    }
}

impl CheckTable {
    fn term(self, place: &str) -> Result<Check, BadContract> {
        let metrics = bounds::<Self>(self.rest, &[&RUN], place)?;
        let check = match self.run {
            Some(Run::Words(argv)) => command::from_list(argv)?,
            Some(Run::Line(line)) => command::from_line(&line)?,
            None => return Err(missing("run", place)),
        };
        Ok(Check {
            timeout_ms: self.timeout.map_or(check.timeout_ms, |timeout| timeout.0),
            junit: self.junit.map(RootPath::recorded),
            kind: self.kind,
            metrics,
            ..check
        })
    }
}

fn each<T, Term>(
    key: &str,
    tables: Tables<T>,
    term: fn(T, &str) -> Result<Term, BadContract>,
) -> Result<Vec<Term>, BadContract> {
    (1..).zip(tables.0).map(|(at, table)| term(table, &format!(" in [[{key}]] {at}"))).collect()
}

fn required(key: &str, text: String, place: &str) -> Result<String, BadContract> {
    if text.trim().is_empty() { Err(missing(key, place)) } else { Ok(text) }
}

fn missing(key: &str, place: &str) -> BadContract {
    BadContract::new(format!("{key}{place} is missing"), "it must be text in quotes, and not empty")
}

/// The bounds on these procedures' metrics. Any other key is refused: a term that is passed over in
/// silence would never be checked.
fn bounds<Table: Default + Serialize>(
    rest: Rest,
    procedures: &[&Procedure],
    place: &str,
) -> Result<BTreeMap<String, Bound>, BadContract> {
    let definitions = procedures.iter().flat_map(|procedure| procedure.definitions);
    let metrics: Vec<String> = definitions.map(|definition| definition.metric.into()).collect();
    let bound = |(key, value): (String, Value)| {
        if !metrics.contains(&key) {
            let hint = match keys_of::<File>().contains(&key) {
                true => format!("{key} belongs above the first [[table]]"),
                false => super::did_you_mean(&key, &[keys_of::<Table>(), metrics.clone()].concat()),
            };
            let key = escape::clip(&key, 60);
            return Err(BadContract::new(
                format!("unknown key {}{place}", escape::name(&key)),
                hint,
            ));
        }
        let problem = format!("{key}{place} is {}", escape::clip(&value.to_string(), 60));
        Ok((key, Range::try_from(value).map_err(|hint| BadContract::new(problem, hint))?.0))
    };
    rest.into_iter().map(bound).collect()
}

fn keys_of<Table: Default + Serialize>() -> Vec<String> {
    let blank = serde_json::to_value(Table::default()).unwrap_or_default();
    blank.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect()
}
