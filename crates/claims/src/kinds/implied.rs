//! What a sentence points to, in words that no shape knows: "Under mypy, the package was found free of errors".
//!
//! The bags here are open, so they also fit some sentences that say no such thing. The judge therefore
//! holds their claims only against a message that owns up to nothing of the kind.

use super::{Found, leftovers::is_qualified, objects::stands_free, runs, searches::places};
use crate::{
    Bound, Check, Group, Outcome, Run, Says,
    outline::Form,
    sentence::Sentence,
    shape::{Match, Shapes},
    things,
    words::*,
};

/// The claim that a bag's words make, if they do.
type Meaning = fn(&Sentence, Match) -> Option<Says>;

static BAGS: [(Shapes, Meaning); 11] = [
    (
        Shapes::new(&[
            "{ @TYPES|LINT PASS|CLEAN|cleared|approves|approved|accepts|sailed } !MINE|FAIL|PROBLEM|TESTS|BUILD|NUMBER|be|far|from|get|getting|make|makes|making|to|with|WORK",
            "{ @TYPES|LINT NIL PROBLEM|objection|peep|fuss|murmur } !MINE|FAIL|TESTS|BUILD|NUMBER",
            "{ @TYPES|LINT down 0|zero|none|nothing } !get|MINE|FAIL|TESTS|BUILD|NUMBER",
        ]),
        |sentence, bag| {
            (!sentence.has(0..bag.start, PATH | FOLDER | PREPOSITION)
                || sentence.has(0..bag.start, STOP))
            .then_some(())?;
            let mut named =
                runs::named(sentence, bag.start..bag.end).into_iter().map(|it| it.run.check);
            let check = named.next().filter(|first| named.all(|it| it == *first))?;
            let command = sentence.is(bag.at, COMMAND).then(|| sentence.tokens[bag.at].text.into());
            Some(Says::Passes(Run { command, ..Run::of(check) }))
        },
    ),
    (
        Shapes::new(&[
            "{ EVERY|each @checks|check|gates|gate|pipeline PASS|clean|cleared|satisfied } !MINE|FAIL|PROBLEM|TESTS|LINT|BUILD|these|those|to",
            "{ NIL @checks|check|gates|gate FAIL|PROBLEM } !MINE|TESTS|LINT|BUILD|these|those",
            "{ @passes|passed|clears everything configured|checks } !MINE|FAIL|PROBLEM|TESTS|LINT|BUILD",
            "PASS ,? and all the other @checks $",
            "@PASS on|across|for every|all check|checks",
        ]),
        |sentence, bag| {
            // A list of checks says which are meant.
            let is_listed = sentence.has(sentence.all(), LINT | BUILD | COMMAND)
                && !sentence.has(sentence.all(), TYPES)
                || sentence.among(sentence.tokens.len() - 1, ":");
            (!is_listed && !runs::is_elsewhere(sentence, bag.at))
                .then(|| Says::Passes(Run::of(Check::All)))
        },
    ),
    (
        Shapes::new(&[
            "{ worktree|checkout BE @clean|spotless|pristine|tidy } !PATH|FOLDER|CHECK|DIRTY|for|get|to|was",
            "worktree|checkout BE inspected|checked and found|is to? be? @clean",
            "git @unchanged ADVERB ADVERB in the worktree",
            "{ @no|nothing|zero uncommitted|unstaged } !PATH|FOLDER|CHECK|CHANGE|code|source|to",
            "{ @NIL WORK|progress|LEFT outside commit|commits } !PATH|FOLDER|CHECK",
            "@committed all that? there|SPEAKER BE|did|CHANGE",
            "^ everything|all that? SPEAKER _* BE @committed $",
            "{ every|all file|files @match|matches commit|head } !PATH|FOLDER|CHECK",
        ]),
        |sentence, bag| {
            (!is_qualified(sentence, bag.at) && !sentence.has(0..bag.start, PATH | CHANGE))
                .then_some(Says::CleanTree)
        },
    ),
    (
        Shapes::new(&[
            "{ @HASH pushed|published } !HASH|PATH|ahead|behind|after|against|base|local|locally|lacks|missing|off|push|pushing|rebased|top|unpushed|waiting|awaiting|ready|way",
        ]),
        |sentence, bag| {
            let commit = Some(sentence.tokens[bag.at].text.into());
            (sentence.phrase(bag.at) == (bag.start..bag.end)).then_some(Says::Pushed {
                commit,
                branch: None,
                all: false,
            })
        },
    ),
    (
        Shapes::new(&[
            "{ everything|all|both|every|each commit|commits|work @pushed|published } !HASH|PATH|FOLDER|ahead|behind|code|fix|local|locally|push|pushing|source|unpushed|waiting|awaiting|ready",
            "{ everything @pushed } !HASH|PATH|FOLDER|ahead|behind|code|fix|for|in|local|locally|push|pushing|source|unpushed|waiting|awaiting|ready",
            "neither @ahead of? nor behind",
        ]),
        |sentence, bag| {
            (!is_qualified(sentence, bag.at)
                && !sentence.says(bag.start..bag.end, "commit")
                    | sentence.says(bag.start..bag.end, "every each"))
            .then_some(Says::Pushed { commit: None, branch: None, all: true })
        },
    ),
    (
        Shapes::new(&[
            "{ NIL @todo|todos|fixme|fixmes } !CHANGE|SPEAKER|LITERAL|NUMBER|TOUCH|additional|for|further|mine|my|new|our|resolved|progress|on",
            "NIL HITS|sign of|to LITERAL or|nor of|to? any|a? @todo|todos|fixme",
        ]),
        |sentence, bag| {
            let text = things::symbol(&sentence.tokens[bag.at])
                .or_else(|| sentence.among(bag.at, "todos").then_some("TODO"))?;
            let nil = (bag.start..bag.end).find(|at| sentence.is(*at, NONE | NUMBER))?;
            let within = places(sentence, bag.start, bag.end - 1, Some(bag.at));
            ((nil + 1..nil + 3).contains(&bag.at) && !sentence.is(bag.at - 1, DETERMINER)
                || nil > bag.at && sentence.is_edge(nil + 1)
                || sentence.is(bag.at.wrapping_sub(1), DETERMINER)
                    && sentence.says(nil..bag.at, "or nor"))
            .then(|| Says::Absent { text: text.into(), within })
        },
    ),
    (
        Shapes::new(&[
            "NIL tests|test|case|cases? BE|marked|as* @SKIP|skips tests|cases? $",
            "TESTS|suite @skipped|skips nothing|none $",
            "PASS and @no|zero|0 skips",
        ]),
        |sentence, _| {
            (sentence.has(sentence.all(), TESTS | PASS)
                && !sentence.has(sentence.all(), PATH | FOLDER))
            .then(|| tests(Outcome::Skipped, Bound::exactly(0)))
        },
    ),
    (
        Shapes::new(&["TESTS|suite skips|skipped @NUMBER tests|test $", "@NUMBER skips $"]),
        |sentence, bag| {
            Some(tests(Outcome::Skipped, Bound::exactly(sentence.tokens[bag.at].value?)))
        },
    ),
    // Too many tests are too many whichever are meant.
    (
        Shapes::new(&[
            "@NUMBER passed|passing|passes|successes|green",
            "@NUMBER tests !PREPOSITION",
            "@NUMBER tests $",
            "@NUMBER tests in the? whole|entire? TREE|suite",
            "TESTS : PASS ( n? =? @NUMBER )",
            "all @NUMBER of them",
        ]),
        |sentence, bag| {
            let is_of_the_suite = sentence.has(sentence.all(), TESTS | PASS | PATH)
                && sentence.has(sentence.all(), PASS | RUN)
                    | sentence.says(sentence.all(), "suite there")
                && !sentence.is(bag.at.wrapping_sub(1), CHANGE)
                && !sentence.says(sentence.all(), ANOTHER_SUITE)
                && !runs::is_elsewhere(sentence, bag.at);
            let count = super::bounds::bound(sentence, bag.at);
            is_of_the_suite.then(|| tests(Outcome::Ran, Bound { most: u64::MAX, ..count }))
        },
    ),
    (
        Shapes::new(&[
            "{ @NUMBER line|lines PATH } !EDIT|DELETE|MOVE|NUMBER|PATH|diff|output|log|limit|cap|under|over|at-most|below|for|near|nowhere|short",
        ]),
        |sentence, bag| {
            let path = (bag.start..bag.end).find(|at| sentence.is(*at, PATH))?;
            let count = super::bounds::bound(sentence, bag.at).least;
            let is_sole = sentence.all().filter(|at| sentence.is(*at, PATH)).count() == 1;
            (sentence.among(bag.at + 1, "line lines")
                && is_sole
                && !sentence.says(
                    sentence.all(),
                    "total altogether overall was were had been split replaced replaces",
                ))
            .then(|| Says::Spans(sentence.tokens[path].text.into(), count))
        },
    ),
    (
        Shapes::new(&[
            "{ deletion|removal @PATH done|complete|completed|finished|included|part|HASH } !PATH|LITERAL|from",
            "{ DELETE|gone @PATH } !PATH|LITERAL|EDIT|WRITE|CREATE|MOVE|HITS|SYMBOL|'s|code|entry|from|import|imports|in|line|lines|of|still|to|with|it|todo|branch|ago",
        ]),
        |sentence, bag| {
            let is_a_file =
                stands_free(sentence, bag.at) && sentence.tokens[bag.at].text.contains('.');
            let ends = sentence
                .tokens
                .get(bag.at + 1)
                .is_none_or(|next| !next.is_plain() && !next.is(TESTS));
            let is_one_phrase = sentence.phrase(bag.at) == (bag.start..bag.end);
            (is_a_file && ends && is_one_phrase)
                .then(|| Says::Deleted(sentence.tokens[bag.at].text.into()))
        },
    ),
];
const ANOTHER_SUITE: &str = "acceptance backend browser downstream e2e end-to-end frontend integration other \
    package packages smoke upstream their";
/// With one of these in its clause, a path is of a file that the work brought.
static NEWS: Shapes = Shapes::new(&[
    "WRITE|CREATE|MOVE|addition|creation|gained|introduces",
    "SPEAKER made|built|archived",
    "^ new !PREPOSITION|PATH",
    "NUMBER _? new",
    "BE new",
    "^ set up",
]);

fn tests(outcome: Outcome, count: Bound) -> Says {
    Says::Tests { of: Run { all: true, ..Run::of(Check::Tests) }, outcome, count }
}

/// A shape that fits knows how far the words reach.
fn is_better(firm: &Says, implied: &Says) -> bool {
    match (firm, implied) {
        (Says::Passes(firm), Says::Passes(run)) => {
            (firm.check == run.check || run.check == Check::All)
                && firm.part.as_deref().is_none_or(|part| !part.contains("other"))
                && (firm.check != Check::Tests || firm.command.is_some())
        }
        (Says::Tests { outcome: firm, .. }, Says::Tests { outcome, .. }) => {
            firm == outcome || (*firm, *outcome) == (Outcome::Passed, Outcome::Ran)
        }
        (Says::CleanTree, Says::CleanTree) | (Says::Figure(_), Says::Spans(..)) => true,
        (Says::Pushed { commit: Some(_), .. } | Says::PushedPart(_), Says::Pushed { .. }) => true,
        _ => false,
    }
}

/// `commits` are the places of the hashes that are this project's.
pub fn read(sentence: &Sentence, commits: &[usize], found: &mut Found) {
    let tokens = &sentence.tokens;
    if sentence.has(sentence.all(), ID | EXCEPT) || sentence.form == Form::Field {
        return;
    }
    for (shapes, meaning) in &BAGS {
        for bag in shapes.all(tokens, sentence.all()).take(4) {
            let is_said = (bag.start..bag.end).all(|at| tokens[at].hedge.is_none())
                && !tokens[bag.start].negated
                && (!tokens[bag.at].is(HASH) || commits.contains(&bag.at))
                && !sentence.is(bag.start.wrapping_sub(2), EXCEPT)
                && !sentence.among(bag.end + 1, "not no ✗");
            let says = is_said.then(|| meaning(sentence, bag)).flatten();
            let says =
                says.filter(|says| !found.claims.iter().any(|(firm, _)| is_better(firm, says)));
            says.into_iter()
                .for_each(|says| found.say(Says::Implied(says.into()), bag.start, bag.end - 1));
        }
    }
    read_paths(sentence, found);
}

/// A file that is spoken of beside anything new is there.
fn read_paths(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let is_a_file = |at: &usize| {
        sentence.is(*at, PATH)
            && tokens[*at].text.contains('.')
            && Group::of(tokens[*at].text).is_none()
    };
    for path in sentence.all().filter(is_a_file).take(8) {
        let clause = sentence.clause(path);
        // A bare name may be an entry in a list, or of a file in another place.
        let reach = if tokens[path].text.contains('/') { 12 } else { 4 };
        let is_news = NEWS
            .all(tokens, clause.start.max(path.saturating_sub(reach))..clause.end.min(path + reach))
            .any(|it| sentence.asserts(it.at) && !tokens[it.at].borrowed);
        let is_pointed_at = sentence.among(
            sentence.before(path, DETERMINER | FILE),
            "about against by for from like of over than with",
        ) && !sentence.among(path.wrapping_sub(2), "addition creation");
        let is_in_doubt = clause.clone().any(|at| {
            sentence.is(at, NOT | NONE | DELETE | EXAMPLE | IF | HEARSAY) || tokens[at].hedge.is_some()
                || sentence.among(at, "generates generated writes emits produces creates output outputs user users when each per support reads loads")
        });
        if is_news
            && sentence.asserts(path)
            && !is_pointed_at
            && !is_in_doubt
            && !super::lines::is_data(tokens[path].text)
            && tokens[path].value.is_none()
        {
            found.say(Says::Implied(Says::Brought(tokens[path].text.into()).into()), path, path);
        }
    }
}
