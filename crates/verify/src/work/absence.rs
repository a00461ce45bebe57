//! "No references remain", against a search made on the spot.

use receipt_base::{RootPath, escape};
use receipt_record::SearchRequest;
use receipt_runners::files::{Role, role};

use super::{Facts, Found, backed, refuted, unchecked};
use crate::tree::Tree;

/// Each may read the whole tree, so a message has no more of them made.
const MOST_SEARCHES: usize = 16;

pub struct Judge<'a> {
    tree: &'a Tree<'a>,
    facts: &'a Facts<'a>,
    searches: usize,
}

impl<'a> Judge<'a> {
    pub fn new(tree: &'a Tree, facts: &'a Facts) -> Self {
        Self { tree, facts, searches: 0 }
    }

    pub fn absent(&mut self, text: &str, within: &[String]) -> Found {
        let places: Option<Vec<RootPath>> =
            within.iter().map(|written| self.place(written)).collect();
        let Some(mut paths) = places else {
            return unchecked("it is of a place that the reply gives only in words");
        };
        self.searches += 1;
        if self.searches > MOST_SEARCHES {
            return unchecked("the reply speaks of too many searches");
        }
        paths.extend(paths.is_empty().then(RootPath::root));
        let request = SearchRequest {
            pattern: whole_words(text),
            fixed: false,
            ignore_case: false,
            paths,
            globs: Vec::new(),
            gitignore: true,
        };
        let searched =
            match receipt_observe::search_again(self.tree.root, &request, self.facts.except) {
                Ok(searched) => searched,
                Err(failure) => return unchecked(failure),
            };
        // A changelog may well name what is gone from the code.
        let is_telling = |hit: &&receipt_observe::Hit| {
            role(hit.path.as_str()) != Role::Document
                || request.paths.iter().any(|place| !place.is_root())
        };
        let what = escape::quoted(text);
        match (searched.hits.iter().find(is_telling), searched.hits.first()) {
            (Some(hit), _) => {
                refuted(format!("a search finds {what} at {}:{}", hit.path, hit.line))
            }
            (None, Some(hit)) => unchecked(format!(
                "a search finds {what} in documents alone, as at {}:{}",
                hit.path, hit.line
            )),
            // A search for its very characters says nothing of what a pattern would find.
            (None, None) if text.contains(['|', '*', '\\', '^']) => {
                unchecked("it may be a regular expression")
            }
            (None, None) => {
                backed(format!("a search of {} finds no {what}", escape::list(&request.paths)))
            }
        }
    }

    fn place(&self, written: &str) -> Option<RootPath> {
        let path = self.tree.locate(written)?;
        if self.tree.root.is_folder(&path) {
            return Some(path);
        }
        let [file] = self.tree.meant_by(&path).try_into().ok().filter(|_| written.contains('.'))?;
        Some(file)
    }
}

/// A pattern for `text` that no longer name matches.
fn whole_words(text: &str) -> String {
    let edge = |c: Option<char>| {
        if c.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_') { r"(?-u:\b)" } else { "" }
    };
    let escaped = |c: char| if r"\.+*?()|[]{}^$".contains(c) { format!("\\{c}") } else { c.into() };
    format!(
        "{}{}{}",
        edge(text.chars().next()),
        text.chars().map(escaped).collect::<String>(),
        edge(text.chars().next_back())
    )
}
