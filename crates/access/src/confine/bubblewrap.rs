//! Confinement by bubblewrap: mounts, and namespaces for processes and the network.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::{Mounted, Rules};

/// In a namespace of its own, the program cannot reach a key through this process's `/proc` entry.
const ALWAYS: [&str; 3] = ["--unshare-pid", "--die-with-parent", "--new-session"];

/// What root needs to act as root on files. With the right to mount, it could undo the rules.
const CAPABILITIES: [&str; 6] =
    ["CAP_CHOWN", "CAP_DAC_OVERRIDE", "CAP_FOWNER", "CAP_KILL", "CAP_SETGID", "CAP_SETUID"];

/// The `bwrap` on `PATH` and outside `root`.
pub(super) fn find(root: &Path) -> Option<PathBuf> {
    let found = which::which_all("bwrap").ok()?.filter(|path| !path.starts_with(root));
    let mut real = found.filter_map(|path| path.canonicalize().ok());
    real.find(|path| !path.starts_with(root))
}

/// Whether the system lets it make namespaces.
pub(super) fn works(bwrap: &Path) -> bool {
    runs(bwrap, &[])
}

pub(super) fn can_leave_the_network(bwrap: &Path) -> bool {
    static CAN: OnceLock<bool> = OnceLock::new();
    *CAN.get_or_init(|| runs(bwrap, &["--unshare-net"]))
}

fn runs(bwrap: &Path, options: &[&str]) -> bool {
    let mut command = start(bwrap);
    command.args(options).args(["--bind", "/", "/", "--proc", "/proc", "/bin/sh", "-c", ":"]);
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}

fn start(bwrap: &Path) -> Command {
    let mut command = Command::new(bwrap);
    command.args(ALWAYS);
    if rustix::process::geteuid().is_root() {
        command.args(["--cap-drop", "ALL"]);
        command.args(CAPABILITIES.iter().flat_map(|capability| ["--cap-add", capability]));
    }
    command
}

pub(super) fn command(bwrap: &Path, rules: &Rules, program: &str, folder: &Path) -> Command {
    let mut command = start(bwrap);
    match rules.strict {
        true => command.args(["--unshare-net", "--unshare-ipc", "--ro-bind", "/", "/"]),
        false => command.args(["--dev-bind", "/", "/"]),
    };
    // Root could read a key from the disk's device.
    if rules.strict || rustix::process::geteuid().is_root() {
        command.args(["--dev", "/dev"]);
    }
    command.args(["--proc", "/proc"]);
    for (option, from, to) in mounts(rules) {
        command.arg(option).args(from).arg(to);
    }
    for hidden in hidden(rules).filter(|(_, is_folder)| *is_folder) {
        command.arg("--remount-ro").arg(hidden.0);
    }
    let is_mounted = rules.mounted.as_ref().is_some_and(|mounted| mounted.copy == folder);
    let folder = if is_mounted { &rules.root } else { folder };
    command.arg("--chdir").arg(folder).env("PWD", folder).arg("--");
    command.arg(if program.contains('/') { folder.join(program) } else { program.into() });
    command
}

/// Each hidden path, where the program would find it, and whether it is a folder.
fn hidden(rules: &Rules) -> impl Iterator<Item = (PathBuf, bool)> {
    rules.hidden.iter().filter(|path| path.exists()).map(|path| {
        let moved = rules.mounted.as_ref().zip(path.strip_prefix(&rules.root).ok());
        (moved.map_or_else(|| path.clone(), |(it, rest)| it.root_seen.join(rest)), path.is_dir())
    })
}

/// The mounts, each before those below it.
fn mounts(rules: &Rules) -> Vec<(&'static str, Option<PathBuf>, PathBuf)> {
    let onto_itself = |option, path: &Path| (option, Some(path.to_owned()), path.to_owned());
    let mut mounts = Vec::new();
    // A mount point cannot be renamed, so nobody can put another home in this one's place.
    let can_be_renamed = |folder: &&Path| {
        let is_open = |parent: &Path| match rules.strict {
            true => rules.writable.iter().any(|writable| parent.starts_with(writable)),
            false => rustix::fs::access(parent, rustix::fs::Access::WRITE_OK).is_ok(),
        };
        let is_guarded = rules.read_only.iter().any(|guarded| folder.starts_with(guarded));
        folder.parent().is_some_and(is_open) && !is_guarded && !folder.starts_with("/dev")
    };
    let above_home = rules.home.ancestors().skip(1).filter(can_be_renamed);
    mounts.extend(above_home.map(|folder| onto_itself("--bind", folder)));
    let read_only = rules.read_only.iter().cloned().chain(rules.repository());
    mounts
        .extend(read_only.filter(|path| path.exists()).map(|path| onto_itself("--ro-bind", &path)));
    mounts.extend(rules.writable.iter().map(|path| onto_itself("--bind", path)));
    if let Some(Mounted { copy, root_seen }) = &rules.mounted {
        mounts.retain(|(_, _, to)| !to.starts_with(&rules.root));
        mounts.push(("--bind", Some(copy.clone()), rules.root.clone()));
        mounts.push(("--ro-bind", Some(rules.root.clone()), root_seen.clone()));
    }
    mounts.extend(hidden(rules).map(|(path, is_folder)| match is_folder {
        true => ("--tmpfs", None, path),
        // No device can be opened through such a mount.
        false => ("--ro-bind", Some("/dev/null".into()), path),
    }));
    mounts.sort_by_key(|(_, _, to)| to.components().count());
    mounts
}
