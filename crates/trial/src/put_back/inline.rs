//! Rust keeps tests beside the code. This puts one version's tests into another version's file:
//! the `#[test]` and `#[cfg(test)]` items, and the examples in doc comments.

use std::{collections::BTreeSet, ops::Range};

use super::items::{Block, Item};

/// One file's text at the base and now.
pub(super) struct Versions {
    pub old: Option<String>,
    pub new: Option<String>,
}

pub(super) struct Restored {
    /// For each file, its new text with the old tests, if that is another text.
    pub texts: Vec<Option<String>>,
    pub may_lose_tests: bool,
}

struct Source<'a> {
    text: &'a str,
    block: Block,
    /// A text that is given this one's examples may keep further ones of its own.
    allows_more: bool,
}

impl<'a> Source<'a> {
    fn of(text: &'a str) -> Option<Self> {
        Some(Self { text, block: Block::of(text)?, allows_more: true })
    }

    fn keys(&self, wanted: impl Fn(&Item) -> bool) -> BTreeSet<&str> {
        self.block.all().into_iter().filter(|item| wanted(item)).map(|item| &*item.key).collect()
    }

    fn tests(&self) -> BTreeSet<&str> {
        self.keys(|item| item.is_test)
    }

    fn code(&self) -> BTreeSet<&str> {
        self.keys(|item| !item.is_for_tests && !item.key.starts_with("use "))
    }

    /// The text of `span`, without the items that have one of these keys.
    fn text_without(&self, span: &Range<usize>, keys: &BTreeSet<&str>) -> String {
        let gone = self.block.all().into_iter().filter(|item| {
            item.is_test && keys.contains(&*item.key) && span.contains(&item.span.start)
        });
        apply(
            self.text,
            span.clone(),
            gone.map(|item| (item.span.clone(), String::new())).collect(),
        )
    }
}

type Splices = Vec<(Range<usize>, String)>;

pub(super) fn put_back(files: &[Versions]) -> Restored {
    fn read(text: &Option<String>) -> Option<Source<'_>> {
        Source::of(text.as_deref().unwrap_or_default())
    }
    let sources: Vec<_> = files.iter().map(|file| read(&file.old).zip(read(&file.new))).collect();
    let mut may_lose_tests = sources.iter().any(Option::is_none);
    // For each file, the tests that left it along with their code, and the files that gave it some.
    let mut left = vec![BTreeSet::new(); files.len()];
    let mut givers = vec![Vec::new(); files.len()];
    let readable =
        || sources.iter().enumerate().filter_map(|(at, pair)| Some((at, pair.as_ref()?)));
    for (from, (old, new)) in readable() {
        let (tests, code) = (&old.tests() - &new.tests(), &old.code() - &new.code());
        may_lose_tests |= files[from].new.is_none() && !tests.is_empty();
        for (to, (before, after)) in readable().filter(|_| !tests.is_empty()) {
            let came = &(&after.tests() - &before.tests()) & &tests;
            if !came.is_empty() && (files[from].new.is_none() || !after.code().is_disjoint(&code)) {
                givers[to].push((came.len(), old));
                left[from].extend(came);
                may_lose_tests = true;
            }
        }
    }
    // Of two helpers with one name, the last counts: that of the file which gave the most.
    givers.iter_mut().for_each(|givers| givers.sort_by_key(|(gave, _)| *gave));
    let text = |(at, pair): (usize, &Option<(Source, Source)>)| {
        let (old, new) = pair.as_ref().filter(|_| files[at].new.is_some())?;
        let mut splices = Vec::new();
        match &givers[at][..] {
            [] => swap(old, &old.block, new, &new.block, &left[at], &mut splices),
            givers => {
                let olds: Vec<_> = [old].into_iter().chain(givers.iter().map(|it| it.1)).collect();
                swap_by_name(&olds, new, &new.block, false, &mut splices)
            }
        }
        (!splices.is_empty()).then(|| apply(new.text, 0..new.text.len(), splices))
    };
    Restored { texts: sources.iter().enumerate().map(text).collect(), may_lose_tests }
}

/// `code`, with the tests of `tests` in the place of its own, if they differ.
pub(super) fn with_tests_of(code: &str, tests: &str) -> Option<String> {
    let tests = Source { allows_more: false, ..Source::of(tests)? };
    let (code, mut splices) = (Source::of(code)?, Vec::new());
    swap(&tests, &tests.block, &code, &code.block, &BTreeSet::new(), &mut splices);
    (!splices.is_empty()).then(|| apply(code.text, 0..code.text.len(), splices))
}

pub(super) fn declares_test_module(text: &str, name: &str) -> bool {
    let is_it = |item: &Item| item.is_for_tests && item.key == format!("mod {name}");
    Block::of(text)
        .is_some_and(|file| file.items.iter().any(|item| is_it(item) && item.block.is_none()))
}

/// Gives the block `to` the tests of the block `from`, except for those that have `left` the file.
fn swap(
    old: &Source,
    from: &Block,
    new: &Source,
    to: &Block,
    left: &BTreeSet<&str>,
    splices: &mut Splices,
) {
    swap_examples(old, &from.docs, new, &to.docs, 0, splices);
    let mut unpaired: Vec<&Item> = from.items.iter().collect();
    for item in &to.items {
        let is_twin = |twin: &&Item| twin.key == item.key && twin.is_for_tests == item.is_for_tests;
        let twin = unpaired.iter().position(is_twin).map(|at| unpaired.remove(at));
        match (twin, &item.block) {
            (Some(twin), _) if twin.tokens == item.tokens => {}
            (twin, _) if item.is_for_tests => {
                let text = twin.map(|twin| old.text_without(&twin.span, left));
                splices.push((item.span.clone(), text.unwrap_or_default()));
            }
            (twin, inner) => {
                if let Some(twin) = twin {
                    swap_examples(old, &twin.docs, new, &item.docs, item.span.start, splices);
                }
                if let Some(inner) = inner {
                    let none = Block::default();
                    let from = twin.and_then(|twin| twin.block.as_ref()).unwrap_or(&none);
                    swap(old, from, new, inner, left, splices);
                }
            }
        }
    }
    for item in unpaired.into_iter().filter(|item| item.is_for_tests) {
        // A macro must come before its use.
        let is_early = item.key.starts_with("macro_rules") || item.tokens.contains("# [macro_use]");
        let at = if is_early { to.inside.start } else { to.inside.end };
        splices.push((at..at, format!("\n{}\n", old.text_without(&item.span, left))));
    }
}

/// Puts back doc comments that had other examples in them.
fn swap_examples(
    old: &Source,
    old_docs: &[Range<usize>],
    new: &Source,
    new_docs: &[Range<usize>],
    start: usize,
    splices: &mut Splices,
) {
    let (before, now) = (examples(old.text, old_docs), examples(new.text, new_docs));
    if now == before || old.allows_more && now.starts_with(&before) {
        return;
    }
    let at = new_docs.first().map_or(start, |doc| doc.start);
    let docs = old_docs.iter().flat_map(|doc| [&old.text[doc.clone()], "\n"]);
    splices.push((at..at, docs.collect()));
    splices.extend(new_docs.iter().map(|doc| (doc.clone(), String::new())));
}

/// The lines of the fenced blocks in doc comments, fences included.
fn examples<'a>(text: &'a str, docs: &[Range<usize>]) -> Vec<&'a str> {
    let lines = docs.iter().flat_map(|doc| text[doc.clone()].lines());
    let mut is_inside = false;
    let is_example = |line: &&str| {
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        is_inside ^= is_fence;
        is_inside || is_fence
    };
    lines
        .map(|line| line.trim().trim_start_matches(['/', '!', '*']).trim())
        .filter(is_example)
        .collect()
}

/// For a file that tests moved into. Its modules and imports stay, since the old ones would not find
/// the code. Each test and helper becomes the old one of its name, or goes.
fn swap_by_name(
    olds: &[&Source],
    new: &Source,
    block: &Block,
    is_for_tests: bool,
    splices: &mut Splices,
) {
    for item in &block.items {
        let is_for_tests = is_for_tests || item.is_for_tests;
        let twins: Vec<(&Source, &Item)> = (olds.iter())
            .flat_map(|old| old.block.all().into_iter().map(move |twin| (*old, twin)))
            .filter(|(_, twin)| twin.key == item.key && twin.is_test == item.is_test)
            .collect();
        let is_plain_import = item.key.starts_with("use ") && !item.key.contains(" as ");
        match &item.block {
            Some(inner) if item.key.starts_with("mod ") => {
                swap_by_name(olds, new, inner, is_for_tests, splices)
            }
            inner if !is_for_tests => {
                if let [(old, twin)] = twins[..] {
                    swap_examples(old, &twin.docs, new, &item.docs, item.span.start, splices);
                }
                inner.iter().for_each(|inner| swap_by_name(olds, new, inner, false, splices));
            }
            _ if is_plain_import => {}
            _ if twins.iter().any(|(_, twin)| twin.tokens == item.tokens) => {}
            _ => {
                let text = twins.last().map(|(old, twin)| old.text[twin.span.clone()].to_owned());
                splices.push((item.span.clone(), text.unwrap_or_default()));
            }
        }
    }
}

fn apply(text: &str, span: Range<usize>, mut splices: Splices) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut made, mut done) = (String::new(), span.start);
    for (range, put) in splices {
        made.extend([&text[done..range.start.max(done)], &put]);
        done = range.end.max(done);
    }
    made + &text[done..span.end.max(done)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn restored(files: &[(Option<&str>, Option<&str>)]) -> Vec<Option<String>> {
        let version = |(old, new): &(Option<&str>, Option<&str>)| Versions {
            old: old.map(Into::into),
            new: new.map(Into::into),
        };
        let texts = put_back(&files.iter().map(version).collect::<Vec<_>>()).texts;
        let tidy = |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        texts.into_iter().map(|text| text.map(tidy)).collect()
    }

    #[track_caller]
    fn assert_restored(old: &str, new: &str, expected: Option<&str>) {
        assert_eq!(restored(&[(Some(old), Some(new))])[0].as_deref(), expected);
    }

    #[test]
    fn the_old_tests_go_into_the_new_code() {
        let old =
            "fn é() -> char { '}' } #[cfg(test)] mod tests { #[test] fn t() { assert!(é()); } }";
        let expected = old.replace("'}'", "'{'");
        assert_restored(old, &expected.replace("#[test]", "#[test] #[ignore]"), Some(&expected));
        assert_restored(
            old,
            &expected.replace("cfg(test)", "cfg(all(test, any()))"),
            Some(&expected),
        );
        assert_restored(old, "fn é() -> char { '{' }", Some(&expected));
        assert_restored(old, &expected.replace(" {", "\r\n  {"), None);
    }

    #[test]
    fn tests_are_found_in_modules_and_impls_and_new_ones_go() {
        let old = "mod m { const A: S = S { a: 1 }; #[tokio::test] async fn t() { 1 } } impl S { }";
        let new = "mod m { const A: S = S { a: 2 }; #[tokio::test] async fn t() { 2 } } \
            impl S { #[cfg(test)] fn fake() {} } #[cfg(not(test))] fn real() {}";
        let expected = old.replace("a: 1", "a: 2") + " #[cfg(not(test))] fn real() {}";
        assert_restored(old, new, Some(&expected));
    }

    #[test]
    fn an_example_goes_back_but_prose_does_not() {
        let old = "/// Adds.\n/// ```\n/// assert!(f());\n/// ```\npub const fn f() { 1 }";
        assert_restored(old, &old.replace("Adds", "Sums"), None);
        let expected = "/// Adds. /// ``` /// assert!(f()); /// ``` pub const fn f() { 2 }";
        assert_restored(old, "pub const fn f() { 2 }", Some(expected));
        assert_restored(
            old,
            &old.replace('1', "2").replacen("```", "```ignore", 1),
            Some(expected),
        );
    }

    #[test]
    fn a_test_that_moved_with_its_code_goes_back_where_it_is_now() {
        let old = "fn f() {} #[cfg(test)] mod tests { #[test] fn t() { f() } #[test] fn u() {} }";
        let stays = "mod m; #[cfg(test)] mod tests { #[test] fn u() {} }";
        let moved = "fn f() {} #[cfg(test)] mod checks { use super::*; #[test] fn t() { f() } }";
        let bent = moved.replace("{ f() }", "{}");
        let texts = restored(&[(Some(old), Some(stays)), (None, Some(&bent))]);
        assert_eq!(texts, [Some(stays.to_owned()), Some(moved.to_owned())]);
    }

    #[test]
    fn so_do_examples_and_the_tests_that_a_macro_makes() {
        let old = "/// ```\n/// f(1);\n/// ```\nfn f() {} #[cfg(test)] mod tests { t!(one); }";
        let texts = restored(&[(Some(old), None), (None, Some(&old.replace('1', "2")))]);
        assert_eq!(texts[1], Some(old.replace('\n', " ")));
    }
}
