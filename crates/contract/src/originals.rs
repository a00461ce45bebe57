//! Files as they were before the work: from git, or kept because git could not give them back.

use std::{collections::HashMap, ops::Range};

use receipt_access::{Committed, Content, Root, Version};
use receipt_base::{Digest, RootPath};
use receipt_runners::files::{self, Role};
use receipt_trial::{Old, Source};

const MAX_FILE_MIB: u64 = 8;
const MAX_KEPT_MIB: u64 = 64;

/// Contents by their digest. Packed, each is its length in eight bytes and then itself.
#[derive(Default)]
pub struct Kept {
    pub packed: Vec<u8>,
    spans: HashMap<Digest, Range<usize>>,
}

impl Kept {
    /// Keeps as many as fit: first the tests and their settings, then the code, the smallest first.
    pub fn take<'a>(root: &Root, files: impl Iterator<Item = (&'a RootPath, u64)>) -> Self {
        let mut files: Vec<_> = files.filter(|(_, bytes)| *bytes <= MAX_FILE_MIB << 20).collect();
        files.sort_by_cached_key(|(path, bytes)| (!steers_tests(path), *bytes));
        let mut kept = Self::default();
        for (path, bytes) in files {
            if kept.packed.len() as u64 + bytes <= MAX_KEPT_MIB << 20
                && let Ok(file) = root.read_whole(path, MAX_FILE_MIB)
                && !kept.spans.contains_key(&file.digest)
            {
                kept.packed.extend((file.made.len() as u64).to_le_bytes());
                let start = kept.packed.len();
                kept.packed.extend(file.made);
                kept.spans.insert(file.digest, start..kept.packed.len());
            }
        }
        kept
    }

    pub fn unpack(packed: Vec<u8>) -> Self {
        let (mut spans, mut at) = (HashMap::new(), 0);
        while let Some((length, rest)) = packed[at..].split_first_chunk()
            && let Some(bytes) = rest.get(..u64::from_le_bytes(*length) as usize)
        {
            spans.insert(Digest::of(bytes), at + 8..at + 8 + bytes.len());
            at += 8 + bytes.len();
        }
        Self { packed, spans }
    }

    fn get(&self, digest: &Digest) -> Option<&[u8]> {
        self.packed.get(self.spans.get(digest)?.clone())
    }
}

/// Whether the file is a test, or decides which tests run and how they are scored.
pub fn steers_tests(path: &RootPath) -> bool {
    !matches!(files::role(path.as_str()), Role::Code | Role::Document)
}

#[derive(Default)]
pub struct Originals {
    pub committed: Option<Committed>,
    pub kept: Kept,
}

impl Originals {
    pub fn version(&self, path: &RootPath) -> Option<Version> {
        self.committed.as_ref()?.version(path).ok()?
    }

    /// The commit's file.
    pub fn as_committed(&self, path: &RootPath) -> Old {
        let Some(committed) = self.committed.as_ref().filter(|it| it.has(path)) else {
            return Old::Absent;
        };
        let old = self.version(path).and_then(|version| from_git(committed, path, version));
        old.unwrap_or_else(|| Old::Lost("this clone has not fetched it".into()))
    }

    /// The file that held `content`.
    pub fn as_noted(&self, path: &RootPath, content: &Content, executable: Option<bool>) -> Old {
        let digest = match content {
            Content::Link(target) => return Old::Link(target.clone()),
            Content::File(digest) => digest,
        };
        let version = self.version(path);
        let executable = executable.or(version.as_ref().map(|it| it.executable)).unwrap_or(false);
        let file = |bytes| Old::File { bytes: Source::Bytes(bytes), executable };
        let committed = || {
            let (committed, version) = (self.committed.as_ref()?, version?);
            if version.content == *content {
                return from_git(committed, path, Version { executable, ..version });
            }
            let converted = with_crlf(&committed.blob(path, MAX_KEPT_MIB << 20).ok()??);
            (Digest::of(&converted) == *digest).then(|| file(converted))
        };
        self.kept.get(digest).map(|bytes| file(bytes.into())).or_else(committed).unwrap_or_else(
            || {
                Old::Lost(format!(
                    "git does not have it, and a baseline keeps at most {MAX_FILE_MIB} MiB of one \
                 file and {MAX_KEPT_MIB} MiB in all"
                ))
            },
        )
    }

    /// The bytes of what one of the above gave, unless there are very many.
    pub fn bytes(&self, path: &RootPath, old: Old) -> Option<Vec<u8>> {
        match old {
            Old::File { bytes: Source::Bytes(bytes), .. } => Some(bytes),
            Old::File { bytes: Source::Git(_), .. } => {
                self.committed.as_ref()?.blob(path, MAX_KEPT_MIB << 20).ok()?
            }
            _ => None,
        }
    }
}

fn from_git(committed: &Committed, path: &RootPath, version: Version) -> Option<Old> {
    let bytes = match version.content {
        Content::Link(target) => return Some(Old::Link(target)),
        Content::File(digest) if version.is_pointer => Source::Kept(committed.large_file(&digest)?),
        _ if version.is_in_submodule => {
            Source::Bytes(committed.blob(path, MAX_KEPT_MIB << 20).ok()??)
        }
        _ => Source::Git(version.id),
    };
    Some(Old::File { bytes, executable: version.executable })
}

/// As a checkout with `eol=crlf` writes it.
pub fn with_crlf(blob: &[u8]) -> Vec<u8> {
    blob.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}
