//! `review`: judges the working tree against a commit, and signs a contract and its acceptance.

mod base;
mod leftovers;
mod prepared;

use std::{
    fs::File,
    thread,
    time::{Duration, Instant},
};

use receipt_access::{
    Committed, Edit, ReadAhead, Root, Tree, Trust, Watch, Workspace, git::Repository, parallel,
};
use receipt_base::{Digest, Failure, RootPath, Time, escape};
use receipt_record::{
    Acceptance, Authentic, Baseline, Contract, Envelope, Finding, Issue, Judge, StoreError,
    Subject, Terms,
};
use serde::Serialize;

pub use self::base::Base;
pub(crate) use self::leftovers::LEFT_BY_CHECK;
use self::prepared::Prepared;
use crate::{
    Decided, Draft, Powers, Progress, Typed,
    history::Ledger,
    inspect::{Manner, inspect_survey},
    roles::Roles,
    scan::{Scan, Size},
    survey::{self, Compared, Survey},
};

/// How long one review waits for another in the same root, whose runs would disturb its own.
const WAIT: Duration = Duration::from_secs(3600);

pub struct Review<'a> {
    /// A revision. By default, the default branch.
    pub base: Option<&'a str>,
    /// Commands, in place of the standing ones.
    pub checks: &'a [String],
    pub fixes: &'a [String],
    pub prove: bool,
    pub reply: Option<&'a str>,
    /// What the worker ran and edited, as its host wrote it down.
    pub transcript: Option<&'a receipt_verify::events::Session>,
    pub waiver: Option<String>,
    pub judged: Option<bool>,
    pub powers: Powers,
    pub progress: Progress<'a>,
}

#[derive(Serialize)]
pub struct Reviewed {
    #[serde(flatten)]
    pub decided: Decided,
    pub base: Base,
    /// How many files differ from the base.
    pub changed: usize,
    pub checks: Vec<String>,
}

pub fn review(workspace: &Workspace, ask: Review) -> Result<Reviewed, Failure> {
    let (root, home) = (&workspace.root, &workspace.home);
    let draft = Draft::of(&Typed { checks: ask.checks, ..Typed::default() })?;
    let repository = Repository::open(root.path())?;
    let _turn = await_turn(root, ask.progress);
    let own = Terms { review: true, ..draft.fixing(ask.fixes, ask.prove).terms };
    let prepare = || Prepared::new(workspace, &repository, ask.base, own);
    let (prepared, ahead) = ReadAhead::during(root, &repository, prepare)?;
    let Prepared { base, committed, signer, hold, terms, mut findings, bumped, watch, tree } =
        prepared;
    let (tree, baseline) = compare(root, committed, watch, tree, ahead)?;
    let contract = Contract {
        issue: Issue::now()?,
        root: root.path().to_string_lossy().into(),
        baseline: Baseline { head: Some(base.commit.into()), ..baseline },
        amends: Vec::new(),
        dispatched_at: Time::now(),
        terms,
    };
    let manifest = tree.baseline.manifest.to_text();
    let sealed = signer.seal(vec![Subject::tree(Digest::of(manifest.as_bytes()))], &contract)?;
    let contract: Authentic<Contract> = Envelope::parse(&sealed.line)
        .and_then(|envelope| home.keyring().open::<Contract>(&envelope, Some(sealed.id)))
        .map_err(|refusal| StoreError::Refused(sealed.id, refusal))?
        .unmasked(&contract.terms.commands());

    let roles = Roles::new(&contract.terms)?;
    let survey = Survey::of(workspace, &contract, &roles.named, tree);
    let changed = survey.changes.len() + bumped;
    let judged = survey.now.manifest.clone();
    if changed == 0 && !contract.terms.allow_unchanged {
        let hint =
            if repository.is_shallow() { base::SHALLOW } else { "--base REV names another base" };
        let message = format!("nothing has changed since {base}; {hint}");
        findings.push(Finding::unchecked("nothing-changed", None, message));
    }
    let manner = Manner {
        reply: ask.reply,
        transcript: ask.transcript,
        bundle: None,
        powers: ask.powers,
        quick: false,
        judged: ask.judged,
        base: &escape::name(&base.name),
        progress: ask.progress,
    };
    let (stored, inspection) = parallel::both(
        || hold.put_manifest(manifest.as_bytes()),
        || inspect_survey(workspace, &contract, &roles, survey, manner, findings),
    );
    let waiver = ask.waiver.filter(|reason| !reason.trim().is_empty());
    let mut acceptance = Acceptance {
        judged: ask.judged,
        ..inspection?.conclude(&contract, Judge::Parent, waiver)?
    };
    stored?;
    // Only now, so that a review that is cut short leaves no record.
    home.keep_commands(sealed.id, &contract.terms)?;
    let has_run = !acceptance.trial.is_empty();
    let (stored, left) = parallel::both(
        || home.store().put(&sealed),
        || has_run.then(|| leftovers::note(root, &contract, &roles, &judged)),
    );
    stored?;
    acceptance.findings.extend(left.flatten());
    let id = Ledger::lock(home, contract.id())?.record(&signer, &mut acceptance)?;
    let checks = contract.terms.checks.iter().map(|check| escape::command(&check.argv)).collect();
    Ok(Reviewed { decided: Decided::new(id, acceptance), base, changed, checks })
}

/// The lock is on the folder itself, so nothing is written, and it ends with the process.
fn await_turn(root: &Root, progress: Progress) -> Option<File> {
    let (folder, started) = (File::open(root.path()).ok()?, Instant::now());
    while matches!(folder.try_lock(), Err(std::fs::TryLockError::WouldBlock))
        && started.elapsed() < WAIT
    {
        progress("waiting for another review of this folder");
        thread::sleep(Duration::from_millis(50));
    }
    Some(folder)
}

/// Reads every file once. The base is taken as this checkout would write it, so an unchanged file
/// has the same digest in both trees.
fn compare(
    root: &Root,
    committed: Committed,
    watch: Watch,
    tree: Tree,
    ahead: ReadAhead,
) -> Result<(Compared, Baseline), Failure> {
    let compared = committed.compare_after(root, &tree.entries, Trust::Nothing, &ahead)?;
    let now = Scan::of(compared.read, &tree.entries);

    let mut before = Vec::new();
    for change in compared.changes.iter().filter(|change| change.edit != Edit::Added) {
        before.extend(committed.version(&change.path)?.map(|it| {
            (change.path.clone(), it.content, Size { bytes: it.bytes, executable: it.executable })
        }));
    }
    let differs =
        |path: &RootPath| compared.changes.binary_search_by(|it| it.path.cmp(path)).is_ok();
    let baseline = now.files().filter(|(path, ..)| !differs(path)).chain(before).collect();
    let noted = Baseline {
        ignore: watch.ignore.unwrap_or_default(),
        exclude: watch.exclude,
        oddities: survey::oddities(&tree).into_iter().map(|(path, _)| path).collect(),
        ..Baseline::default()
    };
    let (left_out, unlike_index) = (compared.left_out, compared.unlike_index);
    Ok((Compared { baseline, now, committed, left_out, unlike_index }, noted))
}
