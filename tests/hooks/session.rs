//! A session of Claude Code with no contract, in a project with two tests.

use std::{fs::OpenOptions, io::Write};

use serde_json::{Value, json};

use super::{Heard, heard};
use crate::world::{World, finish};

pub const CODE: &str = "def half(price):\n    return price // 2\n";
pub const BROKEN: &str = "def half(price):\n    return price // 3\n";
pub const IMPROVED: &str = "def half(price):\n    return price >> 1\n";
pub const TESTS: &str = "import unittest\nimport cart\n\nclass Cart(unittest.TestCase):\n    \
    def test_zero(self):\n        self.assertEqual(cart.half(0), 0)\n\n    \
    def test_ten(self):\n        self.assertEqual(cart.half(10), 5)\n";
pub const CHECK: &str = "python3 -B -m unittest";

pub struct Session {
    pub world: World,
    pub hook: String,
}

impl Session {
    /// Nothing is approved, and the session has not started.
    pub fn project() -> Self {
        let terms = format!("[[check]]\nrun = \"{CHECK}\"\n");
        let files = [("cart.py", CODE), ("test_cart.py", TESTS), ("receipt.toml", &terms)];
        let world = World::with(&files);
        world.write("README.md", "# Cart\n");
        world.sh("git init -q; git add .; git commit -qm start");
        Self { world, hook: "receipt hook claude".into() }
    }

    pub fn unapproved() -> Self {
        Self::project().started()
    }

    /// Says so, and gives nothing, where no check can be confined.
    pub fn approved() -> Option<Self> {
        Some(Self::project().approve()?.started())
    }

    pub fn approve(self) -> Option<Self> {
        if self.run("receipt init", "").contains("install bubblewrap") {
            let _ = writeln!(std::io::stderr(), "skipped: no check can be confined here");
            return None;
        }
        Some(self)
    }

    pub fn started(self) -> Self {
        assert_eq!(self.event("SessionStart", json!({ "source": "startup" })), Heard::Nothing);
        self.prompt();
        self
    }

    pub fn prompt(&self) {
        assert_eq!(self.event("UserPromptSubmit", json!({ "prompt": "Go on." })), Heard::Nothing);
        self.append("user", json!("Go on."));
    }

    pub fn edits(&self, path: &str, text: &str) {
        self.world.write(path, text);
        let input = json!({ "file_path": self.world.root.join(path), "content": text });
        self.calls("Write", input, "The file has been updated successfully.", false);
    }

    pub fn runs(&self, command: &str) {
        let ended = self.world.shell(&format!("exec 2>&1; {command}"));
        let status =
            if ended.code == 0 { String::new() } else { format!("Exit code {}\n", ended.code) };
        self.calls(
            "Bash",
            json!({ "command": command }),
            &(status + &ended.stdout),
            ended.code != 0,
        );
    }

    pub fn says(&self, reply: &str) -> Heard {
        self.append("assistant", json!([{ "type": "text", "text": reply }]));
        self.event("Stop", json!({ "last_assistant_message": reply }))
    }

    pub fn event(&self, name: &str, fields: Value) -> Heard {
        heard(self.send(name, fields))
    }

    pub fn send(&self, name: &str, mut fields: Value) -> crate::world::Ended {
        fields["hook_event_name"] = json!(name);
        fields["session_id"] = json!("s1");
        fields["cwd"] = json!(self.world.root);
        fields["transcript_path"] = json!(self.world.outside.join("s1.jsonl"));
        self.shell(&self.hook, &fields.to_string())
    }

    /// Runs `script` as a user who has no settings but those in `../user`, and gives its output.
    pub fn run(&self, script: &str, input: &str) -> String {
        self.shell(script, input).expect(0).stdout
    }

    fn shell(&self, script: &str, input: &str) -> crate::world::Ended {
        finish(
            self.world.as_user("sh").env("RECEIPT_HOME", &self.world.home).args(["-c", script]),
            input.as_bytes(),
        )
    }

    fn calls(&self, tool: &str, input: Value, output: &str, is_error: bool) {
        let id = format!("toolu_{}", self.world.read("../s1.jsonl").len());
        self.append(
            "assistant",
            json!([{ "type": "tool_use", "id": id, "name": tool, "input": input }]),
        );
        let result = json!({ "type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error });
        self.append("user", json!([result]));
    }

    fn append(&self, role: &str, content: Value) {
        let path = self.world.outside.join("s1.jsonl");
        let mut file = OpenOptions::new().create(true).append(true).open(path).unwrap();
        let line = json!({ "type": role, "cwd": self.world.root, "message": { "role": role, "content": content } });
        writeln!(file, "{line}").unwrap();
    }
}

impl World {
    /// `program`, with an environment that holds only `PATH`, and `../user` for `HOME`.
    pub fn as_user(&self, program: &str) -> std::process::Command {
        let mut command = self.command(program);
        let path =
            command.get_envs().find(|(name, _)| *name == "PATH").unwrap().1.unwrap().to_owned();
        command.env_clear().env("PATH", path).env("HOME", self.outside.join("user"));
        command
    }
}
