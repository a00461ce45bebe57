//! Runs a program with no shell, passes on its output as it comes, and leaves nothing running.

mod cancel;
mod family;
mod pipes;
mod signals;
mod tail;
#[cfg(test)]
mod tests;
mod unix;

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use receipt_base::{Code, Explain};

use crate::confine::{self, Confinement};

pub use cancel::Cancel;
pub use signals::end_programs;
pub use tail::Tail;

/// A program to run, in a process group of its own.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// The program and its arguments. A relative path is relative to `folder`; a bare name is
    /// looked up in `PATH`.
    pub argv: &'a [String],
    pub folder: &'a Path,
    pub timeout: Option<Duration>,
    /// `None` gives the program an empty input. It need not read what it is given.
    pub stdin: Option<&'a [u8]>,
    /// Added to the inherited environment, from which `RECEIPT_KEY` is removed.
    pub env: &'a [(&'a str, String)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
}

#[derive(Debug, thiserror::Error)]
pub enum ProgramError {
    #[error("the command is empty")]
    Empty,
    #[error("cannot run a program in {folder:?}: it is not a folder")]
    NoFolder { folder: PathBuf },
    #[error("cannot start {program:?}: {source}")]
    CannotStart { program: String, source: io::Error },
    #[error("the run of {program:?} was interrupted: {source}")]
    Interrupted { program: String, source: io::Error },
    #[error("the run of {program:?} was cancelled")]
    Cancelled { program: String },
}

impl Explain for ProgramError {
    fn code(&self) -> Code {
        match self {
            Self::Empty | Self::NoFolder { .. } | Self::CannotStart { .. } => Code::CannotStart,
            Self::Interrupted { .. } | Self::Cancelled { .. } => Code::Interrupted,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Empty => "name a program, then its arguments",
            Self::NoFolder { .. } => "run it from a folder that exists",
            Self::CannotStart { program, .. } if program.contains([' ', '=']) => {
                "there is no shell: give the program and each argument separately, \
                 and set a variable with `env NAME=value PROGRAM`"
            }
            Self::CannotStart { source, .. } if source.kind() == io::ErrorKind::NotFound => {
                "check the spelling and PATH, and a script's #! line; \
                 a program in this folder needs ./ before its name"
            }
            Self::CannotStart { .. } => "make the file executable, or name its interpreter first",
            Self::Interrupted { .. } | Self::Cancelled { .. } => "run it again",
        }
        .into()
    }
}

impl Program<'_> {
    /// Runs the program to its end, calling `on_output` on this thread with each piece of output.
    ///
    /// Whatever is left in the program's group is ended with it. If this process gets `SIGINT`,
    /// `SIGTERM` or `SIGHUP` meanwhile, every running program is ended, and then this process, by
    /// that signal.
    pub fn run(&self, on_output: &mut dyn FnMut(Stream, &[u8])) -> Result<Ending, ProgramError> {
        self.run_confined(None, on_output)
    }

    /// As [`Program::run`], with no more rights than `confinement` leaves it.
    pub fn run_confined(
        &self,
        confinement: Option<&Confinement>,
        on_output: &mut dyn FnMut(Stream, &[u8]),
    ) -> Result<Ending, ProgramError> {
        self.see_through(confinement, &mut |stream, output| {
            on_output(stream, output);
            ControlFlow::Continue(())
        })
    }

    /// As [`Program::run`], but ends the program once `on_output` breaks.
    pub fn run_until(
        &self,
        on_output: &mut dyn FnMut(Stream, &[u8]) -> ControlFlow<()>,
    ) -> Result<Ending, ProgramError> {
        self.see_through(None, on_output)
    }

    fn see_through(
        &self,
        confinement: Option<&Confinement>,
        on_output: &mut dyn FnMut(Stream, &[u8]) -> ControlFlow<()>,
    ) -> Result<Ending, ProgramError> {
        let (program, arguments) = self.argv.split_first().ok_or(ProgramError::Empty)?;
        let folder = std::path::absolute(self.folder)
            .ok()
            .filter(|folder| folder.is_dir())
            .ok_or_else(|| ProgramError::NoFolder { folder: self.folder.into() })?;
        let cannot_start = |source| ProgramError::CannotStart { program: program.clone(), source };
        let cancel = Cancel::in_scope();
        let unless_cancelled = || match &cancel {
            Some(cancel) if cancel.is_cancelled() => {
                Err(ProgramError::Cancelled { program: program.clone() })
            }
            _ => Ok(()),
        };
        unless_cancelled()?;

        let mut command = match confinement {
            Some(confinement) => {
                // A wrapper would report a missing program as a failure of the program's own.
                let in_root = |error| {
                    confinement.covered_root().map_or(Err(error), |root| self.find(program, root))
                };
                self.find(program, &folder).or_else(in_root).map_err(cannot_start)?;
                confinement.command(program, &folder)
            }
            None => confine::plain_command(program, &folder),
        };
        command
            .args(arguments)
            .envs(self.env.iter().map(|(name, value)| (name, value)))
            .env_remove("RECEIPT_KEY")
            .stdin(if self.stdin.is_some() { Stdio::piped() } else { Stdio::null() })
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());

        let ending = unix::Running::start(command, confinement)
            .map_err(cannot_start)?
            .finish(self.timeout, cancel.as_ref(), self.stdin.unwrap_or_default(), on_output)
            .map_err(|source| ProgramError::Interrupted { program: program.clone(), source })?;
        unless_cancelled().map(|()| ending)
    }

    fn find(&self, program: &str, folder: &Path) -> io::Result<()> {
        let given = self.env.iter().rfind(|(name, _)| *name == "PATH");
        let path = given.map(|(_, path)| path.into()).or_else(|| std::env::var_os("PATH"));
        match which::which_in(program, path.or(Some("/usr/bin:/bin".into())), folder) {
            Ok(_) => Ok(()),
            Err(_) if program.contains('/') && folder.join(program).exists() => {
                Err(rustix::io::Errno::ACCESS.into())
            }
            Err(_) => Err(rustix::io::Errno::NOENT.into()),
        }
    }
}
