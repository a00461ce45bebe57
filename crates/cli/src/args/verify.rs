//! The arguments of `verify`.

use std::{path::PathBuf, time::Duration};

use clap::Args;
use receipt_base::parse_duration;
use receipt_record::TypedId;

#[derive(Args)]
pub struct VerifyArgs {
    /// Ids, envelope files, or - for one on standard input; an acceptance must say accepted of this very tree
    #[arg(value_name = "RECEIPT")]
    pub receipts: Vec<PathBuf>,
    /// What was claimed; command=… and pattern=… pin the question
    #[arg(long, value_name = "[PATH:]METRIC=VALUE")]
    pub claim: Vec<String>,
    /// The worker's message as it came; - for standard input
    #[arg(long, value_name = "FILE", group = "message")]
    pub reply: Option<PathBuf>,
    /// A host's transcript: its last message is the reply, and what the worker ran is evidence
    #[arg(long, value_name = "FILE", group = "message")]
    pub transcript: Option<PathBuf>,
    /// Hold what the reply says of a change to the change since the merge base with this revision
    #[arg(long, value_name = "REV", requires = "message")]
    pub base: Option<String>,
    /// Look records up in this file from `receipt export` first
    #[arg(long, value_name = "FILE")]
    pub bundle: Option<PathBuf>,
    /// Refuse a receipt of another contract, or older than this one
    #[arg(long, value_name = "ID")]
    pub contract: Option<TypedId>,
    /// Refuse a receipt older than this, such as 10m; a bare number is seconds
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub max_age: Option<Duration>,
    /// Exit 0 only if everything is `verified` and nothing is unchecked
    #[arg(long)]
    pub strict: bool,
    /// Fetch pages again, and run again the commands that command=… names
    #[arg(long)]
    pub rerun: bool,
    /// With --rerun, fetch from loopback and private addresses too
    #[arg(long, requires = "rerun")]
    pub allow_private: bool,
}
