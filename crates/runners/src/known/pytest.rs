//! pytest, also with xdist. `xpassed` and `xfailed` count as in its own JUnit report.

mod lines;

use std::mem;

use super::knowledge::{Known, listener, program};
use crate::{
    call::{Call, Options},
    ledger::{Ledger, Listener, Run, extend_excerpt},
    report::{Counts, Outcome, Runner},
    setup::Preparing,
};
use lines::{listed, mark, outcome, ruled, split_id, summary, without_share};

/// The key of a run that printed its header, and so rules its summary with `=`.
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
        picking_keys: "testpaths norecursedirs python_files python_classes python_functions",
        pick_files: "--ignore --ignore-glob",
        valued: "-k -m -c -o -p -n -r -W --deselect --ignore --ignore-glob --cov --rootdir",
        plain: "--quiet --verbose --exitfirst --strict-markers --disable-warnings --showlocals \
            --ff --doctest-modules --pyargs --cache-clear",
        clusters: true,
        is_test_name: |operand| operand.contains("::") || operand.starts_with('@'),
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
        } else if !lists_passes(ledger) {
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
        } else if matches!(heading, "PASSES" | "short test summary info") && ledger.is_open() {
            ledger.run().lists_passes = heading == "PASSES";
        } else if let Some((counts, filtered)) = summary(heading) {
            self.sum_up(counts, filtered, ledger);
        }
    }

    fn sum_up(&mut self, counts: Counts, filtered: bool, ledger: &mut Ledger) {
        // Among a run's failures, or inside another runner's run, a test may have printed it.
        if counts.failed == 0 && (lists_failures(ledger) || ledger.is_overlaid()) {
            return;
        }
        let shown = lists_passes(ledger).then(|| ledger.run().without_summary).flatten().flatten();
        if shown.is_some_and(|shown| shown.passed != counts.passed) {
            return;
        }
        let run = ledger.sum_up(counts);
        run.report.tests.retain(|_, test| test.outcome != Outcome::Failed || counts.failed > 0);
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

    /// With `-qq`, or a plugin that rewrites the summary, the marks of progress are all that there is.
    fn read_share(&mut self, share: u64, ledger: &mut Ledger) {
        let total = self.marks.run() + self.marks.skipped;
        let (first, its_share) = *self.first_share.get_or_insert((total, share));
        if share == 100 {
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

fn lists_passes(ledger: &mut Ledger) -> bool {
    ledger.is_open() && ledger.run().lists_passes
}
