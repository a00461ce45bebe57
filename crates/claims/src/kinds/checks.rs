//! That a check passes, fails or was not run: "Build, tests and linter: all happy".

use std::ops::Range;

use super::{
    Found, failures,
    runs::{self, Naming},
    verdicts::{VERIFIED, Verdict, has_object, is_joined, is_link, verdict},
};
use crate::{
    Check, Run, Says,
    outline::{Form, Voice},
    sentence::Sentence,
    shape::Shapes,
    words::*,
};

/// Words beside a check that do not narrow it.
const NO_PART: &str = " back current down either latest local overall required there we working";
/// Each says that all of the checks pass.
static ALL_PASS: Shapes = Shapes::new(&[
    "{ EVERY|each checks|check|gates|gate @PASS|clean|cleared|clears|satisfied|satisfies|met|meets } NUMBER|TREE|RUN|YIELDS|PATH|branch|change|code|configured|in|local|on|one|quality|required|set|single|suite|work|worktree",
    "{ NIL checks|check|gates|gate @FAIL } NUMBER|TREE|RUN|PATH|configured|in|last|on|quality|single|worktree",
    "{ NUMBER NUMBER checks|gates @PASS } configured|quality",
    "^ it|we|BE|a* @all-green $",
    "RUN all the? checks , which all? @passed $",
    "^ NUMBER checks RUN? , all? NUMBER @passed $",
    "RUN the|all the|NUMBER|configured|full|set|of* checks after _* and|;|,|:|- each|all|everything BE? @PASS $",
    "every|all the|project|configured|NUMBER* check|checks ,? and it @passed them all",
    "^ each|every check in PATH @exit_code 0|zero",
    "RUN the|all the|NUMBER|configured|full|set|of|project|'s* checks !PREPOSITION* ,? and|;|,|:|- they? each|all|every|everything NUMBER? of? them? BE? @PASS|clean $",
]);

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
    read_all(sentence, found);
    failures::read(sentence, found);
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

fn read_all(sentence: &Sentence, found: &mut Found) {
    for all in ALL_PASS.all(&sentence.tokens, sentence.all()) {
        let words = &sentence.tokens[all.start..all.end];
        let mut counts =
            words.iter().filter(|it| it.is(NUMBER) && it.word != "one").map(|it| it.value);
        let first = counts.next();
        let is_all = counts.all(|count| Some(count) == first)
            && (!sentence.says(all.start..all.end, "one")
                || sentence.says(all.start..all.end, "each every none"))
            && words.iter().all(|it| it.hedge.is_none() && !it.among("these those my that"))
            && words.iter().all(|it| !it.is(PATH) || it.text == "receipt.toml")
            && !sentence.has(sentence.all(), EXCEPT)
            && !sentence.among(all.end, ": ( but -")
            && !sentence.has(0..all.start, LINT | TESTS | BUILD | TYPES | COMMAND)
            && !words[0].negated
            && (sentence.asserts(all.at) || sentence.is(all.at, FAIL));
        let run = Run {
            all: true,
            elsewhere: runs::is_elsewhere(sentence, all.at),
            ..Run::of(Check::All)
        };
        let is_read = |(says, _): &(Says, _)| matches!(says, Says::Passes(it) if it.check == Check::All && it.part.is_none());
        if is_all && !found.claims.iter().any(is_read) {
            found.say(Says::Passes(run), all.start, all.end - 1);
        }
    }
}

impl Reading<'_, '_> {
    fn phrase(&mut self, phrase: Range<usize>, mut namings: Vec<Naming>, last_end: usize) {
        let sentence = self.sentence;
        if !sentence.says(last_end..phrase.start, ", and nor likewise") {
            self.is_a_subject = false;
        }
        let Some((verdict, span)) = verdict(sentence, phrase.clone()) else {
            // What the work was verified with is said to have passed, unless a verdict follows.
            if let Some(verified) = VERIFIED.at(&sentence.tokens, phrase.start) {
                self.shared = Some((Verdict::Passes, verified.at));
                self.waiting = namings;
                self.waiting.retain(|it| !has_object(sentence, it.span.end));
                return;
            }
            return self.without_verdict(phrase, namings, last_end);
        };
        // "From either ruff or mypy" is of both.
        if sentence.among(phrase.end, "or nor")
            && verdict == Verdict::Passes
            && span.end < phrase.end
        {
            let next = sentence.phrase(phrase.end + 1);
            let other = runs::named(sentence, next.clone())
                .into_iter()
                .filter(|it| it.span == next && it.run.part.is_none());
            let is_whole = namings.iter().any(|it| it.span.end == phrase.end)
                && !sentence.says(phrase.clone(), "new additional further other");
            other.filter(|_| is_whole).for_each(|naming| self.say(naming, verdict, span.end - 1));
        }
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
                .is_some_and(|at| !sentence.among(at.wrapping_sub(1), "all every each"));
            namings =
                if waiting.is_empty() { self.pronoun(&phrase, &span, verdict) } else { waiting };
            if is_counted || sentence.among(span.end, ": =") && sentence.is(span.end + 1, NUMBER) {
                namings.retain(|it| verdict == Verdict::Fails && it.run.check != Check::Tests);
            }
        }
        let tail = sentence.is(span.end, PREPOSITION)
            && !sentence.among(span.end, "after as at before to with without")
            || sentence.among(span.end, "only")
            || sentence.among(span.end, "with") && sentence.is(span.end + 1, LITERAL | PATH)
            || sentence.among(span.end, "new else");
        let end = (span.end..phrase.end)
            .find(|at| sentence.among(*at, "after as with"))
            .filter(|at| *at > span.end);
        let scope =
            tail.then(|| runs::narrowing(sentence, span.end..end.unwrap_or(phrase.end))).flatten();
        let lessened = (span.start.saturating_sub(1).max(phrase.start)..span.end)
            .find(|at| sentence.among(*at, "new additional further other"));
        let scope = scope.or(lessened.map(|at| sentence.tokens[at].text.into()));
        let was_bare =
            namings.is_empty() && is_bare && !had_namings && !has_object(sentence, span.end);
        let is_a_lead =
            is_general && sentence.among(phrase.end, ":") && sentence.tokens[phrase.end].borrowed;
        self.shared = ((!namings.is_empty() || was_bare) && (scope.is_none() || is_a_lead))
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
                    && !sentence.among(*at, "including both neither did does do full")
            })
            .collect();
        let is_bare = others.is_empty();
        let is_run = others.iter().all(|at| {
            is_link(sentence, *at)
                || sentence.is(*at, SPEAKER | PREPOSITION | DETERMINER | TREE)
                || sentence.is(*at, LITERAL) && phrase.len() == 1
                || sentence.among(*at, "checked verified validated hook")
                || runs::leaves_whole(&sentence.tokens[*at])
        });
        let is_listed =
            sentence.says(last_end..phrase.start, ", and likewise") && !self.waiting.is_empty();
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
        if !is_all && !sentence.says(phrase.start..span.end, "both they them") {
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
        run.part = run.part.filter(|part| {
            !part.split(' ').all(|word| NO_PART.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
        });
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
            Verdict::Fails => {
                if failures::is_standing(sentence, &run, span.start.min(at)..last.max(at) + 1) {
                    let whole = Run { part: None, ..run.clone() };
                    self.found.say(Says::FailsNow(whole), span.start.min(at), last.max(at));
                }
                Says::Fails(run)
            }
            Verdict::NotRun => Says::NotRun(run),
        };
        self.found.say(says, span.start.min(at), last.max(at));
    }
}
