//! Why a handback is refused, with what could be read of it.

use receipt_base::{Code, Explain};
use receipt_record::Handback;

/// A refusal. It keeps what was read, because a supervised attempt is recorded whatever it printed.
#[derive(Debug, thiserror::Error)]
#[error("{fault}")]
pub struct HandbackError {
    fault: Fault,
    salvage: Box<(String, Handback)>,
}

impl HandbackError {
    pub(crate) fn new(fault: Fault, reply: String, mut handback: Handback) -> Self {
        handback.notes.push(format!("refused: {fault}"));
        Self { fault, salvage: Box::new((reply, handback)) }
    }

    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    /// The reply, and a handback fit to sign: the tokens and cost that were read, the model
    /// `unknown` if there was none, and a note that gives this refusal.
    pub fn into_salvage(self) -> (String, Handback) {
        *self.salvage
    }
}

impl From<std::io::Error> for HandbackError {
    fn from(error: std::io::Error) -> Self {
        Self::new(Fault::Unreadable(error), String::new(), Handback::default())
    }
}

/// What is wrong with a handback.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot read the handback: {0}")]
    Unreadable(std::io::Error),
    #[error("the handback is empty")]
    Empty,
    #[error("this is no handback: neither a known host's output nor the handback format")]
    Unrecognised,
    #[error("cannot read line {line} of the handback: {problem}")]
    Malformed { line: u64, problem: String },
    #[error("the handback has the key {found:?}, and no {meant:?}")]
    MistypedKey { found: String, meant: &'static str },
    #[error("the handback has schema {0}, and this version reads schema 1")]
    Schema(f64),
    #[error("the handback names no served model")]
    NoModel { remedy: &'static str },
    #[error("the handback lists no agents")]
    NoAgents,
    #[error("an agent in the handback has a blank id")]
    BlankAgent,
    #[error("the worker's output is past a limit: {0}")]
    Limit(&'static str),
}

impl Fault {
    pub(crate) const LONG_REPLY: Self = Self::Limit("a reply may have 16 MiB");
}

impl Explain for HandbackError {
    fn code(&self) -> Code {
        match self.fault {
            Fault::Unreadable(_) => Code::Unreadable,
            Fault::Empty | Fault::Unrecognised => Code::NotAHandback,
            Fault::Malformed { .. } | Fault::MistypedKey { .. } | Fault::Schema(_) => {
                Code::HandbackMalformed
            }
            Fault::NoModel { .. } => Code::HandbackNoModel,
            Fault::NoAgents | Fault::BlankAgent => Code::HandbackNoAgents,
            Fault::Limit(_) => Code::TooLarge,
        }
    }

    fn hint(&self) -> String {
        match &self.fault {
            Fault::Unreadable(_) => "check that it is a file which you may read".into(),
            Fault::Empty => {
                "see the host's standard error; `receipt supervise` records a run that prints nothing"
                    .into()
            }
            Fault::Unrecognised => "pass a plain reply with --reply; for a handback, save as UTF-8 \
                the output of `claude -p --output-format stream-json --verbose`, \
                `codex exec --json` or `gemini -o stream-json`"
                .into(),
            Fault::Malformed { .. } => "mend that line, or save the host's output again".into(),
            Fault::MistypedKey { meant, .. } => format!("did you mean {meant:?}?"),
            Fault::Schema(_) => "write \"schema\": 1, or use a later version of receipt".into(),
            Fault::NoModel { remedy } => (*remedy).into(),
            Fault::NoAgents | Fault::BlankAgent => "list every agent that ran, the top one too: \
                \"agents\": [{\"gen_ai.agent.id\": \"main\"}]"
                .into(),
            Fault::Limit(_) => "have the worker put long results in files, and print less".into(),
        }
    }
}
