//! `show`.

use receipt_record::{Authentic, Exit, Failure, Id, Kind, Receipt, Record, Request, escape};
use serde_json::json;

use super::LISTED;
use crate::{
    args::{ShowArgs, ShowFormat},
    context::Context,
    output::Page,
};

pub fn show(args: &ShowArgs, context: &Context) -> Result<Exit, Failure> {
    let store = context.home.store();
    if args.format == ShowFormat::Envelope {
        let envelope = store.get(args.id).map_err(|error| store.with_suggestion(error))?;
        return Ok(context.output.verbatim(envelope.to_line().as_bytes(), Exit::Confirmed));
    }
    let record = store
        .open_any(args.id, &context.home.keyring())
        .map_err(|error| store.with_suggestion(error))?;
    let shown = json!({ "id": record.id(), "kind": record.id().kind(), "keyid": record.signer(), "statement": record });
    context.output.print(&shown, Exit::Confirmed, |page, _| {
        page.line(format_args!("{} {}", record.id().kind().name(), record.id()));
        page.line(format_args!("issued {}, signed by {}", record.issued_at(), record.signer()));
        if let Record::Receipt(receipt) = &record {
            lay_out_receipt(page, receipt)
        }
    })
}

fn lay_out_receipt(page: &mut Page, receipt: &Authentic<Receipt>) {
    if let Some(contract) = &receipt.contract {
        page.line(format_args!("under {}", Id::new(Kind::Contract, contract)));
    }
    page.line(&receipt.request);
    for (result, subject) in receipt.results.iter().zip(receipt.subjects()).take(LISTED) {
        let digest = subject
            .sha256()
            .map(|digest| format!("sha256 {digest}"))
            .or(subject.tree_digest().map(|digest| format!("tree {digest}")));
        let outcome = result.outcome.map(|outcome| outcome.name());
        let about: Vec<&str> = [result.encoding.as_deref(), outcome, digest.as_deref()]
            .into_iter()
            .flatten()
            .collect();
        let name = if matches!(receipt.request, Request::Measure(_)) {
            format!("{}  ", escape::name(&result.path))
        } else {
            String::new()
        };
        page.line(format_args!("{name}{}", result.metrics));
        page.line(format_args!("  {}", about.join(", ")));
        page.notes(&result.notes);
    }
    if receipt.results.len() > LISTED {
        page.line(format_args!("… and {} more", receipt.results.len() - LISTED));
    }
    page.notes(&receipt.notes);
    for procedure in &receipt.procedures {
        page.line(format_args!("{} v{}", procedure.name, procedure.version));
        procedure
            .definitions
            .iter()
            .for_each(|(metric, text)| page.line(format_args!("  {metric}: {text}")));
    }
    page.line(format_args!(
        "Only the signature was checked. `receipt verify {}` measures again.",
        receipt.id()
    ));
}
