//! Checks receipts, claims and replies: the signature, then the snapshot, then the count, then the claim.
//!
//! This crate does not depend on the counter that issues receipts. It has one of its own.

pub mod audit;
pub mod claim;
pub mod events;
pub mod recount;
pub mod reply;
pub mod work;

mod caveat;
mod convention;
mod examine;
mod files;
mod gather;
mod hollow;
mod judge;
mod settle;
mod status;
mod supersede;
mod tree;
mod typed;
mod verdict;

use std::{path::Path, time::Duration};

use receipt_access::{Manifest, Workspace};
use receipt_base::{Code, Exit, Explain, Failure, Id, RootPath, input};
use receipt_record::{Authentic, Bundle, Contract, Receipt, Request};

pub use claim::Unchecked;
pub use judge::may_be_empty;
pub use status::Status;
pub use typed::TypedClaim;
pub use verdict::{Checked, Judged, Verdict, Verification};

/// A receipt as it was handed over.
pub enum Given {
    /// An id, perhaps mistyped.
    Id(String),
    /// A file of envelopes.
    File { name: String, text: String },
}

#[derive(Debug, thiserror::Error)]
#[error("0 checked: {0} is a folder, not a receipt")]
struct Folder(String);

impl Explain for Folder {
    fn code(&self) -> Code {
        Code::NotAFile
    }

    fn hint(&self) -> String {
        "name the envelope files in it, or the id of a receipt that measured it".into()
    }
}

impl Given {
    /// An id, or else the name of a file.
    pub fn read(typed: &Path) -> Result<Self, Failure> {
        match typed.to_str().map(str::trim) {
            Some(id) if id.parse::<Id>().is_ok() || Id::resembles(id) && !typed.exists() => {
                Ok(Self::Id(id.to_ascii_lowercase()))
            }
            _ if typed.is_dir() => Err(Folder(typed.display().to_string()).into()),
            _ => Ok(Self::file(typed.display().to_string(), &input::read(typed, input::ENVELOPE)?)),
        }
    }

    pub fn file(name: String, bytes: &[u8]) -> Self {
        Self::File { name, text: input::text(bytes).into_owned() }
    }
}

/// Says whether changes since a receipt are not to be held against it. It gets the changed paths, if they are known.
pub type Excuse<'a> = &'a (dyn Fn(&Request, Option<&[&RootPath]>) -> bool + Sync);

#[derive(Default)]
pub struct Verify<'a> {
    pub receipts: Vec<Given>,
    pub claims: Vec<TypedClaim>,
    pub reply: Option<&'a str>,
    pub bundle: Option<&'a Bundle>,
    /// Receipts must belong to this contract. Its checks count as commands that the parent named.
    pub contract: Option<&'a Authentic<Contract>>,
    pub max_age: Option<Duration>,
    pub strict: bool,
    pub rerun: bool,
    pub allow_private: bool,
    pub excuse: Option<Excuse<'a>>,
    /// An id that cannot be looked up is one more `unreadable` verdict, and not an error.
    pub keep_going: bool,
    /// Digests that the caller has just taken, which need not be taken again for a run's tree.
    pub known: Option<&'a Manifest>,
}

pub fn verify(workspace: &Workspace, ask: &Verify) -> Result<Verification, Failure> {
    let gathered = gather::gather(&workspace.home, ask);
    let receipts: Vec<Authentic<Receipt>> = gathered.receipts;
    let (exhibits, latest) = supersede::exhibits(&receipts);

    let mut claims = typed::tie(&ask.claims, &exhibits, &workspace.root);
    let mut unchecked = Vec::new();
    if let Some(text) = ask.reply {
        let statements = reply::read(text, &exhibits, &files::RootFiles::new(&workspace.root));
        unchecked = statements.unchecked;
        unchecked.extend(caveat::unchecked(text, &statements.claims, &exhibits, &workspace.root));
        claims.extend(statements.claims);
    }

    let typed = ask
        .claims
        .iter()
        .filter_map(|claim| if let TypedClaim::Command(argv) = claim { Some(argv) } else { None });
    let checks =
        ask.contract.iter().flat_map(|contract| &contract.terms.checks).map(|check| &check.argv);
    let commands: Vec<Vec<String>> = typed.chain(checks).cloned().collect();
    let examiner = examine::Examiner { workspace, ask, commands: &commands };
    let results =
        settle::Case { examiner, receipts: &receipts, exhibits: &exhibits, latest: &latest }
            .settle(&claims, gathered.refused);

    let verification = Verification::new(results, unchecked, gathered.signatures, ask.strict);
    match gathered.trouble {
        Some(trouble) if verification.exit != Exit::Refuted && !ask.keep_going => {
            Err(trouble.into())
        }
        _ => Ok(Verification { receipts, ..verification }),
    }
}
