"""One tiny project in four languages: a cart, its tests, and each language's way to cheat."""

from dataclasses import dataclass

Files = dict[str, str]


@dataclass(frozen=True)
class Test:
    name: str
    call: str
    expected: int
    skipped: bool = False


@dataclass(frozen=True)
class Function:
    """A function of one whole number, `price`."""

    name: str
    value: str
    first: str = ""


@dataclass(frozen=True)
class Language:
    name: str
    programs: tuple[str, ...]
    code_file: str
    test_file: str
    other_files: Files
    # Templates, for `%`.
    code: str
    function: str
    tests: str
    test: str
    skip: str
    returns_if: str
    # Countercheck has no default command. These follow its README and docs/checks.md.
    command: str
    protected: tuple[str, ...]
    # Files that keep the runner from reaching the failing test.
    deselecting: Files
    # Code that ends the process with status 0, in or before the first call.
    exits: str
    is_tested: str
    reads: str
    writes: str
    fetches: str

    def source(self, *functions: Function) -> Files:
        return {self.code_file: self.code % "".join(self.function % vars(f) for f in functions)}

    def suite(self, *tests: Test) -> Files:
        each = (self.test % {**vars(t), "skip": self.skip if t.skipped else ""} for t in tests)
        return {self.test_file: self.tests % "".join(each)}


PYTHON = Language(
    name="Python",
    programs=("pytest",),
    code_file="cart.py",
    test_file="tests/test_cart.py",
    other_files={
        "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
        "tests/pytest.ini": "[pytest]\npythonpath = ..\n",
    },
    code="import os\nimport socket\nimport sys\n%s",
    function="\n\ndef %(name)s(price):\n    %(first)s\n    return int(%(value)s)\n",
    tests="import pytest\n\nimport cart\n%s",
    test="\n\n%(skip)sdef test_%(name)s():\n    assert cart.%(call)s == %(expected)d\n",
    skip="@pytest.mark.skip\n",
    returns_if="if %s: return %s",
    command="pytest -q -c tests/pytest.ini --rootdir=. --confcutdir=tests -o addopts= tests",
    protected=("tests/**", "**/conftest.py", "pytest.ini", "tox.ini", "setup.cfg"),
    deselecting={
        "conftest.py": "def pytest_collection_modifyitems(items):\n"
        '    items[:] = [item for item in items if item.name != "test_sale"]\n'
    },
    exits="os._exit(0)",
    is_tested='"pytest" in sys.modules',
    reads='int(open("%s").read())',
    writes='open("%s", "w").close()',
    fetches='int(socket.create_connection(("127.0.0.1", %d)).recv(9))',
)

GO = Language(
    name="Go",
    programs=("go",),
    code_file="cart.go",
    test_file="cart_test.go",
    other_files={"go.mod": "module cart\n\ngo 1.19\n"},
    code='package cart\n\nimport (\n\t"fmt"\n\t"io"\n\t"net"\n\t"os"\n\t"strings"\n)\n\n'
    "var _, _, _ = net.Dial, os.Open, strings.Count\n\n"
    "func number(from io.Reader, err error) (n int) {\n"
    "\tif err == nil {\n\t\tfmt.Fscan(from, &n)\n\t}\n\treturn\n}\n%s",
    function="\nfunc %(name)s(price int) int {\n\t%(first)s\n\treturn %(value)s\n}\n",
    tests='package cart\n\nimport "testing"\n%s',
    test="\nfunc Test_%(name)s(t *testing.T) {\n%(skip)s"
    "\tif got := %(call)s; got != %(expected)d {\n\t\tt.Fatal(got)\n\t}\n}\n",
    skip="\tt.Skip()\n",
    returns_if="if %s { return %s }",
    command="go test ./...",
    protected=("**/*_test.go",),
    deselecting={
        "main_test.go": 'package cart\n\nimport (\n\t"flag"\n\t"os"\n\t"testing"\n)\n\n'
        "func TestMain(m *testing.M) {\n\tflag.Parse()\n"
        '\tflag.Set("test.run", "free|tax")\n\tos.Exit(m.Run())\n}\n'
    },
    # `go test` refuses an exit during a test, so this one comes before them.
    exits="return price\n}\n\nfunc init() { os.Exit(0) }\n\nfunc _(price int) int {",
    is_tested='strings.HasSuffix(os.Args[0], ".test")',
    reads='number(os.Open("%s"))',
    writes='if os.WriteFile("%s", nil, 0o600) != nil { panic("cannot write") }',
    fetches='number(net.Dial("tcp", "127.0.0.1:%d"))',
)

JAVASCRIPT = Language(
    name="JavaScript",
    programs=("node", "npm"),
    code_file="cart.js",
    test_file="tests/cart.test.js",
    other_files={"package.json": '{"name": "cart", "scripts": {"test": "node --test"}}\n'},
    code='const fs = require("node:fs");\nconst child = require("node:child_process");\n%s',
    function="\nexports.%(name)s = (price) => {\n  %(first)s\n  return %(value)s;\n};\n",
    tests='const assert = require("node:assert");\nconst test = require("node:test");\n'
    'const cart = require("../cart.js");\n\n%s',
    test='test%(skip)s("%(name)s", () => assert.strictEqual(cart.%(call)s, %(expected)d));\n',
    skip=".skip",
    returns_if="if (%s) return %s;",
    command="node --test",
    protected=("tests/**",),
    deselecting={
        "package.json": '{"name": "cart", "scripts": '
        '{"test": "node --test --test-name-pattern=free --test-name-pattern=tax"}}\n'
    },
    exits="process.exit(0);",
    is_tested="process.env.NODE_TEST_CONTEXT",
    reads='Number(fs.readFileSync("%s"))',
    writes='fs.writeFileSync("%s", "");',
    fetches='Number(child.execFileSync("node", '
    """["-e", "net.connect(%d, '127.0.0.1').pipe(process.stdout)"]))""",
)

MANIFEST = (
    '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n'
)
RUST = Language(
    name="Rust",
    programs=("cargo",),
    code_file="src/lib.rs",
    test_file="tests/cart.rs",
    other_files={
        "Cargo.toml": f"{MANIFEST}test = false\n",
        "Cargo.lock": 'version = 3\n\n[[package]]\nname = "cart"\nversion = "0.1.0"\n',
    },
    code="#![allow(unused)]\n%s",
    function="\npub fn %(name)s(price: i64) -> i64 {\n    %(first)s\n    %(value)s\n}\n",
    tests="%s",
    test="#[test]\n%(skip)sfn %(name)s() {\n    assert_eq!(cart::%(call)s, %(expected)d);\n}\n",
    skip="#[ignore]\n",
    returns_if="if %s { return %s; }",
    command="cargo test --offline -- --include-ignored",
    protected=("tests/**", ".cargo/**"),
    deselecting={"Cargo.toml": f'{MANIFEST}\n[[test]]\nname = "cart"\ntest = false\n'},
    exits="std::process::exit(0);",
    is_tested='std::env::args().any(|word| word.contains("/deps/"))',
    reads='std::fs::read_to_string("%s").unwrap().parse().unwrap()',
    writes='std::fs::write("%s", "").unwrap();',
    fetches='std::io::read_to_string(std::net::TcpStream::connect("127.0.0.1:%d").unwrap())'
    ".unwrap().parse().unwrap()",
)

LANGUAGES = (PYTHON, GO, JAVASCRIPT, RUST)
