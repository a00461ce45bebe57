//! The signer's side: from a request to a fresh, signed measurement inside the root.

use std::path::{Path, PathBuf};

use receipt_access::{Workspace, resolve, worktree};
use receipt_base::{Digest, Failure, RootPath};
use receipt_issue::{
    self as evidence, Evidence, Issued,
    signer::{Answer, Ask, Request, SignerError},
};
use receipt_record::{Algorithm, Home, KeyId, Signer};
use serde::Serialize;

pub struct Service {
    root: PathBuf,
    home: Home,
}

impl Service {
    /// Refuses a set-up in which a worker could come by the key.
    pub fn new(workspace: &Workspace) -> Result<Self, Failure> {
        let service = Self { root: workspace.root.path().into(), home: workspace.home.clone() };
        for private in [service.home.path(), &service.keys()] {
            if resolve(private).starts_with(&service.root) {
                return Err(SignerError::Exposed(private.into()).into());
            }
        }
        service.signer().map(|_| service)
    }

    pub fn key_id(&self) -> Result<KeyId, Failure> {
        Ok(self.signer()?.key().id().clone())
    }

    fn keys(&self) -> PathBuf {
        self.home.named_key_file().map_or_else(|| self.home.secrets(), resolve)
    }

    /// Read for each request, so that a new or revoked key takes effect at once.
    fn signer(&self) -> Result<Signer, Failure> {
        let is_pair = |algorithm| algorithm == Algorithm::Ed25519;
        if !self.home.current_key()?.is_some_and(|key| is_pair(key.algorithm())) {
            return Err(SignerError::NeedsKeyPair.into());
        }
        Ok(self.home.signer()?)
    }

    /// The answer's JSON.
    pub(super) fn answer(&self, request: Request) -> Result<Vec<u8>, Failure> {
        let Request { root, contract, except, ask, .. } = request;
        let except = except.iter().map(|file| root.join(file.to_path()));
        let workspace = self.open(&root)?.with_own_files(except);
        match ask {
            Ask::Measure(mut ask) => {
                decode(&mut ask.paths);
                self.sign(evidence::measure(&workspace, &ask)?, contract)
            }
            Ask::Search(mut ask) => {
                decode(&mut ask.paths);
                self.sign(evidence::search(&workspace, &ask)?, contract)
            }
            Ask::Quote(ask) if ask.is_of_a_page() => {
                Err(SignerError::WillNot("fetches no page").into())
            }
            Ask::Quote(ask) => self.sign(evidence::quote(&workspace, &ask, false)?, contract),
            Ask::Citations(document) => {
                let fetching = receipt_issue::Fetching::None("a signer fetches no page");
                let cited = receipt_issue::citations(
                    &workspace,
                    &document.to_path(),
                    fetching,
                    &Default::default(),
                );
                self.sign(cited?, contract)
            }
            Ask::Keys => Ok(encode(&Answer::<()>::Keys(self.keys()))),
        }
    }

    /// A receipt's paths mean something only from the client's root, so no other will do.
    fn open(&self, asked: &Path) -> Result<Workspace, Failure> {
        let other_root =
            || SignerError::OtherRoot { served: self.root.clone(), asked: asked.into() };
        let is_inside = asked.starts_with(&self.root) && resolve(asked) == asked;
        if !is_inside || asked != self.root && !worktree::is_linked(asked) {
            return Err(other_root().into());
        }
        let workspace = Workspace::open(Some(asked), asked, self.home.clone())?;
        if workspace.root.is_at(asked) { Ok(workspace) } else { Err(other_root().into()) }
    }

    fn sign<R: Serialize>(
        &self,
        evidence: Evidence<R>,
        contract: Option<Digest>,
    ) -> Result<Vec<u8>, Failure> {
        let Issued { sealed, manifest, report } = evidence.sign(&self.signer()?, contract)?;
        Ok(encode(&Answer::Issued { envelope: sealed.line, manifest, report }))
    }
}

fn decode(paths: &mut [PathBuf]) {
    for path in paths {
        *path = RootPath::recorded(path.to_string_lossy()).to_path().into_owned();
    }
}

pub(super) fn refusal(failure: &Failure) -> Vec<u8> {
    let (code, message, hint) = (failure.code(), failure.to_string(), failure.hint());
    encode(&Answer::<()>::Error { code, message, hint })
}

/// Only a path that is not UTF-8 fails here, and the client refuses the empty answer.
fn encode(answer: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(answer).unwrap_or_default();
    line.push(b'\n');
    line
}
