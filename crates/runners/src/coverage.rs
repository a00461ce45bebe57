//! Whether a run was of all the project's tests.

use crate::{
    call::Subset,
    files::{self, Role},
    known,
    purpose::{ARGUMENT_VARIABLES, Certainty},
    report::Report,
    shell::{self, Command},
    tasks::{self, Tasks},
    text::{fits, lists},
};

/// Folders whose tests are not taken for the project's own.
const ASIDE: &str = "examples example docs doc vendor third_party node_modules testdata fixtures \
    scripts tools benches benchmarks templates";

/// The words by which a run left out some of the tests, if it did.
///
/// `paths` lists the files from the folder that it started in, those outside it with `../` before
/// them. `variable` is its environment.
pub fn subset(
    argv: &[String],
    report: &Report,
    paths: &dyn Fn() -> Vec<String>,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Option<String> {
    let mut script = shell::of_argv(argv);
    for command in &mut script.commands {
        let unset = ARGUMENT_VARIABLES
            .iter()
            .filter(|(name, _)| command.env.iter().all(|it| it.0 != *name));
        let inherited: Vec<_> =
            unset.filter_map(|(name, _)| Some(((*name).into(), variable(name)?))).collect();
        command.env.extend(inherited);
    }
    let testing = script.testing();
    let commands: Vec<_> = testing.iter().map(|(command, _)| *command).collect();
    match script.subset() {
        Some(Subset::Tests(words)) => return Some(words),
        Some(Subset::Files(words)) if leave_out_files(&commands, &paths()) => return Some(words),
        _ if matches!(commands[..], [only] if leaves_out_packages(only, paths)) => {
            return Some(commands[0].words.join(" "));
        }
        _ => {}
    }
    // What the runner's settings or the project's plain test task leave out is not part of its suite.
    let is_usual = |command: &Command| {
        tasks::tasks(command)
            .is_some_and(|it| it.names.iter().all(|name| lists("test tests t check ci", name)))
    };
    let by_script =
        testing.iter().any(|(command, it)| it.certainty == Certainty::Task && !is_usual(command));
    (report.filtered && by_script).then(|| argv.join(" "))
}

fn is_own(path: &str) -> bool {
    !path.split('/').any(|folder| folder == ".." || lists(ASIDE, folder))
}

/// Go tests no package above its folder, and given none, only the one that it is in.
fn leaves_out_packages(command: &Command, paths: &dyn Fn() -> Vec<String>) -> bool {
    let Some((_, call)) = known::recognise(command).filter(|it| it.0.runner.name() == "go test")
    else {
        return false;
    };
    let paths = paths();
    let is_module = command.folder.is_some() || paths.iter().any(|path| path == "go.mod");
    let is_bare = command.folder.is_none() && call.operands().next().is_none();
    paths.iter().filter(|path| fits("*/*_test.go", path)).any(|path| {
        match path.strip_prefix("../") {
            Some(above) => !is_module && is_own(above),
            None => is_bare && is_own(path),
        }
    })
}

/// Whether some test file is outside all that the commands name.
fn leave_out_files(commands: &[&Command], paths: &[String]) -> bool {
    let paths: Vec<_> = paths.iter().map(String::as_str).filter(|path| is_own(path)).collect();
    let (mut named, mut patterns) = (Vec::new(), Vec::new());
    for command in commands {
        let Some((known, call)) = known::recognise(command) else {
            let Some(Tasks { handed_on, packages, .. }) = tasks::tasks(command) else { continue };
            let package = packages.and_then(|it| it.rsplit([' ', '/']).next().map(String::from));
            // A word that a task is given may be anything, so it counts only if it names tests.
            let names_tests = |word: &String| {
                paths.iter().any(|path| files::role(path) == Role::Test && takes_in(word, path))
            };
            let before = named.len();
            named.extend(handed_on.into_iter().chain(package).filter(names_tests));
            if named.len() == before {
                return false;
            }
            continue;
        };
        patterns.extend(known.test_files.split_ascii_whitespace());
        let in_folder =
            |path: &str| command.folder.as_ref().map_or(path.into(), |it| format!("{it}/{path}"));
        named.extend(call.operands().filter(|_| !known.options.has_goals).map(in_folder));
        for argument in call.file_options() {
            let (option, value) =
                (argument.option.as_deref().unwrap_or(""), argument.value.unwrap_or(""));
            // Several calls that each take a part are taken to make up the whole.
            if commands.len() == 1 && option_leaves_out(option, value, &paths) {
                return true;
            }
        }
        if call.operands().next().is_none() {
            return false;
        }
    }
    let is_test = |path: &&&str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        match patterns.is_empty() {
            true => files::role(path) == Role::Test,
            false => patterns.iter().any(|pattern| fits(pattern, name)),
        }
    };
    paths.iter().filter(is_test).any(|path| !named.iter().any(|operand| takes_in(operand, path)))
}

fn option_leaves_out(option: &str, value: &str, paths: &[&str]) -> bool {
    let has_several = |name| paths.iter().filter(|path| path.ends_with(name)).count() > 1;
    let is_test = |path: &&&str| files::role(path) == Role::Test;
    match option {
        "--ignore" | "--ignore-glob" | "--testPathIgnorePatterns" | "--exclude-pattern" => {
            paths.iter().filter(is_test).any(|path| takes_in(value, path))
        }
        "--exclude" => {
            has_several("Cargo.toml") || paths.iter().filter(is_test).any(|it| takes_in(value, it))
        }
        "-p" | "--package" => has_several("Cargo.toml"),
        "--lib" => paths.iter().any(|path| fits("*tests/*.rs", path) && !path.contains("src/")),
        _ => true,
    }
}

/// Whether an operand takes in the file: as its path or folder, a glob, a module or part of its name.
fn takes_in(operand: &str, path: &str) -> bool {
    let operand = operand.trim_start_matches("./");
    let glob = operand.replace("**/", "").replace("**", "*");
    let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
    if path.ends_with(".go") {
        // A package is one folder, unless it ends in `...`. It may be named by its import path.
        let is_it =
            |folder: &str, name: &str| name == folder || name.ends_with(&format!("/{folder}"));
        let mut above = path.match_indices('/').map(|(end, _)| &path[..end]);
        return match operand.strip_suffix("/...") {
            Some(top) => above.any(|folder| is_it(folder, top)) || top.contains('.'),
            None => is_it(folder, operand.trim_end_matches('/')) || operand == path,
        };
    }
    operand == "."
        || operand.len() > 2 && path.contains(operand)
        || path.starts_with(&format!("{}/", operand.trim_end_matches('/')))
        || operand.ends_with(&format!("/{path}"))
        || path.starts_with(&operand.replace('.', "/"))
        || glob.contains('{')
        || fits(&glob, path)
}
