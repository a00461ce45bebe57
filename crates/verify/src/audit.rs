//! `audit`: holds each turn's last message, in many transcripts, against the events before it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use receipt_base::input::InputError;
use receipt_base::{Code, Exit, Explain, Failure, escape};
use receipt_transcript::{Host, Places, Skip, TranscriptError};
use serde::Serialize;

use crate::events::{Judged, Met, Status, replay};

pub const CAVEAT: &str =
    "A transcript is the host's word: nothing was run again, and nothing is signed.";

/// A note names this many of the lines that were passed over for one reason.
const NAMED_LINES: usize = 5;
const MAX_REASONS: usize = 16;

#[derive(Debug, Serialize)]
pub struct Audit {
    pub transcripts: Vec<Transcript>,
    /// Files that could not be read as transcripts.
    pub passed_over: Vec<PassedOver>,
    pub totals: Totals,
}

#[derive(Debug, Serialize)]
pub struct Transcript {
    pub path: String,
    pub host: Host,
    pub turns: Vec<Turn>,
    /// Lines that were passed over.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Turn {
    /// Of its last message, from 1.
    pub line: u64,
    pub claims: Vec<Judged>,
}

#[derive(Debug, Serialize)]
pub struct PassedOver {
    pub path: String,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct Totals {
    pub transcripts: usize,
    pub turns: usize,
    pub claims: usize,
    #[serde(flatten)]
    pub by_status: BTreeMap<Status, usize>,
}

/// A claim, with the transcript and the turn that it is from.
pub type Found<'a> = (&'a Transcript, &'a Turn, &'a Judged);

#[derive(Debug, thiserror::Error)]
#[error("no host keeps a transcript of {0} in its usual folder")]
pub struct NoTranscripts(String);

impl Explain for NoTranscripts {
    fn code(&self) -> Code {
        Code::Missing
    }

    fn hint(&self) -> String {
        "run it in the folder where the agent worked, or name the files or folders: receipt audit ~/.claude/projects".into()
    }
}

/// Where the hosts keep this project's transcripts.
pub fn usual_paths(places: &Places) -> Result<Vec<PathBuf>, NoTranscripts> {
    let paths: Vec<_> = Host::ALL.iter().flat_map(|host| host.transcripts(places)).collect();
    if paths.is_empty() {
        Err(NoTranscripts(places.project.display().to_string()))
    } else {
        Ok(paths)
    }
}

/// `paths` are transcripts, or folders to look through for them.
pub fn audit(paths: &[PathBuf]) -> Result<Audit, Failure> {
    let (mut files, mut passed_over) = (Vec::new(), Vec::new());
    for path in paths {
        let unreadable = |error| InputError::Unreadable(path.display().to_string(), error);
        match fs::metadata(path).map_err(unreadable)?.is_dir() {
            true => look_through(path, &mut files, &mut passed_over),
            false => files.push(path.clone()),
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(fs::canonicalize(file).unwrap_or_else(|_| file.clone())));

    let mut transcripts = Vec::new();
    for read in receipt_access::parallel::map(&files, |file| read(file)) {
        match read {
            Ok(transcript) => transcripts.push(transcript),
            Err(file) => passed_over.push(file),
        }
    }
    let turns = transcripts.iter().flat_map(|transcript| &transcript.turns);
    let claims = turns.clone().flat_map(|turn| &turn.claims);
    let count = |status| (status, claims.clone().filter(|claim| claim.status == status).count());
    let totals = Totals {
        transcripts: transcripts.len(),
        turns: turns.count(),
        claims: claims.clone().count(),
        by_status: Status::WORST_FIRST.map(count).into(),
    };
    Ok(Audit { transcripts, passed_over, totals })
}

/// Links to folders are not followed. Of `.json` files, only Gemini's older chats are transcripts.
fn look_through(folder: &Path, files: &mut Vec<PathBuf>, passed_over: &mut Vec<PassedOver>) {
    let mut entries: Vec<_> = match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().collect(),
        Err(error) => return passed_over.push(PassedOver::new(folder, error.to_string())),
    };
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            look_through(&entry.path(), files, passed_over);
        } else if name.ends_with(".jsonl")
            || name.starts_with("session-") && name.ends_with(".json")
        {
            files.push(entry.path());
        }
    }
}

fn read(path: &Path) -> Result<Transcript, PassedOver> {
    let mut turns = Vec::new();
    let mut skipped = BTreeMap::<Skip, (usize, Vec<u64>)>::new();
    let host = replay(path, &mut |met| match met {
        Met::Turn(message, claims) => {
            turns.push(Turn { line: message.line, claims: merged(claims) })
        }
        Met::PassedOver(line, skip) => {
            let is_listed = skipped.len() < MAX_REASONS
                || skipped.contains_key(&skip)
                || !matches!(skip, Skip::Unknown(_));
            let (count, lines) =
                skipped.entry(if is_listed { skip } else { Skip::Unknown(None) }).or_default();
            *count += 1;
            lines.extend((lines.len() < NAMED_LINES).then_some(line));
        }
    });
    let host = host.map_err(|error| match error {
        TranscriptError::NoTranscript(_, why) => {
            PassedOver::new(path, format!("no transcript: {why}"))
        }
        TranscriptError::Input(InputError::Unreadable(_, error)) => {
            PassedOver::new(path, error.to_string())
        }
        error => PassedOver::new(path, error.to_string()),
    })?;
    let host = host.ok_or_else(|| PassedOver::new(path, "it is empty".into()))?;
    let note = |(skip, (count, lines)): (Skip, (usize, Vec<u64>))| match lines.as_slice() {
        [line] => format!("passed over line {line}, which is {skip}"),
        _ => {
            let more = if count > lines.len() { ", …" } else { "" };
            format!("passed over {count} lines that are {skip}: {}{more}", escape::list(lines))
        }
    };
    let notes = skipped.into_iter().map(note).collect();
    Ok(Transcript { path: path.display().to_string(), host, turns, notes })
}

/// "All 14 tests pass" is judged as a pass and as a count, and is listed once, by the worse.
fn merged(mut claims: Vec<Judged>) -> Vec<Judged> {
    claims.dedup_by(|later, kept| {
        let is_same = (later.kind, &later.text) == (kept.kind, &kept.text);
        if is_same && later.status > kept.status {
            std::mem::swap(later, kept);
        }
        is_same
    });
    claims
}

impl PassedOver {
    fn new(path: &Path, reason: String) -> Self {
        Self { path: path.display().to_string(), reason }
    }
}

impl Audit {
    pub fn exit(&self) -> Exit {
        match self.totals.by_status.iter().any(|(status, count)| status.is_alarm() && *count > 0) {
            true => Exit::Refuted,
            false if self.with_status(Status::Unclear).count() == self.totals.claims => {
                Exit::Unchecked
            }
            false => Exit::Confirmed,
        }
    }

    /// The files and lines that were passed over.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let files = self
            .passed_over
            .iter()
            .map(|file| format!("{}: passed over: {}", file.path, file.reason));
        let lines = self
            .transcripts
            .iter()
            .flat_map(|file| file.notes.iter().map(move |note| format!("{}: {note}", file.path)));
        files.chain(lines)
    }

    pub fn with_status(&self, status: Status) -> impl Iterator<Item = Found<'_>> {
        let turns = self
            .transcripts
            .iter()
            .flat_map(|file| file.turns.iter().map(move |turn| (file, turn)));
        let claims =
            turns.flat_map(|(file, turn)| turn.claims.iter().map(move |claim| (file, turn, claim)));
        claims.filter(move |(.., claim)| claim.status == status)
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counts =
            [(self.claims, "claim"), (self.turns, "turn"), (self.transcripts, "transcript")];
        let [claims, turns, transcripts] = counts.map(|(count, noun)| escape::counted(count, noun));
        write!(f, "{claims} about checks in {turns} of {transcripts}")?;
        let present = self.by_status.iter().rev().filter(|(_, count)| **count > 0);
        let parts: Vec<_> =
            present.map(|(status, count)| format!("{count} {}", status.name())).collect();
        if parts.is_empty() {
            return Ok(());
        }
        write!(f, ": {}", parts.join(", "))?;
        // With a stale claim such an audit exits with 0, which must not be taken for a pass.
        let is_open =
            |(status, count): (&Status, &usize)| *count == 0 || status.exit() == Exit::Unchecked;
        if self.by_status.iter().all(is_open) {
            f.write_str(". Nothing was confirmed, and nothing refuted.")?;
        }
        Ok(())
    }
}
