use std::{fs, io::Write, os::unix::fs::MetadataExt, process::Command};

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

/// Each layout is held to what git itself lists.
#[test]
fn every_layout_of_a_repository_reads_as_git_reads_it() {
    let anew = |how: &str| {
        format!(
            "rm -rf .git; git init -qb main {how} || exit 0
             git add .; git -c user.name=t -c user.email=t@example.com commit -qm 1"
        )
    };
    let layouts = [
        String::new(),
        "git gc -q; git multi-pack-index write".into(),
        "git update-index --index-version 4".into(),
        "git update-index --split-index; echo two > b; git add b".into(),
        "git sparse-checkout set --sparse-index elsewhere".into(),
        "mv .git old; git clone -qn --shared old new; mv new/.git .; git reset -q".into(),
        "echo odd > \"$(printf 'd/caf\\351 -')\" || :; mkdir d.e; : > d.e/f; git add .; git commit -qm 2".into(),
        anew("--object-format=sha256"),
        anew("--ref-format=reftable"),
    ];
    for layout in layouts {
        // A git that lacks the layout leaves no repository.
        let folder = after(&format!(
            "{layout}\ngit -c user.name=t -c user.email=t@example.com tag -am v v1"
        ));
        let Ok(repository) = Repository::open(folder.path()) else {
            // Written past the harness, which would hide it for a test that passes.
            let _ = writeln!(std::io::stderr(), "skipped: this git lacks the layout of `{layout}`");
            continue;
        };
        let said = |command: &str, id_at: usize| {
            let listing = repository.git.output(&Vec::from_iter(command.split(' '))).unwrap();
            let entry = |record: &[u8]| {
                let (head, path) = record.split_at(memchr::memchr(b'\t', record)?);
                let id = str::from_utf8(head).unwrap().split(' ').nth(id_at).unwrap();
                Some((RootPath::from_bytes(&path[1..]), id.parse::<ObjectId>().unwrap()))
            };
            Vec::from_iter(listing.split(|byte| *byte == 0).filter_map(entry))
        };
        let head = repository.git.answer(&["rev-parse", "HEAD"]).unwrap().unwrap();
        for name in ["HEAD", "main", "heads/main", "v1", "v1~0", "@", &head, &head[..7]] {
            assert_eq!(repository.resolve(name).unwrap(), head.parse().ok(), "{layout}: {name}");
        }
        for name in ["", "nowhere", "--all", "^main", "main..main", "HEAD:x", "a b", "../HEAD"] {
            assert_eq!(repository.resolve(name).unwrap(), None, "{layout}: {name}");
        }
        let (tree, index) = (repository.tree(&head.parse().unwrap()), repository.index());
        let tree = Vec::from_iter(tree.unwrap().into_iter().map(|it| (it.path, it.id)));
        let index = Vec::from_iter(index.unwrap().into_iter().map(|it| (it.path, it.id)));
        assert_eq!(tree, said("ls-tree -r -z HEAD", 2), "{layout}");
        assert_eq!(index, said("ls-files --stage -z", 1), "{layout}");
        assert!(tree.len() >= 3, "{layout}");
    }
}

#[test]
fn a_blob_too_large_to_hold_is_streamed_whole() {
    let folder = after("head -c 17000000 /dev/zero > big; git add big");
    let repository = Repository::open(folder.path()).unwrap();
    let (id, mut objects) = (repository.index().unwrap()[0].id, repository.objects().unwrap());
    let read =
        objects.stream(&id, |size, bytes| Ok((size, std::io::copy(bytes, &mut std::io::sink())?)));
    assert_eq!(read.unwrap(), Some((17_000_000, 17_000_000)));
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
