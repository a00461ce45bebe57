//! Reads a program's output as it comes, in bounded memory, and reports on the tests in it.

mod lines;
mod prefix;

use std::{collections::BTreeMap, mem};

use lines::Lines;
pub use lines::plain;
use prefix::Labels;
pub use prefix::unprefixed;

use crate::{
    kind::Kind,
    known::{self, RUNNERS},
    ledger::{Account, Ledger, Listener, Room},
    report::{Counts, Progress, Report, Runner},
    shell,
};

/// The most tasks whose output is read apart, in each stream.
const MAX_TASKS: usize = 256;

/// Reads a whole text, or as much of one as a transcript kept.
pub fn read_output(text: &str) -> Report {
    let mut reader = Reader::default();
    reader.feed(0, text.as_bytes());
    reader.finish()
}

/// The two streams are read apart, so the order in which their pieces arrive changes nothing.
#[derive(Default)]
pub struct Reader {
    streams: [(Lines, Stream); 2],
    shared: Shared,
}

#[derive(Default)]
struct Shared {
    room: Room,
    labels: Labels,
    go_is_verbose: bool,
    has_lost_lines: bool,
    /// `make` has found nothing to do for a target that is named for tests.
    is_up_to_date: bool,
}

/// Each task's output by its label. Tasks run side by side, so their lines are mixed.
#[derive(Default)]
struct Stream(BTreeMap<String, Task>);

struct Task {
    listeners: Vec<Box<dyn Listener>>,
    ledger: Ledger,
}

impl Reader {
    pub(crate) fn new(go_is_verbose: bool) -> Self {
        Self { shared: Shared { go_is_verbose, ..Shared::default() }, ..Self::default() }
    }

    /// `stream` is 0 for standard output and 1 for standard error. `bytes` may be cut anywhere.
    pub fn feed(&mut self, stream: usize, bytes: &[u8]) {
        let (lines, stream) = &mut self.streams[stream.min(1)];
        lines.feed(bytes, |line| stream.read(line, &mut self.shared));
    }

    pub fn finish(mut self) -> Report {
        (0..2).for_each(|stream| self.feed(stream, b"\n"));
        let mut tasks = BTreeMap::<_, Vec<_>>::new();
        for (label, task) in self.streams.into_iter().flat_map(|(_, stream)| stream.0) {
            tasks.entry(label).or_default().push(task.ledger.into_account());
        }
        let (mut total, mut unsummed) = (Report::default(), Vec::new());
        for (label, accounts) in tasks {
            let (mut report, has_summary) = joined(accounts);
            if !label.is_empty() {
                let labelled = |(name, test)| (format!("{label}: {name}"), test);
                report.tests = report.tests.into_iter().map(labelled).collect();
            }
            if has_summary { total.absorb(report) } else { unsummed.push(report) }
        }
        unsummed.into_iter().for_each(|report| total.supplement(report));
        if self.shared.is_up_to_date && total.runners.is_empty() {
            (total.runners, total.counts) = (vec![Runner("make")], Some(Counts::default()));
        }
        total.counts = total.counts.filter(|_| !self.shared.has_lost_lines);
        total
    }
}

impl Stream {
    fn read(&mut self, line: &str, shared: &mut Shared) {
        let (label, line) = shared.labels.split(prefix::unstamped(line));
        shared.is_up_to_date |= idle_target(line).is_some_and(|target| Kind::Tests.is_in(target));
        if let Some(task) = self.0.get_mut(label) {
            task.read(line);
        } else if self.0.len() < MAX_TASKS {
            let mut ledger = Ledger::new(shared.room.clone());
            ledger.go_is_verbose = shared.go_is_verbose;
            let listeners = RUNNERS.iter().map(|known| (known.listener)()).collect();
            self.0.entry(label.into()).or_insert(Task { listeners, ledger }).read(line);
        } else {
            shared.has_lost_lines = true;
        }
    }
}

impl Task {
    fn read(&mut self, line: &str) {
        for (listener, known) in self.listeners.iter_mut().zip(RUNNERS) {
            self.ledger.runner = known.runner;
            listener.read(line, &mut self.ledger);
        }
        // npm shows the script that it runs. If that drops a runner's status, only a summary can speak for it.
        if let Some(script) =
            line.strip_prefix("> ").filter(|it| it.contains("||") || it.contains(';'))
        {
            let commands = shell::read(script).commands;
            let dropped = commands.iter().filter(|it| it.hidden && !it.piped && !it.redirected);
            for (known, _) in dropped.filter_map(known::recognise).filter(|it| !it.1.is_idle()) {
                self.ledger.runner = known.runner;
                self.ledger.announce();
            }
        }
    }
}

/// The target of `make: 'test' is up to date.`, as make says where a folder has that name.
fn idle_target(line: &str) -> Option<&str> {
    let message = line.strip_prefix("make: ")?;
    let target =
        message.strip_suffix(" is up to date.").or(message.strip_prefix("Nothing to be done for "));
    target
        .map(|it| it.trim_matches(['\'', '`', '.']))
        .filter(|it| !it.contains(['/', '.', '_', '-']))
}

/// One task's report from what its streams said, and whether any of its runners summed up.
fn joined(mut accounts: Vec<Account>) -> (Report, bool) {
    let mut report = Report::default();
    let announced: Vec<_> = accounts.iter().flat_map(|it| it.announced.clone()).collect();
    let has_echoes = accounts.iter().any(|account| account.echoes_single_tests);
    for account in &mut accounts {
        report.absorb(mem::take(&mut account.summed));
        if !has_echoes {
            report.absorb(mem::take(&mut account.single_tests));
        }
    }
    for (name, remark) in accounts.iter_mut().flat_map(|account| mem::take(&mut account.remarks)) {
        report.tests.entry(name).and_modify(|test| test.excerpt = remark);
    }
    let summed_by = report.runners.clone();
    let silent = announced.into_iter().map(|it| Report { runners: vec![it], ..Report::default() });
    for mut unsummed in accounts.into_iter().flat_map(|account| account.unsummed).chain(silent) {
        if !unsummed.runners.iter().all(|runner| summed_by.contains(runner)) {
            unsummed.progress = Progress::BrokenOff;
        }
        report.supplement(unsummed);
    }
    (report, !summed_by.is_empty())
}
