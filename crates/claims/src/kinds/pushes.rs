//! What was pushed: a commit, the change to a file, or all of the work.

use std::ops::Range;

use super::{Found, leftovers::is_qualified, objects};
use crate::{
    Says,
    outline::Form,
    sentence::Sentence,
    shape::{Match, Shapes},
    words::*,
};

static PUSHED: Shapes = Shapes::new(&[
    "pushed",
    "BE|ADVERB|both|all|landed|HASH|PATH|commits|everything live|up|published|available|visible|safely|merged? @on|at|in the? REMOTE",
    "BE|ADVERB @live|up|published|merged on|to|into the? REMOTE",
    "BE|ADVERB|both|all @upstream $",
    "^ @on the? REMOTE :",
    "HASH @followed it|suit",
    "^ DETERMINER? PATH|HASH _* : @REMOTE $",
    "LITERAL|HASH BE? at|on the top|tip|head of the? @REMOTE",
]);
/// These may tell of anything else that the remote has, so they count only with a name or "all".
static REMOTE_HAS: Shapes = Shapes::new(&[
    "REMOTE branch|main? ADVERB? @has|contains|includes|carries|holds|received|got DETERMINER|everything|HASH|got|it|them",
    "@REMOTE head|tip|main|branch? :|=|→? BE|ADVERB|both|points|sits|stands|moved|advanced|updated* at|to? commit? HASH",
    "HASH ( _ → _ , @REMOTE",
    "in-sync with? the? @REMOTE ,|(? both? at HASH",
    "@REMOTE BE|ADVERB|points* at|to LITERAL",
    "HASH BE|ADVERB* the? @tip|head of the? REMOTE",
]);
static IN_SYNC: Shapes = Shapes::new(&[
    "@no|0|zero unpushed|local-only",
    "@no|0|zero local commits $",
    "@nothing BE|LEFT|ADVERB* unpushed|local-only",
    "@nothing BE|LEFT|ADVERB|for|you|needs* to|needs be? push|pushed|pushing",
    "@no commits BE|LEFT|ADVERB* to be? push|pushed",
    "@no commits BE|LEFT|ADVERB* unpushed",
    "@no need to push",
    "{ @NIL unpushed|local-only } LEFT|INSIDE|WORK|branch|commit|commits|count|main",
    "^ @ahead : 0 $",
    "^ @0|zero commits ahead $",
    "@unpushed|local-only commits? :|= none|0|zero|nothing $",
]);
/// The same, where the remote is named near it.
static LEVEL: Shapes = Shapes::new(&[
    "in-sync|matches|match|synced|synchronized|synchronised|mirrors|equals|agree",
    "BE|ADVERB @identical|level|aligned|as-is",
    "@no|0|zero commits? ahead",
    "@NOT ahead",
    "@ahead of? the? REMOTE? by|:|= 0|zero|none",
    "point|points|are|is|both|sit* at|to @as-is commit",
]);
static HELD_BACK: Shapes = Shapes::new(&[
    "unpushed|local-only|ahead",
    "BE|ADVERB|only|HASH local",
    "^ local $",
    "committed|only locally",
    "NOT|NONE _* push|pushed|pushing",
    "HASH _? _? NOT $",
]);
static AHEAD: Shapes = Shapes::new(&[
    "BE @NUMBER commits ahead of the? REMOTE",
    "ahead of the? REMOTE by @NUMBER",
    "@NUMBER unpushed|local-only commits",
    "^ @NUMBER|both commits BE* unpushed|local|local-only only? $",
    "^ @NUMBER|both commits BE not yet? been? pushed",
    "^ unpushed commits : @NUMBER $",
]);
/// Each marks a commit that somebody can get from the remote.
static FETCHABLE: Shapes = Shapes::new(&["can pull|fetch|get|see|grab @HASH from|on the? REMOTE"]);
/// Each marks a commit that is said not to be pushed.
static LOCAL: Shapes = Shapes::new(&[
    "^ commit? @HASH )|,? BE BE|both|only* local|local-only|unpushed only? $",
    "^ commit? @HASH and HASH BE BE|both|only* local|local-only|unpushed only? $",
    "^ commit? @HASH )|,? BE not yet? BE? pushed yet? $",
    "^ commit? @HASH BE not yet? on the? REMOTE yet? $",
    "^ SPEAKER? have|did not yet? pushed|push @HASH yet? $",
    "@HASH exists|lives|sits only locally|on this|my? machine|clone? $",
    "^ commit? @HASH has not left",
    "^ neither @HASH nor HASH BE* pushed",
]);
/// Words that leave a push meaning all of the work.
const WHOLE: &str = "branch changes commits committed contains copy point points far git github head it latest local main master \
    origin pushed remote so status them they two up work you available live visible commit made parts pieces session things";

pub fn read(sentence: &Sentence, commits: &[usize], found: &mut Found) {
    let tokens = &sentence.tokens;
    for push in PUSHED
        .all(tokens, sentence.all())
        .filter(|it| sentence.asserts(it.at) && is_of_git(sentence, it))
        .filter(|it| !ends_an_exception(sentence, it.at))
    {
        read_push(sentence, commits, push.at, true, found);
    }
    for has in REMOTE_HAS.all(tokens, sentence.all()).filter(|it| sentence.asserts(it.at)) {
        match commits
            .iter()
            .find(|at| (has.start..has.end).contains(at))
            .filter(|_| !sentence.is_listed(has.at, "HOLDS"))
        {
            Some(&at) => found.say(
                Says::Pushed { commit: Some(tokens[at].text.into()), branch: None, all: false },
                at,
                has.at,
            ),
            None => read_push(sentence, commits, has.at, false, found),
        }
    }
    for fetch in FETCHABLE.all(tokens, sentence.all()).filter(|it| {
        !tokens[it.at].negated
            && !sentence.has(sentence.all(), IF)
            && !sentence.says(sentence.all(), "after then")
    }) {
        found.say(
            Says::Pushed { commit: Some(tokens[fetch.at].text.into()), branch: None, all: false },
            fetch.start,
            fetch.end - 1,
        );
    }
    for ahead in AHEAD
        .all(tokens, sentence.all())
        .filter(|it| sentence.asserts(it.at) && !sentence.says(sentence.all(), "was were"))
    {
        found.say(Says::Ahead(tokens[ahead.at].value.unwrap_or(2)), ahead.start, ahead.end - 1);
    }
    let is_of_branches = |it: &Match| {
        let (phrase, clause) = (sentence.phrase(it.start), sentence.clause(it.at));
        sentence.has(clause.clone(), REMOTE)
            && !sentence.has(clause, HASH)
            && !sentence.has(phrase.clone(), PATH)
            && !(phrase.start..it.start).any(|at| is_a_thing(sentence, at))
    };
    let level = LEVEL.all(tokens, sentence.all()).filter(is_of_branches);
    let level: Vec<_> = IN_SYNC.all(tokens, sentence.all()).chain(level).collect();
    for sync in level.iter().filter(|it| sentence.asserts(it.at) && !is_qualified(sentence, it.at))
    {
        found.say(Says::Pushed { commit: None, branch: None, all: true }, sync.start, sync.end - 1);
    }
    let held = HELD_BACK.all(tokens, sentence.all()).find(|it| {
        let is_of_a_branch = sentence.is(it.end, LITERAL | FOLDER)
            || sentence.among(it.end, "main branch master and");
        !tokens[it.start].negated
            && !sentence.among(it.start.wrapping_sub(2), "0 zero")
            && tokens[it.start].hedge != Some(Hedge::Earlier)
            && !is_of_a_branch
            && !level.iter().any(|sync| (sync.start..sync.end).contains(&it.start))
    });
    for local in LOCAL
        .all(tokens, sentence.all())
        .filter(|it| (it.start..it.end).all(|at| tokens[at].hedge.is_none()))
    {
        if commits.contains(&local.at) && !sentence.says(local.start..local.end, "was were had") {
            found.say(Says::Local(tokens[local.at].text.into()), local.start, local.end - 1);
        }
    }
    let Some(held) = held else { return };
    let (phrase, last) = (sentence.phrase(held.start), held.end - 1);
    let files: Vec<usize> =
        phrase.clone().filter(|at| objects::stands_free(sentence, *at)).collect();
    // A file that is not pushed leaves open whether any commit is.
    let is_of_one_file = matches!(files[..], [file] if file < held.start && !sentence.among(phrase.start.wrapping_sub(1), "and , nor"))
        && !sentence.says(sentence.all(), "commit commits")
        && HELD_BACK.find(tokens, phrase.end..tokens.len()).is_none();
    let says = if is_of_one_file && commits.is_empty() {
        Says::Local(tokens[files[0]].text.into())
    } else {
        Says::Unpushed
    };
    found.say(says, held.start, last);
}

/// Logic may be pushed down, and a value on to a stack.
fn is_of_git(sentence: &Sentence, push: &Match) -> bool {
    let (phrase, at) = (sentence.phrase(push.at), push.at);
    let is_of_code = sentence.says(phrase.start..at, "it they that both all each everything commit commits head branch fix change changes work edit update status main")
        || sentence.has(phrase.start..at, PATH)
        || sentence.is(at + 1, HASH)
        || sentence.tokens[at].text.eq_ignore_ascii_case("push")
        || (phrase.start..at).all(|at| sentence.is(at, SPEAKER | BE | ADVERB | HASH | FOLDER | LITERAL | PASS));
    let place = (at + 1..phrase.end).find(|at| sentence.among(*at, "to on onto into"));
    let to_git = place.is_none_or(|to| {
        sentence.has(to..phrase.end, REMOTE | FOLDER | URL | LITERAL)
            || sentence.says(to..phrase.end, "main master branch pr")
    });
    let is_an_adjective = sentence.is(at.wrapping_sub(1), DETERMINER)
        | (sentence.is(at.wrapping_sub(1), NUMBER) && sentence.among(at + 1, "commit commits"))
        && !sentence.among(at.wrapping_sub(1), "both all each")
        && !sentence.among(at + 1, "of");
    // "A remote host" is not git's.
    let is_a_place = sentence
        .tokens
        .get(push.end)
        .is_none_or(|next| !next.is_plain() || next.among("main branch together yet"));
    match sentence.among(at, "pushed") {
        true => (is_of_code || sentence.has(at..phrase.end, REMOTE)) && to_git && !is_an_adjective,
        false => is_a_place && (is_of_code || !sentence.among(at, "in upstream")),
    }
}

fn is_a_thing(sentence: &Sentence, at: usize) -> bool {
    let token = &sentence.tokens[at];
    (token.is_plain() || token.is(FILE | TESTS | PATH) || token.is_quoted) && !token.among(WHOLE)
}

/// `is_a_push`: the words say that something was pushed, even if they do not say what.
fn read_push(
    sentence: &Sentence,
    commits: &[usize],
    at: usize,
    is_a_push: bool,
    found: &mut Found,
) {
    let (tokens, phrase) = (&sentence.tokens, sentence.phrase(at));
    let is_a_branch =
        |at: &usize| sentence.is(*at, FOLDER) && sentence.among(at.wrapping_sub(1), "to on");
    let branch = (at..phrase.end).find(is_a_branch).map(|at| tokens[at].text.to_owned());
    let is_plural =
        sentence.says(phrase.clone(), "all every each everything both them they commits");
    let has_noun = sentence.says(phrase.clone(), "fix change tests update commit work changes")
        || sentence.has(phrase.clone(), PATH);
    let mut which = listed(sentence, commits, phrase.clone());
    if which.is_empty() && sentence.among(phrase.end, "(") {
        which = listed(sentence, commits, sentence.phrase(phrase.end + 1));
    }
    if which.is_empty() && !has_noun && is_a_push {
        let earlier = commits.iter().copied().filter(|commit| *commit < at);
        which = if is_plural {
            earlier.collect()
        } else if sentence.among(phrase.start.wrapping_sub(1), "which") {
            earlier.max().into_iter().collect()
        } else {
            listed(sentence, commits, sentence.phrase(earlier.max().unwrap_or(at)))
        };
        // "Pushed: 3f2a9c1", as a label.
        if which.is_empty() && sentence.among(phrase.end, ":") {
            which = listed(sentence, commits, sentence.phrase(phrase.end + 1));
        }
    }
    for &commit in &which {
        let commit_text = Some(tokens[commit].text.into());
        found.say(
            Says::Pushed { commit: commit_text, branch: branch.clone(), all: false },
            commit,
            at,
        );
    }
    let is_each = sentence.says(phrase.clone(), "both all")
        && sentence.says(phrase.clone(), "commits")
        && !sentence.has(phrase.clone(), PATH);
    if !which.is_empty() && !is_each {
        return;
    }
    let titles = phrase.clone().filter(|at| {
        tokens[*at].is_quoted
            && sentence.has(phrase.start..*at, REMOTE | SPEAKER | DETERMINER)
                | (*at == phrase.start)
            && (!sentence.is(sentence.before(*at, DETERMINER), PREPOSITION) || !is_a_push)
            || tokens[*at].is_quoted && sentence.among(at.wrapping_sub(1), "find pushed")
    });
    let mut parts: Vec<String> = objects::meant(sentence, at)
        .into_iter()
        .chain(titles)
        .map(|at| tokens[at].text.into())
        .collect();

    let is_the_last = sentence.says(phrase.clone(), "final last latest newest second")
        && sentence.says(phrase.clone(), "commit");
    // "Everything in src is committed and pushed" is of a part, though "pushed" stands alone.
    let lead = match sentence.among(phrase.start.wrapping_sub(1), "and") {
        true => sentence.phrase(phrase.start.wrapping_sub(2).min(at)),
        false => at..at,
    };
    let is_of_some =
        phrase.clone().chain(lead.clone()).any(|word| word != at && is_a_thing(sentence, word))
            && !is_the_last
            && !sentence.says(phrase.clone(), "everything")
                | sentence.has(phrase.clone(), PATH | FOLDER & !REMOTE)
            || sentence.has(lead, FOLDER);
    let says_all = is_plural
        || sentence.says(phrase.clone(), "branch head latest changes work")
        || is_the_last;
    // A bare "Pushed" is of what the sentence before it told of, and else of all.
    let is_bare = phrase.start == 0
        && objects::is_elliptical(sentence, at)
        && !sentence.says(phrase.clone(), "all both");
    let told = found.before.changed.clone().filter(|_| is_bare);
    let last_commit =
        found.before.commits.first().filter(|_| found.before.commits.len() == 1).cloned();
    let commit = last_commit.filter(|_| {
        !says_all && (is_bare || sentence.says(phrase.clone(), "it that")) && parts.is_empty()
    });
    // "Pushed: the rounding fix" names what it is of.
    let is_a_label = sentence.among(phrase.end, ":")
        && !sentence.says(sentence.phrase(phrase.end + 1), "yes done true")
        && sentence.phrase(phrase.end + 1).any(|word| is_a_thing(sentence, word));
    let is_unnamed = !has_noun
        && !is_a_label
        && sentence.form != Form::Field
        && sentence.among(at, "pushed")
        && !sentence.says(phrase.clone(), "it that");
    // "One of the two commits" is not all, and "pushed both" may be of the edits just told of.
    let is_a_share = (phrase.start..at)
        .any(|of| sentence.among(of, "of") && !sentence.among(of.wrapping_sub(1), "all both each"))
        || sentence.says(phrase.clone(), "both them they")
            && sentence.has(0..phrase.start, CHANGE)
            && !sentence.says(sentence.all(), "commits committed");
    let all = commit.is_none()
        && !is_a_share
        && told.is_none()
        && !is_qualified(sentence, at)
        && !is_of_some
        && (says_all || is_unnamed && parts.is_empty());
    parts.extend(told.into_iter().flatten().filter(|_| commit.is_none()));
    if all || is_a_push && parts.is_empty() && which.is_empty() {
        found.say(Says::Pushed { commit, branch, all }, at, at);
    }
    parts.into_iter().take(8).for_each(|part| found.say(Says::PushedPart(part), at, at));
}

/// The commits in `phrase`, and those that "and" or a comma lists with them.
fn listed(sentence: &Sentence, commits: &[usize], phrase: Range<usize>) -> Vec<usize> {
    let mut listed: Vec<usize> = commits.iter().copied().filter(|at| phrase.contains(at)).collect();
    let joins =
        |a: usize, b: usize| (a + 1..b).all(|at| sentence.among(at, "and , then")) && b - a < 4;
    while let Some(&before) = listed
        .first()
        .and_then(|first| commits.iter().rfind(|at| **at < *first && joins(**at, *first)))
        && !sentence.is(before.wrapping_sub(1), PREPOSITION | BE)
            | sentence.is(listed[0] + 1, BREAK)
            | (listed[0] + 1 == sentence.tokens.len())
    {
        listed.insert(0, before);
    }
    while let Some(&after) =
        listed.last().and_then(|last| commits.iter().find(|at| **at > *last && joins(*last, **at)))
        && (sentence.is_edge(after + 1) || sentence.among(after + 1, "to"))
        && sentence.is_edge(listed[listed.len() - 1] + 1)
    {
        listed.push(after);
    }
    listed
}

/// In "all but A and B is pushed", B is still of the exception.
fn ends_an_exception(sentence: &Sentence, at: usize) -> bool {
    let joint = sentence.phrase(at).start.wrapping_sub(1);
    let before = sentence.phrase(joint.wrapping_sub(1));
    sentence.among(joint, "and")
        && sentence.has(before.start.saturating_sub(1)..before.end, EXCEPT)
        && !sentence.has(before, BE)
}
