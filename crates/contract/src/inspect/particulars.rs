//! What an acceptance tells beside its decision: more of the tree, and each claim with its evidence.

use receipt_access::{Change, Committed, Manifest};
use receipt_base::{Exit, RootPath, escape};
use receipt_record::{ClaimStatus, Files, WeighedClaim};
use receipt_verify::{
    Judged, Verdict,
    work::{Ruling, Standing},
};

use super::Inspector;
use crate::{
    confirm::{executables, in_git},
    standing,
};

const MOST_PATHS: usize = 200;
const MOST_CLAIMS: usize = 200;

impl Inspector<'_> {
    pub(super) fn files_handed_in(&self) -> Files {
        let survey = &self.survey;
        let path_of = |change: &Change| change.path.clone();
        let parents = self.contract.terms.except.iter().chain(self.workspace.own_files());
        let not_the_works =
            Vec::from_iter(parents.cloned().chain(survey.by_host.iter().map(path_of)));
        let as_now = |path: &RootPath| Some((path.clone(), survey.now.get(path)?.clone()));
        let is_aside =
            |path: &&RootPath| !survey.was_there(path) && path.as_str() != standing::FILE;
        let aside: Manifest = not_the_works.iter().filter(is_aside).filter_map(as_now).collect();

        let mut differing = not_the_works;
        differing.extend(survey.changes.iter().chain(&survey.inherited).map(path_of));
        differing.retain(|path| survey.now.get(path) != survey.noted(path));
        if differing.len() > MOST_PATHS {
            differing.clear();
        }
        let root = &self.workspace.root;
        let by = |index: &Committed| {
            // Asking git starts it, so that waits until some file looks converted.
            let converted = survey.unlike_index.as_ref().map(|files| index.converted(root, files));
            let converts = converted.as_ref().is_none_or(|it| !it.entries().is_empty())
                && index.may_convert(root, &survey.now);
            let converted =
                converts.then(|| converted.unwrap_or_else(|| index.converted(root, &survey.now)));
            in_git(index, &survey.now, &converted.unwrap_or_default(), &aside)
        };
        let without_a_commit = || Committed::read(root, None).ok().as_ref().map(by);
        let git = match self.manner.quick {
            true => None,
            false => survey.committed().map(by).or_else(without_a_commit),
        };
        Files {
            git,
            executables: executables(&survey.now, &aside),
            aside: aside.to_text(),
            changed: differing.iter().filter_map(as_now).collect::<Manifest>().to_text(),
            removed: differing.into_iter().filter(|path| survey.now.get(path).is_none()).collect(),
        }
    }
}

/// `untied` are the words that no receipt could answer. False claims come first.
pub(super) fn claims(
    verdicts: &[Verdict],
    rulings: &[Ruling],
    untied: &[String],
) -> Vec<WeighedClaim> {
    let of_rulings = rulings.iter().map(|ruling| {
        let status = match ruling.status {
            Standing::Backed => ClaimStatus::Backed,
            Standing::Refuted => ClaimStatus::Refuted,
            Standing::Unchecked => ClaimStatus::Unchecked,
        };
        weighed(&ruling.text, status, &ruling.fact)
    });
    let of_verdicts = verdicts
        .iter()
        .flat_map(|verdict| verdict.claims.iter().map(move |claim| of_a_figure(verdict, claim)));
    let rest =
        untied.iter().map(|text| weighed(text, ClaimStatus::Unchecked, "nothing bears on it"));
    let mut claims: Vec<_> = of_rulings.chain(of_verdicts).chain(rest).collect();
    claims.sort_by_key(|claim| claim.status);
    claims.truncate(MOST_CLAIMS);
    claims
}

fn of_a_figure(verdict: &Verdict, claim: &Judged) -> WeighedClaim {
    let status = match verdict.status.exit() {
        _ if claim.is_false() => ClaimStatus::Refuted,
        _ if !claim.ok => ClaimStatus::Unchecked,
        // Another claim about the same file may be the false one.
        Exit::Confirmed | Exit::Refuted => ClaimStatus::Backed,
        Exit::Unchecked if verdict.claims.iter().all(|claim| claim.ok) => ClaimStatus::Unchecked,
        Exit::Unchecked => ClaimStatus::Backed,
    };
    let found = match claim.measured.is_null() || claim.ok && status != ClaimStatus::Backed {
        true => verdict.detail.clone(),
        false => format!("{}={}", claim.metric, claim.measured),
    };
    let about = verdict.path.iter().filter(|path| *path != ".").chain(&verdict.id);
    let evidence = Vec::from_iter(about.chain([&found]).map(String::as_str)).join(": ");
    let said = claim.words.clone().unwrap_or_else(|| format!("{}={}", claim.metric, claim.claimed));
    weighed(&said, status, &evidence)
}

fn weighed(text: &str, status: ClaimStatus, evidence: &str) -> WeighedClaim {
    WeighedClaim {
        text: escape::clip(text, 200).into(),
        status,
        evidence: escape::clip(evidence, 500).into(),
    }
}
