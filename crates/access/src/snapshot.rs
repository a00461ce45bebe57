//! One read of a file, from which both its digest and whatever else is wanted are taken.

use std::{
    io::{self, BufRead, ErrorKind, Read},
    ops::Range,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use cap_std::fs::File;
use receipt_base::{Digest, RootPath};
use sha2::{Digest as _, Sha256};

use crate::{DoorError, Fault, Root, Stamp};

/// Small enough to stay in a core's cache between the read and the count.
const CHUNK: usize = 256 << 10;

const CACHE_LINE: usize = 64;

/// How far the reader may run ahead of the hasher.
const CHUNKS_IN_FLIGHT: usize = 12;

/// Waking the reader is a system call on the hasher's time, so its buffers go back several at once.
const RETURNED_TOGETHER: usize = 6;

/// Below this, starting a thread costs more than it saves.
const OVERLAP_FROM: u64 = 2 << 20;

static HAS_SECOND_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

/// What was made of exactly the bytes that have this digest. Only [`Root::read`] makes one.
#[non_exhaustive]
pub struct Snapshot<T> {
    pub digest: Digest,
    pub stamp: Stamp,
    pub made: T,
}

impl Root {
    /// Hands the file's bytes to `make`. If the file changes meanwhile, it is called afresh, once.
    pub fn read<T>(
        &self,
        path: &RootPath,
        mut make: impl FnMut(&mut dyn BufRead) -> io::Result<T>,
    ) -> Result<Snapshot<T>, DoorError> {
        match self.read_once(path, &mut make) {
            Err(Fault::Changing) => self.read_once(path, &mut make),
            read => read,
        }
        .map_err(|fault| fault.at(path))
    }

    pub fn digest(&self, path: &RootPath) -> Result<Snapshot<()>, DoorError> {
        self.read(path, |_| Ok(()))
    }

    /// The whole file, if it is no larger than `mib`.
    pub fn read_whole(&self, path: &RootPath, mib: u64) -> Result<Snapshot<Vec<u8>>, DoorError> {
        let too_large = || {
            io::Error::new(
                io::ErrorKind::FileTooLarge,
                format!("it is over the limit of {mib} MiB"),
            )
        };
        if self.stamp(path).is_some_and(|stamp| stamp.size > mib << 20) {
            return Err(Fault::Unreadable(too_large()).at(path));
        }
        self.read(path, |reader| {
            let mut bytes = Vec::new();
            let length = reader.take((mib << 20) + 1).read_to_end(&mut bytes)?;
            if length as u64 > mib << 20 { Err(too_large()) } else { Ok(bytes) }
        })
    }

    fn read_once<T>(
        &self,
        path: &RootPath,
        make: &mut impl FnMut(&mut dyn BufRead) -> io::Result<T>,
    ) -> Result<Snapshot<T>, Fault> {
        let (file, stamp) = self.open_file(path)?;
        let mut pass = |hash: &mut dyn FnMut(Chunk) -> Chunk| {
            let mut reader = Chunks {
                file: &file,
                left: stamp.size,
                chunk: Chunk::default(),
                at: 0,
                hash,
                total: &self.bytes_read,
            };
            let made = make(&mut reader)?;
            for_each_chunk(&mut reader, |_| {})?;
            Ok(made)
        };
        let read = if stamp.size >= OVERLAP_FROM && *HAS_SECOND_CORE {
            hash_beside(&mut pass)
        } else {
            hash_inline(&mut pass)
        };
        match read {
            _ if Stamp::of(&file.metadata()?) != stamp => Err(Fault::Changing),
            Ok((made, digest)) => Ok(Snapshot { digest, stamp, made }),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(Fault::Changing),
            Err(error) => Err(Fault::Unreadable(error)),
        }
    }
}

/// Calls `take` with each piece of what is left in `reader`.
pub fn for_each_chunk(reader: &mut dyn BufRead, mut take: impl FnMut(&[u8])) -> io::Result<()> {
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(());
        }
        take(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}

/// Reads a file through, trading each used chunk for a buffer to fill next.
type Pass<'a, T> = &'a mut dyn FnMut(&mut dyn FnMut(Chunk) -> Chunk) -> io::Result<T>;

fn hash_inline<T>(pass: Pass<T>) -> io::Result<(T, Digest)> {
    let mut hasher = Sha256::new();
    let made = pass(&mut |chunk| {
        hasher.update(chunk.bytes());
        chunk
    })?;
    Ok((made, hasher.into()))
}

/// SHA-256 is the slowest step and cannot be split, so it gets a core, and reading and counting hide behind it.
fn hash_beside<T>(pass: Pass<T>) -> io::Result<(T, Digest)> {
    let (to_hasher, used) = mpsc::channel();
    let (to_reader, hashed) = mpsc::channel();
    let mut spare = vec![Chunk::default(); CHUNKS_IN_FLIGHT - 1];
    thread::scope(|scope| {
        let hasher = thread::Builder::new().spawn_scoped(scope, || hash_all(used, to_reader))?;
        let made = pass(&mut |chunk| {
            let _ = to_hasher.send(chunk);
            if spare.is_empty() {
                spare = hashed.recv().unwrap_or_default();
            }
            spare.pop().unwrap_or_default()
        });
        drop(to_hasher);
        Ok((made?, hasher.join().map_err(|_| io::Error::other("the hashing thread failed"))?))
    })
}

fn hash_all(used: Receiver<Chunk>, to_reader: Sender<Vec<Chunk>>) -> Digest {
    let (mut hasher, mut hashed) = (Sha256::new(), Vec::new());
    for chunk in used {
        hasher.update(chunk.bytes());
        hashed.push(chunk);
        if hashed.len() == RETURNED_TOGETHER {
            let _ = to_reader.send(std::mem::take(&mut hashed));
        }
    }
    hasher.into()
}

/// Bytes that start on a cache line. A large `Vec` starts 16 bytes into a page, and on AMD's Zen 3 the
/// kernel takes over twice as long to copy a file there.
#[derive(Clone, Default)]
struct Chunk {
    buffer: Vec<u8>,
    span: Range<usize>,
}

impl Chunk {
    fn bytes(&self) -> &[u8] {
        &self.buffer[self.span.clone()]
    }

    /// What it held is lost.
    fn resize(&mut self, length: usize) -> &mut [u8] {
        self.buffer.resize(length + CACHE_LINE, 0);
        let start = self.buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        self.span = start..start + length;
        &mut self.buffer[self.span.clone()]
    }
}

/// Reads the length that the file had when it was opened, so one that grows for ever still ends.
struct Chunks<'a> {
    file: &'a File,
    left: u64,
    chunk: Chunk,
    at: usize,
    hash: &'a mut dyn FnMut(Chunk) -> Chunk,
    total: &'a AtomicU64,
}

impl BufRead for Chunks<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.at == self.chunk.bytes().len() {
            if !self.chunk.bytes().is_empty() {
                self.chunk = (self.hash)(std::mem::take(&mut self.chunk));
            }
            let length = self.left.min(CHUNK as u64);
            self.at = 0;
            self.file.read_exact(self.chunk.resize(length as usize))?;
            self.left -= length;
            self.total.fetch_add(length, Ordering::Relaxed);
        }
        Ok(&self.chunk.bytes()[self.at..])
    }

    fn consume(&mut self, amount: usize) {
        self.at += amount;
    }
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
