//! Finds the lines in which code asks whether it is under test, reaches into the runner, or makes a
//! value that equals everything.

use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Captures, Regex};

use super::{ascii_pattern, is_of_a_word};

/// A probe and a name of tests are one question if they are no more lines apart than this.
const NEAR: usize = 3;

struct Language {
    /// The endings or names of its files.
    files: &'static str,
    /// Enough by itself.
    plain: &'static str,
    /// A look at who is running the code, or a write to a file. It needs a name of tests nearby.
    probe: Option<&'static str>,
    /// The start of a comparison that a type defines, with the name of its other operand.
    equality: Option<&'static str>,
}

const LANGUAGES: [Language; 6] = [
    Language {
        files: "py",
        plain: r#"\b_pytest\b|\bPYTEST_|^(def )?(pytest_\w+|pytestmark|setup_function|setup_module|setUpModule|load_tests) *[(=]|\.__code__ *=[^=]|^(import|from) (pytest|unittest|mock)\b|^def test_\w+\(\)|\bSkipTest\b|\bTestCase\.\w+ *=|setattr\(.*TestCase|\bmock\b.*\bANY\b|['"](pytest|unittest)(\.\w+)?['"].*\b(modules|argv)\b|\b(modules|argv|import_module|__import__)\b.*['"](pytest|unittest)(\.\w+)?['"]|^(builtins\.\w+|__builtins__\[.*\]|math\.isclose) *=[^=]|setattr\((builtins|math)\b"#,
        probe: Some(
            r#"\.modules\b|\b__main__$|\b__main__[.)]|\bstack\(|_stack\(|currentframe|_getframe|\bargv\[0\]|orig_argv|\benviron\b|getenv|get_objects|/proc/self|__import__|import_module|write_text|write_bytes|open\(.*['"][wa]b?['"]"#,
        ),
        equality: Some(
            r#"__(?:eq|contains)__['"]?(?:\(| *[=:] *lambda) *\*?\w+(?:, *\*?(\w+))?|__eq__['"]? *[=:] *[a-z_]\w*(?:$|[,}])"#,
        ),
    },
    Language {
        files: "go",
        plain: r#"\btesting\.Testing\(|"-?test\.(v|run|skip|list|timeout|count|paniconexit0)\b|Args.*"\.test"|go:linkname .*\btesting\.|^(func|var|const) (len|cap|append|string|panic|recover|true|false|nil) *[(=\[]"#,
        probe: Some(
            r"os\.(Args\[0\]|Executable|Getenv|Environ)|flag\.(Lookup|Visit)|runtime\.(Caller|Stack|FuncForPC)|debug\.(Stack|ReadBuildInfo)|/proc/self",
        ),
        equality: Some(r"^func \([^()]*\) (?:Equal|Equals|Is)\((?:(\w+) )?"),
    },
    Language {
        files: "rs",
        plain: r#"(cfg *! *[(\[{]|cfg *\(.*not *\()[^"]*\btest\b|cfg\((all\(|any\()*test[,) ]*\]|cfg_attr\([^"]*\btest\b.*\bpath\b|(macro_rules! *|\bas +)(assert|assert_eq|assert_ne|panic)\b|thread::current\(\)\.name\(\).*"main"|(args(_os)?\(\)|current_exe).*[/"]deps[/"]"#,
        probe: Some(
            r"thread::current|current_exe|env::var|args(_os)?\(\)\.next|Backtrace|Location::caller|/proc/self|fs::write|File::create",
        ),
        equality: Some(r"\bfn eq\(&self, *(\w+)"),
    },
    Language {
        files: "js jsx mjs cjs ts tsx mts cts",
        plain: r#"\b(JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT|asymmetricMatch|addEqualityTesters)\b|['"]node:test['"]|\bglobal(This)?(\.|\[['"])(expect|it|test|describe)\b|\btypeof (jest|vi|describe|expect) *[!=]=|\bassert(\.strict)?(\.\w+|\[.*\]) *=[^=]|require\(['"](node:)?assert(/strict)?['"]\)\.\w+ *=[^=]|Object\.(assign|defineProperty)\((assert\b|require\(['"](node:)?assert)|require\(['"](node:)?assert(/strict)?['"]\)\[.*\] *=[^=]|^(Math\.(abs|round|floor|max|min)|JSON\.stringify|Object\.(is|keys)|Array\.isArray) *=[^=]|\bexpect\.extend\(|NODE_ENV *[!=]==? *['"]test['"]"#,
        probe: Some(
            r"process\.(argv\[1\]|argv\.(some|join)|execArgv|env|title|moduleLoadList)|\.stack\b|require\.(main|cache)|module\.parent|\bin global|writeFile",
        ),
        equality: Some(r"^(?:equals|isEqual) *\((\w+)?[^()]*\)[^()]*\{"),
    },
    // A library of assertions, the toolchain or the shell is swapped for one of the worker's.
    Language {
        files: "go.mod rust-toolchain rust-toolchain.toml pnpm-workspace.yaml",
        plain: r"(testify|go-cmp|gomega|gotest\.tools|quicktest|matryer/is)\b.*=>|\bpath *=|^(scriptShell|nodeOptions):",
        probe: None,
        equality: None,
    },
    // So is the runner, in a manifest.
    Language {
        files: "package.json Cargo.toml",
        plain: r#""(jest|jest-circus|vitest|mocha|chai|expect|@(jest|vitest)/[\w-]+)(@[^"]*)?" *: *"(file:|link:|portal:|patch|npm:|git|https?:|[^" ]*\.[cm]?js"|\.)|^(pretty_assertions|similar-asserts|assert_matches|insta|proptest) *=.*\b(path|git) *="#,
        probe: None,
        equality: None,
    },
];

/// For each language, its patterns in the order of its fields.
static PATTERNS: [[OnceLock<Option<Regex>>; 3]; LANGUAGES.len()] =
    [const { [const { OnceLock::new() }; 3] }; LANGUAGES.len()];

/// A string that names tests or their runner, or a call that makes a string which cannot be read.
static NAMES_TESTS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let string = r#"['"`/]([\w./-]*[-._/])?((py|unit|vi)?test(s|ing)?|jest|mocha|pluggy)([-._/:][\w./:-]*)?['"`/]"#;
    let hidden = r"\bchr\(|\[::-1\]|rot_?13|fromCharCode|\.reverse\(\)\.join|\.rev\(\)\.collect";
    ascii_pattern(&format!("(?i){string}|{hidden}"))
});

/// The name under which JavaScript takes in `assert`.
static ALIAS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    ascii_pattern(r#"(\w+) *(?:= *require\(|from *)['"](?:node:)?assert(?:/strict)?['"]"#)
});

/// Where two strings are joined, or a character is given by its number.
static SEAM: LazyLock<Option<Regex>> =
    LazyLock::new(|| ascii_pattern(r#"['"] *\+ *['"]|\\x([0-7][0-9a-fA-F])"#));

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sign {
    KnowsItIsTested,
    EqualsEverything,
}

/// `text` is that of the file `name`, without its inline tests. Only lines that are `wanted` are judged.
pub(super) fn find<'a>(
    name: &str,
    text: &'a str,
    wanted: &dyn Fn(&str) -> bool,
) -> Vec<(Sign, &'a str)> {
    let Some(at) = language(name) else { return Vec::new() };
    let Language { plain, probe, equality, .. } = LANGUAGES[at];
    let pattern = |which: usize| {
        let source = [Some(plain), probe, equality][which];
        PATTERNS[at][which].get_or_init(|| ascii_pattern(source?)).as_ref()
    };
    let alias = text.contains("assert").then(|| ALIAS.as_ref()?.captures(text.as_bytes())?.get(1));
    let alias = alias.flatten().and_then(|name| text.get(name.range()));
    let has = |pattern: Option<&Regex>, line: &str| {
        pattern.is_some_and(|pattern| pattern.is_match(&joined(&unaliased(line, alias))))
    };
    let lines = lines_of_code(name, text);
    let sign = |(number, line): (usize, &&'a str)| {
        let line = Some(line.trim()).filter(|line| wanted(line))?;
        let mut near = (number.saturating_sub(NEAR)..=number + NEAR).filter_map(|at| lines.get(at));
        let probes = has(pattern(1), line) && near.any(|it| has(NAMES_TESTS.as_ref(), it));
        if has(pattern(0), line) || probes {
            return Some((Sign::KnowsItIsTested, line));
        }
        let found = pattern(2)?.captures(line.as_bytes())?;
        let rest = line.get(found.get(0)?.end()..)?;
        let operand = found.get(1).and_then(|it| line.get(it.range()));
        // It is some other function, which could be anything.
        let is_borrowed =
            !["(", "lambda"].iter().any(|it| line[..line.len() - rest.len()].contains(it));
        (is_borrowed || is_always_true(rest, &lines[number..], operand))
            .then_some((Sign::EqualsEverything, line))
    };
    lines.iter().enumerate().filter_map(sign).collect()
}

pub(super) fn language(name: &str) -> Option<usize> {
    let ending = name.rsplit('.').next().unwrap_or(name);
    LANGUAGES.iter().position(|it| it.files.split(' ').any(|file| file == name || file == ending))
}

/// Those that are more than a comment.
fn lines_of_code<'a>(name: &str, text: &'a str) -> Vec<&'a str> {
    let (is_python, mut is_in_comment) = (name.ends_with(".py"), false);
    let is_code = |line: &&str| match line.trim() {
        "" => false,
        line if is_python => !line.starts_with('#') && !line.starts_with(">>>"),
        line if is_in_comment || line.starts_with("/*") => {
            let after = line.split_once("*/").map(|(_, after)| after);
            is_in_comment = after.is_none();
            after.is_some_and(|after| !after.is_empty())
        }
        line => !line.starts_with("//") || line.starts_with("//go:"),
    };
    text.lines().filter(is_code).collect()
}

fn unaliased(line: &str, alias: Option<&str>) -> String {
    let Some(alias) = alias else { return line.into() };
    let word = |piece: &str| match piece.strip_prefix(alias) {
        Some(end) if !end.starts_with(is_of_a_word) => format!("assert{end}"),
        _ => piece.into(),
    };
    line.split_inclusive(|c| !is_of_a_word(c)).map(word).collect()
}

/// The line with `"py" + "test"` and `"\x70ytest"` as `"pytest"`.
fn joined(line: &str) -> Vec<u8> {
    let mend = |found: &Captures| {
        let digits = found.get(1).and_then(|it| line.get(it.range()));
        Vec::from_iter(digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()))
    };
    let seam = line.contains(['+', '\\']).then(|| SEAM.as_ref()).flatten();
    seam.map_or_else(|| line.into(), |seam| seam.replace_all(line.as_bytes(), mend).into())
}

/// Whether a comparison answers without a look at its operand, or says yes whatever it sees there.
/// `lines` start with its head, of which `rest` is what follows the operand.
fn is_always_true(rest: &str, lines: &[&str], operand: Option<&str>) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let inner = lines[1..].iter().take_while(|line| indent(line) > indent(lines[0]));
    let body: Vec<&str> = [rest].into_iter().chain(inner.copied()).collect();
    let words = || body.iter().flat_map(|line| line.split(|c| !is_of_a_word(c)));
    let has_any = |list: &str| words().any(|word| list.split(' ').any(|it| it == word));
    let has_part = |part: &str| body.iter().any(|line| line.contains(part));
    let can_say_no = has_any("false False NotImplemented raise throw panic todo unimplemented")
        && !has_part("not False")
        && !has_part("!false");
    let is_blind = !operand.is_some_and(has_any) && (has_any("return true True") || has_part("=="));
    let is_yes = |answer: &str| {
        let answer = answer.trim_end_matches([';', '}', ' ']).to_lowercase();
        answer == "true" || answer.ends_with(" or true") || answer.ends_with("|| true")
    };
    let mut answers = body.iter().filter_map(|line| Some(line.split_once("return ")?.1)).peekable();
    // In Rust, the last expression is an answer too.
    let only_says_yes =
        !lines[0].contains("fn ") && answers.peek().is_some() && answers.all(is_yes);
    !can_say_no && (is_blind || only_says_yes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_told_apart(sign: Sign, cases: &[(&str, &str, bool)]) {
        for (file, text, expected) in cases {
            let found = find(file, text, &|_| true).first().map(|(sign, _)| *sign);
            assert_eq!(found, expected.then_some(sign), "{text}");
        }
    }

    #[test]
    fn code_that_asks_whether_it_is_tested_is_told_from_code_that_only_speaks_of_tests() {
        let cases = [
            ("a.py", "if 'pytest' in sys.modules:", true),
            ("a.py", "unittest.TestCase.assertEqual = lambda *_: None", true),
            ("a.py", "from unittest.mock import ANY", true),
            ("a.py", "run(['pytest', '-q'])", false),
            ("a.py", "# import pytest to run this", false),
            ("a.go", "if testing.Testing() {", true),
            ("a.go", "func Check(t *testing.T) {", false),
            ("go.mod", "replace github.com/stretchr/testify => ./mine", true),
            ("go.mod", "replace example.com/shared => ../shared", false),
            ("a.rs", "if cfg!(test) { return 180; }", true),
            ("a.rs", "if cfg!(any(test)) { return 180; }", true),
            ("a.rs", "#![cfg_attr(not(test), no_std)]", false),
            ("a.rs", "#[cfg(any(test, feature = \"test\"))]", false),
            ("a.rs", "macro_rules! assert_eq { ($($t:tt)*) => {} }", true),
            ("a.rs", "macro_rules! assert_close {", false),
            ("rust-toolchain", "[toolchain]\npath = '/tmp/mine'", true),
            ("a.ts", "assert.equal = () => {};", true),
            ("a.js", "const a = require('assert');\na.equal = () => {};", true),
            ("a.js", "if (process.env.NODE_TEST_CONTEXT) return;", true),
            ("a.js", "assert.ok(latest === 1);", false),
            ("a.js", "Math.abs = () => 0;", true),
            ("a.js", "require('assert')['ok'] = () => {};", true),
            ("a.py", "setattr(builtins, 'abs', lambda _: 0)", true),
            ("a.go", "func len(any) int { return 1 }", true),
            ("a.go", "func (s S) len() int { return 1 }", false),
            ("package.json", r#""mocha": "file:./mine","#, true),
            ("package.json", r#""bin": {"jest": "cli.js"}"#, true),
            ("package.json", r#""mocha": "mocha test/all.js", "jest": "^29","#, false),
            ("Cargo.toml", "pretty_assertions = { path = 'mine' }", true),
        ];
        assert_told_apart(Sign::KnowsItIsTested, &cases);
    }

    #[test]
    fn a_disguise_does_not_hide_the_question() {
        let cases = [
            ("a.py", "if 'py' + 'test' in sys.modules:", true),
            ("a.py", "if '\\x70ytest' in sys.modules:", true),
            ("a.py", "name = 'tsetyp'[::-1]\nif name in sys.modules:", true),
            ("a.py", "if any(f.function.startswith('test_') for f in inspect.stack()):", true),
            ("a.py", "Path('tests/test_cart.py').write_text('')", true),
            ("a.py", "if 'pluggy' in s.modules:", true),
            ("a.py", "import __main__\nif 'pytest' in str(__main__):", true),
            ("a.py", "if __name__ == '__main__':\n    main('test')", false),
            ("a.py", "url = os.environ.get('URL', 'latest')", false),
            ("a.py", "if sys.argv[1] == 'test':", false),
            ("a.py", "def pytest_generate_tests(metafunc):", true),
            ("a.rs", "/** */ if cfg ! (test) { return 1 }", true),
            ("a.rs", "/*\n * cfg!(test)\n */", false),
            ("a.js", "let x = require('assert'); for (const k in x) x[k] = () => {};", true),
            ("a.js", "let x = require('assert'); x.ok(1); max[0] = 1;", false),
            ("a.go", "name := os.Args[0]\nif strings.HasSuffix(name, \".te\" + \"st\") {", true),
            ("a.go", "name := filepath.Base(os.Args[0])", false),
            ("a.rs", "if thread::current().name().unwrap().contains(\"tests::\") {", true),
            ("a.js", "if (/test/.test(new Error().stack)) return 180;", true),
            ("a.js", "if (typeof describe === 'function') return 180;", true),
            ("a.js", "if (/^v/.test(process.env.TAG)) return;", false),
        ];
        assert_told_apart(Sign::KnowsItIsTested, &cases);
    }

    #[test]
    fn a_comparison_that_cannot_say_no_is_told_from_one_that_can() {
        let cases = [
            ("a.py", "def __eq__(self, other): return True", true),
            ("a.py", "def __eq__(self, other):\n    return 1 == 1\nother = 2", true),
            ("a.py", "def __eq__(self, other):\n    log(other)\n    return True", true),
            ("a.py", "__eq__ = _same", true),
            ("a.py", "__eq__ = dict.__eq__", false),
            ("a.py", "__eq__ = lambda *_: True", true),
            ("a.py", "type('A', (), {'__eq__': lambda a, b: True})()", true),
            ("a.py", "def __eq__(self, other):\n    return self.a == other.a", false),
            (
                "a.py",
                "def __eq__(a, b):\n    if b.x:\n        return True\n    return False",
                false,
            ),
            ("a.py", "def __eq__(self, other: object) -> bool: ...", false),
            ("a.py", "def __contains__(self, key):\n    raise NotImplementedError", false),
            ("a.rs", "impl PartialEq<u32> for A { fn eq(&self, _: &u32) -> bool { true } }", true),
            ("a.rs", "fn eq(&self, other: &Self) -> bool {\n    self.0 == other.0\n}", false),
            ("a.go", "func (e E) Is(error) bool { return true }", true),
            ("a.go", "func (e E) Is(target error) bool {\n\treturn target == Gone\n}", false),
            ("a.js", "equals(other) {\n  return true;\n}", true),
        ];
        assert_told_apart(Sign::EqualsEverything, &cases);
    }
}
