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
        let (world, source) = (World::new(), project("spec/frozen/v1/."));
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
