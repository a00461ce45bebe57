//! `after`: earlier stages must be accepted, and their outputs still as they were accepted.

use receipt_access::Workspace;
use receipt_base::{Code, Digest, Explain, Id, Kind, RootPath};
use receipt_record::{Contract, Finding, Keyring};

use crate::history::{History, latest_version};

#[derive(Debug, thiserror::Error)]
#[error("this stage cannot start: {0}")]
pub struct NotReady(String);

impl Explain for NotReady {
    fn code(&self) -> Code {
        Code::StageNotReady
    }

    fn hint(&self) -> String {
        "`receipt accept` the earlier stage first".into()
    }
}

/// `is_ours` picks the files that this stage may itself have changed.
pub fn findings(
    workspace: &Workspace,
    keyring: &Keyring,
    after: &[Digest],
    is_ours: impl Fn(&RootPath) -> bool,
) -> Vec<Finding> {
    let store = workspace.home.store();
    let mut findings = Vec::new();
    for id in after.iter().map(|digest| Id::new(Kind::Contract, digest)) {
        let latest = store
            .open::<Contract>(id, keyring)
            .ok()
            .and_then(|stage| latest_version(store, keyring, &stage));
        let history = History::of(store, keyring, latest.unwrap_or(id));
        let Some(accepted) = history.accepted() else {
            findings.push(Finding::fail(
                "stage-not-accepted",
                None,
                format!("expected the earlier stage {id} to be accepted; it is not"),
            ));
            continue;
        };
        for output in accepted.outputs.iter().filter(|output| !is_ours(&output.path)) {
            if !workspace.root.digest(&output.path).is_ok_and(|now| now.digest == output.sha256) {
                let message = format!(
                    "expected {} as it was when {id} was accepted; it has changed or gone",
                    output.path
                );
                findings.push(Finding::fail("stage-changed", Some(&output.path), message));
            }
        }
    }
    findings
}

pub fn require(
    workspace: &Workspace,
    after: &[Digest],
    is_ours: impl Fn(&RootPath) -> bool,
) -> Result<(), NotReady> {
    findings(workspace, &workspace.home.keyring(), after, is_ours)
        .into_iter()
        .next()
        .map_or(Ok(()), |first| Err(NotReady(first.message)))
}
