//! `review`: judges the working tree against a commit, and signs a contract and its acceptance.

mod base;
mod leftovers;

use std::{
    fs::File,
    thread,
    time::{Duration, Instant},
};

use receipt_access::{
    Committed, Edit, Globs, Root, Trust, Watch, Workspace, git::Repository, parallel,
};
use receipt_base::{Digest, Failure, RootPath, Time, escape};
use receipt_record::{
    Acceptance, Authentic, Baseline, Contract, Envelope, Finding, Issue, Judge, StoreError,
    Subject, Terms,
};
use receipt_runners::files::{self, Role};
use serde::Serialize;

use self::base::BadBase;
pub use self::base::Base;
pub(crate) use self::leftovers::LEFT_BY_CHECK;
use crate::{
    Decided, Draft, Powers, Progress, Typed,
    history::Ledger,
    inspect::{Manner, find_confinement, inspect_survey},
    originals::steers_tests,
    paths,
    roles::Roles,
    scan::{Scan, Size},
    standing,
    survey::{self, Compared, Survey},
    usual,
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
    find_confinement(root);
    let _turn = await_turn(root, ask.progress);
    let base = Base::find(&repository, ask.base)?;
    let committed = Committed::read(root, Some(&base.commit))?;
    if committed.first_conflict().is_some() {
        return Err(BadBase::Merging.into());
    }
    let signer = home.signer()?;
    home.store().check_writable()?;
    let hold = home.store().hold()?;

    let own = Terms {
        task: format!("Review of the change since {base}"),
        review: true,
        ..draft.fixing(ask.fixes, ask.prove).terms
    };
    let (mut terms, mut findings) = terms(workspace, &committed, own)?;
    let bumped = committed.bumped_submodules();
    if !bumped.is_empty() {
        // It is a change, though no file shows it.
        terms.allow_unchanged = true;
        let message = format!(
            "the code of these submodules was not there to test: {}. `git submodule update --init --recursive` checks it out",
            escape::list(&bumped)
        );
        findings.push(Finding::unchecked("submodule-not-tested", None, message));
    }
    let (tree, baseline) = compare(root, committed, &terms)?;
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
    let changed = survey.changes.len() + bumped.len();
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

/// The checks are those that were given, else the standing ones, else the usual one.
fn terms(
    workspace: &Workspace,
    committed: &Committed,
    mut terms: Terms,
) -> Result<(Terms, Vec<Finding>), Failure> {
    let (root, file) = (&workspace.root, RootPath::recorded(standing::FILE));
    let in_base = committed.blob(&file, standing::MAX_READ)?;
    let standing = standing::in_force(workspace, in_base.as_deref())?;
    let mut findings = Vec::new();
    terms.except = workspace.own_files().into();
    match standing::is_in_root(root, standing.as_ref()) {
        true => terms.except.extend(standing.is_some().then_some(file)),
        false => findings.push(standing::passed_over()),
    }
    if let Some(standing) = standing {
        // A check that is also a standing one keeps its time-out and its bounds.
        let given = std::mem::take(&mut terms.checks);
        let as_standing = |check: receipt_record::Check| {
            standing.checks().iter().find(|it| it.argv == check.argv).cloned().unwrap_or(check)
        };
        let given: Vec<_> = given.into_iter().map(as_standing).collect();
        standing.join(&mut terms);
        if !given.is_empty() {
            terms.checks = given;
        }
    }
    if terms.checks.is_empty() {
        let read = |path: &RootPath| committed.blob(path, usual::MAX_FILE_MIB << 20).ok()?;
        terms.checks = usual::tests(root, committed.paths(), &read);
        if terms.checks.is_empty() {
            // The change may bring the project's first tests. The settings are still the base's.
            let tree = Watch::now(root).walk(root, &Globs::default())?;
            let tests = tree.files().filter(|path| files::role(path.as_str()) == Role::Test);
            terms.checks = usual::tests(root, committed.paths().chain(tests), &read);
        }
        let commands =
            terms.checks.iter().map(|check| format!("`{}`", escape::command(&check.argv)));
        findings.push(match terms.checks.is_empty() {
            false => {
                let message =
                    format!("the check is the project's usual one, {}", escape::list(commands));
                Finding::note("usual-check", None, message)
            }
            true => Finding::unchecked("no-check", None, NO_CHECK),
        });
    }
    // The root's symlinks are the change's own, and could lead a pattern anywhere.
    Ok((paths::tie_to_root(terms, root, paths::Links::Keep)?, findings))
}

const NO_CHECK: &str = "there is no check: the base has no test command that receipt knows; \
    pass --check COMMAND, or list the checks in receipt.toml and approve it with `receipt init`";

/// Reads every file once. The base is taken as this checkout would write it, so an unchanged file
/// has the same digest in both trees.
fn compare(
    root: &Root,
    committed: Committed,
    terms: &Terms,
) -> Result<(Compared, Baseline), Failure> {
    // The change could have written any rule but the base's, so no other hides a test or a setting.
    let watch = Watch { ignore: Some(committed.ignore_files()?), exclude: Some(String::new()) };
    let roles = Roles::new(terms)?;
    let mut tree = watch.walk(root, &roles.named)?;
    tree.drop_ignored(root, |path| {
        !(committed.tracks(path) || steers_tests(path) || roles.named.matches(path))
    });
    tree.add_tracked(root, committed.tracked());
    let compared = committed.compare(root, &tree.entries, Trust::Nothing)?;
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
    Ok((Compared { baseline, now, committed, left_out: compared.left_out }, noted))
}
