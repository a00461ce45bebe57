//! Moves bytes to and from a child without ever blocking on one of its pipes, on Unix.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::process::{Child, ChildStdin};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, ioctl_fionread, retry_on_intr};

use super::Stream;

pub(super) struct Pipes<'a> {
    outputs: Vec<(Stream, File)>,
    stdin: Option<ChildStdin>,
    unsent: &'a [u8],
}

impl<'a> Pipes<'a> {
    pub(super) fn take(child: &mut Child, input: &'a [u8]) -> io::Result<Self> {
        let stdout = child.stdout.take().map(|pipe| (Stream::Stdout, OwnedFd::from(pipe).into()));
        let stderr = child.stderr.take().map(|pipe| (Stream::Stderr, OwnedFd::from(pipe).into()));
        let stdin = child.stdin.take();
        if let Some(stdin) = &stdin {
            ioctl_fionbio(stdin, true)?;
        }
        Ok(Self { outputs: stdout.into_iter().chain(stderr).collect(), stdin, unsent: input })
    }

    /// Works until every pipe is closed, or `ended` is.
    pub(super) fn pump(
        mut self,
        ended: &PipeReader,
        on_output: &mut dyn FnMut(Stream, &[u8]),
    ) -> io::Result<()> {
        let mut buffer = vec![0; 64 * 1024];
        while !self.outputs.is_empty() || self.stdin.is_some() {
            let mut fds = vec![PollFd::new(ended, PollFlags::IN)];
            fds.extend(self.outputs.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)));
            fds.extend(self.stdin.iter().map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
            retry_on_intr(|| poll(&mut fds, None))?;
            let ready: Vec<bool> = fds.iter().map(|fd| !fd.revents().is_empty()).collect();

            if ready[0] {
                return self.drain(&mut buffer, on_output);
            }
            for index in (0..self.outputs.len()).rev().filter(|index| ready[index + 1]) {
                let (stream, pipe) = &mut self.outputs[index];
                match pipe.read(&mut buffer)? {
                    0 => drop(self.outputs.remove(index)),
                    length => on_output(*stream, &buffer[..length]),
                }
            }
            self.feed();
        }
        Ok(())
    }

    fn feed(&mut self) {
        let Some(stdin) = &mut self.stdin else { return };
        match stdin.write(self.unsent) {
            Ok(length) if length < self.unsent.len() => self.unsent = &self.unsent[length..],
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            // All is sent, or the program has closed its input, as it may.
            _ => self.stdin = None,
        }
    }

    /// Passes on what the pipes hold now and no more: a writer outside the group may never stop.
    fn drain(self, buffer: &mut [u8], on_output: &mut dyn FnMut(Stream, &[u8])) -> io::Result<()> {
        for (stream, pipe) in self.outputs {
            let held = ioctl_fionread(&pipe)?;
            let mut rest = pipe.take(held);
            while let length @ 1.. = rest.read(buffer)? {
                on_output(stream, &buffer[..length]);
            }
        }
        Ok(())
    }
}

/// The index of the first of `pipes` that is readable or closed, or `None` at the deadline.
pub(super) fn first_ready(
    pipes: &[BorrowedFd<'_>],
    deadline: Option<Instant>,
) -> io::Result<Option<usize>> {
    // Some systems count a `poll` time-out in 32 bits of milliseconds.
    const LONGEST_WAIT: Duration = Duration::from_secs(86_400);
    let mut fds: Vec<_> =
        pipes.iter().map(|pipe| PollFd::from_borrowed_fd(pipe.as_fd(), PollFlags::IN)).collect();
    loop {
        retry_on_intr(|| {
            let left = deadline.map(|at| at.saturating_duration_since(Instant::now()));
            let wait = left.and_then(|left| Timespec::try_from(left.min(LONGEST_WAIT)).ok());
            poll(&mut fds, wait.as_ref())
        })?;
        let ready = fds.iter().position(|fd| !fd.revents().is_empty());
        if ready.is_some() || deadline.is_some_and(|at| Instant::now() >= at) {
            return Ok(ready);
        }
    }
}
