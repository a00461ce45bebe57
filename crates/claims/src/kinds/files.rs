//! What was done to a file: edited, created, deleted, or left alone.

mod after;
mod before;

pub use self::before::POINTS_AT;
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
static NO_CHANGE: Shapes = Shapes::new(&[
    "{ NIL|NOT @TOUCH|EDITS PATH|FOLDER } INSIDE|FILE|YIELDS|NUMBER|against|anything|base|byte|character|either|for|get|line|made|make|necessary|need|needed|needs|received|require|required|see|to|you",
    "{ @diff empty PATH|FOLDER } INSIDE|against|base|for|git|main",
    "{ @SAME PATH|FOLDER } FILE|as|base|code|contents|everything|in|initially|inside|kept|leave|leaving|left|main|to|under",
]);
static UNDOING: Shapes = Shapes::new(&[
    "reverted|reverting|undid|undone|restored|discarded|stashed|scratch|temporary|throwaway|temp",
    "rolled|backed|put|changed _? _? back|out $",
    "WRITE|CREATE _* PATH ,? _* ,? and|then ADVERB|SPEAKER|later* @DELETE|cleaned it|them|FOLDER",
    "WRITE|CREATE _* PATH ,? _* ,? and|then ADVERB|SPEAKER|later* @DELETE the script|file",
]);
static WAS_NOT_THERE: Shapes =
    Shapes::new(&["_ ,|( which did|was not exist|there", "_ as? ,|(? a? new file|module? $"]);
/// An exception that leaves all other files as they were.
static A_NEW_FILE: Shapes =
    Shapes::new(&["_ for? adding|creating PATH ,", "_ for? the new PATH ,"]);

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let is_a_path = |at: &usize| {
        tokens[*at].is(PATH)
            || tokens[*at].is(FOLDER)
                && (tokens[*at].text.ends_with('/') || tokens[*at].text == "src")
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
        let same = left_alone(sentence, first, last).map(|verb| (Says::Unchanged as Deed, verb));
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
            if let Some((deed, verb)) = deed.or(same) {
                let says = match deed(name(at)) {
                    Says::Wrote(path) if WAS_NOT_THERE.at(tokens, at).is_some() => {
                        Says::Created(path)
                    }
                    says => says,
                };
                let is_denied = matches!(says, Says::Edited(_)) && denies_edits(sentence, at);
                if !is_denied {
                    found.say(says, verb, at);
                }
            }
        }
    }
}

/// "a.py now handles it without any edits".
pub fn denies_edits(sentence: &Sentence, path: usize) -> bool {
    (path..sentence.phrase(path).end).any(|at| {
        sentence.is(at, NONE)
            && (sentence.is_listed(at + 1, "EDITS")
                || sentence.is_listed(at + 1, "TOUCH") && sentence.among(at + 2, "it"))
            && !sentence.is(at + 2, PREPOSITION)
    })
}

/// Where the phrase says, in whatever order, that the paths from `first` to `last` have no change.
fn left_alone(sentence: &Sentence, first: usize, last: usize) -> Option<usize> {
    let tokens = &sentence.tokens;
    let bag = NO_CHANGE.at(tokens, sentence.phrase(first).start).filter(|it| it.end > first)?;
    // "The change is not in a.py" is of one change.
    let is_of_one = (bag.start..bag.end).any(|at| {
        sentence.among(at, "the my this that its") && sentence.is_listed(at + 1, "TWEAK")
            || sentence.is(at, PATH)
                && sentence.is_listed(at + 1, "EDITS")
                && sentence.is(at + 2, BE)
                && sentence.is(at + 3, NOT)
    });
    // "The code in a.py" is all of it, and "the helper in a.py" is not.
    let is_of_a_part = sentence.says(bag.start..first, "helper test doc script migration utility")
        && sentence.has(bag.start..first, PREPOSITION);
    // "It changes no files" is of whatever "it" is.
    let is_a_verb = sentence.tokens[bag.at].word.ends_with('s') && sentence.is(bag.at + 1, NONE);
    let is_said = !is_of_a_part
        && !is_a_verb
        && (bag.start..bag.end).all(|at| tokens[at].hedge.is_none())
        && !tokens[bag.start].negated;
    let is_whole = first == last || sentence.is_edge(last + 1) && bag.end == first + 1;
    (is_said && is_whole && !is_of_one && is_unqualified(sentence, first)).then_some(bag.at)
}

/// Whether only "and", a comma or an aside stands between two paths.
fn are_listed(sentence: &Sentence, one: usize, next: usize) -> bool {
    let closed = (one + 1..next)
        .rfind(|at| sentence.among(*at, ")"))
        .filter(|_| sentence.among(one + 1, "("));
    let mut between = closed.unwrap_or(one) + 1..next;
    sentence.among(between.start, ", and or nor")
        && between.all(|at| {
            sentence.among(at, ", and or nor the")
                || sentence.is(at, ADVERB)
                || sentence.among(at, "old obsolete unused new stale")
                || sentence.among(at, "to in")
                    && sentence.among(one.wrapping_sub(1), &sentence.tokens[at].word)
        })
}

fn has_verb_after(sentence: &Sentence, path: usize) -> bool {
    let next = (path + 1..).find(|at| !sentence.is(*at, ADVERB)).unwrap_or(path);
    !sentence.is_edge(next)
        && !sentence.is(next, PREPOSITION | SAME | ID | IF)
        && !sentence.among(next, "alongside beside next under")
        && !sentence.tokens[next].word.ends_with("ly")
        && !sentence.among(next, "either yet out up that ✓ outright")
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
        && !sentence.says(clause.end..sentence.tokens.len(), "initially base start")
        || sentence.among(clause.end, "since") && sentence.is(clause.end + 1, HASH);
    !is_since
        && !clause
            .into_iter()
            .any(|at| sentence.is(at, EXCEPT) && A_NEW_FILE.at(&sentence.tokens, at).is_none())
        && !sentence.has(sentence.phrase(at), HASH)
        && !sentence.says(
            sentence.phrase(at),
            "otherwise further again commit commits mostly largely after between",
        )
}
