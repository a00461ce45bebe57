//! Runners behind task runners, and the reports that they write.

use serde_json::json;

use super::{figures, run, world};
use crate::world::{World, ends};

#[test]
fn turbo_replays_no_old_pass_and_its_labels_name_the_packages() {
    let Some(world) = world("monorepo", "turbo --version && mocha --version") else { return };
    world
        .sh(r#"git init -q; sed -i 's/"private"/"packageManager": "npm@10.0.0", &/' package.json"#);
    let turbo = "TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1 \
        receipt --json run -- turbo run test --continue --log-order=stream --log-prefix=task";
    assert_eq!(figures(&run(&world, turbo)), json!([2, 0, 1, 1]));
    world.write("apps/cart/total.js", "module.exports = 3;");
    let ran = run(&world, turbo);
    assert_eq!(figures(&ran), json!([2, 1, 1, 0]), "{ran:#}");
    assert_eq!(ran["tests"]["failed"], json!(["cart:test: adds"]));
}

#[test]
fn the_mixed_lines_of_pnpm_are_read_apart() {
    let Some(world) = world("monorepo", "pnpm --version && mocha --version") else { return };
    world.write("apps/cart/total.js", "module.exports = 3;");
    let ran = run(&world, "receipt --json run -- pnpm -r --no-bail test");
    assert_eq!(figures(&ran), json!([2, 1, 1, 0]), "{ran:#}");
    assert_eq!(ran["tests"]["failed"], json!(["apps/cart test: adds"]));
    assert_eq!(ran["tests"]["skipped"], json!(["apps/tax test: rounds"]));
}

#[test]
fn a_package_script_is_told_to_name_its_tests_and_its_tests_see_no_trace_of_that() {
    let Some(world) = world("javascript", "mocha --version") else { return };
    world.write("package.json", r#"{ "scripts": { "test": "mocha -R dot" } }"#);
    let test = r#"it.skip("ships", () => {});
        it("is alone", () => require("assert").equal(process.env.NODE_OPTIONS, "--no-warnings"));"#;
    world.write("test/a.js", test);
    let ran = run(&world, "NODE_OPTIONS=--no-warnings receipt --json run -- npm test");
    assert_eq!((figures(&ran), &ran["tests"]["skipped"]), (json!([1, 0, 1, 1]), &json!(["ships"])));
}

#[test]
fn the_users_own_flags_stay_and_passes_that_nobody_asked_for_are_not_shown() {
    let Some(world) = world("go", "go version") else { return };
    world.write("Makefile", "test:\n\tgo build $(GOFLAGS) ./... && go test ./...\n");
    for command in ["go test ./...", "make test"] {
        let ended = world.shell(&format!("GOFLAGS=-tags=none receipt run -- {command}")).expect(1);
        ended
            .says("failed  shop/cart::TestRounds\n        cart_test.go:7: wrong total")
            .never_says("TestAdds");
    }
    world.receipt("run -- go test -v ./...").says("--- PASS: TestAdds");
    let ran = run(&world, "GOFLAGS=-run=Adds receipt --json run -- go test ./...");
    assert_eq!(
        (figures(&ran), &ran["tests"]["subset"]),
        (json!([1, 0, 0, 1]), &json!("-run=Adds"))
    );
}

#[test]
fn a_folder_or_glob_of_reports_is_added_up_without_those_of_earlier_runs() {
    let case =
        |name: &str| format!("<testsuite><testcase classname='C' name='{name}'/></testsuite>");
    for place in ["out", "'out/*.xml'", "'**/TEST-*.xml'"] {
        let world = World::with(&[("a", &case("a")), ("b", &case("b"))]);
        world.write(
            "out/TEST-old.xml",
            "<testsuite><testcase name='c'><failure/></testcase></testsuite>",
        );
        world.write(
            "test.sh",
            "cp a out/TEST-a.xml; cp b out/TEST-b.xml; echo '<x/>' > out/other.xml",
        );
        let ran = world.json(&format!("run --junit {place} -- sh test.sh"));
        assert_eq!(figures(&ran), json!([2, 0, 0, 1]), "{place}: {ran:#}");
        world.sh("rm out/TEST-a.xml");
        assert_eq!(world.verify(ran["id"].as_str().unwrap()), ends(0, "attested"), "{place}");
        assert_eq!(
            figures(&world.json(&format!("run --junit {place} -- true"))),
            json!([0, 0, 0, 0])
        );
    }
}

#[test]
fn a_folder_that_the_run_makes_is_read_and_one_cut_report_spoils_it() {
    let world = World::with(&[("a", "<testsuite><testcase name='a'/></testsuite>")]);
    let script = "mkdir -p out/unit; cp a out/unit/a.xml; cp a out/b.xml";
    assert_eq!(
        figures(&world.json(&format!("run --junit out -- sh -c '{script}'"))),
        json!([2, 0, 0, 1])
    );
    world.sh("rm -r out");
    let cut = format!("run --junit out -- sh -c '{script}; head -c 20 a > out/c.xml'");
    world.receipt(&cut).expect(1).says("out/c.xml is no JUnit report");
}
