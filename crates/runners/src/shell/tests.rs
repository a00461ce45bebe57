use super::*;

fn hides(flags: &str, script: &str) -> bool {
    of_argv(&["/bin/sh", flags, script].map(String::from)).hides_status()
}

fn commands(line: &str) -> Vec<String> {
    read(line).commands.iter().map(|command| command.words.join(" ")).collect()
}

#[test]
fn a_status_that_is_overwritten_is_hidden() {
    for script in [
        "t | tail",
        "t || true",
        "t||:",
        "t || echo failed",
        "t || exit 0",
        "t; true",
        "t 2>&1\necho done",
        "t; ./clean-up",
        "t; echo $?",
        "t; echo done; exit $?",
        "t && echo ok; exit 0",
        "(cd é && t); true",
        "(t || exit 1); true",
        "{ t; } || true",
        "t &",
        "set -e; t || true",
        "set -e; set +e; t; true",
        "CI=1 bash -c 't; true'",
        "for p in a b; do t $p; done",
        "if t; then echo ok; else echo failed; fi",
    ] {
        assert!(hides("-c", script), "{script}");
    }
    assert!(hides("-ec", "t && echo ok; true"));
}

#[test]
fn a_status_that_reaches_the_end_is_not() {
    for script in [
        "t",
        "t;",
        "t 2>&1 && echo ok",
        "cd web; . ./env; export A=1; B=2; t\n",
        "cd web || exit; t",
        "rm -f log || true; t",
        "t || exit 1",
        "t || { echo failed; exit 1; }",
        "t; code=$?; rm log; exit $code",
        "set -eu; build; t; echo done",
        "set -o pipefail; t | tail",
        "set -euo pipefail; t | tail; echo done",
        "python -c 'import t; t.run()'",
        "find . -exec t {} \\;",
        "# it's a test; no more\nt # a; b",
        "if [ -d web ]; then t; fi",
        "if ! t; then exit 1; fi",
        "for p in a b; do t $p || exit 1; done",
        "t -j $(nproc) -k 'a|b'",
    ] {
        assert!(!hides("-c", script), "{script}");
    }
    assert!(!hides("-ec", "t; true") && !hides("t.sh", "a; b"));
}

#[test]
fn wrappers_are_peeled_down_to_the_program() {
    for (line, expected) in [
        ("CI=1 timeout -k 5 60 uv run --with x python3.12 -X dev -m pytest -q", "pytest -q"),
        ("mise exec go@1.22 -- go test ./...", "go test ./..."),
        ("npx -y vitest run", "vitest run"),
        ("pnpm --filter web exec jest", "jest"),
        ("yarn jest a", "jest a"),
        ("yarn test a", "yarn test a"),
        ("coverage run --source src -m unittest", "unittest"),
        ("python tool.py -m fast", "python tool.py -m fast"),
        ("receipt run --timeout 9s -- bundle exec rspec", "rspec"),
        ("command -v pytest", "command -v pytest"),
        ("env", "env"),
    ] {
        assert_eq!(commands(line), [expected], "{line}");
    }
}

#[test]
fn text_in_quotes_and_heredocs_is_no_command() {
    let commit = "git commit -m \"$(cat <<'EOF'\nIt's done (pytest; go test\nEOF\n)\" && git push";
    let programs: Vec<_> = read(commit).commands.iter().map(|it| it.program().to_owned()).collect();
    assert_eq!(programs, ["cat", "git", "git"]);
    assert_eq!(commands("echo 'a && pytest' \"; b\" # c; d"), ["echo a && pytest ; b"]);
    assert_eq!(commands("bash <<EOF\npytest\nEOF\nls"), ["pytest", "ls"]);
    assert_eq!(commands("[[ -f a && -f b ]] && x=(1 2) t \\\n -q"), ["t -q"]);
    assert_eq!(commands("case $1 in a|b) t;; *) u;; esac"), ["t", "u"]);
}

#[test]
fn a_command_knows_its_folder_environment_and_output() {
    let script = read("cd a && (cd b; export A=1; B=2 t >log 2>&1) ; u 2>/dev/null | v <<<in &");
    let [_, _, _, t, u, v] = &script.commands[..] else { panic!("{script:?}") };
    assert_eq!((t.folder.as_deref(), u.folder.as_deref()), (Some("a/b"), Some("a")));
    assert_eq!(t.env, [("A".into(), "1".into()), ("B".into(), "2".into())]);
    assert!(t.redirected && t.writes == ["log"] && !t.piped);
    assert!(u.piped && u.background && !u.redirected && u.writes.is_empty() && u.env.is_empty());
    assert_eq!(v.input.as_deref(), Some("in"));
}

#[test]
fn no_depth_of_nesting_overflows_the_stack() {
    for opener in ["( ", "{ ", "$(", "\"$(", "if ", "sh -c ", "case a in a) ", "`", "<<", "a | ("] {
        assert!(read(&opener.repeat(5_000)).commands.len() <= 10_000);
    }
}
