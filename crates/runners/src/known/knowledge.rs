//! All that can be known of a test runner. Each runner's file fills in one of these.

use crate::{
    call::{Call, Options},
    ledger::{Ledger, Listener},
    project::Project,
    report::Runner,
    setup::Preparing,
    shell::Command,
    text::lists,
};

pub(crate) struct Known {
    pub runner: Runner,
    /// If the command is this runner's, where its arguments start among the command's words.
    pub recognises: fn(&Command) -> Option<usize>,
    pub options: Options,
    /// Whether the command makes a build too, and so may rightly run no test.
    pub also_builds: fn(&Call) -> bool,
    /// No setting keeps it from printing something that its listener knows.
    pub always_speaks: bool,
    pub listener: fn() -> Box<dyn Listener>,
    /// Switches its reporter on. The call is `None` behind a task or a script.
    pub prepare: fn(&mut Preparing, Option<&Call>),
    /// Whether the line only names a pass, which it would not have printed unasked.
    pub is_chatter: fn(&str) -> bool,
    /// The command for just these tests.
    pub again: fn(&Call, &[&str]) -> Option<Vec<String>>,
    /// Patterns for the names of its test files.
    pub test_files: &'static str,
    /// Patterns for the names of files that decide which of its tests run, or how they are scored.
    pub settings: &'static str,
    /// The command that runs the project's tests, if they are this runner's.
    pub usual: fn(&Project) -> Option<String>,
}

impl Known {
    pub const NOTHING: Self = Self {
        runner: Runner(""),
        recognises: |_| None,
        options: Options::NONE,
        also_builds: |_| false,
        always_speaks: false,
        listener: listener::<Deaf>,
        prepare: |_, _| {},
        is_chatter: |_| false,
        again: |_, _| None,
        test_files: "",
        settings: "",
        usual: |_| None,
    };

    pub fn call<'a>(&'a self, command: &'a Command) -> Option<Call<'a>> {
        let start = (self.recognises)(command)?;
        Some(Call::new(&command.words, start, &self.options, self.test_files))
    }
}

#[derive(Default)]
struct Deaf;

impl Listener for Deaf {
    fn read(&mut self, _: &str, _: &mut Ledger) {}
}

pub(super) fn listener<L: Listener + Default + 'static>() -> Box<dyn Listener> {
    Box::<L>::default()
}

/// Recognises any of these programs.
pub(super) fn program(command: &Command, names: &str) -> Option<usize> {
    lists(names, command.program()).then_some(1)
}

/// Recognises a program with one of these verbs, which may follow options of the program's own.
pub(super) fn verb(command: &Command, names: &str, verbs: &str) -> Option<usize> {
    program(command, names)?;
    let is_own = |at: &usize| {
        command.words[*at].starts_with(['-', '+'])
            || lists("-C -Z --config --color", &command.words[at - 1])
    };
    let at = (1..command.words.len()).find(|at| !is_own(at))?;
    lists(verbs, &command.words[at]).then_some(at + 1)
}

/// Each test's part before `::`, once. `None` if a name has a task's label, or ` #2`.
pub(super) fn files_of<'a>(tests: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut files: Vec<_> = tests.iter().filter_map(|test| test.split("::").next()).collect();
    files.sort_unstable();
    files.dedup();
    (!files.iter().any(|file| file.contains(' '))).then_some(files)
}
