//! Masks secrets in text that is signed, exported or handed to a model.
//!
//! A secret is the value of a variable with a secret-looking name, wherever that value stands; what
//! follows such a name in an assignment, a flag or a header; or the credentials in a URL.

mod json;
mod known;
mod names;
mod spelled;
mod stream;

use std::borrow::Cow;

pub use json::{Screened, mask_json, mask_value, screen};
pub use stream::Masker;

use crate::{Code, Explain};

/// What stands in a secret's place.
pub const MASK: &str = "***";

/// From now on, masks the values of those of `variables` whose names look secret.
pub fn learn<N: AsRef<str>, V: AsRef<str>>(variables: impl IntoIterator<Item = (N, V)>) {
    let secret = variables.into_iter().filter(|(name, _)| names::is_secret(name.as_ref()));
    secret.for_each(|(_, value)| known::learn(value.as_ref()));
}

/// From now on, masks the secrets that this command is given, wherever it may print them.
pub fn learn_from(argv: &[String]) {
    for (at, word) in argv.iter().enumerate() {
        given(argv, at).into_iter().for_each(known::learn);
        spelled::find(word).into_iter().for_each(|span| known::learn(&word[span]));
    }
}

/// `text` with [`MASK`] for each secret. Masking it again changes nothing.
pub fn mask(text: &str) -> Cow<'_, str> {
    if !may_hold_one(text.as_bytes(), "\":") {
        return text.into();
    }
    let mut spans = [spelled::find(text), known::find(text)].concat();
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

/// A command's words as they are signed.
pub fn mask_command(argv: &[String]) -> Vec<String> {
    let masked = |(at, word): (usize, &String)| match given(argv, at) {
        Some(secret) => format!("{}{MASK}", &word[..word.len() - secret.len()]),
        None => mask(word).into_owned(),
    };
    argv.iter().enumerate().map(masked).collect()
}

/// What each mask in `masked` stands for, if `masked` is `whole` with parts masked.
pub fn hidden_by<'a>(masked: &str, whole: &'a str) -> Option<Vec<&'a str>> {
    let (start, rest) = masked.split_once(MASK)?;
    let mut parts: Vec<&str> = rest.split(MASK).collect();
    let mut rest = whole.strip_prefix(start)?.strip_suffix(parts.pop()?)?;
    let mut hidden = Vec::new();
    for part in parts {
        let (secret, after) = rest.split_once(part)?;
        hidden.push(secret);
        rest = after;
    }
    hidden.push(rest);
    Some(hidden)
}

/// The secret that a command's word ends in. No shell splits the word, so it may hold anything.
fn given(argv: &[String], at: usize) -> Option<&str> {
    let word = argv[at].as_str();
    let flag = argv[..at].last().filter(|flag| flag.starts_with('-') && !word.starts_with('-'));
    let pairs = flag.map(|flag| (flag.as_str(), word)).into_iter().chain(word.split_once('='));
    let mut pairs = pairs.filter(|(name, _)| name.bytes().all(names::is_name_byte));
    pairs.find(|(name, value)| spelled::is_secret(name, value)).map(|(_, value)| value)
}

#[derive(Debug, thiserror::Error)]
#[error("{0} holds a secret, which its record would give away")]
pub struct HoldsSecret(&'static str);

impl Explain for HoldsSecret {
    fn code(&self) -> Code {
        Code::HoldsSecret
    }

    fn hint(&self) -> String {
        "leave the secret out: search for only its start, quote a saved copy of a page, or measure with --as text".into()
    }
}

/// Refuses a secret in text that must be signed as it is, since a verifier needs all of it.
pub fn refuse(what: &'static str, text: &str) -> Result<(), HoldsSecret> {
    let is_url = text.starts_with("http") && !text.contains(char::is_whitespace);
    let holds_one = known::find(text).into_iter().any(|span| !known::is_common(&text[span]))
        || is_url && !spelled::find(text).is_empty();
    if holds_one { Err(HoldsSecret(what)) } else { Ok(()) }
}

/// A quick look, which spares most text a slow one. `key_end` is how a JSON key inside it would end.
fn may_hold_one(text: &[u8], key_end: &str) -> bool {
    let holds = |part: &str| memchr::memmem::find(text, part.as_bytes()).is_some();
    spelled::SIGNS.into_iter().chain(spelled::ISSUED).chain([key_end]).any(holds)
        || holds("\"-u\"")
        || holds("@") && holds("://")
        || known::any(|value| value.split(['"', '\\', '\t']).next().is_some_and(holds))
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
            (
                "t --secret-key  a --db-pass Zq9madeUp -u bob:Zq9madeUp",
                "t --secret-key  *** --db-pass *** -u ***",
            ),
            (
                "-Ddb.password=Zq9madeUp Host=x;Password=Zq9madeUp;",
                "-Ddb.password=*** Host=x;Password=***;",
            ),
            (
                r#"{"token": "Zq9madeUp"} PRIVATE-TOKEN: a"#,
                r#"{"token": "***"} PRIVATE-TOKEN: ***"#,
            ),
            ("with ghp_0123456789abcdefghijklmn.", "with ***."),
            ("at postgres://me:p@ss@db/x", "at postgres://***@db/x"),
            (
                "https://ghp_abc@host/r?page=2&access_token=x",
                "https://***@host/r?page=2&access_token=***",
            ),
            (
                "-H 'Authorization: Bearer abc' -H 'X-Api-Key: Zq9madeUp'",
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
            "token: expected a word; docker -u 1000:1000; password = read(file2)",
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
