//! The DSSE envelope: a payload and its signatures, none of it believed yet.

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT},
};
use receipt_base::{Digest, Id, Kind, input};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Refusal;

pub(crate) const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";

/// Each signature may be tried with every key over the whole payload, so their number is bounded.
const MAX_SIGNATURES: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope {
    pub(crate) payload_type: String,
    #[serde(serialize_with = "encode", deserialize_with = "decode")]
    pub(crate) payload: Vec<u8>,
    pub(crate) signatures: Vec<Signature>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Signature {
    #[serde(default)]
    pub keyid: Option<String>,
    #[serde(serialize_with = "encode", deserialize_with = "decode")]
    pub sig: Vec<u8>,
}

/// In two parts, so that a MAC of a large payload needs no copy of it.
pub(crate) struct Message<'a> {
    head: String,
    payload: &'a [u8],
}

impl Message<'_> {
    pub fn parts(&self) -> [&[u8]; 2] {
        [self.head.as_bytes(), self.payload]
    }
}

impl Envelope {
    pub(crate) fn unsigned(payload: Vec<u8>) -> Self {
        Self { payload_type: PAYLOAD_TYPE.into(), payload, signatures: Vec::new() }
    }

    pub fn parse(json: &str) -> Result<Self, Refusal> {
        input::check_nesting(json.as_bytes()).map_err(Refusal::not_an_envelope)?;
        serde_json::from_str(json).map_err(Refusal::not_an_envelope)
    }

    /// One line of JSON, with its line feed.
    pub fn to_line(&self) -> String {
        self.end_line(self.start_line())
    }

    /// All of the line that comes before the signatures.
    pub(crate) fn start_line(&self) -> String {
        // Base64 needs no escaping, so the payload, which is nearly all of it, skips the serialiser.
        let mut line =
            format!(r#"{{"payloadType":{},"payload":""#, serde_json::json!(self.payload_type));
        line.reserve(self.payload.len() / 3 * 4 + 512);
        STANDARD.encode_string(&self.payload, &mut line);
        line
    }

    pub(crate) fn end_line(&self, start: String) -> String {
        start + &format!("\",\"signatures\":{}}}\n", serde_json::json!(self.signatures))
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.payload)
    }

    /// The id that the payload gives itself. Good for filing and for wording a failure, not for trust.
    pub fn claimed_id(&self) -> Id {
        Id::new(self.kind().unwrap_or(Kind::Receipt), &self.digest())
    }

    /// What the payload says that it is. `None` for another tool's envelope.
    pub(crate) fn kind(&self) -> Option<Kind> {
        #[derive(Deserialize)]
        struct Head {
            #[serde(rename = "predicateType")]
            predicate_type: String,
        }
        let head = serde_json::from_slice::<Head>(&self.payload).ok()?;
        Kind::ALL.into_iter().find(|kind| kind.predicate_type() == head.predicate_type)
    }

    pub(crate) fn check_signature_count(&self) -> Result<(), Refusal> {
        match self.signatures.len() {
            0 => Err(Refusal::Malformed("the envelope is not signed".into())),
            1..=MAX_SIGNATURES => Ok(()),
            _ => Err(Refusal::Malformed(format!(
                "the envelope has more than {MAX_SIGNATURES} signatures"
            ))),
        }
    }

    /// DSSE's pre-authentication encoding: the bytes that a signature covers.
    pub(crate) fn message(&self) -> Message<'_> {
        let head = format!(
            "DSSEv1 {} {} {} ",
            self.payload_type.len(),
            self.payload_type,
            self.payload.len()
        );
        Message { head, payload: &self.payload }
    }
}

fn encode<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&STANDARD.encode(bytes))
}

fn decode<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let bytes =
        STANDARD_PAD_INDIFFERENT.decode(&text).or_else(|_| URL_SAFE_PAD_INDIFFERENT.decode(&text));
    bytes.map_err(|_| de::Error::custom("a field is not base64"))
}
