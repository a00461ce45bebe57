//! Reads a transcript a line at a time, and can go on later from where it stopped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use receipt_base::input::{self, InputError, Limit};
use receipt_base::json_lines::{JsonLines, Line, Position};
use receipt_base::{Code, Digest, Explain};
use serde::{Deserialize, Serialize};

use crate::limits::LINE;
use crate::recorder::{Recorder, State};
use crate::{Conversation, Event, Host, Message, Skip, What, gemini};

const BUFFER_BYTES: usize = 256 << 10;
/// A file is given up on if none of its first lines is a host's.
const MAX_STRANGE_LINES: usize = 50;
/// How much of each end of the part that was read must be as it was, for reading to go on.
const MARK_BYTES: u64 = 256;

#[derive(Debug, thiserror::Error)]
pub enum TranscriptError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{0} is no transcript: {1}")]
    NoTranscript(String, &'static str),
}

impl TranscriptError {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Input(error) if error.is_missing())
    }
}

impl Explain for TranscriptError {
    fn code(&self) -> Code {
        match self {
            Self::Input(error) => error.code(),
            Self::NoTranscript(..) => Code::Unreadable,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Input(error) => error.hint(),
            Self::NoTranscript(..) => {
                "give the file as the host wrote it, such as one under ~/.claude/projects, ~/.codex/sessions or ~/.gemini/tmp".into()
            }
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Reader {
    host: Option<Host>,
    position: Position,
    /// The last line that gave its events. It is past `position` until its line feed is written.
    done: u64,
    mark: Option<Digest>,
    has_json: bool,
    state: State,
}

/// Reads a whole transcript for its conversation. A path that names no file gives an empty one:
/// hosts can be told to keep none.
pub fn conversation(host: Host, path: &Path) -> Result<Conversation, TranscriptError> {
    let mut reader = Reader::of(host);
    match reader.read(path, &mut |_| {}) {
        Err(error) if !error.is_missing() => Err(error),
        _ => Ok(reader.state.conversation),
    }
}

impl Reader {
    /// The default reader learns the host from the lines.
    pub fn of(host: Host) -> Self {
        Self { host: Some(host), ..Self::default() }
    }

    pub fn host(&self) -> Option<Host> {
        self.host
    }

    pub fn conversation(&self) -> &Conversation {
        &self.state.conversation
    }

    /// The message that ends the last turn, which no [`What::Reply`] has given yet.
    pub fn open_reply(&self) -> Option<&Message> {
        self.state.open_reply()
    }

    /// Gives the events of what was added to the file since the last call.
    pub fn read(
        &mut self,
        path: &Path,
        take: &mut dyn FnMut(Event),
    ) -> Result<(), TranscriptError> {
        let name = path.display().to_string();
        let failed = |error| InputError::Unreadable(name.clone(), error);
        let mut file = input::open(path)?;
        if !file.metadata().map_err(failed)?.is_file() {
            return Err(failed(io::Error::other("it is not a regular file")).into());
        }
        if self.mark.is_some() && self.mark != self.mark_of(&mut file).ok() {
            *self = Self { host: self.host, ..Self::default() };
            take(Event { line: 0, by_subagent: false, what: What::Restarted });
        }
        file.seek(SeekFrom::Start(self.position.bytes)).map_err(failed)?;
        let read = self.read_from(BufReader::with_capacity(BUFFER_BYTES, &file), &name, take);
        self.mark = Some(self.mark_of(&mut file).map_err(failed)?);
        read
    }

    /// The same, from a source that stands where the last call stopped.
    pub fn read_from(
        &mut self,
        mut source: impl BufRead,
        name: &str,
        take: &mut dyn FnMut(Event),
    ) -> Result<(), TranscriptError> {
        let failed = |error| InputError::Unreadable(name.into(), error);
        if self.position == Position::default() {
            let start = source.fill_buf().map_err(failed)?;
            // Neither can be cut into lines of JSON as it is, and no host adds to either.
            let is_utf16 = start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff");
            if is_utf16 || gemini::is_one_document(&input::text(&start[..start.len().min(64)])) {
                let bytes = input::read_from(
                    source,
                    name,
                    Limit { what: "a transcript that is UTF-16 or one JSON document", ..LINE },
                )?;
                return self.read_whole(&input::text(&bytes), name, take);
            }
        }
        self.read_lines(source, name, take)
    }

    fn read_whole(
        &mut self,
        text: &str,
        name: &str,
        take: &mut dyn FnMut(Event),
    ) -> Result<(), TranscriptError> {
        if self.has_json {
            *self = Self { host: self.host, ..Self::default() };
            take(Event { line: 0, by_subagent: false, what: What::Restarted });
        }
        if !gemini::is_one_document(text) {
            let read = self.read_lines(text.as_bytes(), name, take);
            self.position = Position::default();
            return read;
        }
        let mut recorder = Recorder {
            host: Host::Gemini,
            state: &mut self.state,
            line: 1,
            by_subagent: false,
            take,
        };
        if !gemini::read_document(text, &mut recorder) {
            return Err(TranscriptError::NoTranscript(
                name.into(),
                "it is not a whole Gemini chat",
            ));
        }
        (self.host, self.has_json) = (Some(Host::Gemini), true);
        Ok(())
    }

    fn read_lines(
        &mut self,
        source: impl BufRead,
        name: &str,
        take: &mut dyn FnMut(Event),
    ) -> Result<(), TranscriptError> {
        let failed = |error| InputError::Unreadable(name.into(), error);
        let mut lines = JsonLines::resume(source, LINE, self.position);
        // Lines that came before any showed the file to be a transcript.
        let mut strange = Vec::new();
        while let Some(line) = lines.next_line().map_err(failed)? {
            if line.number <= self.done {
                continue;
            }
            // Skipping the line could pass off a later prompt as the first.
            if line.is_too_long && self.conversation().opening.is_empty() {
                return Err(
                    InputError::TooLarge(format!("line {} of {name}", line.number), LINE).into()
                );
            }
            let read = self.read_line(&line, take);
            self.has_json |= self.host.is_some() && matches!(read, Ok(()) | Err(Skip::Unknown(_)));
            if line.is_ended || read != Err(Skip::CutOff) {
                self.done = line.number;
            }
            if let Err(skip) = read {
                strange.push(Event {
                    line: line.number,
                    by_subagent: false,
                    what: What::PassedOver(skip),
                });
            }
            if self.has_json {
                strange.drain(..).for_each(&mut *take);
            } else if strange.len() == MAX_STRANGE_LINES {
                break;
            }
        }
        if strange.is_empty() {
            self.position = lines.position();
            return Ok(());
        }
        self.done = 0;
        let is_json = |event: &Event| matches!(event.what, What::PassedOver(Skip::Unknown(_)));
        let why = match strange.iter().any(is_json) {
            true => "its lines are not those of Claude Code, Codex, Gemini or Cursor",
            false => "no line of it is JSON",
        };
        Err(TranscriptError::NoTranscript(name.into(), why))
    }

    fn read_line(&mut self, line: &Line, take: &mut dyn FnMut(Event)) -> Result<(), Skip> {
        if line.is_too_long {
            return Err(Skip::TooLong);
        }
        let broken = || if line.is_ended { Skip::NotJson } else { Skip::CutOff };
        if self.host.is_none() {
            let entry = line.parse().map_err(|_| broken())?;
            self.host = Host::ALL.iter().copied().find(|host| (host.adapter().wrote)(&entry));
        }
        let host = self.host.ok_or(Skip::Unknown(None))?;
        let mut recorder =
            Recorder { host, state: &mut self.state, line: line.number, by_subagent: false, take };
        let read = (host.adapter().read_line)(&input::text(line.bytes), &mut recorder);
        read.map_err(|skip| if skip == Skip::NotJson { broken() } else { skip })
    }

    fn mark_of(&self, file: &mut File) -> io::Result<Digest> {
        let length = self.position.bytes.min(MARK_BYTES);
        let mut ends = vec![0; 2 * length as usize];
        let (head, tail) = ends.split_at_mut(length as usize);
        for (start, end) in [(0, head), (self.position.bytes - length, tail)] {
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(end)?;
        }
        Ok(Digest::of(&ends))
    }
}
