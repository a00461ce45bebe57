//! The watched tree: what git would not ignore, under rules that were fixed before the work.

use std::{
    collections::HashSet,
    env,
    path::{Path, PathBuf},
};

use receipt_base::{Failure, RootPath, input};
use receipt_record::Scope;
use serde::{Deserialize, Serialize};

use crate::{
    Entry, Globs, IgnoreFiles, PassedOver, Root, SCRATCH, Tree, Walk, git::Repository,
    ignored::Rules, manifest::put_in_order,
};

const RULES: input::Limit = input::Limit { what: "a file of ignore rules", mib: 1 };

#[derive(Clone, Serialize, Deserialize)]
pub struct Watch {
    /// `None` for the `.gitignore` files that are there now.
    pub ignore: Option<IgnoreFiles>,
    /// See [`Walk::as_git`].
    pub exclude: Option<String>,
}

impl Watch {
    pub fn now(root: &Root) -> Self {
        let checkouts =
            Repository::open(root.path()).map(|it| it.common_dir().join("info/exclude"));
        // The later file wins, as in git.
        let files = checkouts.into_iter().flat_map(|it| users_rules().into_iter().chain([it]));
        let mut exclude = String::new();
        for bytes in
            files.filter(|file| file.is_file()).filter_map(|file| input::read(&file, RULES).ok())
        {
            let text = input::text(&bytes);
            let rules = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
            exclude.extend(rules.flat_map(|rule| [rule, "\n"]));
        }
        Self { ignore: None, exclude: Some(exclude) }
    }

    /// With stamps. What is `named` is taken even if it is ignored.
    pub fn walk(&self, root: &Root, named: &Globs) -> Result<Tree, Failure> {
        self.run(root, named, true)
    }

    /// The same without stamps.
    pub fn list(&self, root: &Root, named: &Globs) -> Result<Tree, Failure> {
        self.run(root, named, false)
    }

    fn run(&self, root: &Root, named: &Globs, stamps: bool) -> Result<Tree, Failure> {
        let scope = Scope { paths: vec![RootPath::root()], gitignore: true, ..Scope::default() };
        let walk = Walk::new(root, &scope)?.under_rules(self.ignore.as_ref());
        walk.as_git(self.exclude.as_deref()).always(named).with_stamps(stamps).run()
    }
}

impl Tree {
    /// Takes in those of `tracked` that the walk passed over as ignored or as scratch, and names them.
    pub fn add_tracked<'a>(
        &mut self,
        root: &Root,
        tracked: impl Iterator<Item = &'a RootPath>,
    ) -> Vec<RootPath> {
        let ignored = self.passed_over.iter().filter(|(_, why)| *why == PassedOver::Ignored);
        let ignored: HashSet<&str> =
            ignored.map(|(path, _)| path.as_str()).chain([SCRATCH]).collect();
        let listed = self.entries.len();
        let (mut next, mut ways) = (0, HashSet::new());
        for path in tracked {
            // Both lists are in order, so the search is nearly always spared.
            if self.entries[..listed].get(next).is_some_and(|entry| entry.path == *path) {
                next += 1;
                continue;
            }
            match self.entries[..listed].binary_search_by(|entry| entry.path.cmp(path)) {
                Ok(at) => next = at + 1,
                Err(_) => {
                    let Some(way) = ways_to(path).find(|way| ignored.contains(way)) else {
                        continue;
                    };
                    self.entries.extend(entry_at(root, path));
                    ways.insert(way);
                }
            }
        }
        // A folder with tracked files is no Python environment, whatever marker was put into it.
        let marker = |folder: &RootPath| folder.join("pyvenv.cfg".as_ref());
        for folder in
            ways.into_iter().map(RootPath::recorded).filter(|it| root.is_file(&marker(it)))
        {
            let (scope, none) = (
                Scope { paths: vec![folder], gitignore: true, ..Scope::default() },
                IgnoreFiles::new(),
            );
            let walk =
                Walk::new(root, &scope).map(|walk| walk.under_rules(Some(&none)).with_stamps(true));
            self.entries
                .extend(walk.and_then(|walk| walk.run()).into_iter().flat_map(|it| it.entries));
        }
        let added = Vec::from_iter(self.entries[listed..].iter().map(|entry| entry.path.clone()));
        if !added.is_empty() {
            put_in_order(&mut self.entries, |entry| &entry.path);
        }
        added
    }

    /// Leaves out the entries that `may_go` picks, if the rules that are there now ignore them.
    pub fn drop_ignored(&mut self, root: &Root, may_go: impl Fn(&RootPath) -> bool) {
        // The rules within each folder on the way to the last entry; `None` within an ignored one.
        let mut within: Vec<(RootPath, Option<Rules>)> = Vec::new();
        let enter = |folder: RootPath, above: Option<&Rules>| {
            let above = above.filter(|above| folder.is_root() || !above.ignore(&folder, true));
            let file = root.read_whole(&folder.join(".gitignore".as_ref()), RULES.mib);
            let text = file.map(|file| input::text(&file.made).into_owned()).unwrap_or_default();
            let rules = above.map(|above| above.with(&folder, &text));
            (folder, rules)
        };
        self.entries.retain(|Entry { path, .. }| {
            if !may_go(path) {
                return true;
            }
            if within.is_empty() {
                let exclude = Watch::now(root).exclude.unwrap_or_default();
                let top = Rules::default().with(&RootPath::root(), &exclude);
                within.push(enter(RootPath::root(), Some(&top)));
            }
            within.retain(|(folder, _)| path.is_within(folder));
            for folder in ways_to(path).skip(within.len() - 1).filter(|way| *way != path.as_str()) {
                let above = within.last().and_then(|(_, rules)| rules.as_ref());
                within.push(enter(RootPath::recorded(folder), above));
            }
            let rules = within.last().and_then(|(_, rules)| rules.as_ref());
            rules.is_some_and(|rules| !rules.ignore(path, false))
        });
    }
}

/// The file of the user's own ignore rules. `ignore` compiles a pattern to find it, which takes
/// longer than seeing that no setting names one.
fn users_rules() -> Option<PathBuf> {
    let set = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let home = |path| Some(env::home_dir()?.join(path));
    let folder = set("XDG_CONFIG_HOME").or_else(|| home(".config"))?.join("git");
    let system = set("GIT_CONFIG_SYSTEM").or(Some("/etc/gitconfig".into()));
    let settings =
        [set("GIT_CONFIG_GLOBAL"), home(".gitconfig"), Some(folder.join("config")), system];
    let names_one = |bytes: Vec<u8>| input::text(&bytes).to_lowercase().contains("excludesfile");
    match settings.into_iter().flatten().flat_map(|file| input::read(&file, RULES)).any(names_one) {
        true => ignore::gitignore::gitconfig_excludes_path(),
        false => Some(folder.join("ignore")),
    }
}

/// Each folder from the top down to `path`, and then `path`.
fn ways_to(path: &RootPath) -> impl Iterator<Item = &str> {
    let path = path.as_str();
    path.match_indices('/').map(|(at, _)| &path[..at]).chain([path])
}

/// What a walk would have listed. It follows no symlink.
fn entry_at(root: &Root, path: &RootPath) -> Option<Entry> {
    let place = root.absolute(path);
    place
        .parent()
        .filter(|folder: &&Path| folder.canonicalize().is_ok_and(|real| real == *folder))?;
    let link = place.read_link().ok().map(|target| RootPath::encode(target.as_os_str()).into());
    let stamp = if link.is_some() { None } else { Some(root.stamp(path)?) };
    Some(Entry { path: path.clone(), link, stamp })
}
