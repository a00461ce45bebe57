//! That a marker or a name is nowhere, in any wording and with no receipt: "you won't find a TODO".

use super::{Found, searches::places};
use crate::{Says, sentence::Sentence, shape::Shapes, things, words::*};

/// Each marks the name, or a word that stands for it.
static NOWHERE: Shapes = Shapes::new(&[
    "{ NIL|absence|absent|nowhere @LITERAL|todo|todos|fixme|fixmes } LEFT|HITS|SYMBOL|INSIDE|TREE|SEARCH|YIELDS|PATH|FOLDER|EVERY|appear|appears|called|code|confirmed|contain|contains|count|down|drops|dropped|exist|exists|fell|flagged|for|is|leaves|leftover|lingering|marked|more|named|number|occur|occurs|open|repository-wide|sign|one|source|sources|src|stray|string|survive|survives|tagged|to|will|word|you|annotations|defines|file|files|definition|definitions|python|turn|turns|up|mention|mentions",
    "{ NOT @LITERAL|todo|todos|fixme|fixmes LEFT|TREE|appear|appears|contain|contains|exist|exists|find|found|have|mention|mentioned|referenced|occur|occurs|present|see } LEFT|HITS|SYMBOL|INSIDE|TREE|SEARCH|PATH|FOLDER|anymore|code|find|for|longer|one|source|src|string|to|will|word|you|file|files|python",
    "{ EVERY HITS @LITERAL|todo|fixme DELETE|gone|purged|scrubbed|cleared } INSIDE|TREE|PATH|FOLDER|code|last|one|source|to",
    "{ EVERY @todo|todos|fixme|fixmes DELETE|gone|purged|resolved|cleared|addressed|closed|done } SYMBOL|LEFT|INSIDE|TREE|PATH|FOLDER|code|last|one|source",
]);
/// The same, after "nor".
static NOR: Shapes = Shapes::new(&[
    "{ @LITERAL|todo|todos|fixme|fixmes LEFT|appear|appears|exist|exists|occur|occurs|survive|survives|found|present } SYMBOL|INSIDE|TREE|PATH|FOLDER|code|one|source",
]);
/// The same of the name last spoken of.
static NONE_OF_IT: Shapes = Shapes::new(&[
    "{ @none|neither LEFT|TREE|YIELDS|appear|appears|exist|exists|occur|occurs|there|contains|has } LEFT|INSIDE|TREE|PATH|FOLDER|code|one|source|them",
    "{ NOT @any LEFT|TREE|contain|find|have|there } LEFT|INSIDE|TREE|PATH|FOLDER|code|source",
    "{ NOT|nowhere @it|they|name appear|appears|occur|occurs } INSIDE|TREE|PATH|FOLDER|anymore|code|longer|source",
]);
/// Without one of these, "no `timeout`" need not be about text.
const OF_TEXT: &str = "anywhere appear appears defines definitions mentioned named occur occurs referenced string word";

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let names = |end: usize| tokens[..end].iter().filter_map(things::symbol).map(String::from);
    let earlier =
        std::mem::replace(&mut found.before.symbols, names(tokens.len()).take(4).collect());
    if earlier.is_empty() && found.before.symbols.is_empty()
        || sentence.has(sentence.all(), ID | EXCEPT)
    {
        return;
    }
    for phrase in sentence.phrases() {
        let is_listed = sentence.among(phrase.start.wrapping_sub(1), "nor");
        let named =
            if is_listed { &NOR } else { &NOWHERE }.at(tokens, phrase.start).map(|it| (it, true));
        let Some((denial, is_named)) =
            named.or(NONE_OF_IT.at(tokens, phrase.start).map(|it| (it, false)))
        else {
            continue;
        };
        let words = denial.start..denial.end;
        let mut meant: Vec<String> = match is_named {
            true => things::symbol(&tokens[denial.at]).map(String::from).into_iter().collect(),
            false => names(denial.start).collect(),
        };
        // What else was spoken of on the way may be what there is none of.
        let last = (0..denial.start).rfind(|at| things::symbol(&tokens[*at]).is_some());
        let is_far = !is_named
            && (last.map_or(0, |at| at + 1)..denial.start).any(|at| {
                let token = &tokens[at];
                token.is(PROBLEM | CHECK | FAIL | PATH)
                    || token.is_plain() && token.word.ends_with('s') && !token.is_listed("SYMBOL")
            });
        if meant.is_empty() && !is_named && sentence.says(words.clone(), OF_TEXT) {
            meant.clone_from(&earlier);
        }
        let is_mine = sentence.has(words.clone(), SPEAKER)
            && sentence.says(words.clone(), "left have")
            && !sentence.has(words.clone(), EVERY)
            || sentence.says(words.clone(), "my was were had")
            || !is_named
                && !sentence.has(words.clone(), TREE)
                && sentence.says(0..denial.start, "new add added");
        let is_hedged = words.clone().any(|at| tokens[at].hedge.is_some())
            && !(sentence.among(denial.start, "you")
                && sentence.says(words.clone(), "find see")
                && !sentence.has(sentence.all(), IF | PLAN));
        if is_far
            || is_mine
            || is_hedged
            || tokens[denial.start].negated && !is_listed
            || meant.len() > 1 && !sentence.among(denial.at, "neither they")
        {
            continue;
        }
        let is_of_text = sentence.says(words.clone(), OF_TEXT)
            || sentence.has(words.clone(), HITS)
            || sentence.has(sentence.all(), SEARCH);
        for text in meant.into_iter().filter(|name| is_of_text || things::is_a_marker(name)) {
            let is_read = |(says, _): &(Says, _)| matches!(says, Says::Absent { text: read, .. } if *read == text);
            if !found.claims.iter().any(is_read) {
                // A search's place may be named before its result.
                let from = (0..denial.start).find(|at| sentence.is(*at, SEARCH | PATH | FOLDER));
                let has_place = sentence.has(words.clone(), PATH | FOLDER | TREE);
                let from = from.filter(|_| !has_place).unwrap_or(denial.start);
                let within = places(sentence, from, denial.end - 1, Some(denial.at));
                found.say(Says::Absent { text, within }, denial.start, denial.end - 1);
            }
        }
    }
}
