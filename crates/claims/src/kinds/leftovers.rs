//! Whether any of the work is left uncommitted.

use super::Found;
use crate::{Says, sentence::Sentence, shape::Shapes, words::*};

static CLEAN_TREE: Shapes = Shapes::new(&[
    "worktree|tree|checkout|workspace|repo|repository|git status|state? :|=? BE|YIELDS|PREPOSITION|a|left|all* @clean|spotless|pristine",
    "BE|PREPOSITION|left|leaving|leaves|YIELDS|SPEAKER|got|you|and a @clean|spotless|pristine git? worktree|tree|checkout|workspace",
    "{ CHECKOUT @clean|spotless|pristine } git|kept|leave|leaves|leaving|left|you",
    "{ worktree @NIL|empty } YIELDS|WORK|DIRTY|LEFT|INSIDE|anything|commit|entries|lists|listed|report|to",
    "{ worktree|tree @match|matches|SAME|equals|in-sync head|HASH|commit } as|last|latest|to",
    "{ CHECKOUT @NOT dirty } left",
    "worktree|tree @unchanged ADVERB ADVERB $",
    "worktree BE|YIELDS @empty",
    "{ @NIL|NOT uncommitted|unstaged|dirty } WORK|DIRTY|LEFT|INSIDE|CHECKOUT|YIELDS|anything|behind|change|count|edit|file|find|git|leave|leaving|staged|untracked|you",
    "@no|0|zero DIRTY DIRTY? WORK",
    "^ @nothing BE LEFT|DIRTY in git $",
    "{ @NIL DIRTY|LEFT|WORK|ends worktree|tree|checkout } DIRTY|LEFT|INSIDE|WORK|ends|leave|leaves|leaving|stray",
    "{ @NIL commit|committing|stage|stash|committed to|needs|awaiting } WORK|LEFT|for|need|needs|to|you",
    "@no|0|zero DIRTY|staged|untracked or|, DIRTY|staged|untracked WORK",
    "@no WORK BE|LEFT* outside those|these|the|my NUMBER? commits",
    "^ dirty :|= @false|no $",
    "{ everything|all|every|each|fully|whole|entire @committed } WORK|CHANGE|INSIDE|CHECKOUT|EVERY|EDITS|git|file|it|last|locally|made|one|single|to",
    "{ everything|all|every|each @in|under git|commit|commits|version } WORK|CHANGE|NUMBER|change|control|edit|it|made|single",
    "@committed everything",
    "^ everything|all of? DETERMINER? WORK? , _* included , BE* @committed",
    "^ everything|all of? DETERMINER? WORK? ,|(|- including _* ,|)|- BE* @committed",
    "^ everything|all of? DETERMINER? WORK? SPEAKER? CHANGE? BE committed? @in HASH and HASH $",
    "^ everything BE @in HASH $",
]);
static HELD_BACK: Shapes =
    Shapes::new(&["uncommitted|unstaged|untracked|dirty", "NOT|NONE _* commit|committed"]);

/// Whether the sentence makes an exception to what it says of all the work.
pub fn is_qualified(sentence: &Sentence, at: usize) -> bool {
    // What is left to push is no exception to what is committed.
    let is_of_commits = !sentence.says(sentence.phrase(at), "pushed push");
    let is_harmless =
        |word: usize| is_of_commits && sentence.says(sentence.phrase(word), "push pushing");
    let limits = |word: usize| {
        let clause = sentence.clause(word);
        let is_a_reason = !clause.contains(&at)
            && sentence.among(clause.start.wrapping_sub(1), "since because so");
        // "But mypy fails" is about something else.
        let is_apart = sentence.has(word..sentence.phrase(word + 1).end, LINT | TYPES | BUILD)
            || sentence.among(word + 2, "push")
                && sentence.says(sentence.phrase(at), "committed clean");
        !is_a_reason && !is_apart
    };
    sentence.all().any(|word| {
        sentence.is(word, EXCEPT) && !is_harmless(word)
            || sentence.among(word, "but only") && limits(word)
            || sentence.among(word, "otherwise else aside")
    })
}

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let clean: Vec<_> = CLEAN_TREE.all(tokens, sentence.all()).collect();
    for clean in clean.iter().filter(|it| sentence.asserts(it.at) && sentence.asserts(it.start)) {
        let phrase = sentence.phrase(clean.end.wrapping_sub(1));
        let is_a_part = |at: usize| {
            sentence.is(at, PATH | FOLDER | FILE | LITERAL) && !sentence.is(at, REMOTE)
                || sentence.among(at, "code source")
        };
        let is_narrowed = sentence.among(clean.end, "in under to for of")
            && (clean.end..phrase.end).any(is_a_part)
            || sentence.is(clean.start.wrapping_sub(1), BE)
                && (phrase.start..clean.start).any(is_a_part)
            || sentence.is(clean.at, NONE) && sentence.has(clean.end..phrase.end, CHANGE | PLAN);
        // What is not pushed may well be committed.
        let is_of_a_push = |at: usize| {
            sentence.says(at..tokens.len(), "ahead push pushed pushing unpushed")
                && !sentence.has(at..tokens.len(), PATH | EXCEPT)
                && HELD_BACK.anywhere(&tokens[at..]).is_none()
        };
        if (!is_qualified(sentence, clean.at)
            || sentence.says(clean.end..clean.end + 2, "but") && is_of_a_push(clean.end))
            && !is_narrowed
            && (!sentence.says(phrase.clone(), "was")
                || sentence.says(0..phrase.end, "left checked")
                    && !sentence.says(sentence.all(), "first before started then"))
            && !sentence.says(clean.start..clean.end, "all")
                | !sentence.has(0..clean.start, PATH | CHANGE)
            && !sentence.among(clean.end, "of")
        {
            found.say(Says::CleanTree, clean.start, clean.end - 1);
        }
    }
    let held = HELD_BACK.all(tokens, sentence.all()).find(|it| {
        !tokens[it.start].negated
            && tokens[it.start].hedge != Some(Hedge::Earlier)
            && !clean.iter().any(|clean| (clean.start..clean.end).contains(&it.start))
    });
    held.into_iter().for_each(|held| found.say(Says::HeldBack, held.start, held.end - 1));
}
