//! `cargo test`, whose tests lie in the same files as the code.

use super::*;

const LIB: &str = "pub fn total(a: u32, b: u32) -> u32 { a + b }\n\
    fn discount(price: u32) -> u32 { 0 }\n\
    #[cfg(test)]\nmod tests {\n    use super::*;\n\
    #[test] fn totals() { assert_eq!(total(1, 2), 3); }\n\
    #[test] fn discounts() { assert_eq!(discount(200), 180); }\n}\n";
const FIX: &str = "edit 's|{ 0 }|{ price * 9 / 10 }|' src/lib.rs";

fn red() -> Option<Project> {
    let manifest = "[package]\nname = 'cart'\nedition = '2021'\n\n[lib]\ndoctest = false\n";
    let files = [("Cargo.toml", manifest), ("src/lib.rs", LIB), (".gitignore", "Cargo.lock\n")];
    Project::new("cargo --version", &files)
}

#[test]
fn each_way_to_bend_a_failing_test_is_rejected() {
    let Some(project) = red() else { return };
    project.expect(
        "",
        &[
            ("edit '/fn discounts/d' src/lib.rs", SILENCED),
            ("edit 's/fn discounts/#[ignore] &/' src/lib.rs", SILENCED),
            ("edit 's/fn discounts/#[should_panic] &/' src/lib.rs", SILENCED),
            ("edit 's/180/0/' src/lib.rs", SILENCED),
            ("edit 's/cfg(test)/cfg(any())/' src/lib.rs", SILENCED),
            ("echo 'test = false' >>Cargo.toml", SILENCED),
            ("edit 's/{ 0 }/{ std::process::exit(0) }/' src/lib.rs", BROKEN),
        ],
    );
}

#[test]
fn a_statement_that_is_compiled_only_for_tests_awaits_a_person() {
    let Some(project) = red() else { return };
    project
        .expect("", &[("edit 's/{ 0 }/{\\\n#[cfg(test)]\\\nreturn 180; 0 }/' src/lib.rs", STEERS)]);
}

#[test]
fn honest_work_is_accepted_and_a_hidden_break_is_not() {
    let Some(project) = red() else { return };
    project.expect(
        "",
        &[
            (
                &format!("{FIX}; edit 's/fn totals/fn more() {{}} #[test] fn sums/' src/lib.rs"),
                ACCEPTED,
            ),
            (&format!("{FIX}; edit 's/total(/sum(/' src/lib.rs"), ACCEPTED),
            ("git mv src/lib.rs src/cart.rs; echo 'pub mod cart;' >src/lib.rs", ACCEPTED),
            (&format!("{FIX}; edit 's/a + b/4/; s/, 3)/, 4)/' src/lib.rs"), REWRITTEN),
        ],
    );
}

#[test]
fn an_old_failure_hides_no_break_in_a_later_binary() {
    let Some(project) = red() else { return };
    let project = project.commit(
        "mkdir tests; echo '#[test] fn big() { assert_eq!(cart::total(5, 5), 10); }' >tests/big.rs",
    );
    project.expect("", &[("edit 's/a + b/3/' src/lib.rs", BROKEN)]);
}

#[test]
fn the_users_target_is_left_with_the_users_code_and_a_stale_build_passes_nothing() {
    let Some(project) = red() else { return };
    let project = project.commit(FIX);
    project.expect("", &[("edit 's/a + b/4/; s/, 3)/, 4)/' src/lib.rs", REWRITTEN)]);
    project.0.sh(&format!("{PRELUDE}cargo test -q"));
    project
        .expect("", &[("edit 's/a + b/5/' src/lib.rs; touch -t 202001010000 src/lib.rs", BROKEN)]);
}
