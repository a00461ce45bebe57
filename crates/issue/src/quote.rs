//! `quote`: whether a source says these words, in the place given.

use receipt_access::{DoorError, Root, Workspace};
use receipt_base::{Digest, Exit, Failure};
use receipt_observe::recorded;
use receipt_procedures::{QUOTE, Version, quote};
use receipt_record::{Metrics, Outcome, Place, QuoteRequest, Reading, Request, Source, Subject};
use serde::{Deserialize, Serialize};

use crate::Evidence;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quote {
    /// FILE, FILE:LINE, FILE:FROM-TO, FILE#Heading, FILE#page=N, or an http(s) URL.
    pub source: String,
    /// The words as you will quote them; ... stands for a gap within a paragraph.
    pub text: String,
}

impl Quote {
    pub fn is_of_a_page(&self) -> bool {
        self.source.split_once("://").is_some_and(|(scheme, _)| {
            ["http", "https"].contains(&scheme.to_ascii_lowercase().as_str())
        })
    }

    /// The same quotation of a file, with that file named from the root.
    pub fn rooted(&self, root: &Root) -> Result<Self, DoorError> {
        let (file, place) = cite(root, &self.source)?;
        let place = place.map(|place| place.to_string()).unwrap_or_default();
        Ok(Self { source: format!("{}{place}", file.as_str()), text: self.text.clone() })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Quoted {
    pub outcome: Outcome,
    pub metrics: Metrics,
    /// Where in a file the words, or the nearest to them, start.
    pub line: Option<u64>,
    /// The same in a PDF.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<u64>,
    pub notes: Vec<String>,
}

impl Quoted {
    pub fn exit(&self) -> Exit {
        self.outcome.exit()
    }
}

pub fn quote(
    workspace: &Workspace,
    ask: &Quote,
    allow_private: bool,
) -> Result<Evidence<Quoted>, Failure> {
    let (source, place) = if ask.is_of_a_page() {
        let fragment = ask.source.find('#').map(|at| &ask.source[at..]);
        (Source::Url(ask.source.clone()), fragment.and_then(quote::Place::page).and_then(recorded))
    } else {
        cite(&workspace.root, &ask.source)?
    };
    let request = QuoteRequest { source, place, text: ask.text.trim().into() };
    let quoted = receipt_observe::quote(&workspace.root, &request, allow_private, Version::LATEST)?;
    let subject = match quoted.digest {
        Some(digest) => Subject::bytes(request.source.as_str(), digest),
        None => Subject::bytes(
            Subject::REQUEST,
            Digest::of(serde_json::json!(request).to_string().as_bytes()),
        ),
    };
    let report = Quoted {
        outcome: quoted.outcome,
        metrics: quoted.metrics(),
        line: quoted.line,
        page: quoted.page,
        notes: quoted.notes,
    };
    let result = Reading {
        path: request.source.as_str().into(),
        metrics: report.metrics.clone(),
        outcome: Some(report.outcome),
        notes: report.notes.clone(),
        ..Reading::default()
    };
    Ok(Evidence {
        request: Request::Quote(request),
        procedures: vec![&QUOTE],
        subjects: vec![subject],
        results: vec![result],
        notes: Vec::new(),
        manifest: None,
        report,
    })
}

/// A file's name may hold `:` or `#` too, so the first reading that names a file is taken.
fn cite(root: &Root, typed: &str) -> Result<(Source, Option<Place>), DoorError> {
    let placed: Vec<_> =
        quote::Place::split(typed).map(|(file, place)| (file, recorded(place))).collect();
    let whole = (typed, None);
    let names_a_file =
        |(file, _): &&(&str, _)| root.locate(file.as_ref()).is_ok_and(|path| root.is_file(&path));
    let (file, place) =
        [&whole].into_iter().chain(&placed).find(names_a_file).or(placed.first()).unwrap_or(&whole);
    Ok((Source::File(root.locate(file.as_ref())?), place.clone()))
}
