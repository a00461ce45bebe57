//! The JSON Schemas in `spec/schemas`, against what the binary writes and against the vectors.

use std::fs;

use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::{Value, json};

use crate::{
    frozen::Frozen,
    vectors::{items, statement_in, vectors},
    world::{World, project},
};

struct Schema {
    all: Schemas,
    index: SchemaIndex,
}

impl Schema {
    fn named(name: &str) -> Self {
        let (file, mut all) = (project(&format!("spec/schemas/{name}.json")), Schemas::new());
        let index = Compiler::new().compile(file.to_str().unwrap(), &mut all).unwrap();
        Self { all, index }
    }

    #[track_caller]
    fn takes(&self, value: &Value) {
        if let Err(error) = self.all.validate(value, self.index) {
            panic!("{error:#}\nin {value}");
        }
    }

    #[track_caller]
    fn refuses(&self, value: &Value) {
        assert!(self.all.validate(value, self.index).is_err(), "took {value}");
    }

    /// Takes `value`, but not with any one of `faults` put in: a JSON pointer, and what goes there.
    #[track_caller]
    fn takes_only_whole(&self, value: &Value, faults: &[(&str, Value)]) {
        self.takes(value);
        for (pointer, fault) in faults {
            let (mut broken, (parent, key)) = (value.clone(), pointer.rsplit_once('/').unwrap());
            broken.pointer_mut(parent).unwrap()[key] = fault.clone();
            self.refuses(&broken);
        }
    }
}

fn envelope_of(world: &World, output: &Value) -> Value {
    world.receipt(&format!("show {} --format envelope", output["id"].as_str().unwrap())).json()
}

#[test]
fn the_workers_verbs_fit_their_schemas() {
    let world = World::with(&[("a.md", "# Red\n\nblue\n"), ("b.csv", "a;b\n1;2\n"), ("c", "\0")]);
    world.write("d.md", "a.md:1 says \"blue\". See a.md:9.");
    let (envelopes, receipts) = (Schema::named("envelope"), Schema::named("receipt"));
    for (verb, arguments, fault) in [
        ("measure", ". --glob '!x' --gitignore", ("/totals/files", json!(-1))),
        ("measure", "c --as text", ("/files/0/encoding", json!("latin-1"))),
        ("search", "-iF BLUE a.md", ("/hits/0/line", json!(0))),
        ("search", "green", ("/metrics", json!({}))),
        ("quote", "a.md:3 blue", ("/outcome", json!("likely"))),
        ("quote", "a.md#Red green", ("/line", json!("3"))),
        ("quote", "gone.md blue", ("/id", json!("r-123"))),
        ("quote", "--from d.md", ("/citations/0/outcome", json!("likely"))),
        ("run", "--timeout 1m --input a.md --junit r.xml -- true", ("/schema", json!(2))),
        ("run", "-- false", ("/metrics/passed", json!(false))),
    ] {
        let output = world.json(&format!("{verb} {arguments}"));
        let name = if arguments.starts_with("--from") { "quote-from" } else { verb };
        Schema::named(&format!("output/{name}")).takes_only_whole(&output, &[fault]);
        let envelope = envelope_of(&world, &output);
        envelopes.takes_only_whole(&envelope, &[("/signatures", json!([]))]);
        receipts.takes_only_whole(
            &statement_in(&envelope),
            &[("/predicate/request/later", json!(1)), ("/subject/0/digest", json!({}))],
        );
    }
}

#[test]
fn verdicts_and_errors_fit_their_schemas() {
    let (verdicts, errors) = (Schema::named("output/verify"), Schema::named("output/error"));
    for vector in vectors().iter().filter(|vector| vector.can_run_here()) {
        let output = vector.verify().json();
        if output["error"].is_object() {
            errors.takes_only_whole(&output, &[("/error/hint", Value::Null)]);
            verdicts.refuses(&output);
        } else if output["results"][0].is_object() {
            verdicts.takes_only_whole(&output, &[("/results/0/status", json!("fine"))]);
        } else {
            verdicts.takes(&output);
        }
    }
    errors.takes(&World::new().json("measure --no-such-flag"));
}

#[test]
fn the_schemas_take_the_valid_vectors() {
    // These show what a verifier must read, and no writer gives.
    const ONLY_READ: [&str; 2] = ["envelope/url-safe-base64", "files/superseded-offset"];
    let (envelopes, receipts) = (Schema::named("envelope"), Schema::named("receipt"));
    let mut taken = 0;
    for vector in vectors() {
        if vector.json["expect"]["exit"] != 0 || ONLY_READ.contains(&&*vector.name) {
            continue;
        }
        for envelope in items(&vector.json["receipts"]).filter_map(|given| given.get("envelope")) {
            envelopes.takes(envelope);
            receipts.takes(&statement_in(envelope));
            taken += 1;
        }
    }
    assert!(taken > 100, "only {taken} envelopes were tried");
}

#[test]
fn the_receipt_schema_refuses_the_malformed_vectors() {
    // Their faults lie in the bytes or between values, where a schema cannot see.
    const BEYOND_A_SCHEMA: [&str; 9] = [
        "result-not-asked-for",
        "two-spellings",
        "count-fraction",
        "file-twice",
        "metric-twice",
        "not-json",
        "out-of-order",
        "payload-type",
        "subject-of-another-path",
    ];
    let (receipts, mut refused) = (Schema::named("receipt"), 0);
    for vector in vectors() {
        let name = vector.name.strip_prefix("statement/");
        if name.is_some_and(|name| !BEYOND_A_SCHEMA.contains(&name))
            && vector.json["expect"]["statuses"] == json!(["malformed"])
        {
            receipts.refuses(&vector.statement());
            refused += 1;
        }
    }
    assert!(refused > 10, "only {refused} statements were tried");
}

#[test]
fn a_bundles_lines_fit_their_schema() {
    let world = World::with(&[("a.txt", "red\n")]);
    world.receipt(&format!("export {} -o bundle", world.issue("search red"))).expect(0);
    let (schema, bundle) = (Schema::named("bundle-line"), world.read("bundle"));
    assert_eq!(bundle.lines().count(), 2, "an envelope and its manifest");
    bundle.lines().for_each(|line| schema.takes(&serde_json::from_str(line).unwrap()));
    schema.refuses(&json!({"manifest": ["a.txt"]}));
}

#[test]
fn contracts_and_their_verbs_fit_their_schemas() {
    let frozen = Frozen::copy();
    let (world, contracts) = (&frozen.world, Schema::named("contract"));
    let dispatched = world.json("dispatch ../contract.toml");
    Schema::named("output/dispatch").takes_only_whole(&dispatched, &[("/brief", Value::Null)]);
    let id = dispatched["id"].as_str().unwrap();
    for id in [id, frozen.id("contract"), frozen.id("stage")] {
        contracts.takes_only_whole(
            &frozen.statement(id),
            &[("/predicate/terms/later", json!(1)), ("/predicate/terms/outputs/0/lines", json!(1))],
        );
    }

    world.write("check.sh", "exit 1\n");
    world.write("../reply.md", "Wrote docs/bridge.md, 979 lines. See r-0123456789abcdef0123.");
    let checked = world.json(&format!("check {id} --reply ../reply.md"));
    let faults = [("/findings/0/level", json!("bad")), ("/discrepancies/0/status", json!("lie"))];
    Schema::named("output/check").takes_only_whole(&checked, &faults);
    let waived = world.json(&format!("accept {id} --reply ../reply.md --waive known"));
    let (outputs, acceptances) = (Schema::named("output/accept"), Schema::named("acceptance"));
    outputs.takes_only_whole(&waived, &faults);
    let handed_back = frozen.accept();
    outputs.takes_only_whole(&handed_back, &[("/handback/agent_count", json!("1"))]);
    let fresh = [&waived, &handed_back].map(|output| output["id"].as_str().unwrap());
    for id in fresh.into_iter().chain([frozen.id("rejected"), frozen.id("accepted")]) {
        acceptances.takes_only_whole(
            &frozen.statement(id),
            &[("/predicate/decision", json!("maybe")), ("/predicate/sequence", json!(0))],
        );
    }
}

#[test]
fn a_handback_needs_a_model_and_agents_unless_it_crashed() {
    let (schema, file) = (Schema::named("handback"), project("spec/frozen/v1/handback.json"));
    schema.takes_only_whole(
        &serde_json::from_slice(&fs::read(file).unwrap()).unwrap(),
        &[("/agents", json!([])), ("/agents/0/gen_ai.usage.input_tokens", json!(1.5))],
    );
    schema.takes(&json!({"schema": 1, "crash": "out of memory"}));
    schema.refuses(&json!({"schema": 1, "agents": [{"gen_ai.agent.id": "main"}]}));
}

#[test]
fn a_review_and_its_records_fit_their_schemas() {
    let world = World::with(&[("a", "a\n")]);
    world.commit();
    world.write("a", "b\n");
    let reviewed = world.json("review --check true");
    let faults = [("/base/commit", json!("main")), ("/trial/0/runs/0/run", json!("E"))];
    Schema::named("output/review").takes_only_whole(&reviewed, &faults);
    let signed = |id: &Value| statement_in(&envelope_of(&world, &json!({ "id": id })));
    Schema::named("contract").takes(&signed(&reviewed["contract"]));
    let acceptances = Schema::named("acceptance");
    let fault = ("/predicate/trial/0/runs/0/confinement", json!({}));
    acceptances.takes_only_whole(&signed(&reviewed["id"]), &[fault]);
    for vector in crate::vectors::acceptances() {
        let id = vector.json["acceptance"].as_str().unwrap();
        acceptances.takes(&statement_in(&vector.json["store"][id]));
    }
}
