//! The tools that issue and verify receipts.

use std::path::PathBuf;
use std::time::Duration;

use receipt_base::{Failure, Id, input, parse_duration};
use receipt_contract::Base;
use receipt_issue::{
    Cited, Fetching, Measure, Progress, Quote, Quoted, Ran, Receipted, Run, Search,
};
use receipt_record::Bundle;
use receipt_verify::{Given, Verification, Verify, work::Facts};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::tool::Tool;
use super::{McpError, Server};

const UNDER: &str = "The id (c-…) of the contract that you work under, if you have one.";

/// A call that nobody ends would otherwise keep its program for as long as the server lives.
const RUN_TIMEOUT: Duration = Duration::from_secs(600);

pub(super) fn tools(server: &Server) -> Vec<Tool> {
    let mut tools = vec![
        Tool::new(
            "measure",
            "Count the lines, words, bytes, headings, CSV rows or JSON items of files, and get a \
             signed receipt. Use it for every such number that you report, after your last edit, \
             and cite the id.",
            |call, ask: Measure| call.issuer()?.measure(&ask),
        )
        .with_contract(UNDER),
        Tool::new(
            "search",
            "Count the lines that match a pattern, and get a signed receipt. Use it before you \
             say that something occurs nowhere, or so many times. It also searches hidden and \
             git-ignored files.",
            |call, ask: Search| call.issuer()?.search(&ask),
        )
        .with_contract(UNDER),
        Tool::new(
            "quote",
            "Check that a source really has the words that you quote, and get a signed receipt. \
             Cite it only if `outcome` is `verified`; otherwise `notes` has what the source says. \
             With `from` alone, check every citation of a document that you wrote.",
            quote,
        )
        .with_contract(UNDER)
        .reaching_out(server.allow_fetch),
        Tool::new(
            "verify",
            "Check receipts, claims about them, or a whole reply, by measuring again; or that an \
             acceptance says `accepted` of just these files. All holds only if `ok` is true; each result's `status` and `detail` say what does not.",
            verify,
        )
        .with_contract(
            "Refuse receipts of another contract than this one (c-…), or from before it.",
        ),
    ];
    if server.allow_run {
        let description = "Run tests or another command, with no shell, and get a signed receipt \
            of how it ended. Say that it passes only if `passed` is 1. Any later edit makes the \
            receipt stale.";
        tools.push(Tool::new("run", description, run).with_contract(UNDER).running(true));
    }
    tools
}

#[derive(Deserialize, JsonSchema)]
struct QuoteArguments {
    /// FILE, FILE:LINE, FILE:FROM-TO, FILE#Heading, FILE.pdf#page=N, or an http(s) URL.
    source: Option<String>,
    /// The words as you will quote them; ... stands for a gap within a paragraph.
    text: Option<String>,
    /// In place of source and text: a Markdown or text document.
    from: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Quotes {
    One(Receipted<Quoted>),
    All(Receipted<Cited>),
}

fn quote(call: Call, ask: QuoteArguments) -> Result<Quotes, Failure> {
    // No call can give that flag.
    let reword = |note: &mut String| {
        *note = note.replace("--allow-private was not given", "this server fetches no other");
    };
    match (ask.source, ask.text, ask.from) {
        (Some(source), Some(text), None) => {
            let ask = Quote { source, text };
            if ask.is_of_a_page() && !call.server.allow_fetch {
                return Err(McpError::NoFetching.into());
            }
            input::QUOTATION.admit("`text`", ask.text.len() as u64)?;
            let mut quoted = call.issuer()?.quote(&ask, false)?;
            quoted.report.notes.iter_mut().for_each(reword);
            Ok(Quotes::One(quoted))
        }
        (None, None, Some(document)) => {
            let fetching = match call.server.allow_fetch {
                true => Fetching::Public,
                false => Fetching::None("this server was started without --allow-fetch"),
            };
            let mut cited = call.issuer()?.citations(&document, fetching, &Progress::default())?;
            cited.report.citations.iter_mut().flat_map(|one| &mut one.notes).for_each(reword);
            Ok(Quotes::All(cited))
        }
        (source, _, from) => {
            let fact = match (source, from) {
                (_, Some(_)) => "`from` goes with neither `source` nor `text`",
                (Some(_), None) => "`text` is missing",
                (None, None) => "`source` is missing",
            };
            let mend = "call it again with `source` and `text`, or with `from` alone".into();
            Err(McpError::BadArgument { fact: fact.into(), mend }.into())
        }
    }
}

#[derive(Deserialize, JsonSchema)]
struct RunArguments {
    /// The program, then each argument, such as ["pytest", "-q"].
    argv: Vec<String>,
    /// End it after this long, such as 90s. Default: 10m.
    timeout: Option<String>,
    /// Count the tests in this JUnit file, which the run must write.
    junit: Option<PathBuf>,
    /// Bind the receipt to these paths alone. Leave it out for a contract's check.
    #[serde(default)]
    inputs: Vec<PathBuf>,
}

fn run(call: Call, ask: RunArguments) -> Result<Receipted<Ran>, Failure> {
    let timeout = duration("timeout", ask.timeout)?.or(Some(RUN_TIMEOUT));
    let ask = Run { argv: ask.argv, inputs: ask.inputs, junit: ask.junit, timeout };
    call.issuer()?.run(&ask, &mut |_| {})
}

#[derive(Deserialize, JsonSchema)]
struct VerifyArguments {
    /// Whole ids of receipts (r-…) or acceptances (a-…), or envelope files in the project.
    #[serde(default)]
    receipts: Vec<String>,
    /// What was claimed of them, each as METRIC=VALUE or PATH:METRIC=VALUE, such as lines=979.
    #[serde(default)]
    claims: Vec<String>,
    /// The text of a worker's message, as it came. Its ids and claims are all checked.
    reply: Option<String>,
    /// A git revision. What the reply says of a change is held to the change since then.
    base: Option<String>,
    /// A file in the project from `receipt export`, in which ids are looked up first.
    bundle: Option<String>,
    /// Refuse a receipt older than this, such as 10m.
    max_age: Option<String>,
    /// Let nothing but `verified` hold, and no number go unchecked.
    #[serde(default)]
    strict: bool,
}

fn verify(mut call: Call, ask: VerifyArguments) -> Result<Verification, Failure> {
    if ask.receipts.is_empty()
        && ask.claims.is_empty()
        && ask.reply.is_none()
        && ask.bundle.is_none()
    {
        let (fact, mend) = ("there is nothing to verify", "give `receipts`, or a `reply`");
        return Err(McpError::BadArgument { fact: fact.into(), mend: mend.into() }.into());
    }
    input::REPLY.admit("`reply`", ask.reply.as_ref().map_or(0, String::len) as u64)?;
    let bundle = ask.bundle.as_deref().map(|file| read_bundle(&call, file)).transpose()?;
    let own = ask.bundle.iter().map(|file| call.workspace.root.locate(file.as_ref()));
    let own = Vec::from_iter(own.flatten().map(|path| call.workspace.root.absolute(&path)));
    call.workspace = call.workspace.with_own_files(own);
    let home = &call.workspace.home;
    let records = home.records(bundle.as_ref());
    let contract = call.contract.map(|id| records.open(id, &home.keyring())).transpose()?;
    let root = &call.workspace.root;
    let since = ask.base.as_deref().map(|base| move || Base::since(root, base));
    let ask = Verify {
        facts: Facts::since(None, &call.workspace),
        since: since.as_ref().map(|since| since as _),
        receipts: ask.receipts.iter().map(|typed| given(&call, typed)).collect::<Result<_, _>>()?,
        claims: ask.claims.iter().map(|claim| claim.parse()).collect::<Result<_, _>>()?,
        reply: ask.reply.as_deref(),
        bundle: bundle.as_ref(),
        contract: contract.as_ref(),
        max_age: duration("max_age", ask.max_age)?,
        strict: ask.strict,
        ..Verify::default()
    };
    receipt_contract::verify(&call.workspace, ask)
}

fn read_bundle(call: &Call, file: &str) -> Result<Bundle, Failure> {
    let bytes = call.read(file, input::BUNDLE)?;
    Bundle::parse(&input::text(&bytes)).map_err(|refusal| Failure::from(refusal).about(file))
}

fn given(call: &Call, typed: &str) -> Result<Given, Failure> {
    let id = typed.trim().to_ascii_lowercase();
    if Id::resembles(&id) {
        return Ok(Given::Id(id));
    }
    Ok(Given::file(typed.into(), &call.read(typed, input::ENVELOPE)?))
}

fn duration(name: &str, typed: Option<String>) -> Result<Option<Duration>, McpError> {
    let bad = |mend| McpError::BadArgument { fact: format!("`{name}` cannot be read"), mend };
    typed.as_deref().map(parse_duration).transpose().map_err(bad)
}
