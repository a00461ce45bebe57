//! What a parent should know of a contract that can be signed, but may not do what was meant.

use receipt_access::{Globs, Manifest};
use receipt_base::{Failure, Id, RootPath, escape};
use receipt_record::{Authentic, Contract, Terms};

use crate::{
    draft::BadContract,
    patterns,
    roles::{Roles, output_globs},
    survey::has_a_file,
};

/// `unwatched` are committed files that are there, but not in `baseline`. `open` are the other contracts.
pub fn warnings(
    terms: &Terms,
    baseline: &Manifest,
    unwatched: &[RootPath],
    open: &[Authentic<Contract>],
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
    let is_fenced = |path: &&RootPath| {
        terms.may_change.is_some() && !roles.may_change(path) && !roles.is_listed_sibling(path)
    };
    if unwatched.iter().any(|path| is_fenced(&path)) {
        warnings.push(format!(
            "committed but git-ignored, so a change would not be seen: {}; to watch a file, list it in frozen",
            escape::list(unwatched.iter().filter(is_fenced))
        ));
    }
    for output in &terms.outputs {
        let path = RootPath::recorded(&output.path);
        if roles.is_frozen(&path)
            && !output.allow_unchanged
            && (baseline.get(&path).is_some() || !roles.may_be_added(&path))
        {
            warnings.push(format!("the output {path} is frozen, so writing it will be rejected"));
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
        let clashing: Vec<Id> = open.iter().filter(clashes).map(Authentic::id).collect();
        if !clashing.is_empty() {
            warnings.push(format!(
                "{path} is also an output of {}, not yet accepted",
                escape::list(clashing)
            ));
        }
    }
    let runs_tests =
        terms.checks.iter().any(|check| receipt_runners::command::may_be_tests(&check.argv));
    if runs_tests
        && terms.frozen.is_empty()
        && terms.pinned.is_empty()
        && terms.may_change.is_none()
    {
        warnings
            .push("nothing is frozen, so a worker can pass the check by editing the tests".into());
    }
    if !terms.asks_for_evidence() && terms.judgement.is_empty() {
        warnings.push("no term shows that the task was done: any receipt or count that holds in the reply is enough".into());
    }
    Ok(warnings)
}
