//! `search`: how many lines match, in a tree that the receipt binds.

use std::path::PathBuf;

use receipt_access::Workspace;
use receipt_base::Failure;
use receipt_observe::Hit;
use receipt_procedures::SEARCH;
use receipt_record::{Metrics, Reading, Request, SearchRequest};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Evidence, measure::AskError};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// A regular expression, matched against each line.
    pub pattern: String,
    /// Files or folders to search. Default: the current folder.
    #[serde(default)]
    pub paths: Vec<PathBuf>,
    /// Take the pattern as plain text.
    #[serde(default)]
    pub fixed: bool,
    /// Match any letter case.
    #[serde(default)]
    pub ignore_case: bool,
    /// In folders, take only what matches one of these globs; a leading ! excludes.
    #[serde(default, rename = "globs")]
    pub glob: Vec<String>,
    /// In folders, leave out what .gitignore ignores.
    #[serde(default)]
    pub gitignore: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Searched {
    pub metrics: Metrics,
    /// The first few.
    pub hits: Vec<Hit>,
    pub notes: Vec<String>,
}

pub fn search(workspace: &Workspace, ask: &Search) -> Result<Evidence<Searched>, Failure> {
    let root = &workspace.root;
    let request = SearchRequest {
        pattern: ask.pattern.clone(),
        fixed: ask.fixed,
        ignore_case: ask.ignore_case,
        paths: if ask.paths.is_empty() {
            vec![root.current()]
        } else {
            root.locate_all(&ask.paths)?
        },
        globs: ask.glob.clone(),
        gitignore: ask.gitignore,
    };
    let receipt_observe::Searched { manifest, metrics, hits, notes } =
        receipt_observe::search(root, &request, &[])?;
    if metrics.get("files_searched") == Some(0) {
        return Err(AskError::NoFiles {
            verb: "search",
            scope: request.scope().to_string(),
            notes,
        }
        .into());
    }
    let result = Reading {
        path: ".".into(),
        metrics: metrics.clone(),
        notes: notes.clone(),
        ..Reading::default()
    };
    Ok(Evidence::of_tree(
        Request::Search(request),
        &SEARCH,
        &manifest,
        result,
        Searched { metrics, hits, notes },
    ))
}
