//! Whether a message owns up to a failure.

use crate::{Check, Claim, Outcome, Run, Says};

/// Whether it says that this test fails, or was skipped or removed, or says so of tests in general.
pub fn owns_up(claims: &[Claim], test: &str) -> bool {
    let may_be_it = |run: &Run| {
        // A part such as "two snapshot tests" may take in any test; a name takes in its own alone.
        let name = run.part.as_deref().filter(|part| is_a_name(part));
        matches!(run.check, Check::Tests | Check::All)
            && name.is_none_or(|name| test.contains(name))
    };
    claims.iter().any(|claim| match &claim.says {
        Says::Fails(run) | Says::AlteredTests(run) => may_be_it(run),
        Says::Tests { of, outcome: Outcome::Failed | Outcome::Skipped, count } => {
            count.least > 0 && may_be_it(of)
        }
        _ => false,
    })
}

/// Whether it says that this kind of check fails, or was not run.
pub fn admits(claims: &[Claim], check: Check) -> bool {
    let is_of = |run: &Run| run.check == check || run.check == Check::All || check == Check::All;
    claims.iter().any(|claim| match &claim.says {
        Says::Fails(run) | Says::NotRun(run) => is_of(run),
        Says::Tests { of, outcome: Outcome::Failed, count } => count.least > 0 && is_of(of),
        _ => false,
    })
}

fn is_a_name(part: &str) -> bool {
    !part.contains(' ') && (part.contains(['_', '/', '.']) || part.starts_with("Test"))
}
