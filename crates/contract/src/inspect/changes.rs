//! What changed beside the outputs and the frozen files, and whether anything changed at all.

use receipt_access::{Change, Content, Edit};
use receipt_base::{Digest, escape};
use receipt_record::Finding;
use receipt_runners::files;

use super::{Inspector, each_or_many};

impl Inspector<'_> {
    pub(super) fn other_changes(&self) -> Vec<Finding> {
        let (terms, roles) = (&self.contract.terms, self.roles);
        let is_expected = |change: &&Change| {
            let path = &change.path;
            roles.is_output(path) && change.edit != Edit::Removed
                || roles.may_change(path)
                || self.is_allowed_addition(change)
                || self.is_report(path)
                || roles.is_frozen(path) && !self.is_anothers(path)
                || roles.is_listed_sibling(path)
        };
        let unexpected = self.survey.changes.iter().filter(|change| !is_expected(change)).cloned();
        let (anothers, others): (Vec<_>, Vec<_>) =
            unexpected.partition(|change| self.is_anothers(&change.path));
        let (mut listed, refused): (Vec<_>, Vec<_>) = others.into_iter().partition(|change| {
            terms.may_change.is_none()
                || roles.is_output(&change.path)
                || self.is_by_the_checks(change)
        });
        // The whole change is what a review is of.
        listed.retain(|_| !terms.review);

        let mut findings = each_or_many("unexpected-change", refused, |change| {
            let (path, done) = (&change.path, self.what_became_of(change));
            format!("expected changes only to the outputs and may_change; {path} {done}")
        });
        for (code, lead, changes) in [
            ("other-changes", "also changed", &listed),
            ("sibling-changes", "changed under other contracts", &anothers),
            ("host-changes", "taken to be written by the agent's host", &self.survey.by_host),
        ] {
            let message = || format!("{lead}: {}", escape::list(changes));
            findings.extend((!changes.is_empty()).then(|| Finding::note(code, None, message())));
        }
        findings.extend(self.no_work());
        findings
    }

    /// Checks that pass, and a pattern that is absent, may have been so before the worker began.
    fn no_work(&self) -> Option<Finding> {
        let terms = &self.contract.terms;
        let rests_on_a_change = terms.outputs.is_empty()
            && !(terms.allow_unchanged
                || terms.review
                || terms.is_read_only()
                || terms.asks_for_quotes())
            && (!terms.absent.is_empty() || terms.checks.iter().any(|check| !check.guard));
        let is_work = |change: &Change| {
            let path = &change.path;
            let is_empty = change.edit == Edit::Added
                && self.survey.now.get(path) == Some(&Content::File(Digest::of(b"")))
                && !receipt_verify::may_be_empty(path);
            !self.is_report(path)
                && !is_empty
                && (self.roles.may_change(path)
                    || !self.is_by_the_checks(change) && !self.is_anothers(path))
        };
        let but = if self.survey.changes.is_empty() {
            ""
        } else {
            ", but for empty files, others' files and what the checks write"
        };
        let message = format!(
            "nothing has changed since the dispatch{but}; if that may be right, the contract must say allow_unchanged = true"
        );
        (rests_on_a_change && !self.survey.changes.iter().any(is_work))
            .then(|| Finding::unchecked("nothing-changed", None, message))
    }

    fn is_by_the_checks(&self, change: &Change) -> bool {
        !self.contract.terms.checks.is_empty()
            && change.edit == Edit::Added
            && files::is_lockfile(change.path.as_str())
    }

    pub(super) fn what_became_of(&self, Change { path, edit }: &Change) -> String {
        let is_executable = self.survey.now.size(path).is_some_and(|size| size.executable);
        match (*edit == Edit::Changed && !self.survey.has_new_content(path), is_executable) {
            (true, true) => "was made executable".into(),
            (true, false) => "lost its executable bit".into(),
            (false, _) => format!("was {edit}"),
        }
    }
}
