//! The edits of one `init`, held in memory until all of them are known to work.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use tempfile::NamedTempFile;

use super::entry::Entry;
use super::error::InitError;
use crate::file::Text;
use crate::settings::json::Document;
use crate::settings::{Profile, toml};

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// Relative to the root.
    pub path: &'static str,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Created,
    Updated,
    Deleted,
}

pub(crate) struct Plan {
    root: PathBuf,
    remove: bool,
    edits: Vec<Edit>,
    /// A step for each file that the host will not read as the user has saved it.
    pub repairs: Vec<String>,
}

struct Edit {
    name: &'static str,
    /// With links followed, so that a link inside the root stays a link.
    target: PathBuf,
    action: Action,
    text: Text,
}

impl Plan {
    pub fn new(root: &Path, remove: bool) -> Result<Self, InitError> {
        let unreadable = |source| InitError::Unreadable { path: root.to_owned(), source };
        let root = root.canonicalize().map_err(unreadable)?;
        Ok(Self { root, remove, edits: Vec::new(), repairs: Vec::new() })
    }

    pub fn read_json(&self, name: &str) -> Result<Value, InitError> {
        let text = self.read(name)?.1.unwrap_or_default();
        Ok(Document::parse(&text.content).map_err(|fact| self.unusable(name, fact))?.value())
    }

    /// Plans to put `entries` into the JSON file `name` or, under `--remove`, to take them out.
    pub fn json(
        &mut self,
        profile: &Profile,
        name: &'static str,
        entries: &[Entry],
    ) -> Result<(), InitError> {
        let (host, remove) = (profile.host, self.remove);
        let saved = self.read(name)?.1.filter(|_| !remove);
        if let Some(fault) = saved.and_then(|text| profile.json.fault(&text)) {
            self.repairs.push(format!(
                "save {name} as plain JSON in UTF-8: it has {fault}, so {host} reads nothing in it"
            ));
        }
        self.edit(name, |text| {
            let mut document = Document::parse(text)?;
            let before = document.text();
            if remove {
                entries.iter().rev().try_for_each(|entry| entry.remove(&document))?;
            } else {
                entries.iter().try_for_each(|entry| entry.add(&mut document))?;
            }
            let after = document.text();
            Ok(if after == before {
                (text.to_owned(), false)
            } else {
                (after, document.is_blank())
            })
        })
    }

    /// Plans a change to the TOML file `name`, given its settings as data and as an editable table.
    pub fn toml(
        &mut self,
        name: &'static str,
        change: impl FnOnce(&Value, &mut toml_edit::Table) -> Result<(), String>,
    ) -> Result<(), InitError> {
        self.edit(name, |text| {
            let settings = toml::value(text)?;
            let edited = toml::edit(text, |table| change(&settings, table))?;
            let is_blank = edited.trim().is_empty();
            Ok((edited, is_blank))
        })
    }

    /// Plans to write `name`, which is not there yet.
    pub fn create(&mut self, name: &'static str, text: &str) -> Result<(), InitError> {
        self.edit(name, |_| Ok((text.to_owned(), false)))
    }

    /// `change` gives the new text, and whether that holds nothing worth a file.
    fn edit(
        &mut self,
        name: &'static str,
        change: impl FnOnce(&str) -> Result<(String, bool), String>,
    ) -> Result<(), InitError> {
        let (target, old) = self.read(name)?;
        let existed = old.is_some();
        let old = old.unwrap_or_default();
        let (content, is_blank) = change(&old.content).map_err(|fact| self.unusable(name, fact))?;
        if content == old.content {
            return Ok(());
        }
        if let Some(other) = self.edits.iter().find(|edit| edit.target == target) {
            return Err(self.unusable(name, format!("it is the same file as {}", other.name)));
        }
        let action = match (existed, is_blank && !self.root.join(name).is_symlink()) {
            (false, _) => Action::Created,
            (true, false) => Action::Updated,
            (true, true) => Action::Deleted,
        };
        self.edits.push(Edit { name, target, action, text: Text { content, ..old } });
        Ok(())
    }

    fn read(&self, name: &str) -> Result<(PathBuf, Option<Text>), InitError> {
        let path = self.root.join(name);
        let mut target = self.root.clone();
        for part in Path::new(name) {
            target.push(part);
            if target.is_symlink() {
                let inside = target.canonicalize().ok().filter(|to| to.starts_with(&self.root));
                target = inside.ok_or_else(|| InitError::OutsideRoot { path: path.clone() })?;
            }
        }
        let text = Text::read(&target).map_err(|source| InitError::Unreadable { path, source })?;
        Ok((target, text))
    }

    fn unusable(&self, name: &str, fact: String) -> InitError {
        InitError::Unusable { path: self.root.join(name), fact }
    }

    pub fn changes(&self) -> Vec<Change> {
        self.edits.iter().map(|edit| Change { path: edit.name, action: edit.action }).collect()
    }

    /// Writes every new text beside its file before it renames any, so that a full disk or a
    /// read-only folder leaves the settings as they were.
    pub fn carry_out(self) -> Result<(), InitError> {
        let failed =
            |edit: &Edit, source| InitError::Unwritable { path: edit.target.clone(), source };
        let staged =
            self.edits.iter().map(|edit| edit.stage().map_err(|error| failed(edit, error)));
        for (edit, staged) in self.edits.iter().zip(staged.collect::<Result<Vec<_>, _>>()?) {
            match staged {
                Some(file) => file.persist(&edit.target).map(drop).map_err(|error| error.error),
                None => fs::remove_file(&edit.target),
            }
            .map_err(|error| failed(edit, error))?;
        }
        for edit in self.edits.iter().filter(|edit| edit.action == Action::Deleted) {
            if let Some((folder, _)) = edit.name.rsplit_once('/') {
                // This fails, rightly, for a link or a folder that holds anything else.
                let _ = fs::remove_dir(self.root.join(folder));
            }
        }
        Ok(())
    }
}

impl Edit {
    fn stage(&self) -> io::Result<Option<NamedTempFile>> {
        if self.action == Action::Deleted {
            return Ok(None);
        }
        let folder = self.target.parent().unwrap_or(&self.target);
        fs::create_dir_all(folder)?;
        // Unlike a temporary file's, a new settings file's mode is the umask's.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if self.action == Action::Updated {
            file.as_file().set_permissions(fs::metadata(&self.target)?.permissions())?;
        }
        file.write_all(&self.text.to_bytes())?;
        file.as_file().sync_all()?;
        Ok(Some(file))
    }
}
