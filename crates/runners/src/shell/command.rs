//! One simple command of a shell line, with what the line does to its output and its status.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// From the program that does the work on. Never empty.
    pub words: Vec<String>,
    /// The words before those, such as `timeout 60 uv run`.
    pub wrappers: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Where the `cd`s before it lead, as typed.
    pub folder: Option<String>,
    /// The files that its output is redirected to.
    pub writes: Vec<String>,
    /// The text of its heredoc or here-string.
    pub input: Option<String>,
    /// Its standard output goes to another command.
    pub piped: bool,
    /// Its standard output goes to a file, or to nowhere.
    pub redirected: bool,
    pub background: bool,
    /// It stands in a `$(…)`.
    pub substituted: bool,
    /// The line can exit with 0 though this command failed.
    pub hidden: bool,
}

impl Command {
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |word| program(word))
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }
}

/// A program's plain name: `/usr/bin/python3.12` is `python`, and `node_modules/jest/bin/jest.js` is `jest`.
pub fn program(word: &str) -> &str {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) && !word.starts_with("py") {
        return word;
    }
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let name = match name.rsplit_once('.') {
        Some((stem, "exe" | "cmd" | "bat" | "phar")) => stem,
        Some((stem, "js" | "mjs" | "cjs")) if word.contains("node_modules/") => stem,
        _ => name,
    };
    // `npx jest@30`
    let name = name.split_once('@').map_or(name, |(name, _version)| name);
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-') {
        "python" | "pypy" | "py" => "python",
        versioned @ ("pytest" | "pip" | "ruby" | "php") => versioned,
        _ => name,
    }
}

/// The name and value of `NAME=value`.
pub(crate) fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| {
        name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}
