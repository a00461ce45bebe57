//! Programs that only start another program, and where in their arguments that one begins.

use super::command::{Command, assignment, program};
use crate::text::lists;

/// What stands between a wrapper's options and the program that it starts.
#[derive(Clone, Copy)]
enum Until {
    Program,
    /// One word of its own, such as a duration.
    Operand,
    /// All up to one of these words.
    Word(&'static str),
    /// `-m`, straight after its options.
    Module,
    /// Nothing, but only a package's program counts: any other word is a script.
    Package,
}

/// Programs of packages that `yarn` and `pnpm` start by their bare name.
const PACKAGE_PROGRAMS: &str =
    "jest vitest mocha tsc vue-tsc tsgo eslint prettier biome oxlint turbo nx playwright c8 nyc";

const UV: &str = "--with --with-requirements --with-editable --python -p --project --directory \
    --package --extra --group --only-group --no-group --env-file --from --index";
const JS: &str = "-p --package -w --workspace --filter -F -C --dir --cwd --prefix";

/// The wrappers, each with its options that take a value.
const WRAPPERS: &[(&[&str], &str, Until)] = &[
    (&["env", "cross-env"], "-u --unset -C --chdir", Until::Program),
    (&["timeout", "gtimeout"], "-s --signal -k --kill-after", Until::Operand),
    (&["nice", "ionice", "sudo", "stdbuf", "xvfb-run"], "-n -c -u -g -s", Until::Program),
    (&["time", "nohup", "exec", "command", "setsid", "caffeinate"], "-f -o", Until::Program),
    (&["xargs"], "-n -I -P -L -d", Until::Program),
    (&["rtk proxy", "rtk test", "rtk err", "rtk summary", "rtk"], "", Until::Program),
    (&["unbuffer", "bundle exec", "composer exec"], "", Until::Program),
    (&["uv run", "uv tool run", "uvx", "pipx run"], UV, Until::Program),
    (&["poetry run", "pipenv run", "pdm run", "rye run", "hatch run"], "-C -P", Until::Program),
    (&["conda run", "mamba run", "micromamba run"], "-n --name -p --prefix", Until::Program),
    (&["npx", "pnpx", "bunx", "bun x", "npm exec", "npm x"], JS, Until::Program),
    (&["pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"], JS, Until::Program),
    (&["yarn run", "bun run", "pnpm", "yarn", "bun"], JS, Until::Package),
    (&["node"], "-r --require --import --loader", Until::Package),
    (&["c8", "nyc"], "-r --reporter -x --exclude -n --include --lines", Until::Program),
    (&["coverage run"], "--source --rcfile --include --omit --data-file", Until::Program),
    (&["python"], "-W -X", Until::Module),
    (&["direnv exec", "rustup run", "taskset", "flock"], "", Until::Operand),
    (&["mise exec", "mise x", "receipt run", "dotenv", "op run"], "", Until::Word("--")),
    (&["nix develop", "nix shell"], "", Until::Word("-c --command")),
];

/// Options by which a wrapper changes folder.
const FOLDER_OPTIONS: &str = "-C --chdir --directory --dir --cwd";

/// Moves the wrappers at the start of the command's words to `wrappers`, and assignments to `env`.
pub(super) fn peel(command: &mut Command) {
    let mut start = 0;
    loop {
        let rest = &command.words[start..];
        if let Some((name, value)) = rest.first().and_then(|word| assignment(word)) {
            command.env.push((name.into(), value.into()));
            start += 1;
        } else if let Some(length) = wrapper(rest) {
            if let Some(pair) = rest[..length].windows(2).find(|it| lists(FOLDER_OPTIONS, &it[0])) {
                command.folder = Some(joined(command.folder.as_deref(), &pair[1]));
            }
            command.wrappers.extend_from_slice(&rest[..length]);
            start += length;
        } else {
            command.words.drain(..start);
            return;
        }
    }
}

pub(super) fn joined(folder: Option<&str>, next: &str) -> String {
    /// A longer path is none that a system would take.
    const MAX_PATH: usize = 4096;
    match folder.filter(|it| it.len() < MAX_PATH && !next.starts_with(['/', '~', '$'])) {
        Some(folder) => format!("{}/{next}", folder.trim_end_matches('/')),
        None => next.into(),
    }
}

/// How many of the first words are a wrapper's, if a program follows them.
fn wrapper(words: &[String]) -> Option<usize> {
    let first = program(words.first()?);
    if first == "command" && words.get(1).is_some_and(|word| lists("-v -V", word)) {
        return None;
    }
    if first == "php" {
        return words.iter().position(|word| program(word) == "phpunit");
    }
    let mut spellings = WRAPPERS
        .iter()
        .flat_map(|&(names, valued, until)| names.iter().map(move |name| (*name, valued, until)));
    spellings.find_map(|(name, valued, until)| {
        let mut parts = name.split(' ');
        parts.next().filter(|name| *name == first)?;
        let mut at = 1;
        for part in parts {
            at = after_options(words, at, valued);
            words.get(at).filter(|word| *word == part)?;
            at += 1;
        }
        let options_end = after_options(words, at, valued);
        let start = match until {
            Until::Program => options_end,
            Until::Operand => after_options(words, options_end + 1, ""),
            Until::Word(ends) => 1 + words.iter().position(|word| lists(ends, word))?,
            Until::Module => 1 + words[..options_end].iter().position(|word| word == "-m")?,
            Until::Package => {
                let word = words.get(options_end)?;
                let is_installed = first != "node" || word.contains("node_modules/");
                (is_installed && lists(PACKAGE_PROGRAMS, program(word))).then_some(options_end)?
            }
        };
        (start < words.len()).then_some(start)
    })
}

fn after_options(words: &[String], mut at: usize, valued: &str) -> usize {
    while let Some(option) = words.get(at).filter(|word| word.starts_with('-')) {
        at += 1 + usize::from(lists(valued, option));
    }
    at.min(words.len())
}
