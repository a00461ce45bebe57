//! What "git-ignored" means: the tree's own `.gitignore` files, and the caches of common tools.
//! Global and per-checkout rules do not count, so that every checkout agrees, unless a walk is given them.

use std::{collections::BTreeMap, sync::Arc};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use receipt_base::RootPath;

/// The text of each `.gitignore`, by the folder that holds it.
pub type IgnoreFiles = BTreeMap<RootPath, String>;

/// Part of `receiptTreeV1`: a receipt's tree is walked again with this same list.
const TOOL_CACHES: [&str; 14] = [
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    ".coverage",
    ".nyc_output",
    ".eslintcache",
    ".vite",
    ".DS_Store",
    "node_modules",
    ".venv",
];

/// `in_crate`: a `Cargo.toml` lies beside it. Anywhere else, `target` is a name like any other.
pub fn is_tool_cache(path: &RootPath, in_crate: bool) -> bool {
    let name = path.file_name();
    TOOL_CACHES.contains(&name) || in_crate && name == "target"
}

/// The rules in force in one folder: its own, then those of each folder above.
#[derive(Clone, Default)]
pub struct Rules(Option<Arc<Layer>>);

struct Layer {
    folder: RootPath,
    own: Gitignore,
    above: Rules,
}

impl Rules {
    pub fn with(&self, folder: &RootPath, text: &str) -> Self {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for line in text.lines() {
            // Git passes over a pattern that it cannot read.
            let _ = builder.add_line(None, &with_plain_braces(line));
        }
        let own = builder.build().unwrap_or_else(|_| Gitignore::empty());
        Self(Some(Arc::new(Layer { folder: folder.clone(), own, above: self.clone() })))
    }

    pub fn ignore(&self, path: &RootPath, is_folder: bool) -> bool {
        let layers = std::iter::successors(self.0.as_deref(), |layer| layer.above.0.as_deref());
        let mut verdicts = layers.map(|layer| {
            let skip = if layer.folder.is_root() { 0 } else { layer.folder.as_str().len() + 1 };
            layer.own.matched(path.as_str().get(skip..).unwrap_or_default(), is_folder)
        });
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// `ignore` reads `{a,b}` as a choice and git does not, so it would hide files that git shows.
fn with_plain_braces(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut is_escaped = false;
    for c in line.chars() {
        if matches!(c, '{' | '}') && !is_escaped {
            plain.push('\\');
        }
        plain.push(c);
        is_escaped = c == '\\' && !is_escaped;
    }
    plain
}
