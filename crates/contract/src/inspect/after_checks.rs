//! What the checks left behind. They run the worker's code, which can undo the work that was just judged.

use receipt_access::{Change, Edit};
use receipt_base::{Failure, RootPath, escape};
use receipt_record::Finding;

use super::{Inspection, Inspector, each_or_many};

impl Inspector<'_> {
    pub(super) fn after_the_checks(self, found: &mut Inspection) -> Result<(), Failure> {
        let terms = &self.contract.terms;
        if terms.frozen.is_empty()
            && terms.pinned.is_empty()
            && terms.outputs.is_empty()
            && terms.absent.is_empty()
            && terms.after.is_empty()
        {
            return Ok(());
        }
        let survey = self.survey.again(&self.roles.named)?;
        let mut touched = self.survey.now.changes(&survey.now);
        touched.retain(|change| !self.is_parents(&change.path) && !self.is_anothers(&change.path));

        let is_held = |path: &RootPath| match self.roles.is_frozen(path) {
            // A frozen path that has changed before the checks ran is an addition under `allow_new`.
            true if !self.survey.has_changed(path) => true,
            _ => {
                found.outputs.iter().any(|output| output.path == *path)
                    && !self.roles.may_change(path)
            }
        };
        let undone = touched.iter().filter(|Change { path, edit }| {
            *edit != Edit::Added && !self.is_report(path) && is_held(path)
        });
        let undone = each_or_many("changed-by-check", undone.cloned().collect(), |change| {
            let Change { path, edit } = change;
            let remedy = match edit {
                Edit::Changed if !self.roles.is_frozen(path) => {
                    ". If a check is meant to rewrite it, the contract must list it in may_change"
                }
                _ => "",
            };
            format!(
                "expected the checks to leave {path} as it was; it was {edit} while they ran{remedy}"
            )
        });
        found.findings.extend(undone);

        let is_litter = |change: &&Change| {
            change.edit == Edit::Added
                && self.roles.is_frozen(&change.path)
                && !self.roles.may_be_added(&change.path)
        };
        if touched.iter().any(|change| is_litter(&change)) {
            let paths = escape::list(touched.iter().filter(is_litter).map(|change| &change.path));
            found.findings.push(Finding::note(
                "added-by-check",
                None,
                format!("the checks added files where files are frozen, which will fail the next look unless they are removed: {paths}"),
            ));
        }

        let bears_on_terms =
            |change: &Change| change.edit != Edit::Added || self.roles.is_output(&change.path);
        if touched.iter().any(bears_on_terms) || !self.contract.terms.after.is_empty() {
            Inspector { survey, ..self }.judge_again(found)?;
        }
        Ok(())
    }

    /// The acceptance must describe the files as they are left: a later stage compares their digests.
    fn judge_again(&self, found: &mut Inspection) -> Result<(), Failure> {
        let mut again = Inspection::default();
        self.files(&mut again)?;
        again.findings.retain(|new| {
            !found.findings.iter().any(|old| {
                old.path == new.path
                    && (old.code == new.code
                        || new.path.is_some() && old.code == "changed-by-check")
            })
        });
        found.findings.extend(again.findings.into_iter().map(|finding| Finding {
            message: format!("after the checks ran, {}", finding.message),
            ..finding
        }));
        found.outputs = again.outputs;
        Ok(())
    }
}
