//! The worker's verbs, from a request to a signed receipt. The command line and MCP both come here.

use std::path::{Path, PathBuf};

use receipt_access::{Workspace, resolve};
use receipt_base::{Digest, Failure, Id, secrets};
use receipt_record::{OutputError, OutputKind};

use crate::{
    Cited, Evidence, Fetching, Issued, Measure, Measured, Progress, Quote, Quoted, Ran, Run,
    Search, Searched,
};
use serde::Serialize;

use crate::signer::{Client, SignerError};

pub struct Issuer<'a> {
    pub workspace: &'a Workspace,
    /// The contract that receipts are issued under.
    pub contract: Option<Digest>,
    /// Write the envelope here, and not to the store.
    pub output: Option<&'a Path>,
    /// The socket of a signer. It then does the measuring, and no key of this home ever signs.
    pub signer: Option<&'a Path>,
}

/// A verb's result, with the id of its receipt. By now the receipt is durable.
#[derive(Serialize)]
pub struct Receipted<R> {
    pub id: Id,
    /// The file that holds the envelope, if the store does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub envelope: Option<String>,
    #[serde(flatten)]
    pub report: R,
}

impl Issuer<'_> {
    pub fn measure(&self, ask: &Measure) -> Result<Receipted<Measured>, Failure> {
        let is_output =
            |path: &&PathBuf| self.output.is_some_and(|file| resolve(file) == resolve(path));
        if let Some(path) = ask.paths.iter().find(is_output) {
            return Err(OutputError::Measured(path.clone()).into());
        }
        match self.client()? {
            Some(client) => self.keep(client.measure(ask)?),
            None => self.issue(|| crate::measure(self.workspace, ask)),
        }
    }

    pub fn search(&self, ask: &Search) -> Result<Receipted<Searched>, Failure> {
        secrets::refuse("the pattern", &ask.pattern)?;
        match self.client()? {
            Some(client) => self.keep(client.search(ask)?),
            None => self.issue(|| crate::search(self.workspace, ask)),
        }
    }

    pub fn quote(&self, ask: &Quote, allow_private: bool) -> Result<Receipted<Quoted>, Failure> {
        secrets::refuse("the quotation", &ask.text)?;
        match self.client()? {
            Some(client) => self.keep(client.quote(ask)?),
            None => self.issue(|| crate::quote(self.workspace, ask, allow_private)),
        }
    }

    pub fn citations(
        &self,
        document: &Path,
        fetching: Fetching,
        progress: &Progress,
    ) -> Result<Receipted<Cited>, Failure> {
        match self.client()? {
            Some(client) => self.keep(client.citations(document)?),
            None => self.issue(|| crate::citations(self.workspace, document, fetching, progress)),
        }
    }

    pub fn run(&self, ask: &Run, echo: &mut dyn FnMut(&[u8])) -> Result<Receipted<Ran>, Failure> {
        if self.client()?.is_some() {
            return Err(SignerError::WillNot("runs no command").into());
        }
        if self.output.is_none() {
            self.workspace.home.store().check_writable()?;
        }
        let mut masker = secrets::Masker::default();
        let issued = self.issue(|| {
            crate::run(self.workspace, ask, &mut |output| masker.feed(output, &mut *echo))
        });
        masker.finish(echo);
        issued
    }

    /// Every verb asks this first, so that no work is done for a receipt that could not be written.
    fn client(&self) -> Result<Option<Client<'_>>, Failure> {
        self.output.iter().try_for_each(|file| OutputKind::Receipt.check(file))?;
        let (workspace, contract) = (self.workspace, self.contract);
        Ok(self.signer.map(|socket| Client { socket, workspace, contract }))
    }

    /// The key is fetched first, so that long work is not done for a receipt that cannot be signed.
    fn issue<R>(
        &self,
        observe: impl FnOnce() -> Result<Evidence<R>, Failure>,
    ) -> Result<Receipted<R>, Failure> {
        let signer = self.workspace.home.signer()?;
        self.keep(observe()?.sign(&signer, self.contract)?)
    }

    fn keep<R>(&self, issued: Issued<R>) -> Result<Receipted<R>, Failure> {
        match self.output {
            Some(file) => OutputKind::Receipt.write(file, issued.sealed.line.as_bytes())?,
            None => issued.keep(self.workspace)?,
        }
        Ok(Receipted {
            id: issued.sealed.id,
            envelope: self.output.map(|file| file.display().to_string()),
            report: issued.report,
        })
    }
}
