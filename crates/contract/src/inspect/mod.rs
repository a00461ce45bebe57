//! Holds the tree and the reply to a contract's terms. `check`, `accept` and the stop hook all come here.

mod absent;
mod after_checks;
mod blank;
mod changes;
mod checks;
mod citations;
mod lookalikes;
mod outputs;
mod quotes;
mod reply;
mod worktrees;

use receipt_access::Workspace;
use receipt_base::{Digest, Failure, RootPath, escape};
use receipt_record::{
    Authentic, Bundle, Contract, Coverage, Delivered, Discrepancy, Finding, Keyring, Level,
};

pub use self::reply::UNVERIFIED;
use crate::{
    history::latest_version,
    roles::{Neighbours, Roles},
    stages,
    survey::Survey,
};

/// How a contract's checks are to be settled.
#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    Run,
    /// Nothing may be run here, so each check needs a fresh, passing receipt.
    FromReceipts {
        worker_can_run: bool,
    },
}

impl From<crate::Powers> for Checks {
    fn from(powers: crate::Powers) -> Self {
        if powers.run {
            Self::Run
        } else {
            Self::FromReceipts { worker_can_run: powers.worker_can_run }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Manner<'a> {
    /// `None` while the worker is still at work.
    pub reply: Option<&'a str>,
    pub bundle: Option<&'a Bundle>,
    pub checks: Checks,
    /// Pass over files that look untouched.
    pub quick: bool,
    pub judged: Option<bool>,
}

#[derive(Default)]
pub struct Inspection {
    pub findings: Vec<Finding>,
    pub discrepancies: Vec<Discrepancy>,
    pub outputs: Vec<Delivered>,
    pub coverage: Coverage,
    pub tree: Option<Digest>,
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
    survey: Survey,
}

pub fn inspect(
    workspace: &Workspace,
    contract: &Authentic<Contract>,
    manner: Manner,
) -> Result<Inspection, Failure> {
    let (keyring, roles) = (workspace.home.keyring(), Roles::new(&contract.terms)?);
    let inspector = Inspector {
        survey: Survey::take(workspace, contract, &roles.named, manner.quick)?,
        neighbours: Neighbours::new(workspace.home.store(), &keyring, contract),
        workspace,
        contract,
        keyring: &keyring,
        manner,
        roles: &roles,
    };
    let mut found = Inspection {
        findings: inspector.frozen(),
        tree: Some(inspector.survey.now.digest()),
        ..Inspection::default()
    };
    let is_bent = !found.findings.is_empty();

    inspector.files(&mut found)?;
    found.findings.extend(inspector.other_changes());
    // The reply comes before the checks, which run the worker's code and may change the tree.
    let cited = inspector.reply(!is_bent && manner.checks == Checks::Run, &mut found)?;
    inspector.quotes(&cited, &mut found)?;
    if !is_bent {
        found.findings.extend(inspector.checks(&cited.receipts)?);
    } else if !contract.terms.checks.is_empty() {
        found.findings.push(Finding::note(
            "checks-skipped",
            None,
            "the checks were not run, because frozen files changed",
        ));
    }
    found.findings.extend(
        [inspector.judgement(), inspector.uncommitted_frozen(), inspector.amendment()]
            .into_iter()
            .flatten(),
    );
    if found.findings.iter().any(|finding| finding.level == Level::Fail) {
        found.findings.extend(inspector.work_elsewhere());
    }
    if !is_bent && manner.checks == Checks::Run && !contract.terms.checks.is_empty() {
        inspector.after_the_checks(&mut found)?;
    }
    found.findings.sort_by_key(|finding| std::cmp::Reverse(finding.level));
    Ok(found)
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

    /// Whether `path` is another worker's, or the parent's. Frozen files and this contract's outputs come first.
    fn is_anothers(&self, path: &RootPath) -> bool {
        self.contract.terms.except.contains(path)
            || !self.roles.is_frozen(path)
                && !self.roles.is_output(path)
                && (self.roles.is_listed_sibling(path) || self.neighbours.own(path))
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
