use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::Outcome::{Absent, Partial, Verified};
use super::*;

fn find_at(source: &str, quotation: &str, place: Place) -> Found {
    Quotation::new(quotation).unwrap().find(source, &place)
}

fn find(source: &str, quotation: &str) -> Found {
    find_at(source, quotation, Place::Anywhere)
}

/// Asserts of each source and quotation whether it is verified, and lists all that are not so.
fn assert_verified(expected: bool, rows: &[(&str, &str)]) {
    let is_wrong = |row: &&(&str, &str)| (find(row.0, row.1).outcome == Verified) != expected;
    let wrong: Vec<_> = rows.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn faithful_quotations_verify_as_people_type_them() {
    assert_verified(
        true,
        &[
            ("retries stop\r\n   at five", "retries stop at five"),
            ("retries stop at five", "> retries\n> stop at five"),
            ("\u{feff}> > retries stop\n> > at five", "retries stop at five"),
            ("/// Retries stop\n/// at five.", "retries stop at five"),
            ("  # retries stop\n  # at five", "Retries stop at five."),
            ("/**\n * retries stop\n * at five\n */", "retries stop at five"),
            ("- one\n- two", "one two"),
            ("first.\n\nSecond", "first. Second"),
            ("cafe\u{301} au lait", "Café au lait"),
            ("École", "e\u{301}cole"),
            ("한국어 문장", "\u{1112}\u{1161}\u{11ab}국어 문장"),
            ("the ﬁrst co\u{ad}operative", "the first cooperative"),
            ("it’s “done” now", "\"it's 'done' now\""),
            ("il dit « oui » et part", "il dit \"oui\" et part"),
            ("er sagt »ja« und geht", "er sagt \"ja\" und geht"),
            ("fast—and safe", "fast -- and safe"),
            ("fast – and safe", "fast-and safe"),
            ("it works—mostly", "it works"),
            ("pages 3–5", "pages 3-5"),
            ("falls to −5 °C", "falls to -5 °C"),
            ("a well-\nknown fact", "a well-known fact"),
            ("it is **not** _at all_ `safe`", "it is not at all safe"),
            ("it is not safe", "it is *not* safe"),
            ("***very** good* work", "very good work"),
            ("**Note:** keep **both\nlines**.", "Note: keep both lines"),
            ("pass `--force` or `-f`", "pass --force or -f"),
            ("use max\\_size here", "use max_size here"),
            ("see [the guide](a_(b).md) or [this][ref] now", "see the guide or this now"),
            ("see [`Read`], [the guide][2] or [this][] now", "see Read, the guide or this now"),
            ("at <https://a.test/>,\\\nor not", "at https://a.test/, or not"),
            ("Q&amp;A &mdash; 5&nbsp;ms", "Q&A - 5 ms"),
            ("see the guide now", "see [the guide](https://a.test/) now"),
            ("founded in 1911.[1][2] It grew[^a] fast", "founded in 1911. It grew fast"),
            ("founded in 1911.[1] It grew", "founded in 1911.[1] It grew"),
            ("waits 5\u{a0}ms for 1\u{202f}500 jobs", "waits 5 ms for 1 500 jobs"),
            ("and the rest follows", "“[T]he rest follows,”"),
            ("重试在五次\n之后停止。", "五次之后停止"),
            ("这是**重点**内容", "这是重点内容"),
            ("使用 Rust 编写", "使用Rust编写"),
            ("when latency\n> 5 ms", "when latency > 5 ms"),
            ("> 5 retries are made", "> 5 retries are made"),
            ("some **bold** text", "bold** text"),
            ("wait...\n\nthen go", "wait... then go"),
            ("15 then 5 left", "5 left"),
            ("it costs 5. Then", "costs 5"),
        ],
    );
}

#[test]
fn changed_word_digit_sign_or_negation_never_verifies() {
    assert_verified(
        false,
        &[
            ("stop after 5 tries", "stop after 6 tries"),
            ("it is not safe", "it is safe"),
            ("it is ~~not~~ safe", "it is safe"),
            ("it is safe", "it is not safe"),
            ("falls to -5 now", "falls to 5 now"),
            ("falls to 5 now", "falls to -5 now"),
            ("falls to - 5 now", "falls to -5 now"),
            ("5 degrees", "-5 degrees"),
            ("takes < 5 ms", "> 5 ms"),
            ("takes\n>5 ms", "takes 5 ms"),
            ("10\n- 5", "10\n+ 5"),
            ("uses 5 MB", "uses 5 Mb"),
            ("5 MB", "5 mB"),
            ("is 1.5", "is 1,5"),
            ("is 10²", "is 102"),
            ("is 2*3*4", "is 234"),
            ("is 2**3 or 4**5", "is 23 or 45"),
            ("x *= 2; y *= 3", "x = 2"),
            ("*ptr = 1", "&ptr = 1"),
            ("call handlers[i](5)", "call handlers[i](6)"),
            ("take [a, b][0]", "take [a, b][1]"),
            ("a [[check]] table", "a [check] table"),
            ("set a[1] now", "set a[2] now"),
            ("as shown.[1] Next", "as shown.[2] Next"),
            ("see [it](v1.md)", "see [it](v2.md)"),
            ("rm -rf /tmp", "rm -rf / tmp"),
            ("pass --force", "pass -force"),
            ("now here", "nowhere"),
            ("résumé", "resume"),
        ],
    );
}

#[test]
fn match_never_starts_or_ends_inside_a_word_or_number() {
    for number in ["15", "1.5", "1,5", "-5", "−5", ".5", "-$5", "3-5", "1/5", "1:5", "1\u{a0}5"] {
        assert_verified(false, &[(&format!("has {number} items"), "5 items")]);
    }
    for number in ["15", "1.5", "1,500", "1e9", "1_000", "1–2", "1²", "1\u{202f}500"] {
        assert_verified(false, &[(&format!("has {number} items"), "has 1.")]);
    }
    assert_verified(
        false,
        &[
            ("you can't", "you can"),
            ("you can’t", "you can'"),
            ("you cannot", "you can"),
            ("you **can**not", "you **can**"),
            ("unsafe code", "safe code"),
            ("un**safe** code", "safe"),
            ("un\u{ad}safe code", "safe code"),
            ("non-\ncompliant code", "compliant code"),
            ("has_no_errors", "errors"),
            ("a café", "a cafe"),
            ("x != 5", "= 5"),
            ("x ≠ 5", "x ="),
            ("十五个", "五个"),
            ("温度-5度", "5度"),
            ("ですが", "ですか"),
        ],
    );
}

#[test]
fn gap_is_typed_in_many_ways_and_shows_what_it_left_out() {
    for gap in ["...", " ... ", "…", " […] ", " [...] ", " . . . ", ".... "] {
        let found =
            find("Retries, as a\nrule, stop at five.", &format!("... retries{gap}stop at five..."));
        assert_eq!(found.outcome, Verified, "{gap}");
        assert_eq!(found.notes, ["... leaves out: , as a rule,"]);
    }
}

#[test]
fn gap_keeps_to_order_paragraph_and_word_edges() {
    assert_verified(
        false,
        &[
            ("one two three", "three ... one"),
            ("one two\n\nthree", "one ... three"),
            ("// one two\n//\n// three", "one ... three"),
            ("一个\n\n三个", "一个...三个"),
            ("it is unsafe", "it is ... safe"),
            ("it has 15 items", "it has ... 5 items"),
            ("it has only 5 items", "it has ... .5 items"),
        ],
    );
    assert_eq!(find("one\n\none two three", "one ... three").line, Some(3));
}

#[test]
fn gap_may_not_drop_a_negation_from_what_it_leaves() {
    for source in [
        "It is not safe",
        "It is NEVER really safe",
        "It is not, in general, safe",
        "It is (not) safe",
        "It is not ready. The other is safe",
        "It is new. We don’t think it safe",
    ] {
        let found = find(source, "It is ... safe");
        assert_eq!(found.outcome, Partial, "{source}");
        assert_eq!(found.notes[0], "a gap may not leave out a negation");
    }
    assert_verified(false, &[("它是不安全的", "它是...安全的")]);
    assert_verified(
        true,
        &[
            ("The cache, which is not shared, is fast", "The cache ... is fast"),
            ("The cache (it is not shared) is fast", "The cache ... is fast"),
            ("It is new. It is not big. It is fast", "It is new ... fast"),
            ("It stops and is not logged. Then it waits", "It stops ... Then it waits"),
            ("It is not safe. It is now safe", "It is ... safe"),
        ],
    );
}

#[test]
fn match_just_after_a_negation_is_partial_and_shows_it() {
    for (source, negation) in [
        ("You must not delete the file", "not"),
        ("Don’t delete the file", "Don’t"),
        ("**NEVER** delete the file", "NEVER"),
        ("it says 'never delete the file'", "never"),
        ("do not “delete the file”", "not"),
        ("> do not\r\n> delete the file", "not"),
        ("# do not\n# delete the file", "not"),
        ("/* do not\n * delete the file", "not"),
        ("- do not\n\tdelete the file", "not"),
        ("Do not:\n\n- delete the file", "not"),
        ("try not to delete the file", "not to"),
        ("we no longer delete the file", "no longer"),
        ("Never, ever delete the file", "Never, ever"),
        ("do not [...] delete the file", "not"),
    ] {
        for quotation in ["delete the file", "... Delete ... file."] {
            let found = find(source, quotation);
            assert_eq!(found.outcome, Partial, "{source}");
            assert!(found.notes[0].ends_with(&format!("source has: {negation}")), "{found:?}");
        }
    }
    assert_verified(false, &[("不要删除备份", "删除备份"), ("not **so** safe", "**so** safe")]);
}

#[test]
fn negation_of_something_else_leaves_a_match_verified() {
    for lead in [
        "It is not. ",
        "If not, ",
        "Do not wait; ",
        "Do not wait and ",
        "No: ",
        "Say \"no\" ",
        "Maybe not... ",
        "Why not\n\n",
        "## Why not\n",
        "- if it is not\n- ",
        "Ready or not:\n- ",
        "cache: no\n",
        "return None\n    ",
        "No\t",
        "| No | ",
        "Tie a knot ",
        "Never Delete the file by hand. ",
    ] {
        assert_verified(true, &[(&format!("{lead}Delete the file"), "delete the file")]);
    }
}

#[test]
fn negated_match_is_not_saved_by_one_in_another_place() {
    let at = |line| find_at("never stop\nthen stop", "stop", Place::Lines(line, line));
    assert_eq!((at(1).outcome, at(1).line, at(2).outcome), (Partial, Some(1), Verified));
}

#[test]
fn real_text_at_the_wrong_line_differs_from_text_that_is_not_there() {
    let source = "intro\nretries stop at five\n";
    let moved = find_at(source, "retries stop at five", Place::Lines(9, 9));
    assert_eq!((moved.outcome, moved.line), (Partial, Some(2)));
    assert_eq!(moved.notes, ["the text is real, but is at line 2"]);
    let invented = find_at(source, "retries stop at nine", Place::Lines(2, 2));
    assert_eq!((invented.outcome, invented.line), (Absent, None));
}

#[test]
fn match_must_start_on_the_lines_given() {
    let source = "é a\r\nb\r\n\r\n> a\r\n> b";
    let at = |from, to| find_at(source, "a b", Place::Lines(from, to));
    let verified: Vec<u64> = (0..8).filter(|&line| at(line, line).outcome == Verified).collect();
    assert_eq!(verified, [1, 4]);
    assert_eq!(at(2, u64::MAX).line, Some(4));
    assert_eq!(at(4, 1).outcome, Partial);
}

#[test]
fn section_runs_to_the_next_heading_of_its_level() {
    let source =
        "# Top\n## Set-up *now*\none\n### Inner\ntwo\n## C++\nthree\n## C#\nfour\n## C++\nfive";
    let under = |name: &str, text| find_at(source, text, Place::Section(name.into()));
    for (name, text, outcome) in [
        ("Set-up now", "two", Verified),
        ("set-up-now", "one", Verified),
        ("Set-up now", "three", Partial),
        ("C++", "five", Verified),
        ("C++", "four", Partial),
        ("Top", "five", Verified),
    ] {
        assert_eq!(under(name, text).outcome, outcome, "{name} {text}");
    }
    assert_eq!(under("Other", "one").notes[1], "no heading is named: Other");
}

#[test]
fn near_miss_shows_what_the_source_says() {
    let source = "intro\nThe client stops retrying after 5 attempts\nend";
    for quotation in [
        "The client stops retrying after 6 attempts",
        "The client stops retrying after 5 seconds",
        "The client stops after 5 attempts",
        "THE CLIENT STOPS RETRYING",
    ] {
        let found = find(source, quotation);
        assert_eq!((found.outcome, found.line), (Partial, Some(2)), "{quotation}");
        assert_eq!(found.notes, ["line 2 says: The client stops retrying after 5 attempts"]);
    }
}

#[test]
fn quotation_needs_words_and_few_gaps() {
    for text in ["", " \n", "...", "“…”", "[...] -- !", "> **", "[](a)"] {
        assert_eq!(Quotation::new(text).unwrap_err(), BadQuotation::Empty, "{text}");
    }
    assert!(Quotation::new(&"a ... ".repeat(21)).is_ok());
    assert_eq!(Quotation::new(&"a ... ".repeat(22)).unwrap_err(), BadQuotation::TooManyGaps);
}

#[test]
fn quotation_backs_itself_and_its_faithful_parts_only() {
    let quotation = Quotation::new("Retries do not stop [...] after 15 attempts").unwrap();
    for cited in
        ["“retries do not stop … after 15 attempts.”", "do **not** stop", "not stop ... 15"]
    {
        assert!(quotation.backs(cited), "{cited}");
    }
    for cited in ["stop after 15", "Retries do ... stop", "5 attempts", "15 attempts in all", "..."]
    {
        assert!(!quotation.backs(cited), "{cited}");
    }
}

#[test]
fn quotation_backs_no_part_that_drops_its_negation() {
    for text in ["You must not delete the backups", "Never ... delete the backups"] {
        assert!(!Quotation::new(text).unwrap().backs("delete the backups"), "{text}");
    }
    assert!(Quotation::new("If not, delete the backups").unwrap().backs("delete the backups"));
}

#[test]
fn key_tells_apart_only_what_makes_a_difference() {
    let key = |text| Quotation::new(text).unwrap().key();
    assert_eq!(key("“It’s *fast*—very\n fast… yes.”"), key("it's fast - very fast [...] Yes"));
    assert_ne!(key("waits 5 ms"), key("waits -5 ms"));
}

/// Each would take hours if the work were quadratic.
#[test]
fn repetitive_input_is_got_through() {
    let long = format!("{}b", "a ".repeat(20_000));
    assert_eq!(find(&"a ".repeat(100_000), &long).outcome, Partial);
    assert_eq!(find(&"not a ".repeat(100_000), "a").outcome, Partial);
    for unit in ["a not ", "[", "[a](", "*a ", "> ", ". ", "-", "\u{301}", "(,"] {
        assert_eq!(find(&unit.repeat(50_000), "a ... z").outcome, Absent, "{unit}");
    }
}

const WORDS: &[&str] =
    &["not", "safe", "unsafe", "can't", "can", "5", "15", "-5", "1.5", "café", "x_y", "so-so"];
const SPACES: &[&str] = &[" ", "  ", "\n", "\r\n", "\n> ", "\n  // ", "\n# ", "\t"];
const STYLES: &[&str] = &["", "", "", "*", "**", "_", "`"];

fn dressed_words() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    let word = (select(WORDS), select(STYLES), select(SPACES))
        .prop_map(|(word, style, space)| (word, format!("{style}{word}{style}{space}")));
    prop::collection::vec(word, 1..12)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn verified_exactly_when_the_words_are_there_in_a_row(
        source in dressed_words(),
        (from, length) in (any::<Index>(), 1..5_usize),
        change in prop::option::of((any::<Index>(), select(WORDS))),
    ) {
        let (words, text): (Vec<&str>, String) = source.iter().cloned().unzip();
        let mut quoted: Vec<&str> =
            words.iter().copied().skip(from.index(words.len())).take(length).collect();
        if let Some((at, word)) = change {
            *at.get_mut(&mut quoted) = word;
        }
        // Whether a negation reaches into the next line depends on the markers, which have a table above.
        let starts = || (0..words.len()).filter(|&at| words[at..].starts_with(&quoted));
        let is_negated = |at: usize| at > 0 && ["not", "can't"].contains(&words[at - 1]);
        let is_there = starts().any(|at| !is_negated(at));
        prop_assume!(is_there || starts().all(|at| source[at - 1].1.ends_with(' ') && !source[at - 1].1.contains('\n')));
        prop_assert_eq!(find(&text, &quoted.join(" ")).outcome == Verified, is_there);
    }

    #[test]
    fn any_text_quotes_itself_and_nothing_panics(
        text in "[]\\[aZ5 \n.,()*_`>#/\\\\^!'\"«»—é\u{301}\u{a0}…五あß-]{1,24}",
        other in "[]\\[aZ5 \n.()*_>—é五-]{1,8}",
        line in 0..4_u64,
    ) {
        if let Ok(quotation) = Quotation::new(&text) {
            prop_assert_eq!(quotation.find(&text, &Place::Anywhere).outcome, Verified);
            prop_assert!(quotation.backs(&text));
        }
        if let Ok(quotation) = Quotation::new(&other) {
            let found = quotation.find(&text, &Place::Lines(line, line));
            prop_assert!(found.outcome != Verified || found.line == Some(line));
        }
    }
}
