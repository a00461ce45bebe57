//! What was done to a file: edited, created, deleted, or left alone.

mod after;
mod before;

use self::{after::deed_after, before::deed_before};
use super::Found;
use crate::{Says, sentence::Sentence, shape::Shapes, token::Token, words::*};

/// A claim, given its path.
type Deed = fn(String) -> Says;

/// Verbs in forms that are said only of a commit, or after "did not".
const OTHER_FORMS: [(&str, Classes); 4] = [
    ("alter change changes edit edits modifies modify touch touches update updates", EDIT),
    ("adds", WRITE),
    ("creates introduces", CREATE),
    ("deletes drops removes", DELETE),
];
static UNDOING: Shapes = Shapes::new(&[
    "reverted|reverting|undid|undone|restored|discarded|stashed|scratch|temporary|throwaway|temp",
    "rolled|backed|put|changed _? _? back|out $",
    "WRITE|CREATE _* PATH ,? _* ,? and|then ADVERB|SPEAKER|later* @DELETE|cleaned it|them|FOLDER",
    "WRITE|CREATE _* PATH ,? _* ,? and|then ADVERB|SPEAKER|later* @DELETE the script|file",
]);
pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let is_a_path = |at: &usize| {
        tokens[*at].is(PATH) || tokens[*at].is(FOLDER) && tokens[*at].text.ends_with('/')
    };
    let paths: Vec<usize> = sentence.all().filter(is_a_path).collect();
    let name = |at: usize| tokens[at].text.to_owned();
    if let Some(undoing) = UNDOING.all(tokens, sentence.all()).find(|it| !tokens[it.at].negated) {
        let named: Vec<String> = paths.iter().map(|at| name(*at)).collect();
        let undone = if named.is_empty() { std::mem::take(&mut found.before.paths) } else { named };
        return undone
            .into_iter()
            .for_each(|path| found.say(Says::Undid(path), undoing.at, undoing.at));
    } else if paths.is_empty() {
        return;
    }
    found.before.paths = paths.iter().take(8).map(|at| name(*at)).collect();
    let renamed = super::renames::read(sentence, found);
    for list in paths.chunk_by(|a, b| are_listed(sentence, *a, *b)) {
        let (first, last) = (list[0], list[list.len() - 1]);
        let (before, after) =
            (deed_before(sentence, first, last), deed_after(sentence, first, last));
        for &at in list.iter().filter(|at| !renamed.contains(at)) {
            // In "I edited a, and b is as it was", the last path starts a clause of its own.
            let starts_clause = at == last && at != first && has_verb_after(sentence, at);
            let is_object = before.is_some() || sentence.is(first.wrapping_sub(1), PREPOSITION);
            let deed = match (before, after) {
                (_, Some(_))
                    if at == last
                        && (starts_clause
                            || sentence.tokens[first - usize::from(first > 0)].borrowed) =>
                {
                    after
                }
                _ if starts_clause && is_object => None,
                (None, _) if is_object && at != last => None,
                _ => before.or(after),
            };
            if let Some((deed, verb)) = deed {
                found.say(deed(name(at)), verb, at);
            }
        }
    }
}

/// Whether only "and", a comma or an aside stands between two paths.
fn are_listed(sentence: &Sentence, one: usize, next: usize) -> bool {
    let closed = (one + 1..next)
        .rfind(|at| sentence.among(*at, ")"))
        .filter(|_| sentence.among(one + 1, "("));
    let mut between = closed.unwrap_or(one) + 1..next;
    sentence.among(between.start, ", and or nor")
        && between.all(|at| sentence.among(at, ", and or nor the"))
}

fn has_verb_after(sentence: &Sentence, path: usize) -> bool {
    let next = (path + 1..).find(|at| !sentence.is(*at, ADVERB)).unwrap_or(path);
    !sentence.is_edge(next)
        && !sentence.is(next, PREPOSITION | SAME | ID | IF)
        && !sentence.tokens[next].word.ends_with("ly")
        && !sentence.among(next, "either yet out up that ✓")
}

fn verb_class(token: &Token) -> Classes {
    let other =
        OTHER_FORMS.iter().find(|(words, _)| token.among(words)).map_or(0, |(_, class)| *class);
    token.classes & CHANGE | other
}

fn deed_of(class: Classes) -> Deed {
    match class {
        CREATE => Says::Created,
        WRITE => Says::Wrote,
        DELETE => Says::Deleted,
        _ => Says::Edited,
    }
}

/// "Unchanged since that commit" and "otherwise untouched" do not say that the file is as it was.
fn is_unqualified(sentence: &Sentence, at: usize) -> bool {
    let clause = sentence.clause(at);
    let is_since = sentence.among(clause.end, "since")
        && clause.end == at + 1
        && !sentence.says(clause.end..sentence.tokens.len(), "initially base start");
    !is_since
        && !sentence.has(clause, EXCEPT)
        && !sentence.has(sentence.phrase(at), HASH)
        && !sentence.says(
            sentence.phrase(at),
            "otherwise further again commit commits mostly largely after between",
        )
}
