//! `receipt serve`, and the workers that set `RECEIPT_SIGNER`.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::{fs::MetadataExt, net::UnixStream, process::CommandExt},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

use crate::{
    mcp::Session,
    world::{BINARY, Ended, World, ends, finish},
};

struct Signer {
    process: Child,
    socket: PathBuf,
}

impl Signer {
    /// With a home of its own, and a key that the world's home trusts.
    fn start(world: &World) -> Self {
        world.sh("test -d ../signer || { receipt --home ../signer key new --ed25519
            receipt --home ../signer key export > ../signer.pem; receipt key trust ../signer.pem; }");
        Self::of(world.command(BINARY).args(["--home", "../signer"]), world.outside.join("socket"))
    }

    fn of(receipt: &mut Command, socket: PathBuf) -> Self {
        let serve = receipt.arg("serve").arg("--socket").arg(&socket);
        let mut process = serve.stdout(Stdio::piped()).spawn().unwrap();
        let mut ready = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut ready).unwrap();
        assert!(ready.starts_with("listening on"), "{ready}");
        Self { process, socket }
    }

    fn connect(&self) -> UnixStream {
        UnixStream::connect(&self.socket).unwrap()
    }

    /// The code of the error that a request gets.
    fn refusal(&self, request: &Value) -> Value {
        let mut stream = self.connect();
        stream.write_all(format!("{request}\n").as_bytes()).unwrap();
        answer(&stream)["error"]["code"].take()
    }
}

impl Drop for Signer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn answer(stream: &UnixStream) -> Value {
    let mut line = String::new();
    BufReader::new(stream).read_line(&mut line).unwrap();
    serde_json::from_str(&line).unwrap()
}

/// Runs a script with `RECEIPT_SIGNER` set.
fn work(world: &World, script: &str) -> Ended {
    world.shell(&format!("export RECEIPT_SIGNER={}/socket; {script}", world.outside.display()))
}

fn id(ended: Ended) -> String {
    ended.expect(0).json()["id"].as_str().unwrap().into()
}

#[test]
fn a_worker_gets_the_results_that_it_would_have_got_alone_and_makes_no_key() {
    let world = World::with(&[("docs/a.md", "# I/O\n\nPlums are ripe.\n"), ("b.md", "Plums\n")]);
    world.sh("git init -q");
    let _signer = Signer::start(&world);
    for verb in ["measure a.md ../b.md", "search Plums", "quote 'a.md#I/O' 'are ripe'"] {
        let mut signed = work(&world, &format!("cd docs; receipt --json {verb}")).expect(0).json();
        assert_eq!(world.verify(signed["id"].take().as_str().unwrap()).0, 0, "{verb}");
        let mut alone =
            world.shell(&format!("cd docs; receipt --home ../../own --json {verb}")).json();
        alone["id"].take();
        assert_eq!(signed, alone);
    }
    let missing = work(&world, "receipt --json measure c.md");
    assert_eq!(missing.statuses(), ends(2, "missing"));
    work(&world, "receipt measure . -o r.json > log; receipt verify r.json >&2").expect(0);
    assert!(!world.home.join("secret").exists());
}

#[test]
fn the_mcp_server_goes_through_the_signer() {
    let world = World::with(&[("a.md", "one\n")]);
    let signer = Signer::start(&world);
    let mut server = world.command(BINARY);
    let mut session = Session::of(server.arg("mcp").env("RECEIPT_SIGNER", &signer.socket));
    let id = session.issue("measure", json!({ "paths": ["a.md"] }));
    assert_eq!(world.verify(&format!("{id} --key ../signer.pem")), ends(0, "verified"));
}

#[test]
fn with_the_signer_down_no_other_key_signs() {
    let world = World::with(&[("a.md", "one\n")]);
    world.receipt("key new").expect(0);
    drop(Signer::start(&world));
    for verb in ["measure a.md", "search one", "quote a.md one"] {
        let ended = work(&world, &format!("receipt --json {verb}"));
        assert_eq!(ended.statuses(), ends(2, "signer-unreachable"));
    }
    assert!(!world.home.join("records").exists());

    let _again = Signer::start(&world);
    work(&world, "receipt measure a.md").expect(0);
}

#[test]
fn a_signer_runs_and_fetches_nothing() {
    let world = World::with(&[("a.md", "one\n")]);
    let signer = Signer::start(&world);
    let site = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let page = format!("http://{}/", site.local_addr().unwrap());
    for verb in ["run -- touch ran".into(), format!("quote --allow-private {page} one")] {
        let ended = work(&world, &format!("receipt --json {verb}"));
        assert_eq!(ended.statuses(), ends(2, "not-with-signer"));
    }
    let request = |ask| json!({ "schema": 1, "root": world.root, "ask": ask });
    let quote = request(json!({ "quote": { "source": page, "text": "one" } }));
    assert_eq!(signer.refusal(&quote), "not-with-signer");
    assert_eq!(
        signer.refusal(&request(json!({ "run": { "argv": ["touch", "ran"] } }))),
        "bad-request"
    );
    assert!(!world.root.join("ran").exists());
}

#[test]
fn a_signer_signs_nothing_but_a_measurement_inside_its_root() {
    let world = World::with(&[("a.md", "one\n"), ("sub/a.md", "two\n")]);
    let signer = Signer::start(&world);
    world.sh("ln -s ../signer link");
    let search = |path: &str| json!({ "search": { "pattern": ".", "paths": [path] } });
    let (root, home) = (world.root.to_str().unwrap(), world.outside.join("signer"));
    for (root, ask, code) in [
        (root.into(), json!({ "sign": { "payload": "e30=" } }), "bad-request"),
        (
            root.into(),
            json!({ "measure": { "paths": ["a.md"], "metrics": { "lines": 9 } } }),
            "bad-request",
        ),
        (root.into(), search("../signer/signer"), "outside-root"),
        (root.into(), search("link/signer"), "outside-root"),
        (root.into(), search(home.to_str().unwrap()), "outside-root"),
        (format!("{root}/.."), search("."), "other-root"),
        (format!("{root}/link"), search("."), "other-root"),
        (format!("{root}/sub"), search("."), "other-root"),
    ] {
        let request = json!({ "schema": 1, "root": root, "ask": ask });
        assert_eq!(signer.refusal(&request), code, "{request}");
    }
    assert_eq!(signer.refusal(&json!({ "schema": 2, "root": root, "ask": "keys" })), "bad-request");
}

#[test]
fn a_worktree_is_served_only_inside_the_root() {
    let world = World::new();
    world.sh("git init -q; git commit -q --allow-empty -m base
        git worktree add -q nest/w1; git worktree add -q ../beside
        echo one | tee nest/w1/a.md > ../beside/a.md");
    let _signer = Signer::start(&world);
    let id = id(work(&world, "cd nest/w1; receipt --json measure a.md"));
    assert_eq!(world.verify(&format!("{id} --root nest/w1")), ends(0, "verified"));
    let beside = work(&world, "cd ../beside; receipt --json measure a.md");
    assert_eq!(beside.statuses(), ends(2, "other-root"));
}

#[test]
fn serve_refuses_a_key_that_a_worker_or_a_verifier_could_use() {
    let world = World::with(&[("kept", "mine\n")]);
    let refusal = |flags: &str| world.receipt(&format!("--json serve {flags}")).statuses();
    assert_eq!(refusal("--socket ../s"), ends(2, "wrong-kind-of-key"));
    world.sh("receipt key new; receipt key new --ed25519 -o inner.key
        receipt --home inner key new --ed25519");
    assert_eq!(refusal("--socket ../s"), ends(2, "wrong-kind-of-key"));
    assert_eq!(refusal("--socket ../s --key inner.key"), ends(2, "key-inside-root"));
    assert_eq!(refusal("--socket ../s --home inner"), ends(2, "key-inside-root"));

    let _signer = Signer::start(&world);
    assert_eq!(refusal("--home ../signer --socket ../socket"), ends(2, "cannot-listen"));
    assert_eq!(refusal("--home ../signer --socket kept"), ends(2, "cannot-listen"));
    assert_eq!(world.read("kept"), "mine\n");
}

#[test]
fn sixty_four_slow_clients_and_an_oversized_request_stall_no_other() {
    let world = World::with(&[("a.md", "one\n")]);
    let signer = Signer::start(&world);
    let request =
        json!({ "schema": 1, "root": world.root, "ask": { "measure": { "paths": ["a.md"] } } });
    let request = format!("{request}\n");
    let (start, rest) = request.as_bytes().split_at(20);
    let mut slow: Vec<UnixStream> = (0..64).map(|_| signer.connect()).collect();
    slow.iter_mut().for_each(|client| client.write_all(start).unwrap());

    let mut oversized = signer.connect();
    let _ = oversized.write_all(&vec![b' '; 5 << 20]);
    assert!(answer(&oversized)["error"]["message"].as_str().unwrap().contains("4 MiB"));
    work(&world, "receipt measure a.md").expect(0);

    slow.iter_mut().for_each(|client| client.write_all(rest).unwrap());
    let envelope = |client| answer(client)["issued"]["envelope"].as_str().unwrap().to_owned();
    let envelopes: String = slow.iter().map(envelope).collect();
    let verified = world.pipe("--json verify -", envelopes).expect(0).json();
    assert_eq!(verified["checked"]["signatures"], 64);
}

#[test]
fn doctor_does_not_call_a_signer_of_the_same_user_isolated() {
    let world = World::new();
    let signer = Signer::start(&world);
    assert_eq!(work(&world, "receipt --json doctor").expect(0).json()["level"], "shared");
    work(&world, "receipt --home ../stranger doctor").expect(1).says("receipt key trust");
    drop(signer);
    work(&world, "receipt doctor").expect(1).says("does not answer");
}

#[test]
fn a_worker_gets_receipts_from_another_user_whose_key_it_cannot_read() {
    const SIGNER: u32 = 61001;
    const WORKER: u32 = 61002;
    let world = World::with(&[("a.md", "one\ntwo\n")]);
    if fs::metadata(&world.root).unwrap().uid() != 0 {
        return println!("skipped: only root can start a process as another user");
    }
    world.sh(&format!(
        "cd ..; mkdir bin signer worker run; ln {BINARY} bin/ || cp {BINARY} bin/
        chmod -R a+rX .; chown {SIGNER} signer run; chown -R {WORKER} worker project"
    ));
    let socket = world.outside.join("run/socket");
    let as_user = |user, home: &str, program: &str| {
        let mut command = world.command(program);
        command.uid(user).gid(user).env("RECEIPT_HOME", world.outside.join(home));
        command.env("PATH", format!("{}/bin:/usr/bin:/bin", world.outside.display()));
        command.env("HOME", world.outside.join(home));
        command
    };
    let worker = |script: &str| {
        finish(
            as_user(WORKER, "worker", "sh").args(["-c", script]).env("RECEIPT_SIGNER", &socket),
            b"",
        )
    };
    let keygen = "receipt key new --ed25519 && receipt key export > ../run/signer.pem";
    finish(as_user(SIGNER, "signer", "sh").args(["-c", keygen]), b"").expect(0);
    let _signer = Signer::of(&mut as_user(SIGNER, "signer", "receipt"), socket.clone());
    world.sh("umask 022; receipt key trust ../run/signer.pem");

    worker("receipt measure a.md -o r.json").expect(0);
    assert_eq!(world.verify("r.json --claim lines=2"), ends(0, "verified"));
    let key = fs::read_dir(world.outside.join("signer/secret")).unwrap().next().unwrap().unwrap();
    worker(&format!("cat {}", key.path().display())).expect(1).says("Permission denied");
    let through_a_link = format!("ln -s {} k; receipt --json search . k", key.path().display());
    assert_eq!(worker(&through_a_link).statuses(), ends(2, "outside-root"));
    worker("unset RECEIPT_SIGNER; receipt measure a.md -o own.json").expect(0);
    assert_eq!(world.verify("own.json"), ends(2, "unknown-key"));

    let level = |script: &str| worker(script).expect(0).json()["level"].take();
    assert_eq!(level("receipt --home ../home --json doctor"), "isolated");
    assert_eq!(level("receipt key trust ../run/signer.pem >&2; receipt --json doctor"), "shared");
    world.sh("chmod -R a+rwX ../home");
    assert_eq!(level("receipt --home ../home --json doctor"), "shared");
}
