//! The result of verifying: one verdict for each thing checked, and how much that was.

use std::sync::Arc;

use receipt_access::DoorError;
use receipt_base::{Exit, RootPath};
use receipt_record::{Authentic, Metrics, Receipt, Request};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{
    Status, Unchecked,
    work::{Ruling, Standing},
};

#[derive(Serialize)]
pub struct Verification {
    pub ok: bool,
    pub checked: Checked,
    pub unchecked: Vec<Unchecked>,
    pub results: Vec<Verdict>,
    #[serde(skip)]
    pub exit: Exit,
    /// The receipts that were authentic, and fit the contract and age asked for.
    #[serde(skip)]
    pub receipts: Vec<Authentic<Receipt>>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Checked {
    pub signatures: usize,
    pub remeasurements: usize,
    pub claims: usize,
}

#[derive(Serialize)]
pub struct Verdict {
    /// The receipt's id. `None` for a file measured on the spot, or a total over several receipts.
    pub id: Option<String>,
    pub path: Option<String>,
    /// The question that the receipt answers.
    #[serde(serialize_with = "with_kind")]
    pub request: Option<Arc<Request>>,
    pub status: Status,
    pub detail: String,
    /// The figures, where they hold.
    pub metrics: Option<Metrics>,
    pub claims: Vec<Judged>,
    pub notes: Vec<String>,
    /// Something was read or run again for this verdict.
    #[serde(skip)]
    pub remeasured: bool,
    /// Set if files have changed since the receipt, whether or not that is held against it.
    #[serde(skip)]
    pub stale: Option<Stale>,
}

pub struct Stale {
    /// `None` if it is not known which.
    pub changed: Option<Vec<RootPath>>,
}

/// A claim as it was made, beside what was found.
#[derive(Clone, Serialize)]
pub struct Judged {
    pub metric: String,
    pub claimed: Value,
    /// Null if nothing was found that bears on it.
    pub measured: Value,
    pub ok: bool,
    /// The convention under which the claimed value would be right.
    pub explanation: Option<String>,
    /// The reply's words, if it came from a reply.
    pub words: Option<String>,
}

impl Judged {
    pub fn is_false(&self) -> bool {
        !self.ok && !self.measured.is_null()
    }
}

impl Verdict {
    pub fn new(status: Status, detail: impl ToString) -> Self {
        let (claims, notes) = (Vec::new(), Vec::new());
        Self {
            id: None,
            path: None,
            request: None,
            status,
            detail: detail.to_string(),
            metrics: None,
            claims,
            notes,
            remeasured: false,
            stale: None,
        }
    }

    pub fn remeasured(status: Status, detail: impl ToString) -> Self {
        Self { remeasured: true, ..Self::new(status, detail) }
    }

    pub fn of_id(self, id: impl ToString) -> Self {
        Self { id: Some(id.to_string()), ..self }
    }

    pub(crate) fn of_path(self, path: &str) -> Self {
        Self { path: Some(path.into()), ..self }
    }
}

impl From<&Ruling> for Verdict {
    fn from(ruling: &Ruling) -> Self {
        let (status, measured) = match ruling.status {
            Standing::Backed => (Status::Verified, json!(ruling.fact)),
            Standing::Refuted => (Status::ClaimMismatch, json!(ruling.fact)),
            Standing::Unchecked => (Status::UnsupportedClaim, Value::Null),
        };
        let (metric, words) = (ruling.kind.into(), Some(ruling.text.clone()));
        let claim = Judged {
            metric,
            claimed: json!(words),
            measured,
            ok: status.holds(),
            explanation: None,
            words,
        };
        Self { claims: vec![claim], ..Self::new(status, ruling) }
    }
}

impl From<&DoorError> for Verdict {
    fn from(error: &DoorError) -> Self {
        Self::new(Status::from(&error.fault), format_args!("it {}", error.fault))
            .of_path(error.path.as_str())
    }
}

/// The request's own fields, after its `kind`.
fn with_kind<S: Serializer>(
    request: &Option<Arc<Request>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let flat = request.as_deref().map(|request| {
        let mut flat = json!({ "kind": request.kind() });
        if let (Some(flat), Value::Object(mut fields)) =
            (flat.as_object_mut(), json!(request)["request"].take())
        {
            flat.append(&mut fields);
        }
        flat
    });
    flat.serialize(serializer)
}

impl Verification {
    pub(crate) fn new(
        results: Vec<Verdict>,
        unchecked: Vec<Unchecked>,
        signatures: usize,
        strict: bool,
    ) -> Self {
        let (checked, receipts) = (Checked { signatures, ..Checked::default() }, Vec::new());
        Self { ok: false, checked, unchecked, results, exit: Exit::Unchecked, receipts }
            .concluded(strict)
    }

    /// With the exit and the counts that its results give.
    pub fn concluded(self, strict: bool) -> Self {
        let is_beyond_doubt = |verdict: &Verdict| {
            matches!(verdict.status, Status::Verified | Status::Accepted)
                && self.unchecked.is_empty()
        };
        let exit_of = |verdict: &Verdict| match verdict.status.exit() {
            Exit::Confirmed if strict && !is_beyond_doubt(verdict) => Exit::Unchecked,
            exit => exit,
        };
        // Checking nothing confirms nothing.
        let exit = self.results.iter().map(exit_of).max().unwrap_or(Exit::Unchecked);
        let claims = self.results.iter().flat_map(|verdict| &verdict.claims);
        let checked = Checked {
            remeasurements: self.results.iter().filter(|verdict| verdict.remeasured).count(),
            claims: claims.filter(|claim| !claim.measured.is_null()).count(),
            ..self.checked
        };
        Self { ok: exit == Exit::Confirmed, checked, exit, ..self }
    }
}
