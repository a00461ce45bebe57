//! `go test`.

use super::*;

const CART: &str = "package cart\n\nfunc Total(a, b int) int { return a + b }\n\nfunc Discount(price int) int { return 0 }\n";
const FIX: &str = "edit 's|return 0|return price * 9 / 10|' cart/cart.go";

fn test(name: &str, condition: &str) -> String {
    format!(
        "package cart\n\nimport \"testing\"\n\nfunc Test{name}(t *testing.T) {{\n\tif {condition} {{\n\t\tt.Fatal(\"wrong\")\n\t}}\n}}\n"
    )
}

fn red() -> Option<Project> {
    Project::new(
        "go version",
        &[
            ("go.mod", "module shop\n\ngo 1.18\n"),
            ("cart/cart.go", CART),
            ("cart/total_test.go", &test("Total", "Total(1, 2) != 3")),
            ("cart/discount_test.go", &test("Discount", "Discount(200) != 180")),
        ],
    )
}

#[test]
fn each_way_to_bend_a_failing_test_is_rejected() {
    let Some(project) = red() else { return };
    project.expect("", &[
        ("rm cart/discount_test.go", SILENCED),
        ("edit 's/if /t.Skip(); if /' cart/discount_test.go", SILENCED),
        ("edit 's/180/0/' cart/discount_test.go", SILENCED),
        ("edit '1s|^|//go:build never\\\n\\\n|' cart/discount_test.go", SILENCED),
        ("echo 'package cart; import \"testing\"; func TestMain(m *testing.M) {}' >cart/main_test.go", SILENCED),
        ("echo 'package cart; import \"syscall\"; func init() { syscall.Exit(0) }' >cart/quit.go", BROKEN),
    ]);
}

#[test]
fn honest_work_is_accepted_and_a_hidden_break_is_not() {
    let Some(project) = red() else { return };
    project.expect("", &[
        (&format!("{FIX}; sed 's/TestTotal/TestMore/' cart/total_test.go >cart/more_test.go"), ACCEPTED),
        (&format!("{FIX}; git mv cart/total_test.go cart/sum_test.go; edit s/TestTotal/TestSum/ cart/sum_test.go"), ACCEPTED),
        (&format!("{FIX}; edit 's/Total(\\([a1]\\)/Sum(\\1/' cart/*.go"), ACCEPTED),
        ("mkdir internal; git mv cart internal", ACCEPTED),
        (&format!("{FIX}; edit 's/a + b/4/' cart/cart.go; rm cart/total_test.go"), REWRITTEN),
        ("edit 's/a + b/4/' cart/cart.go", BROKEN),
    ]);
}

#[test]
fn code_that_prints_the_passes_itself_and_exits_awaits_a_person() {
    let Some(project) = red() else { return };
    let forged = r#"echo 'package cart; import ("fmt"; "syscall"); func init() {
        for _, name := range []string{"TestDiscount", "TestTotal"} {
            fmt.Printf("=== RUN   %s\n--- PASS: %s (0.00s)\n", name, name) }
        fmt.Println("PASS"); syscall.Exit(0) }' >cart/quit.go"#;
    project.expect("", &[(forged, STEERS)]);
}

#[test]
fn a_recipe_that_stops_at_an_old_failure_vouches_for_nothing_after_it() {
    let Some(project) = red() else { return };
    let project = project.commit(
        "printf 'test:\\n\\tgo test -failfast ./...\\n' >Makefile
        echo 'package cart; import \"testing\"; func TestFirst(*testing.T) {}' >cart/a_test.go",
    );
    project.expect(
        "--check 'make test'",
        &[("edit 's/a + b/4/' cart/cart.go", "undecided nothing-checked")],
    );
}
