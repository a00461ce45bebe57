//! The root, the one door to its files, and what a walk takes.

use std::{fs::File, io::Write, thread};

use serde_json::json;

use crate::world::{World, ends};

fn paths(world: &World, script: &str) -> Vec<String> {
    let json = world.shell(&format!("{script} --json")).expect(0).json();
    let files = json["files"].as_array().unwrap();
    files.iter().map(|file| file["path"].as_str().unwrap().into()).collect()
}

#[test]
fn paths_are_recorded_from_the_nearest_folder_that_holds_git() {
    let world = World::with(&[("docs/deep/a.txt", "x\n")]);
    let measure = "cd docs; receipt measure deep/../deep/a.txt";
    assert_eq!(paths(&world, measure), ["deep/a.txt"]);
    assert_eq!(paths(&world, &format!("{measure} --root ..")), ["docs/deep/a.txt"]);
    assert_eq!(paths(&world, &format!("export RECEIPT_ROOT=$PWD; {measure}")), ["docs/deep/a.txt"]);
    world.sh("mkdir .git");
    assert_eq!(paths(&world, measure), ["docs/deep/a.txt"]);
    world.sh("echo 'gitdir: elsewhere' > docs/.git");
    assert_eq!(paths(&world, measure), ["deep/a.txt"]);
}

#[test]
fn a_root_reached_through_a_symlink_is_the_same_root() {
    let world = World::with(&[("a.txt", "x\n")]);
    world.sh("ln -s project ../alias");
    assert_eq!(paths(&world, r#"cd ../alias; receipt measure "$PWD/a.txt""#), ["a.txt"]);
}

#[test]
fn nothing_outside_the_root_is_read() {
    let world = World::with(&[("../out/a.txt", "plum\n")]);
    world.sh(r#"ln -s ../out/a.txt up; ln -s "$PWD/../out/a.txt" absolute; ln -s ../out folder"#);
    let absolute = world.outside.join("out/a.txt").display().to_string();
    for path in ["../out/a.txt", &absolute, "up", "absolute", "folder/a.txt", "folder"] {
        for command in ["measure P", "search plum P", "quote P plum"] {
            let command = command.replace('P', path);
            assert_eq!(world.error(&command), ends(2, "outside-root"), "{command}");
        }
    }
    assert_eq!(world.error("measure ."), ends(2, "no-files"));
}

#[test]
fn a_symlink_that_stays_inside_is_read_under_its_own_name() {
    let world = World::with(&[("a.txt", "x\n"), ("b.txt", "y\n")]);
    world.sh(r#"ln -s a.txt near; ln -s "$PWD/a.txt" far"#);
    assert_eq!(paths(&world, "receipt measure near far"), ["far", "near"]);
    let id = world.issue("measure near");
    world.sh("ln -sf b.txt near");
    assert_eq!(world.verify(&id), ends(1, "snapshot-mismatch"));
}

#[test]
fn a_home_inside_the_root_is_never_read() {
    let mut world = World::with(&[("a.txt", "x\n")]);
    world.home = world.root.join("home");
    world.sh("receipt measure a.txt; ln -s home/secret/* link");
    assert_eq!(paths(&world, "receipt measure ."), ["a.txt"]);
    for command in ["measure link", "measure home", "search hmac home/secret", "quote link hmac"] {
        assert_eq!(world.error(command), ends(2, "outside-root"), "{command}");
    }
    for root in ["home", "home/secret"] {
        assert_eq!(world.error(&format!("search hmac --root {root}")), ends(2, "bad-root"));
    }
}

#[test]
fn what_is_no_regular_file_is_refused_without_waiting_and_with_its_own_reason() {
    let world = World::with(&[("a.txt", "x\n")]);
    world.sh("mkfifo fifo; mkdir dir.md; ln -s gone link.md");
    for (path, reason) in [
        ("a.txt fifo", "FIFO"),
        ("dir.md", "no file to measure"),
        ("a.txt link.md", "dangling"),
        ("a.txt absent.md", "does not exist"),
    ] {
        let ended = world.receipt(&format!("measure {path}")).expect(2).says(reason).says("hint: ");
        assert_eq!(ended.stdout, "");
    }
    assert_eq!(world.error("search x fifo"), ends(2, "not-a-file"));
    assert_eq!(world.error("quote fifo x"), ends(2, "not-a-file"));
    assert_eq!(world.verify("fifo").0, 2);
}

#[test]
fn a_file_that_keeps_changing_is_refused() {
    let world = World::new();
    let mut file = File::create(world.root.join("log")).unwrap();
    file.write_all(&vec![0; 32 << 20]).unwrap();
    thread::scope(|scope| {
        // On a busy machine the writer may sleep through a whole read, which is then a true one.
        let refused =
            scope.spawn(|| (0..20).any(|_| world.error("measure log") == ends(2, "file-changing")));
        while !refused.is_finished() {
            file.write_all(b"x").unwrap();
            thread::sleep(std::time::Duration::from_micros(200));
        }
        assert!(refused.join().unwrap());
    });
}

#[test]
fn a_name_typed_in_another_normal_form_finds_its_file() {
    let world = World::with(&[("cafe\u{301}/\u{e9}.txt", "x\n")]);
    let id = world.issue("measure caf\u{e9}/e\u{301}.txt");
    let claim = "caf\u{e9}/\u{e9}.txt:lines=1";
    assert_eq!(world.verify(&format!("{id} --claim {claim}")), ends(0, "verified"));
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_are_kept_apart() {
    let world = World::new();
    world.sh(r"echo a > $'\xe9'; echo b > $'\xe8'");
    let ids = format!("{} {}", world.issue("measure ."), world.issue("search a"));
    assert_eq!(world.verify(&ids), ends(0, "verified verified verified"));
    world.sh(r"echo a > $'\xe8'");
    assert_eq!(world.verify(&ids), ends(1, "snapshot-mismatch verified snapshot-mismatch"));
}

#[test]
fn a_walk_takes_hidden_and_ignored_files_and_says_what_it_passed_over() {
    let world = World::with(&[(".gitignore", "*.log\n"), ("a.log", ""), (".receipt/reply.md", "")]);
    world.sh("git init -q; git commit -q --allow-empty -m base; git worktree add -q nest/w1");
    world.sh("touch nest/w1/b.txt; ln -s a.log link; mkfifo fifo");
    assert_eq!(paths(&world, "receipt measure ."), [".gitignore", "a.log"]);
    world.receipt("measure .").says("1 symlink").says("1 special file").says("1 nested worktree");
}

#[test]
fn a_walk_is_narrowed_only_on_request_and_the_receipt_says_so() {
    let names = ["a.md", "b.log", "docs/c.md", "docs/deep/d.md", "__pycache__/e.pyc"];
    let world = World::with(&names.map(|name| (name, "x\n")));
    let globbed = |globs: &str| paths(&world, &format!("receipt measure . {globs}"));
    assert_eq!(globbed("--glob 'docs/*.md'"), ["docs/c.md"]);
    assert_eq!(globbed("--glob '*.md' --glob '!docs/deep/**'"), ["a.md", "docs/c.md"]);
    // Only the tree's own rules count: no other checkout would have the rest.
    world.sh("git init -q; echo a.md > .git/info/exclude; echo a.md > ../.gitignore");
    world.sh("echo '*.log' > .gitignore; echo deep/ > docs/.gitignore");
    assert_eq!(globbed("--gitignore --glob '!.gitignore'"), ["a.md", "docs/c.md"]);
    let id = world.issue("measure . --gitignore --glob '*.md'");
    let request = json!({ "paths": ["."], "globs": ["*.md"], "gitignore": true });
    assert_eq!(world.statement(&id)["predicate"]["request"], request);
    world.receipt(&format!("verify {id}")).expect(0).says("*.md").says("gitignore");
}

#[test]
fn a_command_does_not_measure_its_own_output() {
    let world = World::with(&[("a.txt", "x\n")]);
    world.sh("receipt measure . --json > out.json");
    let json: serde_json::Value = serde_json::from_str(&world.read("out.json")).unwrap();
    assert_eq!(world.verify(json["id"].as_str().unwrap()), ends(0, "verified"));
}

#[test]
fn an_empty_git_folder_in_a_folder_for_everyone_makes_no_root() {
    let world = World::with(&[("a.md", "one\n")]);
    world.sh("mkdir ../.git; chmod +t ..");
    assert_eq!(world.json("measure a.md")["files"][0]["path"], "a.md");
}
