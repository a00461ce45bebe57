//! Masks secrets in text that is signed, exported or handed to a model.
//!
//! A secret is the value of a variable with a secret-looking name, wherever that value stands; what
//! follows such a name in an assignment, a flag or a header; or the credentials in a URL.

mod json;
mod stream;

use std::{borrow::Cow, ops::Range, path::Path, sync::RwLock};

pub use json::{mask_json, mask_value};
pub use stream::Masker;

use crate::{Code, Explain};

/// What stands in a secret's place.
pub const MASK: &str = "***";

/// A shorter value, such as `1` or `true`, is a switch, and would be found all over honest text.
const SHORTEST_VALUE: usize = 6;

/// A name is secret-looking if one of its words ends in one of these…
const ENDINGS: [&str; 11] = [
    "token",
    "secret",
    "secrets",
    "password",
    "passwd",
    "passphrase",
    "credential",
    "credentials",
    "apikey",
    "accesskey",
    "privatekey",
];

/// …or if it has several words, and the last is one of these.
const LAST_WORDS: [&str; 8] = ["key", "pass", "pwd", "pat", "auth", "dsn", "cookie", "webhook"];

/// A name that ends in one of these holds something about a secret, and not the secret.
const ABOUT: [&str; 12] =
    ["file", "path", "dir", "url", "name", "id", "type", "count", "length", "limit", "ttl", "env"];

static KNOWN: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// From now on, masks the values of those of `variables` whose names look secret.
pub fn learn<N: AsRef<str>, V: AsRef<str>>(variables: impl IntoIterator<Item = (N, V)>) {
    let Ok(mut known) = KNOWN.write() else { return };
    for (_, value) in variables.into_iter().filter(|(name, _)| is_secret_name(name.as_ref())) {
        // Output is cut into lines, so each line of a value is masked on its own.
        for line in value.as_ref().lines().map(str::trim) {
            let is_a_path = || line.starts_with('/') && Path::new(line).exists();
            if line.len() >= SHORTEST_VALUE && !is_a_path() && !known.iter().any(|old| old == line)
            {
                known.push(line.into());
            }
        }
    }
}

/// From now on, masks the secrets that this command is given, wherever it may print them.
pub fn learn_from(argv: &[String]) {
    let masked = argv.iter().flat_map(|word| spelled(word).into_iter().map(|span| &word[span]));
    let flagged = argv.windows(2).filter(|pair| is_secret_flag(&pair[0], &pair[1]));
    learn(masked.chain(flagged.map(|pair| pair[1].as_str())).map(|value| ("secret", value)));
}

/// `text` with [`MASK`] for each secret. Masking it again changes nothing.
pub fn mask(text: &str) -> Cow<'_, str> {
    if !may_hold_one(text.as_bytes()) {
        return text.into();
    }
    let mut spans = [spelled(text), known(text)].concat();
    if spans.is_empty() {
        return text.into();
    }
    spans.sort_by_key(|span| span.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for span in spans {
        if span.start >= done {
            masked.extend([&text[done..span.start], MASK]);
        }
        done = done.max(span.end);
    }
    (masked + &text[done..]).into()
}

#[derive(Debug, thiserror::Error)]
#[error("{0} holds the value of a secret variable, which its record would give away")]
pub struct HoldsSecret(&'static str);

impl Explain for HoldsSecret {
    fn code(&self) -> Code {
        Code::HoldsSecret
    }

    fn hint(&self) -> String {
        "use only the start of it, or a pattern that it matches".into()
    }
}

/// Refuses a secret in text that must be signed as it is, since a verifier needs all of it.
pub fn refuse(what: &'static str, text: &str) -> Result<(), HoldsSecret> {
    let is_telling = |span: &Range<usize>| !is_plain_word(&text[span.clone()]);
    if known(text).iter().any(is_telling) { Err(HoldsSecret(what)) } else { Ok(()) }
}

/// Such as the `postgres` of a test database, which honest text holds too.
fn is_plain_word(value: &str) -> bool {
    value.len() < 12 && value.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Where `text` holds a value that was learnt. A plain word counts only where it stands alone.
fn known(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for value in KNOWN.read().iter().flat_map(|known| known.iter()) {
        let is_joined = |c: char| c.is_alphanumeric() || "_/".contains(c);
        let counts = |span: &Range<usize>| {
            !is_plain_word(value)
                || !text[..span.start].ends_with(is_joined)
                    && !text[span.end..].starts_with(is_joined)
        };
        spans.extend(
            text.match_indices(&**value).map(|(at, _)| at..at + value.len()).filter(counts),
        );
    }
    spans
}

/// A quick look, which spares most text a slow one. It holds for text in JSON's escapes too.
fn may_hold_one(text: &[u8]) -> bool {
    let holds = |part: &str| memchr::memmem::find(text, part.as_bytes()).is_some();
    let plain_start = |value: &String| value.split(['"', '\\', '\t']).next().is_some_and(holds);
    ["=", "--", "uthorization:"].into_iter().any(holds)
        || holds("@") && holds("://")
        || holds(": ") && (holds("X-") || holds("x-"))
        || KNOWN.read().is_ok_and(|known| known.iter().any(plain_start))
}

/// A command's words, masked. A secret may be a word of its own, after its flag.
pub fn mask_command(argv: &[String]) -> Vec<String> {
    let masked = |(at, word): (usize, &String)| match word.split_once('=') {
        _ if at > 0 && is_secret_flag(&argv[at - 1], word) => MASK.into(),
        // No shell splits this word, so the value is all the rest of it.
        Some((name, value)) if is_assigned_secret(name) && is_literal(value) => {
            format!("{name}={MASK}")
        }
        _ => mask(word).into_owned(),
    };
    argv.iter().enumerate().map(masked).collect()
}

pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let words: Vec<&str> = name.split(['_', '-', '.']).filter(|word| !word.is_empty()).collect();
    let Some(last) = words.last().filter(|last| !ABOUT.contains(last)) else { return false };
    words.iter().any(|word| ENDINGS.iter().any(|ending| word.ends_with(ending)))
        || words.len() > 1 && LAST_WORDS.contains(last) && !words.contains(&"public")
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// A variable or a flag. A name in lower case is source code's, as in `token=next(words)`.
fn is_assigned_secret(name: &str) -> bool {
    let is_variable = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    name.bytes().all(is_name_byte) && (is_variable || is_flag(name)) && is_secret_name(name)
}

/// `--sort-key` and `--no-auth` take no secret, so a flag must say more than a variable.
fn is_flag(name: &str) -> bool {
    let joined = name.to_ascii_lowercase().replace(['-', '_'], "");
    name.starts_with('-')
        && !name.starts_with("--no-")
        && ENDINGS.iter().any(|ending| joined.ends_with(ending))
}

fn is_secret_flag(flag: &str, value: &str) -> bool {
    flag.bytes().all(is_name_byte) && is_flag(flag) && !value.starts_with('-') && is_literal(value)
}

/// `$TOKEN` names a secret and holds none.
fn is_literal(value: &str) -> bool {
    !value.is_empty() && !value.starts_with(['$', '`', '='])
}

/// The secrets that `text` shows to be such by what stands before them.
fn spelled(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut spans) = (text.as_bytes(), Vec::new());
    let mut at = 0;
    while at < bytes.len() {
        let length = bytes[at..].iter().take_while(|byte| is_name_byte(**byte)).count();
        let end = at + length;
        let found = (length > 0).then(|| secret_after(text, at..end)).flatten();
        at = found.as_ref().map_or(end + 1, |span| span.end);
        spans.extend(found);
    }
    spans
}

fn secret_after(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (name, rest) = (&text[word.clone()], &text[word.end..]);
    if let Some(address) = rest.strip_prefix("://") {
        return credentials(name, address).map(|end| word.end + 3..word.end + 3 + end);
    }
    let in_query = text[..word.start].ends_with(['?', '&']);
    let is_named = match rest.as_bytes().first()? {
        b'=' if in_query => is_secret_name(name) || matches!(name, "sig" | "signature"),
        b'=' => is_assigned_secret(name),
        b' ' if matches!(name, "Bearer" | "Basic" | "token") => {
            text[..word.start].trim_end().ends_with("uthorization:")
        }
        b' ' => name.starts_with("--") && is_flag(name) && !rest.starts_with(" -"),
        b':' => name.len() > 2 && name[..2].eq_ignore_ascii_case("x-") && is_secret_name(name),
        _ => false,
    };
    let start = word.end + if rest.starts_with(": ") { 2 } else { 1 };
    is_named.then(|| value_at(text, start)).flatten()
}

/// The length of what stands before the `@` of an address. `ssh://git@host` names only a user.
fn credentials(scheme: &str, address: &str) -> Option<usize> {
    let ends = |c: char| c.is_whitespace() || "/?#\"<>`".contains(c);
    let length = address[..address.find(ends).unwrap_or(address.len())].rfind('@')?;
    let user = &address[..length];
    let is_secret = user.contains(':') || scheme.to_ascii_lowercase().starts_with("http");
    (is_secret && !user.is_empty() && !user.contains(['$', '{'])).then_some(length)
}

fn value_at(text: &str, start: usize) -> Option<Range<usize>> {
    let quote = text[start..].chars().next().filter(|c| matches!(c, '"' | '\''));
    let start = start + usize::from(quote.is_some());
    let ends = |c: char| match quote {
        Some(quote) => c == quote || c == '\n',
        None => c.is_whitespace() || "\"'`;&|)".contains(c),
    };
    let value = &text[start..];
    let length = is_literal(value).then(|| value.find(ends).unwrap_or(value.len()))?;
    (length > 0).then_some(start..start + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_known_by_what_stands_before_it() {
        for (text, expected) in [
            ("API_TOKEN=abc make", "API_TOKEN=*** make"),
            ("export DB_PASSWORD='a b'; go", "export DB_PASSWORD='***'; go"),
            ("PGPASSWORD=é psql", "PGPASSWORD=*** psql"),
            ("t --api-key=abc --password x -v", "t --api-key=*** --password *** -v"),
            ("at postgres://me:p@ss@db/x", "at postgres://***@db/x"),
            (
                "https://ghp_abc@host/r?page=2&access_token=x",
                "https://***@host/r?page=2&access_token=***",
            ),
            (
                "-H 'Authorization: Bearer abc' -H 'X-Api-Key: d'",
                "-H 'Authorization: Bearer ***' -H 'X-Api-Key: ***'",
            ),
        ] {
            assert_eq!(mask(text), expected);
            assert_eq!(mask(expected), expected);
        }
    }

    #[test]
    fn what_only_speaks_of_secrets_is_left() {
        for text in [
            "token=next(words) TOKEN_FILE=a.txt MAX_TOKENS=5 PWD=/tmp --sort-key name",
            "API_TOKEN=$TOKEN https://${USER}:${PASS}@host ssh://git@host/a https://host/@me",
            "tests_failed=0 passed=1 test_token.py::test_secret TOKEN==x é",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    #[test]
    fn a_value_is_masked_wherever_it_stands() {
        learn([("DEPLOY_TOKEN", "hunter2-x"), ("USE_TOKEN", "true"), ("HOME", "/home/me")]);
        let argv = ["env", "A_SECRET=one two", "t", "--token", "zq81zq81"].map(String::from);
        learn_from(&argv);
        assert_eq!(mask("hunter2-x! true /home/me zq81zq81"), "***! true /home/me ***");
        assert_eq!(mask_command(&argv), ["env", "A_SECRET=***", "t", "--token", "***"]);
    }
}
