//! Gives a copy a Cargo `target` of its own, in which the dependencies are built already.
//!
//! Cargo goes by times, and names a crate's files the same in any checkout. With one `target` for two
//! trees, each would run what was built from the other.

use std::{
    collections::HashMap,
    env, fs, io,
    os::unix::fs::{MetadataExt, symlink},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use super::{Paths, file::copy_with_time};
use crate::change::{Change, extension};

/// Of no use to a build of other sources.
const LEFT_OUT: [&str; 6] = ["incremental", "doc", "tmp", "package", "nextest", "criterion"];

/// The compiler replaces these and never writes into them, so a link will do.
const LIBRARIES: [&str; 5] = ["rlib", "rmeta", "so", "dylib", "a"];

/// How much older than its last change a file's time may be, as a slow write leaves it.
const SLACK: Duration = Duration::from_secs(2);

pub(super) fn is_target(folder: &Path) -> bool {
    folder.join(".rustc_info.json").is_file()
        || folder.ends_with("target") && folder.with_file_name("Cargo.toml").is_file()
}

/// The `target` that the root's builds use, or else the main checkout's.
pub(super) fn usual_target(root: &Path, main: Option<&Path>) -> Option<PathBuf> {
    let named = env::var_os("CARGO_TARGET_DIR").map(|folder| root.join(folder));
    let usual = [Some(root), main].into_iter().flatten().map(|top| top.join("target"));
    let found = named.into_iter().chain(usual).find_map(|folder| folder.canonicalize().ok());
    found.filter(|_| root.join("Cargo.toml").is_file())
}

pub(super) fn variables(paths: &Paths) -> Vec<(&'static str, String)> {
    let is_shared =
        paths.root.join("Cargo.toml").is_file() || env::var_os("CARGO_TARGET_DIR").is_some();
    let own = paths.seen.join("target").to_str().map(String::from).filter(|_| is_shared);
    let set = |own: String| vec![("CARGO_TARGET_DIR", own.clone()), ("CARGO_BUILD_BUILD_DIR", own)];
    own.map(set).unwrap_or_default()
}

/// Whether Cargo could take a build of other sources for the root's: that of a checkout which shares
/// its `target`, or an earlier one, where a file has since been given an old time or its
/// program has been replaced.
pub(super) fn may_run_another_build(root: &Path, main: Option<&Path>, change: &Change) -> bool {
    if !root.join("Cargo.toml").is_file() {
        return false;
    }
    let is_set = |top: &Path| {
        let config =
            top.ancestors().map(|folder| fs::read_to_string(folder.join(".cargo/config.toml")));
        config.flatten().any(|text| text.contains("target-dir") || text.contains("build-dir"))
    };
    let named = env::var_os("CARGO_TARGET_DIR").map(|folder| root.join(folder));
    let target = receipt_access::resolve(&named.unwrap_or_else(|| root.join("target")));
    if main.is_some() && (!target.starts_with(root) || is_set(root)) {
        return true;
    }
    let Ok(first_build) = target.metadata().and_then(|found| found.created().or(found.modified()))
    else {
        return false;
    };
    if has_replaced_program(&target.join("debug")) {
        return true;
    }
    let sources = change.now.entries().iter().filter(|(path, _)| extension(path) == "rs");
    sources.flat_map(|(path, _)| change.root.absolute(path).metadata()).any(|file| {
        let written = SystemTime::UNIX_EPOCH + Duration::from_secs(file.ctime().unsigned_abs());
        written + Duration::from_secs(1) > first_build
            && file.modified().is_ok_and(|time| time + SLACK < written)
    })
}

/// Cargo notes that a program is built only after it has written it.
fn has_replaced_program(profile: &Path) -> bool {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let modified = |entry: fs::DirEntry| entry.metadata().and_then(|it| it.modified()).ok();
    let hash = |entry: &fs::DirEntry| Some(entry.file_name().to_str()?.rsplit_once('-')?.1.into());
    let programs = entries(profile.join("deps")).filter(|it| it.path().extension().is_none());
    let programs: HashMap<String, _> =
        programs.filter_map(|program| hash(&program).zip(modified(program))).collect();
    entries(profile.join(".fingerprint")).any(|notes| {
        let Some(written) = hash(&notes).and_then(|hash| programs.get(&hash)) else { return false };
        let done =
            entries(notes.path()).filter(|it| it.path().extension() == Some("json".as_ref()));
        done.filter_map(modified).max().is_some_and(|noted| *written > noted)
    })
}

/// Fills `to` with what the build of the dependencies left in `from`, each file with its time.
pub(super) fn seed(from: &Path, to: &Path, paths: &Paths) -> io::Result<()> {
    fs::create_dir_all(to)?;
    let holds_products =
        ["deps", "examples", "debug", "release"].iter().any(|name| from.ends_with(name));
    for entry in fs::read_dir(from)?.flatten() {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        let Ok(kind) = entry.file_type() else { continue };
        let has_ending = |endings: &[&str]| {
            from.extension().is_some_and(|it| endings.iter().any(|end| it == *end))
        };
        let done = match () {
            () if kind.is_dir()
                && LEFT_OUT.iter().any(|name| from.ends_with(name))
                && !is_in_build(&from) =>
            {
                Ok(())
            }
            () if kind.is_dir() => seed(&from, &to, paths),
            () if kind.is_symlink() => symlink(paths.original(&from), to),
            () if !kind.is_file() => Ok(()),
            () if !holds_products || is_in_build(&from) || has_ending(&["d"]) => {
                copy_with_time(&from, &to)
            }
            () if has_ending(&LIBRARIES)
                && from.parent().is_some_and(|it| it.ends_with("deps")) =>
            {
                symlink(paths.original(&from), to)
            }
            () => Ok(()),
        };
        // Another build may be removing files, and what is missing is built again.
        done.or_else(
            |error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) },
        )?;
    }
    Ok(())
}

/// Whether it is among a build script's own outputs, which may have any names.
fn is_in_build(path: &Path) -> bool {
    path.ancestors().any(|folder| {
        folder.ends_with("out") && folder.ancestors().nth(2).is_some_and(|it| it.ends_with("build"))
    })
}
