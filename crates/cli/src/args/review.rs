//! The arguments of `review`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{contract::Judgement, values::not_blank};

#[derive(Args)]
pub struct ReviewArgs {
    /// Judge the change since the merge base with this [default: the default branch; on it, its upstream, else HEAD]
    #[arg(long, value_name = "REV", value_parser = not_blank)]
    pub base: Option<String>,
    /// A command that must get no worse [default: those in receipt.toml, else the project's usual tests]
    #[arg(long, value_name = "COMMAND")]
    pub check: Vec<String>,
    /// The worker's message as it came; - for standard input
    #[arg(long, value_name = "FILE")]
    pub reply: Option<PathBuf>,
    /// Read the reply as GitHub shows it, without its HTML comments
    #[arg(long, requires = "reply")]
    pub rendered: bool,
    /// A host's transcript: its last message is the reply, and what the worker ran is evidence
    #[arg(long, value_name = "FILE", conflicts_with = "reply")]
    pub transcript: Option<PathBuf>,
    /// A test that must pass now, as it was written at the base
    #[arg(long, value_name = "TEST", value_parser = not_blank)]
    pub fixes: Vec<String>,
    /// Also try whether the new tests fail without the change
    #[arg(long)]
    pub prove: bool,
    /// Your own word on what a person must look at; fail rejects any change
    #[arg(long, value_name = "VERDICT")]
    pub judged: Option<Judgement>,
    /// Let discrepancies in the reply pass; they stay on record
    #[arg(long, value_name = "REASON", value_parser = not_blank)]
    pub waive: Option<String>,
    /// `markdown` is for a pull request; with --json it is the field `markdown`
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Markdown,
}

impl ReviewArgs {
    pub fn wants_markdown(&self) -> bool {
        self.format == Format::Markdown
    }
}
