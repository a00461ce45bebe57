//! A quotation, and where it is said to be from.

use super::Found;
use crate::{
    Named, Says,
    outline::Voice,
    sentence::Sentence,
    shape::{Match, Shapes},
    token::Token,
    words::*,
};

/// Fewer words in quotation marks are a name or a scare quote.
const FEWEST_WORDS: usize = 3;

const ATTRIBUTES: &str = "according cite cited cites explicit excerpt line passage per phrase puts quotation quote \
    quoted quotes read reads requires said say says sentence source spec state stated states text \
    verbatim wording words writes";
/// Before a quotation, these make it the writer's own words.
static OWN_WORDS: Shapes = Shapes::new(&[
    "called|entitled|headed|heading|named|section|titled|under|banner|label|message|title :|to? LITERAL",
    "SPEAKER BE|ADVERB* CHANGE _* to|as LITERAL",
]);
/// Each marks a source.
static SOURCE: Shapes = Shapes::new(&[
    "@PATH|URL ,|which|ADVERB* says|states|reads|puts|writes|notes|contains",
    "per|source :|=? @PATH|URL",
    "according to @PATH|URL",
    "citations|citation in|of @PATH",
    "quoted|quote|quotation|verbatim|passage|words|wording from|in? @PATH|URL",
    "^ ✓? from|in @PATH|URL",
    "LITERAL ,? -|(|from|in @PATH|URL",
    "^ @PATH|URL :? LITERAL",
    "passage|words|wording|sentence|text in|from @PATH|URL",
    "LITERAL against @PATH|URL",
    "^ @PATH|URL :? found =",
]);
static MISS: Shapes = Shapes::new(&[
    "NOT|NONE _* find|found|appear|appears|in|there|contain|contains|say|says|confirm|confirmed|verify|verified|match|matches|exist|locate|present|such|hold|support|back|source|mention|check|passed",
    "absent|missing|misquote|misquoted|unconfirmable|unconfirmed|unreachable|unverified|unsourced|unsupported|differs|empty|withdraw|retract|negative|nowhere|wrong|invented|FAIL",
    "found|verified|present|confirmed|match :|= no|false|0",
    "^ no|not $",
    "NOT $",
]);

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let is_of_a_run = |miss: &Match| {
        sentence.has(sentence.phrase(miss.start), TESTS)
            || sentence.has(sentence.all(), TESTS)
                && (sentence.is(miss.start, FAIL)
                    || sentence.has(sentence.phrase(miss.start), NUMBER))
    };
    // What a quotation denies is not the writer's to own up to.
    let miss = MISS.all(tokens, sentence.all()).find(|it| !is_of_a_run(it)).filter(|_| {
        sentence.voice != Voice::Quoted
            || tokens.iter().any(|token| token.is(ID) && !token.borrowed)
            || sentence.says(sentence.all(), "found")
    });
    found.mentions.extend(miss.map(|miss| (Named::Miss, miss.start)));
    let is_output =
        sentence.all().any(|at| sentence.among(at, "found") && sentence.among(at + 1, "="));
    let is_meant = |token: &Token| {
        (token.hedge != Some(Hedge::Plan)
            || sentence.has(sentence.all(), ID)
                && !sentence.says(sentence.all(), "should would could will"))
            && !token.negated
    };
    let attributed = sentence.voice == Voice::Quoted
        || sentence.says(sentence.all(), ATTRIBUTES)
        || SOURCE.anywhere(tokens).is_some();
    let own = tokens.iter().position(|token| !token.borrowed).unwrap_or(0);
    let mut quotes = false;
    // In the tool's own output, marks after the outcome stand around a file's name.
    let is_said_found = sentence.all().any(|at| {
        sentence.among(at, "found") && tokens.get(at + 2).is_some_and(|it| it.value == Some(1))
    });
    let may_quote =
        |at: usize| !is_output || is_said_found && !sentence.among(at.wrapping_sub(1), "verified");
    for (at, token) in tokens.iter().enumerate().filter(|(at, _)| may_quote(*at)) {
        let is_in_marks = token.is(LITERAL) && token.is_quoted;
        let is_own = || OWN_WORDS.all(tokens, at.saturating_sub(9)..at).any(|it| it.end == at + 1);
        if is_in_marks
            && token.text.split(' ').count() >= FEWEST_WORDS
            && is_meant(token)
            && !is_own()
            && !sentence.among(at + 1, "section heading chapter")
        {
            quotes = true;
            found.say(Says::Quotation { text: token.text.into(), attributed }, at, at);
        }
    }
    // A block quote, or the value of a field called "quote".
    let field = (1..tokens.len()).find(|at| {
        sentence.among(at.wrapping_sub(1), "quote quotation")
            && sentence.among(*at, ":")
            && !tokens[*at].borrowed
    });
    let bare = field
        .filter(|_| sentence.form != crate::outline::Form::Prose)
        .map(|colon| colon + 1)
        .or((sentence.voice == Voice::Quoted).then_some(own));
    if let Some(start) = bare.filter(|_| !quotes && !is_output) {
        let end = (start..tokens.len())
            .find(|at| {
                sentence.is(*at, ID | PATH | URL)
                    || sentence.among(*at, "= : ( -")
                    || sentence.among(at + 1, ":") && field.is_some()
            })
            .unwrap_or(tokens.len());
        if end >= start + FEWEST_WORDS
            && !sentence.among(end, "=")
            && tokens[start..end].iter().all(|token| !token.word.is_empty() || token.is(NUMBER))
            // A column's head is among the tokens of its cell, and stands before them.
            && let Some(text) = sentence.message.get(tokens[start].at.start..tokens[end - 1].at.end)
        {
            found.say(Says::Quotation { text: text.into(), attributed }, start, end - 1);
        }
    }
    // The one page in a sentence that quotes is the source, however that is put.
    let mut pages = sentence.all().filter(|at| sentence.is(*at, URL));
    let page = pages.next().filter(|_| quotes && attributed && pages.next().is_none());
    let sources = SOURCE.all(tokens, sentence.all()).map(|it| it.at).chain(page);
    for source in sources.filter(|at| is_meant(&tokens[*at])) {
        let is_of_a_quote = quotes
            || is_output
            || tokens[source].is(URL)
                && sentence.has(sentence.all(), ID)
                && sentence.among(source + 2, "that")
            || sentence.says(sentence.all(), "source quoted quote citation citations")
            || sentence.among(tokens.len() - 1, ":")
            || sentence.among(source.wrapping_sub(1), "from")
                && source < 3
                && tokens[source].is(URL);
        if is_of_a_quote && miss.is_none() {
            found.say(Says::QuotedFrom(tokens[source].text.into()), source, source);
        }
    }
}
