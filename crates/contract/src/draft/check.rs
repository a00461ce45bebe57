//! A check's command. There is no shell, so what only a shell understands is refused, not passed on.

use receipt_base::escape;
use receipt_runners::command;

use super::BadContract;

pub fn split(run: &str) -> Result<Vec<String>, BadContract> {
    let run = run.trim();
    if let Some(sign) = first_unquoted(run, &['|', '&', ';', '<', '>', '$', '`', '\n']) {
        return Err(needs_a_shell(run, sign.encode_utf8(&mut [0; 4])));
    }
    let problem = || {
        BadContract::new(
            format!("the check {} is empty, or a quote in it is not closed", escape::quoted(run)),
            "give a program and its arguments",
        )
    };
    command::words(run).ok_or_else(problem)
}

pub fn from_list(argv: Vec<String>) -> Result<Vec<String>, BadContract> {
    if argv.first().is_none_or(String::is_empty) {
        return Err(BadContract::new(
            "a check names no program",
            "give a program and its arguments",
        ));
    }
    match argv.iter().find(|word| ["|", "||", "&&"].contains(&word.as_str())) {
        Some(sign) => Err(needs_a_shell(&argv.join(" "), sign)),
        None => Ok(command::with_env(argv)),
    }
}

/// A warning of a wildcard that a shell would expand. It is not refused, since many programs expand their own.
pub fn unexpanded(run: &str) -> Option<String> {
    let sign = first_unquoted(run, &['*', '?'])?;
    Some(format!(
        "the check {} gets its {sign} unexpanded, since there is no shell; to expand it, use sh -c '…'",
        escape::quoted(run.trim())
    ))
}

/// The first of `signs` that a shell would act on.
fn first_unquoted(run: &str, signs: &[char]) -> Option<char> {
    let (mut chars, mut quote) = (run.chars(), None);
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None | Some('"'), '\\') => drop(chars.next()),
            (None, '\'' | '"') => quote = Some(c),
            (None, _) if signs.contains(&c) => return Some(c),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
    }
    None
}

fn needs_a_shell(run: &str, sign: &str) -> BadContract {
    BadContract::new(
        format!(
            "the check {} holds {}, and checks run with no shell",
            escape::quoted(run),
            escape::quoted(sign)
        ),
        "give each command as a check of its own, or put them in a script; a pipe would hide a failure",
    )
}
