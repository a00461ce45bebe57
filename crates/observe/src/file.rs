//! One file's digest and figures, from a single read.

use receipt_access::{DoorError, Root, Snapshot, for_each_chunk};
use receipt_base::RootPath;
use receipt_procedures::{Figures, Format};
use receipt_record::{Heading, Reading};

/// An implementation of the procedure `text`.
pub trait TextCounter {
    fn start(as_text: bool) -> Self;
    fn feed(&mut self, bytes: &[u8]);
    fn finish(self) -> Counted;
}

pub struct Counted {
    pub encoding: &'static str,
    pub metrics: Vec<(&'static str, u64)>,
    pub notes: Vec<&'static str>,
}

/// The procedure that joins `text`: the one named by `--as`, or else by the file's extension.
pub fn format_of(path: &RootPath, read_as: Option<&str>) -> Option<Format> {
    read_as.map_or_else(|| Format::of_path(path.as_str()), Format::named)
}

/// The metrics that the file's format has, but that it could not be read for. A total would leave it out.
pub fn not_given(reading: &Reading, read_as: Option<&str>) -> impl Iterator<Item = &'static str> {
    let format = format_of(&RootPath::recorded(&reading.path), read_as);
    let definitions = format.into_iter().flat_map(|format| format.procedure().definitions);
    definitions.map(|one| one.metric).filter(|metric| reading.metrics.get(metric).is_none())
}

/// `delimiter` is the recorded one, when a CSV file is measured again.
pub fn read_file<C: TextCounter>(
    root: &Root,
    path: &RootPath,
    read_as: Option<&str>,
    format: Option<Format>,
    delimiter: Option<char>,
) -> Result<Snapshot<Reading>, DoorError> {
    let as_text = read_as == Some("text");
    root.read(path, |bytes| {
        let mut counter = C::start(as_text);
        let mut reader = format.map(|format| format.reader(path.as_str(), delimiter));
        for_each_chunk(bytes, |chunk| {
            counter.feed(chunk);
            reader.iter_mut().for_each(|reader| reader.feed(chunk));
        })?;
        let text = counter.finish();
        let figures = match reader {
            Some(_) if text.encoding == "binary" => Figures {
                notes: vec!["it holds a NUL, so it is measured as binary".into()],
                ..Figures::default()
            },
            Some(reader) => reader.finish(),
            None => Figures::default(),
        };
        let heading = |found: receipt_procedures::Heading| Heading {
            level: found.level,
            line: found.line,
            text: found.text,
        };
        Ok(Reading {
            tests: None,
            path: path.as_str().into(),
            encoding: Some(text.encoding.into()),
            metrics: text.metrics.into_iter().chain(figures.metrics).collect(),
            outline: figures.outline.map(|outline| outline.into_iter().map(heading).collect()),
            delimiter: figures.delimiter,
            notes: text.notes.into_iter().map(String::from).chain(figures.notes).collect(),
            ..Reading::default()
        })
    })
}
