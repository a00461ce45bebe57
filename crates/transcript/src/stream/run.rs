//! What is known of a run so far, whichever host tells it, and the rules that make it a handback.

use std::collections::{BTreeMap, BTreeSet};

use receipt_base::escape;
use receipt_record::{AgentRun, Handback, ModelUsage};

use super::{Fault, HandbackError};

/// The id of the top agent, which no host names.
pub(crate) const TOP_AGENT: &str = "main";

// These keep memory, and the record that holds the handback, small whatever a worker prints.
pub(crate) const MAX_ENTRIES: usize = 10_000;
pub(crate) const TOO_MANY: Fault = Fault::Limit("a handback may list 10,000 agents or models");
const MAX_TEXT_CHARS: usize = 300;
const MAX_NOTES: usize = 20;

#[derive(Default)]
pub(crate) enum Ending {
    /// No last event yet: if the output stops here, the run was killed.
    #[default]
    Open,
    Completed,
    Failed(String),
}

#[derive(Default)]
pub(crate) struct Run {
    pub reply: String,
    pub ending: Ending,
    pub provider: Option<String>,
    pub request_model: Option<String>,
    pub served_model: Option<String>,
    /// What to use where neither the host nor the parent names the served model.
    pub display_model: Option<String>,
    /// The hint for a refusal for want of a model.
    pub model_remedy: &'static str,
    pub agents: Vec<AgentRun>,
    /// From a host that counts its subagents but may not name them.
    pub subagent_count: u64,
    pub models: BTreeMap<String, ModelUsage>,
    /// Usage that the host does not put under a model; it belongs to the top agent's.
    pub top_usage: Option<ModelUsage>,
    pub cost_micro_usd: Option<u64>,
    session: Option<String>,
    positions: BTreeMap<String, usize>,
    notes: Vec<String>,
}

impl Run {
    /// Starts afresh if the output has moved on to another session, as in a file appended to.
    pub fn enter(&mut self, session: Option<String>) {
        if session.is_some() && session != self.session {
            if self.session.is_some() {
                self.restart();
            }
            self.session = session;
        }
    }

    pub fn restart(&mut self) {
        *self = Self::default();
        self.note("the output holds several runs; only the last is counted");
    }

    /// The agent with this id, added if it is new.
    pub fn agent(&mut self, id: &str) -> Result<&mut AgentRun, Fault> {
        let id = clip(id);
        let position = match self.positions.get(&id) {
            Some(&position) => position,
            None if self.agents.len() >= MAX_ENTRIES => return Err(TOO_MANY),
            None => {
                self.positions.insert(id.clone(), self.agents.len());
                self.agents.push(AgentRun { id, ..AgentRun::default() });
                self.agents.len() - 1
            }
        };
        Ok(&mut self.agents[position])
    }

    pub fn set_models(
        &mut self,
        models: impl ExactSizeIterator<Item = (String, ModelUsage)>,
    ) -> Result<(), Fault> {
        if models.len() > MAX_ENTRIES {
            return Err(TOO_MANY);
        }
        self.models = models.map(|(name, usage)| (clip(&name), usage)).collect();
        Ok(())
    }

    pub fn note(&mut self, note: &str) {
        let note = clip(note);
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The output ended within an event.
    pub fn cut_short(&mut self) {
        if !matches!(self.ending, Ending::Failed(_)) {
            self.ending = Ending::Failed("the output ends in the middle of an event".into());
        }
    }

    /// A failure is looked for before anything is refused: a failed run seldom names a model.
    pub fn settle(
        mut self,
        stated_model: Option<&str>,
        seen_crash: Option<String>,
        fault: Option<Fault>,
    ) -> Result<(String, Handback), HandbackError> {
        let crash = match (seen_crash, std::mem::take(&mut self.ending)) {
            (Some(seen), Ending::Failed(told)) => Some(format!("{seen}: {told}")),
            (Some(reason), _) | (None, Ending::Failed(reason)) => Some(reason),
            // The last event may be the very one that could not be read.
            (None, Ending::Open) if fault.is_none() => {
                Some("the output ends before the run's result".into())
            }
            (None, _) => None,
        };
        let model = self.model(stated_model);
        let fault = match fault {
            Some(limit @ Fault::Limit(_)) => Some(limit),
            Some(fault) if crash.is_some() => {
                self.note(&fault.to_string());
                None
            }
            None if crash.is_some() => None,
            None if model.is_none() => Some(Fault::NoModel { remedy: self.model_remedy }),
            None if self.agents.is_empty() => Some(Fault::NoAgents),
            fault => fault,
        };
        let reply = std::mem::take(&mut self.reply);
        let handback = self.into_handback(model, crash);
        match fault {
            Some(fault) => Err(HandbackError::new(fault, reply, handback)),
            None => Ok((reply, handback)),
        }
    }

    /// The top agent's model, and whether it was only stated.
    fn model(&mut self, stated: Option<&str>) -> Option<(String, bool)> {
        let served = self.served_model.as_deref().and_then(model_name);
        match (served, stated.and_then(model_name)) {
            (Some(served), stated) => {
                if let Some(stated) = stated.filter(|stated| *stated != served) {
                    self.note(&format!("{stated:?} was stated, but the host names {served:?}"));
                }
                Some((served, false))
            }
            (None, Some(stated)) => Some((stated, true)),
            (None, None) => {
                let name = self.display_model.as_deref().and_then(model_name)?;
                self.note("the model is the host's display name for the one requested");
                Some((name, false))
            }
        }
    }

    fn into_handback(mut self, model: Option<(String, bool)>, crash: Option<String>) -> Handback {
        let unknown = || (Handback::UNKNOWN_MODEL.to_owned(), false);
        let model = model.unwrap_or_else(unknown);
        if let Some(usage) = self.top_usage {
            self.models.insert(model.0.clone(), usage);
        }
        let (response_model, model_stated) = if crash.is_some() { unknown() } else { model };

        let ids: BTreeSet<&str> = self.agents.iter().map(|agent| &*agent.id).collect();
        let mut agent_count =
            (!ids.is_empty()).then(|| self.subagent_count.saturating_add(1).max(ids.len() as u64));

        let numbers = self.models.values_mut().flat_map(|usage| {
            [&mut usage.input_tokens, &mut usage.output_tokens, &mut usage.cost_micro_usd]
        });
        let too_large = numbers
            .chain([&mut self.cost_micro_usd, &mut agent_count])
            .filter_map(|number| number.take_if(|number| *number > receipt_record::MAX_NUMBER))
            .count();
        if too_large > 0 {
            self.note("numbers of 2^53 or more are left out");
        }

        Handback {
            provider: self.provider.as_deref().map(clip),
            request_model: self.request_model.as_deref().and_then(model_name),
            response_model,
            model_stated,
            agents: self.agents,
            agent_count,
            models: self.models,
            cost_micro_usd: self.cost_micro_usd,
            crash: crash.as_deref().map(clip),
            notes: self.notes,
            ..Handback::default()
        }
    }
}

/// `name`, unless it only stands in for a model.
pub(crate) fn model_name(name: &str) -> Option<String> {
    let name = name.trim();
    let stand_ins = ["", Handback::UNKNOWN_MODEL, "<synthetic>"];
    (!stand_ins.iter().any(|word| word.eq_ignore_ascii_case(name))).then(|| clip(name))
}

/// Shortens a name or message that a worker chose.
pub(crate) fn clip(text: &str) -> String {
    escape::clip(text, MAX_TEXT_CHARS).into()
}
