//! `supervise`, stages and handbacks.

use std::os::unix::process::ExitStatusExt;

use serde_json::{Value, json};

use super::REPORT;
use crate::world::{BINARY, World};

/// Supervises a shell script, which finds its prompt in `../prompt.N` for attempt N.
fn supervise(world: &World, contract: &str, flags: &str, script: &str) -> (i32, Value) {
    world.write(
        "../worker.sh",
        format!("n=$(( $(ls .. | grep -c ^prompt) + 1 )); cat > ../prompt.$n\n{script}"),
    );
    let ended = world.receipt(&format!("--json supervise {contract} {flags} -- sh ../worker.sh"));
    (ended.code, ended.json())
}

fn handback(cost: u64) -> String {
    json!({"schema": 1, "reply": "Done.", "gen_ai.response.model": "m", "cost_micro_usd": cost, "agents": [{"gen_ai.agent.id": "main"}]}).to_string()
}

fn is_running(world: &World, pid_file: &str) -> bool {
    world.shell(&format!("ps -o stat= -p $(cat {pid_file}) | grep -qv Z")).code == 0
}

#[test]
fn the_second_attempt_gets_the_findings_and_each_is_recorded_with_its_cost() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    let script = format!(
        "[ $n = 2 ] && mkdir docs && echo $RECEIPT_CONTRACT > docs/report.md; echo '{}'",
        handback(700)
    );
    let (code, result) = supervise(&world, &contract, "", &script);
    assert_eq!((code, &result["decision"], &result["attempt"]), (0, &json!("accepted"), &json!(2)));
    assert!(
        !world.read("../prompt.1").contains("does not exist")
            && world.read("../prompt.2").contains("docs/report.md does not exist")
    );
    assert_eq!(world.read("docs/report.md").trim(), contract);

    let report = world.json("report --by model");
    assert_eq!(report["groups"][0]["key"]["model"], "m");
    let overall = &report["overall"];
    assert_eq!(
        [
            &overall["first_attempt_acceptance"]["count"],
            &overall["final_acceptance"]["count"],
            &overall["failed_attempts"]["cost_micro_usd"]
        ],
        [0, 1, 700]
    );
}

#[test]
fn it_stops_after_the_retries_and_doubts_the_contract() {
    let world = World::new();
    let (code, result) =
        supervise(&world, &world.dispatch(&format!("retries = 2\n{REPORT}")), "", "echo done");
    assert_eq!((code, result["attempts"].as_array().unwrap().len()), (1, 3));
    assert!(result["notes"][0].as_str().unwrap().contains("the contract may be at fault"));
}

#[test]
fn blocked_is_a_rejection_with_no_retry() {
    let world = World::new();
    let (code, result) = supervise(
        &world,
        &world.dispatch(REPORT),
        "",
        "mkdir docs; echo x > docs/report.md; echo 'Blocked: no access'",
    );
    assert_eq!((code, result["attempts"].as_array().unwrap().len()), (1, 1));
    assert_eq!(result["findings"][0]["message"], "the worker says Blocked: no access");
}

#[test]
fn a_crash_a_hang_and_a_flood_are_each_recorded() {
    for (flags, script, crash) in [
        ("", "kill -9 $$".into(), "signal 9"),
        ("", format!("echo '{}'; exit 3", handback(5)), "exit code 3"),
        ("--timeout 0.2s", "sleep 60 & echo $! > ../pid; wait".into(), "timed out"),
        ("", "echo $$ > ../pid; exec yes $(printf %0999d 0)".to_owned(), "limit"),
    ] {
        let world = World::new();
        let (code, result) =
            supervise(&world, &world.dispatch(&format!("retries = 0\n{REPORT}")), flags, &script);
        assert_eq!(
            (code, &result["handback"]["gen_ai.response.model"]),
            (1, &json!("unknown")),
            "{result}"
        );
        assert!(result["handback"]["crash"].as_str().unwrap().contains(crash), "{result}");
        assert_eq!(
            result["handback"]["cost_micro_usd"].as_u64(),
            script.contains("cost").then_some(5)
        );
        assert!(!is_running(&world, "../pid"));
    }
}

#[test]
fn ctrl_c_leaves_no_process_behind() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    let worker = "sleep 60 & echo $! > ../pid; kill -INT $PPID; wait";
    // A suite that was started in the background ignores SIGINT, and so would its children.
    let mut supervising = world.command("perl");
    supervising.args([
        "-e",
        "$SIG{INT} = 'DEFAULT'; exec @ARGV",
        BINARY,
        "supervise",
        &contract,
        "--",
        "sh",
        "-c",
        worker,
    ]);
    assert_eq!(supervising.output().unwrap().status.signal(), Some(2));
    assert!(!is_running(&world, "../pid"));
}

#[test]
fn a_stage_starts_only_on_an_accepted_and_unchanged_one() {
    let world = World::new();
    let first = world.dispatch("[[output]]\npath = 'outline.md'");
    let terms = format!("after = ['{first}']\n{REPORT}");
    world.write("outline.md", "one\n");
    world
        .pipe("dispatch -", format!("task = 't'\n{terms}"))
        .expect(2)
        .says("to be accepted; it is not");
    world.accept(&first, "").expect(0);
    let second = world.dispatch(&terms);

    world.write("outline.md", "two\n");
    assert_eq!(supervise(&world, &second, "", "true").1["error"]["code"], "stage-not-ready");
    assert!(!world.outside.join("prompt.1").exists());
    world.write("docs/report.md", "text\n");
    world.accept(&second, "").expect(1).says("outline.md as it was when");
    world.write("outline.md", "one\n");
    world.accept(&second, "").expect(0);
}

#[test]
fn a_handback_with_no_model_or_no_agents_is_refused_with_nothing_recorded() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    world.write("docs/report.md", "text\n");
    let without = |key: &str| {
        let mut handback: Value = serde_json::from_str(&handback(1)).unwrap();
        handback.as_object_mut().unwrap().remove(key);
        handback.to_string()
    };
    let accept = format!("--json accept {contract} --handback -");
    world.pipe(&accept, without("agents")).expect(2);
    world.pipe(&accept, without("gen_ai.response.model")).expect(2);
    assert_eq!(world.json("log")["records"].as_array().unwrap().len(), 1);
    let stated = world
        .pipe(&format!("{accept} --model mine"), without("gen_ai.response.model"))
        .expect(0)
        .json();
    assert_eq!(
        [&stated["handback"]["gen_ai.response.model"], &stated["handback"]["model_stated"]],
        [&json!("mine"), &json!(true)]
    );
}

#[test]
fn blocked_is_read_after_a_status_label_and_over_two_lines() {
    let world = World::new();
    let contract = world.dispatch(super::IDLE);
    for (reply, code) in [
        ("**Status:** Blocked: no access", 1),
        ("Blocked:\n\nno access", 1),
        ("Blocked:\n\n- none", 0),
    ] {
        world.accept(&contract, reply).expect(code);
    }
}

#[test]
fn a_reply_wrapped_in_json_is_read_as_the_reply() {
    let world = World::with(&[("a.txt", "a\nb\nc\n")]);
    for (printed, code) in [
        (json!({"reply": "Tried.\nBlocked: no access"}), 1),
        (json!({"reply": "Done.\na.txt has 2 lines.", "ok": true}), 1),
        (json!({"reply": "Done.", "receipts": ["r-0123456789abcdef0123"]}), 1),
        (json!({"reply": "Done.\na.txt has 3 lines."}), 0),
    ] {
        let contract = world.dispatch(&format!("retries = 0\n{}", super::IDLE));
        let (ended, result) =
            supervise(&world, &contract, "--model mine", &format!("printf %s '{printed}'"));
        assert_eq!(ended, code, "{result}");
        assert_eq!(result["handback"]["gen_ai.response.model"], "mine");
    }
}
