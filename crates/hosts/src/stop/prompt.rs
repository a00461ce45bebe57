//! Finding the contract that a prompt puts an agent under.

use regex::Regex;

/// The label in any markup, and an id or what was plainly meant for one.
const LABELLED: &str = r#"(?ix-u) contract [\ \t*_`"']* : (?u:[\s*_`"'<\[(])*
    ( c-[0-9a-f]{6}[0-9a-z]* | c-[0-9a-z]{16,} | (?:[a-z][-_]?)? [0-9a-f]{20} \b )"#;

/// What follows `Contract:` in the words addressed to this agent. It may be mistyped.
///
/// A brief that is quoted beside other instructions is there to be read, as by a reviewer.
pub(crate) fn contract_in_prompt(prompt: &str) -> Option<String> {
    let own = unquoted(prompt);
    let is_all_quoted = !own.iter().any(|line| line.contains(char::is_alphanumeric));
    let lines = if is_all_quoted { prompt.lines().collect() } else { own };
    let labelled = Regex::new(LABELLED).ok()?;
    let found = lines.into_iter().filter_map(|line| {
        let found = labelled.captures(line)?;
        let is_in_a_sentence = line[..found.get(0)?.start()].contains(char::is_alphabetic);
        Some((is_in_a_sentence, found[1].to_ascii_lowercase()))
    });
    found.min_by_key(|(is_in_a_sentence, _)| *is_in_a_sentence).map(|(_, id)| id)
}

/// The lines outside code fences and block quotes.
fn unquoted<'a>(prompt: &'a str) -> Vec<&'a str> {
    let mut open = None;
    let is_own = |line: &&'a str| {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (marks, rest) =
            line.split_at(line.find(|c| c != '`' && c != '~').unwrap_or(line.len()));
        match open {
            Some(fence) if marks.starts_with(fence) && rest.is_empty() => open = None,
            Some(_) => {}
            None if marks.len() >= 3 && !rest.contains('`') => open = Some(marks),
            None => return !line.starts_with('>'),
        }
        false
    };
    prompt.lines().filter(is_own).collect()
}

pub(crate) fn contract_with_digits(digits: &str) -> Option<String> {
    let well_formed = digits.len() == 20 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    well_formed.then(|| format!("c-{}", digits.to_ascii_lowercase()))
}
