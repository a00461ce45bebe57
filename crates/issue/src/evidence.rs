//! From an observation to a signed receipt.

use receipt_access::{Manifest, Workspace, parallel};
use receipt_base::{Digest, Failure, Id, Kind};
use receipt_procedures::Procedure;
use receipt_record::{
    Home, Issue, ProcedureUsed, Reading, Receipt, Refusal, Request, Sealed, Signable, Signer,
    StoreError, Subject,
};

/// What a verb of this crate has just observed. It cannot be built elsewhere, or read from a file.
pub struct Evidence<R> {
    pub(crate) request: Request,
    pub(crate) procedures: Vec<&'static Procedure>,
    pub(crate) subjects: Vec<Subject>,
    pub(crate) results: Vec<Reading>,
    pub(crate) notes: Vec<String>,
    /// The text of the manifest that a subject names.
    pub(crate) manifest: Option<String>,
    /// What the worker is told.
    pub(crate) report: R,
}

/// A receipt that was made from [`Evidence`], and so the only one that can be signed.
struct Observed(Receipt);

impl Signable for Observed {
    type Predicate = Receipt;

    fn predicate(&self) -> &Receipt {
        &self.0
    }
}

/// A signed receipt that is not stored yet.
pub struct Issued<R> {
    pub sealed: Sealed,
    pub manifest: Option<String>,
    pub report: R,
}

impl<R> Evidence<R> {
    /// The one result of a search or a run, bound to a tree.
    pub(crate) fn of_tree(
        request: Request,
        procedure: &'static Procedure,
        tree: &Manifest,
        result: Reading,
        report: R,
    ) -> Self {
        let manifest = tree.to_text();
        let subjects = vec![Subject::tree(Digest::of(manifest.as_bytes()))];
        let (procedures, results) = (vec![procedure], vec![result]);
        Self {
            request,
            procedures,
            subjects,
            results,
            notes: Vec::new(),
            manifest: Some(manifest),
            report,
        }
    }

    pub fn sign(self, signer: &Signer, contract: Option<Digest>) -> Result<Issued<R>, Failure> {
        let used = |procedure: &&Procedure| ProcedureUsed {
            name: procedure.name.into(),
            version: procedure.version,
            definitions: procedure
                .definitions
                .iter()
                .map(|one| (one.metric.into(), one.text.into()))
                .collect(),
        };
        let observed = Observed(Receipt {
            issue: Issue::now()?,
            request: self.request,
            procedures: self.procedures.iter().map(used).collect(),
            results: self.results,
            contract,
            notes: self.notes,
        });
        let sealed = signer.seal(self.subjects, &observed)?;
        parallel::discard(observed.0.results);
        Ok(Issued { sealed, manifest: self.manifest, report: self.report })
    }
}

impl<R> Issued<R> {
    /// Stores the receipt, after the manifest that it names.
    pub fn keep(&self, workspace: &Workspace) -> Result<(), StoreError> {
        let store = workspace.home.store();
        let hold = store.hold()?;
        if let Some(manifest) = &self.manifest {
            hold.put_manifest(manifest.as_bytes())?;
        }
        store.put(&self.sealed)?;
        hold.file_under_project(self.sealed.id, &workspace.main_checkout())
    }
}

/// The full digest by which a receipt names its contract. The worker need not trust the contract's key.
pub fn contract_digest(home: &Home, id: Id) -> Result<Digest, StoreError> {
    if id.kind() != Kind::Contract {
        return Err(StoreError::WrongKind(id, Kind::Contract));
    }
    let digest =
        home.store().get(id).map_err(|error| home.store().with_suggestion(error))?.digest();
    if id.names(&digest) { Ok(digest) } else { Err(StoreError::Refused(id, Refusal::BadSignature)) }
}
