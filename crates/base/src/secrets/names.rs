//! Which names of variables, flags, settings and headers look as if they held a secret.

/// A name is secret-looking if one of its words ends in one of these…
const ENDINGS: [&str; 15] = [
    "token",
    "secret",
    "secrets",
    "password",
    "passwd",
    "passphrase",
    "sshpass",
    "credential",
    "credentials",
    "apikey",
    "accesskey",
    "privatekey",
    "secretkey",
    "webhook",
    "jwt",
];

/// …or if it has several words, and the last is one of these.
const LAST_WORDS: [&str; 8] = ["key", "pass", "pwd", "pat", "auth", "dsn", "cookie", "signature"];

/// A name that ends in one of these holds something about a secret, and not the secret.
const ABOUT: [&str; 12] =
    ["file", "path", "dir", "url", "name", "id", "type", "count", "length", "limit", "ttl", "env"];

fn words(name: &str) -> Vec<String> {
    let words = name.split(['_', '-', '.']).map(|word| word.trim_end_matches(char::is_numeric));
    words.filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).collect()
}

pub fn is_secret(name: &str) -> bool {
    let words = words(name);
    let has = |known: &str| words.iter().any(|word| word == known);
    let Some(last) = words.last().map(String::as_str) else { return false };
    // A webhook's URL is its secret.
    (!ABOUT.contains(&last) || last == "url" && has("webhook"))
        && (words.iter().any(|word| ENDINGS.iter().any(|ending| word.ends_with(ending)))
            || words.len() > 1 && LAST_WORDS.contains(&last) && !has("public"))
}

/// Whether whatever is given to `name` is a secret: it is a variable, or a flag that says so
/// plainly. `--sort-key` does not, and `token` may be source code's.
pub fn is_surely_secret(name: &str) -> bool {
    let joined = words(name).concat();
    match name.starts_with('-') {
        true => !name.starts_with("--no-") && ENDINGS.iter().any(|end| joined.ends_with(end)),
        false => !name.bytes().any(|byte| byte.is_ascii_lowercase()) && is_secret(name),
    }
}

/// Whether a value that is given to `name`, and looks like a secret, is one.
pub fn may_be_secret(name: &str) -> bool {
    is_secret(name)
        || words(name).last().is_some_and(|last| {
            LAST_WORDS.contains(&&**last) || matches!(&**last, "sig" | "session")
        })
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}
