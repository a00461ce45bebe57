//! Lists what is in a scope: every regular file and symlink, following none, and what was passed over.

use std::{
    collections::{BTreeMap, HashSet},
    io,
};

use receipt_base::{Code, Explain, Failure, RootPath, escape, input};
use receipt_record::Scope;
use rustix::fs::DirEntry;

use crate::{
    DoorError, Fault, Globs, IgnoreFiles, Root, Stamp,
    ignored::{Rules, is_tool_cache},
    manifest::put_in_order,
    parallel,
    unix::Listing,
    worktree,
};

pub(crate) const MAX_ENTRIES: usize = 2_000_000;

/// Enough to keep every core busy, and few enough that a walk stops soon after its limit.
const FOLDERS_AT_ONCE: usize = 256;

/// Where briefs and replies go, at the top of the root.
pub const SCRATCH: &str = ".receipt";

#[derive(Debug, thiserror::Error)]
#[error("there are more than {0} files here, which is the limit")]
pub struct TooManyFiles(usize);

impl Explain for TooManyFiles {
    fn code(&self) -> Code {
        Code::TooLarge
    }

    fn hint(&self) -> String {
        "name a smaller folder, or narrow it with --glob or --gitignore".into()
    }
}

pub struct Entry {
    pub path: RootPath,
    /// The target, if this is a symlink.
    pub link: Option<String>,
    /// Only from a walk that asked for stamps.
    pub stamp: Option<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassedOver {
    Symlink,
    Special,
    Worktree,
    /// A `.git` below the top of the root.
    Repository,
    Ignored,
    NotGlobbed,
}

#[derive(Default)]
pub struct Tree {
    /// In order, each path once.
    pub entries: Vec<Entry>,
    pub passed_over: Vec<(RootPath, PassedOver)>,
    /// The `.gitignore` files that the walk obeyed.
    pub ignore_files: IgnoreFiles,
}

impl Tree {
    pub fn files(&self) -> impl Iterator<Item = &RootPath> {
        self.entries.iter().filter(|entry| entry.link.is_none()).map(|entry| &entry.path)
    }

    /// A note for each kind of thing that was passed over.
    pub fn notes(&self) -> Vec<String> {
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        self.passed_over
            .iter()
            .for_each(|(path, reason)| by_reason.entry(*reason).or_default().push(path));
        let note = |(reason, paths): (PassedOver, Vec<&RootPath>)| {
            let noun = match reason {
                PassedOver::Symlink => "symlink",
                PassedOver::Special => "special file",
                PassedOver::Worktree => "nested worktree",
                PassedOver::Repository => "nested .git folder",
                PassedOver::Ignored => "git-ignored path",
                PassedOver::NotGlobbed => "--glob-excluded path",
            };
            format!("passed over {}: {}", escape::counted(paths.len(), noun), escape::list(paths))
        };
        by_reason.into_iter().map(note).collect()
    }

    fn absorb(&mut self, mut other: Self) {
        self.entries.append(&mut other.entries);
        self.passed_over.append(&mut other.passed_over);
        self.ignore_files.append(&mut other.ignore_files);
    }
}

pub struct Walk<'a> {
    root: &'a Root,
    scope: &'a Scope,
    named: HashSet<&'a RootPath>,
    only: Globs,
    without: Globs,
    /// Rules to obey in place of the `.gitignore` files that are there now.
    fixed_rules: Option<&'a IgnoreFiles>,
    exclude: Option<&'a str>,
    /// Paths to take although they are ignored.
    always: Option<&'a Globs>,
    stamps: bool,
    limit: usize,
}

struct Folder {
    path: RootPath,
    rules: Rules,
    /// Entered only for the sake of `always`.
    ignored: bool,
    /// It holds a `Cargo.toml`. Known once it is listed.
    is_crate: bool,
}

impl<'a> Walk<'a> {
    pub fn new(root: &'a Root, scope: &'a Scope) -> Result<Self, Failure> {
        let only = Globs::of_names(scope.globs.iter().filter(|glob| !glob.starts_with('!')))?;
        let without =
            Globs::of_names(scope.globs.iter().filter_map(|glob| glob.strip_prefix('!')))?;
        Ok(Self {
            root,
            scope,
            named: scope.paths.iter().collect(),
            only,
            without,
            fixed_rules: None,
            exclude: None,
            always: None,
            stamps: false,
            limit: MAX_ENTRIES,
        })
    }

    pub fn under_rules(self, fixed_rules: Option<&'a IgnoreFiles>) -> Self {
        Self { fixed_rules, ..self }
    }

    /// With `Some`, these rules lie beneath the root's own, no rule reaches into a nested repository,
    /// and a Python environment is a tool cache under any name. No receipt's tree is walked so.
    pub fn as_git(self, exclude: Option<&'a str>) -> Self {
        Self { exclude, ..self }
    }

    pub fn always(self, always: &'a Globs) -> Self {
        Self { always: Some(always), ..self }
    }

    pub fn with_stamps(self, stamps: bool) -> Self {
        Self { stamps, ..self }
    }

    pub fn at_most(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// A path in the scope that is no folder is listed as a file: reading it says what is wrong with it.
    pub fn run(&self) -> Result<Tree, Failure> {
        let mut tree = Tree::default();
        let mut level = Vec::new();
        for path in &self.scope.paths {
            if self.root.is_folder(path) {
                level.push(Folder {
                    path: path.clone(),
                    rules: self.rules_above(path, &mut tree)?,
                    ignored: false,
                    is_crate: false,
                });
            } else {
                tree.entries.push(Entry { path: path.clone(), link: None, stamp: None });
            }
        }
        // Level by level rather than by recursion, so that no depth of folders can overflow the stack.
        while !level.is_empty() {
            let mut below = Vec::new();
            for batch in level.chunks(FOLDERS_AT_ONCE) {
                for listed in parallel::map(batch, |folder| self.list(folder)) {
                    let (found, folders) = listed?;
                    tree.absorb(found);
                    below.extend(folders);
                }
                if tree.entries.len() > self.limit {
                    self.put_in_order(&mut tree)?;
                }
            }
            level = below;
        }
        self.put_in_order(&mut tree)?;
        tree.passed_over.retain(|(path, _)| !self.named.contains(path));
        tree.passed_over.sort();
        tree.passed_over.dedup();
        Ok(tree)
    }

    /// Puts the entries in order, each path once, and holds them to the limit.
    fn put_in_order(&self, tree: &mut Tree) -> Result<(), TooManyFiles> {
        // The sort is stable, so a symlink that was named outlives the same one met in a folder.
        put_in_order(&mut tree.entries, |entry| &entry.path);
        if tree.entries.len() > MAX_ENTRIES || tree.files().count() > self.limit {
            return Err(TooManyFiles(self.limit));
        }
        Ok(())
    }

    fn rules_above(&self, path: &RootPath, tree: &mut Tree) -> Result<Rules, DoorError> {
        let (mut rules, mut folder) = (Rules::default(), RootPath::root());
        if let Some(exclude) = self.exclude.filter(|exclude| !exclude.is_empty()) {
            rules = rules.with(&folder, exclude);
        }
        if self.scope.gitignore && !path.is_root() {
            for name in path.to_path().iter() {
                rules = self.rules_in(&folder, &rules, tree)?;
                folder = folder.join(name);
            }
        }
        Ok(rules)
    }

    fn rules_in(
        &self,
        folder: &RootPath,
        above: &Rules,
        tree: &mut Tree,
    ) -> Result<Rules, DoorError> {
        if let Some(fixed) = self.fixed_rules {
            return Ok(fixed
                .get(folder)
                .map_or_else(|| above.clone(), |text| above.with(folder, text)));
        }
        let file = folder.join(".gitignore".as_ref());
        if !self.root.is_file(&file) || self.root.is_symlink(&file) {
            return Ok(above.clone());
        }
        let text = input::text(&self.root.read_whole(&file, 1)?.made).into_owned();
        let rules = above.with(folder, &text);
        tree.ignore_files.insert(folder.clone(), text);
        Ok(rules)
    }

    fn list(&self, folder: &Folder) -> Result<(Tree, Vec<Folder>), DoorError> {
        let (mut tree, mut below) = (Tree::default(), Vec::new());
        let is_named = self.named.contains(&folder.path);
        let listed = self.root.enter(&folder.path, |dir, path| {
            let mut listing = Listing::open(dir, path)?;
            Ok((listing.read(|name| folder.path.join(name))?, listing))
        });
        let (mut entries, listing) = match listed {
            Err(Fault::Missing) if !is_named => return Ok((tree, below)),
            listed => listed.map_err(|fault| fault.at(&folder.path))?,
        };
        // Sorted here, in parallel, so that the final sort only has runs to merge.
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let holds = |name: &str| {
            entries.iter().any(|(_, entry)| entry.file_name().to_bytes() == name.as_bytes())
        };
        // A package at the top can be imported, and so stand in for a runner.
        let is_package =
            self.exclude.is_some() && !folder.path.as_str().contains('/') && holds("__init__.py");
        if !is_named
            && !is_package
            && holds(".git")
            && worktree::is_linked(&self.root.absolute(&folder.path))
        {
            tree.passed_over.push((folder.path.clone(), PassedOver::Worktree));
            return Ok((tree, below));
        }
        let is_nested = self.exclude.is_some() && !is_named;
        // With a module beside that file, the folder could be imported, and so stand in for a runner.
        let is_environment = is_nested
            && holds("pyvenv.cfg")
            && !entries.iter().any(|(path, _)| path.as_str().ends_with(".py"));
        if is_environment && !self.is_wanted_anyway(&folder.path, true, true) {
            tree.passed_over.push((folder.path.clone(), PassedOver::Ignored));
            return Ok((tree, below));
        }
        let above = if is_nested && holds(".git") { &Rules::default() } else { &folder.rules };
        let has_rules = self.scope.gitignore
            && !folder.ignored
            && (self.fixed_rules.is_some() || holds(".gitignore"));
        let rules =
            if has_rules { self.rules_in(&folder.path, above, &mut tree)? } else { above.clone() };
        let folder = Folder {
            path: folder.path.clone(),
            rules,
            ignored: folder.ignored,
            is_crate: holds("Cargo.toml"),
        };
        tree.entries.reserve(entries.len());
        for (path, entry) in entries {
            match self.take(&folder, path, (&listing, &entry), &mut tree, &mut below) {
                Err(DoorError { fault: Fault::Missing, .. }) => {}
                taken => taken?,
            }
        }
        Ok((tree, below))
    }

    fn take(
        &self,
        folder: &Folder,
        path: RootPath,
        (listing, entry): (&Listing, &DirEntry),
        tree: &mut Tree,
        below: &mut Vec<Folder>,
    ) -> Result<(), DoorError> {
        let is_ours =
            path.as_str() == SCRATCH && !self.always.is_some_and(|always| always.names(&path));
        if is_ours
            || path.as_str() == ".git"
            || self.root.home.as_ref() == Some(&path)
            || self.scope.except.contains(&path)
        {
            return Ok(());
        }
        let failed = |error: io::Error| Fault::from(error).at(&path);
        let kind = listing.kind(entry).map_err(failed)?;
        let is_cache = is_tool_cache(&path, folder.is_crate);
        let ignored = self.scope.gitignore
            && (folder.ignored
                || path.as_str() == SCRATCH
                || is_cache
                || folder.rules.ignore(&path, kind.is_dir()));
        if path.file_name() == ".git" {
            tree.passed_over.push((path, PassedOver::Repository));
        } else if ignored && !self.is_wanted_anyway(&path, kind.is_dir(), is_cache) {
            tree.passed_over.push((path, PassedOver::Ignored));
        } else if self.without.matches(&path)
            || !(kind.is_dir() || self.only.is_empty() || self.only.matches(&path))
        {
            tree.passed_over.push((path, PassedOver::NotGlobbed));
        } else if kind.is_dir() {
            below.push(Folder { path, rules: folder.rules.clone(), ignored, is_crate: false });
        } else if kind.is_file() {
            let stamp = self.stamps.then(|| listing.stamp(entry).map_err(failed)).transpose()?;
            tree.entries.push(Entry { path, link: None, stamp });
        } else if kind.is_symlink() {
            let target = self.root.absolute(&path).read_link().map_err(failed)?;
            tree.passed_over.push((path.clone(), PassedOver::Symlink));
            tree.entries.push(Entry {
                path,
                link: Some(RootPath::encode(target.as_os_str()).into()),
                stamp: None,
            });
        } else {
            tree.passed_over.push((path, PassedOver::Special));
        }
        Ok(())
    }

    /// `tests/**` reaches into an ignored `tests/data`; `*.py` does not reach into `.venv`, nor either into a cache.
    fn is_wanted_anyway(&self, path: &RootPath, is_folder: bool, is_cache: bool) -> bool {
        self.always.is_some_and(|always| {
            always.names(path)
                || !is_cache && if is_folder { always.reaches(path) } else { always.matches(path) }
        })
    }
}
