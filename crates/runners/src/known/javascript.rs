//! What the JavaScript runners share: their test files, and a way to reach them behind any script.

use super::knowledge::files_of;
use crate::{
    call::Call,
    project::Project,
    setup::Preparing,
    text::{fits, lists},
};

pub(super) const TEST_FILES: &str = "*.test.*js *.test.*ts *.test.*sx *.spec.*js *.spec.*ts *.spec.*sx \
    *_test.*js *_test.*ts *-test.*js *-test.*ts test.*js";

/// None of them reads an option from the environment, but Node does.
pub(super) fn prepare(preparing: &mut Preparing, call: Option<&Call>) {
    let is_javascript = call.is_some() || preparing.has_file(&["package.json"]);
    if is_javascript
        && !preparing.around.has_junit
        && !preparing.around.temporary.contains(['"', '\\'])
    {
        let name = if preparing.around.exhaustive { "exhaustive.cjs" } else { "reporters.cjs" };
        let path = preparing.file(name, include_str!("reporters.cjs"));
        preparing.add_to_variable("NODE_OPTIONS", &format!("--require \"{path}\""));
        if call.is_some_and(|call| !call.has("--verbose --reporter")) {
            preparing.made_verbose();
        }
    }
}

/// Runs the tests' whole files: a pattern for a name would have the others reported as skipped.
pub(super) fn again(call: &Call, tests: &[&str]) -> Option<Vec<String>> {
    let files = files_of(tests).filter(|files| files.iter().all(|file| is_script(file)))?;
    // Straight after the program, where no option can take them for its values.
    let mut words = call.with_operands::<String>([]);
    words.splice(call.head.len()..call.head.len(), files.into_iter().map(String::from));
    Some(words)
}

pub(super) fn is_script(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, it)| lists("js mjs cjs jsx ts mts cts tsx", it))
}

/// Whether Node would give this name to a file of tests, as opposed to a test named `Next.js`.
pub(crate) fn names_a_test_file(name: &str) -> bool {
    let (folder, file) = name.rsplit_once(['/', '\\']).unwrap_or(("", name));
    let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":\\");
    let is_found = folder.split(['/', '\\']).any(|part| part == "test" || part == "tests")
        || TEST_FILES.split(' ').chain(["test-*"]).any(|pattern| fits(pattern, file));
    is_script(file) && !file.contains(' ') && (is_absolute || is_found && !folder.contains(' '))
}

/// The package manager's `test` script.
pub(crate) fn usual(project: &Project) -> Option<String> {
    let text = project.has("package.json").then(|| (project.read)("package.json"))??;
    let package: serde_json::Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let locks = [
        ("pnpm-lock.yaml", "pnpm"),
        ("yarn.lock", "yarn"),
        ("bun.lock", "bun"),
        ("bun.lockb", "bun"),
    ];
    let locked = locks.into_iter().find(|(lock, _)| project.has(lock)).map(|(_, manager)| manager);
    let declared = package["packageManager"].as_str().and_then(|it| it.split('@').next());
    let manager = declared.filter(|it| lists("npm pnpm yarn bun", it)).or(locked).unwrap_or("npm");
    // `npm init` writes a script that only fails.
    match package["scripts"]["test"].as_str().filter(|it| !it.contains("no test specified")) {
        Some(_) if manager == "bun" => Some("bun run test".into()),
        Some(_) => Some(format!("{manager} test")),
        None => (manager == "bun" && project.has_named(TEST_FILES)).then(|| "bun test".into()),
    }
}
