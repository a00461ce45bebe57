//! Keeps what run C came to, for the next trial on the same base. The home holds it, out of a check's reach.

use std::{
    env, fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use receipt_access::Workspace;
use receipt_base::Digest;
use receipt_record::{Check, Confined, private};
use serde::{Deserialize, Serialize};

use crate::results::Results;

/// Much that bears on a run cannot be seen, such as the date or a server, so none is trusted for long.
const LIFE: Duration = Duration::from_secs(24 * 3600);

/// The starts of the variables that steer tools.
const STEERING: [&str; 10] =
    ["PATH", "PYTHON", "PYTEST", "VIRTUAL_ENV", "NODE", "GO", "CARGO", "RUST", "LANG", "TZ"];

#[derive(Serialize, Deserialize)]
pub(crate) struct Kept {
    pub results: Results,
    pub confinement: Confined,
}

pub(crate) struct Slot(PathBuf);

impl Slot {
    /// `installed` are the folders whose times tell that a dependency was installed or removed.
    pub fn new(
        workspace: &Workspace,
        tree: Digest,
        (check, argv): (&Check, &[String]),
        confinement: Confined,
        installed: &[PathBuf],
    ) -> Self {
        let steers = |name: &str| STEERING.iter().any(|start| name.starts_with(start));
        let mut variables: Vec<_> =
            env::vars_os().filter(|(name, _)| name.to_str().is_some_and(steers)).collect();
        variables.sort();
        let installed: Vec<_> = installed.iter().map(|folder| modified(folder)).collect();
        let (root, version) = (workspace.root.path(), env!("CARGO_PKG_VERSION"));
        let key = (version, root, tree, argv, &check.junit, confinement, variables, installed);
        let name = Digest::of(format!("{key:?}").as_bytes());
        Self(workspace.home.path().join(format!("trials/{name}")))
    }

    pub fn read(&self) -> Option<Kept> {
        is_fresh(&self.0).then(|| serde_json::from_slice(&fs::read(&self.0).ok()?).ok())?
    }

    /// A home that cannot be written costs only time.
    pub fn write(&self, kept: &Kept) {
        let others = self.0.parent().and_then(|folder| fs::read_dir(folder).ok());
        for other in others.into_iter().flatten().flatten().filter(|it| !is_fresh(&it.path())) {
            let _ = fs::remove_file(other.path());
        }
        if let Ok(bytes) = serde_json::to_vec(kept) {
            let _ = private::replace(&self.0, &bytes);
        }
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|found| found.modified()).ok()
}

fn is_fresh(file: &Path) -> bool {
    modified(file).is_some_and(|time| time.elapsed().unwrap_or_default() < LIFE)
}
