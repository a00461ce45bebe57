//! A claim that no run bears on: whether anything else may have been one.

use super::{Case, Ruling, fact};
use crate::events::run::{Doubt, Kind, Outcome, Run, Source};
use crate::events::{Status, scope};

impl Case<'_> {
    pub(super) fn never_ran(&self, kind: Option<Kind>) -> Ruling {
        let least = if kind == Some(Kind::Tests) { Doubt::TestsOnly } else { Doubt::Slight };
        let may_have = |run: &&Run| match (run.source, run.kind, kind) {
            (Source::User, ..) => self.ledger.is_fresh(run),
            _ if run.is(Outcome::Void) => false,
            (Source::Ci, ..) => true,
            (_, None, _) => run.doubt >= least,
            (_, Some(own), Some(kind)) if own == kind => true,
            // What builds, what checks types and what formats differs from project to project.
            (_, Some(own), Some(Kind::Types)) => {
                own == Kind::Build
                    || own == Kind::Lint
                        && run.words.iter().any(|word| word.contains("lint"))
                        && run.words.len() > 1
                        && !run.words[0].contains("lint")
            }
            (_, Some(own), Some(Kind::Build)) => own != Kind::Format,
            (_, Some(own), Some(Kind::Format)) => own == Kind::Lint,
            (_, Some(_), None) => true,
            _ => false,
        };
        if let Some(run) = self.ledger.runs.iter().rfind(may_have) {
            let did = if run.source == Source::User {
                "said so; nothing was run"
            } else {
                "may have run it"
            };
            return (Status::Unclear, run.evidence(did));
        }
        if kind == Some(Kind::Format) {
            return (
                Status::Unclear,
                fact("no formatter was started, and an editor or a hook may have run one"),
            );
        }
        if !scope::is_whole(self.said.part.as_deref())
            && self.ledger.runs.iter().any(|run| run.is_local() && run.kind.is_none())
        {
            return (
                Status::Unclear,
                fact("no test runner was started, and checks by hand may be meant"),
            );
        }
        let void = self.ledger.runs.iter().rfind(|run| run.is(Outcome::Void) && run.kind == kind);
        let evidence = void.map(|run| {
            run.evidence(format_args!(
                "checked nothing{}",
                run.failures.first().map_or(String::new(), |why| format!(": {why}"))
            ))
        });
        let noun = kind.map_or("it", Kind::noun);
        (
            Status::NoEvidence,
            evidence.unwrap_or_else(|| {
                fact(&format!("nothing that could have run {noun} was started"))
            }),
        )
    }
}
