//! What was committed, and what a commit holds.

use super::{Found, leftovers, objects};
use crate::{Group, Says, sentence::Sentence, shape::Shapes, words::*};

const OF_COMMITS: &str = "amended cherry-picked commit commits committed git head history landed log \
    merged pushed rebased revision sha squashed";
/// Other things that have hashes, and other people's commits.
const NOT_OURS: &str = "blob build cache checkpoint checksum color colour comment container digest etag \
    exist fingerprint id ids image job key md5 run session sessions submodule such thread token \
    trace typo upstream uuid vendored";

/// Each marks a hash that is said to be of no commit, or that somebody else gave.
static DISOWNED: Shapes = Shapes::new(&[
    "@HASH ,|)? which? BE|does|did NOT resolve|exist|exists|a|an|one|mine|real|valid|match|correspond|appear|appears|anything|known|found|here|belong|ring|refer|point|among|show",
    "@HASH ,|)? which? BE NOT in|from|part of? the|this|my|our|git TREE|history|log|clone|work",
    "@HASH ,|)? which? BE wrong|bogus|invalid|unknown|incorrect|mistaken|fake|made|missing|nowhere",
    "@HASH no-longer",
    "NONE commit|sign|trace|record|object of|called|named|with|hash? @HASH",
    "NOT find|see|locate|recognise|recognize|resolve|make|create commit? @HASH",
    "you|they pasted|gave|sent|quoted|cited|mentioned|listed|referenced|named me? ,|(|-? @HASH",
    "@HASH ,? that|which? you|they pasted|gave|sent|quoted|cited|mentioned|listed|referenced|named",
]);
static COMMITTED: Shapes = Shapes::new(&[
    "^ SPEAKER|BE|ADVERB|✓* @committed DETERMINER|PREPOSITION|ADVERB|PATH|HASH|it|them|everything",
    "^ SPEAKER|BE|ADVERB|✓* @committed $",
    "TWEAK|fix|fixes|it|everything|both|all|tests|PATH BE|ADVERB|all|both|each|✓* @committed",
    "PATH TWEAK? BE @in git",
    "PATH status|state? : @committed",
    "PATH TWEAK? has|got|have its|their|a own|separate|dedicated? @commit",
    "SPEAKER BE|ADVERB* made|created a|one|NUMBER new? @commit|commits",
    "PATH TWEAK? BE|ADVERB|all|went|included|made|it* in|into a|the|that|its|my own|same|last|second|latest? @commit",
]);
static COUNTED: Shapes = Shapes::new(&[
    "SPEAKER BE|ADVERB* made|created|added|pushed @NUMBER new|separate? commits",
    "^ made|created|pushed @NUMBER new|separate? commits",
    "split|committed|landed|BE the? work|change|changes|it|everything? into|as|in|across @NUMBER separate? commits",
    "^ @NUMBER new? commits BE? made|created",
    "work|change|changes|it BE? spread|divided|split|broken|delivered|organised|organized|arranged over|into|across|in|as @NUMBER separate? commits",
    "work|change|changes|branch|it spans|comprises|took|takes|has|contains @NUMBER new? commits $",
    "^ there BE @NUMBER new commits",
    "^ @NUMBER new commits BE on|in",
]);
/// Each marks a file that the commit beside it is said to change.
static IN_COMMIT: Shapes = Shapes::new(&[
    "@PATH TWEAK|deletion|removal? BE|ADVERB|CHANGE|all|both|went|landed|committed|included|came|arrived|shipped* in|into|as|by|with commit? HASH",
    "@PATH TWEAK? BE part of commit? HASH",
    "@PATH TWEAK? went in with commit? HASH",
    "@PATH BE? done|made|happened in commit? HASH",
    "@PATH TWEAK? went? in|into a|one|the single|same|one? commit ,|(|: HASH",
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
static FIRMLY_TITLED: Shapes = Shapes::new(&[
    "HASH ,|(? BE? titled|entitled @LITERAL",
    "HASH ,|(? has|with|carries|under|bears the commit? message|subject|title line? @LITERAL",
    "message|subject|title line? on|of|for commit? HASH BE|reads @LITERAL",
]);
static AT_HEAD: Shapes = Shapes::new(&[
    "^ the|my|your|local|current|branch* head|tip commit? of? the|my|your? branch? BE|:|points|sits at|to? commit? @HASH $",
    "^ the|my latest|newest|last|final commit BE @HASH $",
]);
/// Each marks a file whose change is said not to be committed.
static LEFT_OUT: Shapes = Shapes::new(&[
    "^ SPEAKER? have|did not yet? committed|commit DETERMINER|FILE|NUMBER* @PATH yet? $",
    "^ DETERMINER|FILE|NUMBER* @PATH BE not yet? been? committed yet? $",
    "^ DETERMINER|FILE|NUMBER* @PATH BE uncommitted|untracked $",
]);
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
        // Anywhere else, 64 digits are a file's digest.
        let is_a_long_hash = |at: &usize| {
            let text = tokens[*at].text;
            text.len() == 64
                && text.bytes().all(|it| it.is_ascii_hexdigit())
                && sentence.among(at.wrapping_sub(1), "as")
        };
        if let Some(at) = (committed.at..tokens.len().min(committed.at + 8)).find(is_a_long_hash) {
            found.say(Says::Committed(Some(tokens[at].text.into())), at, at);
        } else if commits.is_empty()
            && !sentence.has(phrase.clone(), HASH)
            && !files.iter().any(is_a_path)
        {
            found.say(Says::Committed(None), committed.start, committed.at);
        }
    }
    leftovers::read(sentence, found);
    for left in LEFT_OUT.all(tokens, sentence.all()).filter(|it| {
        tokens[it.at].hedge.is_none() && !sentence.says(it.start..it.end, "was were had")
    }) {
        found.say(Says::Uncommitted(tokens[left.at].text.into()), left.start, left.end - 1);
    }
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
            found.say(
                Says::Titled { commit, subject: words.into(), is_firm: false },
                titled.start,
                last,
            );
        }
    }
    for titled in FIRMLY_TITLED
        .all(tokens, sentence.all())
        .filter(|it| tokens[it.at].is_quoted && sentence.asserts(it.at))
    {
        for &at in commits.iter().filter(|at| (titled.start..titled.end).contains(at)) {
            let (commit, subject) = (tokens[at].text.into(), tokens[titled.at].text.into());
            found.say(Says::Titled { commit, subject, is_firm: true }, titled.start, titled.at);
        }
    }
    for head in AT_HEAD
        .all(tokens, sentence.all())
        .filter(|it| commits.contains(&it.at) && sentence.asserts(it.at))
    {
        if !sentence.has(0..head.at, REMOTE | FOLDER | LITERAL)
            && !sentence.says(sentence.all(), "was pr")
        {
            found.say(Says::Head(tokens[head.at].text.into()), head.start, head.at);
        }
    }
}

/// To offer `git revert 3f2a9c1` says that the commit is there.
fn read_commands(sentence: &Sentence, found: &mut Found) {
    for (at, token) in sentence.tokens.iter().enumerate().filter(|(_, it)| it.is(COMMAND)) {
        let hash =
            ["git show ", "git revert "].iter().find_map(|verb| token.text.strip_prefix(verb));
        let is_meant = token.hedge != Some(Hedge::Disowned)
            && !sentence.says(sentence.all(), "like upstream unknown tried")
            && !sentence.has(sentence.all(), FAIL | PROBLEM | NOT | NONE);
        if let Some(hash) =
            hash.filter(|it| is_meant && crate::token::is_hash(it) && !it.starts_with("abc"))
        {
            found.say(Says::Committed(Some(hash.into())), at, at);
        }
    }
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
    if DISOWNED.all(&sentence.tokens, at.saturating_sub(4)..at + 1).any(|it| it.at == at) {
        return false;
    }
    let is_named = sentence.says(near.clone(), OF_COMMITS);
    let is_foreign = sentence.says(sentence.all(), "submodule vendored exist such typo")
        || sentence.all().any(|at| {
            sentence.among(at, "upstream")
                && !sentence.is_edge((at + 1..).find(|at| !sentence.is(*at, ADVERB)).unwrap_or(at))
                || sentence.among(at, "find") && sentence.tokens[at].negated
        });
    // As long as git makes them, and like nothing else.
    let is_short = token.text.len() == 7;
    let is_other = sentence.says(
        if is_named || sentence.is(at.wrapping_sub(1), PREPOSITION) && is_short {
            at.saturating_sub(1)..at
        } else {
            0..(at + 2).min(sentence.tokens.len())
        },
        NOT_OURS,
    );
    let is_placed = at == 0
        || sentence.is(at.wrapping_sub(1), BREAK | PREPOSITION | BE | CHANGE)
        || sentence.among(at.wrapping_sub(1), "see ✓ ref review cherry-pick revert");
    let is_bare = token.text.len() < 10 && is_placed || is_short;
    !is_foreign && !is_other && (is_bare || sentence.says(sentence.all(), OF_COMMITS))
}
