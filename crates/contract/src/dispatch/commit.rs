//! The digests of the files in the commit that is checked out, from which a worktree will start.
//!
//! Only `git ls-tree` and `git cat-file` are used. Other commands can run what a worker configured.

use std::time::Duration;

use receipt_access::{Content, Ending, Globs, Manifest, Program, Root, Stream};
use receipt_base::{Digest, RootPath};
use receipt_record::Prior;
use sha2::{Digest as _, Sha256};

struct Listed {
    path: RootPath,
    object: String,
    is_link: bool,
}

/// `None` where there is no git, no repository or no commit.
pub fn read(root: &Root, guarded: &Globs) -> Option<(Manifest, Vec<Prior>)> {
    root.path().join(".git").symlink_metadata().ok()?;
    let mut listing = Vec::new();
    git(root, &["ls-tree", "-r", "-z", "HEAD"], None, &mut |output| {
        listing.extend_from_slice(output)
    })?;
    let files: Vec<Listed> = listing.split(|byte| *byte == 0).filter_map(listed).collect();

    let objects: String = files.iter().flat_map(|file| [&file.object, "\n"]).collect();
    let mut batch = Batch::default();
    git(root, &["cat-file", "--batch"], Some(objects.as_bytes()), &mut |output| {
        batch.feed(output)
    })?;

    let (mut entries, mut priors) = (Vec::new(), Vec::new());
    for (file, blob) in files.into_iter().zip(batch.blobs) {
        let Some(Blob { hasher, bytes, newlines, open_line, start }) = blob else { continue };
        let sha256 = Digest::from(hasher);
        if !file.is_link && guarded.matches(&file.path) {
            priors.push(Prior {
                path: file.path.clone(),
                sha256,
                bytes,
                lines: newlines + u64::from(open_line),
                committed: true,
            });
        }
        entries.push((
            file.path,
            if file.is_link {
                Content::Link(RootPath::from_bytes(&start).as_str().into())
            } else {
                Content::File(sha256)
            },
        ));
    }
    Some((entries.into_iter().collect(), priors))
}

fn git(
    root: &Root,
    arguments: &[&str],
    stdin: Option<&[u8]>,
    take: &mut dyn FnMut(&[u8]),
) -> Option<()> {
    let argv: Vec<String> =
        ["git", "--git-dir=.git"].iter().chain(arguments).map(|word| (*word).into()).collect();
    // In a partial clone, fetching an object would run a configured transport.
    let env = [("GIT_NO_LAZY_FETCH", "1".into())];
    let program = Program {
        argv: &argv,
        folder: root.path(),
        timeout: Some(Duration::from_secs(600)),
        stdin,
        env: &env,
    };
    let ending = program.run(&mut |stream, output| {
        if stream == Stream::Stdout {
            take(output)
        }
    });
    (ending.ok()? == Ending::Exited(0)).then_some(())
}

/// `MODE blob OBJECT\tPATH`
fn listed(line: &[u8]) -> Option<Listed> {
    let (head, path) = line.split_at(memchr::memchr(b'\t', line)?);
    let (mode, object) = str::from_utf8(head).ok()?.split_once(" blob ")?;
    Some(Listed {
        path: RootPath::from_bytes(&path[1..]),
        object: object.into(),
        is_link: mode == "120000",
    })
}

/// Reads `OBJECT blob SIZE\nBYTES\n`, or `OBJECT missing\n`, for each object, cut in any way.
#[derive(Default)]
struct Batch {
    blobs: Vec<Option<Blob>>,
    header: Vec<u8>,
    /// The blob being read, and how much of it is still to come.
    open: Option<(Blob, u64)>,
}

#[derive(Default)]
struct Blob {
    hasher: Sha256,
    bytes: u64,
    newlines: u64,
    open_line: bool,
    /// Its bytes, if it could be a symlink's target.
    start: Vec<u8>,
}

impl Batch {
    fn feed(&mut self, mut output: &[u8]) {
        while !output.is_empty() {
            output = match self.open.take() {
                Some((blob, 0)) => {
                    self.blobs.push(Some(blob));
                    &output[1..]
                }
                Some((mut blob, left)) => {
                    let (piece, rest) = output.split_at(left.min(output.len() as u64) as usize);
                    blob.take(piece);
                    self.open = Some((blob, left - piece.len() as u64));
                    rest
                }
                None => self.read_header(output),
            };
        }
    }

    fn read_header<'a>(&mut self, output: &'a [u8]) -> &'a [u8] {
        let Some(end) = memchr::memchr(b'\n', output) else {
            self.header.extend_from_slice(output);
            return &[];
        };
        self.header.extend_from_slice(&output[..end]);
        match String::from_utf8_lossy(&std::mem::take(&mut self.header))
            .rsplit(' ')
            .next()
            .and_then(|size| size.parse().ok())
        {
            Some(size) => self.open = Some((Blob::default(), size)),
            None => self.blobs.push(None),
        }
        &output[end + 1..]
    }
}

impl Blob {
    fn take(&mut self, piece: &[u8]) {
        self.hasher.update(piece);
        self.bytes += piece.len() as u64;
        self.newlines += memchr::memchr_iter(b'\n', piece).count() as u64;
        self.open_line = !piece.ends_with(b"\n");
        if self.newlines == 0 && self.bytes <= 4096 {
            self.start.extend_from_slice(piece);
        }
    }
}
