//! Each verb: its arguments turned into a request, and its result laid out as text.

mod audit;
mod contract;
mod evidence;
mod handed;
pub mod hook;
mod hosts;
mod key;
mod overview;
mod records;
mod reference;
mod review;
mod show;
mod verify;

use receipt_base::{Exit, Failure};

use crate::{
    args::Verb,
    context::{self, Context},
};

/// Text lists this many things at most. JSON lists them all.
const LISTED: usize = 20;

pub fn run(verb: Verb, context: &Context) -> Result<Exit, Failure> {
    match verb {
        Verb::Review(args) => review::review(args, context),
        Verb::Measure(args) => evidence::measure(args, context),
        Verb::Search(args) => evidence::search(args, context),
        Verb::Quote(args) => evidence::quote(args, context),
        Verb::Run(args) => evidence::run(args, context),
        Verb::Verify(args) => verify::verify(&args, context),
        Verb::Audit(args) => audit::audit(&args, context),
        Verb::Init(args) => hosts::init(&args, context),
        Verb::Doctor(args) => hosts::doctor(&args, context),
        Verb::Mcp(args) => hosts::mcp(&args, context),
        Verb::Hook(args) => Ok(hook::hook(&args, context)),
        Verb::Serve(args) => hosts::serve(&args, context),
        Verb::Check(args) => contract::check(&args, context),
        Verb::Dispatch(args) => contract::dispatch(&args, context),
        Verb::Accept(args) => contract::accept(args, context),
        Verb::Supervise(args) => contract::supervise(&args, context),
        Verb::Report(args) => overview::report(&args, context),
        Verb::Key(verb) => key::key(verb, context),
        Verb::Show(args) => show::show(&args, context),
        Verb::Export(args) => records::export(args, context),
        Verb::Log(args) => overview::log(&args, context),
        Verb::Prune(args) => records::prune(&args, context),
        Verb::Metrics => reference::metrics(context),
        Verb::Completions { shell } => reference::completions(shell, context),
    }
}

/// The contract that this process works under, as its parent spelled it.
fn inherited_contract() -> Option<String> {
    Some(context::variable("RECEIPT_CONTRACT")?.to_string_lossy().into_owned())
}
