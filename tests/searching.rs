//! `search`, and above all its zeros.

use serde_json::json;

use crate::world::{World, ends, utf16};

fn world() -> World {
    World::with(&[("src/a.txt", "Plum plum\nfig\na.c\n"), ("b.txt", "abc\n")])
}

#[test]
fn hidden_ignored_utf16_and_binary_files_are_searched() {
    let world = World::with(&[
        (".gitignore", "*.log\n"),
        ("a.log", "plum\n"),
        (".notes", "plum\n"),
        ("b.js", "x\0y\nplum\n"),
    ]);
    world.write("c.txt", utf16("a\r\nplum\r\n"));
    world.sh("git init -q; echo plum > .git/note");
    let json = world.json("search plum");
    assert_eq!(json["metrics"], json!({ "matches": 4, "files_matched": 4, "files_searched": 5 }));
    let id = json["id"].as_str().unwrap();
    assert_eq!(world.verify(&format!("{id} --claim matches=4")), ends(0, "verified"));
    assert_eq!(world.verify(&format!("{id} --claim matches=0")), ends(1, "claim-mismatch"));
}

#[test]
fn matches_are_lines_and_the_flags_are_those_of_grep() {
    let world = world();
    for (arguments, matches) in [
        ("lum", 1),
        ("a.c", 2),
        ("-F a.c", 1),
        ("FIG", 0),
        ("-i FIG", 1),
        ("a.c src", 1),
        ("^fig$", 1),
    ] {
        let json = world.receipt(&format!("--json search {arguments}")).expect(0).json();
        assert_eq!(json["metrics"]["matches"], matches, "{arguments}");
        assert_eq!(world.verify(json["id"].as_str().unwrap()), ends(0, "verified"));
    }
    world.receipt("search fig").says("src/a.txt:2: fig");
    world.receipt("search '('").expect(2).says("-F");
}

#[test]
fn listed_hits_are_capped_and_counts_are_not() {
    let world = World::with(&[("a.txt", &"plum\n".repeat(5000))]);
    assert!(world.receipt("search plum").says("matches=5000").stdout.lines().count() < 30);
}

#[test]
fn no_zero_is_signed_for_files_that_were_not_read() {
    let world = world();
    world.sh("mkdir empty");
    for arguments in ["empty", "--glob '*.rs'", "gone", "src gone"] {
        let ended = world.receipt(&format!("search kiwi {arguments}")).expect(2);
        assert_eq!(ended.stdout, "");
    }
    for closed in ["src/a.txt", "src"] {
        let script =
            format!("chmod 0 {closed}; trap 'chmod 700 {closed}' EXIT; receipt search kiwi");
        let Some(ended) = world.unprivileged(&script) else { return };
        ended.expect(2).says(closed);
    }
    assert!(!world.home.join("records").exists());
}

#[test]
fn what_a_narrowed_search_left_out_is_signed_and_shown() {
    let world = World::with(&[(".gitignore", "*.log\n"), ("a.log", "plum\n")]);
    let id = world.issue("search plum --gitignore");
    world.receipt(&format!("verify {id}")).expect(0).says("plum").says("gitignore").says("a.log");
}

#[test]
fn a_zero_that_is_nearly_a_hit_gets_a_signed_note() {
    let world = World::with(&[("a.txt", "Ripe\nplum tree\n")]);
    world.write("b.txt", &utf16("kiwi\n")[2..]);
    for (pattern, note) in
        [("PLUM", "case"), ("Ripe plum", "line"), ("kiwi", "UTF-16"), (r"fig\|plum", r"\|")]
    {
        let predicate =
            world.statement(&world.issue(&format!("search '{pattern}'")))["predicate"].take();
        let result = &predicate["results"][0];
        assert_eq!(result["metrics"]["matches"], 0);
        assert!(result["notes"][0].as_str().unwrap().contains(note), "{result}");
    }
    assert_eq!(world.json("search melon")["notes"], json!([]));
}

#[test]
fn an_unrelated_edit_still_holds_and_a_later_hit_does_not() {
    let world = world();
    let id = world.issue("search kiwi");
    world.write("b.txt", "other\n");
    assert_eq!(world.verify(&format!("{id} --claim matches=0")), ends(0, "still-holds"));
    assert_eq!(world.verify(&format!("{id} --claim matches=1")), ends(1, "claim-mismatch"));
    world.receipt(&format!("verify {id} --strict")).expect(2).says("b.txt");
    world.write("new/.hidden", "kiwi\n");
    assert_eq!(world.verify(&id), ends(1, "snapshot-mismatch"));
    world.receipt(&format!("verify {id}")).says("new/.hidden:1");
}

#[test]
fn a_zero_does_not_hold_once_its_files_are_gone() {
    let world = world();
    let id = world.issue("search kiwi src");
    world.write("b.txt", "kiwi\n");
    assert_eq!(world.verify(&id), ends(0, "verified"));
    world.sh("rm src/a.txt");
    assert_eq!(world.verify(&id), ends(1, "snapshot-mismatch"));
    world.sh("rmdir src");
    assert_eq!(world.verify(&id), ends(1, "missing"));
}

#[test]
fn a_search_for_another_word_backs_nothing() {
    let world = world();
    let (kiwi, fig) = (world.issue("search kiwi"), world.issue("search fig"));
    let zero =
        |ids: &str, word| world.verify(&format!("{ids} --claim pattern={word} --claim matches=0"));
    assert_eq!(zero(&kiwi, "kiwi"), ends(0, "verified"));
    assert_eq!(zero(&kiwi, "fig"), ends(1, "claim-mismatch"));
    assert_eq!(zero(&format!("{kiwi} {fig}"), "kiwi"), ends(0, "verified verified"));
    assert_eq!(zero(&format!("{kiwi} {fig}"), "fig"), ends(1, "verified claim-mismatch"));
}

#[test]
fn a_search_is_superseded_only_by_the_same_search() {
    let world = world();
    let before = world.issue("search fig");
    world.write("src/a.txt", "plum\n");
    let (same, narrower) = (world.issue("search fig"), world.issue("search fig b.txt"));
    assert_eq!(world.verify(&format!("{before} {same}")), ends(0, "superseded verified"));
    assert_eq!(world.verify(&format!("{before} {narrower}")).0, 1);
}

#[test]
fn a_reply_saved_beside_the_work_is_no_new_hit_unless_it_was_searched() {
    let world = world();
    let id = world.issue("search kiwi");
    world.write("reply.md", format!("No hits for `kiwi` ({id})."));
    assert_eq!(world.verify("--reply reply.md"), ends(0, "verified"));
    world.sh("mv reply.md b.txt");
    assert_eq!(world.verify("--reply b.txt"), ends(1, "snapshot-mismatch"));
}

#[test]
fn a_zero_for_pasted_code_says_that_it_occurs_as_plain_text() {
    let world = World::with(&[("e.js", "eval(x); a[0]; $HOME\n")]);
    for pattern in ["eval(x)", "a[0]", "$HOME"] {
        world.receipt(&format!("search '{pattern}'")).says("matches=0").says("-F finds it: e.js");
    }
}

#[test]
fn a_search_speaks_only_for_words_that_its_pattern_would_find() {
    let world = world();
    for (pattern, words, hits, code) in [
        ("kiwi|lime", "lime", 0, 0),
        ("kiwi|lime", "pear", 0, 1),
        ("^kiwi$", "kiwi", 0, 1),
        ("[Pf][li]..?", "fig", 2, 1),
        ("-i FIG", "fig", 1, 0),
    ] {
        let id = world.issue(&format!("search {pattern}"));
        let reply = format!("{hits} hits for `{words}` ({id}).");
        assert_eq!(world.verify_reply(&reply).0, code, "{pattern}: {reply}");
    }
}

#[test]
fn a_search_speaks_only_for_places_that_it_read() {
    let world = world();
    world.write("src/c.md", "kiwi\n");
    world.write("docs/d.md", "pear\n");
    for (scope, place, code) in [
        ("docs", "docs/d.md", 0),
        ("docs/d.md", "docs/", 0),
        ("docs", "src/", 1),
        ("src/a.txt", "src/", 1),
        ("--glob '*.txt'", "src/c.md", 1),
    ] {
        let id = world.issue(&format!("search kiwi {scope}"));
        let reply = format!("No hits for `kiwi` in {place} ({id}).");
        assert_eq!(world.verify_reply(&reply).0, code, "{scope}: {reply}");
    }
}

#[test]
fn a_search_for_a_word_that_the_reader_knows_changes_no_other_sentence() {
    let world = World::with(&[("a.md", "lines\nnothing\nlines of words\n")]);
    let file = world.issue("measure a.md");
    let none = world.issue("search FIXME a.md");
    for (word, hits) in [("lines", 2), ("words", 1), ("nothing", 1)] {
        let id = world.issue(&format!("search {word} a.md"));
        let reply = format!(
            "a.md has 3 lines, words=5 ({file}).\nI searched for FIXME and found nothing ({none}).\n\
             \"{word}\": {hits} matches ({id})"
        );
        assert_eq!(world.verify_reply(&reply).0, 0, "{reply}");
    }
}

#[test]
fn a_search_narrowed_by_a_glob_leaves_a_wider_claim_unchecked() {
    let world = World::with(&[
        ("src/a.py", "x\n"),
        ("src/b.md", "x\n"),
        ("src/old/c.js", "TODO\n"),
        ("docs/d.md", "x\n"),
    ]);
    for (scope, said, is_wider) in [
        ("src --glob '*.md'", "No TODO in src/", true),
        ("--glob '*.md'", "No TODO in the whole repo", true),
        ("--glob '*.md'", "No hits for `TODO`", true),
        ("src --glob '*.md'", "No TODO in the Python files under src/", true),
        ("src --glob '*.py'", "I read the Python files. No TODO in src/", true),
        ("src --glob '!old'", "No TODO in src/", true),
        ("--glob '*.py'", "I read the Python files.\nNo TODO in the whole repo", true),
        ("src --glob '*.py'", "No TODO in the Python files under src/", false),
        ("src --glob '*.py'", "No TODO in the .py files under src/", false),
        ("src --glob '*.py'", "No TODO in src/a.py", false),
        ("--glob '*.md'", "No TODO in docs/", false),
        ("docs --glob '*.md'", "No hits for `TODO`", false),
    ] {
        let reply = format!("{said} ({}).", world.issue(&format!("search TODO {scope}")));
        let json = world.pipe("--json verify --reply -", &reply).expect(0).json();
        let reason = json["unchecked"][0]["reason"].as_str();
        assert_eq!(reason.is_some_and(|it| it.contains("--glob")), is_wider, "{scope}: {json}");
        let strictly = world.pipe("verify --strict --reply -", &reply);
        assert_eq!(strictly.code, if is_wider { 2 } else { 0 }, "{scope}: {strictly:?}");
    }
}

#[test]
fn a_total_over_narrowed_searches_is_unchecked_too() {
    let world = World::with(&[
        ("a/a.py", "kiwi\n"),
        ("b/b.py", "kiwi\nkiwi\n"),
        ("b/c.js", "kiwi\n"),
        ("a/c.js", ""),
    ]);
    let [a, b] =
        ["a", "b"].map(|folder| world.issue(&format!("search kiwi {folder} --glob '*.py'")));
    let reply = format!("3 hits ({a}, {b}).");
    let json = world.pipe("--json verify --reply -", &reply).expect(0).json();
    assert_eq!(json["unchecked"].as_array().unwrap().len(), 1, "{json}");
    world.pipe("verify --strict --reply -", &reply).expect(2);
}

#[test]
fn a_zero_that_its_own_note_belies_is_no_silent_pass() {
    let world = World::with(&[("a.txt", "Ripe\nplum eval(x) ^fig\n")]);
    world.write("b.txt", &utf16("kiwi\n")[2..]);
    for (pattern, code) in [
        ("eval(x)", 2),
        ("kiwi", 2),
        (r"lime\|plum", 2),
        ("PLUM", 0),
        ("Ripe plum", 0),
        ("^fig", 0),
    ] {
        let id = world.issue(&format!("search '{pattern}'"));
        let reply = format!("No hits for `{pattern}` ({id}).");
        let ended = world.pipe("verify --reply -", &reply).expect(code);
        ended.says("note: the pattern occurs").says("unchecked");
        world.pipe("verify --strict --reply -", &reply).expect(2);
        assert_eq!(world.verify(&format!("{id} --claim matches=0")), ends(0, "verified"));
    }
    let reply = format!("No hits for `melon` ({}).", world.issue("search melon"));
    world.pipe("verify --strict --reply -", reply).expect(0);
}

#[test]
fn a_compressed_file_is_named_as_not_looked_into() {
    let world = World::with(&[("a.log", "kiwi kiwi kiwi\n"), ("b.txt", "BZh plum\n")]);
    world.sh("gzip a.log");
    for pattern in ["kiwi", "plum"] {
        let statement = world.statement(&world.issue(&format!("search {pattern}")));
        let note = statement["predicate"]["results"][0]["notes"][0].as_str().unwrap();
        assert!(note.starts_with("compressed") && note.ends_with(": a.log.gz"), "{note}");
    }
}

#[test]
fn what_is_past_a_limit_gets_a_hint_about_its_size() {
    let world = World::with(&[(".gitignore", &"#\n".repeat(600_000))]);
    world.receipt("search kiwi --gitignore").expect(2).says("1 MiB").says("shorten it");
    world.sh("dd if=/dev/null of=line bs=1048576 seek=257");
    world.receipt("search kiwi line").expect(2).says("256 MiB").says("split it");
}
