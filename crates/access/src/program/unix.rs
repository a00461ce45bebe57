//! Sees one child through to its end, on Unix.
//!
//! The calling thread moves the bytes. Another keeps the time and does the ending, so that a caller
//! stuck on its own output delays neither a time-out nor Ctrl-C. A third waits for the child. They
//! tell each other of events by closing pipes, which `poll` can wait on together.

use std::io::{self, PipeReader};
use std::ops::ControlFlow;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::thread::{self, Builder};
use std::time::{Duration, Instant};

use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::family::Family;
use super::pipes::{Pipes, first_ready};
use super::signals::Deferral;
use super::{Cancel, Ending, Stream};
use crate::confine::Confinement;

/// How long a program has between `SIGTERM` and `SIGKILL`.
const GRACE: Duration = Duration::from_secs(1);

/// How long output may trail the child's exit, as it does through `> >(tee log)`.
const LINGER: Duration = Duration::from_millis(250);

pub(super) struct Running {
    child: Child,
    deferral: Deferral,
}

impl Running {
    pub(super) fn start(
        mut command: Command,
        confinement: Option<&Confinement>,
    ) -> io::Result<Self> {
        let deferral = Deferral::begin()?;
        command.process_group(0);
        let child = match confinement {
            Some(confinement) => confinement.spawn(&mut command)?,
            None => command.spawn()?,
        };
        Ok(Self { child, deferral })
    }

    pub(super) fn finish(
        self,
        timeout: Option<Duration>,
        cancel: Option<&Cancel>,
        input: &[u8],
        on_output: &mut dyn FnMut(Stream, &[u8]) -> ControlFlow<()>,
    ) -> io::Result<Ending> {
        let Self { mut child, deferral } = self;
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let leader = Pid::from_child(&child);
        let family = Family::of(&child);

        let timed_out = thread::scope(|scope| {
            // Owned here, so that an early return ends the child before the scope waits for it.
            let family = family;
            let (exited, tell_exited) = io::pipe()?;
            let (drained, tell_drained) = io::pipe()?;
            let (ended, tell_ended) = io::pipe()?;
            let (enough, tell_enough) = io::pipe()?;
            let mut tell_enough = Some(tell_enough);
            Builder::new().spawn_scoped(scope, move || {
                // Left unreaped, the child keeps its group's id from being given to a stranger.
                let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
                let _ = retry_on_intr(|| waitid(WaitId::Pid(leader), options));
                drop(tell_exited);
            })?;
            let pipes = Pipes::take(&mut child, input)?;
            let watcher = Builder::new().spawn_scoped(scope, move || {
                let stops = [deferral.alarm(), enough.as_fd()];
                let stops: Vec<_> = stops.into_iter().chain(cancel.map(Cancel::alarm)).collect();
                let timed_out = watch(family, &stops, deadline, &exited, &drained);
                drop((deferral, tell_ended));
                timed_out
            })?;
            pipes.pump(&ended, &mut |stream, output| {
                if on_output(stream, output).is_break() {
                    tell_enough = None;
                }
            })?;
            drop(tell_drained);
            watcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });

        let status = child.wait()?;
        Ok(match status.code() {
            _ if timed_out? => Ending::TimedOut,
            Some(code) => Ending::Exited(code),
            None => Ending::Signalled(status.signal().unwrap_or_default()),
        })
    }
}

/// Ends the family once the child exits, the time is up, or one of `stops` is readable.
/// True if time was up.
fn watch(
    mut family: Family,
    stops: &[BorrowedFd<'_>],
    deadline: Option<Instant>,
    exited: &PipeReader,
    drained: &PipeReader,
) -> io::Result<bool> {
    let event = first_ready(&[stops, &[exited.as_fd()]].concat(), deadline)?;
    let patience = if event == Some(stops.len()) {
        LINGER
    } else {
        family.terminate();
        GRACE
    };
    let until = Some(Instant::now() + patience);
    first_ready(&[exited.as_fd()], until)?;
    first_ready(&[drained.as_fd()], until)?;
    Ok(event.is_none())
}
