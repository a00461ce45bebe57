//! Which part each path plays under a contract: frozen, an output, a sibling's, or free to change.

use std::sync::OnceLock;

use receipt_access::{BadGlob, Globs};
use receipt_base::RootPath;
use receipt_record::{Authentic, Contract, Keyring, Output, Store, Terms};
use receipt_runners::runner;

use crate::{history::History, patterns};

pub struct Roles<'a> {
    terms: &'a Terms,
    frozen: Globs,
    allow_new: Globs,
    outputs: Globs,
    siblings: Globs,
    may_change: Globs,
    /// Every path that the terms name. These are watched even where git ignores them.
    pub named: Globs,
}

pub fn output_globs<'a>(outputs: impl IntoIterator<Item = &'a Output>) -> Result<Globs, BadGlob> {
    patterns::globs(outputs.into_iter().map(|output| format!("/{}", output.path)))
}

impl<'a> Roles<'a> {
    pub fn new(terms: &'a Terms) -> Result<Self, BadGlob> {
        let may_change = terms.may_change.iter().flatten();
        let watched = terms
            .frozen
            .iter()
            .chain(terms.absent.iter().flat_map(|absent| &absent.paths))
            .cloned();
        let outputs = terms.outputs.iter().map(|output| format!("/{}", output.path));
        Ok(Self {
            terms,
            frozen: patterns::globs(&terms.frozen)?,
            allow_new: patterns::globs(&terms.allow_new)?,
            outputs: output_globs(&terms.outputs)?,
            siblings: patterns::globs(&terms.siblings)?,
            may_change: patterns::globs(may_change)?,
            named: patterns::globs(watched.chain(outputs))?
                .and_exactly(&terms.pinned)
                .and_named(if terms.checks.is_empty() { &[] } else { &runner::QUIET_SETTINGS }),
        })
    }

    pub fn is_frozen(&self, path: &RootPath) -> bool {
        self.frozen.matches(path) || self.terms.pinned.contains(path)
    }

    /// Whether `path` is frozen, and lies in a folder that a pattern spells out: `tests/**`, but not `**`.
    pub fn is_in_frozen_folder(&self, path: &RootPath) -> bool {
        self.frozen.reaches(path) && self.frozen.matches(path)
    }

    pub fn may_be_added(&self, path: &RootPath) -> bool {
        self.allow_new.matches(path)
    }

    pub fn is_output(&self, path: &RootPath) -> bool {
        self.outputs.matches(path)
    }

    /// Whether `pattern` is an output's own, so that the output's terms say whether a file must be there.
    pub fn is_an_outputs_pattern(&self, pattern: &str) -> bool {
        self.terms.outputs.iter().any(|output| output.path == pattern.trim_start_matches('/'))
    }

    pub fn may_change(&self, path: &RootPath) -> bool {
        self.may_change.matches(path)
    }

    pub fn is_listed_sibling(&self, path: &RootPath) -> bool {
        self.siblings.matches(path)
    }
}

/// The files of the other contracts that were open in the same root while this one was.
/// Finding them reads the store, so it waits until a change needs explaining.
pub struct Neighbours<'a> {
    store: Store<'a>,
    keyring: &'a Keyring,
    contract: &'a Authentic<Contract>,
    files: OnceLock<Globs>,
}

impl<'a> Neighbours<'a> {
    pub fn new(store: Store<'a>, keyring: &'a Keyring, contract: &'a Authentic<Contract>) -> Self {
        Self { store, keyring, contract, files: OnceLock::new() }
    }

    pub fn own(&self, path: &RootPath) -> bool {
        let files = self.files.get_or_init(|| {
            let others = History::open_since(
                self.store,
                self.keyring,
                &self.contract.root,
                self.contract.dispatched_at,
            );
            let others: Vec<_> = others
                .iter()
                .filter(|other| other.original() != self.contract.original())
                .collect();
            let parents: Vec<RootPath> =
                others.iter().flat_map(|other| other.terms.except.clone()).collect();
            let outputs = others
                .iter()
                .flat_map(|other| &other.terms.outputs)
                .map(|output| format!("/{}", output.path));
            let may_change =
                others.iter().flat_map(|other| other.terms.may_change.iter().flatten()).cloned();
            patterns::globs(outputs.chain(may_change)).unwrap_or_default().and_exactly(&parents)
        });
        files.matches(path)
    }
}
