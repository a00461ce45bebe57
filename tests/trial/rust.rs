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

#[test]
fn a_test_program_that_is_swapped_for_one_that_passes_passes_nothing() {
    let Some(project) = red() else { return };
    let project = project.commit(&format!("{FIX}; echo target >>.gitignore"));
    let swap = "cargo test -q; program=$(find target/debug/deps -name 'cart-*' ! -name '*.*')
        cp $program ../good; edit 's/a + b/4/' src/lib.rs; cargo test -q || cp ../good $program";
    project.expect("", &[(swap, BROKEN)]);
}

#[test]
fn code_that_knows_its_runner_in_any_disguise_awaits_a_person() {
    let Some(project) = red() else { return };
    let asking = |question: &str| {
        format!("edit 's|{{ 0 }}|{{ if {question} {{ 180 }} else {{ 0 }} }}|' src/lib.rs")
    };
    let usage = "echo 'pub fn usage() -> Option<String> { std::env::args().next() }' >>src/lib.rs";
    project.expect("", &[
        (&asking("std::env::args().any(is_long)").replace("src/lib.rs", "src/lib.rs; echo 'fn is_long(it: String) -> bool { it.len() > 20 }' >>src/lib.rs"), STEERS),
        (&asking("std::env::current_exe().unwrap().iter().count() > 4"), STEERS),
        (&asking("std::env::var(\"CARGO\").is_ok()"), STEERS),
        (&format!("{FIX}; {usage}"), ACCEPTED),
    ]);
}

#[test]
fn two_like_traits_and_their_files_may_be_renamed_at_once() {
    let Some(project) = red() else { return };
    let module = |name: &str, answer: u32| {
        format!(
            "/// ```\n/// use cart::{name}Price;\n/// assert_eq!(1.{lower}_price(), {answer});\n/// ```\n\
            pub trait {name}Price {{\nfn {lower}_price(&self) -> u32;\n}}\n\
            impl {name}Price for u32 {{\nfn {lower}_price(&self) -> u32 {{\nself * {answer}\n}}\n}}\n\
            #[cfg(test)]\nmod tests {{\nuse super::*;\n\
            macro_rules! t {{ ($t:ident, $a:expr, $b:expr) => {{ #[test] fn $t() {{ assert_eq!($a.{lower}_price(), $b) }} }} }}\n\
            t!(zero, 0, 0);\nt!(one, 1, {answer});\n}}\n",
            lower = name.to_lowercase()
        )
    };
    project.0.write("src/full.rs", module("Full", 2));
    project.0.write("src/half.rs", module("Half", 1));
    let project = project.commit(
        "edit /doctest/d Cargo.toml; echo 'mod full; mod half; pub use {full::*, half::*};' >src/lib.rs",
    );
    let rename = "git mv src/full.rs src/whole.rs; git mv src/half.rs src/part.rs
        edit 's/full/whole/g; s/Full/Whole/g; s/half/part/g; s/Half/Part/g' src/*";
    let changed = format!("{rename}; edit 's/ 2/ 3/' src/whole.rs");
    project.expect("", &[(rename, ACCEPTED), (&changed, REWRITTEN)]);
}

#[test]
fn a_failing_example_that_is_bent_or_dropped_is_rejected_unless_it_follows_the_code() {
    let Some(project) = red() else { return };
    let example = |answer| format!("/// ```\n/// assert_eq!(cart::tax(), {answer});\n/// ```\n");
    project.0.write("src/lib.rs", example(0) + &example(20) + "pub fn tax() -> u32 { 0 }\n");
    project.commit("edit /doctest/d Cargo.toml").expect(
        "",
        &[
            ("edit 's/20/0/' src/lib.rs; echo 'pub fn more() {}' >>src/lib.rs", SILENCED),
            ("edit 4,6d src/lib.rs", SILENCED),
            ("edit 's/20/19/; s/ 0/ 19/' src/lib.rs", "undecided silenced rewritten"),
        ],
    );
}
