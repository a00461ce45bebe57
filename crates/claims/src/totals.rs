//! Decides whether a number with a unit is a present total, and not a part, a change or a limit.
//!
//! English has too many ways to say either for rules, so a linear classifier weighs the words around
//! the number. It never sees the number's value. `examples/train.rs` makes `totals.txt`.

mod order;
mod tables;

use crate::{
    Bound, Subject,
    outline::Form,
    sentence::Sentence,
    token::Token,
    words::{self, *},
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    /// "40 lines".
    Counted,
    /// "Lines: 40".
    Labelled,
    /// "40 lines here, and 12 there".
    Elided,
    /// "40 is the number of lines".
    Loose,
}

pub(crate) struct Candidate<'a> {
    pub sentence: &'a Sentence<'a>,
    pub number: usize,
    pub unit: usize,
    pub layout: Layout,
    pub metrics: &'static [&'static str],
    pub count: Bound,
    pub of: &'a Subject,
}

/// A candidate as the trainer gets it.
pub struct Example {
    pub metrics: &'static [&'static str],
    pub count: Bound,
    pub features: Vec<(&'static str, String)>,
}

/// Above this score, a number may be the total of a receipt that is cited for it.
pub const LIKELY: i32 = -100;
/// Below this one, a total may yet be a part's.
pub const SURE: i32 = 200;

/// Stands for a word that training did not meet in that slot.
pub const UNSEEN: &str = "?";

pub(crate) fn cue(token: &Token) -> Option<&'static str> {
    // "Summary" heads a whole reply more often than it names a part of a file.
    tables::cue(token.key).filter(|_| !token.borrowed || token.word != "summary")
}

pub(crate) fn names_a_part(token: &Token) -> bool {
    cue(token) == Some("PART")
}

/// Above 0 it is a total, and above [`LIKELY`] it may be one.
pub(crate) fn score(candidate: &Candidate) -> i32 {
    let mut score = 0;
    candidate.features(&mut |slot, word| {
        score += tables::weight(slot, word).or_else(|| tables::weight(slot, UNSEEN)).unwrap_or(0);
    });
    // A false estimate does less harm than a false figure, so it takes more to read one.
    score - if candidate.count.exact().is_some() { 0 } else { 250 }
}

/// A token's word, or its class where the word is of no use.
fn spelling<'a>(token: &'a Token) -> &'a str {
    let by_form = token.classes & (NUMBER | PATH | FOLDER | LITERAL | HASH | ID | URL | UNIT);
    words::name(by_form).unwrap_or(if token.word.is_empty() { "OTHER" } else { &token.word })
}

impl Candidate<'_> {
    pub(crate) fn example(&self) -> Example {
        let mut features = Vec::new();
        self.features(&mut |slot, word| features.push((slot, word.to_owned())));
        Example { metrics: self.metrics, count: self.count, features }
    }

    /// Its sentence holds nothing but a file and its sizes: "a.md has 12 lines and 80 words".
    pub(crate) fn is_unadorned(&self) -> bool {
        let tokens = &self.sentence.tokens;
        let is_idle = |(at, token): (usize, &Token)| match order::letter(token) {
            Some('N') => {
                let is_alike = || words::look_up(&tokens[at + 1].word).metrics == self.metrics;
                at == self.number || self.sentence.is(at + 1, UNIT) && !is_alike()
            }
            Some('p') => token.among("at in of") && !self.sentence.is(at + 1, UNIT),
            Some('V') => !token.among("had was were"),
            Some('F' | 'U' | ':') | None => !token.negated,
            Some(_) => token.among(", and"),
        };
        let is_a_size = !["matches", "tests_run", "files", "exit_code"].contains(&self.metrics[0]);
        let is_direct = match self.layout {
            Layout::Counted => {
                self.unit == self.number + 1
                    && (tokens[..self.number].iter().any(|it| it.is(PATH))
                        || self.number == 0
                            && self.sentence.among(2, "in")
                            && self.sentence.is(3, PATH))
            }
            Layout::Labelled => {
                self.sentence.form == Form::Field
                    && self.number + 1 == tokens.len()
                    && self.unit + 2 == self.number
            }
            _ => false,
        };
        is_a_size
            && is_direct
            && self.count.exact().is_some()
            && tokens.iter().enumerate().all(is_idle)
    }

    /// The number, or the unit that follows it.
    fn last(&self) -> usize {
        if self.layout == Layout::Counted { self.unit } else { self.number }
    }

    /// Where the nearest id stands.
    fn citation(&self) -> &'static str {
        let (sentence, last) = (self.sentence, self.last());
        let Some(id) = (last..sentence.tokens.len()).find(|at| sentence.is(*at, ID)) else {
            return if sentence.has(0..last, ID) { "before" } else { "none" };
        };
        let gap = sentence.tokens[id - 1].at.end..sentence.tokens[id].at.start;
        match id - sentence.phrase(last).end.min(id) {
            _ if sentence.message.get(gap).is_some_and(|gap| gap.contains('.')) => "apart",
            0 | 1 => "next",
            _ => "later",
        }
    }

    fn features(&self, take: &mut dyn FnMut(&'static str, &str)) {
        let (sentence, number) = (self.sentence, self.number);
        let tokens = &sentence.tokens;
        let is_cited =
            |at: usize| sentence.is(at, ID) || sentence.is(at, BREAK) && sentence.is(at + 1, ID);
        let word = |at: usize| tokens.get(at).filter(|_| !is_cited(at)).map_or("END", spelling);
        let last = self.last();
        let phrase = sentence.phrase(number);
        let layout = ["counted", "labelled", "elided", "loose"][self.layout as usize];
        let subject = match self.of {
            Subject::Path(path) if path.start > tokens[number].at.start => "path-after",
            Subject::Path(path) if path.start >= tokens[phrase.start].at.start => "path-before",
            Subject::Path(_) => "path-earlier",
            Subject::Noun(_) => "noun",
            Subject::Several => "several",
            Subject::Unsaid => "unsaid",
        };
        let topic = match self.metrics[0] {
            topic @ ("matches" | "tests_run" | "files") => topic,
            _ => "size",
        };
        take("bias", "all");
        take("unit", &tokens[self.unit].word);
        take("form", &[layout, subject, topic].join("+"));
        take("form", if self.count.exact().is_some() { "exact" } else { "range" });
        let [one, two, three] = [1, 2, 3].map(|back| word(number.wrapping_sub(back)));
        take("before1", one);
        take("before2", two);
        take("before3", three);
        take("before12", &[two, one].join("+"));
        take("before1-topic", &[one, topic].join("+"));
        take("after1", word(last + 1));
        take("after2", word(last + 2));
        take("after12", &[word(last + 1), word(last + 2)].join("+"));

        // What leads up to a label belongs to it, as does the phrase that an aside follows.
        let own_start = if self.layout == Layout::Labelled {
            sentence.phrase(self.unit).start
        } else {
            phrase.start
        };
        let previous = (0..own_start)
            .rfind(|at| !tokens[*at].is(BREAK))
            .map_or(0..0, |at| sentence.phrase(at));
        let is_attached = sentence.says(previous.end..own_start, ": ( - which =");
        let next = (phrase.end..tokens.len())
            .find(|at| !tokens[*at].is(BREAK))
            .map_or(0..0, |at| sentence.phrase(at));
        let stretches = [
            ("left", "left-class", own_start.max(number.saturating_sub(12))..number),
            ("inside", "inside-class", number + 1..last.max(number + 1)),
            ("right", "right-class", last + 1..phrase.end.min(last + 9).max(last + 1)),
            (
                if is_attached { "label" } else { "previous" },
                if is_attached { "label-class" } else { "previous-class" },
                previous.start.max(previous.end.saturating_sub(10))..previous.end,
            ),
            ("next", "next-class", next.start..next.end.min(next.start + 3)),
        ];
        let mut odd = [0; 5];
        for (index, (slot, class_slot, stretch)) in stretches.into_iter().enumerate() {
            for token in tokens[stretch].iter().filter(|token| !token.is(ID)) {
                let (word, cue) = (spelling(token), cue(token));
                take(slot, word);
                let classes = words::name(token.classes)
                    .filter(|class| *class != word)
                    .into_iter()
                    .chain(cue);
                classes.for_each(|class| take(class_slot, class));
                let is_idle = token.is(BE
                    | ADVERB
                    | DETERMINER
                    | EVERY
                    | YIELDS
                    | SPEAKER
                    | WRITE
                    | SEARCH
                    | TESTS
                    | RUN
                    | PASS);
                odd[index] += usize::from(
                    word == token.word
                        && !is_idle
                        && !matches!(cue, Some("IDLE" | "HAS" | "WHOLE")),
                );
            }
            take(class_slot, ["odd0", "odd1", "odd2", "odd3"][odd[index].min(3)]);
        }
        let label = if is_attached { odd[3] } else { 0 };
        self.outlines(own_start, take);
        let cited = self.citation();
        take("cited", cited);
        take(
            "cited",
            &[cited, layout, if word(last + 1) == "END" { "ends" } else { "more" }].join("+"),
        );
        let is_counted =
            |at: &usize| *at != number && sentence.is(*at, NUMBER) && sentence.is(at + 1, UNIT);
        let others = || {
            sentence.all().filter(is_counted).map(|at| words::look_up(&tokens[at + 1].word).metrics)
        };
        let (alike, unlike) = (
            others().any(|it| it[0] == self.metrics[0]),
            others().any(|it| it[0] != self.metrics[0]),
        );
        take(
            "others",
            ["none", "alike", "unlike", "both"][usize::from(alike) + 2 * usize::from(unlike)],
        );
        if let Some(hedge) = tokens[..number]
            .iter()
            .rfind(|it| it.is(PLAN))
            .filter(|_| tokens[number].hedge.is_some())
        {
            take("hedge", &hedge.word);
        }
        take("odd", &format!("{layout}{}{}", (odd[0] + odd[1] + label).min(3), odd[2].min(2)));
        take("odd", &format!("{subject}{}", (odd[0] + odd[1] + odd[2]).min(2)));
    }
}
