//! Where to look for a project's transcripts.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use receipt_base::{input, json_lines::JsonLines};
use serde_json::Value;

use crate::limits::LINE;

/// The folder of a session is among the first things that a host writes.
const OPENING_LINES: usize = 50;

pub struct Places<'a> {
    /// The project's root, absolute.
    pub project: &'a Path,
    /// The user's home folder.
    pub home: &'a Path,
    /// Looks up a variable by which a host's folder can be moved.
    pub variable: &'a dyn Fn(&str) -> Option<PathBuf>,
}

impl Places<'_> {
    pub(crate) fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        (self.variable)(variable).unwrap_or_else(|| self.home.join(usual))
    }

    /// The project's path as hosts spell it in a folder's name.
    pub(crate) fn slug(&self) -> String {
        let project = self.project.to_string_lossy();
        let units = project.encode_utf16().map(|unit| char::from_u32(unit.into()));
        units.map(|unit| unit.filter(char::is_ascii_alphanumeric).unwrap_or('-')).collect()
    }

    /// Whether the session at `path` began in the project, by the first text at `pointer`.
    pub(crate) fn began_here(&self, path: &Path, pointer: &str) -> bool {
        let Ok(file) = input::open(path) else { return false };
        let mut lines = JsonLines::new(BufReader::new(file), LINE);
        for _ in 0..OPENING_LINES {
            let Ok(Some(line)) = lines.next_line() else { break };
            let entry: Value = line.parse().unwrap_or_default();
            if let Some(folder) = entry.pointer(pointer).and_then(Value::as_str) {
                return Path::new(folder).starts_with(self.project);
            }
        }
        false
    }
}

/// What is in `folder`, by name; nothing if it cannot be listed.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listed.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
