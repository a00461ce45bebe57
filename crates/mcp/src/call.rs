//! What one call of a tool works with: its worktree and its contract.

use std::path::Path;

use receipt_access::{Workspace, resolve, worktree};
use receipt_base::{Failure, Id, input};
use receipt_issue::{Issuer, contract_digest};

use super::{McpError, Server};

pub(super) struct Call<'a> {
    pub server: &'a Server,
    pub workspace: Workspace,
    /// The contract that the call itself names.
    pub contract: Option<Id>,
    /// The call itself names the root.
    pub root_given: bool,
}

impl<'a> Call<'a> {
    pub fn new(
        server: &'a Server,
        root: Option<&str>,
        contract: Option<&str>,
    ) -> Result<Self, Failure> {
        let root_given = root.is_some();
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
        Ok(Self { server, workspace, root_given, contract: contract.map(str::parse).transpose()? })
    }

    /// A file that an argument names. It is read through the root's door, since the server can see
    /// what the worker's sandbox hides.
    pub fn read(&self, typed: &str, limit: input::Limit) -> Result<Vec<u8>, Failure> {
        let root = &self.workspace.root;
        Ok(root.read_whole(&root.locate(typed.as_ref())?, limit.mib)?.made)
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
