//! The command lines and paths that one run of `init` puts into a host's settings.

use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::error::InitError;
use super::handler::DEADLINE_WITH_CHECKS;
use super::plan::Plan;
use crate::settings::{Profile, Surroundings, default_home, secret_folder};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Say what would change, and write nothing.
    pub dry_run: bool,
    /// Take our entries out again.
    pub remove: bool,
    /// Approve no check.
    pub no_checks: bool,
    pub allow_run: bool,
    pub allow_fetch: bool,
}

pub(crate) struct Install<'a> {
    profile: &'static Profile,
    pub options: Options,
    pub surroundings: &'a Surroundings<'a>,
    pub home: PathBuf,
    /// The home of an earlier `init`, whose deny rule this one replaces.
    pub earlier_home: Option<PathBuf>,
    /// For the hook and the server alike.
    flags: Vec<String>,
}

impl<'a> Install<'a> {
    pub fn new(
        profile: &'static Profile,
        plan: &Plan,
        surroundings: &'a Surroundings<'a>,
        options: Options,
    ) -> Result<Self, InitError> {
        let Surroundings { home, user_home, .. } = *surroundings;
        let awkward = || InitError::AwkwardHome(home.to_owned());
        let home: PathBuf =
            std::path::absolute(home).map_err(|_| awkward())?.components().collect();
        // Hosts expand `$` in their settings, and read deny rules as globs.
        let is_plain = |text: &&str| !text.chars().any(|c| c.is_control() || "$*?[]{}".contains(c));
        let spelled = home.to_str().filter(is_plain).ok_or_else(awkward)?;

        let default = user_home.map(default_home);
        let mut flags = Vec::new();
        if default.as_ref() != Some(&home) {
            flags.extend(["--home".to_owned(), spelled.to_owned()]);
        }
        flags.extend(options.allow_run.then(|| "--allow-run".to_owned()));
        flags.extend(options.allow_fetch.then(|| "--allow-fetch".to_owned()));

        let settings = plan.read_json(profile.file)?;
        let earlier =
            profile.events.iter().find_map(|e| profile.installed_hooks(&settings, e.name).pop());
        let earlier_home = earlier
            .and_then(|hook| hook.invocation.value_of("--home").map(PathBuf::from).or(default))
            .filter(|earlier| *earlier != home);
        Ok(Self { profile, options, surroundings, home, earlier_home, flags })
    }

    pub fn server_args(&self) -> Vec<&str> {
        ["mcp"].into_iter().chain(self.flags.iter().map(String::as_str)).collect()
    }

    /// An entry for each of the host's events.
    pub fn hooks(&self) -> Vec<Entry> {
        // Only a NUL cannot be quoted, and `new` has refused control characters.
        let quoted = |flag: &String| shlex::try_quote(flag).unwrap_or_default().into_owned();
        let mut flags: Vec<_> = self.flags.iter().map(quoted).collect();
        if self.options.allow_run {
            flags.extend(["--timeout", DEADLINE_WITH_CHECKS].map(str::to_owned));
        }
        let entry = |event| Entry::Hook { profile: self.profile, event, flags: flags.clone() };
        self.profile.events.iter().map(entry).collect()
    }

    /// The entry for a deny rule that `rule` words, given the folder that holds the keys.
    pub fn deny_rule(&self, list: &'static [&str], rule: impl Fn(&Path) -> String) -> Entry {
        let for_home = |home: &PathBuf| rule(&secret_folder(home));
        Entry::Item {
            list,
            item: for_home(&self.home),
            replaces: self.earlier_home.as_ref().map(for_home),
        }
    }

    /// `path` from `~`, so that the settings suit everyone who shares the project.
    pub fn with_tilde(&self, path: &Path) -> Option<String> {
        Some(format!("~/{}", path.strip_prefix(self.surroundings.user_home?).ok()?.display()))
    }
}
