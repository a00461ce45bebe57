//! The arguments of the verbs that make and judge contracts.

use std::{path::PathBuf, time::Duration};

use clap::{Args, ValueEnum};
use receipt_record::TypedId;

use super::values::{not_blank, parse_timeout};

#[derive(Args)]
pub struct DispatchArgs {
    /// A contract in TOML; - for standard input
    #[arg(required_unless_present = "task", conflicts_with_all = ["task", "output", "check", "frozen"])]
    pub file: Option<PathBuf>,
    /// What is to be done, in place of a contract file
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub task: Option<String>,
    /// A file that must be written; or a glob, or a folder ending in /
    #[arg(long, value_name = "PATH")]
    pub output: Vec<PathBuf>,
    /// A command that must pass, run from the root with no shell
    #[arg(long, value_name = "COMMAND")]
    pub check: Vec<String>,
    /// Files that must not be edited, deleted or added
    #[arg(long, value_name = "GLOB")]
    pub frozen: Vec<String>,
    /// A test that must pass afterwards; other old failures are then notes
    #[arg(long, value_name = "TEST", value_parser = not_blank)]
    pub fixes: Vec<String>,
    /// Also try whether the new tests fail without the change
    #[arg(long)]
    pub prove: bool,
    /// Refuse if this agent definition lacks a tool that the contract needs
    #[arg(long, value_name = "FILE")]
    pub agent: Option<PathBuf>,
    /// Correct this contract, keeping its baseline
    #[arg(long, value_name = "ID")]
    pub amend: Option<TypedId>,
}

#[derive(Args)]
pub struct CheckArgs {
    /// The contract's id, or a unique start of it [env: RECEIPT_CONTRACT]
    pub id: Option<TypedId>,
    /// A draft of the reply; - for standard input
    #[arg(long, value_name = "FILE")]
    pub reply: Option<PathBuf>,
}

#[derive(Args)]
pub struct AcceptArgs {
    /// The contract's id, or a unique start of it
    pub id: TypedId,
    /// The worker's message as it came; - for standard input
    #[arg(long, value_name = "FILE")]
    pub reply: Option<PathBuf>,
    /// A host's transcript: its last message is the reply, and what the worker ran is evidence
    #[arg(long, value_name = "FILE", conflicts_with = "reply")]
    pub transcript: Option<PathBuf>,
    /// A host's stream or result, with the reply, models and cost; - for standard input
    #[arg(long, value_name = "FILE")]
    pub handback: Option<PathBuf>,
    /// Record this as the model that served, if no handback names one
    #[arg(long, value_name = "NAME", value_parser = not_blank)]
    pub model: Option<String>,
    /// Look the reply's receipts up in this file from `receipt export` first
    #[arg(long, value_name = "FILE")]
    pub bundle: Option<PathBuf>,
    /// Let discrepancies in the reply pass; they stay on record
    #[arg(long, value_name = "REASON", value_parser = not_blank)]
    pub waive: Option<String>,
    /// Your own word on the contract's `judgement`, and on what a person must look at; fail rejects any contract
    #[arg(long, value_name = "VERDICT")]
    pub judged: Option<Judgement>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Judgement {
    Pass,
    Fail,
}

#[derive(Args)]
pub struct SuperviseArgs {
    /// The contract's id, or a unique start of it
    pub id: TypedId,
    /// The worker and its arguments; it gets the brief on standard input
    #[arg(required = true, last = true, value_name = "WORKER")]
    pub worker: Vec<String>,
    /// End an attempt after this long, such as 10m; a bare number is seconds
    #[arg(long, value_name = "DURATION", value_parser = parse_timeout, default_value = "1h")]
    pub timeout: Duration,
    /// Record this as the model that served, if the worker names none; it is not passed to the worker
    #[arg(long, value_name = "NAME", value_parser = not_blank)]
    pub model: Option<String>,
}
