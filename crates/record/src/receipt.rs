//! What a receipt says: the question as it was asked, the procedures, and their results.

use std::{
    collections::{BTreeMap, HashSet},
    ops::Not,
};

use receipt_base::{Digest, Kind, RootPath};
use serde::{Deserialize, Serialize};

use crate::{Issue, Metrics, Predicate, Subject};

mod citation;
mod question;
mod run;

pub use run::Tests;

pub use citation::{Citation, Outcome};

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    #[serde(flatten)]
    pub issue: Issue,
    #[serde(flatten)]
    pub request: Request,
    pub procedures: Vec<ProcedureUsed>,
    pub results: Vec<Reading>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contract: Option<Digest>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ProcedureUsed {
    pub name: String,
    pub version: u64,
    pub definitions: BTreeMap<String, String>,
}

/// The result for one file of a measurement, or the one result of any other kind.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reading {
    /// A recorded path; for a quoted page, its URL.
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    pub metrics: Metrics,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<Vec<Heading>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<char>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tests: Option<Tests>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub citations: Vec<Citation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub level: u8,
    pub line: u64,
    pub text: String,
}

/// The question. A field that this version does not know could narrow it, so none is ignored.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", content = "request", rename_all = "lowercase")]
pub enum Request {
    Measure(MeasureRequest),
    Search(SearchRequest),
    Quote(QuoteRequest),
    Citations(CitationsRequest),
    Run(RunRequest),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeasureRequest {
    pub paths: Vec<RootPath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub globs: Vec<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub gitignore: bool,
    /// The files that this very command's output was going to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub except: Vec<RootPath>,
    #[serde(default, rename = "as", skip_serializing_if = "Option::is_none")]
    pub read_as: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchRequest {
    pub pattern: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub fixed: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub ignore_case: bool,
    pub paths: Vec<RootPath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub globs: Vec<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub gitignore: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuoteRequest {
    pub source: Source,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    File(RootPath),
    Url(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    Lines(u64, u64),
    Section(String),
    Page(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CitationsRequest {
    pub document: RootPath,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RunRequest {
    pub argv: Vec<String>,
    pub folder: RootPath,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<RootPath>,
    /// The files that this very command's output was going to, and its report.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub except: Vec<RootPath>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub junit: Option<RootPath>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<u64>,
}

/// Which files a request is about. A file named in `paths` is always one; the rest narrows folders.
#[derive(Clone, Default)]
pub struct Scope {
    pub paths: Vec<RootPath>,
    pub globs: Vec<String>,
    pub gitignore: bool,
    pub except: Vec<RootPath>,
}

impl MeasureRequest {
    /// Whether each result is a path that was asked for, or lies below one, in its one spelling.
    /// Any other could pad a total. A path that leaves the root is the door's to refuse.
    fn asks_for_all(&self, results: &[Reading]) -> bool {
        let asked: HashSet<&str> = self.paths.iter().map(RootPath::as_str).collect();
        results.iter().all(|Reading { path, .. }| {
            let mut parts = path.strip_prefix('/').unwrap_or(path).split('/');
            let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            parts.all(|part| !matches!(part, "" | "."))
                && folders.chain([path, "."]).any(|way| asked.contains(way))
        })
    }

    pub fn scope(&self) -> Scope {
        Scope {
            paths: self.paths.clone(),
            globs: self.globs.clone(),
            gitignore: self.gitignore,
            except: self.except.clone(),
        }
    }
}

impl SearchRequest {
    pub fn scope(&self) -> Scope {
        Scope {
            paths: self.paths.clone(),
            globs: self.globs.clone(),
            gitignore: self.gitignore,
            except: Vec::new(),
        }
    }
}

impl RunRequest {
    pub fn scope(&self) -> Scope {
        let paths =
            if self.inputs.is_empty() { vec![RootPath::root()] } else { self.inputs.clone() };
        Scope { paths, globs: Vec::new(), gitignore: true, except: self.except.clone() }
    }
}

impl Source {
    pub fn as_str(&self) -> &str {
        match self {
            Self::File(path) => path.as_str(),
            Self::Url(url) => url,
        }
    }
}

impl Receipt {
    /// The version of the procedure that gave its result. A measurement has several procedures.
    pub fn version(&self) -> Option<u64> {
        self.procedures
            .iter()
            .find(|used| used.name == self.request.kind())
            .map(|used| used.version)
    }
}

impl Predicate for Receipt {
    const KIND: Kind = Kind::Receipt;

    fn issue(&self) -> &Issue {
        &self.issue
    }

    fn contract(&self) -> Option<Digest> {
        self.contract
    }

    fn validate(&self, subjects: &[Subject]) -> Result<(), String> {
        let binds_a_tree = matches!(subjects, [only] if only.tree_digest().is_some());
        let one_result = self.results.len() == 1;
        let fits = match &self.request {
            Request::Measure(request) => {
                let paired = |(subject, result): (&Subject, &Reading)| {
                    subject.name == result.path && subject.sha256().is_some()
                };
                !request.paths.is_empty()
                    && subjects.len() == self.results.len()
                    && subjects.iter().zip(&self.results).all(paired)
                    // In order, so that no file is counted twice in a total.
                    && self.results.is_sorted_by(|a, b| a.path < b.path)
                    && request.asks_for_all(&self.results)
            }
            Request::Search(request) => one_result && binds_a_tree && !request.paths.is_empty(),
            Request::Run(request) => one_result && binds_a_tree && !request.argv.is_empty(),
            Request::Quote(_) => {
                one_result && matches!(subjects, [only] if only.sha256().is_some())
            }
            Request::Citations(request) => {
                matches!(&self.results[..], [only] if only.path == request.document.as_str())
                    && subjects.first().is_some_and(|first| first.name == request.document.as_str())
                    && subjects.iter().all(|subject| subject.sha256().is_some())
            }
        };
        if fits {
            Ok(())
        } else {
            Err("its request, subjects and results do not belong together".into())
        }
    }
}
