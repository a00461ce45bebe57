//! The command lines and paths that one run of `init` puts into a host's settings.

use std::path::{Path, PathBuf};

use super::{Entry, InitError, Options, Plan};
use crate::Host;
use crate::settings::{HOOK_DEADLINE, Layout, default_home, secret_folder};

/// The hook's deadline, in seconds, when it runs a contract's checks itself.
const DEADLINE_WITH_CHECKS: u64 = 590;
/// How much longer the host waits, in seconds.
const MARGIN: u64 = 10;

pub(crate) struct Install<'a> {
    host: Host,
    pub options: Options,
    pub user_home: Option<&'a Path>,
    pub home: PathBuf,
    /// The home of an earlier `init`, whose deny rule this one replaces.
    pub earlier_home: Option<PathBuf>,
    /// For the hook and the server alike.
    flags: Vec<String>,
}

impl<'a> Install<'a> {
    pub fn new(
        host: Host,
        plan: &Plan,
        home: &Path,
        user_home: Option<&'a Path>,
        options: Options,
    ) -> Result<Self, InitError> {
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

        let hooks = &host.adapter().hooks;
        let settings = plan.read_json(hooks.file)?;
        let earlier =
            hooks.events.iter().find_map(|e| host.installed_hooks(&settings, e.name).pop());
        let earlier_home = earlier
            .and_then(|hook| hook.invocation.value_of("--home").map(PathBuf::from).or(default))
            .filter(|earlier| *earlier != home);
        Ok(Self { host, options, user_home, home, earlier_home, flags })
    }

    pub fn server_args(&self) -> Vec<&str> {
        ["mcp"].into_iter().chain(self.flags.iter().map(String::as_str)).collect()
    }

    /// An entry for each of the host's events.
    pub fn hooks(&self) -> Vec<Entry> {
        let hooks = &self.host.adapter().hooks;
        let mut args = format!("hook {}", self.host);
        for flag in &self.flags {
            // Only a NUL cannot be quoted, and `new` has refused control characters.
            args.extend([" ", &shlex::try_quote(flag).unwrap_or_default()]);
        }
        let mut deadline = HOOK_DEADLINE.as_secs();
        if self.options.allow_run {
            deadline = DEADLINE_WITH_CHECKS;
            args += &format!(" --timeout {deadline}s");
        }
        if hooks.layout == Layout::Grouped {
            args += " || exit 1";
        }
        let timeout = (deadline + MARGIN) * hooks.ticks_per_second;
        let entry = |event| Entry::Hook { host: self.host, event, args: args.clone(), timeout };
        hooks.events.iter().map(entry).collect()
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
        Some(format!("~/{}", path.strip_prefix(self.user_home?).ok()?.display()))
    }
}
