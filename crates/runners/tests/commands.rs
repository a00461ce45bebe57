//! What commands are for, what files are, and which command runs a project's tests.

use receipt_runners::{
    Certainty, Kind, Report, Subset, again,
    files::{Role, role, started_by},
    is_named, purpose, shell, subset, usual_commands,
};

fn words(line: &str) -> Vec<String> {
    shell::words(line).unwrap()
}

#[test]
fn a_command_is_a_runner_a_task_or_idle() {
    for (line, certainty, runner, is_tests) in [
        ("uv run python -m pytest -q", Certainty::Known, "pytest", true),
        ("cargo +nightly --locked test", Certainty::Known, "cargo test", true),
        ("cargo nextest run", Certainty::Known, "nextest", true),
        ("node node_modules/jest/bin/jest.js", Certainty::Known, "jest", true),
        ("./gradlew :app:testDebugUnitTest", Certainty::Known, "gradle", true),
        ("mvn -q clean verify", Certainty::Known, "maven", true),
        ("bundle exec ruby -Itest test/cart_test.rb", Certainty::Known, "minitest", true),
        ("cargo test --no-run", Certainty::Known, "", false),
        ("mise run test:ci", Certainty::Task, "", true),
        ("make -j 4 -C web test", Certainty::Task, "", true),
        ("just test -n 4", Certainty::Task, "", true),
        ("rtk test go test ./...", Certainty::Known, "go test", true),
        ("npm t", Certainty::Task, "", true),
        ("tox -e py311", Certainty::Task, "", true),
        ("bash ci/run_tests.sh", Certainty::Task, "", true),
        ("python manage.py test", Certainty::Task, "", true),
        ("make latest", Certainty::Task, "", false),
        ("pytest --version", Certainty::Idle, "", false),
        ("make -n test", Certainty::Idle, "", false),
        ("npm install jest", Certainty::Idle, "", false),
        ("cat test.log", Certainty::Idle, "", false),
        ("python -c 'print(\"3 passed in 0.10s\")'", Certainty::Idle, "", false),
    ] {
        let found = purpose(&shell::read(line).commands[0]);
        let name = found.runner.map_or("", |runner| runner.name());
        let found = (found.certainty, name, found.kinds.contains(&Kind::Tests));
        assert_eq!(found, (certainty, runner, is_tests), "{line}");
    }
}

#[test]
fn picking_tests_is_told_from_other_options() {
    for (line, picked) in [
        ("pytest -xvk cart", Some("-xvk cart")),
        ("pytest --no-header a.py::test_a", Some("a.py::test_a")),
        ("pytest -o python_files=test_a.py", Some("-o python_files=test_a.py")),
        ("cargo test --workspace cart", Some("cart")),
        ("cargo test -- --skip slow", Some("--skip slow")),
        ("go test -race -run=Cart ./...", Some("-run=Cart")),
        ("python -m unittest cart.Totals", Some("cart.Totals")),
        ("rspec spec/a_spec.rb:4", Some("spec/a_spec.rb:4")),
        ("mvn test -Dtest=Cart", Some("-Dtest=Cart")),
        ("npm test -- -t cart", Some("-t cart")),
        ("make test ARGS='-k cart'", Some("-k cart")),
        ("python -m pytest -p no:cacheprovider -n auto --tb short tests/", None),
        ("cargo test --features x -j 2 -- --test-threads 1 --nocapture", None),
        ("go test -count 1 -tags slow -run . ./...", None),
        ("python -m unittest discover -t . -s tests", None),
        ("pytest -k cart && pytest", None),
        ("mvn clean test", None),
    ] {
        assert_eq!(shell::read(line).subset(), picked.map(|it| Subset::Tests(it.into())), "{line}");
    }
}

#[test]
fn naming_files_is_a_subset_only_if_it_leaves_some_out() {
    let python = "tests/unit/test_a.py tests/unit/test_b.py examples/test_c.py";
    let go = "main_test.go cart/a_test.go cart/tax/b_test.go";
    for (line, paths, is_subset) in [
        ("pytest tests/unit", python, false),
        ("pytest tests/unit/test_a.py", python, true),
        ("sh -c 'pytest tests/unit/test_a.py && pytest tests/unit/test_b.py'", python, false),
        ("pytest --ignore tests/unit/test_b.py", python, true),
        ("pytest --ignore node_modules", python, false),
        ("python -m unittest tests.unit.test_a", python, true),
        ("go test ./cart/... .", go, false),
        ("go test ./cart .", go, true),
        ("go test", go, true),
        ("go test", "main_test.go", false),
        ("go test ./...", "a_test.go ../go.mod ../tax/b_test.go", true),
        ("go test ./...", "go.mod a_test.go ../tax/b_test.go", false),
        ("npx jest cart", "cart.test.js tax.test.js", true),
        ("npm test -- cart.test.js", "cart.test.js tax.test.js", true),
        ("node cart.test.js", "cart.test.js tax.test.js", true),
        ("make test PYTHON=python3.11", python, false),
        ("cargo test -p cart", "Cargo.toml", false),
        ("cargo test -p cart", "Cargo.toml cart/Cargo.toml", true),
        ("cargo test --lib", "src/lib.rs tests/all.rs", true),
        ("pnpm --filter cart test", "cart/a.test.js tax/b.test.js", true),
    ] {
        let paths = || paths.split(' ').map(String::from).collect();
        let found = subset(&words(line), &Report::default(), &paths, &|_| None);
        assert_eq!(found.is_some(), is_subset, "{line}");
    }
}

#[test]
fn a_file_has_its_role_by_its_path() {
    for (expected, paths) in [
        (
            Role::Test,
            "test_a.py a/b_test.go a.spec.tsx tests/all.rs spec/a_spec.rb src/test/ATest.java",
        ),
        (
            Role::Support,
            "tests/data.json a/testdata/go.mod tests/fixtures/package.json a.snap tests/a.md",
        ),
        (
            Role::Setting,
            "a/conftest.py tests/a/pyvenv.cfg pytest.py Makefile jest.config.ts .cargo/config.toml ruff.toml",
        ),
        (Role::Shared, "pyproject.toml web/package.json Cargo.toml setup.cfg tox.ini"),
        (Role::Document, "README.md LICENSE-MIT docs/a.png spec/format.md tests/README.md"),
        (
            Role::Code,
            "latest.py src/a/pytest.py requirements.txt docs/conf.py logo.png spec/a.json",
        ),
    ] {
        paths.split(' ').for_each(|path| assert_eq!(role(path), expected, "{path}"));
    }
}

#[test]
fn a_check_starts_its_script_and_not_its_arguments() {
    assert_eq!(
        started_by(&words("sh -c 'cd ci && ./run a.py; bash -e b.sh c.sh'")),
        ["ci/run", "ci/b.sh"]
    );
    assert!(started_by(&words(".venv/bin/python -m pytest tests/test_a.py")).is_empty());
}

#[test]
fn tests_are_run_again_with_the_commands_other_options() {
    for (line, test, expected) in [
        ("uv run pytest -q tests", "a.py::b[c d]", Some("uv run pytest -q 'a.py::b[c d]'")),
        ("go test -race ./...", "m/p::TestA/b", Some("go test -race -run '^(TestA)$' m/p")),
        ("cargo test --all", "a::b", Some("cargo test --all -- --exact a::b")),
        ("cargo test", "a::b #2", None),
        ("make test", "a.py::b", None),
        ("sh -c 'pytest'", "a.py::b", None),
    ] {
        assert_eq!(again(&words(line), &[test]), expected.map(words), "{line}");
    }
}

#[test]
fn a_test_is_named_by_whole_parts_of_its_name() {
    let name = "tests/test_cart.py::Total::test_tax[2]";
    for given in
        ["test_tax", "./tests/test_cart.py", "Total::test_tax", "test_cart.py::Total", name]
    {
        assert!(is_named(given, name), "{given}");
    }
    for given in ["", "tax", "test_ta", "test_tax[3]"] {
        assert!(!is_named(given, name), "{given}");
    }
}

#[test]
fn a_project_has_its_usual_test_command() {
    let unittest = ("tests/test_a.py", "class A(unittest.TestCase): ...");
    let script = ("package.json", "\u{feff}{\"scripts\": {\"test\": \"vitest\"}}\r\n");
    let cases: [(&[(&str, &str)], &str); 9] = [
        (&[("Cargo.toml", "[workspace]"), ("tools/test_a.py", "")], "cargo test --workspace"),
        (&[("go.mod", ""), script, ("pnpm-lock.yaml", "")], "go test ./...; pnpm test"),
        (
            &[("test_a.py", "def test_a(): ..."), (".venv/bin/python", "")],
            ".venv/bin/python -m pytest",
        ),
        (&[unittest, ("pyproject.toml", "pytest"), ("uv.lock", "")], "uv run python -m pytest"),
        (&[unittest], "python3 -m unittest discover -s tests"),
        (&[("Gemfile", ""), ("spec/a_spec.rb", "")], "bundle exec rspec"),
        (&[("Makefile", "all:\r\ntest: all\r\n")], "make test"),
        (&[("package.json", r#"{"scripts": {"test": "echo no test specified"}}"#)], ""),
        (&[("README.md", "")], ""),
    ];
    for (files, expected) in cases {
        let read = |path: &str| files.iter().find(|it| it.0 == path).map(|it| it.1.to_owned());
        let paths: Vec<_> = files.iter().map(|(path, _)| *path).collect();
        let commands: Vec<_> =
            usual_commands(&read, &paths).iter().map(|it| it.join(" ")).collect();
        assert_eq!(commands.join("; "), expected, "{paths:?}");
    }
}
