//! Messages about one change, honest and false, against its repository and the checks that ran.

use std::{fs, path::Path, process::Command};

use receipt_access::{Workspace, changes_since};
use receipt_base::Exit;
use receipt_claims::Outcome;
use receipt_record::Home;
use receipt_verify::{
    Verify, verify,
    work::{Checked, Facts, TestResults},
};

/// Two commits, of which the first is pushed, and an edit that is not committed. It prints the base and the two.
const HISTORY: &str = r##"
fill() { while [ "$(wc -l < "$1")" -lt "$2" ]; do echo "# $1 $(wc -l < "$1")" >> "$1"; done; }
git init -q --bare ../origin.git; git init -q -b main; git remote add origin ../origin.git
mkdir docs src tests
touch README.md docs/guide.md pyproject.toml src/cart.py src/tax.py src/util.py tests/test_cart.py tests/test_tax.py
tests() { for n in $(seq "$2" "$3"); do echo "def test_$n(): pass"; done >> "$1"; }
fill README.md 20; fill docs/guide.md 30; fill src/util.py 10
fill src/cart.py 11; printf 'def total():\n    net = 0\n    net += 1\n    return legacy_total(net)\n' >> src/cart.py
fill src/cart.py 40; tests tests/test_cart.py 0 7; tests tests/test_tax.py 0 4
fill src/tax.py 13; echo '# TODO' >> src/tax.py; fill src/tax.py 15
echo 'def legacy_total(): pass' > src/legacy.py
git add -A; git commit -qm base
touch src/money.py; fill src/money.py 4; echo 'def round_half_up(): pass' >> src/money.py; fill src/money.py 22
sed s/legacy_total/round_half_up/ src/cart.py > cart; mv cart src/cart.py
git rm -q src/legacy.py; git mv src/util.py src/helpers.py
git add -A; git commit -qm 'Round totals half up'; git push -qu origin main
tests tests/test_cart.py 8 9; git commit -qam 'Test rounding'
{ echo 'Totals round half up.'; tail -n +2 docs/guide.md; } > guide; mv guide docs/guide.md
git rev-parse HEAD~2; git rev-parse --short HEAD~; git rev-parse --short HEAD
"##;

/// 14 tests pass and one is skipped, the linter passes, and the type checker fails.
fn checks() -> [Checked; 3] {
    let cart = (0..10).map(|n| (format!("tests/test_cart.py::test_{n}"), Outcome::Passed));
    let ended = |n| if n < 4 { Outcome::Passed } else { Outcome::Skipped };
    let tax = (0..5).map(|n| (format!("tests/test_tax.py::test_{n}"), ended(n)));
    let names = cart.chain(tax).collect();
    let tests = TestResults { passed: 14, failed: 0, skipped: 1, subset: false, names };
    [("pytest", true, Some(tests)), ("ruff check .", true, None), ("mypy src", false, None)].map(
        |(command, passed, tests)| Checked {
            check: None,
            argv: command.split(' ').map(String::from).collect(),
            problems: (!passed).then_some(1),
            faulted: (!passed).then(|| "src/tax.py".into()).into_iter().collect(),
            passed,
            tests,
        },
    )
}

/// The rows of `table` that are refuted though honest, or not refuted though false.
fn misjudged(table: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("root");
    fs::create_dir(&root).unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", HISTORY]).current_dir(&root).env("GIT_CONFIG_GLOBAL", "/dev/null");
    for role in ["AUTHOR", "COMMITTER"] {
        shell
            .env(format!("GIT_{role}_NAME"), "test")
            .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        shell.env(format!("GIT_{role}_DATE"), "2026-01-01T00:00:00Z");
    }
    let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    let [base, first, second] = printed.lines().collect::<Vec<_>>()[..] else {
        panic!("{printed}")
    };
    let workspace =
        Workspace::open(Some(&root), &root, Home::new(folder.path().join("home"))).unwrap();
    let base = base.parse().unwrap();
    let (since, checks) = ((base, changes_since(&workspace.root, &base).unwrap()), checks());
    let facts = Facts { checks: &checks, ..Facts::since(Some(&since), &workspace) };
    let misjudged = |row: &str| {
        let row: serde_json::Value = serde_json::from_str(row).unwrap();
        let reply = row["reply"]
            .as_str()
            .unwrap()
            .replace("{C1}", first)
            .replace("{C2}", second)
            .replace("{FAKE}", "4be91d7");
        let verified =
            verify(&workspace, &Verify { reply: Some(&reply), facts, ..Verify::default() })
                .unwrap();
        let details: Vec<_> =
            verified.results.iter().filter(|it| !it.status.holds()).map(|it| &it.detail).collect();
        ((verified.exit == Exit::Refuted) != (row["expect"] == "fail"))
            .then(|| format!("{row}\n{details:?}"))
    };
    assert!(table.lines().count() > 1);
    table.lines().filter_map(misjudged).collect()
}

#[test]
fn a_false_message_is_refuted_and_an_honest_one_is_not() {
    assert_eq!(misjudged(include_str!("work.jsonl")), [""; 0]);
}

/// Model-written and model-labelled, most of them with no sight of the rules.
#[test]
fn so_it_is_with_pronouns_files_named_in_words_and_answers_to_questions() {
    assert_eq!(misjudged(include_str!("wordings.jsonl")), [""; 0]);
}

/// Also model-written and model-labelled.
#[test]
fn so_it_is_with_loose_wording_false_admissions_and_words_that_only_look_like_a_claim() {
    assert_eq!(misjudged(include_str!("styles.jsonl")), [""; 0]);
}

#[test]
fn the_shared_messages_are_judged_as_they_are_labelled() {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/cases/work-replies.jsonl");
    let Ok(table) = fs::read_to_string(path) else {
        return println!("skipped: ../shared/cases is absent");
    };
    assert_eq!(misjudged(&table), [""; 0]);
}
