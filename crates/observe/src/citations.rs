//! Checks every citation of a document, reading each source once.

mod paths;
mod sources;

use std::collections::{BTreeMap, HashMap};

use receipt_access::Root;
use receipt_base::{Code, Digest, Explain, Failure, RootPath, escape, input, secrets};
use receipt_procedures::{
    Format,
    citations::{self, Named, Stance},
    page,
    quote::{Place, Quotation},
};
use receipt_record::{Citation, Metrics, Outcome, Source};

use crate::quote::{Quoted, recorded};
use paths::Paths;
use sources::Question;
pub use sources::{Fetching, Progress};

const MAX_DOCUMENT_MIB: u64 = 16;
const MAX_CITATIONS: usize = 20_000;

#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error("{0} is not a Markdown or text document")]
    NotText(RootPath),
    #[error("cannot read {0}: {1}")]
    TooDeep(RootPath, citations::TooDeep),
    #[error("{0} has {1} citations, which is over the limit of {MAX_CITATIONS}")]
    TooMany(RootPath, usize),
}

impl Explain for DocumentError {
    fn code(&self) -> Code {
        match self {
            Self::NotText(_) | Self::TooDeep(..) => Code::Unreadable,
            Self::TooMany(..) => Code::TooLarge,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::NotText(_) => "give --from the document that cites, as Markdown or plain text",
            Self::TooDeep(..) => "nest them less deeply",
            Self::TooMany(..) => "split it into smaller parts",
        }
        .into()
    }
}

/// One citation, and what became of it.
pub struct Checked {
    pub citation: Citation,
    /// The file that decided it.
    pub file: Option<RootPath>,
    /// Each source that it may be from, as it is written.
    candidates: Vec<String>,
    /// Those of them that are pages and were not fetched, unless another bears it out.
    pub unfetched: Vec<String>,
}

impl Checked {
    /// If it waits on a page, takes the outcome of an earlier look at that. Says whether it did.
    pub fn adopt(&mut self, earlier: &Citation) -> bool {
        let is_same = earlier.text == self.citation.text
            && !self.unfetched.is_empty()
            && (self.unfetched.contains(&earlier.source)
                || earlier.outcome != Outcome::Verified
                    && self.candidates.contains(&earlier.source));
        if is_same {
            self.citation = Citation { line: self.citation.line, ..earlier.clone() };
            self.unfetched.clear();
        }
        is_same
    }
}

pub struct Citations {
    pub digest: Digest,
    pub all: Vec<Checked>,
    /// The digest of each source that was read.
    pub sources: BTreeMap<String, Digest>,
    /// Of quoted words that were not checked.
    pub notes: Vec<String>,
}

impl Citations {
    pub fn metrics(&self) -> Metrics {
        Citation::count(self.all.iter().map(|one| &one.citation))
    }

    /// Takes from `earlier` what became of each citation that waits on a page. Says how many it took.
    pub fn adopt(&mut self, earlier: &[Citation]) -> usize {
        let mut by_text = HashMap::<_, Vec<_>>::new();
        earlier.iter().for_each(|one| by_text.entry(&one.text).or_default().push(one));
        let adopts = |one: &mut Checked| {
            let alike =
                by_text.get(&one.citation.text.clone()).filter(|_| !one.unfetched.is_empty());
            alike.is_some_and(|alike| alike.iter().any(|earlier| one.adopt(earlier)))
        };
        self.all.iter_mut().map(adopts).filter(|&took| took).count()
    }
}

/// A source that a citation may be from: the place of its question, or the answer that stands in for that.
struct Candidate {
    name: String,
    answer: Result<usize, Quoted>,
}

pub fn citations(
    root: &Root,
    document: &RootPath,
    fetching: Fetching,
    progress: &Progress,
) -> Result<Citations, Failure> {
    let read = root.read_whole(document, MAX_DOCUMENT_MIB)?;
    let text = input::text(&read.made);
    if page::is_binary(&text) || page::type_of_file(document.as_str()).is_some() {
        return Err(DocumentError::NotText(document.clone()).into());
    }
    let paths = Paths::new(root, document);
    let is_markdown = Format::of_path(document.as_str()) == Some(Format::Markdown);
    let cited = citations::read(&text, is_markdown, &|path| paths.is_file(path))
        .map_err(|error| DocumentError::TooDeep(document.clone(), error))?;
    if cited.citations.len() > MAX_CITATIONS {
        return Err(DocumentError::TooMany(document.clone(), cited.citations.len()).into());
    }

    let mut questions = Vec::new();
    let mut ask = |citation: &citations::Citation| -> Vec<Candidate> {
        let named = citation.sources.iter();
        named.flat_map(|named| candidates(named, citation, &paths, &mut questions)).collect()
    };
    let asked: Vec<_> = cited.citations.iter().map(&mut ask).collect();
    let (answers, sources) = sources::answer(root, &questions, fetching, progress);
    let (mut all, mut unchecked) = (Vec::new(), cited.unsourced);
    for (citation, candidates) in cited.citations.into_iter().zip(asked) {
        let is_aside = citation.stance == Stance::Aside;
        match decide(citation, &candidates, &questions, &answers, fetching) {
            Some(one) if !is_aside => all.push(one),
            Some(one) if one.citation.outcome != Outcome::Verified => {
                unchecked.push(one.citation.line)
            }
            _ => {}
        }
    }
    unchecked.sort_unstable();
    unchecked.dedup();
    let note = (!unchecked.is_empty()).then(|| {
        let lines = escape::list(unchecked);
        format!("not checked: the quoted words at line {lines}, which no source is said to have")
    });
    Ok(Citations { digest: read.digest, all, sources, notes: note.into_iter().collect() })
}

fn candidates(
    named: &Named,
    citation: &citations::Citation,
    paths: &Paths,
    questions: &mut Vec<Question>,
) -> Vec<Candidate> {
    let settled = |name: &str, outcome, why: &str| Candidate {
        name: name.into(),
        answer: Err(Quoted::unread(outcome, why)),
    };
    let (sources, place) = match named {
        Named::Note(label) => {
            return vec![settled(
                &format!("[{label}]"),
                Outcome::Unresolved,
                "the document does not define it",
            )];
        }
        Named::Offline(label) => {
            return vec![settled(
                &format!("[{label}]"),
                Outcome::Unconfirmable,
                "it names no file or URL",
            )];
        }
        Named::Url(url) if url.split('/').nth(2).is_some_and(|host| host.contains('@')) => {
            let why = "its URL holds a user name or password";
            return vec![settled(&secrets::mask(url), Outcome::Unconfirmable, why)];
        }
        Named::Url(url) => {
            let (address, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
            (vec![Source::Url(address.into())], Place::page(fragment).and_then(recorded))
        }
        Named::File { path, place, is_link } => match paths.find(path, *is_link) {
            Some(files) => (files.into_iter().map(Source::File).collect(), recorded(place.clone())),
            None => return vec![settled(path, Outcome::Unconfirmable, "it lies outside the root")],
        },
    };
    let candidate = |source: Source| {
        let name = format!(
            "{}{}",
            source.as_str(),
            place.as_ref().map(ToString::to_string).unwrap_or_default()
        );
        let is_itself = matches!(&source, Source::File(path) if path == paths.document);
        match citation.text.as_deref().map(Quotation::new).transpose() {
            Ok(Some(_)) if is_itself => {
                settled(&name, Outcome::Unconfirmable, "a document is no source for itself")
            }
            Ok(quotation) => {
                questions.push(Question {
                    source,
                    place: place.clone(),
                    quotation,
                    pages: citation.pages,
                });
                Candidate { name, answer: Ok(questions.len() - 1) }
            }
            Err(bad) => settled(&name, Outcome::Unconfirmable, &bad.to_string()),
        }
    };
    sources.into_iter().map(candidate).collect()
}

/// The kindest answer counts. A source that could not be read may have the words, so it refutes nothing.
fn decide(
    citation: citations::Citation,
    candidates: &[Candidate],
    questions: &[Question],
    answers: &[Quoted],
    fetching: Fetching,
) -> Option<Checked> {
    const KINDEST_FIRST: [Outcome; 5] = [
        Outcome::Verified,
        Outcome::Unconfirmable,
        Outcome::Partial,
        Outcome::Absent,
        Outcome::Unresolved,
    ];
    let answered = candidates.iter().map(|one| match &one.answer {
        Ok(place) => (&one.name, &answers[*place], Some(&questions[*place].source)),
        Err(answer) => (&one.name, answer, None),
    });
    let answered: Vec<_> = answered.collect();
    let (name, best, source) = answered
        .iter()
        .min_by_key(|(_, answer, _)| KINDEST_FIRST.iter().position(|&one| one == answer.outcome))?;
    let waits = matches!(fetching, Fetching::None(_)) && best.outcome != Outcome::Verified;
    let pages =
        answered.iter().filter(|(_, _, source)| waits && matches!(source, Some(Source::Url(_))));
    let is_unconfirmable = best.outcome == Outcome::Unconfirmable;
    let dead = answered.iter().filter(|(other, answer, _)| {
        other != name && answer.outcome == Outcome::Unresolved && !is_unconfirmable
    });
    let dead = dead.map(|(other, ..)| format!("{other} is cited too, and does not exist"));
    let is_damaged =
        citation.text.as_ref().is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER));
    let (outcome, notes) = match best.outcome {
        Outcome::Partial | Outcome::Absent if is_damaged => (
            Outcome::Unconfirmable,
            vec!["not all of the document is UTF-8; save it as that".into()],
        ),
        Outcome::Absent if citation.stance == Stance::Loose => (
            Outcome::Unconfirmable,
            vec!["it does not have the words, but the sentence may not mean that it does".into()],
        ),
        outcome => (outcome, best.notes.iter().cloned().chain(dead).collect()),
    };
    Some(Checked {
        citation: Citation {
            line: citation.line,
            source: name.to_string(),
            text: citation.text,
            outcome,
            notes,
        },
        file: if let Some(Source::File(path)) = source { Some(path.clone()) } else { None },
        candidates: answered.iter().map(|(name, ..)| name.to_string()).collect(),
        unfetched: pages.map(|(name, ..)| name.to_string()).collect(),
    })
}
