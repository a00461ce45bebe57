//! Which commit a review goes by, and the repositories in which there is none.

use super::{FIX, project};
use crate::world::{World, ends};

fn base_and_count(world: &World, flags: &str) -> String {
    let reviewed = world.json(&format!("review --check true {flags}"));
    format!("{} {}", reviewed["base"]["name"].as_str().unwrap(), reviewed["changed"])
}

#[test]
fn the_base_is_where_the_branch_left_the_default_one() {
    let world = project();
    let commit =
        |file: &str| world.sh(&format!("echo x > {file}; git add -A; git commit -qm {file}"));
    commit("one");
    world.sh("git checkout -q main");
    commit("theirs");
    assert_eq!(base_and_count(&world, ""), "HEAD 0");
    world.sh("git checkout -q work; echo x > untracked");
    assert_eq!(base_and_count(&world, ""), "main 2");
    assert_eq!(base_and_count(&world, "--base HEAD"), "HEAD 1");
    world.sh("git checkout -q --detach");
    assert_eq!(base_and_count(&world, ""), "main 2");

    world.sh("git checkout -q main; git clone -q . ../c; cd ../c; echo x > mine; git add -A; git commit -qm mine");
    assert_eq!(base_and_count(&world, "--root ../c"), "origin/main 1");
    world.sh("cd ../c; git checkout -qb topic; echo x > more");
    assert_eq!(base_and_count(&world, "--root ../c"), "main 1");
}

#[test]
fn where_there_is_no_base_the_error_says_what_to_do() {
    let world = World::with(&[("a", "a\n")]);
    assert_eq!(world.error("review"), ends(2, "no-repository"));
    world.sh("git init -q");
    for flags in ["", "--base main"] {
        assert_eq!(world.error(&format!("review {flags}")), ends(2, "no-commit"));
    }
    world
        .shell("PATH=$(dirname $(command -v receipt)) receipt review")
        .expect(2)
        .says("install git");

    let world = project();
    world.receipt("review --base mian").expect(2).says("did you mean main?");
    assert_eq!(world.error("review --base=--output=x"), ends(2, "bad-base"));
    world.sh(&format!("{FIX}; git commit -qam fix; git clone -q --depth 1 file://$PWD ../c"));
    world.receipt("review --root ../c --base main").expect(2).says("--unshallow");
    world.receipt("review --root ../c --check true").expect(2).says("--unshallow");
    world.sh("cd ../c; git fetch -q --depth 1 origin main:main");
    world
        .receipt("review --root ../c --base main")
        .expect(2)
        .says("no history with main")
        .says("--unshallow");

    world.sh(
        "git checkout -q main; echo other > cart.py; git commit -qam other; git checkout -q work",
    );
    for start in ["merge", "cherry-pick"] {
        world.shell(&format!("git {start} main")).expect(1);
        assert_eq!(world.error("review"), ends(2, "merge-in-progress"));
        world.sh(&format!("git {start} --abort"));
    }
    assert!(world.json("log")["records"].as_array().unwrap().len() <= 2);
}

#[test]
fn a_change_within_a_submodule_is_part_of_the_change() {
    let world = project();
    world.sh("git clone -q . ../lib; git checkout -q main");
    world.sh(
        "git -c protocol.file.allow=always submodule -q add $PWD/../lib lib; git commit -qm lib",
    );
    assert_eq!(base_and_count(&world, ""), "HEAD 0");
    world.sh(&format!("cd lib; {FIX}; git commit -qam fix"));
    assert_eq!(base_and_count(&world, ""), "HEAD 1");
    world.sh(&format!(
        "git update-index --cacheinfo 160000,{},lib; git commit -qm lost",
        "1".repeat(40)
    ));
    world.receipt("review --check true").expect(2).says("the submodule lib lacks the commit");
}

#[test]
fn a_file_that_decides_the_checks_and_that_git_has_lost_is_an_error() {
    for (file, more) in [("test_cart.py", &[][..]), ("receipt.toml", &[("receipt.toml", "\n")])] {
        let world = super::project_with(more);
        world.sh(&format!(
            "{FIX}; rm -f .git/objects/$(git rev-parse main:{file} | sed 's|..|&/|')"
        ));
        world.receipt("review").expect(2).says(&format!("lacks the base's version of {file}"));
    }
}
