//! `review`.

use receipt_access::{Workspace, changes_since, git::Repository};
use receipt_base::{Exit, Failure, escape};
use receipt_contract::{Powers, Review, Reviewed};
use receipt_record::Acceptance;
use serde::Serialize;

use super::{contract::lay_out_reasons, handed::read_reply};
use crate::{
    args::{Judgement, ReviewArgs},
    context::Context,
    markdown::{self, About},
    output::Page,
    progress,
};

pub fn review(args: ReviewArgs, context: &Context) -> Result<Exit, Failure> {
    let workspace = context.workspace(args.reply.iter().chain(&args.transcript))?;
    let (said, transcript) = super::audit::read_transcript(args.transcript.as_deref())?.unzip();
    let mut reply = read_reply(args.reply.as_deref())?.or(said);
    if args.rendered {
        reply = reply.map(|it| markdown::without_comments(&it)).filter(|it| !it.trim().is_empty());
    }
    let wants_markdown = args.wants_markdown();
    // Before the checks, which may leave files.
    let uncommitted = wants_markdown.then(|| uncommitted(&workspace)).flatten().unwrap_or(0);
    let reviewed = progress::in_steps(&workspace.root, |progress| {
        let ask = Review {
            base: args.base.as_deref(),
            checks: &args.check,
            fixes: &args.fixes,
            prove: args.prove,
            reply: reply.as_deref(),
            transcript: transcript.as_ref(),
            waiver: args.waive,
            judged: args.judged.map(|judged| judged == Judgement::Pass),
            powers: Powers::ALL,
            progress,
        };
        receipt_contract::review(&workspace, ask)
    })?;
    let exit = reviewed.decided.decision.exit();
    if !wants_markdown {
        return context.output.print(&reviewed, exit, lay_out);
    }
    // From the record, so that a pull request shows nothing but what was signed.
    let signed =
        context.home.store().open::<Acceptance>(reviewed.decided.id, &context.home.keyring())?;
    let (base, checks) = (reviewed.base.to_string(), &reviewed.checks);
    let about =
        About { id: signed.id(), base: &base, changed: reviewed.changed, uncommitted, checks };
    let markdown = markdown::verdict(&about, &signed);
    context
        .output
        .print(&WithMarkdown { reviewed, markdown }, exit, |page, it| page.laid_out(&it.markdown))
}

fn uncommitted(workspace: &Workspace) -> Option<usize> {
    let head = Repository::open(workspace.root.path()).ok()?.head().ok()?;
    let changes = changes_since(&workspace.root, &head).ok()?;
    Some(changes.iter().filter(|change| !workspace.own_files().contains(&change.path)).count())
}

#[derive(Serialize)]
struct WithMarkdown {
    #[serde(flatten)]
    reviewed: Reviewed,
    markdown: String,
}

fn lay_out(page: &mut Page, Reviewed { decided, base, changed, .. }: &Reviewed) {
    lay_out_reasons(page, decided);
    let (files, id) = (escape::counted(*changed, "file"), decided.id);
    let summary = format_args!("{files} changed since {base}, recorded as {id}");
    page.status(decided.decision.name(), decided.decision.exit(), summary);
}
