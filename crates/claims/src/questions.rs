//! A question and its "yes" or "no", as the statement that they make.

use crate::{token::Token, words::*};

/// Whether a question that starts so may be answered with yes or no.
pub fn opens(first: &Token) -> bool {
    first.is(BE) || first.among("do does did any anything")
}

/// "Is the tree clean? Yes" is "the tree clean", and "Any TODOs left? No" is "no TODOs left".
pub fn answer<'a>(mut question: Vec<Token<'a>>, answer: &[Token]) -> Option<Vec<Token<'a>>> {
    let word = answer.first().filter(|_| answer.get(1).is_none_or(|next| next.is(BREAK)))?;
    let is_yes = word.among("yes yep yeah yup");
    let is_qualified = |it: &Token| {
        it.is(EXCEPT) || it.among("but though although only mostly about") || is_yes && it.is(NOT)
    };
    let is_plain = (is_yes || word.among("no nope none")) && !answer.iter().any(is_qualified);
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
