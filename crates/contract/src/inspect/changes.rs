//! What changed beside the outputs: frozen files, files beyond `may_change`, and a test runner's settings.

use receipt_access::{Change, Content, Edit, Globs, PassedOver, worktree};
use receipt_record::{Finding, RootPath, escape};

use super::Inspector;

/// Beyond this many, files that fail in the same way share one finding.
const LISTED: usize = 20;

/// Files that decide what a test runner runs. A name that ends in a dot is the start of one.
const RUNNER_SETTINGS: [&str; 21] = [
    "conftest.py",
    "pytest.ini",
    "tox.ini",
    "setup.cfg",
    "pyproject.toml",
    "noxfile.py",
    "sitecustomize.py",
    "Makefile",
    "makefile",
    "GNUmakefile",
    "justfile",
    "package.json",
    ".npmrc",
    "jest.config.",
    "vitest.config.",
    "vite.config.",
    ".mocharc.",
    "Cargo.toml",
    "build.rs",
    "nextest.toml",
    "CMakeLists.txt",
];

impl Inspector<'_> {
    pub(super) fn frozen(&self) -> Vec<Finding> {
        let broken = self.survey.changes.iter().filter(|change| {
            self.roles.is_frozen(&change.path) && !self.is_allowed_addition(change)
        });
        let is_new = |path: &RootPath| !self.contract.baseline.oddities.contains(path);
        // A worktree is the host's doing, unless it was put into a frozen folder, where it would hide files.
        let is_frozen = |path, why| match why {
            PassedOver::Worktree => self.roles.is_in_frozen_folder(path),
            _ => self.roles.is_frozen(path),
        };
        let odd =
            self.survey.oddities.iter().filter(|(path, why)| is_new(path) && is_frozen(path, *why));
        let odd = odd.map(|(path, _)| Change { path: path.clone(), edit: Edit::Added });
        each_or_many("frozen", broken.cloned().chain(odd).collect(), |Change { path, edit }| {
            let why = if self.contract.terms.pinned.contains(path) {
                "a check's command names it"
            } else {
                "it is frozen"
            };
            format!("expected {path} as it was at dispatch, since {why}; it was {edit}")
        })
    }

    fn is_allowed_addition(&self, change: &Change) -> bool {
        change.edit == Edit::Added
            && self.roles.may_be_added(&change.path)
            && matches!(self.survey.now.get(&change.path), Some(Content::File(_)))
    }

    pub(super) fn other_changes(&self) -> Vec<Finding> {
        let terms = &self.contract.terms;
        let is_report =
            |path: &RootPath| terms.checks.iter().any(|check| check.junit.as_ref() == Some(path));
        let is_explained = |change: &&Change| {
            let path = &change.path;
            let is_expected = self.roles.is_output(path)
                || self.roles.may_change(path)
                || self.is_allowed_addition(change);
            is_expected || self.roles.is_frozen(path) || is_report(path) || self.is_anothers(path)
        };
        let others: Vec<Change> =
            self.survey.changes.iter().filter(|change| !is_explained(change)).cloned().collect();
        let mut findings = match &terms.may_change {
            _ if others.is_empty() => Vec::new(),
            None => vec![Finding::note(
                "other-changes",
                None,
                format!("also changed: {}", escape::list(&others)),
            )],
            Some(_) => each_or_many("unexpected-change", others, |Change { path, edit }| {
                format!("expected changes only to the outputs and may_change; {path} was {edit}")
            }),
        };
        if !terms.checks.is_empty() {
            let settings = self
                .survey
                .changes
                .iter()
                .filter(|change| is_runner_setting(&change.path))
                .take(LISTED);
            findings.extend(settings.map(|Change { path, edit }| {
                Finding::note(
                    "runner-settings",
                    Some(path),
                    format!("{path} was {edit}, and it can decide what the checks run"),
                )
            }));
        }
        findings
    }

    /// Points to a worktree where the work may be, when it is not here.
    pub(super) fn work_elsewhere(&self) -> Vec<Finding> {
        let root = &self.workspace.root;
        let outputs = self
            .contract
            .terms
            .outputs
            .iter()
            .filter(|output| !Globs::is_wild(&output.path))
            .map(|output| RootPath::recorded(&output.path));
        let lacking: Vec<RootPath> =
            outputs.filter(|path| !root.is_file(path) || !self.survey.has_changed(path)).collect();
        let size = |file: std::path::PathBuf| {
            file.metadata()
                .ok()
                .filter(|metadata| metadata.is_file())
                .map(|metadata| metadata.len())
        };
        let point = |other: &std::path::PathBuf| {
            let has: Vec<_> = lacking
                .iter()
                .filter(|path| {
                    size(other.join(path.to_path()))
                        .is_some_and(|there| Some(there) != size(root.absolute(path)))
                })
                .collect();
            let name = escape::name(&other.to_string_lossy()).into_owned();
            let message = match has.is_empty() {
                false => format!(
                    "the worktree {name} has {}; to judge it, pass --root {name}",
                    escape::list(has)
                ),
                true if self.survey.changes.is_empty() && worktree::is_linked(other) => {
                    format!(
                        "nothing has changed here; if the work was done in the worktree {name}, pass --root {name}"
                    )
                }
                true => return None,
            };
            Some(Finding::note("other-worktree", None, message))
        };
        worktree::others(root.path()).iter().filter_map(point).take(5).collect()
    }
}

fn is_runner_setting(path: &RootPath) -> bool {
    let name = path.file_name();
    RUNNER_SETTINGS
        .iter()
        .any(|known| name == *known || known.ends_with('.') && name.starts_with(known))
}

fn each_or_many(
    code: &str,
    changes: Vec<Change>,
    message: impl Fn(&Change) -> String,
) -> Vec<Finding> {
    let mut findings: Vec<_> = changes
        .iter()
        .take(LISTED)
        .map(|change| Finding::fail(code, Some(&change.path), message(change)))
        .collect();
    if let Some(rest @ [_, ..]) = changes.get(LISTED..) {
        findings.push(Finding::fail(code, None, format!("likewise {}", escape::list(rest))));
    }
    findings
}
