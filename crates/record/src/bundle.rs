//! Records on their way to another machine: JSON Lines of envelopes, and of the manifests that they name.

use std::collections::BTreeMap;

use receipt_base::{Digest, Id, input};
use serde::Deserialize;
use serde_json::{Deserializer, value::RawValue};

use crate::{Envelope, Refusal};

#[derive(Default)]
pub struct Bundle {
    envelopes: BTreeMap<Id, Envelope>,
    order: Vec<Id>,
    manifests: BTreeMap<Digest, String>,
}

#[derive(Deserialize)]
struct ManifestLine {
    manifest: String,
}

impl Bundle {
    /// Reads any number of JSON values, so a lone envelope, indented or not, is a bundle too.
    pub fn parse(json: &str) -> Result<Self, Refusal> {
        input::check_nesting(json.as_bytes()).map_err(Refusal::not_an_envelope)?;
        for (start, wrapper) in [("```", "a code fence"), ("[", "a JSON array")] {
            if json.trim_start().starts_with(start) {
                return Err(Refusal::not_an_envelope(format_args!("it is {wrapper}")));
            }
        }
        let mut bundle = Self::default();
        for value in Deserializer::from_str(json).into_iter::<&RawValue>() {
            let value = value.map_err(Refusal::not_an_envelope)?.get();
            match serde_json::from_str::<Envelope>(value) {
                Ok(envelope) => {
                    input::ENVELOPE
                        .admit("it", value.len() as u64)
                        .map_err(Refusal::not_an_envelope)?;
                    bundle.add(envelope);
                }
                Err(error) => {
                    let line: ManifestLine =
                        serde_json::from_str(value).map_err(|_| Refusal::not_an_envelope(error))?;
                    bundle.add_manifest(line.manifest);
                }
            }
        }
        Ok(bundle)
    }

    /// Two copies of one record become one, with the signatures of both.
    pub fn add(&mut self, envelope: Envelope) {
        let id = envelope.claimed_id();
        match self.envelopes.get_mut(&id) {
            Some(known) if known.payload == envelope.payload => {
                let new = envelope.signatures.into_iter();
                let new: Vec<_> = new
                    .filter(|new| known.signatures.iter().take(64).all(|old| old.sig != new.sig))
                    .collect();
                known.signatures.extend(new);
            }
            _ => {
                self.order.push(id);
                self.envelopes.insert(id, envelope);
            }
        }
    }

    pub fn add_manifest(&mut self, manifest: String) {
        self.manifests.insert(Digest::of(manifest.as_bytes()), manifest);
    }

    pub fn get(&self, id: Id) -> Option<&Envelope> {
        self.envelopes.get(&id)
    }

    /// The records, in the order in which they were added.
    pub fn envelopes(&self) -> impl Iterator<Item = (Id, &Envelope)> {
        self.order.iter().filter_map(|id| Some((*id, self.envelopes.get(id)?)))
    }

    pub fn manifest(&self, digest: &Digest) -> Option<&str> {
        self.manifests.get(digest).map(String::as_str)
    }

    pub fn to_lines(&self) -> String {
        let manifests = self
            .manifests
            .values()
            .map(|text| format!("{}\n", serde_json::json!({ "manifest": text })));
        self.envelopes().map(|(_, envelope)| envelope.to_line()).chain(manifests).collect()
    }
}
