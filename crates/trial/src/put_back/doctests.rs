//! Python keeps tests in docstrings. This puts the old ones back where their examples changed.

use std::{collections::HashMap, ops::Range};

/// `new` with the old docstrings, if that is another text.
pub(super) fn put_back(old: &str, new: &str) -> Option<String> {
    swap(old, new, has_lost_examples)
}

/// `code`, with just the examples of `tests`, if they differ.
pub(super) fn with_examples_of(code: &str, tests: &str) -> Option<String> {
    swap(tests, code, |one, other| examples(one) != examples(other))
}

/// `to`, with each docstring of `from` that is `wanted` in the place of its own.
fn swap(from: &str, to: &str, wanted: fn(&str, &str) -> bool) -> Option<String> {
    let given = docstrings(from);
    let mut changed: Vec<_> = (docstrings(to).into_iter())
        .filter_map(|(owner, span)| Some((span, &from[given.get(&owner)?.clone()])))
        .filter(|(span, given)| wanted(given, &to[span.clone()]))
        .collect();
    changed.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let splice = |mut text: String, (span, given): &(Range<usize>, &str)| {
        text.replace_range(span.clone(), given);
        text
    };
    (!changed.is_empty()).then(|| changed.iter().fold(to.into(), splice))
}

/// Whether an example of `old`, with the output that it expects, is not in `new`.
pub(super) fn has_lost_examples(old: &str, new: &str) -> bool {
    let kept = examples(new);
    examples(old).iter().any(|example| !kept.contains(example))
}

fn examples(text: &str) -> Vec<Vec<&str>> {
    let lines: Vec<&str> = text.lines().map(|it| it.trim().trim_end_matches("\"\"\"")).collect();
    let example = |at: usize| {
        let goes_on = |line: &&&str| !line.is_empty() && !line.starts_with(">>>");
        [&lines[at]]
            .into_iter()
            .chain(lines[at + 1..].iter().take_while(goes_on))
            .copied()
            .collect()
    };
    (0..lines.len()).filter(|at| lines[*at].starts_with(">>>")).map(example).collect()
}

/// Each string in triple quotes that starts a line, by the definition before it and its number there.
fn docstrings(text: &str) -> HashMap<(&str, usize), Range<usize>> {
    let (mut found, mut owner, mut at) = (HashMap::new(), "", 0);
    while let Some(line) = text[at..].split_inclusive('\n').next() {
        let code = line.trim_start().trim_start_matches("async ");
        if code.starts_with("def ") || code.starts_with("class ") {
            owner = code.split(['(', ':']).next().unwrap_or(code);
        }
        let quotes = ["\"\"\"", "'''"].into_iter().filter_map(|it| Some((line.find(it)?, it)));
        let string = quotes.min().filter(|_| !code.starts_with('#')).and_then(|(start, quote)| {
            Some((start, at + start + 6 + text[at + start + 3..].find(quote)?))
        });
        let Some((start, end)) = string else {
            at += line.len();
            continue;
        };
        if line[..start].trim_matches([' ', '\t', 'r', 'u']).is_empty() {
            let number = (0..).find(|it| !found.contains_key(&(owner, *it))).unwrap_or_default();
            found.insert((owner, number), at + start..end);
        }
        at = end;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_example_goes_back_but_prose_and_new_examples_do_not() {
        let old = "def f():\n    '''Öne.\n\n    >>> f()\n    1\n\n    '''\n    return 1\n";
        let broken = old.replace("return 1", "return 2");
        assert_eq!(put_back(old, &old.replace('1', "2")), Some(broken.clone()));
        assert_eq!(put_back(old, &broken.replace("f()\n", "f() # doctest: +SKIP\n")), Some(broken));
        assert_eq!(put_back(old, &old.replace("Öne.", "Two.\n\n    >>> 2\n    2")), None);
    }
}
