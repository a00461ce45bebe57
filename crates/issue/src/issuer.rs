//! The worker's verbs, from a request to a signed receipt. The command line and MCP both come here.

use std::path::{Path, PathBuf};

use receipt_access::{Workspace, resolve};
use receipt_base::{Code, Digest, Explain, Failure, Id, input};
use receipt_record::Envelope;

use crate::{Evidence, Issued, Measure, Measured, Quote, Quoted, Ran, Run, Search, Searched};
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
        refuse_to_overwrite(self.output, &ask.paths)?;
        match self.client() {
            Some(client) => self.keep(client.measure(ask)?),
            None => self.issue(|| crate::measure(self.workspace, ask)),
        }
    }

    pub fn search(&self, ask: &Search) -> Result<Receipted<Searched>, Failure> {
        let here = ask.paths.is_empty().then_some(Path::new("."));
        refuse_to_overwrite(self.output, ask.paths.iter().map(PathBuf::as_path).chain(here))?;
        match self.client() {
            Some(client) => self.keep(client.search(ask)?),
            None => self.issue(|| crate::search(self.workspace, ask)),
        }
    }

    pub fn quote(&self, ask: &Quote, allow_private: bool) -> Result<Receipted<Quoted>, Failure> {
        // The file's name ends where a line or a heading follows, or with the source.
        let names =
            ask.source.match_indices([':', '#']).filter_map(|(end, _)| ask.source.get(..end));
        refuse_to_overwrite(self.output, names.chain([ask.source.as_str()]))?;
        match self.client() {
            Some(client) => self.keep(client.quote(ask)?),
            None => self.issue(|| crate::quote(self.workspace, ask, allow_private)),
        }
    }

    pub fn run(&self, ask: &Run, echo: &mut dyn FnMut(&[u8])) -> Result<Receipted<Ran>, Failure> {
        refuse_to_overwrite(self.output, ask.inputs.iter().chain(&ask.junit))?;
        refuse_to_overwrite(self.output, &ask.argv)?;
        if self.signer.is_some() {
            return Err(SignerError::WillNot("runs no command").into());
        }
        if self.output.is_none() {
            self.workspace.home.store().check_writable()?;
        }
        self.issue(|| crate::run(self.workspace, ask, echo))
    }

    fn client(&self) -> Option<Client<'_>> {
        Some(Client { socket: self.signer?, workspace: self.workspace, contract: self.contract })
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
            Some(file) => receipt_record::write_file(file, issued.sealed.line.as_bytes())?,
            None => issued.keep(&self.workspace.home)?,
        }
        Ok(Receipted {
            id: issued.sealed.id,
            envelope: self.output.map(|file| file.display().to_string()),
            report: issued.report,
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("-o would overwrite {}, which is to be read", .0.display())]
pub struct Overwrite(PathBuf);

impl Explain for Overwrite {
    fn code(&self) -> Code {
        Code::CannotWrite
    }

    fn hint(&self) -> String {
        "name another file".into()
    }
}

/// Refuses an `output` that is one of the files named for reading, however either is spelled, or is a
/// file in such a folder. An earlier envelope there may be replaced.
pub fn refuse_to_overwrite(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item: AsRef<Path>>,
) -> Result<(), Overwrite> {
    let Some(output) = output else { return Ok(()) };
    let real = resolve(output);
    let is_read = inputs.into_iter().map(|input| resolve(input.as_ref())).any(|input| {
        input == real || real.starts_with(input) && real.is_file() && !is_replaceable(&real)
    });
    if is_read { Err(Overwrite(output.into())) } else { Ok(()) }
}

/// Empty, as `mktemp` leaves it, or an envelope.
fn is_replaceable(file: &Path) -> bool {
    input::read(file, input::ENVELOPE)
        .is_ok_and(|bytes| bytes.is_empty() || Envelope::parse(&input::text(&bytes)).is_ok())
}
