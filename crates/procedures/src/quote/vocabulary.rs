//! The words that turn a sentence round.

use std::collections::HashSet;
use std::sync::LazyLock;

/// With any word that ends in `n't` or starts with `n'`. Decomposed, as folded text is.
const NEGATIONS: &str = "not no never none nor neither nothing nobody nowhere cannot without \
    hardly scarcely barely rarely seldom unable nicht nie niemals kein keine keinen keinem keiner \
    ohne ne pas jamais sans non nunca sin na\u{303}o niet geen inte ikke не нет ни без \
    不 没 沒 未 无 無 非";

/// Words that say that what follows them did not happen, or must not (spec Q28).
const DENIALS: &str = "fail fails failed failing failure refuse refuses refused refusing refusal \
    decline declines declined declining neglect neglects neglected neglecting forget forgets forgot \
    forgotten omit omits omitted cease ceases ceased unwilling reluctant unlikely impossible \
    inability incapable forbid forbids forbade forbidden prohibit prohibits prohibited prevent \
    prevents prevented refrain refrains refrained deny denies denied lack lacks lacked avoid avoids \
    avoided false falsely untrue wrongly instead rather except unless";

/// `word` is in lower case.
pub(super) fn is_negation(word: &str) -> bool {
    static LISTED: LazyLock<HashSet<&str>> = LazyLock::new(|| NEGATIONS.split(' ').collect());
    LISTED.contains(word) || word.ends_with("n't") || word.starts_with("n'")
}

pub(super) fn is_denial(word: &str) -> bool {
    static LISTED: LazyLock<HashSet<&str>> = LazyLock::new(|| DENIALS.split(' ').collect());
    LISTED.contains(word)
}
