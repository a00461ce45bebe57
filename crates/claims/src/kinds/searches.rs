//! What was searched for and where, and that it is not there: "no references to `x` remain".

use super::Found;
use crate::{
    Bound, Figure, Says, Subject,
    sentence::Sentence,
    shape::{Match, Shapes},
    token::Token,
    words::*,
};

/// Each marks what was looked for.
static SOUGHT: Shapes = Shapes::new(&[
    "lines|line|results for @_",
    "HITS|sign|signs for|of|to the? word|term|string|name|old|pattern|literal* @_",
    "SEARCH|checked|looked _* for any|the|leftover|stray|remaining|word|term|string|name|pattern|literal* @_",
    "pattern|term|query|needle :|= @_ $",
    "search :|= @LITERAL $",
    "pattern|term|query :|= @_ ID",
    "pattern|term|query = @_",
    "the term|word|string|pattern @_",
    "^ @_ :|has|gets|matched|shows|is|in _? _? :? NUMBER HITS|lines",
    "NUMBER @_ HITS",
    "@LITERAL|todo|fixme BE|ADVERB* appears|occurs|matches",
    "SEARCH @LITERAL in|across",
    "^ @_ SEARCH|HITS",
    "the|a @_ SEARCH",
]);
/// Each marks something that is said not to be there.
static ABSENT: Shapes = Shapes::new(&[
    "no|0|zero more|remaining|leftover|stray|lingering|outstanding|open* @_ HITS|comments|comment|markers|marker|notes|calls? BE|ADVERB* left|remain|remains|remaining|anywhere|in|exist|found",
    "no|0|zero more|remaining|leftover|stray|lingering @_ HITS|comments|markers? $",
    "no|0|zero @_ HITS|comments|markers",
    "@_ HITS|comments|markers? BE|ADVERB|does|do|did* NOT BE|ADVERB* appear|appears|show|turn|occur|occurs|referenced|mentioned|present|found|used",
    "@_ HITS|comments|markers? BE|ADVERB|all* gone|absent|nowhere",
    "@_ appears|occurs nowhere",
    "NOT contain|contains|mention|mentions|find|has|have|references any|a|the|word|single* @LITERAL|todo|todos|fixme",
    "NOT contain|contains|mention|mentions|find|has|have|references any|a|the|word|single* @_",
    "contains|has|have|BE|ADVERB no @_ $",
    "nothing|neither _* mentions|references|contains|matched the? word|string? @_",
    "no|zero|0 the? word|string? @_ $",
    "^ ✓? @_ HITS|SYMBOL? LEFT|count|found|value? :|= 0|zero|none $",
    "^ ✓? SEARCH? for? @_ HITS? :|→|-|( 0|zero|no HITS $",
    "^ ✓? @_ HITS? :|→|- none found $",
    "^ SEARCH : @_ HITS : 0 $",
    "nothing marked|tagged|flagged|named|called as|with? @_",
    "no SYMBOL|line|lines marked|tagged|containing|mentioning @_",
    "nothing BE|ADVERB* uses|calls|imports|references|mentions|refers to? @_ any|anymore|now",
    "@_ HITS|SYMBOL? BE|ADVERB* no-longer appear|appears|occurs|referenced|mentioned|shows",
    "no any @_ in|anywhere",
    "no|neither @_ in|anywhere|ID",
    "@_ matched nothing",
    "DELETE|cleared|resolved all|every the|remaining* @_ HITS|comments|markers? $",
    "DELETE|cleared|resolved out? the last|only|final|remaining remaining? @_",
    "DELETE|cleared|resolved|scrubbed|purged all|every of? the|remaining* @_ HITS|comments|markers? from|in",
    "^ remaining|outstanding|open @_ :|= 0|zero|none $",
    "no code|file|files|module mentions|references|contains @_",
    "no remaining uses of @_",
    "neither @_ nor _ BE|ADVERB* appear|appears|referenced|mentioned",
    "neither @_ nor _ BE|ADVERB* left|remain|remains anywhere|in",
]);
static NOTHING_FOUND: Shapes = Shapes::new(&[
    "no|0|zero|without more|remaining|leftover|stray|lingering|further|dangling|stale* HITS",
    "SEARCH|checked _* YIELDS|BE|with nothing|empty|clean|none",
    "YIELDS|BE no|0|zero results",
    ":|-|and|, SPEAKER? YIELDS|BE? nothing|none|empty YIELDS? $",
    "NOT YIELDS|find any|a HITS",
    "DELETE all|every the|remaining* HITS",
    "all|every remaining? HITS _* BE gone|DELETE",
    ":|- no results",
    "nothing BE|YIELDS|there $",
    "none BE? left|remain|remaining",
    "drew a blank",
    "there BE ADVERB? none ADVERB? $",
    "there BE not any left? $",
    "no lines mentioning|containing|matching",
]);
/// Words after which a denial is of less than the whole.
const NARROWS: &str =
    "most other new else only production runtime live active external direct added changed touched";

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    super::tallies::read(sentence, found);
    if let [.., key, _, place] = &tokens[..]
        && found.cited.is_in_a_search
        && key.among("file path scope")
        && place.is(PATH | FOLDER)
    {
        found.say(Says::SearchedIn(place.text.into()), tokens.len() - 1, tokens.len() - 1);
    }
    let speaks_of_it = |at: usize| tokens[at].hedge.is_none();
    let mut start = 0;
    while start < tokens.len() {
        // Each part speaks of one search: up to a clause's end, or to an id.
        let clause = sentence.clause(start);
        let end = (start..clause.end)
            .find(|at| sentence.is(*at, ID) && sentence.has(start..*at, HITS | SEARCH | NONE))
            .map_or(clause.end, |id| id + 1);
        let part = start..end;
        start = end + usize::from(end == clause.end);

        let is_absent = |it: &Match| {
            is_a_name(&tokens[it.at])
                && speaks_of_it(it.end - 1)
                && !tokens[it.start].negated
                && !is_of_the_change(sentence, it.start)
                && is_textual(sentence, it.start, it.end, it.at)
        };
        let absent = ABSENT.all(tokens, part.clone()).find(is_absent);
        for other in ABSENT.all(tokens, part.clone()).filter(is_absent) {
            if absent.is_some_and(|first| sentence.phrase(first.at) != sentence.phrase(other.at)) {
                let within = places(sentence, other.start, other.end - 1, Some(other.at));
                found.say(
                    Says::Absent { text: name(&tokens[other.at]), within },
                    other.start,
                    other.end - 1,
                );
            }
        }
        let sought = SOUGHT.all(tokens, part.clone()).find(|it| {
            // "`docs/` has 3 hits" says where they are.
            let is_a_place = it.at == it.start && tokens[it.at].text.ends_with('/');
            speaks_of_it(it.at)
                && !is_a_place
                && (is_a_name(&tokens[it.at])
                    || tokens[it.at].is(PATH)
                        && sentence.among(it.at - usize::from(it.at > 0), "to for")
                        && sentence.says(it.start..it.at, "references reference for")
                    || is_a_word(sentence, it.at) && it.at + 1 == it.end)
        });
        let looked_for = || {
            let at = part.clone().rfind(|at| {
                sentence.among(at.wrapping_sub(1), "for")
                    && is_a_name(&tokens[*at])
                    && speaks_of_it(*at)
            })?;
            sentence.has(part.start..at, SEARCH).then_some(Match { start: at - 1, end: at + 1, at })
        };
        let sought = sought.or_else(looked_for);
        for lacking in ABSENT.all(tokens, part.clone()).filter(|it| {
            tokens[it.at].is_plain()
                && !is_a_name(&tokens[it.at])
                && !tokens[it.start].is(NUMBER) | (it.end > it.start + 2)
        }) {
            let is_whole = places(sentence, lacking.start, lacking.end - 1, Some(lacking.at))
                .iter()
                .all(|it| it == ".");
            if is_whole
                && speaks_of_it(lacking.end - 1)
                && !tokens[lacking.start].negated
                && sentence.has(sentence.all(), ID)
            {
                found.say(
                    Says::Lacks(tokens[lacking.at].text.into()),
                    lacking.start,
                    lacking.end - 1,
                );
            }
        }
        let is_a_search = sought.is_some() || sentence.has(part.clone(), SEARCH | HITS);
        let nothing = NOTHING_FOUND
            .all(tokens, part.clone())
            .find(|it| is_a_search && speaks_of_it(it.end - 1) && !tokens[it.start].negated);
        let sought = sought.filter(|it| !tokens[it.start].negated || nothing.is_some());
        // `pattern=x matches=0` gives a search's fields.
        let absent = absent.filter(|it| !sentence.among(it.at.wrapping_sub(1), "="));
        let Some(anchor) = absent.or(sought).or(nothing) else { continue };
        let what = absent.or(sought).map(|it| it.at);
        let is_one_of_several = what.is_some_and(|at| {
            SOUGHT
                .all(tokens, part.clone())
                .any(|other| other.at != at && is_a_name(&tokens[other.at]))
        });
        let denial = absent.or(nothing).filter(|it| {
            !is_one_of_several || sentence.phrase(it.start).contains(&what.unwrap_or(0))
        });
        let within =
            places(sentence, anchor.start, denial.map_or(anchor.end, |it| it.end) - 1, what);
        let text = what.map(|at| name(&tokens[at]));
        found.used.extend(denial.into_iter().flat_map(|it| it.start..it.end));
        let (from, to) = (
            anchor.start.min(denial.map_or(anchor.start, |it| it.start)),
            denial.map_or(anchor.end, |it| it.end.max(anchor.end)) - 1,
        );
        match (text, denial) {
            (Some(text), Some(_))
                if what.is_some_and(|at| !tokens[at].is_plain() || is_a_name(&tokens[at])) =>
            {
                for other in
                    what.into_iter().flat_map(|at| (at + 2..part.end).step_by(2)).take_while(|at| {
                        sentence.among(at.wrapping_sub(1), "or nor") && is_a_name(&tokens[*at])
                    })
                {
                    let within = places(sentence, from, other, Some(other));
                    found.say(Says::Absent { text: name(&tokens[other]), within }, from, other);
                }
                found.say(Says::Absent { text, within }, from, to)
            }
            (text, _) => {
                let figure = Figure {
                    metrics: &["matches"],
                    count: Bound::exactly(0),
                    of: Subject::Unsaid,
                    is_equation: false,
                    is_doubtful: false,
                };
                let nil = denial
                    .filter(|_| {
                        !sentence.says(part.clone(), NARROWS) && !sentence.has(part.clone(), EXCEPT)
                    })
                    .map(|_| Says::Figure(figure));
                let said = text
                    .map(Says::Sought)
                    .into_iter()
                    .chain(nil)
                    .chain(within.into_iter().map(Says::SearchedIn));
                said.for_each(|says| found.say(says, from, to));
            }
        }
    }
}

/// "I added no TODOs" says nothing of those that were there.
fn is_of_the_change(sentence: &Sentence, start: usize) -> bool {
    sentence.is(start, NONE | NUMBER)
        && (sentence.is(start.wrapping_sub(1), WRITE | CREATE)
            || sentence.among(start.wrapping_sub(1), "adds introduces"))
}

/// Code, a quoted word, or a marker in capitals.
fn is_a_name(token: &Token) -> bool {
    let stem = token.text.strip_suffix('s').unwrap_or(token.text);
    token.is(LITERAL) && !token.is(COMMAND) && token.text.len() < 200
        || token.classes & !UNIT == 0
            && stem.len() > 2
            && stem.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// A plain word that ends what is looked for: "hits for alpha in docs".
fn is_a_word(sentence: &Sentence, at: usize) -> bool {
    let ends = sentence.is_edge(at + 1)
        || sentence.is(at + 1, PREPOSITION | ID | YIELDS | BE | NUMBER)
        || sentence.among(at + 2, "= :") && !sentence.is(at + 1, LITERAL);
    sentence.tokens[at].is_plain()
        && ends
        && (!sentence.tokens[at].word.ends_with('s') || sentence.among(at.wrapping_sub(1), "="))
        && !sentence.among(at, "it them you me that something anything one text")
}

fn name(token: &Token) -> String {
    token
        .text
        .strip_suffix('s')
        .filter(|_| !token.is(LITERAL | PATH) && is_a_name(token))
        .unwrap_or(token.text)
        .into()
}

/// "The `KeyError` is gone" and "it has no `timeout`" need not be about text.
pub fn is_textual(sentence: &Sentence, start: usize, end: usize, name: usize) -> bool {
    let phrase = sentence.phrase(name);
    crate::is_a_marker(sentence.tokens[name].text.trim_end_matches(':'))
        || sentence.has(start..end, HITS)
        || sentence.has(phrase.clone(), TREE | PATH | FOLDER)
        || sentence.has(sentence.all(), ID | SEARCH)
        || sentence.says(
            start..end,
            "appear appears show mentions occur occurs referenced mentioned left remain remains remaining",
        )
}

/// The places named around a search, and any word that narrows it.
pub fn places(sentence: &Sentence, from: usize, to: usize, what: Option<usize>) -> Vec<String> {
    let tokens = &sentence.tokens;
    let (first, last) = (sentence.phrase(from.min(to)), sentence.phrase(to.max(from)));
    let mut end = last.end.max(to + 1);
    while sentence.among(end, ", and or nor")
        && sentence.is(end + 1, PATH | FOLDER)
        && (sentence.is_edge(end + 2) || sentence.is(end + 2, ID))
    {
        end += 2;
    }
    let mut start = first.start;
    // A label, or a list that leads up to the phrase.
    while start > 1
        && sentence.among(start.wrapping_sub(1), ": and nor -")
        && sentence.is(start.wrapping_sub(2), PATH | FOLDER)
        && (sentence.among(start.wrapping_sub(1), ": -") || sentence.is(start, PATH | FOLDER))
    {
        start -= 2;
    }
    let mut places = Vec::new();
    for at in (start..end).filter(|at| Some(*at) != what) {
        let (token, here) = (&tokens[at], at);
        let before = (start..at).rfind(|at| {
            !sentence.is(*at, DETERMINER | EVERY | NUMBER) && !sentence.among(*at, "either")
        });
        let is_a_place = before.is_some_and(|at| {
            sentence.among(at, "in under from across within inside throughout")
                || (sentence.is(at, SEARCH) || sentence.among(at, "through checked"))
                    && sentence.says(here + 1..sentence.phrase(here).end, "for")
        });
        if token.is(PATH | FOLDER)
            || token.is(EXCEPT)
            || token.among(NARROWS)
            || at < from && token.among("changes diff patch commit commits edits")
        {
            places.push(token.text.into());
        } else if at < from
            && token.among("module function helper guide")
            && !sentence.has(start..end, PATH | TREE)
            && what != Some(at + 1)
            && !sentence.is(at + 1, BREAK)
        {
            places.push(sentence.spell([at]));
        } else if is_a_place && token.word == "source" {
            places.push("src".into());
        } else if token.is(TREE) && !token.among("anywhere") {
            places.push(".".into());
        } else if is_a_place
            && (token.is_plain() || token.is(LITERAL | FILE | TESTS))
            && !token.among("either file files code it them")
        {
            // "The notes" need not be the folder of that name.
            let is_a_noun = token.is_plain()
                && sentence.among(at.wrapping_sub(1), "the")
                && !sentence.among(at + 1, "folder directory");
            places.push(sentence.spell(at - usize::from(is_a_noun)..=at));
        }
    }
    let exception = (end..sentence.clause(to).end).find(|at| sentence.is(*at, EXCEPT));
    places.extend(exception.map(|at| tokens[at].text.into()));
    if places.len() > 1 {
        places.retain(|place| place != ".");
    }
    places.truncate(16);
    places
}
