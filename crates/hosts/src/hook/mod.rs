//! The hook. Whatever happens, it answers in time, and a stop that it could not judge is let go
//! with word to the user.

mod contract;
mod deadline;
mod everyday;
mod launch;

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use receipt_base::{Failure, Id, escape};
use receipt_contract::Binding;
use receipt_transcript::Host;

pub use launch::Hook;

use crate::host::{adapter, render_answer};
use crate::protocol::{Answer, Manner, Moment, Payload, Rendered, Stop};
use deadline::Deadline;

/// For recording a lapse after the deadline. The margin that `init` gives the host covers it.
const GRACE: Duration = Duration::from_secs(3);
/// For noting a baseline, while the user waits for the agent to begin.
const BEFORE_A_TURN: Duration = Duration::from_secs(10);

/// The hook could not judge a stop under this contract, or none.
type Lapse = (Failure, Option<Id>);

impl Hook {
    /// Reads the host's `input` and acts on it. The process must exit once it has printed the
    /// answer, since work that is past its deadline goes on until then.
    pub fn respond(self, input: impl Read + Send + 'static) -> Rendered {
        let (deadline, hook) = (Deadline::after(self.deadline), Arc::new(self));
        let mut manner = Manner::default();
        let answer = hook.hear(input, deadline).and_then(|moment| match moment {
            None => Ok(Answer::LetGo),
            Some(Moment::Stop(stop)) => {
                manner = stop.manner;
                let (contract, hook) = (hook.contract_of(&stop).ok().flatten(), Arc::clone(&hook));
                deadline.run(move || hook.judge(&stop, deadline)).map_err(|why| (why, contract))
            }
            Some(moment) => {
                let hook = Arc::clone(&hook);
                let noted =
                    deadline.at_most(BEFORE_A_TURN).run(move || everyday::note(&hook, &moment));
                Ok(noted.map_or_else(
                    |why| Answer::Tell(told("no baseline, so changes go unchecked", &why)),
                    |()| Answer::LetGo,
                ))
            }
        });
        let answer = answer.unwrap_or_else(|lapse| {
            receipt_access::end_programs();
            hook.lapse(&lapse.0, lapse.1)
        });
        render_answer(hook.host, manner, &answer)
    }

    /// For a hook that was started wrongly. It reads `input` only to learn whose stop goes unjudged.
    pub fn give_up(self, input: impl Read + Send + 'static, failure: &Failure) -> Rendered {
        let hook = Arc::new(self);
        let contract = match hook.hear(input, Deadline::after(GRACE)) {
            Ok(Some(Moment::Stop(stop))) => hook.contract_of(&stop).ok().flatten(),
            Ok(_) => None,
            Err((_, contract)) => contract,
        };
        render_answer(hook.host, Manner::default(), &hook.lapse(failure, contract))
    }

    fn hear(
        self: &Arc<Self>,
        input: impl Read + Send + 'static,
        deadline: Deadline,
    ) -> Result<Option<Moment>, Lapse> {
        let (hook, home) = (Arc::clone(self), Some(self.home.clone()));
        let (host, inherited) = (self.host, self.contract.as_ref().and_then(|id| id.parse().ok()));
        let payload = deadline.run(move || Ok(Payload::read(host, input, home)?));
        let payload = payload.map_err(|why| (why, inherited))?;
        let inherited = inherited.filter(|_| payload.is_a_top_level_stop());
        let read = move || match hook.is_spare(&payload) {
            true => Ok(None),
            false => (adapter(host).read)(&payload),
        };
        deadline.run(read).map_err(|why| (why, inherited))
    }

    fn judge(&self, stop: &Stop, deadline: Deadline) -> Result<Answer, Failure> {
        let agent = stop.subagent.as_deref().unwrap_or_default();
        let mut handed_back = self.memory(&stop.place).note("handed-back", agent);
        // Its report has been judged and sent, and what it says now reaches nobody.
        if stop.manner == Manner::Ending && handed_back.recall() == Some(true) {
            return handed_back.keep(&false).map(|()| Answer::LetGo);
        }
        let named = self.contract_of(stop)?;
        let answer = match named.map(|id| Binding::of(&self.home, id)).transpose()?.flatten() {
            Some(binding) => contract::judge(self, stop, &binding)?,
            None => everyday::judge(self, stop, deadline)?,
        };
        if stop.manner == Manner::HandingBack {
            handed_back.keep(&!matches!(answer, Answer::Block(_)))?;
        }
        Ok(answer)
    }

    fn lapse(&self, failure: &Failure, contract: Option<Id>) -> Answer {
        let Some(contract) = contract else { return Answer::Tell(unchecked(failure)) };
        let (home, why) = (self.home.clone(), format!("the hook could not judge: {failure}"));
        let record = move || receipt_contract::record_lapse(&home, contract, &why);
        let record = match Deadline::after(GRACE).run(record) {
            Ok(Some(id)) => format!("That is recorded as {id}."),
            Ok(None) => "Its parent has accepted the work already.".into(),
            Err(_) => "That could not be recorded.".into(),
        };
        let next = format!("The contract is {contract}; `receipt accept {contract}` judges it.");
        Answer::Tell(format!("{}\n{record} {next}", unchecked(failure)))
    }
}

/// The answer of a hook that has no home to record in.
pub fn excuse(host: Host, failure: &Failure) -> Rendered {
    render_answer(host, Manner::default(), &Answer::Tell(unchecked(failure)))
}

fn unchecked(failure: &Failure) -> String {
    told("the agent was let go unchecked", failure)
}

fn told(effect: &str, failure: &Failure) -> String {
    let (fact, hint) = (failure.to_string(), failure.hint());
    format!("receipt: {effect}: {}\nhint: {}", escape::line(&fact), escape::line(&hint))
}
