//! One look at one host's set-up: the checks so far, and ways to read what they need.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::check::Check;
use crate::file::Text;
use crate::settings::json::Document;
use crate::settings::{Profile, Surroundings, secret_folder, toml};

pub(crate) struct Examination<'a> {
    pub profile: &'static Profile,
    pub surroundings: &'a Surroundings<'a>,
    pub installed: bool,
    /// Every settings file that was read.
    pub(super) settings: Vec<Value>,
    pub checks: Vec<Check>,
}

impl<'a> Examination<'a> {
    pub fn new(profile: &'static Profile, surroundings: &'a Surroundings) -> Self {
        Self { profile, surroundings, installed: false, settings: Vec::new(), checks: Vec::new() }
    }

    pub fn pass(&mut self, name: &'static str, detail: impl Into<String>) {
        self.checks.push(Check::pass(name, detail));
    }

    pub fn warn(&mut self, name: &'static str, detail: impl Into<String>, hint: impl Into<String>) {
        self.checks.push(Check::warn(name, detail, hint));
    }

    pub fn fail(&mut self, name: &'static str, detail: impl Into<String>, hint: impl Into<String>) {
        self.checks.push(Check::fail(name, detail, hint));
    }

    /// A failure that running `init` mends.
    pub fn fail_for_init(&mut self, name: &'static str, detail: impl Into<String>) {
        self.fail(name, detail, format!("run `receipt init {}`", self.profile.host));
    }

    pub fn trust(&mut self, is_trusted: bool, step: &str) {
        if is_trusted {
            self.pass("trust", "the folder is trusted");
        } else {
            self.fail("trust", "the folder is not trusted", step);
        }
    }

    pub fn project(&self, name: &str) -> Option<PathBuf> {
        Some(self.surroundings.root.join(name))
    }

    pub fn secret(&self) -> PathBuf {
        secret_folder(self.surroundings.home)
    }

    /// A path from a settings file: from `~`, absolute, or from the root.
    pub fn locate(&self, path: &str) -> PathBuf {
        match (Path::new(path).strip_prefix("~"), self.surroundings.user_home) {
            (Ok(rest), Some(user_home)) => user_home.join(rest),
            _ => self.surroundings.root.join(path),
        }
    }

    /// Whether a grant on `path` reaches anything in `folder`. A glob is taken at its widest.
    pub fn reaches(&self, path: &str, folder: &Path) -> bool {
        let is_literal = |part: &&OsStr| !part.to_string_lossy().contains(['*', '?', '[', '{']);
        let granted: PathBuf = self.locate(path).iter().take_while(is_literal).collect();
        is_within(folder, &granted) || is_within(&granted, folder)
    }

    pub fn find_program(&self, program: &str) -> Option<PathBuf> {
        which::which_in(program, self.surroundings.variable("PATH"), self.surroundings.root).ok()
    }

    /// Null if the file is absent or, with a failed check, does not parse.
    pub fn json(&mut self, path: Option<PathBuf>) -> Value {
        let Profile { host, json, .. } = *self.profile;
        let mut fault = None;
        let value = self.read(path.as_deref(), |text| {
            let value = Document::parse(&text.content)?.value();
            fault = json.fault(&text);
            Ok(value)
        });
        if let (Some(path), Some(fault)) = (path, fault) {
            let detail = format!("{host} reads nothing in {path:?}, because it has {fault}");
            self.fail("settings", detail, "save it as plain JSON in UTF-8");
        }
        value
    }

    /// Null if the file is absent or, with a failed check, does not parse.
    pub fn toml(&mut self, path: Option<PathBuf>) -> Value {
        self.read(path.as_deref(), |text| match text.is_utf_16() {
            true => Err("it is not UTF-8".to_owned()),
            false => toml::value(&text.content),
        })
    }

    fn read(
        &mut self,
        path: Option<&Path>,
        parse: impl FnOnce(Text) -> Result<Value, String>,
    ) -> Value {
        let Some(path) = path else { return Value::Null };
        let text = Text::read(path).map_err(|error| error.to_string());
        let value =
            text.and_then(|text| text.map_or(Ok(Value::Null), parse)).unwrap_or_else(|fact| {
                self.fail("settings", format!("cannot use {path:?}: {fact}"), "mend that file");
                Value::Null
            });
        self.settings.push(value.clone());
        value
    }
}

/// Compares the two with links followed, though neither need exist yet.
pub(crate) fn is_within(path: &Path, folder: &Path) -> bool {
    resolved(path).starts_with(resolved(folder))
}

pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    resolved(a) == resolved(b)
}

fn resolved(path: &Path) -> PathBuf {
    let from = |base: &Path| Some(base.canonicalize().ok()?.join(path.strip_prefix(base).ok()?));
    path.ancestors().find_map(from).unwrap_or_else(|| path.to_owned())
}
