//! All that a review can do before it has read the files: find the base, the terms and what to read.

use std::cell::OnceCell;

use receipt_access::{Committed, Globs, Tree, Watch, Workspace, git::Repository};
use receipt_base::{Failure, RootPath, escape};
use receipt_record::{Finding, Hold, Signer, Terms};
use receipt_runners::files::{self, Role};

use super::base::{BadBase, Base};
use crate::{originals::steers_tests, paths, roles::Roles, standing, usual};

pub(super) struct Prepared<'a> {
    pub base: Base,
    pub committed: Committed,
    pub signer: Signer,
    pub hold: Hold<'a>,
    pub terms: Terms,
    pub findings: Vec<Finding>,
    /// How many submodules have moved, and are not checked out.
    pub bumped: usize,
    pub watch: Watch,
    pub tree: Tree,
}

impl<'a> Prepared<'a> {
    pub fn new(
        workspace: &'a Workspace,
        repository: &Repository,
        base: Option<&str>,
        own: Terms,
    ) -> Result<Self, Failure> {
        let (root, home) = (&workspace.root, &workspace.home);
        let base = Base::find(repository, base)?;
        let committed = Committed::read(root, Some(&base.commit))?;
        if committed.first_conflict().is_some() {
            return Err(BadBase::Merging.into());
        }
        let signer = home.signer()?;
        home.store().check_writable()?;
        let hold = home.store().hold()?;

        let own = Terms { task: format!("Review of the change since {base}"), ..own };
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
        let bumped = bumped.len();

        // The change could have written any rule but the base's, so no other hides a test or a setting.
        let watch = Watch { ignore: Some(committed.ignore_files()?), exclude: Some(String::new()) };
        let roles = Roles::new(&terms)?;
        let mut tree = watch.walk(root, &roles.named)?;
        tree.drop_ignored(root, |path| {
            !(committed.tracks(path) || steers_tests(path) || roles.named.matches(path))
        });
        tree.add_tracked(root, committed.tracked());
        Ok(Self { base, committed, signer, hold, terms, findings, bumped, watch, tree })
    }
}

/// The checks are those that were given, else the standing ones, else the usual one.
fn terms(
    workspace: &Workspace,
    committed: &Committed,
    mut terms: Terms,
) -> Result<(Terms, Vec<Finding>), Failure> {
    let (root, file) = (&workspace.root, RootPath::recorded(standing::FILE));
    let in_base = committed.needed_blob(&file, standing::MAX_READ)?;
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
        let lacking = OnceCell::new();
        let read = |path: &RootPath| {
            let read = committed.needed_blob(path, usual::MAX_FILE_MIB << 20);
            read.map_err(|failure| lacking.set(failure)).ok()?
        };
        terms.checks = usual::tests(root, committed.paths(), &read);
        if terms.checks.is_empty() {
            // The change may bring the project's first tests. The settings are still the base's.
            let tree = Watch::now(root).walk(root, &Globs::default())?;
            let tests = tree.files().filter(|path| files::role(path.as_str()) == Role::Test);
            terms.checks = usual::tests(root, committed.paths().chain(tests), &read);
        }
        lacking.into_inner().map_or(Ok(()), Err)?;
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
