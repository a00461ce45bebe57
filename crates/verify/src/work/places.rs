//! Claims that a file is there, and has a line.

use receipt_access::Edit;
use receipt_base::{RootPath, escape, input};

use super::{Found, Standing, backed, commits::Git, edits::Judge, refuted, unchecked};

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
        (is_a_folder(folder) || is_a_folder(top) && has_a_namesake()).then_some(())?;
        let is_missed = !self.facts.changes?.is_empty()
            && self.tree.meant_by(path).is_empty()
            && self.edits(path).is_empty()
            && git.at_base(path).is_none();
        is_missed.then(|| self.missing(path)).filter(|(standing, _)| *standing == Standing::Refuted)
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
