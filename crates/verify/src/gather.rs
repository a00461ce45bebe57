//! From what was given (ids, envelope files, a bundle) to the receipts that may be examined.

use std::{collections::HashSet, path::Path, sync::Arc};

use receipt_base::{Explain, Id, Kind, escape};
use receipt_procedures::{EARLIER, PROCEDURES, Procedure};
use receipt_record::{
    Authentic, Bundle, Envelope, Home, Keyring, ProcedureUsed, Receipt, Refusal, Request,
    StoreError,
};

use crate::{Given, Status, Verdict, Verify};

#[derive(Default)]
pub struct Gathered {
    pub receipts: Vec<Authentic<Receipt>>,
    pub refused: Vec<Verdict>,
    pub signatures: usize,
    /// An id that could not be looked up. That refutes nothing, so it is an error unless something else does.
    pub trouble: Option<StoreError>,
}

struct Gatherer<'a> {
    ask: &'a Verify<'a>,
    home: &'a Home,
    keyring: Keyring,
    seen: HashSet<Id>,
    gathered: Gathered,
}

/// Looking for a near id scans the store, so a reply with thousands of invented ones gets it for the first few.
const SUGGESTIONS: usize = 3;

pub fn gather(home: &Home, ask: &Verify) -> Gathered {
    let mut gatherer = Gatherer {
        ask,
        home,
        keyring: home.keyring(),
        seen: HashSet::new(),
        gathered: Gathered::default(),
    };
    let mut cited = ask.reply.map(receipt_claims::cited).unwrap_or_default();
    for given in &ask.receipts {
        match given {
            Given::Id(typed) => gatherer.take_id(typed),
            Given::File { name, text } => gatherer.take_file(name, text),
        }
    }
    // A reply may cite a receipt that was handed over as a file.
    cited.retain(|typed| !typed.parse().is_ok_and(|id| gatherer.seen.contains(&id)));
    cited.iter().for_each(|typed| gatherer.take_id(typed));
    if let Some(bundle) = ask.bundle.filter(|_| ask.receipts.is_empty() && ask.reply.is_none()) {
        gatherer.take_all(bundle);
    }
    gatherer.gathered
}

impl Gatherer<'_> {
    fn take_id(&mut self, typed: &str) {
        let Ok(id) = typed.parse::<Id>() else { return self.refuse_unknown(typed) };
        if id.kind() != Kind::Receipt {
            return self.refuse(
                id,
                Status::Malformed,
                format!("not a receipt; `receipt show {id}` checks its signature"),
            );
        }
        if let Some(envelope) = self.ask.bundle.and_then(|bundle| bundle.get(id)) {
            return self.take_envelope(envelope, id);
        }
        match self.home.store().get(id) {
            Ok(envelope) => self.take_envelope(&envelope, id),
            Err(StoreError::Unknown(..)) => self.refuse_unknown(typed),
            Err(StoreError::NoStore(..)) if self.ask.bundle.is_some() => self.refuse_unknown(typed),
            Err(StoreError::Refused(_, refusal)) => {
                self.refuse(id, Status::from(&refusal), refusal)
            }
            Err(error) => {
                self.refuse(id, Status::Unreadable, format!("{error}; {}", error.hint()));
                self.gathered.trouble.get_or_insert(error);
            }
        }
    }

    fn take_file(&mut self, name: &str, text: &str) {
        let taken = Bundle::parse(text).and_then(|bundle| match self.take_all(&bundle) {
            0 => Err(Refusal::Malformed(
                "it holds no receipt; an acceptance is verified from a --bundle".into(),
            )),
            _ => Ok(()),
        });
        if let Err(refusal) = taken {
            self.gathered.refused.push(Verdict::new(Status::from(&refusal), refusal).of_path(name));
        }
    }

    /// Takes each receipt in `bundle`, and says how many there were.
    fn take_all(&mut self, bundle: &Bundle) -> usize {
        let mut taken = 0;
        for (id, envelope) in bundle.envelopes() {
            if id.kind() == Kind::Receipt {
                self.take_envelope(envelope, id);
                taken += 1;
            } else if let Err(refusal @ Refusal::BadSignature) = self.keyring.open_any(envelope, id)
            {
                // The kind is the payload's own word, so a forged receipt must not slip by as something else.
                self.refuse(id, Status::BadSignature, refusal);
            }
        }
        taken
    }

    fn take_envelope(&mut self, envelope: &Envelope, id: Id) {
        let is_new = self.seen.insert(id);
        match self.keyring.open::<Receipt>(envelope, Some(id)) {
            Err(refusal @ Refusal::UnknownKey(_)) => {
                let detail = format!("{refusal}; {}; {}", self.keys_tried(), refusal.hint());
                self.refuse(id, Status::UnknownKey, detail);
            }
            Err(refusal) => self.refuse(id, Status::from(&refusal), refusal),
            Ok(_) if !is_new && self.gathered.receipts.iter().any(|receipt| receipt.id() == id) => {
            }
            Ok(receipt) => {
                self.gathered.signatures += 1;
                match self.objection(&receipt) {
                    None => self.gathered.receipts.push(receipt),
                    Some((status, detail)) => self.refuse_each_result(&receipt, status, &detail),
                }
            }
        }
    }

    fn keys_tried(&self) -> String {
        let name = |path: &Path| escape::name(&path.to_string_lossy()).into_owned();
        match self.home.named_key_file() {
            Some(file) => format!("only the key {} was tried", name(file)),
            None => format!("the keys of the home {} were tried", name(self.home.path())),
        }
    }

    fn objection(&self, receipt: &Receipt) -> Option<(Status, String)> {
        let unknown = unknown_procedure(receipt).map(|detail| (Status::UnknownProcedure, detail));
        unknown
            .or_else(|| self.other_contract(receipt).map(|detail| (Status::WrongContract, detail)))
            .or_else(|| {
                self.ask.too_old(receipt.issue.issued_at).map(|detail| (Status::Expired, detail))
            })
    }

    fn other_contract(&self, receipt: &Receipt) -> Option<String> {
        let contract = self.ask.contract?;
        match receipt.contract {
            Some(other) if contract.lineage().all(|digest| digest != other) => Some(format!(
                "issued under {}, not {}",
                Id::new(Kind::Contract, &other),
                contract.id()
            )),
            // Naming the contract's digest shows that it came later, whatever another machine's clock says.
            None if receipt.issue.issued_at < contract.dispatched_at => Some(format!(
                "issued at {}, before {} was dispatched",
                receipt.issue.issued_at,
                contract.id()
            )),
            _ => None,
        }
    }

    fn refuse_unknown(&mut self, typed: &str) {
        let near = (self.gathered.refused.len() < SUGGESTIONS)
            .then(|| self.home.store().nearest(typed))
            .flatten();
        let suggestion = match near {
            Some(near) => format!("; did you mean {near}?"),
            None if typed.parse::<Id>().is_err() => {
                "; an id has 20 hex digits, and a reply cannot shorten one".into()
            }
            None => String::new(),
        };
        self.refuse(
            typed,
            Status::UnknownReceipt,
            format!("no such receipt was issued here{suggestion}"),
        );
    }

    fn refuse(&mut self, id: impl ToString, status: Status, detail: impl ToString) {
        self.gathered.refused.push(Verdict::new(status, detail).of_id(id));
    }

    fn refuse_each_result(&mut self, receipt: &Authentic<Receipt>, status: Status, detail: &str) {
        let questions = crate::examine::Questions::of(receipt);
        self.gathered.refused.extend(receipt.results.iter().map(|result| {
            let request: Option<Arc<Request>> = Some(questions.for_result(result));
            Verdict {
                request,
                ..Verdict::new(status, detail).of_id(receipt.id()).of_path(&result.path)
            }
        }));
    }
}

/// A number means something only under a definition, so each must be this version's own, word for word.
fn unknown_procedure(receipt: &Receipt) -> Option<String> {
    let is_ours = |used: &ProcedureUsed| {
        let defines = |ours: &Procedure| {
            ours.definitions.len() == used.definitions.len()
                && ours.definitions.iter().all(|one| {
                    used.definitions.get(one.metric).is_some_and(|text| text == one.text)
                })
        };
        PROCEDURES
            .iter()
            .chain(EARLIER)
            .any(|ours| ours.name == used.name && ours.version == used.version && defines(ours))
    };
    if let Some(used) = receipt.procedures.iter().find(|used| !is_ours(used)) {
        return Some(format!(
            "this version does not have {} version {} as defined there",
            escape::name(&used.name),
            used.version
        ));
    }
    let needed = match &receipt.request {
        Request::Measure(request) => vec!["text", request.read_as.as_deref().unwrap_or("text")],
        other => vec![other.kind()],
    };
    if let Some(name) =
        needed.into_iter().find(|name| receipt.procedures.iter().all(|used| used.name != *name))
    {
        return Some(format!("it does not name the procedure {}", escape::name(name)));
    }
    let is_defined =
        |metric: &str| receipt.procedures.iter().any(|used| used.definitions.contains_key(metric));
    let (metric, _) = receipt
        .results
        .iter()
        .flat_map(|result| result.metrics.iter())
        .find(|(metric, _)| !is_defined(metric))?;
    Some(format!("none of its procedures defines {}", escape::name(metric)))
}
