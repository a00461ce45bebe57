//! The length of a file, in the wordings that leave no doubt. `figures` weighs the others.

use super::{Found, bounds::bound};
use crate::{Figure, Group, Says, Subject, sentence::Sentence, shape::Shapes, words::*};

/// Each marks the number, and has the file in it.
static LENGTHS: Shapes = Shapes::new(&[
    "PATH ,? which? ADVERB* MEASURES JUST* @NUMBER lines long|total|now|in? length|all? $",
    "PATH ,? which? ADVERB* MEASURES JUST* @NUMBER lines long? after|with|as-is|indeed|now",
    "PATH ,? which? BE|ADVERB* grew|grown|shrank|shrunk|down|went|dropped|swelled up|down? to just|only|exactly? @NUMBER lines",
    "PATH BE? added|created|new|unchanged|untouched (|,|-|at @NUMBER lines $",
    "PATH ,|-|(|:|BE|which BE|ADVERB|just|only* a|an|the|one FILE|compact|tidy|modest|mere* @NUMBER line _? _? FILE|page",
    "PATH , MEASURES? JUST* @NUMBER lines long $",
    "PATH , at just|only? @NUMBER lines $",
    "^ DETERMINER FILE* module|file|script MEASURES JUST* @NUMBER lines long? ( PATH )",
    "PATH ( now|still|just|only @NUMBER lines )",
    "^ PATH ( @NUMBER lines ) BE|ADVERB|NOT|left* SAME|changed|touched",
    "looked|read|reviewed|left|checked|inspected at|through|over? PATH ( @NUMBER lines )",
    "a|an|one|the|new FILE* @NUMBER line FILE* ,|(|:|called|named? PATH",
    "all|entire|whole|full @NUMBER lines of DETERMINER|FILE* PATH $",
    "^ there BE ADVERB|just|only* @NUMBER lines total? in DETERMINER|FILE* PATH $",
    "^ at just|only? @NUMBER lines , DETERMINER|FILE* PATH BE",
    "length|size|lines of|for DETERMINER|FILE* PATH BE ADVERB* @NUMBER lines? $",
    "brings|brought|takes|took|bringing|taking|leaves|leaving PATH up|down? to|at @NUMBER lines $",
]);

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    if !sentence.says(sentence.all(), "line lines")
        || sentence.says(sentence.all(), "blank blanks empty respectively plus")
        || sentence.has(sentence.all(), EXCEPT)
    {
        return;
    }
    for length in LENGTHS.all(tokens, sentence.all()) {
        let Some(path) = (length.start..length.end).find(|at| sentence.is(*at, PATH)) else {
            continue;
        };
        // "The function in a.py is 6 lines" is of the function, and "a.py and b.py come to" is of both.
        let before = sentence.before(path, DETERMINER | FILE);
        let is_governed =
            sentence.is(before, PREPOSITION) || sentence.among(before, "behind beside");
        let is_inside = path == length.start
            && (is_governed
                && (!sentence.is(path + 1, PAUSE) || !sentence.among(path + 2, "a an which at"))
                || sentence.among(before, "and") && sentence.is(before.wrapping_sub(1), PATH));
        let is_past = sentence.says(length.start..length.at, "was were had");
        let is_a_file = tokens[path].value.is_none() && Group::of(tokens[path].text).is_none();
        if is_a_file
            && !is_inside
            && !is_past
            && sentence.asserts(length.at)
            && !found.used.contains(&length.at)
        {
            let (count, of) = (bound(sentence, length.at), Subject::Path(tokens[path].place()));
            let figure =
                Figure { metrics: &["lines"], count, of, is_equation: false, is_doubtful: false };
            found.say(Says::Figure(figure), length.at, length.at + 1);
            found.used.push(length.at);
        }
    }
}
