//! Runs that exit with 0, or with few failures, and still show nothing good.

use serde_json::json;

use super::{figures, run, world};

/// Runs the command directly and through `make`, with one file of the suite replaced.
fn ends_early(files: &str, probe: &str, (path, text): (&str, &str), commands: &[&str]) {
    let Some(world) = world(files, probe) else { return };
    world.write(path, text);
    world.write("Makefile", format!("test:\n\t@{0}\nshown:\n\t{0}\n", commands[0]));
    for command in commands {
        let ran = run(&world, &format!("receipt --json run -- {command}"));
        let ending =
            (&ran["metrics"]["exit_code"], &ran["metrics"]["passed"], &ran["tests"]["unfinished"]);
        assert_eq!(ending, (&json!(0), &json!(0), &json!(true)), "{command}: {ran:#}");
    }
}

#[test]
fn python_that_exits_early_did_not_finish() {
    for exit in ["os._exit(0)", "pytest.exit('done', returncode=0)"] {
        let text = format!(
            "import os, pytest\ndef test_a(): pass\ndef test_b(): {exit}\ndef test_c(): assert 0\n"
        );
        ends_early(
            "pytest",
            "pytest --version",
            ("tests/test_cart.py", &text),
            &["pytest -q", "make test"],
        );
    }
    let text =
        "import os, unittest\nclass T(unittest.TestCase):\n    def test_a(self): os._exit(0)\n";
    ends_early(
        "unittest",
        "python3 -V",
        ("test_cart.py", text),
        &["python3 -m unittest", "make shown"],
    );
}

#[test]
fn a_test_program_of_cargo_that_exits_early_did_not_finish() {
    let text = "#[test]\nfn a() { std::process::exit(0) }\n/// ```\n/// ```\npub fn b() {}\n";
    ends_early("cargo", "cargo -V", ("src/lib.rs", text), &["cargo test -q", "make test"]);
}

#[test]
fn javascript_that_exits_early_did_not_finish() {
    let file = (
        "cart.test.js",
        "it('a', () => {}); it('b', () => process.exit(0)); it('c', () => { throw 1 });",
    );
    ends_early("javascript", "jest --version", file, &["jest", "make test"]);
    ends_early("javascript", "mocha --version", file, &["mocha cart.test.js", "make test"]);
    ends_early("javascript", "bun --version", file, &["bun test", "make test"]);
}

#[test]
fn ruby_that_exits_early_did_not_finish() {
    for exit in ["exit 0", "exit! 0"] {
        let text = format!(
            "RSpec.describe(1) {{ it('a') {{}}; it('b') {{ {exit} }}; it('c') {{ raise }} }}"
        );
        ends_early(
            "rspec",
            "rspec --version",
            ("spec/cart_spec.rb", &text),
            &["rspec", "make test"],
        );
    }
}

#[test]
fn go_that_runs_nothing_is_no_pass() {
    let Some(world) = world("go", "go version") else { return };
    world.write("Makefile", "test:\n\tgo test ./...\n");
    let nothing = |command: &str, skipped: u64| {
        let ran = run(&world, &format!("receipt --json run -- {command}"));
        assert_eq!(
            (figures(&ran), &ran["metrics"]["exit_code"]),
            (json!([0, 0, skipped, 0]), &json!(0)),
            "{command}"
        );
    };
    nothing("go test -run Nope ./...", 0);
    nothing("go test ./tax", 0);
    nothing("go test -cover ./tax", 0);
    world.write(
        "cart/main_test.go",
        "package cart\nimport \"testing\"\nfunc TestMain(m *testing.M) {}\n",
    );
    nothing("go test ./...", 1);
    nothing("make test", 1);
}

#[test]
fn a_go_package_that_panics_or_does_not_build_leaves_tests_unrun() {
    let Some(world) = world("go", "go version") else { return };
    let header = "package tax\nimport \"testing\"\n";
    for (body, failed) in [("panic(1)", "shop/tax::TestA"), ("nope()", "shop/tax")] {
        world.write("tax/tax_test.go", format!("{header}func TestA(*testing.T) {{ {body} }}\n"));
        let ran = run(&world, "receipt --json run -- go test ./tax");
        assert!(ran["failures"][0]["excerpt"].as_str().unwrap().contains(&body[..4]), "{ran:#}");
        assert_eq!(
            (&ran["tests"]["failed"], &ran["tests"]["unfinished"]),
            (&json!([failed]), &json!(true))
        );
    }
}

#[test]
fn a_swallowed_status_hides_no_failure_and_a_suite_of_skips_is_no_pass() {
    if let Some(world) = world("javascript", "mocha --version") {
        let ran = run(
            &world,
            "receipt --json run -- sh -c 'mocha cart.test.js --file as-mocha.js || true'",
        );
        assert_eq!(figures(&ran), json!([2, 1, 1, 0]));
    }
    if let Some(world) = world("bats", "bats --version") {
        world.write("test/cart.bats", "@test \"ships\" { skip; }\n");
        assert_eq!(figures(&run(&world, "receipt --json run -- bats test")), json!([0, 0, 1, 0]));
        // The folder `test` is there, so make takes its target for done.
        world.write("Makefile", "test:\n\tbats test\n");
        assert_eq!(
            figures(&run(&world, "LC_ALL=C receipt --json run -- make test")),
            json!([0, 0, 0, 0])
        );
    }
}

#[test]
fn a_skipped_class_or_a_test_named_like_a_file_leaves_a_good_run_good() {
    let Some(python) = world("unittest", "python3 -V") else { return };
    let text = "import sys, unittest
class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise unittest.SkipTest('later')
    def test_a(self): pass
class B(unittest.TestCase):
    def test_b(self): sys.stderr.write('noise')
";
    python.write("test_cart.py", text);
    assert_eq!(
        figures(&run(&python, "receipt --json run -- python3 -m unittest")),
        json!([1, 0, 1, 1])
    );
    assert_eq!(
        run(&python, "receipt --json run -- sh -c 'python3 -m unittest'")["metrics"]["passed"],
        1
    );

    let Some(node) = world("node", "node -v") else { return };
    node.write("cart.test.js", "require('node:test')('Next.js', () => {});");
    assert_eq!(figures(&run(&node, "receipt --json run -- node --test")), json!([1, 0, 0, 1]));
    node.write("cart.test.js", "process.exit(0); require('node:test')('a', () => { throw 1 });");
    assert_eq!(figures(&run(&node, "receipt --json run -- node --test")), json!([0, 0, 0, 0]));
}

#[test]
fn a_bound_on_failures_holds_only_of_a_run_that_finished() {
    let broken = "import nothing_of_the_kind\n";
    let two_failures = "def test_a(): assert 0\ndef test_b(): assert 0\n";
    for (command, other, code) in
        [("pytest", "", 0), ("pytest", broken, 1), ("make test", two_failures, 1)]
    {
        let Some(world) = world("pytest", "pytest --version") else { return };
        world.write("Makefile", "test:\n\tpytest -x\n");
        if !other.is_empty() {
            world.write("tests/test_cart.py", other);
        }
        let terms = format!(
            "task = 'Write notes'\n[[output]]\npath = 'notes.md'\n[[check]]\nrun = '{command}'\ntests_failed = {{ max = 1 }}\n"
        );
        world.write("../contract.toml", terms);
        let id = world.issue("dispatch ../contract.toml");
        world.write("notes.md", "Some notes on the cart.\n");
        world.receipt(&format!("accept {id}")).expect(code);
    }
}
