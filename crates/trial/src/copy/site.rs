//! What is installed around the tree, and what a program must be told so that it tests the right code.

use std::{
    cell::OnceCell,
    env,
    path::{Path, PathBuf},
};

use receipt_access::{
    Workspace,
    confine::{Confinement, Means},
};
use receipt_base::{RootPath, Time};

use super::{Paths, cargo, python};
use crate::change::{Change, extension, folder_of};

/// Variables that list folders of code.
const SEARCH_PATHS: [&str; 3] = ["PYTHONPATH", "NODE_PATH", "RUBYLIB"];

pub(crate) struct Site<'a> {
    pub workspace: &'a Workspace,
    /// The home's real path.
    pub home: PathBuf,
    pub can_mount: bool,
    pub is_confined: bool,
    /// Before any check ran.
    pub started: Time,
    /// The checkout that the root was made from, if it is a linked worktree.
    pub main: Option<PathBuf>,
    /// What the main checkout has installed and the root lacks.
    pub borrowed: Vec<RootPath>,
    pub has_python: bool,
    site_packages: OnceCell<Vec<PathBuf>>,
}

impl<'a> Site<'a> {
    pub fn new(workspace: &'a Workspace, change: &Change, means: Means) -> Self {
        let root = workspace.root.path();
        let (can_mount, is_confined) = (means == Means::Bubblewrap, means != Means::None);
        let main = Some(workspace.main_checkout()).filter(|main| main != root);
        let paths = || change.now.entries().iter().map(|(path, _)| path);
        let has_python = paths().any(|path| extension(path) == "py");
        let mut borrowed = Vec::new();
        if let Some(main) = &main {
            let packages = paths().filter(|path| path.file_name() == "package.json");
            borrowed.extend(packages.map(|path| folder_of(path).join("node_modules".as_ref())));
            let has_its_own = python::ENVIRONMENTS.iter().any(|name| root.join(name).exists());
            let environments = python::ENVIRONMENTS.iter().filter(|_| has_python && !has_its_own);
            borrowed.extend(environments.map(|name| RootPath::recorded(*name)));
            // A link to the main checkout's folder is a loan too, and has the same trap in it.
            borrowed.retain(|path| {
                let (own, lent) = (root.join(path.to_path()), main.join(path.to_path()));
                lent.is_dir()
                    && (!own.exists() || own.canonicalize().ok() == lent.canonicalize().ok())
            });
        }
        let (started, site_packages) = (Time::now(), OnceCell::new());
        let home = receipt_access::resolve(workspace.home.path());
        Self {
            workspace,
            home,
            can_mount,
            is_confined,
            started,
            main,
            borrowed,
            has_python,
            site_packages,
        }
    }

    /// Whether a check that ran in the root would lack something, or test other code than the root's.
    pub fn misleads_in_place(&self, change: &Change) -> bool {
        !self.borrowed.is_empty()
            || cargo::may_run_another_build(
                self.workspace.root.path(),
                self.main.as_deref(),
                change,
            )
            || self.has_python && python::has_foreign_bytecode(change)
    }

    /// Folders whose times change when a dependency is installed.
    pub fn installed(&self) -> Vec<PathBuf> {
        let node = self.tops().map(|top| top.join("node_modules"));
        node.chain(self.environments().iter().flat_map(|it| python::site_packages_of(it))).collect()
    }

    pub fn tops(&self) -> impl Iterator<Item = &Path> {
        [self.workspace.root.path()].into_iter().chain(self.main.as_deref())
    }

    pub fn environments(&self) -> Vec<PathBuf> {
        let own = self.tops().flat_map(|top| python::ENVIRONMENTS.map(|name| top.join(name)));
        own.chain(env::var_os("VIRTUAL_ENV").map(PathBuf::from)).collect()
    }

    /// The variables for a program that runs in the copy at `paths`, or else in the root.
    pub fn variables(
        &self,
        paths: Option<&Paths>,
        argv: &[String],
        confinement: &Confinement,
    ) -> Vec<(&'static str, String)> {
        let root = self.workspace.root.path().to_owned();
        let (seen, root_seen, main) = (root.clone(), root.clone(), self.main.clone());
        let in_place = Paths { copy: root.clone(), seen, root, root_seen, main };
        let (is_copy, paths) = (paths.is_some(), paths.unwrap_or(&in_place));
        let mut variables = Vec::new();
        let mut set_list = |name, folders: Vec<PathBuf>| {
            let list = env::join_paths(folders).ok().and_then(|list| list.into_string().ok());
            variables.extend(list.filter(|list| !list.is_empty()).map(|list| (name, list)));
        };
        let listed =
            |name| env::var_os(name).map_or_else(Vec::new, |it| env::split_paths(&it).collect());
        if paths.seen != paths.root || self.main.is_some() {
            for name in SEARCH_PATHS {
                let mut folders: Vec<PathBuf> = listed(name);
                if name == "PYTHONPATH" && self.has_python {
                    let ask = || {
                        python::site_packages(&self.environments(), argv, confinement, &paths.root)
                    };
                    let editable = python::editable_folders(self.site_packages.get_or_init(ask));
                    folders.extend(
                        editable
                            .into_iter()
                            .filter(|it| paths.own(it).is_some_and(|own| own != *it)),
                    );
                }
                set_list(
                    name,
                    folders.into_iter().map(|it| paths.own(&it).unwrap_or(it)).collect(),
                );
            }
        }
        if !is_copy {
            return variables;
        }
        let lent = self.borrowed.iter().find(|path| python::ENVIRONMENTS.contains(&path.as_str()));
        if let Some(environment) = lent.filter(|_| env::var_os("VIRTUAL_ENV").is_none()) {
            set_list(
                "PATH",
                [vec![paths.seen.join(environment.as_str()).join("bin")], listed("PATH")].concat(),
            );
        }
        variables.extend(cargo::variables(paths));
        // What is installed is only lent: a tool must not bring it into line with the copy.
        if self.environments().iter().any(|environment| environment.is_dir()) {
            variables.push(("UV_NO_SYNC", "1".into()));
        }
        variables.push(("pnpm_config_verify_deps_before_run", "false".into()));
        variables.push(("GIT_OPTIONAL_LOCKS", "0".into()));
        variables
    }

    /// The command, with each absolute path into the root leading into the copy.
    pub fn command(&self, paths: &Paths, argv: &[String]) -> Vec<String> {
        let own = |word: &String| {
            let rest = Path::new(word).strip_prefix(&paths.root).ok()?;
            Some(paths.seen.join(rest).to_str()?.to_owned())
        };
        argv.iter().map(|word| own(word).unwrap_or_else(|| word.clone())).collect()
    }
}
