//! What one call of a tool works with: its worktree and its contract.

use std::path::Path;

use receipt_access::{Workspace, resolve, worktree};
use receipt_evidence::contract_digest;
use receipt_record::{Failure, Id};

use super::{McpError, Server};
use crate::Issuer;

pub(super) struct Call<'a> {
    pub server: &'a Server,
    pub workspace: Workspace,
    /// The contract that the call itself names.
    pub contract: Option<Id>,
}

impl<'a> Call<'a> {
    pub fn new(
        server: &'a Server,
        root: Option<&str>,
        contract: Option<&str>,
    ) -> Result<Self, Failure> {
        let (root, current) = match root {
            None => (server.root.clone(), server.current.clone()),
            Some(typed) => {
                let root = resolve(&server.root.join(typed));
                (root.clone(), root)
            }
        };
        let other_root = |asked: &Path| {
            let known = [vec![server.root.clone()], worktree::others(&server.root)].concat();
            McpError::OtherRoot { asked: asked.into(), known }
        };
        if root != server.root && !worktree::others(&server.root).contains(&root) {
            return Err(other_root(&root).into());
        }
        let workspace = Workspace::open(Some(&root), &current, server.home.clone())?;
        if !workspace.root.is_at(&root) {
            return Err(other_root(&root).into());
        }
        Ok(Self { server, workspace, contract: contract.map(str::parse).transpose()? })
    }

    pub fn issuer(&self) -> Result<Issuer<'_>, Failure> {
        let digest = |id| contract_digest(&self.server.home, id);
        // A worker with a home of its own cannot see the contract that it inherited.
        let inherited = || digest(self.server.contract.as_ref()?.parse().ok()?).ok();
        Ok(Issuer {
            workspace: &self.workspace,
            contract: self.contract.map(digest).transpose()?.or_else(inherited),
            output: None,
            signer: self.server.signer.as_deref(),
        })
    }
}
