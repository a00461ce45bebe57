//! Totals of files, searches and runs, in words: "1,204 lines", "Word count: 6,412".

use super::{
    Found,
    bounds::bound,
    counts,
    likely::{self, OF_TESTS},
};
use crate::{
    Figure, Outcome, Says, Subject,
    outline::Form,
    sentence::Sentence,
    shape::Shapes,
    totals::{self, Candidate, Layout},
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
const SIZES: [&str; 6] = ["bytes", "chars", "lines", "nonblank_lines", "nonempty_lines", "words"];
/// A size before one of these is what was allowed: "the 6,000-word limit".
const LIMITS: &str =
    "allowance budget cap ceiling goal limit maximum minimum quota target threshold";
/// A size beside one of these is of the file as it was.
const REPLACES: &str = "broken decomposed deleted dropped removed replaced replaces split";

/// Every number with a unit, which the classifier takes for a total or not.
pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    // The last unit, and whether a number has taken it.
    let mut last: Option<(usize, bool)> = None;
    // Where the phrase ends whose number was last taken for no total.
    let mut passed_over = None;
    // The same of the last total, and what it counts.
    let mut taken: Option<(usize, &str)> = None;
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
        // "Please attach the 250 rows (r-…)" gives a figure in passing.
        let is_granted = token.hedge == Some(Hedge::Plan)
            && !token.negated
            && !sentence.is(unit, TESTS)
            && bound(sentence, at).exact().is_some()
            && sentence.has(sentence.all(), ID)
            && !sentence.has(sentence.all(), IF);
        if found.used.contains(&at)
            || token.borrowed
            || !sentence.asserts(at) && !is_granted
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
        let candidate = Candidate { sentence, number: at, unit, layout, metrics, count, of: &of };
        // "The function in a.py is 6 lines" is of the function.
        let inside = (sentence.phrase(at).start + 1..at).any(|at| {
            (sentence.among(at, "in")
                || sentence.among(at, "to of for")
                    && (sentence.is_listed(at - 1, "TWEAK")
                        || sentence.among(at - 1, "diff patch")))
                && sentence.is(at + 1, PATH)
                && sentence.is(at + 2, BE)
                && !sentence.is(at.wrapping_sub(1), UNIT)
        });
        let is_final = |end: usize| {
            let has_aside = sentence.among(end, "(") && !sentence.is(end + 1, ID);
            !(sentence.among(end, "plus , -") || has_aside || less_blanks)
        };
        let is_added = sentence.among(at.wrapping_sub(1), "added removed deleted cut appended")
            && layout == Layout::Counted;
        let is_plain = PLAIN.all(tokens, at.saturating_sub(12)..at + 1).any(|it| {
            it.at == at
                && sentence.asserts(it.start)
                && is_final(it.end)
                && !sentence.among(it.end, "been")
        });
        // A list of numbers is all of one thing, and "it" may be the part that was just named.
        let phrase = sentence.phrase(at);
        let is_listed = phrase.start == at
            && passed_over.is_some_and(|end| {
                sentence.among(at.wrapping_sub(1), ", and")
                    && (end..at).all(|at| sentence.is(at, PAUSE | ID))
            });
        let is_of_a_part = found.before.names_a_part
            && of == Subject::Unsaid
            && (phrase.start..at)
                .all(|at| sentence.is(at, BE | ADVERB) || sentence.among(at, "it"))
            && phrase.start == 0
            && !sentence.says(phrase.clone(), "total");
        let is_a_change = sentence.among(0, "changes edits")
            && sentence.is(2, PATH)
            && sentence.among(3, ":")
            && at == 4;
        let is_other = inside
            || layout == Layout::Counted && sentence.among(unit + 1, LIMITS)
            || sentence.says(at..unit, "blank empty")
            || sentence.is(unit, TESTS) && sentence.says(0..at, "ci") && !sentence.has(at..tokens.len(), ID)
            || sentence.among(unit + 1, "apiece per") && layout == Layout::Counted && !sentence.is(unit + 2, ID)
            || layout == Layout::Counted && sentence.among(unit + 1, "added changed deleted removed") && sentence.is_edge(unit + 2)
            || (phrase.start..at).any(|at| sentence.among(at, "last") && sentence.among(at + 1, "month quarter release week year"))
            || sentence.among(unit + 1, "each") && sentence.is_edge(unit + 2) && !sentence.has(phrase.clone(), PATH)
            || layout == Layout::Elided && sentence.among(at.wrapping_sub(1), "of")
            || sentence.among(at.wrapping_sub(1), "from")
            || metrics == ["exit_code"] && sentence.is(at + 1, BE)
            || sentence.among(unit + 1, "plus") && metrics == ["columns"] && !sentence.is(unit + 2, NUMBER)
            // "It does not have 900 lines and 5,000 words."
            || phrase.start == at && tokens.get(at.wrapping_sub(2)).is_some_and(|it| it.negated && it.is(UNIT))
            || is_listed
            || is_of_a_part
            || is_a_change
            // A file that is named in words is for `sizes` to read.
            || sentence.says(phrase.start..at, "guide module") && !sentence.has(phrase.clone(), PATH | ID) && layout == Layout::Elided
            || sentence.among(at.wrapping_sub(1), "the")
                && sentence.among(unit + 1, "after before above below")
            || sentence.among(at.wrapping_sub(1), "by")
                && sentence.among(at.wrapping_sub(2), "grew grown shrank shrunk changed")
            || is_added && sentence.among(unit + 1, "to from in") && metrics[0] == "lines"
            || is_added && sentence.is(unit, TESTS)
            // "One function is 6 lines long"
            || sentence.is(at.wrapping_sub(1), BE)
                && at > 2
                && sentence.among(at - 3, "one a each")
                && totals::names_a_part(&tokens[at - 2])
            // "The tests are at 12 of 14" gives a share.
            || layout != Layout::Counted
                && sentence.is(unit, TESTS)
                && sentence.among(at + 1, "of")
                && tokens.get(at + 2).is_some_and(|whole| whole.value > token.value)
            || token.word == "one" && sentence.is(at.wrapping_sub(1), DETERMINER) && layout != Layout::Counted
            || sentence.is(at.wrapping_sub(1), NUMBER);
        // A path in a column's head, and not in the row, leaves open what the row is of.
        let is_plain = is_plain
            && (layout != Layout::Labelled
                || sentence.form != Form::Field
                || tokens[..unit].iter().any(|it| it.is(PATH) && it.start > tokens[unit].start));
        // "46 lines, 2,176 characters" are two sizes of one thing.
        let is_next_size = layout == Layout::Counted
            && phrase.start == at
            && (unit + 1..phrase.end).all(|at| sentence.is(at, ID))
            && SIZES.contains(&metrics[0])
            && taken.is_some_and(|(end, metric)| {
                end + 1 == at
                    && sentence.among(end, ", and")
                    && metric != metrics[0]
                    && SIZES.contains(&metric)
            });
        let examples = found.examples.iter_mut().filter(|_| !is_other);
        examples.for_each(|examples| examples.push(candidate.example()));
        let score = match is_plain || is_next_size {
            true => totals::SURE,
            false => {
                totals::score(&candidate).max(if candidate.is_unadorned() { 1 } else { i32::MIN })
            }
        };
        if is_other || score <= 0 || is_granted || layout == Layout::Loose {
            if !is_other
                && !["matches", "exit_code"].contains(&metrics[0])
                && score > totals::LIKELY
            {
                let metrics = if metrics == ["tests_run"] { OF_TESTS } else { metrics };
                found.cited.likely.push((
                    Figure { metrics, count, of, is_equation: false, is_doubtful: true },
                    None,
                    at,
                ));
            }
            passed_over = (!is_plain && count.exact().is_some() && layout == Layout::Counted)
                .then_some(phrase.end);
            continue;
        }
        found.used.push(at);
        taken = (unit + 1 == phrase.end).then_some((phrase.end, metrics[0]));
        let says = if metrics == ["tests_run"] {
            let mut run = counts::run_of(sentence, at, at + 1..unit.max(at) + 1, found);
            run.all |= sentence.has(sentence.clause(at), RUN | EVERY)
                || sentence.says(sentence.clause(at), "suite");
            if let Subject::Path(path) = &of {
                run.part = Some(sentence.message[path.clone()].into());
            }
            Says::Tests { of: run, outcome: Outcome::Ran, count }
        } else {
            Says::Figure(Figure {
                metrics,
                count,
                of,
                is_equation: false,
                is_doubtful: score < totals::SURE,
            })
        };
        found.say(says, at, if layout == Layout::Elided { at } else { unit });
    }
    likely::read(sentence, found);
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
fn subject(sentence: &Sentence, number: usize, unit: usize) -> Subject {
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
            || sentence.is(at.wrapping_sub(1), UNIT)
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
            !(paths > 1
                && sentence.is(at.wrapping_sub(1), PREPOSITION)
                && sentence.is(phrase.start, BE))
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
