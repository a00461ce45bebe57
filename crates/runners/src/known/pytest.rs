//! pytest, also with xdist. `xpassed` and `xfailed` count as in its own JUnit report.

use std::mem;

use super::knowledge::{Known, listener, program};
use crate::{
    call::{Call, Options},
    ledger::{Ledger, Listener, Run, extend_excerpt},
    report::{Counts, Outcome, Runner},
    setup::Preparing,
    text::{Figures, number},
};

/// The keys of runs: one that printed its header rules its summary with `=`.
const QUIET: u64 = 0;
const SESSION: u64 = 1;

/// The most failures whose excerpts are kept until their ids are known.
const MAX_SECTIONS: usize = 100;

pub(super) static KNOWN: Known = Known {
    runner: Runner("pytest"),
    recognises: |command| program(command, "pytest py.test"),
    options: Options {
        idle: "-V --co --collect-only --collectonly --fixtures --fixtures-per-test --markers \
            --setup-only --setup-plan --cache-show",
        pick_tests: "-k -m --deselect --lf --last-failed --sw --stepwise --testmon",
        pick_files: "--ignore --ignore-glob",
        valued: "-k -m -c -o -p -n -r -W --deselect --ignore --ignore-glob --cov --rootdir",
        plain: "--quiet --verbose --exitfirst --strict-markers --disable-warnings --showlocals \
            --ff --doctest-modules --pyargs --cache-clear",
        clusters: true,
        is_test_name: |operand| operand.contains("::"),
        ..Options::NONE
    },
    always_speaks: true,
    listener: listener::<Pytest>,
    prepare,
    is_chatter: |line| {
        line.starts_with("[gw") && line.contains("] PASSED ")
            || split_id(line).is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with("PASSED"))
    },
    again: |call, tests| {
        let is_id = |test: &&str| test.split("::").next().is_some_and(|file| !file.contains(' '));
        tests.iter().all(is_id).then(|| call.with_operands(tests.iter().copied()))
    },
    test_files: "test_*.py *_test.py",
    settings: "conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml pytest.py noxfile.py \
        sitecustomize.py usercustomize.py *.pth pyvenv.cfg",
    usual: |project| {
        let files =
            ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
        let is_set_up = project.has_named("conftest.py pytest.ini")
            || files.iter().any(|file| project.mentions(file, "pytest"));
        let is_python = project.has_named(KNOWN.test_files);
        (is_python && (is_set_up || !super::unittest::has_all_tests(project)))
            .then(|| format!("{} -m pytest", project.python()))
    },
    ..Known::NOTHING
};

fn prepare(preparing: &mut Preparing, call: Option<&Call>) {
    let lacks_terminal = |call: &Call| call.given("-p").any(|it| it.value == Some("no:terminal"));
    if call.is_some_and(lacks_terminal) {
        return;
    }
    if preparing.around.exhaustive {
        preparing.append(&["--maxfail=0", "--continue-on-collection-errors"]);
    }
    let asked = call.is_some_and(|call| call.has("-v --verbose"));
    if !asked {
        preparing.made_verbose();
    }
    if asked || !preparing.append(&["--verbosity=1"]) {
        // A later `-q` undoes `-v`. It leaves the setting alone, which pytest knows from version 8.
        let options = ["-o", "verbosity_test_cases=1"];
        if !preparing.append(&options) {
            preparing.add_to_variable("PYTEST_ADDOPTS", "-v -o verbosity_test_cases=1");
            pass_through_tox(preparing);
        }
    }
}

/// tox clears the environment, but takes changes to its settings from a variable.
fn pass_through_tox(preparing: &mut Preparing) {
    let starts_tox = preparing.setup.argv.iter().any(|word| word.ends_with("tox"));
    if starts_tox && preparing.variable("TOX_OVERRIDE").is_empty() {
        let overrides = ["testenv", "env_run_base", "tool.tox.env_run_base"];
        let overrides = overrides.map(|table| format!("{table}.pass_env+=PYTEST_ADDOPTS"));
        preparing.add_to_variable("TOX_OVERRIDE", &overrides.join(";"));
    }
}

#[derive(Default)]
struct Pytest {
    /// A test whose own output stands between its id and its result.
    running: Option<String>,
    /// The marks of progress so far, and how many there were at the first percentage.
    marks: Counts,
    first_share: Option<(u64, u64)>,
    /// Each failure's title and excerpt.
    sections: Vec<(String, String)>,
    in_section: bool,
}

impl Listener for Pytest {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        if let Some(heading) = ruled(line, '=') {
            self.read_heading(heading, ledger);
        } else if let Some(title) = ruled(line, '_').filter(|title| !title.starts_with("_ ")) {
            self.in_section = lists_failures(ledger) && self.sections.len() < MAX_SECTIONS;
            self.sections.extend(self.in_section.then(|| (title.into(), String::new())));
        } else if let Some(reason) = ruled(line, '!') {
            let stops = ["Interrupted", "stopping after", "Exit", "KeyboardInterrupt"];
            if stops.iter().any(|stop| reason.contains(stop)) {
                // Some versions say so after the summary.
                let is_late = !ledger.is_open() && ledger.last().is_some();
                let run = if is_late { ledger.last() } else { Some(ledger.run()) };
                run.into_iter().for_each(Run::left_tests_unrun);
            }
        } else if let Some(error) = line.strip_prefix("E  ").filter(|_| self.in_section) {
            self.sections.last_mut().into_iter().for_each(|(_, it)| extend_excerpt(it, error));
        } else if let Some((counts, filtered)) = summary(line) {
            if ledger.key() != Some(SESSION) {
                self.sum_up(counts, filtered, ledger);
            }
        } else if line.starts_with("INTERNALERROR>") {
            ledger.run().left_tests_unrun();
        } else {
            self.read_result(line, ledger);
        }
    }
}

impl Pytest {
    fn read_heading(&mut self, heading: &str, ledger: &mut Ledger) {
        self.in_section = false;
        if heading == "test session starts" {
            ledger.open(SESSION);
            (self.marks, self.first_share) = Default::default();
        } else if heading == "FAILURES" || heading == "ERRORS" {
            ledger.opened().lists_failures = true;
        } else if let Some((counts, filtered)) = summary(heading) {
            self.sum_up(counts, filtered, ledger);
        }
    }

    fn sum_up(&mut self, counts: Counts, filtered: bool, ledger: &mut Ledger) {
        // Among a run's failures, or inside another runner's run, a test may have printed it.
        if counts.failed == 0 && (lists_failures(ledger) || ledger.is_overlaid()) {
            return;
        }
        let run = ledger.sum_up(counts);
        run.report.filtered = filtered;
        let failed = run.report.named(Outcome::Failed).take(MAX_SECTIONS);
        for id in failed.map(|(id, _)| id.to_owned()).collect::<Vec<_>>() {
            self.explain(&id, run);
        }
        if !ledger.is_open() {
            *self = Self::default();
        }
    }

    fn read_result(&mut self, line: &str, ledger: &mut Ledger) {
        let (text, share) = without_share(line);
        let worker =
            text.strip_prefix("[gw").and_then(|it| it.rsplit_once("%] ").or(it.split_once("] ")));
        let (word, rest) = worker.map_or(text, |(_, it)| it).split_once(' ').unwrap_or((text, ""));
        let mut ended = None;
        if let Some((id, rest)) = split_id(text).filter(|_| !lists_failures(ledger)) {
            ended = outcome(rest).map(|outcome| (id.to_owned(), outcome));
            self.running = ended.is_none().then(|| id.into());
        } else if let (Some(outcome), Some((id, message))) = (outcome(word), listed(rest)) {
            if worker.is_none() {
                return self.read_listed(id, outcome, message, ledger);
            }
            ended = Some((id.into(), outcome));
        } else if let Some(outcome) =
            outcome(text).or_else(|| text.ends_with("PASSED").then_some(Outcome::Passed))
        {
            ended = self.running.take().map(|id| (id, outcome));
        } else if share.is_some() {
            let marks = text.rsplit(' ').next().unwrap_or(text);
            let Some(marks) = marks.chars().map(mark).collect::<Option<Vec<_>>>() else { return };
            marks.into_iter().for_each(|outcome| self.marks.count(outcome));
            ledger.opened();
        }
        if let Some((id, outcome)) = ended {
            self.marks.count(outcome);
            self.running = None;
            ledger.opened().note(&id, outcome);
        }
        if let Some(share) = share.filter(|_| ledger.is_open()) {
            self.read_share(share, ledger);
        }
    }

    /// With `-qq` there is no summary, and the marks of progress are all that there is.
    fn read_share(&mut self, share: u64, ledger: &mut Ledger) {
        let total = self.marks.run() + self.marks.skipped;
        let (first, its_share) = *self.first_share.get_or_insert((total, share));
        if share == 100 && ledger.key() == Some(QUIET) {
            let is_whole = (first * 100).checked_div(total) == Some(its_share);
            let run = ledger.run();
            let marks = is_whole.then_some(mem::take(&mut self.marks));
            let earlier = run.without_summary.unwrap_or(Some(Counts::default()));
            run.without_summary = Some(earlier.zip(marks).map(|(earlier, marks)| earlier + marks));
            self.first_share = None;
        }
    }

    /// A line of the short summary.
    fn read_listed(&mut self, id: &str, outcome: Outcome, message: &str, ledger: &mut Ledger) {
        let run = ledger.run();
        run.is_certain |= id.contains("::");
        match id.contains("::") {
            false if outcome == Outcome::Failed => run.not_loaded(id),
            _ => run.note(id, outcome),
        }
        if outcome == Outcome::Failed && !self.explain(id, run) {
            run.quote(message.trim_start_matches("- "));
        }
        run.end_quote();
    }

    fn explain(&mut self, id: &str, run: &mut Run) -> bool {
        let title = id.split_once("::").map_or(id.into(), |(_, it)| it.replace("::", "."));
        let is_its = |(heading, _): &(String, String)| {
            heading.strip_suffix(&title).is_some_and(|it| it.is_empty() || it.ends_with(' '))
        };
        let Some(at) = self.sections.iter().position(is_its) else { return false };
        let (_, excerpt) = self.sections.remove(at);
        self.in_section = false;
        run.explain(id);
        excerpt.lines().for_each(|line| run.quote(line));
        !excerpt.is_empty()
    }
}

fn lists_failures(ledger: &mut Ledger) -> bool {
    ledger.is_open() && ledger.run().lists_failures
}

/// The text of `==== text ====`.
fn ruled(line: &str, rule: char) -> Option<&str> {
    let inner = line.strip_prefix(rule)?.strip_suffix(rule)?.trim_matches(rule);
    inner.strip_prefix(' ')?.strip_suffix(' ')
}

/// The line less a last `[ 50%]`, and that figure.
fn without_share(line: &str) -> (&str, Option<u64>) {
    let split = line.strip_suffix("%]").and_then(|it| it.rsplit_once(" ["));
    let split =
        split.and_then(|(text, share)| Some((text.trim_end(), Some(number(share.trim())?))));
    split.unwrap_or((line, None))
}

/// The id that the text starts with, and the rest. A parameter may hold spaces and brackets.
fn split_id(text: &str) -> Option<(&str, &str)> {
    let space = text.find(' ').unwrap_or(text.len());
    let (file, _) = text[..space].split_once("::").filter(|(file, _)| file.contains('.'))?;
    let ends_id = |(at, _): &(usize, &str)| {
        let rest = &text[at + 2..];
        rest.starts_with("- ") || rest.starts_with("<- ") || outcome(rest).is_some()
    };
    let end = match text[file.len()..space].contains('[') {
        true => {
            text.match_indices("] ").find(ends_id).map(|(at, _)| at).or_else(|| text.rfind(']'))?
                + 1
        }
        false => space,
    };
    let rest = text[end..].trim_start();
    // With `-vv`, an inherited test has the file that defines it.
    let inherited = rest.strip_prefix("<- ").map(|it| it.split_once(' ').map_or("", |it| it.1));
    Some((&text[..end], inherited.unwrap_or(rest)))
}

/// The id or file after a word of the short summary, and its message.
fn listed(text: &str) -> Option<(&str, &str)> {
    let (file, message) = text.split_once(' ').unwrap_or((text, ""));
    let is_file = file.ends_with(".py") && (message.is_empty() || message.starts_with("- "));
    split_id(text).or(is_file.then_some((file, message)))
}

fn outcome(text: &str) -> Option<Outcome> {
    match text.split([' ', '[', '(']).next()? {
        "PASSED" | "XPASS" => Some(Outcome::Passed),
        "FAILED" | "ERROR" | "SUBFAILED" | "SUBFAIL" => Some(Outcome::Failed),
        "SKIPPED" | "XFAIL" => Some(Outcome::Skipped),
        _ => None,
    }
}

fn mark(mark: char) -> Option<Outcome> {
    match mark {
        '.' | 'X' => Some(Outcome::Passed),
        'F' | 'E' => Some(Outcome::Failed),
        's' | 'x' => Some(Outcome::Skipped),
        _ => None,
    }
}

/// `1 failed, 2 passed in 0.03s`, and whether tests were deselected.
fn summary(text: &str) -> Option<(Counts, bool)> {
    const PASSED: &[&str] = &["passed", "xpassed"];
    const FAILED: &[&str] = &["failed", "error", "errors", "subtests failed"];
    const SKIPPED: &[&str] = &["skipped", "xfailed"];
    const UNCOUNTED: &[&str] = &["deselected", "warning", "warnings"];
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == 'n') || !text.ends_with(['s', ')']) {
        return None;
    }
    let (list, _) = text.rsplit_once(" in ").filter(|(_, time)| is_duration(time))?;
    if list == "no tests ran"
        || list.contains(" tests collected")
        || list.contains(" test collected")
    {
        return Some((Counts::default(), false));
    }
    let figures = Figures::before_labels(list.split(','))?;
    let [passed, failed, skipped] = [PASSED, FAILED, SKIPPED].map(|labels| figures.sum(labels));
    let is_pytest = [PASSED, FAILED, SKIPPED, UNCOUNTED].iter().any(|labels| figures.has(labels));
    is_pytest.then(|| (Counts { passed, failed, skipped }, figures.has(&["deselected"])))
}

/// `0.03s`, `61.20s (0:01:01)`, or `0.03 seconds` from old versions.
fn is_duration(text: &str) -> bool {
    let seconds = text.split([' ', 's']).next().and_then(|seconds| seconds.split_once('.'));
    seconds
        .is_some_and(|(whole, part)| part.len() == 2 && number(whole).and(number(part)).is_some())
}
