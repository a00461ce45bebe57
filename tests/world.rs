//! A temporary root and home in which to drive the real binary.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_receipt");

pub struct World {
    _folder: TempDir,
    /// Holds the root and the home, and anything that must lie outside both.
    pub outside: PathBuf,
    pub root: PathBuf,
    pub home: PathBuf,
}

/// How one command ended.
#[derive(Debug)]
pub struct Ended {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl World {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let outside = folder.path().canonicalize().unwrap();
        let (root, home) = (outside.join("project"), outside.join("home"));
        fs::create_dir(&root).unwrap();
        Self { _folder: folder, outside, root, home }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let world = Self::new();
        files.iter().for_each(|(path, text)| world.write(path, text));
        world
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// `program`, set to run in the root with this world's home, and the binary first on `PATH`.
    pub fn command(&self, program: &str) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("PATH", path).env("RECEIPT_HOME", &self.home);
        for name in
            ["RECEIPT_ROOT", "RECEIPT_KEY", "RECEIPT_CONTRACT", "RECEIPT_SIGNER", "CLICOLOR_FORCE"]
        {
            command.env_remove(name);
        }
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command.env("GIT_CONFIG_GLOBAL", "/dev/null");
        command
    }

    /// Runs `receipt` with arguments split as a shell would split them.
    pub fn receipt(&self, arguments: &str) -> Ended {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ended {
        finish(self.command(BINARY).args(shlex::split(arguments).unwrap()), input.as_ref())
    }

    pub fn json(&self, arguments: &str) -> Value {
        self.receipt(&format!("--json {arguments}")).json()
    }

    /// The id of the record that the command issues.
    pub fn issue(&self, arguments: &str) -> String {
        let result = self.json(arguments);
        result["id"].as_str().unwrap_or_else(|| panic!("no id from `{arguments}`: {result}")).into()
    }

    /// The exit code of `verify`, and each result's status, joined by spaces.
    pub fn verify(&self, arguments: &str) -> (i32, String) {
        self.receipt(&format!("--json verify {arguments}")).statuses()
    }

    pub fn verify_reply(&self, reply: &str) -> (i32, String) {
        self.pipe("--json verify --reply -", reply).statuses()
    }

    /// The exit code of a command that fails, and its error's code.
    pub fn error(&self, arguments: &str) -> (i32, String) {
        self.receipt(&format!("--json {arguments}")).statuses()
    }

    /// Runs a script as a user whom file modes bind. Says so, and gives nothing, if that cannot be had.
    pub fn unprivileged(&self, script: &str) -> Option<Ended> {
        let wrapper = match self.sh("id -u").trim() {
            "0" => "setpriv --bounding-set=-dac_override,-dac_read_search",
            _ => "env",
        };
        self.wrapped(wrapper, "true", script)
    }

    /// Runs a script after `mounts`, which it alone sees. Says so, and gives nothing, if they fail.
    pub fn mounted(&self, mounts: &str, script: &str) -> Option<Ended> {
        self.wrapped("unshare --map-root-user --mount", mounts, script)
    }

    pub fn wrapped(&self, wrapper: &str, setup: &str, script: &str) -> Option<Ended> {
        let run = |script: &str| {
            self.shell(&format!("{wrapper} bash -c {}", shlex::try_quote(script).unwrap()))
        };
        if run(setup).code != 0 {
            // Written past the harness, which would hide it for a test that passes.
            let _ = writeln!(std::io::stderr(), "skipped: `{wrapper}` cannot run `{setup}` here");
            return None;
        }
        Some(run(&format!("{setup}; {script}")))
    }

    /// Every name under the root and the home, with each file's checksum.
    pub fn contents(&self) -> String {
        self.sh("find .. | sort; find .. -type f -exec cksum {} + | sort")
    }

    pub fn shell(&self, script: &str) -> Ended {
        finish(self.command("bash").args(["-c", script]), b"")
    }

    /// Runs a script that must succeed, and gives its output.
    pub fn sh(&self, script: &str) -> String {
        self.shell(&format!("set -e; {script}")).expect(0).stdout
    }
}

pub fn finish(command: &mut Command, input: &[u8]) -> Ended {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ended {
        code: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Ended {
    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no {words:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(
            !self.stdout.contains(words) && !self.stderr.contains(words),
            "{words:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("no JSON in\n{}{}", self.stdout, self.stderr))
    }

    /// The exit code, and each result's status or else the error's code.
    pub fn statuses(&self) -> (i32, String) {
        let json = self.json();
        let words: Vec<&Value> = match json["results"].as_array() {
            Some(results) => results.iter().map(|result| &result["status"]).collect(),
            None => vec![&json["error"]["code"]],
        };
        (
            self.code,
            words
                .iter()
                .map(|word| word.as_str().unwrap_or("no error"))
                .collect::<Vec<_>>()
                .join(" "),
        )
    }
}

/// What [`World::verify`] gives, for comparing.
pub fn ends(code: i32, statuses: &str) -> (i32, String) {
    (code, statuses.into())
}

/// A file or folder of the project itself.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// `text` as Windows tools save "Unicode": UTF-16, little end first, with a BOM.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
