//! The agent hosts. All that is particular to one is in its folder, behind an [`Adapter`].

mod claude;
mod codex;
mod cursor;
mod gemini;

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::doctor::{Examination, Guard};
use crate::grant::AgentFiles;
use crate::init::{InitError, Install, Plan};
use crate::settings::{Dialect, Hooks};
use crate::stop::{Answer, Payload, Rendered, Stop, StopError};

macro_rules! hosts {
    ($($variant:ident => $module:ident,)+) => {
        /// A program that runs agents.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Host {
            $($variant,)+
        }

        impl Host {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            pub(crate) fn adapter(self) -> &'static Adapter {
                match self {
                    $(Self::$variant => &$module::ADAPTER,)+
                }
            }
        }
    };
}

hosts! {
    Claude => claude,
    Codex => codex,
    Gemini => gemini,
    Cursor => cursor,
}

/// What the rest of the crate needs to know of a host.
pub(crate) struct Adapter {
    pub name: &'static str,
    pub read_stop: fn(&Payload) -> Result<Option<Stop>, StopError>,
    pub answer: fn(&Answer, Option<&Stop>) -> Rendered,
    pub hooks: Hooks,
    pub json: Dialect,
    /// Plans the edits to the project's settings, and returns the steps left to the user.
    pub init: fn(&Install, &mut Plan) -> Result<Vec<String>, InitError>,
    /// Adds the host's checks, and says whether its sandbox keeps a worker from the key.
    pub examine: fn(&mut Examination) -> Guard,
    pub agent_files: AgentFiles,
}

impl Host {
    /// As typed on the command line.
    pub fn name(self) -> &'static str {
        self.adapter().name
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a host; the hosts are {known}", known = known_names())]
pub struct UnknownHost(String);

fn known_names() -> String {
    Host::ALL.iter().map(|host| host.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Host {
    type Err = UnknownHost;

    fn from_str(name: &str) -> Result<Self, UnknownHost> {
        let found = Self::ALL.iter().find(|host| host.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownHost(name.to_owned()))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Host {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
