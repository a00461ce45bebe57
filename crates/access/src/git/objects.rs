//! Objects by their names, from one `git cat-file` that runs for as long as it is wanted.

use std::{
    fmt,
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, ChildStdout, Stdio},
    str::FromStr,
};

use receipt_base::RootPath;
use serde::{Deserialize, Serialize};

use super::{command::Git, error::GitError};

/// A SHA-1, or in some repositories a SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ObjectId {
    bytes: [u8; 32],
    length: u8,
}

impl ObjectId {
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }

    /// The first seven digits.
    pub fn short(&self) -> String {
        format!("{:.7}", self.to_string())
    }
}

impl FromStr for ObjectId {
    type Err = &'static str;

    fn from_str(digits: &str) -> Result<Self, Self::Err> {
        let (mut bytes, length) = ([0; 32], if digits.len() == 40 { 20 } else { 32 });
        hex::decode_to_slice(digits, &mut bytes[..length.into()])
            .map_err(|_| "an object's id is 40 or 64 hex digits")?;
        Ok(Self { bytes, length })
    }
}

impl TryFrom<String> for ObjectId {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        digits.parse()
    }
}

impl From<ObjectId> for String {
    fn from(id: ObjectId) -> Self {
        hex::encode(id.as_bytes())
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from(*self))
    }
}

pub struct Objects {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    pub(super) fn start(git: &Git) -> Result<Self, GitError> {
        let mut command = git.command(&["cat-file", "--batch"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(GitError::CannotStart)?;
        let answers = child.stdout.take().ok_or_else(|| GitError::said(b""))?;
        Ok(Self { child, answers: BufReader::with_capacity(64 << 10, answers) })
    }

    /// The commit that a revision names, if it names exactly one.
    pub fn commit(&mut self, revision: &str) -> Result<Option<ObjectId>, GitError> {
        // Git ends, and does not answer, at an upstream or a log entry that is not there.
        match self.read(format!("{revision}^{{commit}}").as_bytes(), "commit", |_, _| Ok(())) {
            Err(_) if revision.contains("@{") => Ok(None),
            found => Ok(found?.map(|(id, ())| id)),
        }
    }

    /// Hands a blob's size and bytes to `make`. `None` if the repository lacks it.
    pub fn stream<T>(
        &mut self,
        id: &ObjectId,
        make: impl FnOnce(u64, &mut dyn BufRead) -> io::Result<T>,
    ) -> Result<Option<T>, GitError> {
        Ok(self.read(id.to_string().as_bytes(), "blob", make)?.map(|(_, made)| made))
    }

    /// A blob of at most `limit` bytes.
    pub fn blob(&mut self, id: &ObjectId, limit: u64) -> Result<Option<Vec<u8>>, GitError> {
        Ok(self.stream(id, whole(limit))?.flatten())
    }

    /// A commit's file of at most `limit` bytes.
    pub fn file(
        &mut self,
        commit: &ObjectId,
        path: &RootPath,
        limit: u64,
    ) -> Result<Option<Vec<u8>>, GitError> {
        if path.as_str().split('/').any(|part| part == "..") {
            return Ok(None);
        }
        let start = format!("{commit}:./");
        let name = [start.as_bytes(), path.to_path().as_os_str().as_encoded_bytes()].concat();
        Ok(self.read(&name, "blob", whole(limit))?.and_then(|(_, bytes)| bytes))
    }

    fn read<T>(
        &mut self,
        name: &[u8],
        kind: &str,
        make: impl FnOnce(u64, &mut dyn BufRead) -> io::Result<T>,
    ) -> Result<Option<(ObjectId, T)>, GitError> {
        if name.iter().any(|byte| matches!(byte, b'\n' | b'\r' | 0)) {
            return Ok(None);
        }
        let exchange = || {
            let mut header = Vec::new();
            let questions = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            questions.write_all(&[name, b"\n"].concat())?;
            if self.answers.read_until(b'\n', &mut header)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            let Some((id, found, size)) = parse_header(&header) else { return Ok(None) };
            let mut bytes = (&mut self.answers).take(size);
            let made = (found == kind).then(|| make(size, &mut bytes));
            io::copy(&mut bytes, &mut io::sink())?;
            self.answers.read_exact(&mut [0])?;
            Ok(made.transpose()?.map(|made| (id, made)))
        };
        exchange().map_err(|error: io::Error| GitError::Failed(format!("an object: {error}")))
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// `ID KIND SIZE`. Any other line says that the name is missing or ambiguous.
fn parse_header(header: &[u8]) -> Option<(ObjectId, &str, u64)> {
    let mut fields = str::from_utf8(header).ok()?.trim_end().splitn(3, ' ');
    Some((fields.next()?.parse().ok()?, fields.next()?, fields.next()?.parse().ok()?))
}

fn whole(limit: u64) -> impl FnOnce(u64, &mut dyn BufRead) -> io::Result<Option<Vec<u8>>> {
    move |size, reader| {
        let mut bytes = Vec::new();
        (size <= limit).then(|| reader.read_to_end(&mut bytes).map(|_| bytes)).transpose()
    }
}
