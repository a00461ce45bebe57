//! `receipt mcp`, spoken to as a host speaks to it.

use std::{
    fs,
    io::{BufRead, BufReader, ErrorKind, Write},
    net::TcpListener,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

use crate::world::{BINARY, World, ends, project};

pub struct Session {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Session {
    pub fn start(world: &World, flags: &[&str]) -> Self {
        Self::of(world.command(BINARY).arg("mcp").args(flags))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut session = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        let client = json!({ "name": "test", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        assert_eq!(session.ask("initialize", hello)["result"]["serverInfo"]["name"], "receipt");
        session.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        session
    }

    fn send(&mut self, message: &Value) {
        let line = format!("{message}\n");
        self.server.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn tools(&mut self) -> Vec<String> {
        let listed = self.ask("tools/list", json!({}));
        let tools = listed["result"]["tools"].as_array().unwrap();
        tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
    }

    /// The result, which must be the same in both of its forms, and an error only if it says so.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut reply = self.ask("tools/call", json!({ "name": tool, "arguments": arguments }));
        let result = reply["result"]["structuredContent"].take();
        let text = reply["result"]["content"][0]["text"].as_str().expect("a tool's result");
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), result);
        assert_eq!(reply["result"]["isError"], result.get("error").is_some());
        result
    }

    #[track_caller]
    pub fn issue(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments);
        result["id"].as_str().unwrap_or_else(|| panic!("no id in {result}")).into()
    }

    pub fn error(&mut self, tool: &str, arguments: Value) -> Value {
        self.call(tool, arguments)["error"]["code"].take()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn without_id(mut result: Value) -> Value {
    assert!(result["id"].take().is_string(), "{result}");
    result
}

#[test]
fn each_tool_gives_the_json_of_its_verb() {
    let world = World::with(&[("a.md", "# Plums\n\nThey are ripe.\n")]);
    let mut session = Session::start(&world, &[]);
    assert_eq!(session.tools()[..4], ["measure", "search", "quote", "verify"]);
    for (tool, arguments, command) in [
        ("measure", json!({ "paths": ["a.md"] }), "measure a.md"),
        ("search", json!({ "pattern": "PLUM", "ignore_case": true }), "search -i PLUM"),
        ("measure", json!({ "paths": ["."], "globs": ["*.md"] }), "measure . --glob '*.md'"),
        ("search", json!({ "pattern": "ripe", "globs": ["*.md"] }), "search ripe --glob '*.md'"),
        ("quote", json!({ "source": "a.md:3", "text": "are ripe" }), "quote a.md:3 'are ripe'"),
    ] {
        let result = session.call(tool, arguments);
        let id = result["id"].as_str().unwrap().to_owned();
        assert_eq!(without_id(result), without_id(world.json(command)));
        assert_eq!(world.verify(&id), ends(0, "verified"));
        let verified = session.call("verify", json!({ "receipts": [id] }));
        assert_eq!(verified, world.json(&format!("verify {id}")));
    }
}

#[test]
fn a_refutation_is_a_result_and_not_an_error() {
    let world = World::with(&[("a.md", "one\ntwo\n")]);
    let mut session = Session::start(&world, &[]);
    let id = session.issue("measure", json!({ "paths": ["a.md"], "root": null, "as": "" }));
    let refuted = session.call("verify", json!({ "receipts": [id], "claims": ["lines=3"] }));
    assert_eq!(refuted["ok"], false);
    assert_eq!(refuted["results"][0]["status"], "claim-mismatch");
    let invented = session.call("verify", json!({ "reply": "See r-0123456789abcdef0123." }));
    assert_eq!(invented["results"][0]["status"], "unknown-receipt");
    let quoted = session.call("quote", json!({ "source": "a.md", "text": "three blind mice" }));
    assert_eq!(quoted["outcome"], "absent");
}

#[test]
fn a_bad_argument_is_a_tool_error_that_says_how_to_mend_it() {
    let world = World::with(&[("a.md", "one\n")]);
    let mut session = Session::start(&world, &[]);
    for (tool, arguments, fact, mend) in [
        (
            "measure",
            json!({ "path": "a.md" }),
            "no argument \"path\"",
            "paths (a list of strings, required)",
        ),
        ("measure", json!({ "paths": "a.md" }), "`paths` must be a list", "paths ("),
        ("measure", json!({ "paths": ["b.md"] }), "b.md does not exist", "check the path"),
        ("measure", json!({ "paths": ["a.md"], "contract": "mine" }), "not an id", "20 hex digits"),
        ("search", json!({}), "`pattern` is missing", "pattern (a string, required)"),
        (
            "search",
            json!({ "pattern": "a", "fixed": "yes" }),
            "`fixed` must be true or false",
            "fixed (",
        ),
        ("verify", json!({}), "nothing to verify", "`receipts`"),
        ("verify", json!({ "reply": "x", "max_age": "soon" }), "`max_age`", "10m"),
    ] {
        let error = session.call(tool, arguments)["error"].take();
        assert!(error["message"].as_str().unwrap().contains(fact), "{error}");
        assert!(error["hint"].as_str().unwrap().contains(mend), "{error}");
    }
}

#[test]
fn no_argument_reads_outside_the_root() {
    let world = World::with(&[("a.md", "one\n")]);
    world.receipt("measure a.md -o ../outer.json").expect(0);
    world.sh("cp ../outer.json inner.json; ln -s ../outer.json link.json");
    let mut session = Session::start(&world, &[]);
    assert_eq!(session.call("verify", json!({ "receipts": ["inner.json"] }))["ok"], true);
    let key = world.home.join("secret/first.key");
    for path in ["../outer.json", "link.json", key.to_str().unwrap()] {
        for (tool, arguments) in [
            ("verify", json!({ "receipts": [path] })),
            ("measure", json!({ "paths": [path] })),
            ("search", json!({ "pattern": ".", "paths": [path] })),
            ("quote", json!({ "source": path, "text": "payload" })),
        ] {
            assert_eq!(session.error(tool, arguments), "outside-root", "{tool} {path}");
        }
    }
    for root in ["..", world.home.to_str().unwrap()] {
        assert_eq!(session.error("search", json!({ "pattern": ".", "root": root })), "other-root");
    }
}

#[test]
fn root_picks_a_worktree_of_the_same_repository() {
    let world = World::new();
    world.sh("git init -q; git commit -q --allow-empty -m base
        git worktree add -q nest/w1; git worktree add -q ../beside
        echo one > nest/w1/a.md; echo two > ../beside/a.md");
    let mut session = Session::start(&world, &[]);
    for root in ["nest/w1", world.outside.join("beside").to_str().unwrap()] {
        let id = session.issue("measure", json!({ "paths": ["a.md"], "root": root }));
        assert_eq!(world.verify(&format!("{id} --root {root}")), ends(0, "verified"));
    }
    let error = session.call("measure", json!({ "paths": ["."], "root": "nest" }))["error"].take();
    assert!(error["hint"].as_str().unwrap().contains("nest/w1"), "{error}");
}

#[test]
fn a_link_written_from_one_side_makes_no_worktree() {
    let world = World::new();
    world.sh("git init -q ../other; cd ../other; git commit -q --allow-empty -m base
        git worktree add -q ../theirs; echo private | tee a.md > ../theirs/a.md");
    let mut session = Session::start(&world, &[]);
    for plant in [
        "echo 'gitdir: ../other/.git' > .git",
        "ln -s ../other/.git .git",
        "git init -q; mkdir -p .git/worktrees/w; realpath ../theirs/.git > .git/worktrees/w/gitdir",
    ] {
        world.sh(&format!("rm -rf .git; {plant}"));
        for root in ["../other", "../theirs"] {
            let arguments = json!({ "paths": ["a.md"], "root": root });
            assert_eq!(session.error("measure", arguments), "other-root", "{plant}: {root}");
        }
    }
}

#[test]
fn nothing_runs_without_allow_run() {
    let world = World::with(&[("a.md", "one\n")]);
    let arguments =
        json!({ "argv": ["sh", "-c", "echo noise; cat; touch ran; exit 3"], "inputs": ["a.md"] });
    let mut session = Session::start(&world, &[]);
    assert!(!session.tools().contains(&"run".into()));
    let refused = session.ask("tools/call", json!({ "name": "run", "arguments": arguments }));
    assert!(refused["error"]["message"].as_str().unwrap().contains("there is no tool run"));
    assert!(!world.root.join("ran").exists());

    let ran = Session::start(&world, &["--allow-run"]).call("run", arguments);
    assert_eq!(ran["metrics"], json!({ "exit_code": 3, "passed": 0 }));
    assert!(world.root.join("ran").exists());
}

#[test]
fn no_page_is_fetched_without_allow_fetch_and_no_private_one_with_it() {
    let world = World::new();
    let site = TcpListener::bind("127.0.0.1:0").unwrap();
    site.set_nonblocking(true).unwrap();
    let page =
        json!({ "source": format!("http://{}/", site.local_addr().unwrap()), "text": "hello" });
    assert_eq!(Session::start(&world, &[]).error("quote", page.clone()), "not-allowed");
    let private = Session::start(&world, &["--allow-fetch"]).call("quote", page);
    assert_eq!(private["outcome"], "unconfirmable", "{private}");
    assert!(!private.to_string().contains("--allow"), "{private}");
    assert_eq!(site.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_client_with_no_handshake_is_served_and_every_call_is_answered_before_the_end() {
    let world = World::with(&[("a", "one\n")]);
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": { "name": "test", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let params = json!({ "name": "measure", "arguments": { "paths": ["a"] }, "_meta": meta });
    let call = |id| json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params });
    let input: String = (0..8).map(|id| format!("{}\n", call(id))).collect();
    assert_eq!(receipts_in(&world.pipe("mcp", input).expect(0).stdout).len(), 8);
    assert_eq!(world.receipt("mcp").expect(0).stdout, "");
}

fn receipts_in(replies: &str) -> Vec<String> {
    let replies = replies.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let id = |reply: Value| {
        assert!(reply.get("error").is_none(), "{reply}");
        reply["result"]["structuredContent"]["id"].as_str().map(str::to_owned)
    };
    replies.filter_map(id).collect()
}

#[test]
fn the_captured_requests_of_each_host_get_a_receipt() {
    for host in ["claude", "codex", "gemini"] {
        let Ok(requests) = fs::read(project(&format!("../shared/hosts/{host}/mcp-requests.jsonl")))
        else {
            return println!("skipped: there are no captures in ../shared");
        };
        let world = World::with(&[("a", "one\n")]);
        let receipts = receipts_in(&world.pipe("mcp", requests).expect(0).stdout);
        assert_eq!(world.verify(&receipts.join(" ")), ends(0, "verified"), "{host}");
    }
}

#[test]
fn only_a_parent_can_dispatch_and_accept() {
    let world = World::with(&[("c.toml", "task = 'Write.'\n[[output]]\npath = 'out.md'\n")]);
    let mut worker = Session::start(&world, &[]);
    assert_eq!(worker.tools()[4..], ["check", "review"]);
    let mut parent = Session::start(&world, &["--parent"]);
    assert_eq!(parent.tools()[4..], ["check", "review", "dispatch", "accept"]);
    assert_eq!(parent.error("dispatch", json!({ "file": "../c.toml" })), "outside-root");
    assert_eq!(parent.error("accept", json!({ "reply": "Done." })), "usage");
    let listed = parent.ask("tools/list", json!({}));
    assert_eq!(listed["result"]["tools"][7]["inputSchema"]["required"], json!(["contract"]));
    let blank = json!({ "contract": "c-0123456789abcdef0123", "waive": " " });
    assert_eq!(parent.error("accept", blank), "usage");

    for terms in [json!({ "task": "Write.", "outputs": ["out.md"] }), json!({ "file": "c.toml" })] {
        world.sh("rm -f out.md");
        let contract = parent.issue("dispatch", terms);
        let of_it = json!({ "contract": contract });
        assert_eq!(worker.call("check", of_it.clone()), world.json(&format!("check {contract}")));
        assert_eq!(parent.call("accept", of_it)["decision"], "rejected");
        world.write("out.md", "one\n");
        let id = worker.issue("measure", json!({ "paths": ["out.md"], "contract": contract }));
        let returned = json!({ "contract": contract, "reply": format!("out.md: lines=1 ({id})") });
        assert_eq!(parent.call("accept", returned)["decision"], "accepted");
    }
}

#[test]
fn the_inherited_contract_is_the_default() {
    let world = World::with(&[("a.md", "one\n")]);
    let [ours, theirs] = ["b.md", "c.md"]
        .map(|output| world.issue(&format!("dispatch --task Write --output {output}")));
    let mut session = Session::of(world.command(BINARY).arg("mcp").env("RECEIPT_CONTRACT", &ours));
    assert_eq!(session.call("check", json!({})), world.json(&format!("check {ours}")));
    let id = session.issue("measure", json!({ "paths": ["a.md"] }));
    assert_eq!(world.verify(&format!("{id} --contract {theirs}")), ends(1, "wrong-contract"));
    let id = session.issue("measure", json!({ "paths": ["a.md"], "contract": theirs }));
    assert_eq!(world.verify(&format!("{id} --contract {theirs}")), ends(0, "verified"));
}

#[test]
fn a_contracts_checks_run_only_with_allow_run() {
    let world = World::new();
    let contract = json!({ "contract": world.issue("dispatch --task Fix --check 'touch ../ran'") });
    world.write("fixed", "yes\n");
    let mut session = Session::start(&world, &["--parent"]);
    assert_eq!(session.call("check", contract.clone())["ok"], false);
    assert_eq!(session.call("accept", contract.clone())["decision"], "rejected");
    assert!(!world.outside.join("ran").exists());
    assert_eq!(Session::start(&world, &["--allow-run"]).call("check", contract)["ok"], true);
    assert!(world.outside.join("ran").exists());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow; .ci/run runs it"]
fn ten_thousand_calls_do_not_grow_the_server() {
    let world = World::with(&[("a.md", &"Plums are ripe.\n".repeat(100))]);
    // glibc keeps an arena and a cache of freed blocks for each thread. They fill slowly up to a
    // bound, which would look like a leak.
    let plain_heap = "glibc.malloc.arena_max=1:glibc.malloc.tcache_count=0";
    let mut session =
        Session::of(world.command(BINARY).arg("mcp").env("GLIBC_TUNABLES", plain_heap));
    let mut resident_kib_after = |calls: usize| -> u64 {
        for _ in 0..calls / 5 {
            let id = session.issue("measure", json!({ "paths": ["a.md"] }));
            assert_eq!(session.call("verify", json!({ "receipts": [id] }))["ok"], true);
            session.issue("search", json!({ "pattern": "pears" }));
            session.issue("quote", json!({ "source": "a.md", "text": "are ripe" }));
            assert_eq!(session.error("measure", json!({ "paths": ["b.md"] })), "missing");
        }
        let status = fs::read_to_string(format!("/proc/{}/status", session.server.id())).unwrap();
        let resident = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        resident.trim().trim_end_matches(" kB").parse().unwrap()
    };
    let (warm, late) = (resident_kib_after(1000), resident_kib_after(10_000));
    println!("{warm} KiB after 1,000 calls, {late} KiB after 10,000 more");
    // A leak of 53 bytes a call would show.
    assert!(late <= warm + 512, "{warm} KiB, then {late} KiB");
}

#[test]
fn a_line_that_is_not_quite_json_is_answered() {
    let world = World::with(&[("a.md", "one\n")]);
    let mut session = Session::start(&world, &[]);
    let mut answer = |line: &str| {
        writeln!(session.server.stdin.as_mut().unwrap(), "{line}").unwrap();
        let mut answer = String::new();
        session.replies.read_line(&mut answer).unwrap();
        serde_json::from_str::<Value>(&answer).unwrap()
    };
    assert_eq!(answer("garbage")["error"]["code"], -32600);
    let params = r#"{"name":"verify","arguments":{"reply":"a.md has 1 line \ud83d"}}"#;
    let cut =
        answer(&format!(r#"{{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{params}}}"#));
    assert_eq!((&cut["id"], &cut["result"]["isError"]), (&json!(7), &json!(false)));
}

#[test]
fn a_hint_names_no_flag_that_a_call_cannot_give() {
    let world = World::new();
    world.write("../far.md", "one\n");
    let mut session = Session::start(&world, &["--parent"]);
    for (tool, arguments, words) in [
        ("measure", json!({ "paths": ["../far.md"] }), "name a file inside the root"),
        ("dispatch", json!({ "task": "Do it." }), "`outputs`"),
    ] {
        let hint = session.call(tool, arguments)["error"]["hint"].to_string();
        assert!(hint.contains(words) && !hint.contains("--"), "{hint}");
    }
}

#[test]
fn a_cancelled_call_ends_its_program_and_signs_nothing_while_another_goes_on() {
    let wait = "trap 'touch ../$1.ended; exit 0' TERM; touch ../$1.started\n\
                until [ -e ../go ]; do sleep 0.02; done";
    let world = World::with(&[("wait.sh", wait)]);
    let mut session = Session::start(&world, &["--allow-run"]);
    let appears = |name: &str| {
        world.sh(&format!("timeout 60 sh -c 'until [ -e ../{name} ]; do sleep 0.02; done'"))
    };
    for id in ["first", "second"] {
        let params = json!({ "name": "run", "arguments": { "argv": ["sh", "wait.sh", id] } });
        session
            .send(&json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params }));
        appears(&format!("{id}.started"));
    }
    let params = json!({ "requestId": "first" });
    session
        .send(&json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": params }));
    appears("first.ended");
    world.write("../go", "");
    let mut replies =
        (&mut session.replies).lines().map(|line| line.unwrap().parse::<Value>().unwrap());
    let second = replies.find(|reply| reply["id"] == "second").unwrap();
    let id = second["result"]["structuredContent"]["id"].as_str().unwrap();
    assert!(!world.outside.join("second.ended").exists());
    assert_eq!(world.sh("ls ../home/records"), format!("{id}.json\n"));
}

#[test]
fn a_long_result_is_shortened_and_keeps_its_totals_and_its_faults() {
    let world = World::new();
    (0..400).for_each(|n| world.write(&format!("docs/{n:03}.md"), "one\ntwo\n"));
    let mut session = Session::start(&world, &[]);
    let measured = session.call("measure", json!({ "paths": ["docs"] }));
    assert!(measured.to_string().len() <= 20_000);
    let left_out = measured["shortened"]["left_out"]["/files"].as_u64().unwrap();
    assert_eq!(measured["files"].as_array().unwrap().len() as u64 + left_out, 400);
    assert_eq!(measured["totals"]["lines"], 800);

    world.write("docs/399.md", "edited\n");
    let verified = session.call("verify", json!({ "receipts": [measured["id"]] }));
    assert!(verified.to_string().len() <= 20_000);
    assert_eq!(verified["ok"], false);
    assert!(verified["results"][0].to_string().contains("399.md"), "{verified}");
}
