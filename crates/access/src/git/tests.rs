use std::{fs, os::unix::fs::MetadataExt, process::Command};

use receipt_base::RootPath;
use tempfile::TempDir;

use super::*;

fn after(script: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let start = "git init -qb main; git config user.name t; git config user.email t@example.com
        mkdir d; echo one > d/a; echo run > x; chmod +x x; ln -s x l; git add .; git commit -qm 1";
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("{start}\n{script}")]).env("GIT_CONFIG_GLOBAL", "/dev/null");
    assert!(shell.current_dir(&folder).status().unwrap().success());
    folder
}

#[test]
fn a_commit_and_the_index_list_the_same_files_from_the_folder_given() {
    let folder = after("git update-index --skip-worktree x");
    let repository = Repository::open(folder.path()).unwrap();
    let head = repository.head().unwrap();
    let (tree, index) = (repository.tree(&head).unwrap(), repository.index().unwrap());
    let listed: Vec<_> = tree.iter().map(|entry| (entry.path.as_str(), entry.mode)).collect();
    assert_eq!(listed, [("d/a", Mode::File), ("l", Mode::Link), ("x", Mode::Executable)]);
    assert_eq!(tree[0].id.to_string(), "5626abf0f72e58d7a153368ba57db4c673c0e171");
    let file = fs::metadata(folder.path().join("d/a")).unwrap();
    assert_eq!((index[0].id, index[0].size, index[0].inode), (tree[0].id, 4, file.ino() as u32));
    assert_eq!(index[0].modified.0, file.mtime() as u32);
    assert_eq!(Vec::from_iter(index.iter().map(|one| one.skip_worktree)), [false, false, true]);

    let below = Repository::open(&folder.path().join("d")).unwrap();
    assert_eq!(below.tree(&head).unwrap()[0].path.as_str(), "a");
    let mut objects = below.objects().unwrap();
    let mut read = |path, limit| objects.file(&head, &RootPath::recorded(path), limit).unwrap();
    assert_eq!(
        [read("a", 3), read("no such", 9), read("a", 4)],
        [None, None, Some("one\n".into())]
    );
}

#[test]
fn branches_know_their_upstream_and_the_default() {
    let folder = after(
        "git branch -m stable; git clone -q . clone; cd clone; git checkout -qb work
         git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m 2",
    );
    let repository = Repository::open(&folder.path().join("clone")).unwrap();
    let branches = repository.branches().unwrap();
    let (work, (Some(local), Some(remote))) = (branches.current().unwrap(), branches.default())
    else {
        panic!("no default branch")
    };
    assert_eq!([&work.name, &local.name, &remote.name], ["work", "stable", "origin/stable"]);
    assert_eq!(branches.upstream(local).unwrap().name, "origin/stable");
    assert_eq!(repository.merge_base(&work.tip, &[remote.tip]).unwrap(), Some(local.tip));
    assert_eq!(repository.commits(&work.tip, &[remote.tip]).unwrap(), [work.tip]);
    assert!(!repository.is_ancestor(&work.tip, &local.tip).unwrap());
    assert_eq!(repository.resolve(&work.tip.short()).unwrap(), Some(work.tip));
    assert_eq!(repository.resolve("4be91d7").unwrap(), None);
    assert_eq!(repository.resolve("@{u}").unwrap(), None);
}

#[test]
fn what_the_repository_configures_is_neither_run_nor_believed() {
    let folder = after(
        "git replace HEAD:d/a $(echo bent | git hash-object -w --stdin)
         echo '* filter=f' > .gitattributes; touch d/a
         for key in core.fsmonitor core.pager filter.f.clean filter.f.smudge; do
             git config $key 'touch ran; cat'
         done",
    );
    let repository = Repository::open(folder.path()).unwrap();
    let id = repository.index().unwrap()[0].id;
    assert_eq!(repository.objects().unwrap().blob(&id, 9).unwrap().unwrap(), b"one\n");
    assert!(!folder.path().join("ran").exists());
}
