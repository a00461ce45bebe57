//! A count of lines that only words of size part from its file: "a.py is a bit shorter now, 36 lines".

use std::ops::Range;

use super::{Found, bounds::bound};
use crate::{
    Figure, Group, Says, Subject, sentence::Sentence, shape::Shapes, token::Token, words::*,
};

/// What may stand between a file and its length, besides what `is_of_size` tells by class.
const OF_SIZE: &str = "a about an big bit brief compact comes compactly fairly it its large lean length long \
    longer modest neat nice one out pretty quite rather roughly shorter size slim smaller the tidy very whole";
/// From the number on, up to the file.
static BEFORE_ITS_FILE: Shapes = Shapes::new(&[
    "NUMBER line FILE|python|markdown* @PATH",
    "NUMBER line FILE|python|markdown* file|module|script|document ,|(|:|-|called|named|at @PATH $",
    "NUMBER lines long? , DETERMINER|FILE* @PATH",
]);
static LEADS: Shapes = Shapes::new(&[
    "^ at just|only? @NUMBER",
    "^ at a mere @NUMBER",
    "new|a file|module|script of just|only? @NUMBER",
]);
/// The whole of an answer to "How long is a.py?"
static ANSWER: Shapes = Shapes::new(&["^ just|only|exactly? @NUMBER lines long? $"]);
static FORMERLY: Shapes =
    Shapes::new(&["PATH (|, which? EARLIER|was|renamed|the be|from|called|old? @PATH )|,"]);
/// What may follow the number.
static ENDS: Shapes = Shapes::new(&[
    "NUMBER lines long|total? in? length|size|all? $",
    "NUMBER lines long? of code|python|markdown|text|prose $",
    "NUMBER lines long? after|as-is|initially",
    "NUMBER line FILE|python|markdown* file|module|script|document",
]);

fn is_of_size(token: &Token) -> bool {
    token.is(BE | ADVERB | FILE | SAME | CREATE) && !token.among("was were had")
        || token.among(OF_SIZE)
        || token.among(", ( ) - : ; and which")
        || token.is_listed("MEASURES")
        || token.is_listed("JUST")
}

/// `earlier` is the file that the last sentence was about.
pub fn read(sentence: &Sentence, earlier: Option<Range<usize>>, found: &mut Found) {
    let tokens = &sentence.tokens;
    if sentence
        .says(sentence.all(), "blank blanks empty respectively diff except excluding ignoring")
        || sentence.has(sentence.all(), ID)
    {
        return;
    }
    for at in
        sentence.all().filter(|at| sentence.is(*at, NUMBER) && sentence.among(at + 1, "line lines"))
    {
        let after = BEFORE_ITS_FILE.at(tokens, at).filter(|it| {
            sentence.among(at + 1, "line")
                && sentence.is_edge(it.at + 1)
                    | sentence.is(it.at + 1, BE | PREPOSITION | SAME | ADVERB)
                || sentence.among(at + 1, "lines")
                    && LEADS.all(tokens, at.saturating_sub(5)..at).any(|lead| lead.at == at)
        });
        let before = || {
            let mut path = (0..at)
                .rfind(|at| !is_of_size(&tokens[*at]))
                .filter(|it| sentence.is(*it, PATH))?;
            if let Some(aside) =
                FORMERLY.all(tokens, path.saturating_sub(6)..path).find(|it| it.at == path)
            {
                path = aside.start;
            }
            let lead = sentence.before(path, DETERMINER | FILE | ADVERB);
            let has_verb =
                (path..at).any(|at| sentence.is(at, BE) || tokens[at].is_listed("MEASURES"));
            // Beside an edit, a bare count is of the lines that changed.
            let is_whole = sentence.is(lead, CREATE)
                || sentence.among(lead, "left kept")
                || sentence.is_edge(lead)
                    && !sentence.among(lead, "and , (")
                    && (has_verb
                        || sentence.is(lead.wrapping_sub(1), CREATE)
                        || sentence.among(lead.wrapping_sub(1), "new")
                        || sentence.among(at + 2, ")")
                            && sentence.is(at + 3, BE)
                            && !sentence.has(at..sentence.phrase(at + 3).end, CHANGE))
                || sentence.among(lead, "became") && has_verb
                || sentence.has(path..at, CREATE | SAME) && !sentence.is(lead, PREPOSITION);
            (is_whole && ENDS.at(tokens, at).is_some() && sentence.asserts(path)).then_some(path)
        };
        let is_a_file =
            |path: &usize| tokens[*path].value.is_none() && Group::of(tokens[*path].text).is_none();
        let is_said = tokens[at].hedge.is_none()
            && !tokens[at].negated | sentence.among(at.wrapping_sub(1), "the");
        // A file that is gone, or was cut up, had that length.
        let is_past = sentence.has(sentence.phrase(at), DELETE)
            || sentence.says(sentence.all(), "split replaced replaces decomposed");
        let is_an_answer =
            ANSWER.at(tokens, 0).is_some_and(|it| it.end == tokens.len()) && found.before.asks;
        let file =
            after.map(|it| it.at).or_else(before).filter(is_a_file).map(|at| tokens[at].place());
        if let Some(file) = file.or(earlier.clone().filter(|_| is_an_answer))
            && is_said
            && !is_past
            && !found.used.contains(&at)
        {
            let (count, of) = (bound(sentence, at), Subject::Path(file));
            let figure =
                Figure { metrics: &["lines"], count, of, is_equation: false, is_doubtful: false };
            found.say(Says::Figure(figure), at, at + 1);
            found.used.push(at);
        }
    }
}
