//! Paths in running text, and the line numbers after them.

use super::Lexer;
use crate::words::{Classes, FOLDER, LITERAL, PATH, TESTS};

const EXTENSIONS: &str = "adoc astro bash bat c cc cfg cjs clj conf cpp cs css csv dart db docx ex exs go \
    gradle graphql h hpp hs htm html ini ipynb java jpg js json jsonc jsonl jsx kt kts lock log lua \
    markdown md mdx mjs mod ndjson pdf php pl png proto ps1 py pyi rb rs rst sass scala scss sh sql \
    svelte svg swift tex tf toml ts tsv tsx txt vue xlsx xml yaml yml zig zip";
const NAMES: &str = ".editorconfig .env .gitattributes .gitignore CHANGELOG Dockerfile Gemfile LICENSE Makefile README";
/// Products and calls that look like files.
const NOT_FILES: &str = "chart.js console.log d3.js express.js math.log nest.js next.js node.js nuxt.js \
    react.js request.json res.json response.json three.js vue.js";
const LONGEST: usize = 400;

impl Lexer<'_> {
    pub(super) fn path(&mut self, before: char) -> Option<()> {
        let rest = self.rest();
        let may_start = rest.starts_with(|c: char| c.is_alphanumeric() || "./~_@".contains(c));
        (may_start && self.at >= self.pathless).then_some(())?;
        let mut has_slash = false;
        let ends = |c: char| {
            has_slash |= c == '/' || c == '\\';
            !(c.is_alphanumeric() || "_-./\\@~+&$".contains(c) || has_slash && "=[]".contains(c))
        };
        let run = &rest[..rest.find(ends).unwrap_or(rest.len())];
        self.pathless = self.at + run.len();
        let name = run.split("\\n").next().filter(|name| class(name) == PATH).unwrap_or(run);
        let name = name.trim_end_matches(['.', '-', '_', ']']);
        let name =
            if before == ' ' && run.ends_with('_') { name.trim_start_matches('_') } else { name };
        // The end of `report (1).txt`.
        let is_an_end =
            before == ')' && name.strip_prefix('.').is_some_and(|it| lists(EXTENSIONS, it));
        let class = if is_an_end { PATH } else { class(name) };
        (class != 0 && name.len() <= LONGEST).then_some(())?;
        let end = name.as_ptr().addr() - rest.as_ptr().addr() + name.len();
        if let Some(test) = rest[end..].strip_prefix("::") {
            let length = test.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
            let text = rest[..end + 2 + length.unwrap_or(test.len())].trim_end_matches(':');
            self.push(
                text.len(),
                text,
                if text.contains("::test") { LITERAL | TESTS } else { LITERAL },
                None,
            );
        } else {
            let (length, line) = line_after(&rest[end..]);
            self.push(end + length, name, class, line);
        }
        Some(())
    }
}

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// `PATH`, `FOLDER`, or neither.
pub(super) fn class(text: &str) -> Classes {
    let is_odd = |c: char| c.is_whitespace() || "*<>{}\"',;|…".contains(c);
    if !text.contains(['.', '/']) {
        return if text.len() > 5 && NAMES.split(' ').any(|name| name == text) { PATH } else { 0 };
    } else if text.len() > LONGEST || text.contains(is_odd) || text.contains("...") {
        return 0;
    }
    let (folders, name) = text.rsplit_once(['/', '\\']).unwrap_or(("", text));
    let is_a_file = |name: &str| {
        let is_known =
            |(stem, extension): (&str, &str)| !stem.is_empty() && lists(EXTENSIONS, extension);
        lists(NAMES, name) || name.rsplit_once('.').is_some_and(is_known) && !lists(NOT_FILES, name)
    };
    if is_a_file(name) && !folders.split('/').any(is_a_file) && !name.contains(['(', '='])
        || is_a_file(name) && !folders.is_empty() && name.contains('=')
    {
        PATH
    } else if text.contains('/')
        && text.contains(char::is_alphabetic)
        && !text.contains(['=', ':', '('])
    {
        FOLDER
    } else {
        0
    }
}

/// `a.py:12-15` as its path and its last line.
pub(super) fn located(text: &str) -> (&str, Option<u64>) {
    let name = text.split([':', '#']).next().unwrap_or(text);
    match line_after(&text[name.len()..]) {
        (length, line) if name.len() + length == text.len() => (name, line),
        // Of `a.py:38,167`, the first.
        (length @ 1.., line) if text[name.len() + length..].starts_with(',') => (name, line),
        _ => (text, None),
    }
}

/// The length of a leading `:12`, `:12-15`, `:12:5` or `#L12-L15`, and its last line.
fn line_after(text: &str) -> (usize, Option<u64>) {
    let Some(rest) = text.strip_prefix([':', '#']) else { return (0, None) };
    let end = rest.find(|c: char| !c.is_ascii_digit() && !"L:-–".contains(c)).unwrap_or(rest.len());
    let lines = rest[..end].trim_end_matches(|c: char| !c.is_ascii_digit());
    let line = |part: &str| part.trim_start_matches('L').split(':').next()?.parse::<u64>().ok();
    // After a column, a range may be of columns.
    let parts = if lines.contains(':') { 1 } else { 2 };
    let last = lines.split(['-', '–']).take(parts).filter_map(line).max();
    (if last.is_some() { 1 + lines.len() } else { 0 }, last)
}
