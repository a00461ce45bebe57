//! A check's command. It is one program: a pipe or a list, which could hide a failure, is refused.

use receipt_base::escape;
use receipt_runners::shell;

use receipt_record::Check;

use super::BadContract;

const DEFAULT_TIMEOUT_MS: u32 = 10 * 60 * 1000;

pub fn from_line(run: &str) -> Result<Check, BadContract> {
    let run = run.trim();
    if let Some(sign) = first_unquoted(run, &['|', '&', ';', '<', '>', '$', '`', '\n']) {
        return Err(needs_a_shell(run, sign.encode_utf8(&mut [0; 4])));
    }
    let argv = shell::words(run).ok_or_else(|| {
        BadContract::new(
            format!("the check {} is empty, or a quote in it is not closed", escape::quoted(run)),
            "give a program and its arguments",
        )
    })?;
    // `sh` would read `**` as `*`, and so drop files. A program that is given one expands it itself.
    let has_a_glob = first_unquoted(run, &['*', '?']).is_some() && !run.contains("**");
    Ok(running(if has_a_glob { ["sh", "-c", run].map(String::from).into() } else { argv }))
}

pub fn from_list(argv: Vec<String>) -> Result<Check, BadContract> {
    if argv.first().is_none_or(String::is_empty) {
        return Err(BadContract::new(
            "a check names no program",
            "give a program and its arguments",
        ));
    }
    match argv.iter().find(|word| ["|", "||", "&&"].contains(&word.as_str())) {
        Some(sign) => Err(needs_a_shell(&argv.join(" "), sign)),
        None => Ok(running(shell::with_env(argv))),
    }
}

fn running(argv: Vec<String>) -> Check {
    Check { argv, timeout_ms: DEFAULT_TIMEOUT_MS, ..Check::default() }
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
