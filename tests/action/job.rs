//! As much of GitHub's runner as `action.yml` needs: its own steps, run on a made-up event.

use std::{collections::HashMap, fs, io::Write, path::PathBuf, process::Command};

use regex::{Captures, Regex};
use serde_json::{Value, json};

use crate::world::{BINARY, World, finish, project};

/// In each secret that the job holds.
pub const SECRET: &str = "made-up-secret";

/// A job sees only its own processes, and no network.
const APART: [&str; 7] =
    ["--user", "--map-current-user", "--pid", "--fork", "--mount-proc", "--net", "--"];

#[derive(Default)]
pub struct Job {
    pub passed: bool,
    pub log: String,
    pub summary: String,
    pub outputs: HashMap<String, String>,
    pub uploaded: Option<PathBuf>,
}

pub fn can_run() -> bool {
    let mut probe = Command::new("unshare");
    probe.args(APART).args("bwrap --unshare-all --ro-bind / / --proc /proc true".split(' '));
    let can = probe.output().is_ok_and(|ended| ended.status.success());
    if !can {
        let _ = writeln!(std::io::stderr(), "skipped: bubblewrap cannot make namespaces here");
    }
    can
}

pub fn action() -> Value {
    serde_saphyr::from_str(&fs::read_to_string(project("action.yml")).unwrap()).unwrap()
}

impl Job {
    /// The checkout is `work`, beside the world's root.
    pub fn run(world: &World, event: &Value, inputs: &[(&str, &str)]) -> Self {
        let (action, temp) = (action(), world.outside.join("temp"));
        let file = |name: &str| temp.join(name);
        fs::create_dir_all(&temp).unwrap();
        fs::write(file("event.json"), event.to_string()).unwrap();
        let files = ["GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"];
        files.iter().for_each(|name| fs::write(file(name), "").unwrap());

        let mut values = HashMap::from([
            ("github.action_path".to_owned(), project("").display().to_string()),
            ("runner.environment".to_owned(), "self-hosted".to_owned()),
        ]);
        for (name, input) in action["inputs"].as_object().unwrap() {
            values.insert(format!("inputs.{name}"), input["default"].as_str().unwrap().into());
        }
        for (name, value) in [("binary", BINARY)].iter().chain(inputs) {
            values.insert(format!("inputs.{name}"), (*value).into()).expect("an input");
        }

        let mut job = Self { passed: true, ..Self::default() };
        for step in action["runs"]["steps"].as_array().unwrap() {
            if !job.passed || step["if"].as_str().is_some_and(|it| !holds(it, &values)) {
                continue;
            }
            let Some(script) = step["run"].as_str() else {
                assert_eq!(step["uses"], "actions/upload-artifact@v4");
                job.uploaded = Some(filled(&step["with"]["path"], &values).into());
                continue;
            };
            let variables = step["env"].as_object().into_iter().flatten();
            let mut bash = Command::new("unshare");
            bash.args(APART)
                .args(["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script])
                .current_dir(filled(&step["working-directory"], &values))
                .env_clear()
                .env("PATH", "/usr/local/bin:/usr/bin:/bin")
                .env("HOME", world.outside.join("user"))
                .env("RUNNER_TEMP", &temp)
                .env("GITHUB_WORKSPACE", world.outside.join("work"))
                .env("GITHUB_EVENT_PATH", file("event.json"))
                .envs(["ACTIONS_RUNTIME_TOKEN", "GITHUB_TOKEN", "PLAIN"].map(|it| (it, SECRET)))
                .envs(files.map(|name| (name, file(name))))
                .envs(variables.map(|(name, value)| (name, filled(value, &values))));
            let ended = finish(&mut bash, b"");
            job.log += &(ended.stdout + &ended.stderr);
            job.passed = ended.code == 0;
            if let Some(id) = step["id"].as_str() {
                let text = fs::read_to_string(file("GITHUB_OUTPUT")).unwrap();
                let mut lines = text.lines();
                while let Some((name, end)) = lines.next().and_then(|it| it.split_once("<<")) {
                    let value: Vec<_> = lines.by_ref().take_while(|line| *line != end).collect();
                    values.insert(format!("steps.{id}.outputs.{name}"), value.join("\n"));
                }
            }
        }
        for (name, output) in action["outputs"].as_object().unwrap() {
            job.outputs.insert(name.clone(), filled(&output["value"], &values));
        }
        job.summary = fs::read_to_string(file("GITHUB_STEP_SUMMARY")).unwrap();
        for name in ["GITHUB_ENV", "GITHUB_PATH"] {
            assert_eq!(fs::read_to_string(file(name)).unwrap(), "");
        }
        job
    }

    #[track_caller]
    pub fn decides(self, decision: &str) -> Self {
        let ended = (self.outputs["decision"].as_str(), self.passed);
        assert_eq!(ended, (decision, decision == "accepted"), "{}", self.log);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.summary.contains(words), "no {words:?} in\n{}", self.summary);
        self
    }

    /// The lines that the runner would take for commands.
    pub fn commands(&self) -> Vec<&str> {
        let is_one = |line: &&str| line.trim_start().starts_with("::") || line.contains("##[");
        self.log.split(['\n', '\r']).filter(is_one).collect()
    }
}

pub fn event(world: &World, target: &str, description: Option<&str>) -> Value {
    let commit = |name: &str| json!({ "sha": world.sh(&format!("git rev-parse {name}")).trim() });
    json!({ "pull_request": { "head": commit("topic"), "base": commit(target), "body": description } })
}

fn filled(text: &Value, values: &HashMap<String, String>) -> String {
    let value = |found: &Captures| values.get(&found[1]).cloned().unwrap_or_default();
    Regex::new(r"\$\{\{ (\S+) \}\}").unwrap().replace_all(text.as_str().unwrap(), value).into()
}

fn holds(condition: &str, values: &HashMap<String, String>) -> bool {
    let words = Vec::from_iter(condition.split(' '));
    let [name, test @ ("==" | "!="), value] = words[..] else { panic!("{condition}") };
    (values[name] == value.trim_matches('\'')) == (test == "==")
}
