//! Holding an agent's definition to the tools that a contract needs.

use receipt_base::Failure;
use receipt_hosts::{Grant, check_grant};

use crate::project::Project;

const CLAUDE: &str = ".claude/agents/a.md";
const CODEX: &str = ".codex/agents/a.toml";
const GEMINI: &str = ".gemini/agents/a.md";
const CURSOR: &str = ".cursor/agents/a.md";

fn check_bytes(file: &str, bytes: &[u8], needs: &[&str], write: bool) -> Result<Grant, Failure> {
    let project = Project::new();
    project.write(file, bytes);
    let needs: Vec<_> = needs.iter().map(|&need| need.to_owned()).collect();
    check_grant(&project.path(file), &needs, write)
}

fn check(file: &str, fields: &str, needs: &[&str], must_write: bool) -> Result<Grant, Failure> {
    let text = if file.ends_with(".toml") {
        format!("name = \"a\"\n{fields}\n")
    } else {
        format!(
            "---\nname: a\ndescription: Can Write, Bash and WebFetch\n{fields}\n---\ntools: Bash\n"
        )
    };
    check_bytes(file, text.as_bytes(), needs, must_write)
}

#[test]
fn a_granted_tool_is_found_under_any_hosts_name_for_it() {
    for (file, fields, need) in [
        (CLAUDE, "", "WebFetch"),
        (CLAUDE, "tools: *", "anything"),
        (CLAUDE, "tools: Read, WebFetch", "web_fetch"),
        (CLAUDE, "tools: [Read, WebFetch]", "webfetch"),
        (CLAUDE, "tools:\n  - Bash(git add, git commit)\n  - NotebookEdit", "exec_command"),
        (CLAUDE, "tools: NotebookEdit", "NotebookEdit"),
        (CLAUDE, "tools: mcp__receipt", "mcp_receipt_quote"),
        (CLAUDE, "tools: mcp__receipt__*", "mcp__receipt__quote"),
        (GEMINI, "", "Bash"),
        (GEMINI, "tools: ['*']", "Bash"),
        (GEMINI, "tools: [google_web_search, list_directory]", "WebSearch"),
        (GEMINI, "tools: [mcp_*]", "mcp__other__tool"),
        (GEMINI, "tools: [mcp_receipt_*]", "mcp__receipt"),
        ("elsewhere.md", "tools: [read_file, write_file]", "Write"),
    ] {
        let grant = check(file, fields, &[need], false);
        assert!(matches!(grant, Ok(Grant::Enough { .. })), "{fields}: {grant:?}");
    }
}

#[test]
fn a_missing_tool_is_named_whatever_the_description_says() {
    for (file, fields, need) in [
        (CLAUDE, "tools: Read, Grep", "WebFetch"),
        (CLAUDE, "tools: []", "Read"),
        (CLAUDE, "tools:", "Read"),
        (CLAUDE, "disallowedTools: Bash(rm *)", "Bash"),
        (CLAUDE, "tools: read, write", "Write"),
        (CLAUDE, "tools: write_file", "write_file"),
        (CLAUDE, "tools: Bash(echo a, Read)", "Read"),
        (CLAUDE, "disallowedTools: WebFetch", "web_fetch"),
        (
            CLAUDE,
            "tools: mcp__receipt\ndisallowedTools: [mcp__receipt__quote]",
            "mcp_receipt_quote",
        ),
        (CLAUDE, "tools: mcp__receipts", "mcp__receipt__measure"),
        (GEMINI, "tools: [read_file]", "Bash"),
        (GEMINI, "tools: [mcp_*]", "Read"),
        (CODEX, "[features]\nshell_tool = false", "Bash"),
        (CURSOR, "readonly: true", "Write"),
    ] {
        let failure = check(file, fields, &[need], false).unwrap_err();
        assert_eq!(failure.code().name(), "missing-tool", "{fields}");
        assert!(failure.to_string().contains(need), "{failure}");
    }
}

#[test]
fn outputs_need_a_tool_that_writes_or_a_shell() {
    for (file, fields, can) in [
        (CLAUDE, "tools: Read, Grep, Glob", false),
        (CLAUDE, "disallowedTools: Write, Edit, Bash", false),
        (CLAUDE, "tools: Read, Edit", true),
        (CLAUDE, "tools: Read, Bash", true),
        (CLAUDE, "permissionMode: plan", false),
        (CLAUDE, "permissionMode: acceptEdits", true),
        (GEMINI, "tools: []", false),
        (CURSOR, "readonly: true", false),
        ("elsewhere.md", "readonly: true", false),
        (CODEX, "sandbox_mode = \"read-only\"", true),
    ] {
        assert_eq!(check(file, fields, &[], true).is_ok(), can, "{fields}");
    }
}

#[test]
fn a_host_with_no_list_is_not_checked() {
    for (file, fields) in [(CODEX, ""), ("elsewhere.toml", ""), (CURSOR, "tools: Read")] {
        assert!(matches!(check(file, fields, &["WebFetch"], true), Ok(Grant::NotChecked(_))));
    }
}

#[test]
fn an_agent_with_no_way_to_make_a_receipt_gets_a_note() {
    for (fields, noted) in [
        ("tools: Write", true),
        ("tools: Write, Bash", false),
        ("tools: Write, mcp__receipt__measure", false),
    ] {
        let Ok(Grant::Enough { note }) = check(CLAUDE, fields, &[], true) else {
            panic!("{fields}")
        };
        assert_eq!(note.is_some(), noted, "{fields}");
    }
}

#[test]
fn a_file_that_its_host_would_not_load_is_refused() {
    for (file, fields, fact) in [
        (GEMINI, "tools: [read_file, Write]", "\"Write\""),
        (GEMINI, "tools: [mcp__receipt__measure]", "mcp__receipt__measure"),
        (GEMINI, "tools: read_file, write_file", "not a list"),
        (GEMINI, "model: use: this", "not YAML"),
        (CODEX, "tools = [\"Read\"]", "`tools`"),
        (CLAUDE, "tools: [Read", "not YAML"),
    ] {
        let failure = check(file, fields, &[], false).unwrap_err();
        assert_eq!(failure.code().name(), "bad-agent-file");
        assert!(failure.to_string().contains(fact), "{failure}");
    }
    for text in ["", "Just a prompt.", "---\ntools: Read\n", "---\n---\n"] {
        assert_eq!(
            check_bytes(CLAUDE, text.as_bytes(), &[], false).unwrap_err().code().name(),
            "bad-agent-file"
        );
    }
}

#[test]
fn a_definition_as_people_really_save_it_reads_the_same() {
    let text =
        "---\nname: a\ndescription: Use when: <example>user: \"hi\"</example>\ntools: Read\n---\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), windows.as_bytes(), &utf16] {
        assert!(check_bytes(CLAUDE, bytes, &["Read"], false).is_ok());
        assert_eq!(
            check_bytes(CLAUDE, bytes, &["Bash"], false).unwrap_err().code().name(),
            "missing-tool"
        );
    }
}
