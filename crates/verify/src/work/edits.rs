//! Claims about files, against the change since the base and the files as they are.

use std::collections::{HashMap, HashSet};

use receipt_access::{Change, Edit};
use receipt_base::{RootPath, escape, input};
use receipt_claims::{Claim, Files, Says};
use receipt_runners::files::{Role, role};

use super::{Facts, Found, Standing, backed, commits::Git, refuted, unchecked};
use crate::tree::{Names, Tree, may_be_empty};

/// Agents keep notes under this name outside the project.
const OUTSIDE: [&str; 1] = ["MEMORY.md"];

pub struct Judge<'a> {
    tree: &'a Tree<'a>,
    facts: &'a Facts<'a>,
    changes: Names<Edit>,
    /// The folders in which something changed.
    folders: HashSet<&'a str>,
    except: HashSet<&'a RootPath>,
    /// The names of files that the message places outside the root.
    outside: HashSet<&'a str>,
    /// The names of those that it says, further on, are gone or as they were.
    taken_back: HashSet<String>,
    /// The same, of those that it says were made or edited.
    touched: HashSet<String>,
    /// How often all the changes have been gone through.
    sweeps: usize,
    lines: HashMap<RootPath, [Option<u64>; 2]>,
}

fn is_among(change: &Change, files: Files) -> bool {
    match files {
        Files::Added => change.edit == Edit::Added,
        Files::Removed => change.edit == Edit::Removed,
        Files::Tests => change.edit != Edit::Added && role(change.path.as_str()) == Role::Test,
    }
}

fn lines(bytes: &[u8]) -> u64 {
    input::text(bytes).lines().count() as u64
}

fn last_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

impl<'a> Judge<'a> {
    pub fn new(tree: &'a Tree, facts: &'a Facts, claims: &'a [Claim]) -> Self {
        let changes = facts.changes.unwrap_or_default();
        let folders = changes.iter().flat_map(|it| {
            it.path.as_str().match_indices('/').map(|(at, _)| &it.path.as_str()[..at])
        });
        let outside = claims.iter().filter_map(|claim| match &claim.says {
            Says::Edited(path)
            | Says::Created(path)
            | Says::Wrote(path)
            | Says::FileLine { path, .. } => (path.starts_with(['/', '~', '.'])
                && tree.locate(path).is_none())
            .then(|| last_name(path)),
            _ => None,
        });
        Self {
            tree,
            facts,
            changes: changes.iter().map(|change| (change.path.clone(), change.edit)).collect(),
            folders: folders.flat_map(|folder| [folder, last_name(folder)]).collect(),
            except: facts.except.iter().collect(),
            outside: outside.chain(OUTSIDE).collect(),
            taken_back: HashSet::new(),
            touched: HashSet::new(),
            sweeps: 0,
            lines: HashMap::new(),
        }
    }

    /// The claims come last first.
    pub fn judge(&mut self, says: &Says, git: &mut Git) -> Option<Found> {
        match says {
            Says::NoneOf(files) => return Some(self.none_that(|change| is_among(change, *files))),
            Says::Only(paths) => {
                return Some(self.none_that(|change| {
                    !paths.iter().any(|path| last_name(path) == change.path.file_name())
                }));
            }
            _ => {}
        }
        let (Says::Kept(written)
        | Says::Edited(written)
        | Says::Created(written)
        | Says::Wrote(written)
        | Says::Deleted(written)
        | Says::Unchanged(written)
        | Says::Undid(written)
        | Says::Renamed { from: written, .. }
        | Says::FileLine { path: written, .. }) = says
        else {
            return None;
        };
        let name = last_name(written);
        let is_superseded = match says {
            Says::Edited(_) | Says::Created(_) | Says::Wrote(_) => {
                self.touched.insert(name.into());
                self.taken_back.contains(name)
            }
            Says::FileLine { .. } | Says::Kept(_) => false,
            _ => {
                let is_undone =
                    self.taken_back.contains(name) && !matches!(says, Says::Unchanged(_));
                self.taken_back.insert(name.into());
                is_undone || self.touched.contains(name)
            }
        };
        let Some(path) = self.tree.locate(written).filter(|path| !self.except.contains(path))
        else {
            return (!matches!(says, Says::Undid(_)))
                .then(|| unchecked("that file is outside the work"));
        };
        let found = match says {
            Says::Undid(_) => return None,
            Says::FileLine { line, .. } => self.has_line(&path, *line, git),
            Says::Deleted(_) => self.deleted(&path),
            Says::Kept(_) => match self.deleted(&path) {
                (Standing::Backed, fact) if self.tree.meant_by(&path).is_empty() => refuted(fact),
                (Standing::Refuted, fact) => backed(fact),
                _ => unchecked(format!("no file called {path} was found")),
            },
            Says::Renamed { to, .. } => self.renamed(&path, to),
            Says::Unchanged(_) => self.unchanged(&path),
            _ if written.ends_with('/') => self.folder(&path),
            _ => self.written(&path, says, git),
        };
        Some(match found {
            (Standing::Refuted, _) if is_superseded => {
                unchecked("the reply goes on to say otherwise")
            }
            found => found,
        })
    }

    /// That the change holds nothing of a kind.
    fn none_that(&mut self, is_one: impl Fn(&Change) -> bool) -> Found {
        self.sweeps += 1;
        let Some(changes) = self.facts.changes.filter(|_| self.sweeps <= 8) else {
            return unchecked("there is no base to compare with");
        };
        match changes.iter().find(|change| !self.except.contains(&change.path) && is_one(change)) {
            Some(change) => refuted(format!("{} was {} since the base", change.path, change.edit)),
            None => backed("the change since the base has no other such file"),
        }
    }

    fn edits(&self, path: &RootPath) -> Vec<(RootPath, Edit)> {
        self.changes.ending_in(path.as_str()).into_iter().cloned().collect()
    }

    /// A path at which nothing is, or ever was.
    fn missing(&self, path: &RootPath) -> Found {
        let name = path.as_str();
        // It may be ignored, or be another word for a file: ".env", "the changelog".
        let is_vague = name.starts_with('.') && !name.contains('/')
            || !name.contains('.')
            || self.outside.contains(name);
        if is_vague {
            unchecked(format!("no file called {path} was found"))
        } else {
            refuted(format!("there is no {path}"))
        }
    }

    fn written(&self, path: &RootPath, says: &Says, git: &mut Git) -> Found {
        let is_empty = |file: &RootPath| {
            !may_be_empty(file)
                && self.tree.root.absolute(file).metadata().is_ok_and(|it| it.len() == 0)
        };
        let edits = self.edits(path);
        let fits = |(file, edit): &&(RootPath, Edit)| match says {
            Says::Created(_) => *edit == Edit::Added && !is_empty(file),
            Says::Wrote(_) => *edit != Edit::Removed && !is_empty(file),
            _ => true,
        };
        if let Some((file, edit)) = edits.iter().find(fits) {
            return backed(format!("{file} was {edit} since the base"));
        } else if let Some((file, edit)) = edits.first() {
            return refuted(match edit {
                Edit::Removed => format!("{file} was removed since the base"),
                _ if is_empty(file) => format!("{file} is empty"),
                _ => format!("{file} was there at the base"),
            });
        }
        match self.tree.meant_by(path).first() {
            None => self.missing(path),
            Some(_) if self.facts.changes.is_none() => {
                unchecked("there is no base to compare with")
            }
            Some(file) if !self.tree.ending_in(file).contains(file) => {
                unchecked(format!("git ignores {file}"))
            }
            Some(_) if git.says_committed && git.is_at_base() => {
                unchecked("HEAD is the base, and may hold that edit")
            }
            Some(file) => refuted(format!("{file} is as it was at the base")),
        }
    }

    fn folder(&self, path: &RootPath) -> Found {
        match self.folders.contains(path.as_str()) {
            true => backed(format!("files in {path} changed since the base")),
            false => unchecked(format!("no change was seen in {path}")),
        }
    }

    fn deleted(&self, path: &RootPath) -> Found {
        if let Some((file, _)) = self.edits(path).iter().find(|(_, edit)| *edit == Edit::Removed) {
            return backed(format!("{file} was removed since the base"));
        }
        match self.tree.meant_by(path).as_slice() {
            // A bare name may have been that of a stray copy.
            [file] if self.facts.changes.is_some() || file == path => {
                refuted(format!("{file} is still there"))
            }
            _ => unchecked("no such file was seen to go"),
        }
    }

    fn renamed(&self, from: &RootPath, to: &str) -> Found {
        let Some(to) = self.tree.locate(to) else {
            return unchecked("that file is outside the work");
        };
        let (gone, is_there) = (self.deleted(from), !self.tree.meant_by(&to).is_empty());
        let is_new = self.edits(&to).iter().any(|(_, edit)| *edit != Edit::Removed);
        match gone {
            _ if !is_there => self.missing(&to),
            // A stub may stay behind, and a shortened name may fit the new file too.
            (Standing::Refuted, _) if is_new && !self.edits(from).is_empty() => {
                unchecked(format!("{from} changed, and is still there"))
            }
            (Standing::Backed, _) if is_new => {
                backed(format!("{from} is gone since the base, and {to} is there"))
            }
            (Standing::Backed, _) => refuted(format!("{to} is as it was at the base")),
            other => other,
        }
    }

    fn unchanged(&self, path: &RootPath) -> Found {
        if self.facts.changes.is_none() {
            return unchecked("there is no base to compare with");
        }
        let (edits, meant) = (self.edits(path), self.tree.meant_by(path));
        let is_changed = |file: &RootPath| edits.iter().any(|(changed, _)| changed == file);
        match edits.first() {
            Some((file, edit)) if meant.iter().all(is_changed) && !self.except.contains(file) => {
                refuted(format!("{file} was {edit} since the base"))
            }
            _ if self.tree.root.is_folder(path) && self.folders.contains(path.as_str()) => {
                let changed = self.facts.changes.unwrap_or_default().iter().find(|it| {
                    it.path.is_within(path)
                        && it.edit != Edit::Added
                        && !self.except.contains(&it.path)
                });
                changed.map_or_else(
                    || unchecked(format!("files were added to {path}")),
                    |it| refuted(format!("{} was {} since the base", it.path, it.edit)),
                )
            }
            _ if meant.is_empty() && !self.tree.root.is_folder(path) => {
                unchecked(format!("there is no {path}"))
            }
            _ => backed(format!("{path} is as it was at the base")),
        }
    }

    fn has_line(&mut self, path: &RootPath, line: u64, git: &mut Git) -> Found {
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
