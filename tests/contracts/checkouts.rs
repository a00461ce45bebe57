//! Work in a worktree is told from what the checkout began with.

use super::{FIX, project_with_a_bug};
use crate::world::{Ended, World};

const FENCED: &str = "may_change = []\nfrozen = ['lib']\n[[output]]\npath = 'src/a'\n";

fn project() -> World {
    let world = World::with(&[("src/a", "one\n"), ("lib/b", "one\ntwo\n"), ("docs/c", "c\n")]);
    world.commit();
    world
}

fn accept(world: &World, contract: &str) -> Ended {
    world.receipt(&format!("accept {contract} --root ../w"))
}

#[test]
fn what_a_checkout_converts_or_leaves_out_is_not_blamed() {
    let pointer = "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize 6\\n' \
        $(echo large | sha256sum | cut -c-64) > lib/big";
    for (before, within) in [
        ("echo '* text eol=crlf' > .gitattributes", "grep -q $'\\r' lib/b"),
        ("", "git sparse-checkout set src; test ! -e lib"),
        (pointer, "echo large > lib/big"),
    ] {
        let world = project();
        world.sh(&format!("{before}\ngit add -A; git commit -q --allow-empty -m more"));
        let contract = world.dispatch(&format!("{FENCED}append_only = true"));
        world.sh(&format!("git worktree add -q ../w; cd ../w; {within}"));
        accept(&world, &contract)
            .expect(1)
            .says("src/a; it is unchanged")
            .never_says("lib/b as it");
        world.sh("echo two >> ../w/src/a");
        accept(&world, &contract).expect(0).never_says("as committed here");
        world.sh("mkdir -p ../w/lib; echo x > ../w/lib/b");
        accept(&world, &contract).expect(1).says("expected lib/b as it was");
    }
}

#[test]
fn a_worktree_cut_from_another_commit_starts_there() {
    let other = "echo other > src/a; echo other > docs/c; git commit -qam other";
    for (before, after, from) in [
        (other.to_owned(), "", "HEAD~"),
        (format!("git checkout -qb side; {other}; git checkout -q -"), "", "side"),
        (String::new(), other, "HEAD"),
    ] {
        let world = project();
        world.sh(&before);
        let (output, check) = (world.dispatch(FENCED), world.dispatch("[[check]]\nrun = 'true'"));
        world.sh(&format!("{after}\ngit worktree add -q -b work ../w {from}"));
        accept(&world, &output).expect(1).says("src/a; it is unchanged");
        accept(&world, &check).expect(2).says("nothing has changed");
        world.sh("cd ../w; echo work > src/a; git commit -qam work");
        accept(&world, &output).expect(0);
    }
}

#[test]
fn a_worktree_cut_from_the_workers_own_branch_shows_its_work() {
    let world = project();
    let contract = world.dispatch(FENCED);
    world.sh("git checkout -qb work; echo work > src/a; echo x > docs/c; git commit -qam work");
    world.sh("git checkout -q -; git worktree add -q ../w work");
    accept(&world, &contract).expect(1).says("docs/c was changed").never_says("unchanged");
}

#[test]
fn a_frozen_test_that_the_parent_has_not_committed_is_tried_all_the_same() {
    let world = project_with_a_bug();
    world.commit();
    world.write("tests/test_named.sh", "grep -q mean mean.sh\n");
    let contract = world.dispatch(FIX);
    world.sh("git worktree add -q ../w; echo 'echo 2' > ../w/mean.sh");
    accept(&world, &contract).expect(1);
    world.sh("echo 'echo 2 # mean' > ../w/mean.sh");
    accept(&world, &contract).expect(0);
}
