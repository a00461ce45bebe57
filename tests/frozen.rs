//! The home, project and contract file in `spec/frozen`, which every release must still open.

use std::fs;

use serde_json::Value;

use crate::{
    vectors::{items, statement_in},
    world::{World, ends, finish, project},
};

/// A copy of `spec/frozen/v1`. The contract file and the handback lie beside the root.
pub struct Frozen {
    pub world: World,
    ids: Value,
}

impl Frozen {
    pub fn copy() -> Self {
        Self::copy_of("v1")
    }

    fn copy_of(name: &str) -> Self {
        let (world, source) = (World::new(), project(&format!("spec/frozen/{name}/.")));
        finish(world.command("cp").arg("-R").arg(source).arg(&world.outside), b"").expect(0);
        let ids = serde_json::from_slice(&fs::read(world.outside.join("ids.json")).unwrap());
        Self { world, ids: ids.unwrap() }
    }

    pub fn id(&self, name: &str) -> &str {
        self.ids[name].as_str().unwrap()
    }

    pub fn statement(&self, id: &str) -> Value {
        statement_in(&self.world.receipt(&format!("show {id} --format envelope")).json())
    }

    /// Judges the work again, as the parent last did.
    pub fn accept(&self) -> Value {
        let id = self.id("contract");
        self.world.json(&format!("accept {id} --root . --handback ../handback.json --judged pass"))
    }
}

#[test]
fn its_receipts_keep_their_statuses() {
    let frozen = Frozen::copy();
    for (name, code, statuses) in [
        ("hmac", 0, "verified"),
        ("trusted", 0, "verified"),
        ("measure", 0, "verified verified"),
        ("search", 0, "verified"),
        ("quote", 0, "verified"),
        ("run", 0, "attested"),
        ("revoked", 1, "revoked-key"),
        ("pruned", 2, "pruned"),
    ] {
        assert_eq!(frozen.world.verify(frozen.id(name)), ends(code, statuses), "{name}");
    }
}

#[test]
fn every_record_but_the_revoked_one_opens() {
    let frozen = Frozen::copy();
    let files = fs::read_dir(frozen.world.home.join("records")).unwrap();
    let refused: Vec<String> = files
        .map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned())
        .filter(|id| frozen.world.receipt(&format!("show {id}")).code != 0)
        .collect();
    assert_eq!(refused, [frozen.id("revoked")]);
}

#[test]
fn its_manifests_still_name_what_changed() {
    let frozen = Frozen::copy();
    frozen.world.write("tests/year.txt", "1912\n");
    frozen.world.receipt(&format!("verify {}", frozen.id("run"))).expect(1).says("tests/year.txt");
    let decided = frozen.accept();
    assert_eq!(decided["decision"], "rejected");
    assert!(items(&decided["findings"]).any(|finding| finding["code"] == "frozen"), "{decided}");
}

#[test]
fn its_contract_is_still_met_and_its_history_goes_on() {
    let frozen = Frozen::copy();
    let decided = frozen.accept();
    assert_eq!(decided["decision"], "accepted", "{decided}");
    let before = &frozen.statement(frozen.id("accepted"))["predicate"];
    let now = &frozen.statement(decided["id"].as_str().unwrap())["predicate"];
    assert_eq!(now["sequence"], 3);
    assert!(now["previous"].as_str().unwrap().starts_with(&frozen.id("accepted")[2..]));
    for field in ["contract", "outputs", "receipts", "reply", "handback"] {
        assert_eq!(now[field], before[field], "{field}");
    }
}

#[test]
fn its_contract_file_still_means_the_same_terms() {
    let frozen = Frozen::copy();
    let terms = |id: &str| frozen.statement(id)["predicate"]["terms"].take();
    let again = frozen.world.issue("dispatch ../contract.toml");
    assert_eq!(terms(&again), terms(frozen.id("contract")));
}

impl Frozen {
    /// The receipts, and the command that the parent expects of the run.
    fn receipts(&self) -> String {
        let ids = ["measure", "search", "quote", "run"].map(|name| self.id(name)).join(" ");
        format!("{ids} --claim 'command=grep -q Brest ports.md'")
    }
}

const ALL_HOLD: &str = "verified verified verified verified attested";

#[test]
fn a_contract_that_was_left_open_can_be_met_and_accepted() {
    let frozen = Frozen::copy_of("v1-open");
    let (world, open) = (&frozen.world, frozen.id("open"));
    for id in frozen.ids.as_object().unwrap().values() {
        world.receipt(&format!("show {id}")).expect(0);
    }
    assert_eq!(world.verify(&frozen.receipts()), ends(0, ALL_HOLD));
    assert_eq!(world.json("log --open")["records"][0]["id"], open);
    world.receipt(&format!("accept {open} --root .")).expect(1).says("summary.md");
    world.write("summary.md", "Spring tides come twice a month.\n");
    world.receipt(&format!("accept {open} --root .")).expect(0).says("attempt 2");
}

#[test]
fn its_bundle_verifies_with_the_public_key_alone() {
    let frozen = Frozen::copy_of("v1-open");
    fs::remove_dir_all(&frozen.world.home).unwrap();
    let ids = frozen.receipts();
    let verify = format!("{ids} --bundle ../bundle.jsonl --key ../signer.pem");
    assert_eq!(frozen.world.verify(&verify), ends(0, ALL_HOLD));
    frozen.world.write("ports.md", "Hull.\n");
    frozen.world.receipt(&format!("verify {verify}")).expect(1).says("ports.md");
}
