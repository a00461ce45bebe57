//! Claims that a file is there, and has a line.

use receipt_access::Edit;
use receipt_base::{RootPath, escape, input};

use super::{
    Found, Standing, backed, commits::Git, edits::Judge, pushes::MOST_COMMITS, refuted,
    texts::is_called, unchecked,
};

const PACKAGING: &str = "MANIFEST.in Makefile requirements.txt setup.cfg setup.py tox.ini";
/// Words in the name of a file that was never meant to stay.
const SCRATCH: &str = "backup bak check copy dbg debug demo draft experiment probe repro scratch temp tmp try verify wip";

fn lines(bytes: &[u8]) -> u64 {
    input::text(bytes).lines().count() as u64
}

impl Judge<'_> {
    /// A file that is only spoken of may be another project's, so it is missed only from a folder of
    /// this one, beside a change. That it is there is no finding.
    pub(super) fn is_nowhere(&mut self, path: &RootPath, git: &mut Git) -> Option<Found> {
        let ((top, _), (folder, name)) =
            (path.as_str().split_once('/')?, path.as_str().rsplit_once('/')?);
        let is_a_folder = |folder: &str| self.tree.root.is_folder(&RootPath::recorded(folder));
        let has_a_namesake = || !self.tree.ending_in(&RootPath::recorded(name)).is_empty();
        (is_a_folder(folder) || is_a_folder(top) && has_a_namesake())
            .then(|| self.was_not_brought(path, git))?
    }

    /// What the work is said to have brought needs no folder that was there.
    pub(super) fn was_not_brought(&mut self, path: &RootPath, git: &mut Git) -> Option<Found> {
        let is_missed = !self.facts.changes?.is_empty()
            && self.tree.meant_by(path).is_empty()
            && self.edits(path).is_empty()
            && git.at_base(path).is_none();
        is_missed.then(|| self.missing(path)).filter(|(standing, _)| *standing == Standing::Refuted)
    }

    /// A file that was made and deleted on the way leaves no trace, unless the work was committed. So
    /// this is only of work that was, and of a file such as the project keeps.
    pub(super) fn never_was(&mut self, path: &RootPath, git: &mut Git) -> bool {
        let name = path.as_str();
        let is_in_a_folder = name
            .rsplit_once('/')
            .is_some_and(|(folder, _)| self.tree.root.is_folder(&RootPath::recorded(folder)));
        let is_of_the_project = is_in_a_folder
            && (receipt_runners::files::is_source(name) || name.starts_with("doc"))
            || PACKAGING.split(' ').any(|it| it == name);
        let is_missed = is_of_the_project
            && !SCRATCH.split(' ').any(|word| is_called(name, word))
            && self.facts.transcript.is_none()
            && !self.facts.is_midway
            && self.may_sweep()
            && self.was_not_brought(path, git).is_some();
        let made = if is_missed { git.made().unwrap_or_default() } else { Vec::new() };
        (1..=MOST_COMMITS).contains(&made.len())
            && made.iter().all(|commit| git.may_hold(commit, name).is_ok_and(|holds| !holds))
    }

    pub(super) fn has_line(&mut self, path: &RootPath, line: u64, git: &mut Git) -> Found {
        let edits = self.edits(path);
        let mut files = vec![path.clone()];
        let mut longest = None;
        // The tree is searched for namesakes only if the path as written does not do.
        for round in 0..2 {
            for file in &files {
                let root = self.tree.root;
                let [now, before] = self.lines.entry(file.clone()).or_insert_with(|| {
                    [root.read_whole(file, 64).ok().map(|it| lines(&it.made)), None]
                });
                if now.is_some_and(|lines| line <= lines) {
                    return backed(format!("{file} has that line"));
                }
                let was = *before
                    .get_or_insert_with(|| git.at_base(file).map_or(0, |bytes| lines(&bytes)));
                if line <= was {
                    return backed(format!("{file} had that line at the base"));
                }
                longest = longest
                    .max(now.or((was > 0).then_some(was)).map(|lines| (lines, file.clone())));
            }
            if round == 0 {
                files = self
                    .tree
                    .ending_in(path)
                    .into_iter()
                    .chain(edits.iter().map(|(file, _)| file.clone()))
                    .collect();
            }
        }
        match longest {
            _ if self.facts.base.is_none()
                && edits.iter().any(|(_, edit)| *edit != Edit::Added) =>
            {
                unchecked("the file may have had that line before it changed")
            }
            Some((lines, file)) => {
                refuted(format!("{file} has {}", escape::counted(lines as usize, "line")))
            }
            None if self.tree.root.is_file(path) => unchecked(format!("{path} cannot be read")),
            None => self.missing(path),
        }
    }
}
