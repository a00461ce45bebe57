//! `show`.

use receipt_base::{Exit, Failure, Id, Kind, escape};
use receipt_contract::Findings;
use receipt_record::{Acceptance, Authentic, Contract, Judge, Receipt, Record, Request};
use serde_json::json;

use super::{LISTED, contract::lay_out_findings, evidence::headline};
use crate::{
    args::{ShowArgs, ShowFormat},
    context::Context,
    output::Page,
};

pub fn show(args: &ShowArgs, context: &Context) -> Result<Exit, Failure> {
    let (store, id) = (context.home.store(), context.record(&args.id)?);
    if args.format == ShowFormat::Envelope {
        let envelope = store.get(id).map_err(|error| store.with_suggestion(error))?;
        return Ok(context.output.verbatim(envelope.to_line().as_bytes(), Exit::Confirmed));
    }
    let record = store
        .open_any(id, &context.home.keyring())
        .map_err(|error| store.with_suggestion(error))?;
    let shown = json!({ "id": record.id(), "kind": record.id().kind(), "keyid": record.signer(), "statement": record });
    context.output.print(&shown, Exit::Confirmed, |page, _| {
        page.line(format_args!("{} {}", record.id().kind().name(), record.id()));
        page.line(format_args!("issued {}, signed by {}", record.issued_at(), record.signer()));
        match &record {
            Record::Receipt(receipt) => lay_out_receipt(page, receipt),
            Record::Contract(contract) => lay_out_contract(page, contract),
            Record::Acceptance(acceptance) => lay_out_acceptance(page, acceptance),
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

fn lay_out_contract(page: &mut Page, contract: &Authentic<Contract>) {
    if let Some(earlier) = contract.amends.last() {
        page.line(format_args!("amends {}", Id::new(Kind::Contract, earlier)));
    }
    page.line(format_args!("retries={}", contract.terms.retries));
    contract
        .terms
        .labels
        .iter()
        .for_each(|(label, value)| page.line(format_args!("label {label}={value}")));
    contract
        .terms
        .after
        .iter()
        .for_each(|stage| page.line(format_args!("after {}", Id::new(Kind::Contract, stage))));
    page.block(
        "| ",
        &receipt_contract::brief(contract.id(), &contract.terms, contract.root.as_ref()),
    );
}

fn lay_out_acceptance(page: &mut Page, acceptance: &Acceptance) {
    let by = if acceptance.by == Judge::Hook { "a stop hook" } else { "the parent" };
    let (contract, gave_up) = (
        Id::new(Kind::Contract, &acceptance.contract),
        if acceptance.gave_up { ", which gave up" } else { "" },
    );
    let decision = acceptance.decision;
    page.status(
        decision.name(),
        decision.exit(),
        format_args!("{contract}, attempt {}, by {by}{gave_up}", acceptance.attempt),
    );
    for output in acceptance.outputs.iter().take(LISTED) {
        page.line(format_args!("{}  {}", output.path, headline(&output.metrics, &[])));
    }
    lay_out_findings(
        page,
        &Findings {
            findings: acceptance.findings.clone(),
            discrepancies: acceptance.discrepancies.clone(),
        },
    );
    acceptance.waiver.iter().for_each(|reason| page.line(format_args!("waived: {reason}")));
    if let Some(handback) = &acceptance.handback {
        let agents =
            handback.agent_count.map(|count| format!(" agents={count}")).unwrap_or_default();
        let cost = handback
            .cost_micro_usd
            .map(|cost| format!(" cost_micro_usd={cost}"))
            .unwrap_or_default();
        page.line(format_args!("model={}{agents}{cost}", escape::name(&handback.response_model)));
    }
}
