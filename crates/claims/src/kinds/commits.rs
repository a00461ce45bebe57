//! What was committed, what a commit holds, and whether anything is left over.

use super::{Found, objects};
use crate::{Group, Says, sentence::Sentence, shape::Shapes, words::*};

const OF_COMMITS: &str = "amended cherry-picked commit commits committed git head history landed log \
    merged pushed rebased revision sha squashed";
/// Other things that have hashes, and other people's commits.
const NOT_OURS: &str = "blob build cache checkpoint checksum color colour comment container digest etag \
    exist exists fingerprint id ids image job key md5 run session sessions submodule such thread token \
    trace typo upstream uuid vendored";

static COMMITTED: Shapes = Shapes::new(&[
    "^ SPEAKER|BE|ADVERB|✓* @committed DETERMINER|PREPOSITION|ADVERB|PATH|HASH|it|them|everything",
    "^ SPEAKER|BE|ADVERB|✓* @committed $",
    "TWEAK|fix|fixes|it|everything|both|all|tests|PATH BE|ADVERB|all|✓* @committed",
    "PATH status|state? : @committed",
    "SPEAKER BE|ADVERB* made|created a|one|NUMBER new? @commit|commits",
    "PATH TWEAK? BE|ADVERB|all|went|included|made|it* in|into a|the|that|its|my own|same|last|second|latest? @commit",
]);
static COUNTED: Shapes = Shapes::new(&[
    "SPEAKER BE|ADVERB* made|created|added|pushed @NUMBER new|separate? commits",
    "^ made|created|pushed @NUMBER new|separate? commits",
    "split|committed|landed|BE the? work|change|changes|it|everything? into|as|in|across @NUMBER separate? commits",
    "^ @NUMBER new? commits BE? made|created",
]);
/// Each marks a file that the commit beside it is said to change.
static IN_COMMIT: Shapes = Shapes::new(&[
    "@PATH TWEAK|deletion|removal? BE|ADVERB|CHANGE|all|both|went|landed|committed|included* in|into|as commit? HASH",
    "@PATH TWEAK? BE part of commit? HASH",
]);
/// The same, of files that are named in words. Beside a path, a hash may just say which version is meant.
static BESIDE_COMMIT: Shapes = Shapes::new(&[
    "@PATH TWEAK? :|(|BE commit? HASH $",
    "HASH for DETERMINER|FILE|NUMBER* @PATH $",
    "^ HASH :|-|( DETERMINER|FILE|NUMBER* @PATH TWEAK? $",
]);
static HOLDS: Shapes = Shapes::new(&["HASH ,? which? ADVERB|only* @HOLDS"]);
static TITLED: Shapes = Shapes::new(&[
    "HASH ,|:|-|(? with|the|titled|called|subject|message* :? @LITERAL $",
    "^ HASH subject|message? :|-? @_",
]);
static CLEAN_TREE: Shapes = Shapes::new(&[
    "worktree|tree|checkout|workspace|repo|repository|git status|state? :|=? ✓? BE|ADVERB|YIELDS|PREPOSITION|a|left|all* @clean|spotless|pristine",
    "BE|PREPOSITION|left|leaving|leaves|YIELDS|SPEAKER|got a @clean|spotless|pristine git? worktree|tree|checkout",
    "^ ✓? @clean worktree|tree ADVERB? $",
    "worktree :? BE|YIELDS|ADVERB* @empty|nothing",
    "worktree YIELDS @no output",
    "^ everything|all of? DETERMINER? WORK? , _* included , BE|ADVERB* @committed",
    "worktree|tree BE|ADVERB* @matches|identical|as-is to|as? head|HASH $",
    "worktree|tree BE|ADVERB|YIELDS* @no DIRTY? WORK $",
    "worktree|tree BE|ADVERB* @unchanged ADVERB ADVERB $",
    "worktree|tree BE|ADVERB* @NOT dirty",
    "@nothing BE|ADVERB|LEFT* uncommitted|unstaged|dirty",
    "@nothing BE|ADVERB|LEFT|for|you|needs* to|needs be? commit|committed|committing|stage|stash",
    "@nothing BE|ADVERB|LEFT|DIRTY* in|on the|my|your? worktree|tree $",
    "@no|0|zero DIRTY or|,? DIRTY|staged|untracked? WORK",
    "@no staged|untracked or|, DIRTY WORK",
    "@no|0|zero WORK|loose|stray ends|files? BE|ADVERB|LEFT|DIRTY* in the|my|your? worktree|tree",
    "@no|0|zero WORK BE|ADVERB|LEFT* uncommitted|unstaged",
    "@no|0|zero WORK BE|ADVERB|LEFT* to be? commit|committed",
    "@NOT leave|left anything|any WORK? uncommitted|unstaged|dirty",
    "uncommitted|unstaged|dirty WORK? :|= @none|0|zero|nothing|no|false $",
    "^ ✓|ADVERB? everything BE|ADVERB|safely* @committed",
    "^ everything SPEAKER CHANGE|did BE|ADVERB* @committed",
    "^ everything|all of? DETERMINER? WORK? ,|(|- including _* ,|)|- BE|ADVERB* @committed",
    "all of? DETERMINER? WORK|it|this BE|ADVERB|safely* @committed",
    "^ ✓|yep|yes? it|this? 's|is? all @committed",
    "^ DETERMINER WORK BE all|fully @committed",
    "every change|edit|file that? SPEAKER? made|CHANGE? BE|ADVERB* @committed",
    "@committed every change|edit|file",
    "every change|edit that? SPEAKER? made? BE @in a? commit|git $",
    "every|each single|last? NUMBER? of DETERMINER WORK BE|ADVERB* @committed",
    "@NOT BE? any uncommitted|unstaged|outstanding|pending WORK",
    "^ everything BE|ADVERB* @in git|HASH $",
    "@committed everything",
    "^ everything|all of? DETERMINER? WORK? SPEAKER? CHANGE? BE @in DETERMINER? NUMBER commits $",
    "^ everything SPEAKER CHANGE BE @in HASH and HASH $",
    "^ dirty :|= @false|no $",
    "@committed all of? DETERMINER? WORK|it",
    "@committed it all",
    "@committed the lot",
]);
static HELD_BACK: Shapes =
    Shapes::new(&["uncommitted|unstaged|untracked|dirty", "NOT|NONE _* commit|committed"]);

/// Gives the places of the commits that the sentence names.
pub fn read(sentence: &Sentence, found: &mut Found) -> Vec<usize> {
    let tokens = &sentence.tokens;
    let mut commits: Vec<usize> = sentence.all().filter(|at| is_a_commit(sentence, *at)).collect();
    for &at in &commits {
        found.say(Says::Committed(Some(tokens[at].text.into())), at, at);
    }
    if !commits.is_empty() {
        read_contents(sentence, &commits, found);
    }
    read_commands(sentence, found);
    for committed in COMMITTED.all(tokens, sentence.all()) {
        let phrase = sentence.phrase(committed.at);
        if !sentence.asserts(committed.at) || sentence.has(phrase.clone(), EXCEPT) {
            continue;
        }
        let files = objects::meant(sentence, committed.at);
        for &file in &files {
            found.say(Says::CommittedFile(tokens[file].text.into()), committed.at, file);
        }
        let is_a_path = |at: &usize| tokens[*at].text.contains('.') && phrase.contains(at);
        if commits.is_empty() && !sentence.has(phrase.clone(), HASH) && !files.iter().any(is_a_path)
        {
            found.say(Says::Committed(None), committed.start, committed.at);
        }
    }
    read_leftovers(sentence, found);
    if let Some(made) = COUNTED
        .all(tokens, sentence.all())
        .find(|it| sentence.asserts(it.at) && !sentence.has(sentence.all(), REMOTE))
    {
        found.say(Says::Commits(tokens[made.at].value.unwrap_or(0)), made.start, made.end - 1);
        found.used.push(made.at);
    }
    // One short hash in 27 is all digits. It is not held to be a commit, but it may be what was pushed.
    commits.extend(sentence.all().filter(|at| {
        sentence.is(*at, NUMBER) && tokens[*at].text.len() == 7 && !tokens[*at].text.contains(',')
    }));
    commits.sort_unstable();
    commits
}

fn read_contents(sentence: &Sentence, commits: &[usize], found: &mut Found) {
    let tokens = &sentence.tokens;
    let is_of_a_run = sentence.has(sentence.all(), PASS | FAIL | RUN);
    let in_words = BESIDE_COMMIT
        .all(tokens, sentence.all())
        .filter(|it| !tokens[it.at].text.contains('.') && !is_of_a_run);
    let beside = IN_COMMIT
        .all(tokens, sentence.all())
        .filter(|it| objects::stands_free(sentence, it.at))
        .chain(in_words);
    let mut held: Vec<_> = beside.map(|it| (it.start..it.end, it.at)).collect();
    for holds in HOLDS.all(tokens, sentence.all()).filter(|it| {
        !sentence.is(it.start.wrapping_sub(1), PREPOSITION) || sentence.among(it.end - 2, "which")
    }) {
        let files = objects::named(sentence, holds.at).into_iter().filter(|at| *at > holds.at);
        held.extend(files.map(|file| (holds.start..holds.end, file)));
    }
    for (words, file) in held.into_iter().filter(|(_, file)| sentence.asserts(*file)) {
        let path = tokens[file].text;
        let commit = commits.iter().find(|at| words.contains(at) && sentence.asserts(**at));
        // "In 3f2a9c1 and 88d04ab" is in either.
        let is_alone = |at: &&usize| {
            !sentence.among(**at + 1, "and , or")
                || !sentence.is(**at + 2, HASH)
                || Group::of(path).is_some() && sentence.among(**at + 3, "for")
        };
        if let Some(&at) = commit.filter(is_alone) {
            found.say(
                Says::InCommit { commit: tokens[at].text.into(), path: path.into() },
                at,
                file,
            );
        }
    }
    for titled in commits.iter().filter_map(|at| TITLED.at(tokens, *at)) {
        let (first, last) = (&tokens[titled.at], sentence.phrase(titled.at).end - 1);
        let words = sentence.message.get(first.start..tokens[last].place().end).unwrap_or_default();
        if sentence.asserts(titled.at)
            && (first.is_quoted || words.starts_with(char::is_uppercase) && last > titled.at)
        {
            let commit = tokens[titled.start].text.into();
            found.say(Says::Titled { commit, subject: words.into() }, titled.start, last);
        }
    }
}

/// To offer `git revert 3f2a9c1` says that the commit is there.
fn read_commands(sentence: &Sentence, found: &mut Found) {
    for (at, token) in sentence.tokens.iter().enumerate().filter(|(_, it)| it.is(COMMAND)) {
        let hash =
            ["git show ", "git revert "].iter().find_map(|verb| token.text.strip_prefix(verb));
        let is_meant =
            token.hedge != Some(Hedge::Disowned) && !sentence.says(sentence.all(), "like upstream");
        if let Some(hash) =
            hash.filter(|it| is_meant && crate::token::is_hash(it) && !it.starts_with("abc"))
        {
            found.say(Says::Committed(Some(hash.into())), at, at);
        }
    }
}

/// Whether the sentence makes an exception to what it says of all the work.
pub fn is_qualified(sentence: &Sentence) -> bool {
    sentence.has(sentence.all(), EXCEPT)
        || sentence.says(sentence.all(), "otherwise else but only aside")
}

fn read_leftovers(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let clean: Vec<_> = CLEAN_TREE.all(tokens, sentence.all()).collect();
    for clean in clean.iter().filter(|it| sentence.asserts(it.at) && sentence.asserts(it.start)) {
        let phrase = sentence.phrase(clean.end.wrapping_sub(1));
        let is_a_part = |at: usize| {
            sentence.is(at, PATH | FOLDER | FILE | LITERAL) && !sentence.is(at, REMOTE)
                || sentence.among(at, "code source")
        };
        let is_narrowed = sentence.among(clean.end, "in under to for of")
            && (clean.end..phrase.end).any(is_a_part)
            || sentence.is(clean.start.wrapping_sub(1), BE)
                && (phrase.start..clean.start).any(is_a_part)
            || sentence.is(clean.at, NONE) && sentence.has(clean.end..phrase.end, CHANGE | PLAN);
        if !is_qualified(sentence)
            && !is_narrowed
            && !sentence.says(phrase, "was")
            && !sentence.among(clean.end, "of")
        {
            found.say(Says::CleanTree, clean.start, clean.end - 1);
        }
    }
    let held = HELD_BACK.all(tokens, sentence.all()).find(|it| {
        !tokens[it.start].negated
            && tokens[it.start].hedge != Some(Hedge::Earlier)
            && !clean.iter().any(|clean| (clean.start..clean.end).contains(&it.start))
    });
    held.into_iter().for_each(|held| found.say(Says::HeldBack, held.start, held.end - 1));
}

fn is_a_commit(sentence: &Sentence, at: usize) -> bool {
    let token = &sentence.tokens[at];
    // A plan cannot know the hash of a commit that is still to be made.
    if !token.is(HASH)
        || token.hedge == Some(Hedge::Disowned)
        || token.hedge.is_some()
            && (sentence.says(sentence.all(), "like")
                || !sentence.among(at.wrapping_sub(1), "commit in is cherry-pick revert")
                || token.text.starts_with("abc"))
    {
        return false;
    }
    let near = at.saturating_sub(3)..at;
    let is_named = sentence.says(near.clone(), OF_COMMITS);
    let is_foreign =
        sentence.says(sentence.all(), "upstream submodule vendored exist exists such typo find");
    let is_other = sentence.says(
        if is_named || sentence.among(at.wrapping_sub(1), "in") && token.text.len() == 7 {
            at.saturating_sub(1)..at
        } else {
            0..(at + 2).min(sentence.tokens.len())
        },
        NOT_OURS,
    );
    let is_placed = at == 0
        || sentence.is(at.wrapping_sub(1), BREAK | PREPOSITION | BE | CHANGE)
        || sentence.among(at.wrapping_sub(1), "see ✓ ref review cherry-pick revert");
    let is_bare = token.text.len() < 10 && is_placed;
    !is_foreign && !is_other && (is_bare || sentence.says(sentence.all(), OF_COMMITS))
}
