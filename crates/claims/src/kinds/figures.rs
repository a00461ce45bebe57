//! Totals of files, searches and runs, in words: "1,204 lines", "Word count: 6,412".

use super::{Found, bounds::bound, counts};
use crate::{
    Figure, Outcome, Says, Subject,
    cues::Cue,
    outline::Form,
    sentence::Sentence,
    shape::Shapes,
    token::Token,
    words::{self, *},
};

/// From a number to its unit.
static COUNTED: Shapes = Shapes::new(&[
    "NUMBER of? them|those|which? BE @nonempty_lines|nonblank_lines",
    "NUMBER +? @UNIT",
    "NUMBER +? !PREPOSITION|BE|DETERMINER|NUMBER|ID|PATH|SPEAKER !PREPOSITION|BE|DETERMINER|NUMBER|ID|PATH|SPEAKER? !PREPOSITION|BE|DETERMINER|NUMBER|ID|PATH|SPEAKER? @UNIT",
]);
/// Wordings that are a file's total whatever stands around them.
static PLAIN: Shapes = Shapes::new(&[
    "^ PATH ADVERB* is|has|contains ADVERB|exactly|about* @NUMBER UNIT long|total? ID? $",
    "^ the report|csv|dataset|document ADVERB* has|contains ADVERB|exactly* @NUMBER UNIT ID? $",
    "^ PATH lines|words|rows|columns|headings : @NUMBER $",
    "^ PATH of @NUMBER UNIT $",
    "^ PATH went|grew|shrank from NUMBER UNIT? to @NUMBER UNIT ID? $",
    "a|an _? PATH of @NUMBER lines|words|rows $",
    "^ SPEAKER? double-checked|checked|measured|reviewed PATH : @NUMBER lines $",
    "@NUMBER lines total including",
    "CREATE|new DETERMINER|FILE* PATH (|,|-|: @NUMBER lines )",
    "WRITE PATH ( about? @NUMBER lines )",
    "^ PATH ( @NUMBER lines ) holds|contains|defines|has|is|provides",
    "a|new|the @NUMBER line PATH",
    "all|has|checked|verified the? @NUMBER citations",
    "PATH ( new , @NUMBER lines",
    "LITERAL|todo|todos|search : @NUMBER HITS left|remaining? ID? $",
    "SEARCH _* and? _* found|got|returned|produced only|just|exactly? @NUMBER HITS ID? $",
    "^ @NUMBER LITERAL|todo? HITS|todos BE? left|remain|remaining",
    "SEARCH : @NUMBER HITS in|across",
    "appears|occurs only|just|exactly @NUMBER times",
    "^ items|csv|dataset|report : @NUMBER rows|words ID? $",
    "size ( bytes ) : @NUMBER $",
    "^ PATH _* , and has @NUMBER UNIT",
    "RUN @NUMBER tests with|without|ID",
]);
static WITH_TEXT: Shapes = Shapes::new(&[
    "lines with|of actual|real? text|content",
    "lines that contain|have|hold any|actual? text|content|something|anything",
]);
static SEVERAL: Shapes = Shapes::new(&[
    "both|combined|together|deliverables|outputs",
    "between them",
    "NUMBER|all|these files|documents",
]);
/// A word that stands for a file as a whole.
const FILE_NOUNS: &str = "csv doc document draft file former latter report sheet spreadsheet";
/// A size beside one of these is of the file as it was.
pub const REPLACES: &str = "broken decomposed deleted dropped removed replaced replaces split";

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// "40 lines".
    Counted,
    /// "Lines: 40".
    Labelled,
    /// "40 lines here, and 12 there".
    Elided,
    /// "40 is the number of lines".
    Loose,
}

/// A number with a unit, which the tagger takes for a present total or not.
pub struct Total {
    pub at: usize,
    pub unit: usize,
    pub layout: Layout,
    pub figure: Figure,
    /// Its wording is that of a total, whatever stands around it.
    pub is_plain: bool,
    /// It is hedged, or far from its unit, so it can only be likely.
    pub is_weak: bool,
}

impl Total {
    /// Claims it, as `figure`.
    pub fn say(&self, figure: Figure, sentence: &Sentence, found: &mut Found) {
        let at = self.at;
        let says = if figure.metrics == ["tests_run"] {
            let mut run = counts::run_of(sentence, at, at + 1..self.unit.max(at) + 1, found);
            run.all |= sentence.has(sentence.clause(at), RUN | EVERY)
                || sentence.says(sentence.clause(at), "suite");
            if let Subject::Path(path) = figure.of {
                run.part = Some(sentence.message[path].into());
            }
            Says::Tests { of: run, outcome: Outcome::Ran, count: figure.count }
        } else {
            Says::Figure(figure)
        };
        found.say(says, at, if self.layout == Layout::Elided { at } else { self.unit });
        found.used.push(at);
    }
}

pub fn read(sentence: &Sentence, found: &Found) -> Vec<Total> {
    let (tokens, mut totals) = (&sentence.tokens, Vec::new());
    // The last unit, and whether a number has taken it.
    let mut last: Option<(usize, bool)> = None;
    let is_paired = sentence.says(sentence.all(), "respectively");
    let leaves_out = sentence.has(sentence.all(), EXCEPT | NONE)
        || sentence.says(sentence.all(), "stripping leaving leave not");
    let less_blanks = leaves_out && sentence.says(sentence.all(), "blank blanks empty")
        || WITH_TEXT.anywhere(tokens).is_some();
    let leaves_out_a_part = sentence.has(sentence.all(), EXCEPT)
        && !sentence.says(sentence.all(), "blank blanks empty header");
    let with_header = !leaves_out
        && sentence.says(sentence.all(), "including counting include")
        && sentence.says(sentence.all(), "header");
    for (at, token) in tokens.iter().enumerate() {
        if token.is(UNIT) && last.is_none_or(|(unit, _)| unit < at) && is_a_label(sentence, at) {
            last = Some((at, false));
        }
        if !token.is(NUMBER) {
            continue;
        }
        let counted = COUNTED.at(tokens, at).map(|it| it.at).map(|unit| {
            unit + usize::from(sentence.is(unit + 1, UNIT) && sentence.among(unit, "file test"))
        });
        let counted = counted.filter(|unit| {
            let is_next_key = sentence.among(unit + 1, ":")
                && sentence.is(unit + 2, NUMBER)
                && sentence.among(at.wrapping_sub(1), ":");
            !sentence.among(unit + 1, "=") && !is_next_key
        });
        let is_bare = tokens.get(at + 1).is_none_or(|next| {
            !next.is_plain() && !next.is(FILE | CHECK | PASS | FAIL | SKIP | PROBLEM)
                || sentence.among(at + 2, ": =")
        });
        let (unit, layout) = match (counted, last) {
            (Some(unit), _) => (unit, Layout::Counted),
            (None, Some((unit, false))) if is_bare && at < unit + 12 => (unit, Layout::Labelled),
            (None, Some((unit, true)))
                if is_bare
                    && token.word != "one"
                    && !sentence.is(unit, TESTS | FILE)
                    && !sentence.is(at + 1, LITERAL) =>
            {
                (unit, Layout::Elided)
            }
            _ => match loose_unit(sentence, at)
                .filter(|_| is_bare || sentence.among(at + 1, "exact"))
            {
                Some(unit) => (unit, Layout::Loose),
                None => continue,
            },
        };
        if layout != Layout::Loose {
            last = Some((unit, !sentence.among(at + 1, "→ to") || layout != Layout::Labelled));
        }
        let is_replaced = sentence.says(at..sentence.clause(at).end, REPLACES)
            && sentence.has(at..sentence.clause(at).end, BE)
            && sentence.among(at.wrapping_sub(1), "(");
        if found.used.contains(&at)
            || token.borrowed
            || token.negated
            || is_replaced
            || is_paired
            || leaves_out_a_part
        {
            continue;
        }
        let cited = tokens[at..].iter().take(4).find(|it| it.is(ID));
        let is_of_a_search = cited
            .is_some_and(|id| found.cited.searches.iter().any(|it| it.id == id.text))
            && !sentence.has(sentence.clause(at), PATH)
            || sentence.has(sentence.clause(at), SEARCH | HITS)
            || sentence
                .says(sentence.clause(at), "appears appear occurs mention mentioned matched")
            || sentence.among(at.wrapping_sub(1), "on") && !sentence.has(sentence.phrase(at), PATH);
        let metrics: &[&str] = match words::look_up(&tokens[unit].word).metrics {
            ["lines"]
                if is_of_a_search && !sentence.says(sentence.clause(at), "covered covers") =>
            {
                &["matches", "lines"]
            }
            ["lines"] if less_blanks || sentence.among(at + 1, "such") => {
                &["lines", "nonblank_lines", "nonempty_lines"]
            }
            ["rows"] if with_header => &["rows", "records"],
            ["files", ..] if sentence.is(unit + 1, SEARCH) => &["files_searched"],
            metrics => metrics,
        };
        let (count, of) = (bound(sentence, at), subject(sentence, at, unit));
        let is_final = |end: usize| {
            let has_aside = sentence.among(end, "(") && !sentence.is(end + 1, ID);
            !(sentence.among(end, "plus , -") || has_aside || less_blanks)
        };
        let is_plain = PLAIN.all(tokens, at.saturating_sub(12)..at + 1).any(|it| {
            it.at == at
                && sentence.asserts(it.start)
                && is_final(it.end)
                && !sentence.among(it.end, "been")
        });
        // A path in a column's head, and not in the row, leaves open what the row is of.
        let is_plain = is_plain
            && (layout != Layout::Labelled
                || sentence.form != Form::Field
                || tokens[..unit].iter().any(|it| it.is(PATH) && it.start > tokens[unit].start));
        let figure = Figure { metrics, count, of, is_equation: false, is_doubtful: true };
        let is_weak = token.hedge.is_some() || layout == Layout::Loose;
        let mut total = Total { at, unit, layout, figure, is_plain, is_weak };
        let is_a_field = layout == Layout::Labelled
            && sentence.among(unit + 1, "=")
            && unit + 2 == at
            && sentence.is(unit, TESTS)
            && !sentence.is(unit.wrapping_sub(1), LITERAL);
        total.is_plain = !is_weak && (is_plain || is_a_field || is_unadorned(sentence, &total));
        totals.push(total);
    }
    totals
}

/// Its sentence holds nothing but a file and its sizes: "a.md has 12 lines and 80 words".
fn is_unadorned(
    sentence: &Sentence,
    Total { at: number, unit, layout, figure, .. }: &Total,
) -> bool {
    let tokens = &sentence.tokens;
    let is_idle = |(at, token): (usize, &Token)| match token.cue {
        _ if token.is(NUMBER) => {
            let is_alike = || words::look_up(&tokens[at + 1].word).metrics == figure.metrics;
            at == *number || sentence.is(at + 1, UNIT) && !is_alike()
        }
        _ if token.is(PREPOSITION) => token.among("at in of") && !sentence.is(at + 1, UNIT),
        _ if token.negated || token.among("a an each every had was were") => false,
        Some(Cue::Whole | Cue::Has | Cue::Idle) => true,
        Some(_) => false,
        None => {
            token.is(ID | PATH | FOLDER | BE | UNIT | DETERMINER | ADVERB | EVERY | YIELDS)
                || token.among(", and : ( - = →")
        }
    };
    let is_a_size = !["matches", "tests_run", "files", "exit_code"].contains(&figure.metrics[0]);
    let is_direct = match layout {
        Layout::Counted => {
            let is_placed = *number == 0 && sentence.among(2, "in") && sentence.is(3, PATH);
            *unit == number + 1 && (sentence.has(0..*number, PATH) || is_placed)
        }
        Layout::Labelled => {
            sentence.form == Form::Field && number + 1 == tokens.len() && unit + 2 == *number
        }
        _ => false,
    };
    is_a_size
        && is_direct
        && figure.count.exact().is_some()
        && tokens.iter().enumerate().all(is_idle)
}

/// The nearest size that is spoken of around a number with no unit: "380 is the number of lines".
fn loose_unit(sentence: &Sentence, number: usize) -> Option<usize> {
    let is_a_size = |at: &usize| {
        sentence.is(*at, UNIT)
            && !sentence.is(*at, FILE | TESTS | HITS)
            && !sentence.is(at.wrapping_sub(1), NUMBER)
            && !sentence.among(*at, "exit_code results times todo todos")
    };
    let is_a_count = sentence.tokens[number].value > Some(1) && sentence.has(sentence.all(), ID);
    sentence.all().filter(|_| is_a_count).filter(is_a_size).min_by_key(|at| at.abs_diff(number))
}

/// "Lines: 40" and "the row count is 40", but not "line 40" or "the file has 40".
fn is_a_label(sentence: &Sentence, unit: usize) -> bool {
    let word = &sentence.tokens[unit].word;
    (word.ends_with('s') || word.contains('_') || word.starts_with('h') && word.len() == 2)
        && word != "times"
}

/// Whose figure it is: a path in its phrase, or else in what leads up to it.
pub fn subject(sentence: &Sentence, number: usize, unit: usize) -> Subject {
    let tokens = &sentence.tokens;
    let phrase = sentence.phrase(number);
    let path = |at: usize| Subject::Path(tokens[at].place());
    let is_path = |at: &usize| {
        tokens[*at].is(PATH) || tokens[*at].is(FOLDER) && tokens[*at].text.ends_with('/')
    };
    let clause = sentence.clause(number);
    let own = (clause.start..number)
        .rfind(|at| {
            tokens[*at].borrowed || sentence.among(*at, ":") && sentence.form == Form::Field
        })
        .map_or(clause.start, |at| at + 1);
    let paths = clause.clone().filter(is_path).count();
    let is_summed = unit > number
        && SEVERAL.find(tokens, own..phrase.end).is_some_and(|it| {
            it.start != number
                && !sentence.has(it.end.min(number)..number, PATH)
                    | sentence.among(it.start, "together combined")
        })
        || paths > 1
            && sentence.says(clause.clone(), "total sum")
            && !sentence.has(number..phrase.end, PATH)
                | sentence.says(number..phrase.end, "across");
    let after = (number.max(unit) + 1..phrase.end).find(is_path).filter(|at| {
        sentence.among(at.wrapping_sub(1), "in of for at to")
            || sentence.is(at.wrapping_sub(1), UNIT | NUMBER)
    });
    let before = (phrase.start..number).rfind(is_path).filter(|at| {
        !sentence.among(at.wrapping_sub(1), "of in")
            || !sentence.is(at.wrapping_sub(2), UNIT)
            || !sentence.is(at.wrapping_sub(3), NUMBER)
    });
    let is_paired = before.is_some_and(|at| {
        at > 1 && sentence.among(at.wrapping_sub(1), "and") && is_path(&(at - 2))
    });
    let noun = (phrase.start..phrase.end).find(|at| sentence.among(*at, FILE_NOUNS) && *at != unit);
    if is_summed {
        Subject::Several
    } else if is_paired {
        Subject::Unsaid
    } else if let Some(at) = after
        .filter(|at| before.is_none() || sentence.among(at.wrapping_sub(1), "in of"))
        .or(before)
    {
        path(at)
    } else if let Some(at) =
        noun.filter(|at| !sentence.among(*at, "file") && !sentence.has(clause.start..*at, PATH))
    {
        Subject::Noun(tokens[at].place())
    } else {
        // "a.md (12 lines, 80 words)", "a.md, which has 12 lines", "a.md: 12 lines".
        let earlier = (clause.start..phrase.start).rfind(is_path).filter(|at| {
            let is_governed =
                sentence.is(at.wrapping_sub(1), PREPOSITION) && sentence.is(phrase.start, BE);
            paths == 1 || !sentence.is(phrase.start, SPEAKER) && !is_governed
        });
        let is_leading = |at: &usize| {
            noun.is_none_or(|at| sentence.among(at, "file"))
                && (paths == 1
                    || !sentence.has(
                        phrase.end
                            ..sentence.phrase(phrase.end + 1).end.min(tokens.len()).max(phrase.end),
                        PATH,
                    )
                    || sentence.among(phrase.start.wrapping_sub(1), "( :"))
                && !(*at > 1
                    && sentence.among(at.wrapping_sub(1), "and")
                    && is_path(&(at - 2))
                    && !sentence.among(at + 1, "("))
        };
        earlier
            .filter(|_| !sentence.among(phrase.start, "you"))
            .filter(is_leading)
            .map_or(Subject::Unsaid, path)
    }
}
