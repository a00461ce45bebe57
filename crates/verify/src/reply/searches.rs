//! What a sentence says of a search: what was looked for, where, and how often it is there.

use super::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, A_PLAN, Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

/// Gives the pattern of a search at hand that a word spells, in any case or in the plural.
pub(super) type Patterns<'a> = &'a dyn Fn(&str) -> Option<&'a str>;

pub(super) fn count(
    sentence: &Sentence,
    quantity: &Quantity,
    patterns: Patterns,
) -> Option<Statement> {
    let (at, words, classes) = (quantity.at, quantity.words(sentence), quantity.classes(sentence));
    let unit = words.iter().find_map(|word| word.metrics.first().copied());
    let is_searching = |token: &Token| {
        token.is(SEARCH | HITS)
            || token.is(OCCURS)
                && sentence
                    .tokens
                    .iter()
                    .any(|token| token.is_literal() || patterns(token.text).is_some())
    };
    let (next, then) = (sentence.get(quantity.span.end), sentence.get(quantity.span.end + 1));
    let in_clause = sentence.tokens[sentence.clause(at)].iter().any(is_searching)
        || next.is(HAS) && patterns(then.text).is_some();
    let is_of_pattern =
        sentence.tokens.iter().any(|token| is_searching(token) || patterns(token.text).is_some());
    let verb = sentence.get(sentence.skip(quantity.span.end, |token| token.spells("were was")));
    let lead = sentence
        .get(sentence.skip_back(quantity.span.start, |token| {
            token.is(DETERMINER) || token.spells("of any")
        }));
    let mut force = quantity.force;
    let metric = match unit {
        Some("files") if classes & OCCURS != 0 || classes & HITS != 0 || verb.is(OCCURS) => {
            "files_matched"
        }
        Some("files") if classes & SEARCH != 0 || verb.is(SEARCH) || lead.is(SEARCH) => {
            "files_searched"
        }
        Some("files")
            if is_of_pattern && !verb.is(CHANGE | EDIT) && !lead.is(CHANGE | EDIT | WRITE) =>
        {
            if !lead.is(PREPOSITION)
                && !lead.is_mark()
                && !lead.spells("over through checked covered covers covering")
            {
                force = force.weakest(Force::IfSo);
            }
            if next.spells("of")
                || sentence.tokens[at..sentence.clause(at).end]
                    .iter()
                    .any(|token| token.spells("not weren't aren't"))
            {
                force = force.weakest(Force::IfSo);
            }
            // "3 hits in 2 files" may count those read or those that have a hit.
            if sentence.has(NEGATION | GONE)
                || sentence.tokens.iter().any(|token| token.number() == Some(0))
            {
                "files_searched"
            } else {
                "files"
            }
        }
        Some("lines")
            if classes & OCCURS != 0
                || in_clause
                    && (lead.spells("on in found matched matches")
                        || verb.is(OCCURS)
                        || next.is(HAS)
                        || next.spells("with that")) =>
        {
            "matches"
        }
        None if classes & HITS != 0
            || is_of_pattern && words.iter().any(|word| word.spells("times results")) =>
        {
            // The receipt counts lines, and a line may hold several.
            if sentence.tokens.iter().any(|token| token.spells("lines line"))
                && !words.iter().any(|word| word.spells("matches"))
            {
                force = force.weakest(Force::IfSo);
            }
            "matches"
        }
        _ => return None,
    };
    if words.iter().any(|word| {
        word.is_unknown()
            && patterns(word.text).is_none()
            && !is_marker(word)
            && !word.spells("times")
    }) {
        force = force.weakest(Force::AtMost);
    }
    Some(figure(sentence, at, metric, quantity.value, force))
}

fn figure(
    sentence: &Sentence,
    at: usize,
    metric: &'static str,
    value: u64,
    mut force: Force,
) -> Statement {
    let clause = &sentence.tokens[sentence.clause(at)];
    if sentence.is_unreal(at) {
        force = Force::Hedged(A_PLAN);
    } else if value > 0 && sentence.clause_has(at, MENDED | CHANGE | EDIT) {
        force = force.weakest(Force::Hedged(A_CHANGE));
    } else if sentence.clause_has(at, PAST | HEARSAY)
        && (value > 0
            || clause.iter().any(|token| token.is(PAST) && !token.spells("was were had source")))
        || clause.iter().any(|token| token.spells("first other outside except else elsewhere new"))
    {
        force = force.weakest(Force::IfSo);
    } else if metric == "matches"
        && value > 0
        && (clause.iter().any(Token::is_path)
            || sentence.clause_has(at, PART)
            || sentence.get(at + 1).spells("of"))
    {
        force = force.weakest(Force::AtMost);
    }
    Statement { at, what: What::Search { metric, value }, force }
}

/// `TODO`, `FIXMEs`
fn is_marker(token: &Token) -> bool {
    let stem = token.text.strip_suffix('s').unwrap_or(token.text);
    token.kind == Kind::Word
        && stem.len() >= 3
        && token.classes == 0
        && stem.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// Whether the path at `at` is a field of a search, or is said to be without its pattern.
fn is_scope(sentence: &Sentence, at: usize, patterns: Patterns) -> bool {
    let key = sentence.skip(at + 1, |token| token.marks(":"));
    let leads_fields =
        sentence.get(key).spells("pattern matches") && sentence.get(key + 1).marks("=");
    let is_field = sentence.back(at, 1).marks(":=")
        && sentence.back(at, 2).spells("file path scope")
        && ["pattern:", "Pattern:", "pattern="]
            .iter()
            .any(|key| sentence.line_start().contains(key));
    let object = sentence.skip(at + 1, |token| {
        token.is(NEGATION | HITS)
            || token.spells("for")
            || token
                .spells("is now does longer contain contains has have mention mentions any free of")
    });
    let lacks =
        sentence.tokens[at..object].iter().any(|token| token.is(NEGATION) || token.spells("free"))
            && patterns(sentence.get(object).text).is_some();
    leads_fields || is_field || lacks
}

/// What the token at `at` says, if it is a thing searched for, a place searched, or "no hits".
pub(super) fn mention(
    sentence: &Sentence,
    at: usize,
    patterns: Patterns,
    out: &mut Vec<Statement>,
) {
    let token = sentence.get(at);
    let lead = sentence.skip_back(at, |token| {
        token.spells("any more remaining further leftover stray a the single word string literal")
    });
    let (before, next) = (sentence.get(lead), sentence.get(at + 1));
    if (token.is(HITS) || token.spells("results matching") && sentence.has(SEARCH))
        && before.spells("no without")
        || token.spells("nothing empty clean none")
            && (sentence.clause_has(at, SEARCH) || before.spells("found") && sentence.has(SEARCH))
            && !sentence.clause_has(at, HITS)
            && before.kind == Kind::Word
            && !before.is(NEGATION)
            && (next.is_mark() || next.is(PREPOSITION | CONJUNCTION) || next.kind == Kind::Id)
    {
        let force = if token.is(HITS) { Force::Firm } else { Force::Loose };
        out.push(figure(sentence, at, "matches", 0, force));
    }
    if token.spells("nothing") && next.spells("matched matches")
        || token.spells("none")
            && (next.spells("found left remain") || sentence.get(at + 2).spells("left"))
    {
        out.push(figure(sentence, at, "matches", 0, Force::Loose));
    }
    let is_denial = |token: &Token| token.is(NEGATION | GONE);
    let tells_of_search = sentence.clause_has(at, SEARCH | HITS)
        || sentence.clause_has(at, REMAINS | OCCURS | NEGATION | GONE)
            && sentence.lead(at).iter().any(|token| patterns(token.text).is_some());
    if tells_of_search && !sentence.clause_has(at, UNREAL | CHANGE | EDIT | MENDED) {
        let governor = sentence.skip_back(at, |token| {
            token.is(DETERMINER | JOINER)
                || token.is_path()
                || token.marks(",")
                || token.spells("or either")
        });
        let word = sentence.get(governor);
        let is_place = word.spells("in across under within throughout over of")
            || word.spells("from") && sentence.back(governor, 1).is(GONE)
            || word.is(SEARCH) && !sentence.back(governor, 1).is(NEGATION);
        if token.is_path() && is_place {
            out.push(Statement { at, what: What::Searched(token.text.into()), force: Force::Firm });
        } else if token.is(TREE)
            && is_place
            && (sentence.back(at, 1).spells("whole entire")
                || sentence.back(governor, 1).spells("anywhere"))
        {
            out.push(Statement { at, what: What::Searched(".".into()), force: Force::Firm });
        }
    }

    if token.is_path() && is_scope(sentence, at, patterns) {
        out.push(Statement { at, what: What::Searched(token.text.into()), force: Force::Firm });
    }

    let known = (token.kind == Kind::Word).then(|| patterns(token.text)).flatten();
    let cue = sentence.back(lead, 1);
    let is_object = before.spells("for of") && cue.is(HITS)
        || before.marks(":=") && cue.spells("pattern query term");
    let is_bare_word = is_object
        && token.is_unknown()
        && !token.text.ends_with('s')
        && (next.is_mark() || next.is(PREPOSITION | REMAINS) || next.kind == Kind::Id);
    if !(token.is_literal() || known.is_some() || is_marker(token) || is_bare_word)
        || token.text.starts_with("receipt ")
    {
        return;
    }
    let verb = sentence.skip(at + 1, |token| {
        token.spells("is are was does do did now still marker markers comments")
            || token.is(NEGATION)
            || token.spells("longer")
    });
    let is_said_absent = before.spells("no")
        && (next.is(REMAINS | OCCURS | PREPOSITION | CONJUNCTION)
            || next.is_mark()
            || next.kind == Kind::Id
            || sentence.get(verb).is(REMAINS | OCCURS)
            || next.spells("or"))
        || before.spells("contain contains find has have mention mentions")
            && is_denial(sentence.get(sentence.skip_back(lead, |token| token.spells("longer"))))
        || before.spells("to")
            && cue.spells("reference references")
            && sentence
                .get(
                    sentence.skip_back(lead - 1, |token| token.is(REMAINS) || token.spells("more")),
                )
                .spells("no")
        || before.spells("contains mentions")
            && sentence.lead(at).first().is_some_and(|first| first.spells("nothing"))
        || before.spells("of") && cue.spells("free")
        || before.spells("of") && cue.spells("trace sign") && sentence.back(lead, 2).spells("no")
        || before.spells("neither nor") && sentence.clause_has(at, HITS | OCCURS)
        || sentence.get(verb).is(OCCURS)
            && ((at + 1..verb).any(|at| is_denial(sentence.get(at)))
                || sentence.get(verb + 1).is(GONE))
        || sentence.get(verb).is(GONE);
    let is_sought = is_object
        || before.spells("for") && sentence.lead(at).iter().any(|token| token.is(SEARCH))
        || before.is(SEARCH) && token.is_literal()
        || before.spells("or")
            && (cue.is_literal() || is_marker(cue))
            && sentence.lead(at).iter().any(|token| token.is(HITS | SEARCH) || token.spells("no"))
        || next.is(HITS | SEARCH) && !token.text.contains(' ')
        || next.marks(":") && sentence.get(at + 3).is(HITS)
        || next.spells("in") && sentence.get(at + 3).marks(":") && sentence.get(at + 5).is(HITS)
        || sentence.get(verb).is(OCCURS)
            && !sentence.get(verb + 1).marks("=")
            && sentence.tokens[verb..].iter().take(4).any(Token::is_numeric);
    // "alpha appears twice", "TODO count: 4"
    let times = [("once", 1), ("twice", 2)]
        .into_iter()
        .find(|(word, _)| sentence.get(verb).is(OCCURS) && sentence.get(verb + 1).spells(word));
    let counted = sentence
        .get(at + 3)
        .number()
        .filter(|_| next.spells("count") && sentence.get(at + 2).marks(":="));
    if let Some(value) = counted.or(times.map(|(_, times)| times)).filter(|_| known.is_some()) {
        let is_placed = sentence.get(verb + 2).spells("in on per");
        out.push(figure(
            sentence,
            at,
            "matches",
            value,
            if is_placed { Force::IfSo } else { Force::Firm },
        ));
    }
    // "3 TODOs remain"
    let is_a_run_s =
        next.marks("=") || token.is(PASS | FAIL | ERROR | SKIP) && sentence.has(TESTS | PASS);
    let number = before
        .number()
        .filter(|_| known.is_some() && !is_a_run_s && !next.is(HITS) && next.metrics.is_empty());
    if let Some(value) = number {
        let is_present = value == 0
            || sentence.tokens[at..sentence.clause(at).end].iter().any(|token| {
                token.is(REMAINS | OCCURS) && !token.spells("comments marker markers")
            })
            || sentence.lead(at).iter().any(|token| token.is(OCCURS));
        out.push(figure(
            sentence,
            lead,
            "matches",
            value,
            if is_present { Force::Firm } else { Force::IfSo },
        ));
    } else if is_said_absent {
        out.push(figure(
            sentence,
            at,
            "matches",
            0,
            if known.is_some() { Force::Firm } else { Force::Loose },
        ));
    }
    let text = known.unwrap_or(if is_marker(token) {
        token.text.trim_end_matches('s')
    } else {
        token.text
    });
    let is_real = !sentence.lead(at).iter().any(|token| {
        token.is(UNREAL)
            || token.is(NEGATION) && sentence.clause_has(at, SEARCH) && !token.spells("no zero")
    });
    let is_command = token.is_literal()
        && text
            .split_once(' ')
            .is_some_and(|(program, _)| ["grep", "rg", "git"].contains(&program));
    let force = match () {
        () if !is_real || is_command => Force::IfSo,
        () if is_sought => Force::Firm,
        () if is_said_absent => Force::Loose,
        () => Force::IfSo,
    };
    out.push(Statement { at, what: What::Pattern(text.into()), force });
}
