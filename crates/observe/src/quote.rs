//! Looks for a quotation in its source: a file under the root, or a page.

use receipt_access::{FetchError, Root};
use receipt_base::{Code, Digest, Explain, Failure, escape};
use receipt_procedures::{
    Version,
    quote::{self, BadQuotation, Found, Medium, Quotation},
};
use receipt_record::{Metrics, Outcome, Place, QuoteRequest, Source};

use crate::source::{self, Text, Unread};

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

#[derive(Clone)]
pub struct Quoted {
    pub outcome: Outcome,
    /// Of the source's bytes, if they were read.
    pub digest: Option<Digest>,
    pub line: Option<u64>,
    /// In a PDF, this takes the place of `line`.
    pub page: Option<u64>,
    pub notes: Vec<String>,
}

impl Quoted {
    pub(crate) fn unread(outcome: Outcome, why: impl ToString) -> Self {
        Self { outcome, digest: None, line: None, page: None, notes: vec![why.to_string()] }
    }

    pub fn metrics(&self) -> Metrics {
        Metrics::from_iter([("found", u64::from(self.outcome == Outcome::Verified))])
    }
}

pub fn quotation(text: &str) -> Result<Quotation, QuoteError> {
    Quotation::new(text).map_err(QuoteError::Quotation)
}

/// The form in which a place is recorded.
pub fn recorded(place: quote::Place) -> Option<Place> {
    match place {
        quote::Place::Anywhere => None,
        quote::Place::Lines(from, to) => Some(Place::Lines(from, to)),
        quote::Place::Section(heading) => Some(Place::Section(heading)),
        quote::Place::Page(page) => Some(Place::Page(page)),
    }
}

pub fn quote(
    root: &Root,
    request: &QuoteRequest,
    allow_private: bool,
    version: Version,
) -> Result<Quoted, Failure> {
    let quotation = Quotation::under(version, &request.text).map_err(QuoteError::Quotation)?;
    let text = match &request.source {
        Source::File(path) => source::file(root, path, version)?,
        Source::Url(url) => source::page(url, allow_private, version)
            .map_err(|error| QuoteError::Url(url.clone(), error))?,
    };
    Ok(match text {
        Ok(text) => {
            Opened::new(&text, &request.source, version).look(&quotation, request.place.as_ref())
        }
        Err(Unread(outcome, why)) => Quoted::unread(outcome, why),
    })
}

/// A source that was read, ready for any number of quotations.
pub(crate) struct Opened<'a> {
    text: &'a Text,
    is_file: bool,
    shown: quote::Source<'a>,
    /// The HTML of a saved page.
    code: Option<quote::Source<'a>>,
}

impl<'a> Opened<'a> {
    pub(crate) fn new(text: &'a Text, source: &Source, version: Version) -> Self {
        let shown = quote::Source::new(&text.text, version, text.medium);
        Self {
            text,
            is_file: matches!(source, Source::File(_)),
            shown: match &text.numbers {
                Some(numbers) => shown.numbered(numbers),
                None => shown,
            },
            code: text.code.as_ref().map(|code| quote::Source::new(code, version, Medium::Text)),
        }
    }

    /// How many lines it has, or why they cannot be cited.
    pub(crate) fn lines(&self) -> Result<u64, &'static str> {
        match self.code.as_ref().unwrap_or(&self.shown).lines() {
            _ if self.text.pdf.is_some() => Err(NO_LINES),
            1 if self.text.text.trim_end().contains('\r') => {
                Err("its lines end in CR alone; save it with LF or CRLF")
            }
            lines => Ok(lines),
        }
    }

    pub(crate) fn digest(&self) -> Digest {
        self.text.digest
    }

    pub(crate) fn look(&self, quotation: &Quotation, place: Option<&Place>) -> Quoted {
        let (medium, mut remark) = (self.text.medium, None);
        let place = match place {
            Some(Place::Lines(..)) if medium == Medium::Pdf => {
                return Quoted::unread(Outcome::Unconfirmable, NO_LINES);
            }
            Some(Place::Lines(from, to)) => quote::Place::Lines(*from, *to),
            Some(Place::Section(_)) if matches!(medium, Medium::Html | Medium::Pdf) => {
                remark = Some("all of it was looked at: only Markdown has sections".to_owned());
                quote::Place::Anywhere
            }
            Some(Place::Section(heading)) => quote::Place::Section(heading.clone()),
            // A page's fragment is its own affair.
            Some(Place::Page(page)) if self.is_file || medium == Medium::Pdf => {
                quote::Place::Page(*page)
            }
            Some(Place::Page(_)) | None => quote::Place::Anywhere,
        };
        let mut found = self.find(quotation, &place);
        let outcome = match found.outcome {
            quote::Outcome::Verified => Outcome::Verified,
            _ if let Some(doubt) = self.doubt(&found, &place) => {
                let why = format!("the words were not found, but {doubt}");
                return Quoted::unread(Outcome::Unconfirmable, why);
            }
            quote::Outcome::Partial => Outcome::Partial,
            quote::Outcome::Absent => Outcome::Absent,
        };
        found.notes.extend(remark);
        Quoted {
            outcome,
            digest: Some(self.text.digest),
            line: found.line.filter(|_| self.is_file && medium != Medium::Pdf),
            page: found.line.filter(|_| medium == Medium::Pdf),
            notes: found.notes,
        }
    }

    /// Holds a quotation that was `found` in a PDF to the pages that prose gives for it. Those may be
    /// counted, or be the numbers that are printed.
    pub(crate) fn on_pages(
        &self,
        quotation: &Quotation,
        found: Quoted,
        (first, last): (u64, u64),
    ) -> Quoted {
        const MOST: u64 = 50;
        let (Some(pdf), Some(page), Outcome::Verified) =
            (&self.text.pdf, found.page, found.outcome)
        else {
            return found;
        };
        let numbers = || (first..=last).take(MOST as usize);
        let is_meant =
            |page: &u64| numbers().any(|number| number == *page || pdf.prints(*page, number));
        let is_on = |page| {
            quotation.find_in(&self.shown, &quote::Place::Page(page)).outcome
                == quote::Outcome::Verified
        };
        if is_meant(&page)
            || (1..=pdf.pages.len() as u64).filter(is_meant).take(MOST as usize).any(is_on)
        {
            return found;
        }
        // Only a file that shows how it numbers its pages refutes a number. A preprint's are not the journal's.
        let is_numbered = pdf.prints(page, page)
            || (1..=pdf.pages.len() as u64).any(|other| pdf.prints(other, first));
        let outcome = if is_numbered { Outcome::Partial } else { Outcome::Unconfirmable };
        Quoted {
            outcome,
            notes: vec![format!(
                "the text is real, but is at page {page} of the file, and not at page {first}"
            )],
            ..found
        }
    }

    /// An HTML file is also code, which is cited by its line or with its tags.
    fn find(&self, quotation: &Quotation, place: &quote::Place) -> Found {
        let shown = quotation.find_in(&self.shown, place);
        let is_of_code = matches!(place, quote::Place::Lines(..)) || quotation.has_tag();
        let code =
            self.code.as_ref().filter(|_| is_of_code && shown.outcome != quote::Outcome::Verified);
        match code.map(|code| quotation.find_in(code, place)) {
            Some(code)
                if code.outcome == quote::Outcome::Verified
                    || shown.outcome == quote::Outcome::Absent =>
            {
                code
            }
            _ => shown,
        }
    }

    /// Why the source may have the words all the same.
    fn doubt(&self, found: &Found, place: &quote::Place) -> Option<String> {
        if let Some(pdf) = &self.text.pdf {
            let page = if let quote::Place::Page(page) = place { Some(*page) } else { None };
            let is_garbled =
                found.notes.iter().any(|note| note.contains(char::REPLACEMENT_CHARACTER));
            let garbled =
                || format!("not every character there is known: {}", found.notes.join("; "));
            return pdf.doubt(page).or_else(|| is_garbled.then(garbled));
        }
        let is_of_lines = matches!(place, quote::Place::Lines(..));
        let lack =
            self.text.lack.filter(|_| found.outcome == quote::Outcome::Absent && !is_of_lines);
        self.text.damage.clone().or(lack.map(str::to_owned))
    }
}

const NO_LINES: &str = "a PDF has no lines; cite its page, as #page=N";
