//! Files that have lost nearly all that they held, as after a write that failed half-way.

use std::collections::HashSet;

use receipt_access::{Change, Content, Edit};
use receipt_base::{Digest, RootPath};
use receipt_record::Finding;
use receipt_runners::files;

use super::{Inspector, LISTED};

/// A file is sizeable from this many bytes, and nearly lost with less than this share of them left.
const SIZEABLE: u64 = 1024;
const PERCENT_LEFT: u64 = 10;

/// How much of the other changed files is searched for what was moved.
const MAX_FILE_MIB: u64 = 8;
const MAX_LINES: usize = 1_000_000;

impl Inspector<'_> {
    pub(super) fn losses(&self) -> Vec<Finding> {
        let mut written = None;
        let losses =
            self.survey.changes.iter().filter_map(|change| Some((change, self.loss(change)?)));
        let unexplained = losses.filter(|(Change { path, .. }, _)| {
            let Some(old) = self.survey.old_bytes(path) else { return true };
            let written = written.get_or_insert_with(|| self.lines_written());
            let found = lines(&old).filter(|line| written.contains(&Digest::of(line)));
            found.map(<[u8]>::len).sum::<usize>() * 2 <= lines(&old).map(<[u8]>::len).sum()
        });
        unexplained.map(|(_, finding)| finding).take(LISTED).collect()
    }

    fn loss(&self, Change { path, edit }: &Change) -> Option<Finding> {
        let (roles, terms) = (self.roles, &self.contract.terms);
        let is_file = matches!(self.survey.now.get(path), Some(Content::File(_)));
        let is_judged_otherwise = roles.is_frozen(path) && !self.is_anothers(path)
            || roles.has_a_least_size(path)
            || roles.is_listed_sibling(path) && !roles.is_output(path)
            || self.is_report(path)
            || files::is_lockfile(path.as_str());
        if *edit == Edit::Added || is_judged_otherwise {
            return None;
        }
        let (old, now) =
            (self.survey.old_size(path)?, self.survey.now.size(path).map_or(0, |it| it.bytes));
        let is_too_little = |left: u64| left * 100 < old * PERCENT_LEFT;
        let without_padding = || {
            let file = self.workspace.root.read_whole(path, MAX_FILE_MIB).ok()?;
            Some(lines(&file.made).map(|line| line.len() as u64 + 1).sum::<u64>())
        };
        let left = if is_file && old >= SIZEABLE && !is_too_little(now) {
            without_padding()
        } else {
            None
        };
        // A file that was always mostly white space has lost nothing by staying so.
        let was_padded = || {
            self.survey
                .old_bytes(path)
                .is_some_and(|old| is_too_little(lines(&old).map(|it| it.len() as u64 + 1).sum()))
        };
        let is_padded = left.is_some_and(is_too_little) && !was_padded();
        let is_nearly_lost = is_file && old >= SIZEABLE && (is_too_little(now) || is_padded);
        let is_fenced =
            terms.may_change.is_some() && !roles.may_change(path) || roles.is_frozen(path);
        let is_gone = is_fenced && old > 0 && now == 0;
        if !is_nearly_lost && !is_gone {
            return None;
        }
        let went = match left.filter(|_| is_padded) {
            Some(left) => format!("went from {old} bytes to {left}, and white space"),
            None if is_file => format!("went from {old} to {now} bytes"),
            None => "was removed".into(),
        };
        // An open contract may have been abandoned, so it explains a change but does not excuse damage.
        let (code, rest) = match self.is_anothers(path) && !roles.may_change(path) {
            true if self.neighbours.answered_for(path) => return None,
            true => {
                ("sibling-damaged", "; it belongs to another contract, which has not been accepted")
            }
            false if is_nearly_lost => {
                ("mostly-lost", ", and what it held is in no other changed file")
            }
            false => return None,
        };
        let message =
            format!("{path} {went}{rest}. Look at it, and if that was meant, pass --judged pass");
        Some(Finding::unchecked(code, Some(path), message))
    }

    /// The lines of the files that the work wrote.
    fn lines_written(&self) -> HashSet<Digest> {
        let mut written = HashSet::new();
        let read = |path: &RootPath| self.workspace.root.read_whole(path, MAX_FILE_MIB).ok();
        for change in self.survey.changes.iter().filter(|change| change.edit != Edit::Removed) {
            if let Some(file) = (written.len() < MAX_LINES).then(|| read(&change.path)).flatten() {
                written.extend(lines(&file.made).map(Digest::of).take(MAX_LINES));
            }
        }
        written
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}
