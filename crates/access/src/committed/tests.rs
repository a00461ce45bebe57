use std::process::Command;

use receipt_record::Home;
use tempfile::TempDir;

use super::*;

const START: &str = "git init -q r; cd r; mkdir a b; seq 3 > a/one; seq 4 > b/two; seq 5 > run; \
    chmod +x run; ln -s run link; echo '*.log' > .gitignore; echo x > kept.log; git add -Af .; \
    git commit -qm start";

/// The changes since `HEAD` in the folder `r`, which must be the same whatever is trusted.
fn changes_after(script: &str) -> String {
    let folder = TempDir::new().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("{START}; {script}")]).current_dir(&folder);
    for role in ["AUTHOR", "COMMITTER"] {
        shell
            .env(format!("GIT_{role}_NAME"), "t")
            .env(format!("GIT_{role}_EMAIL"), "t@example.com");
    }
    let ended = shell.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap();
    assert!(ended.status.success(), "{ended:?}");
    let home = Home::new(folder.path().join("home"));
    let root = Root::open("r".as_ref(), folder.path(), &home).unwrap();
    let head = Repository::open(root.path()).unwrap().head().unwrap();
    let changes = changes_since(&root, &head).unwrap();

    let committed = Committed::read(&root, Some(&head)).unwrap();
    let mut tree = Watch::now(&root).walk(&root, &Globs::default()).unwrap();
    tree.add_tracked(&root, committed.tracked());
    let plain = committed.compare(&root, &tree.entries, Trust::Nothing).unwrap();
    assert_eq!(plain.changes, changes);
    let repository = Repository::open(root.path()).unwrap();
    let ((), ahead) = ReadAhead::during(&root, &repository, || Ok::<_, ()>(())).unwrap();
    let early = committed.compare_after(&root, &tree.entries, Trust::Nothing, &ahead).unwrap();
    assert_eq!((early.changes, early.read.digest()), (plain.changes, plain.read.digest()));
    changes.iter().map(Change::to_string).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_changes_are_those_that_git_would_commit() {
    for (script, expected) in [
        ("touch a/one; echo x > new.log", ""),
        ("seq 2 4 > a/one; rm b/two; : > c", "a/one (changed), b/two (removed), c (added)"),
        ("chmod -x run; ln -sf a link", "link (changed), run (changed)"),
        ("git config core.fileMode false; chmod -x run", ""),
        (
            "echo y > kept.log; : > new.log; git add -f new.log",
            "kept.log (changed), new.log (added)",
        ),
        ("echo notes >> .git/info/exclude; : > notes", ""),
        ("mkdir -p env/lib; : > env/pyvenv.cfg; : > env/lib/a.py", ""),
        (": > a/pyvenv.cfg; mkdir a/c; : > a/c/new.py", "a/c/new.py (added), a/pyvenv.cfg (added)"),
        (
            "git worktree add -q w; git worktree add -q --no-checkout p; : > p/__init__.py",
            "p/__init__.py (added)",
        ),
        ("printf '1\\r\\n2\\r\\n3\\r\\n' > a/one", "a/one (changed)"),
        ("git update-index --assume-unchanged a/one; echo x > a/one", "a/one (changed)"),
    ] {
        assert_eq!(changes_after(script), expected, "{script}");
    }
}

#[test]
fn what_a_checkout_converts_or_leaves_out_is_no_change() {
    let pointer = pointer_to(Digest::of(b"large\n"), 6);
    for script in [
        "echo '* text eol=crlf' > .git/info/attributes; rm a/one; git checkout -q a; grep -q \"$(printf '\\r')\" a/one",
        "git sparse-checkout set a; test ! -e b",
        &format!("printf '{pointer}' > big; git add big; git commit -qm big; echo large > big"),
    ] {
        assert_eq!(changes_after(script), "", "{script}");
    }
}

#[test]
fn a_submodule_is_compared_with_its_own_commit_under_its_own_rules() {
    let add = "git clone -q . ../s; git -c protocol.file.allow=always submodule -q add \"$PWD/../s\" s; \
        echo two >> .gitignore; echo three >> .gitignore; git commit -qam s";
    assert_eq!(changes_after(add), "");
    assert_eq!(changes_after(&format!("{add}; git submodule -q deinit s")), "");
    assert_eq!(
        changes_after(&format!("{add}; echo x > s/b/two; : > s/three; : > s/new.log")),
        "s/b/two (changed), s/three (added)"
    );
}

#[test]
fn a_file_that_is_as_the_commits_own_filter_left_it_is_no_change() {
    let filter = "git config filter.f.smudge 'tr 1 x'; git config filter.f.clean 'tr x 1'";
    let filtered = format!(
        "{filter}; echo 'one filter=f' > a/.gitattributes; git add a; git commit -qm f; \
        rm a/one; git checkout -q a; grep -q x a/one"
    );
    assert_eq!(changes_after(&filtered), "");
    assert_eq!(changes_after(&format!("{filtered}; echo 4 >> a/one")), "a/one (changed)");
}
