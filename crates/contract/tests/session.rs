//! The start of a session and the change since, and which standing terms an approval makes count.

use std::{
    path::PathBuf,
    process::Command,
    time::{Duration, Instant},
};

use receipt_access::{Change, Workspace, confine};
use receipt_contract::{
    Powers, Review,
    session::Start,
    standing::{self, Standing},
};
use receipt_record::{Decision, Home};
use tempfile::TempDir;

struct Project(TempDir);

impl Project {
    fn new(script: &str) -> Self {
        let project = Self(TempDir::new().unwrap());
        std::fs::create_dir(project.0.path().join("r")).unwrap();
        project.sh(&format!("git init -qb main; {script}"));
        project
    }

    fn sh(&self, script: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.0.path().join("r"));
        for role in ["AUTHOR", "COMMITTER"] {
            shell
                .env(format!("GIT_{role}_NAME"), "t")
                .env(format!("GIT_{role}_EMAIL"), "t@example.com");
        }
        let ended = shell.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap();
        assert!(ended.status.success(), "{ended:?}");
    }

    fn at(&self, folder: &str) -> Workspace {
        let home = Home::new(self.0.path().join("home"));
        Workspace::open(Some(folder.as_ref()), self.0.path(), home).unwrap()
    }

    fn kept(&self) -> PathBuf {
        self.0.path().join("kept")
    }

    /// As a hook gets it back from its file.
    fn start(&self) -> Start {
        let start = Start::note(&self.at("r"), &self.kept()).unwrap().unwrap();
        serde_json::from_str(&serde_json::to_string(&start).unwrap()).unwrap()
    }

    fn changes(&self, start: &Start) -> String {
        let since = start.look(&self.at("r"), &self.kept()).unwrap();
        since.changes.iter().map(Change::to_string).collect::<Vec<_>>().join(", ")
    }

    fn approve(&self, command: &str) {
        let text = format!("check = {{ run = '{command}' }}\n");
        std::fs::write(self.0.path().join("r/receipt.toml"), &text).unwrap();
        standing::approve(&self.at("r"), &Standing::parse(text.as_bytes()).unwrap()).unwrap();
    }

    fn review(&self, folder: &str, run: bool) -> (Decision, String) {
        let ask = Review {
            transcript: None,
            base: None,
            checks: &[],
            fixes: &[],
            prove: false,
            reply: None,
            waiver: None,
            judged: None,
            powers: Powers { run, worker_can_run: true },
            progress: &|_| {},
        };
        let reviewed = receipt_contract::review(&self.at(folder), ask).unwrap();
        (reviewed.decided.decision, reviewed.checks.join(", "))
    }
}

const COMMIT: &str = "git add -A; git commit -qm commit";

#[test]
fn what_was_dirty_at_the_start_is_no_change_until_it_changes_again() {
    let project = Project::new(&format!(
        "for f in a b c d; do echo 1 > $f; done; {COMMIT}; echo 2 > a; rm b; echo 1 > u"
    ));
    let start = project.start();
    assert_eq!(project.changes(&start), "");
    project.sh(&format!("touch a c; {COMMIT}"));
    assert_eq!(project.changes(&start), "");
    project.sh("echo 1 > a; echo 1 > b; chmod +x c; rm d u; echo out > .gitignore; echo 1 > out");
    assert_eq!(
        project.changes(&start),
        ".gitignore (added), a (changed), b (added), c (changed), d (removed), u (removed)"
    );
}

#[test]
fn the_fingerprint_moves_with_any_write_even_before_the_first_commit() {
    let project = Project::new("echo 1 > a; echo '*.log' > .gitignore");
    let start = project.start();
    let settled = |script: &str| {
        project.sh(script);
        let tries = (0..100).map(|_| start.fingerprint(&project.at("r")).unwrap());
        tries.inspect(|_| std::thread::sleep(Duration::from_millis(30))).flatten().next().unwrap()
    };
    let first = settled("true");
    assert_eq!(settled("echo 1 > a.log"), first);
    assert_ne!(settled("echo 2 > a"), first);
    assert_eq!(project.changes(&start), "a (changed)");
}

#[test]
fn a_test_that_was_never_committed_is_put_back_for_the_trial() {
    let project = Project::new(&format!(
        "mkdir tests; echo 'sh tests/test_a.sh' > tests/run.sh; {COMMIT}; echo false > tests/test_a.sh"
    ));
    let (start, workspace) = (project.start(), project.at("r"));
    if !confine::can_be_strict(workspace.root.path()) {
        return eprintln!("skipped: no strict confinement here");
    }
    project.sh("echo true > tests/test_a.sh");
    let since = start.look(&workspace, &project.kept()).unwrap();
    assert!(since.touches_tests());
    let terms = Standing::parse(b"check = { run = 'sh tests/run.sh', kind = 'tests' }").unwrap();
    let tried =
        since.try_checks(&workspace, terms.checks(), Instant::now() + Duration::from_secs(600));
    assert!(
        tried[0].findings.iter().any(|finding| finding.code == "silenced"),
        "{:?}",
        tried[0].findings
    );
}

#[test]
fn approved_terms_count_until_others_are_committed() {
    let project = Project::new(&format!("echo 1 > a; {COMMIT}"));
    project.approve("test -e a");
    assert_eq!(project.review("r", true), (Decision::Undecided, "test -e a".into()));
    project.sh("echo \"check = { run = 'true' }\" > receipt.toml; rm a; git worktree add -q ../w; echo 2 > ../w/a");
    assert_eq!(project.review("r", true), (Decision::Rejected, "test -e a".into()));
    assert_eq!(project.review("w", true), (Decision::Accepted, "test -e a".into()));

    project
        .sh(&format!("echo \"check = {{ run = 'test -e b' }}\" > receipt.toml; {COMMIT}; : > b"));
    assert_eq!(project.review("r", true), (Decision::Accepted, "test -e b".into()));
    project.approve("test -f b");
    assert_eq!(project.review("r", true).1, "test -f b");
    standing::withdraw(&project.at("r")).unwrap();
    assert_eq!(project.review("r", true).1, "test -e b");
}

#[test]
fn without_leave_to_run_only_an_approved_command_is_started() {
    let project = Project::new(&format!(
        "echo \"check = {{ run = 'touch ran' }}\" > receipt.toml; {COMMIT}; : > a"
    ));
    let ran = || project.0.path().join("r/ran").exists();
    assert_eq!((project.review("r", false).0, ran()), (Decision::Undecided, false));
    project.approve("touch ran");
    project.sh("git clone -q . ../c; : > ../c/a");
    assert_eq!(project.review("c", false).0, Decision::Undecided);
    let can = confine::can_be_strict(project.0.path());
    assert_eq!((project.review("r", false).0 == Decision::Accepted, ran()), (can, can));
}

#[test]
fn suggested_terms_hold_the_tests_and_the_checkers_that_are_set_up() {
    let scripts =
        r#"{"scripts": {"test": "node --test", "lint": "eslint --fix .", "typecheck": "tsc"}}"#;
    let project = Project::new(&format!("echo '{scripts}' > package.json"));
    assert_eq!(
        standing::suggest(&project.at("r").root).unwrap().commands(),
        ["npm test", "npm run typecheck"]
    );
    assert!(standing::suggest(&Project::new(": > notes").at("r").root).is_none());
}
