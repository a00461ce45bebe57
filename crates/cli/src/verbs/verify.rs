//! `verify`.

use std::path::PathBuf;

use receipt_base::{Code, Exit, Explain, Failure, Kind, escape, input};
use receipt_contract::Base;
use receipt_record::Request;
use receipt_verify::{Given, Verdict, Verification, Verify, work::Facts};

use super::{
    LISTED,
    evidence::headline,
    handed::{read_bundle, read_reply, refuse_stdin_twice},
};
use crate::{
    args::VerifyArgs,
    context::{self, Context},
    output::Page,
    progress,
};

pub fn verify(args: &VerifyArgs, context: &Context) -> Result<Exit, Failure> {
    refuse_stdin_twice(args.receipts.iter().chain(&args.reply).chain(&args.bundle))?;
    let bundle = args.bundle.as_deref().map(read_bundle).transpose()?;
    let records = context.home.records(bundle.as_ref());
    let given = |typed: &PathBuf| match context::is_stdin(typed) {
        true => Ok(Given::file("standard input".into(), &context::read(typed, input::ENVELOPE)?)),
        false => Given::read(typed, records),
    };
    let receipts = args.receipts.iter().map(given).collect::<Result<Vec<_>, _>>()?;
    let files = args
        .receipts
        .iter()
        .zip(&receipts)
        .filter(|(_, given)| matches!(given, Given::File { .. }))
        .map(|(file, _)| file);
    let workspace =
        context.workspace(files.chain(&args.reply).chain(&args.transcript).chain(&args.bundle))?;
    let (said, transcript) = super::audit::read_transcript(args.transcript.as_deref())?.unzip();
    let reply = read_reply(args.reply.as_deref())?.or(said);
    let contract = args.contract.as_ref().map(|typed| records.resolve(typed, Some(Kind::Contract)));
    let contract =
        contract.transpose()?.map(|id| records.open(id, &context.home.keyring())).transpose()?;
    let root = &workspace.root;
    let since = args.base.as_deref().map(|base| move || Base::since(root, base));
    let ask = Verify {
        facts: Facts { transcript: transcript.as_ref(), ..Facts::since(None, &workspace) },
        since: since.as_ref().map(|since| since as _),
        receipts,
        claims: args.claim.iter().map(|claim| claim.parse()).collect::<Result<_, _>>()?,
        reply: reply.as_deref(),
        bundle: bundle.as_ref(),
        contract: contract.as_ref(),
        max_age: args.max_age,
        strict: args.strict,
        rerun: args.rerun,
        allow_private: args.allow_private,
        ..Verify::default()
    };
    let verification =
        progress::during(&workspace.root, || receipt_contract::verify(&workspace, ask))
            .map_err(or_from_elsewhere)?;
    context.output.print(&verification, verification.exit, lay_out)
}

/// Few verbs can take a record from a file, so the store does not suggest it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct NoStore(Failure);

impl Explain for NoStore {
    fn code(&self) -> Code {
        Code::NoStore
    }

    fn hint(&self) -> String {
        format!("{}, its envelope file, or a --bundle", self.0.hint())
    }
}

fn or_from_elsewhere(failure: Failure) -> Failure {
    if failure.code() == Code::NoStore { NoStore(failure).into() } else { failure }
}

fn lay_out(page: &mut Page, verification: &Verification) {
    // Whatever failed, or was claimed, matters more than a file that simply holds.
    let rank = |verdict: &Verdict| {
        let is_plain = verdict.claims.is_empty() && verdict.notes.is_empty() && is_a_file(verdict);
        (verdict.status.holds(), is_plain)
    };
    let mut shown: Vec<usize> = (0..verification.results.len()).collect();
    shown.sort_by_key(|place| rank(&verification.results[*place]));
    let hidden = shown.split_off(shown.len().min(LISTED));
    shown.sort_unstable();

    let mut last_asked = None;
    for verdict in shown.iter().map(|place| &verification.results[*place]) {
        if let Some(request) = verdict
            .request
            .as_deref()
            .filter(|_| walked_a_folder(verdict) && last_asked != Some(&verdict.id))
        {
            page.line(format_args!("{}: {request}", verdict.id.as_deref().unwrap_or_default()));
            last_asked = Some(&verdict.id);
        }
        lay_out_verdict(page, verdict);
    }
    if !hidden.is_empty() {
        let failed =
            hidden.iter().filter(|place| !verification.results[**place].status.holds()).count();
        page.line(format_args!(
            "… and {} more, of which {} hold",
            hidden.len(),
            hidden.len() - failed
        ));
    }
    if !verification.unchecked.is_empty() {
        let texts = verification
            .unchecked
            .iter()
            .map(|unchecked| escape::quoted(&escape::clip(&unchecked.text, 60)));
        page.status("unchecked", Exit::Unchecked, escape::list(texts));
    }
    page.line(summary(verification));
}

fn is_a_file(verdict: &Verdict) -> bool {
    matches!(verdict.request.as_deref(), Some(Request::Measure(_)))
}

fn walked_a_folder(verdict: &Verdict) -> bool {
    let names_it = |paths: &[receipt_base::RootPath]| {
        paths.iter().any(|path| Some(path.as_str()) == verdict.path.as_deref())
    };
    matches!(verdict.request.as_deref(), Some(Request::Measure(request)) if !names_it(&request.paths))
}

fn lay_out_verdict(page: &mut Page, verdict: &Verdict) {
    let subject = match (verdict.request.as_deref(), &verdict.path, &verdict.id) {
        (Some(request), ..) if !is_a_file(verdict) => format!("{request}: "),
        (_, Some(name), _) | (_, None, Some(name)) => format!("{}: ", escape::name(name)),
        (_, None, None) => String::new(),
    };
    let figures = verdict.metrics.as_ref().filter(|_| verdict.status.holds()).map(|metrics| {
        match metrics.get("bytes") {
            None => metrics.to_string(),
            Some(_) if verdict.claims.is_empty() => headline(metrics, &verdict.notes),
            Some(_) => {
                verdict.claims.iter().map(|claim| claim.describe()).collect::<Vec<_>>().join(" ")
            }
        }
    });
    let said: Vec<&str> = figures
        .iter()
        .chain([&verdict.detail])
        .map(String::as_str)
        .filter(|part| !part.is_empty())
        .collect();
    page.status(
        verdict.status.name(),
        verdict.status.exit(),
        format_args!("{subject}{}", said.join("; ")),
    );
    for explanation in
        verdict.claims.iter().filter_map(|claim| claim.explanation.as_ref()).take(LISTED)
    {
        page.line(format_args!("  {explanation}"));
    }
    page.notes(&verdict.notes);
}

fn summary(verification: &Verification) -> String {
    let checked = verification.checked;
    if checked.signatures + checked.remeasurements + checked.claims == 0 {
        let hint = if verification.results.is_empty() {
            ": give a receipt's id, its file, or a --reply that cites one"
        } else {
            ""
        };
        return format!("0 checked{hint}");
    }
    let counts = [
        (checked.signatures, "signature"),
        (checked.remeasurements, "remeasurement"),
        (checked.claims, "claim"),
    ];
    let caveat = match verification.exit {
        Exit::Confirmed => "; none of this shows that the work is good",
        _ if verification.results.iter().all(|verdict| verdict.status.holds()) => {
            "; --strict needs all verified, and nothing unchecked"
        }
        _ => "",
    };
    format!(
        "checked {}{caveat}",
        counts.map(|(count, noun)| escape::counted(count, noun)).join(", ")
    )
}
