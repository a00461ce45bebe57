//! Holds an authentic receipt against the files as they are now.

mod citations;
mod measure;
mod quote;
mod run;
mod search;

use std::{collections::HashSet, sync::Arc};

use receipt_access::{Change, Manifest, Workspace};
use receipt_base::{RootPath, escape};
use receipt_record::{Authentic, MeasureRequest, Metrics, Reading, Receipt, Request, RunRequest};

pub use measure::recount;

use crate::{Stale, Status, Verdict, Verify};

#[derive(Clone, Copy)]
pub struct Examiner<'a> {
    pub workspace: &'a Workspace,
    pub ask: &'a Verify<'a>,
    /// The commands that the parent named.
    pub commands: &'a [Vec<String>],
}

impl Examiner<'_> {
    /// The verdict on one of the receipt's results, before any claim is considered.
    pub fn examine(&self, receipt: &Authentic<Receipt>, index: usize) -> Verdict {
        let signed = &receipt.results[index];
        match &receipt.request {
            Request::Measure(request) => self.measured_file(receipt, request, index),
            Request::Search(request) => self.search(receipt, request, signed),
            Request::Quote(request) => self.quote(receipt, request, signed),
            Request::Citations(request) => self.citations(receipt, request, signed),
            Request::Run(request) => self.run(receipt, request, signed),
        }
    }

    /// `verdict`, unless the caller does not hold these changes against the receipt.
    fn unless_excused(
        &self,
        receipt: &Receipt,
        changed: Option<Vec<&RootPath>>,
        verdict: Verdict,
    ) -> Verdict {
        let is_repeated = matches!(&receipt.request, Request::Run(run) if run.folder.is_root() && self.ask.repeated.contains(&run.argv));
        let is_free = changed.as_ref().is_some_and(|changed| {
            !self.ask.free.is_empty() && changed.iter().all(|path| self.ask.free.contains(*path))
        });
        let status = if is_repeated || is_free { Status::Attested } else { verdict.status };
        let changed = changed.map(|changed| changed.into_iter().cloned().collect());
        Verdict { status, stale: Some(Stale { changed }), ..verdict }
    }

    /// The command that the parent named, of which this is a run.
    pub fn named(&self, run: &RunRequest) -> Option<&Vec<String>> {
        self.commands.iter().find(|argv| run.is_of(argv))
    }

    /// The manifest that the receipt binds, if a copy is at hand.
    fn bound_tree(&self, receipt: &Authentic<Receipt>) -> Option<Manifest> {
        let digest = receipt.tree()?;
        match self.ask.bundle.and_then(|bundle| bundle.manifest(&digest)) {
            Some(text) => Manifest::parse(text.as_bytes()),
            None => Manifest::parse(&self.workspace.home.store().manifest(&digest)?),
        }
    }
}

fn changed_since(changes: Option<&[Change]>) -> String {
    match changes {
        Some(changes) => format!("changed since: {}", escape::list(changes)),
        None => "the files have changed since".into(),
    }
}

fn paths_of(changes: Option<&[Change]>) -> Option<Vec<&RootPath>> {
    changes.map(|changes| changes.iter().map(|change| &change.path).collect())
}

/// `Verified` if doing it again gave the signed figures.
fn compare(signed: &Metrics, again: &Metrics) -> Verdict {
    let shown =
        |value: Option<u64>| value.map_or_else(|| "nothing".into(), |value| value.to_string());
    let differs = |metric| {
        format!(
            "signed {metric}={}, remeasured {}",
            shown(signed.get(metric)),
            shown(again.get(metric))
        )
    };
    match signed.differences(again).map(differs).collect::<Vec<_>>() {
        differences if differences.is_empty() => Verdict::remeasured(Status::Verified, ""),
        differences => Verdict::remeasured(Status::MeasurementMismatch, escape::list(differences)),
    }
}

/// The question to show beside each result. Repeating 100,000 named paths on each would be quadratic.
pub struct Questions<'a> {
    whole: Arc<Request>,
    named: HashSet<&'a str>,
}

impl<'a> Questions<'a> {
    const FEW_PATHS: usize = 20;

    pub fn of(receipt: &'a Receipt) -> Self {
        match &receipt.request {
            Request::Measure(request) if request.paths.len() > Self::FEW_PATHS => {
                let whole = Arc::new(Request::Measure(MeasureRequest {
                    paths: Vec::new(),
                    ..request.clone()
                }));
                Self { whole, named: request.paths.iter().map(RootPath::as_str).collect() }
            }
            request => Self { whole: Arc::new(request.clone()), named: HashSet::new() },
        }
    }

    pub fn for_result(&self, result: &Reading) -> Arc<Request> {
        match &*self.whole {
            Request::Measure(request) if !self.named.is_empty() => {
                let mut ways = std::iter::successors(Some(result.path.as_str()), |path| {
                    Some(path.rsplit_once('/')?.0)
                });
                let named = ways.find(|path| self.named.contains(path)).unwrap_or(".");
                Arc::new(Request::Measure(MeasureRequest {
                    paths: vec![RootPath::recorded(named)],
                    ..request.clone()
                }))
            }
            _ => Arc::clone(&self.whole),
        }
    }
}
