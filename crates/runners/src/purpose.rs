//! What a command is for, as far as its words tell.

use crate::{
    call::{Call, Options, Subset},
    checkers,
    kind::Kind,
    known::{self, Known},
    report::Runner,
    shell::{Command, Script},
    tasks::{self, Tasks},
    text::lists,
};

/// Variables from which a runner takes more arguments.
pub(crate) const ARGUMENT_VARIABLES: [(&str, &str); 5] = [
    ("PYTEST_ADDOPTS", "pytest"),
    ("GOFLAGS", "go test"),
    ("SPEC_OPTS", "rspec"),
    ("MOCHA_OPTIONS", "mocha"),
    ("TESTOPTS", "minitest"),
];

/// How words that are handed on to an unknown runner are read.
const ANY_RUNNER: Options = Options {
    idle: "--collect-only --co --listTests --no-run",
    pick_tests: "-k -m -t -g -run --grep --filter --skip --deselect --testNamePattern \
        --test-name-pattern --lf",
    valued: "-k -m -t -g -n -run --grep --filter --skip --deselect --testNamePattern --test-name-pattern",
    plain: "--run --ci --coverage",
    is_test_name: |operand| operand.contains("::"),
    ..Options::NONE
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// A test runner, linter, type checker or builder.
    Known,
    /// A task runner, a script or an unknown program, which may run any check.
    Task,
    /// It surely runs no check.
    Idle,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Purpose {
    pub certainty: Certainty,
    /// What a known program does, or what a task's name suggests.
    pub kinds: Vec<Kind>,
    pub runner: Option<Runner>,
    pub subset: Option<Subset>,
}

impl Purpose {
    const IDLE: Self =
        Self { certainty: Certainty::Idle, kinds: Vec::new(), runner: None, subset: None };

    pub fn may_run(&self, kind: Kind) -> bool {
        self.certainty == Certainty::Task || self.kinds.contains(&kind)
    }
}

pub fn purpose(command: &Command) -> Purpose {
    if let Some((known, call)) = known::recognise(command) {
        return of_runner(command, known, &call);
    }
    match checkers::kinds(command) {
        Some(kinds) if kinds.is_empty() => Purpose::IDLE,
        Some(kinds) => Purpose { certainty: Certainty::Known, kinds, ..Purpose::IDLE },
        None if tasks::is_idle(command) => Purpose::IDLE,
        None => of_task(command),
    }
}

fn of_runner(command: &Command, known: &Known, call: &Call) -> Purpose {
    let more = added_arguments(command, Some(known.runner));
    let more = Call::new(&more, 0, &known.options, known.test_files);
    if call.is_idle() || more.is_idle() {
        // What is compiled and not run has still been built.
        let builds = call.has("--no-run") || known.runner.name() == "go test" && call.has("-c");
        let built =
            Purpose { certainty: Certainty::Known, kinds: vec![Kind::Build], ..Purpose::IDLE };
        return if builds { built } else { Purpose::IDLE };
    }
    let builds = (known.also_builds)(call).then_some(Kind::Build);
    let picked = more.subset().filter(|subset| matches!(subset, Subset::Tests(_)));
    Purpose {
        certainty: Certainty::Known,
        kinds: [Kind::Tests].into_iter().chain(builds).collect(),
        runner: Some(known.runner),
        subset: picked.or_else(|| call.subset()),
    }
}

fn of_task(command: &Command) -> Purpose {
    let Tasks { names, mut handed_on, packages } = tasks::tasks(command).unwrap_or_else(|| {
        // `sh ci/test.sh -k cart`, `python manage.py test` or `playwright test`
        let plain =
            command.words.iter().filter(|word| !word.starts_with('-') && !word.contains(' '));
        let names = plain.take(3).filter_map(|word| word.rsplit('/').next());
        let names = names.filter(|name| !lists("sh bash python node", name)).take(2).collect();
        let selectors = command.arguments().windows(2).filter(|it| lists("-k -run --grep", &it[0]));
        Tasks { names, handed_on: selectors.flatten().cloned().collect(), packages: None }
    });
    handed_on.extend(added_arguments(command, None));
    let call = Call::new(&handed_on, 0, &ANY_RUNNER, "*test* *spec*");
    if call.is_idle() {
        return Purpose::IDLE;
    }
    let kinds: Vec<_> =
        Kind::ALL.into_iter().filter(|kind| names.iter().any(|it| kind.is_in(it))).collect();
    let is_telling = |subset: &Subset| match subset {
        Subset::Tests(_) => true,
        Subset::Files(words) => words.contains(['/', '.']) && kinds.contains(&Kind::Tests),
    };
    let subset = call.subset().filter(is_telling).or(packages.map(Subset::Files));
    Purpose { certainty: Certainty::Task, kinds, runner: None, subset }
}

/// The arguments that the command's own variables add, for one runner or for any.
fn added_arguments(command: &Command, runner: Option<Runner>) -> Vec<String> {
    let adds = |name: &str| {
        ARGUMENT_VARIABLES
            .iter()
            .any(|(it, to)| *it == name && runner.is_none_or(|it| it.name() == *to))
    };
    let values = command.env.iter().filter(|(name, _)| adds(name));
    values.flat_map(|(_, value)| shlex::split(value).unwrap_or_default()).collect()
}

impl Script {
    /// False for a line that only prints, such as `cat old.log`.
    pub fn may_run(&self, kind: Kind) -> bool {
        self.commands.iter().any(|command| purpose(command).may_run(kind))
    }

    /// Whether one of its commands is known, or named, to run this kind of check.
    pub fn is_meant_for(&self, kind: Kind) -> bool {
        self.commands.iter().any(|command| purpose(command).kinds.contains(&kind))
    }

    /// The commands that are known or named to run tests. If there are none, those that may.
    pub(crate) fn testing(&self) -> Vec<(&Command, Purpose)> {
        let all = self.commands.iter().map(|command| (command, purpose(command)));
        let (meant, others): (Vec<_>, Vec<_>) = all
            .filter(|(_, it)| it.may_run(Kind::Tests))
            .partition(|(_, it)| it.kinds.contains(&Kind::Tests));
        if meant.is_empty() { others } else { meant }
    }

    /// What its tests are narrowed to, unless one of its commands runs them all.
    pub fn subset(&self) -> Option<Subset> {
        let subsets = self.testing().into_iter().map(|(_, purpose)| purpose.subset);
        let subsets = subsets.collect::<Option<Vec<_>>>()?;
        subsets.iter().find(|it| matches!(it, Subset::Files(_))).or(subsets.first()).cloned()
    }
}
