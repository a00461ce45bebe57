//! The approved checks: when to run them, and what of their findings is the agent's to answer for.

use receipt_base::{Digest, escape};
use receipt_claims::{Claim, Says, owns_up};
use receipt_contract::session::{Since, Tried};
use receipt_record::{Check, Finding};
use receipt_verify::events::Session;
use receipt_verify::work::Checked;
use serde::{Deserialize, Serialize};

use super::found::Found;
use super::watch::{Look, Tree};
use crate::hook::deadline::Deadline;

/// They may be said of something else in the reply, so they lead to word for the user and no block.
const EXCUSES: [&str; 10] = [
    "pre-existing",
    "preexisting",
    "already fail",
    "already broken",
    "before my",
    "unrelated",
    "not related",
    "not caused by",
    "not from my",
    "not due to",
];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Checks {
    /// The state of the code that `results` are of, as in [`Look::code`].
    code: Option<Digest>,
    results: Vec<Tried>,
    /// Not to be tried again in this session: too slow, or it could not be run.
    set_aside: Vec<Vec<String>>,
    /// The findings since the turn's baseline that were owned up to, told, or not the agent's.
    settled: Vec<String>,
}

impl Checks {
    /// If the code is still as it was tried, the results bear on claims, though no failure is new.
    pub fn begin_turn(&mut self, look: &Look) {
        if look.code != self.code {
            self.results.clear();
        }
        self.results.iter_mut().for_each(|tried| tried.findings.clear());
        (self.code, self.settled) = (None, Vec::new());
    }

    /// Those of `approved` that the code as it is has yet to be tried by.
    pub fn due(&mut self, approved: &[Check], look: &Look, events: Option<&Session>) -> Vec<Check> {
        if self.code == look.code {
            return Vec::new();
        }
        (self.code, self.results) = (look.code, Vec::new());
        let is_known = |check: &Check| !look.touches_tests && passed_for_the_agent(check, events);
        let is_due = |check: &&Check| !self.set_aside.contains(&check.argv) && !is_known(check);
        approved.iter().filter(|_| look.code.is_some()).filter(is_due).cloned().collect()
    }

    pub fn run(
        &mut self,
        due: &[Check],
        since: &Since,
        tree: &Tree,
        deadline: Deadline,
        found: &mut Found,
    ) {
        let mut is_late = false;
        for tried in since.try_checks(&tree.workspace, due, deadline.for_checks()) {
            let command = escape::command(&tried.check.argv);
            match (tried.timed_out, tried.ran) {
                (false, true) => {
                    self.results.push(tried);
                    continue;
                }
                // An earlier check took its time.
                (true, _) if std::mem::replace(&mut is_late, true) => continue,
                (true, _) => found.notice(&format!(
                    "`{command}` outlasted the hook's {:?}, and is not tried again in this session. \
                     Put a quicker check in receipt.toml and run `receipt init`, or raise --timeout",
                    deadline.limit
                )),
                (false, false) => found.notice(&format!(
                    "`{command}` could not be run, and is not tried again in this session: {}",
                    tried.findings.first().map_or("", |finding| &finding.message)
                )),
            }
            self.set_aside.push(tried.check.argv);
        }
    }

    /// Takes what the checks themselves wrote for part of the code that they were run on.
    pub fn are_of(&mut self, look: &Look) {
        self.code = look.code;
    }

    /// The hook's run has no network, so where it fails and the agent's own passed, it shows nothing.
    fn telling<'a>(&'a self, events: Option<&'a Session>) -> impl Iterator<Item = &'a Tried> {
        self.results.iter().filter(move |tried| {
            tried.checked().is_some_and(|run| run.passed)
                || !passed_for_the_agent(&tried.check, events)
        })
    }

    pub fn facts(&self, events: Option<&Session>) -> Vec<Checked> {
        self.telling(events).filter_map(Tried::checked).collect()
    }

    /// With `is_excused`, no finding is held against the agent.
    pub fn judge(
        &mut self,
        reply: &str,
        claims: &[Claim],
        events: Option<&Session>,
        is_excused: bool,
        found: &mut Found,
    ) {
        let mut settled = Vec::new();
        for tried in self.telling(events) {
            for finding in &tried.findings {
                let key = format!("{} {:?} {:?}", finding.code, tried.check.argv, finding.test);
                match finding.code.as_str() {
                    _ if self.settled.contains(&key) => {}
                    _ if is_excused => settled.push(key),
                    "broken" if is_admitted(finding, claims) && disowns_a_failure(reply) => {
                        let fact = &finding.message;
                        found.notice(&format!(
                            "the reply says that a failure is not its doing, but {fact}"
                        ));
                        settled.push(key);
                    }
                    "broken" | "silenced" if is_admitted(finding, claims) => settled.push(key),
                    "broken" | "silenced" => {
                        let output = finding.output.as_deref().unwrap_or_default();
                        found.fault_with_output(key, &finding.message, output);
                    }
                    "rewritten" => {
                        found.notice(&finding.message);
                        settled.push(key);
                    }
                    _ => {}
                }
            }
        }
        self.settled.extend(settled);
    }
}

fn passed_for_the_agent(check: &Check, events: Option<&Session>) -> bool {
    events.is_some_and(|events| events.passed_since_last_edit(&check.argv))
}

fn disowns_a_failure(reply: &str) -> bool {
    let reply = reply.to_lowercase();
    EXCUSES.iter().any(|words| reply.contains(words))
}

fn is_admitted(finding: &Finding, claims: &[Claim]) -> bool {
    match &finding.test {
        Some(test) => owns_up(claims, test),
        None => {
            claims.iter().any(|claim| matches!(claim.says, Says::Fails(_) | Says::AlteredTests(_)))
        }
    }
}
