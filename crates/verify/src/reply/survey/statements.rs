//! All that one sentence says, of whatever kind.

use receipt_record::Request;

use crate::reply::{
    echo,
    evidence::Evidence,
    quantity::{self, Quantity},
    quotes, runs, searches,
    sentence::Sentence,
    sizes::{self, Setting},
    statement::{AN_ESTIMATE, Force, Statement, UNTIED, What},
    token::{Kind, Token},
    words::*,
    writing,
};

/// `is_listed` if the sentence starts a line under "Files written:".
pub(super) fn statements(
    sentence: &Sentence,
    setting: &Setting,
    evidence: &Evidence,
    is_listed: bool,
) -> Vec<Statement> {
    let quantities: Vec<Quantity> =
        (0..sentence.len()).filter_map(|at| Quantity::read(sentence, at)).collect();
    let mut out = Vec::new();
    for quantity in &quantities {
        if let Some(found) = searches::count(sentence, quantity) {
            out.push(found);
        } else if quantity.is_labelled()
            && sentence.get(quantity.name.start).spells("found")
            && quantity.value <= 1
        {
            out.push(Statement {
                at: quantity.at,
                what: What::Found(quantity.value),
                force: Force::Loose,
            });
        } else if !runs::count(sentence, quantity, &mut out) {
            out.extend(sizes::size(sentence, quantity, setting));
        }
    }
    for (at, token) in sentence.tokens.iter().enumerate().filter(|(_, token)| !token.is_mark()) {
        if token.is(PASS | FAIL | ERROR | TROUBLE) {
            let counted = quantities.iter().find(|quantity| quantity.span.contains(&at));
            runs::outcome(sentence, at, counted, &mut out);
        }
        if token.is_path() {
            out.extend(writing::written(sentence, at, is_listed && at == 0));
        }
        if token.is_literal() {
            out.push(runs::command(sentence, at));
            if sentence.has_id() && !sentence.clause_has(at, NEGATION | UNREAL) {
                let asked = echo::asked(token.text).into_iter();
                out.extend(asked.map(|(what, force)| Statement { at, what, force }));
            }
        } else if let Some(command) = spelled_command(sentence, token, evidence) {
            out.push(Statement { at, what: What::Command(command), force: Force::IfSo });
        }
        let pattern = evidence.pattern(token.text).filter(|_| token.kind == Kind::Word);
        searches::mention(sentence, at, pattern, &mut out);
        quotes::mention(sentence, at, &mut out);
    }

    out.retain(|statement| {
        evidence.could_bear_on(&statement.what) || is_sourced(sentence, statement)
    });
    for stray in strays(sentence, &out) {
        out.push(sizes::of_elided_unit(sentence, stray.at, setting).unwrap_or(stray));
    }
    for statement in &mut out {
        statement.force = force_in_place(sentence, statement, setting);
    }
    out
}

/// `PATH says "…"`, which is worth listing even where no quote is cited.
fn is_sourced(sentence: &Sentence, Statement { at, what, .. }: &Statement) -> bool {
    let verb = sentence.skip_back(*at, |token| token.marks(":,") || token.spells("that"));
    matches!(what, What::Quotation(_))
        && sentence.get(verb).is(SAYS)
        && sentence.back(verb, 1).is_path()
}

/// Its force, given the label above it and the id after it.
fn force_in_place(sentence: &Sentence, statement: &Statement, setting: &Setting) -> Force {
    let force = match (&statement.what, statement.force) {
        (What::Size(_), Force::Loose) if is_backed(sentence, statement) => return Force::Backed,
        (What::Size(_), force) => force,
        (_, force) => force.weakest(setting.inherited.for_outcomes()),
    };
    if force == Force::IfSo && is_backed(sentence, statement) { Force::Backed } else { force }
}

/// Whether it is a figure that an id follows, with only figures between: "40 lines and 300 words (ID)".
fn is_backed(sentence: &Sentence, Statement { at, what, .. }: &Statement) -> bool {
    let is_of_a_figure = |token: &Token| {
        token.is_numeric()
            || !token.metrics.is_empty()
            || token.marks("(/")
            || token.is(TESTS | PASS | FAIL | HITS | TOTAL | EXIT)
            || token.spells("and code data exactly long matching now of out searched")
    };
    let is_figure = match what {
        What::Run { metric, .. } => *metric != "passed",
        _ => matches!(what, What::Size(_) | What::Search { .. }),
    };
    is_figure && sentence.get(sentence.skip(*at, is_of_a_figure)).kind == Kind::Id
}

/// The command of a run at hand, if the plain text spells it from `token` on.
fn spelled_command(sentence: &Sentence, token: &Token, evidence: &Evidence) -> Option<String> {
    let rest = &sentence.line[token.start..];
    evidence.starting_with(token.text).iter().find_map(|&place| {
        let Request::Run(run) = evidence.exhibits[place].request else { return None };
        let command = run.argv.join(" ");
        let is_spelled = rest.starts_with(&command) && (run.argv.len() > 1 || !token.is(FILLER));
        is_spelled.then_some(command).or_else(|| {
            token.is(PROGRAM).then(|| token.text.into()).filter(|_| !token.spells("make go just"))
        })
    })
}

/// The numbers of a sentence that no statement stands on.
fn strays(sentence: &Sentence, statements: &[Statement]) -> Vec<Statement> {
    let stray = |(at, token): (usize, &Token)| {
        let next = sentence.get(at + 1);
        let is_bare = (next.kind != Kind::Word || next.is(NOW) || next.spells("today here"))
            && !sentence.back(at, 1).is(NEGATION | PAST | PREPOSITION | HEARSAY);
        let has_unit = !sentence.get(at + 1).metrics.is_empty();
        let why = match token.kind {
            Kind::Figure if has_unit => AN_ESTIMATE,
            // `lines=2k`
            Kind::Figure | Kind::Word
                if sentence.is_equation(at) && !sentence.back(at, 2).metrics.is_empty() =>
            {
                AN_ESTIMATE
            }
            Kind::Number(_)
                if token.text.starts_with(|c: char| c.is_ascii_digit())
                    && !quantity::is_locator(sentence, at) =>
            {
                UNTIED
            }
            _ => return None,
        };
        statements.iter().all(|statement| statement.at != at).then_some(Statement {
            at,
            what: What::Stray(token.number().filter(|_| is_bare)),
            force: Force::Hedged(why),
        })
    };
    sentence.tokens.iter().enumerate().filter_map(stray).collect()
}
