//! The flags that the hook and the server take. The command line is parsed by these definitions, and
//! `init` and `doctor` hold a host's settings against the same.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use receipt_base::parse_duration;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// The folder that paths are recorded from [env: RECEIPT_ROOT] [default: the nearest that holds .git]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Where keys and records are kept [env: RECEIPT_HOME] [default: ~/.local/share/receipt]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// Sign with, or trust, this key alone [env: RECEIPT_KEY]
    #[arg(long, global = true, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: Color,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

// Hosts start hooks and servers outside their sandbox, so each of these is off unless asked for.
#[derive(Args)]
pub struct Allowing {
    /// Run commands, outside the host's sandbox: any check of a contract, approved or not, and the `run` tool
    #[arg(long)]
    pub allow_run: bool,
    /// Let the `quote` tool fetch public pages, outside the host's sandbox; a hook fetches none
    #[arg(long)]
    pub allow_fetch: bool,
}

#[derive(Args)]
pub struct HookFlags {
    /// Let the agent go, and record that, after this long; keep it below the host's own; a bare number is seconds [default: 50s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
    /// Do nothing where the project's own settings run the hook too; the plugins pass this
    #[arg(long)]
    pub plugin: bool,
    #[command(flatten)]
    pub allowing: Allowing,
}

#[derive(Args)]
pub struct McpArgs {
    /// Offer dispatch and accept too; subagents inherit their parent's servers
    #[arg(long)]
    pub parent: bool,
    #[command(flatten)]
    pub allowing: Allowing,
}
