//! `export`: records and what they need, for verifying on another machine.

use std::collections::{HashSet, VecDeque};

use receipt_base::{Code, Exit, Explain, Failure, Id, Kind};
use receipt_record::{Bundle, Home, Signer, StoreError};
use serde::Serialize;

use crate::{Status, reply};

pub struct Export<'a> {
    /// With none, and no reply, every record is meant.
    pub ids: Vec<Id>,
    pub reply: Option<&'a str>,
    /// Signs each record that a key trusted here has signed.
    pub countersigner: Option<Signer>,
}

#[derive(Serialize)]
pub struct Exported {
    pub records: Vec<Id>,
    pub left_out: Vec<LeftOut>,
    #[serde(skip)]
    pub bundle: Bundle,
}

#[derive(Serialize)]
pub struct LeftOut {
    pub id: String,
    pub status: Status,
    pub detail: String,
}

impl Exported {
    pub fn exit(&self) -> Exit {
        self.left_out.iter().map(|left| left.status.exit()).max().unwrap_or(Exit::Confirmed)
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
        "name ids, or a reply that cites some; `receipt log` lists them".into()
    }
}

pub fn export(home: &Home, ask: &Export) -> Result<Exported, Failure> {
    let (store, keyring) = (home.store(), home.keyring());
    let mut exported =
        Exported { records: Vec::new(), left_out: Vec::new(), bundle: Bundle::default() };
    let mut asked =
        if ask.ids.is_empty() && ask.reply.is_none() { store.ids() } else { ask.ids.clone() };
    for cited in ask.reply.map(reply::cited).unwrap_or_default() {
        match cited.parse::<Id>() {
            Ok(id) => asked.push(id),
            Err(error) => exported.left_out.push(LeftOut {
                id: cited,
                status: Status::UnknownReceipt,
                detail: error.to_string(),
            }),
        }
    }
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
        if let Some(signer) = &ask.countersigner {
            signer.sign(&mut envelope)?;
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

fn left_out(id: Id, error: &StoreError) -> LeftOut {
    let status = match error {
        StoreError::Unknown(..) => Status::UnknownReceipt,
        StoreError::Refused(_, refusal) => refusal.into(),
        _ => Status::Unreadable,
    };
    LeftOut { id: id.to_string(), status, detail: error.to_string() }
}
