//! The crates, held to the order that the architecture page gives them.

use std::{collections::BTreeSet, fs};

use crate::world::project;

fn imports(name: &str) -> BTreeSet<String> {
    let manifest = fs::read_to_string(project(&format!("crates/{name}/Cargo.toml"))).unwrap();
    let ours = manifest.lines().filter_map(|line| line.strip_prefix("receipt-")?.split('.').next());
    ours.map(String::from).collect()
}

#[test]
fn a_crate_imports_only_those_that_are_listed_above_it() {
    let page = fs::read_to_string(project("docs/development.md")).unwrap();
    let rows = page.lines().take_while(|line| !line.starts_with("## "));
    let mut above = BTreeSet::new();
    for name in rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next()) {
        assert!(imports(name).is_subset(&above), "{name} imports {:?}", imports(name));
        above.insert(name.to_owned());
    }
    assert_eq!(above.len(), fs::read_dir(project("crates")).unwrap().count());
}

#[test]
fn the_verifier_shares_no_counter_with_the_issuer() {
    let mut reached = vec!["verify".to_owned()];
    while let Some(name) = reached.pop() {
        assert!(name != "count" && name != "issue", "verify reaches {name}");
        reached.extend(imports(&name));
    }
}
