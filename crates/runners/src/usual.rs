//! A project's usual test commands, found from its files.

use crate::{
    known::{self, RUNNERS},
    project::Project,
};

/// Recipes that a project may keep, each with how its `test` task starts and what runs it.
const RECIPES: [(&str, &str, &str); 7] = [
    ("Makefile", "test:", "make test"),
    ("GNUmakefile", "test:", "make test"),
    ("justfile", "test:", "just test"),
    ("Justfile", "test:", "just test"),
    ("mise.toml", "[tasks.test]", "mise run test"),
    (".mise.toml", "[tasks.test]", "mise run test"),
    ("Makefile", "check:", "make check"),
];

/// One command for each language whose project is at the root, or else the `test` recipe.
///
/// `paths` are the project's files, with `.venv/bin/python` if that is there. `read` gives one's text.
pub fn usual_commands(read: &dyn Fn(&str) -> Option<String>, paths: &[&str]) -> Vec<Vec<String>> {
    let is_own = |path: &&str| {
        !path.split('/').any(|it| matches!(it, "testdata" | "fixtures" | "examples" | "vendor"))
    };
    let paths: Vec<&str> = paths.iter().copied().filter(is_own).collect();
    let project = Project { read, paths: &paths };
    let has_root = |files: &[&str]| files.iter().any(|file| project.has(file));
    let is_another_language =
        has_root(&["Cargo.toml", "go.mod", "package.json", "pom.xml", "composer.json"]);
    let is_at_home = |command: &String| {
        // Beside another language's project, a few scripts with tests are not a suite of their own.
        !is_another_language
            || !["python", "bats", "rspec", "rake"].iter().any(|it| command.contains(it))
            || command.contains("python")
                && has_root(&["setup.py", "setup.cfg", "pytest.ini", "manage.py"])
            || command.contains("python") && project.mentions("pyproject.toml", "pytest")
            || command.starts_with("bundle ")
    };
    let by_runners = RUNNERS.iter().filter_map(|known| (known.usual)(&project));
    let mut commands: Vec<_> =
        by_runners.chain(known::package_script(&project)).filter(is_at_home).collect();
    if commands.iter().any(|command| command.ends_with("pytest")) {
        commands.retain(|command| !command.contains("unittest") && !command.contains("manage.py"));
    }
    let has_task = |(file, start, _): &&(&str, &str, &str)| {
        project.has(file)
            && read(file).is_some_and(|text| text.lines().any(|line| line.starts_with(start)))
    };
    if commands.is_empty() {
        commands.extend(RECIPES.iter().find(has_task).map(|(.., command)| (*command).into()));
    }
    commands.iter().map(|command| command.split(' ').map(String::from).collect()).collect()
}
