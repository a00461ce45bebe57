//! `quote --from`: whether every citation of a document holds.

use std::path::Path;

use receipt_access::Workspace;
use receipt_base::{Exit, Failure, RootPath, secrets};
use receipt_observe::{Fetching, Progress};
use receipt_procedures::CITATIONS;
use receipt_record::{Citation, CitationsRequest, Metrics, Reading, Request, Subject};
use serde::{Deserialize, Serialize};

use crate::Evidence;

#[derive(Serialize, Deserialize)]
pub struct Cited {
    pub document: RootPath,
    pub metrics: Metrics,
    pub citations: Vec<Citation>,
    pub notes: Vec<String>,
}

impl Cited {
    pub fn exit(&self) -> Exit {
        Citation::exit(&self.citations)
    }
}

pub fn citations(
    workspace: &Workspace,
    document: &Path,
    fetching: Fetching,
    progress: &Progress,
) -> Result<Evidence<Cited>, Failure> {
    let document = workspace.root.locate(document)?;
    let mut checked = receipt_observe::citations(&workspace.root, &document, fetching, progress)?;
    let metrics = checked.metrics();
    checked.sources.remove(document.as_str());
    let sources = checked.sources.iter().map(|(name, digest)| Subject::bytes(name, *digest));
    let subjects =
        [Subject::bytes(document.as_str(), checked.digest)].into_iter().chain(sources).collect();
    let citations: Vec<_> = checked.all.into_iter().map(|one| one.citation).collect();
    for text in citations.iter().flat_map(|one| one.text.iter().chain([&one.source])) {
        secrets::refuse("a citation", text)?;
    }
    if citations.is_empty() {
        let what = "it has no citation: no path:line, and no quotation with a path, link or footnote beside it";
        checked.notes.insert(0, what.into());
    }
    let result = Reading {
        path: document.as_str().into(),
        metrics: metrics.clone(),
        citations: citations.clone(),
        notes: checked.notes.clone(),
        ..Reading::default()
    };
    Ok(Evidence {
        request: Request::Citations(CitationsRequest { document: document.clone() }),
        procedures: vec![&CITATIONS],
        subjects,
        results: vec![result],
        notes: Vec::new(),
        manifest: None,
        report: Cited { document, metrics, citations, notes: checked.notes },
    })
}
