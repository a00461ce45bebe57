//! Finds the JSON objects in a worker's output: one a line, indented, or in an array, with other
//! lines between them. It only matches brackets; `serde_json` judges what lies inside.

use serde::Deserialize;

use super::Fault;
use super::run::clip;

const MAX_LINE_BYTES: usize = 64 << 20;
const MAX_NESTING: usize = 128;
const LONG_LINE: Fault = Fault::Limit("a line or JSON object of a handback may have 64 MiB");

/// Text that began as a JSON object, and may be broken.
#[derive(Default)]
pub(crate) struct Object {
    pub text: String,
    /// Its last bracket came; it was not cut off.
    pub is_closed: bool,
    /// Where it starts, counted from 0.
    first_line: u64,
}

impl Object {
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Fault> {
        serde_json::from_str(&self.text).map_err(|error| {
            // The error counts lines from the start of the object; the user counts from the top.
            let message = error.to_string();
            let problem = message.rsplit_once(" at line ").map_or(&*message, |(start, _)| start);
            Fault::Malformed { line: self.first_line + error.line() as u64, problem: clip(problem) }
        })
    }

    /// The event's `type`, where it has one.
    pub fn kind(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct Tagged {
            r#type: String,
        }
        Some(self.parse::<Tagged>().ok()?.r#type)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    BetweenObjects,
    OtherText,
    Object,
    String,
    Escape,
}

#[derive(Default)]
pub(crate) struct Splitter {
    place: Place,
    object: Object,
    /// The brackets that are open, outermost first.
    brackets: Vec<u8>,
    /// The last byte of the object that is neither white space nor within a string.
    previous: u8,
    line: u64,
    line_bytes: usize,
    saw_other_text: bool,
}

impl Splitter {
    /// Consumes `text` up to the end of the next object, or all of it.
    pub fn next(&mut self, text: &mut &str) -> Result<Option<Object>, Fault> {
        while !text.is_empty() {
            let was_in_object = self.in_object();
            let (taken, rest) = text.split_at(self.step(text)?);
            *text = rest;

            let ends_line = taken.ends_with('\n');
            self.line_bytes += taken.len() - usize::from(ends_line);
            if was_in_object {
                self.object.text.push_str(taken);
            }
            if self.line_bytes.max(self.object.text.len()) > MAX_LINE_BYTES {
                return Err(LONG_LINE);
            }
            if ends_line {
                self.line += 1;
                self.line_bytes = 0;
            }
            if was_in_object && !self.in_object() {
                return Ok(Some(std::mem::take(&mut self.object)));
            }
        }
        Ok(None)
    }

    pub fn in_object(&self) -> bool {
        matches!(self.place, Place::Object | Place::String | Place::Escape)
    }

    pub fn saw_other_text(&self) -> bool {
        self.saw_other_text
    }

    /// The object in which the output ended.
    pub fn take_open(&mut self) -> Option<Object> {
        self.in_object().then(|| std::mem::take(&mut self.object))
    }

    /// Moves to the next place, and gives the bytes to consume. A line feed is only ever the last.
    fn step(&mut self, text: &str) -> Result<usize, Fault> {
        let Some(first) = text.chars().next() else { return Ok(0) };
        match (self.place, first) {
            (Place::BetweenObjects, '{') => {
                self.place = Place::Object;
                self.brackets.clear();
                self.object.first_line = self.line;
                return Ok(0);
            }
            (Place::BetweenObjects, '[' | ',' | ']' | '\u{feff}') => {}
            (Place::BetweenObjects, _) if first.is_whitespace() => {}
            (Place::BetweenObjects, _) => {
                self.place = Place::OtherText;
                self.saw_other_text = true;
            }
            // No JSON string spans lines, so an object that is cut off in one ends there.
            (Place::OtherText | Place::String | Place::Escape, '\n') => {
                self.place = Place::BetweenObjects;
            }
            (Place::OtherText, _) => return Ok(text.find('\n').unwrap_or(text.len())),
            (Place::String, '"') => self.place = Place::Object,
            (Place::String, '\\') => self.place = Place::Escape,
            (Place::String, _) => {
                let end = memchr::memchr3(b'"', b'\\', b'\n', text.as_bytes());
                return Ok(end.unwrap_or(text.len()));
            }
            (Place::Escape, _) => self.place = Place::String,
            (Place::Object, _) => return self.step_in_object(first),
        }
        Ok(first.len_utf8())
    }

    fn step_in_object(&mut self, next: char) -> Result<usize, Fault> {
        match next {
            // A line starts an object where none can stand: the one before it was cut off.
            '{' if self.line_bytes == 0 && !self.expects_value() => {
                self.place = Place::BetweenObjects;
                return Ok(0);
            }
            '{' | '[' if self.brackets.len() == MAX_NESTING => {
                // Prose and source code pile up brackets too, and have no such limit.
                if !self.is_json_so_far() {
                    self.place = Place::OtherText;
                    return Ok(0);
                }
                return Err(Fault::Limit("JSON may be nested 128 deep"));
            }
            '{' | '[' => self.brackets.push(next as u8),
            '}' | ']' => {
                self.brackets.pop();
                if self.brackets.is_empty() {
                    self.object.is_closed = true;
                    self.place = Place::BetweenObjects;
                }
            }
            '"' => self.place = Place::String,
            _ => {}
        }
        if !next.is_ascii_whitespace() {
            self.previous = u8::try_from(next).unwrap_or_default();
        }
        Ok(next.len_utf8())
    }

    fn expects_value(&self) -> bool {
        matches!(
            (self.brackets.last(), self.previous),
            (None, _) | (Some(b'{'), b':') | (Some(b'['), b'[' | b',')
        )
    }

    fn is_json_so_far(&self) -> bool {
        serde_json::from_str::<serde::de::IgnoredAny>(&self.object.text)
            .is_err_and(|error| error.is_eof())
    }
}
