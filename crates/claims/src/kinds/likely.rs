//! Figures with no unit of their own, which only a cited receipt makes sense of: "250 × 4", "There are 14".

use super::{Found, bounds::bound};
use crate::{
    Bound, Figure, Subject,
    sentence::Sentence,
    shape::{Match, Shapes},
    words::{self, *},
};

/// So many tests may be those that ran, passed or failed.
pub const OF_TESTS: &[&str] = &["tests_run", "tests_passed", "tests_failed"];

/// Each marks a number that may be one of these metrics.
static FIGURES: [(Shapes, &[&str]); 7] = [
    (
        Shapes::new(&[
            "@NUMBER of !NUMBER* NUMBER? lines|them|those have|has|contain|carry|hold any|actual|some|real? text|content|anything|something|words",
            "@NUMBER of|lines _* BE not blank|empty",
            "@NUMBER of _* BE nonempty_lines|nonblank_lines",
            "lines with|containing text|content :|BE @NUMBER",
            "@NUMBER lines? with|containing text|content",
        ]),
        &["nonempty_lines", "nonblank_lines"],
    ),
    (
        Shapes::new(&[
            "@NUMBER ×|x NUMBER $",
            "has|contains|with @no rows ID? $",
            "shape|dimensions _* ( @NUMBER , NUMBER )",
            "contains|has|holds|lists|find|covers|are ADVERB|exactly|only* @NUMBER products|skus|datapoints|observations",
        ]),
        &["rows"],
    ),
    (
        Shapes::new(&[
            "NUMBER rows? ×|x|by @NUMBER $",
            "shape|dimensions _* ( NUMBER , @NUMBER )",
            "@NUMBER fields per|each|wide|apiece",
            "each|every row|record|line|item|entry _* @NUMBER fields|values|cells|attributes ID? $",
            "with|has @NUMBER fields ID? $",
        ]),
        &["columns"],
    ),
    (
        Shapes::new(&[
            "@NUMBER test|unit|unittest? failures|failure",
            "@NUMBER failing|failed|broken|red unit? test|tests|ones|case|cases|checks",
            "@NUMBER tests|test|cases? of the? NUMBER tests|cases? BE|ADVERB|having* FAIL",
            "@NUMBER tests|test|cases went|turned|came|go|are up|out? red",
            "failure|failures|fail count BE|ADVERB|stands|sitting|sits|at|of* @NUMBER",
            "FAIL _? _? @NUMBER of NUMBER ID? $",
            "fails|failed|failing on|all? @NUMBER of|tests|test",
        ]),
        &["tests_failed"],
    ),
    (
        Shapes::new(&[
            "all @NUMBER of its|the|their|our unit? tests",
            "every one of the|its|our @NUMBER unit? tests",
            "all @NUMBER checks|cases|examples|specs in|PASS|RUN",
            "suite ,|(|of|has @NUMBER checks|cases|examples|specs $",
            "among|across|in its|the|their? @NUMBER tests ID? $",
            "^ @NUMBER tests , all|every|each",
        ]),
        OF_TESTS,
    ),
    (Shapes::new(&["has|contains @no headings at? all? ID? $"]), &["headings"]),
    (Shapes::new(&["^ total|ran :? @NUMBER $", "a|an|the @NUMBER test? suite"]), &["tests_run"]),
];
/// A number whose unit is in the sentence before.
static BARE: Shapes = Shapes::new(&[
    "^ there BE ADVERB|exactly|only* @NUMBER ID? $",
    "^ it|ours|the report|file|document|csv|one|answer|count|total|version? ADVERB? is|has|'s|contains ADVERB|exactly|only* @NUMBER ID? $",
    "^ ours has|is @NUMBER ID? $",
    "^ this version|one is|has @NUMBER ID? $",
]);
static PASSES: Shapes = Shapes::new(&[
    "this|the|latest|final|that run|rerun ADVERB|is|was* @passes|passed|green|succeeded|succeeds ADVERB? :|(|-? ID",
]);

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let units = tokens.iter().filter(|it| it.is(UNIT) && it.word.ends_with('s') && !it.borrowed);
    let unit = units.map(|it| words::look_up(&it.word).metrics).next_back();
    let unit = unit.map(|metrics| if metrics == ["tests_run"] { OF_TESTS } else { metrics });
    let earlier = std::mem::replace(&mut found.cited.unit, unit).filter(|_| unit.is_none());
    let mut say = |metrics, count, at| {
        let figure =
            Figure { metrics, count, of: Subject::Unsaid, is_equation: false, is_doubtful: false };
        let is_other = sentence.has(sentence.phrase(at), CHANGE)
            || sentence
                .says(sentence.phrase(at), "another before first fix from gone more new old other");
        if sentence.asserts(at) && !is_other && (metrics == OF_TESTS || !found.used.contains(&at)) {
            found.cited.likely.push((figure, None, at));
        }
    };
    if sentence.has(sentence.all(), NUMBER | NONE) {
        let figures = FIGURES.iter().map(|(shapes, metrics)| (shapes, *metrics));
        for (shapes, metrics) in figures.chain(earlier.map(|metrics| (&BARE, metrics))) {
            for Match { at, .. } in shapes.all(tokens, sentence.all()) {
                say(metrics, bound(sentence, at), at);
            }
        }
    }
    if let Some(passes) = PASSES.anywhere(tokens) {
        say(&["passed"], Bound::exactly(1), passes.at);
    }
}
