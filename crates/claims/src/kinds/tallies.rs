//! How often a cited search is said to have found its pattern: "four uses of it", "came back empty".
//!
//! With the pattern known, nearly any quantity beside it is the search's. So these shapes are loose, and
//! what they find is only likely.

use std::ops::Range;

use super::{Found, bounds::bound};
use crate::{
    Bound, Figure, Subject,
    cues::Cue,
    outline::Form,
    sentence::Sentence,
    shape::{Match, Shapes},
    survey::{Search, Tally},
    token::Token,
    words::*,
};

/// In the shapes, a search's pattern is the word `needle`, and each of these is `hits`.
const FINDS: &str = "appearance appearances case cases comment comments entries entry item items line \
    lines location locations marker markers note notes place placeholder placeholders places result results \
    sign signs spot spots tag tags times use uses";
/// Each of these is `seen`.
const SEEN: &str = "appear appeared appearing appears contain contained containing contains crops detected \
    exist exists find finds flagged flags found identified include includes linger lingers located matched \
    mentioned occur occurred occurring occurs pops present referenced remain remained remaining remains \
    return returned returns revealed reveals see show showed showing shown shows spotted surfaced survive \
    survived survives turn turned turns uncovered used";

static COUNT: Shapes = Shapes::new(&[
    "@NUMBER +|×? !PREPOSITION|BE|DETERMINER|NUMBER|ID|files|file? !PREPOSITION|BE|DETERMINER|NUMBER|ID|files|file? needle|hits|HITS",
    "@NUMBER of them|those|these $",
    "@NUMBER BE|ADVERB* seen|left",
    "@NUMBER for|of needle",
    "BE|YIELDS|seen|counted|with|at|needle|HITS|hits ADVERB|only|exactly|about|×|up|to|down* @NUMBER in|across|after|total|ID",
    "BE|YIELDS|seen|counted|with|at|needle|HITS|hits ADVERB|only|exactly|about|×|up|to|down* @NUMBER $",
    "the @only needle hits|HITS",
    "needle : @NUMBER open|outstanding|unresolved",
    "needle|HITS|hits|SEARCH|YIELDS|seen|count|total|left :|(|-|→|=|, ADVERB|only* @NUMBER total|ID? $",
]);
static NONE_FOUND: Shapes = Shapes::new(&[
    "@no|neither|without !PREPOSITION|BE|ID? !PREPOSITION|BE|ID? !PREPOSITION|BE|ID? needle|hits|HITS",
    "@no|neither|none|nothing|nowhere _* seen|has|have|had|HITS|hits _? _? _? needle",
    "@not a hits|HITS",
    "needle BE|do|does|did? @NOT is in|anywhere",
    "needle :|-|→ @not seen",
    "@neither SEARCH? BE|seen any|anything|a",
    "@none|nothing|nowhere for|on needle",
    "^ @none|nothing BE|ADVERB* seen|left|there|came",
    "^ @none|nothing in|ID? $",
    "^ @none in|ID",
    "BE|YIELDS|seen|with|up ADVERB|absolutely? @none|nothing|nowhere|neither PREPOSITION|seen|left|there|either|anywhere|ID|ADVERB",
    "BE|YIELDS|seen|with|up ADVERB|absolutely? @none|nothing|nowhere|neither $",
    "needle|seen in|from @neither|none",
    "@NOT BE|ADVERB|to* seen|has|have|HITS|hits up? DETERMINER|one|word|term|string|text* needle|it|any|anything|hits|HITS",
    "needle|it _? _? _? BE|do|does|did @NOT BE|ADVERB* seen|there|anywhere|in",
    "needle @NOT seen",
    "there BE @NOT any",
    "@absence|rid of DETERMINER|old|word|term* needle",
]);
/// Each may be denied: "it wasn't empty".
static EMPTY: Shapes = Shapes::new(&[
    "SEARCH|needle|check|hits|it|both _* @empty|empty-handed|clean|clear|negative|blank|dry",
    "@clean|clear|empty of|on|for? needle|SEARCH",
    "^ ✓? @clean|clear|empty ID? $",
    "needle :|-|→ @absent|clean|clear|gone",
    "@scrubbed|purged|cleared|stripped of DETERMINER|word|old* needle",
    "@DELETE _? _? needle entirely|completely|everywhere|altogether",
    "needle _* @gone|absent|eliminated|eradicated|purged",
    "needle|hits|HITS _? _? _? BE ADVERB|all* @DELETE|replaced|resolved|cleared|scrubbed",
    "@DELETE|replaced|resolved|cleared|scrubbed|purged EVERY _? _? _? _? needle",
]);
static SOME: Shapes = Shapes::new(&[
    "seen|has|have|had|HITS|hits|left|got up? a|an|some|several|few|couple|handful|of|many|multiple|leftover|stray|open|unresolved|outstanding|seen|ADVERB* @needle|hits|HITS",
    "seen|has|uses|HITS|hits the word|term|string @needle",
    "there BE|ADVERB* a|an|some|several|few|couple|handful|of|many|multiple|leftover|stray|open|unresolved|outstanding|seen* @needle|hits|HITS",
    "SEARCH _? _? is a|some|several|few|with* @needle|hits|HITS",
    "@needle hits|HITS? BE|ADVERB|do|does|did* seen|left",
    "@needle hits|HITS? BE|ADVERB BE|ADVERB* there|in|about|scattered|dotted|sprinkled|everywhere",
    "^ a|some|several|lots|plenty|many a|few|couple|of* @needle|hits|HITS",
]);
/// A quantity in a phrase with one of these is of a part, of another thing, or no result.
const OF_LESS: &str = "additional another else extra fewer first further genuine last limit lowercase \
    max maximum most new other per real rest than threshold uppercase";
/// Away from its id, a tally is read only in words as plain as these.
const PLAIN: &str = "absent blank clear few handful lots back came comes count csv data deliverables did do does either empty gone hits it \
    just keyword left leftover needle only open outstanding seen several some string term there them they up word";
/// Verbs of dealing with a hit, of those that are in no class.
const MENDS: &str = "addressed answered cleared closed done handled";
/// Places that are all that was searched.
const WHOLE: &str = "anywhere content deliverables distinct docs documents either files leftover \
    matching open outputs outstanding scope separate stray them total";

pub fn read(sentence: &Sentence, found: &mut Found) {
    let Some((sentence, named)) = reworded(sentence, &found.cited.searches) else { return };
    for phrase in sentence.phrases() {
        let Some((at, count)) = quantity(&sentence, phrase.clone(), &found.used) else { continue };
        // "Someone should mend the six TODOs" takes the six for granted.
        let is_granted = sentence.tokens[at].hedge == Some(Hedge::Plan)
            && sentence.is(at, NUMBER)
            && sentence.among(at.wrapping_sub(1), "the those these");
        if sentence.tokens[at].hedge.is_some() && !is_granted {
            continue;
        }
        let (places, is_doubtful) =
            (places(&sentence, phrase, at), !is_the_result(&sentence, &named, at));
        for search in searches_meant(
            &sentence,
            &named,
            at,
            count.exact() == Some(0),
            found.cited.searches.len(),
        ) {
            let of = Subject::Unsaid;
            let figure =
                Figure { metrics: &["matches"], count, of, is_equation: false, is_doubtful };
            found.cited.likely.push((
                figure,
                Some(Tally { search, count, places: places.clone() }),
                at,
            ));
        }
    }
}

/// The token that gives the phrase's quantity, and that quantity.
fn quantity(sentence: &Sentence, phrase: Range<usize>, used: &[usize]) -> Option<(usize, Bound)> {
    let (nil, some) = (Bound::exactly(0), Bound { least: 1, most: u64::MAX });
    let first = |shapes: &Shapes, fits: &dyn Fn(&Match) -> bool| {
        let mut all = shapes.all(&sentence.tokens, phrase.start.saturating_sub(2)..phrase.end);
        all.find(|it| phrase.contains(&it.at) && fits(it)).map(|it| it.at)
    };
    let is_free = |it: &Match| !sentence.tokens[it.at].negated;
    let is_a_state = |it: &Match| {
        let is_counted = sentence.is(it.at, CHANGE) && sentence.has(phrase.clone(), NUMBER);
        !is_counted
            && !sentence.among(it.at + 1, "that up")
            && !sentence.among(it.at.wrapping_sub(1), "but to")
    };
    let is_a_thing = |it: &Match| {
        !sentence.is(it.at + 1, SEARCH | CHECK)
            && !sentence.among(it.at + 1, "count list pattern")
            && !sentence.among(phrase.end, ": =")
            && !sentence.among(it.start.wrapping_sub(1), "likewise nor that")
            && !sentence.among(phrase.start.wrapping_sub(1), "likewise nor")
            && !sentence.has(phrase.clone(), NOT | NONE | CHANGE | NUMBER)
    };
    if let Some(at) =
        first(&COUNT, &|it| is_free(it) && is_a_count(sentence, it) && !used.contains(&it.at))
    {
        Some((at, if sentence.is(at, NUMBER) { bound(sentence, at) } else { Bound::exactly(1) }))
    } else if let Some(at) = first(&NONE_FOUND, &|it| {
        !sentence.is(it.at.wrapping_sub(1), CHANGE)
            && (is_free(it) || sentence.is(it.at.wrapping_sub(1), NOT))
    }) {
        Some((at, if sentence.tokens[at].negated { some } else { nil }))
    } else if let Some(at) = first(&EMPTY, &is_a_state) {
        Some((at, if sentence.tokens[at].negated { some } else { nil }))
    } else {
        Some((first(&SOME, &is_a_thing)?, some))
    }
}

/// Whether the quantity at `at` is given as what the search found. The further off the id, the plainer
/// the words must be.
fn is_the_result(sentence: &Sentence, named: &[Option<usize>], at: usize) -> bool {
    let (tokens, phrase, clause) = (&sentence.tokens, sentence.phrase(at), sentence.clause(at));
    let is_the_id = |at: &usize| sentence.is(*at, ID) && named[*at].is_some();
    let is_cited = clause.clone().any(|at| is_the_id(&at))
        || sentence.form == Form::Field && sentence.all().any(|at| is_the_id(&at));
    let is_odd = |token: &&Token| {
        (token.is_plain() || token.is(PROBLEM | LITERAL))
            && !token.among(PLAIN)
            && !matches!(token.cue, Some(Cue::Idle | Cue::Has | Cue::Whole))
    };
    let is_of_another = |token: &Token| {
        matches!(token.cue, Some(Cue::Limit | Cue::Source)) && !token.is(BE | FILE)
            || token.is(TESTS)
            || token.among(OF_LESS)
    };
    let is_named = named.iter().any(Option::is_some);
    let words = if is_named { phrase.clone() } else { clause.start..phrase.end };
    let allowed = match is_cited {
        true if sentence.is(at, NUMBER) => 3,
        true => 1,
        false => usize::from(sentence.says(phrase.clone(), "searches")),
    };
    // What stands between the words and their id may take them back.
    let until = sentence.all().find(is_the_id).filter(|id| *id > at).unwrap_or(phrase.end);
    let is_taken_back = sentence.is(at, NUMBER) | sentence.among(at, "needle hits")
        && (sentence.has(phrase.end..until, NOT | NONE | CHANGE)
            || sentence.says(phrase.end..until, "gone"));
    let is_past = !is_cited
        && sentence.says(phrase.clone(), "were")
        && !sentence.says(phrase.clone(), "seen searches");
    tokens[words].iter().filter(is_odd).count() <= allowed
        && !tokens[phrase].iter().any(is_of_another)
        && !sentence.has(clause, EXCEPT)
        && !is_taken_back
        && !is_past
}

/// The sentence in the shapes' words, and for each token the search that it is the pattern or the id of.
fn reworded<'a>(
    sentence: &Sentence<'a>,
    searches: &[Search],
) -> Option<(Sentence<'a>, Vec<Option<usize>>)> {
    searches.first()?;
    let search_of = |token: &Token| {
        let cited =
            searches.iter().find(|it| token.is(ID) && it.id.eq_ignore_ascii_case(token.text));
        // Searches for one pattern are told apart by whoever judges them.
        searches.iter().position(|it| match cited {
            Some(cited) => it.pattern == cited.pattern,
            None => spells(token, &it.pattern),
        })
    };
    let named: Vec<_> = sentence.tokens.iter().map(search_of).collect();
    (named.iter().any(Option::is_some)
        || sentence.has(sentence.all(), SEARCH | HITS)
        || sentence.says(sentence.all(), "count"))
    .then_some(())?;
    let mut tokens = sentence.tokens.clone();
    for (token, search) in tokens.iter_mut().zip(&named) {
        match search {
            Some(_) if !token.is(ID) => token.read_as("needle"),
            _ if token.among(FINDS) => token.read_as("hits"),
            _ if token.among(SEEN) => token.read_as("seen"),
            _ => {}
        }
    }
    Some((sentence.reworded(tokens), named))
}

/// A pattern that is also a word of the language counts only in marks.
pub fn spells(token: &Token, pattern: &str) -> bool {
    let is_it = |text: &str| text.eq_ignore_ascii_case(pattern);
    let is_a_name =
        token.is(LITERAL) || token.is_plain() && token.text.len() > 2 || token.among("todo todos");
    is_a_name && (is_it(token.text) || token.text.strip_suffix(['s', ':']).is_some_and(is_it))
}

/// Not what was changed, a share, or a number of searches.
fn is_a_count(sentence: &Sentence, count: &Match) -> bool {
    let (at, phrase) = (count.at, sentence.phrase(count.at));
    let is_done_to = sentence.has(phrase.start..at, CHANGE)
        && !sentence.among(at.wrapping_sub(1), "to")
        || sentence.has(at..phrase.end, CHANGE) && !sentence.says(at..phrase.end, "to");
    let before = at.wrapping_sub(1);
    // A label of other lines, or a list of their numbers: "context lines: 2", "on two lines: 13 and 14".
    let is_of_a_label = sentence.is(before, PAUSE)
        && sentence.tokens.get(at.wrapping_sub(2)).is_some_and(|it| it.text.contains("line"))
        && !sentence.among(at.wrapping_sub(3), "needle seen");
    let is_followed_by = |word: &str| sentence.tokens.get(at + 1).is_some_and(|it| it.text == word);
    // "One for `a`" is a search, "two places:" leads up to files, and "and 90 lines" were searched.
    let is_of_others = sentence.among(at, "one") && is_followed_by("for")
        || is_followed_by("places") && sentence.among(count.end, ":")
        || is_followed_by("lines") && phrase.len() < 4 && sentence.among(before, "and");
    !is_done_to
        && !is_of_a_label
        && !is_of_others
        && !sentence.says(phrase.clone(), MENDS)
        && !sentence.is(before, NUMBER | SEARCH)
        && !(count.end..phrase.end)
            .any(|at| sentence.among(at, "matches") && sentence.among(at - 1, "the"))
        && !sentence.says(sentence.all(), "respectively side")
        && !(sentence.among(at, "one") && sentence.is(before, DETERMINER))
        && !sentence.among(before, "by from")
        && !sentence.tokens.get(at.wrapping_sub(1)).is_some_and(|it| it.text.starts_with("line"))
        && !sentence.has(at..phrase.end.min(count.end + 1), SEARCH | TESTS)
        && !sentence.among(count.end, "→")
}

/// The pattern in the phrase at `at`; or else the search that is cited for it, or was last named.
fn searches_meant(
    sentence: &Sentence,
    named: &[Option<usize>],
    at: usize,
    is_nil: bool,
    searches: usize,
) -> Vec<Option<usize>> {
    let phrase = sentence.phrase(at);
    let is_a_needle = |at: &usize| sentence.among(*at, "needle");
    let is_neither = sentence.among(at, "neither") && sentence.is(at + 1, BE | SEARCH);
    if sentence.says(phrase.clone(), "searches")
        || is_neither && sentence.says(0..at + 2, "search searches")
    {
        let is_of_all =
            !sentence.is(at, NUMBER) | is_nil && sentence.says(phrase, "all both neither two");
        return (0..searches).filter(|_| is_of_all).map(Some).collect();
    }
    if let Some(own) = phrase.clone().filter(is_a_needle).min_by_key(|it| it.abs_diff(at)) {
        // "No `a` or `b`" is of both.
        let is_in_the_list = |at: &usize| {
            is_a_needle(at) || sentence.is(*at, ID) || sentence.among(*at, "( ) or nor")
        };
        let list = (own..).take_while(|at| *at == own || is_nil && is_in_the_list(at));
        return list.filter(is_a_needle).map(|at| named[at]).collect();
    }
    let is_named = |at: &usize| sentence.is(*at, ID) || is_a_needle(at);
    let clause = sentence.clause(at);
    let before = (0..at).rfind(is_named);
    let after = (at..clause.end).find(is_named).filter(|at| sentence.is(*at, ID));
    // An id closes the words that it is cited for.
    let before = before.filter(|it| {
        *it >= clause.start || !sentence.is(*it, ID) || sentence.is(it.wrapping_sub(1), STOP)
    });
    let is_a_field =
        sentence.form == Form::Field && sentence.among(at.wrapping_sub(2), "count hits matches");
    match after.or(before) {
        Some(at) => named[at].into_iter().map(Some).collect(),
        None if named.iter().any(Option::is_some) => Vec::new(),
        None if is_a_field || sentence.has(phrase, SEARCH | HITS) => vec![None],
        None => Vec::new(),
    }
}

/// The paths and nouns that say where, in a phrase and in a list that it opens.
fn places(sentence: &Sentence, phrase: Range<usize>, quantity: usize) -> Vec<String> {
    let mut end = phrase.end;
    while sentence.among(end, "and or nor")
        && sentence.phrase(end + 1).len() < 5
        && !sentence.is_edge(end + 1)
        && !sentence.has(sentence.phrase(end + 1), NUMBER | NONE)
    {
        end = sentence.phrase(end + 1).end;
    }
    let is_a_noun = |at: usize| {
        let token = &sentence.tokens[at];
        (token.is_plain() || token.is(FILE | YIELDS | TESTS | CHECK))
            && !token.among("needle hits seen searched specified given")
    };
    let is_a_place = |at: &usize| {
        let lead =
            (0..*at).rfind(|at| !sentence.is(*at, DETERMINER | NUMBER | NONE) && !is_a_noun(*at));
        let lead = lead.unwrap_or(usize::MAX);
        let is_of = sentence.among(lead, "of")
            && sentence.among(lead.wrapping_sub(1), "hits")
            && sentence.among(lead + 1, "the");
        let is_a_kind = sentence.is(at.wrapping_sub(1), NUMBER)
            && (sentence.is(at + 1, HITS) || sentence.among(at + 1, "hits"));
        let is_the_head = sentence.is_edge(at + 1) || !is_a_noun(at + 1);
        let is_a_subject = sentence.is_edge(lead)
            && sentence.among(at.wrapping_sub(1), "the this that my")
            && !sentence.among(*at, "check word term keyword string pattern");
        sentence.is(*at, PATH | FOLDER)
            || is_a_noun(*at)
                && is_the_head
                && (sentence.among(lead, "across from in inside under within")
                    || is_a_subject
                    || is_of
                    || is_a_kind
                    || *at > phrase.end)
                && !sentence.among(at.wrapping_sub(1), "any each either every neither")
            || sentence.among(*at, "it")
                && *at == phrase.start
                && (at + 1..phrase.end)
                    .take(2)
                    .any(|at| ["contains", "mentions", "uses"].contains(&sentence.tokens[at].text))
    };
    let label = (0..phrase.start)
        .rfind(|at| sentence.is(*at, PATH | FOLDER | ID))
        .filter(|at| !sentence.is(*at, ID) && sentence.among(at + 1, ": ("));
    // "One match needs your attention" is of some of them.
    let is_a_verb = |at: &usize| {
        sentence.is(quantity, NUMBER)
            && sentence.is(at - 1, HITS)
            && (sentence.is(*at, PLAN)
                || sentence.tokens[*at].is_plain() && !sentence.among(*at, PLAIN))
    };
    let places = label
        .into_iter()
        .chain((quantity + 2..phrase.end).find(is_a_verb))
        .chain((phrase.start..end).filter(is_a_place));
    places
        .filter(|at| !sentence.among(*at, WHOLE))
        .take(16)
        .map(|at| sentence.tokens[at].text.into())
        .collect()
}
