//! Holds the tree and the reply to a contract's terms. `check`, `accept`, `review` and the stop hook all come here.

mod absent;
mod after_checks;
mod blank;
mod changes;
mod checks;
mod citations;
mod frozen;
mod lookalikes;
mod losses;
mod outputs;
mod particulars;
mod quotes;
mod reply;
mod run_receipts;
mod sections;
mod worktrees;

use receipt_access::{Change, Workspace};
use receipt_base::{Digest, Failure, RootPath, escape};
use receipt_record::{
    Authentic, Bundle, CheckTrial, Contract, Coverage, Delivered, Discrepancy, Finding, Keyring,
    Level,
};

pub use self::reply::UNVERIFIED;
use crate::{
    Powers, Progress, history::latest_version, neighbours::Neighbours, roles::Roles, stages,
    survey::Survey,
};

/// Beyond this many, files that fail in the same way share one finding.
const LISTED: usize = 20;

/// The findings that ask a person to look. `--judged pass` says that one has.
const FOR_A_PERSON: [&str; 12] = [
    "rewritten",
    "submodule-not-tested",
    "overlooked-by-git",
    "silenced",
    "needs-ignored-file",
    "edited-package",
    "needs-trial",
    "knows-it-is-tested",
    "only-white-space",
    "mostly-lost",
    "sibling-damaged",
    "crash",
];

#[derive(Clone, Copy)]
pub struct Manner<'a> {
    /// `None` while the worker is still at work.
    pub reply: Option<&'a str>,
    /// What the worker ran and edited, as its host wrote it down.
    pub transcript: Option<&'a receipt_verify::events::Session>,
    pub bundle: Option<&'a Bundle>,
    pub powers: Powers,
    /// Pass over files that look untouched.
    pub quick: bool,
    pub judged: Option<bool>,
    /// What to call the baseline, as in "it failed at main".
    pub base: &'a str,
    pub progress: Progress<'a>,
}

#[derive(Default)]
pub struct Inspection {
    pub findings: Vec<Finding>,
    pub discrepancies: Vec<Discrepancy>,
    pub outputs: Vec<Delivered>,
    pub coverage: Coverage,
    pub tree: Option<Digest>,
    pub files: Option<receipt_record::Files>,
    pub claims: Vec<receipt_record::WeighedClaim>,
    pub trial: Vec<CheckTrial>,
    pub receipts: Vec<Digest>,
    pub reply: Option<Digest>,
    /// The worker says that it cannot go on.
    pub blocked: bool,
}

struct Inspector<'a> {
    workspace: &'a Workspace,
    contract: &'a Authentic<Contract>,
    keyring: &'a Keyring,
    manner: Manner<'a>,
    roles: &'a Roles<'a>,
    neighbours: Neighbours<'a>,
    survey: Survey<'a>,
}

/// `seen` is what the caller has found for itself.
pub fn inspect(
    workspace: &Workspace,
    contract: &Authentic<Contract>,
    manner: Manner,
    seen: Vec<Finding>,
) -> Result<Inspection, Failure> {
    let roles = Roles::new(&contract.terms)?;
    let survey = Survey::take(workspace, contract, &roles.named, manner.quick)?;
    inspect_survey(workspace, contract, &roles, survey, manner, seen)
}

pub fn inspect_survey(
    workspace: &Workspace,
    contract: &Authentic<Contract>,
    roles: &Roles,
    survey: Survey,
    manner: Manner,
    seen: Vec<Finding>,
) -> Result<Inspection, Failure> {
    let keyring = &workspace.home.keyring();
    let neighbours = Neighbours::new(workspace.home.store(), keyring, contract);
    let inspector = Inspector { workspace, contract, keyring, manner, roles, neighbours, survey };
    let tree = Some(inspector.survey.now.digest());
    let mut found = Inspection { findings: inspector.frozen(), tree, ..Inspection::default() };
    found.files = Some(inspector.files_handed_in());
    let is_bent = !found.findings.is_empty();
    let runnable = if is_bent { Vec::new() } else { inspector.runnable() };
    found.findings.splice(..0, seen);

    inspector.files(&mut found)?;
    found.findings.extend(inspector.other_changes());
    found.findings.extend(inspector.losses());
    // Receipts are examined before the checks, which run the worker's code and may change the tree.
    let cited = inspector.reply(runnable.len() == contract.terms.checks.len(), &mut found)?;
    inspector.quotes(&cited, &mut found)?;
    let mut checked = Vec::new();
    if !is_bent {
        found.findings.extend(inspector.by_receipts(&runnable, &cited.receipts)?);
        checked = inspector.try_checks(&runnable, &mut found)?;
    } else if !contract.terms.checks.is_empty() {
        let message = "the checks were not run, because frozen files changed";
        found.findings.push(Finding::note("checks-skipped", None, message));
    }
    inspector.judge_reply(&cited, &checked, &mut found);
    found.findings.extend(inspector.judgement());
    found.findings.extend(inspector.checkout_notes());
    if !contract.terms.review {
        found.findings.extend(inspector.amendment());
        let is_unmet = |it: &Finding| it.level == Level::Fail || it.code == "nothing-changed";
        if found.findings.iter().any(is_unmet) {
            found.findings.extend(inspector.work_elsewhere());
        }
    }
    if !runnable.is_empty() {
        inspector.after_the_checks(&mut found)?;
    }
    for finding in found.findings.iter_mut().filter(|_| manner.judged == Some(true)) {
        if finding.level == Level::Unchecked && FOR_A_PERSON.contains(&finding.code.as_str()) {
            finding.level = Level::Note;
        }
    }
    found.findings.sort_by_key(|finding| std::cmp::Reverse(finding.level));
    Ok(found)
}

fn each_or_many(
    code: &str,
    changes: Vec<Change>,
    message: impl Fn(&Change) -> String,
) -> Vec<Finding> {
    let each = changes.iter().take(LISTED);
    let mut findings: Vec<_> =
        each.map(|it| Finding::fail(code, Some(&it.path), message(it))).collect();
    if let Some(rest @ [_, ..]) = changes.get(LISTED..) {
        findings.push(Finding::fail(code, None, format!("likewise {}", escape::list(rest))));
    }
    findings
}

impl Inspector<'_> {
    /// The terms on what files hold: earlier stages, outputs and absences.
    fn files(&self, found: &mut Inspection) -> Result<(), Failure> {
        let is_ours = |path: &RootPath| self.roles.is_output(path) || self.roles.may_change(path);
        let after = &self.contract.terms.after;
        found.findings.extend(stages::findings(self.workspace, self.keyring, after, is_ours));
        self.outputs(found)?;
        found.findings.extend(self.absent()?);
        Ok(())
    }

    /// Whether `path` is the contract file, the reply, or the like.
    fn is_parents(&self, path: &RootPath) -> bool {
        self.contract.terms.except.contains(path) || self.workspace.own_files().contains(path)
    }

    fn is_report(&self, path: &RootPath) -> bool {
        self.contract.terms.checks.iter().any(|check| check.junit.as_ref() == Some(path))
    }

    /// Whether `path` is another worker's, or the parent's. This contract's outputs come first, and
    /// so do its frozen files, but for those that are named more closely as a sibling's.
    fn is_anothers(&self, path: &RootPath) -> bool {
        let is_a_siblings = || match self.roles.is_frozen(path) {
            true => self.roles.is_lent(path, || self.neighbours.rank(path)),
            false => self.roles.is_listed_sibling(path) || self.neighbours.own(path),
        };
        self.contract.terms.except.contains(path) || !self.roles.is_output(path) && is_a_siblings()
    }

    /// A worker may have made the amendment, so it is named, and never judged in this contract's place.
    fn amendment(&self) -> Option<Finding> {
        let latest = latest_version(self.workspace.home.store(), self.keyring, self.contract)?;
        Some(Finding::note(
            "amended",
            None,
            format!("this contract has been amended; the latest version is {latest}"),
        ))
    }

    fn judgement(&self) -> Option<Finding> {
        let points =
            escape::list(self.contract.terms.judgement.iter().map(|point| escape::quoted(point)));
        match self.manner.judged {
            Some(false) if points.is_empty() => {
                Some(Finding::fail("judged", None, "the parent judged that the work fails"))
            }
            Some(false) => Some(Finding::fail(
                "judged",
                None,
                format!("the parent judged that this does not hold: {points}"),
            )),
            None if !points.is_empty() => Some(Finding::unchecked(
                "judgement",
                None,
                format!("awaits the parent's --judged pass|fail: {points}"),
            )),
            _ => None,
        }
    }
}
