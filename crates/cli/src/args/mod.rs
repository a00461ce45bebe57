//! The verbs and their flags. Help, manual pages and completions all come from here.

mod audit;
mod contract;
mod evidence;
mod hosts;
mod review;
mod upkeep;
mod values;
mod verify;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

pub use audit::AuditArgs;
pub use contract::{AcceptArgs, CheckArgs, DispatchArgs, Judgement, ReportArgs, SuperviseArgs};
pub use evidence::{Issuing, MeasureArgs, QuoteArgs, RunArgs, SearchArgs};
pub use hosts::{DoctorArgs, HookArgs, InitArgs, McpArgs, ServeArgs};
pub use review::ReviewArgs;
pub use upkeep::{ExportArgs, KeyVerb, LogArgs, PruneArgs, ShowArgs, ShowFormat};
pub use verify::VerifyArgs;

/// Signed evidence for what an agent says it did, and a check of it that needs no model
#[derive(Parser)]
#[command(name = "receipt", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub verb: Verb,
}

const AFTER_HELP: &str = "Exit status: 0 confirmed, 1 refuted, 2 could not check.
A signature shows who issued a record. It does not show that a number is right, or that the work is good.";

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

// Only the flags of the verb that was typed are built. A doc comment on a struct of flags would
// replace that verb's help.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Judge the change since a base commit, and what was said of it, and sign the decision
    Review(ReviewArgs),
    /// Count lines, words, headings or rows, and sign the result
    Measure(MeasureArgs),
    /// Count the lines that match a pattern, and sign the result
    Search(SearchArgs),
    /// Look for a quotation in a file or page, and sign the result
    Quote(QuoteArgs),
    /// Run a command, count its tests, and sign the result
    Run(RunArgs),
    /// See what a contract still lacks, with no decision and no record
    Check(CheckArgs),
    /// Check receipts, claims or a whole reply, by measuring again
    Verify(VerifyArgs),
    /// Hold what agents said about tests and other checks against their own transcripts
    Audit(AuditArgs),
    /// Sign what "done" means, and print the brief for a worker
    Dispatch(DispatchArgs),
    /// Judge a contract from the evidence, and sign the decision
    Accept(AcceptArgs),
    /// Run a worker on a contract, and again with the findings if it is rejected
    Supervise(SuperviseArgs),
    /// Sum up contracts: acceptance, false claims and the cost of failures
    Report(ReportArgs),
    /// Set an agent host up in this project: hooks, the MCP server, rules that hide the key
    Init(InitArgs),
    /// Try the set-up, and name the level of protection that is in force
    Doctor(DoctorArgs),
    /// Serve the verbs as MCP tools on standard input and output
    Mcp(McpArgs),
    /// Keep an agent from stopping while its contract is unmet; always exits 0
    Hook(HookArgs),
    /// Measure and sign for workers who cannot read the key, on a Unix socket
    Serve(ServeArgs),
    /// Make, list, share, trust and revoke keys
    #[command(subcommand)]
    Key(KeyVerb),
    /// Explain a record
    Show(ShowArgs),
    /// List the records, oldest first
    Log(LogArgs),
    /// Write records to a file, to be verified on another machine
    Export(ExportArgs),
    /// Remove old records
    Prune(PruneArgs),
    /// Print the definition of every metric
    Metrics,
    /// Print a shell's completion script
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}
