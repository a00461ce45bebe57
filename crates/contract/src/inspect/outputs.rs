//! Each output: that it is there, is new work, and has what the contract asks of it.

use std::io;

use receipt_access::{Content, DoorError, Edit, Fault, Globs, Snapshot, parallel};
use receipt_base::{Digest, Failure, RootPath, escape, input};
use receipt_issue::measure_file;
use receipt_observe::format_of;
use receipt_procedures::{Format, MARKDOWN};
use receipt_record::{Bound, Delivered, Finding, Output, Prior, Reading};
use sha2::{Digest as _, Sha256};

use super::{
    Inspection, Inspector,
    blank::is_blank,
    sections::{self, unwrapped},
};
use crate::{originals::with_crlf, roles::output_globs};

/// The largest output whose text is searched for `contains` and `sections`.
const MAX_TEXT_MIB: u64 = 64;
const MAX_RESPACED_MIB: u64 = 8;

impl Inspector<'_> {
    pub(super) fn outputs(&self, found: &mut Inspection) -> Result<(), Failure> {
        for output in &self.contract.terms.outputs {
            let paths = if Globs::is_wild(&output.path) {
                self.matches(output, found)?
            } else {
                vec![RootPath::recorded(&output.path)]
            };
            found.coverage.outputs += paths.len().max(1) as u64;
            for (delivered, findings) in parallel::map(&paths, |path| self.output(output, path)) {
                found.outputs.extend(delivered);
                found.findings.extend(findings);
            }
        }
        Ok(())
    }

    /// The files that the worker delivered for a glob. One that was there before, and is unchanged, is not one.
    fn matches(&self, output: &Output, found: &mut Inspection) -> Result<Vec<RootPath>, Failure> {
        let glob = output_globs([output])?;
        let is_delivered = |path: &&RootPath| {
            glob.matches(path)
                && (output.allow_unchanged
                    || self.survey.has_changed(path) && self.survey.has_new_content(path))
        };
        let paths: Vec<RootPath> = self
            .survey
            .now
            .entries()
            .iter()
            .map(|(path, _)| path)
            .filter(is_delivered)
            .cloned()
            .collect();
        let files = output.files.unwrap_or(Bound { min: Some(1), max: None });
        if !files.admits(paths.len() as u64) {
            let (pattern, kind) = (
                RootPath::recorded(&output.path),
                if output.allow_unchanged { "" } else { "new or changed " },
            );
            let those = if paths.is_empty() {
                String::new()
            } else {
                format!(": {}", escape::list(&paths))
            };
            let message = format!(
                "expected {files} {kind}files at {pattern}; found {}{those}{}",
                paths.len(),
                self.lookalikes(&pattern)
            );
            found.findings.push(Finding::fail("file-count", Some(&pattern), message));
        }
        let is_guarded =
            output.append_only || output.max_shrink_percent.is_some_and(|percent| percent < 100);
        for gone in self.survey.changes.iter().filter(|change| {
            is_guarded && change.edit == Edit::Removed && glob.matches(&change.path)
        }) {
            found.findings.push(Finding::fail(
                "shrunk",
                Some(&gone.path),
                format!("expected {} to keep its contents; it was removed", gone.path),
            ));
        }
        Ok(paths)
    }

    fn output(&self, output: &Output, path: &RootPath) -> (Option<Delivered>, Vec<Finding>) {
        let root = &self.workspace.root;
        let file = match measure_file(root, path, read_as(output, path)) {
            Ok(file) if matches!(self.survey.now.get(path), Some(Content::File(_))) => file,
            Ok(_) => {
                let message = format!(
                    "expected a regular file at {path}; it is a symlink, or lies behind one"
                );
                return (None, vec![Finding::fail("not-a-file", Some(path), message)]);
            }
            Err(error) => return (None, vec![self.unread(&error)]),
        };
        let fail = |(code, message): (&str, String)| Finding::fail(code, Some(path), message);
        let mut findings = Vec::from_iter(self.as_work(output, path, &file).map(fail));
        if findings.is_empty() && !output.allow_unchanged {
            findings.extend(self.only_respaced(path));
        }
        findings.extend(in_figures(output, path, &file.made));
        for unmet in [self.in_text(output, path, &file.made), self.as_before(output, path, &file)] {
            findings.extend(unmet.unwrap_or_else(|error| vec![self.unread(&error)]));
        }
        (
            Some(Delivered { path: path.clone(), sha256: file.digest, metrics: file.made.metrics }),
            findings,
        )
    }

    fn unread(&self, DoorError { path, fault }: &DoorError) -> Finding {
        let place =
            escape::name(&self.workspace.root.absolute(path).to_string_lossy()).into_owned();
        let message = format!("expected the file {path}; {place} {fault}");
        match fault {
            Fault::Missing => {
                Finding::fail("missing", Some(path), message + &self.lookalikes(path))
            }
            Fault::Unreadable(_) | Fault::Changing => {
                Finding::unchecked("unreadable", Some(path), message)
            }
            Fault::Dangling | Fault::Folder | Fault::Special | Fault::Outside | Fault::InHome => {
                Finding::fail("not-a-file", Some(path), message)
            }
        }
    }

    /// A file that is blank, or as it was, is no work.
    fn as_work(
        &self,
        output: &Output,
        path: &RootPath,
        file: &Snapshot<Reading>,
    ) -> Option<(&'static str, String)> {
        let is_blank = file.made.metrics.get("words") == Some(0)
            || self.workspace.root.read(path, is_blank).is_ok_and(|read| read.made);
        if is_blank && !receipt_verify::may_be_empty(path) {
            let what = if file.stamp.size == 0 {
                "it is empty"
            } else {
                "it is blank: it holds only white space or invisible characters"
            };
            return Some(("blank", format!("expected content in {path}; {what}")));
        }
        (!output.allow_unchanged && !self.survey.has_new_content(path)).then(|| {
            (
                "unchanged",
                format!("expected new work in {path}; it is unchanged since the dispatch"),
            )
        })
    }

    /// Opening a file and saving it can change its line endings and its last line, and nothing else.
    fn only_respaced(&self, path: &RootPath) -> Option<Finding> {
        let Content::File(before) = self.survey.noted(path)? else { return None };
        let bytes = self.workspace.root.read_whole(path, MAX_RESPACED_MIB).ok()?.made;
        let lines =
            bytes.split(|byte| *byte == b'\n').map(|it| it.strip_suffix(b"\r").unwrap_or(it));
        let plain = lines.collect::<Vec<_>>().join(&b'\n');
        let trimmed = plain.trim_ascii_end();
        let forms = [plain.clone(), trimmed.to_vec(), [trimmed, b"\n"].concat()];
        let was = |form: &[u8]| Digest::of(form) == *before;
        let message = format!(
            "{path} has changed only in its line endings, or the white space at its end. If that was the task, pass --judged pass"
        );
        (forms.iter().any(|form| was(form) || was(&with_crlf(form))))
            .then(|| Finding::unchecked("only-white-space", Some(path), message))
    }

    fn in_text(
        &self,
        output: &Output,
        path: &RootPath,
        file: &Reading,
    ) -> Result<Vec<Finding>, DoorError> {
        let mut unmet = Vec::new();
        let has_headings = file.metrics.get("headings").is_some();
        if !output.sections.is_empty() && !has_headings {
            let message = format!("expected sections in {path}; {}", file.notes.join("; "));
            unmet.push(Finding::unchecked("unreadable", Some(path), message));
        }
        let reads_sections = !output.sections.is_empty() && has_headings;
        if output.contains.is_empty() && !reads_sections {
            return Ok(unmet);
        }
        let bytes = self.workspace.root.read_whole(path, MAX_TEXT_MIB)?.made;
        let text = input::text(&bytes);
        if reads_sections {
            unmet.extend(sections::findings(path, &text, &output.sections));
        }
        let flowing = std::cell::LazyCell::new(|| unwrapped(&text));
        for words in output.contains.iter().filter(|words| !flowing.contains(&unwrapped(words))) {
            let message =
                format!("expected {path} to contain {}; it does not", escape::quoted(words));
            unmet.push(Finding::fail("lacks-text", Some(path), message));
        }
        Ok(unmet)
    }

    /// What the file may have started as. In a worktree there are several, and the kindest counts.
    fn priors(&self, path: &RootPath) -> Vec<Prior> {
        let is_elsewhere = self.survey.is_in_another_checkout();
        let noted = self.contract.baseline.priors.iter();
        let noted = noted.filter(|prior| prior.path == *path && (!prior.committed || is_elsewhere));
        let committed =
            (is_elsewhere || self.contract.terms.review).then(|| self.survey.old_bytes(path));
        let prior = |bytes: Vec<u8>| Prior {
            path: path.clone(),
            sha256: Digest::of(&bytes),
            bytes: bytes.len() as u64,
            lines: bytes.split_inclusive(|byte| *byte == b'\n').count() as u64,
            committed: true,
        };
        let forms = committed.flatten().into_iter().flat_map(|blob| [with_crlf(&blob), blob]);
        noted.cloned().chain(forms.map(prior)).collect()
    }

    /// `append_only` and `max_shrink_percent`.
    fn as_before(
        &self,
        output: &Output,
        path: &RootPath,
        file: &Snapshot<Reading>,
    ) -> Result<Vec<Finding>, DoorError> {
        let (root, mut unmet) = (&self.workspace.root, Vec::new());
        let is_guarded = output.append_only || output.max_shrink_percent.is_some();
        let priors = if is_guarded { self.priors(path) } else { Vec::new() };
        let Some(smallest) = priors.iter().min_by_key(|prior| prior.bytes) else {
            return Ok(unmet);
        };
        let lines = file.made.metrics.get("lines").unwrap_or(0);
        let sizes = format!(
            "from {} to {lines} lines, and {} to {} bytes",
            smallest.lines, smallest.bytes, file.stamp.size
        );
        if let Some(percent) = output.max_shrink_percent.filter(|percent| {
            file.stamp.size * 100 < smallest.bytes * u64::from(100_u8.saturating_sub(*percent))
        }) {
            unmet.push(Finding::fail(
                "shrunk",
                Some(path),
                format!("expected {path} to shrink by at most {percent}%; it went {sizes}"),
            ));
        }
        let mut starts = priors.iter().map(|prior| {
            root.read(path, |bytes| digest_of_start(bytes, prior.bytes))
                .map(|read| read.made == prior.sha256)
        });
        if output.append_only
            && !starts.try_fold(false, |kept, this| this.map(|this| kept || this))?
        {
            unmet.push(Finding::fail(
                "not-appended",
                Some(path),
                format!(
                    "expected {path} only to be appended to; its earlier contents changed ({sizes})"
                ),
            ));
        }
        Ok(unmet)
    }
}

/// The procedure that the terms need, where the file's extension would not bring it.
fn read_as(output: &Output, path: &RootPath) -> Option<&'static str> {
    let is_needed = |format: &Format| {
        *format == Format::Markdown && !output.sections.is_empty()
            || format
                .procedure()
                .definitions
                .iter()
                .any(|definition| output.metrics.contains_key(definition.metric))
    };
    Format::ALL
        .into_iter()
        .find(is_needed)
        .filter(|format| format_of(path, None) != Some(*format))
        .map(|format| format.procedure().name)
}

fn in_figures(output: &Output, path: &RootPath, file: &Reading) -> Vec<Finding> {
    let notes: String = file.notes.iter().map(|note| format!(" ({note})")).collect();
    let mut unmet = Vec::new();
    for (metric, bound) in &output.metrics {
        let found = match file.metrics.get(metric) {
            Some(value) if bound.admits(value) => continue,
            Some(value) if metric == "words" && !notes.is_empty() => {
                format!(
                    "it has {value} runs between white space, and chars={}",
                    file.metrics.get("chars").unwrap_or(0)
                )
            }
            Some(value) => format!("it has {value}"),
            None => format!("it has no {metric} to count"),
        };
        let message = format!("expected {metric} {bound} in {path}; {found}{notes}");
        // Any text is Markdown, so only a limit keeps its headings from being counted.
        let is_past_a_limit = file.metrics.get(metric).is_none()
            && MARKDOWN.definitions.iter().any(|definition| definition.metric == metric)
            && read_as(output, path).is_none_or(|procedure| procedure == MARKDOWN.name);
        unmet.push(match is_past_a_limit {
            true => Finding::unchecked("unreadable", Some(path), message),
            false => Finding::fail("metric", Some(path), message),
        });
    }
    unmet
}

fn digest_of_start(bytes: &mut dyn io::BufRead, length: u64) -> io::Result<Digest> {
    let mut hasher = Sha256::new();
    receipt_access::for_each_chunk(&mut io::Read::take(bytes, length), |chunk| {
        hasher.update(chunk)
    })?;
    Ok(hasher.into())
}
