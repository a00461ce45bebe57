//! The arguments of the worker's four verbs.

use std::{path::PathBuf, time::Duration};

use clap::Args;
use receipt_record::TypedId;

use super::values::parse_timeout;

#[derive(Args)]
pub struct Issuing {
    /// Issue the receipt under this contract [env: RECEIPT_CONTRACT]
    #[arg(long, value_name = "ID")]
    pub contract: Option<TypedId>,
    /// Write the receipt to this file, and not to the store
    #[arg(short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Narrowing {
    /// In folders, take only what matches; a leading ! excludes
    #[arg(long, value_name = "GLOB")]
    pub glob: Vec<String>,
    /// In folders, leave out what .gitignore ignores
    #[arg(long)]
    pub gitignore: bool,
}

#[derive(Args)]
pub struct MeasureArgs {
    /// Files or folders
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Read every file with this procedure, whatever its extension
    #[arg(long = "as", value_name = "NAME", ignore_case = true, value_parser = ["text", "markdown", "csv", "json"])]
    pub read_as: Option<String>,
    #[command(flatten)]
    pub narrowing: Narrowing,
    #[command(flatten)]
    pub issuing: Issuing,
}

#[derive(Args)]
pub struct SearchArgs {
    /// A regular expression, matched against each line
    pub pattern: String,
    /// Files or folders [default: the current folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Take the pattern as plain text
    #[arg(short = 'F', long = "fixed-strings")]
    pub fixed: bool,
    /// Match any letter case
    #[arg(short, long)]
    pub ignore_case: bool,
    #[command(flatten)]
    pub narrowing: Narrowing,
    #[command(flatten)]
    pub issuing: Issuing,
}

#[derive(Args)]
pub struct QuoteArgs {
    /// FILE, FILE:LINE, FILE:FROM-TO, FILE#Heading, FILE.pdf#page=N, or an http(s) URL
    #[arg(required_unless_present = "from")]
    pub source: Option<String>,
    /// The words, with ... for a gap; - reads them from standard input
    #[arg(allow_hyphen_values = true, required_unless_present = "from")]
    pub text: Option<String>,
    /// Check every citation of this Markdown or text document instead
    #[arg(long, value_name = "DOC", conflicts_with_all = ["source", "text"])]
    pub from: Option<PathBuf>,
    /// Fetch from loopback and private addresses too
    #[arg(long)]
    pub allow_private: bool,
    #[command(flatten)]
    pub issuing: Issuing,
}

#[derive(Args)]
pub struct RunArgs {
    /// The program and its arguments; there is no shell
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    pub argv: Vec<String>,
    /// End its whole process group after this long, such as 10m; a bare number is seconds
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout)]
    pub timeout: Option<Duration>,
    /// Count the tests in this JUnit file, which the run must write
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Bind the receipt to these paths alone [default: all that git does not ignore]
    #[arg(long, value_name = "PATH")]
    pub input: Vec<PathBuf>,
    #[command(flatten)]
    pub issuing: Issuing,
}
