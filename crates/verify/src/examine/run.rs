//! Holds a run to the tree that it left, and runs it again if the parent named its command.

use receipt_access::{Change, Manifest, Walk};
use receipt_base::{Failure, escape};
use receipt_record::{Authentic, Metrics, Reading, Receipt, RunRequest};
use receipt_runners::{
    Kind,
    files::{self, Role},
    shell,
};

use super::{Examiner, changed_since, compare, paths_of};
use crate::{Status, Verdict};

impl Examiner<'_> {
    pub(super) fn run(
        &self,
        receipt: &Authentic<Receipt>,
        request: &RunRequest,
        signed: &Reading,
    ) -> Verdict {
        let verdict = self
            .staleness(receipt, request)
            .unwrap_or_else(|failure| Verdict::new(Status::Unreadable, failure));
        if !verdict.status.holds() {
            return verdict;
        }
        if signed.metrics.get("passed")
            != Some(receipt_observe::passed(&signed.metrics, signed.tests.as_ref()).into())
        {
            return Verdict::new(
                Status::MeasurementMismatch,
                "its passed does not follow from its other figures",
            );
        }
        // The command is the worker's text. It runs with the parent's rights only on the parent's word.
        match (self.ask.rerun, self.named(request)) {
            (false, _) => verdict,
            (true, None) => {
                Verdict::new(Status::Attested, "not run again: name it with --claim command=…")
            }
            (true, Some(argv)) => {
                let request = RunRequest { argv: argv.clone(), ..request.clone() };
                match receipt_observe::run(&self.workspace.root, &request, &mut |_| {}) {
                    Ok(again) if is_version_1(receipt) => {
                        compare(&signed.metrics, &as_version_1(again.metrics, &signed.metrics))
                    }
                    Ok(again) => compare(&signed.metrics, &again.metrics),
                    Err(failure) => Verdict::new(Status::Unreadable, failure),
                }
            }
        }
    }

    fn staleness(
        &self,
        receipt: &Authentic<Receipt>,
        request: &RunRequest,
    ) -> Result<Verdict, Failure> {
        let root = &self.workspace.root;
        let fresh = Verdict::new(Status::Attested, "not run again");
        let now =
            Manifest::of_with(root, &Walk::new(root, &request.scope())?.run()?, self.ask.known)?;
        let own = self.workspace.own_files();
        let without_own = || {
            now.entries()
                .iter()
                .filter(|(path, _)| !own.contains(path))
                .cloned()
                .collect::<Manifest>()
        };
        if Some(now.digest()) == receipt.tree()
            || !own.is_empty() && Some(without_own().digest()) == receipt.tree()
        {
            return Ok(fresh);
        }
        let mut changes = self.bound_tree(receipt).map(|bound| bound.changes(&now));
        if let Some(changes) = &mut changes {
            changes.retain(|change| !own.contains(&change.path));
            if changes.is_empty() {
                return Ok(fresh);
            }
        }
        if let Some(changes) =
            changes.as_deref().filter(|it| are_unread_documents(it, receipt, request))
        {
            let detail = format!(
                "not run again; only documents have changed since: {}",
                escape::list(changes)
            );
            return Ok(Verdict::new(Status::Attested, detail));
        }
        let stale = Verdict::new(Status::SnapshotMismatch, changed_since(changes.as_deref()));
        Ok(self.unless_excused(receipt, paths_of(changes.as_deref()), stale))
    }
}

fn is_version_1(receipt: &Receipt) -> bool {
    receipt.procedures.iter().any(|procedure| procedure.version == 1)
}

/// Version 1 knew fewer runners. Where it counted no tests, it went by the exit code alone.
fn as_version_1(again: Metrics, signed: &Metrics) -> Metrics {
    if signed.get("tests_run").is_some() {
        return again;
    }
    let exit_code = again.get("exit_code");
    let passed = ("passed", u64::from(exit_code == Some(0)));
    exit_code.map(|code| ("exit_code", code)).into_iter().chain([passed]).collect()
}

/// Whether the run was a check of code, and all these are documents that it was not pointed at.
fn are_unread_documents(changes: &[Change], receipt: &Receipt, request: &RunRequest) -> bool {
    const READERS: [&str; 7] =
        ["doc", ".md", ".rst", "markdown", "prettier", "spell", "pre-commit"];
    let script = shell::of_argv(&request.argv);
    let is_of_code = receipt.results.iter().any(|result| result.tests.is_some())
        || Kind::ALL.into_iter().any(|kind| script.is_meant_for(kind));
    let words = || script.commands.iter().flat_map(|command| &command.words);
    let reads_documents =
        words().any(|word| READERS.iter().any(|it| word.replace("docker", "").contains(it)));
    let is_unread = |change: &Change| {
        let is_named =
            |path: &str| !matches!(path, "" | ".") && change.path.to_path().starts_with(path);
        files::role(change.path.as_str()) == Role::Document
            && !request.inputs.iter().any(|input| is_named(input.as_str()))
            && !words().any(|word| is_named(word))
    };
    !is_version_1(receipt) && is_of_code && !reads_documents && changes.iter().all(is_unread)
}
