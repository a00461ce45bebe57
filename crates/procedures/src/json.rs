//! Procedure `json`, version 1: validates as it streams, and counts `items` in constant memory
//! (`spec/procedures/json.md`).

use crate::Figures;

const MAX_DEPTH: u32 = u128::BITS;

/// What may come next.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Top,
    Value,
    ValueOrClose,
    Key,
    KeyOrClose,
    Colon,
    CommaOrClose,
    String,
    Escape,
    /// This many digits of a `\u` escape.
    Hex(u8),
    /// The rest of `true`, `false` or `null`.
    Word(&'static [u8]),
    Number(Number),
}

/// The part of a number that was read last.
#[derive(Clone, Copy, PartialEq)]
enum Number {
    Minus,
    Zero,
    Integer,
    Point,
    Fraction,
    E,
    ExponentSign,
    Exponent,
}

impl Number {
    fn then(self, byte: u8) -> Option<Self> {
        Some(match (self, byte) {
            (Self::Minus, b'0') => Self::Zero,
            (Self::Minus | Self::Integer, b'0'..=b'9') => Self::Integer,
            (Self::Zero | Self::Integer, b'.') => Self::Point,
            (Self::Point | Self::Fraction, b'0'..=b'9') => Self::Fraction,
            (Self::Zero | Self::Integer | Self::Fraction, b'e' | b'E') => Self::E,
            (Self::E, b'+' | b'-') => Self::ExponentSign,
            (Self::E | Self::ExponentSign | Self::Exponent, b'0'..=b'9') => Self::Exponent,
            _ => return None,
        })
    }

    fn is_whole(self) -> bool {
        matches!(self, Self::Zero | Self::Integer | Self::Fraction | Self::Exponent)
    }
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Fault {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("a string holds a raw line break or control character")]
    Control,
    #[error("JSON has no {0}")]
    Foreign(&'static str),
    #[error("nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("more follows a complete value")]
    Trailing,
    #[error("JSON Lines needs each value on one line")]
    Spread,
    #[error("the file ends inside a value")]
    CutShort,
}

pub(crate) struct Counter {
    named_as_lines: bool,
    state: State,
    in_key: bool,
    /// A bit for each open array (0) or object (1), the innermost lowest.
    open: u128,
    depth: u32,
    /// Values begun at the top, and directly inside one there.
    values: u64,
    children: u64,
    top_is_container: bool,
    line_has_value: bool,
    spans_lines: bool,
    line: u64,
    fault: Option<Fault>,
}

impl Counter {
    pub(crate) fn new(named_as_lines: bool) -> Self {
        Self {
            named_as_lines,
            state: State::Top,
            in_key: false,
            open: 0,
            depth: 0,
            values: 0,
            children: 0,
            top_is_container: false,
            line_has_value: false,
            spans_lines: false,
            line: 1,
            fault: None,
        }
    }

    pub(crate) fn feed(&mut self, text: &[u8]) {
        if self.fault.is_none() {
            self.fault = self.read(text).err();
        }
    }

    pub(crate) fn finish(self) -> Figures {
        let complete = match self.state {
            State::Number(number) => number.is_whole() && self.depth == 0,
            state => state == State::Top,
        };
        if let Some(fault) = self.fault.or((!complete).then_some(Fault::CutShort)) {
            return Figures::unreadable(format!("not read as JSON: line {}: {fault}", self.line));
        }
        let items = match self.values {
            _ if self.is_lines() => self.values,
            0 => return Figures::unreadable("not read as JSON: the file holds no value".into()),
            _ if self.top_is_container => self.children,
            _ => return Figures::unreadable("no items: the value is no array or object".into()),
        };
        let mut figures = Figures { metrics: vec![("items", items)], ..Figures::default() };
        if self.is_lines() && !self.named_as_lines {
            figures.notes.push("read as JSON Lines, since each line holds a value".into());
        }
        figures
    }

    fn is_lines(&self) -> bool {
        self.named_as_lines || self.values > 1
    }

    fn read(&mut self, mut text: &[u8]) -> Result<(), Fault> {
        loop {
            if self.state == State::String {
                text = &text[plain_len(text)..];
            }
            let Some((&byte, rest)) = text.split_first() else { return Ok(()) };
            text = rest;
            self.state = self.step(byte)?;
        }
    }

    #[inline(always)]
    fn step(&mut self, byte: u8) -> Result<State, Fault> {
        Ok(match (self.state, byte) {
            (State::String, b'"') if self.in_key => State::Colon,
            (State::String, b'"') => self.after_value(),
            (State::String, b'\\') => State::Escape,
            (State::String, _) => return Err(Fault::Control),
            (State::Escape, b'u') => State::Hex(4),
            (State::Escape, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => {
                State::String
            }
            (State::Hex(1), _) if byte.is_ascii_hexdigit() => State::String,
            (State::Hex(left), _) if byte.is_ascii_hexdigit() => State::Hex(left - 1),
            (State::Escape | State::Hex(_), _) => return Err(Fault::Expected("a valid escape")),
            (State::Word(&[last]), _) if byte == last => self.after_value(),
            (State::Word([next, rest @ ..]), _) if byte == *next => State::Word(rest),
            (State::Word(_), _) => return Err(Fault::Expected("true, false or null")),
            (State::Number(number), _) => match number.then(byte) {
                Some(next) => State::Number(next),
                None if number.is_whole() => self.between_tokens(self.after_value(), byte)?,
                None if byte == b'I' => return Err(Fault::Foreign("Infinity")),
                None => return Err(Fault::Expected("a digit")),
            },
            (state, _) => self.between_tokens(state, byte)?,
        })
    }

    #[inline(always)]
    fn between_tokens(&mut self, state: State, byte: u8) -> Result<State, Fault> {
        let in_object = self.open & 1 == 1;
        Ok(match (state, byte) {
            (_, b' ' | b'\t') => state,
            (_, b'\n' | b'\r') => {
                self.line_break(byte)?;
                state
            }
            (_, b'/') => return Err(Fault::Foreign("comments")),
            (_, b'`') => return Err(Fault::Foreign("code fences")),
            (State::Key, b'}') => return Err(Fault::Foreign("trailing commas")),
            (State::Value, b']') if !in_object => return Err(Fault::Foreign("trailing commas")),
            (State::Colon, b':') => State::Value,
            (State::Colon, _) => return Err(Fault::Expected("a colon")),
            (State::CommaOrClose, b',') if in_object => State::Key,
            (State::CommaOrClose, b',') => State::Value,
            (State::CommaOrClose | State::KeyOrClose, b'}') if in_object => self.close(),
            (State::CommaOrClose | State::ValueOrClose, b']') if !in_object => self.close(),
            (State::CommaOrClose, _) => {
                return Err(Fault::Expected("a comma or the closing bracket"));
            }
            (State::Key | State::KeyOrClose, b'"') => {
                self.in_key = true;
                State::String
            }
            (State::Key | State::KeyOrClose, _) => {
                return Err(Fault::Expected("a key in double quotes"));
            }
            (State::Top, _) if self.line_has_value || self.spans_lines => {
                return Err(Fault::Trailing);
            }
            (State::Top, _) => {
                self.values += 1;
                self.line_has_value = true;
                self.top_is_container = matches!(byte, b'[' | b'{');
                self.begin_value(byte)?
            }
            _ => self.begin_value(byte)?,
        })
    }

    fn line_break(&mut self, byte: u8) -> Result<(), Fault> {
        if self.depth == 0 {
            self.line_has_value = false;
        } else if self.is_lines() {
            return Err(Fault::Spread);
        } else {
            self.spans_lines = true;
        }
        self.line += u64::from(byte == b'\n');
        Ok(())
    }

    #[inline(always)]
    fn begin_value(&mut self, byte: u8) -> Result<State, Fault> {
        self.children += u64::from(self.depth == 1);
        self.in_key = false;
        Ok(match byte {
            b'"' => State::String,
            b'[' | b'{' if self.depth == MAX_DEPTH => return Err(Fault::TooDeep),
            b'[' | b'{' => {
                self.depth += 1;
                self.open = self.open << 1 | u128::from(byte == b'{');
                if byte == b'{' { State::KeyOrClose } else { State::ValueOrClose }
            }
            b'-' => State::Number(Number::Minus),
            b'0' => State::Number(Number::Zero),
            b'1'..=b'9' => State::Number(Number::Integer),
            b't' => State::Word(b"rue"),
            b'f' => State::Word(b"alse"),
            b'n' => State::Word(b"ull"),
            b'N' | b'I' => return Err(Fault::Foreign("NaN, Infinity or None")),
            _ => return Err(Fault::Expected("a value")),
        })
    }

    fn close(&mut self) -> State {
        self.depth -= 1;
        self.open >>= 1;
        self.after_value()
    }

    fn after_value(&self) -> State {
        if self.depth == 0 { State::Top } else { State::CommaOrClose }
    }
}

/// How much of a string's content comes before a quote, a backslash or a control character.
fn plain_len(text: &[u8]) -> usize {
    text.iter().position(|&byte| matches!(byte, b'"' | b'\\' | ..0x20)).unwrap_or(text.len())
}
