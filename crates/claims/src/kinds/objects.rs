//! The files that a verb such as "pushed" is said of: its subjects, its objects, or what "it" stands for.

use std::ops::Range;

use crate::{sentence::Sentence, words::*};

/// A list is followed for no more phrases.
const LONGEST_LIST: usize = 6;

/// Those that the verb's own phrase names, with the lists that lead up to it and go on from it.
pub fn named(sentence: &Sentence, verb: usize) -> Vec<usize> {
    let phrase = sentence.phrase(verb);
    let time = (verb..phrase.end)
        .find(|at| sentence.among(*at, "before after without"))
        .unwrap_or(phrase.end);
    let mut named: Vec<usize> =
        (phrase.start..time).filter(|at| stands_free(sentence, *at)).collect();
    let has_noun = |range: Range<usize>| {
        range
            .into_iter()
            .any(|at| sentence.tokens[at].is_plain() && at != verb || sentence.is(at, PATH | FILE))
    };
    let object = verb + 1
        ..(verb + 1..phrase.end).find(|at| sentence.is(*at, PREPOSITION)).unwrap_or(phrase.end);
    if object.end == phrase.end
        && (has_noun(object.clone()) || object.is_empty() && sentence.among(phrase.end, ":"))
    {
        let mut end = phrase.end;
        for _ in 0..LONGEST_LIST {
            let start = end + 1 + usize::from(sentence.among(end + 1, "and"));
            let next = sentence.phrase(start);
            let place = next.clone().find(|at| sentence.among(*at, "to as in")).unwrap_or(next.end);
            let is_placed = place == next.end
                || sentence.has(place..next.end, REMOTE)
                || sentence.among(place, "as");
            if !sentence.among(end, ", and : plus")
                || !is_bare(sentence, start..place)
                || !is_placed
            {
                break;
            }
            named.extend((start..place).filter(|at| stands_free(sentence, *at)));
            end = next.end;
        }
    }
    if has_noun(phrase.start..verb)
        && !sentence.has(phrase.start..verb, SPEAKER)
        && sentence.among(phrase.start.wrapping_sub(1), "and")
    {
        let (mut start, mut listed) = (phrase.start, Vec::new());
        for _ in 0..LONGEST_LIST {
            let item = previous(sentence, start);
            // The list may be the object of a verb before it.
            if !is_bare(sentence, item.clone()) {
                break;
            }
            listed.extend(item.clone().filter(|at| stands_free(sentence, *at)));
            start = item.start;
            if !sentence.among(start.wrapping_sub(1), ", and") {
                named.append(&mut listed);
                break;
            }
        }
    }
    named
}

/// Those, or else the ones that were just said to be changed: "I updated the guide and committed it".
pub fn meant(sentence: &Sentence, verb: usize) -> Vec<usize> {
    let phrase = sentence.phrase(verb);
    if !is_elliptical(sentence, verb) || sentence.among(phrase.end, ":") {
        return named(sentence, verb);
    }
    let clause = sentence.clause(verb);
    if sentence.has(phrase.clone(), NUMBER) && sentence.has(clause.start..phrase.start, CHANGE) {
        return (clause.start..phrase.start).filter(|at| stands_free(sentence, *at)).collect();
    }
    let mut before = previous(sentence, phrase.start);
    let is_a_verb = |at: usize| sentence.is(at, CHANGE | ADVERB) || sentence.among(at, "committed");
    while !before.is_empty() && before.clone().all(is_a_verb) {
        before = previous(sentence, before.start);
    }
    if sentence.among(phrase.start.wrapping_sub(1), "which") {
        before.last().filter(|at| stands_free(sentence, *at)).into_iter().collect()
    } else if before.start < clause.start {
        Vec::new()
    } else if is_bare(sentence, before.clone())
        && !sentence.among(before.start.wrapping_sub(1), "and ,")
    {
        before.filter(|at| stands_free(sentence, *at)).collect()
    } else {
        changed_in(sentence, before)
    }
}

/// Whether the verb's phrase names nothing that it is said of.
pub fn is_elliptical(sentence: &Sentence, verb: usize) -> bool {
    sentence.phrase(verb).all(|at| {
        at == verb
            || sentence.is(at, SPEAKER | BE | ADVERB | REMOTE | PREPOSITION | NUMBER | HASH | PASS)
            || sentence.among(at, "it them they that both all the up main status state")
    })
}

/// The files that the phrase says were changed or committed.
pub fn changed_in(sentence: &Sentence, phrase: Range<usize>) -> Vec<usize> {
    let is_a_deed = |at: usize| {
        (sentence.is(at, CHANGE) || sentence.among(at, "committed")) && sentence.asserts(at)
    };
    let is_changed = |at: &usize| {
        stands_free(sentence, *at)
            || sentence.is(*at, PATH)
                && sentence.among(sentence.before(*at, DETERMINER | FILE), "in to")
    };
    if phrase.clone().any(is_a_deed) { phrase.filter(is_changed).collect() } else { Vec::new() }
}

/// Whether a file is spoken of for itself, or for its edit, and not as the place or the aim of something else.
pub fn stands_free(sentence: &Sentence, at: usize) -> bool {
    let before = sentence.before(at, DETERMINER | FILE | NUMBER);
    let is_governed = sentence.is(before, PREPOSITION | EXCEPT)
        && !(sentence.among(before, "to in of")
            && (sentence.is_listed(before.wrapping_sub(1), "TWEAK")
                || sentence.among(before.wrapping_sub(1), "creation deletion removal rename")));
    sentence.is(at, PATH)
        && sentence.asserts(at)
        && !is_governed
        && sentence.tokens[at].value.is_none()
}

fn previous(sentence: &Sentence, start: usize) -> Range<usize> {
    let last = sentence.before(start, PAUSE);
    if last < start { sentence.phrase(last) } else { 0..0 }
}

/// A noun with no verb: "the guide edit", "its two tests".
fn is_bare(sentence: &Sentence, words: Range<usize>) -> bool {
    let is_a_noun = |at: usize| {
        let is_a_word = sentence.tokens[at].is_plain() && !sentence.tokens[at].word.ends_with("ed");
        let is_last = sentence.is(at.wrapping_sub(1), PATH) && at > words.start;
        sentence.is(at, DETERMINER | FILE | NUMBER | PATH | ADVERB)
            || sentence.among(at, "status state where location")
            || is_a_word
                && !sentence.is(at + 1, DETERMINER)
                && (!is_last || sentence.is_listed(at, "TWEAK"))
    };
    (1..7).contains(&words.len()) && words.clone().all(is_a_noun)
}
