//! Reads a source, a file under the root or a page, as the text that a quotation is looked for in.

use std::process::ExitCode;

use receipt_access::{DoorError, Fault, FetchError, Root, apart, fetch, resolve_url};
use receipt_base::{Digest, RootPath, input};
use receipt_procedures::{
    Format, Version,
    page::{self, Page},
    pdf::{self, Paged, Pdf, Unreadable},
    quote::Medium,
};
use receipt_record::Outcome;

/// Of a file that is quoted, and of a PDF or saved page that is searched.
pub(crate) const MAX_FILE_MIB: u64 = 64;
const MAX_REFRESHES: usize = 3;

/// The one argument for which this program's `main` must call [`serve_pdf`].
pub const PDF_JOB: &str = "--read-pdf-for-parent";

pub(crate) struct Text {
    pub digest: Digest,
    pub text: String,
    pub medium: Medium,
    /// Where each line of the file, or page of a PDF, starts in `text`, if that was taken out of it.
    pub numbers: Option<Vec<(usize, u64)>>,
    /// The HTML of a saved page.
    pub code: Option<String>,
    pub pdf: Option<Pdf>,
    /// Why some of the source could not be decoded.
    pub damage: Option<String>,
    /// Why the text may be only a small part of what a reader sees.
    pub lack: Option<&'static str>,
}

/// The outcome that stands in a source's place, and why.
pub(crate) struct Unread(pub Outcome, pub String);

fn unconfirmable(why: impl ToString) -> Unread {
    Unread(Outcome::Unconfirmable, why.to_string())
}

impl Text {
    fn plain(digest: Digest, text: String, medium: Medium) -> Self {
        Self {
            digest,
            text,
            medium,
            numbers: None,
            code: None,
            pdf: None,
            damage: None,
            lack: None,
        }
    }

    fn of_pdf(digest: Digest, bytes: &[u8]) -> Result<Self, Unread> {
        let pdf = read_pdf(bytes).map_err(unconfirmable)?;
        let Paged { text, pages } = pdf.for_quoting();
        Ok(Self { numbers: Some(pages), pdf: Some(pdf), ..Self::plain(digest, text, Medium::Pdf) })
    }

    fn of_page(digest: Digest, page: Page, version: Version) -> Self {
        let Page { shown, is_html, invalid_in } = page;
        let lack = if shown.needs_scripts {
            Some("the page needs its scripts, which are not run, or a login to show its text")
        } else {
            shown.refresh.map(|_| "the page only leads on to another")
        };
        Self {
            numbers: is_html.then_some(shown.lines),
            damage: invalid_in.map(|name| {
                format!("not all of the page is {name}, and it declares no other character set")
            }),
            lack: lack.filter(|_| version >= Version::Two),
            ..Self::plain(digest, shown.text, if is_html { Medium::Html } else { Medium::Text })
        }
    }
}

/// The other side of [`read_pdf`].
pub fn serve_pdf() -> ExitCode {
    apart::serve(|bytes| serde_json::to_vec(&pdf::read(bytes)).unwrap_or_default())
}

pub(crate) fn read_pdf(bytes: &[u8]) -> Result<Pdf, Unreadable> {
    let answer = apart::ask(PDF_JOB, bytes).map_err(|why| Unreadable::Stopped(why.to_string()))?;
    serde_json::from_slice(&answer).unwrap_or(Err(Unreadable::Damaged))
}

pub(crate) fn file(
    root: &Root,
    path: &RootPath,
    version: Version,
) -> Result<Result<Text, Unread>, DoorError> {
    match root.read_whole(path, MAX_FILE_MIB) {
        Ok(read) => Ok(file_text(path, read.digest, &read.made, version)),
        Err(error) => match error.fault {
            Fault::Missing | Fault::Dangling => {
                Ok(Err(Unread(Outcome::Unresolved, error.to_string())))
            }
            Fault::Unreadable(_) | Fault::Changing => Ok(Err(unconfirmable(error))),
            Fault::Outside | Fault::InHome | Fault::Folder | Fault::Special => Err(error),
        },
    }
}

fn file_text(
    path: &RootPath,
    digest: Digest,
    bytes: &[u8],
    version: Version,
) -> Result<Text, Unread> {
    let since_2 = version >= Version::Two;
    if since_2 && pdf::is_pdf(bytes) {
        return Text::of_pdf(digest, bytes);
    }
    let text = input::text(bytes);
    let not_text = || unconfirmable(format!("{path} is not text"));
    if page::is_binary(&text) {
        return Err(not_text());
    }
    let media_type = page::type_of_file(path.as_str())
        .or_else(|| page::declares_html(&text).then_some("text/html"));
    if let Some(media_type) = media_type.filter(|_| since_2) {
        // An editor that saves a page as UTF-8 leaves its declaration as it was.
        let charset = if str::from_utf8(bytes).is_ok() { "; charset=utf-8" } else { "" };
        let page = page::read(bytes, Some(&format!("{media_type}{charset}")), version);
        let page = Text::of_page(digest, page.ok_or_else(not_text)?, version);
        return Ok(Text { code: Some(text.into_owned()), ..page });
    }
    // Looking for one byte is much the quicker, and most texts lack it.
    let is_damaged = text.as_bytes().contains(&0xef) && text.contains(char::REPLACEMENT_CHARACTER);
    let damage = is_damaged.then(|| "not all of the file is UTF-8; save it as that".into());
    Ok(Text { damage, ..Text::plain(digest, text.into_owned(), medium_of(path.as_str())) })
}

fn medium_of(path: &str) -> Medium {
    match Format::of_path(path) {
        Some(Format::Markdown) => Medium::Markdown,
        Some(Format::Json) => Medium::Json,
        _ => Medium::Text,
    }
}

/// Fails only if `url` is not one that can be fetched.
pub(crate) fn page(
    url: &str,
    allow_private: bool,
    version: Version,
) -> Result<Result<Text, Unread>, FetchError> {
    let mut answer = match fetch(url, allow_private) {
        Err(error @ FetchError::InvalidUrl(_)) => return Err(error),
        answer => answer,
    };
    let mut refreshes = if version >= Version::Two { 0..MAX_REFRESHES } else { 0..0 };
    loop {
        let fetched = match answer {
            Ok(fetched) => fetched,
            Err(error) if error.is_gone() => {
                return Ok(Err(Unread(Outcome::Unresolved, error.to_string())));
            }
            Err(error) => return Ok(Err(unconfirmable(error))),
        };
        let digest = Digest::of(&fetched.body);
        if version >= Version::Two && pdf::is_pdf(&fetched.body) {
            return Ok(Text::of_pdf(digest, &fetched.body));
        }
        let Some(mut page) = page::read(&fetched.body, fetched.content_type.as_deref(), version)
        else {
            return Ok(Err(unconfirmable("the page is not text")));
        };
        let next = page.shown.refresh.as_ref().map(|target| resolve_url(&fetched.url, target));
        match next.filter(|next| *next != fetched.url) {
            Some(next) if refreshes.next().is_some() => {
                answer = fetch(&next, allow_private);
                continue;
            }
            Some(_) => {}
            None => page.shown.refresh = None,
        }
        if page.shown.text.trim().is_empty() {
            let why = "the page has no text; it may need its scripts, which are not run";
            return Ok(Err(unconfirmable(why)));
        }
        let text = Text::of_page(digest, page, version);
        let medium = match text.medium {
            Medium::Text if fetched.content_type.is_some_and(|kind| kind.contains("json")) => {
                Medium::Json
            }
            Medium::Text => medium_of(&fetched.url),
            medium => medium,
        };
        // The lines of a page's HTML would tell its reader nothing.
        return Ok(Ok(Text { numbers: text.numbers.map(|_| Vec::new()), medium, ..text }));
    }
}
