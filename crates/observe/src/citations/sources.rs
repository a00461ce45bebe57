//! Reads each source once, files on every core and pages a few at a time, and asks it all its questions.

use std::{
    collections::{BTreeMap, HashMap},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use receipt_access::{Root, parallel};
use receipt_base::{Digest, escape};
use receipt_procedures::{Version, quote::Quotation};
use receipt_record::{Outcome, Place, Source};

use crate::{
    quote::{Opened, Quoted},
    source::{self, Unread},
};

const PAGES_AT_ONCE: usize = 4;

/// Which pages may be fetched.
#[derive(Clone, Copy)]
pub enum Fetching {
    /// With the note that each citation of a page then gets.
    None(&'static str),
    Public,
    Private,
}

impl Fetching {
    pub fn allowed(allow_private: bool) -> Self {
        if allow_private { Self::Private } else { Self::Public }
    }
}

/// How many of a document's sources have been dealt with.
#[derive(Default)]
pub struct Progress {
    pub done: AtomicUsize,
    pub all: AtomicUsize,
}

pub(super) struct Question {
    pub source: Source,
    pub place: Option<Place>,
    /// With none, it asks only whether the lines are there.
    pub quotation: Option<Quotation>,
    /// Those that the prose gives.
    pub pages: Option<(u64, u64)>,
}

/// The answer to each question, and the digest of each source that was read.
pub(super) fn answer(
    root: &Root,
    questions: &[Question],
    fetching: Fetching,
    progress: &Progress,
) -> (Vec<Quoted>, BTreeMap<String, Digest>) {
    let mut by_source = HashMap::<_, Vec<_>>::new();
    questions
        .iter()
        .enumerate()
        .for_each(|(place, one)| by_source.entry(&one.source).or_default().push(place));
    progress.all.store(by_source.len(), Relaxed);
    let (files, pages): (Vec<_>, Vec<_>) =
        by_source.into_iter().partition(|(source, _)| matches!(source, Source::File(_)));

    let ask = |(source, places): &(&Source, Vec<usize>)| {
        let (digest, answers) = match read(root, source, fetching) {
            Ok(text) => {
                let opened = Opened::new(&text, source, Version::Two);
                (
                    Some(text.digest),
                    parallel::map(places, |&place| look(&opened, &questions[place])),
                )
            }
            Err(Unread(outcome, why)) => (None, vec![Quoted::unread(outcome, why); places.len()]),
        };
        progress.done.fetch_add(1, Relaxed);
        let digest = digest.map(|digest| (source.as_str().to_owned(), digest));
        (digest, Vec::from_iter(places.iter().copied().zip(answers)))
    };
    let next = AtomicUsize::new(0);
    let fetch =
        || Vec::from_iter(std::iter::from_fn(|| pages.get(next.fetch_add(1, Relaxed))).map(ask));
    let done = thread::scope(|scope| {
        let fetchers = Vec::from_iter(pages.iter().take(PAGES_AT_ONCE).map(|_| scope.spawn(fetch)));
        let mut done = parallel::map(&files, ask);
        for fetcher in fetchers {
            done.extend(fetcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    let (digests, answers): (Vec<_>, Vec<_>) = done.into_iter().unzip();
    let mut answers: Vec<_> = answers.into_iter().flatten().collect();
    answers.sort_by_key(|(place, _)| *place);
    (
        answers.into_iter().map(|(_, answer)| answer).collect(),
        digests.into_iter().flatten().collect(),
    )
}

/// What would stop a single quotation is here one citation's outcome.
fn read(root: &Root, source: &Source, fetching: Fetching) -> Result<source::Text, Unread> {
    let unconfirmable = |why: String| Err(Unread(Outcome::Unconfirmable, why));
    match (source, fetching) {
        (Source::File(path), _) => source::file(root, path, Version::Two)
            .unwrap_or_else(|error| unconfirmable(error.to_string())),
        (Source::Url(_), Fetching::None(why)) => unconfirmable(why.into()),
        (Source::Url(url), _) => {
            source::page(url, matches!(fetching, Fetching::Private), Version::Two)
                .unwrap_or_else(|error| unconfirmable(error.to_string()))
        }
    }
}

fn look(source: &Opened, Question { place, quotation, pages, .. }: &Question) -> Quoted {
    let mut answer = match quotation {
        Some(quotation) => source.look(quotation, place.as_ref()),
        None => Quoted {
            outcome: Outcome::Verified,
            digest: Some(source.digest()),
            line: None,
            page: None,
            notes: Vec::new(),
        },
    };
    if let (Some(quotation), Some(pages), None) = (quotation, pages, place) {
        answer = source.on_pages(quotation, answer, *pages);
    }
    if let Some(Place::Lines(from, to)) = place {
        let lines = match source.lines() {
            Ok(lines) => lines,
            Err(why) => return Quoted::unread(Outcome::Unconfirmable, why),
        };
        if *from == 0 || *to > lines {
            answer.outcome = match answer.outcome {
                Outcome::Verified | Outcome::Partial if quotation.is_some() => Outcome::Partial,
                _ => Outcome::Absent,
            };
            answer.notes.insert(0, format!("it has {}", escape::counted(lines as usize, "line")));
        }
    }
    answer
}
