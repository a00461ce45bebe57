//! Finds where `pip install -e` has told Python to import the project from.
//!
//! That is a path to the original, so a copy or a worktree would be judged by the original's code.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::Read,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::Duration,
};

use receipt_access::{Program, Stream, confine::Confinement};
use receipt_base::input;
use receipt_runners::shell;

use crate::change::{Change, extension, folder_of};

pub(super) const ENVIRONMENTS: [&str; 2] = [".venv", "venv"];

const ASK: &str =
    "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep='\\n')";

pub(super) fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

/// Whether Python would load bytecode of the tree's that was not made from its source as it is now:
/// bytecode that is marked to be taken on trust, or whose source has since been given its old time.
pub(super) fn has_foreign_bytecode(change: &Change) -> bool {
    let sources = change.now.entries().iter().filter(|(path, _)| extension(path) == "py");
    let folders: BTreeSet<_> = sources.map(|(path, _)| folder_of(path)).collect();
    let caches = folders.iter().map(|folder| change.root.absolute(folder).join("__pycache__"));
    let is_foreign = |cached: fs::DirEntry| {
        let (path, name) = (cached.path(), cached.file_name());
        let module = name.to_str()?.split('.').next()?;
        let source = path.parent()?.with_file_name(format!("{module}.py")).metadata().ok()?;
        let (made, mut header) = (cached.metadata().ok().filter(|it| it.is_file())?, [0; 12]);
        File::open(path).ok()?.read_exact(&mut header).ok()?;
        let has_its_time = header[8..] == (source.mtime() as u32).to_le_bytes();
        let is_older = (made.ctime(), made.ctime_nsec()) < (source.ctime(), source.ctime_nsec());
        Some(header[4] == 1 || header[4] == 0 && has_its_time && is_older)
    };
    caches.flat_map(fs::read_dir).flatten().flatten().any(|it| is_foreign(it) == Some(true))
}

pub(crate) fn site_packages_of(environment: &Path) -> Vec<PathBuf> {
    let versions = fs::read_dir(environment.join("lib")).into_iter().flatten().flatten();
    versions.map(|version| version.path().join("site-packages")).filter(|it| it.is_dir()).collect()
}

/// Those of `environments`, of the programs that `argv` starts, and of the Python on `PATH`.
pub(super) fn site_packages(
    environments: &[PathBuf],
    argv: &[String],
    confinement: &Confinement,
    root: &Path,
) -> Vec<PathBuf> {
    let commands = shell::of_argv(argv).commands;
    let started =
        commands.iter().filter_map(|command| command.wrappers.iter().chain(&command.words).next());
    let programs = started.map(String::as_str).chain(["python3"]);
    let found = programs
        .filter_map(|program| which::which_in(program, std::env::var_os("PATH"), root).ok());
    let mut environments = environments.to_vec();
    environments.extend(found.filter_map(|program| Some(program.parent()?.parent()?.to_owned())));
    let mut folders: Vec<_> = environments.iter().flat_map(|it| site_packages_of(it)).collect();
    // Only Python knows where a shim leads, and where a user's own packages are.
    if !environments.last().is_some_and(|last| is_environment(last)) {
        let argv = ["python3", "-I", "-S", "-c", ASK].map(String::from);
        let timeout = Some(Duration::from_secs(10));
        let program = Program { argv: &argv, folder: root, timeout, stdin: None, env: &[] };
        let mut said = Vec::new();
        let _ = program.run_confined(Some(confinement), &mut |stream, bytes| {
            said.extend(
                bytes
                    .iter()
                    .filter(|_| stream == Stream::Stdout && said.len() < 1 << 16)
                    .collect::<Vec<_>>(),
            )
        });
        folders.extend(input::text(&said).lines().map(PathBuf::from));
    }
    folders
}

/// The folders from which packages are imported where they lie, each once.
pub(super) fn editable_folders(site_packages: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for entry in site_packages.iter().flat_map(fs::read_dir).flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_finder = name.contains("editable") && name.ends_with(".py");
        let Some(Ok(bytes)) = (is_finder || name.ends_with(".pth")).then(|| fs::read(entry.path()))
        else {
            continue;
        };
        let text = input::text(&bytes);
        let named: Vec<PathBuf> = match is_finder {
            // A finder maps each package to its folder or its file.
            true => (text.lines().filter(|line| !line.starts_with("NAMESPACES")))
                .flat_map(|line| line.split(['\'', '"']).filter(|part| part.starts_with('/')))
                .filter_map(|path| {
                    Some(Path::new(path.trim_end_matches("/__init__.py")).parent()?.into())
                })
                .collect(),
            false => text
                .lines()
                .filter(|line| line.starts_with('/'))
                .map(|it| it.trim().into())
                .collect(),
        };
        for folder in named.iter().map(|folder| receipt_access::resolve(folder)) {
            if !folders.contains(&folder) && !folder.iter().any(|part| part == "site-packages") {
                folders.push(folder);
            }
        }
    }
    folders
}
