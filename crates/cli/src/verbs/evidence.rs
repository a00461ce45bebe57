//! `measure`, `search`, `quote` and `run`.

use std::{
    cmp::Reverse,
    io::{self, Write},
    path::Path,
    sync::atomic::Ordering::Relaxed,
};

use receipt_access::Workspace;
use receipt_base::{Exit, Failure, escape, input};
use receipt_issue::{
    Fetching, Issuer, Measure, Progress, Quote, Receipted, Run, Search, contract_digest,
};
use receipt_record::{Citation, Metrics, Outcome};

use super::{LISTED, inherited_contract};
use crate::{
    args::{Issuing, MeasureArgs, QuoteArgs, RunArgs, SearchArgs},
    context::{self, Context},
    output::Page,
    progress,
};

/// The metrics that text shows of a file, since a model pays for each token. All of them are signed.
const HEADLINE: [&str; 9] =
    ["files", "lines", "nonempty_lines", "words", "bytes", "headings", "rows", "columns", "items"];

pub fn headline(metrics: &Metrics, notes: &[String]) -> String {
    let points_to_chars = notes.iter().any(|note| note.contains("chars"));
    let shown = metrics
        .iter()
        .filter(|(name, _)| HEADLINE.contains(name) || *name == "chars" && points_to_chars);
    shown.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

fn issuer<'a>(
    workspace: &'a Workspace,
    issuing: &'a Issuing,
    context: &'a Context,
) -> Result<Issuer<'a>, Failure> {
    let inherited = || {
        let id = inherited_contract()?.parse().map_err(Failure::from);
        let digest = id.and_then(|id| Ok(contract_digest(&context.home, id)?));
        // A worker with a home of its own cannot see the contract, and its receipts are good without the name.
        digest
            .inspect_err(|failure| {
                context
                    .output
                    .warn(&format!("RECEIPT_CONTRACT is left out of the receipt: {failure}"))
            })
            .ok()
    };
    let named = issuing.contract.as_ref().map(|typed| context.contract(typed)).transpose()?;
    let contract =
        named.map(|id| contract_digest(&context.home, id)).transpose()?.or_else(inherited);
    Ok(Issuer {
        workspace,
        contract,
        output: issuing.output.as_deref(),
        signer: context.signer.as_deref(),
    })
}

fn receipt_line<R>(page: &mut Page, receipted: &Receipted<R>) {
    match &receipted.envelope {
        Some(file) => page.line(format_args!("receipt {}", escape::name(file))),
        None => page.line(format_args!("receipt {}", receipted.id)),
    }
}

pub fn measure(args: MeasureArgs, context: &Context) -> Result<Exit, Failure> {
    let workspace = context.workspace(&args.issuing.output)?;
    let issuer = issuer(&workspace, &args.issuing, context)?;
    let ask = Measure {
        paths: args.paths,
        glob: args.narrowing.glob,
        gitignore: args.narrowing.gitignore,
        read_as: args.read_as,
    };
    let measured = progress::during(&workspace.root, || issuer.measure(&ask))?;
    context.output.print(&measured, Exit::Confirmed, |page, measured| {
        let files = &measured.report.files;
        for file in files.iter().take(LISTED) {
            let binary = if file.encoding.as_deref() == Some("binary") { " (binary)" } else { "" };
            page.line(format_args!(
                "{}  {}{binary}",
                file.path,
                headline(&file.metrics, &file.notes)
            ));
            page.notes(&file.notes);
        }
        if files.len() > LISTED {
            page.line(format_args!("… and {} more", files.len() - LISTED));
        }
        if files.len() > 1 {
            page.line(format_args!("total  {}", headline(&measured.report.totals, &[])));
        }
        page.notes(&measured.report.notes);
        receipt_line(page, measured);
    })
}

pub fn search(args: SearchArgs, context: &Context) -> Result<Exit, Failure> {
    let workspace = context.workspace([])?;
    let issuer = issuer(&workspace, &args.issuing, context)?;
    let ask = Search {
        pattern: args.pattern,
        paths: args.paths,
        fixed: args.fixed,
        ignore_case: args.ignore_case,
        glob: args.narrowing.glob,
        gitignore: args.narrowing.gitignore,
    };
    let searched = progress::during(&workspace.root, || issuer.search(&ask))?;
    context.output.print(&searched, Exit::Confirmed, |page, searched| {
        let report = &searched.report;
        report
            .hits
            .iter()
            .for_each(|hit| page.line(format_args!("{}: {}", hit.place(), hit.text.trim())));
        if let Some(more @ 1..) =
            report.metrics.get("matches").map(|all| all.saturating_sub(report.hits.len() as u64))
        {
            page.line(format_args!("… and {more} more"));
        }
        page.line(&report.metrics);
        page.notes(&report.notes);
        receipt_line(page, searched);
    })
}

pub fn quote(args: QuoteArgs, context: &Context) -> Result<Exit, Failure> {
    let workspace = context.workspace([])?;
    let issuer = issuer(&workspace, &args.issuing, context)?;
    if let Some(document) = &args.from {
        return citations(document, &issuer, args.allow_private, context);
    }
    let text = match args.text.unwrap_or_default() {
        text if text == "-" => context::read_text("-".as_ref(), input::QUOTATION)?,
        text => text,
    };
    let ask = Quote { source: args.source.unwrap_or_default(), text };
    let quoted = progress::during(&workspace.root, || issuer.quote(&ask, args.allow_private))?;
    context.output.print(&quoted, quoted.report.exit(), |page, quoted| {
        let report = &quoted.report;
        let line = report.line.map(|line| format!(", at line {line}"));
        let line = line.or(report.page.map(|page| format!(", on page {page}"))).unwrap_or_default();
        page.status(
            report.outcome.name(),
            report.exit(),
            format_args!("{}{line}  {}", escape::name(&ask.source), report.metrics),
        );
        page.notes(&report.notes);
        receipt_line(page, quoted);
    })
}

fn citations(
    document: &Path,
    issuer: &Issuer,
    allow_private: bool,
    context: &Context,
) -> Result<Exit, Failure> {
    let sources = Progress::default();
    let shown =
        || format!("{} of {} sources read", sources.done.load(Relaxed), sources.all.load(Relaxed));
    let cited = progress::showing(shown, || {
        issuer.citations(document, Fetching::allowed(allow_private), &sources)
    })?;
    context.output.print(&cited, cited.report.exit(), |page, cited| {
        let report = &cited.report;
        // A true citation is shown only for what it leaves out.
        let is_plain = |one: &&Citation| one.outcome == Outcome::Verified && one.notes.is_empty();
        let mut findings: Vec<_> = report.citations.iter().filter(|one| !is_plain(one)).collect();
        findings.sort_by_key(|one| Reverse(one.outcome.exit()));
        for one in findings.iter().take(LISTED) {
            page.status(
                one.outcome.name(),
                one.outcome.exit(),
                format_args!("{}:{}  {one}", report.document, one.line),
            );
            page.notes(&one.notes);
        }
        if findings.len() > LISTED {
            page.line(format_args!(
                "… and {} more; --json lists them all",
                findings.len() - LISTED
            ));
        }
        page.line(format_args!("{}  {}", report.document, report.metrics));
        page.notes(&report.notes);
        receipt_line(page, cited);
    })
}

pub fn run(args: RunArgs, context: &Context) -> Result<Exit, Failure> {
    let workspace = context.workspace(&args.issuing.output)?;
    let ask = Run { argv: args.argv, inputs: args.input, junit: args.junit, timeout: args.timeout };
    let ran = issuer(&workspace, &args.issuing, context)?
        .run(&ask, &mut |output| drop(io::stderr().write_all(output)))?;
    context.output.print(&ran, ran.report.exit(), |page, ran| {
        page.line(&ran.report.metrics);
        for failed in &ran.report.failures {
            page.status("failed", Exit::Refuted, &failed.test);
            page.block("        ", &failed.excerpt);
        }
        page.notes(&ran.report.notes);
        receipt_line(page, ran);
    })
}
