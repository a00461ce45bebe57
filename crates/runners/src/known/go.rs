//! `go test`. It prints no totals, so its tests are counted one by one, subtests too.

use std::{collections::BTreeMap, mem};

use serde::Deserialize;

use super::knowledge::{Known, files_of, listener, verb};
use crate::{
    call::{Call, Options},
    ledger::{Ledger, Listener, extend_excerpt},
    report::{Counts, Outcome, Progress, Runner},
    setup::Preparing,
    text::literal_pattern,
};

/// The most tests whose log is kept while they run.
const MAX_LOGS: usize = 32;

pub(super) const OPTIONS: Options = Options {
    idle: "-c -n -list",
    pick_tests: "-run --run -skip --skip -test.run -test.skip",
    bail: "-failfast",
    valued: "-run --run -skip --skip -test.run -test.skip -list -count -timeout -tags -p -parallel \
        -cpu -bench -benchtime -coverprofile -covermode -coverpkg -o -exec -ldflags -gcflags -mod \
        -shuffle -vet -fuzz -fuzztime -C -cpuprofile -memprofile -format --format -f --junitfile \
        --jsonfile --packages",
    plain: "*",
    ..Options::NONE
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("go test"),
    recognises: |command| verb(command, "go", "test"),
    options: OPTIONS,
    listener: listener::<Go>,
    prepare,
    is_chatter: |line| {
        let text = line.trim_start();
        ["=== RUN ", "=== PAUSE ", "=== CONT ", "--- PASS: "].iter().any(|it| text.starts_with(it))
    },
    again,
    test_files: "*_test.go",
    settings: "go.work",
    usual: |project| project.has("go.mod").then(|| "go test ./...".into()),
    ..Known::NOTHING
};

fn prepare(preparing: &mut Preparing, call: Option<&Call>) {
    let flags = user_flags(preparing);
    // Go would replay a pass though a program that the test starts has changed.
    let count = if flags.contains("-count") { None } else { Some("-count=1") };
    let asked = call.is_some_and(|call| call.has("-v --v -test.v -json"));
    if !asked {
        preparing.made_verbose();
    }
    // The command's own flags come later, and so win. `-C` has to come first.
    let options: Vec<_> = (!asked).then_some("-v").into_iter().chain(count).collect();
    if call.is_some_and(|call| !call.has("-C")) && preparing.prepend(&options) {
        preparing.setup.go_is_verbose = !asked
            || call.is_some_and(|call| call.given("-v --v -test.v").any(|it| it.value.is_none()));
        return;
    }
    let makefile = (preparing.around.read)("Makefile").unwrap_or_default();
    // A recipe that hands `$(GOFLAGS)` to `go build` must get no flag that only `go test` knows.
    let own = match (makefile.contains("GOFLAGS"), count) {
        (true, _) => "-v",
        (false, None) => "-test.v",
        (false, Some(_)) => "-test.v -count=1",
    };
    preparing.setup.env.insert("GOFLAGS", format!("{own} {flags}").trim_end().into());
    preparing.setup.go_is_verbose = preparing.setup.argv.first().is_some_and(|it| it == "make")
        && makefile.contains("go test")
        && !["GOFLAGS", "docker", "podman", "gotestsum", "|"]
            .iter()
            .any(|it| makefile.contains(it));
}

/// `GOFLAGS` as Go would have read it: the variable hides what `go env -w` has stored.
fn user_flags(preparing: &Preparing) -> String {
    let set = |name| Some(preparing.variable(name)).filter(|value| !value.is_empty());
    let stored = || {
        let home = preparing.variable("HOME");
        let config = set("XDG_CONFIG_HOME").unwrap_or_else(|| format!("{home}/.config"));
        let usual =
            [config, format!("{home}/Library/Application Support")].map(|it| it + "/go/env");
        let text =
            set("GOENV").into_iter().chain(usual).find_map(|it| (preparing.around.read)(&it))?;
        text.lines().find_map(|line| line.strip_prefix("GOFLAGS=")).map(String::from)
    };
    set("GOFLAGS").or_else(stored).unwrap_or_default()
}

fn again(call: &Call, tests: &[&str]) -> Option<Vec<String>> {
    let top =
        |test: &&str| Some(literal_pattern(test.split_once("::")?.1.split(['/', ' ']).next()?));
    let pattern = format!("^({})$", tests.iter().map(top).collect::<Option<Vec<_>>>()?.join("|"));
    let packages = files_of(tests).filter(|it| !it.contains(&"command-line-arguments"))?;
    let words = ["-run", &pattern].into_iter().chain(packages);
    (!call.has("-args -run")).then(|| call.with_operands(words))
}

/// What one package has printed so far.
#[derive(Default)]
struct Package {
    counts: Counts,
    /// Tests that have started and not ended.
    running: u64,
    is_verbose: bool,
    /// A test has ended that was not seen to start: the output is not verbose, or it is cut.
    has_gaps: bool,
    /// Its program has printed its last word, `PASS` or `FAIL`.
    has_ended: bool,
    /// The test whose log the next lines are.
    current: String,
    logs: BTreeMap<String, String>,
    has_panicked: bool,
}

#[derive(Default)]
struct Go {
    package: Package,
    was_verbose: bool,
    /// The package that the compiler's next lines are about.
    compiled: String,
    /// `-json` mixes the packages, so all of them are read as one run.
    events: Counts,
    open_packages: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    package: String,
    test: Option<String>,
    output: Option<String>,
}

impl Listener for Go {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let package = &mut self.package;
        if let Some((step, name)) = line.strip_prefix("=== ").and_then(|it| it.split_once("  ")) {
            if step == "RUN" {
                ledger.opened();
                (package.is_verbose, self.was_verbose) = (true, true);
                package.running += 1;
            }
            name.trim_start().clone_into(&mut package.current);
        } else if let Some((name, outcome)) = result(line) {
            package.has_gaps |= package.running == 0;
            package.running = package.running.saturating_sub(1);
            package.counts.count(outcome);
            let run = ledger.opened();
            run.add(name, outcome);
            package.logs.remove(name).unwrap_or_default().lines().for_each(|line| run.quote(line));
            package.current.clear();
        } else if let Some((verdict, name, rest)) = verdict(line) {
            self.end_package(verdict, name, rest, ledger);
        } else if line.starts_with("{\"Time\":") || line.starts_with("{\"Action\":") {
            serde_json::from_str(line).into_iter().for_each(|event| self.read_event(event, ledger));
        } else if let Some(name) = line.strip_prefix("# ") {
            let name = name.split(' ').next().unwrap_or(name).trim_matches(['[', ']']);
            name.trim_end_matches("_test").clone_into(&mut self.compiled);
        } else if !self.compiled.is_empty() && !line.starts_with(' ') && line.contains(".go:") {
            ledger.remark(&self.compiled, line);
        } else if line == "PASS" || line == "FAIL" {
            package.has_ended = ledger.is_open() || line == "PASS";
        } else if ledger.is_open() && (line.starts_with("    ") || line.starts_with("panic: ")) {
            package.has_panicked |= line.starts_with("panic: ");
            match package.current.is_empty() {
                true => ledger.run().quote(line),
                false => package.log(&package.current.clone(), line),
            }
        }
    }
}

impl Package {
    fn log(&mut self, test: &str, line: &str) {
        if self.logs.len() < MAX_LOGS || self.logs.contains_key(test) {
            extend_excerpt(self.logs.entry(test.into()).or_default(), line);
        }
    }
}

impl Go {
    fn end_package(&mut self, verdict: &str, name: &str, rest: &str, ledger: &mut Ledger) {
        let mut package = mem::take(&mut self.package);
        let ran_nothing =
            verdict == "?" || rest.starts_with('[') || rest.ends_with("[no tests to run]");
        let is_counted =
            package.is_verbose || self.was_verbose || ledger.go_is_verbose || ran_nothing;
        let run = ledger.run();
        let has_failed = verdict == "FAIL";
        let was_cut = match has_failed {
            true => !package.has_ended || package.has_panicked,
            false => !package.has_ended && package.running > 0,
        };
        if has_failed && !package.current.is_empty() && package.running > 0 {
            package.counts.failed += 1;
            run.add(&package.current, Outcome::Failed);
            package
                .logs
                .get(&package.current)
                .into_iter()
                .for_each(|log| log.lines().for_each(|it| run.quote(it)));
        }
        let tests = mem::take(&mut run.report.tests).into_iter();
        run.report.tests = tests.map(|(test, it)| (format!("{name}::{test}"), it)).collect();
        if has_failed && package.counts.failed == 0 {
            package.counts.failed = 1;
            run.add(name, Outcome::Failed);
            run.quote(rest.strip_prefix('[').map_or("", |why| why.trim_end_matches(']')));
        }
        // Its `TestMain` has left before any test, as some do where a database is missing.
        let has_left = !has_failed && !ran_nothing && !package.has_ended && !package.is_verbose;
        if has_left && is_counted {
            package.counts.skipped = 1;
            run.add(name, Outcome::Skipped);
        }
        if was_cut {
            run.report.progress = if has_failed { Progress::Partial } else { Progress::BrokenOff };
        }
        run.report.filtered = rest.ends_with("[no tests to run]");
        ledger.close(0, (is_counted && !package.has_gaps).then_some(package.counts));
    }

    fn read_event(&mut self, event: Event, ledger: &mut Ledger) {
        let outcome = outcome(&event.action.to_ascii_uppercase());
        let run = ledger.opened();
        let Some(test) = event.test else {
            self.open_packages += u64::from(event.action == "start");
            let Some(outcome) = outcome else { return };
            let prefix = format!("{}::", event.package);
            if outcome == Outcome::Failed
                && !run.report.named(outcome).any(|(it, _)| it.starts_with(&prefix))
            {
                self.events.failed += 1;
                run.not_loaded(&event.package);
            }
            self.open_packages = self.open_packages.saturating_sub(1);
            if self.open_packages == 0 {
                if mem::take(&mut self.package).running > 0 {
                    run.left_tests_unrun();
                }
                ledger.sum_up(mem::take(&mut self.events));
            }
            return;
        };
        let name = format!("{}::{test}", event.package);
        self.package.running += u64::from(event.action == "run");
        if let Some(outcome) = outcome {
            self.package.running = self.package.running.saturating_sub(1);
            self.events.count(outcome);
            run.add(&name, outcome);
            self.package
                .logs
                .remove(&name)
                .unwrap_or_default()
                .lines()
                .for_each(|it| run.quote(it));
        } else if let Some(output) = event.output.filter(|output| output.starts_with("    ")) {
            self.package.log(&name, &output);
        }
    }
}

fn outcome(word: &str) -> Option<Outcome> {
    match word {
        "PASS" => Some(Outcome::Passed),
        "FAIL" => Some(Outcome::Failed),
        "SKIP" => Some(Outcome::Skipped),
        _ => None,
    }
}

/// `--- PASS: TestAdds (0.00s)`, which may follow output that has no line break.
fn result(line: &str) -> Option<(&str, Outcome)> {
    let (start, _time) = line.strip_suffix("s)")?.rsplit_once(" (")?;
    let (word, name) = start.rsplit_once("--- ")?.1.split_once(": ")?;
    Some((name, outcome(word)?)).filter(|_| !name.contains(' '))
}

/// `ok  \tshop/cart\t0.01s`, `FAIL\tshop/cart [build failed]` or `?   \tshop/tax\t[no test files]`.
fn verdict(line: &str) -> Option<(&str, &str, &str)> {
    // With `-cover`, a package with no tests has no verdict.
    if let Some((name, rest)) =
        line.strip_prefix('\t').and_then(|it| it.split_once("\t\tcoverage: "))
    {
        return Some(("?", name, rest));
    }
    let verdict = ["ok", "FAIL", "?"].into_iter().find(|verdict| line.starts_with(verdict))?;
    let after = &line[verdict.len()..];
    let (name, rest) =
        after.trim_start().split_once(['\t', ' ']).filter(|_| after.starts_with(['\t', ' ']))?;
    let rest = rest.trim_start();
    let time = rest.split(['\t', ' ']).next()?.strip_suffix('s');
    let is_go = time.is_some_and(|time| time.contains('.') && time.parse::<f64>().is_ok())
        && (line.contains('\t') || after.starts_with("  "))
        || ["(cached)", "[no test files]", "[build failed]", "[setup failed]"]
            .iter()
            .any(|it| rest.starts_with(it));
    is_go.then_some((verdict, name, rest))
}
