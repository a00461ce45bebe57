//! Which project a contract is of. All the worktrees of a repository are one project.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::Path,
};

use receipt_access::{Workspace, parallel, worktree};
use receipt_record::{Assignment, Home};

use crate::ReportError;

pub(crate) struct Projects<'a> {
    /// The main checkout, by a contract's root.
    checkouts: HashMap<&'a str, String>,
    assignments: Vec<&'a Assignment>,
}

/// The project that was asked for.
pub(crate) struct Chosen {
    label: Option<String>,
    pub checkouts: BTreeSet<String>,
}

impl<'a> Projects<'a> {
    pub fn of(home: &Home, assignments: Vec<&'a Assignment>) -> Self {
        let starts: BTreeSet<(&str, Option<&str>)> =
            assignments.iter().map(|one| (one.root.as_str(), one.base.as_deref())).collect();
        let mut roots: Vec<&str> = starts.iter().map(|(root, _)| *root).collect();
        roots.dedup();
        let found = parallel::map(&roots, |root| Some((*root, checkout(home, root.as_ref())?)));
        let mut checkouts: HashMap<&str, String> = found.into_iter().flatten().collect();

        // A worktree that has been removed is known only by the commit that it started from.
        let by_base: BTreeMap<&str, String> = starts
            .iter()
            .filter_map(|(root, base)| Some(((*base)?, checkouts.get(root)?.clone())))
            .collect();
        for (root, base) in starts {
            if let Some(checkout) = base.and_then(|base| by_base.get(base)) {
                checkouts.entry(root).or_insert_with(|| checkout.clone());
            }
        }
        Self { checkouts, assignments }
    }

    fn checkout<'s>(&'s self, one: &'s Assignment) -> &'s str {
        self.checkouts.get(one.root.as_str()).unwrap_or(&one.root)
    }

    /// Its root, if that is a worktree or a folder within the main checkout.
    pub fn folder(&self, one: &Assignment) -> Option<String> {
        (self.checkout(one) != one.root).then(|| one.root.clone())
    }

    /// Its label, or else the path of its main checkout.
    pub fn name<'s>(&'s self, one: &'s Assignment) -> &'s str {
        one.project.as_deref().unwrap_or(self.checkout(one))
    }

    /// `typed` is a project's name, the last part of that, or else a folder in the project.
    pub fn choose(&self, home: &Home, typed: &Path) -> Result<Chosen, ReportError> {
        let text = typed.to_string_lossy();
        let all = || self.assignments.iter();
        let label = all().find_map(|one| one.project.clone().filter(|label| *label == text));
        let paths: BTreeSet<&str> = all().map(|one| self.checkout(one)).collect();
        let named = paths.into_iter().filter(|path| **path == text || short(path) == text);
        let mut checkouts: BTreeSet<String> = named.map(String::from).collect();
        if label.is_none() && checkouts.is_empty() {
            let folder = typed.canonicalize().map_err(|_| {
                let known = BTreeSet::from_iter(all().map(|one| short(self.name(one)).to_owned()));
                ReportError::UnknownProject { name: text.into(), known: Vec::from_iter(known) }
            })?;
            checkouts.insert(checkout(home, &folder).unwrap_or(folder.to_string_lossy().into()));
        }
        Ok(Chosen { label, checkouts })
    }

    pub fn is_in(&self, one: &Assignment, chosen: &Chosen) -> bool {
        chosen.checkouts.contains(self.checkout(one))
            || chosen.label.is_some() && chosen.label == one.project
    }
}

/// The main checkout of the repository that holds `folder`, or held it.
fn checkout(home: &Home, folder: &Path) -> Option<String> {
    let top = folder.ancestors().find(|above| above.join(".git").exists())?;
    let linked = worktree::is_linked(top).then(|| Workspace::open(Some(top), top, home.clone()));
    let main = linked.and_then(Result::ok).map(|workspace| workspace.main_checkout());
    Some(main.as_deref().unwrap_or(top).to_string_lossy().into())
}

/// What a person calls the project: a path's last part, or all of a label.
pub(crate) fn short(name: &str) -> &str {
    let path = Path::new(name);
    path.file_name().and_then(|last| last.to_str()).filter(|_| path.is_absolute()).unwrap_or(name)
}
