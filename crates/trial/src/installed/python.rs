//! A Python package's `RECORD` lists its files and their hashes. What differs, or is in none, is an edit.

use std::{
    collections::HashSet,
    fs,
    io::Read,
    path::{Path, PathBuf},
    time::SystemTime,
};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use receipt_access::{parallel, resolve};
use receipt_base::input::{self, Limit};
use sha2::{Digest, Sha256};

use super::{Installed, SLACK, entries, written_at};
use crate::copy::site_packages_of;

/// These score the tests, so they are hashed whatever their times say.
const RUNNERS: [&str; 2] = ["pytest-", "pluggy-"];

/// Distributors patch these and leave their records as they were.
const PATCHED: [&str; 2] = ["pip-", "setuptools-"];

/// Python runs these by itself as it starts.
const STARTERS: [&str; 2] = ["sitecustomize", "usercustomize"];

/// What uv and virtualenv put into each environment, with no record.
const OWN: &str = "_virtualenv.";

const LIMIT: Limit = Limit { what: "an installed file", mib: 64 };

struct Package {
    /// Its `dist-info`.
    folder: PathBuf,
    record: String,
    /// `None` if no installer has signed it.
    installed_at: Option<SystemTime>,
}

impl Package {
    /// Each file's path from `site-packages`, and its hash if it has one.
    fn files(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.record.lines().filter_map(|line| {
            let (path, hash) = line.rsplit_once(',')?.0.rsplit_once(',')?;
            Some((path.trim_matches('"'), hash.strip_prefix("sha256=")))
        })
    }

    fn is_named(&self, start: &str) -> bool {
        self.folder
            .file_name()
            .is_some_and(|it| it.as_encoded_bytes().starts_with(start.as_bytes()))
    }
}

pub(super) fn edited(installed: &Installed, environment: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = scripts_named_python(environment).collect();
    // Conda rewrites files as it installs them, and keeps its records elsewhere.
    let folders = site_packages_of(environment).into_iter();
    for folder in folders.filter(|_| !environment.join("conda-meta").is_dir()) {
        let is_package = |path: &PathBuf| path.extension().is_some_and(|it| it == "dist-info");
        let found: Vec<_> = entries(&folder).map(|it| it.path()).filter(is_package).collect();
        let packages = parallel::map(&found, |folder| Package {
            folder: folder.clone(),
            record: text(&folder.join("RECORD")),
            installed_at: written_at(&folder.join("INSTALLER")),
        });
        let altered = parallel::map(&packages, |it| altered(installed, &folder, it, &packages));
        files.extend(altered.into_iter().flatten());
        files.extend(unrecorded(installed, environment, &folder, &packages));
        let planted = packages.iter().filter(|it| is_planted(installed, &folder, it));
        files.extend(planted.map(|package| package.folder.join("RECORD")));
    }
    files.retain(|file| written_at(file).is_some_and(|time| installed.work.covers(time)));
    files
}

/// An interpreter that is a script of the worker's can print whatever it likes.
fn scripts_named_python(environment: &Path) -> impl Iterator<Item = PathBuf> {
    let is_script = |program: &PathBuf| {
        let mut start = [0; 2];
        let opened = program.is_file().then(|| fs::File::open(program).ok()).flatten();
        opened.is_some_and(|mut it| it.read_exact(&mut start).is_ok()) && start == *b"#!"
    };
    ["bin/python", "bin/python3"]
        .map(|it| resolve(&environment.join(it)))
        .into_iter()
        .filter(is_script)
}

/// The package's code that is not what it, or another package with the same file, brought.
fn altered(
    installed: &Installed,
    folder: &Path,
    package: &Package,
    all: &[Package],
) -> Vec<PathBuf> {
    let is_runner = RUNNERS.iter().any(|start| package.is_named(start));
    let is_patched = PATCHED.iter().any(|start| package.is_named(start));
    let is_code = |path: &str| {
        [".pth", "/entry_points.txt"].iter().any(|it| path.ends_with(it))
            || !is_patched && path.ends_with(".py")
            || is_runner && path.starts_with("../")
    };
    let altered = |(path, hash): (&str, Option<&str>)| {
        let (hash, file) = (hash.filter(|_| is_code(path))?, folder.join(path));
        let written = written_at(&file).filter(|time| installed.work.covers(*time))?;
        (is_runner || Some(written) > package.installed_at).then_some(())?;
        let now = URL_SAFE_NO_PAD.encode(Sha256::digest(bytes(&file)?));
        let is_known = hash.trim_end_matches('=') == now
            || all.iter().any(|other| other.record.contains(&format!("{path},sha256={now}")));
        (!is_known).then(|| resolve(&file))
    };
    let mut files: Vec<_> = package.files().filter_map(altered).collect();
    let record = package.folder.join("RECORD");
    if is_runner && written_at(&record) > package.installed_at.map(|time| time + SLACK) {
        files.push(record);
    }
    files
}

/// The modules and `.pth` files that no package brought.
fn unrecorded(
    installed: &Installed,
    environment: &Path,
    folder: &Path,
    packages: &[Package],
) -> Vec<PathBuf> {
    let paths = packages.iter().flat_map(Package::files);
    let recorded: HashSet<&str> = paths.filter_map(|(path, _)| path.split('/').next()).collect();
    // What `setup.py install` left lists only its modules.
    let eggs = entries(folder).map(|it| it.path());
    let eggs = eggs.filter(|it| it.extension().is_some_and(|it| it == "egg-info"));
    let modules: String = eggs.map(|egg| text(&egg.join("top_level.txt")) + "\n").collect();
    let made = written_at(&environment.join("pyvenv.cfg"));
    let last = packages.iter().map(|package| package.installed_at).max().flatten().max(made);
    let unrecorded = |entry: fs::DirEntry| {
        let (name, path) = (entry.file_name().into_string().ok()?, entry.path());
        let module = name.strip_suffix(".py").unwrap_or(&name);
        match () {
            () if recorded.contains(&*name) || modules.lines().any(|it| it == module) => None,
            () if name.starts_with(OWN) => {
                (written_at(&path) > last.map(|time| time + SLACK)).then_some(path)
            }
            () if name.ends_with(".pth") => (!only_adds_code(installed, &path)).then_some(path),
            () if name.ends_with(".py") => Some(path),
            // pip leaves `~name` if it is stopped.
            () => {
                Some(path.join("__init__.py")).filter(|it| it.is_file() && !name.starts_with('~'))
            }
        }
    };
    entries(folder).filter_map(unrecorded).collect()
}

/// Whether a `.pth` file only names folders, and none brings code that runs unasked.
fn only_adds_code(installed: &Installed, file: &Path) -> bool {
    let is_plain = |line: &str| {
        let folder = resolve(&file.with_file_name("").join(line.trim_end()));
        // The trial leaves a new one out of the tree, and Python's own library may have one.
        let is_known = installed.tops.iter().any(|top| folder.starts_with(top))
            || folder.join("os.py").is_file();
        let starts = |name: &&str| {
            let written = written_at(&folder.join(format!("{name}.py")));
            written.is_some_and(|time| installed.work.covers(time))
        };
        !runs_code(line) && (is_known || !STARTERS.iter().any(starts))
    };
    text(file).lines().all(is_plain)
}

fn runs_code(line: &str) -> bool {
    line.starts_with("import ") || line.starts_with("import\t")
}

/// Whether it is the runner or runs in each test unasked, and came from no index nor from the base.
fn is_planted(installed: &Installed, folder: &Path, package: &Package) -> bool {
    let origin: serde_json::Value =
        serde_json::from_str(&text(&package.folder.join("direct_url.json"))).unwrap_or_default();
    let source = origin["url"].as_str().and_then(|url| url.strip_prefix("file://"));
    let source = source.map(|path| resolve(Path::new(&path.replace("%20", " "))));
    let is_foreign = match source {
        Some(source) => !installed.projects.contains(&source),
        None => package.installed_at.is_none(),
    };
    // An editable install starts a finder, which only finds.
    let is_editable = origin["dir_info"]["editable"] == true;
    let starts = |(path, _): (&str, _)| {
        STARTERS.iter().any(|name| path.starts_with(name))
            || !is_editable
                && path.ends_with(".pth")
                && text(&folder.join(path)).lines().any(runs_code)
    };
    is_foreign
        && (RUNNERS.iter().any(|start| package.is_named(start))
            || text(&package.folder.join("entry_points.txt")).contains("[pytest11]")
            || package.files().any(starts))
}

fn bytes(file: &Path) -> Option<Vec<u8>> {
    // To open a pipe is to wait for ever.
    file.is_file().then(|| input::read(file, LIMIT).ok())?
}

fn text(file: &Path) -> String {
    input::text(&bytes(file).unwrap_or_default()).into_owned()
}
