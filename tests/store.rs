//! The home under many writers, killed writers, a full disk and a sandbox.

use std::{fs, os::unix::net::UnixListener, process::Stdio, thread, time::Duration};

use crate::world::{BINARY, World, ends};

fn world() -> World {
    World::with(&[("a.txt", "red\n")])
}

fn printed_ids(output: &str) -> Vec<String> {
    output.lines().filter_map(|line| line.strip_prefix("receipt ")).map(String::from).collect()
}

fn stored_ids(world: &World) -> Vec<String> {
    let names = fs::read_dir(world.home.join("records")).unwrap();
    let names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter_map(|name| name.strip_suffix(".json").map(String::from)).collect()
}

#[track_caller]
fn all_verify(world: &World, ids: &[String]) {
    let ended = world.receipt(&format!("--json verify {}", ids.join(" "))).expect(0);
    assert_eq!(ended.json()["checked"]["signatures"], ids.len());
}

#[test]
fn processes_racing_on_an_empty_home_end_with_one_key_and_every_receipt() {
    let world = world();
    // Each waits for the end of one pipe, so that all start together.
    let (gate, release) = std::io::pipe().unwrap();
    let start = |_| {
        let mut command = world.command("sh");
        command.args(["-c", "read -r _; exec receipt measure a.txt >> ../printed"]);
        command.stdin(gate.try_clone().unwrap()).spawn().unwrap()
    };
    let children: Vec<_> = (0..256).map(start).collect();
    drop(release);
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));

    let ids = printed_ids(&world.read("../printed"));
    assert_eq!((ids.len(), stored_ids(&world).len()), (256, 256));
    assert_eq!(fs::read_dir(world.home.join("secret")).unwrap().count(), 1);
    all_verify(&world, &ids);
}

#[test]
fn a_kill_at_any_moment_loses_no_printed_id_and_leaves_no_half_record() {
    let world = world();
    let mut printed = Vec::new();
    for step in 0..60 {
        let mut command = world.command(BINARY);
        let mut child = command.args(["search", "red"]).stdout(Stdio::piped()).spawn().unwrap();
        thread::sleep(Duration::from_micros(step * 300));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap().stdout;
        printed.extend(printed_ids(&String::from_utf8(output).unwrap()));
    }
    printed.push(world.issue("search red"));
    all_verify(&world, &printed);
    all_verify(&world, &stored_ids(&world));
}

#[test]
fn a_death_in_the_middle_of_a_write_leaves_no_half_key_or_record() {
    let world = world();
    // The limit, in KiB, kills the writer: first in its key, then in its record.
    for limit in [0, 1] {
        let ended = world.shell(&format!("ulimit -c 0 -f {limit}; receipt measure a.txt"));
        assert!(ended.code != 0 && printed_ids(&ended.stdout).is_empty(), "{ended:?}");
    }
    let id = world.issue("measure a.txt");
    assert_eq!(stored_ids(&world), [id]);
    all_verify(&world, &stored_ids(&world));
}

#[test]
fn a_full_disk_loses_no_printed_id_and_leaves_no_half_record() {
    let world = world();
    (0..40).for_each(|name| world.write(&format!("{name}.txt"), "x\n"));
    let mount = r#"mkdir -p "$RECEIPT_HOME"; mount -t tmpfs -o size=64k none "$RECEIPT_HOME""#;
    let script = r#"for _ in {1..20}; do receipt measure . || break; done
        cp -R "$RECEIPT_HOME" ../kept"#;
    let Some(ended) = world.mounted(mount, script) else { return };
    let ended = ended.says("error: cannot write").says("free some space");
    world.sh(r#"rmdir "$RECEIPT_HOME"; mv ../kept "$RECEIPT_HOME""#);
    let printed = printed_ids(&ended.stdout);
    assert_eq!(fs::read_dir(world.home.join("records")).unwrap().count(), printed.len());
    all_verify(&world, &printed);
}

#[test]
fn a_read_only_home_refuses_to_issue_and_still_verifies() {
    let world = world();
    let id = world.issue("measure a.txt");
    let read_only = |script: &str| {
        let open = r#"trap 'chmod -R u+w "$RECEIPT_HOME"' EXIT"#;
        world.unprivileged(&format!(r#"chmod -R a-w "$RECEIPT_HOME"; {open}; receipt {script}"#))
    };
    for command in ["measure a.txt", "search red", "quote a.txt red", "run touch ran", "key new"] {
        let Some(ended) = read_only(command) else { return };
        let ended = ended.expect(2).says(world.home.to_str().unwrap()).says("receipt mcp");
        assert_eq!(ended.stdout, "");
    }
    assert!(!world.root.join("ran").exists());
    for command in [&format!("verify {id}"), "measure a.txt -o r.json", "verify r.json"] {
        read_only(command).unwrap().expect(0);
    }
}

#[test]
fn an_empty_home_on_a_read_only_mount_names_the_mcp_server() {
    let mount = r#"mkdir -p "$RECEIPT_HOME"; mount -t tmpfs -o ro none "$RECEIPT_HOME""#;
    let Some(ended) = world().mounted(mount, "receipt measure a.txt") else { return };
    ended.expect(2).says("cannot write").says("receipt mcp");
}

#[test]
fn verbs_that_only_read_write_nothing() {
    let world = world();
    let ids = ["measure .", "search red", "quote a.txt red"].map(|command| world.issue(command));
    let before = world.contents();
    for id in ids {
        world.sh(&format!("receipt verify {id}; receipt show {id}"));
    }
    world.sh("receipt key list; receipt metrics; receipt key list --home ../none");
    assert_eq!(world.contents(), before);
}

#[test]
fn a_receipt_written_to_a_file_is_not_stored() {
    let world = world();
    for command in ["measure .", "search red", "quote a.txt red", "run true"] {
        let (verb, rest) = command.split_once(' ').unwrap();
        let ended = world.receipt(&format!("{verb} -o r.json {rest}")).expect(0);
        assert_eq!(printed_ids(&ended.stdout), ["r.json"]);
        let claim = if verb == "run" { "--claim command=true" } else { "" };
        assert_eq!(world.verify(&format!("r.json {claim}")).0, 0, "{command}");
    }
    assert!(!world.home.join("records").exists());
}

#[test]
fn a_manifest_is_stored_once_and_needed_only_to_name_changes() {
    let world = world();
    let [search, run] = ["search red", "run true"].map(|command| world.issue(command));
    assert_eq!(fs::read_dir(world.home.join("manifests")).unwrap().count(), 1);
    let run = format!("{run} --claim command=true");
    world.sh(r#"rm "$RECEIPT_HOME"/manifests/*"#);
    assert_eq!(world.verify(&format!("{search} {run}")), ends(0, "verified attested"));
    world.write("b.txt", "red\n");
    assert_eq!(world.verify(&search), ends(1, "snapshot-mismatch"));
    assert_eq!(world.verify(&run), ends(1, "snapshot-mismatch"));
}

#[test]
fn a_manifest_that_was_edited_excuses_nothing() {
    let world = world();
    let id = world.issue("run true");
    world.sh(r#"mv "$RECEIPT_HOME"/manifests ../then"#);
    world.write("a.txt", "tan\n");
    world.issue("run true");
    world.sh(r#"cd "$RECEIPT_HOME"/manifests; cp ./* "$(ls ../../then)""#);
    assert_eq!(world.verify(&format!("{id} --claim command=true")), ends(1, "snapshot-mismatch"));
}

#[test]
fn prune_sweeps_unwanted_manifests_and_never_a_record_that_stays() {
    let world = world();
    let kept = world.issue("search red");
    world.write(&format!("../home/manifests/{}", "0".repeat(64)), "");
    world.sh(r#"touch -t 200101010000 "$RECEIPT_HOME"/{records,manifests}/*"#);
    assert_eq!(world.json("prune --older-than 30d")["manifests_removed"], 1);
    assert_eq!(fs::read_dir(world.home.join("manifests")).unwrap().count(), 1);
    all_verify(&world, &[kept]);
}

#[test]
fn a_contract_that_cannot_be_indexed_is_not_issued() {
    let world = world();
    world.write("../home/contracts", "");
    assert_eq!(world.error("dispatch --task t --check true"), ends(2, "cannot-write"));
}

#[test]
fn no_decision_is_recorded_while_an_earlier_acceptance_cannot_be_taken_back() {
    let world = world();
    let contract = world.issue("dispatch --task t --check true");
    fs::create_dir_all(world.home.join("accepted").join(&contract)).unwrap();
    assert_eq!(world.error(&format!("accept {contract}")), ends(2, "cannot-write"));
}

#[test]
fn a_record_whose_folder_cannot_be_synced_gets_no_id() {
    let world = world();
    world.issue("measure a.txt");
    let script = "chmod 300 ../home/records; trap 'chmod 700 ../home/records' EXIT
        receipt measure a.txt";
    let Some(ended) = world.unprivileged(script) else { return };
    assert_eq!(ended.expect(2).says("cannot write").stdout, "");
}

#[test]
fn a_manifest_that_was_cut_short_is_stored_again() {
    let world = world();
    world.issue("search red");
    let whole = world.sh("cat ../home/manifests/*; for m in ../home/manifests/*; do : > $m; done");
    world.issue("search red");
    assert_eq!(world.sh("cat ../home/manifests/*"), whole);
}

#[test]
fn a_pruned_contract_leaves_no_index_and_no_note() {
    let world = world();
    let contract = world.issue("dispatch --task t --check true");
    world.write("work", "done\n");
    world.receipt(&format!("accept {contract}")).expect(0);
    world.receipt("prune --older-than 0s").expect(0);
    assert_eq!(world.sh("cd ../home; find contracts accepted -mindepth 1"), "");
}

#[test]
fn a_key_alone_or_records_alone_make_a_store_in_which_an_id_can_be_invented() {
    for script in ["receipt key new", "receipt key new -o k; receipt measure a.txt --key k"] {
        let world = world();
        world.sh(script);
        assert_eq!(world.verify("r-0123456789abcdef0123"), ends(1, "unknown-receipt"), "{script}");
    }
}

#[test]
fn an_output_file_is_replaced_whole_and_a_socket_is_never_replaced() {
    let world = world();
    world.sh("touch ../r.json; ln ../r.json ../link");
    world.sh("receipt measure a.txt -o ../r.json; receipt measure a.txt -o ../new/r.json");
    assert_eq!(world.read("../link"), "");
    let _socket = UnixListener::bind(world.outside.join("socket")).unwrap();
    assert_eq!(world.error("measure a.txt -o ../socket"), ends(2, "cannot-write"));
}
