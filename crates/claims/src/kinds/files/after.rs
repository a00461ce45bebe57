//! What the words after a path say was done to it: "a.py is gone", "a.py: updated".

use super::{Deed, deed_of, is_unqualified, verb_class};
use crate::{
    Says,
    outline::{Form, Voice},
    sentence::Sentence,
    shape::Shapes,
    words::*,
};

/// From a path on, what is said of it. The verb is marked.
static AFTER: Shapes = Shapes::new(&[
    "_ @has|have|got a|an|NUMBER|some new|extra|fresh|more !PROBLEM|FAIL",
    "_ FILE|itself|change|status|action|state|notes|note|summary|description|what|result? changed|change|happened? :|-|(|,|→|=? which|and? ✓|SPEAKER|BE|ADVERB|NOT|both|all|left|kept|preserved|exactly|deliberately|intentionally|lightly|brand|a* @CHANGE|SAME|new|gone|no",
    "_ ,? which? SPEAKER? do|did|does? NOT @change|touch|edit|modify ADVERB|either|at|all* $",
    "_ @matches the? base|main|original|base-branch version|copy|commit|branch? $",
    "_ BE _* ,? and|so ADVERB|BE* @DELETE",
    "_ BE _* ,? and|so ADVERB|SPEAKER|BE* @DELETE it",
    "_ ADVERB? now ADVERB? @uses|calls|imports|documents|describes|explains|mentions|includes|covers|defines|exports|rounds|handles|delegates|says|states|notes|lists|pins|declares|specifies|sets|reflects|contains|carries|links|points|tells|shows|applies|tests|checks|asserts|spells",
    "_ ADVERB? now @has|have a|an|NUMBER|some",
    "_ @uses|calls|imports|documents|describes|explains|mentions|covers _* now $",
    "_ ADVERB|both|all? now @use|call|import|describe|explain|mention|cover|document",
    "_ ADVERB? @got|gained|gets|gains|received|picked up? a|an|NUMBER|some|the",
    "_ BE|ADVERB* @brought|rewritten in-sync",
    "_ BE ADVERB* there , @SAME",
    "_ what|work|details|changes|edit|edits|modification|modifications|done|description|summary SPEAKER|was|of? did|done|changed|made|change|changes? : ✓|SPEAKER|ADVERB|NOT|left* @CHANGE|SAME|new|no",
]);
static ASKED: Shapes = Shapes::new(&["_ @changed|modified|edited|touched : yes|no|true|false $"]);
static STATUS_LETTER: Shapes = Shapes::new(&["^ @m|a|d PATH $"]);

/// What the words after a list of paths say of it, and their verb.
pub fn deed_after(sentence: &Sentence, first: usize, last: usize) -> Option<(Deed, usize)> {
    let tokens = &sentence.tokens;
    if let Some(letter) = STATUS_LETTER
        .at(tokens, first.wrapping_sub(1))
        .filter(|it| tokens[it.at].text != "a" && sentence.asserts(first))
    {
        let class = [("a", WRITE), ("d", DELETE)]
            .into_iter()
            .find(|(word, _)| tokens[letter.at].word == *word);
        return (sentence.form == Form::Item || tokens.len() == 2)
            .then_some((deed_of(class.map_or(EDIT, |it| it.1)), letter.at));
    }
    if let Some(asked) = ASKED.at(tokens, last).filter(|it| tokens[it.at].hedge.is_none()) {
        return Some((
            if tokens[asked.at].negated { Says::Unchanged } else { Says::Edited },
            asked.at,
        ));
    }
    let lead = sentence.before(first, DETERMINER | FILE);
    let lead = if sentence.among(lead, "in under of") { sentence.before(lead, FILE) } else { lead };
    if sentence.among(lead, "nothing none neither no") {
        let verb = (last + 1..).find(|at| !sentence.is(*at, BE | ADVERB))?;
        let is_whole = sentence.is_edge(verb + 1)
            || sentence.among(verb + 2, "this all")
            || sentence.among(verb + 1, "either");
        let is_said = (sentence.is_listed(verb, "TOUCH")
            || sentence.among(verb, "changes edits updates"))
            && sentence.asserts(lead)
            && tokens[verb].hedge.is_none();
        return (is_said && is_whole && is_unqualified(sentence, verb))
            .then_some((Says::Unchanged, verb));
    }
    let verb = AFTER.at(tokens, last)?.at;
    let token = &tokens[verb];
    let is_inside = sentence.is(
        (first.saturating_sub(2)..first).rfind(|at| !sentence.is(*at, DETERMINER)).unwrap_or(first),
        PREPOSITION,
    ) && (first == last)
        || tokens[last].value.is_some();
    let is_label = sentence.has(last..verb, PAUSE);
    // In "goodbye to a.py, which I deleted", nothing else is there to be meant.
    let is_relative = sentence.says(last..verb, "which")
        && sentence.has(last..verb, SPEAKER)
        && !sentence.has(sentence.phrase(first).start..first, DETERMINER | LITERAL | NUMBER);
    let is_inside = is_inside && !is_relative;
    if sentence.is(first.wrapping_sub(1), EXCEPT)
        || is_label && tokens[first].negated && !tokens[verb].negated
    {
        return None;
    }
    let next = (verb + 1..).find(|at| !sentence.is(*at, ADVERB))?;
    // "Identical to b.py" compares two files.
    let is_compared = token.is(SAME)
        && sentence.among(next, "to as from")
        && !sentence.says(
            next..sentence.phrase(next).end,
            "base before head main master original start starting initially what",
        );
    if sentence.among(next, ":") && sentence.is(next + 1, NUMBER | PATH) || is_compared {
        return None;
    }
    let is_final = sentence.is_edge(next)
        || sentence.is(next, PREPOSITION | ID)
        || sentence.among(next, "file module outright it either initially ✓");
    // "a.json is written on each run" tells what code does.
    let is_habit = sentence.says(last..verb, "is are")
        && !sentence.is_edge(next)
        && token.is(CHANGE)
        && !sentence.among(next, "to with")
        || sentence.among(next, "by") && !sentence.is(next + 1, HASH);
    // "It now has one error" is a checker's finding, and no edit.
    let is_a_finding = !token.is(CHANGE | SAME)
        && sentence.has(verb..sentence.phrase(verb).end, PROBLEM | SKIP | FAIL);
    if token.hedge.is_some()
        || is_a_finding
        || is_habit
        || is_inside && is_label
        || sentence.voice == Voice::Pasted && !is_label
    {
        return None;
    }
    let is_negated = token.negated;
    let deed: Deed = match verb_class(token) {
        _ if sentence.among(next, "neither none nothing") => return None,
        EDIT if is_negated && is_final => Says::Unchanged,
        _ if is_negated => return None,
        _ if token.is(SAME)
            || token.word == "matches"
            || token.word == "no" && sentence.among(next, "change changes edits") =>
        {
            Says::Unchanged
        }
        _ if token.word == "new" && is_final && !is_inside => Says::Created,
        _ if token.among("gone") && !is_inside => Says::Deleted,
        _ if token.word == "new" && is_label && sentence.form != Form::Prose => Says::Edited,
        _ if token.among("new gone no") => return None,
        DELETE
            if sentence.among(next, "from")
                && !sentence.has(next..sentence.phrase(next).end, TREE | FOLDER) =>
        {
            return None;
        }
        _ if !is_final && !is_label && token.is(CHANGE) => return None,
        class if is_final && !is_inside => deed_of(class),
        _ => Says::Edited,
    };
    let is_same = matches!(deed(String::new()), Says::Unchanged(_));
    (!is_same
        || !is_inside && is_unqualified(sentence, verb) && (is_final || token.among("no matches")))
    .then_some((deed, verb))
}
