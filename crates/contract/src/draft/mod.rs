//! A contract as a parent wrote it, in a file or on the command line, before it is tied to a root.

mod check;
mod table;
#[cfg(test)]
mod tests;

use receipt_base::{Code, Explain, Id, RootPath, input, parse_duration};
use receipt_procedures::{CSV, JSON, MARKDOWN, Procedure, RUN, TEXT};
use receipt_record::{Absent, Bound, Check, Output, Terms};

use self::table::Table;

const DEFAULT_RETRIES: u32 = 1;
const DEFAULT_TIMEOUT_MS: u32 = 10 * 60 * 1000;

const TOP_KEYS: [&str; 16] = [
    "name",
    "task",
    "naming",
    "siblings",
    "may_change",
    "frozen",
    "allow_new",
    "after",
    "needs_tools",
    "quotes",
    "judgement",
    "retries",
    "labels",
    "output",
    "absent",
    "check",
];
const OUTPUT_KEYS: [&str; 7] = [
    "path",
    "files",
    "sections",
    "contains",
    "allow_unchanged",
    "append_only",
    "max_shrink_percent",
];
const FILE_PROCEDURES: [&Procedure; 4] = [&TEXT, &MARKDOWN, &CSV, &JSON];

pub struct Draft {
    /// Paths are still as they were written, and `after` is empty.
    pub(crate) terms: Terms,
    pub(crate) after: Vec<Id>,
    /// What only the text as it was written shows.
    pub(crate) warnings: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
pub struct BadContract {
    problem: String,
    hint: String,
}

impl BadContract {
    pub(crate) fn new(problem: impl ToString, hint: impl ToString) -> Self {
        Self { problem: problem.to_string(), hint: hint.to_string() }
    }
}

impl Explain for BadContract {
    fn code(&self) -> Code {
        Code::BadContract
    }

    fn hint(&self) -> String {
        self.hint.clone()
    }
}

impl Draft {
    /// The common case, which needs no file.
    pub fn of_task(
        task: &str,
        outputs: &[String],
        checks: &[String],
        frozen: &[String],
    ) -> Result<Self, BadContract> {
        let check = |run: &String| {
            Ok(Check {
                argv: check::split(run)?,
                timeout_ms: DEFAULT_TIMEOUT_MS,
                ..Check::default()
            })
        };
        let terms = Terms {
            task: task.trim().into(),
            outputs: outputs
                .iter()
                .map(|path| Output { path: path.clone(), ..Output::default() })
                .collect(),
            checks: checks.iter().map(check).collect::<Result<_, _>>()?,
            frozen: frozen.into(),
            retries: DEFAULT_RETRIES,
            ..Terms::default()
        };
        let warnings = checks.iter().filter_map(|run| check::unexpanded(run)).collect();
        Self { terms, after: Vec::new(), warnings }.complete()
    }

    /// Reads a contract file's bytes.
    pub fn parse(bytes: &[u8]) -> Result<Self, BadContract> {
        let text = input::text(bytes);
        let top = Table::parse(&text)?.with_keys(TOP_KEYS)?;
        let id = |text: String| {
            text.parse().map_err(|error: receipt_base::BadId| {
                BadContract::new(format!("after: {error}"), error.hint())
            })
        };
        let terms = Terms {
            name: top.text("name")?,
            task: top.text("task")?.unwrap_or_default().trim().replace("\r\n", "\n"),
            naming: top.text("naming")?,
            outputs: top.tables("output")?.into_iter().map(output).collect::<Result<_, _>>()?,
            absent: top.tables("absent")?.into_iter().map(absent).collect::<Result<_, _>>()?,
            checks: top.tables("check")?.into_iter().map(check).collect::<Result<_, _>>()?,
            siblings: top.list("siblings")?,
            may_change: top.has("may_change").then(|| top.list("may_change")).transpose()?,
            frozen: top.list("frozen")?,
            allow_new: top.list("allow_new")?,
            needs_tools: top.list("needs_tools")?,
            quotes: top.bound("quotes")?,
            judgement: top.list("judgement")?,
            retries: top.number("retries", 100)?.map_or(DEFAULT_RETRIES, |retries| retries as u32),
            labels: top.labels("labels")?,
            ..Terms::default()
        };
        let after = top.list("after")?.into_iter().map(id).collect::<Result<_, _>>()?;
        let runs = top.tables("check")?.into_iter().filter_map(|check| check.text("run").ok()?);
        let warnings = runs.filter_map(|run| check::unexpanded(&run)).collect();
        Self { terms, after, warnings }.complete()
    }

    pub fn needs_tools(&self) -> &[String] {
        &self.terms.needs_tools
    }

    pub fn has_outputs(&self) -> bool {
        !self.terms.outputs.is_empty()
    }

    fn complete(self) -> Result<Self, BadContract> {
        let terms = &self.terms;
        if terms.task.is_empty() {
            return Err(BadContract::new(
                "the contract has no task",
                "say what is to be done: task = \"…\", or --task TEXT",
            ));
        }
        let guards =
            !terms.frozen.is_empty() || terms.may_change.is_some() || !terms.judgement.is_empty();
        if !(terms.asks_for_evidence() || guards) {
            let hint = "add an [[output]], a [[check]], an [[absent]] or quotes; or pass --output or --check";
            return Err(BadContract::new("the contract checks nothing", hint));
        }
        Ok(self)
    }
}

fn metrics_of(procedures: &[&'static Procedure]) -> Vec<&'static str> {
    procedures
        .iter()
        .flat_map(|procedure| procedure.definitions)
        .map(|definition| definition.metric)
        .collect()
}

fn bounds(
    table: &Table,
    metrics: &[&str],
) -> Result<std::collections::BTreeMap<String, Bound>, BadContract> {
    metrics
        .iter()
        .filter_map(|metric| {
            table.bound(metric).map(|bound| Some(((*metric).into(), bound?))).transpose()
        })
        .collect()
}

fn output(table: Table) -> Result<Output, BadContract> {
    let metrics = metrics_of(&FILE_PROCEDURES);
    let table = table.with_keys(OUTPUT_KEYS.iter().chain(&metrics).copied())?;
    // "At most 3" does not ask for none.
    let at_least_one =
        |files: Bound| Bound { min: files.min.or(files.max.map(|max| max.min(1))), ..files };
    Ok(Output {
        path: table.required("path")?,
        files: table.bound("files")?.map(at_least_one),
        metrics: bounds(&table, &metrics)?,
        sections: table.list("sections")?,
        contains: table.list("contains")?,
        allow_unchanged: table.flag("allow_unchanged")?,
        append_only: table.flag("append_only")?,
        max_shrink_percent: table.number("max_shrink_percent", 100)?.map(|percent| percent as u8),
    })
}

fn absent(table: Table) -> Result<Absent, BadContract> {
    let table = table.with_keys(["pattern", "paths"])?;
    let pattern = table.required("pattern")?;
    receipt_procedures::Search::new(&pattern, false, false)
        .map_err(|error| BadContract::new(format!("[[absent]]: {error}"), error.hint()))?;
    Ok(Absent { pattern, paths: table.list("paths")? })
}

fn check(table: Table) -> Result<Check, BadContract> {
    let metrics = metrics_of(&[&RUN]);
    let table = table.with_keys(["run", "timeout", "junit"].iter().chain(&metrics).copied())?;
    let timeout = |text: String| match parse_duration(&text)
        .map(|timeout| u32::try_from(timeout.as_millis()))
    {
        Ok(Ok(millis @ 1..)) => Ok(millis),
        _ => Err(table.wrong("timeout", "a length of time, such as \"90s\" or \"10m\"")),
    };
    Ok(Check {
        argv: if table.is_list("run") {
            check::from_list(table.words("run")?)?
        } else {
            check::split(&table.required("run")?)?
        },
        timeout_ms: table
            .scalar("timeout")?
            .map(timeout)
            .transpose()?
            .unwrap_or(DEFAULT_TIMEOUT_MS),
        junit: table.text("junit")?.map(RootPath::recorded),
        metrics: bounds(&table, &metrics)?,
    })
}
