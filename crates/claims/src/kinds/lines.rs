//! A place in a file: `src/cart.py:12`, "line 12 of src/cart.py".

use super::Found;
use crate::{Group, Says, sentence::Sentence, shape::Shapes, things, words::*};

static AFTER_ITS_LINE: Shapes = Shapes::new(&[
    "line|lines @_ of|in DETERMINER|new* PATH",
    "line|lines BE? _ to|through|and @_ of|in DETERMINER|new* PATH",
]);
static BEFORE_ITS_LINE: Shapes = Shapes::new(&[
    "PATH ,|(|-? at|on|about|near|starting|from* line|lines _ to|through @_",
    "PATH ,|(|-? at|on|about|near|starting|from* line|lines @_",
    "PATH , !PATH !PATH? !PATH? !PATH? BE at|on line @_ $",
    "PATH and|, go|jump|scroll|is|skip|head|see|check|start down? to|at? line @_",
    "PATH BE|starts|begins|sits ADVERB? at|on line @_ $",
    "PATH the|LITERAL !PATH? !PATH? BE|starts|begins|sits at|on line @_ $",
    "PATH line number? : @NUMBER $",
    "PATH , LITERAL SYMBOL? sits|starts|begins|lives at|on line @_ $",
]);
/// All that may stand between a name in the code and the place where it is said to be, but for marks.
const PLACES: &str = "'s and at begins called declaration declared declares defined defines definition find for found \
    function helper holds in is it its line location only project lives located marker method named new of on remains left comment see sits start \
    starts the where which will you";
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
/// Each marks a name that is said to be new in the file that it ends with.
static ADDED: Shapes = Shapes::new(&[
    "^ SPEAKER|BE|ADVERB|✓* added|wrote|defined a|the? new? function|method|class|test? @LITERAL function|method|class|test? to|in PATH",
]);

/// A number after one of these is a place or a name.
const LOCATORS: &str = "attempt chapter column figure issue item level line page part phase pr python row run section step table version";

pub fn read(sentence: &Sentence, found: &mut Found) {
    read_numbers(sentence, found);
    read_holdings(sentence, found);
    read_mentions(sentence, found);
    for added in ADDED.all(&sentence.tokens, sentence.all()).filter(|it| sentence.asserts(it.at)) {
        // A plain word in backticks may only describe what was added.
        let name = things::symbol(&sentence.tokens[added.at]).filter(|name| name.contains('_'));
        if let Some(name) = name {
            let path = sentence.tokens[added.end - 1].text.into();
            found.say(Says::Added { path, name: name.into() }, added.start, added.end - 1);
        }
    }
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
            None => {
                !tokens[path].negated
                    || !sentence.says(sentence.phrase(path), "no nothing")
                        && !sentence.among(path.wrapping_sub(2), "not")
            }
            Some(hedge) => hedge == Hedge::Plan && !would_add,
        };
        let is_gone = sentence.says(sentence.clause(path), "exist exists")
            || tokens[path].text.contains("path/to/")
            || sentence.says(path..sentence.clause(path).end, "stale outdated");
        if let Some(line) = tokens[number]
            .value
            .filter(|_| is_said && !is_gone && Group::of(tokens[path].text).is_none())
        {
            found.say(Says::FileLine { path: tokens[path].text.into(), line }, path, number);
        }
    }
}

/// "`total` is at a.py:12", "line 12 of a.py defines `total`".
fn read_holdings(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let is_between = |at: usize| {
        sentence.is(at, ADVERB)
            || sentence.among(at, PLACES)
            || sentence.among(at, ", ( ) : - →")
            || sentence.is(at, NUMBER) && sentence.among(at.wrapping_sub(1), "line")
    };
    for (name, symbol) in
        tokens.iter().enumerate().filter_map(|(at, it)| Some((at, things::symbol(it)?)))
    {
        let lead = sentence.before(name, DETERMINER | FILE);
        let is_governed = sentence.is(lead, PREPOSITION)
            && !(sentence.among(lead, "of")
                && sentence.among(lead.wrapping_sub(1), "declaration definition start"));
        let is_a_path = |at: &usize| sentence.is(*at, PATH);
        let after =
            (name + 1..tokens.len()).find(|at| !is_between(*at)).filter(is_a_path).filter(|path| {
                // In a list, the next path is the next item's.
                !is_governed
                    && !(name..*path)
                        .any(|at| sentence.among(at, "and") && !sentence.among(at + 1, "it is"))
                    && (!sentence.says(name..*path, ", and")
                        || sentence.says(name..*path, "at on in line"))
            });
        let before = || {
            (0..name).rfind(|at| !is_between(*at)).filter(is_a_path).filter(|path| {
                let ends = (name + 1..sentence.phrase(name).end).all(is_between);
                let is_next_item =
                    sentence.says(*path..name, ", and") && sentence.has(name..tokens.len(), PATH);
                let is_joined = sentence.says(
                    *path..name,
                    ": - ( → where for defines declares holds definition declaration",
                ) || sentence.says(name..sentence.phrase(name).end, "line");
                ends && is_joined && !is_next_item && !sentence.says(*path..name, "and")
            })
        };
        let Some(path) = after.or_else(before) else { continue };
        let words = name.min(path).saturating_sub(3)..sentence.phrase(name.max(path)).end + 3;
        let is_its_line = |at: &usize| {
            sentence.is(*at, NUMBER) && sentence.among(at.wrapping_sub(1), "line") && {
                let (from, to) = (*at.min(&path), *at.max(&path));
                (from + 1..to).all(|at| is_between(at) || at == name)
                    && !sentence.says(from..to, "and")
            }
        };
        let number =
            if tokens[path].value.is_some() { Some(path) } else { words.clone().find(is_its_line) };
        let is_a_range = |at: &usize| {
            sentence.message[tokens[*at].at.clone()]
                .rsplit(':')
                .next()
                .is_some_and(|it| it.contains(['-', '–']))
                || sentence.among(at + 1, "to through")
        };
        let line = number.filter(|at| !is_a_range(at)).and_then(|at| tokens[at].value);
        let between = name.min(path)..name.max(path);
        let has_verb = sentence.has(between.clone(), BE)
            || sentence.says(between.clone(), "defined lives sits defines holds definition");
        let is_added = sentence.is(lead, WRITE | CREATE);
        // To be told where to look is to be told that it is there.
        let is_said = |at: usize| {
            sentence.asserts(at)
                || !tokens[at].negated
                    && sentence.says(sentence.all(), "see find")
                    && sentence.says(sentence.all(), "you")
                    && !sentence.says(sentence.all(), "would should after once")
        };
        if is_said(name) && is_said(path) && (line.is_some() || has_verb || is_added) {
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
            && !is_data(token.text)
            && is_placed()
            && sentence.asserts(at)
            && !sentence.all().any(is_in_doubt)
            && !sentence.among(at.wrapping_sub(1), "adding creating writing")
        {
            found.say(Says::Located(token.text.into()), at, at);
        }
    }
}

/// Such a file may well be one that the code writes.
pub fn is_data(path: &str) -> bool {
    let endings = "csv db html json jsonl lock log pdf png tsv txt xml zip";
    endings.split(' ').any(|it| path.rsplit('.').next() == Some(it))
}
