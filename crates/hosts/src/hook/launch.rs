//! How the hook was started: its flags and its environment.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use receipt_access::{Root, Workspace, worktree};
use receipt_base::{Failure, Id};
use receipt_record::Home;
use receipt_transcript::Host;

use crate::examine::Examination;
use crate::host::adapter;
use crate::memory::Memory;
use crate::protocol::{Payload, Place, Stop};
use crate::settings::Surroundings;

pub struct Hook {
    pub host: Host,
    pub home: Home,
    /// The root that was named, for an agent that is not in a worktree.
    pub root: Option<PathBuf>,
    /// The top-level agent's contract, unless its prompt names one.
    pub contract: Option<String>,
    /// Workers get their receipts from a signer, which runs nothing.
    pub has_signer: bool,
    /// A plugin started it, and not the project's settings.
    pub is_plugin: bool,
    pub allow_run: bool,
    pub deadline: Duration,
    pub user_home: Option<PathBuf>,
    /// The environment, which tells where the host's settings are.
    pub variables: HashMap<OsString, OsString>,
}

impl Hook {
    pub(super) fn workspace(&self, folder: &Path) -> Result<Workspace, Failure> {
        let nearest = Root::nearest(folder);
        let named = self.root.as_deref().filter(|_| !worktree::is_linked(&nearest));
        let root = receipt_access::resolve(named.unwrap_or(&nearest));
        Workspace::open(Some(&root), folder, self.home.clone())
    }

    pub(super) fn surroundings<'a>(&'a self, root: &'a Path) -> Surroundings<'a> {
        let (home, user_home) = (self.home.path(), self.user_home.as_deref());
        Surroundings { root, home, user_home, variables: &self.variables }
    }

    /// A host started in the user's own folder has a root that is too large to watch or search.
    pub(super) fn is_a_project(&self, root: &Root) -> bool {
        !self.user_home.as_ref().is_some_and(|home| home.starts_with(root.path()))
    }

    pub(super) fn memory(&self, place: &Place) -> Memory {
        Memory::of(&self.home, self.host, &place.session)
    }

    /// A subagent's hook inherits its parent's environment, and so its parent's contract.
    pub(super) fn contract_of(&self, stop: &Stop) -> Result<Option<Id>, Failure> {
        let inherited = self.contract.as_ref().filter(|_| stop.subagent.is_none());
        Ok(stop.contract.as_ref().or(inherited).map(|id| id.parse()).transpose()?)
    }

    /// Whether this is the plugin's hook, and the host gives the same event to the project's. That
    /// one has the project's flags, so it is the one to judge.
    pub(super) fn is_spare(&self, payload: &Payload) -> bool {
        let (true, Ok(event)) = (self.is_plugin, payload.event()) else { return false };
        let adapter = adapter(self.host);
        let named =
            adapter.project_variable.and_then(|name| self.variables.get(&OsString::from(name)));
        let project = named.map_or_else(|| Root::nearest(&payload.folder()), PathBuf::from);
        let surroundings = self.surroundings(&project);
        let mut exam = Examination::new(adapter.profile, &surroundings);
        let settings = exam.json(exam.project(adapter.profile.file));
        let is_read = exam.checks.is_empty();
        let hooks = adapter.profile.installed_hooks(&settings, event);
        is_read && hooks.iter().any(|hook| (adapter.runs)(&mut exam, event, hook))
    }
}
