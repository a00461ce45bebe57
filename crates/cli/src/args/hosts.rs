//! The arguments of the verbs that agent hosts use, and that set them up.

use std::path::PathBuf;

use clap::{
    ArgGroup, Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use receipt_hosts::{
    Host,
    flags::{Allowing, HookFlags},
};

fn hosts() -> impl TypedValueParser<Value = Host> {
    PossibleValuesParser::new(Host::ALL.iter().map(|host| host.name()))
        .try_map(|name| name.parse::<Host>())
}

#[derive(Args)]
#[command(group = ArgGroup::new("for_a_host").args(["allow_run", "allow_fetch"]).multiple(true).requires("host"))]
pub struct InitArgs {
    /// The program that runs your agents [default: none, as with a plugin: only the checks are set up]
    #[arg(ignore_case = true, value_parser = hosts())]
    pub host: Option<Host>,
    /// Write no receipt.toml and approve no check, so that the hook goes by the transcript and the tree alone
    #[arg(long)]
    pub no_checks: bool,
    /// Say what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Take the host's entries out; with no host, take the approval back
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
    #[command(flatten)]
    pub flags: HookFlags,
}

#[derive(Args)]
pub struct ServeArgs {
    /// Where to listen; whoever can enter its folder may connect
    #[arg(long, value_name = "PATH")]
    pub socket: PathBuf,
}
