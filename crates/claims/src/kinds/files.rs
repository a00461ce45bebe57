//! What was done to a file: edited, created, deleted, renamed, or left alone.

use super::Found;
use crate::{
    Says,
    outline::{Form, Voice},
    sentence::Sentence,
    shape::Shapes,
    token::Token,
    words::*,
};

/// A claim, given its path.
type Deed = fn(String) -> Says;

/// The words before a path, up to it. The verb is marked.
static BEFORE: [(Shapes, Deed); 5] = [
    (Shapes::new(&["@left|kept|leaving DETERMINER|FILE* PATH|FOLDER"]), |_| Says::HeldBack),
    (
        Shapes::new(&[
            "a|the|one @new FILE|python|markdown* ,|:|(|at? PATH",
            "^ ✓? @new FILE* :? PATH",
        ]),
        Says::Created,
    ),
    (
        Shapes::new(&[
            "^ DETERMINER? @fix|change|changes|edit|edits BE|ADVERB* in PATH",
            "@new _? tests|test|helper|function|section|method|class|cases BE|ADVERB|lives|live* in PATH",
            "been|now ADVERB? @EDIT|added in|to PATH",
            "new _? _? was|were @added in|to PATH",
            "^ NUMBER _? tests|test BE? @added in|to PATH",
            "SPEAKER BE|ADVERB* @made _* change|changes|edit|edits|tweak|fix|update|updates to|in PATH",
        ]),
        Says::Edited,
    ),
    (
        Shapes::new(&[
            "^ ✓? @deliverable|deliverables|artifact|artefact :? PATH",
            "report|notes|summary|write-up|analysis|findings|draft BE|ADVERB* @saved|written to|at|in|as PATH $",
            "report|notes|summary|write-up|analysis|findings|draft BE|ADVERB* @saved|written to|at|in|as PATH ID|for|with",
            "report|write-up @is at PATH",
            "been ADVERB? @saved|written to|at|as PATH",
            "^ SPEAKER? @added|created _* and a _? _? FILE , PATH $",
            "@find the full? report|notes|summary|write-up|results|analysis|findings in|at PATH",
        ]),
        Says::Wrote,
    ),
    (
        Shapes::new(&[
            "^ @no changes|edits|change|modifications BE|made|needed|required* to|in PATH|FOLDER $",
            "^ SPEAKER? BE|ADVERB|made* @no changes|edits to|in PATH|FOLDER $",
            "^ SPEAKER BE|do|did? @not change|changed|touch|touched anything in|under PATH|FOLDER $",
            "^ left? @SAME :? PATH",
            "^ @no changes to anything in|under FOLDER $",
        ]),
        Says::Unchanged,
    ),
];
/// What may stand before a verb whose doer is the writer.
static DOER: Shapes = Shapes::new(&[
    "^ ✓|SPEAKER|BE|ADVERB|NOT|do|did|only|first|later|deliberately|what|file|files|tests|docs|documentation|also|list|of|following|the|these|here* _ $",
    "^ !DETERMINER* SPEAKER BE|ADVERB|NOT|do|did|only|first|later|deliberately|intentionally* _ $",
    "^ PREPOSITION|once|while|here _* SPEAKER BE|ADVERB|NOT|do|did* _ $",
    "^ the|only|following|other* file|files|thing that? SPEAKER BE|ADVERB* _ $",
    "^ the|this|that|first|second|commit|change|patch|pr|HASH* HASH|commit|change|patch|pr ADVERB* _ $",
]);
/// Verbs in forms that are said only of a commit, or after "did not".
const OTHER_FORMS: [(&str, Classes); 4] = [
    ("alter change changes edit edits modifies modify touch touches update updates", EDIT),
    ("adds", WRITE),
    ("creates introduces", CREATE),
    ("deletes drops removes", DELETE),
];
/// Between a verb and a path, these make the path something that is only spoken of.
const POINTS_AT: &str = "about according against around based beside call calls comment described \
    documented found import imported imports issue like link links matching mention mentions \
    mirror mirroring near next note pointer pointing reference references same see seen similar \
    than that ticket used using what where";
static UNDOING: Shapes = Shapes::new(&[
    "reverted|reverting|undid|undone|restored|discarded|stashed|scratch|temporary|throwaway|temp",
    "rolled|backed|put|changed _? _? back|out $",
    "WRITE|CREATE _* PATH ,? _* ,? and|then ADVERB|SPEAKER|later* @DELETE|cleaned it|them|FOLDER",
    "WRITE|CREATE _* PATH ,? _* ,? and|then ADVERB|SPEAKER|later* @DELETE the script|file",
]);
static RENAMES: Shapes = Shapes::new(&[
    "MOVE|renames|moves|r :? DETERMINER|FILE* @PATH to|→|into|as DETERMINER|FILE* PATH",
    "@PATH _? :|-|(|,|which? BE|ADVERB|since* MOVE :? to|→|as? PATH",
    "@PATH BE? now called|named|lives|at* PATH $",
    "@PATH BE? became|become PATH",
    "CHANGE , @PATH → PATH $",
]);
static RENAMED_FROM: Shapes = Shapes::new(&["@PATH _? :|-|(|,|which? BE* MOVE from PATH"]);
/// From a path on, what is said of it. The verb is marked.
static AFTER: Shapes = Shapes::new(&[
    "_ FILE|itself|change|status|action|state|notes|note|summary|description|what|result? changed|change? :|-|(|,|→|=? which|and? ✓|SPEAKER|BE|ADVERB|NOT|both|all|left|kept|exactly|deliberately|intentionally|lightly|brand|a* @CHANGE|SAME|new|gone|no",
    "_ ,? which? SPEAKER? do|did|does? NOT @change|touch|edit|modify $",
    "_ BE _* ,? and|so ADVERB|BE* @DELETE",
    "_ BE _* ,? and|so ADVERB|SPEAKER|BE* @DELETE it",
    "_ now @uses|calls|imports|documents|describes|explains|mentions|includes|covers|defines|exports|rounds|handles|delegates",
    "_ ADVERB? now @use|call|import",
    "_ ADVERB? @got|gained|gets|gains a|an|NUMBER|some",
    "_ BE ADVERB* there , @SAME",
    "_ @no-longer exists $",
]);
static STATUS_LETTER: Shapes = Shapes::new(&["^ @m|a|d PATH $"]);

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
    let mut renamed = Vec::new();
    for (shapes, is_reversed) in [(&RENAMED_FROM, true), (&RENAMES, false)] {
        for rename in shapes.all(tokens, sentence.all()) {
            let (from, to) =
                if is_reversed { (rename.end - 1, rename.at) } else { (rename.at, rename.end - 1) };
            if !renamed.contains(&from) && sentence.asserts(from) && sentence.asserts(to) {
                found.say(
                    Says::Renamed { from: name(from), to: name(to) },
                    rename.start,
                    rename.end - 1,
                );
            }
            renamed.extend([from, to]);
        }
    }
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
        && !sentence.among(next, "either yet ✓")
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

/// What the words before a list of paths say of it, and their verb.
fn deed_before(sentence: &Sentence, first: usize, last: usize) -> Option<(Deed, usize)> {
    let tokens = &sentence.tokens;
    for (index, (shapes, deed)) in BEFORE.iter().enumerate() {
        let mut fitting = shapes.all(tokens, first.saturating_sub(10)..first);
        if let Some(found) = fitting.find(|it| {
            it.end == first + 1
                && sentence.asserts(it.at)
                && !sentence.says(sentence.phrase(it.at), "belongs belong goes go")
        }) {
            let rest = (last + 1..)
                .find(|at| !sentence.is(*at, ADVERB) && !sentence.among(*at, "exactly"))?;
            let is_kept = sentence.is(rest, SAME) && is_unqualified(sentence, rest);
            return if index > 0 {
                Some((*deed, found.at))
            } else {
                is_kept.then_some((Says::Unchanged as Deed, rest))
            };
        }
    }
    // A label's verb reaches over its colon, and any verb into an aside: "Added a check (a.py)".
    let mut start = sentence.phrase(first).start;
    let leads = (start..first)
        .all(|at| sentence.is(at, DETERMINER | FILE | FOLDER) || sentence.among(at, "✓"));
    let opener = start.wrapping_sub(1);
    let is_aside = leads
        && (sentence.among(opener, "(")
            || sentence.among(opener, ",")
                && sentence.is(opener.wrapping_sub(1), FILE)
                && sentence.is_edge(last + 1));
    let is_labelled = leads && sentence.among(opener, ":") && !has_verb_after(sentence, last);
    if is_aside || is_labelled {
        start = sentence.phrase(opener.wrapping_sub(1).min(first)).start;
        // A table's label stands before the head of its first column.
        if sentence.among(start, "file path")
            && sentence.among(start.wrapping_sub(1), ":")
            && start > 1
        {
            start = sentence.phrase(start.wrapping_sub(2)).start;
        }
    }
    let is_ours = |verb: &usize| {
        let phrase = sentence.phrase(*verb);
        let is_past = tokens[*verb].is(CHANGE)
            || tokens[*verb].negated
            || sentence.has(phrase.start..*verb, HASH)
            || sentence.says(phrase.start..*verb, "commit change patch pr")
            || is_labelled && sentence.among(*verb, "changes edits updates");
        // "It is parsed and written to a.json" tells what code does.
        let goes_on = *verb == phrase.start
            && *verb > 1
            && sentence.among(verb.wrapping_sub(1), "and then")
            && sentence.says(sentence.phrase(verb.wrapping_sub(2)), "is are be gets");
        verb_class(&tokens[*verb]) != 0
            && is_past
            && !goes_on
            && DOER.at(&tokens[..=*verb], phrase.start).is_some()
    };
    let verb = (start..first).rfind(is_ours).filter(|verb| {
        tokens[*verb].hedge.is_none()
            && (tokens[first].hedge.is_none()
                || tokens[*verb].negated
                || sentence.among(first.wrapping_sub(2), "example"))
    })?;
    let class = verb_class(&tokens[verb]);
    let mut between = verb + 1..first;
    let is_direct = between.all(|at| {
        sentence.is(at, DETERMINER | FILE | NUMBER | FOLDER | ADVERB)
            || sentence.among(at, ": ✓ path made following")
    });
    if tokens[verb].negated {
        let is_whole = (sentence.is_edge(last + 1) || sentence.among(last + 1, "at either yet"))
            && is_unqualified(sentence, verb);
        return (is_direct && class == EDIT && is_whole).then_some((Says::Unchanged, verb));
    } else if is_direct {
        // "Removed a.py from the list" and "removed the a.py import" leave the file be.
        let rest = last + 2..sentence.phrase(last).end.max(last + 2);
        let is_an_entry = (class == DELETE || sentence.among(verb, "added put placed"))
            && sentence.among(last + 1, "from to in into as")
            && !sentence.has(rest.start.min(tokens.len())..rest.end.min(tokens.len()), TREE | HASH)
            && !sentence.among(last + 1, "to as") | sentence.is(last + 2, DETERMINER | PATH);
        let is_a_part = first == last
            && (has_verb_after(sentence, last)
                && !sentence.is(last + 1, FILE)
                && !tokens[last + 1].word.ends_with("ing")
                || tokens[last].value.is_some());
        let is_held_back = sentence.tokens[verb].borrowed
            && (last..tokens.len()).take(8).any(|at| {
                sentence.is(at, NOT | NONE | SAME | PLAN) || sentence.among(at, "still left")
            });
        let is_a_bare_label = sentence.among(verb, "changes edits updates")
            && is_labelled
            && sentence.form == Form::Prose;
        return match class {
            _ if is_held_back
                && !sentence.says(last..tokens.len(), "committed uncommitted pushed staged")
                || is_a_bare_label && tokens[verb].borrowed =>
            {
                None
            }
            EDIT => Some((Says::Edited, verb)),
            _ if is_an_entry || is_a_part || class == MOVE => None,
            _ if is_labelled
                && class == DELETE
                && sentence.form == Form::Item
                && sentence.among(last + 1, ":") =>
            {
                Some((Says::Edited, verb))
            }
            class => Some((deed_of(class), verb)),
        };
    }
    let place = (verb + 1..first)
        .rfind(|at| !sentence.is(*at, DETERMINER | FILE | FOLDER) && !sentence.among(*at, "( ,"))
        .unwrap_or(verb);
    let is_source = sentence.among(place, "from") && class & (DELETE | MOVE) != 0;
    let is_place = is_source
        || sentence.among(place, "in to into inside at within throughout")
        || sentence.among(place, "as") && class == WRITE
        || is_aside
        || sentence.among(place, "of") && sentence.among(place.wrapping_sub(1), "top end bottom");
    let is_pointed_at = (verb + 1..first).any(|at| {
        sentence.among(at, POINTS_AT) && (at + 1 != place || sentence.among(place, "to"))
            || sentence.among(at, "to")
                && at < place
                && !sentence.is(at + 1, DETERMINER | LITERAL | PATH)
            || sentence.is(at, NOT | NONE | BE)
            || sentence.is(at, PATH) && class != MOVE
            || sentence.among(at, "for")
                && at + 1 < place
                && sentence.has(verb..at, TESTS)
                && !super::runs::is_a_test_file(&tokens[first])
    });
    let deed = if class & (WRITE | CREATE) != 0 && !sentence.among(verb, "added adds") {
        Says::Wrote
    } else {
        Says::Edited
    };
    (is_place && !is_pointed_at && !is_labelled && !tokens[first].negated).then_some((deed, verb))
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

/// What the words after a list of paths say of it, and their verb.
fn deed_after(sentence: &Sentence, first: usize, last: usize) -> Option<(Deed, usize)> {
    let tokens = &sentence.tokens;
    if let Some(letter) = STATUS_LETTER
        .at(tokens, first.wrapping_sub(1))
        .filter(|it| tokens[it.at].text != "a" && sentence.asserts(first))
    {
        let class = [("a", WRITE), ("d", DELETE)]
            .into_iter()
            .find(|(word, _)| tokens[letter.at].word == *word);
        return (sentence.form == Form::Item)
            .then_some((deed_of(class.map_or(EDIT, |it| it.1)), letter.at));
    }
    if sentence.says(first.saturating_sub(2)..first, "nothing")
        && sentence.among(first.wrapping_sub(1), "in under")
    {
        let verb = (last + 1..)
            .find(|at| !sentence.is(*at, BE))
            .filter(|at| sentence.among(*at, "changed touched modified"))?;
        return ((sentence.is_edge(verb + 1)
            || sentence.among(verb + 2, "this")
            || sentence.among(verb + 1, "at"))
            && tokens[verb].hedge.is_none())
        .then_some((Says::Unchanged, verb));
    }
    let verb = AFTER.at(tokens, last)?.at;
    let token = &tokens[verb];
    let is_inside = sentence.is(
        (first.saturating_sub(2)..first).rfind(|at| !sentence.is(*at, DETERMINER)).unwrap_or(first),
        PREPOSITION,
    ) && (first == last)
        || tokens[last].value.is_some();
    let is_label = sentence.has(last..verb, PAUSE);
    let next = (verb + 1..).find(|at| !sentence.is(*at, ADVERB))?;
    if sentence.among(next, ":") && sentence.is(next + 1, NUMBER) {
        return None;
    }
    let is_final = sentence.is_edge(next)
        || sentence.is(next, PREPOSITION | ID)
        || sentence.among(next, "file module outright it ✓");
    // "a.json is written on each run" tells what code does.
    let is_habit = sentence.says(last..verb, "is are")
        && !sentence.is_edge(next)
        && token.is(CHANGE)
        && !sentence.among(next, "to with")
        || sentence.among(next, "by");
    if token.hedge.is_some()
        || is_habit
        || is_inside && is_label
        || sentence.voice == Voice::Pasted && !is_label
    {
        return None;
    }
    let is_negated = token.negated;
    let deed: Deed = match verb_class(token) {
        EDIT if is_negated && is_final => Says::Unchanged,
        _ if is_negated => return None,
        _ if token.is(SAME)
            || token.word == "no" && sentence.among(next, "change changes edits") =>
        {
            Says::Unchanged
        }
        _ if token.word == "new" && is_final && !is_inside => Says::Created,
        _ if token.among("gone no-longer") && !is_inside => Says::Deleted,
        _ if token.word == "new" && is_label && sentence.form != Form::Prose => Says::Edited,
        _ if token.among("new gone no no-longer") => return None,
        DELETE
            if sentence.among(next, "from")
                && !sentence.has(next..sentence.phrase(next).end, TREE) =>
        {
            return None;
        }
        _ if !is_final && !is_label && token.is(CHANGE) => return None,
        class if is_final && !is_inside => deed_of(class),
        _ => Says::Edited,
    };
    let is_same = matches!(deed(String::new()), Says::Unchanged(_));
    (!is_same || !is_inside && is_unqualified(sentence, verb) && (is_final || token.word == "no"))
        .then_some((deed, verb))
}
