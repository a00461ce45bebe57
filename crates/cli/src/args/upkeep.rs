//! The arguments of the verbs that look after keys and records.

use std::{path::PathBuf, time::Duration};

use clap::{Args, Subcommand, ValueEnum};
use receipt_record::TypedId;

use super::values::parse_age;

#[derive(Subcommand)]
pub enum KeyVerb {
    /// Make a key, and sign with it from now on; earlier keys still verify
    New {
        /// Make an Ed25519 key, whose public half can verify but not sign
        #[arg(long)]
        ed25519: bool,
        /// Only write the key to this file
        #[arg(short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// List the keys that are trusted here
    List,
    /// Print the public half of the signing key, as PEM
    Export,
    /// Trust another signer's public key for receipts
    Trust {
        /// The public key, as `key export` prints it
        file: PathBuf,
        /// Trust it for contracts and acceptances too
        #[arg(long)]
        parent: bool,
    },
    /// Refuse from now on all that a key has signed
    Revoke {
        /// The key's id, as `key list` prints it
        keyid: String,
    },
}

#[derive(Args)]
pub struct ShowArgs {
    /// A receipt, a contract or an acceptance
    pub id: TypedId,
    /// `envelope` prints the record as it is stored
    #[arg(long, default_value = "text")]
    pub format: ShowFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ShowFormat {
    Text,
    Envelope,
}

#[derive(Args)]
pub struct ExportArgs {
    /// The records [default: those that --reply cites, or else this project's]
    #[arg(value_name = "ID")]
    pub ids: Vec<TypedId>,
    /// Export the receipts that this message cites; - for standard input
    #[arg(long, value_name = "FILE")]
    pub reply: Option<PathBuf>,
    /// Add this Ed25519 key's signature to each record that a key trusted here has signed
    #[arg(long, value_name = "KEY")]
    pub sign_with: Option<PathBuf>,
    /// The file to write, as JSON Lines
    #[arg(short, value_name = "FILE")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct PruneArgs {
    /// Remove records older than this, such as 30d, unless an open contract needs them
    #[arg(long, value_name = "DURATION", value_parser = parse_age)]
    pub older_than: Duration,
}
