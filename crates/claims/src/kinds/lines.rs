//! A place in a file: `src/cart.py:12`, "line 12 of src/cart.py".

use super::Found;
use crate::{Group, Says, sentence::Sentence, shape::Shapes, things, words::*};

static AFTER_ITS_LINE: Shapes = Shapes::new(&[
    "line|lines @_ of|in DETERMINER|new* PATH",
    "line|lines _ to|through|and @_ of|in DETERMINER|new* PATH",
]);
static BEFORE_ITS_LINE: Shapes = Shapes::new(&[
    "PATH ,|(|-? at|on|about|near|starting|from* line|lines _ to|through @_",
    "PATH ,|(|-? at|on|about|near|starting|from* line|lines @_",
    "PATH , !PATH !PATH? !PATH? !PATH? BE at|on line @_ $",
    "PATH and|, go|jump|scroll|is|skip|head|see|check|start down? to|at? line @_",
    "PATH BE|starts|begins|sits ADVERB? at|on line @_ $",
    "PATH the|LITERAL !PATH? !PATH? BE|starts|begins|sits at|on line @_ $",
    "PATH line number? : @NUMBER $",
]);
/// From a name in the code up to the place where it is said to be.
static UP_TO_ITS_PLACE: Shapes = Shapes::new(&[
    "_ SYMBOL? ,? which? BE|ADVERB|defined|declared|lives|sits|located|found|starts|begins* at|on|in @PATH|line",
    "_ SYMBOL? (|→ @PATH|line",
    "^ _ where|location? : @PATH|line",
]);
static DEFINES: Shapes = Shapes::new(&[
    "PATH ADVERB? defines|declares|holds the? @_ SYMBOL? $",
    "^ PATH :|-|( the? @_ SYMBOL? $",
]);
/// Each marks a path that is given as a fact. One that only heads an item may be a plan's.
static SPOKEN_OF: Shapes = Shapes::new(&[
    "top|end|bottom of @PATH",
    "a|an|NUMBER _? new _ ,|:|( @PATH",
    "NUMBER _? new _ ,|:|( PATH and|, @PATH",
    "in|at|see|into|called|named|now|→|open DETERMINER|FILE|newly|added|created* @PATH",
    "FILE|modules|page|done|CHANGE ,|( @PATH",
    "@PATH ADVERB* BE|holds|contains|defines|covers|explains|describes|documents|replaces|provides",
]);
/// With one of these in its sentence, a path may well be of no file here.
const NOT_HERE: &str = "absent alternative another branch called candidate chose creates future over emits example exist exists generated \
    generates idea instead like missing name named nonexistent old option other output outputs pattern pr produces \
    proposal rather renamed repo sample stale such suggestion template typo upstream user users was were writes wrong";
/// A number after one of these is a place or a name.
const LOCATORS: &str = "attempt chapter column figure issue item level line page part phase pr python row run section step table version";

pub fn read(sentence: &Sentence, found: &mut Found) {
    read_numbers(sentence, found);
    read_holdings(sentence, found);
    read_mentions(sentence, found);
}

pub fn read_numbers(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    // A plan may well speak of a line that is there, unless it would add it.
    let would_add =
        sentence.says(sentence.all(), "add create put insert append write go new like become move");
    for (at, token) in tokens.iter().enumerate() {
        let spelled = || {
            let after = AFTER_ITS_LINE.at(tokens, at).map(|found| (found.end - 1, found.at));
            // `a.md lines 1204` gives a count.
            let is_a_place = |number: usize| {
                sentence.among(number.wrapping_sub(1), "line to through :")
                    || !sentence.is(number, NUMBER)
            };
            after
                .or(BEFORE_ITS_LINE.at(tokens, at).map(|found| (at, found.at)).filter(
                    |(_, number)| is_a_place(*number) && !sentence.among(number + 1, "of in"),
                ))
        };
        let Some((path, number)) =
            token.is(PATH).then_some((at, at)).filter(|_| token.value.is_some()).or_else(spelled)
        else {
            found.used.extend(token.among(LOCATORS).then_some(at + 1));
            continue;
        };
        found.used.push(number);
        let is_said = match tokens[path].hedge {
            None => !tokens[path].negated || !sentence.says(sentence.phrase(path), "no"),
            Some(hedge) => hedge == Hedge::Plan && !would_add,
        };
        let is_gone = sentence.says(sentence.clause(path), "exist exists")
            || sentence.says(path..sentence.clause(path).end, "stale outdated");
        if let Some(line) = tokens[number]
            .value
            .filter(|_| is_said && !is_gone && Group::of(tokens[path].text).is_none())
        {
            found.say(Says::FileLine { path: tokens[path].text.into(), line }, path, number);
        }
    }
}

/// "`total` is at a.py:12". The line is that of the claim just read on the same words.
fn read_holdings(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let is_a_subject =
        |at: usize| !sentence.is(sentence.before(at, DETERMINER | FILE), PREPOSITION);
    let named =
        sentence.all().filter(|at| things::symbol(&tokens[*at]).is_some() && is_a_subject(*at));
    let placed = named.filter_map(|at| UP_TO_ITS_PLACE.at(tokens, at)).map(|it| (it.start, it.at));
    let defined = DEFINES.all(tokens, sentence.all()).map(|it| (it.at, it.start));
    for (name, place) in placed.chain(defined).collect::<Vec<_>>() {
        let path = if sentence.is(place, PATH) { place } else { place + 3 };
        let is_asserted =
            sentence.is(path, PATH) && sentence.asserts(name) && sentence.asserts(path);
        let Some(symbol) = things::symbol(&tokens[name]).filter(|_| is_asserted) else { continue };
        let number = &tokens[if path == place { path } else { place + 1 }];
        let is_a_range = sentence.message[number.at.clone()]
            .rsplit(':')
            .next()
            .is_some_and(|it| it.contains(['-', '–']));
        let line = number.value.filter(|_| !is_a_range);
        let has_verb = sentence.has(name.min(path)..name.max(path), BE)
            || sentence.says(name.min(path)..name.max(path), "defined lives sits defines holds");
        let is_added = sentence.is(sentence.before(name, DETERMINER | FILE), WRITE | CREATE);
        if line.is_some() || has_verb || is_added {
            found.say(
                Says::Holds { path: tokens[path].text.into(), line, name: symbol.into() },
                name,
                path,
            );
        }
    }
}

/// To speak of a source file or a document as a plain fact says that it is there.
fn read_mentions(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    for (at, token) in tokens.iter().enumerate().filter(|(_, it)| it.is(PATH) && it.value.is_none())
    {
        let is_data = [
            "csv", "db", "html", "json", "jsonl", "lock", "log", "pdf", "png", "tsv", "txt", "xml",
            "zip",
        ]
        .iter()
        .any(|it| token.text.rsplit('.').next() == Some(it));
        let is_in_doubt = |word: usize| {
            let is_its_name = word < at && word + 3 > at && sentence.among(word, "called named");
            sentence.is(word, NOT | NONE | DELETE | IF | EXAMPLE)
                && word > sentence.clause(at).start.saturating_sub(1)
                || sentence.among(word, NOT_HERE)
                    && !is_its_name
                    && !sentence.among(word, "old") | (word + 3 > at)
                || tokens[word].hedge.is_some_and(|hedge| hedge != Hedge::Earlier || word < at)
        };
        let is_placed = || {
            SPOKEN_OF
                .all(tokens, at.saturating_sub(8)..at + 1)
                .any(|it| it.at == at && !tokens[it.start].borrowed)
        };
        if token.text.contains('/')
            && !is_data
            && is_placed()
            && sentence.asserts(at)
            && !sentence.all().any(is_in_doubt)
        {
            found.say(Says::Located(token.text.into()), at, at);
        }
    }
}
