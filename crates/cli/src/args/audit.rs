//! The arguments of `audit`.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct AuditArgs {
    /// Transcripts, or folders of them [default: this project's, from the hosts' usual folders]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Also write one page that shows each claim beside its evidence
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}
