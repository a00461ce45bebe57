//! The checks on our hooks and our server that are the same in every host.

use std::path::PathBuf;

use receipt_base::parse_duration;
use regex::Regex;
use serde_json::Value;

use super::examination::{Examination, is_same};
use crate::settings::{Event, Flags, HOOK_DEADLINE, Invocation, Layout, NAME, default_home};

impl Examination<'_> {
    /// `settings` is the file that holds the hooks, and `server` the entry under our name.
    pub fn hooks_and_server(&mut self, settings: &Value, server: &Value) {
        let mut commands = Vec::new();
        for event in self.profile.events {
            commands.extend(self.hook(settings, event));
        }
        match Invocation::of_server(server).filter(|run| run.args.iter().any(|arg| arg == "mcp")) {
            Some(invocation) => {
                match Flags::of(&["mcp"], &invocation.args).stray {
                    Some(word) => self.fail_for_init(
                        "server",
                        format!("{word:?} keeps the MCP server from starting"),
                    ),
                    None => self.pass("server", "the MCP server is listed"),
                }
                commands.push(invocation);
            }
            None => self.fail_for_init("server", "no MCP server runs `receipt mcp`"),
        }
        self.installed = !commands.is_empty();
        self.programs(&commands);
        self.homes(&commands);
    }

    fn hook(&mut self, settings: &Value, event: &Event) -> Option<Invocation> {
        let hooks = self.profile;
        let name = event.name;
        let mut found = self.profile.installed_hooks(settings, name);
        let Some(hook) = found.pop() else {
            let detail = format!("{} has no {name} hook for `receipt`", hooks.file);
            self.fail_for_init("hook", detail);
            return None;
        };
        let checks_before = self.checks.len();
        if !found.is_empty() {
            self.fail_for_init(
                "hook",
                format!("{name} has the hook twice, so attempts count twice"),
            );
        }
        if let Some(tool) = event.tools.iter().find(|tool| !matches(&hook.group["matcher"], tool)) {
            let hint = format!("set its matcher to ^({})$", event.tools.join("|"));
            self.fail("hook", format!("the {name} hook does not run for {tool}"), hint);
        }
        // No host matches anything on a top-level stop. "-" stands for a type of agent not named.
        if name == "SessionStart" && !matches(&hook.group["matcher"], "startup") {
            let detail = format!("the {name} hook has a matcher, so no baseline is noted");
            self.fail("hook", detail, "take `matcher` off it");
        }
        if name.eq_ignore_ascii_case("SubagentStop") && !matches(&hook.group["matcher"], "-") {
            let detail = format!("the {name} hook has a matcher, so other subagents go unchecked");
            self.fail("hook", detail, "take `matcher` off it");
        }
        if let Some(word) =
            Flags::of(&["hook", self.profile.host.name()], &hook.invocation.args).stray
        {
            let detail =
                format!("{word:?} keeps the {name} hook from judging, or the host from hearing it");
            self.fail_for_init("hook", detail);
        }
        if hook.invocation.args.iter().any(|word| word == "--plugin") {
            let detail = format!("--plugin makes the project's {name} hook stand aside for itself");
            self.fail_for_init("hook", detail);
        }
        if hook.is_wrapped {
            let detail =
                format!("the {name} hook is part of a command of yours, which `init` leaves alone");
            self.warn(
                "hook",
                detail,
                "see that it gets the host's input, and that nothing else prints",
            );
        }
        if hook.handler["async"] == true {
            let detail = format!("the {name} hook runs in the background, so it cannot block");
            self.fail("hook", detail, "take `async` off it");
        }
        let words = hook.handler["command"].as_str().and_then(shlex::split).unwrap_or_default();
        let ending = ["||", "exit", "1"].map(str::to_owned);
        if hooks.layout == Layout::Grouped && !words.ends_with(&ending) {
            let detail = format!(
                "the {name} hook does not end in `|| exit 1`, so bad usage or a missing program \
                 can block an agent for ever"
            );
            self.fail_for_init("hook-exit", detail);
        }

        let ticks = hook.handler["timeout"].as_f64();
        let waits =
            ticks.map_or(hooks.default_timeout as f64, |t| t / hooks.ticks_per_second as f64);
        let given =
            hook.invocation.value_of("--timeout").and_then(|time| parse_duration(time).ok());
        let needs = given.unwrap_or(HOOK_DEADLINE).as_secs_f64();
        if waits <= needs {
            let unit = if hooks.ticks_per_second == 1 { "seconds" } else { "milliseconds" };
            let detail = format!(
                "the host cuts the {name} hook off after {waits} s (`timeout` is in {unit}) and \
                 lets the agent go, but the hook may take {needs} s"
            );
            self.fail_for_init("hook-timeout", detail);
        }
        if self.checks.len() == checks_before {
            self.pass("hook", format!("{name} runs `receipt hook {}`", self.profile.host));
        }
        Some(hook.invocation)
    }

    /// With no `commands`, it looks for the program by its name.
    pub fn programs(&mut self, commands: &[Invocation]) {
        let mut programs: Vec<_> =
            commands.iter().map(|command| command.program.as_str()).collect();
        programs.extend(commands.is_empty().then_some(NAME));
        programs.sort_unstable();
        programs.dedup();
        for program in programs {
            match self.find_program(&self.expand(program)) {
                Some(path) => self.pass("program", format!("the host will run {path:?}")),
                None if program.contains('$') => self.warn(
                    "program",
                    format!("{program:?} has a variable in it, and was not looked for"),
                    "make sure that it names the program",
                ),
                None => self.fail(
                    "program",
                    format!("{program:?} is not on PATH, so no stop is checked"),
                    "put `receipt` in a folder on the PATH that the host is started with",
                ),
            }
        }
    }

    fn expand(&self, program: &str) -> String {
        let is_from_home = program.starts_with("~/");
        if is_from_home { self.locate(program).display().to_string() } else { program.to_owned() }
    }

    fn homes(&mut self, commands: &[Invocation]) {
        let home = self.surroundings.home;
        let inherited = (self.surroundings.variable("RECEIPT_HOME").map(PathBuf::from))
            .or_else(|| {
                Some(PathBuf::from(self.surroundings.variable("XDG_DATA_HOME")?).join(NAME))
            })
            .or_else(|| self.surroundings.user_home.map(default_home));
        let other = commands
            .iter()
            .filter_map(|run| run.value_of("--home").map(|h| self.locate(h)).or(inherited.clone()))
            .find(|used| !is_same(used, home));
        if let Some(other) = other {
            let detail = format!("a hook or the server uses the home {other:?}, not {home:?}");
            self.fail_for_init("home", detail);
        }
    }
}

fn matches(matcher: &Value, tool: &str) -> bool {
    match matcher.as_str() {
        None | Some("" | "*") => true,
        Some(pattern) => Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(tool)),
    }
}
