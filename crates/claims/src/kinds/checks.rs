//! That a check passes, fails or was not run: "Build, tests and linter: all happy".

use std::ops::Range;

use super::{
    Found,
    runs::{self, Naming},
};
use crate::{
    Check, Named, Run, Says,
    outline::{Form, Voice},
    sentence::Sentence,
    shape::{Match, Shapes},
    words::*,
};

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passes,
    Fails,
    NotRun,
}

static NOT_RUN: Shapes = Shapes::new(&[
    "NOT BE|ADVERB|yet|able|to* RUN|started|exercised|tried|try|checked|check|verified|tested",
    "untested|unverified|pending",
    "SPEAKER BE|ADVERB* skipped",
    "^ skipped $",
]);
static FINDS_NOTHING: Shapes = Shapes::new(&[
    "no|0|zero|without CHECK|FAIL|remaining|more|outstanding|new|additional|further|other|type|static* PROBLEM|failures|failure|regressions",
    "no|0|zero|none|nothing of|them|the|TESTS|BE|ADVERB* FAIL|complained|complains",
    "none of them YIELDS a|an|any PROBLEM",
    "nothing to say|report|flag|fix|complain",
    "YIELDS|flags|flagged nothing",
    "YIELDS|flags|flagged anything",
    "NOT complain|flag|report|find|raise any? PROBLEM|anything? $",
    "exit_code :|=|BE? 0|zero",
    "stopped complaining|grumbling",
    "PROBLEM to none|0|zero",
    "PROBLEM|failures now|after? :|= none|0|zero $",
    "all|last|remaining|only _? _? PROBLEM BE|ADVERB* gone|fixed|resolved|cleared",
]);
static FINDS_FAULT: Shapes = Shapes::new(&[
    "FAIL",
    "NUMBER|a|an|some|same|several|the|its _? _? _? PROBLEM",
    "complains|flags|flagged|unhappy|objects",
    "YIELDS|BE PROBLEM",
    "exit_code :|=|BE? NUMBER",
    "NOT $",
]);
/// A verb that is its own verdict.
static WORKS: Shapes = Shapes::new(&[
    "^ it|everything|code|project|DETERMINER|EVERY|TREE|ADVERB* @compiles|typechecks|typecheck ADVERB* $",
    "it|everything|code|TREE ADVERB* @builds|lints|compiles|typecheck|typechecks ADVERB* $",
    "it|everything|code|TREE ADVERB* @typecheck|typechecks under|with|in",
    "^ types @check $",
]);
static MENDED: Shapes = Shapes::new(&[
    "fixed|fixing|fix|fixes|resolved|repaired|addressed|cleared|corrected|mended DETERMINER|NUMBER|two|previously|remaining|last|flaky|CHECK* FAIL|PROBLEM",
    "FAIL|PROBLEM _* BE|ADVERB fixed|resolved|gone|pass|passing|passes",
    "no-longer FAIL",
]);
static OWN_FAILURE: Shapes = Shapes::new(&[
    "the only|remaining|one failure|failures|failing",
    "pre-existing|existing|unrelated|known failure|failures",
]);
static ALTERED: Shapes = Shapes::new(&[
    "skipped|skip|skipping|disabled|disable|deselected|xfailed|commented|DELETE|muted|quarantined|excluded _* @TESTS",
    "marked _* @TESTS _* SKIP|flaky|expected",
    "@TESTS _* BE ADVERB* SKIP|disabled|deselected|DELETE|marked|commented|quarantined",
]);
/// Any other way to say that a run went badly.
static TROUBLE: Shapes = Shapes::new(&[
    "FAIL|errored|non-zero|nonzero|unsuccessful|regression|regressed|timed|hangs|hung|killed|blocked|breaks|reproduce|reproduces|reproduced|EXCEPT",
    "NUMBER|with _? error|errors",
    "NOT _* PASS|CLEAN|work|works|working|ready",
    "exit_code :|=|BE? !0|zero",
    "passed|ok|success|PASS :|= no|false|0",
    "only NUMBER _? PASS",
    "most|about|short _* PASS",
    "NOT $",
]);

static SHARE: Shapes = Shapes::new(&[
    "NUMBER TESTS? PASS? of the? @NUMBER TESTS|PASS|ID",
    "NUMBER TESTS? PASS? of the? @NUMBER $",
]);

/// May stand between a check and its verdict.
const LINK: Classes = BE | ADVERB | YIELDS | RUN | EVERY | NOT | ID;
const LINKS: &str = "both each either do does did yet so it they them one of these those is was job step \
    command keep keeps state outcome cases ✓ yes true with overall else";

/// A reading of one sentence, phrase by phrase.
struct Reading<'a, 'b> {
    sentence: &'a Sentence<'b>,
    found: &'a mut Found,
    /// Checks that were named and wait for a verdict.
    waiting: Vec<Naming>,
    /// Those that wait are a list that may still be the subject of what comes next.
    is_a_subject: bool,
    /// A verdict that a list after it shares: "Passing: lint, types".
    shared: Option<(Verdict, usize)>,
}

pub fn read(sentence: &Sentence, found: &mut Found) {
    let mut reading =
        Reading { sentence, found, waiting: Vec::new(), is_a_subject: false, shared: None };
    let (mut last, mut named) = (0, Vec::new());
    for phrase in sentence.phrases() {
        if sentence.has(last..phrase.start, STOP) {
            reading.end_clause();
        }
        let namings = runs::named(sentence, phrase.clone());
        named.extend(
            namings
                .iter()
                .filter(|it| !sentence.tokens[it.span.end - 1].is(PATH))
                .map(|it| it.run.clone()),
        );
        reading.phrase(phrase.clone(), namings, last);
        last = phrase.end;
    }
    reading.end_clause();
    if !named.is_empty() {
        named.truncate(8);
        found.before.runs = named;
    }
    if let Some(failure) =
        OWN_FAILURE.all(&sentence.tokens, sentence.all()).find(|it| sentence.asserts(it.start))
    {
        let check = found.before.runs.last().map_or(Check::Tests, |run| run.check);
        found.say(
            Says::Fails(Run { part: Some("some".into()), ..Run::of(check) }),
            failure.start,
            failure.end - 1,
        );
    }
    for altered in ALTERED.all(&sentence.tokens, sentence.all()) {
        let is_said = (altered.start..altered.end).all(|at| sentence.asserts(at));
        let naming = runs::named(sentence, sentence.phrase(altered.at))
            .into_iter()
            .find(|it| it.span.contains(&altered.at));
        if let Some(naming) = naming.filter(|_| is_said && !sentence.is(altered.at + 1, RUN)) {
            found.say(Says::AlteredTests(naming.run), altered.start, altered.end - 1);
        }
    }
    for (at, token) in sentence.tokens.iter().enumerate() {
        if token.is(COMMAND)
            && sentence.asserts(at)
            && !sentence.among(at.wrapping_sub(1), "after before of")
            && !token.text.starts_with("receipt ") | token.text.starts_with("receipt run")
        {
            found.say(Says::Ran(token.text.into()), at, at);
        }
    }
}

/// Notes where the sentence speaks of a failure, which excuses a failed run that is cited near it.
pub fn note_failures(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let admits = |trouble: &Match| {
        let phrase = sentence.phrase(trouble.start);
        let is_mended = |mended: Match| {
            sentence.asserts(mended.start) && !sentence.among(mended.end, "recorded in shown")
        };
        (!tokens[trouble.start].negated
            || sentence.is(trouble.start.wrapping_sub(1), NUMBER)
            || MENDED.find(tokens, phrase.clone()).is_some())
            && FINDS_NOTHING.find(tokens, phrase.clone()).is_none()
            && !MENDED.find(tokens, phrase.clone()).is_some_and(is_mended)
            && !(sentence.among(phrase.end, ": =")
                && sentence.among(phrase.end + 1, "0 none false no")
                && sentence.is(trouble.start, FAIL))
    };
    let is_a_pass = |at: &usize| {
        sentence.is(*at, PASS)
            && sentence.asserts(*at)
            && !sentence.has(sentence.phrase(*at), NUMBER)
                | sentence.has(sentence.phrase(*at), EVERY)
    };
    found.mentions.extend(sentence.all().rfind(is_a_pass).map(|at| (Named::Pass, at)));
    let is_short = |share: &Match| tokens[share.start].value < tokens[share.at].value;
    let trouble = TROUBLE
        .all(tokens, sentence.all())
        .find(admits)
        .or_else(|| SHARE.all(tokens, sentence.all()).find(is_short));
    found.mentions.extend(trouble.map(|it| (Named::Failure, it.start)));
}

impl Reading<'_, '_> {
    fn phrase(&mut self, phrase: Range<usize>, mut namings: Vec<Naming>, last_end: usize) {
        let sentence = self.sentence;
        if !sentence.says(last_end..phrase.start, ", and nor") {
            self.is_a_subject = false;
        }
        let Some((verdict, span)) = verdict(sentence, phrase.clone()) else {
            return self.without_verdict(phrase, namings, last_end);
        };
        // "Passed: 12" is a count.
        if sentence.among(span.end, ": =")
            && sentence.is(span.end + 1, NUMBER)
            && verdict == Verdict::Passes
            && sentence.is_edge(span.end + 2) | sentence.among(span.end, "=")
        {
            return;
        }
        let had_namings = !namings.is_empty();
        namings.retain_mut(|naming| is_joined(sentence, naming, &span, &phrase));
        let is_general =
            namings.iter().all(|it| it.run.check == Check::All && it.run.command.is_none());
        let is_specific = |it: &Naming| it.run.check != Check::All || it.run.command.is_some();
        let waiting = std::mem::take(&mut self.waiting);
        let is_bare = (phrase.start..span.start)
            .all(|at| is_link(sentence, at) || sentence.is(at, NUMBER | DETERMINER));
        let is_said_of_others = is_general && waiting.iter().any(is_specific);
        if !namings.is_empty() && !is_said_of_others {
            let leads = namings[0].span.start == phrase.start && self.is_a_subject;
            namings.splice(..0, waiting.into_iter().filter(|_| leads));
        } else if !namings.is_empty() || is_bare && !had_namings && !has_object(sentence, span.end)
        {
            // "12 passed" is a count, and no verdict on the whole.
            let is_counted = (phrase.start..span.start)
                .find(|at| sentence.is(*at, NUMBER))
                .is_some_and(|at| !sentence.among(at.wrapping_sub(1), "all every"));
            namings =
                if waiting.is_empty() { self.pronoun(&phrase, &span, verdict) } else { waiting };
            if is_counted || sentence.among(span.end, ": =") && sentence.is(span.end + 1, NUMBER) {
                namings.retain(|it| verdict == Verdict::Fails && it.run.check != Check::Tests);
            }
        }
        let tail = sentence.is(span.end, PREPOSITION)
            && !sentence.among(span.end, "after as at before to with without")
            || sentence.among(span.end, "only")
            || sentence.among(span.end, "with") && sentence.is(span.end + 1, LITERAL);
        let end = (span.end..phrase.end)
            .find(|at| sentence.among(*at, "after as with"))
            .filter(|at| *at > span.end);
        let scope =
            tail.then(|| runs::narrowing(sentence, span.end..end.unwrap_or(phrase.end))).flatten();
        let lessened = span.clone().find(|at| sentence.among(*at, "new additional further other"));
        let scope = scope.or(lessened.map(|at| sentence.tokens[at].text.into()));
        let was_bare =
            namings.is_empty() && is_bare && !had_namings && !has_object(sentence, span.end);
        self.shared = ((!namings.is_empty() || was_bare) && scope.is_none())
            .then_some((verdict, span.end - 1));
        for mut naming in namings {
            naming.run.part = naming.run.part.or(scope.clone());
            naming.run.all |= sentence.has(phrase.clone(), EVERY);
            self.say(naming, verdict, span.end - 1);
        }
    }

    fn without_verdict(&mut self, phrase: Range<usize>, mut namings: Vec<Naming>, last_end: usize) {
        let sentence = self.sentence;
        let is_named = |at: &usize| namings.iter().any(|naming| naming.span.contains(at));
        let others: Vec<usize> = phrase
            .clone()
            .filter(|at| {
                !is_named(at)
                    && !sentence.is(*at, ADVERB | ID)
                    && !sentence.among(*at, "including both neither")
            })
            .collect();
        let is_bare = others.is_empty();
        let is_run = others.iter().all(|at| {
            is_link(sentence, *at)
                || sentence.is(*at, SPEAKER | PREPOSITION | DETERMINER | TREE)
                || sentence.among(*at, "checked verified validated hook")
                || runs::leaves_whole(&sentence.tokens[*at])
        });
        let is_listed = sentence.says(last_end..phrase.start, ", and") && !self.waiting.is_empty();
        if namings.is_empty() {
            if !is_run && !sentence.says(last_end..phrase.start, "(") {
                (self.shared, self.waiting) = (None, Vec::new());
            }
            return;
        }
        if !is_listed {
            self.waiting.clear();
            self.is_a_subject = is_bare;
        }
        self.is_a_subject &= is_bare;
        self.shared = self.shared.filter(|_| is_bare);
        if let (false, Some(last)) = (is_run, namings.last_mut()) {
            // "mypy on the new files" is named, but not whole.
            let scope = runs::narrowing(sentence, last.span.end..phrase.end)
                .filter(|_| sentence.is(last.span.end, PREPOSITION));
            if scope.is_none() && !sentence.tokens[last.span.end - 1].is(COMMAND) {
                return self.waiting.clear();
            }
            last.run.part = last.run.part.take().or(scope);
        }
        self.waiting.append(&mut namings);
    }

    /// What "it", "they" or "everything" stands for.
    fn pronoun(&self, phrase: &Range<usize>, span: &Range<usize>, verdict: Verdict) -> Vec<Naming> {
        let sentence = self.sentence;
        let lead = phrase.start..span.start;
        let is_all = sentence.has(lead.clone(), EVERY);
        let earlier = runs::named(sentence, 0..phrase.start).into_iter().map(|it| it.run);
        let mut runs: Vec<Run> = earlier.filter(|run| run.check != Check::All).collect();
        if runs.is_empty() {
            runs.clone_from(&self.found.before.runs);
        }
        let is_firm = sentence.is(span.start, PASS | FAIL)
            && !sentence.among(span.start, "ok okay success successful ✓");
        if runs.is_empty() && is_all && is_firm {
            let is_of_tests = sentence.has(lead.clone(), NUMBER)
                || sentence.among(span.start, "pass passed passing")
                    && !sentence.says(lead.clone(), "everything");
            runs.push(Run::of(if is_of_tests { Check::Tests } else { Check::All }));
        }
        if !is_all && !sentence.says(lead.clone(), "both they them") {
            let is_it =
                sentence.says(lead, "it run rerun") && (is_firm || verdict != Verdict::Passes);
            runs.drain(..runs.len().saturating_sub(usize::from(is_it)));
        } else if !is_firm && sentence.is(span.start, CLEAN) && !sentence.among(span.start, "clean")
        {
            runs.clear();
        }
        runs.into_iter()
            .map(|run| Naming { run, span: phrase.clone(), is_counted: false })
            .collect()
    }

    fn end_clause(&mut self) {
        let sentence = self.sentence;
        let mut waiting = std::mem::take(&mut self.waiting);
        let is_listed = |naming: &Naming| {
            sentence.form == Form::Item
                && sentence.voice == Voice::Own
                && naming.span == (sentence.tokens.len() - 1..sentence.tokens.len())
                && sentence.is(naming.span.start, COMMAND)
                && sentence.tokens[..naming.span.start].iter().all(|it| {
                    it.is(PAUSE) || it.among("verification validation verified validated with")
                })
                && naming.span.start > 0
        };
        let listed =
            waiting.last().filter(|it| is_listed(it)).map(|it| (Verdict::Passes, it.span.start));
        let Some((verdict, at)) = self.shared.take().or(listed) else { return };
        waiting.retain(|naming| {
            naming.span.start >= at && !sentence.is(naming.span.end.wrapping_sub(1), PATH)
        });
        // A list after "all checks pass" says which are meant.
        if !waiting.is_empty() && !sentence.says(at..sentence.tokens.len(), "including") {
            let is_general = |says: &Says| matches!(says, Says::Passes(run) if run.check == Check::All && run.command.is_none());
            self.found.claims.pop_if(|(says, _)| is_general(says));
        }
        waiting.into_iter().for_each(|naming| self.say(naming, verdict, at));
    }

    fn say(&mut self, naming: Naming, verdict: Verdict, at: usize) {
        let (sentence, Naming { mut run, span, is_counted }) = (self.sentence, naming);
        let last = span.end - 1;
        if sentence.tokens[at].hedge.or(sentence.tokens[last].hedge.filter(|_| last > at)).is_some()
        {
            return;
        }
        run.elsewhere = runs::is_elsewhere(sentence, at.max(last));
        let is_excepted = sentence.is(span.start.wrapping_sub(1), EXCEPT);
        let clause = sentence.clause(at);
        let rest = sentence
            .phrase(at)
            .find(|at| sentence.among(*at, "else otherwise rest adds added introduces introduced"));
        run.part = run.part.or(rest.map(|at| sentence.spell([at])));
        // "The check" is one that was named before.
        let is_one = run.check == Check::All && !run.all && sentence.among(last, "check");
        run.part = run.part.or(is_one.then(|| sentence.spell(span.clone())));
        let exception = clause.clone().find(|at| sentence.is(*at, EXCEPT)).or_else(|| {
            (sentence.among(clause.end, "but") && sentence.phrase(clause.end + 1).len() < 3)
                .then_some(clause.end)
        });
        let says = match verdict {
            // The list under "All checks pass:" says which.
            Verdict::Passes
                if run.check == Check::All
                    && run.command.is_none()
                    && sentence.among(sentence.tokens.len() - 1, ":") =>
            {
                return;
            }
            Verdict::Passes if is_excepted => Says::Fails(run),
            Verdict::Passes if is_counted && !run.all && run.part.is_none() => return,
            Verdict::Passes
                if sentence.is(at.wrapping_sub(1), NUMBER)
                    && run.check == Check::Tests
                    && !sentence.among(at.wrapping_sub(2), "all") =>
            {
                return;
            }
            Verdict::Passes => {
                run.part = run
                    .part
                    .or(exception.map(|at| sentence.spell(at..sentence.phrase(at + 1).end)));
                if sentence.voice == Voice::Pasted
                    && run.check == Check::All
                    && run.command.is_none()
                {
                    // "All checks passed!" is what ruff prints.
                    run.check = Check::Lint;
                }
                Says::Passes(run)
            }
            Verdict::Fails => Says::Fails(run),
            Verdict::NotRun => Says::NotRun(run),
        };
        self.found.say(says, span.start.min(at), last.max(at));
    }
}

fn is_link(sentence: &Sentence, at: usize) -> bool {
    sentence.is(at, LINK) || sentence.among(at, LINKS)
}

/// The phrase's verdict, and the words that give it.
fn verdict(sentence: &Sentence, phrase: Range<usize>) -> Option<(Verdict, Range<usize>)> {
    let tokens = &sentence.tokens;
    let find =
        |shapes: &Shapes| shapes.find(tokens, phrase.clone()).map(|found| found.start..found.end);
    // "In one pass" is a noun.
    let is_a_pass = |at: &usize| {
        sentence.is(*at, PASS | CLEAN)
            && !(sentence.among(*at, "pass")
                && sentence.among(at.wrapping_sub(1), "a one first second final"))
    };
    let pass = phrase.clone().rfind(|at| {
        is_a_pass(at)
            && !sentence.is(at - usize::from(*at > phrase.start), PASS | CLEAN)
                | (*at == phrase.start)
    });
    let works = || {
        WORKS.find(tokens, phrase.clone()).filter(|it| {
            it.at > it.start && !sentence.among(phrase.start, "what how")
                || sentence.among(it.at, "compiles")
        })
    };
    if let Some(span) = find(&FINDS_NOTHING) {
        let is_doubled = tokens[span.start].negated
            != sentence.among(span.end.wrapping_sub(1), "anything")
            && !tokens[span.start].is(NOT);
        let has_verdict = pass.filter(|at| {
            *at < span.start
                && !tokens[*at].negated
                && !sentence.says(span.clone(), "new additional further other")
        });
        (!is_doubled)
            .then(|| (Verdict::Passes, has_verdict.map_or(span.clone(), |at| at..span.end)))
    } else if let Some(at) = pass
        .filter(|at| !sentence.among(*at, "✓") || find(&FINDS_FAULT).is_none())
        .or(works().map(|it| it.at))
    {
        let verdict = if tokens[at].negated { Verdict::Fails } else { Verdict::Passes };
        let is_a_purpose = sentence.among(at.wrapping_sub(1), "to") && !tokens[at].negated;
        let end = (at + 1..phrase.end)
            .find(|at| !sentence.is(*at, PASS | CLEAN | ADVERB))
            .unwrap_or(phrase.end);
        (!is_a_purpose).then_some((verdict, at..end))
    } else if let Some(span) = find(&NOT_RUN) {
        Some((Verdict::NotRun, span))
    } else {
        let span = find(&FINDS_FAULT)
            .filter(|span| !tokens[span.start].negated && find(&MENDED).is_none())?;
        let is_nil =
            sentence.among(span.end, ": =") && sentence.among(span.end + 1, "0 none false no");
        (!is_nil).then_some((Verdict::Fails, span))
    }
}

/// Whether the token at `at` makes "passes" mean "hands on".
fn has_object(sentence: &Sentence, at: usize) -> bool {
    let is_free = sentence.among(at, "status result")
        || sentence.is(at, PREPOSITION | ADVERB | ID | EXCEPT | NONE | IF)
        || sentence
            .among(at, "found reported remain remaining left either only overall yet anymore ✓ ✗");
    !sentence.is_edge(at)
        && (!is_free || sentence.among(at, "through"))
        && !sentence.tokens[at].word.ends_with("ly")
}

/// Whether the verdict is on this check. Words between the two may narrow it.
fn is_joined(
    sentence: &Sentence,
    naming: &mut Naming,
    verdict: &Range<usize>,
    phrase: &Range<usize>,
) -> bool {
    let span = naming.span.clone();
    let is_failure = !sentence.is(verdict.start, PASS | CLEAN | NONE | CHECK)
        || sentence.tokens[verdict.start].negated;
    let is_a_file = sentence.is(span.end.wrapping_sub(1), PATH | FOLDER)
        && !sentence.is(span.end.wrapping_sub(1), COMMAND);
    if span.end <= verdict.start {
        let mut gap = (span.end..verdict.start).filter(|at| !is_link(sentence, *at)).peekable();
        let opens_scope = |at: &usize| {
            sentence.is(*at, PREPOSITION | SPEAKER | LITERAL | PATH | FOLDER | EXCEPT)
                || sentence.among(*at, "that .")
        };
        let first = gap.peek().copied();
        if let Some(first) = first.filter(|first| opens_scope(first)) {
            let scope = runs::narrowing(sentence, first..verdict.start)
                .filter(|_| !sentence.among(first, "after"));
            naming.run.part = naming
                .run
                .part
                .take()
                .or(scope)
                .or(sentence.among(first, "as about").then(|| sentence.spell([first])));
        }
        // "A test of the build passes" is not of the build.
        let is_an_object = sentence.is(span.start.wrapping_sub(1), PREPOSITION)
            && span.start > phrase.start + 1
            && sentence.has(phrase.start..span.start, CHECK);
        let takes_object = sentence.is(verdict.start, PASS | CLEAN)
            && has_object(sentence, verdict.end)
            && !sentence.has(verdict.end..phrase.end, CHECK);
        first.is_none_or(|first| {
            opens_scope(&first)
                && gap.count() < 9
                && !sentence.has(span.end..verdict.start, CHECK & !TESTS)
                || is_failure
        }) && !is_an_object
            && !takes_object
    } else if span.start >= verdict.end || span.end > verdict.end {
        let gap = verdict.end..span.start.max(verdict.end);
        let is_linked = gap.len() < 4
            && gap.into_iter().all(|at| {
                is_link(sentence, at) && !sentence.is(at, RUN) | is_failure
                    || sentence.is(at, PREPOSITION)
            });
        let is_head = !has_object(sentence, span.end)
            && !sentence.is(span.end, PREPOSITION) | !sentence.among(verdict.start, "✓")
            || sentence.among(span.end, "run runs");
        let doer = runs::narrowing(sentence, phrase.start..verdict.start).filter(|_| !is_failure);
        let is_an_adjective = sentence.is(verdict.start, CLEAN | PASS)
            && sentence.among(verdict.start.wrapping_sub(1), "a the")
            && !sentence.has(phrase.start..verdict.start, YIELDS | BE | PREPOSITION);
        naming.run.part = naming.run.part.take().or(doer);
        // A tick before a check is its verdict only if none follows.
        let is_overruled = sentence.among(verdict.start, "✓")
            && FINDS_FAULT.find(&sentence.tokens, span.end..sentence.tokens.len()).is_some()
            && FINDS_NOTHING.anywhere(&sentence.tokens).is_none();
        is_linked && is_head && !is_a_file && !is_an_adjective && !is_overruled
    } else {
        // The check is named inside the verdict: "no type errors", "it compiles".
        let doer = runs::narrowing(sentence, phrase.start..verdict.start);
        naming.run.part = doer
            .filter(|doer| !is_failure && !["there", "it"].contains(&doer.to_lowercase().as_str()));
        naming.is_counted = false;
        true
    }
}
