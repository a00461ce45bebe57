//! Finds the results that a later receipt, among those given, answers again.

use std::collections::HashMap;

use receipt_base::RootPath;
use receipt_record::{Authentic, Reading, Receipt, Request};
use receipt_runners::command;

use crate::claim::Exhibit;

/// What makes two results answers to one question.
#[derive(PartialEq, Eq, Hash)]
enum Question<'a> {
    File(&'a str, Option<&'a str>),
    Command(&'a [String], &'a RootPath),
    /// A command, however much it was told to print. Only a failed run asks this.
    Essence(Vec<&'a str>, &'a RootPath),
    Other(&'a Request),
}

fn question<'a>(request: &'a Request, reading: &'a Reading) -> Question<'a> {
    match request {
        Request::Measure(request) => Question::File(&reading.path, request.read_as.as_deref()),
        Request::Run(request) => Question::Command(&request.argv, &request.folder),
        Request::Search(_) | Request::Quote(_) | Request::Citations(_) => Question::Other(request),
    }
}

/// What a run answers besides its own command.
fn wider_question(request: &Request) -> Option<Question<'_>> {
    let Request::Run(run) = request else { return None };
    Some(Question::Essence(command::essence(&run.argv), &run.folder))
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
        let exact = question(&receipt.request, reading);
        for question in [exact].into_iter().chain(wider_question(&receipt.request)) {
            let best = latest.entry(question).or_insert((this, reading));
            if this > best.0 {
                *best = (this, reading);
            }
        }
    }
    let exhibits = results().enumerate().map(|(place, (receipt, reading))| {
        let exact = latest[&question(&receipt.request, reading)];
        let wider =
            wider_question(&receipt.request).filter(|_| exact.1.metrics.get("passed") == Some(0));
        let ((_, last), _) = wider.map_or(exact, |question| latest[&question]);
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
