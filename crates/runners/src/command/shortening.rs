//! Reads a command's name as the command with words left out.

use crate::{
    shell::{self, Command, program},
    text::lists,
};

/// Programs that may go unnamed before the script or task that they start.
const STARTERS: &str = "sh bash zsh python node pnpm yarn";

/// One way to read a simple command that was named as one that ran.
pub(super) struct Shortening {
    pub said: Command,
    pub ran: Command,
    /// The places in `ran.words` of the name's words, in order. Never empty.
    pub kept: Vec<usize>,
}

/// For each simple command in `said`, the ways to read it. `None` if one of them has none.
pub(super) fn readings(said: &str, argv: &[String]) -> Option<Vec<Vec<Shortening>>> {
    let ran = shell::of_argv(argv).commands;
    let of = |said: &Command| {
        let ways: Vec<_> = ran.iter().filter_map(|ran| Shortening::new(said, ran)).collect();
        (!ways.is_empty()).then_some(ways)
    };
    let said = shell::read(said.trim().trim_start_matches("$ ")).commands;
    said.iter().map(of).collect::<Option<Vec<_>>>().filter(|readings| !readings.is_empty())
}

impl Shortening {
    fn new(said: &Command, ran: &Command) -> Option<Self> {
        // `receipt run` usually only wraps the command.
        let own = said
            .wrappers
            .iter()
            .position(|word| word == "--")
            .filter(|_| said.wrappers[0] == "receipt");
        let mut wrappers = ran.wrappers.iter().map(|word| program(word));
        let has_wrappers = said.wrappers[own.map_or(0, |end| end + 1)..]
            .iter()
            .all(|word| word == "env" || wrappers.any(|it| it == program(word)));
        let has_variables = said.env.iter().all(|variable| ran.env.contains(variable));

        let started = ran.words.iter().skip(1).position(|it| !it.starts_with('-') && it != "run");
        let started = started.map(|at| at + 1).filter(|_| lists(STARTERS, ran.program()));
        let start =
            [0].into_iter().chain(started).find(|at| program(&ran.words[*at]) == said.program())?;
        let mut later = start + 1..ran.words.len();
        let rest = said.arguments().iter().map(|word| later.find(|at| ran.words[*at] == *word));
        let kept = [Some(start)].into_iter().chain(rest).collect::<Option<_>>()?;
        (has_wrappers && has_variables).then(|| Self { said: said.clone(), ran: ran.clone(), kept })
    }
}
