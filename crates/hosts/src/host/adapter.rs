//! What the rest of the crate needs to know of a host.

use receipt_base::Failure;

use crate::agent::AgentFiles;
use crate::edit::{InitError, Install, Plan};
use crate::examine::{Examination, Guard};
use crate::protocol::{Answer, Manner, Moment, Payload, Rendered};
use crate::settings::{Installed, Profile};

pub(crate) struct Adapter {
    pub profile: &'static Profile,
    pub read: fn(&Payload) -> Result<Option<Moment>, Failure>,
    pub answer: fn(&Answer, Manner) -> Rendered,
    /// The variable in which it gives hooks the folder that it took the project's settings from.
    pub project_variable: Option<&'static str>,
    /// Whether it runs this hook of the project's, for this event. It may want trust first.
    pub runs: fn(&mut Examination, &str, &Installed) -> bool,
    /// Whether the user has our plugin switched on. Adds the checks on it.
    pub has_plugin: fn(&mut Examination) -> bool,
    /// Plans the edits to the project's settings, and returns the steps left to the user.
    pub init: fn(&Install, &mut Plan) -> Result<Vec<String>, InitError>,
    /// Adds the host's checks, and says whether its sandbox keeps a worker from the key.
    pub examine: fn(&mut Examination) -> Guard,
    pub agent_files: AgentFiles,
}
