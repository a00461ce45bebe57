//! Keeps what runners have said in one stream of output, run by run.
//!
//! A test may print a summary, or start a runner of its own. Such an echo stands between the opening
//! of the real run and its summary, and is forgotten when that summary comes.

mod run;

use std::{collections::BTreeMap, mem};

use crate::report::{Counts, Progress, Report, Runner};
pub(crate) use run::{Room, Run, extend_excerpt};

/// Runs that have opened and never closed are not kept beyond this many.
const MAX_OPEN: usize = 32;

/// Reads one runner's lines. It is shown every line, also those of other programs.
pub(crate) trait Listener {
    fn read(&mut self, line: &str, ledger: &mut Ledger);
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
        let mut run = Run::new(self.runner, self.room.clone());
        run.is_certain = true;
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
        run.report.counts = counts;
        run.end_quote();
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
