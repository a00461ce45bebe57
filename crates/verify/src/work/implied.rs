//! What a message only implies.

use std::collections::HashSet;

use receipt_claims::{Claim, Says};

use super::{Ruling, Standing};

/// A sentence that is refuted for what it says is not refuted again for what it implies.
pub fn drop_repeats(rulings: &mut Vec<Ruling>, claims: &[Claim]) {
    let is_implied = |ruling: &Ruling| matches!(claims[ruling.claim].says, Says::Implied(_));
    let sentence = |ruling: &Ruling| claims[ruling.claim].sentence.start;
    let refuted = rulings.iter().filter(|it| it.status == Standing::Refuted && !is_implied(it));
    let mut refuted: HashSet<usize> = refuted.map(sentence).collect();
    rulings.retain(|ruling| !is_implied(ruling) || refuted.insert(sentence(ruling)));
}
