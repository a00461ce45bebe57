//! Confinement by Landlock, which needs nothing installed, and by seccomp for the network.
//!
//! Landlock only grants. To guard a folder, it grants what lies beside each folder above it, so
//! nothing new can be made directly in those. Neither it nor seccomp can tell loopback from the
//! network, so a strictly confined program has neither.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::{fs, io, thread};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetStatus, Scope,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::Rules;

/// The first version that guards against truncation: Linux 6.2.
const VERSION: ABI = ABI::V3;

/// What a strictly confined program may write in `/dev`.
const DEVICES: [&str; 7] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"];

pub(super) fn works() -> bool {
    let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    required.handle_access(AccessFs::from_all(VERSION)).and_then(Ruleset::create).is_ok()
}

pub(super) fn can_be_strict() -> bool {
    matches!(thread::spawn(leave_the_network).join(), Ok(Ok(())))
}

/// Both kinds of rule bind only the thread that takes them on, and what it starts.
pub(super) fn spawn(rules: &Rules, command: &mut Command) -> io::Result<Child> {
    thread::scope(|scope| {
        let confined = thread::Builder::new().spawn_scoped(scope, || {
            restrict(rules)?;
            if rules.strict {
                leave_the_network()?;
            }
            command.spawn()
        })?;
        confined.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn restrict(rules: &Rules) -> io::Result<()> {
    let read = AccessFs::ReadFile | AccessFs::Execute;
    let write = AccessFs::from_write(VERSION);
    let hidden: Vec<&PathBuf> = rules.hidden.iter().collect();
    let mut grants = vec![(PathBuf::from("/"), BitFlags::from(AccessFs::ReadDir))];
    grant_around(Path::new("/"), read, &hidden, &mut grants);
    let open: &[&str] = if rules.strict { &DEVICES } else { &["/"] };
    for folder in open.iter().map(Path::new).chain(rules.writable.iter().map(PathBuf::as_path)) {
        let inside: Vec<_> = rules.guarded().filter(|path| path.starts_with(folder)).collect();
        grant_around(folder, write | read, &inside, &mut grants);
    }

    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(VERSION));
    if rules.strict {
        ruleset = ruleset.and_then(|set| set.scope(Scope::AbstractUnixSocket | Scope::Signal));
    }
    let mut ruleset = ruleset.and_then(Ruleset::create).map_err(io::Error::other)?;
    for (path, rights) in grants {
        // What has gone since it was listed needs no rule.
        let Ok(opened) = PathFd::new(&path) else { continue };
        let rights = if path.is_dir() { rights } else { rights & AccessFs::from_file(VERSION) };
        ruleset = ruleset.add_rule(PathBeneath::new(opened, rights)).map_err(io::Error::other)?;
    }
    match ruleset.restrict_self().map_err(io::Error::other)?.ruleset {
        RulesetStatus::NotEnforced => Err(io::Error::other("Landlock did not take effect")),
        _ => Ok(()),
    }
}

/// Grants `rights` to all at and below `path`, except for what is `guarded`.
fn grant_around(
    path: &Path,
    rights: BitFlags<AccessFs>,
    guarded: &[&PathBuf],
    grants: &mut Vec<(PathBuf, BitFlags<AccessFs>)>,
) {
    if !guarded.iter().any(|guarded| guarded.starts_with(path)) {
        grants.push((path.into(), rights));
    } else if !guarded.iter().any(|guarded| *guarded == path) {
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        // A rule on a symlink would go to its target, which may be a guarded folder.
        for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        {
            grant_around(&entry.path(), rights, guarded, grants);
        }
    }
}

fn leave_the_network() -> io::Result<()> {
    let filter = network_filter().map_err(io::Error::other)?;
    seccompiler::apply_filter(&filter).map_err(io::Error::other)
}

/// Refuses each socket that could lead off the machine, and `io_uring`, which could open one.
fn network_filter() -> Result<BpfProgram, seccompiler::BackendError> {
    let is_not = |family: i32| {
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, family as u64)
    };
    let is_remote = SeccompRule::new(vec![is_not(libc::AF_UNIX)?, is_not(libc::AF_NETLINK)?])?;
    let refused = [(libc::SYS_socket, vec![is_remote]), (libc::SYS_io_uring_setup, Vec::new())];
    let refusal = SeccompAction::Errno(libc::ENETUNREACH as u32);
    let processor = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(BTreeMap::from(refused), SeccompAction::Allow, refusal, processor)?
        .try_into()
}
