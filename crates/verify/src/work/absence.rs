//! "No references remain" and "`total` is at a.py:12", against a search made on the spot.

use receipt_base::{RootPath, escape};
use receipt_claims::{Says, is_a_marker};
use receipt_observe::Hit;
use receipt_record::SearchRequest;
use receipt_runners::files::{Role, role};

use super::{
    Facts, Found, backed,
    commits::Git,
    refuted,
    texts::{DEFINES, MOST_FILES, Texts, mentions},
    unchecked,
};
use crate::tree::Tree;

/// Each may read the whole tree, so a message has no more of them made.
const MOST_SEARCHES: usize = 16;

/// A line may be given as it was before a small edit above it.
const DRIFT: usize = 3;

pub struct Judge<'a> {
    tree: &'a Tree<'a>,
    facts: &'a Facts<'a>,
    searches: usize,
    reads: usize,
}

impl<'a> Judge<'a> {
    pub fn new(tree: &'a Tree, facts: &'a Facts) -> Self {
        Self { tree, facts, searches: 0, reads: 0 }
    }

    pub fn judge(&mut self, says: &Says, texts: &mut Texts, git: &mut Git) -> Option<Found> {
        match says {
            Says::Absent { text, within } => Some(self.absent(text, within)),
            Says::Gone { name, within } => self.gone(name, within, texts, git),
            Says::Holds { path, line, name } => self.holds(path, *line, name, texts, git),
            Says::Added { path, name } => self.lacks(path, name, texts, git).map(refuted),
            _ => None,
        }
    }

    /// That the file was edited is a claim of its own, so this counts only when it is false.
    fn lacks(
        &mut self,
        written: &str,
        name: &str,
        texts: &mut Texts,
        git: &mut Git,
    ) -> Option<String> {
        self.reads += 1;
        let file = self
            .place(written)
            .filter(|_| self.reads <= MOST_FILES && self.facts.changes.is_some())?;
        let letters = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
        let is_there = letters(texts.of(&file, git).now.as_deref()?).contains(&letters(name));
        (!is_there).then(|| format!("{} is not in {file}", escape::quoted(name)))
    }

    /// The places that were searched, and the first hits.
    fn search(
        &mut self,
        pattern: String,
        within: &[String],
    ) -> Result<(Vec<RootPath>, Vec<Hit>), String> {
        self.searches += 1;
        if self.searches > MOST_SEARCHES {
            return Err("the reply speaks of too many searches".into());
        }
        let places: Option<Vec<RootPath>> = within.iter().map(|it| self.place(it)).collect();
        let mut paths = places.ok_or("it is of a place that the reply gives only in words")?;
        paths.extend(paths.is_empty().then(RootPath::root));
        let request = SearchRequest {
            pattern,
            fixed: false,
            ignore_case: false,
            paths,
            globs: Vec::new(),
            gitignore: true,
        };
        let searched = receipt_observe::search_again(self.tree.root, &request, self.facts.except);
        Ok((request.paths, searched.map_err(|failure| failure.to_string())?.hits))
    }

    /// The places, and the first line in their code that defines `name` or has that marker.
    fn definition(&mut self, name: &str, within: &[String]) -> Option<(Vec<RootPath>, Hit)> {
        let before =
            if is_a_marker(name) { String::new() } else { format!(r"(?-u:\b)({DEFINES}) +") };
        let (places, hits) = self.search(before + &whole_words(name), within).ok()?;
        Some((places, hits.into_iter().find(|hit| role(hit.path.as_str()) != Role::Document)?))
    }

    /// Another thing may have the same name, so it is false only if the change took none away.
    fn gone(
        &mut self,
        name: &str,
        within: &[String],
        texts: &mut Texts,
        git: &mut Git,
    ) -> Option<Found> {
        let changes = self.facts.changes.filter(|all| (1..=MOST_FILES).contains(&all.len()))?;
        // "The tax module" is the one file of that name.
        let file = |written: &String| match &self.tree.meant_by(&self.tree.locate(written)?)[..] {
            [file] if self.place(written).is_none() => Some(file.as_str().to_owned()),
            _ => None,
        };
        let within: Vec<String> =
            within.iter().map(|it| file(it).unwrap_or_else(|| it.clone())).collect();
        let (places, hit) = self.definition(name, &within)?;
        let mut there =
            changes.iter().filter(|it| places.iter().any(|place| it.path.is_within(place)));
        let has_fewer = there.any(|change| {
            let [now, before] = texts.of(&change.path, git).count(|text| mentions(text, name));
            now < before
        });
        (!has_fewer)
            .then(|| refuted(format!("{} is still at {}", escape::quoted(name), hit.place())))
    }

    /// The words may be of a call as well as of the definition, and of any line in its body.
    fn holds(
        &mut self,
        written: &str,
        line: Option<u64>,
        name: &str,
        texts: &mut Texts,
        git: &mut Git,
    ) -> Option<Found> {
        self.reads += 1;
        let file = self.place(written).filter(|_| self.reads <= MOST_FILES)?;
        let versions = texts.of(&file, git);
        let (text, what) = (versions.now.as_deref()?, escape::quoted(name));
        if versions.both().all(|text| mentions(text, name) == 0) {
            let (_, hit) = self.definition(name, &[]).filter(|_| self.facts.changes.is_some())?;
            return Some(refuted(format!("{what} is not in {file}, but at {}", hit.place())));
        }
        let [now, before] = versions.count(|text| text.lines().count());
        let drift = DRIFT + if before == 0 { now / 25 } else { now.abs_diff(before) };
        let line = usize::try_from(line?).ok().filter(|line| *line <= now)?;
        let (_, hit) = self.definition(name, &[written.into()]).filter(|_| {
            !versions.both().any(|text| is_near(text, name, line, drift))
                && mentions(text, name) > 0
        })?;
        Some(refuted(format!("{what} is at {}", hit.place())))
    }

    fn absent(&mut self, text: &str, within: &[String]) -> Found {
        let (places, hits) = match self.search(whole_words(text), within) {
            Ok(searched) => searched,
            Err(why) => return unchecked(why),
        };
        // A changelog may well name what is gone from the code.
        let is_telling = |hit: &&Hit| {
            role(hit.path.as_str()) != Role::Document || places.iter().any(|place| !place.is_root())
        };
        let what = escape::quoted(text);
        match (hits.iter().find(is_telling), hits.first()) {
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
                backed(format!("a search of {} finds no {what}", escape::list(&places)))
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

/// Whether `line` is within `drift` of a line that has `name`, or of the lines indented under one.
fn is_near(text: &str, name: &str, line: usize, drift: usize) -> bool {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let mut open: Option<usize> = None;
    text.lines().take(line + drift).enumerate().any(|(at, text)| {
        let goes_on = text.trim_start().starts_with([')', '{']) || text.trim().is_empty();
        open = open.filter(|above| goes_on || depth(text) > *above);
        open = open.or((mentions(text, name) > 0).then(|| depth(text)));
        open.is_some() && !text.trim().is_empty() && at + 1 + drift >= line
    })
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
