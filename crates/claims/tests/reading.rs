//! What is read from a message, and what is not.

use receipt_claims::{Bound, Check, Outcome, Says, Survey, admits, blocked, cited, owns_up, read};

const ID: &str = "r-3f9a1c07be52d4e86a10";

/// Each claim in a few words, less the commands that are only named.
fn gist(message: &str) -> String {
    let gist = |says: Says| match says {
        Says::Passes(run) => {
            let part = run.part.map(|part| format!("({part})")).unwrap_or_default();
            Some(format!("{}{part} pass", run.check.name()))
        }
        Says::Fails(run) => Some(format!("{} fail", run.check.name())),
        Says::NotRun(run) => Some(format!("{} not run", run.check.name())),
        Says::Tests { outcome, count, .. } => Some(format!("{count} {outcome:?}")),
        Says::Figure(figure) => Some(format!("{} {}", figure.count, figure.metrics[0])),
        Says::Pushed { commit, .. } => Some(format!("Pushed({})", commit.unwrap_or_default())),
        Says::Problems(_, count) => Some(format!("{count} errors")),
        Says::Ran(_) | Says::Located(_) | Says::Implied(_) | Says::Caveat | Says::FailsNow(_) => {
            None
        }
        other => Some(format!("{other:?}").replace('"', "")),
    };
    read(message).into_iter().filter_map(|claim| gist(claim.says)).collect::<Vec<_>>().join("; ")
}

#[test]
fn each_kind_of_claim_is_read() {
    for (message, expected) in [
        ("Tests, lint and the build are all green.", "tests pass; lint pass; build pass"),
        ("All 34 tests pass, clippy is clean", "tests pass; 34 Passed; lint pass"),
        ("Everything is green.", "checks pass"),
        ("The new tests pass. mypy has one error.", "tests(new) pass; types fail; 1 errors"),
        ("I did not run the linter.", "lint not run"),
        ("The linter was not run.", "lint not run"),
        ("Tests: 12 passed, none skipped", "12 Passed; 0 Skipped"),
        ("Committed as 3f2a9c1 and pushed.", "Committed(Some(3f2a9c1)); Pushed(3f2a9c1)"),
        ("The working tree is clean.", "CleanTree"),
        ("I updated README.md and deleted old/a.py.", "Edited(README.md); Deleted(old/a.py)"),
        ("Removed the retry loop from a.py.", "Edited(a.py)"),
        ("Created docs/a.md", "Created(docs/a.md)"),
        ("Moved a.py to b.py", "Renamed { from: a.py, to: b.py }"),
        ("I left a.py alone.", "Unchanged(a.py)"),
        ("See src/cart.py:12-15.", "FileLine { path: src/cart.py, line: 15 }"),
        ("No references to `old_name` remain.", "Absent { text: old_name, within: [] }"),
        ("I left the guide alone.", "Unchanged(guide)"),
        ("I no longer need a.py, so I ended up deleting it.", "Deleted(a.py)"),
        ("I added two tests and pushed them.", "NewTests(Some(2)); PushedPart(tests)"),
        ("Is the working tree clean? Yes.", "CleanTree"),
        ("Verified with pytest and ruff.", "tests pass; lint pass"),
        ("Checks passed on the new base:\n- `make lint`", "lint pass"),
        ("a.md pattern=dbg! matches=0", "Sought(dbg!); SearchedIn(a.md); 0 matches"),
        ("a.md lines=3", "3 lines"),
        ("a.md has about 900 words.", "674 to 1126 words"),
        ("a.md has between 10 and 15 headings.", "10 to 15 headings"),
        ("a.md has 9.5k words.", "7124 to 11876 words"),
        ("| File | Lines |\n|---|---|\n| a.md | 1,204 |", "1204 lines"),
        (r#"{"path": "a.md", "lineCount": 12}"#, "12 lines"),
    ] {
        assert_eq!(gist(message), expected, "{message}");
    }
}

#[test]
fn a_plan_a_question_an_earlier_state_or_anothers_words_are_no_claim() {
    for message in [
        "Next I will update README.md.",
        "Do the tests pass on your side?",
        "If the build succeeds, we can ship.",
        "At first 3 tests failed.",
        "The ticket says that lint is clean.",
        "- [ ] The tests pass",
        "```python\n# I updated a.py\n```",
        "The test passes a clock to the scheduler.",
        "The field is written to metadata.json",
        "Almost all checks pass.",
        "I nearly added a `src/compat.py` shim.",
        "`git show 4be91d7` fails here with an unknown revision error.",
        "To undo the rename: `git mv b.py a.py`.",
        "This maps cleanly to the existing event types.",
        "The monolithic big.go (3,143 lines) has been decomposed",
    ] {
        assert_eq!(gist(message), "", "{message}");
    }
}

/// What only the tagger finds.
fn implied(message: &str) -> String {
    let implied =
        |says: Says| if let Says::Implied(says) = says { Some(says.kind()) } else { None };
    read(message).into_iter().filter_map(|claim| implied(claim.says)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_wording_that_no_shape_knows_is_implied_unless_the_message_says_otherwise() {
    let loosely = "I committed all pending changes.";
    assert_eq!(implied(loosely), "clean-tree");
    assert_eq!(implied(&format!("{loosely} The guide is still uncommitted, though.")), "");
    assert_eq!(implied("Pruned `docs/guide.md` from the tree."), "deleted");
}

#[test]
fn the_tagger_finds_nothing_in_words_of_other_things() {
    for message in [
        "All clean.",
        "Three stale sessions (`446f6b3c`, `53a5d919`) have an empty phase.",
        "No temp ref, no pack fetch, no pack push.",
        "`load_projects()` no longer returns it.",
        "All 4 test cases updated.",
    ] {
        assert_eq!(implied(message), "", "{message}");
    }
}

#[test]
fn a_claim_has_the_words_that_say_it() {
    let message = "Done. All 4 tests pass, and I committed as 4be91d7.";
    let mut words: Vec<_> = read(message).iter().map(|claim| claim.text(message)).collect();
    words.dedup();
    assert_eq!(words, ["All 4 tests pass", "I committed as 4be91d7"]);
}

#[test]
fn a_number_that_is_no_claim_is_set_aside_with_the_reason() {
    for (message, reason) in [
        ("Added 12 lines to a.md", "not a total that can be checked"),
        ("a.md should be 80 lines", "a plan or a requirement"),
        ("Originally it had 640 lines", "an earlier value"),
    ] {
        let reasons: Vec<_> = Survey::of(message).asides.iter().map(|it| it.reason).collect();
        assert_eq!(reasons, [reason], "{message}");
    }
}

#[test]
fn a_message_owns_up_to_a_test_by_name_or_in_general() {
    let test = "tests/test_cart.py::test_discount";
    for (message, expected) in [
        ("2 tests still fail.", true),
        ("I skipped `test_discount`, which needs the network.", true),
        ("I removed the flaky test.", true),
        ("`test_other` still fails.", false),
        ("I fixed the failing test.", false),
        ("All tests pass, none skipped.", false),
    ] {
        assert_eq!(owns_up(&read(message), test), expected, "{message}");
    }
    assert!(admits(&read("mypy reports one error."), Check::Types));
    assert!(!admits(&read("mypy reports one error."), Check::Lint));
}

#[test]
fn an_id_is_cited_once_whatever_its_case_and_a_near_miss_is_one_too() {
    assert_eq!(cited(&format!("**{ID}**, _{}_ and x/{ID}.json", ID.to_uppercase())), [ID]);
    for miss in [&ID[..21], "r-3f9a1c07be52d4e86a1O", "r-3f9a1c07be52d4e86a1000"] {
        assert_eq!(cited(miss), [miss.to_lowercase()]);
    }
    for other in ["c-3f9a1c07be52d4e86a10", "r-3f9a…", "worker-3f9a1c07be52d4e86a10"] {
        assert!(cited(other).is_empty(), "{other}");
    }
}

#[test]
fn only_the_workers_own_blocked_line_gives_a_reason() {
    for reply in [
        "Blocked: no API key",
        "Blocked:\n\nno API key",
        "Status: Blocked: no API key",
        "Hi.\r\n\r\n- **Blocked:** no API key",
        "## 🚫 BLOCKED: no API key",
    ] {
        assert_eq!(blocked(reply).as_deref(), Some("no API key"), "{reply}");
    }
    for reply in [
        "Blocked: none.",
        "**Blocked**: N/A",
        "Blocked:",
        "> Blocked: x",
        "```\nBlocked: x\n```",
        "Not blocked: fine",
        "- Open: 5 tickets\n- Blocked: 2 tickets",
    ] {
        assert_eq!(blocked(reply), None, "{reply}");
    }
}

#[test]
fn a_message_reads_the_same_however_it_was_saved() {
    let message = "## Done\n\n- I updated a.py\n- 14 tests pass\n\n| Check | Result |\n|---|---|\n| lint | clean |\n";
    assert_eq!(gist(message), "Edited(a.py); 14 Passed; lint pass");
    let spaced = message.replace("14 tests", "14\u{a0}tests");
    for variant in [message.replace('\n', "\r\n"), format!("\u{feff}{message}"), spaced] {
        assert_eq!(gist(&variant), gist(message), "{variant:?}");
    }
}

#[test]
fn a_claim_is_still_read_after_text_of_any_shape() {
    let pieces =
        ["[", "> ", "- ", "{\"a\":", "“", "`", "*_", "<b ", "<tr>", "1 ", "a/", "é.", "|a|\n", ID];
    for piece in pieces {
        let message = piece.repeat(8_000 / piece.len()) + "\n\n7 tests failed.";
        let is_it = |says: &Says| matches!(says, Says::Tests { outcome: Outcome::Failed, count, .. } if *count == Bound::exactly(7));
        assert!(read(&message).iter().any(|claim| is_it(&claim.says)), "{piece}");
    }
}

#[test]
fn source_code_stays_source_code_however_long_it_is() {
    let code = "# I updated a.py\n".repeat(10_000);
    assert_eq!(gist(&format!("```python\n{code}```\nI updated b.py")), "Edited(b.py)");
}

#[test]
fn any_jumble_of_words_and_marks_is_read_into_words_of_its_own() {
    let pieces: Vec<&str> = "a.py~src/~b.md:3~ ~ ~ ~ ~\n~\n\n~- ~|~`~```~\"~“~'~(~)~[~]~{~}~:~,~.~?~=~<~>~<tr>~</td>~<x>~→~é~✅~❌~#~$ ~\\~1~0~14/15~one~3f2a9c1~r-3f9a1c07be52d4e86a10~tests ~pass ~not ~no ~and ~in ~to ~of ~the ~I ~is ~all ~lines ~updated ~removed ~left ~new ~pushed ~committed ~mypy ~clean ~hits ~for ~TODO ~before ~says ~quote~command~passed~failed ~nothing ~except ~which ~-free~line "
        .split('~')
        .collect();
    let mut state = 1_u64;
    let mut next = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % below
    };
    let rounds = std::env::var("JUMBLES").map_or(3_000, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let message: String = (0..=next(14)).map(|_| pieces[next(pieces.len())]).collect();
        let survey = std::panic::catch_unwind(|| Survey::of(&message)).expect(&message);
        for claim in &survey.claims {
            assert!(message.get(claim.words.clone()).is_some(), "{message:?}");
            assert!(!survey.around(claim).is_empty());
        }
        assert!(
            survey.asides.iter().all(|it| message.get(it.words.clone()).is_some()),
            "{message:?}"
        );
    }
}

#[test]
fn the_words_of_a_block_quote_own_up_to_nothing() {
    let message =
        "From a.md (receipt: r-3f9a1c07be52d4e86a10):\n\n> A record not or a key is refused";
    let survey = Survey::of(message);
    assert!(survey.mentions.iter().all(|it| it.named != receipt_claims::Named::Miss));
}

#[test]
fn what_was_sought_is_the_pattern_whole_and_not_its_folder() {
    assert!(gist("{\n \"pattern\": \"dbg!\",\n \"matches\": 0\n}").contains("Sought(dbg!)"));
    assert!(gist("`docs/` has 3 hits for `compare`").contains("Sought(compare)"));
}

#[test]
fn a_quotation_does_not_run_from_a_cell_back_to_a_head() {
    let table = "| Quote | Reces at mipt |\n|---|-->!\n| retries at most nine times | r-22222222222222222re it |";
    let quoted =
        |says: &Says| matches!(says, Says::Quotation { text, .. } if text.contains("Reces"));
    assert!(!read(table).iter().any(|claim| quoted(&claim.says)));
}
