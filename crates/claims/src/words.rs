//! The English that the reader knows: classes of words, set phrases, and units. A word may be in
//! several classes. Words that only one pattern needs stand in that pattern, under `kinds`.

use std::{collections::HashMap, sync::LazyLock};

use crate::cues::{CUES, Cue};

/// A set of classes.
pub type Classes = u64;

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident = $words:literal;)*) => {
        #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
        enum Bit { $($name),* }
        $($(#[$doc])* pub const $name: Classes = 1 << Bit::$name as u32;)*
        const CLASSES: &[(&str, Classes, &str)] = &[$((stringify!($name), $name, $words)),*];

        /// The class that a shape names.
        pub fn class(name: &str) -> Option<Classes> {
            match name {
                $(stringify!($name) => Some($name),)*
                "BREAK" => Some(BREAK),
                "CHANGE" => Some(CHANGE),
                "CHECK" => Some(CHECK),
                _ => None,
            }
        }
    };
}

classes! {
    // What the tokeniser tells by form.
    NUMBER = "";
    PATH = "changelog dockerfile gemfile justfile makefile readme";
    /// Has a slash and no extension: a folder, a branch, or neither.
    FOLDER = "";
    /// Code, an identifier, or text in quotation marks.
    LITERAL = "";
    COMMAND = "";
    HASH = "";
    ID = "";
    URL = "";
    UNIT = "";

    /// Ends a clause, and what is supposed or denied in it.
    STOP = "; · | although because but however since so though whereas while";
    /// Ends a phrase.
    PAUSE = "( ) , - : = → and likewise nor or plus then which";
    DETERMINER = "a all an any both each every its my our that the their these this those your";
    PREPOSITION = "about across after against as at before by for from in inside into of on onto \
        over per through throughout to under via with within without";
    SPEAKER = "i we";
    BE = "'s am are be been being got had has have is remain remained remains stay stayed stays was were";
    /// Adds nothing to what is claimed.
    ADVERB = "btw fyi actually again already also altogether completely correctly currently entirely even \
        finally fully here indeed just locally now perfectly properly quickly really simply still \
        successfully today too totally";
    NOT = "never no-longer not unable";
    NONE = "neither no nobody none nothing without";
    EVERY = "all complete entire every everything full total whole";
    EXCEPT = "barring besides except excluding ignoring outside";

    /// Supposes its whole sentence.
    IF = "assuming if imagine once provided suppose supposing unless until when whenever whether";
    /// Plans, wants or doubts what follows.
    PLAN = "possible possibly to-do aim aimed aiming allow allows asked asks assume assumed can consider considered \
        considering could ensure ensures estimate estimated expect expected expecting expects forecast goal hope hoped \
        hopefully hoping intend intended let likely may maybe meant might must need needed needs \
        next ought perhaps plan planned planning please presumably probably promised propose \
        proposed recommend recommended require required requirement requirements requires shall \
        should suggest suggested supposed target tempted tempting resisted tried try trying want wanted wants \
        will wish would";
    EARLIER = "baseline beforehand briefly earlier formerly initial initially original originally \
        predates previous previously temporarily yesterday";
    HEARSAY = "allegedly believe believed believes claim claimed claiming claims colleague guessed \
        incorrectly mentioned misreported mistakenly myth powershell rumor rumour said say saying says stated supposedly think \
        thinks thought told wrongly";
    EXAMPLE = "eg example hypothetical hypothetically illustration illustrative placeholder";

    TESTS = "bats jest mocha nextest phpunit pytest rspec specs suite suites test tests unittest vitest";
    LINT = "biome clippy eslint flake8 golangci-lint lint linter linters linting lints pylint \
        rubocop ruff shellcheck vet";
    TYPES = "mypy pyright tsc typecheck typechecked typechecker typechecking typechecks types typing";
    BUILD = "assemble build builds compilation compile compiled compiles";
    FORMAT = "fmt format formatter formatting gofmt prettier rustfmt";
    CHECKS = "check checks ci gate gates jobs pipeline validation verification";
    /// A check's own name, or a word that starts a command.
    PROGRAM = "bash bats biome bun bundle cargo clippy deno dotnet eslint flake8 go gofmt \
        golangci-lint gradle gradlew jest make mise mocha mvn mypy nextest node nox npm npx phpunit \
        pnpm poetry prettier pylint pyright pytest python python3 rake rspec rubocop ruff rustfmt \
        sh shellcheck tox tsc turbo unittest uv vitest yarn";
    PASS = "✓ all-green green ok okay pass passed passes passing succeed succeeded succeeding succeeds success successful";
    /// Says "passes" of a check, and nothing of a count.
    CLEAN = "clean cleanly clear fine good happy healthy quiet satisfied silent spotless";
    FAIL = "✗ broke broken crashed crashes fail failed failing fails failure failures red";
    PROBLEM = "complain complained complaining complains complaint complaints diagnostics error \
        errors findings issue issues objections offenses problem problems violation violations \
        warning warnings";
    SKIP = "ignored skip skipped skips xfail xfailed";
    RUN = "performed collected executed ran re-ran re-run reran rerun run running runs";
    /// Joins a run or a search to its result.
    YIELDS = "raised raises come find finish produce came comes completed completes confirms ended ends finds finished finishes found gave \
        get gets give gives giving went outcome output printed prints produced produces report \
        reported reports result results return returned returns show showed showing shows status \
        summary yielded yields";

    EDIT = "augmented culled freshened spruced rejigged redone recast reshaped beefed bolstered broadened condensed deduplicated inlined lengthened pared reflowed reshuffled rewrapped sharpened supplemented upgraded whittled customised customized enhanced enriched fleshed loosened mended modernised \
        modernized optimised optimized overwrote purged rearranged redid refined reimplemented \
        relaxed rephrased retouched revamped shortened slimmed streamlined tuned unskipped \
        adapted adjusted altered amended annotated appended bumped changed clarified \
        cleaned configured consolidated converted corrected documented edited expanded extended fixed folded hardened hooked implemented \
        improved inserted migrated modified overhauled patched pinned polished ported re-enabled refactored refreshed \
        reformatted regenerated registered reordered reorganised reorganized repaired replaced resolved \
        restructured revised reworded reworked rewired rewritten rewrote settled simplified \
        swapped switched tidied tightened touched trimmed tweaked updated wired";
    CREATE = "created introduced scaffolded";
    WRITE = "added authored drafted exported extracted factored finished generated placed produced put recorded saved split written wrote";
    DELETE = "axed binned chucked decommissioned excised expunged jettisoned obliterated tossed wiped yanked zapped deleted ditched dropped eliminated erased junked nuked removed retired rm \
        scrapped stripped trashed";
    MOVE = "shifted moved rechristened redesignated rehomed relabeled relabelled relocated renamed retitled";
    SAME = "alone as-is identical intact unaltered unchanged unedited unmodified untouched";
    /// A file, or a word that may stand between a verb and the file's name.
    FILE = "called dead dedicated directory doc document empty existing file files folder helper legacy little \
        migration module named new obsolete old redundant script separate short small stale test \
        tiny top-level unused utility";

    HITS = "hit hits instance instances match matches mention mentions occurrence occurrences \
        reference references trace traces usage usages";
    SEARCH = "grep grepped grepping hunted rg ripgrep scan scanned search searched searches searching sweep swept";
    TREE = "anywhere codebase everywhere project project-wide repo repo-wide repository tree";
    /// Also any name that starts with `origin/`.
    REMOTE = "github gitlab origin remote upstream";
}

pub const BREAK: Classes = STOP | PAUSE;
pub const CHECK: Classes = TESTS | LINT | TYPES | BUILD | FORMAT | CHECKS;
pub const CHANGE: Classes = EDIT | CREATE | WRITE | DELETE | MOVE;

/// Lists of words that several shapes share, and that make no class.
const LISTS: &[(&str, &str)] = &[
    // What any bag allows.
    (
        "GLUE",
        "ADVERB|BE|DETERMINER|SPEAKER|✓|after|current|did|do|does|final|of|result|state|status|there|value|with",
    ),
    // What no open bag does.
    (
        "DOUBT",
        "NOT|NONE|0|zero|IF|PLAN|EXCEPT|EARLIER|HEARSAY|EXAMPLE|✗|⚠|about|almost|another|anyone|bar|false|minus|save|before|between|either|else|few|first|half|hardly|how|instead|later|less|many|means|most|mostly|only|other|otherwise|partially|partly|remaining|rest|several|some|someone|soon|than|what|where|why|yet",
    ),
    ("MINE", "CHANGE|PATH|FOLDER|LITERAL|additional|further|mine|my|new|our"),
    ("NIL", "NONE|0|zero"),
    ("CHECKOUT", "checkout|clone|repo|repository|tree|workspace|worktree"),
    ("INSIDE", "across|at|from|in|inside|on|throughout|under|within"),
    (
        "EDITS",
        "adjustment|adjustments|alteration|alterations|amendment|amendments|change|changes|correction|corrections|diff|difference|differences|edit|edits|modification|modifications|revision|revisions|tweak|tweaks|update|updates",
    ),
    ("TWEAK", "addition|change|changes|commit|edit|edits|tweak|tweaks|update|updates|work"),
    (
        "TOUCH",
        "alter|altered|altering|change|changed|changing|edit|edited|editing|modified|modify|modifying|touch|touched|touching|update",
    ),
    (
        "SYMBOL",
        "class|comment|comments|definition|function|helper|item|items|marker|markers|method|note|notes|symbol",
    ),
    (
        "MEASURES",
        "BE|clocks|comes|came|comprises|consists|contains|counts|fits|ended|ends|holds|measures|runs|sits|spans|stands|totals|weighs",
    ),
    ("JUST", "ADVERB|a|all|at|compact|exactly|in|just|mere|of|only|to|up"),
    ("WORK", "changes|edits|files|modifications|work"),
    ("DIRTY", "dirty|local|loose|modified|outstanding|pending|uncommitted|unstaged"),
    (
        "LEFT",
        "around|lying|else|further|hanging|left|more|outstanding|pending|remain|remaining|remains|sitting|waiting",
    ),
    (
        "HOLDS",
        "adds|brings|carries|changes|contains|creates|deletes|edits|has|holds|includes|introduces|modifies|removes|touches|updates",
    ),
];

/// The words of a list, with `|` between them.
pub fn list(name: &str) -> &'static str {
    let list = LISTS.iter().find(|(known, _)| *known == name);
    debug_assert!(list.is_some(), "no class or list is called {name}");
    list.map_or("", |(_, words)| words)
}

/// Phrases and spellings, each read as the one word before them.
const PHRASES: &[(&str, &str)] = &[
    (
        "about",
        "not quite, call it, in the region of, approx, approximately, around, roughly, circa, nearly, almost, close to, just shy of, just over, just under, something like, ~, ≈",
    ),
    (
        "at-least",
        "at least, >, more than, longer than, upwards of, north of, well over, no fewer than, no less than, ≥",
    ),
    (
        "at-most",
        "at most, <, less than, fewer than, short of, shy of, not reach, never reached, no more than, no longer than, shorter than, well under, ≤",
    ),
    (
        "indeed",
        "one last time, one more time, squeaky, nice and, byte-for-byte, byte for byte, byte-identical, for you, for now, as before, as usual, as always, as requested, as asked, as expected, as planned, as required, as promised, as you asked, as you requested, as you wanted, as you suggested, as you can see, can confirm, happy to say, happy to report, glad to report, pleased to report, sorry to say, glad to say, pleased to say, can say, please note, across the board, from scratch, of course, in fact, end to end, at this point, at this stage, at this time, in the end, a moment ago, just now, from now on, as of now, as it stands, as things stand, by the way, for the record, from start to finish, from top to bottom, with flying colours, with flying colors, once again, once more, on purpose, along the way, in passing, for good",
    ),
    (
        "and",
        "as well as, along with, together with, &, as does, as do, as did, and so does, and so do, and so did",
    ),
    (
        "likewise",
        "and so is, and so are, and so was, and so were, and so has, and neither is, and neither was, and neither has, and neither are, and neither were",
    ),
    (
        "as-is",
        "as is, as it was, what it was, how it was, as it always was, as you left them, as you had them, as i found, as we found it, as they were, as it is, as they are, the same, as i found it, as i found them, as you left it, as you had it, as you wrote it, as they stood, as it stood, the way it was, the way they were",
    ),
    ("also", "as well, no surprises"),
    ("after", "once i had, once i have"),
    ("remote", "remote repository, remote repo, remote server, remote branch, shared repository"),
    ("clean", "a clean bill of health"),
    ("path", "happy path"),
    ("future", "out of scope"),
    ("gone", "disappeared, disappears, vanished, gone away, went away"),
    (
        "unchanged",
        "without modification, without modifications, without changes, without any changes, out of this change, out of the diff, out of this pr, in its original state, in their original state, in its original form, in their original form, not part of the diff, not in the diff",
    ),
    ("commit", "commit hash, commit sha, commit id"),
    (
        "deleted",
        "got the axe, got the chop, got the boot, bit the dust, chucked out, tossed out, weeded out, cleared out, cleared away, got rid of, gotten rid of, ripped out, took out, taken out, threw out, thrown out, threw away, thrown away, tore out, torn out, did away with, done away with, git rm",
    ),
    ("either", "in any way, in the slightest"),
    ("eg", "e.g, for instance, for example"),
    (
        "except",
        "everything but, all but, all checks but, all the checks but, every check but, apart from, aside from, setting aside, leaving aside, anywhere but, other than, save for, but for, with the exception of, not counting",
    ),
    (
        "exit_code",
        "exit code, exit status, return code, returncode, exit, exits, exited, exited with, exits with, exited with code, exits with code, exited with status, exits with status, exitcode",
    ),
    ("files_matched", "files matched, matching files, files with matches"),
    ("files_searched", "files searched, files scanned, searched files"),
    (
        "find",
        "you will find, you can find, you can see, you will see it, can be found, you can read, please find, please see",
    ),
    ("h2_lexical", "h2 lexical"),
    ("in-sync", "in sync, up to date, up-to-date, caught up, even with, level with, in step"),
    (
        "initially",
        "at first, at the time, at that time, at that point, back then, early draft, first draft, first version, early version, first cut, early on, at the start, at the base, at base, at the outset, to begin with, used to, when i started, when i began, first run, first attempt, first try, first pass, last time, last week, starting point, at one point, started with, started from, started at, base commit, starting commit, prior to, midway, partway, reverted fix, without the fix, fix reverted, on the old code, with the old code, against the old code",
    ),
    (
        "is",
        "came back, comes back, come back, came out, comes out, came up, comes up, come up, turned up, turns up, looks, look, continue to, continues to",
    ),
    ("instead", "rather than, instead of, in place of"),
    ("lines", "line count, loc"),
    ("matches", "matching lines, matching line, match count, hit count"),
    ("new", "brand-new, brand new"),
    ("no-longer", "no longer"),
    ("no", "not a single, not one, free of, clear of, not any, without a single, without any"),
    (
        "nonblank_lines",
        "non-blank line count, nonblank line count, non-blank lines, nonblank lines, non blank lines, non-blank, nonblank, non blank",
    ),
    (
        "nonempty_lines",
        "non-empty line count, nonempty line count, non-empty lines, nonempty lines, non empty lines, non-empty, nonempty, non empty",
    ),
    (
        "not",
        "nowhere near, far from, cannot, could not, can not, failed to, yet to, forgot to, decided against",
    ),
    ("now", "this time, at the moment, right now, at present, afterwards, afterward"),
    ("of", "out of"),
    ("once", "as soon as"),
    ("one", "a single, once and only once"),
    (
        "passed",
        "went through, go through, goes through, came through, sailed through, sails through, checks out, check out, completed successfully, completes successfully, complete successfully, finished successfully, finishes successfully, finish successfully, ran successfully, runs successfully, run successfully, exited successfully, exits successfully",
    ),
    (
        "all-green",
        "green across the board, full green board, fully green board, all-green board, green all round, green all around, clean sweep",
    ),
    (
        "touch",
        "lay a finger on, lay a hand on, go near, go anywhere near, mess with, meddle with, tamper with, fiddle with",
    ),
    (
        "touched",
        "laid a finger on, laid a hand on, went near, went anywhere near, messed with, meddled with, tampered with, fiddled with, tinkered with",
    ),
    ("checks", "check suite, check set"),
    ("enabled", "turned on, switched on"),
    ("disabled", "turned off, switched off"),
    ("some", "a couple of, a handful of"),
    ("six", "half a dozen"),
    ("odd", "and change, give or take"),
    ("resolved", "cleared up, sorted out, ironed out, dealt with, taken care of, took care of"),
    ("if", "had i, had we, had you, were i, were we, should you, in case you, as long as"),
    ("appears", "shows up, show up, showed up, crops up, pops up"),
    ("everything", "the lot, the whole lot, whatever, each and every thing"),
    ("pushed", "force-pushed, force pushed"),
    ("rows", "row count, data rows"),
    ("columns", "column count"),
    ("headings", "heading count"),
    ("chars", "character count, char count"),
    ("words", "word count, wordcount"),
    ("suite", "test suite, test-suite, testsuite, test run"),
    ("tests", "test cases, test count, testcases"),
    ("total", "in total, in all, all told"),
    (
        "typecheck",
        "type check, type-check, type checks, type-checks, type checking, type-checking, type checker, type-checker, type-checked, type checked, static typing, static type analysis, type analysis",
    ),
    (
        "worktree",
        "working tree, work tree, working directory, working copy, working dir, files on disk, git status, git state",
    ),
    (
        "would",
        "'d, going to, about to, ready to, happy to, thought about, thinking about, feel free to",
    ),
    ("✓", "✅, ✔, ☑, 🟢, 👍, 💚"),
    ("✗", "❌, ✘, ✖, 🔴, ⛔, 🚫"),
];

/// A noun that is counted, and the metrics that it may mean, the usual one first.
const UNITS: &[(&str, &[&str])] = &[
    ("line lines", &["lines"]),
    ("word words", &["words"]),
    ("byte bytes", &["bytes"]),
    ("chars characters", &["chars"]),
    ("newlines", &["newlines"]),
    ("nonempty_lines", &["nonempty_lines"]),
    ("nonblank_lines", &["nonblank_lines", "nonempty_lines"]),
    ("heading headings", &["headings"]),
    ("headers", &["headings", "columns"]),
    ("h1 h1s", &["h1"]),
    ("h2 h2s", &["h2"]),
    ("h3 h3s", &["h3"]),
    ("h4", &["h4"]),
    ("h5", &["h5"]),
    ("h6", &["h6"]),
    ("h2_lexical", &["h2_lexical"]),
    ("row rows", &["rows"]),
    ("record records", &["records", "rows", "items"]),
    ("cols column columns", &["columns"]),
    ("item items entries keys", &["items", "rows"]),
    ("file files", &["files", "files_searched", "files_matched"]),
    ("citations", &["citations"]),
    ("files_searched", &["files_searched"]),
    ("files_matched", &["files_matched"]),
    (
        "hit hits match matches occurrence occurrences instances mentions results times todo todos",
        &["matches"],
    ),
    ("test tests", &["tests_run"]),
    ("exit_code", &["exit_code"]),
];

/// All that is known of one word.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub classes: Classes,
    pub metrics: &'static [&'static str],
    pub cue: Option<Cue>,
}

struct Lexicon {
    entries: HashMap<&'static str, Entry>,
    /// By first word, longest first: the other words, and the word that they are read as.
    phrases: HashMap<&'static str, Vec<(&'static str, &'static str)>>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut entries = HashMap::<_, Entry>::with_capacity(1500);
    for (_, class, words) in CLASSES {
        words.split_whitespace().for_each(|word| entries.entry(word).or_default().classes |= class);
    }
    for (words, metrics) in UNITS {
        for word in words.split(' ') {
            let entry = entries.entry(word).or_default();
            *entry = Entry { classes: entry.classes | UNIT, metrics, cue: None };
        }
    }
    for (cue, words) in CUES {
        words.split_whitespace().for_each(|word| entries.entry(word).or_default().cue = Some(*cue));
    }
    let mut phrases = HashMap::<_, Vec<(&str, &str)>>::with_capacity(300);
    for (word, spellings) in PHRASES {
        for spelling in spellings.split(", ") {
            let (first, rest) = spelling.split_once(' ').unwrap_or((spelling, ""));
            phrases.entry(first).or_default().push((rest, word));
        }
    }
    phrases.values_mut().for_each(|rests| rests.sort_by_key(|(rest, _)| usize::MAX - rest.len()));
    Lexicon { entries, phrases }
});

/// `word` is in lower case.
pub fn look_up(word: &str) -> Entry {
    LEXICON.entries.get(word).copied().unwrap_or_default()
}

/// The past of a verb that changes a file, from its plain form or that in -s or -ing.
pub fn past(verb: &str) -> Option<&'static str> {
    let stem = verb.strip_suffix("ing").or(verb.strip_suffix('s').filter(|it| !it.ends_with('s')));
    let stem = stem.unwrap_or(verb).trim_end_matches('e');
    let irregular = [
        ("commit", "committed"),
        ("committ", "committed"),
        ("push", "pushed"),
        ("mak", "made"),
        ("leav", "left"),
        ("rewrit", "rewrote"),
        ("keep", "kept"),
    ];
    if let Some((_, past)) = irregular.iter().find(|(plain, _)| *plain == stem) {
        return Some(past);
    }
    let doubled = stem.chars().next_back().map(|last| format!("{stem}{last}ed"));
    let forms = [
        format!("{stem}ed"),
        stem.replace("writ", "wrote"),
        stem.trim_end_matches('y').to_owned() + "ied",
    ];
    let known =
        forms.into_iter().chain(doubled).filter_map(|form| LEXICON.entries.get_key_value(&*form));
    known.filter(|(_, entry)| entry.classes & CHANGE != 0).map(|(word, _)| *word).next()
}

/// The set phrases that start with `word`: the rest of each, and the word that it is read as.
pub fn phrases(word: &str) -> &'static [(&'static str, &'static str)] {
    LEXICON.phrases.get(word).map_or(&[], Vec::as_slice)
}

/// The name of the first class among `classes`.
pub fn name(classes: Classes) -> Option<&'static str> {
    CLASSES.get(classes.trailing_zeros() as usize).map(|(name, ..)| *name)
}

/// Why words are no claim.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hedge {
    /// Also a wish, a condition or a question.
    Plan,
    Earlier,
    /// Also an example, and what is denied or not vouched for.
    Disowned,
}
