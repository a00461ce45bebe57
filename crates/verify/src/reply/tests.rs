//! What needs no receipts. Whole replies are tried against the binary, in `tests/replies.rs`.

use receipt_base::RootPath;

use super::*;
use crate::claim::{About, Says};

const ID: &str = "r-3f9a1c07be52d4e86a10";

/// A tree in which every path is a file.
struct Anything;

impl Files for Anything {
    fn locate(&self, typed: &str) -> Option<RootPath> {
        Some(RootPath::recorded(typed))
    }

    fn is_file(&self, _: &RootPath) -> bool {
        true
    }

    fn is_folder(&self, _: &RootPath) -> bool {
        false
    }

    fn find_by_name(&self, _: &str) -> Vec<RootPath> {
        Vec::new()
    }
}

fn lines_of(path: &str, value: u64) -> Claim {
    let says = Says::Count { metric: "lines".into(), value };
    Claim { about: About::File(RootPath::recorded(path)), says }
}

#[test]
fn an_id_is_cited_once_whatever_its_case_or_decoration() {
    assert_eq!(cited(&format!("**{ID}**, _{}_ and x/{ID}.json", ID.to_uppercase())), [ID]);
}

#[test]
fn a_near_miss_is_cited_and_other_ids_are_not() {
    for miss in [&ID[..21], "r-3f9a1c07be52d4e86a1O", "r-3f9a1c07be52d4e86a1000"] {
        assert_eq!(cited(miss), [miss.to_lowercase()]);
    }
    for other in [
        "c-3f9a1c07be52d4e86a10",
        "r-3f9a…",
        "worker-3f9a1c07be52d4e86a10",
        "r-xxxxxxxxxxxxxxxxxxxx",
    ] {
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
    ] {
        assert_eq!(blocked(reply), None, "{reply}");
    }
}

#[test]
fn fields_that_start_with_no_key_are_read_to_the_end() {
    let reply = "=1 lines=2\n\na.md lines=3";
    assert!(read(reply, &[], &Anything).claims.contains(&lines_of("a.md", 3)));
}

#[test]
fn a_claim_made_twice_is_one_claim() {
    let read = read("\u{feff}a.md has 3 lines.\r\n\r\n`a.md`: lines=3", &[], &Anything);
    assert_eq!(read.claims, [lines_of("a.md", 3)]);
}

#[test]
fn a_figure_that_is_no_total_is_listed_with_the_reason() {
    for (reply, reason) in [
        ("Added 12 lines to a.md", "a change, not a total"),
        ("a.md is about 900 lines", "an estimate or a bound"),
        ("a.md is 1.2k lines", "an estimate or a bound"),
        ("a.md lines=2k", "an estimate or a bound"),
        ("a.md lines=huge", "an estimate or a bound"),
        ("The introduction of a.md is 9 lines", "a part, not a total"),
        ("a.md should be 80 lines", "a plan or a requirement"),
        ("a.md was 640 lines", "an earlier value"),
        ("It cites 14 sources", "not tied to any evidence"),
    ] {
        let read = read(reply, &[], &Anything);
        assert_eq!(read.claims, [], "{reply}");
        assert_eq!(read.unchecked.iter().map(|it| it.reason).collect::<Vec<_>>(), [reason]);
    }
}

#[test]
fn a_version_a_setting_or_a_literal_is_not_listed() {
    for reply in [
        "We shipped 1.2 today",
        "Built with mode=fast",
        "I ran `cargo build`.",
        "I searched for `beta`.",
        r#"The spec says "keys are rotated"."#,
    ] {
        assert!(read(reply, &[], &Anything).unchecked.is_empty(), "{reply}");
    }
}

#[test]
fn what_is_listed_keeps_its_closing_marks() {
    for reply in ["`a.md` (was 640 lines)", "Added 12 lines to `a.md`"] {
        assert_eq!(read(reply, &[], &Anything).unchecked[0].text, reply);
    }
}

#[test]
fn what_is_listed_is_listed_once_with_the_words_around_it() {
    for (reply, listed) in [
        ("It cites 14 sources. It cites 14 sources.", "It cites 14 sources"),
        ("passed=0", "passed=0"),
        ("a.md says \"clients never retry\"", "a.md says \"clients never retry\""),
        ("a.md says: \"clients never retry\"", "a.md says: \"clients never retry\""),
        ("(Added 12 lines to a.md)", "Added 12 lines to a.md"),
        (
            "Today I finally added 12 lines to the end of a.md",
            "Today I finally added 12 lines to the end",
        ),
    ] {
        let unchecked = read(reply, &[], &Anything).unchecked;
        assert_eq!(unchecked.iter().map(|it| &it.text).collect::<Vec<_>>(), [listed]);
    }
}

#[test]
fn markdown_that_nests_too_deep_is_read_as_plain_text() {
    for (depth, claims) in [(128, 0), (130, 1)] {
        let reply = ">".repeat(depth) + "x\n\n```python\na.md has 3 lines.\n```";
        assert_eq!(read(&reply, &[], &Anything).claims.len(), claims, "{depth}");
    }
}

#[test]
fn a_claim_deep_in_json_is_read() {
    let reply = r#"{"data":"#.repeat(100) + r#""a.md has 3 lines""# + &"}".repeat(100);
    assert_eq!(read(&reply, &[], &Anything).claims, [lines_of("a.md", 3)]);
}

#[test]
fn a_claim_is_still_read_after_text_of_any_shape() {
    for piece in
        ["[", "> ", "- ", "{\"a\":", "“", "`", "*_", "<b ", "1 ", "a/", "é.", "|a|\n|-|\n", ID]
    {
        let reply = piece.repeat(20_000 / piece.len()) + "\n\na.md has 3 lines.";
        assert!(read(&reply, &[], &Anything).claims.contains(&lines_of("a.md", 3)), "{piece}");
    }
}
