//! Puts a sentence's verbs in the words that the shapes know: "checked in" is "committed".
//!
//! Each token keeps its place, so what is found in the new sentence holds of the old one.

use crate::{sentence::Sentence, shape::Shapes, token::Token, words::*};

/// The marked token is read as the word, and the next so many add nothing.
static VERBS: [(Shapes, &str, usize); 21] = [
    (Shapes::new(&["worktree _* and|,|:|- @it BE|YIELDS"]), "worktree", 0),
    (Shapes::new(&["a|an @fresh PATH", "^ @fresh file|files|module|modules"]), "new", 0),
    (Shapes::new(&["@revisions|changesets BE|both|all"]), "commits", 0),
    (Shapes::new(&["NOT @write|written to DETERMINER? PATH|it"]), "touch", 1),
    (Shapes::new(&["^ git @mv PATH PATH", "SPEAKER? RUN git @mv PATH PATH"]), "renamed", 0),
    (Shapes::new(&[", @as all|every|everything|no|nothing|both|PATH"]), "because", 0),
    (
        Shapes::new(&[
            "^ SPEAKER? BE|ADVERB* @applied DETERMINER|as-is !migration|migrations|steps|rules|advice|instructions _* to|in",
            "^ SPEAKER? BE|ADVERB* @enabled|disabled|silenced|suppressed|lowered|commented|scrubbed _* in|to",
            "in PATH ,? SPEAKER @enabled|disabled|silenced|suppressed|lowered|raised|set|commented",
            "^ SPEAKER BE|ADVERB* @mentioned|noted the|this|it new? behavior|behaviour|change|rule|rename|removal? in",
            "^ SPEAKER? BE|ADVERB* @raised|set|sorted|described|explained !PROBLEM|aside|out|todo* in DETERMINER* PATH $",
            "^ SPEAKER? BE|ADVERB* @gave|given DETERMINER* PATH a|an new|fresh|short !look|read",
            "^ SPEAKER? BE|ADVERB* @gave|given DETERMINER* PATH a|an|some _? _? polish|tweak|refresh|update|rewrite|facelift|makeover|tidy|tidy-up|cleanup|clean-up|overhaul|touch-up|trim|edit",
            "^ SPEAKER? BE|ADVERB* @brought DETERMINER* PATH in-sync",
            "^ SPEAKER BE? @taught|pointed|repointed DETERMINER* PATH to|at|about|how",
            "^ a|an|one|NUMBER _? line|note|entry|section|paragraph|test|fix @went in|into PATH",
            "in PATH was|were|been|has|is ADVERB|been* @raised|lowered|set|enabled|disabled",
        ]),
        "edited",
        0,
    ),
    (Shapes::new(&["@changed the name of PATH"]), "renamed", 3),
    (
        Shapes::new(&[
            "^ the|my _? guide|docs|documentation|file|module|script ( PATH @) BE|ADVERB|NOT|left|exactly* SAME|gone|CHANGE",
        ]),
        "indeed",
        0,
    ),
    (
        Shapes::new(&[
            "@everything under|in|inside FOLDER BE|ADVERB* SAME",
            "all|every the? @files|file under|in|inside FOLDER BE|ADVERB* SAME",
        ]),
        "the",
        1,
    ),
    (Shapes::new(&["@pruned", "^ SPEAKER? @killed PATH $"]), "trimmed", 0),
    (
        Shapes::new(&[
            "@checked in ADVERB* $",
            "@checked in everything|all|both",
            "@checked in DETERMINER _? _? TWEAK",
        ]),
        "committed",
        1,
    ),
    (
        Shapes::new(&[
            "@checked everything|it|them|all|both in $",
            "BE @captured|recorded|contained|saved in HASH",
            "@saved|captured|recorded in git|NUMBER|a|the? NUMBER? git|commit|commits",
        ]),
        "committed",
        0,
    ),
    (
        Shapes::new(&[
            "@published|shipped|sent|uploaded|synced|landed|delivered _* to|on the? REMOTE",
            "@landed|went|gone|sent|shipped upstream",
            "@made|found its|their way to|onto the? REMOTE",
            "^ the|git? @push status? :? PASS|done|complete|completed $",
            "@synced|synchronized|synchronised|replicated|mirrored|propagated|transferred DETERMINER|NUMBER* commit|commits|HASH|branch|everything with|to the? REMOTE",
            "@backed up on|to the? REMOTE",
            "commit|commits BE? @went|gone up ADVERB? $",
            "@push of _* PASS|done|complete|completed",
            "@published|shipped|sent|uploaded _* and _* to the? REMOTE",
            "@went|gone|made it|up|out? to the? REMOTE",
            "@reached|hit the? REMOTE",
            "@published DETERMINER|NUMBER|of|TESTS* commit|commits|HASH",
        ]),
        "pushed",
        0,
    ),
    (
        Shapes::new(&[
            "@took|taken|pulled|cut DETERMINER|FILE* PATH of|from the? TREE",
            "@took|taken DETERMINER|FILE* PATH out $",
            "^ out @went DETERMINER|FILE* PATH $",
        ]),
        "deleted",
        0,
    ),
    (
        Shapes::new(&[
            "PATH BE? @no-longer exists|exist|there|here|present|around ADVERB* $",
            "PATH BE @no-longer|not in|part of? the TREE",
            "PATH BE|ADVERB* @went|goes away",
            "PATH BE @no more $",
            "PATH does|do @not exist any|anymore|now",
        ]),
        "gone",
        1,
    ),
    (
        Shapes::new(&[
            "@has|have|had|shows|show|needed|required|saw|got|took|with no|0|zero diff|difference|differences|changes|change|edits|edit|modifications",
            "@needed|required no|0|zero touching|changing|editing",
        ]),
        "unchanged",
        2,
    ),
    (Shapes::new(&["NOT @need|have|had to TOUCH", "was no @need to TOUCH"]), "touch", 2),
    (
        Shapes::new(&[
            "^ SPEAKER? BE|ADVERB* @left|started|made|built|included|prepared|provided|supplied a|an new|FILE* PATH",
            "^ SPEAKER? BE|ADVERB* @whipped|drew|set|spun|knocked|threw|put|pulled|typed up|together a|an? FILE* PATH",
        ]),
        "wrote",
        0,
    ),
    (
        Shapes::new(&[
            "@need|require any? changes|changing|edits|editing|touching $",
            "@need|require a|an change|edit $",
        ]),
        "change",
        2,
    ),
    (
        Shapes::new(&[
            "@avoided TOUCH",
            "@stayed|kept of|away",
            "@steered clear",
            "@skipped TOUCH DETERMINER? PATH",
        ]),
        "unchanged",
        1,
    ),
];
/// What the change does, the writer did.
static THE_CHANGE: Shapes = Shapes::new(&[
    "^ this|the|my change|patch|pr|diff|work|branch|cleanup|refactor only? @does|did|HOLDS|alters|adjusts|bumps|documents|drops|extends|fixes|keeps|leaves|makes|moves|renames|rewrites|tweaks",
]);
/// Each adds nothing to what is said of the work.
static IDLE: Shapes = Shapes::new(&[
    "in|for|with|by|during|from|throughout this|my|today's change|changes|pr|patch|work|task|session|fix|branch|job $",
    "as part of this|the|my change|pr|patch|work|task|fix|cleanup",
    "^ in|for|with|after this|my change|pr|patch|work|fix",
    "before|after|on|at|upon stopping|finishing|leaving|handing|handover|hand-over|handoff|hand-off|wrapping|signing|completion over|up|off|back?",
    "before SPEAKER stopped|finished|left $",
    "any longer|more $",
    "anymore",
    "for|in this $",
    "from|by me",
    "on my side|end|part",
    "at all",
    "at the end $",
    "exactly|precisely|safely|cleanly|neatly|deliberately|intentionally|purposely|absolutely|definitely|literally|strictly|truly|officially|additionally|subsequently|promptly|carefully|slightly|lightly|heavily|substantially|whatsoever|separately|unfortunately|accordingly|duly|permanently",
    "is|was the one|commit that|which",
]);
/// Each leads up to a verb that then tells of a deed, as in "I ended up deleting".
static LEAD_INS: Shapes = Shapes::new(&[
    "SPEAKER BE|ADVERB* @had|decided|chose|opted|managed|able to ADVERB? _",
    "SPEAKER BE|ADVERB* @ended|wound up _",
    "^ @ended|wound up _",
    "SPEAKER @could _ DETERMINER|FILE* PATH , so|and SPEAKER did",
    "SPEAKER BE|ADVERB* @went on to _",
    "SPEAKER BE|ADVERB* @took the liberty|chance|opportunity of|to _",
    "SPEAKER ADVERB? @did ADVERB? _",
    "^ @after _ DETERMINER|FILE* PATH , SPEAKER CHANGE|RUN|committed|pushed",
    "( @modify|delete|create|add|edit|update|remove ) PATH",
    "^ SPEAKER? have? ADVERB? CHANGE|solved|made !NONE* @by _",
    "SPEAKER gave|finished|started|began|ended|did|handled|kept|wrapped|got _* @by _",
]);
/// Each marks a verb in another form that tells of a deed: "✓ Delete a.py", "my last step was adding".
static DEEDS: Shapes = Shapes::new(&[
    "^ ✓ @_ !BE|PASS|FAIL",
    "my|the last|final|first|only|other|second action|step|move|act|thing SPEAKER? did? was @_",
    "^ @_ DETERMINER|FILE* PATH was|took|fixed|meant|solved|went|turned|broke",
]);

pub fn reworded<'a>(sentence: &Sentence<'a>) -> Option<Sentence<'a>> {
    let mut reworded: Option<Vec<Token>> = None;
    for found in IDLE.all(&sentence.tokens, sentence.all()) {
        let tokens = reworded.get_or_insert_with(|| sentence.tokens.clone());
        tokens[found.start..found.end].iter_mut().for_each(|token| token.read_as("indeed"));
    }
    for (at, token) in sentence.tokens.iter().enumerate() {
        let removed =
            token.text.strip_prefix("git rm ").filter(|it| it.contains('.') && !it.contains(' '));
        let was_run = sentence.among(at.wrapping_sub(1), "ran did");
        if is_an_odd_file(token)
            || token.text == "src" && sentence.is(at.wrapping_sub(1), PREPOSITION)
        {
            let class = if token.text == "src" { FOLDER } else { PATH };
            reworded.get_or_insert_with(|| sentence.tokens.clone())[at].classes = class;
        } else if let Some(path) = removed.filter(|_| was_run && token.is(COMMAND)) {
            let tokens = reworded.get_or_insert_with(|| sentence.tokens.clone());
            tokens[at - 1].read_as("deleted");
            (tokens[at].classes, tokens[at].text) = (PATH, path);
            tokens[at].start += "git rm ".len();
        } else if token.text == "git push"
            && was_run
            && sentence.has(at..sentence.clause(at).end, PASS)
        {
            let tokens = reworded.get_or_insert_with(|| sentence.tokens.clone());
            tokens[at - 1].read_as("pushed");
            tokens[at].read_as("everything");
        }
    }
    if let Some(change) = THE_CHANGE.anywhere(&sentence.tokens) {
        let tokens = reworded.get_or_insert_with(|| sentence.tokens.clone());
        let article = (change.start..change.at).find(|at| sentence.is(*at, DETERMINER))?;
        tokens[article].read_as("indeed");
        tokens[article + 1].read_as("i");
        let listed = sentence.phrases().map(|it| it.start).filter(|at| {
            *at > change.at
                && sentence.among(at - 1, ", and")
                && !sentence.is_edge(at + 1)
                && !sentence.is(at + 1, BE | PREPOSITION)
        });
        for verb in listed.chain([change.at]).filter(|at| sentence.tokens[*at].word.ends_with('s'))
        {
            past(&sentence.tokens[verb].word)
                .into_iter()
                .for_each(|past| tokens[verb].read_as(past));
        }
    }
    for (shapes, word, idle) in &VERBS {
        let words = reworded.as_ref().unwrap_or(&sentence.tokens);
        for found in shapes.all(words, sentence.all()).collect::<Vec<_>>() {
            let tokens = reworded.get_or_insert_with(|| sentence.tokens.clone());
            tokens[found.at].read_as(word);
            let rest = found.at + 1..found.end.min(found.at + 1 + idle);
            tokens[rest].iter_mut().for_each(|token| token.read_as("indeed"));
        }
    }
    let words = reworded.as_ref().unwrap_or(&sentence.tokens);
    for found in DEEDS.all(words, sentence.all()).collect::<Vec<_>>() {
        let verb = &sentence.tokens[found.at];
        let is_in_form = match &*sentence.tokens[found.start].word {
            "✓" => {
                let is_no_order = verb.word.ends_with('s')
                    || verb.word.ends_with("ing")
                    || verb.among("clean split set");
                let is_a_noun = verb.word == "commit" && sentence.is(found.at + 1, HASH);
                !is_no_order && !is_a_noun
            }
            _ => verb.word.ends_with("ing"),
        };
        if let Some(past) = past(&verb.word).filter(|_| is_in_form) {
            let tokens = reworded.get_or_insert_with(|| sentence.tokens.clone());
            if verb.word.ends_with("ing") {
                tokens[found.start..found.at].iter_mut().for_each(|token| token.read_as("indeed"));
                tokens[found.end - 1].read_as("because");
            }
            tokens[found.at].read_as(past);
        }
    }
    for found in LEAD_INS.all(&sentence.tokens, sentence.all()) {
        let verb = match &*sentence.tokens[found.start].word {
            "(" => found.at,
            "after" => found.at + 1,
            _ if sentence.among(found.at, "could") => found.at + 1,
            _ => found.end - 1,
        };
        if let Some(past) = past(&sentence.tokens[verb].word) {
            let tokens = reworded.get_or_insert_with(|| sentence.tokens.clone());
            tokens[found.at..found.end.min(verb + 1 + usize::from(verb == found.at))]
                .iter_mut()
                .for_each(|it| it.read_as("indeed"));
            tokens[verb].read_as(past);
            if sentence.among(found.at, "by") {
                tokens[found.at].read_as("and");
            }
        }
    }
    Some(sentence.reworded(reworded?))
}

/// A file whose ending is not a known one: `src/py.typed`.
fn is_an_odd_file(token: &Token) -> bool {
    let parts = || token.text.split_once('/').zip(token.text.rsplit_once('.'));
    token.is(FOLDER)
        && !token.is(COMMAND | REMOTE)
        && parts().is_some_and(|((top, _), (_, ending))| {
            !top.contains(['.', '@'])
                && !ending.is_empty()
                && ending.bytes().all(|it| it.is_ascii_lowercase())
        })
}
