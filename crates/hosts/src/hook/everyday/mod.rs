//! The hook with no contract. It notes the tree when a session or a turn starts, and at a stop holds
//! the last message and the change against the transcript, the tree and the approved checks.

mod blocks;
mod checks;
mod claims;
mod elsewhere;
mod found;
mod receipts;
mod watch;

use receipt_base::Failure;
use receipt_claims::Claim;
use receipt_contract::session::Since;
use receipt_contract::standing;
use serde::{Deserialize, Serialize};

use super::deadline::Deadline;
use super::launch::Hook;
use crate::protocol::{Answer, Moment, Source, Stop};
use blocks::Blocks;
use checks::Checks;
use found::Found;
use watch::{Tree, Watch};

/// What a session keeps about one root. Only its top-level agent writes it.
#[derive(Default, Serialize, Deserialize)]
struct State {
    watch: Watch,
    checks: Checks,
    /// A prompt that comes now steers the work, and does not start it anew.
    is_mid_turn: bool,
    /// How many things the agent had done when it was last let go.
    actions: u64,
}

/// Takes note of the start of a session or a turn.
pub(super) fn note(hook: &Hook, moment: &Moment) -> Result<(), Failure> {
    let (Moment::Start { place, .. } | Moment::Prompt(place)) = moment else { return Ok(()) };
    let memory = hook.memory(place);
    let tree = Tree::new(hook.workspace(&place.folder)?, &memory);
    if !hook.is_a_project(&tree.workspace.root) {
        return Ok(());
    }
    let mut note = memory.note("tree", tree.workspace.root.path());
    let recalled: Option<State> = note.recall();
    // If what follows fails or is cut off, the hook goes on with no baseline, and does not make the
    // user wait for one at every prompt.
    let mut without_baseline = || note.keep(&State::default());
    let mut state = match (recalled, moment) {
        (Some(mut state), Moment::Prompt(_)) if !state.is_mid_turn => {
            without_baseline()?;
            state.watch.look(&tree)?;
            state.checks.begin_turn(&state.watch.last);
            state.watch.begin_turn(&tree)?;
            state
        }
        (Some(state), _) => state,
        (None, _) => {
            without_baseline()?;
            memory.forget_idle_sessions();
            let is_new = matches!(moment, Moment::Start { source: Source::New, .. });
            State { watch: Watch::begin(&tree, !is_new)?, ..State::default() }
        }
    };
    match moment {
        Moment::Start { source: Source::Resumed, .. } => state.is_mid_turn = false,
        Moment::Prompt(_) => state.is_mid_turn = true,
        _ => {}
    }
    note.keep(&state)
}

pub(super) fn judge(hook: &Hook, stop: &Stop, deadline: Deadline) -> Result<Answer, Failure> {
    let memory = hook.memory(&stop.place);
    let tree = Tree::new(hook.workspace(&stop.place.folder)?, &memory);
    let mut note = memory.note("tree", tree.workspace.root.path());
    let recalled: Option<State> = note.recall();
    let is_kept = recalled.is_some() && stop.subagent.is_none();
    let mut state = recalled.unwrap_or_default();
    let found = state.examine(hook, stop, &tree, deadline)?;

    let mut tally = memory.note("blocks", stop.subagent.as_deref().unwrap_or_default());
    let mut blocks: Blocks = tally.recall().unwrap_or_default();
    let is_blocked = blocks.admit(state.watch.last.state, &found.faults);
    // A block that cannot be counted could come again for ever, so it fails here and is none.
    if !blocks.is_empty() {
        tally.keep(&blocks)?;
    }
    if is_kept {
        state.is_mid_turn = is_blocked;
        if !is_blocked {
            state.actions = stop.events.as_ref().map_or(0, |events| events.actions());
        }
        note.keep(&state)?;
    }
    Ok(answer(stop, &found, is_blocked))
}

impl State {
    fn examine(
        &mut self,
        hook: &Hook,
        stop: &Stop,
        tree: &Tree,
        deadline: Deadline,
    ) -> Result<Found, Failure> {
        let (mut found, claims) = (Found::default(), receipt_claims::read(&stop.reply));
        let events = stop.events.as_ref();
        let has_acted = events.is_none_or(|events| events.actions() != self.actions);
        // A subagent shares the tree with others who are still at work. Its parent's stop is tried.
        let may_try =
            stop.subagent.is_none() && (has_acted || claims.iter().any(claims::is_of_a_check));
        let approved = may_try.then(|| standing::approved(&tree.workspace)).flatten();
        let approved = approved.as_ref().map_or(&[][..], |terms| terms.checks());
        let needs_look = !approved.is_empty() || claims.iter().any(claims::is_of_the_change);

        let mut facts = Vec::new();
        let since = if needs_look { self.look(tree, &mut found) } else { None };
        if !approved.is_empty() {
            let due = self.checks.due(approved, &self.watch.last, events);
            if !due.is_empty()
                && let Some(since) =
                    since.map_or_else(|| self.watch.since_turn(tree), |it| Ok(Some(it)))?
            {
                self.checks.run(&due, &since, tree, deadline, &mut found);
                self.look(tree, &mut found);
                self.checks.are_of(&self.watch.last);
            }
            let is_excused = receipt_claims::blocked(&stop.reply).is_some()
                || !(has_acted || says_it_worked(&claims));
            self.checks.judge(&stop.reply, &claims, events, is_excused, &mut found);
            facts = self.checks.facts(events);
        }

        let rulings = match hook.is_a_project(&tree.workspace.root) && !claims.is_empty() {
            true => claims::rule(stop, &claims, &facts, &self.watch, tree)?,
            false => Vec::new(),
        };
        claims::judge(stop, &claims, &rulings, &mut found);
        if !receipt_claims::cited(&stop.reply).is_empty() {
            receipts::judge(&tree.workspace, &stop.reply, &mut found)?;
        }
        // Blocks are counted by the state of the tree.
        if !needs_look && !found.faults.is_empty() {
            self.look(tree, &mut found);
        }
        Ok(found)
    }

    /// A tree that cannot be read is given up, and the session goes on by its transcript.
    fn look(&mut self, tree: &Tree, found: &mut Found) -> Option<Since> {
        self.watch.look(tree).unwrap_or_else(|failure| {
            *self = Self::default();
            found.notice(&format!("changes go unchecked in this session: {failure}"));
            None
        })
    }
}

fn says_it_worked(claims: &[Claim]) -> bool {
    claims.iter().any(|claim| claims::is_of_a_check(claim) || claims::is_of_the_change(claim))
}

fn answer(stop: &Stop, found: &Found, is_blocked: bool) -> Answer {
    let who = if stop.subagent.is_some() { "subagent" } else { "agent" };
    let news = found.for_the_user();
    match (found.faults.is_empty(), stop.can_block()) {
        (false, false) => {
            Answer::Block(format!("receipt: the subagent's report does not hold:\n{news}"))
        }
        (false, true) if is_blocked => Answer::Block(format!(
            "receipt checked your work and your reply:\n{}\
             Mend that, or say plainly what fails or was not done. If a failure is not from your \
             change, leave it and say so.",
            found.for_the_agent()
        )),
        (false, true) => Answer::Tell(format!(
            "receipt: the {who} was let go with this unmended:\n{}",
            news.trim_end()
        )),
        (true, _) if news.is_empty() => Answer::LetGo,
        (true, _) => Answer::Tell(format!("receipt:\n{}", news.trim_end())),
    }
}
