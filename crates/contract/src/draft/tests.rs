use super::*;

fn refusal(text: &str) -> String {
    let error = Draft::parse(text.as_bytes()).err().unwrap_or_else(|| panic!("accepted: {text}"));
    format!("{error}; {}", error.hint())
}

#[test]
fn a_mistyped_or_misplaced_key_names_the_right_one() {
    for (text, expected) in [
        ("task = 'x'\nfrozn = ['a']", "did you mean frozen?"),
        ("Task = 'x'", "did you mean task?"),
        ("task = 'x'\njudgment = ['a']", "did you mean judgement?"),
        ("task = 'x'\n[[outputs]]\npath = 'a'", "did you mean output?"),
        (
            "task = 'x'\n[[output]]\npath = 'a'\nline = 3",
            "unknown key line in [[output]] 1; did you mean lines?",
        ),
        ("task = 'x'\n[[output]]\npath = 'a'\nlines = { minimum = 3 }", "did you mean min?"),
        ("task = 'x'\n[[check]]\nrun = 'a'\nretries = 3", "retries belongs above"),
    ] {
        assert!(refusal(text).contains(expected), "{}", refusal(text));
    }
}

#[test]
fn a_term_that_could_not_be_checked_as_meant_is_refused() {
    for (terms, expected) in [
        ("retries = 101", "from 0 to 100"),
        ("output = ['a']", "[[output]], with its keys below"),
        ("[[check]]\nrun = 'a'\nkind = 'test'", "line 4"),
        ("[[output]]\nlines = 3", "path in [[output]] 1 is missing"),
        ("[[output]]\npath = 'a'\nlines = { min = 9, max = 3 }", "no greater than max"),
        ("[[output]]\npath = 'a'\nlines = {}", "whole number"),
        ("[[output]]\npath = 'a'\nlines = 1.5", "whole number"),
        ("[[output]]\npath = 'a'\ncontains = ['']", "no empty text"),
        ("[[check]]\nrun = 'pytest | tail'", "no shell"),
        ("[[check]]\nrun = ['a', '&&', 'b']", "no shell"),
        ("[[check]]\nrun = []", "no program"),
        ("[[check]]\nrun = 'a'\ntimeout = 'soon'", "length of time"),
        ("[[absent]]\npattern = '('", "[[absent]]"),
        ("name = “x”", "line 2"),
    ] {
        let refusal = refusal(&format!("task = 'x'\n{terms}"));
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn a_check_is_split_as_a_shell_would_split_it() {
    let argv = |run: &str| command::from_line(run).unwrap().argv;
    assert_eq!(argv("CI=1 grep -E 'a|b' \"x;y\""), ["env", "CI=1", "grep", "-E", "a|b", "x;y"]);
    assert_eq!(argv(r"find . -exec true {} \;").last().unwrap(), ";");
    assert_eq!(argv("cat *.txt"), ["sh", "-c", "cat *.txt"]);
    assert_eq!(argv("jest src/**/*.js"), ["jest", "src/**/*.js"]);
    assert_eq!(argv("grep 'a*' b"), ["grep", "a*", "b"]);
}

#[test]
fn a_contract_saved_on_windows_is_the_same_contract() {
    let text =
        "task = '''\none\ntwo'''\nfrozen = 'tests/**'\n\n[output]\npath = 'a.md'\nlines = 3\n";
    let utf16: Vec<u8> = format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let terms = |bytes: &[u8]| serde_json::json!(Draft::parse(bytes).unwrap().terms);
    assert_eq!(terms(&utf16), terms(text.as_bytes()));
    assert_eq!(
        terms(&utf16)["outputs"][0]["metrics"]["lines"],
        serde_json::json!({"min": 3, "max": 3})
    );
}

#[test]
fn an_escape_that_double_quotes_swallowed_is_named() {
    for (terms, expected) in [
        (r#"absent = { pattern = "\bTODO\b" }"#, "a backspace"),
        (r#"check = { run = "grep -E '\bok\b' a" }"#, "a backspace"),
        (r#"output = { path = "a", contains = "C:\bin" }"#, "a backspace"),
        (r#"frozen = ["docs\todo.md"]"#, "a tab"),
        (r#"may_change = ["\tests"]"#, "a tab"),
        (r#"output = { path = "docs\new.md" }"#, "a line break"),
        (r#"absent = { pattern = "a", paths = "src\foo" }"#, "a form feed"),
        (r#"absent = { pattern = "\foo" }"#, "a form feed"),
        (r#"frozen = "a\u001Bb""#, "a control character"),
        (r#"check = { run = "a", junit = "out\report.xml" }"#, "a line break"),
    ] {
        let refusal = refusal(&format!("task = 'x'\n{terms}"));
        assert!(refusal.contains(expected) && refusal.contains("single quotes"), "{refusal}");
    }
    assert!(Draft::parse(br#"absent = { pattern = "a\tb" }"#).is_ok());
}

#[test]
fn a_no_break_space_is_named_wherever_it_would_matter() {
    for terms in [
        "frozen~= 'a'",
        "frozen =~'a'",
        "~~frozen = 'a'",
        "frozen = 'my~tests'",
        "[[check]]\nrun = 'pytest~-q'",
        "[[absent]]\npattern = 'lorem~ipsum'",
    ] {
        let refusal = refusal(&format!("task = 'x'\n{}", terms.replace('~', "\u{a0}")));
        assert!(refusal.contains("a no-break space (U+00A0)"), "{refusal}");
    }
    for harmless in ["task = 'Write 10\u{a0}lines'", r#"absent = { pattern = "a\u00A0b" }"#] {
        assert!(Draft::parse(harmless.as_bytes()).is_ok(), "{harmless}");
    }
}
