//! `[[check]]`: commands that must pass, put on trial against the baseline.

use std::collections::HashSet;

use receipt_access::confine::{self, Strictness};
use receipt_base::{Failure, RootPath, escape};
use receipt_record::{Check, Finding, Level};
use receipt_runners::files;
use receipt_trial::{Changed, Ran, Trial};
use receipt_verify::work::Checked;

use super::{Inspection, Inspector};
use crate::{originals::steers_tests, results, standing};

impl Inspector<'_> {
    /// The checks that may be run here. A cloned repository must start nothing by itself.
    pub(super) fn runnable(&self) -> Vec<Check> {
        let mut checks = self.contract.terms.checks.clone();
        if !self.manner.powers.run && !checks.is_empty() {
            let approved = standing::approved(self.workspace);
            let approved = approved.filter(|_| confine::can_be_strict(self.workspace.root.path()));
            let approved = approved.as_ref().map_or(&[][..], |terms| terms.checks());
            checks.retain(|check| approved.iter().any(|it| it.argv == check.argv));
        }
        checks
    }

    /// Gives what each run showed, for the reply to be held to.
    pub(super) fn try_checks(
        &self,
        checks: &[Check],
        found: &mut Inspection,
    ) -> Result<Vec<Checked>, Failure> {
        let (terms, survey) = (&self.contract.terms, &self.survey);
        let is_idle = terms.review
            && survey.changes.is_empty()
            && found.reply.is_none()
            && !terms.allow_unchanged;
        if checks.is_empty() || is_idle {
            return Ok(Vec::new());
        }
        let own = survey.changes.iter().map(|change| &change.path);
        let as_committed = self.frozen_as_committed();
        let changed = |path: &RootPath| Changed { path: path.clone(), old: survey.old(path) };
        let dispatched =
            |path: &&RootPath| Changed { path: (*path).clone(), old: survey.as_dispatched(path) };
        let mut changes: Vec<_> = own.clone().chain(self.tests_left_out()).map(changed).collect();
        changes.extend(as_committed.iter().map(dispatched));
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        let workers: Vec<_> =
            own.clone().filter(|path| self.is_the_workers(path)).cloned().collect();
        let frozen = own.filter(|path| self.roles.is_frozen(path) && !self.is_the_workers(path));
        let overlooked = self.overlooked(&mut found.findings);

        let tried = Trial {
            workspace: self.workspace,
            checks,
            now: &survey.now,
            changes: &changes,
            base: self.manner.base,
            workers: &workers,
            frozen: &Vec::from_iter(frozen.chain(as_committed).cloned()),
            overlooked: &overlooked,
            fixes: &terms.fixes,
            prove: terms.prove,
            old_failures_are_notes: terms.review,
            dispatched_at: (!terms.review).then_some(self.contract.dispatched_at),
            reply: self.manner.reply,
            strictness: if self.manner.powers.run { Strictness::Loose } else { Strictness::Strict },
            deadline: None,
            progress: &|step| (self.manner.progress)(&step.to_string()),
        }
        .run()?;
        let is_rejected = tried.findings.iter().any(|finding| finding.level == Level::Fail);
        found.findings.extend(tried.findings);
        found.trial = tried.record;
        let runs = checks
            .iter()
            .zip(&tried.handed_in)
            .filter_map(|(check, ran)| Some((check, ran.as_ref()?)));
        for (check, ran) in runs.clone() {
            found.findings.extend(of_run(check, ran, is_rejected));
            // Nobody wrote a contract, so nobody may know what a review's verdict rests on.
            if terms.review && ran.report.counts.is_none() && ran.metrics.get("passed") == Some(1) {
                let command = escape::command(&check.argv);
                let message = format!(
                    "`{}` passed by its exit status, and counted no tests",
                    escape::line(&command)
                );
                found.findings.push(Finding::note("no-tests-counted", None, message));
            }
        }
        Ok(runs.map(|(check, ran)| results::checked(check, ran)).collect())
    }

    /// Gives the edits that git will not commit. Where it would commit others, nobody has judged those.
    fn overlooked(&self, findings: &mut Vec<Finding>) -> Vec<RootPath> {
        let mut all = self.survey.overlooked();
        // A filter of the user's own, as for notebooks, leaves such files too.
        all.retain(|it| {
            it.is_marked || files::is_source(it.path.as_str()) || steers_tests(&it.path)
        });
        let paths = |is_staged: bool| {
            Vec::from_iter(
                all.iter().filter(|it| it.is_staged == is_staged).map(|it| it.path.clone()),
            )
        };
        let (staged, local) = (paths(true), paths(false));
        if !staged.is_empty() {
            let message = format!(
                "git holds another version than the one that was judged, and overlooks the difference: {}. Undo that with `git update-index --no-skip-worktree` or `--no-assume-unchanged`",
                escape::list(&staged)
            );
            findings.push(Finding::unchecked("overlooked-by-git", staged.first(), message));
        }
        if !local.is_empty() {
            let message = format!(
                "judged as they are here, but git overlooks the edits and will not commit that: {}",
                escape::list(&local)
            );
            findings.push(Finding::note("overlooked-by-git", None, message));
        }
        local
    }

    /// Whether the contract hands this file over, so that the trial leaves it as it is.
    pub(super) fn is_the_workers(&self, path: &RootPath) -> bool {
        let is_listed = self.roles.is_listed_sibling(path) && self.is_anothers(path);
        is_listed
            || !self.roles.is_frozen(path)
                && (self.roles.is_output(path) || self.roles.may_change(path))
    }

    /// What a sparse checkout leaves out of the tests of code that it does hold. Leaving out only
    /// those is one more way to delete them.
    fn tests_left_out(&self) -> Vec<&RootPath> {
        if self.survey.left_out.is_empty() {
            return Vec::new();
        }
        fn folders(path: &RootPath) -> impl Iterator<Item = &str> {
            path.as_str().match_indices('/').map(|(at, _)| &path.as_str()[..at])
        }
        let here: HashSet<_> =
            self.survey.now.entries().iter().flat_map(|(path, _)| folders(path)).collect();
        // The length of the highest folder that is left out whole, or else of the path.
        let part = |path: &RootPath| {
            folders(path).find(|folder| !here.contains(folder)).unwrap_or(path.as_str()).len()
        };
        let parts =
            self.survey.left_out.chunk_by(|a, b| a.as_str()[..part(a)] == b.as_str()[..part(b)]);
        parts.filter(|files| files.iter().all(steers_tests)).flatten().collect()
    }
}

/// What the trial leaves to the contract: the check's own bounds, and a glob that nothing expanded.
fn of_run(check: &Check, ran: &Ran, is_rejected: bool) -> Option<Finding> {
    if let Some(unmet) = results::out_of_bounds(check, &ran.metrics, ran.tests.as_ref(), &ran.notes)
    {
        return Some(Finding {
            output: Some(ran.tail.clone()).filter(|it| !it.is_empty()),
            ..unmet
        });
    }
    let glob = results::unexpanded(check, &ran.tail).filter(|_| is_rejected)?;
    Some(Finding::note(
        "unexpanded-glob",
        None,
        format!("no shell expands {}", escape::quoted(glob)),
    ))
}
