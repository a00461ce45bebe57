//! The runs that come before a pass is believed: does it rest on something that it should not?

use receipt_record::Run;

use super::Hearing;
use crate::{
    copy,
    edits::{Edits, Put},
    judge::Unseen,
    results::Results,
    runs::Stop,
};

impl Hearing<'_> {
    pub(super) fn what_the_pass_needs(&mut self, a: &Results) -> Result<(), Stop> {
        if a.passed == 0 && !a.is_green() {
            return Ok(());
        }
        let overlooked = self.trial.overlooked;
        if !overlooked.is_empty() {
            let mut edits = Edits::default();
            overlooked.iter().for_each(|path| edits.undo(self.change, path));
            let without = self.run_edited(Run::B, &edits)?;
            self.heard.findings.extend(self.case.needs(
                Unseen::Overlooked,
                a,
                &without,
                overlooked,
            ));
        }
        if !self.heard.ran_tests {
            return Ok(());
        }
        let ignored = self.runs.new_ignored_files(self.signs);
        let unseen = [(Unseen::Ignored, ignored), (Unseen::Linked, copy::links_out(self.change))];
        for (unseen, files) in unseen.into_iter().filter(|(_, files)| !files.is_empty()) {
            let edits = Edits(files.iter().map(|path| (path.clone(), Put::Nothing)).collect());
            let run = if matches!(unseen, Unseen::Ignored) { Run::A } else { Run::B };
            let without = self.run_edited(run, &edits)?;
            self.heard.findings.extend(self.case.needs(unseen, a, &without, &files));
        }
        if let Some(line) = self.signs.unmarkable.as_ref().filter(|_| !a.has_runner) {
            self.heard.findings.push(self.case.may_end_it(line));
        } else if let Some(line) = &self.signs.exit {
            let marked = self.run_edited(Run::B, &self.signs.marked)?;
            self.heard.findings.extend(self.case.ends_it(a, &marked, line));
        }
        if let Some(line) = self.signs.question.as_ref().filter(|_| a.has_runner) {
            let for_a_user = self.run_edited(Run::B, &self.signs.for_a_user)?;
            self.heard.findings.extend(self.case.knows_its_runner(a, &for_a_user, line));
        }
        Ok(())
    }

    /// Only a run on the very tree that was handed in may be signed as A (spec A17).
    fn run_edited(&mut self, run: Run, edits: &Edits) -> Result<Results, Stop> {
        self.run(&self.runs.stage(run, edits)?, &self.check.argv, true)
    }
}
