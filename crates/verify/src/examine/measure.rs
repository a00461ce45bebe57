//! Measures a receipt's files again, with the verifier's own counter.

use std::collections::HashSet;

use receipt_access::{DoorError, Root, Snapshot, Walk, for_each_chunk};
use receipt_base::{Digest, RootPath, escape};
use receipt_observe::{Counted, TextCounter, format_of, read_file};
use receipt_record::{Authentic, MeasureRequest, Reading, Receipt, Scope};
use sha2::{Digest as _, Sha256};

use super::{Examiner, compare};
use crate::{Status, Verdict, recount::Recounter};

impl TextCounter for Recounter {
    fn start(as_text: bool) -> Self {
        Self::new(as_text)
    }

    fn feed(&mut self, bytes: &[u8]) {
        Recounter::feed(self, bytes);
    }

    fn finish(self) -> Counted {
        let recount = Recounter::finish(self);
        Counted { encoding: recount.encoding, metrics: recount.metrics, notes: Vec::new() }
    }
}

/// Measures a file for which there is no receipt.
pub fn recount(root: &Root, path: &RootPath) -> Result<Reading, DoorError> {
    Ok(read_file::<Recounter>(root, path, None, format_of(path, None), None)?.made)
}

impl Examiner<'_> {
    pub(super) fn measured_file(
        &self,
        receipt: &Authentic<Receipt>,
        request: &MeasureRequest,
        index: usize,
    ) -> Verdict {
        let (root, signed, digest) =
            (&self.workspace.root, &receipt.results[index], receipt.subjects()[index].sha256());
        let path = RootPath::recorded(&signed.path);
        let read_as = request.read_as.as_deref();
        // A procedure that joined this extension after the receipt was issued is no part of it.
        let format = format_of(&path, read_as).filter(|format| {
            receipt.procedures.iter().any(|used| used.name == format.procedure().name)
        });
        let stale = match read_file::<Recounter>(root, &path, read_as, format, signed.delimiter) {
            // Digests come first: counts taken from other bytes say nothing about the receipt.
            Ok(now) if Some(now.digest) == digest => return same_bytes(signed, &now.made),
            Ok(now) if only_line_endings_differ(root, signed, digest, &now) => Verdict::remeasured(
                Status::SnapshotMismatch,
                "changed since it was measured; only the line endings differ",
            ),
            Ok(_) => Verdict::remeasured(Status::SnapshotMismatch, "changed since it was measured"),
            Err(error) => Verdict::from(&error),
        };
        self.unless_excused(receipt, Some(vec![&path]), stale)
    }

    /// A verdict on the receipt's paths, if they hold a file that none of the receipts given has `measured`.
    pub fn additions(
        &self,
        receipt: &Receipt,
        request: &MeasureRequest,
        measured: &HashSet<&str>,
    ) -> Option<Verdict> {
        let root = &self.workspace.root;
        let is_result = |path: &RootPath| {
            receipt
                .results
                .binary_search_by(|result| result.path.as_str().cmp(path.as_str()))
                .is_ok()
        };
        let mut scope = request.scope();
        scope.paths.retain(|path| !is_result(path) && (root.is_folder(path) || root.is_file(path)));
        let scope = Scope {
            except: [scope.except.as_slice(), self.workspace.own_files()].concat(),
            ..scope
        };
        let folder = scope.paths.first()?;
        let tree = match Walk::new(root, &scope).and_then(|walk| walk.run()) {
            Ok(tree) => tree,
            Err(failure) => {
                return Some(Verdict::new(Status::Unreadable, failure).of_path(folder.as_str()));
            }
        };
        let added: Vec<&RootPath> =
            tree.files().filter(|path| !measured.contains(path.as_str())).collect();
        let folder = scope
            .paths
            .iter()
            .find(|folder| added.first().is_some_and(|path| path.is_within(folder)))?;
        let verdict = Verdict::new(
            Status::SnapshotMismatch,
            format!("added since it was measured: {}", escape::list(&added)),
        );
        Some(self.unless_excused(receipt, Some(added), verdict.of_path(folder.as_str())))
    }
}

fn same_bytes(signed: &Reading, again: &Reading) -> Verdict {
    let verdict = compare(&signed.metrics, &again.metrics);
    let others = [
        ("encoding", signed.encoding == again.encoding),
        ("outline", signed.outline == again.outline),
    ];
    match others.iter().find(|(_, same)| !same) {
        Some((name, _)) if verdict.status.holds() => Verdict::remeasured(
            Status::MeasurementMismatch,
            format!("remeasuring gives another {name} than the signed one"),
        ),
        _ => verdict,
    }
}

/// Whether the file, with all LF or with all CRLF, is the one that was measured.
fn only_line_endings_differ(
    root: &Root,
    signed: &Reading,
    digest: Option<Digest>,
    now: &Snapshot<Reading>,
) -> bool {
    let agrees = |metric| {
        signed.metrics.get(metric).is_some_and(|value| now.made.metrics.get(metric) == Some(value))
    };
    if !(agrees("newlines") && agrees("words")) {
        return false;
    }
    let rewritten = root.read(&RootPath::recorded(&signed.path), |bytes| {
        let (mut unix, mut dos) = (Sha256::new(), Sha256::new());
        let mut held_cr = false;
        for_each_chunk(bytes, |chunk| {
            for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
                let (line, ends) =
                    piece.strip_suffix(b"\n").map_or((piece, false), |line| (line, true));
                let lone_cr: &[u8] = if held_cr && !line.is_empty() { b"\r" } else { b"" };
                held_cr = !ends && line.ends_with(b"\r");
                for (hasher, ending) in [(&mut unix, "\n"), (&mut dos, "\r\n")] {
                    hasher.update(lone_cr);
                    hasher.update(line.strip_suffix(b"\r").unwrap_or(line));
                    hasher.update(if ends { ending } else { "" });
                }
            }
        })?;
        Ok([unix, dos]
            .map(|hasher| Some(Digest::from(hasher.chain_update(if held_cr { "\r" } else { "" })))))
    });
    rewritten.is_ok_and(|read| read.made.contains(&digest))
}
