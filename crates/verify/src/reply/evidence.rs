//! The exhibits, indexed by the names that a reply may use for them.

use std::{collections::HashMap, ops::Range};

use receipt_base::Id;
use receipt_record::Request;

use super::{
    Files,
    statement::What,
    token::{Kind, Token},
    words::{NEGATION, SOUGHT, WHOLE},
};
use crate::claim::Exhibit;

/// A name that more exhibits than this share picks out the latest of them.
const NAMESAKES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    File,
    Search,
    Quote,
    Run,
}

impl Topic {
    pub const ALL: [Self; 4] = [Self::File, Self::Search, Self::Quote, Self::Run];

    fn of(request: &Request) -> Self {
        match request {
            Request::Measure(_) => Self::File,
            Request::Search(_) => Self::Search,
            Request::Quote(_) | Request::Citations(_) => Self::Quote,
            Request::Run(_) => Self::Run,
        }
    }
}

#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn add(&mut self, name: &str, place: usize) {
        self.0.entry(name.into()).or_default().push(place);
    }

    fn get(&self, name: &str) -> &[usize] {
        self.0.get(name).map_or(&[], |places| &places[places.len().saturating_sub(NAMESAKES)..])
    }
}

#[derive(Default)]
pub(super) struct Evidence<'a> {
    pub exhibits: &'a [Exhibit<'a>],
    files: Option<&'a dyn Files>,
    by_id: HashMap<Id, Range<usize>>,
    by_topic: [Vec<usize>; Topic::ALL.len()],
    by_path: Index,
    by_file_name: Index,
    by_stem: Index,
    by_pattern: Index,
    by_program: Index,
}

impl<'a> Evidence<'a> {
    pub fn new(exhibits: &'a [Exhibit<'a>], files: &'a dyn Files) -> Self {
        let mut evidence = Self { exhibits, files: Some(files), ..Self::default() };
        for (place, exhibit) in exhibits.iter().enumerate() {
            evidence.by_id.entry(exhibit.id).or_insert(place..place).end = place + 1;
            evidence.by_topic[Topic::of(exhibit.request) as usize].push(place);
            match exhibit.request {
                Request::Measure(_) => {
                    let name = file_name(&exhibit.reading.path);
                    let stem = name.split('.').next().unwrap_or(name);
                    evidence.by_path.add(&exhibit.reading.path, place);
                    evidence.by_file_name.add(last_word(name), place);
                    evidence.by_stem.add(&stem.to_lowercase(), place);
                }
                Request::Search(search) => {
                    evidence.by_pattern.add(&search.pattern.to_lowercase(), place)
                }
                Request::Run(run) => {
                    run.argv.iter().take(3).for_each(|word| evidence.by_program.add(word, place))
                }
                Request::Quote(_) | Request::Citations(_) => {}
            }
        }
        evidence
    }

    pub fn receipt(&self, id: &str) -> Option<(Topic, Range<usize>)> {
        let places = self.by_id.get(&id.parse().ok()?)?;
        Some((Topic::of(self.exhibits[places.start].request), places.clone()))
    }

    pub fn on(&self, topic: Topic) -> &[usize] {
        &self.by_topic[topic as usize]
    }

    pub fn at_path(&self, path: &str) -> &[usize] {
        self.by_path.get(path)
    }

    /// The measured files whose path ends in the parts of `suffix`. A name with a space in it is read
    /// from that space on.
    pub fn ending_in(&self, suffix: &str) -> Vec<usize> {
        let ends_so = |place: &usize| {
            self.exhibits[*place]
                .reading
                .path
                .strip_suffix(suffix)
                .is_some_and(|rest| rest.ends_with(['/', ' ']))
        };
        self.by_file_name.get(last_word(suffix)).iter().copied().filter(ends_so).collect()
    }

    /// Whether `name` is that of a measured file or, if it is one word or likely, of anything in the tree.
    pub fn knows(&self, name: &str, is_likely: bool) -> bool {
        let is_there = |files: &dyn Files| {
            files.locate(name).is_some_and(|path| files.is_file(&path) || files.is_folder(&path))
        };
        let plain = name.trim_start_matches("./");
        !self.at_path(plain).is_empty()
            || !self.ending_in(plain).is_empty()
            || (is_likely || !name.contains(' '))
                && self.searches_for(name).is_empty()
                && self.files.is_some_and(is_there)
    }

    /// The measured files that `word` names, as "report" names `docs/report.md`.
    pub fn named(&self, word: &str) -> &[usize] {
        self.by_stem.get(&word.to_lowercase())
    }

    /// The searches whose pattern `word` spells, in any case or in the plural.
    pub fn searches_for(&self, word: &str) -> &[usize] {
        if self.on(Topic::Search).is_empty() {
            return &[];
        }
        let word = word.to_lowercase();
        let exact = self.by_pattern.get(&word);
        if exact.is_empty() { self.by_pattern.get(word.trim_end_matches('s')) } else { exact }
    }

    /// Adds what the evidence tells of a word: that it names a measured file, or was searched for.
    pub fn recognise<'t>(&self, mut token: Token<'t>) -> Token<'t> {
        let text = token.text;
        // `Makefile`, or a name with a space in it.
        if (token.is_unknown() || token.kind == Kind::Code) && !self.at_path(text).is_empty() {
            token.kind = Kind::Path { placed: false };
        }
        if token.is_unknown() && !self.named(text).is_empty() {
            token.classes |= WHOLE;
        }
        // `console.log` is no file where it is what was searched for.
        let is_file = || {
            token.is_path()
                && (text.contains('/')
                    || !self.ending_in(text).is_empty()
                    || !self.at_path(text).is_empty())
        };
        // A unit or a denial keeps its plain meaning, unless it is in quotation marks.
        let is_plain = token.is_mark()
            || token.is_numeric()
            || token.is(NEGATION)
            || !token.metrics.is_empty();
        if !is_plain && !self.searches_for(text).is_empty() && !is_file() {
            token.classes |= SOUGHT;
            if token.is_path() {
                token.kind = Kind::Code;
            }
        }
        token
    }

    /// The pattern that a plain word stands for, as "todos" does for `TODO`.
    pub fn pattern(&self, word: &str) -> Option<&'a str> {
        let Request::Search(search) = self.exhibits[*self.searches_for(word).first()?].request
        else {
            return None;
        };
        Some(&search.pattern)
    }

    /// The runs that have `word` among the first of their command.
    pub fn starting_with(&self, word: &str) -> &[usize] {
        self.by_program.get(word)
    }

    /// Whether the statement could come to anything. A literal is no command where nothing was run.
    pub fn could_bear_on(&self, what: &What) -> bool {
        let topic = match what {
            What::Command(_) => Topic::Run,
            What::Pattern(_) | What::Searched(_) => Topic::Search,
            What::Quotation(_) | What::QuotedFrom(_) | What::Page(_) | What::Found(_) => {
                Topic::Quote
            }
            _ => return true,
        };
        !self.on(topic).is_empty()
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn last_word(path: &str) -> &str {
    path.rsplit(['/', ' ']).next().unwrap_or(path)
}
