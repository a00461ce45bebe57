//! Finds the definitions and modules that a change has renamed, and gives old tests the new names.
//! Strings and comments stay as they are, so what a test expects is never changed.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    ops::Range,
    rc::Rc,
};

use receipt_base::RootPath;
use receipt_runners::files;

use crate::change::{Change, extension};

const DEFINES: &str = "def class func fn function struct enum trait type interface const var mod";

/// Tests fail through these names. Were `Error` renamed to `Log`, `t.Error` would follow.
const VERDICTS: &str =
    "is it ok to not true false nil none some err run match is_ok is_err is_some is_none";
const VERDICT_STARTS: &str = "assert expect require test describe error fatal fail skip panic raises \
    throw reject equal strict deep unwrap tobe toequal tostrict tothrow tomatch tohave tocontain";

/// Of more new definitions with one shape, only the first are weighed.
const MOST_ALIKE: usize = 8;

#[derive(Default)]
pub(crate) struct Renames(pub BTreeMap<String, String>);

struct Definition {
    name: String,
    /// The line that defines it, without the name.
    shape: String,
    /// The lines of its file, by which like definitions in files that moved are told apart.
    lines: Rc<HashSet<String>>,
}

impl Renames {
    pub fn of(change: &Change, code: &[&RootPath]) -> Self {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for path in code.iter().filter(|path| files::is_source(path.as_str())) {
            before.extend(change.old_text(path).iter().flat_map(|it| definitions(path, it)));
            after.extend(change.new_text(path).iter().flat_map(|it| definitions(path, it)));
        }
        Self::between(&before, &after)
    }

    fn between(before: &[Definition], after: &[Definition]) -> Self {
        fn only_in<'a>(these: &'a [Definition], others: &[Definition]) -> Vec<&'a Definition> {
            let others: HashSet<_> = others.iter().map(|it| &it.name).collect();
            these.iter().filter(|it| !others.contains(&it.name)).collect()
        }
        let (mut came, mut renames) = (only_in(after, before), BTreeMap::new());
        for old in only_in(before, after).into_iter().filter(|it| !may_give_a_verdict(&it.name)) {
            let alike = (0..came.len()).filter(|at| came[*at].shape == old.shape).take(MOST_ALIKE);
            let shared = |at: &usize| Reverse(came[*at].lines.intersection(&old.lines).count());
            if let Some(at) = alike.min_by_key(shared) {
                renames.insert(old.name.clone(), came.remove(at).name.clone());
            }
        }
        Self(renames)
    }

    /// The text with the new names, and the old names that it had. A name that the file used at
    /// the `base` is not given out: `got != want` must not become `got != got`.
    pub fn apply(&self, path: &RootPath, text: &str, base: &str) -> (String, Vec<String>) {
        let taken: HashSet<&str> = names(path, base).into_iter().map(|name| &base[name]).collect();
        let (mut made, mut done, mut used) = (String::new(), 0, Vec::new());
        for name in names(path, text) {
            if let Some((old, new)) = self.0.get_key_value(&text[name.clone()])
                && !taken.contains(new.as_str())
            {
                made.extend([&text[done..name.start], new]);
                done = name.end;
                used.push(old.clone());
            }
        }
        (made + &text[done..], used)
    }
}

fn may_give_a_verdict(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    VERDICTS.split(' ').any(|it| it == lower)
        || VERDICT_STARTS.split(' ').any(|start| lower.starts_with(start))
}

/// The file is one too, whose shape is the names that it defines.
fn definitions(path: &RootPath, text: &str) -> Vec<Definition> {
    let lines: Rc<HashSet<_>> = Rc::new(text.lines().map(String::from).collect());
    let defined = |name: &str, shape| Definition { name: name.into(), shape, lines: lines.clone() };
    let definition = |name: Range<usize>| {
        let start = text[..name.start].rfind('\n').map_or(0, |at| at + 1);
        let (before, after) =
            (text[start..name.start].trim(), text[name.end..].lines().next().unwrap_or_default());
        let keyword = before.rsplit(' ').next()?;
        let is_method = before.starts_with("func (") && before.ends_with(')');
        let is_exported = before.ends_with("exports.") && after.starts_with(" =");
        let is_listed =
            ["", "pub"].contains(&before) && is_member(path, &text[..start], &text[start..]);
        (DEFINES.split(' ').any(|it| it == keyword) || is_method || is_exported || is_listed)
            .then(|| defined(&text[name], format!("{before}\0{after}")))
    };
    let mut all: Vec<_> = names(path, text).into_iter().filter_map(definition).collect();
    let shape: String = all.iter().flat_map(|it| [&it.name, " "]).collect();
    let module = path.file_name().split('.').next().unwrap_or_default();
    if !shape.is_empty() && extension(path) != "go" {
        all.push(defined(module, shape));
    }
    all
}

/// Whether the line that starts `rest` is a field, a variant, or a constant with no keyword of its own.
fn is_member(path: &RootPath, above: &str, rest: &str) -> bool {
    /// No list of members is taken to be longer.
    const MOST_LINES: usize = 200;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let line = rest.lines().next().unwrap_or_default();
    if extension(path) == "py" {
        return indent(line) == 0 && line.contains(" = ");
    }
    let mut above = above.lines().rev().take(MOST_LINES).filter(|it| !it.trim().is_empty());
    above.find(|it| indent(it) < indent(line)).is_some_and(|opener| {
        ["const (", "var (", "type ("].contains(&opener.trim())
            || opener.split(' ').any(|word| word == "struct" || word == "enum")
    })
}

/// Where the names are, outside comments and strings. The last part of an imported path is one.
fn names(path: &RootPath, text: &str) -> Vec<Range<usize>> {
    let is_of_a_name = |c: char| c.is_alphanumeric() || c == '_';
    let (comment, quotes) = match extension(path) {
        "py" => ("#", "\"'"),
        "rs" => ("//", "\""),
        _ => ("//", "\"'`"),
    };
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = if is_of_a_name(first) {
            let length = rest.find(|c| !is_of_a_name(c)).unwrap_or(rest.len());
            found.push(at..at + length);
            length
        } else if rest.starts_with(comment) && !rest.starts_with("///") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("'\"'") {
            3
        } else if quotes.contains(first) {
            let length = length_of_string(rest);
            let is_import = ["require(", "from "].iter().any(|it| text[..at].ends_with(it));
            if let Some(slash) = rest[..length].rfind('/').filter(|_| is_import) {
                let module = rest[slash + 1..length].find(['.', first]).unwrap_or_default();
                found.push(at + slash + 1..at + slash + 1 + module);
            }
            length
        } else {
            first.len_utf8()
        };
        at += length;
    }
    found
}

fn length_of_string(text: &str) -> usize {
    let quote = ["\"\"\"", "'''"].into_iter().find(|it| text.starts_with(it)).unwrap_or(&text[..1]);
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' if quote == "'" => return at,
            _ if text[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn followed(file: &str, old: &str, new: &str, test: &str) -> String {
        let path = RootPath::recorded(file);
        Renames::between(&definitions(&path, old), &definitions(&path, new))
            .apply(&path, test, test)
            .0
    }

    #[test]
    fn a_test_follows_a_definition_but_not_in_what_it_expects() {
        let test = "assert total('total') == subtotal # total";
        let expected = "assert amount('total') == subtotal # total";
        assert_eq!(followed("a.py", "def total(p):", "def amount(p):", test), expected);
        assert_eq!(followed("a.py", "def total(p):", "def amount(p, q):", test), test);
        let (old, new) = ("const (\n\tLong = iota\n)", "const (\n\tShort = iota\n)");
        assert_eq!(followed("a.go", old, new, "f(Long)"), "f(Short)");
        let raises = "raises(KeyError)";
        assert_eq!(followed("a.py", "raise KeyError", "raise OSError", raises), raises);
    }

    #[test]
    fn no_rename_reaches_the_call_that_fails_a_test() {
        let (old, new) = ("func (e E) Error() string {", "func (e E) Log() string {");
        assert_eq!(followed("a.go", old, new, "t.Error(1)"), "t.Error(1)");
        assert_eq!(followed("a.go", "var want int", "var got int", "got != want"), "got != want");
    }
}
