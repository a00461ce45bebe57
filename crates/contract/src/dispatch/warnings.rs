//! What a parent should know of a contract that can be signed, but may not do what was meant.

use receipt_access::{Globs, Manifest};
use receipt_base::{Failure, Id, RootPath, escape};
use receipt_record::{Authentic, Contract, Terms};

use crate::{
    draft::BadContract,
    history::Overlapping,
    patterns,
    roles::{Roles, output_globs},
    survey::has_a_file,
};

/// `open` are the other contracts.
pub fn warnings(
    terms: &Terms,
    baseline: &Manifest,
    open: &[Overlapping],
) -> Result<Vec<String>, Failure> {
    let (roles, mut warnings) = (Roles::new(terms)?, Vec::new());
    if !terms.pinned.is_empty() {
        let pinned = escape::list(&terms.pinned);
        warnings.push(format!("frozen, because a check's command names it: {pinned}; to free a file, make it an output or list it in may_change"));
    }
    for pattern in &terms.frozen {
        let matches = |glob: Globs| baseline.entries().iter().any(|(path, _)| glob.matches(path));
        if matches(patterns::globs([pattern])?) {
            continue;
        }
        let problem = format!("frozen = {} matches no file now", escape::quoted(pattern));
        let in_lower_case = patterns::globs([pattern.to_lowercase()])?;
        let mut paths = baseline.entries().iter().map(|(path, _)| path);
        if let Some(path) =
            paths.find(|it| in_lower_case.matches(&RootPath::recorded(it.as_str().to_lowercase())))
        {
            return Err(
                BadContract::new(problem, format!("letter case matters: there is {path}")).into()
            );
        }
        if Globs::of_paths([pattern]).is_ok_and(matches) {
            let hint = "these brackets are plain characters; for a choice, write {a,b}";
            return Err(BadContract::new(problem, hint).into());
        }
        warnings.push(problem);
    }
    for pattern in terms.absent.iter().flat_map(|absent| &absent.paths) {
        let (glob, name) = (patterns::globs([pattern])?, pattern.trim_start_matches('/'));
        let is_to_come = roles.is_output(&RootPath::recorded(name))
            || terms.outputs.iter().any(|output| glob.matches(&RootPath::recorded(&output.path)));
        if !is_to_come && !roles.is_an_outputs_pattern(pattern) && !has_a_file(baseline, &glob) {
            warnings.push(format!(
                "the [[absent]] path {} matches no file now; unless the work adds one, it cannot be checked",
                escape::quoted(name)
            ));
        }
    }
    for output in &terms.outputs {
        let path = RootPath::recorded(&output.path);
        if roles.is_frozen(&path)
            && !output.allow_unchanged
            && (baseline.get(&path).is_some() || !roles.may_be_added(&path))
        {
            let problem = format!("the output {path} is frozen, so writing it would be rejected");
            return Err(BadContract::new(
                problem,
                "narrow frozen, or cover a new file by allow_new",
            )
            .into());
        }
        let ours = output_globs([output])?;
        let clashes = |other: &&Authentic<Contract>| {
            output_globs(&other.terms.outputs).is_ok_and(|theirs| theirs.matches(&path))
                || other
                    .terms
                    .outputs
                    .iter()
                    .any(|theirs| ours.matches(&RootPath::recorded(&theirs.path)))
        };
        let clashing: Vec<Id> =
            open.iter().map(|other| &other.contract).filter(clashes).map(Authentic::id).collect();
        if !clashing.is_empty() {
            warnings.push(format!(
                "{path} is also an output of {}, not yet accepted",
                escape::list(clashing)
            ));
        }
    }
    if !terms.asks_for_evidence() && terms.judgement.is_empty() {
        warnings.push("no term shows that the task was done: any receipt or count that holds in the reply is enough".into());
    }
    Ok(warnings)
}
