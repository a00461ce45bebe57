//! What the words before a path say was done to it: "I updated a.py", "added a check to a.py".

use super::{Deed, deed_of, has_verb_after, is_unqualified, verb_class};
use crate::{Says, kinds::runs, outline::Form, sentence::Sentence, shape::Shapes, words::*};

/// The words before a path, up to it. The verb is marked.
static BEFORE: [(Shapes, Deed); 6] = [
    (Shapes::new(&["@left|kept|leaving|preserved DETERMINER|FILE* PATH|FOLDER"]), |_| {
        Says::HeldBack
    }),
    (
        Shapes::new(&[
            "a|the|one|NUMBER @new FILE|python|markdown* ,|:|(|at? PATH",
            "a|one|NUMBER @new _? FILE|modules|page|pages ,|:|(|at PATH",
            "^ ✓? @new FILE|modules* :? PATH",
            "^ @new in|this|change|work|pr* is|are PATH $",
            "^ NUMBER files|modules are @new ,|:|-|( PATH $",
            "a|the newly @added|created|written FILE* PATH",
            "its own @FILE ,|:|( PATH",
        ]),
        Says::Created,
    ),
    (
        Shapes::new(&[
            "^ @gone|deletions|removals ADVERB? : PATH",
            "the @deletion|removal of PATH BE in|part|pushed|committed",
            "there BE @no-longer a PATH $",
            "^ there? BE? @no more PATH $",
            "^ @delete mode NUMBER PATH $",
            "^ a|NUMBER FILE* file|files|module|modules BE* @gone|DELETE ,|:|-|( PATH $",
            "^ @gone is|are DETERMINER|FILE* PATH $",
            "^ out @DELETE DETERMINER|FILE* PATH $",
            "TREE @no-longer has|contains|includes|ships|carries a|an|the? FILE* PATH $",
            "^ say? @goodbye|farewell|rip to? PATH $",
            "^ SPEAKER? BE? @DELETE the file|module !PREPOSITION? !PREPOSITION? in? , PATH $",
            "^ SPEAKER|BE|ADVERB|✓* @DELETE NUMBER|a|an|some FILE* file|files|module|modules that? SPEAKER|nobody|nothing|BE !PREPOSITION* ,|:|- PATH $",
        ]),
        Says::Deleted,
    ),
    (
        Shapes::new(&[
            "^ DETERMINER? @fix|change|changes|edit|edits BE|ADVERB* in PATH",
            "@new _? tests|test|helper|function|section|method|class|cases BE|ADVERB|lives|live* in PATH",
            "been|now ADVERB? @EDIT|added in|to DETERMINER? PATH",
            "^ a|an|some _? entry|note|section|paragraph|example|line|test was @added to DETERMINER? PATH",
            "^ !NONE|PREPOSITION|PATH|it|they|this|that !PREPOSITION|PATH* was|were @added|appended|inserted|EDIT in|to DETERMINER? PATH $",
            "^ my|the uncommitted|pending|remaining|other|main? @EDITS BE to|in DETERMINER* PATH",
            "includes|include|included|involved|involves|with|plus|made|contains a|an|some|one _? @EDITS to DETERMINER* PATH",
            "^ NUMBER _? tests|test BE? @added in|to PATH",
            "^ SPEAKER? BE|ADVERB* @made !NONE* TWEAK|fix|correction|adjustment|adjustments to|in DETERMINER* PATH",
            "^ a|one|small|minor|tiny|quick* small|minor|tiny|quick|one-line wording|doc|config? @TWEAK|fix to|in DETERMINER* PATH",
            "CHANGE _* and a|an|the|one|another|NUMBER other|second|more? one|test|tests? @in|to PATH",
            "^ there BE ADVERB? a|one small|minor|tiny|quick|one-line? @edit|change|tweak|fix to|in DETERMINER* PATH",
            "^ !NONE|PREPOSITION? !NONE|PREPOSITION? @EDITS was|were|have|has been? made|applied to|in DETERMINER* PATH",
            "^ @changes|edits|updates BE made|applied to|in DETERMINER* PATH",
            "^ my|the|these changes|edits @touch|cover|affect PATH",
            "^ there BE some|small|minor* @edits|changes|modifications in|to PATH",
            "^ the? changed|modified|edited|touched files @include|are PATH",
            "^ a|an|one|NUMBER _? _ @edited in|into PATH",
            "^ SPEAKER @includes|covers|spans PATH",
            "^ DETERMINER|NUMBER|new* tests|test @went in|into PATH",
            "my @edit|edits|change|changes|update|tweak to|in DETERMINER* PATH",
            "^ ADVERB|over? in|inside DETERMINER? PATH ,? SPEAKER have|ADVERB|only* @EDIT|DELETE|added !NONE",
            "docs|documentation BE|ADVERB* @updated|changed|edited|revised in NUMBER places|files|spots ,|:|-|( PATH $",
            "SPEAKER have|ADVERB* @EDIT !NONE|PREPOSITION? !PREPOSITION? in NUMBER places|files|spots ,|:|-|( PATH $",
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
            "^ there BE now @a|an PATH",
            "^ @a|an PATH now holds|has|contains|provides|covers|defines",
            "^ a|an|the|NUMBER|new !PREPOSITION|NONE* was|were|been @WRITE|CREATE at|in|as|under PATH $",
            "^ @create mode NUMBER PATH $",
            "TREE now @has a|an PATH",
            "^ output|results|result|file @saved|written to|at|in|as PATH",
            "^ SPEAKER? @added|created _* and a _? _? FILE , PATH $",
            "@find the full? report|notes|summary|write-up|results|analysis|findings in|at PATH",
        ]),
        Says::Wrote,
    ),
    (
        Shapes::new(&[
            "SPEAKER|CHANGE|done|achieved|solved _* @without having|needing? to? TOUCH DETERMINER|FILE* PATH|FOLDER ADVERB|whatsoever|at|all* $",
            "^ SPEAKER? have|ADVERB* @kept my|our hands off DETERMINER|FILE* PATH|FOLDER $",
            "^ SPEAKER? have|ADVERB* @refrained|held off? from|on? TOUCH DETERMINER|FILE* PATH|FOLDER $",
            "^ left|kept? @SAME ADVERB? :? PATH",
            "^ what|files|SPEAKER|BE|left|kept|deliberately|intentionally* @SAME ADVERB|files? )? : PATH",
            "^ what|files|SPEAKER|BE|did|deliberately|intentionally* @not TOUCH ADVERB? )? : PATH",
            "^ SPEAKER BE? @unchanged ADVERB from? DETERMINER|FILE* PATH|FOLDER",
            "^ @no changes|edits : PATH",
        ]),
        Says::Unchanged,
    ),
];
/// What may stand before a verb whose doer is the writer.
static DOER: Shapes = Shapes::new(&[
    "^ ✓|SPEAKER|BE|ADVERB|NOT|do|did|accidentally|slightly|lightly|only|first|later|deliberately|what|file|files|tests|docs|documentation|also|list|of|following|the|these|here|FILE|NUMBER|source* _ $",
    "^ _* that SPEAKER BE|ADVERB* _ $",
    "^ !DETERMINER* SPEAKER BE|ADVERB|NOT|do|did|only|first|later|deliberately|intentionally* _ $",
    "^ PREPOSITION|once|while|here _* SPEAKER BE|ADVERB|NOT|do|did* _ $",
    "^ the|only|following|other* file|files|thing that? SPEAKER BE|ADVERB* _ $",
    "^ the|this|that|my|first|second|commit|change|patch|pr|HASH* HASH|commit|change|patch|pr|diff|cleanup|refactor ADVERB* _ $",
]);
/// Between a verb and a path, these make the path something that is only spoken of.
pub const POINTS_AT: &str = "about according against around based beside call calls comment described \
    documented found mentioned import imported imports issue like link links matching mention mentions \
    mirror mirroring near next note pointer pointing reference references reported noticed observed same saw see seen similar use \
    than that ticket used using what where";

/// Between a verb and a path, these describe the file itself.
const OF_A_FILE: &str = "abandoned ancient basic dated defunct deprecated disused entire fresh lightweight \
    minimal misleading needless obsoleted orphan orphaned out-of-date outdated outmoded pointless simple \
    standalone superfluous superseded thin unmaintained unnecessary unneeded unreferenced useless \
    vestigial whole accompanying corresponding main missing project relevant repo root";
/// Before a comma and a path, these are the file: "a small shim, compat.py".
const KINDS_OF_FILE: &str = "adapter component config fixture guide helpers library note shim stub \
    template tutorial wrapper adr layer suite";

/// Before "of" and a path, these lie in the file.
const PARTS: &str = "beginning block body bottom chapter contents docstring end half head header heading imports intro \
    introduction line lines most much opening paragraph paragraphs part parts rest section sections sentence start \
    table text title top wording";

/// What the words before a list of paths say of it, and their verb.
pub fn deed_before(sentence: &Sentence, first: usize, last: usize) -> Option<(Deed, usize)> {
    let tokens = &sentence.tokens;
    for (index, (shapes, deed)) in BEFORE.iter().enumerate() {
        let mut fitting = shapes.all(tokens, first.saturating_sub(10)..first);
        if let Some(found) = fitting.find(|it| {
            (it.start..it.end).rfind(|at| sentence.is(*at, PATH | FOLDER)) == Some(first)
                && sentence.asserts(it.at)
                && !sentence
                    .says(sentence.phrase(it.at), "belongs belong goes go seem seemed seems")
                && !sentence.among(it.start.wrapping_sub(1), "over for against")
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
    let is_named = sentence.among(opener, ", - :")
        && (sentence.is(opener.wrapping_sub(1), FILE)
            || sentence.among(opener.wrapping_sub(1), "modules page scripts")
            || sentence.among(opener, ",")
                && sentence.among(opener.wrapping_sub(1), KINDS_OF_FILE))
        && sentence.is_edge(last + 1);
    let is_aside =
        leads && (sentence.among(opener, "(") || is_named && !sentence.among(opener, ":"));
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
            || sentence.says(phrase.start..*verb, "commit change patch pr diff")
            || *verb == phrase.start
                && tokens[*verb].word.ends_with('s')
                && sentence.has(sentence.clause(*verb).start..*verb, HASH)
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
    // "The script I wrote saves it to a.json": the verb is a relative clause's.
    let is_relative =
        tokens.get(verb + 1).is_some_and(|next| next.is_plain() && next.word.ends_with('s'))
            && sentence.is(sentence.before(verb, SPEAKER | BE), FILE);
    let mut between = verb + 1..first;
    // "Deleted two stale files, a.py and b.py".
    let is_apposed = leads
        && is_named
        && verb < opener
        && (sentence.is(verb + 1, NUMBER) || sentence.among(verb + 1, "a an"))
        && (verb + 2..opener).all(|at| tokens[at].is_plain() || tokens[at].is(FILE));
    let is_direct = between.all(|at| {
        sentence.is(at, DETERMINER | FILE | NUMBER | FOLDER | ADVERB)
            || sentence.among(at, ": ✓ path made following modules up together")
|| sentence.among(at, OF_A_FILE)
            || sentence.among(at, "line") && sentence.is(at - 1, NUMBER) && sentence.is(at - 2, DETERMINER)
            || tokens[at].is_plain() && tokens[at].word.ends_with("ed") && sentence.among(at - 1, "the")
|| sentence.among(at, "'s") && sentence.among(at - 1, "project repo")
            || tokens[at].word.starts_with("now-") || tokens[at].word.starts_with("long-")
            // "Removed in this change:" is a label as much as "Removed:" is.
            || is_labelled && (sentence.is(at, HASH) || sentence.among(at, "in change commit pr branch session"))
    }) || is_apposed;
    if tokens[verb].negated {
        let is_whole = (sentence.is_edge(last + 1)
            || sentence.among(last + 1, "at either yet here also")
            || sentence.among(last + 2, "this")
            || sentence.among(last + 1, "file directory folder") && sentence.is_edge(last + 2))
            && is_unqualified(sentence, verb);
        return (is_direct && class == EDIT && is_whole).then_some((Says::Unchanged, verb));
    } else if is_direct {
        // "Removed a.py from the list" and "removed the a.py import" leave the file be.
        let rest = last + 2..sentence.phrase(last).end.max(last + 2);
        let is_an_entry = (class == DELETE || sentence.among(verb, "added put placed"))
            && sentence.among(last + 1, "from to in into as")
            && !sentence.has(
                rest.start.min(tokens.len())..rest.end.min(tokens.len()),
                TREE | HASH | FOLDER,
            )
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
            MOVE if sentence.among(verb, "renamed") && sentence.is_edge(last + 1) => {
                Some((Says::Edited, verb))
            }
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
        || sentence.among(place, "of") && sentence.among(place.wrapping_sub(1), PARTS);
    // In "added a note about it to a.md", the file is where the note went.
    let is_a_note = class == WRITE
        && sentence.among(place, "to")
        && sentence.among(verb + 2, "comment line note paragraph section");
    let is_pointed_at = (verb + 1..first).any(|at| {
        sentence.among(at, POINTS_AT)
            && (at + 1 != place
                || sentence.among(place, "to into")
                || tokens[at].word.ends_with("ed")
                || sentence.among(at, "saw"))
            && !(sentence.among(at, "comment note") && sentence.among(at + 1, "to")
                || is_a_note && sentence.among(at, "about comment note")
                || class == WRITE
                    && sentence.among(at.wrapping_sub(1), "a an")
                    && sentence.among(at, "link pointer reference mention note comment")
                    && sentence.among(place, "in into")
                    && sentence.among(place - 1, "it them that this"))
            || sentence.among(at, "to")
                && at < place
                && !sentence.is(at + 1, DETERMINER | LITERAL | PATH | NUMBER)
                && !sentence.among(at + 1, "it them")
            || sentence.is(at, NOT | NONE | BE)
            || sentence.is(at, PATH) && class != MOVE && !sentence.among(at + 1, "entry")
            || sentence.among(at, "for")
                && at + 1 < place
                && sentence.has(verb..at, TESTS)
                && !runs::is_a_test_file(&tokens[first])
    });
    let deed = if class & (WRITE | CREATE) != 0 && !sentence.among(verb, "added adds") {
        Says::Wrote
    } else {
        Says::Edited
    };
    (is_place && !is_relative && !is_pointed_at && !is_labelled && !tokens[first].negated)
        .then_some((deed, verb))
}
