//! Statements that leave words out, with the words put back: a "yes", "and so is a.py", a record's field.

use crate::{token::Token, words::*};

/// Whether a question that starts so may be answered with yes or no.
pub fn opens(first: &Token) -> bool {
    first.is(BE) || first.among("do does did any anything")
}

/// "Is the tree clean? Yes" is "the tree clean", and "Any TODOs left? No" is "no TODOs left".
pub fn answer<'a>(mut question: Vec<Token<'a>>, answer: &[Token]) -> Option<Vec<Token<'a>>> {
    let reply = &answer[..answer.iter().position(|it| it.is(BREAK)).unwrap_or(answer.len())];
    let word = reply.last()?;
    // "It does", "they did not", "not at all".
    let is_an_echo = reply.len() > 1
        && reply.iter().all(|it| {
            it.is(BE | NOT | ADVERB) || it.among("it they i do does did at all both sure")
        });
    let is_no = is_an_echo && reply.iter().any(|it| it.is(NOT))
        || reply.len() == 1 && word.among("no nope none");
    let is_yes = is_an_echo && !is_no
        || reply.len() == 1 && word.among("yes yep yeah yup absolutely indeed");
    let is_qualified = |it: &Token| {
        it.is(EXCEPT) || it.among("but though although only mostly about") || is_yes && it.is(NOT)
    };
    let is_plain = (is_yes || is_no) && !answer.iter().any(is_qualified);
    question.pop();
    question.first().filter(|first| is_plain && opens(first))?;
    if question.get(1).is_some_and(|it| it.among("you i")) {
        question[1].read_as(if is_yes { "did" } else { "not" });
        question[0].read_as("i");
    } else {
        let any = question.iter().position(|it| it.among("any anything"));
        let is_still_there = matches!(&question[..], [.., still, there] if still.word == "still" && there.among("there around present"));
        match (is_yes, any) {
            (true, None) => {}
            (false, Some(at)) => {
                let none = if question[at].word == "any" { "no" } else { "nothing" };
                question[at].read_as(none);
            }
            (false, None) if is_still_there => question.last_mut()?.read_as("gone"),
            _ => return None,
        }
        if !question[0].is(NONE) {
            question[0].read_as("indeed");
        }
    }
    question.iter_mut().for_each(|token| token.at.end = word.at.end);
    Some(question)
}

/// "a.py is gone, and so is b.py" also says "b.py is gone".
pub fn echo<'a>(tokens: &[Token<'a>]) -> Option<Vec<Token<'a>>> {
    let at = tokens.iter().position(|it| it.word == "likewise")?;
    let subject = &tokens[at + 1..];
    let subject = &subject[..subject.iter().position(|it| it.is(BREAK)).unwrap_or(subject.len())];
    let end = subject.last().filter(|last| subject.len() < 4 && !last.is(CHECK & !TESTS))?.at.end;
    let mut before = tokens[..at].rsplit(|it| it.is(BREAK)).skip_while(|it| it.is_empty());
    let phrase = before.next().filter(|phrase| {
        !phrase.iter().any(|it| it.is(IF | PLAN | HEARSAY | EARLIER | PASS | FAIL))
    })?;
    let said = &phrase[phrase.iter().position(|it| it.is(BE))?..];
    let moved = |token: &Token<'a>| Token { at: end..end, ..token.clone() };
    let is_told = !tokens[..at].iter().any(|it| it.is(IF | PLAN | HEARSAY) || it.word == "?");
    is_told.then(|| subject.iter().cloned().chain(said.iter().map(moved)).collect())
}

/// Whether the words are a field that names what its record is about: `path: a.py`.
pub fn names_a_subject(tokens: &[Token]) -> bool {
    matches!(tokens, [_, colon, value] | [_, _, colon, value] if colon.word == ":" && value.is(PATH | HASH))
}

/// Whether they are a field that says something of that: `status: deleted`.
pub fn needs_a_subject(tokens: &[Token]) -> bool {
    matches!(tokens, [key, colon, ..] if colon.word == ":" && key.among("action change committed line new pushed state status to"))
}
