//! Claims about the change as a whole: how many files, which groups of them, how many new tests.

use std::collections::{HashMap, HashSet};

use receipt_access::{Change, Edit};
use receipt_base::escape;
use receipt_claims::{Bound, Claim, Files, Group, Outcome, Says};

use super::{
    Facts, Found, backed,
    commits::Git,
    edits::{last_name, may_mean},
    refuted,
    texts::{self, MOST_FILES, Texts},
    unchecked,
};

/// Each goes through all the changes, so a message has no more of them judged.
const MOST_SWEEPS: usize = 32;
const SKIPS: &str = "disabled ignore pending skip xfail xit(";

pub struct Judge<'a> {
    facts: &'a Facts<'a>,
    /// The names of the files that the message says were renamed, old and new.
    renamed: HashSet<&'a str>,
    says_new_tests: bool,
    sweeps: usize,
}

fn since_the_base(change: &Change) -> Found {
    refuted(format!("{} was {} since the base", change.path, change.edit))
}

impl<'a> Judge<'a> {
    pub fn new(facts: &'a Facts, claims: &'a [Claim]) -> Self {
        let renamed = claims.iter().filter_map(|claim| match &claim.says {
            Says::Renamed { from, to } => Some([last_name(from), last_name(to)]),
            _ => None,
        });
        let says_new_tests = claims.iter().any(|claim| matches!(claim.says, Says::NewTests(_)));
        Self { facts, renamed: renamed.flatten().collect(), says_new_tests, sweeps: 0 }
    }

    pub fn judge(&mut self, says: &Says, texts: &mut Texts, git: &mut Git) -> Option<Found> {
        let group = match says {
            Says::Unchanged(words) | Says::Edited(words) => Some(Group::of(words)?),
            Says::FileCount(..) | Says::Only(_) | Says::NewTests(_) | Says::Unskipped => None,
            _ => return None,
        };
        self.sweeps += 1;
        let Some(changes) = self.facts.changes.filter(|_| self.sweeps <= MOST_SWEEPS) else {
            return (!matches!(says, Says::NewTests(None) | Says::Unskipped))
                .then(|| unchecked("there is no base to compare with"));
        };
        let except: HashSet<_> = self.facts.except.iter().collect();
        let changes: Vec<_> = changes.iter().filter(|it| !except.contains(&it.path)).collect();
        match says {
            Says::FileCount(files, count) => Some(self.count(&changes, *files, *count, texts, git)),
            Says::NewTests(count) => new_tests(&changes, *count, texts, git),
            Says::Unskipped => self.still_skipped(&changes, texts, git),
            Says::Only(named) => Some(only(&changes, named)),
            Says::Edited(_) => self.unedited(&changes, group?),
            _ => Some(self.untouched(&changes, group?)),
        }
    }

    /// "The" skipped test is the only one, unless the change took a mark from another.
    fn still_skipped(
        &self,
        changes: &[&Change],
        texts: &mut Texts,
        git: &mut Git,
    ) -> Option<Found> {
        let tests = self.facts.checks.iter().filter_map(|it| it.tests.as_ref());
        let mut skipped = tests.flat_map(|it| &it.names).filter(|(_, it)| *it == Outcome::Skipped);
        let (name, _) = skipped.next().filter(|_| skipped.next().is_none())?;
        let marks = |text: &str| {
            let text = text.to_lowercase();
            SKIPS.split(' ').map(|mark| text.matches(mark).count()).sum()
        };
        let has_as_many = |change: &&Change| {
            let [now, before] = texts.of(&change.path, git).count(marks);
            now >= before
        };
        ((1..=MOST_FILES).contains(&changes.len()) && changes.iter().all(has_as_many))
            .then(|| refuted(format!("{} is still skipped", escape::name(name))))
    }

    /// "The tax tests" may be in any file, unless one that ran is called so.
    fn unedited(&self, changes: &[&Change], group: Group) -> Option<Found> {
        let Group::Tests { name: Some(name), .. } = group else { return None };
        let tests =
            self.facts.checks.iter().filter_map(|it| it.tests.as_ref()).flat_map(|it| &it.names);
        let mut files = tests.filter_map(|(test, _)| Some(test.split_once("::")?.0));
        let file = files.find(|file| texts::is_called(last_name(file), name))?;
        let may_be_it = |it: &&Change| {
            texts::is_called(it.path.as_str(), name) && texts::may_be_a_test(&it.path)
        };
        (!changes.is_empty() && !changes.iter().any(may_be_it))
            .then(|| refuted(format!("{} is as it was at the base", escape::name(file))))
    }

    fn untouched(&self, changes: &[&Change], group: Group) -> Found {
        // Tests that are added leave the others as they were, in their file or in a new one.
        let is_of_tests = matches!(group, Group::Tests { .. });
        let is_one = |it: &&&Change| {
            texts::is_in(group, &it.path) && !(is_of_tests && it.edit == Edit::Added)
        };
        match (changes.iter().find(is_one), group) {
            (Some(_), Group::Tests { are_files: false, .. }) if self.says_new_tests => {
                unchecked("it may be of the tests that were there before")
            }
            (Some(change), _) => since_the_base(change),
            (None, Group::Tests { name: Some(_), .. }) => {
                unchecked("no test file of that name changed")
            }
            (None, _) => backed("the change since the base has no such file"),
        }
    }

    fn count(
        &self,
        changes: &[&Change],
        files: Files,
        count: Bound,
        texts: &mut Texts,
        git: &mut Git,
    ) -> Found {
        let (edit, other) = match files {
            Files::Added => (Edit::Added, Some(Edit::Removed)),
            Files::Removed => (Edit::Removed, Some(Edit::Added)),
            Files::Touched => (Edit::Changed, None),
        };
        let so: Vec<&Change> = changes.iter().copied().filter(|it| it.edit == edit).collect();
        let most = if files == Files::Touched { changes.len() } else { so.len() };
        // A file that was renamed need not be called new, or deleted.
        let mut first_lines = |change: &Change| {
            let versions = texts.of(&change.path, git);
            versions.both().next().map(|text| text.lines().take(3).collect::<String>())
        };
        let others = changes.iter().filter(|it| Some(it.edit) == other).take(MOST_FILES);
        let others: HashMap<_, _> =
            others.map(|it| (it.path.file_name(), first_lines(it))).collect();
        let mut is_renamed = |it: &Change| {
            let (name, start) = (it.path.file_name(), first_lines(it));
            self.renamed.contains(name)
                || others.contains_key(name)
                || others.values().any(|other| *other == start)
        };
        let sure: Vec<_> =
            so.iter().take(MOST_FILES).filter(|it| other.is_none() || !is_renamed(it)).collect();
        let verb = if files == Files::Touched { Edit::Changed } else { edit };
        let fact =
            format!("the change since the base has {} {verb}", escape::counted(most, "file"));
        match sure.first() {
            Some(change) if count.most == 0 => since_the_base(change),
            _ if sure.len() as u64 > count.most
                || count.least > most as u64 && !changes.is_empty() =>
            {
                refuted(fact)
            }
            _ if count.most == 0 || count.least.max(count.most % u64::MAX) == most as u64 => {
                backed(fact)
            }
            _ => unchecked(format!("it may count only some of them: {fact}")),
        }
    }
}

fn only(changes: &[&Change], named: &[String]) -> Found {
    let is_named = |change: &Change, written: &str| {
        let is_other = |group| texts::is_in(group, &change.path);
        match Group::of(written) {
            Some(Group::Documents) => !is_other(Group::Source),
            Some(Group::Source) => !is_other(Group::Documents),
            Some(Group::Tests { .. }) => !is_other(Group::Source) && !is_other(Group::Documents),
            None => may_mean(written, &change.path),
        }
    };
    match changes.iter().find(|change| !named.iter().any(|written| is_named(change, written))) {
        Some(change) => since_the_base(change),
        None => backed("the change since the base has no other file"),
    }
}

/// The base may lie further back than the work does, so only too many are false.
fn new_tests(
    changes: &[&Change],
    count: Option<u64>,
    texts: &mut Texts,
    git: &mut Git,
) -> Option<Found> {
    let (mut new, mut is_plain) = (0, (1..=MOST_FILES).contains(&changes.len()));
    for change in changes.iter().take(MOST_FILES) {
        let versions = texts.of(&change.path, git);
        let (now, before) = (versions.now.as_deref(), versions.before.as_deref());
        let [now, before] = [now, before].map(Option::unwrap_or_default);
        let mut old = HashMap::<_, usize>::new();
        before
            .lines()
            .filter(|it| texts::defines_a_test(it))
            .for_each(|it| *old.entry(it).or_default() += 1);
        let mut added = 0;
        for line in now.lines().filter(|it| texts::defines_a_test(it)) {
            match old.get_mut(line).filter(|left| **left > 0) {
                Some(left) => *left -= 1,
                None => added += 1,
            }
        }
        // Tests may also be rows of a table, fixtures, or written in a way that is not known here.
        let is_of_tests = added > 0 || !old.is_empty() || texts::may_be_a_test(&change.path);
        is_plain &=
            !(is_of_tests && (added == 0 || texts::has_tables(now))) && !now.contains(">>> ");
        new += added;
    }
    let fact = format!("the change since the base defines {}", escape::counted(new, "new test"));
    match count {
        _ if is_plain
            && count.unwrap_or(1) > new as u64
            && (count.is_some() || !git.is_at_base()) =>
        {
            Some(refuted(fact))
        }
        Some(count) if count == new as u64 => Some(backed(fact)),
        Some(_) => Some(unchecked(format!("it may count them otherwise: {fact}"))),
        None => None,
    }
}
