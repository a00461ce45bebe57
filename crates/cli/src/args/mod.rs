//! The verbs and their flags. Help, manual pages and completions all come from here.

mod audit;
mod contract;
mod evidence;
mod help;
mod hosts;
mod overview;
mod review;
mod upkeep;
mod values;
mod verify;

use clap::{Parser, Subcommand};

pub use audit::AuditArgs;
pub use contract::{AcceptArgs, CheckArgs, DispatchArgs, Judgement, SuperviseArgs};
pub use evidence::{Issuing, MeasureArgs, QuoteArgs, RunArgs, SearchArgs};
pub use hosts::{DoctorArgs, HookArgs, InitArgs, ServeArgs};
pub use overview::{LogArgs, ReportArgs};
pub use receipt_hosts::flags::{Color, Global, McpArgs};
pub use review::ReviewArgs;
pub use upkeep::{ExportArgs, KeyVerb, PruneArgs, ShowArgs, ShowFormat};
pub use verify::VerifyArgs;

/// Signed evidence for what an agent says it did, and a check of it that needs no model
#[derive(Parser)]
#[command(name = "receipt", version, help_template = help::template(), after_help = AFTER_HELP)]
pub struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub verb: Verb,
}

const AFTER_HELP: &str = "`receipt COMMAND --help` gives a command's arguments.
Exit status: 0 confirmed, 1 refuted, 2 could not check.
A signature shows who issued a record. It does not show that a number is right, or that the work is good.";

// Only the flags of the verb that was typed are built. A doc comment on a struct of flags would
// replace that verb's help. `--help` lists the verbs in this order, under the headings in `help`.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Judge the change since a base commit, and what was said of it, and sign the decision
    Review(ReviewArgs),
    /// Hold what agents said about tests and other checks against their own transcripts
    Audit(AuditArgs),
    /// Set this project up: approve its checks, and give a host the hooks and the MCP server
    Init(InitArgs),
    /// Sign what "done" means, and print the brief for a worker
    Dispatch(DispatchArgs),
    /// See what a contract still lacks, with no decision and no record
    Check(CheckArgs),
    /// Judge a contract from the evidence, and sign the decision
    Accept(AcceptArgs),
    /// Run a worker on a contract, and again with the findings if it is rejected
    Supervise(SuperviseArgs),
    /// Count lines, words, headings or rows, and sign the result
    Measure(MeasureArgs),
    /// Count the lines that match a pattern, and sign the result
    Search(SearchArgs),
    /// Look for a quotation in a file or page, and sign the result
    Quote(QuoteArgs),
    /// Run a command, count its tests, and sign the result
    Run(RunArgs),
    /// Check receipts, claims or a whole reply, by measuring again
    Verify(VerifyArgs),
    /// Sum up reviews and contracts: what needs a person, what goes wrong, and how often
    Report(ReportArgs),
    /// List the records, oldest first
    Log(LogArgs),
    /// Explain a record
    Show(ShowArgs),
    /// Write records to a file, to be verified on another machine
    Export(ExportArgs),
    /// Remove old records
    Prune(PruneArgs),
    /// Make, list, share, trust and revoke keys
    #[command(subcommand)]
    Key(KeyVerb),
    /// Try the set-up, and name the level of protection that is in force
    Doctor(DoctorArgs),
    /// Keep an agent from stopping on a false claim, a broken test or an unmet contract; always exits 0
    Hook(HookArgs),
    /// Serve the verbs as MCP tools on standard input and output
    Mcp(McpArgs),
    /// Measure and sign for workers who cannot read the key, on a Unix socket
    Serve(ServeArgs),
    /// Print the definition of every metric
    Metrics,
    /// Print a shell's completion script
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}
