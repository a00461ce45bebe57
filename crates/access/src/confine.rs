//! Confines a program that judges a worker, and so runs the worker's code.
//!
//! It can neither read the keys nor write the home. Strictly confined, it also has no network but
//! loopback, and writes only its tree, a temporary folder and the caches of tools.

mod bubblewrap;
#[cfg(target_os = "linux")]
mod landlock;
mod rules;
mod seatbelt;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::OnceLock;

use receipt_base::{Code, Explain};
use receipt_record::Confined;
pub use receipt_record::Means;
use tempfile::TempDir;

use crate::Workspace;
use rules::{Mounted, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    Loose,
    Strict,
}

#[derive(Debug, thiserror::Error)]
pub enum CannotConfine {
    #[error("this system has no way to keep a command from the network and from your files")]
    NoMeans,
    #[error("cannot make a temporary folder for the command: {0}")]
    NoTemporaryFolder(io::Error),
}

impl Explain for CannotConfine {
    fn code(&self) -> Code {
        match self {
            Self::NoMeans => Code::NotAllowed,
            Self::NoTemporaryFolder(_) => Code::CannotWrite,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::NoMeans => "install bubblewrap, or run `receipt review` yourself",
            Self::NoTemporaryFolder(_) => "free some room, or set TMPDIR to a folder that has it",
        }
        .into()
    }
}

#[derive(Clone, Debug)]
enum Tool {
    Bubblewrap(PathBuf),
    #[cfg(target_os = "linux")]
    Landlock,
    Seatbelt,
    None,
}

static BEST: OnceLock<Tool> = OnceLock::new();

impl Tool {
    /// The best, or a bubblewrap that has not been tried. One that does not work starts no program.
    fn to_use(root: &Path, strictness: Strictness) -> Self {
        let may_guess = strictness == Strictness::Loose && BEST.get().is_none();
        let untried = may_guess.then(|| bubblewrap::find(root)).flatten();
        untried.map_or_else(|| Self::best(root).clone(), Self::Bubblewrap)
    }

    /// A program under `root` is the worker's, whatever it is called.
    fn best(root: &Path) -> &'static Self {
        BEST.get_or_init(|| {
            if let Some(program) = bubblewrap::find(root).filter(|it| bubblewrap::works(it)) {
                return Self::Bubblewrap(program);
            }
            #[cfg(target_os = "linux")]
            if landlock::works() {
                return Self::Landlock;
            }
            if seatbelt::works() { Self::Seatbelt } else { Self::None }
        })
    }

    fn means(&self) -> Means {
        match self {
            Self::Bubblewrap(_) => Means::Bubblewrap,
            #[cfg(target_os = "linux")]
            Self::Landlock => Means::Landlock,
            Self::Seatbelt => Means::Seatbelt,
            Self::None => Means::None,
        }
    }

    fn can_be_strict(&self) -> bool {
        match self {
            Self::Bubblewrap(program) => bubblewrap::can_leave_the_network(program),
            #[cfg(target_os = "linux")]
            Self::Landlock => landlock::can_be_strict(),
            Self::Seatbelt => true,
            Self::None => false,
        }
    }
}

/// What confines the checks of the project at `root`. The first call tries it out.
pub fn means(root: &Path) -> Means {
    Tool::best(root).means()
}

/// What a [`Confinement`] will use. Trying it costs as much as a short run, and a run that passes has
/// shown that it works. So a caller asks for [`means`] only when one fails, and starts again if that differs.
pub fn likely_means(root: &Path, strictness: Strictness) -> Means {
    Tool::to_use(root, strictness).means()
}

/// Whether [`Strictness::Strict`] can be had.
pub fn can_be_strict(root: &Path) -> bool {
    Tool::best(root).can_be_strict()
}

/// The command that starts `program` in `folder` with no wrapper.
pub(crate) fn plain_command(program: &str, folder: &Path) -> Command {
    // `Command` leaves it to the platform which folder a relative path starts from.
    let is_path = program.contains(std::path::is_separator);
    let mut command = Command::new(if is_path { folder.join(program) } else { program.into() });
    command.current_dir(folder).env("PWD", folder);
    command
}

pub struct Confinement {
    tool: Tool,
    rules: Rules,
    /// The program's `TMPDIR`, where it may not be able to write the usual one.
    temporary: Option<TempDir>,
}

impl Confinement {
    /// For a program that runs in the root.
    pub fn new(workspace: &Workspace, strictness: Strictness) -> Result<Self, CannotConfine> {
        Self::by(Tool::to_use(workspace.root.path(), strictness), workspace, strictness)
    }

    fn by(
        tool: Tool,
        workspace: &Workspace,
        strictness: Strictness,
    ) -> Result<Self, CannotConfine> {
        let strict = strictness == Strictness::Strict;
        if strict && !tool.can_be_strict() {
            return Err(CannotConfine::NoMeans);
        }
        let mut rules = Rules::new(workspace, strict);
        // Landlock lets nothing new be made in a folder that holds the home.
        let usual = crate::resolve(&std::env::temp_dir());
        let is_above_home = rules.guarded().any(|path| path.starts_with(&usual));
        let temporary = (strict || tool.means() == Means::Landlock && is_above_home)
            .then(|| tempfile::Builder::new().prefix("receipt-").tempdir_in(usual))
            .transpose()
            .map_err(CannotConfine::NoTemporaryFolder)?;
        rules.writable.extend(temporary.iter().map(|folder| folder.path().to_owned()));
        Ok(Self { tool, rules, temporary })
    }

    /// For a program that runs in `copy` instead, and must leave every checkout as it is.
    ///
    /// Under bubblewrap it sees the copy at the root's path, and the root at `root_seen`, which is an
    /// empty folder.
    pub fn in_copy(mut self, copy: &Path, root_seen: &Path) -> Self {
        self.rules.move_to(copy);
        if self.tool.means() == Means::Bubblewrap {
            self.rules.mounted = Some(Mounted { copy: copy.into(), root_seen: root_seen.into() });
        }
        self
    }

    /// The root, if the program sees a copy there, whose links lead to what the root has installed.
    pub(crate) fn covered_root(&self) -> Option<&Path> {
        self.rules.mounted.as_ref().map(|_| self.rules.root.as_path())
    }

    /// A folder that the program can write, if the system's temporary folder may not be one.
    pub fn temporary(&self) -> Option<&Path> {
        self.temporary.as_ref().map(TempDir::path)
    }

    pub fn in_force(&self) -> Confined {
        Confined { by: self.tool.means(), strict: self.rules.strict }
    }

    pub(crate) fn command(&self, program: &str, folder: &Path) -> Command {
        let mut command = match &self.tool {
            Tool::Bubblewrap(bwrap) => bubblewrap::command(bwrap, &self.rules, program, folder),
            Tool::Seatbelt => seatbelt::command(&self.rules, program, folder),
            _ => plain_command(program, folder),
        };
        command.envs(self.temporary().map(|folder| ("TMPDIR", folder)));
        command
    }

    pub(crate) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        match self.tool {
            #[cfg(target_os = "linux")]
            Tool::Landlock => landlock::spawn(&self.rules, command),
            _ => command.spawn(),
        }
    }
}
