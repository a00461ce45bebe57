//! The arguments of `report` and `log`.

use std::path::{Path, PathBuf};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use receipt_base::Kind;
use receipt_report::{Calendar, Scope, When};

#[derive(Args)]
pub struct ReportArgs {
    #[command(flatten)]
    pub scope: ScopeArgs,
    /// Rates for each `model`, `project` or value of a label; repeat it to cross them
    #[arg(long, value_name = "LABEL")]
    pub by: Vec<String>,
    /// Widen the intervals for contracts that share this label's value
    #[arg(long, value_name = "LABEL")]
    pub cluster: Option<String>,
    /// Cut no list short; JSON and the page never do
    #[arg(long)]
    pub all: bool,
    /// Also write one page with charts
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct LogArgs {
    #[command(flatten)]
    pub scope: ScopeArgs,
    /// Only records of this kind; repeatable
    #[arg(long, value_delimiter = ',', value_parser = kinds())]
    pub kind: Vec<Kind>,
    /// Only the contracts that no parent has decided
    #[arg(long)]
    pub open: bool,
}

#[derive(Args)]
pub struct ScopeArgs {
    /// Only one project, with its worktrees: a name or a folder, or with no value this one
    #[arg(long, value_name = "PROJECT")]
    pub project: Option<Option<PathBuf>>,
    /// Only from then on: 2h, 3d, 1w, today, yesterday, monday, 09:30, 2026-03-01; in local time
    #[arg(long, value_name = "WHEN", value_parser = parse_when)]
    pub since: Option<When>,
    /// Only up to then; a day counts whole
    #[arg(long, value_name = "WHEN", value_parser = parse_when)]
    pub until: Option<When>,
}

impl ScopeArgs {
    /// `root` is the one that was named, if any was.
    pub fn scope(&self, root: Option<&Path>) -> Scope {
        let here = || root.map_or(".".into(), |root| Path::new(".").join(root));
        let project = self.project.clone().map(|typed| typed.unwrap_or_else(here));
        Scope { project, since: self.since, until: self.until, calendar: Calendar::now() }
    }
}

fn parse_when(text: &str) -> Result<When, String> {
    Calendar::now().read(text)
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.map(Kind::name))
        .try_map(|name| Kind::ALL.into_iter().find(|kind| kind.name() == name).ok_or("no kind"))
}
