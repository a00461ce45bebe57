//! Programs that are neither test runners nor checkers: those that run tasks, and those that run nothing.

use crate::{shell::Command, text::lists};

/// Programs that start no check, whatever their arguments say.
const IDLE: &str = "true false : [ test echo printf yes cat tac bat less more head tail tee ls ll tree \
    pwd cd pushd popd export unset set umask ulimit trap exit return read local wait sleep date env \
    printenv which type command whoami id uname hostname wc grep egrep fgrep rg ag fd sed awk cut tr \
    sort uniq nl column paste comm diff cmp jq yq seq xxd od file stat du df basename dirname \
    realpath readlink touch mkdir rmdir rm cp mv ln chmod chown mktemp tar zip unzip gzip zcat \
    base64 sha256sum shasum md5sum ps pgrep kill pkill lsof curl wget open git gh pip gofmt \
    apply_patch patch py_compile compileall json.tool venv";

/// Programs that run a task by its name, each with its options that take a value.
const TASK_RUNNERS: [(&str, &str); 5] = [
    ("make gmake", "-C -f --directory --file -j -l"),
    ("npm pnpm yarn bun", "-w --workspace --prefix --filter -F -C --dir --cwd"),
    ("turbo nx lerna", "--filter -F -p --projects --concurrency --parallel --base"),
    ("just task mise rake composer deno hatch pixi poe invoke", "-f --justfile -d -C --cd"),
    ("tox nox", "-c"),
];

/// Verbs that start no check. A package's own scripts aside, that is.
const IDLE_VERBS: [(&str, &str); 5] = [
    (
        "npm pnpm yarn bun",
        "install i add remove uninstall update ls list view info why outdated audit init link config",
    ),
    ("cargo", "add remove update tree metadata clean fetch search new init version"),
    ("go", "mod get list env version doc clean work"),
    ("uv poetry bundle composer", "add remove sync lock install pip venv init tree show update"),
    ("mise", "install use trust ls list tasks which"),
];

/// Options with which a task runner runs nothing, for all of them or for some.
const DRY: [(&str, &str); 4] = [
    ("", "--help --version --dry-run --dry --just-print --list --graph"),
    ("npm", "-v"),
    ("make gmake", "-n -t -q -v -h"),
    ("just npm pnpm yarn tox nox", "-n -l -h"),
];

/// Whether the command surely starts no check.
pub(crate) fn is_idle(command: &Command) -> bool {
    let (program, arguments) = (command.program(), command.arguments());
    let own = || arguments.iter().take_while(|word| *word != "--");
    let has = |list| own().any(|word| lists(list, word));
    let verb = arguments.iter().find(|word| !word.starts_with(['-', '+']));
    let is_dry = |(programs, options): &(&str, &str)| {
        // What follows the task in `just test -n 4` is the task's.
        let is_own = |word: &&String| word.starts_with('-') || !programs.contains("just");
        (programs.is_empty() || lists(programs, program))
            && own().take_while(is_own).any(|word| lists(options, word))
    };
    lists(IDLE, program)
        || program == "find" && !has("-exec -execdir")
        || lists("python node ruby perl", program) && (arguments == ["-V"] || only_prints(command))
        || lists("sh bash zsh", program) && arguments.first().is_some_and(|word| word == "-n")
        || DRY.iter().any(is_dry)
        || IDLE_VERBS.iter().any(|(programs, verbs)| {
            lists(programs, program) && verb.is_some_and(|it| lists(verbs, it))
        })
}

/// Code on the command line that loads and starts nothing.
fn only_prints(command: &Command) -> bool {
    let code = command.arguments().windows(2).find(|pair| lists("-c -e -p", &pair[0]));
    let starts = ["import", "require", "load", "exec", "eval", "system", "spawn", "`", "use "];
    code.is_some_and(|pair| !starts.iter().any(|word| pair[1].contains(word)))
}

/// A task runner's tasks, and the words that it hands on to them.
pub(crate) struct Tasks<'a> {
    pub names: Vec<&'a str>,
    pub handed_on: Vec<String>,
    /// Its option that picks packages, with the value.
    pub packages: Option<String>,
}

pub(crate) fn tasks(command: &Command) -> Option<Tasks<'_>> {
    let program = command.program();
    let (_, valued) = TASK_RUNNERS.iter().find(|(programs, _)| lists(programs, program))?;
    let mut tasks = Tasks { names: Vec::new(), handed_on: Vec::new(), packages: None };
    let takes_one_task = lists("npm pnpm yarn bun just composer deno hatch pixi poe", program);
    let mut words = command.arguments().iter().peekable();
    while let Some(word) = words.next() {
        let (option, value) = word.split_once('=').unzip();
        let option = option.unwrap_or(word);
        if word == "--" {
            tasks.handed_on.extend(words.by_ref().cloned());
        } else if lists(valued, option) {
            let takes = |next: &&String| option != "-j" || next.parse::<u32>().is_ok();
            let value = value.or_else(|| words.next_if(takes).map(String::as_str));
            if lists("--filter -F -w --workspace -p --projects", option) {
                tasks.packages = Some(format!("{option} {}", value.unwrap_or_default()));
            }
        } else if let Some(value) = value.filter(|_| !word.starts_with('-')) {
            // `make test ARGS='-k cart'`
            tasks.handed_on.extend(value.split_whitespace().map(String::from));
        } else if takes_one_task && !tasks.names.is_empty() {
            tasks.handed_on.push(word.clone());
        } else if !word.starts_with('-') && !lists("run run-script run-many task r", word) {
            tasks.names.push(word);
        }
    }
    if lists("tox nox", program) && tasks.names.iter().all(|name| name.starts_with("py")) {
        tasks.names = vec!["test"];
    }
    Some(tasks)
}
