//! Decides whether a number with a unit is a present total, and not a part, a change or a limit.
//!
//! English has too many ways to say either for rules, so a linear classifier weighs the words around
//! the number. It never sees the number's value. `examples/train.rs` makes `totals.txt`.

use std::{collections::HashMap, sync::LazyLock};

use crate::{
    Bound, Subject,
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

/// Stands for a word that training did not meet in that slot.
pub const UNSEEN: &str = "?";

/// A line for each slot: its name, then words and their weights in hundredths.
static WEIGHTS: LazyLock<HashMap<(&str, &str), i32>> = LazyLock::new(|| {
    let mut weights = HashMap::with_capacity(8000);
    for mut words in include_str!("totals.txt").lines().map(|line| line.split(' ')) {
        let slot = words.next().unwrap_or_default();
        while let (Some(word), Some(Ok(weight))) = (words.next(), words.next().map(str::parse)) {
            weights.insert((slot, word), weight);
        }
    }
    weights
});

/// Kinds of word that bear on it, so that a word which training met seldom is still of use.
static CUES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("cues.txt").lines().filter_map(|line| line.split_once(' '));
    lines.flat_map(|(cue, words)| words.split(' ').map(move |word| (word, cue))).collect()
});

pub(crate) fn names_a_part(token: &Token) -> bool {
    CUES.get(&*token.word) == Some(&"PART")
}

pub(crate) fn is_total(candidate: &Candidate) -> bool {
    let mut score = 0;
    candidate.features(&mut |slot, word| {
        score += WEIGHTS.get(&(slot, word)).or_else(|| WEIGHTS.get(&(slot, UNSEEN))).unwrap_or(&0);
    });
    // A false estimate does less harm than a false figure, so it takes more to read one.
    score > if candidate.count.exact().is_some() { 0 } else { 250 }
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

    fn features(&self, take: &mut dyn FnMut(&'static str, &str)) {
        let (sentence, number) = (self.sentence, self.number);
        let tokens = &sentence.tokens;
        // Whether an id is cited says nothing of what the number is.
        let is_cited =
            |at: usize| sentence.is(at, ID) || sentence.is(at, BREAK) && sentence.is(at + 1, ID);
        let word = |at: usize| tokens.get(at).filter(|_| !is_cited(at)).map_or("END", spelling);
        let last = number.max(self.unit);
        let phrase = sentence.phrase(number);
        let layout = ["counted", "labelled", "elided"][self.layout as usize];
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
                let (word, cue) = (spelling(token), CUES.get(&*token.word).copied());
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
        take("odd", &format!("{layout}{}{}", (odd[0] + odd[1] + label).min(3), odd[2].min(2)));
        take("odd", &format!("{subject}{}", (odd[0] + odd[1] + odd[2]).min(2)));
    }
}
