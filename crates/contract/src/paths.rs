//! The paths in a draft, put in their recorded form; and the files that its checks name.

use std::path::Path;

use receipt_access::{Globs, Root, resolve};
use receipt_base::{Failure, RootPath, escape};
use receipt_record::{Check, Terms};

use crate::{draft::BadContract, roles::Roles};

/// What to do with symlinked folders on the way. A walk follows none, and finds nothing behind one.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    Resolve,
    Keep,
}

pub fn tie_to_root(mut terms: Terms, root: &Root, links: Links) -> Result<Terms, BadContract> {
    let lists = [&mut terms.siblings, &mut terms.frozen, &mut terms.allow_new]
        .into_iter()
        .chain(&mut terms.may_change);
    for pattern in lists.chain(terms.absent.iter_mut().map(|absent| &mut absent.paths)).flatten() {
        let recorded = recorded(pattern, root, links)?;
        // `./*.py` means the top of the root alone, which `*.py` would not.
        let was_anchored = pattern.trim_end_matches('/').contains('/')
            && !recorded.contains('/')
            && Globs::is_wild(&recorded);
        *pattern = if was_anchored { format!("/{recorded}") } else { recorded };
    }
    for output in &mut terms.outputs {
        let is_folder = output.path.ends_with('/');
        output.path = recorded(&output.path, root, links)?;
        if is_folder || output.path == "." {
            output.path = format!("{}/**", output.path).trim_start_matches("./").into();
        }
        if output.files.is_some_and(|files| !files.admits(1)) && !Globs::is_wild(&output.path) {
            return Err(BadContract::new(
                format!("the output {} is one file", escape::name(&output.path)),
                "files = N goes with a glob, such as docs/*.md",
            ));
        }
    }
    for junit in terms.checks.iter_mut().filter_map(|check| check.junit.as_mut()) {
        *junit = RootPath::recorded(recorded(junit.as_str(), root, links)?);
    }
    for absent in terms.absent.iter_mut().filter(|absent| absent.paths.is_empty()) {
        absent.paths = terms.outputs.iter().map(|output| format!("/{}", output.path)).collect();
        if absent.paths.is_empty() {
            return Err(BadContract::new(
                "an [[absent]] has no paths, and there is no output to search",
                "add paths = [\"src\"]",
            ));
        }
    }
    Ok(terms)
}

fn recorded(pattern: &str, root: &Root, links: Links) -> Result<String, BadContract> {
    let refuse = |why: &str, hint: &str| {
        BadContract::new(format!("the path {} {why}", escape::quoted(pattern)), hint)
    };
    if pattern.contains('\\') {
        return Err(refuse("holds a backslash", "write paths with /"));
    }
    if pattern.trim().is_empty() || pattern.starts_with(['!', '~']) {
        return Err(refuse(
            "is empty, or starts with ! or ~",
            "write each path or glob from the root; none can be negated",
        ));
    }
    let parts: Vec<&str> = pattern.trim().trim_end_matches('/').split('/').collect();
    let (fixed, wild) =
        parts.split_at(parts.iter().position(|part| Globs::is_wild(part)).unwrap_or(parts.len()));
    let outside =
        || refuse("is outside the root", "write it from the root, or dispatch with another --root");
    let typed = root
        .locate_from_root(Path::new(&fixed.join("/")))
        .filter(|_| !wild.contains(&".."))
        .ok_or_else(outside)?;
    let absolute = root.absolute(&typed);
    let real = match (absolute.parent(), absolute.file_name()) {
        _ if links == Links::Keep => absolute.clone(),
        (Some(folder), Some(name)) if !absolute.is_dir() => resolve(folder).join(name),
        _ => resolve(&absolute),
    };
    let base =
        real.strip_prefix(root.path()).map(RootPath::from_relative).map_err(|_| outside())?;
    let parts = [base.as_str()]
        .into_iter()
        .filter(|_| !base.is_root() || wild.is_empty())
        .chain(wild.iter().copied());
    Ok(parts.collect::<Vec<_>>().join("/"))
}

/// The files that the commands of `checks` name, and that the worker has not been told to change.
pub fn named_by_checks(
    terms: &Terms,
    checks: &[Check],
    root: &Root,
) -> Result<Vec<RootPath>, Failure> {
    let roles = Roles::new(terms)?;
    // A name may stand inside a word: in `sh -c` text, after `--config=`, or before pytest's `::`.
    let is_break = |c: char| c.is_whitespace() || "=:;&|<>()'\"".contains(c);
    let words = checks.iter().flat_map(|check| &check.argv);
    let named = words
        .flat_map(|word| word.split(is_break).chain([word.as_str()]))
        .filter_map(|word| root.locate_from_root(word.as_ref()));
    let is_report =
        |path: &RootPath| terms.checks.iter().any(|check| check.junit.as_ref() == Some(path));
    let mut pinned = Vec::new();
    for path in named.filter(|path| root.is_file(path)) {
        // Through a symlink, both the link and its target decide what runs.
        let target = root.locate_from_root(&resolve(&root.absolute(&path)));
        let both: Vec<RootPath> = [path].into_iter().chain(target).collect();
        if !both
            .iter()
            .any(|path| roles.is_output(path) || roles.may_change(path) || is_report(path))
        {
            pinned.extend(both);
        }
    }
    pinned.sort();
    pinned.dedup();
    Ok(pinned)
}
