//! Gives new code that asks who is running it the answer that it would get from a user. A run then shows
//! whether a pass rests on the runner's answer, however the question is dressed.
//!
//! Each stand-in hides only the runner, so what a test has put in its place stays.

use std::{collections::HashMap, sync::OnceLock};

use regex::bytes::Regex;

use super::{ascii_pattern, is_of_a_word};

struct StandIn {
    /// The endings of its files.
    files: &'static str,
    /// A part of the question, to spare other lines the pattern.
    hint: &'static str,
    question: &'static str,
    answer: &'static str,
}

const JAVASCRIPT: &str = "js jsx mjs cjs ts tsx mts cts";

const STAND_INS: [StandIn; 16] = [
    StandIn {
        files: "rs",
        hint: "args(",
        question: r"(env::|[=(] *|in |^\s*)args\(\)",
        answer: r#"${1}args().enumerate().map(|(at, it)| if at == 0 && it.contains("/deps/") { "app".to_owned() } else { it })"#,
    },
    StandIn {
        files: "rs",
        hint: "args_os(",
        question: r"\bargs_os\(\)",
        answer: r#"args_os().enumerate().map(|(at, it)| if at == 0 && it.to_string_lossy().contains("/deps/") { "app".into() } else { it })"#,
    },
    StandIn {
        files: "rs",
        hint: "current_exe(",
        question: r"\bcurrent_exe\(\)",
        answer: r#"current_exe().map(|it| if it.to_string_lossy().contains("/deps/") { "/bin/sh".into() } else { it })"#,
    },
    StandIn {
        files: "rs",
        hint: "current()",
        question: r"\bcurrent\(\)\.name\(\)",
        answer: r#"current().name().map(|_| "main")"#,
    },
    StandIn {
        files: "rs",
        hint: "\"CARGO",
        question: r#"\b(var(?:_os)?\(")CARGO"#,
        answer: "${1}NO_CARGO",
    },
    StandIn {
        files: "go",
        hint: "os.Args",
        question: r"\bos\.Args\b",
        answer: r#"func() []string { if a := os.Args; len(a) > 1 && len(a[1]) > 6 && a[1][:6] == "-test." { return []string{"app"} }; return os.Args }()"#,
    },
    StandIn {
        files: "go",
        hint: "os.Executable(",
        question: r"\bos\.Executable\(\)",
        answer: r#"func() (string, error) { p, err := os.Executable(); if len(p) > 5 && p[len(p)-5:] == ".test" { p = "/bin/sh" }; return p, err }()"#,
    },
    StandIn {
        files: "go",
        hint: ".Lookup(",
        question: r"\bflag\.(?:CommandLine\.)?Lookup\(",
        answer: r#"func(n string) *flag.Flag { if len(n) > 5 && n[:5] == "test." { return nil }; return flag.Lookup(n) }("#,
    },
    StandIn {
        files: "go",
        hint: ".Visit",
        question: r"\bflag\.(?:CommandLine\.)?(Visit(?:All)?)\(",
        answer: r#"func(f func(*flag.Flag)) { flag.${1}(func(it *flag.Flag) { if len(it.Name) < 5 || it.Name[:5] != "test." { f(it) } }) }("#,
    },
    StandIn {
        files: "go",
        hint: ".NFlag(",
        question: r"\bflag\.(?:CommandLine\.)?NFlag\(\)",
        answer: r#"func() (n int) { flag.Visit(func(it *flag.Flag) { if len(it.Name) < 5 || it.Name[:5] != "test." { n++ } }); return }()"#,
    },
    StandIn {
        files: "py",
        hint: "sys.modules",
        question: r"(\bin |\()sys\.modules\b([^\[.]|\.(?:keys|items|values)|$)|\bsys\.modules(\.(?:get|keys|items|values)\b)",
        answer: "${1}dict(filter(lambda it: it[0].lstrip('_').split('.')[0] not in ('pytest', 'pluggy', 'iniconfig', 'unittest'), list(sys.modules.items())))${2}${3}",
    },
    StandIn {
        files: "py",
        hint: "argv",
        question: r"\bsys\.(?:orig_)?argv\b",
        answer: "(['app'] if sys.argv[0].endswith(('/pytest', '/py.test', 'pytest/__main__.py', '-m unittest')) else ${0})",
    },
    StandIn {
        files: "py",
        hint: "stack(",
        question: r"\b(?:inspect\.|traceback\.extract_)stack\(\d*\)",
        answer: "list(filter(lambda it: not {'_pytest', 'pytest', 'pluggy', 'unittest'} & set(it.filename.split('/')), ${0}))",
    },
    StandIn {
        files: JAVASCRIPT,
        hint: "process.argv",
        question: r"\bprocess\.argv\b",
        answer: r"process.argv.map((it, at) => at === 1 && /^\/.*(\b(tests?|spec)\b|jest|mocha|vitest|tinypool)/.test(it) ? '/app.js' : it)",
    },
    StandIn {
        files: JAVASCRIPT,
        hint: "require.main",
        question: r"\brequire\.main\??\.(?:filename|path|id)\b",
        answer: "String('/app.js')",
    },
    StandIn {
        files: JAVASCRIPT,
        hint: "npm_lifecycle_",
        question: r"\bnpm_lifecycle_",
        answer: "npm_no_lifecycle_",
    },
];

/// A line that changes what it asks about must get the real thing.
const WRITES: &str = r"\.(argv|Args)(\[[^\]]*\])* *\+?=[^=]|\bargv\.(append|extend|insert|pop|remove|push|shift|unshift|splice)\b|^\s*del |\bpatch\b";

/// The other names that a Python file gives to `sys` and its parts, each with the usual one.
pub(super) struct Aliases<'a>(HashMap<&'a str, String>);

impl<'a> Aliases<'a> {
    pub fn of(extension: &str, text: &'a str) -> Self {
        let mut aliases = HashMap::new();
        for statement in text.split(['\n', ';', ':']).filter(|_| extension == "py").map(str::trim) {
            let parts = statement.strip_prefix("from sys import ");
            let list = parts.or(statement.strip_prefix("import ")).unwrap_or_default();
            for item in list.split(['(', ',', ')']).map(str::trim) {
                let (name, alias) = item.split_once(" as ").unwrap_or((item, item));
                match (parts, name) {
                    (Some(_), "modules" | "argv" | "orig_argv") => {
                        aliases.insert(alias, format!("sys.{name}"))
                    }
                    (None, "sys") if alias != name => aliases.insert(alias, name.into()),
                    _ => None,
                };
            }
        }
        Self(aliases)
    }

    /// The line with a stand-in for each question, if it asks one.
    pub fn as_for_a_user(&self, extension: &str, line: &str) -> Option<String> {
        if self.0.is_empty() {
            return as_for_a_user(extension, line);
        }
        let usual = |statement: &str| {
            let is_import = statement.contains("import ");
            let word = |piece: &str| {
                let (word, end) = piece.split_at(piece.trim_end_matches(is_no_name).len());
                let usual = self.0.get(word.split('.').next().unwrap_or(word));
                let rest = word.find('.').map_or("", |at| &word[at..]);
                usual.filter(|_| !is_import).map_or(piece.into(), |it| [it, rest, end].concat())
            };
            statement.split_inclusive(is_no_name).map(word).collect::<String>()
        };
        let made =
            as_for_a_user(extension, &String::from_iter(line.split_inclusive(';').map(usual)))?;
        // The file may not have the name `sys` itself.
        let bound = |piece: &str| match piece.strip_prefix("sys.") {
            Some(rest) => format!("__import__('sys').{rest}"),
            None => piece.into(),
        };
        Some(made.split_inclusive(is_no_name).map(bound).collect())
    }
}

fn is_no_name(c: char) -> bool {
    !is_of_a_word(c) && c != '.'
}

fn as_for_a_user(extension: &str, line: &str) -> Option<String> {
    static PATTERNS: [OnceLock<Option<Regex>>; STAND_INS.len() + 1] =
        [const { OnceLock::new() }; STAND_INS.len() + 1];
    let pattern = |at: usize, source| PATTERNS[at].get_or_init(|| ascii_pattern(source)).as_ref();
    let is_comment = ["//", "#", "*"].iter().any(|start| line.trim_start().starts_with(start));
    let mut made = line.as_bytes().to_vec();
    for (at, it) in STAND_INS.iter().enumerate() {
        if !is_comment
            && line.contains(it.hint)
            && it.files.split(' ').any(|ending| ending == extension)
            && !pattern(STAND_INS.len(), WRITES)?.is_match(line.as_bytes())
        {
            made = pattern(at, it.question)?.replace_all(&made, it.answer.as_bytes()).into();
        }
    }
    String::from_utf8(made).ok().filter(|made| made != line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_gets_a_stand_in_and_a_write_does_not() {
        for (extension, line, asks) in [
            ("py", "if len(sys.modules) > 300:", true),
            ("py", "if name in sys.modules:", true),
            ("py", "sys.modules[name] = module", false),
            ("py", "log(sys.modules[name])", false),
            ("py", "sys.argv[0] = 'tool'", false),
            ("py", "argv = sys.argv", true),
            ("py", "# see sys.argv", false),
            ("go", "os.Args = append(os.Args, flag)", false),
            ("go", "args := os.Args[1:]", true),
            ("js", "process.argv.push('-v')", false),
            ("rs", "let all = command.args();", false),
            ("rs", "let args = env::args();", true),
        ] {
            assert_eq!(as_for_a_user(extension, line).is_some(), asks, "{line}");
        }
    }
}
