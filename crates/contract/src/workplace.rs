//! Where a contract's work may be judged: in the root of its dispatch, or in a worktree of it.

use std::path::Path;

use receipt_access::{Root, Workspace, worktree};
use receipt_base::{Code, Explain, Failure, Id};
use receipt_record::{Authentic, Contract};

#[derive(Debug, thiserror::Error)]
#[error("{id} was dispatched in {there}, and this is {here}")]
pub struct WrongRoot {
    id: Id,
    there: String,
    here: String,
}

impl WrongRoot {
    pub fn new(contract: &Authentic<Contract>, root: &Root) -> Self {
        Self {
            id: contract.id(),
            there: contract.root.clone(),
            here: root.path().display().to_string(),
        }
    }
}

impl Explain for WrongRoot {
    fn code(&self) -> Code {
        Code::WrongRoot
    }

    fn hint(&self) -> String {
        "run it there, or pass --root DIR to say which checkout is meant".into()
    }
}

pub fn open(
    workspace: &Workspace,
    id: Id,
    root_given: bool,
) -> Result<Authentic<Contract>, Failure> {
    let contract = workspace.home.open_to_judge(id, &workspace.home.keyring())?;
    if root_given || workspace.root.path() == Path::new(&contract.root) {
        Ok(contract)
    } else {
        Err(WrongRoot::new(&contract, &workspace.root).into())
    }
}

/// Whether a worker may be doing the contract's work in `root`: the dispatch's own, or a linked worktree of it.
pub fn is_workplace(contract: &Contract, root: &Root) -> bool {
    let dispatched = Path::new(&contract.root);
    root.path() == dispatched
        || worktree::is_linked(root.path())
            && worktree::others(root.path()).iter().any(|other| other == dispatched)
}
