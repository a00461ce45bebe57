//! Figures as tools print them: `lines=979`, an exit code, the output of `wc`.

use super::{Found, bounds::bound};
use crate::{
    Bound, Figure, Says, Subject,
    sentence::Sentence,
    shape::Shapes,
    words::{self, *},
};

static EXIT_CODE: Shapes = Shapes::new(&["exit_code :|=|BE|of? @NUMBER"]);
static WC_LINE: Shapes = Shapes::new(&[
    "COMMAND : @NUMBER PATH|total $",
    "COMMAND :|→? YIELDS|says|ADVERB* @NUMBER lines? $",
]);
static OF_CITATIONS: [&str; 6] =
    ["citations", "verified", "partial", "absent", "unresolved", "unconfirmable"];

pub fn read(sentence: &Sentence, found: &mut Found) {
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
                    is_doubtful: false,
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
                is_doubtful: false,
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
            let operand = tokens[0].start + "wc -l ".len()..tokens[0].place().end;
            let of = match tokens.get(line.at + 1) {
                Some(file) if file.is(PATH) => Subject::Path(file.place()),
                _ if sentence.message[operand.clone()].starts_with('<') => Subject::Unsaid,
                _ if sentence.message[operand.clone()].contains([' ', '*']) => Subject::Several,
                _ => Subject::Path(operand),
            };
            found.say(
                Says::Figure(Figure {
                    metrics,
                    count: bound(sentence, line.at),
                    of,
                    is_equation: false,
                    is_doubtful: false,
                }),
                line.at,
                line.at,
            );
            found.used.push(line.at);
        }
    }
}
