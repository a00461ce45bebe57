//! Lists the simple commands of a parsed line, and follows each one's status to the line's end.

use super::{
    command::{Command, assignment},
    lexer::{self, MAX_DEPTH, Token},
    parser::{Chain, Form, Stage, parse},
    wrappers::{joined, peel},
};
use crate::text::lists;

/// How many chains ahead an `exit $code` is looked for.
const LOOK_AHEAD: usize = 32;

/// What a shell remembers from one command to the next.
#[derive(Clone, Default)]
struct Shell {
    errexit: bool,
    pipefail: bool,
    folder: Option<String>,
    exported: Vec<(String, String)>,
}

/// Where in the line a command stands.
#[derive(Clone, Default)]
struct Place {
    /// Its status becomes the line's.
    decides: bool,
    /// So does the status that this shell exits with.
    exit_decides: bool,
    /// `set -e` overlooks a failure here.
    is_tested: bool,
    depth: usize,
    /// What it inherits: pipes, redirects and the like.
    around: Command,
}

impl Place {
    fn shows_failure(&self, shell: &Shell) -> bool {
        self.decides || shell.errexit && self.exit_decides && !self.is_tested
    }

    /// The top of another shell, whose status is that of a command here.
    fn inside(&self, shell: &Shell) -> Self {
        let decides = self.shows_failure(shell);
        Self { decides, exit_decides: decides, depth: self.depth + 1, ..self.clone() }
    }
}

#[derive(Default)]
pub(super) struct Flow {
    pub commands: Vec<Command>,
}

impl Flow {
    pub fn of_line(line: &str) -> Self {
        let mut flow = Self::default();
        flow.list(&parse(&lexer::tokens(line, 0), 0), &Self::top(), &mut Shell::default());
        flow
    }

    pub fn of_argv(argv: &[String]) -> Self {
        let mut flow = Self::default();
        flow.simple(argv.to_vec(), &Self::top(), &mut Shell::default());
        flow
    }

    fn top() -> Place {
        Place { decides: true, exit_decides: true, ..Place::default() }
    }

    fn list(&mut self, list: &[Chain], place: &Place, shell: &mut Shell) {
        for (at, chain) in list.iter().enumerate() {
            let later = &list[at + 1..];
            let mut place = place.clone();
            if chain.background {
                (place.decides, place.exit_decides, place.around.background) = (false, false, true);
            } else if !later.is_empty() {
                place.decides = place.exit_decides && passes_status_on(later);
            }
            self.chain(chain, &place, shell);
        }
    }

    fn chain(&mut self, chain: &Chain, place: &Place, shell: &mut Shell) {
        for (at, pipeline) in chain.pipelines.iter().enumerate() {
            let later = &chain.pipelines[at + 1..];
            let mut place = place.clone();
            place.is_tested |= !later.is_empty() || pipeline.is_negated;
            if let Some(fallback) = later.iter().take(LOOK_AHEAD).find(|it| it.is_fallback) {
                let has = |test| fallback.stages.iter().any(|stage| holds(stage, test));
                place.decides = place.exit_decides && has(&exits_failing)
                    || (place.decides || shell.errexit && place.exit_decides)
                        && has(&|words| words == ["false"]);
            }
            if let [only] = &pipeline.stages[..] {
                self.stage(only, place, shell);
                continue;
            }
            for (at, stage) in pipeline.stages.iter().enumerate() {
                let mut place = place.inside(shell);
                if at + 1 < pipeline.stages.len() {
                    place.around.piped = true;
                    place.decides &= shell.pipefail;
                    place.exit_decides &= shell.pipefail;
                }
                self.stage(stage, place, &mut shell.clone());
            }
        }
    }

    fn stage(&mut self, stage: &Stage, mut place: Place, shell: &mut Shell) {
        for redirect in &stage.redirects {
            match redirect {
                Token::Output { file, is_stdout } => {
                    place.around.redirected |= is_stdout;
                    place.around.writes.extend((!file.starts_with("/dev/")).then(|| file.clone()));
                }
                Token::Input(text) => place.around.input = Some(text.clone()),
                _ => {}
            }
        }
        if !matches!(stage.form, Form::Simple(_)) {
            place.around.input = None;
            place.depth += 1;
        }
        match &stage.form {
            Form::Simple(words) => {
                // `log=$(make)` has the status of `make`; `echo $(make)` has not.
                let only_assigns = words.iter().all(|word| assignment(&word.text).is_some());
                for tokens in words.iter().flat_map(|word| &word.substitutions) {
                    let mut inner = place.inside(shell);
                    inner.decides &= only_assigns;
                    inner.exit_decides &= only_assigns;
                    inner.around = Command { piped: true, substituted: true, ..Command::default() };
                    self.list(&parse(tokens, inner.depth), &inner, &mut shell.clone());
                }
                self.simple(words.iter().map(|word| word.text.clone()).collect(), &place, shell);
            }
            Form::Group(list) => self.list(list, &place, shell),
            Form::Subshell(list) => self.list(list, &place.inside(shell), &mut shell.clone()),
            Form::Branches { conditions, bodies, repeats } => {
                let decides = place.exit_decides && holds(stage, &exits_failing);
                let tested = Place { decides, is_tested: true, ..place.clone() };
                conditions.iter().for_each(|list| self.list(list, &tested, shell));
                // Each round of a loop overwrites the status of the one before.
                place.decides &= !repeats;
                bodies.iter().for_each(|list| self.list(list, &place, shell));
            }
        }
    }

    fn simple(&mut self, words: Vec<String>, place: &Place, shell: &mut Shell) {
        let mut command = Command {
            words,
            env: shell.exported.clone(),
            folder: shell.folder.clone(),
            hidden: !place.shows_failure(shell),
            ..place.around.clone()
        };
        peel(&mut command);
        let arguments = command.arguments();
        let operand = arguments.iter().find(|word| !word.starts_with('-'));
        match command.program() {
            "" => return,
            "set" => shell.set(arguments),
            "cd" | "pushd" => shell.folder = operand.map(|to| joined(shell.folder.as_deref(), to)),
            "export" if shell.exported.len() < LOOK_AHEAD => shell.exported.extend(
                arguments.iter().filter_map(|it| assignment(it)).map(|(a, b)| (a.into(), b.into())),
            ),
            name if lists("sh bash dash zsh ksh", name) && place.depth < MAX_DEPTH => {
                if let Some((options, script)) = script_of(&command) {
                    let (folder, exported) = (command.folder.clone(), command.env.clone());
                    let mut inner = Shell { folder, exported, ..Shell::default() };
                    inner.set(options);
                    let mut place = Place { is_tested: false, ..place.inside(shell) };
                    place.around.input = None;
                    let tokens = lexer::tokens(script, place.depth);
                    return self.list(&parse(&tokens, place.depth), &place, &mut inner);
                }
            }
            _ => {}
        }
        self.commands.push(command);
    }
}

impl Shell {
    fn set(&mut self, options: &[String]) {
        for (at, option) in options.iter().enumerate() {
            let Some(letters) = option.strip_prefix(['-', '+']).filter(|it| !it.starts_with('-'))
            else {
                continue;
            };
            let named = options.get(at + 1).filter(|_| letters.ends_with('o')).map(String::as_str);
            if letters.contains('e') || named == Some("errexit") {
                self.errexit = option.starts_with('-');
            }
            if named == Some("pipefail") {
                self.pipefail = option.starts_with('-');
            }
        }
    }
}

/// A shell's options, and the script that it is given with `-c` or as a heredoc.
fn script_of(command: &Command) -> Option<(&[String], &str)> {
    let arguments = command.arguments();
    let is_option = |at: usize| {
        arguments[at].starts_with(['-', '+']) || at > 0 && arguments[at - 1].ends_with('o')
    };
    let (options, operands) =
        arguments.split_at((0..arguments.len()).take_while(|at| is_option(*at)).count());
    let has = |letter| {
        options.iter().any(|it| it.starts_with('-') && !it.starts_with("--") && it.contains(letter))
    };
    match operands.first() {
        // With `-n` it only reads the script.
        _ if has('n') => None,
        Some(script) => has('c').then_some((options, script)),
        None => Some((options, command.input.as_deref()?)),
    }
}

fn exits_failing(words: &[&str]) -> bool {
    matches!(words, ["exit" | "return", code @ ..] if code != ["0"])
}

/// Whether some simple command in the stage passes the test.
fn holds(stage: &Stage, test: &dyn Fn(&[&str]) -> bool) -> bool {
    let in_list = |list: &Vec<Chain>| list.iter().any(|chain| chain_holds(chain, test));
    match &stage.form {
        Form::Simple(words) => test(&words.iter().map(|it| it.text.as_str()).collect::<Vec<_>>()),
        Form::Group(list) | Form::Subshell(list) => in_list(list),
        Form::Branches { conditions, bodies, .. } => conditions.iter().chain(bodies).any(in_list),
    }
}

fn chain_holds(chain: &Chain, test: &dyn Fn(&[&str]) -> bool) -> bool {
    chain.pipelines.iter().flat_map(|pipeline| &pipeline.stages).any(|stage| holds(stage, test))
}

/// As `; exit` and `; code=$?; rm log; exit $code` do.
fn passes_status_on(later: &[Chain]) -> bool {
    let reads_status = |words: &[&str]| {
        words == ["exit"] || words[..].first() != Some(&"echo") && words.concat().contains("$?")
    };
    later.first().is_some_and(|next| chain_holds(next, &reads_status))
        && later.iter().take(LOOK_AHEAD).any(|chain| chain_holds(chain, &exits_failing))
}
