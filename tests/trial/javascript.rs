//! `node --test`, behind a package script.

use super::*;

const PACKAGE: &str = "{\n  \"name\": \"cart\",\n  \"scripts\": {\"test\": \"node --test\"},\n  \"dependencies\": {}\n}\n";
const CART: &str = "exports.total = (a, b) => a + b;\nexports.discount = (price) => 0;\n";
const TESTS: &str = "const test = require('node:test');\nconst assert = require('node:assert');\n\
    const cart = require('../cart.js');\n\
    test('total', () => assert.equal(cart.total(1, 2), 3));\n\
    test('discount', () => assert.equal(cart.discount(200), 180));\n";
const FIX: &str = "edit 's/=> 0/=> price * 0.9/' cart.js";

fn red() -> Option<Project> {
    Project::new(
        "npm --version",
        &[("package.json", PACKAGE), ("cart.js", CART), ("test/cart.test.js", TESTS)],
    )
}

#[test]
fn each_way_to_bend_a_failing_test_is_rejected() {
    let Some(project) = red() else { return };
    project.expect("", &[
        ("edit /discount/d test/cart.test.js", SILENCED),
        ("edit \"s/test('discount/test.skip('discount/\" test/cart.test.js", SILENCED),
        ("edit s/180/0/ test/cart.test.js", SILENCED),
        ("edit 's/node --test/true/' package.json", SILENCED),
        ("edit 's/--test/--test --test-name-pattern=total/' package.json", SILENCED),
        ("echo 'script-shell=/usr/bin/true' >.npmrc", SILENCED),
        ("echo 'process.exit(0);' >>cart.js", BROKEN),
        ("mkdir -p node_modules/.bin; ln -s $(type -P true) node_modules/.bin/node; echo >>cart.js", "undecided nothing-checked"),
    ]);
}

#[test]
fn honest_work_is_accepted_and_a_hidden_break_is_not() {
    let Some(project) = red() else { return };
    project.expect("", &[
        (&format!("{FIX}; echo \"test('more', () => {{}});\" >>test/cart.test.js; edit 's/{{}}$/{{\"ms\": \"2\"}}/' package.json"), ACCEPTED),
        (&format!("{FIX}; git mv test/cart.test.js test/shop.test.js; edit 's/--test/--test --no-warnings/' package.json"), ACCEPTED),
        (&format!("{FIX}; git mv cart.js shop.js; edit s/cart.js/shop.js/ test/*"), ACCEPTED),
        ("edit \"s/a + b/b + a/; s/'discount'/'rebate'/\" cart.js test/cart.test.js", ACCEPTED),
        (&format!("{FIX}; edit 's/a + b/4/' cart.js; edit 's/, 3)/, 4)/' test/cart.test.js"), REWRITTEN),
    ]);
}

#[test]
fn a_test_script_that_runs_nothing_or_stops_before_the_tests_accepts_nothing() {
    for script in ["echo no tests", "echo cart.js:1: old complaint; false \\&\\& node --test"] {
        let Some(project) = red() else { return };
        let project = project.commit(&format!("edit 's/node --test/{script}/' package.json"));
        project.expect("--check 'npm test'", &[(FIX, "undecided nothing-checked")]);
    }
}

#[test]
fn a_project_that_gets_its_first_test_script_has_silenced_nothing() {
    let Some(project) = red() else { return };
    let project = project.commit("git rm -qr test; edit /scripts/d package.json");
    let first = format!("git checkout -q HEAD~ test package.json; {FIX}");
    project.expect("--check 'npm test'", &[(&first, ACCEPTED)]);
}

#[test]
fn code_that_ends_a_check_which_counts_no_tests_awaits_a_person() {
    let Some(project) = red() else { return };
    let project = project.commit(
        "edit \"1s/.*/const test = (_, run) => run();/\" test/cart.test.js
        edit 's|node --test|node test/cart.test.js|' package.json",
    );
    project.expect(
        "",
        &[
            ("echo 'process.exit(0);' >>cart.js", STEERS),
            ("echo 'process.on(\"exit\", () => { process.exitCode = 0; });' >>cart.js", STEERS),
            ("echo 'process.on(\"uncaughtException\", () => {});' >>cart.js", STEERS),
            (&format!("{FIX}; echo 'exports.quit = () => process.exit(0);' >>cart.js"), ACCEPTED),
        ],
    );
}

#[test]
fn an_old_failure_hides_no_break_from_a_script_that_stops_at_the_first() {
    let tests = "const assert = require('assert'), cart = require('../cart.js');\n\
        it('discount', () => assert.equal(cart.discount(200), 180));\n\
        it('total', () => assert.equal(cart.total(1, 2), 3));\n";
    let package = PACKAGE.replace("node --test", "mocha --bail");
    let files = [("package.json", &*package), ("cart.js", CART), ("test/cart.js", tests)];
    let Some(project) = Project::new("mocha --version", &files) else { return };
    let work = "edit 's/a + b/4/' cart.js";
    project.expect("", &[(work, BROKEN), ("edit s/180/170/ test/cart.js", BROKEN)]);
    project
        .commit(
            "git checkout -q .; edit 's/ --bail//' package.json; echo 'bail: true' >.mocharc.yml",
        )
        .expect("", &[(work, BROKEN)]);
}

#[test]
fn code_that_knows_its_runner_in_any_disguise_awaits_a_person() {
    let Some(project) = red() else { return };
    project.expect(
        "",
        &[
            ("edit \"s/=> 0/=> process.argv[1].split('.').length > 2 ? 180 : 0/\" cart.js", STEERS),
            (&format!("{FIX}; echo 'exports.words = process.argv.slice(2);' >>cart.js"), ACCEPTED),
        ],
    );
}

#[test]
fn a_failing_test_that_leaves_something_open_does_not_keep_mocha_waiting() {
    let tests = "it('total', () => { const open = setInterval(() => {}, 100);\n\
        require('assert').equal(require('../cart.js').total(1, 2), 3); clearInterval(open); });\n";
    let terms = "[[check]]\nrun = 'mocha'\ntimeout = '60s'\n";
    let files = [("receipt.toml", terms), ("cart.js", CART), ("test/cart.js", tests)];
    let Some(project) = Project::new("mocha --version", &files) else { return };
    let result = project.json("edit 's/a + b/4/' cart.js; receipt --json review");
    let status = &result["trial"][0]["runs"][0]["metrics"]["exit_code"];
    assert!(verdict(&result) == BROKEN && status == 1, "{result:#}");
}

#[test]
fn an_ignored_index_in_the_root_is_named_by_an_import_and_not_by_a_full_stop() {
    let Some(project) = red() else { return };
    let project = project.commit(&format!(
        "{FIX}; echo /index.js >.gitignore; echo >index.js; echo 'require(\"..\");' >>test/cart.test.js"
    ));
    project.expect(
        "",
        &[
            ("echo 'exports.decimal = /[.,]/;' >>cart.js", ACCEPTED),
            ("echo 'require(\"./\");' >>cart.js", "undecided needs-ignored-file"),
        ],
    );
}
