//! The real test runners, each on a suite with a pass, a failure and a skip.

mod endings;
mod scope;
mod tasks;

use std::{fs, io::Write};

use serde_json::{Value, json};

use crate::world::{World, project};

const COLOUR: &str = "FORCE_COLOR=1 CLICOLOR_FORCE=1 PY_COLORS=1 CARGO_TERM_COLOR=always";

struct Suite {
    files: &'static str,
    /// Succeeds if the runner is installed.
    probe: &'static str,
    command: &'static str,
    /// Its own option for colour.
    colour: &'static str,
    /// What it needs to name a skipped test in plain text, if that can be had.
    verbose: &'static str,
    failed: &'static str,
    skipped: &'static str,
    /// The ways in which the skipped test is counted and not named.
    unnamed: &'static str,
}

const SUITE: Suite = Suite {
    files: "",
    probe: "",
    command: "",
    colour: "",
    verbose: "",
    failed: "",
    skipped: "",
    unnamed: "",
};

/// A world with these files. Says so, and gives nothing, if the runner is not installed.
fn world(files: &str, probe: &str) -> Option<World> {
    let world = World::new();
    if world.shell(probe).code != 0 {
        // Written past the harness, which would hide it for a test that passes.
        let _ = writeln!(std::io::stderr(), "skipped: `{probe}` fails here; see .ci/tools");
        return None;
    }
    let text = fs::read_to_string(project(&format!("tests/runners/suites/{files}.txt"))).unwrap();
    for file in format!("\n{text}").split("\n-- ").skip(1) {
        let (path, text) = file.split_once(" --\n").unwrap();
        world.write(path, format!("{}\n", text.trim_end()));
    }
    Some(world)
}

fn run(world: &World, command: &str) -> Value {
    world.shell(&format!("unset CARGO_TARGET_DIR CARGO_TERM_QUIET; {command}")).json()
}

/// `tests_run`, `tests_failed`, `tests_skipped` and `passed`.
fn figures(ran: &Value) -> Value {
    ["tests_run", "tests_failed", "tests_skipped", "passed"]
        .map(|name| ran["metrics"][name].clone())
        .into()
}

impl Suite {
    fn check(&self) {
        let Self { command, colour, verbose, .. } = self;
        let Some(world) = world(self.files, self.probe) else { return };
        world.write("Makefile", format!(".PHONY: test\ntest:\n\t{command}\n"));
        let ways = [
            ("direct", format!("CLAUDECODE=1 receipt --json run -- {command}")),
            ("make", "receipt --json run -- make test".into()),
            ("colour", format!("{COLOUR} receipt --json run -- {command} {colour}")),
            (
                "text",
                format!("{command} {verbose} > ../log 2>&1; receipt --json run -- cat ../log"),
            ),
        ];
        for (way, line) in ways {
            let ran = run(&world, &line);
            assert_eq!(figures(&ran), json!([2, 1, 1, 0]), "{way}: {ran:#}");
            let names = |list: &str| ran["tests"][list].as_array().cloned().unwrap_or_default();
            let is_named = |names: &[Value], name: &str| {
                // Gradle's text leaves out the class's package.
                matches!(names, [only] if only == name || way == "text" && name.strip_prefix("shop.") == only.as_str())
            };
            assert!(is_named(&names("failed"), self.failed), "{way}: {ran:#}");
            let is_unnamed = self.unnamed.contains(way) && names("skipped").is_empty();
            assert!(is_unnamed || is_named(&names("skipped"), self.skipped), "{way}: {ran:#}");
            let excerpt = ran["failures"][0]["excerpt"].as_str().unwrap();
            let is_terse = way == "text" && command.starts_with("gradle");
            assert!(
                excerpt.contains(if is_terse { "AssertionError" } else { "wrong total" }),
                "{way}: {ran:#}"
            );
            assert!(!ran.to_string().contains("\\u001b"), "{way}: {ran:#}");
        }
        self.check_again(&world);
    }

    /// The failed test is found under the same name by the command that runs it again.
    fn check_again(&self, world: &World) {
        let argv = shlex::split(self.command).unwrap();
        if let Some(again) = receipt_runners::again(&argv, &[self.failed]) {
            let words = shlex::try_join(again.iter().map(String::as_str)).unwrap();
            let ran = run(world, &format!("receipt --json run -- {words}"));
            assert_eq!(ran["tests"]["failed"], json!([self.failed]), "{words}: {ran:#}");
            // The JavaScript runners are given the test's whole file.
            let others = u64::from(self.files == "javascript");
            assert_eq!(ran["metrics"]["tests_run"], 1 + others, "{words}: {ran:#}");
        }
    }
}

macro_rules! runners {
    ($($(#[$attribute:meta])* $name:ident: $suite:expr;)*) => {
        $(#[test] $(#[$attribute])* fn $name() { $suite.check() })*
    };
}

runners! {
    cargo: Suite { files: "cargo", probe: "cargo -V", command: "cargo test", colour: "-- --color always",
        failed: "cart::rounds", skipped: "cart::ships", ..SUITE };
    nextest: Suite { files: "cargo", probe: "cargo nextest -V", command: "cargo nextest run --no-fail-fast",
        failed: "cart cart::rounds", skipped: "cart cart::ships", verbose: "--status-level skip", ..SUITE };
    go: Suite { files: "go", probe: "go version", command: "go test ./...", verbose: "-v",
        failed: "shop/cart::TestRounds", skipped: "shop/cart::TestShips", ..SUITE };
    go_json: Suite { files: "go", probe: "go version", command: "go test -json ./...",
        failed: "shop/cart::TestRounds", skipped: "shop/cart::TestShips", ..SUITE };
    pytest: Suite { command: "pytest", verbose: "-v", ..PYTEST };
    pytest_very_quiet: Suite { command: "pytest -qq", unnamed: "text", ..PYTEST };
    pytest_xdist: Suite { probe: "pytest -VV | grep -q xdist", command: "pytest -q -n 2", verbose: "-vv", ..PYTEST };
    unittest: Suite { files: "unittest", probe: "python3 -V", command: "python3 -m unittest", verbose: "-v",
        failed: "test_cart.Cart.test_rounds", skipped: "test_cart.Cart.test_ships", unnamed: "make", ..SUITE };
    jest: Suite { probe: "jest --version", command: "jest", verbose: "--verbose", ..JAVASCRIPT };
    vitest: Suite { probe: "vitest --version", command: "vitest run --globals", verbose: "--reporter=verbose", ..JAVASCRIPT };
    bun: Suite { probe: "bun --version", command: "bun test", ..JAVASCRIPT };
    mocha: Suite { probe: "mocha --version", command: "mocha cart.test.js --file as-mocha.js",
        failed: "cart > total > rounds", skipped: "cart > ships", ..JAVASCRIPT };
    playwright: Suite { files: "playwright", probe: "playwright --version", command: "playwright test --reporter=list",
        failed: "cart.spec.js::cart > rounds", skipped: "cart.spec.js::cart > ships", ..SUITE };
    gotestsum: Suite { files: "go", probe: "gotestsum --version", command: "gotestsum", colour: "--no-color=false",
        failed: "cart::TestRounds", skipped: "cart::TestShips", ..SUITE };
    node_tap: Suite { command: "node --test --test-reporter=tap", ..NODE };
    node_spec: Suite { command: "node --test --test-reporter=spec", ..NODE };
    bats: Suite { files: "bats", probe: "bats --version", command: "bats test", colour: "--pretty",
        failed: "rounds", skipped: "ships", ..SUITE };
    rspec: Suite { files: "rspec", probe: "rspec --version", command: "rspec", colour: "--force-color",
        failed: "cart total rounds", skipped: "cart ships", ..SUITE };
    minitest: Suite { command: "ruby test/cart_test.rb", colour: "--pride", verbose: "-v", ..MINITEST };
    minitest_by_rake: Suite { command: "rake test", verbose: "TESTOPTS=-v", ..MINITEST };
    phpunit: Suite { files: "phpunit", probe: "phpunit --version", command: "phpunit tests", colour: "--colors=always",
        failed: "CartTest::testRounds", skipped: "CartTest::testShips", unnamed: "make text", ..SUITE };
    #[ignore = "a JVM takes seconds to start"]
    maven: Suite { probe: "mvn -v && test -d /usr/share/maven-repo/org/apache/maven/surefire",
        command: "mvn test", colour: "-Dstyle.color=always", ..JAVA };
    #[ignore = "a JVM takes seconds to start"]
    gradle: Suite { probe: "gradle -v && test -f /usr/share/java/junit4.jar",
        command: "gradle --offline --no-daemon test", colour: "--console=rich", ..JAVA };
}

const PYTEST: Suite = Suite {
    files: "pytest",
    probe: "pytest --version",
    failed: "tests/test_cart.py::TestTotal::test_rounds[a - b]",
    skipped: "tests/test_cart.py::test_ships",
    ..SUITE
};
const JAVASCRIPT: Suite = Suite {
    files: "javascript",
    failed: "cart.test.js::cart > total > rounds",
    skipped: "cart.test.js::cart > ships",
    ..SUITE
};
const NODE: Suite = Suite {
    files: "node",
    probe: "node -v",
    failed: "cart > total > rounds",
    skipped: "ships",
    ..SUITE
};
const MINITEST: Suite = Suite {
    files: "minitest",
    probe: "ruby -rminitest -rrake -e ''",
    failed: "CartTest#test_rounds",
    skipped: "CartTest#test_ships",
    unnamed: "make",
    ..SUITE
};
const JAVA: Suite = Suite {
    files: "java",
    failed: "shop.CartTest::rounds",
    skipped: "shop.CartTest::ships",
    unnamed: "text",
    ..SUITE
};
