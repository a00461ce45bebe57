//! A project and a user's home to set hosts up in.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use receipt_access::Workspace;
use receipt_base::Failure;
use receipt_hosts::{Host, Initialised, Options, Surroundings, init};
use receipt_record::Home;
use serde_json::Value;
use tempfile::TempDir;

pub const PLAIN: Options = Options {
    dry_run: false,
    remove: false,
    no_checks: true,
    allow_run: false,
    allow_fetch: false,
};
pub const REMOVE: Options = Options { remove: true, ..PLAIN };

pub struct Project {
    _folder: TempDir,
    pub root: PathBuf,
    pub user_home: PathBuf,
    pub home: PathBuf,
    pub variables: HashMap<OsString, OsString>,
}

impl Project {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path().canonicalize().unwrap();
        let (root, user_home) = (base.join("project"), base.join("user"));
        fs::create_dir(&root).unwrap();
        fs::create_dir(&user_home).unwrap();
        let home = user_home.join(".local/share/receipt");
        Self { _folder: folder, root, home, user_home, variables: HashMap::new() }
    }

    /// `name` is from the root, or from `~`.
    pub fn path(&self, name: &str) -> PathBuf {
        name.strip_prefix("~/").map_or_else(|| self.root.join(name), |n| self.user_home.join(n))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn toml(&self, name: &str) -> Value {
        toml::from_str(&self.read(name)).unwrap()
    }

    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn try_init(&self, host: Host, options: Options) -> Result<Initialised, Failure> {
        let Self { root, home, user_home, variables, .. } = self;
        let workspace = Workspace::open(Some(root), root, Home::new(home.clone()))?;
        let surroundings = Surroundings { root, home, user_home: Some(user_home), variables };
        init(Some(host), &workspace, &surroundings, options)
    }

    pub fn init(&self, host: Host, options: Options) -> Initialised {
        self.try_init(host, options).unwrap()
    }

    /// Every folder and file under the root, with the files' bytes escaped.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, String> {
        fn walk(folder: &Path, found: &mut BTreeMap<PathBuf, String>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    walk(&path, found);
                }
                let bytes = fs::read(&path).unwrap_or_default();
                found.insert(path, bytes.escape_ascii().to_string());
            }
        }
        let mut found = BTreeMap::new();
        walk(&self.root, &mut found);
        found
    }
}
