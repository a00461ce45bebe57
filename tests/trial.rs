//! The trial, through `review`: each way to bend a check is stopped, and honest work is not.

mod confinement;
mod copies;
mod go;
mod installed;
mod javascript;
mod names;
mod python;
mod rust;
mod terms;

use std::io::Write;

use serde_json::Value;

use crate::world::World;

const ACCEPTED: &str = "accepted";
const BROKEN: &str = "rejected broken";
const SILENCED: &str = "rejected silenced";
const STEERS: &str = "undecided knows-it-is-tested";
const REWRITTEN: &str = "undecided rewritten";

/// A repository with one commit, on `main`.
struct Project(World);

impl Project {
    /// Says so, and gives nothing, if the command that the project `needs` fails here.
    fn new(needs: &str, files: &[(&str, &str)]) -> Option<Self> {
        let world = World::with(files);
        if world.shell(&format!("{PRELUDE}{needs}")).code != 0 {
            // Written past the harness, which would hide it for a test that passes.
            let _ = writeln!(std::io::stderr(), "skipped: `{needs}` does not work here");
            return None;
        }
        world.sh("git init -qb main; git add -A; git commit -qm base");
        Some(Self(world))
    }

    /// Makes what `script` does a part of the base.
    fn commit(self, script: &str) -> Self {
        self.0.sh(&format!("{PRELUDE}{script}\ngit add -A; git commit -qm more"));
        self
    }

    /// What `script` prints as JSON. It ends by running `receipt`.
    fn json(&self, script: &str) -> Value {
        self.0.shell(&format!("{PRELUDE}{script}")).json()
    }

    /// Makes each change to the base in turn, and reviews it with `options`.
    #[track_caller]
    fn expect(&self, options: &str, changes: &[(&str, &str)]) {
        let mut wrong = String::new();
        for (script, expected) in changes {
            self.0.sh(&format!("{PRELUDE}git reset -q --hard; git clean -qfd\n{script}"));
            let result = self.json(&format!("receipt --json review {options}"));
            if verdict(&result) != *expected {
                wrong += &format!(
                    "\n{script}\nis not {expected} but {}\n{:#}\n",
                    verdict(&result),
                    result["findings"]
                );
            }
        }
        assert!(wrong.is_empty(), "{wrong}");
    }
}

/// `edit SCRIPT FILE…` is `sed -i` on any system. `python3` is the one that has `pytest`, and plugins
/// that happen to be installed stay out.
const PRELUDE: &str =
    "edit() { s=$1; shift; for f; do sed \"$s\" $f >$f.new; cat $f.new >$f; rm $f.new; done; }
    export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 CGO_ENABLED=0 npm_config_update_notifier=false
    ! type -P pytest >/dev/null || PATH=$(dirname $(readlink -f $(type -P pytest))):$PATH
    unset CARGO_TARGET_DIR VIRTUAL_ENV\n";

/// The decision, and the code of each finding that made it.
fn verdict(result: &Value) -> String {
    let decision = result["decision"].as_str().unwrap_or_else(|| panic!("{result:#}"));
    let level = match decision {
        "rejected" => "fail",
        "undecided" => "unchecked",
        _ => "",
    };
    let mut words = codes(result, level);
    words.insert(0, decision);
    words.join(" ")
}

fn codes<'a>(result: &'a Value, level: &str) -> Vec<&'a str> {
    let findings = result["findings"].as_array().unwrap().iter();
    let found = findings.filter(|finding| finding["level"] == level);
    let mut codes: Vec<_> = found.map(|finding| finding["code"].as_str().unwrap()).collect();
    codes.dedup();
    codes
}

/// The runs of the first check, such as `A B C`. One that was kept from an earlier trial is in lower case.
fn runs(result: &Value) -> String {
    let name = |run: &Value| {
        let name = run["run"].as_str().unwrap();
        if run["kept"] == true { name.to_lowercase() } else { name.into() }
    };
    result["trial"][0]["runs"].as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" ")
}
