//! Turns what a host's reader finds into events: it pairs results with calls, and finds where
//! turns end.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::memory::Memory;
use crate::{Call, Conversation, Ending, Event, Host, Message, What};

/// Calls that wait for a result. More than this many were abandoned.
const MAX_OPEN: usize = 256;
const MAX_OPENING: usize = 16;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub conversation: Conversation,
    /// What a host's reader must remember from line to line, in its own shape.
    pub memory: Memory,
    open: VecDeque<Open>,
    calls: Call,
    turn: Turn,
    has_own_prompt: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Turn {
    #[default]
    Working,
    /// A message came, and no tool was called after it.
    Spoke,
    /// A report went through a tool. What is said after it reaches nobody.
    Reported,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Open {
    id: String,
    pub call: Call,
    pub role: Role,
    /// What the host calls it while it runs in the background.
    task: Option<String>,
    /// A subagent's steps were written into this file.
    shown: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    Command,
    Edit,
    Subagent,
    /// Asks after the task of this name.
    Poll(String),
    /// Waits for subagents.
    Wait,
    Other,
}

impl State {
    pub fn open_reply(&self) -> Option<&Message> {
        self.conversation.message.as_ref().filter(|_| self.turn != Turn::Working)
    }
}

pub(crate) struct Recorder<'a> {
    pub host: Host,
    pub state: &'a mut State,
    pub line: u64,
    pub by_subagent: bool,
    pub take: &'a mut dyn FnMut(Event),
}

impl Recorder<'_> {
    pub fn emit(&mut self, what: What) {
        (self.take)(Event { line: self.line, by_subagent: self.by_subagent, what });
    }

    pub fn folder(&mut self, folder: &str) {
        if self.state.conversation.folder.is_none() {
            self.state.conversation.folder = Some(folder.into());
            self.emit(What::Began { folder: folder.into() });
        }
    }

    pub fn end_turn(&mut self) {
        if self.by_subagent {
            return;
        }
        if let Some(reply) = self.state.open_reply().cloned() {
            self.emit(What::Reply(reply));
        }
        self.state.turn = Turn::Working;
    }

    pub fn prompt(&mut self, text: String) {
        self.slash_command(text);
        self.state.has_own_prompt |= !self.by_subagent;
    }

    /// A prompt that may be the host's business alone, so the next one can still be the first.
    pub fn slash_command(&mut self, text: String) {
        if self.by_subagent {
            return;
        }
        self.end_turn();
        let opening = &mut self.state.conversation.opening;
        if !self.state.has_own_prompt {
            opening.truncate(MAX_OPENING);
            opening.push(text.clone());
        }
        self.state.conversation.prompts += 1;
        self.emit(What::Prompt(text));
    }

    pub fn message(&mut self, text: String) {
        if !self.by_subagent && self.state.turn != Turn::Reported && !text.trim().is_empty() {
            self.state.conversation.message = Some(Message { line: self.line, text });
            self.state.turn = Turn::Spoke;
        }
    }

    /// A subagent's last message, sent through a tool.
    pub fn report(&mut self, text: String) {
        if !self.by_subagent {
            if self.state.turn == Turn::Reported {
                self.end_turn();
            }
            self.state.conversation.message = Some(Message { line: self.line, text });
            self.state.turn = Turn::Reported;
        }
    }

    pub fn rewind(&mut self, to: u64, drops_first_prompt: bool) {
        self.end_turn();
        self.state.conversation.message = None;
        if drops_first_prompt {
            self.state.conversation.opening.clear();
            self.state.has_own_prompt = false;
        }
        self.emit(What::Rewound { to });
    }

    /// Notes a tool call, whose result will bear `id`.
    pub fn call(&mut self, id: &str, role: Role) -> Call {
        if !self.by_subagent {
            if self.state.turn == Turn::Reported {
                self.end_turn();
            }
            self.state.turn = Turn::Working;
            self.state.conversation.message = None;
        }
        self.state.calls += 1;
        let call = self.state.calls;
        self.keep(Open { id: id.into(), call, role, task: None, shown: false });
        call
    }

    /// The call waits for a result, or for another.
    pub fn keep(&mut self, open: Open) {
        if self.state.open.len() == MAX_OPEN {
            self.state.open.pop_front();
        }
        self.state.open.push_back(open);
    }

    pub fn command(&mut self, id: &str, text: &str, folder: Option<&str>) -> Call {
        let call = self.call(id, Role::Command);
        self.emit(What::Command { call, text: text.into(), folder: folder.map(str::to_owned) });
        call
    }

    /// A command that the agent did not call just now: the user's, or one told of as it ends.
    pub fn aside(&mut self, text: &str, folder: Option<&str>) -> Call {
        self.state.calls += 1;
        let call = self.state.calls;
        self.emit(What::Command { call, text: text.into(), folder: folder.map(str::to_owned) });
        call
    }

    pub fn edit<'p>(&mut self, id: &str, paths: impl IntoIterator<Item = &'p str>) {
        let call = self.call(id, Role::Edit);
        paths.into_iter().for_each(|path| self.emit(What::Edit { call, path: path.into() }));
    }

    pub fn delegate(&mut self, id: &str) {
        let call = self.call(id, Role::Subagent);
        self.emit(What::Delegated { call });
    }

    pub fn tool(&mut self, id: &str, name: &str) {
        self.call(id, Role::Other);
        self.emit(What::Tool { name: name.into() });
    }

    /// Notes that the subagent started by the call `id` writes its steps here.
    pub fn shown(&mut self, id: &str) {
        let is_it = |open: &&mut Open| open.role == Role::Subagent && open.id == id;
        self.state.open.iter_mut().filter(is_it).for_each(|open| open.shown = true);
    }

    /// The call that a result with this id answers.
    pub fn answered(&mut self, id: &str) -> Option<Open> {
        let at = self.state.open.iter().position(|open| open.task.is_none() && open.id == id)?;
        self.state.open.remove(at)
    }

    /// The call goes on in the background, where its steps are no longer written down.
    pub fn detach(&mut self, open: Open, task: &str) {
        self.state.open.retain(|old| old.task.as_deref() != Some(task));
        self.keep(Open { task: Some(task.into()), shown: false, ..open });
    }

    /// The background call of this name. It is kept after it ends, as its output can come later.
    pub fn task(&self, task: &str) -> Option<Open> {
        self.state.open.iter().rfind(|open| open.task.as_deref() == Some(task)).cloned()
    }

    /// The same, for a call of which nothing more will come.
    pub fn take_task(&mut self, task: &str) -> Option<Open> {
        let at = self.state.open.iter().rposition(|open| open.task.as_deref() == Some(task))?;
        self.state.open.remove(at)
    }

    /// The background task whose name is in `text`, as it is in the path of its output.
    pub fn task_named_in(&self, text: &str) -> Option<String> {
        let mut tasks = self.state.open.iter().rev().filter_map(|open| open.task.as_deref());
        let leads: Vec<_> = text.match_indices(".output").map(|(at, _)| &text[..at]).collect();
        tasks.find(|task| leads.iter().any(|lead| lead.ends_with(task))).map(str::to_owned)
    }

    pub fn output(&mut self, call: Call, text: String, ending: Ending) {
        self.emit(What::Output { call, text, ending });
    }

    pub fn returned(&mut self, open: &Open, agent: Option<&str>) {
        let agent = agent.map(|agent| (self.host, agent.to_owned()));
        self.emit(What::Returned { call: open.call, agent, shown: open.shown });
    }
}
