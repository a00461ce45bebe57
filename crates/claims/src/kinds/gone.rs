//! That a definition or a marker was taken out: "`total` no longer exists", "I removed the TODO in a.py".

use super::{Found, searches::places};
use crate::{Says, sentence::Sentence, shape::Shapes, things, words::*};

/// From the name on.
static AFTER: Shapes = Shapes::new(&[
    "_ SYMBOL? :|-? BE|ADVERB|all|both* @gone|DELETE|resolved|cleared",
    "_ SYMBOL? that? BE|initially* be? in|at|from DETERMINER* PATH|FOLDER|TREE :|-? BE|ADVERB* @gone|DELETE|resolved|cleared",
    "_ SYMBOL? that? BE|initially* be? in|at DETERMINER* PATH BE @no-longer there|present",
    "_ SYMBOL? that? you|SPEAKER _ @no-longer exists",
    "_ SYMBOL? BE* resolved and @DELETE",
    "_ and the? _ BE|ADVERB|both* @gone|DELETE",
    "_ SYMBOL? BE|does? @no-longer|not exists|exist|defined|there|present",
    "_ SYMBOL? BE @no-longer|not in|part",
    "_ SYMBOL? BE @no more $",
    "_ SYMBOL? BE? @went away",
]);
/// Up to the name.
static BEFORE: Shapes = Shapes::new(&[
    "^ SPEAKER|BE|ADVERB|✓* @DELETE|resolved|cleared|purged|cleaned|swept up|out? DETERMINER|FILE|one|last|only|lone|remaining|leftover|outstanding|of* _ $",
    "^ there BE|ADVERB* @no-longer|not a|an|any _ $",
    "^ there BE|ADVERB* @no _ $",
    "^ there BE|ADVERB* @no|no-longer a|any? SYMBOL named|called _ $",
    "PATH ADVERB? has|contains @no _ $",
    "PATH|TREE BE? @no-longer defines|has|contains|carries|holds|exports DETERMINER? _ $",
]);

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    for (at, name) in
        tokens.iter().enumerate().filter_map(|(at, it)| Some((at, things::symbol(it)?)))
    {
        let ends = |mut end: usize| {
            end += usize::from(end == at + 1 && sentence.is_listed(end, "SYMBOL"));
            sentence.is_edge(end)
                || sentence.is(end, ADVERB)
                || sentence.among(end, "in from at anymore any anywhere of left")
        };
        let is_a_subject = !sentence.is(sentence.before(at, DETERMINER | FILE), PREPOSITION)
            && !tokens[at].negated;
        let after = AFTER
            .at(tokens, at)
            .filter(|it| is_a_subject && (ends(it.end) || sentence.among(it.end - 1, "in")));
        let leads = |start: usize| {
            BEFORE.at(&tokens[..=at], start).filter(|it| it.end == at + 1 && ends(it.end))
        };
        let Some(gone) = after.or_else(|| (at.saturating_sub(8)..at).find_map(leads)) else {
            continue;
        };
        // "Resolved" says that a marker is gone, and nothing of a function.
        let is_said =
            things::is_a_marker(name) || !sentence.among(gone.at, "resolved cleared cleaned");
        let is_now = tokens[gone.at].hedge == Some(Hedge::Earlier)
            && sentence.among(gone.at.wrapping_sub(1), "is has");
        if (sentence.asserts(gone.at) || is_now) && is_said {
            let within = places(sentence, gone.start, gone.end - 1, Some(at));
            found.say(Says::Gone { name: name.into(), within }, gone.start, gone.end - 1);
        }
    }
}
