//! Whether a shell script can exit with 0 though a command in it failed.
//!
//! This goes by the script's operators and first words. It catches habits, and is no shell parser.

/// Commands whose status nobody takes for that of the work, and words that only shape a script.
const INCIDENTAL: [&str; 27] = [
    "cd", "pushd", "popd", "export", "unset", "set", "source", ".", "umask", "ulimit", "trap",
    "echo", "printf", "mkdir", "rm", "sleep", "true", ":", "exit", "for", "if", "while", "[", "fi",
    "done", "}", ")",
];

pub fn hides_status(argv: &[String]) -> bool {
    let is_shell = |word: &String| {
        matches!(word.rsplit('/').next(), Some("sh" | "bash" | "dash" | "zsh" | "ksh"))
    };
    let Some(shell) = argv.iter().position(is_shell) else { return false };
    let arguments = &argv[shell + 1..];
    let has_pipe = arguments.iter().any(|word| word.replace("||", "").contains('|'))
        && !arguments.iter().any(|word| word.contains("pipefail"));
    let mut after_c = arguments.iter().skip_while(|word| !is_flag(word, '-', 'c'));
    has_pipe
        || after_c.find(|word| !word.starts_with('-')).is_some_and(|script| {
            drops_a_status(&commands(script), errexit(arguments).unwrap_or(false))
        })
}

fn is_flag(word: &str, sign: char, letter: char) -> bool {
    word.strip_prefix(sign).is_some_and(|rest| !rest.starts_with('-') && rest.contains(letter))
}

/// Whether these options end the script at a failure, if they say.
fn errexit(options: &[String]) -> Option<bool> {
    let turns = |sign| {
        options.iter().any(|word| is_flag(word, sign, 'e'))
            || options.windows(2).any(|pair| is_flag(&pair[0], sign, 'o') && pair[1] == "errexit")
    };
    (turns('-') || turns('+')).then(|| turns('-'))
}

struct Command<'a> {
    text: &'a str,
    /// From the program on.
    words: Vec<String>,
    /// The operator after it, or nothing at the end of the script.
    then: &'a str,
}

impl<'a> Command<'a> {
    fn new(text: &'a str, then: &'a str) -> Self {
        let leads = |word: &String| {
            ["{", "then", "else", "do"].contains(&word.as_str()) || word.contains('=')
        };
        let words = shlex::split(text.trim_matches(['(', ')'])).unwrap_or_default();
        Self { text, words: words.into_iter().skip_while(leads).collect(), then }
    }

    fn is(&self, programs: &[&str]) -> bool {
        self.words.first().is_some_and(|word| programs.contains(&word.as_str()))
    }

    fn may_fail_the_script(&self) -> bool {
        self.is(&["false"])
            || self.is(&["exit"]) && self.words.get(1).is_none_or(|code| code != "0")
    }
}

fn commands(script: &str) -> Vec<Command<'_>> {
    let mut commands = Vec::new();
    let (mut start, mut at, mut quote) = (0, 0, None);
    while let Some(&byte) = script.as_bytes().get(at) {
        let (before, rest) = script.as_bytes().split_at(at);
        match (quote, byte) {
            (Some(open), _) if byte == open => quote = None,
            (None | Some(b'"'), b'\\') => at += 1,
            (None, b'\'' | b'"' | b'`') => quote = Some(byte),
            (None, b'#') if before.last().is_none_or(u8::is_ascii_whitespace) => {
                at += rest.iter().take_while(|&&byte| byte != b'\n').count() - 1;
            }
            // `2>&1` and `&>log` redirect.
            (None, b'&') if before.ends_with(b">") || rest.starts_with(b"&>") => {}
            (None, b';' | b'\n' | b'&' | b'|') => {
                let end = at + 1 + usize::from(rest.starts_with(b"&&") || rest.starts_with(b"||"));
                commands.push(Command::new(script[start..at].trim(), &script[at..end]));
                (start, at) = (end, end - 1);
            }
            _ => {}
        }
        at += 1;
    }
    commands.push(Command::new(script[start..].trim(), ""));
    commands.retain(|command| !command.text.is_empty() && !command.text.starts_with('#'));
    commands
}

fn drops_a_status(commands: &[Command], mut ends_at_failure: bool) -> bool {
    // Whether the status so far may be that of some work that failed.
    let mut is_owed = false;
    for (at, command) in commands.iter().enumerate() {
        if hides_status(&command.words) {
            return true;
        }
        if command.is(&["set"]) {
            ends_at_failure = errexit(&command.words).unwrap_or(ends_at_failure);
        }
        let is_work = !command.words.is_empty() && !command.is(&INCIDENTAL);
        // `set -e` overlooks a failure before the last `&&`.
        let is_caught = ends_at_failure && !is_owed;
        is_owed |= is_work;
        let rest = &commands[at + 1..];
        let is_closed = |next: &Command| next.is(&["}", "fi", "done"]) || next.text == ")";
        match command.then {
            "&&" | "|" => continue,
            ";" | "\n" | "" if rest.first().is_none_or(is_closed) => continue,
            ";" | "\n" if is_caught => {}
            _ if is_owed && !passes_status_on(command.then, rest) => return true,
            _ => {}
        }
        is_owed = false;
    }
    false
}

/// As `|| exit 1`, `|| { echo failed; exit 1; }` and `; code=$?; rm log; exit $code` do.
fn passes_status_on(operator: &str, rest: &[Command]) -> bool {
    rest.first().is_some_and(|next| {
        let looks =
            next.text.contains("$?") || operator == "||" && next.text.starts_with(['{', '(']);
        next.may_fail_the_script() || looks && rest.iter().any(Command::may_fail_the_script)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hides(flags: &str, script: &str) -> bool {
        hides_status(&["/bin/sh", flags, script].map(String::from))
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
            "{ t; } || true",
            "t &",
            "set -e; t || true",
            "set -e; set +e; t; true",
            "CI=1 bash -c 't; true'",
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
            "python -c 'import t; t.run()'",
            "find . -exec t {} \\;",
            "# it's a test; no more\nt # a; b",
            "if [ -d web ]; then t; fi",
        ] {
            assert!(!hides("-c", script), "{script}");
        }
        assert!(!hides("-ec", "t; true") && !hides("t.sh", "a; b"));
    }
}
