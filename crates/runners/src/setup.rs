//! What a runner may change about how a command is started, so that it names every test.

use std::collections::BTreeMap;

use crate::report::Runner;

/// Where a command is about to run.
pub struct Surroundings<'a> {
    /// A variable of the environment that the command would have.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// A small text file, by its path from the folder that the command starts in.
    pub read: &'a dyn Fn(&str) -> Option<String>,
    /// An empty folder that the command can read and write.
    pub temporary: &'a str,
    /// Go on after a failure, so that an old one hides no new one.
    pub exhaustive: bool,
    /// The caller reads a JUnit report, so the reporters that write it must stay as they are.
    pub has_junit: bool,
}

/// JUnit reports that a runner writes of its own accord, or was told to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SideReports {
    pub runner: Runner,
    /// In the temporary folder if it is absolute, else below the folder that the command starts in.
    pub glob: String,
}

/// How to start a command.
#[derive(Debug, Default)]
pub struct Setup {
    pub argv: Vec<String>,
    /// To be added to the environment.
    pub env: BTreeMap<&'static str, String>,
    /// To be written first: each file's path and text.
    pub files: BTreeMap<String, &'static str>,
    pub side_reports: Vec<SideReports>,
    /// Runners that were told to name their passes, though the command did not ask.
    pub(crate) made_verbose: Vec<Runner>,
    pub(crate) go_is_verbose: bool,
}

pub(crate) struct Preparing<'a> {
    pub around: &'a Surroundings<'a>,
    pub setup: Setup,
    pub runner: Runner,
    /// Where the runner's own arguments start in `argv`, if it is started with no shell or task between.
    pub arguments_at: Option<usize>,
}

impl Preparing<'_> {
    pub fn variable(&self, name: &str) -> String {
        let own = self.setup.env.get(name).cloned();
        own.or_else(|| (self.around.variable)(name)).unwrap_or_default()
    }

    /// Puts words before those that the user has in a variable, so that the user's win.
    pub fn add_to_variable(&mut self, name: &'static str, words: &str) {
        let now = self.variable(name);
        if !now.contains(words) {
            self.setup.env.insert(name, format!("{words} {now}").trim_end().into());
        }
    }

    /// Puts options before the runner's own arguments. False if those are out of reach.
    pub fn prepend(&mut self, options: &[&str]) -> bool {
        self.arguments_at.inspect(|at| self.insert(*at, options)).is_some()
    }

    /// Puts options after the runner's own. False if those are out of reach.
    pub fn append(&mut self, options: &[&str]) -> bool {
        let argv = &self.setup.argv;
        let end = |start| (start..argv.len()).find(|at| argv[*at] == "--").unwrap_or(argv.len());
        self.arguments_at.map(end).inspect(|at| self.insert(*at, options)).is_some()
    }

    fn insert(&mut self, at: usize, options: &[&str]) {
        self.setup.argv.splice(at..at, options.iter().map(|option| (*option).into()));
    }

    /// The path that a file with this text will have.
    pub fn file(&mut self, name: &str, text: &'static str) -> String {
        let path = self.temporary(name);
        self.setup.files.insert(path.clone(), text);
        path
    }

    pub fn temporary(&self, name: &str) -> String {
        format!("{}/{name}", self.around.temporary)
    }

    pub fn read_reports(&mut self, glob: impl Into<String>) {
        self.setup.side_reports.push(SideReports { runner: self.runner, glob: glob.into() });
    }

    pub fn made_verbose(&mut self) {
        self.setup.made_verbose.push(self.runner);
    }

    pub fn has_file(&self, any: &[&str]) -> bool {
        any.iter().any(|path| (self.around.read)(path).is_some())
    }
}
