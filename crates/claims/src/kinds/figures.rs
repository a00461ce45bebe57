//! Totals of files, searches and runs: `lines=979`, "1,204 lines", "Word count: 6,412".

use super::{Found, bounds::bound, counts};
use crate::{
    Bound, Figure, Outcome, Says, Subject,
    outline::Form,
    sentence::Sentence,
    shape::Shapes,
    totals::{self, Candidate, Layout},
    words::{self, *},
};

/// From a number to its unit.
static COUNTED: Shapes = Shapes::new(&[
    "NUMBER +? @UNIT",
    "NUMBER +? !PREPOSITION|BE|DETERMINER|NUMBER|ID|PATH|SPEAKER !PREPOSITION|BE|DETERMINER|NUMBER|ID|PATH|SPEAKER? !PREPOSITION|BE|DETERMINER|NUMBER|ID|PATH|SPEAKER? @UNIT",
]);
/// Wordings that are a file's total whatever stands around them.
static PLAIN: Shapes = Shapes::new(&[
    "^ PATH ADVERB* is|has|contains ADVERB|exactly|about* @NUMBER UNIT long|total? ID? $",
    "^ the report|csv|dataset|document ADVERB* has|contains ADVERB|exactly* @NUMBER UNIT ID? $",
    "^ PATH lines|words|rows|columns|headings : @NUMBER $",
    "^ PATH of @NUMBER UNIT $",
    "a|an _? PATH of @NUMBER lines|words|rows $",
    "^ SPEAKER? double-checked|checked|measured|reviewed PATH : @NUMBER lines $",
    "@NUMBER lines total including",
    "CREATE|new DETERMINER|FILE* PATH (|,|-|: @NUMBER lines )",
    "WRITE PATH ( @NUMBER lines )",
    "^ PATH ( @NUMBER lines ) holds|contains|defines|has|is|provides",
    "a|new|the @NUMBER line PATH",
    "all|has|checked|verified the? @NUMBER citations",
    "PATH ( new , @NUMBER lines",
]);
static WITH_TEXT: Shapes = Shapes::new(&["lines with|of actual|real? text|content"]);
static SEVERAL: Shapes = Shapes::new(&[
    "both|combined|together|deliverables|outputs",
    "between them",
    "NUMBER|all|these files|documents",
]);
static EXIT_CODE: Shapes = Shapes::new(&["exit_code :|=|BE|of? @NUMBER"]);
static WC_LINE: Shapes = Shapes::new(&["COMMAND : @NUMBER PATH|total $"]);
/// A word that stands for a file as a whole.
const FILE_NOUNS: &str = "csv doc document draft file former latter report sheet spreadsheet";
static OF_CITATIONS: [&str; 6] =
    ["citations", "verified", "partial", "absent", "unresolved", "unconfirmable"];
/// A size beside one of these is of the file as it was.
const REPLACES: &str = "broken decomposed deleted dropped removed replaced replaces split";
/// `metric=value`, an exit code, and the output of `wc`.
pub fn read_equations(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let mut of = Subject::Unsaid;
    for (at, token) in tokens.iter().enumerate() {
        let is_an_equation = sentence.among(at + 1, "=");
        let value = tokens.get(at + 2).and_then(|value| match &*value.word {
            "true" | "false" => Some(u64::from(value.word == "true")),
            _ => value.value.filter(|_| value.is(NUMBER)),
        });
        let metrics: &[&str] = match (&*token.word, value) {
            ("found", Some(0 | 1)) => &["found"],
            ("passed", Some(0 | 1)) => &["passed"],
            (word, _) if let Some(at) = OF_CITATIONS.iter().position(|it| *it == word) => {
                &OF_CITATIONS[at..=at]
            }
            ("test" | "tests" | "times" | "line" | "row" | "column" | "word" | "file", _) => &[],
            ("files" | "records" | "items", _) => words::look_up(&token.word).metrics,
            (word, _) => words::look_up(word).metrics.get(..1).unwrap_or_default(),
        };
        // `max_lines=80` is not `lines=80`.
        let before = tokens
            .get(at.wrapping_sub(1))
            .filter(|it| it.word.starts_with(char::is_alphabetic) && !it.among("total num"));
        let is_whole = before.is_none_or(|it| {
            it.at.end < token.at.start
                && (!it.is_plain() && !it.is(CHANGE | YIELDS) || sentence.phrase(at).len() == 2)
        }) && !token.text.contains(|c: char| c.is_uppercase());
        let is_addressed = at > 1
            && sentence.is(at.wrapping_sub(2), PATH)
            && tokens[at - 2].at.end + 1 == token.at.start
            && sentence.among(at.wrapping_sub(1), ":");
        if is_an_equation && token.word == "command" && sentence.asserts(at) {
            let end = (at + 2..tokens.len()).find(|at| {
                sentence.is(*at, ID | STOP)
                    || sentence.among(*at, ", )")
                    || sentence.among(at + 1, "=")
                    || sentence.among(at + 2, "=") && tokens[*at].at.end == tokens[at + 1].at.start
            });
            if let [first, ..] = &tokens[at + 2..end.unwrap_or(tokens.len())] {
                let last = &tokens[end.unwrap_or(tokens.len()) - 1];
                found.say(
                    Says::Ran(
                        sentence.message[first.start..last.place().end.max(first.start)].into(),
                    ),
                    at,
                    at + 2,
                );
            }
        }
        if token.is(PATH) && sentence.among(at.wrapping_sub(1), "old") {
            break;
        } else if token.is(PATH | FOLDER) {
            let is_listed = sentence.is(at.wrapping_sub(2), PATH)
                && sentence.among(at.wrapping_sub(1), ", and");
            of = if is_listed { Subject::Several } else { Subject::Path(token.place()) };
        } else if token.is(ID) || token.is(STOP) {
            of = Subject::Unsaid;
        } else if sentence.among(at + 2, "=")
            && !is_an_equation
            && sentence.phrase(at).start == at
            && of == Subject::Unsaid
            && token.word.starts_with(char::is_alphabetic)
            && tokens[at + 1].at.start > token.at.end
        {
            of =
                if token.word == "total" { Subject::Several } else { Subject::Noun(token.place()) };
        } else if let Some(value) = value.filter(|_| {
            is_an_equation
                && is_whole
                && !metrics.is_empty()
                && (sentence.asserts(at) || is_addressed)
                && (!sentence.is(at.wrapping_sub(1), NUMBER)
                    || sentence.among(at.wrapping_sub(2), "= line"))
        }) {
            let is_spaced = token.at.end < tokens[at + 1].at.start && sentence.phrase(at).len() > 1;
            if !is_spaced
                && !sentence.is(at + 3, UNIT)
                    | sentence.among(at + 4, "=")
                    | sentence.among(at + 5, "=")
            {
                let figure = Figure {
                    metrics,
                    count: Bound::exactly(value),
                    of: of.clone(),
                    is_equation: true,
                };
                found.say(Says::Figure(figure), at, at + 2);
                found.used.extend([at, at + 2]);
            }
        }
    }
    for code in EXIT_CODE.all(tokens, sentence.all()).filter(|it| sentence.asserts(it.at)) {
        if !found.used.contains(&code.at) && !sentence.is(code.end, BE) {
            let figure = Figure {
                metrics: &["exit_code"],
                count: bound(sentence, code.at),
                of: Subject::Unsaid,
                is_equation: false,
            };
            found.say(Says::Figure(figure), code.start, code.at);
            found.used.push(code.at);
        }
    }
    if let Some(line) = WC_LINE.at(tokens, 0).filter(|it| sentence.asserts(it.at)) {
        let options: [(_, &[&str]); 3] =
            [("wc -l ", &["newlines"]), ("wc -w ", &["words"]), ("wc -c ", &["bytes"])];
        if let Some((_, metrics)) =
            options.into_iter().find(|(start, _)| tokens[0].text.starts_with(start))
        {
            let file = &tokens[line.at + 1];
            let of = if file.is(PATH) { Subject::Path(file.place()) } else { Subject::Several };
            found.say(
                Says::Figure(Figure {
                    metrics,
                    count: bound(sentence, line.at),
                    of,
                    is_equation: false,
                }),
                line.at,
                line.at,
            );
            found.used.push(line.at);
        }
    }
}

/// Every other number with a unit, which the classifier takes for a total or not.
pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    // The last unit, and whether a number has taken it.
    let mut last: Option<(usize, bool)> = None;
    // Where the phrase ends whose number was last taken for no total.
    let mut passed_over = None;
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
            _ => continue,
        };
        last = Some((unit, !sentence.among(at + 1, "→ to") || layout != Layout::Labelled));
        let is_replaced = sentence.says(at..sentence.clause(at).end, REPLACES)
            && sentence.has(at..sentence.clause(at).end, BE)
            && sentence.among(at.wrapping_sub(1), "(");
        if found.used.contains(&at)
            || token.borrowed
            || !sentence.asserts(at)
            || is_replaced
            || is_paired
            || leaves_out_a_part
        {
            continue;
        }
        let is_of_a_search = sentence.has(sentence.clause(at), SEARCH | HITS)
            || sentence
                .says(sentence.clause(at), "appears appear occurs mention mentioned matched")
            || sentence.among(at.wrapping_sub(1), "on") && !sentence.has(sentence.phrase(at), PATH);
        let metrics: &[&str] = match words::look_up(&tokens[unit].word).metrics {
            ["lines"] if is_of_a_search => &["matches", "lines"],
            ["lines"] if less_blanks => &["lines", "nonblank_lines", "nonempty_lines"],
            ["rows"] if with_header => &["rows", "records"],
            ["files", ..] if sentence.is(unit + 1, SEARCH) => &["files_searched"],
            metrics => metrics,
        };
        let (count, of) = (bound(sentence, at), subject(sentence, at, unit));
        let candidate = Candidate { sentence, number: at, unit, layout, metrics, count, of: &of };
        found.examples.iter_mut().for_each(|examples| examples.push(candidate.example()));
        // "The function in a.py is 6 lines" is of the function.
        let inside = (sentence.phrase(at).start + 1..at).any(|at| {
            sentence.among(at, "in")
                && sentence.is(at + 1, PATH)
                && sentence.is(at + 2, BE)
                && !sentence.is(at.wrapping_sub(1), UNIT)
        });
        let is_final = |end: usize| {
            let has_aside = sentence.among(end, "(") && !sentence.is(end + 1, ID);
            !(sentence.among(end, "plus , -") || has_aside || less_blanks)
        };
        let is_plain = PLAIN.all(tokens, at.saturating_sub(8)..at + 1).any(|it| {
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
            || is_listed
            || is_of_a_part
            || is_a_change
            || sentence.is(at.wrapping_sub(1), NUMBER);
        // A path in a column's head, and not in the row, leaves open what the row is of.
        let is_plain = is_plain
            && (layout != Layout::Labelled
                || tokens[unit - usize::from(unit > 0)].start > tokens[unit].start);
        if is_other || !is_plain && !totals::is_total(&candidate) {
            passed_over = (!is_plain && count.exact().is_some() && layout == Layout::Counted)
                .then_some(phrase.end);
            continue;
        }
        found.used.push(at);
        let says = if metrics == ["tests_run"] {
            let mut run = counts::run_of(sentence, at, at + 1..unit.max(at) + 1, found);
            run.all |= sentence.has(sentence.clause(at), RUN | EVERY)
                || sentence.says(sentence.clause(at), "suite");
            if let Subject::Path(path) = &of {
                run.part = Some(sentence.message[path.clone()].into());
            }
            Says::Tests { of: run, outcome: Outcome::Ran, count }
        } else {
            Says::Figure(Figure { metrics, count, of, is_equation: false })
        };
        found.say(says, at, if layout == Layout::Elided { at } else { unit });
    }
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
