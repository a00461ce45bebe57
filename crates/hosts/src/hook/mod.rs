//! The stop hook. Whatever happens, it answers in time, and a stop that it could not judge is let
//! go with word to the user.

mod judge;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use receipt_base::{Code, Explain, Failure, Id, escape};
use receipt_record::Home;

use crate::stop::Payload;
use crate::{Answer, Host, Rendered, Stop, render_answer};

/// For recording a lapse after the deadline. The margin that `init` gives the host covers it.
const GRACE: Duration = Duration::from_secs(3);

pub struct Hook {
    pub host: Host,
    pub home: Home,
    /// The root that was named, for an agent that is not in a worktree.
    pub root: Option<PathBuf>,
    /// The top-level agent's contract, unless its prompt names one.
    pub contract: Option<String>,
    /// Workers get their receipts from a signer, which runs nothing.
    pub has_signer: bool,
    pub allow_run: bool,
    pub deadline: Duration,
    pub user_home: Option<PathBuf>,
    /// The environment, which tells where the host's settings are.
    pub variables: HashMap<OsString, OsString>,
}

/// How far the host's input could be read.
#[derive(Default)]
struct Heard {
    is_about_a_subagent: OnceLock<bool>,
    /// `None` for an event that is not a stop.
    stop: OnceLock<Option<Stop>>,
}

impl Heard {
    fn read(&self, host: Host, input: impl Read) -> Result<Option<&Stop>, Failure> {
        let payload = Payload::read(input)?;
        self.is_about_a_subagent.get_or_init(|| payload.is_about_a_subagent());
        let stop = (host.adapter().read_stop)(&payload)?;
        Ok(self.stop.get_or_init(|| stop).as_ref())
    }

    fn stop(&self) -> Option<&Stop> {
        self.stop.get()?.as_ref()
    }
}

impl Hook {
    /// Reads the host's `input` and judges the stop. The process must exit once it has printed the
    /// answer, since work that is past its deadline goes on until then.
    pub fn respond(self, input: impl Read + Send + 'static) -> Rendered {
        let (hook, heard) = (Arc::new(self), Arc::new(Heard::default()));
        let judged = within(hook.deadline, {
            let (hook, heard) = (Arc::clone(&hook), Arc::clone(&heard));
            move || heard.read(hook.host, input)?.map_or(Ok(Answer::LetGo), |stop| hook.judge(stop))
        });
        let answer = judged.unwrap_or_else(|failure| {
            receipt_access::end_programs();
            hook.lapse(&heard, &failure)
        });
        render_answer(hook.host, heard.stop(), &answer)
    }

    /// For a hook that was started wrongly. It reads `input` only to learn whose stop goes unjudged.
    pub fn give_up(self, input: impl Read + Send + 'static, failure: &Failure) -> Rendered {
        let (host, heard) = (self.host, Arc::new(Heard::default()));
        let reader = Arc::clone(&heard);
        let _ = within(GRACE, move || reader.read(host, input).map(drop));
        render_answer(host, heard.stop(), &self.lapse(&heard, failure))
    }

    /// A subagent's hook inherits its parent's environment, and so its parent's contract.
    fn contract_of(&self, stop: &Stop) -> Result<Option<Id>, Failure> {
        let inherited = self.contract.as_ref().filter(|_| stop.top_level);
        Ok(stop.contract.as_ref().or(inherited).map(|id| id.parse()).transpose()?)
    }

    fn lapse(&self, heard: &Heard, failure: &Failure) -> Answer {
        let contract = match (heard.stop.get(), heard.is_about_a_subagent.get()) {
            (Some(Some(stop)), _) => self.contract_of(stop).ok().flatten(),
            (Some(None), _) | (None, Some(true)) => None,
            (None, _) => self.contract.as_ref().and_then(|id| id.parse().ok()),
        };
        let Some(contract) = contract else { return Answer::Tell(unchecked(failure)) };
        let (home, why) = (self.home.clone(), format!("the hook could not judge: {failure}"));
        let recorded = within(GRACE, move || receipt_contract::record_lapse(&home, contract, &why));
        let record = match recorded {
            Ok(Some(id)) => format!("That is recorded as {id}."),
            Ok(None) => "Its parent has accepted the work already.".into(),
            Err(_) => "That could not be recorded.".into(),
        };
        Answer::Tell(format!("{}\n{record} The contract is {contract}.", unchecked(failure)))
    }
}

/// The answer of a hook that has no home to record in.
pub fn excuse(host: Host, failure: &Failure) -> Rendered {
    render_answer(host, None, &Answer::Tell(unchecked(failure)))
}

fn unchecked(failure: &Failure) -> String {
    let (fact, hint) = (failure.to_string(), failure.hint());
    let (fact, hint) = (escape::line(&fact), escape::line(&hint));
    format!("receipt: the agent was let go unchecked: {fact}\nhint: {hint}")
}

/// Does `work` on a thread of its own, which is left behind if it takes longer than `limit`.
fn within<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let (tell, hear) = mpsc::channel();
    // A thread that cannot start drops `tell`, just as one that panics does.
    let _ = thread::Builder::new().spawn(move || drop(tell.send(work())));
    hear.recv_timeout(limit).map_err(|error| match error {
        RecvTimeoutError::Timeout => Lapse::TooSlow(limit),
        RecvTimeoutError::Disconnected => Lapse::Crashed,
    })?
}

#[derive(Debug, thiserror::Error)]
enum Lapse {
    #[error("it took longer than {0:?}")]
    TooSlow(Duration),
    #[error("the check crashed")]
    Crashed,
}

impl Explain for Lapse {
    fn code(&self) -> Code {
        match self {
            Self::TooSlow(_) => Code::HookTimeout,
            Self::Crashed => Code::Internal,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::TooSlow(_) => {
                "check the work with `receipt accept ID`; raise the hook's --timeout and the host's"
            }
            Self::Crashed => "check the work with `receipt accept ID`, and please report this",
        }
        .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_failure_to_judge() {
        let crashed = within::<()>(Duration::from_secs(60), || panic!("a bug"));
        assert_eq!(crashed.unwrap_err().code().name(), "internal");
    }
}
