//! Keeps what runners have said in one stream of output, run by run.
//!
//! A test may print a summary, or start a runner of its own. Such an echo stands between the opening
//! of the real run and its summary, and is forgotten when that summary comes.

use std::{cell::Cell, collections::BTreeMap, mem, rc::Rc};

use receipt_base::{escape, secrets};

use crate::report::{Counts, Outcome, Progress, Report, Runner, Test};

/// Runs that have opened and never closed are not kept beyond this many.
const MAX_OPEN: usize = 32;
const MAX_EXCERPT_LINES: usize = 6;
const MAX_EXCERPT_LINE: usize = 200;

/// Reads one runner's lines. It is shown every line, also those of other programs.
pub(crate) trait Listener {
    fn read(&mut self, line: &str, ledger: &mut Ledger);
}

/// The bytes that names and excerpts may still take, among all the streams of a run.
#[derive(Clone)]
pub(crate) struct Room(Rc<Cell<usize>>);

impl Default for Room {
    fn default() -> Self {
        Self(Rc::new(Cell::new(24 << 20)))
    }
}

impl Room {
    /// What only the names of failures may take.
    const RESERVE: usize = 4 << 20;
    /// What an entry costs beside its text.
    const ENTRY: usize = 128;

    fn take(&self, bytes: usize, may_use_reserve: bool) -> bool {
        let floor = if may_use_reserve { 0 } else { Self::RESERVE };
        let left = self.0.get().checked_sub(bytes).filter(|left| *left >= floor);
        left.map(|left| self.0.set(left)).is_some()
    }
}

/// One start of a runner.
pub(crate) struct Run {
    pub report: Report,
    /// Its lines are the runner's beyond doubt, so they count even if no summary follows.
    pub is_certain: bool,
    /// It got to its end. If no summary follows, these are its figures, where they are known.
    pub without_summary: Option<Option<Counts>>,
    /// It has come to its list of failures.
    pub lists_failures: bool,
    /// It is of one test, as is each run that a runner of runners starts.
    pub is_single_test: bool,
    /// The test that [`Run::quote`] adds to.
    explained: Option<String>,
    room: Room,
}

impl Run {
    pub fn new(runner: Runner, room: Room) -> Self {
        let report = Report { runners: vec![runner], ..Report::default() };
        Self {
            report,
            is_certain: false,
            without_summary: None,
            lists_failures: false,
            is_single_test: false,
            explained: None,
            room,
        }
    }

    /// A test has ended. It is another than any before it, even one of the same name.
    pub fn add(&mut self, name: &str, outcome: Outcome) {
        let is_failure = outcome == Outcome::Failed;
        self.explained = None;
        if self.room.take(name.len() + Room::ENTRY, is_failure) {
            let name = self.report.insert(name.into(), Test { outcome, excerpt: String::new() });
            self.explained = is_failure.then_some(name);
        }
    }

    /// A test is mentioned, perhaps not for the first time.
    pub fn note(&mut self, name: &str, outcome: Outcome) {
        let Some(test) = self.report.tests.get_mut(name) else { return self.add(name, outcome) };
        test.outcome = test.outcome.max(outcome);
        self.explained =
            (outcome == Outcome::Failed && test.excerpt.is_empty()).then(|| name.into());
    }

    /// Adds a line to the excerpt of the failure that was last added or noted.
    pub fn quote(&mut self, line: &str) {
        let Some(name) = &self.explained else { return };
        let Some(Test { excerpt, .. }) = self.report.tests.get_mut(name) else { return };
        let before = excerpt.len();
        if self.room.take(0, false) {
            extend_excerpt(excerpt, line);
            self.room.take(2 * (excerpt.len() - before), true);
        }
    }

    /// As [`Run::quote`], in place of what was quoted so far.
    pub fn quote_afresh(&mut self, line: &str) {
        if let Some(test) = self.explained.as_ref().and_then(|it| self.report.tests.get_mut(it)) {
            test.excerpt.clear();
        }
        self.quote(line);
    }

    /// What is quoted next is about this test, if it is known to have failed.
    pub fn explain(&mut self, name: &str) {
        self.explained = None;
        if self.report.tests.get(name).is_some_and(|test| test.outcome == Outcome::Failed) {
            self.note(name, Outcome::Failed);
        }
    }

    pub fn explained(&self) -> Option<String> {
        self.explained.clone()
    }

    pub fn has_failure(&self) -> bool {
        self.report.named(Outcome::Failed).next().is_some()
    }

    pub fn end_quote(&mut self) {
        self.explained = None;
    }

    pub fn left_tests_unrun(&mut self) {
        self.report.progress = self.report.progress.max(Progress::Partial);
    }

    /// A file or a package did not load, which counts as one failed test.
    pub fn not_loaded(&mut self, name: &str) {
        self.note(name, Outcome::Failed);
        self.left_tests_unrun();
    }
}

/// Adds the line, unless it is blank or the excerpt is full.
pub(crate) fn extend_excerpt(excerpt: &mut String, line: &str) {
    let line = line.trim();
    if !line.is_empty() && excerpt.lines().count() < MAX_EXCERPT_LINES {
        let joint = if excerpt.is_empty() { "" } else { "\n" };
        excerpt.extend([joint, &escape::clip(&secrets::mask(line), MAX_EXCERPT_LINE)]);
    }
}

/// Runs that have been summed up.
#[derive(Default)]
struct Closed {
    earlier: Report,
    single_tests: Report,
    /// Kept apart, as some runners say more after their summary.
    last: Option<Run>,
}

impl Closed {
    fn file_last(&mut self) {
        if let Some(Run { report, is_single_test, .. }) = self.last.take() {
            if is_single_test { &mut self.single_tests } else { &mut self.earlier }.absorb(report);
        }
    }

    fn push(&mut self, run: Run) -> &mut Run {
        self.file_last();
        self.last.insert(run)
    }

    fn absorb(&mut self, mut other: Self) {
        self.file_last();
        other.file_last();
        self.earlier.absorb(other.earlier);
        self.single_tests.absorb(other.single_tests);
    }
}

struct Open {
    run: Run,
    /// What tells this run's summary from that of another by the same runner.
    key: u64,
    echoes: Closed,
}

/// All that one stream said.
#[derive(Default)]
pub(crate) struct Account {
    pub summed: Report,
    /// Kept apart until it is known whether they are echoes.
    pub single_tests: Report,
    /// A runner of runners shows the output of each that it starts, in whichever stream.
    pub echoes_single_tests: bool,
    /// What was said outside any run that was summed up in this stream.
    pub unsummed: Vec<Report>,
    /// Excerpts by name, for failures that may be reported later, or in the other stream.
    pub remarks: BTreeMap<String, String>,
    /// Runners that said that they had started, in a stream that their summary may not go to.
    pub announced: Vec<Runner>,
}

pub(crate) struct Ledger {
    /// The runner whose listener is reading.
    pub runner: Runner,
    /// `go test` is known to have been told to name every test.
    pub go_is_verbose: bool,
    room: Room,
    closed: Closed,
    /// The outermost first.
    open: Vec<Open>,
    /// For each runner, what it has said since its last summary with no run open.
    loose: Vec<Run>,
    account: Account,
}

impl Ledger {
    pub fn new(room: Room) -> Self {
        Self {
            runner: Runner(""),
            go_is_verbose: false,
            room,
            closed: Closed::default(),
            open: Vec::new(),
            loose: Vec::new(),
            account: Account::default(),
        }
    }

    fn is_own(&self, run: &Run) -> bool {
        run.report.runners == [self.runner]
    }

    fn innermost_own(&self) -> Option<usize> {
        self.open.iter().rposition(|open| self.is_own(&open.run))
    }

    /// The key of this runner's innermost open run.
    pub fn key(&self) -> Option<u64> {
        self.innermost_own().map(|at| self.open[at].key)
    }

    pub fn is_open(&self) -> bool {
        self.innermost_own().is_some()
    }

    /// Whether another runner has opened a run inside this one's.
    pub fn is_overlaid(&self) -> bool {
        self.innermost_own().is_some_and(|at| at + 1 < self.open.len())
    }

    /// A run has started, and will end with a summary under the same key.
    pub fn open(&mut self, key: u64) -> &mut Run {
        if self.open.len() == MAX_OPEN {
            self.abandon_outermost();
        }
        let run = Run { is_certain: true, ..Run::new(self.runner, self.room.clone()) };
        &mut self.open.push_mut(Open { run, key, echoes: Closed::default() }).run
    }

    /// The open run, which starts here if there is none.
    pub fn opened(&mut self) -> &mut Run {
        if self.is_open() { self.run() } else { self.open(0) }
    }

    pub fn announce(&mut self) {
        if !self.account.announced.contains(&self.runner) && self.open.is_empty() {
            self.account.announced.push(self.runner);
        }
    }

    pub fn remark(&mut self, name: &str, line: &str) {
        let remarks = &mut self.account.remarks;
        if remarks.len() < MAX_OPEN || remarks.contains_key(name) {
            extend_excerpt(remarks.entry(name.into()).or_default(), line);
        }
    }

    pub fn expect_echoes_of_single_tests(&mut self) {
        self.account.echoes_single_tests = true;
    }

    /// The run that this runner's lines are now about.
    pub fn run(&mut self) -> &mut Run {
        if let Some(at) = self.innermost_own() {
            return &mut self.open[at].run;
        }
        match self.loose.iter().position(|run| self.is_own(run)) {
            Some(at) => &mut self.loose[at],
            None => self.loose.push_mut(Run::new(self.runner, self.room.clone())),
        }
    }

    /// Forgets what was taken for this runner's outside any run.
    pub fn forget(&mut self) {
        let own = [self.runner];
        self.loose.retain(|run| run.report.runners != own);
    }

    /// Forgets the runs so far, if they were all by a runner that this one started.
    pub fn forget_echoes_of(&mut self, started: Runner) {
        self.open.retain(|open| open.run.report.runners != [started]);
        self.closed.file_last();
        if self.closed.earlier.runners == [started] {
            self.closed.earlier = Report::default();
        }
    }

    /// The run that was summed up last, if it was this runner's.
    pub fn last(&mut self) -> Option<&mut Run> {
        let own = [self.runner];
        self.innermost_closed().last.as_mut().filter(|run| run.report.runners == own)
    }

    fn innermost_closed(&mut self) -> &mut Closed {
        self.open.last_mut().map_or(&mut self.closed, |open| &mut open.echoes)
    }

    pub fn sum_up(&mut self, counts: Counts) -> &mut Run {
        self.close(self.key().unwrap_or(0), Some(counts))
    }

    /// Ends this runner's innermost run with this key. With none open, the summary stands alone.
    pub fn close(&mut self, key: u64, counts: Option<Counts>) -> &mut Run {
        let place = self.open.iter().rposition(|open| open.key == key && self.is_own(&open.run));
        let open = place.and_then(|place| self.open.drain(place..).next()).map(|open| open.run);
        let loose = self.loose.iter().position(|run| self.is_own(run));
        let loose = loose.map(|at| self.loose.swap_remove(at));
        let mut run = open.or(loose).unwrap_or_else(|| Run::new(self.runner, self.room.clone()));
        (run.report.counts, run.explained) = (counts, None);
        if self.open.is_empty() {
            // What others took for theirs was this runner's.
            self.loose.retain(|run| run.is_certain);
        }
        self.innermost_closed().push(run)
    }

    fn abandon_outermost(&mut self) {
        let Open { mut run, echoes, .. } = self.open.remove(0);
        self.closed.absorb(echoes);
        if let Some(counts) = run.without_summary {
            run.report.counts = counts;
            self.closed.push(run);
        } else if run.is_certain {
            run.report.progress = Progress::BrokenOff;
            match self.account.unsummed.first_mut() {
                Some(earlier) => earlier.absorb(run.report),
                None => self.account.unsummed.push(run.report),
            }
        }
    }

    pub fn into_account(mut self) -> Account {
        while !self.open.is_empty() {
            self.abandon_outermost();
        }
        let certain = mem::take(&mut self.loose).into_iter().filter(|run| run.is_certain);
        self.account.unsummed.extend(certain.map(|run| run.report));
        self.closed.file_last();
        let Closed { earlier: summed, single_tests, .. } = self.closed;
        Account { summed, single_tests, ..self.account }
    }
}
