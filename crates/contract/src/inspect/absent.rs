//! `[[absent]]`: patterns that must occur nowhere in the paths given.

use receipt_access::Content;
use receipt_base::{Failure, escape};
use receipt_record::{Absent, Finding, SearchRequest};

use super::Inspector;
use crate::patterns;

impl Inspector<'_> {
    pub(super) fn absent(&self) -> Result<Vec<Finding>, Failure> {
        let mut findings = Vec::new();
        for Absent { pattern, paths } in &self.contract.terms.absent {
            let globs = patterns::globs(paths)?;
            // The contract file and the reply name the pattern too.
            let files = self.survey.now.entries().iter().filter(|(path, content)| {
                matches!(content, Content::File(_)) && globs.matches(path) && !self.is_parents(path)
            });
            let request = SearchRequest {
                pattern: pattern.clone(),
                paths: files.map(|(path, _)| path.clone()).collect(),
                fixed: false,
                ignore_case: false,
                globs: Vec::new(),
                gitignore: false,
            };
            let places =
                escape::list(paths.iter().map(|path| escape::name(path.trim_start_matches('/'))));
            let expected = format!("expected no match for {} in {places}", escape::quoted(pattern));
            for path in paths.iter().filter(|_| !request.paths.is_empty()) {
                if !self.roles.is_an_outputs_pattern(path)
                    && !self.survey.ever_had_a_file(&patterns::globs([path])?)
                {
                    let path = escape::name(path.trim_start_matches('/'));
                    let message = format!("{expected}; there is no file to search at {path}");
                    findings.push(Finding::unchecked("nothing-searched", None, message));
                }
            }
            findings.extend(match receipt_observe::search(&self.workspace.root, &request, &[]) {
                Err(failure) => {
                    Some(Finding::unchecked("unreadable", None, format!("{expected}; {failure}")))
                }
                Ok(_) if request.paths.is_empty() => Some(Finding::unchecked(
                    "nothing-searched",
                    None,
                    format!("{expected}; there is no file to search"),
                )),
                Ok(found) => found.hits.first().map(|first| {
                    let hits = escape::list(found.hits.iter().map(|hit| {
                        format!(
                            "{} {}",
                            hit.place(),
                            escape::quoted(&escape::clip(hit.text.trim(), 60))
                        )
                    }));
                    let message = format!(
                        "{expected}; found {}: {hits}",
                        found.metrics.get("matches").unwrap_or(0)
                    );
                    Finding::fail("present", Some(&first.path), message)
                }),
            });
        }
        Ok(findings)
    }
}
