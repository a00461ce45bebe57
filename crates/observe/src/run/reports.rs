//! Finds and reads the JUnit reports that a run wrote. Those of earlier runs count for nothing.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::BufReader,
    path::{Path, PathBuf},
    time::SystemTime,
};

use receipt_access::{DoorError, Fault, Globs, Root};
use receipt_base::{Failure, RootPath};
use receipt_runners::{BadJunit, Counts, Outcome, Report, Runner, SideReports, junit};

/// Folders that are large, and hold no reports of this project's.
const NOT_SEARCHED: [&str; 6] =
    [".git", ".venv", ".gradle", "node_modules", "classes", "test-classes"];

/// The files below a folder that fit a glob, and when each was last written.
struct Matches {
    top: PathBuf,
    globs: Globs,
    before: BTreeMap<PathBuf, Option<SystemTime>>,
}

impl Matches {
    fn new(folder: &Path, glob: &str) -> Result<Self, Failure> {
        let parts: Vec<_> = glob.split('/').collect();
        let plain = parts.iter().position(|part| Globs::is_wild(part)).unwrap_or(parts.len() - 1);
        let (top, globs) =
            (folder.join(parts[..plain].join("/")), Globs::anchored([parts[plain..].join("/")])?);
        let mut matches = Self { top, globs, before: BTreeMap::new() };
        matches.before = matches.now();
        Ok(matches)
    }

    fn now(&self) -> BTreeMap<PathBuf, Option<SystemTime>> {
        let (mut found, mut folders) =
            (BTreeMap::new(), vec![(self.top.clone(), RootPath::root())]);
        while let Some((folder, from_top)) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
                let path = from_top.join(&name);
                if kind.is_dir() && !NOT_SEARCHED.contains(&path.file_name()) {
                    folders.push((entry.path(), path));
                } else if kind.is_file() && self.globs.matches(&path) {
                    found.insert(entry.path(), entry.metadata().and_then(|it| it.modified()).ok());
                }
            }
        }
        found
    }

    fn written(&self) -> impl Iterator<Item = PathBuf> {
        self.now()
            .into_iter()
            .filter(|(path, time)| self.before.get(path) != Some(time))
            .map(|it| it.0)
    }
}

/// Reports that a runner writes beside its output.
pub(super) struct Watched(Runner, Option<Matches>);

impl Watched {
    pub fn new(folder: &Path, side: &SideReports) -> Self {
        Self(side.runner, Matches::new(folder, &side.glob).ok())
    }

    /// One that is cut short was begun by a run that broke off. If one cannot be read, none counts.
    pub fn read_into(&self, report: &mut Report) {
        let read = |path| junit(BufReader::new(File::open(path)?));
        match self.1.iter().flat_map(Matches::written).map(read).collect::<Result<_, _>>().map(sum)
        {
            Ok(Some(side)) => report.add_side_reports(self.0, side),
            Err(BadJunit::Truncated) => report.broke_off(self.0),
            _ => {}
        }
    }
}

fn sum(reports: Vec<Report>) -> Option<Report> {
    reports.into_iter().reduce(|mut sum, report| {
        sum.absorb(report);
        sum
    })
}

/// The file, folder or glob that the request names.
pub(super) struct Asked<'a> {
    root: &'a Root,
    path: &'a RootPath,
    /// Whether it is a folder is known only once the run has made it.
    several: Matches,
    _earlier: SetAside,
}

impl<'a> Asked<'a> {
    pub fn new(root: &'a Root, path: &'a RootPath) -> Result<Self, Failure> {
        let several = match Globs::is_wild(path.as_str()) && !root.is_folder(path) {
            true => Matches::new(root.path(), path.as_str())?,
            false => Matches::new(&root.absolute(path), "**/*.xml")?,
        };
        Ok(Self { root, path, several, _earlier: SetAside::new(root, path)? })
    }

    /// Puts their figures in place of the printed ones, unless they hide failures. Gives their paths.
    pub fn read_into(
        self,
        report: &mut Report,
        notes: &mut Vec<String>,
    ) -> Result<Vec<RootPath>, BadJunit> {
        let Self { root, path, .. } = self;
        let is_one = root.is_file(path) || root.is_symlink(path) && !root.is_folder(path);
        let paths = match is_one {
            true => vec![path.clone()],
            false => self.several.written().filter_map(|file| root.locate(&file).ok()).collect(),
        };
        let (mut reports, mut files, mut problem) = (Vec::new(), Vec::new(), None);
        for file in paths {
            match read_report(root, &file) {
                Ok(Ok(report)) => {
                    reports.push(report);
                    files.push(file);
                }
                // Its tests may all have passed, so `passed=0` would be as unfounded as 1.
                Ok(Err(error @ BadJunit::TooLarge)) => return Err(error),
                Ok(Err(BadJunit::NotJunit)) if !is_one => {}
                Ok(Err(error)) => problem = Some(format!("{file} is no JUnit report: {error}")),
                Err(error) => problem = Some(error.to_string()),
            }
        }
        let printed = std::mem::take(report);
        *report = sum(reports).filter(|_| problem.is_none()).unwrap_or_else(|| {
            notes.push(problem.unwrap_or_else(|| format!("this run did not write {path}")));
            Report { counts: Some(Counts::default()), ..Report::default() }
        });
        (report.progress, report.filtered) = (printed.progress, printed.filtered);
        // The reports may be of only one of the suites that ran.
        let failures = printed.named(Outcome::Failed).count() as u64;
        let shown = printed.counts.unwrap_or(Counts { failed: failures, ..Counts::default() });
        if let Some(counts) = report
            .counts
            .as_mut()
            .filter(|it| it.failed == 0 && shown.failed > 0 && !files.is_empty())
        {
            (counts.passed, counts.failed) =
                (counts.run().max(shown.run()) - shown.failed, shown.failed);
            report
                .tests
                .extend(printed.tests.into_iter().filter(|it| it.1.outcome == Outcome::Failed));
            notes.push(format!("the output reports failed tests, though {path} shows none"));
        }
        Ok(files)
    }
}

fn read_report(root: &Root, path: &RootPath) -> Result<Result<Report, BadJunit>, DoorError> {
    root.read(path, |bytes| Ok(junit(bytes))).map(|read| read.made)
}

/// An earlier run's report, kept out of the way. Neither a new mtime nor the same bytes could tell
/// a report that this run wrote from one that it found.
struct SetAside(Option<(PathBuf, PathBuf)>);

impl SetAside {
    fn new(root: &Root, path: &RootPath) -> Result<Self, DoorError> {
        if !matches!(read_report(root, path), Ok(Ok(_))) {
            return Ok(Self(None));
        }
        let place = root.absolute(path);
        let aside = place.with_added_extension(format!("before-{}", std::process::id()));
        fs::rename(&place, &aside)
            .map_err(|error| DoorError { path: path.clone(), fault: Fault::Unreadable(error) })?;
        Ok(Self(Some((place, aside))))
    }
}

impl Drop for SetAside {
    fn drop(&mut self) {
        if let Some((place, aside)) = &self.0 {
            let _ = if place.exists() { fs::remove_file(aside) } else { fs::rename(aside, place) };
        }
    }
}
