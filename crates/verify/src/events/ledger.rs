//! The runs and edits of a session, kept within a bounded size as its events stream by.

use std::collections::VecDeque;

use receipt_claims::Says;
use receipt_runners::{Certainty, shell};
use receipt_transcript::{Call, Ending, Event, Skip, What};
use serde::{Deserialize, Serialize};

use super::edits::{self, Edit, Edits, joined};
use super::moves::{Move, Moves, git_verb};
use super::outcome;
use super::run::{Doubt, Kind, Moment, Outcome, Run, Source};
use super::started::{Read, Started};

/// Of each kind. A long session of linting must not push out its only run of the tests.
const MAX_RUNS: usize = 40;
const MAX_STARTED: usize = 24;
const MAX_SUBAGENTS: usize = 64;
/// Of a command that goes on, or of a prompt, this much of the end is kept.
const KEPT_BYTES: usize = 8 << 10;
/// A tool with one of these in its name may tell of checks, or run them.
const TOOLS: [(&[&str], Doubt); 2] = [
    (&["browser", "status", "lsp", "diagnostic"], Doubt::Slight),
    (
        &["run", "exec", "test", "check", "build", "lint", "shell", "bash", "terminal", "monitor"],
        Doubt::Strong,
    ),
];
/// These write nothing unless they are redirected.
const READERS: [&str; 11] =
    ["cd", "cat", "ls", "head", "tail", "grep", "rg", "echo", "wc", "pwd", "diff"];
const GIT_READERS: [&str; 12] = [
    "status",
    "diff",
    "log",
    "show",
    "add",
    "commit",
    "push",
    "fetch",
    "branch",
    "rev-parse",
    "ls-files",
    "grep",
];

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// In the order in which they were started.
    pub runs: Vec<Run>,
    pub edits: Edits,
    pub now: Moment,
    pub actions: u64,
    pub actions_before_turn: u64,
    moves: Moves,
    /// The folder in which the session began, if the host says.
    pub project: String,
    /// The step at which anything last happened that might have written a file.
    disturbed: u64,
    /// Commands whose output has not come, or may come again.
    started: VecDeque<Started>,
    /// Each subagent whose transcript was read in, and how far.
    subagents: VecDeque<(String, u64)>,
}

impl Ledger {
    pub fn note(&mut self, event: Event) {
        self.now.step += 1;
        self.now.line = event.line;
        let by_subagent = event.by_subagent;
        match event.what {
            What::Began { folder } if !by_subagent => self.project = joined("", &folder),
            What::Command { call, text, folder } => {
                self.command(call, text, folder.unwrap_or_default(), by_subagent);
            }
            What::Output { call, text, ending } => self.output(call, text, ending),
            What::Edit { call, path } => {
                self.act();
                self.edits.note(call, self.now, &joined(&self.project, &path), &self.project);
            }
            What::Refused { call } => {
                self.edits.take_back(call);
                self.moves.take_back(call);
                self.started.retain(|started| started.call != call);
                self.put(call, Vec::new());
            }
            What::Delegated { call } => {
                self.act();
                let run = self.unseen("a subagent", Doubt::Strong);
                self.put(call, vec![Run { call, outcome: Outcome::Running, ..run }]);
            }
            What::Returned { call, shown, .. } => {
                self.disturbed = self.now.step;
                let run = Run { call, ..self.unseen("a subagent", Doubt::Strong) };
                self.put(call, if shown { Vec::new() } else { vec![run] });
            }
            What::Tool { name } => self.tool(&name),
            What::PassedOver(Skip::NotJson | Skip::TooLong) => {
                self.disturbed = self.now.step;
                self.add(self.unseen("a line that could not be read", Doubt::Strong));
            }
            _ if by_subagent => {}
            What::Prompt(text) => self.prompt(&text),
            What::Inherited => {
                self.add(self.unseen("a step that the transcript leaves out", Doubt::Slight))
            }
            What::Rewound { to } => {
                self.disturbed = self.now.step;
                self.runs.retain(|run| run.at.line < to);
            }
            What::Restarted => *self = Self::default(),
            What::Began { .. } | What::Reply(_) | What::PassedOver(_) => {}
        }
    }

    fn act(&mut self) {
        self.actions += 1;
        self.disturbed = self.now.step;
    }

    fn unseen(&self, what: &str, doubt: Doubt) -> Run {
        Run { at: self.now, source: Source::Unseen, doubt, shown: what.into(), ..Run::default() }
    }

    fn tool(&mut self, name: &str) {
        let lower = name.to_ascii_lowercase();
        if lower.starts_with("mcp") {
            self.disturbed = self.now.step;
        }
        let is_named = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        if let Some(&(_, doubt)) = TOOLS.iter().find(|(words, _)| is_named(words)) {
            let what = format!("the tool {}", super::run::shown(name));
            self.runs.retain(|run| run.shown != what);
            self.add(self.unseen(&what, doubt));
        }
    }

    /// The user may have edited anything since the last turn, and may say what passes.
    fn prompt(&mut self, text: &str) {
        self.now.turn += 1;
        self.disturbed = self.now.step;
        self.actions_before_turn = self.actions;
        let end = end_of(text);
        let says = |claim: &receipt_claims::Claim| {
            matches!(claim.says, Says::Passes(_) | Says::Tests { .. })
        };
        let may_say = ["pass", "green", "clean", "ok "].iter().any(|word| end.contains(word));
        let shows_more = text.contains("pasted") || text.contains("[Image");
        if shows_more
            || may_say
                && (receipt_claims::read(&super::gist::of(end)).iter().any(says)
                    || receipt_runners::read_output(end).succeeded() == Some(true))
        {
            self.runs.retain(|run| run.source != Source::User);
            self.add(Run { source: Source::User, ..self.unseen("the user", Doubt::Slight) });
        }
    }

    fn command(&mut self, call: Call, text: String, folder: String, by_subagent: bool) {
        let folder = joined(&self.project, &folder);
        let read = Read::of(&text);
        let Read { script, purposes } = &read;
        self.actions += 1;
        let at = self.now;
        for (command, purpose) in script.commands.iter().zip(purposes) {
            self.now.step += 1;
            let folder = joined(&folder, command.folder.as_deref().unwrap_or_default());
            let other = command
                .arguments()
                .windows(2)
                .find(|pair| command.program() == "git" && pair[0] == "-C");
            let folder = joined(&folder, other.map_or("", |pair| &pair[1]));
            self.edits.visit(&folder, &self.project);
            self.moves.note(call, self.now, command, &folder);
            let written = edits::written_by(command);

            let is_check = purpose.certainty != Certainty::Idle
                && !purpose.kinds.is_empty()
                && !command.words.iter().any(|word| word.contains("fix") || word == "--write");
            let only_reads = READERS.contains(&command.program())
                || git_verb(command).is_some_and(|(verb, _)| GIT_READERS.contains(&verb));
            if !written.is_empty() || !is_check && (!only_reads || !command.writes.is_empty()) {
                self.disturbed = self.now.step;
            }
            for path in written.into_iter().filter(|_| !is_check) {
                self.edits.note(call, self.now, &joined(&folder, path), &self.project);
            }
        }
        let prints = |log: &String| {
            script
                .commands
                .iter()
                .any(|it| matches!(it.program(), "cat" | "tail") && it.arguments().contains(log))
        };
        let log_of = self.started.iter().rfind(|started| started.logs.iter().any(prints));
        let log_of = log_of.map(|started| started.call);
        let mut started = Started::new(call, at, text, folder, read, by_subagent);
        let runs = outcome::runs(&started);
        started.log_of = log_of.filter(|_| runs.iter().all(|run| run.kind.is_none()));
        if !runs.is_empty() || started.log_of.is_some() {
            self.put(call, runs);
            if self.started.len() == MAX_STARTED {
                self.started.pop_front();
            }
            self.started.push_back(started);
        }
    }

    fn output(&mut self, call: Call, text: String, ending: Ending) {
        self.moves.ended(call, &text, ending);
        let Some(place) = self.started.iter().position(|started| started.call == call) else {
            return;
        };
        if let Some(writer) = self.started[place].log_of.take() {
            self.started.remove(place);
            self.put(call, Vec::new());
            self.started
                .iter_mut()
                .filter(|it| it.call == writer)
                .for_each(|it| it.was_log_read = true);
            return self.output(writer, text, Ending::Running);
        }
        let started = &mut self.started[place];
        let is_over = started.take(text, ending);
        let runs = outcome::runs(started);
        match is_over {
            true => drop(self.started.remove(place)),
            false => started.keep_end(KEPT_BYTES),
        }
        self.put(call, runs);
    }

    /// Puts `runs` in place of those that `call` had.
    fn put(&mut self, call: Call, runs: Vec<Run>) {
        self.runs.retain(|run| run.call != call);
        runs.into_iter().for_each(|run| self.add(run));
    }

    fn add(&mut self, run: Run) {
        let class = |run: &Run| (run.kind, run.doubt, run.source);
        let own = class(&run);
        if self.runs.iter().filter(|run| class(run) == own).count() >= MAX_RUNS
            && let Some(oldest) = self.runs.iter().position(|run| class(run) == own)
        {
            self.runs.remove(oldest);
        }
        let place = self.runs.partition_point(|earlier| earlier.at.step <= run.at.step);
        self.runs.insert(place, run);
    }

    /// Gives what to add to the subagent's call numbers, and the last of its lines that was read.
    pub fn enter_subagent(&mut self, agent: &str) -> (Call, u64) {
        self.now.step += 1;
        let known = self.subagents.iter().rfind(|(id, _)| id == agent);
        (self.now.step << 24, known.map_or(0, |(_, line)| *line))
    }

    pub fn leave_subagent(&mut self, agent: &str, line: u64) {
        if self.subagents.len() == MAX_SUBAGENTS {
            self.subagents.pop_front();
        }
        self.subagents.push_back((agent.into(), line));
    }

    pub fn passed_undisturbed(&self, argv: &[String]) -> bool {
        let script = shell::of_argv(argv);
        let [command] = script.commands.as_slice() else { return false };
        let is_it = |run: &&Run| run.source == Source::Agent && run.words == command.words;
        let is_busy =
            self.runs.iter().any(|run| run.is(Outcome::Running) && run.at.turn == self.now.turn);
        self.runs.iter().rfind(is_it).is_some_and(|run| {
            run.is_plain_pass
                && run.at.step > self.disturbed
                && run.folder == self.project
                && !is_busy
        })
    }

    pub fn edits_after<'a>(&'a self, run: &'a Run) -> impl DoubleEndedIterator<Item = &'a Edit> {
        self.edits.after(run, &self.project)
    }

    /// The last time that git changed its code afterwards.
    pub fn move_after(&self, run: &Run) -> Option<&Move> {
        let mut later = self.moves.after(run.at.step);
        later.rfind(|it| edits::is_in_checkout_of(run, &it.folder, &self.project))
    }

    /// Whether no code was changed after it.
    pub fn is_fresh(&self, run: &Run) -> bool {
        self.edits_after(run).next().is_none() && self.move_after(run).is_none()
    }

    pub fn of_kind(&self, kind: Kind) -> impl DoubleEndedIterator<Item = &Run> + Clone {
        self.runs.iter().filter(move |run| run.kind == Some(kind))
    }
}

fn end_of(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(KEPT_BYTES / 4))..]
}
