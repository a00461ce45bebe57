//! The worker's side of the signer's Unix socket.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use receipt_access::Workspace;
use receipt_base::{Code, Digest, Explain, Failure, Id, Kind};
use receipt_record::{Envelope, Sealed};

use crate::{Issued, Measure, Measured, Quote, Quoted, Search, Searched};
use serde::de::DeserializeOwned;

use super::SignerError;
use super::protocol::{ANSWER, Answer, Ask, REQUEST, Request, SCHEMA};

/// The signer says nothing until it has measured, and a large tree takes time.
const WAIT_FOR_WORK: Duration = Duration::from_secs(600);
/// For a question that takes no work.
const WAIT_FOR_A_WORD: Duration = Duration::from_secs(5);

pub struct Client<'a> {
    pub socket: &'a Path,
    pub workspace: &'a Workspace,
    pub contract: Option<Digest>,
}

impl Client<'_> {
    pub fn measure(&self, ask: &Measure) -> Result<Issued<Measured>, Failure> {
        self.issue(Ask::Measure(Measure { paths: self.rooted(&ask.paths)?, ..ask.clone() }))
    }

    pub fn search(&self, ask: &Search) -> Result<Issued<Searched>, Failure> {
        let paths = match ask.paths.as_slice() {
            [] => vec![self.workspace.root.current().as_str().into()],
            typed => self.rooted(typed)?,
        };
        self.issue(Ask::Search(Search { paths, ..ask.clone() }))
    }

    pub fn quote(&self, ask: &Quote) -> Result<Issued<Quoted>, Failure> {
        if ask.is_of_a_page() {
            return Err(SignerError::WillNot("fetches no page").into());
        }
        self.issue(Ask::Quote(ask.rooted(&self.workspace.root)?))
    }

    pub fn citations(&self, document: &Path) -> Result<Issued<crate::Cited>, Failure> {
        self.issue(Ask::Citations(self.workspace.root.locate(document)?))
    }

    /// The file or folder in which the signer says that it keeps its keys.
    pub fn keys(&self) -> Result<PathBuf, Failure> {
        match self.exchange::<()>(Ask::Keys, WAIT_FOR_A_WORD)? {
            Answer::Keys(place) => Ok(place),
            _ => Err(self.bad_answer("it names no keys")),
        }
    }

    fn rooted(&self, typed: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
        let located = self.workspace.root.locate_all(typed)?;
        Ok(located.iter().map(|path| path.as_str().into()).collect())
    }

    /// The signature is left to whoever verifies: a worker need not trust the signer's key.
    fn issue<R: DeserializeOwned>(&self, ask: Ask) -> Result<Issued<R>, Failure> {
        let Answer::Issued { envelope, manifest, report } = self.exchange(ask, WAIT_FOR_WORK)?
        else {
            return Err(self.bad_answer("it holds no receipt"));
        };
        let envelope = Envelope::parse(&envelope).map_err(|refusal| self.bad_answer(refusal))?;
        let sealed = Sealed {
            id: Id::new(Kind::Receipt, &envelope.digest()),
            line: envelope.to_line(),
            contract: self.contract.map(|digest| Id::new(Kind::Contract, &digest)),
        };
        Ok(Issued { sealed, manifest, report })
    }

    fn exchange<R: DeserializeOwned>(
        &self,
        ask: Ask,
        wait: Duration,
    ) -> Result<Answer<R>, Failure> {
        let request = Request {
            schema: SCHEMA,
            root: self.workspace.root.path().into(),
            contract: self.contract,
            except: self.workspace.own_files().into(),
            ask,
        };
        let mut line = serde_json::to_vec(&request)
            .map_err(|error| SignerError::BadRequest(error.to_string()))?;
        line.push(b'\n');
        REQUEST.admit("the request", line.len() as u64)?;
        let answer = send(self.socket, &line, wait)
            .map_err(|error| SignerError::Unreachable(self.socket.into(), error))?;
        match serde_json::from_slice(&answer).map_err(|error| self.bad_answer(error))? {
            Answer::Error { code, message, hint } => Err(Refused { code, message, hint }.into()),
            answer => Ok(answer),
        }
    }

    fn bad_answer(&self, why: impl ToString) -> Failure {
        SignerError::BadAnswer(self.socket.into(), why.to_string()).into()
    }
}

fn send(socket: &Path, line: &[u8], wait: Duration) -> io::Result<Vec<u8>> {
    let mut stream = UnixStream::connect(socket)?;
    stream.set_write_timeout(Some(wait))?;
    stream.set_read_timeout(Some(wait))?;
    // A busy signer answers and hangs up without reading, and its answer says more than this error.
    let sent = stream.write_all(line);
    let mut answer = Vec::new();
    match BufReader::new(stream.take(ANSWER.bytes())).read_until(b'\n', &mut answer) {
        Ok(0) => sent.and(Err(ErrorKind::UnexpectedEof.into())),
        Err(error) if error.kind() == ErrorKind::WouldBlock => Err(ErrorKind::TimedOut.into()),
        read => read.map(|_| answer),
    }
}

/// A failure on the signer's side, with the code that it would have had on this one.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Refused {
    code: Code,
    message: String,
    hint: String,
}

impl Explain for Refused {
    fn code(&self) -> Code {
        self.code
    }

    fn hint(&self) -> String {
        self.hint.clone()
    }
}
