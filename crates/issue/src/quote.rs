//! `quote`: whether a source says these words, in the place given.

use receipt_access::{DoorError, Root, Workspace};
use receipt_base::{Digest, Exit, Failure};
use receipt_procedures::QUOTE;
use receipt_record::{Metrics, Outcome, Place, QuoteRequest, Reading, Request, Source, Subject};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Evidence;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quote {
    /// FILE, FILE:LINE, FILE:FROM-TO, FILE#Heading, or an http(s) URL.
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
        let place = match place {
            None => String::new(),
            Some(Place::Lines(from, to)) => format!(":{from}-{to}"),
            Some(Place::Section(heading)) => format!("#{heading}"),
        };
        Ok(Self { source: format!("{}{place}", file.as_str()), text: self.text.clone() })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Quoted {
    pub outcome: Outcome,
    pub metrics: Metrics,
    /// Where in a file the words, or the nearest to them, start.
    pub line: Option<u64>,
    pub notes: Vec<String>,
}

impl Quoted {
    pub fn exit(&self) -> Exit {
        match self.outcome {
            Outcome::Verified => Exit::Confirmed,
            Outcome::Partial | Outcome::Absent | Outcome::Unresolved => Exit::Refuted,
            Outcome::Unconfirmable => Exit::Unchecked,
        }
    }
}

pub fn quote(
    workspace: &Workspace,
    ask: &Quote,
    allow_private: bool,
) -> Result<Evidence<Quoted>, Failure> {
    let (source, place) = if ask.is_of_a_page() {
        (Source::Url(ask.source.clone()), None)
    } else {
        cite(&workspace.root, &ask.source)?
    };
    let request = QuoteRequest { source, place, text: ask.text.trim().into() };
    let quoted = receipt_observe::quote(&workspace.root, &request, allow_private)?;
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
    let lines = typed
        .match_indices([':', '#'])
        .filter_map(|(at, _)| Some((&typed[..at], line_range(&typed[at..])?)));
    let sections = typed
        .match_indices('#')
        .map(|(at, _)| (&typed[..at], typed[at + 1..].trim_start_matches('#').trim()));
    let sections = sections
        .filter(|(_, heading)| !heading.is_empty())
        .map(|(file, heading)| (file, Place::Section(heading.into())));
    let placed: Vec<_> = lines.chain(sections).map(|(file, place)| (file, Some(place))).collect();
    let whole = (typed, None);
    let names_a_file =
        |(file, _): &&(&str, _)| root.locate(file.as_ref()).is_ok_and(|path| root.is_file(&path));
    let (file, place) =
        [&whole].into_iter().chain(&placed).find(names_a_file).or(placed.first()).unwrap_or(&whole);
    Ok((Source::File(root.locate(file.as_ref())?), place.clone()))
}

/// `:22` or `:22-30`; a compiler's `:22:7`; or a forge's `#L22-L30`.
fn line_range(range: &str) -> Option<Place> {
    let range = match range.strip_prefix(':') {
        Some(range) => range
            .split_once(':')
            .filter(|(_, column)| column.parse::<u32>().is_ok())
            .map_or(range, |(line, _)| line)
            .into(),
        None => range.strip_prefix("#L")?.replace("-L", "-"),
    };
    let range: &str = &range;
    let (from, to) = range.split_once(['-', '–']).unwrap_or((range, range));
    let (from, to): (u32, u32) = (from.parse().ok()?, to.parse().ok()?);
    Some(Place::Lines(from.min(to).into(), from.max(to).into()))
}
