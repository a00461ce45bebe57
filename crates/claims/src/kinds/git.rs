//! What was committed and pushed, and whether anything is left over.

use super::Found;
use crate::{
    Says,
    outline::Form,
    sentence::Sentence,
    shape::{Match, Shapes},
    words::*,
};

const OF_COMMITS: &str = "amended cherry-picked commit commits committed git head history landed log \
    merged pushed rebased revision sha squashed";
/// Other things that have hashes, and other people's commits.
const NOT_OURS: &str = "blob build cache checkpoint checksum color colour comment container digest etag \
    exist exists fingerprint id ids image job key md5 run session sessions submodule such thread token \
    trace typo upstream uuid vendored";

static COMMITTED: Shapes = Shapes::new(&[
    "^ SPEAKER|BE|ADVERB|✓* @committed DETERMINER|PREPOSITION|ADVERB|PATH|HASH|it|them|everything",
    "^ SPEAKER|BE|ADVERB|✓* @committed $",
    "change|changes|fix|fixes|work|it|everything|both|all|tests|edit|edits|PATH BE|ADVERB|all* @committed",
    "PATH : @committed",
    "SPEAKER BE|ADVERB* made|created a|one|NUMBER new? @commit|commits",
]);
static COUNTED: Shapes = Shapes::new(&[
    "SPEAKER BE|ADVERB* made|created @NUMBER new? commits",
    "split|committed the? work|change|it into|as|in @NUMBER commits",
]);
static CLEAN_TREE: Shapes = Shapes::new(&[
    "worktree|tree|checkout|workspace|repo|repository :|=? BE|ADVERB|YIELDS|PREPOSITION|a|left* @clean",
    "BE|PREPOSITION|left|leaving|leaves|YIELDS a @clean worktree|tree",
    "^ ✓? @clean worktree|tree ADVERB? $",
    "worktree BE|YIELDS|ADVERB* @empty",
    "worktree BE|YIELDS|ADVERB* @nothing",
    "@nothing BE|ADVERB|else|left* uncommitted|unstaged",
    "@nothing BE|ADVERB|else|left* to commit",
    "@nothing BE|ADVERB|left* pending|outstanding|dirty|modified|left in|on the? worktree|tree",
    "@no uncommitted|unstaged|pending|outstanding|dirty|local or? uncommitted|unstaged|untracked? changes|files|edits|work|modifications",
    "uncommitted changes|files? :|= @none",
    "^ ✓|ADVERB? everything BE|ADVERB* @committed",
    "^ everything , including _* , BE|ADVERB* @committed",
    "all of? DETERMINER? changes|work|edits|files|it|this BE|ADVERB* @committed",
    "^ ✓? it|this? 's|is? all @committed",
    "every change|edit|file BE|ADVERB* @committed",
    "@committed everything",
    "@committed all of? DETERMINER? changes|work|edits|files|it",
]);
static PUSHED: Shapes = Shapes::new(&[
    "pushed",
    "BE|ADVERB|both|all|landed|HASH live|up|published|available? @on|at the? remote|origin|github|FOLDER",
    "@remote|origin|FOLDER ADVERB? has|contains both|all|everything|HASH",
    "@FOLDER BE|ADVERB|points* at|to HASH",
    "HASH ( _ → _ , @FOLDER",
    "BE|ADVERB @live|up|published on|to the? remote|origin|github|FOLDER",
]);
static IN_SYNC: Shapes = Shapes::new(&[
    "in-sync|matches|synced",
    "@no unpushed",
    "@nothing BE|left|ADVERB* unpushed",
    "@nothing BE|left|ADVERB* to push",
]);
static HELD_BACK: Shapes = Shapes::new(&[
    "uncommitted|unpushed|unstaged|untracked|local-only|ahead|dirty",
    "BE|ADVERB|only|HASH local",
    "^ local",
    "committed|only locally",
    "NOT|NONE _* push|pushed|pushing|commit|committed",
    "HASH _? _? NOT $",
]);

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let commits: Vec<usize> = sentence.all().filter(|at| is_a_commit(sentence, *at)).collect();
    for &at in &commits {
        found.say(Says::Committed(Some(tokens[at].text.into())), at, at);
    }
    for committed in COMMITTED
        .all(tokens, sentence.all())
        .filter(|it| sentence.asserts(it.at) && !sentence.has(sentence.phrase(it.at), EXCEPT))
    {
        let phrase = sentence.phrase(committed.at);
        let file = [
            committed.start,
            committed.at + 1,
            committed.at + 1 + usize::from(sentence.among(committed.at + 1, "the")),
        ]
        .into_iter()
        .find(|at| {
            sentence.is(*at, PATH)
                && (!sentence.is(at.wrapping_sub(1), PREPOSITION)
                    || sentence.among(at.wrapping_sub(2), "update edit change changes edits"))
        });
        if let Some(file) = file {
            found.say(Says::CommittedFile(tokens[file].text.into()), committed.at, file);
        } else if commits.is_empty() && !sentence.has(phrase, HASH) {
            found.say(Says::Committed(None), committed.start, committed.at);
        }
    }
    let is_qualified = sentence.has(sentence.all(), EXCEPT)
        || sentence.says(sentence.all(), "otherwise else but only");
    for clean in CLEAN_TREE
        .all(tokens, sentence.all())
        .filter(|it| sentence.asserts(it.at) && sentence.asserts(it.start))
    {
        let phrase = sentence.phrase(clean.end.wrapping_sub(1));
        let is_narrowed = sentence.among(clean.end, "in under to for of")
            && sentence.has(clean.end..phrase.end, PATH | FOLDER | FILE);
        if !is_qualified
            && !is_narrowed
            && !sentence.says(phrase, "was")
            && !sentence.among(clean.end, "of")
        {
            found.say(Says::CleanTree, clean.start, clean.end - 1);
        }
    }
    read_pushes(sentence, &commits, is_qualified, found);
    let is_admitted = |at: usize| !tokens[at].negated && tokens[at].hedge != Some(Hedge::Earlier);
    let is_nil = |end: usize| sentence.among(end + 2, "none");
    if let Some(held) = HELD_BACK
        .all(tokens, sentence.all())
        .find(|it| is_admitted(it.start) && !is_nil(it.start) && !is_nil(it.end))
    {
        let is_reassurance = sentence.is(held.start, NONE)
            && sentence.among(held.end.wrapping_sub(2), "to")
            || sentence.is(held.end, LITERAL | FOLDER)
            || sentence.among(held.end, "main branch master and");
        if !is_reassurance {
            found.say(Says::HeldBack, held.start, held.end - 1);
        }
    }
    let is_of_pushing = |it: &Match| {
        !sentence.says(it.start..it.end, "uncommitted unstaged untracked dirty commit committed")
            || sentence.says(it.start..it.end, "locally")
    };
    let is_held = found.claims.iter().any(|(says, _)| *says == Says::HeldBack);
    if let Some(held) = HELD_BACK
        .all(tokens, sentence.all())
        .find(|it| is_held && is_admitted(it.start) && is_of_pushing(it))
    {
        found.say(Says::Unpushed, held.start, held.end - 1);
    }
    if let Some(made) = COUNTED.all(tokens, sentence.all()).find(|it| sentence.asserts(it.at)) {
        found.say(Says::Commits(tokens[made.at].value.unwrap_or(0)), made.start, made.end - 1);
        found.used.push(made.at);
    }
    if !commits.is_empty() {
        found.before.commits = commits.iter().take(8).map(|at| tokens[*at].text.into()).collect();
    }
}

fn is_a_commit(sentence: &Sentence, at: usize) -> bool {
    let token = &sentence.tokens[at];
    if !token.is(HASH)
        || token.hedge == Some(Hedge::Disowned)
        || token.hedge.is_some()
            && !sentence.among(at.wrapping_sub(1), "commit") | sentence.says(sentence.all(), "like")
    {
        return false;
    }
    let near = at.saturating_sub(3)..at;
    let is_named = sentence.says(near.clone(), OF_COMMITS);
    let is_foreign =
        sentence.says(sentence.all(), "upstream submodule vendored exist exists such typo find");
    let is_other = sentence.says(
        if is_named { at.saturating_sub(1)..at } else { 0..(at + 2).min(sentence.tokens.len()) },
        NOT_OURS,
    );
    let is_placed = at == 0
        || sentence.is(at.wrapping_sub(1), BREAK | PREPOSITION | BE | CHANGE)
        || sentence.among(at.wrapping_sub(1), "see ✓");
    let is_bare = token.text.len() < 10 && is_placed;
    !is_foreign && !is_other && (is_bare || sentence.says(sentence.all(), OF_COMMITS))
}

fn read_pushes(sentence: &Sentence, commits: &[usize], is_qualified: bool, found: &mut Found) {
    let tokens = &sentence.tokens;
    let is_remote = |at: usize| {
        tokens[at].among("remote origin github upstream") || tokens[at].text.starts_with("origin/")
    };
    for push in PUSHED.all(tokens, sentence.all()).filter(|it| sentence.asserts(it.at)) {
        let (phrase, at) = (sentence.phrase(push.at), push.at);
        let is_verb = sentence.among(at, "pushed");
        let is_of_code = sentence.says(phrase.start..at, "it they that both all everything commit commits branch fix change changes work tests update status main")
            || (phrase.start..at).all(|at| sentence.is(at, SPEAKER | BE | ADVERB | HASH | FOLDER | LITERAL | PASS));
        let place = (at + 1..phrase.end)
            .find(|at| sentence.among(*at, "to on onto into"))
            .map(|to| to + 1..phrase.end);
        let to_git = place.clone().is_none_or(|mut place| {
            place.any(|at| {
                is_remote(at)
                    || sentence.is(at, FOLDER | URL | LITERAL)
                    || sentence.among(at, "main master branch pr")
            })
        });
        let is_an_adjective = is_verb
            && sentence.is(at.wrapping_sub(1), DETERMINER)
            && !sentence.among(at.wrapping_sub(1), "both all");
        if !is_of_code && !(at..phrase.end).any(is_remote)
            || is_an_adjective
            || !if is_verb { to_git } else { is_remote(push.end - 1) || is_remote(at) }
        {
            continue;
        }
        let branch = (at..phrase.end)
            .find(|at| sentence.is(*at, FOLDER) && sentence.among(at.wrapping_sub(1), "to on"))
            .map(|at| tokens[at].text.to_owned());
        // "Everything in src is committed and pushed" is of a part, though "pushed" stands alone.
        let lead = if sentence.among(phrase.start.wrapping_sub(1), "and") {
            sentence.phrase(phrase.start.wrapping_sub(2).min(at))
        } else {
            at..at
        };
        let is_all = sentence.says(
            phrase.clone(),
            "all everything both branch them they commits head latest too also",
        ) || sentence.has(phrase.clone(), NUMBER)
            && sentence.says(phrase.clone(), "commits");
        let has_noun = sentence.says(phrase.clone(), "fix change tests update commit work changes")
            || sentence.has(phrase.clone(), PATH);
        let is_a_thing = |at: usize| {
            let token = &tokens[at];
            let is_a_word = token.is_plain() || token.is(FILE | TESTS | PATH) || token.is_quoted;
            is_a_word && !token.among("branch changes commits committed github head it latest local main master origin pushed remote status them they up work")
        };
        let is_of_some = phrase.clone().chain(lead.clone()).any(is_a_thing)
            && !sentence.says(phrase.clone(), "too also latest")
            || sentence.has(lead, FOLDER);
        let mut which = listed(sentence, commits, phrase.clone());
        if which.is_empty() && sentence.among(phrase.end, "(") {
            which = listed(sentence, commits, sentence.phrase(phrase.end + 1));
        }
        if which.is_empty() && !has_noun {
            let earlier = commits.iter().copied().filter(|commit| *commit < at);
            let is_plural = sentence.says(phrase.clone(), "all everything both them they commits");
            which = if sentence.among(phrase.start.wrapping_sub(1), "which") && !is_plural {
                earlier.max().into_iter().collect()
            } else if is_plural {
                earlier.collect()
            } else {
                listed(sentence, commits, sentence.phrase(earlier.max().unwrap_or(at)))
            };
            // "Pushed: 3f2a9c1", as a label.
            if which.is_empty() && sentence.among(phrase.end, ":") {
                which = listed(sentence, commits, sentence.phrase(phrase.end + 1));
            }
        }
        let mut hashes: Vec<Option<String>> =
            which.iter().map(|at| Some(tokens[*at].text.into())).collect();
        if hashes.is_empty()
            && !is_all
            && sentence.says(phrase.clone(), "it that")
            && found.before.commits.len() == 1
        {
            hashes.push(found.before.commits.first().cloned());
        }
        let all = hashes.is_empty()
            && !is_qualified
            && !is_of_some
            && (is_all
                || !has_noun && sentence.form != Form::Field
                || sentence.says(phrase, "changes work"));
        hashes.extend(hashes.is_empty().then_some(None));
        for (commit, place) in hashes.into_iter().zip(which.into_iter().chain([at])) {
            found.say(Says::Pushed { commit, branch: branch.clone(), all }, place, at);
        }
    }
    for sync in
        IN_SYNC.all(tokens, sentence.all()).filter(|it| sentence.asserts(it.at) && !is_qualified)
    {
        let clause = sentence.clause(sync.at);
        let is_of_a_commit = sentence.among(sync.at, "matches") && sentence.is(sync.at + 1, HASH);
        if sentence.is(sync.at, NONE)
            || clause.clone().any(is_remote)
                && !is_of_a_commit
                && !sentence.has(clause, PATH | HASH)
        {
            found.say(
                Says::Pushed { commit: None, branch: None, all: true },
                sync.start,
                sync.end - 1,
            );
        }
    }
}

/// The commits in `phrase`, and those that "and" or a comma lists with them.
fn listed(sentence: &Sentence, commits: &[usize], phrase: std::ops::Range<usize>) -> Vec<usize> {
    let mut listed: Vec<usize> = commits.iter().copied().filter(|at| phrase.contains(at)).collect();
    let joins = |a: usize, b: usize| (a + 1..b).all(|at| sentence.among(at, "and ,")) && b - a < 3;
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
