//! What changed beside the outputs: frozen files, files beyond `may_change`, and a test runner's settings.

use receipt_access::{Change, Content, Edit, PassedOver};
use receipt_base::{RootPath, escape};
use receipt_record::Finding;
use receipt_runners::runner;

use super::Inspector;

/// Beyond this many, files that fail in the same way share one finding.
const LISTED: usize = 20;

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
            match edit {
                Edit::Added => format!(
                    "expected no new file where files are frozen; {path} was added, and allow_new does not cover it"
                ),
                _ => format!("expected {path} as it was at dispatch, since {why}; it was {edit}"),
            }
        })
    }

    fn is_allowed_addition(&self, change: &Change) -> bool {
        change.edit == Edit::Added
            && self.roles.may_be_added(&change.path)
            && matches!(self.survey.now.get(&change.path), Some(Content::File(_)))
    }

    pub(super) fn other_changes(&self) -> Vec<Finding> {
        let terms = &self.contract.terms;
        let is_expected = |change: &&Change| {
            let (path, roles) = (&change.path, self.roles);
            let is_ours = roles.is_output(path)
                || roles.may_change(path)
                || self.is_allowed_addition(change)
                || self.is_report(path);
            is_ours || roles.is_frozen(path) || roles.is_listed_sibling(path)
        };
        let unexpected = self.survey.changes.iter().filter(|change| !is_expected(change)).cloned();
        let (anothers, others): (Vec<_>, Vec<_>) =
            unexpected.partition(|change| self.is_anothers(&change.path));
        let is_by_the_checks = |change: &Change| {
            !terms.checks.is_empty()
                && change.edit == Edit::Added
                && runner::is_lockfile(&change.path)
        };
        let (listed, refused): (Vec<_>, Vec<_>) = others
            .into_iter()
            .partition(|change| terms.may_change.is_none() || is_by_the_checks(change));

        let mut findings = each_or_many("unexpected-change", refused, |Change { path, edit }| {
            format!("expected changes only to the outputs and may_change; {path} was {edit}")
        });
        for (code, lead, changes) in [
            ("other-changes", "also changed", listed),
            ("sibling-changes", "changed under other contracts", anothers),
        ] {
            findings.extend(
                (!changes.is_empty()).then(|| {
                    Finding::note(code, None, format!("{lead}: {}", escape::list(&changes)))
                }),
            );
        }
        if self.survey.changes.is_empty() && terms.outputs.is_empty() && !terms.checks.is_empty() {
            findings.push(Finding::note(
                "nothing-changed",
                None,
                "nothing has changed since the dispatch",
            ));
        }
        if !terms.checks.is_empty() {
            let settings = self
                .survey
                .changes
                .iter()
                .filter(|change| runner::is_setting(&change.path))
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
}

pub(super) fn each_or_many(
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
