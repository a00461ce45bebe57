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
    /// The copy that is shown at the root's path.
    pub mounted: Option<PathBuf>,
    /// Folders, each shown read-only at a second path.
    pub shown: Vec<(PathBuf, PathBuf)>,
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
            writable.extend(caches().filter(|cache| !cache.starts_with(&home)));
        }
        let read_only = vec![home.clone()];
        Self { strict, root, home, hidden, read_only, writable, mounted: None, shown: Vec::new() }
    }

    pub fn move_to(&mut self, copy: &Path, lenders: &[(PathBuf, PathBuf)], can_mount: bool) {
        self.writable.retain(|path| !path.starts_with(&self.root));
        self.writable.push(copy.into());
        self.read_only.push(self.root.clone());
        self.read_only.extend(worktree::others(&self.root));
        self.read_only.extend(lenders.iter().map(|(lender, _)| lender.clone()));
        if can_mount {
            self.mounted = Some(copy.into());
            self.shown = lenders.into();
        }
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

fn caches() -> impl Iterator<Item = PathBuf> {
    let set = |name: &str| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    CACHES.into_iter().flat_map(move |(variable, usual, caches)| {
        let named = (!variable.is_empty()).then(|| set(variable)).flatten();
        let folder = named.or_else(|| Some(set("HOME")?.join(usual)).filter(|_| !usual.is_empty()));
        if let Some(folder) = folder.as_ref().filter(|_| usual == ".cache" || usual.is_empty()) {
            // The tool would make it, and will not be able to.
            let _ = fs::create_dir_all(folder);
        }
        caches.iter().filter_map(move |cache| folder.as_ref()?.join(cache).canonicalize().ok())
    })
}
