//! Whether a later decision, in the store or in the bundle, takes an acceptance back.

use receipt_access::parallel;
use receipt_base::{Id, Kind};
use receipt_record::{Acceptance, Authentic, Contract, Decision, Judge};

use super::acceptance::{Confirmer, reasons};

impl Confirmer<'_> {
    /// The parent's last yes or no to this tree, if that is a later no.
    pub(super) fn overruling(
        &self,
        acceptance: &Acceptance,
        contract: &Authentic<Contract>,
    ) -> Option<String> {
        let is_later = |one: &Acceptance| match one.contract == acceptance.contract {
            true => one.sequence > acceptance.sequence,
            false => one.issue.issued_at > acceptance.issue.issued_at,
        };
        let decides = |one: &Acceptance| {
            one.by == Judge::Parent
                && one.decision != Decision::Undecided
                && is_later(one)
                && is_of_one_tree(one, acceptance)
        };
        // Each review has a contract of its own, so no filing leads from one to the next.
        let (store, keyring) = (self.workspace.home.store(), self.keyring);
        let mut ids = store.ids();
        ids.retain(|id| id.kind() == Kind::Acceptance);
        let stored = parallel::map(&ids, |id| {
            store.open::<Acceptance>(*id, keyring).ok().filter(|one| decides(one))
        });
        let bundled = self.bundled.iter().map(|one| &one.acceptance).filter(|one| decides(one));
        // A review is of the whole tree. Another contract's no says only that its own task is not done.
        let bears = |one: &&Authentic<Acceptance>| {
            let its =
                self.records.open::<Contract>(Id::new(Kind::Contract, &one.contract), keyring);
            its.ok().is_none_or(|its| its.terms.review || its.original() == contract.original())
        };
        let later = stored.iter().flatten().chain(bundled).filter(bears);
        let last = later.max_by_key(|one| (one.issue.issued_at, one.sequence))?;
        (last.decision == Decision::Rejected)
            .then(|| format!("{} has since rejected this tree: {}", last.id(), reasons(last)))
    }
}

fn is_of_one_tree(one: &Acceptance, other: &Acceptance) -> bool {
    match [one, other].map(|it| it.files.as_ref()?.git.as_ref()) {
        [Some(one), Some(other)] => one == other,
        _ => one.tree == other.tree,
    }
}
