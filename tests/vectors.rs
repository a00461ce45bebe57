//! The frozen vectors in `spec/vectors`, against the real binary.

use std::{
    ffi::OsString,
    fs,
    os::unix::{ffi::OsStringExt, fs::symlink},
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::Value;

use crate::world::{BINARY, Ended, World, finish, project};

pub struct Vector {
    pub name: String,
    pub json: Value,
}

fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn vectors() -> Vec<Vector> {
    all_vectors().into_iter().filter(|vector| vector.json["acceptance"].is_null()).collect()
}

pub fn acceptances() -> Vec<Vector> {
    all_vectors().into_iter().filter(|vector| vector.json["acceptance"].is_string()).collect()
}

fn all_vectors() -> Vec<Vector> {
    let top = project("spec/vectors");
    let groups = listing(&top).into_iter().filter(|path| path.is_dir());
    let read = |file: PathBuf| Vector {
        name: file.strip_prefix(&top).unwrap().with_extension("").display().to_string(),
        json: serde_json::from_slice(&fs::read(file).unwrap()).unwrap(),
    };
    groups.flat_map(|group| listing(&group)).map(read).collect()
}

pub fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn texts(array: &Value) -> impl Iterator<Item = &str> {
    items(array).map(|item| item.as_str().unwrap())
}

/// The file name that a recorded path stands for (spec R14).
fn file_name(recorded: &str) -> OsString {
    let mut parts = recorded.split('\0');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for (hex, rest) in parts.map(|part| part.split_at(2)) {
        bytes.push(u8::from_str_radix(hex, 16).unwrap());
        bytes.extend(rest.bytes());
    }
    OsString::from_vec(bytes)
}

fn create(file: &Path, content: &Value) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    let (form, value) = content.as_object().unwrap().iter().next().unwrap();
    match (form.as_str(), value.as_str()) {
        ("text", Some(text)) => fs::write(file, text),
        ("base64", Some(text)) => fs::write(file, STANDARD.decode(text).unwrap()),
        ("symlink", Some(target)) => symlink(file_name(target), file),
        ("envelope", None) => fs::write(file, value.to_string()),
        _ => panic!("unknown content: {content}"),
    }
    .unwrap();
}

impl Vector {
    /// macOS refuses a file name that is not UTF-8.
    pub fn can_run_here(&self) -> bool {
        cfg!(target_os = "linux")
            || self.json["files"].as_object().unwrap().keys().all(|path| !path.contains('\0'))
    }

    fn world(&self) -> World {
        let world = World::new();
        for (path, content) in self.json["files"].as_object().unwrap() {
            create(&world.root.join(file_name(path)), content);
        }
        let records = world.home.join("records");
        fs::create_dir_all(&records).unwrap();
        for (id, envelope) in self.json["store"].as_object().into_iter().flatten() {
            fs::write(records.join(format!("{id}.json")), envelope.to_string()).unwrap();
        }
        world
    }

    pub fn verify(&self) -> Ended {
        let (world, vector) = (self.world(), &self.json);
        let key = project("keys-example").join(vector["key"].as_str().unwrap());
        let receipt = || {
            let mut command = world.command(BINARY);
            command.args(["--json", "--root", ".", "--key"]).arg(&key);
            command
        };
        for id in texts(&vector["revoked"]) {
            finish(receipt().args(["key", "revoke", id]), b"").expect(0);
        }
        let mut verify = receipt();
        verify.arg("verify");
        for (place, given) in items(&vector["receipts"]).enumerate() {
            if let Some(id) = given["id"].as_str() {
                verify.arg(id);
            } else {
                let file = world.outside.join(format!("{place}.json"));
                create(&file, given);
                verify.arg(file);
            }
        }
        for name in ["bundle", "reply"] {
            if let Some(text) = vector[name].as_str() {
                fs::write(world.outside.join(name), text).unwrap();
                verify.arg(format!("--{name}")).arg(world.outside.join(name));
            }
        }
        verify
            .args(texts(&vector["claims"]).map(|claim| format!("--claim={claim}")))
            .args((vector["strict"] == true).then_some("--strict"))
            .args(vector["max_age_seconds"].as_u64().map(|age| format!("--max-age={age}s")))
            .args(vector["contract"].as_str().map(|id| format!("--contract={id}")));
        finish(&mut verify, b"")
    }

    /// The statement in its first envelope.
    pub fn statement(&self) -> Value {
        statement_in(&self.json["receipts"][0]["envelope"])
    }
}

pub fn statement_in(envelope: &Value) -> Value {
    let payload = STANDARD.decode(envelope["payload"].as_str().unwrap()).unwrap();
    serde_json::from_slice(&payload).unwrap()
}

fn sorted<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut words: Vec<_> = words.collect();
    words.sort_unstable();
    words
}

#[test]
fn every_vector_gets_its_statuses_and_exit_code() {
    let failure = |vector: &Vector| {
        let (ended, expect) = (vector.verify(), &vector.json["expect"]);
        let output = ended.json();
        let statuses = items(&output["results"]).map(|result| result["status"].as_str().unwrap());
        let fits = expect["exit"] == ended.code
            && sorted(statuses) == sorted(texts(&expect["statuses"]))
            && output["error"]["code"] != "usage";
        (!fits).then(|| format!("{}: expected {expect}, got {}", vector.name, ended.stdout))
    };
    let failures: Vec<_> =
        vectors().iter().filter(|vector| vector.can_run_here()).filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Verifying never detects a delimiter, and never uses the counter that issues
/// receipts. Asking the question afresh holds those to the vectors too.
#[test]
fn issuing_afresh_gives_what_the_valid_vectors_signed() {
    let mut asked = 0;
    for vector in vectors() {
        let is_of_a_procedure = ["text/", "markdown/", "csv/", "json/", "quote/"]
            .iter()
            .any(|group| vector.name.starts_with(group));
        // These two hold what a verifier must take, and this release would not issue.
        let is_foreign =
            ["text/markdown-not-listed", "csv/recorded-delimiter"].contains(&&*vector.name);
        let is_valid = texts(&vector.json["expect"]["statuses"]).all(|status| status == "verified");
        let is_mended = vector.name.ends_with("-v1");
        if !is_of_a_procedure || is_foreign || is_mended || !is_valid || !vector.can_run_here() {
            continue;
        }
        let (world, mut signed) = (vector.world(), vector.statement());
        if vector.name.starts_with("quote/") {
            // Version 2 gives what version 1 gave, but for the vectors that show otherwise.
            signed["predicate"]["procedures"][0]["version"] = 2.into();
        }
        let mut command = world.command(BINARY);
        command.args(["--root", "."]).args(arguments(&signed["predicate"]["request"]));
        finish(command.args(["-o", "../again.json"]), b"");
        let envelope = fs::read(world.outside.join("again.json")).unwrap();
        let mut again = statement_in(&serde_json::from_slice(&envelope).unwrap());
        for result in again["predicate"]["results"].as_array_mut().unwrap() {
            result.as_object_mut().unwrap().remove("notes");
        }
        for part in
            ["/subject", "/predicate/request", "/predicate/procedures", "/predicate/results"]
        {
            assert_eq!(again.pointer(part), signed.pointer(part), "{}{part}", vector.name);
        }
        asked += 1;
    }
    assert!(asked >= 70, "only {asked} vectors were issued afresh");
}

/// The command line that asks a `measure` or `quote` request.
fn arguments(request: &Value) -> Vec<OsString> {
    let Some(file) = request["source"]["file"].as_str() else {
        let read_as = request["as"].as_str().map(|name| format!("--as={name}").into());
        let paths = texts(&request["paths"]).map(file_name);
        return ["measure".into()].into_iter().chain(read_as).chain(paths).collect();
    };
    let (lines, section) = (&request["place"]["lines"], &request["place"]["section"]);
    let source = match section.as_str() {
        Some(section) => format!("{file}#{section}"),
        None if lines.is_array() => format!("{file}:{}-{}", lines[0], lines[1]),
        None if request["place"].is_object() => format!("{file}#page={}", request["place"]["page"]),
        None => file.into(),
    };
    vec!["quote".into(), source.into(), request["text"].as_str().unwrap().into()]
}

#[test]
fn every_status_in_the_spec_has_a_vector() {
    let page = fs::read_to_string(project("spec/verification.md")).unwrap();
    let (table, _) = page.split_once("**V2.**").unwrap();
    let specified =
        sorted(table.lines().filter_map(|line| line.strip_prefix("  | `")?.split('`').next()));
    let vectors = all_vectors();
    let mut expected =
        sorted(vectors.iter().flat_map(|vector| texts(&vector.json["expect"]["statuses"])));
    expected.dedup();
    assert_eq!(expected, specified);
}

#[test]
fn the_spec_gives_the_signed_definitions_word_for_word() {
    let world = World::with(&[("a.md", "# A\n"), ("a.csv", "a\n"), ("a.json", "[]")]);
    let mut pages = 0;
    for verb in ["measure .", "search A", "quote a.md A", "quote --from a.md", "run -- true"] {
        let id = world.issue(verb);
        let envelope = world.receipt(&format!("show {id} --format envelope")).json();
        for procedure in items(&statement_in(&envelope)["predicate"]["procedures"]) {
            let name = procedure["name"].as_str().unwrap();
            let page = fs::read_to_string(project(&format!("spec/procedures/{name}.md"))).unwrap();
            for (metric, text) in procedure["definitions"].as_object().unwrap() {
                let row = format!("| `{metric}` | `{}` |", text.as_str().unwrap());
                assert!(page.contains(&row), "{name}.md lacks {row}");
            }
            pages += 1;
        }
    }
    assert_eq!(pages, listing(&project("spec/procedures")).len());
}

#[test]
fn an_acceptance_opens_if_its_vector_says_so_and_binds_the_tree_that_a_walk_gives() {
    assert!(acceptances().len() >= 10);
    for vector in acceptances() {
        let (world, expect) = (vector.world(), &vector.json["expect"]);
        let key = project("keys-example").join(vector.json["key"].as_str().unwrap());
        let show = |id: &str| world.json(&format!("--key {} show {id}", key.display()));
        let shown = show(vector.json["acceptance"].as_str().unwrap());
        assert_eq!(shown["error"].is_null(), expect["opens"], "{}: {shown}", vector.name);
        if expect["exit"] == 0 {
            let (signed, run) = (&shown["statement"], world.issue("run -- true"));
            let walked = &world.json(&format!("show {run}"))["statement"]["subject"][0]["digest"];
            assert_eq!(signed["predicate"]["tree"], walked["receiptTreeV1"]);
            let contract = show(signed["subject"][0]["name"].as_str().unwrap());
            assert_eq!(contract["statement"]["predicate"]["terms"]["review"], true);
        }
    }
}

#[test]
fn each_acceptance_gets_the_status_of_its_vector() {
    for vector in acceptances() {
        let (id, expect) = (vector.json["acceptance"].as_str().unwrap(), &vector.json["expect"]);
        let key = project("keys-example").join(vector.json["key"].as_str().unwrap());
        let (exit, status) = vector.world().verify(&format!("--key {} {id}", key.display()));
        assert!(
            expect["exit"] == exit && expect["statuses"][0] == status,
            "{}: {status}",
            vector.name
        );
    }
}
