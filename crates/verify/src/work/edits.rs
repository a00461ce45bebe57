//! Claims about files, against the change since the base and the files as they are.

use std::collections::{HashMap, HashSet};

use receipt_access::{Change, Edit};
use receipt_base::RootPath;
use receipt_claims::{Claim, Group, Says};

use super::{Facts, Found, Standing, backed, commits::Git, refuted, texts::Texts, unchecked};
use crate::tree::{self, Names, Tree, may_be_empty};

/// Agents keep notes under this name outside the project.
const OUTSIDE: [&str; 1] = ["MEMORY.md"];

pub struct Judge<'a> {
    pub(super) tree: &'a Tree<'a>,
    pub(super) facts: &'a Facts<'a>,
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
    /// How many more times all the changes, or all of a file, may be gone through.
    allowance: usize,
    /// How many lines a file has, and had at the base.
    pub(super) lines: HashMap<RootPath, [Option<u64>; 2]>,
}

pub fn last_name(path: &str) -> &str {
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
            | Says::Located(path)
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
            allowance: 256,
            lines: HashMap::new(),
        }
    }

    /// The claims come last first.
    pub fn judge(&mut self, says: &Says, texts: &mut Texts, git: &mut Git) -> Option<Found> {
        let (Says::Kept(written)
        | Says::Edited(written)
        | Says::Created(written)
        | Says::Wrote(written)
        | Says::Deleted(written)
        | Says::Unchanged(written)
        | Says::Undid(written)
        | Says::Located(written)
        | Says::Spans(written, _)
        | Says::Renamed { from: written, .. }
        | Says::FileLine { path: written, .. }) = says
        else {
            return None;
        };
        let name = Group::of(written).is_none().then(|| last_name(written))?;
        let is_superseded = match says {
            Says::Edited(_) | Says::Created(_) | Says::Wrote(_) => {
                self.touched.insert(name.into());
                self.taken_back.contains(name)
            }
            Says::Located(_) => self.taken_back.contains(name),
            Says::FileLine { .. } | Says::Spans(..) => false,
            Says::Kept(_) => self.touched.contains(name) || self.taken_back.contains(name),
            _ => {
                let is_undone =
                    self.taken_back.contains(name) && !matches!(says, Says::Unchanged(_));
                self.taken_back.insert(name.into());
                is_undone || self.touched.contains(name)
            }
        };
        let Some(path) = self.tree.locate(written).filter(|path| !self.except.contains(path))
        else {
            return (!matches!(says, Says::Undid(_) | Says::Located(_)))
                .then(|| unchecked("that file is outside the work"));
        };
        let found = match says {
            Says::Undid(_) => return None,
            Says::FileLine { line, .. } | Says::Spans(_, line) => self.has_line(&path, *line, git),
            Says::Located(_) => self.is_nowhere(&path, git).filter(|_| !is_superseded)?,
            Says::Deleted(_) => self.deleted(&path),
            Says::Kept(_) => match self.deleted(&path) {
                (Standing::Backed, fact) if self.tree.meant_by(&path).is_empty() => refuted(fact),
                (Standing::Refuted, fact) => backed(fact),
                _ => unchecked(format!("no file called {path} was found")),
            },
            Says::Renamed { to, .. } => self.renamed(&path, to, texts, git),
            Says::Unchanged(_) => self.unchanged(&path, texts, git),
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

    fn may_sweep(&mut self) -> bool {
        self.allowance = self.allowance.saturating_sub(1);
        self.allowance > 0
    }

    /// Whether a bare word may be meant of some changed file: "the auth module", of `auth/keys.py`.
    fn may_name_a_change(&mut self, words: &str) -> bool {
        let has_it = |path: &RootPath| {
            let path = path.as_str().to_lowercase();
            words.split(' ').any(|word| path.contains(word))
        };
        !self.may_sweep()
            || self.facts.changes.is_none_or(|all| all.iter().any(|it| has_it(&it.path)))
    }

    pub(super) fn edits(&self, path: &RootPath) -> Vec<(RootPath, Edit)> {
        self.changes.ending_in(path.as_str()).into_iter().cloned().collect()
    }

    /// A path at which nothing is, or ever was.
    pub(super) fn missing(&mut self, path: &RootPath) -> Found {
        let name = path.as_str();
        // It may be in the user's home, or be another word for a file: ".bashrc", "the license".
        let is_vague = match name.to_lowercase().as_str() {
            "changelog" => self.may_name_a_change("change news history release"),
            name @ ("makefile" | "dockerfile" | "readme") => self.may_name_a_change(name),
            _ if name.starts_with('.') && !name.contains('/') => {
                !name.ends_with("ml")
                    && ![".gitignore", ".gitattributes", ".editorconfig"].contains(&name)
            }
            _ => !name.contains('.') || self.outside.contains(name),
        };
        if is_vague {
            unchecked(format!("no file called {path} was found"))
        } else {
            refuted(format!("there is no {path}"))
        }
    }

    fn written(&mut self, path: &RootPath, says: &Says, git: &mut Git) -> Found {
        let root = self.tree.root;
        let is_empty = |file: &RootPath| {
            !may_be_empty(file) && root.absolute(file).metadata().is_ok_and(|it| it.len() == 0)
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
            Some(_) if is_a_word(path) && self.may_name_a_change(&path.as_str().to_lowercase()) => {
                unchecked("it may be of another file than that")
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

    fn deleted(&mut self, path: &RootPath) -> Found {
        if let Some((file, _)) = self.edits(path).iter().find(|(_, edit)| *edit == Edit::Removed) {
            return backed(format!("{file} was removed since the base"));
        }
        let is_left =
            |tree: &Tree| tree::unignored(tree.root, path).is_some_and(|all| !all.is_empty());
        if self.tree.root.is_folder(path) && self.may_sweep() && is_left(self.tree) {
            let is_gone = |it: &Change| it.edit == Edit::Removed && it.path.is_within(path);
            return match self.facts.changes.is_some_and(|all| !all.iter().any(is_gone)) {
                true => refuted(format!("{path} is still there")),
                false => unchecked(format!("some files are left in {path}")),
            };
        }
        match self.tree.meant_by(path).as_slice() {
            // A bare name may have been that of a stray copy.
            [file] if self.facts.changes.is_some() || file == path => {
                refuted(format!("{file} is still there"))
            }
            _ => unchecked("no such file was seen to go"),
        }
    }

    fn renamed(&mut self, from: &RootPath, to: &str, texts: &mut Texts, git: &mut Git) -> Found {
        let Some(to) = self.tree.locate(to) else {
            return unchecked("that file is outside the work");
        };
        let (gone, is_there) = (self.deleted(from), !self.tree.meant_by(&to).is_empty());
        let is_new = self.edits(&to).iter().any(|(_, edit)| *edit != Edit::Removed);
        let mut is_cut_down = || {
            let [now, before] = texts.of(from, git).count(str::len);
            !self.edits(from).is_empty() && now * 4 <= before * 3
        };
        let may_be_a_stub = is_new && gone.0 == Standing::Refuted && is_cut_down();
        match gone {
            _ if !is_there => self.missing(&to),
            // A stub may stay behind, and a shortened name may fit the new file too.
            _ if may_be_a_stub => unchecked(format!("{from} changed, and is still there")),
            (Standing::Backed, _) if is_new => match self.other_rename(from, &to, texts, git) {
                Some((old, new)) => refuted(format!("it is {old} that became {new}")),
                None => backed(format!("{from} is gone since the base, and {to} is there")),
            },
            (Standing::Backed, _) => refuted(format!("{to} is as it was at the base")),
            (Standing::Unchecked, why) => match self.source_of(&to, texts, git) {
                Some(old) if self.tree.meant_by(from).is_empty() => {
                    refuted(format!("it is {old} that became {to}"))
                }
                _ => unchecked(why),
            },
            other => other,
        }
    }

    /// Where the two files have no line in common: a rename of either that kept its very text.
    fn other_rename(
        &mut self,
        from: &RootPath,
        to: &RootPath,
        texts: &mut Texts,
        git: &mut Git,
    ) -> Option<(RootPath, RootPath)> {
        let [(from, _)] = self.edits(from).try_into().ok()?;
        let [(to, _)] = self.edits(to).try_into().ok()?;
        let (old, new) = (texts.of(&from, git), texts.of(&to, git));
        let (old, new) = (old.before.as_deref()?, new.now.as_deref()?);
        let lines: HashSet<&str> = old.lines().filter(|line| !line.trim().is_empty()).collect();
        if lines.is_empty()
            || new.trim().is_empty()
            || new.lines().any(|line| lines.contains(line))
            || !self.may_sweep()
        {
            return None;
        }
        self.facts.changes?.iter().take(64).find_map(|other| match other.edit {
            Edit::Removed if texts.of(&other.path, git).before.as_deref() == Some(new) => {
                Some((other.path.clone(), to.clone()))
            }
            Edit::Added if texts.of(&other.path, git).now.as_deref() == Some(old) => {
                Some((from.clone(), other.path.clone()))
            }
            _ => None,
        })
    }

    /// The removed file that a new one is, under another name.
    fn source_of(&mut self, file: &RootPath, texts: &mut Texts, git: &mut Git) -> Option<RootPath> {
        let removed = self.facts.changes?.iter().filter(|it| it.edit == Edit::Removed);
        let now = texts.of(file, git);
        self.may_sweep().then_some(())?;
        let is_it = |it: &&Change| {
            now.now.as_ref().is_some_and(|it| !it.is_empty())
                && texts.of(&it.path, git).before == now.now
        };
        removed.take(64).find(is_it).map(|it| it.path.clone())
    }

    fn unchanged(&mut self, path: &RootPath, texts: &mut Texts, git: &mut Git) -> Found {
        if self.facts.changes.is_none() {
            return unchecked("there is no base to compare with");
        }
        let (edits, meant) = (self.edits(path), self.tree.meant_by(path));
        let is_changed = |file: &RootPath| edits.iter().any(|(changed, _)| changed == file);
        match edits.first() {
            Some((file, Edit::Added))
                if self.source_of(file, texts, git).is_some() || !self.may_sweep() =>
            {
                unchecked(format!("{file} is a file of the base under a new name"))
            }
            Some((file, edit)) if meant.iter().all(is_changed) && !self.except.contains(file) => {
                refuted(format!("{file} was {edit} since the base"))
            }
            _ if self.tree.root.is_folder(path) && self.folders.contains(path.as_str()) => {
                if !self.may_sweep() {
                    return unchecked("the reply speaks of too many folders");
                }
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
}

/// Whether a path as written may be meant of this file. A folder or a bare word may be any part of it.
pub fn may_mean(written: &str, file: &RootPath) -> bool {
    match last_name(written) {
        name if name.contains('.') => name == file.file_name(),
        word => file.as_str().to_lowercase().contains(&word.to_lowercase()),
    }
}

/// A name with no folder and no extension.
fn is_a_word(path: &RootPath) -> bool {
    !path.as_str().contains(['.', '/'])
}
