//! Finding the contract that a prompt puts an agent under.

/// The id on the first line that reads `Contract: c-…`.
///
/// A mention inside a sentence does not count, or an agent asked to review a contract would be
/// held to it. Markdown that a parent wraps around the line makes no difference.
pub(crate) fn contract_in_prompt(prompt: &str) -> Option<String> {
    let is_markup = |c: char| c.is_whitespace() || "\u{feff}*_`#>-\"".contains(c);
    prompt.lines().find_map(|line| {
        let (label, rest) = line.split_once(':')?;
        if !label.trim_matches(is_markup).eq_ignore_ascii_case("contract") {
            return None;
        }
        let id = rest.trim_start_matches(is_markup).strip_prefix(['c', 'C'])?.strip_prefix('-')?;
        contract_with_digits(id.split(|c: char| !c.is_alphanumeric()).next()?)
    })
}

pub(crate) fn contract_with_digits(digits: &str) -> Option<String> {
    let well_formed = digits.len() == 20 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    well_formed.then(|| format!("c-{}", digits.to_ascii_lowercase()))
}
