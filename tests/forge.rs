//! What a worker who has read the key can do. Built from the formats, with none of the product's code.

use std::fs;

use base64::{Engine, engine::general_purpose::STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use crate::world::World;

pub const IN_TOTO: &str = "application/vnd.in-toto+json";

/// A signature, in base64, over DSSE's pre-authentication encoding.
pub fn mac(secret: &[u8], payload_type: &str, payload: &[u8]) -> String {
    let head = format!("DSSEv1 {} {payload_type} {} ", payload_type.len(), payload.len());
    let mac = Hmac::<Sha256>::new_from_slice(secret).unwrap().chain_update(head);
    STANDARD.encode(mac.chain_update(payload).finalize().into_bytes())
}

pub fn decoded(field: &Value) -> Vec<u8> {
    STANDARD.decode(field.as_str().unwrap()).unwrap()
}

impl World {
    pub fn envelope(&self, id: &str) -> Value {
        self.receipt(&format!("show {id} --format envelope")).expect(0).json()
    }

    pub fn statement(&self, id: &str) -> Value {
        serde_json::from_slice(&decoded(&self.envelope(id)["payload"])).unwrap()
    }

    /// The bytes of the home's one HMAC key.
    pub fn secret(&self) -> Vec<u8> {
        let line = self.sh(r#"cat "$RECEIPT_HOME"/secret/*"#);
        STANDARD.decode(line.trim().strip_prefix("receipt-hmac-sha256:").unwrap()).unwrap()
    }

    /// An envelope around any bytes, signed with the real key.
    pub fn sealed(&self, payload_type: &str, payload: &[u8]) -> Value {
        let sig = mac(&self.secret(), payload_type, payload);
        let payload = STANDARD.encode(payload);
        json!({ "payloadType": payload_type, "payload": payload, "signatures": [{ "sig": sig }] })
    }

    /// Saves an envelope outside the root, and gives its path.
    pub fn saved(&self, envelope: &Value) -> String {
        let (_, path) = tempfile::NamedTempFile::new_in(&self.outside).unwrap().keep().unwrap();
        fs::write(&path, envelope.to_string()).unwrap();
        path.display().to_string()
    }

    /// The path of a copy of the record `id`, changed by `edit` and signed again with the real key.
    pub fn forged(&self, id: &str, edit: impl FnOnce(&mut Value)) -> String {
        let mut statement = self.statement(id);
        edit(&mut statement);
        self.saved(&self.sealed(IN_TOTO, statement.to_string().as_bytes()))
    }

    /// As [`World::forged`], setting each JSON pointer to its value. Null takes the field out.
    pub fn forged_with(&self, id: &str, edits: &[(&str, Value)]) -> String {
        self.forged(id, |statement| {
            for (pointer, value) in edits {
                let (parent, name) = pointer.rsplit_once('/').unwrap();
                let fields = statement.pointer_mut(parent).unwrap().as_object_mut().unwrap();
                match value {
                    Value::Null => drop(fields.remove(name).unwrap()),
                    value => drop(fields.insert(name.into(), value.clone())),
                }
            }
        })
    }
}
