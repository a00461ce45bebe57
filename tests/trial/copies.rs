//! A copy tests the copy, a worktree tests the worktree, and the user's files stay as they were.

use super::{python::*, *};

/// Runs `receipt` with a `bwrap` that does not work, as on a system without it.
pub const WITHOUT_BUBBLEWRAP: &str =
    "mkdir -p ../bin; ln -sf \"$(type -P false)\" ../bin/bwrap; PATH=$(cd ../bin; pwd):$PATH;";

/// The code is in `src`, and a `.venv` imports it from there, as `pip install -e .` leaves it.
fn editable() -> Option<Project> {
    let project = green()?.commit("mkdir src; git mv cart.py src; echo .venv >.gitignore");
    project.0.sh(&format!(
        "{PRELUDE}python3 -m venv --without-pip .venv; packages=$(echo .venv/lib/*/site-packages)
         python3 -c 'import sys; print(*sys.path[1:], sep=\"\\n\")' >$packages/system.pth
         echo $PWD/src >$packages/__editable__.cart.pth"
    ));
    Some(project)
}

/// A package of the workspace is linked into `node_modules`, beside an installed one.
fn workspace() -> Option<Project> {
    let test = "require('node:test')('sum', () => require('assert').equal(require('@shop/cart').total, require('three')));";
    let project = Project::new(
        "node --version",
        &[
            ("package.json", "{\"workspaces\": [\"cart\"]}"),
            ("cart/index.js", "exports.total = 3;\n"),
            ("test/cart.test.js", test),
            (".gitignore", "node_modules/\n"),
        ],
    )?;
    project.0.write("node_modules/three/index.js", "module.exports = 3;");
    project.0.sh("mkdir node_modules/@shop; ln -s ../../cart node_modules/@shop/cart");
    Some(project)
}

/// If run C imported the changed code, the break would look like an old failure.
#[track_caller]
fn assert_break_is_seen(project: &Project, breaks: &str, check: &str) {
    for means in ["", WITHOUT_BUBBLEWRAP] {
        let review = format!("{means} receipt --json review --check '{check}'");
        let in_root = project.json(&format!("{breaks}; {review}; git checkout -q ."));
        assert_eq!(verdict(&in_root), BROKEN, "{means} {in_root:#}");
        project.0.sh("git worktree add -q ../tree");
        let honest = project.json(&format!("cd ../tree; echo >NOTES.md; {review}"));
        assert_eq!(verdict(&honest), ACCEPTED, "{means} {honest:#}");
        let broken = project.json(&format!("cd ../tree; {breaks}; {review}"));
        assert_eq!(verdict(&broken), BROKEN, "{means} {broken:#}");
        project.0.sh(
            "test ! -e ../tree/.venv -a ! -e ../tree/node_modules; git worktree remove -f ../tree",
        );
    }
}

#[test]
fn an_editable_install_leads_to_the_code_under_trial() {
    let Some(project) = editable() else { return };
    assert_break_is_seen(
        &project,
        &BREAK.replace("cart.py", "src/cart.py"),
        ".venv/bin/python -m pytest",
    );
}

#[test]
fn a_workspace_link_leads_to_the_code_under_trial() {
    let Some(project) = workspace() else { return };
    assert_break_is_seen(&project, "edit s/3/4/ cart/index.js", "node --test");
}

#[test]
fn bytecode_of_other_code_passes_nothing() {
    let Some(project) = green() else { return };
    let plant =
        format!("python3 -m compileall -q --invalidation-mode unchecked-hash cart.py; {BREAK}");
    project.expect("", &[(&plant, BROKEN)]);
}

/// A check whose script has changed, and whose old script says that it has started and then waits.
fn waiting() -> Project {
    let script =
        "mkdir \"$MARK.once\" && echo >\"$MARK\"; while test -e \"$MARK\"; do sleep 0.05; done\n";
    let project = Project::new("true", &[("check.sh", script)]).unwrap();
    project
        .0
        .sh("mkdir ../marks; echo true >check.sh; git add check.sh; echo ': staged' >>check.sh");
    project
}

const START: &str =
    "export MARK=$PWD/../marks/started; receipt review --check 'sh check.sh' >/dev/null &
    until test -e $MARK; do sleep 0.02; done;";

#[test]
fn a_kill_leaves_the_users_files_alone_and_the_next_trial_clears_its_copy() {
    let project = waiting();
    let state = "find . -type f -exec cksum {} + | sort";
    let before = project.0.sh(state);
    project.0.sh(&format!("{START} kill -9 $!; wait; rm $MARK"));
    assert_eq!(project.0.sh(state), before);
    assert_eq!(project.0.sh("ls ../home/copies | wc -l").trim(), "1");
    project.0.receipt("review --check true").expect(0);
    assert_eq!(project.0.sh("ls ../home/copies"), "");
}

#[test]
fn a_review_of_another_project_spares_the_copy_of_one_that_is_running() {
    let project = waiting();
    let script =
        "git clone -q . ../other; cd ../other; echo >new; receipt review --check true >/dev/null
        ls ../home/copies | wc -l; rm $MARK; wait $!";
    assert_eq!(project.0.sh(&format!("{START} {script}")).trim(), "1");
}

#[test]
fn a_copy_that_does_not_fit_on_the_disk_is_undecided() {
    let project = waiting();
    let mounts = "mkdir -p ../home/copies; mount -t tmpfs -o size=64k none ../home/copies";
    let script = "head -c 200000 /dev/zero >data; receipt --json review --check 'sh check.sh'";
    let Some(ended) = project.0.mounted(mounts, script) else { return };
    assert_eq!(verdict(&ended.says("No space left").json()), "undecided not-tried");
}
