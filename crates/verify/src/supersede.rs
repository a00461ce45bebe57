//! Finds the results that a later receipt, among those given, answers again.

use std::collections::HashMap;

use receipt_record::{Authentic, Reading, Receipt, Request, RootPath};

use crate::claim::Exhibit;

/// What makes two results answers to one question.
#[derive(PartialEq, Eq, Hash)]
enum Question<'a> {
    File(&'a str, Option<&'a str>),
    Command(&'a [String], &'a RootPath),
    Other(&'a Request),
}

fn question<'a>(request: &'a Request, reading: &'a Reading) -> Question<'a> {
    match request {
        Request::Measure(request) => Question::File(&reading.path, request.read_as.as_deref()),
        Request::Run(request) => Question::Command(&request.argv, &request.folder),
        Request::Search(_) | Request::Quote(_) => Question::Other(request),
    }
}

/// Every result of every receipt, and for each the place of the latest answer to its question.
pub fn exhibits(receipts: &[Authentic<Receipt>]) -> (Vec<Exhibit<'_>>, Vec<usize>) {
    let results = || {
        receipts
            .iter()
            .flat_map(|receipt| receipt.results.iter().map(move |reading| (receipt, reading)))
    };
    let mut latest = HashMap::new();
    for (place, (receipt, reading)) in results().enumerate() {
        let this = (receipt.issue.issued_at, place);
        let best = latest.entry(question(&receipt.request, reading)).or_insert(this);
        *best = this.max(*best);
    }
    let exhibits = results().enumerate().map(|(place, (receipt, reading))| {
        let (_, last) = latest[&question(&receipt.request, reading)];
        (
            Exhibit {
                id: receipt.id(),
                request: &receipt.request,
                reading,
                superseded: place != last,
            },
            last,
        )
    });
    exhibits.unzip()
}
