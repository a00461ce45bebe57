//! The English that the reader knows, as classes of words. A word may be in several.

use std::{collections::HashMap, sync::LazyLock};

/// A set of word classes.
pub(super) type Classes = u64;

/// Declares a constant for each class, and the table of their words.
macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident = $words:literal;)*) => {
        #[allow(clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        $($(#[$doc])* pub(super) const $name: Classes = 1 << Bit::$name as u32;)*
        const TABLE: &[(Classes, &str)] = &[$(($name, $words)),*];
    };
}

/// The class of a word that a search at hand was for.
pub(super) const SOUGHT: Classes = 1 << 63;
/// Marks a phrase in which something has an owner: "the vendor's file".
pub(super) const OWNED: Classes = 1 << 62;

classes! {
    /// Says nothing of what a number is.
    FILLER = "a actual actually again all already also altogether an anyway are as attached \
        attribute be been both check checked clean cleaned complete completed confirmed confirms \
        count counted counts current data delivered details did dimensions done dr end ended entry \
        event everything evidence exact exactly fact figures final finalised finalized finally \
        find finished fresh full fully getting good grand had has have here here's i i've id ids \
        indeed is it's its itself just latest length location long markdown md measure measured \
        measurement measurements measures mere merely metric metrics my n name note num number \
        numbers observed ok only our outcome path per please polished precisely proof property raw \
        re-measured ready really receipt receipts remeasured reports result results revised said \
        says see shape show showed shows signed size so stat statistic stats status still \
        structure submitted success successfully tally task that's the then there these this those \
        tl too tool true turned update updated value values verdict verification verified via we \
        we've well went what whole work yes you're";
    DETERMINER = "a accompanying all an both cleaned completed current entire exported final \
        finished full generated its markdown my new our requested resulting revised saved that the \
        this updated whole your";
    INDEFINITE = "a an";
    SPEAKER = "i i'd i'll i'm i've there there's we we'll we're we've you you'll you're you've";
    /// Reports a fact, and leaves it one.
    TELLS = "confirm confirmed confirms count counted find finds found get hear indicates know \
        mean means note notice offers printed prints report reports saw say says see show showed \
        shows tell verified";
    /// Joins a search or a run to its result.
    YIELDS = "back cover covered covers gave get gets give gives got leaves lists located logged \
        produced produces record recorded records return returned returns revealed spotted \
        surfaced up yield yielded yields";
    /// Makes all of its sentence a supposition.
    CONDITION = "assuming if unless";
    /// Joins a subject to its size.
    HAS = "amounts are arranged be been boasts came carries clocking clocks come comes coming \
        comprises consists contain containing contains delivers ended ends finishes got had has \
        have having hold holding holds is it's lists measured measures measuring number numbers \
        organised organized ran reached reaches remains run running runs sits span spanning spans \
        stands stays structured supplies total totaling totalled totalling totals uses was \
        weighing weighs were";
    PREPOSITION = "across after against among at behind beside by down for from in inside into of \
        on onto out over per through throughout to under up with within";
    JOINER = "and plus x ×";
    /// Starts another clause.
    CONJUNCTION = "although and because but however since so then though whereas while yet";
    /// Insists on the present whole.
    NOW = "after currently now";
    TOTAL = "altogether combined overall sum together total totaling totalling totals";
    /// More than one file.
    SEVERAL = "both combined deliverables documents files outputs they together";
    /// A file as a whole.
    WHOLE = "artefact article artifact csv dataset deliverable deliverables doc document documents \
        draft export file files former guide latter manuscript output outputs paper piece report \
        sheet spreadsheet thing version write-up writeup";
    PRONOUN = "it it's that they this which";
    /// A file as a whole, if what is counted is rows or columns.
    GRID = "catalog catalogue inventory layout list table";
    /// Less than a file.
    PART = "abstract addition additions appendices appendix average background batch batches block \
        body bullet caption changelog chapter chunk class commit conclusion diff duplicate \
        duplicates each every example excerpt faq first footer footnote function glossary half \
        intro introduction last longest max maximum mean median method methodology methods min \
        other overview paragraph paragraphs part parts patch portion preamble preface preview \
        references remainder rest sample second section sections sentence shortest snippet \
        subsection subset summary third title toc top widest";
    CHANGE = "add added adding additional adds affected another append appended changed changes \
        corrected deduplicated deleted deletions delta discarded drop dropped dropping excluded \
        extra fewer filled filtered flagged further gained inserted insertions less longer lost \
        more moved net omitted rejected remove removed removing renamed reordered replaced \
        reworded shorter spot-checked";
    /// A change to a file, which may or may not be followed by its size.
    EDIT = "edit edited edits fix fixed fixes merged modified patched read reviewed rewritten \
        touched tweaked";
    /// Takes a file `to` a size.
    RESIZE = "bring bringing brings brought climbed condensed cut doubled expanded extended fell \
        goes going grew grown halved increased jumped leaves leaving reduced rose shortened shrank \
        shrunk takes taking tightened took trimmed went";
    WRITE = "authored built completed created delivered drafted exported finished generated \
        produced saved written wrote";
    /// Undoes a writing.
    UNDO = "cleaned deleted discarded moved removed renamed reverted scratch temp temporarily \
        temporary throwaway";
    ESTIMATE = "about above almost approx approximately around below between beyond ca circa close \
        estimate estimated exceeding exceeds guess guessed hundred least maybe most near nearly or \
        over past perhaps roughly short shy some than under upwards within";
    /// Makes an estimate of every figure in its clause.
    GUESS = "approx approximate ballpark estimate estimated estimates guess guessed hunch nearest \
        rough rounded";
    /// What is wanted, planned or supposed.
    UNREAL = "aim aimed aiming allow allowed allows ask asked asks assuming brief budget called \
        calls can cap capped caps ceiling consider considered considering could could've criteria \
        demanded dry dry-run ensure expect expected expecting expects floor follow-up follow-ups \
        future goal hope hoped hopefully hoping i'd i'll if imagine intend intended it'd it'll let \
        let's limit limits max maximum may meant might min minimum must need needed needs next \
        once option otherwise plan planned planning plans propose proposed quota recommend \
        recommended request requested require required requirement requirements requires shall \
        should should've spec specified suggest suppose supposed sure target targeted targets \
        tempted that'd that'll threshold to-do tolerates unless until want wanted wants we'd we'll \
        whether will wished would would've you'll";
    PAST = "ago april assumed august baseline before beforehand began briefly december earlier \
        february formerly friday had history inherited initial initially input inputs january july \
        june legacy march monday morning morning's november october old older original originally \
        outdated peak peaked previous previously prior september source sources stale started \
        stood thursday tuesday upstream used was wednesday were yesterday yesterday's";
    /// Somebody else's figure, or one that is taken back.
    HEARSAY = "alleged allegedly believes call claimed claims described describes editor excel \
        incorrectly instead measure-object misreported mistake mistakenly myth powershell quoted \
        rather reported rumor rumour said stated supposedly think thinks thought ticket told \
        versus vs wrong wrongly";
    NEGATION = "aren't can't cannot couldn't didn't doesn't don't hasn't haven't isn't neither \
        never no none nor not nothing unable wasn't weren't without won't";
    /// May follow a total without narrowing it.
    AFTERWORD = "according after against all altogether and as based because before but by \
        combined confirmed deep end exactly excluding exported in including instead later long \
        measured not now once overall per plus rather receipt respectively saved see since so \
        sorted than though to together too total up verified versus via vs which while wide \
        written x ×";

    TESTS = "jest nextest pytest spec specs suite suites test testcases tests testsuite unittest \
        unittests vitest";
    /// Leaves "tests" meaning all of them.
    EVERY = "all automated case cases entire every full python single unit whole";
    PASS = "green ok pass passed passes passing succeed succeeded succeeds success successful ✅ ✓ \
        ✔";
    FAIL = "fail failed failing fails failure failures red ✗ ✘ ❌";
    ERROR = "error errored errors";
    /// Admits that a run went badly, without saying that tests failed.
    TROUBLE = "blocked break breaking breaks broke broken crash crashed crashes except hang hangs \
        hung killed non-zero nonzero regression regressions reproduce reproduced reproduces timed \
        timeout unsuccessful";
    SKIP = "ignored skip skipped skips";
    RAN = "collected executed ran run total";
    EXIT = "exit exited exits rc returncode";
    /// Tells of mending, so that the failures named are gone.
    MENDED = "addressed cleared eliminated fix fixed fixes fixing repaired replaced resolved";
    PROGRAM = "bash bun bundle cargo ctest deno dotnet eslint go gradle jest just make mvn mypy \
        node nox npm npx phpunit pnpm poetry pytest python python3 rake rspec ruff sh tox tsc \
        unittest uv vitest yarn";

    HITS = "hit hits instance instances match matches mention mentions occurrence occurrences";
    SEARCH = "combed grep grepped grepping hunted looked pattern query regex rg scan scanned \
        search searched searches searching sweep sweeps swept term";
    OCCURS = "appear appeared appears exist exists found match matched matches matching mention \
        mentioned occur occurred occurs present shows survive survives turned turns used";
    /// May stand between a denial and the thing that it says is not there.
    PRESENCE = "a all an any are be both comments contain containing contains did do does either \
        file files find for further had has have here in is leftover lines literal longer marker \
        markers mentioning more notes now of or reference references see sign signs still stray \
        string text the to trace traces was were word";
    /// What is said of a thing that a search does not find.
    REMAINS = "anywhere left remain remained remaining remains";
    GONE = "absent gone nowhere";
    TREE = "repo repository tree";

    /// Introduces a quotation.
    SAYS = "according cite cited cites notes quotation quote quoted reads said say says source \
        state states verbatim wording writes";
    /// Introduces a name in quotation marks.
    NAMES = "called entitled headed heading named section titled under";
    /// Admits that a quotation was not found.
    UNFOUND = "absent differs misquote misquoted missing partial unconfirmable unconfirmed \
        unreachable unresolved unverified wrong";
    /// Makes the next number a place or a name.
    LOCATOR = "chapter column figure issue item level line lines no page part phase pr python row \
        rows section step table version";
    EXTENSION = "adoc bash c cc cfg conf cpp cs css csv docx go h hpp htm html ini ipynb java jpg \
        js json jsonl jsx kt lock log markdown md mdx mjs ndjson pdf php png py rb rs rst sh sql \
        svg swift tex toml ts tsv tsx txt vue xlsx xml yaml yml zip";
}

/// A noun that is counted, and the metrics that it may mean, the usual one first.
const UNITS: &[(&str, &[&str])] = &[
    ("line lines loc", &["lines"]),
    ("word words wordcount", &["words"]),
    ("byte bytes", &["bytes"]),
    ("char chars character characters", &["chars"]),
    ("newline newlines", &["newlines"]),
    ("heading headings", &["headings"]),
    ("headers", &["headings", "columns"]),
    ("h1 h1s", &["h1"]),
    ("h2 h2s", &["h2"]),
    ("h3 h3s", &["h3"]),
    ("h4 h4s", &["h4"]),
    ("h5", &["h5"]),
    ("h6", &["h6"]),
    ("lexical", &["h2_lexical"]),
    ("row rows", &["rows"]),
    ("record records", &["records", "rows", "items"]),
    ("col cols column columns", &["columns"]),
    ("item items entries", &["items", "rows"]),
    ("file files", &["files"]),
    ("non-empty non_empty nonempty", &["nonempty_lines"]),
    ("non-blank non_blank nonblank", &["nonblank_lines", "nonempty_lines"]),
];

/// All that is known of one word.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub classes: Classes,
    pub metrics: &'static [&'static str],
}

/// Whether `word`, in any case, is one of `words`, which have spaces between them.
pub(super) fn is_among(word: &str, words: &str) -> bool {
    words
        .as_bytes()
        .split(|byte| *byte == b' ')
        .any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

/// `word` is in lower case.
pub(super) fn look_up(word: &str) -> Entry {
    static WORDS: LazyLock<HashMap<&str, Entry>> = LazyLock::new(|| {
        let mut words = HashMap::<_, Entry>::with_capacity(1500);
        for (class, list) in TABLE {
            list.split(' ').for_each(|word| words.entry(word).or_default().classes |= class);
        }
        for (list, metrics) in UNITS {
            list.split(' ').for_each(|word| words.entry(word).or_default().metrics = metrics);
        }
        words.entry("[ ]").or_default().classes = UNREAL | CONDITION;
        words
    });
    WORDS.get(word).copied().unwrap_or_default()
}
