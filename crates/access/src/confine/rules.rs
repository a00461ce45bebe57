//! What a confined program may read and write, apart from the means that enforces it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Workspace, resolve, worktree};

/// Where tools keep what they can make again: a variable that names a folder, the folder under
/// `HOME` if it is not set, and the caches in it. None holds a program on `PATH`, or a setting.
const CACHES: [(&str, &str, &[&str]); 11] = [
    ("XDG_CACHE_HOME", ".cache", &[""]),
    ("", "Library/Caches", &[""]),
    ("CARGO_HOME", ".cargo", &["registry", "git"]),
    ("CARGO_TARGET_DIR", "", &[""]),
    ("SCCACHE_DIR", "", &[""]),
    ("GOCACHE", "", &[""]),
    ("GOPATH", "go", &["pkg"]),
    ("UV_CACHE_DIR", "", &[""]),
    ("npm_config_cache", ".npm", &[""]),
    ("", ".m2", &["repository"]),
    ("GRADLE_USER_HOME", ".gradle", &["caches", "daemon", "native", "wrapper", ".tmp"]),
];

/// Sockets of services that would do for the program what it may not do itself.
const SERVICES: [&str; 4] = ["/run/user", "/run/dbus", "/run/docker.sock", "/run/podman"];

/// All paths are real. Of two rules that hold a path, the one for the deeper folder counts.
pub(super) struct Rules {
    /// No network, and no writing but to `writable`.
    pub strict: bool,
    pub root: PathBuf,
    pub home: PathBuf,
    /// Neither read nor written.
    pub hidden: Vec<PathBuf>,
    pub read_only: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    pub mounted: Option<Mounted>,
}

/// A copy that is shown at the root's path, and where the root is shown instead.
pub(super) struct Mounted {
    pub copy: PathBuf,
    pub root_seen: PathBuf,
}

impl Rules {
    pub fn new(workspace: &Workspace, strict: bool) -> Self {
        let (root, home) = (workspace.root.path().to_owned(), resolve(workspace.home.path()));
        // A folder that is not there cannot be guarded, and the program could put its own key in it.
        let _ = fs::create_dir_all(&home);
        let keys = [Some(home.join("secret")), workspace.home.named_key_file().map(resolve)];
        let mut hidden: Vec<PathBuf> = keys.into_iter().flatten().collect();
        let mut writable = Vec::new();
        if strict {
            hidden.extend(SERVICES.map(|socket| resolve(Path::new(socket))));
            writable.push(root.clone());
            writable.extend(caches(&root).filter(|cache| !cache.starts_with(&home)));
        }
        let read_only = vec![home.clone()];
        Self { strict, root, home, hidden, read_only, writable, mounted: None }
    }

    pub fn move_to(&mut self, copy: &Path) {
        self.writable.retain(|path| !path.starts_with(&self.root));
        self.writable.push(copy.into());
        self.read_only.push(self.root.clone());
        self.read_only.extend(worktree::others(&self.root));
    }

    /// The paths that the program cannot write.
    pub fn guarded(&self) -> impl Iterator<Item = &PathBuf> {
        self.hidden.iter().chain(&self.read_only)
    }

    /// Under strict rules: git's hooks and settings would run later, unconfined.
    pub fn repository(&self) -> Option<PathBuf> {
        Some(self.root.join(".git")).filter(|_| self.strict && self.mounted.is_none())
    }
}

/// Not those in the root, where a worker could have made one a link to anywhere.
fn caches(root: &Path) -> impl Iterator<Item = PathBuf> {
    let set = |name: &str| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    CACHES.into_iter().flat_map(move |(variable, usual, caches)| {
        let named = (!variable.is_empty()).then(|| set(variable)).flatten();
        let folder = named.or_else(|| Some(set("HOME")?.join(usual)).filter(|_| !usual.is_empty()));
        let folder = folder.filter(|folder| !folder.starts_with(root));
        if let Some(folder) = folder.as_ref().filter(|_| usual == ".cache" || usual.is_empty()) {
            // The tool would make it, and will not be able to.
            let _ = fs::create_dir_all(folder);
        }
        caches.iter().filter_map(move |cache| folder.as_ref()?.join(cache).canonicalize().ok())
    })
}
