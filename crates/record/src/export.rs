//! `export`: records and what they need, for verifying on another machine.

use std::{
    collections::{HashSet, VecDeque},
    path::{Path, PathBuf},
};

use receipt_base::{Code, Exit, Explain, Failure, Id, Kind, secrets};
use serde::Serialize;

use crate::{Bundle, Contract, Home, Keyring, Refusal, Signer, Store, StoreError};

const UNKNOWN: &str = "unknown-receipt";

pub enum Selection {
    /// Ids as they were typed or cited.
    Named(Vec<String>),
    /// The records of one project: the paths of all its checkouts.
    Project(Vec<PathBuf>),
}

#[derive(Default, Serialize)]
pub struct Exported {
    pub records: Vec<Id>,
    pub left_out: Vec<LeftOut>,
    #[serde(skip)]
    pub bundle: Bundle,
}

#[derive(Serialize)]
pub struct LeftOut {
    pub id: String,
    /// As `verify` would name it.
    pub status: &'static str,
    pub detail: String,
    #[serde(skip)]
    pub exit: Exit,
}

impl Exported {
    pub fn exit(&self) -> Exit {
        self.left_out.iter().map(|left| left.exit).max().unwrap_or(Exit::Confirmed)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no record to export")]
struct NothingToExport;

impl Explain for NothingToExport {
    fn code(&self) -> Code {
        Code::NoRecords
    }

    fn hint(&self) -> String {
        "run it in the project, or name ids or a reply that cites some; `receipt log` lists them"
            .into()
    }
}

/// `countersigner` signs each record that a key trusted here has signed.
pub fn export(
    home: &Home,
    selection: Selection,
    countersigner: Option<&Signer>,
) -> Result<Exported, Failure> {
    let (store, keyring) = (home.store(), home.keyring());
    let mut exported = Exported::default();
    let is_named = matches!(selection, Selection::Named(_));
    let asked: Vec<Id> = match selection {
        Selection::Project(checkouts) => of_project(store, &keyring, &checkouts),
        Selection::Named(ids) => {
            let parse = |id: String| {
                let left = |detail| LeftOut {
                    id: id.clone(),
                    status: UNKNOWN,
                    detail,
                    exit: Exit::Refuted,
                };
                id.parse::<Id>()
                    .map_err(|error| exported.left_out.push(left(error.to_string())))
                    .ok()
            };
            ids.into_iter().filter_map(parse).collect()
        }
    };
    let (mut queue, mut seen) = (VecDeque::from(asked.clone()), HashSet::new());
    let asked: HashSet<Id> = asked.into_iter().collect();
    while let Some(id) = queue.pop_front() {
        if !seen.insert(id) {
            continue;
        }
        let opened = store.get(id).and_then(|envelope| match keyring.open_any(&envelope, id) {
            Ok(record) => Ok((envelope, record)),
            Err(refusal) => Err(StoreError::Refused(id, refusal)),
        });
        let (mut envelope, record) = match opened {
            Ok(opened) => opened,
            Err(_) if !asked.contains(&id) => continue,
            Err(error @ StoreError::NoStore(..)) => return Err(error.into()),
            Err(error) => {
                exported.left_out.push(left_out(id, &error));
                continue;
            }
        };
        let screened = secrets::screen(&envelope.payload);
        let holds_a_secret = screened.masked.is_some() || screened.unmaskable.is_some();
        // A record from before secrets were masked cannot be mended without breaking its signature.
        if !(is_named && asked.contains(&id)) && holds_a_secret {
            let detail = format!("{id} holds a secret; name it to export it all the same");
            let (id, exit) = (id.to_string(), Exit::Unchecked);
            exported.left_out.push(LeftOut { id, status: "holds-secret", detail, exit });
            continue;
        }
        if let Some(signer) = countersigner {
            signer.countersign(&mut envelope)?;
        }
        // The stamps of a baseline are this machine's alone, and are not text.
        let manifests = record
            .manifests()
            .into_iter()
            .filter_map(|digest| String::from_utf8(store.manifest(&digest)?).ok());
        manifests
            .filter(|text| !text.contains('\0'))
            .for_each(|text| exported.bundle.add_manifest(text));
        exported.bundle.add(envelope);
        exported.records.push(id);
        queue.extend(record.needs());
        if id.kind() == Kind::Contract && asked.contains(&id) {
            queue.extend(Kind::ALL.into_iter().flat_map(|kind| store.filed_under(id, kind)));
        }
    }
    if exported.records.is_empty() && exported.left_out.is_empty() {
        Err(NothingToExport.into())
    } else {
        Ok(exported)
    }
}

/// The receipts that were issued in the project, and the contracts that were dispatched there.
fn of_project(store: Store, keyring: &Keyring, checkouts: &[PathBuf]) -> Vec<Id> {
    let is_ours = |id: &Id| {
        let contract = store.open::<Contract>(*id, keyring);
        contract.is_ok_and(|contract| checkouts.iter().any(|one| one == Path::new(&contract.root)))
    };
    let receipts = checkouts.iter().flat_map(|checkout| store.issued_in(checkout));
    receipts.chain(store.contracts().into_iter().filter(is_ours)).collect()
}

fn left_out(id: Id, error: &StoreError) -> LeftOut {
    let (status, exit) = match error {
        StoreError::Unknown(..) => (UNKNOWN, Exit::Refuted),
        StoreError::Refused(_, refusal @ (Refusal::BadSignature | Refusal::RevokedKey(_))) => {
            (refusal.code().name(), Exit::Refuted)
        }
        StoreError::Refused(_, refusal) => (refusal.code().name(), Exit::Unchecked),
        _ => (Code::Unreadable.name(), Exit::Unchecked),
    };
    LeftOut { id: id.to_string(), status, detail: error.to_string(), exit }
}
