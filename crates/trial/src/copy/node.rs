//! Lends a `node_modules`, so that its links to the workspace's own packages lead into the copy.

use std::{fs, io, os::unix::fs::symlink, path::Path};

use super::Paths;

/// Tools write these, and would find results of the original's code in them.
const CACHES: [&str; 6] = [".cache", ".vite", ".vite-temp", ".vitest", ".tmp", ".mf"];

/// Makes `to` a real folder with a link for each package in `from`.
pub(super) fn lend(from: &Path, to: &Path, paths: &Paths) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let name = entry.file_name();
        let (from, to, name) = (entry.path(), to.join(&name), name.to_string_lossy());
        if CACHES.contains(&&*name) || to.symlink_metadata().is_ok() {
            continue;
        }
        if let Ok(target) = from.read_link() {
            // A link among the packages leads to the copy's link, which is right in its turn.
            let named = lexical(&from.with_file_name("").join(target));
            symlink(paths.own(&named).unwrap_or(named), to)?;
        } else if (name.starts_with('@') || name == ".bin") && from.is_dir() {
            lend(&from, &to, paths)?;
        } else {
            symlink(paths.original(&from), to)?;
        }
    }
    Ok(())
}

/// `path` without its `..`, and with no link followed.
fn lexical(path: &Path) -> std::path::PathBuf {
    path.iter().fold(std::path::PathBuf::new(), |mut plain, part| {
        if part != ".." || !plain.pop() {
            plain.push(part)
        }
        plain
    })
}
