//! The claim that a tag makes of its word.

use std::ops::Range;

use super::{SURE, Tagged};
use crate::{
    Bound, Check, Group, Outcome, Run, Says,
    kinds::{Found, bounds::bound, runs, searches::places},
    tagger::Tag,
    things,
    token::Token,
    words::*,
};

fn tests(outcome: Outcome, count: Bound) -> Says {
    Says::Tests { of: Run { all: true, ..Run::of(Check::Tests) }, outcome, count }
}

impl Tagged<'_> {
    /// The words that name the one file that the token at `at` stands for.
    pub(super) fn place(&self, at: usize) -> Option<Range<usize>> {
        let (sentence, token) = (self.sentence, &self.sentence.tokens[at]);
        let name = sentence.tokens.get(at.wrapping_sub(1)).filter(|it| things::is_a_name(it));
        match &*token.word {
            _ if token.is(PATH) || token.is(FOLDER) && token.text.ends_with('/') => {
                Some(token.place())
            }
            "guide" => Some(token.place()),
            "module" | "file" if name.is_some() => name.map(Token::place),
            "it" | "file" | "module" => things::topic(sentence, at, self.topic.clone()),
            _ => None,
        }
    }

    /// Those words, or the ones of a group of files.
    fn file(&self, at: usize) -> Option<String> {
        let (sentence, token) = (self.sentence, &self.sentence.tokens[at]);
        let tests = |at: usize| {
            let name = sentence.tokens.get(at.wrapping_sub(1)).filter(|it| things::is_a_name(it));
            Some(name.map_or("tests".into(), |name| format!("{} tests", name.text)))
        };
        match &*token.word {
            "docs" => Some(token.text.into()),
            "tests" => tests(at),
            "commit" | "file" if sentence.among(at.wrapping_sub(1), "test") => tests(at - 1),
            _ => self.place(at).map(|place| sentence.message[place].into()),
        }
    }

    /// The token for the only file that the sentence speaks of, under its present name.
    pub(super) fn sole_file(&self) -> Option<usize> {
        let is_present = |at: &usize| {
            self.score(*at, Tag::From) < 0 && !self.sentence.tokens[*at].text.ends_with('/')
        };
        let mut files =
            self.sentence.all().filter(is_present).filter_map(|at| Some((at, self.place(at)?)));
        let (first, place) = files.next()?;
        files.all(|(_, other)| other == place).then_some(first)
    }

    /// What is said to be absent: a name, or the pattern of a `grep`.
    fn absent(&self, at: usize) -> Option<Says> {
        let token = &self.sentence.tokens[at];
        if token.is(COMMAND) {
            return crate::kinds::commands::grep(token.text);
        }
        let mut within: Vec<String> =
            self.with(Tag::Within).filter_map(|at| self.file(at)).collect();
        if within.is_empty() {
            within = places(self.sentence, at, at, Some(at));
        }
        Some(Says::Absent {
            text: things::symbol(token)
                .or((!token.is(LITERAL) || token.is_quoted).then_some(token.text))?
                .into(),
            within,
        })
    }

    pub(super) fn meaning(&self, at: usize, tag: Tag, found: &Found) -> Option<Says> {
        let (sentence, token) = (self.sentence, &self.sentence.tokens[at]);
        let one_file = || self.file(at).filter(|name| Group::of(name).is_none());
        let hash = token.is(HASH).then(|| token.text.to_owned());
        let run = || {
            let command = token.is(COMMAND).then(|| token.text.into());
            Some(Run {
                command,
                elsewhere: runs::is_elsewhere(sentence, at),
                ..Run::of(runs::kind(token)?)
            })
        };
        let count = token.is(NUMBER).then(|| bound(sentence, at));
        let exact = count.and_then(Bound::exact);
        let nearest = |classes| {
            let places = sentence.all().filter(|at| sentence.is(*at, classes));
            Some(&sentence.tokens[places.min_by_key(|it| it.abs_diff(at))?])
        };
        // Too many tests are too many whichever are meant, but too few may be some of them.
        let of_the_suite = |count: Bound| {
            let may_be_some =
                self.score(at, tag) < SURE || sentence.says(sentence.all(), "added my new");
            Bound { most: if may_be_some { u64::MAX } else { count.most }, ..count }
        };
        Some(match tag {
            Tag::Edited => Says::Edited(self.file(at)?),
            Tag::Created => Says::Created(one_file()?),
            Tag::Deleted => Says::Deleted(one_file()?),
            Tag::To => match self.with(Tag::From).collect::<Vec<_>>()[..] {
                [from] if self.with(Tag::To).count() == 1 => {
                    Says::Renamed { from: self.file(from)?, to: one_file()? }
                }
                _ => Says::Wrote(one_file().filter(|_| self.score(at, tag) > SURE)?),
            },
            Tag::Unchanged => Says::Unchanged(self.file(at)?),
            Tag::Only if self.file(at).is_some() => {
                Says::Only(sentence.all().filter_map(|at| self.file(at)).collect())
            }
            Tag::Commit => Says::Committed(Some(hash?)),
            Tag::Committed => Says::CommittedFile(self.file(at)?),
            Tag::Uncommitted => self.file(at).map_or(Says::HeldBack, Says::Uncommitted),
            Tag::Pushed if hash.is_some() => {
                Says::Pushed { commit: hash, branch: None, all: false }
            }
            Tag::Pushed if token.is_quoted => Says::PushedPart(token.text.into()),
            Tag::Pushed => Says::PushedPart(self.file(at)?),
            Tag::Unpushed => hash.map_or(Says::Unpushed, Says::Local),
            Tag::AllCommitted => Says::CleanTree,
            Tag::AllPushed => Says::Pushed { commit: None, branch: None, all: true },
            // Where "the mypy error" is gone, another may be left.
            Tag::Passes
                if sentence.among(at + 1, "error failure warning")
                    && sentence.says(0..at, "that the") =>
            {
                Says::Mended(run()?.check)
            }
            Tag::Passes => Says::Passes(run()?),
            Tag::Fails => Says::Fails(run()?),
            Tag::AllPass => Says::Passes(Run {
                elsewhere: runs::is_elsewhere(sentence, at),
                ..Run::of(Check::All)
            }),
            Tag::NoSkips => tests(Outcome::Skipped, Bound::exactly(0)),
            Tag::Green => Says::RunPassed(token.text.to_ascii_lowercase()),
            Tag::Absent => self.absent(at)?,
            Tag::Present => {
                let (path, line) = self.sole_file().map_or(("", None), |at| {
                    (
                        &sentence.message[self.place(at).unwrap_or_default()],
                        sentence.tokens[at].value,
                    )
                });
                let line = line.or_else(|| sentence.tokens[self.with(Tag::Line).next()?].value);
                Says::Holds { path: path.into(), line, name: things::symbol(token)?.into() }
            }
            Tag::NoHits | Tag::Matches if exact.is_none_or(|it| it == 0) => {
                Says::Absent { text: found.before.sought.clone()?, within: Vec::new() }
            }
            Tag::Passed => tests(Outcome::Passed, of_the_suite(count?)),
            Tag::Failed => tests(Outcome::Failed, count?),
            Tag::Skipped => tests(Outcome::Skipped, count?),
            Tag::Tests => tests(Outcome::Ran, of_the_suite(count?)),
            Tag::Errors => {
                let earlier = || {
                    found
                        .before
                        .runs
                        .iter()
                        .map(|run| run.check)
                        .rfind(|it| matches!(it, Check::Lint | Check::Types))
                };
                let check = nearest(LINT | TYPES).and_then(runs::kind).or_else(earlier)?;
                // "One error in a.py" may be one of several.
                let part = nearest(PATH | FOLDER).map(|place| place.text.into());
                Says::Problems(Run { part, ..Run::of(check) }, exact.filter(|it| *it > 0)?)
            }
            Tag::NewTests => Says::NewTests(Some(exact?)),
            Tag::Line => Says::FileLine { path: self.file(self.sole_file()?)?, line: exact? },
            _ => return None,
        })
    }
}
