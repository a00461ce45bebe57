//! Which part each path plays under a contract: frozen, an output, a sibling's, or free to change.

use std::sync::OnceLock;

use receipt_access::{BadGlob, Globs};
use receipt_base::RootPath;
use receipt_record::{Output, Terms};
use receipt_runners::files::QUIET_SETTINGS;

use crate::patterns::{self, Ranked};

pub struct Roles<'a> {
    terms: &'a Terms,
    frozen: Globs,
    /// The frozen patterns and the siblings', for where they overlap.
    ranked: OnceLock<[Ranked; 2]>,
    sized: Globs,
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
            ranked: OnceLock::new(),
            sized: output_globs(
                terms.outputs.iter().filter(|it| it.max_shrink_percent.is_some() || it.append_only),
            )?,
            allow_new: patterns::globs(&terms.allow_new)?,
            outputs: output_globs(&terms.outputs)?,
            siblings: patterns::globs(&terms.siblings)?,
            may_change: patterns::globs(may_change)?,
            named: patterns::globs(watched.chain(outputs))?
                .and_exactly(&terms.pinned)
                .and_named(if terms.checks.is_empty() { &[] } else { &QUIET_SETTINGS }),
        })
    }

    pub fn is_frozen(&self, path: &RootPath) -> bool {
        self.frozen.matches(path) || self.terms.pinned.contains(path)
    }

    /// Whether `path` is frozen, and lies in a folder that a pattern spells out: `tests/**`, but not `**`.
    pub fn is_in_frozen_folder(&self, path: &RootPath) -> bool {
        self.frozen.reaches(path) && self.frozen.matches(path)
    }

    /// Whether a frozen `path` is named more closely as a sibling's: by `siblings`, or by `others`.
    pub fn is_lent(&self, path: &RootPath, others: impl FnOnce() -> Option<usize>) -> bool {
        let rank = || [&self.terms.frozen, &self.terms.siblings].map(Ranked::new);
        let [frozen, listed] = self.ranked.get_or_init(rank).each_ref().map(|it| it.of(path));
        !self.terms.pinned.contains(path) && (listed > frozen || others() > frozen)
    }

    /// Whether an output's own terms say how far the file may shrink.
    pub fn has_a_least_size(&self, path: &RootPath) -> bool {
        self.sized.matches(path)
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
