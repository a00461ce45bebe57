//! `citations`: that every citation in an output holds, and that it has enough of them.

use std::{cmp::Reverse, collections::HashSet};

use receipt_base::{Exit, Failure, RootPath, escape};
use receipt_observe::{Checked, Fetching, Progress};
use receipt_record::{Authentic, Bound, Citation, Finding, Outcome, Receipt, Request, Source};

use super::{Inspection, Inspector};
use crate::roles::output_globs;

/// Under `quotes`, these outputs are read as documents. A string in a program is no quotation.
const DOCUMENTS: [&str; 5] = ["md", "markdown", "mdx", "txt", "rst"];
const LISTED: usize = 20;

impl Inspector<'_> {
    /// Gives the key of each verified quotation of a source that the worker did not write. A page is
    /// never fetched here, since the worker chose it: what it says is taken from `receipts`.
    pub(super) fn citations(
        &self,
        receipts: &[&Authentic<Receipt>],
        found: &mut Inspection,
    ) -> Result<Vec<String>, Failure> {
        let terms = &self.contract.terms;
        let mut bounds = Vec::new();
        for output in &terms.outputs {
            if let Some(bound) = output.citations {
                bounds.push((output_globs([output])?, bound));
            }
        }
        let (mut keys, mut seen) = (Vec::new(), HashSet::new());
        for path in
            found.outputs.iter().map(|output| &output.path).filter(|path| seen.insert(*path))
        {
            let own: Vec<Bound> = bounds
                .iter()
                .filter(|(globs, _)| globs.matches(path))
                .map(|(_, bound)| *bound)
                .collect();
            let extension = path.file_name().rsplit('.').next().unwrap_or_default().to_lowercase();
            if own.is_empty() && !(terms.quotes.is_some() && DOCUMENTS.contains(&&*extension)) {
                continue;
            }
            let fetching = Fetching::None("no receipt shows what the page says");
            let mut all = match receipt_observe::citations(
                &self.workspace.root,
                path,
                fetching,
                &Progress::default(),
            ) {
                Ok(all) => all,
                Err(failure) => {
                    found.findings.push(Finding::unchecked(
                        "unreadable",
                        Some(path),
                        failure.to_string(),
                    ));
                    continue;
                }
            };
            for receipt in receipts {
                all.adopt(&receipt.results[0].citations);
                all.all.iter_mut().for_each(|one| adopt_quote(one, receipt));
            }
            let notes = all.notes.iter().map(|note| format!("{path}: {note}"));
            found
                .findings
                .extend(notes.map(|note| Finding::note("unchecked-claims", Some(path), note)));
            found.coverage.claims += all.all.len() as u64;
            found.findings.extend(self.untrue(path, &all.all));
            found
                .findings
                .extend(own.into_iter().filter_map(|bound| self.too_few(path, &all.all, bound)));
            let holding = all.all.iter().filter(|one| one.citation.outcome == Outcome::Verified);
            let own_keys = holding.filter(|one| !self.quotes_own_writing(one)).filter_map(key);
            // Any source has "a" and "the".
            keys.extend(own_keys.filter(|key| key.contains(' ') || !key.is_ascii()));
        }
        Ok(keys)
    }

    fn untrue(&self, path: &RootPath, all: &[Checked]) -> Vec<Finding> {
        let finding = |Checked { citation, .. }: &Checked| {
            let notes: String =
                citation.notes.iter().map(|note| format!("; {}", escape::line(note))).collect();
            let message = format!(
                "{path}:{} cites {citation}: {}{notes}",
                citation.line,
                citation.outcome.name()
            );
            match citation.outcome.exit() {
                Exit::Refuted => Finding::fail("false-citation", Some(path), message),
                _ => Finding::unchecked("unconfirmed-citation", Some(path), message),
            }
        };
        let (waiting, looked_at): (Vec<_>, Vec<_>) =
            all.iter().partition(|one| !one.unfetched.is_empty());
        let with = |exit| {
            looked_at
                .iter()
                .copied()
                .filter(move |one| one.citation.outcome.exit() == exit)
                .take(LISTED)
        };
        let mut findings: Vec<_> =
            with(Exit::Refuted).chain(with(Exit::Unchecked)).map(finding).collect();
        if !waiting.is_empty() {
            let lines = escape::list(waiting.iter().map(|one| one.citation.line));
            let run = format!("receipt quote --contract {} --from {path}", self.contract.id());
            let message =
                format!("{path} quotes pages that no receipt shows, at line {lines}; run `{run}`");
            findings.push(Finding::unchecked("unconfirmed-citation", Some(path), message));
        }
        findings
    }

    /// A citation that does not hold has a finding of its own, so here it counts.
    fn too_few(&self, path: &RootPath, all: &[Checked], bound: Bound) -> Option<Finding> {
        let distinct = |counts: &dyn Fn(&Checked) -> bool| {
            // A document's own lines are no evidence for it.
            let counted =
                || all.iter().filter(|one| counts(one) && one.file.as_ref() != Some(path));
            let lines: HashSet<_> = counted()
                .filter(|one| one.citation.text.is_none())
                .map(|one| &one.citation.source)
                .collect();
            lines.len() as u64 + distinct(counted().filter_map(key))
        };
        let (count, of_others) =
            (distinct(&|_| true), distinct(&|one| !self.quotes_own_writing(one)));
        let expected = format!("expected {bound} distinct citations in {path}; it has {count}");
        if !bound.admits(count) {
            return Some(Finding::fail("citations", Some(path), expected));
        }
        // It may have saved a real page there, or made one up.
        let own: HashSet<_> = all
            .iter()
            .filter(|one| self.quotes_own_writing(one))
            .flat_map(|one| &one.file)
            .collect();
        let mut own = Vec::from_iter(own);
        own.sort();
        let message = format!(
            "{expected}, but only {of_others} without the sources that the worker wrote: {}",
            escape::list(own)
        );
        (!bound.admits(of_others)).then(|| Finding::unchecked("own-sources", Some(path), message))
    }

    fn quotes_own_writing(&self, one: &Checked) -> bool {
        one.citation.text.is_some()
            && one.file.as_ref().is_some_and(|file| self.is_own_writing(file))
    }
}

/// How many of these keys of quotations are no part of another.
pub(super) fn distinct(keys: impl Iterator<Item = String>) -> u64 {
    let mut keys = Vec::from_iter(keys.map(|key| format!(" {} ", key.to_lowercase())));
    keys.sort_by_key(|key| Reverse(key.len()));
    let mut counted = String::new();
    for key in keys {
        if !counted.contains(&key) {
            counted.extend([&key, "\n"]);
        }
    }
    counted.lines().count() as u64
}

fn key(one: &Checked) -> Option<String> {
    Some(receipt_observe::quotation(one.citation.text.as_ref()?).ok()?.key())
}

/// Takes what a receipt of one quotation from a page shows of a citation of that page.
fn adopt_quote(one: &mut Checked, receipt: &Receipt) {
    let (Request::Quote(quote), Some(text)) = (&receipt.request, &one.citation.text) else {
        return;
    };
    let (Source::Url(url), result) = (&quote.source, &receipt.results[0]) else { return };
    let page = quote.place.as_ref().map(ToString::to_string).unwrap_or_default();
    let source = format!("{}{page}", url.split('#').next().unwrap_or(url));
    if let Some(outcome) = result.outcome.filter(|_| one.unfetched.contains(&source))
        && let Ok(quoted) = receipt_observe::quotation(&quote.text)
        && (outcome == Outcome::Verified && quoted.backs(text) || key(one) == Some(quoted.key()))
    {
        one.adopt(&Citation {
            source,
            outcome,
            notes: result.notes.clone(),
            ..one.citation.clone()
        });
    }
}
