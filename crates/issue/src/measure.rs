//! `measure`: the digest and counts of files and folders.

use std::{collections::BTreeSet, path::PathBuf};

use receipt_access::{DoorError, Root, Snapshot, Walk, Workspace, parallel};
use receipt_base::{Code, Digest, Explain, Failure, RootPath, escape};
use receipt_count::Counter;
use receipt_observe::{Counted, TextCounter, format_of, not_given, read_file};
use receipt_procedures::{Format, TEXT};
use receipt_record::{Heading, MeasureRequest, Metrics, Reading, Request, Subject};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Evidence;

const MAX_FILES: usize = 100_000;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Measure {
    /// Files or folders to measure.
    pub paths: Vec<PathBuf>,
    /// In folders, take only what matches one of these globs; a leading ! excludes.
    #[serde(default, rename = "globs")]
    pub glob: Vec<String>,
    /// In folders, leave out what .gitignore ignores.
    #[serde(default)]
    pub gitignore: bool,
    /// Read every file as text, markdown, csv or json, whatever its extension.
    #[serde(default, rename = "as")]
    pub read_as: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Measured {
    pub files: Vec<MeasuredFile>,
    /// `files`, and the sum of each metric that no file failed to give.
    pub totals: Metrics,
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct MeasuredFile {
    pub path: RootPath,
    pub sha256: Digest,
    pub encoding: Option<String>,
    pub metrics: Metrics,
    pub outline: Option<Vec<Heading>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<char>,
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum AskError {
    #[error("{} is not a procedure for files", escape::name(.0))]
    Procedure(String),
    #[error("there is no file to {} in {}{}", .verb, .scope, .notes.iter().map(|note| format!("; {note}")).collect::<String>())]
    NoFiles { verb: &'static str, scope: String, notes: Vec<String> },
    #[error("no path was given")]
    NoPaths,
}

impl Explain for AskError {
    fn code(&self) -> Code {
        match self {
            Self::Procedure(_) => Code::UnknownProcedure,
            Self::NoFiles { .. } | Self::NoPaths => Code::NoFiles,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Procedure(_) => "choose text, markdown, csv or json",
            Self::NoFiles { .. } | Self::NoPaths => {
                "name a file, or a folder that holds one; a glob with a / starts at the root"
            }
        }
        .into()
    }
}

struct Tuned(Counter);

impl TextCounter for Tuned {
    fn start(as_text: bool) -> Self {
        Self(Counter::new(as_text))
    }

    fn feed(&mut self, bytes: &[u8]) {
        self.0.feed(bytes);
    }

    fn finish(self) -> Counted {
        let counts = self.0.finish();
        Counted { encoding: counts.encoding, metrics: counts.metrics, notes: counts.notes }
    }
}

pub fn measure_file(
    root: &Root,
    path: &RootPath,
    read_as: Option<&str>,
) -> Result<Snapshot<Reading>, DoorError> {
    read_file::<Tuned>(root, path, read_as, format_of(path, read_as), None)
}

pub fn measure(workspace: &Workspace, ask: &Measure) -> Result<Evidence<Measured>, Failure> {
    let root = &workspace.root;
    let request = request(workspace, ask)?;
    let scope = request.scope();
    let tree = Walk::new(root, &scope)?.at_most(MAX_FILES).run()?;
    let paths: Vec<&RootPath> = tree.files().collect();
    if paths.is_empty() {
        return Err(AskError::NoFiles {
            verb: "measure",
            scope: scope.to_string(),
            notes: tree.notes(),
        }
        .into());
    }
    let read_as = request.read_as.as_deref();
    let reads = parallel::map(&paths, |&path| {
        measure_file(root, path, read_as).map(|read| (read.digest, read.made))
    });
    let reads = reads.into_iter().collect::<Result<Vec<_>, _>>()?;
    let files = parallel::map(&reads, |(sha256, reading)| {
        let Reading { path, encoding, metrics, outline, delimiter, notes, .. } = reading.clone();
        let path = RootPath::recorded(path);
        MeasuredFile { path, sha256: *sha256, encoding, metrics, outline, delimiter, notes }
    });
    let subjects =
        parallel::map(&reads, |(sha256, reading)| Subject::bytes(&reading.path, *sha256));
    let results: Vec<Reading> = reads.into_iter().map(|(_, reading)| reading).collect();

    let mut totals = Metrics::from_iter([("files", paths.len() as u64)]);
    results.iter().for_each(|reading| totals.add(&reading.metrics));
    let flawed = results.iter().filter(|reading| !reading.notes.is_empty());
    flawed.flat_map(|reading| not_given(reading, read_as)).for_each(|metric| totals.remove(metric));
    let report = Measured { files, totals, notes: tree.notes() };
    let formats: BTreeSet<Format> =
        paths.iter().filter_map(|path| format_of(path, read_as)).collect();
    let procedures =
        [&TEXT].into_iter().chain(formats.into_iter().map(Format::procedure)).collect();
    let notes = report.notes.clone();
    Ok(Evidence {
        request: Request::Measure(request),
        procedures,
        subjects,
        results,
        notes,
        manifest: None,
        report,
    })
}

fn request(workspace: &Workspace, ask: &Measure) -> Result<MeasureRequest, Failure> {
    let read_as = ask.read_as.as_deref().map(str::to_ascii_lowercase);
    if let Some(name) =
        read_as.as_deref().filter(|name| *name != TEXT.name && Format::named(name).is_none())
    {
        return Err(AskError::Procedure(name.into()).into());
    }
    if ask.paths.is_empty() {
        return Err(AskError::NoPaths.into());
    }
    let paths = workspace.root.locate_all(&ask.paths)?;
    let except = workspace.own_files_within(&paths);
    Ok(MeasureRequest { paths, globs: ask.glob.clone(), gitignore: ask.gitignore, except, read_as })
}
