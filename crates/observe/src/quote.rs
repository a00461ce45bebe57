//! Looks for a quotation in its source: a file under the root, or a page.

use receipt_access::{DoorError, Fault, FetchError, Root, fetch};
use receipt_base::{Code, Digest, Explain, Failure, RootPath, escape, input};
use receipt_procedures::{
    page,
    quote::{self, BadQuotation, Quotation},
};
use receipt_record::{Metrics, Outcome, Place, QuoteRequest, Source};

const MAX_FILE_MIB: u64 = 64;

#[derive(Debug, thiserror::Error)]
pub enum QuoteError {
    #[error(transparent)]
    Quotation(BadQuotation),
    #[error("cannot fetch {}: {}", escape::name(.0), .1)]
    Url(String, FetchError),
}

impl Explain for QuoteError {
    fn code(&self) -> Code {
        match self {
            Self::Quotation(_) => Code::BadQuotation,
            Self::Url(..) => Code::BadUrl,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Quotation(_) => "give the words as the source has them, with ... for a gap",
            Self::Url(..) => "give a whole http or https URL, with no user name or password",
        }
        .into()
    }
}

pub struct Quoted {
    pub outcome: Outcome,
    /// Of the source's bytes, if they were read.
    pub digest: Option<Digest>,
    pub line: Option<u64>,
    pub notes: Vec<String>,
}

impl Quoted {
    fn unread(outcome: Outcome, why: impl ToString) -> Self {
        Self { outcome, digest: None, line: None, notes: vec![why.to_string()] }
    }

    pub fn metrics(&self) -> Metrics {
        Metrics::from_iter([("found", u64::from(self.outcome == Outcome::Verified))])
    }
}

pub fn quotation(text: &str) -> Result<Quotation, QuoteError> {
    Quotation::new(text).map_err(QuoteError::Quotation)
}

pub fn quote(root: &Root, request: &QuoteRequest, allow_private: bool) -> Result<Quoted, Failure> {
    let quotation = quotation(&request.text)?;
    let source = match &request.source {
        Source::File(path) => file_text(root, path)?,
        Source::Url(url) => page_text(url, allow_private)?,
    };
    let Text { digest, text, damage } = match source {
        Ok(read) => read,
        Err(unread) => return Ok(unread),
    };
    let place = match &request.place {
        None => quote::Place::Anywhere,
        Some(Place::Lines(from, to)) => quote::Place::Lines(*from, *to),
        Some(Place::Section(heading)) => quote::Place::Section(heading.clone()),
    };
    let found = quotation.find(&text, &place);

    let outcome = match (found.outcome, damage) {
        (quote::Outcome::Verified, _) => Outcome::Verified,
        // The words may well be there, in a character set that is not read.
        (_, Some(damage)) => {
            let why = format!("the words were not found, but {damage}");
            return Ok(Quoted::unread(Outcome::Unconfirmable, why));
        }
        (quote::Outcome::Partial, None) => Outcome::Partial,
        (quote::Outcome::Absent, None) => Outcome::Absent,
    };
    let line = found.line.filter(|_| matches!(request.source, Source::File(_)));
    Ok(Quoted { outcome, digest: Some(digest), line, notes: found.notes })
}

struct Text {
    digest: Digest,
    text: String,
    /// Why some of the source could not be decoded.
    damage: Option<String>,
}

/// A source's text, or the outcome that stands in its place.
type SourceText = Result<Text, Quoted>;

fn file_text(root: &Root, path: &RootPath) -> Result<SourceText, DoorError> {
    let read = match root.read_whole(path, MAX_FILE_MIB) {
        Ok(read) => read,
        Err(error) => match error.fault {
            Fault::Missing | Fault::Dangling => {
                return Ok(Err(Quoted::unread(Outcome::Unresolved, error)));
            }
            Fault::Unreadable(_) | Fault::Changing => {
                return Ok(Err(Quoted::unread(Outcome::Unconfirmable, error)));
            }
            Fault::Outside | Fault::InHome | Fault::Folder | Fault::Special => return Err(error),
        },
    };
    let text = input::text(&read.made);
    if text.bytes().take(8000).any(|byte| byte == 0) || text.starts_with("%PDF-") {
        return Ok(Err(Quoted::unread(Outcome::Unconfirmable, format!("{path} is not text"))));
    }
    let damage = text
        .contains(char::REPLACEMENT_CHARACTER)
        .then(|| "not all of the file is UTF-8; save it as that".into());
    Ok(Ok(Text { digest: read.digest, text: text.into_owned(), damage }))
}

fn page_text(url: &str, allow_private: bool) -> Result<SourceText, QuoteError> {
    Ok(match fetch(url, allow_private) {
        Ok(page) => match page::read(&page.body, page.content_type.as_deref()) {
            Some(page) if page.text.trim().is_empty() => Err(Quoted::unread(
                Outcome::Unconfirmable,
                "the page has no text; it may need its scripts, which are not run",
            )),
            Some(page::Page { text, invalid_in }) => {
                let damage = invalid_in.map(|name| {
                    format!("not all of the page is {name}, and it declares no other character set")
                });
                Ok(Text { digest: Digest::of(&page.body), text, damage })
            }
            None => Err(Quoted::unread(Outcome::Unconfirmable, "the page is not text")),
        },
        Err(error @ FetchError::InvalidUrl { .. }) => {
            return Err(QuoteError::Url(url.into(), error));
        }
        Err(error) if error.is_gone() => Err(Quoted::unread(Outcome::Unresolved, error)),
        Err(error) => Err(Quoted::unread(Outcome::Unconfirmable, error)),
    })
}
