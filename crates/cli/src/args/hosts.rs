//! The arguments of the verbs that agent hosts use, and that set them up.

use std::{path::PathBuf, time::Duration};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use receipt_base::parse_duration;
use receipt_hosts::Host;

fn hosts() -> impl TypedValueParser<Value = Host> {
    PossibleValuesParser::new(Host::ALL.iter().map(|host| host.name()))
        .try_map(|name| name.parse::<Host>())
}

// Hosts start hooks and servers outside their sandbox, so each of these is off unless asked for.
#[derive(Args)]
pub struct Allowing {
    /// Run commands, outside the host's sandbox: a contract's checks, and the `run` tool
    #[arg(long)]
    pub allow_run: bool,
    /// Let the `quote` tool fetch public pages, outside the host's sandbox; a hook fetches none
    #[arg(long)]
    pub allow_fetch: bool,
}

#[derive(Args)]
pub struct InitArgs {
    /// The program that runs your agents
    #[arg(ignore_case = true, value_parser = hosts())]
    pub host: Host,
    /// Say what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Take out what `init` put in
    #[arg(long, conflicts_with_all = ["allow_run", "allow_fetch"])]
    pub remove: bool,
    #[command(flatten)]
    pub allowing: Allowing,
}

#[derive(Args)]
pub struct DoctorArgs {
    /// The host to examine [default: each that is set up in this project]
    #[arg(ignore_case = true, value_parser = hosts())]
    pub host: Option<Host>,
}

#[derive(Args)]
pub struct HookArgs {
    /// The program that calls this hook
    #[arg(ignore_case = true, value_parser = hosts())]
    pub host: Host,
    /// Let the agent go, and record that, after this long; keep it below the host's own; a bare number is seconds [default: 50s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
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

#[derive(Args)]
pub struct ServeArgs {
    /// Where to listen; whoever can enter its folder may connect
    #[arg(long, value_name = "PATH")]
    pub socket: PathBuf,
}
