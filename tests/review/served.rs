//! `review` and `accept` over MCP, where not every command may be run.

use serde_json::{Value, json};

use super::{CHECK, FIX, SKIP, project};
use crate::mcp::Session;

fn outcome(result: &Value) -> (&str, &str) {
    let first = result["findings"][0]["code"].as_str().unwrap_or_default();
    (result["decision"].as_str().unwrap_or_else(|| panic!("{result}")), first)
}

#[test]
fn a_server_runs_a_check_only_with_leave_and_takes_a_verdict_only_from_a_parent() {
    let world = project();
    world.sh(SKIP);
    let mut worker = Session::start(&world, &[]);
    let refused = worker.call("review", json!({ "checks": ["touch ran"] }));
    assert_eq!(outcome(&refused), ("undecided", "check-not-run"));
    assert!(!world.root.join("ran").exists());
    assert!(worker.error("review", json!({ "judged": "pass" })).is_string());

    let mut parent = Session::start(&world, &["--allow-run", "--parent"]);
    let arguments = json!({ "base": "main", "checks": ["python3 -m unittest"], "judged": "pass" });
    assert_eq!(outcome(&parent.call("review", arguments)), ("rejected", "silenced"));
}

#[test]
fn a_receipt_does_not_stand_in_for_the_old_tests() {
    for (work, flags, expected) in [
        (FIX, "", "accepted"),
        (SKIP, "", "undecided"),
        ("echo x = 1 > a.py", "--fixes test_empty", "undecided"),
    ] {
        let world = project();
        let contract = world.issue(&format!("dispatch --task t {CHECK} {flags}"));
        world.sh(work);
        world.issue(&format!("run --contract {contract} -- python3 -m unittest"));
        let decided =
            Session::start(&world, &["--parent"]).call("accept", json!({ "contract": contract }));
        let (decision, first) = outcome(&decided);
        assert_eq!(
            (decision, first == "needs-trial"),
            (expected, expected == "undecided"),
            "{decided}"
        );
    }
}
