//! Tests whose names a program made.

use super::*;

const GENERATED: &str = "import unittest, cart
class Files(unittest.TestCase):
    def test_old(self): self.fail()
    def test_good(self): pass
for number, name in enumerate(['a-1.txt', 'b (2) c']):
    setattr(Files, 'test_' + name, lambda self, n=number: self.assertIn(n, cart.WORKS))
";

#[test]
fn a_break_does_not_hide_behind_a_fix_among_tests_with_odd_names() {
    let files = [("test_files.py", GENERATED), ("cart.py", "WORKS = [0]\n")];
    let Some(project) = Project::new("python3 -c 'import tomllib'", &files) else { return };
    project.expect(
        "--check 'python3 -B -m unittest'",
        &[("echo 'WORKS = [1]' >cart.py", BROKEN), ("echo 'WORKS = [0, 1]' >cart.py", ACCEPTED)],
    );
    let result = project.json("receipt --json run -- python3 -B -m unittest");
    assert!(result.to_string().contains(r#""tests_run":4"#), "{result:#}");
}
