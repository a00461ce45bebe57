//! `receipt hook`: it blocks an agent whose contract is unmet, and never traps one or the wrong one.

mod everyday;
mod plugins;
mod session;

use std::{fs, process::Stdio, thread};

use serde_json::{Value, json};

use crate::world::{BINARY, Ended, World, finish};

const REPORT: &str = "dispatch --task 'Write the report.' --output out.md";

/// An agent of Claude Code, with its transcript outside the root.
struct Agent<'a> {
    world: &'a World,
    payload: Value,
}

impl<'a> Agent<'a> {
    fn top(world: &'a World, prompt: &str) -> Self {
        let transcript = Self::transcript(world, "top", prompt);
        let payload = json!({
            "hook_event_name": "Stop", "session_id": "s1", "cwd": world.root,
            "transcript_path": transcript, "stop_hook_active": true,
        });
        Self { world, payload }
    }

    fn sub(world: &'a World, name: &str, prompt: &str) -> Self {
        let payload = json!({
            "hook_event_name": "SubagentStop", "session_id": "s1", "cwd": world.root,
            "agent_id": name, "agent_transcript_path": Self::transcript(world, name, prompt),
        });
        Self { world, payload }
    }

    fn transcript(world: &World, name: &str, prompt: &str) -> Value {
        let file = world.outside.join(format!("{name}.jsonl"));
        let line = json!({ "type": "user", "message": { "role": "user", "content": prompt } });
        fs::write(&file, format!("{line}\n")).unwrap();
        json!(file)
    }

    fn at(mut self, folder: &str) -> Self {
        self.payload["cwd"] = json!(self.world.root.join(folder));
        self
    }

    fn says(&self, reply: &str) -> Heard {
        self.stop("receipt hook claude", reply)
    }

    /// The hook starts outside the root, so only the payload can lead it there.
    fn stop(&self, command: &str, reply: &str) -> Heard {
        let mut payload = self.payload.clone();
        payload["last_assistant_message"] = json!(reply);
        let mut shell = self.world.command("sh");
        shell.current_dir(&self.world.outside).env("HOME", self.world.outside.join("user"));
        heard(finish(shell.args(["-c", command]), payload.to_string().as_bytes()))
    }
}

#[derive(Debug, PartialEq)]
enum Heard {
    Nothing,
    Block(String),
    Tell(String),
}

#[track_caller]
fn heard(ended: Ended) -> Heard {
    let answer = ended.expect(0).json();
    let text = |key: &str| answer[key].as_str().unwrap().to_owned();
    let keys: Vec<&str> = answer.as_object().unwrap().keys().map(String::as_str).collect();
    match keys[..] {
        [] => Heard::Nothing,
        ["decision", "reason"] if answer["decision"] == "block" => Heard::Block(text("reason")),
        ["systemMessage"] => Heard::Tell(text("systemMessage")),
        _ => panic!("not an answer: {answer}"),
    }
}

impl Heard {
    #[track_caller]
    fn blocks(self, words: &str) {
        assert!(matches!(&self, Self::Block(text) if text.contains(words)), "{self:?}");
    }

    #[track_caller]
    fn tells(self, words: &str) {
        assert!(matches!(&self, Self::Tell(text) if text.contains(words)), "{self:?}");
    }
}

fn prompt(contract: &str) -> String {
    format!("Contract: {contract}\n\nDo it.")
}

/// Each acceptance of `contract` in order, as `ATTEMPT BY DECISION`, and whether it is a give-up.
fn history(world: &World, contract: &str) -> Vec<String> {
    let filed = fs::read_dir(world.home.join("contracts").join(contract)).unwrap();
    let ids = filed.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let shown = ids.filter(|id| id.starts_with("a-")).map(|id| world.json(&format!("show {id}")));
    let mut records: Vec<Value> =
        shown.map(|shown| shown["statement"]["predicate"].clone()).collect();
    records.sort_by_key(|record| record["sequence"].as_u64().unwrap());
    let line = |record: &Value| {
        let gave_up = if record["gave_up"] == true { " gave-up" } else { "" };
        format!("{} {} {}{gave_up}", record["attempt"], record["by"], record["decision"])
            .replace('"', "")
    };
    records.iter().map(line).collect()
}

#[test]
fn done_without_the_file_is_blocked_and_done_with_it_is_not() {
    let world = World::new();
    let contract = world.issue(REPORT);
    let agent = Agent::top(&world, &prompt(&contract));
    agent.says("Done.").blocks("out.md");
    world.write("out.md", "one\n");
    assert_eq!(agent.says("Done."), Heard::Nothing);
    world.receipt(&format!("accept {contract}")).expect(0);
    assert_eq!(
        history(&world, &contract),
        ["1 hook rejected", "2 hook accepted", "2 parent accepted"]
    );
}

#[test]
fn a_contract_that_never_holds_is_given_up_on_record() {
    let world = World::new();
    let contract = world.issue(REPORT);
    let agent = Agent::top(&world, &prompt(&contract));
    agent.says("Done.").blocks("out.md");
    (1..20).for_each(|_| agent.says("Done.").tells("unmet"));
    assert_eq!(history(&world, &contract), ["1 hook rejected", "2 hook rejected gave-up"]);
}

#[test]
fn an_agent_that_says_it_is_blocked_is_let_go_at_once() {
    let world = World::new();
    let contract = world.issue(REPORT);
    Agent::top(&world, &prompt(&contract)).says("Blocked: the data is gone").tells("unmet");
    assert_eq!(history(&world, &contract), ["1 hook rejected gave-up"]);
}

#[test]
fn an_unrelated_subagent_stops_freely_and_uses_none_of_the_writers_attempts() {
    let world = World::new();
    let contract = world.issue(REPORT);
    let inheriting = format!("RECEIPT_CONTRACT={contract} receipt hook claude");
    let reader = Agent::sub(&world, "reader", &format!("Tell me what {contract} asks for."));
    (0..3).for_each(|_| assert_eq!(reader.stop(&inheriting, "A report."), Heard::Nothing));
    assert_eq!(history(&world, &contract), [""; 0]);
    Agent::sub(&world, "writer", &prompt(&contract)).says("Done.").blocks("out.md");
    Agent::top(&world, "Get on with it.").stop(&inheriting, "Done.").tells("unmet");
}

#[test]
fn eight_subagents_stopping_at_once_each_answer_for_their_own_contract() {
    let world = World::new();
    let dispatch = |n| world.issue(&format!("dispatch --task Write --output part{n}.md"));
    let contracts: Vec<String> = (0..8).map(dispatch).collect();
    (0..4).for_each(|n| world.write(&format!("part{n}.md"), "one\n"));
    thread::scope(|scope| {
        for (n, contract) in contracts.iter().enumerate() {
            let agent = Agent::sub(&world, &format!("agent{n}"), &prompt(contract));
            scope.spawn(move || match n {
                ..4 => assert_eq!(agent.says("Done."), Heard::Nothing),
                _ => agent.says("Done.").blocks(&format!("part{n}.md")),
            });
        }
    });
    assert!(contracts.iter().all(|contract| history(&world, contract).len() == 1));
}

#[test]
fn eight_stops_at_once_under_one_contract_share_one_count() {
    let world = World::new();
    let contract = world.issue(REPORT);
    let blocks = thread::scope(|scope| {
        let agents = (0..8).map(|n| Agent::sub(&world, &format!("agent{n}"), &prompt(&contract)));
        let stops: Vec<_> = agents.map(|agent| scope.spawn(move || agent.says("Done."))).collect();
        stops
            .into_iter()
            .map(|stop| stop.join().unwrap())
            .filter(|heard| matches!(heard, Heard::Block(_)))
            .count()
    });
    assert_eq!(blocks, 1);
}

#[test]
fn the_contract_is_found_from_a_subfolder_and_through_a_symlink() {
    for folder in ["deep/er", "../alias", "../alias/deep"] {
        let world = World::new();
        world.sh("git init -q; mkdir -p deep/er; ln -s project ../alias");
        let agent = Agent::top(&world, &prompt(&world.issue(REPORT))).at(folder);
        agent.says("Done.").blocks("out.md");
        world.write("out.md", "one\n");
        assert_eq!(agent.says("Done."), Heard::Nothing, "{folder}");
    }
}

#[test]
fn a_subagent_in_a_worktree_is_judged_there() {
    let world = World::new();
    world.sh("git init -q; git commit -q --allow-empty -m base; git worktree add -q nest/w1");
    let agent = Agent::sub(&world, "writer", &prompt(&world.issue(REPORT))).at("nest/w1");
    let command = format!("receipt hook claude --root {}", world.root.display());
    world.write("out.md", "in the wrong checkout\n");
    agent.stop(&command, "Done.").blocks("nest/w1/out.md");
    world.write("nest/w1/out.md", "one\n");
    assert_eq!(agent.stop(&command, "Done."), Heard::Nothing);
}

#[test]
fn without_allow_run_nothing_runs_and_failing_tests_are_still_not_done() {
    let world = World::with(&[("check.sh", "touch ../ran; test -f fixed\n")]);
    world.write("../c.toml", "task = 'Fix it.'\nretries = 9\n[[check]]\nrun = 'sh check.sh'\n");
    let contract = world.issue("dispatch ../c.toml");
    let agent = Agent::top(&world, &prompt(&contract));
    agent.says("Done.").blocks("receipt run");
    assert!(!world.outside.join("ran").exists());

    let run = format!("run --contract {contract} -- sh check.sh");
    world.receipt(&run).expect(1);
    agent.says("Done.").blocks("sh check.sh");
    world.write("fixed", "yes\n");
    world.receipt(&run).expect(0);
    assert_eq!(agent.says("Done."), Heard::Nothing);
    world.sh("rm fixed ../ran");
    agent.says("Done.").blocks("sh check.sh");
    assert!(!world.outside.join("ran").exists());
}

#[test]
fn with_allow_run_the_hook_runs_the_checks_and_prints_nothing_of_theirs() {
    let world = World::with(&[("check.sh", "echo 'mean() is off'; test -f fixed\n")]);
    let agent =
        Agent::top(&world, &prompt(&world.issue("dispatch --task Fix --check 'sh check.sh'")));
    agent.stop("receipt hook claude --allow-run", "Done.").blocks("mean() is off");
    world.write("fixed", "yes\n");
    assert_eq!(agent.stop("receipt hook claude --allow-run", "Done."), Heard::Nothing);
}

#[test]
fn a_worker_that_cannot_make_a_run_receipt_is_undecided_and_not_blocked() {
    let world = World::new();
    let contract = world.issue("dispatch --task Fix --check false");
    let agent = Agent::top(&world, &prompt(&contract));
    agent.stop("RECEIPT_SIGNER=socket receipt hook claude", "Done.").tells("undecided");
    assert_eq!(history(&world, &contract), ["1 hook undecided"]);
}

#[test]
fn past_its_deadline_the_hook_ends_the_check_lets_go_and_records_that() {
    let world = World::with(&[("check.sh", "flock ../running sleep 600\n")]);
    let contract = world.issue("dispatch --task Fix --check 'sh check.sh'");
    let agent = Agent::top(&world, &prompt(&contract));
    agent.stop("receipt hook claude --allow-run --timeout 5s", "Done.").tells("longer than 5s");
    assert_eq!(history(&world, &contract), ["1 hook undecided gave-up"]);
    world.sh("test -e ../running; flock --wait 60 ../running true");
}

#[test]
fn input_that_never_ends_does_not_hold_the_hook() {
    let world = World::new();
    let mut command = world.command(BINARY);
    command
        .args(["hook", "claude", "--timeout", "0.1"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut hook = command.spawn().unwrap();
    let _kept_open = hook.stdin.take();
    let output = hook.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8(output.stdout).unwrap().contains("let go unchecked"));
}

#[test]
fn its_own_failure_is_never_a_block_and_never_silent() {
    let world = World::new();
    let contract = world.issue(REPORT);
    let agent = Agent::top(&world, &prompt(&contract));
    for (command, words) in [
        ("receipt hook", "required"),
        ("receipt hook clod", "clod"),
        ("receipt hook claude --nonsense", "--nonsense"),
        ("receipt --nonsense --json hook claude", "--nonsense"),
        ("receipt hook claude --timeout soon", "soon"),
        ("receipt hook claude --key nothing.key", "nothing.key"),
        ("receipt hook claude --root nowhere", "nowhere"),
        ("receipt hook claude --home gone", "could not be recorded"),
        ("echo 'not json' | receipt hook claude", "not JSON"),
        ("receipt hook claude < /dev/null", "not JSON"),
        ("echo '[]' | receipt hook claude", "hook_event_name"),
    ] {
        agent.stop(command, "Done.").tells(words);
    }
    let unnamed = Agent::top(&world, "Go.");
    unnamed.stop("RECEIPT_CONTRACT=mine receipt hook claude", "Done.").tells("not an id");
    let cursor = world.receipt("hook cursor --nonsense").expect(0);
    assert_eq!((cursor.json(), cursor.stderr.contains("let go unchecked")), (json!({}), true));
    world.receipt("--home hook measure --nonsense").expect(2);
}

#[test]
fn with_the_binary_missing_the_command_that_init_writes_is_no_block() {
    let world = World::new();
    world.receipt("init gemini").expect(0);
    let settings: Value = serde_json::from_str(&world.read(".gemini/settings.json")).unwrap();
    let command = settings["hooks"]["AfterAgent"][0]["hooks"][0]["command"].as_str().unwrap();
    world.shell(&format!("PATH=/nowhere; {command}")).expect(1);
}

#[test]
fn with_no_contract_an_invented_id_or_a_refuted_claim_is_blocked_once() {
    let world = World::with(&[("a.md", "one\ntwo\n")]);
    let id = world.issue("measure a.md");
    for (name, reply, words) in [
        ("inventor", "See r-0123456789abcdef0123.".into(), "unknown-receipt"),
        ("boaster", format!("a.md has 900 lines ({id})."), "claim-mismatch"),
    ] {
        let agent = Agent::sub(&world, name, "Look at a.md.");
        agent.says(&reply).blocks(words);
        agent.says(&reply).tells(words);
    }
}

#[test]
fn with_no_contract_all_else_stops_freely() {
    let world = World::with(&[("a.md", "one\ntwo\n"), ("b.md", "one\n"), ("old.md", "one\n")]);
    let agent = Agent::top(&world, "Look around.");
    assert_eq!(agent.says("b.md has 900 lines."), Heard::Nothing);
    assert!(!world.home.exists());

    let [true_one, stale, red] = ["measure a.md", "measure old.md", "run --input a.md -- false"]
        .map(|verb| world.issue(verb));
    world.write("old.md", "edited\n");
    for reply in [
        format!("a.md has 2 lines ({true_one})."),
        format!("a.md has 2 lines ({true_one}).\n\nb.md has 900 lines."),
        format!("old.md had 1 line ({stale})."),
        format!("The tests fail: {red}."),
    ] {
        assert_eq!(agent.says(&reply), Heard::Nothing, "{reply}");
    }
}

#[test]
fn under_supervise_attempts_are_counted_once() {
    let world = World::new();
    let contract = world.issue(REPORT);
    let stop = json!({ "hook_event_name": "Stop", "session_id": "s1", "cwd": world.root });
    world.write(
        "../host.sh",
        format!("echo run >> ../runs\nwhile echo '{stop}' | receipt hook claude | grep -q '\"block\"'; do :; done\necho Done."),
    );
    world.receipt(&format!("supervise {contract} -- sh ../host.sh")).expect(1);
    assert_eq!(world.read("../runs"), "run\n");
    assert_eq!(
        history(&world, &contract),
        ["1 hook rejected", "2 hook rejected gave-up", "2 parent rejected"]
    );
}

#[test]
fn gemini_tells_the_parent_of_a_subagent_that_is_gone_and_records_it_once() {
    let world = World::new();
    let contract = world.issue(REPORT);
    let returned = json!({
        "hook_event_name": "AfterTool", "session_id": "s1", "cwd": world.root,
        "tool_name": "invoke_agent", "tool_input": { "prompt": prompt(&contract) },
        "tool_response": { "llmContent": "Subagent finished.\nResult:\nDone." },
    });
    let stop = || world.pipe("hook gemini", returned.to_string()).expect(0).json();
    assert!(stop()["hookSpecificOutput"]["additionalContext"].as_str().unwrap().contains("out.md"));
    assert_eq!(stop(), json!({}));
    assert_eq!(history(&world, &contract), ["1 hook rejected gave-up"]);
}

#[test]
fn cursor_is_blocked_by_a_follow_up() {
    let world = World::new();
    let stop = json!({
        "hook_event_name": "subagentStop", "conversation_id": "s1", "status": "completed",
        "workspace_roots": [world.root], "task": prompt(&world.issue(REPORT)), "summary": "Done.",
    });
    let answer = world.pipe("hook cursor", stop.to_string()).expect(0).json();
    assert!(answer["followup_message"].as_str().unwrap().contains("out.md"));
}

#[test]
fn a_mistyped_id_or_a_garbled_transcript_is_told_to_the_user() {
    let world = World::new();
    let contract = world.issue(REPORT);
    let (short, bare) = (&contract[..21], &contract[2..]);
    for id in
        [short, bare, &format!("{contract}0"), &format!("c-o{}", &bare[1..]), &format!("c_{bare}")]
    {
        Agent::top(&world, &prompt(id)).says("Done.").tells(&format!("{id} is not an id"));
    }
    let agent = Agent::top(&world, "");
    world.write("../top.jsonl", "not\nJSON");
    agent.says("Done.").tells("no line of it is JSON");
}

#[test]
fn bad_flags_and_broken_input_are_a_give_up_on_the_right_contract() {
    let world = World::new();
    let (inherited, own) = (world.issue(REPORT), world.issue("dispatch --task Add --output b.md"));
    let stop = |agent: &Agent, command: &str| {
        agent.stop(&format!("export RECEIPT_CONTRACT={inherited}; {command}"), "Done.")
    };
    let (top, bad) = (Agent::top(&world, "Go."), "receipt hook claude --nonsense");
    let reader = Agent::sub(&world, "reader", "Look.");
    stop(&reader, bad).tells("--nonsense");
    world.write("../reader.jsonl", "garbage\n");
    stop(&reader, "receipt hook claude").tells("transcript");
    stop(&Agent::sub(&world, "writer", &prompt(&own)), bad).tells("recorded as");
    assert_eq!((history(&world, &inherited).len(), history(&world, &own).len()), (0, 1));

    let moved = format!("RECEIPT_HOME=gone {bad} --home={}", world.home.display());
    for command in [bad, &moved, "echo '{' | receipt hook claude"] {
        stop(&top, command).tells("recorded as");
    }
    assert_eq!(
        history(&world, &inherited),
        [1, 2, 3].map(|n| format!("{n} hook undecided gave-up"))
    );
}

#[test]
fn an_amended_contract_is_judged_and_recorded_as_its_latest_version() {
    let world = World::new();
    let first = world.issue(REPORT);
    let latest = world.issue(&format!("dispatch --amend {first} --task Write --output new.md"));
    let agent = Agent::top(&world, &prompt(&first));
    agent.says("Done.").blocks(&format!("{first} has been amended to {latest}"));
    world.write("new.md", "one\n");
    assert_eq!(agent.says("Done."), Heard::Nothing);
    assert_eq!(history(&world, &latest), ["1 hook rejected", "2 hook accepted"]);
    assert_eq!(history(&world, &first), [""; 0]);
    world.receipt(&format!("accept {first}")).expect(1);
}

#[test]
fn once_the_parent_has_accepted_an_agent_is_as_one_with_no_contract() {
    let world = World::new();
    let contract = world.issue(REPORT);
    world.write("out.md", "one\n");
    world.receipt(&format!("accept {contract}")).expect(0);
    world.sh("rm out.md");
    let agent = Agent::top(&world, &prompt(&contract));
    assert_eq!(agent.says("Done."), Heard::Nothing);
    agent.says("See r-0123456789abcdef0123.").blocks("unknown-receipt");
    agent.stop("receipt hook claude --nonsense", "Done.").tells("accepted");
    assert_eq!(history(&world, &contract), ["1 parent accepted"]);
}
