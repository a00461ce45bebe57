//! Finding the contract that a prompt puts an agent under.

use receipt_transcript::Conversation;
use regex::Regex;

/// The label in any markup, and an id or what was plainly meant for one.
const LABELLED: &str = r#"(?ix-u) contract [\ \t*_`"']* : (?u:[\s*_`"'<\[(])*
    ( c-[0-9a-f]{6}[0-9a-z]* | c-[0-9a-z]{16,} | (?:[a-z][-_]?)? [0-9a-f]{20} \b )"#;

/// The contract that an agent was started under.
pub(crate) fn contract_in(conversation: &Conversation) -> Option<String> {
    let named = conversation.task.as_deref().and_then(contract_in_task_path);
    named.or_else(|| conversation.opening.iter().find_map(|prompt| contract_in_prompt(prompt)))
}

/// What follows `Contract:` in the words addressed to this agent. It may be mistyped.
///
/// A brief that is quoted beside other instructions is there to be read, as by a reviewer.
pub(crate) fn contract_in_prompt(prompt: &str) -> Option<String> {
    // Building the pattern takes longer than all else at most stops.
    if !prompt.as_bytes().windows(8).any(|word| word.eq_ignore_ascii_case(b"contract")) {
        return None;
    }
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

/// Codex encrypts a subagent's prompt, but not its task's name. Names allow only `a-z0-9_` and
/// cannot be used twice, so `c_<digits>` may come with other words, as in `c_<digits>_retry`.
fn contract_in_task_path(path: &str) -> Option<String> {
    let words: Vec<_> = path.rsplit('/').next()?.split('_').collect();
    let is_id = |word: &str| word.len() == 20 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    words.windows(2).find_map(|pair| match pair {
        ["c", digits] if is_id(digits) => Some(format!("c-{}", digits.to_ascii_lowercase())),
        _ => None,
    })
}
