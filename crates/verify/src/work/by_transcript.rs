//! The transcript as the last resort, for claims about checks that nothing else bears on.

use super::{Ruling, Standing};
use crate::events::{Judged, Status};

/// `judged` is in the order of the claims.
pub fn fill_in(rulings: &mut [Ruling], judged: &[Judged]) {
    for ruling in rulings.iter_mut().filter(|ruling| ruling.status == Standing::Unchecked) {
        let Ok(place) = judged.binary_search_by_key(&ruling.claim, |judged| judged.claim) else {
            continue;
        };
        let Judged { status, evidence, .. } = &judged[place];
        (ruling.status, ruling.lacks_a_run) = match status {
            Status::Supported => (Standing::Backed, false),
            Status::Contradicted => (Standing::Refuted, false),
            Status::Stale | Status::NoEvidence => (Standing::Unchecked, true),
            Status::Unclear => (Standing::Unchecked, ruling.lacks_a_run),
        };
        ruling.fact = format!("by the transcript, {evidence}");
    }
}
