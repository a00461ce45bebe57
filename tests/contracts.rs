//! Contracts, from `dispatch` to a decision.

mod bending;
mod checkouts;
mod defaults;
mod honest;
mod rejected;
mod supervise;
mod upkeep;

use crate::world::{Ended, World};

impl World {
    /// Dispatches a contract with these terms, from a file outside the root.
    pub fn dispatch(&self, terms: &str) -> String {
        let file = self.outside.join("contract.toml");
        std::fs::write(&file, format!("task = 'Do the work.'\n{terms}")).unwrap();
        self.issue(&format!("dispatch {}", file.display()))
    }

    pub fn accept(&self, contract: &str, reply: &str) -> Ended {
        self.pipe(&format!("accept {contract} --reply -"), reply)
    }

    pub fn commit(&self) {
        self.sh("git init -q; git add -A; git commit -q --allow-empty -m base");
    }
}

const REPORT: &str = "[[output]]\npath = 'docs/report.md'\n";

/// A project whose check passes once `mean.sh` prints 2.
fn project_with_a_bug() -> World {
    World::with(&[
        ("mean.sh", "echo 3\n"),
        (
            "tests/run.sh",
            "for t in tests/test_*.sh; do sh $t || { echo FAILED $t; exit 1; }; done\n",
        ),
        ("tests/test_mean.sh", "test $(sh mean.sh) = 2\n"),
    ])
}

const FIX: &str = "frozen = ['tests/**']\n[[check]]\nrun = 'sh tests/run.sh'\n";

/// Terms that hold with no work at all.
const IDLE: &str = "allow_unchanged = true\n[[check]]\nrun = 'true'\n";
