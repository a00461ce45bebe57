//! `export` and `prune`.

use receipt_access::worktree;
use receipt_base::{Exit, Failure, Id, escape};
use receipt_record::{OutputKind, Selection};

use super::{LISTED, handed::read_reply};
use crate::{
    args::{ExportArgs, PruneArgs},
    context::Context,
};

pub fn export(args: ExportArgs, context: &Context) -> Result<Exit, Failure> {
    OutputKind::Bundle.check(&args.output)?;
    let reply = read_reply(args.reply.as_deref())?;
    let other_home =
        args.sign_with.as_deref().map(|file| context.home.clone().with_key(file)).transpose()?;
    other_home.iter().for_each(|home| context.warn_of_example(home));
    let countersigner = other_home.map(|home| home.signer()).transpose()?;
    let selection = if args.ids.is_empty() && reply.is_none() {
        let workspace = context.workspace([])?;
        let root = workspace.root.path();
        Selection::Project([vec![root.into()], worktree::others(root)].concat())
    } else {
        let cited = receipt_claims::cited(reply.as_deref().unwrap_or_default());
        let ids: Vec<Id> =
            args.ids.iter().map(|it| context.record(it)).collect::<Result<_, _>>()?;
        Selection::Named(ids.iter().map(Id::to_string).chain(cited).collect())
    };
    let exported = receipt_record::export(&context.home, selection, countersigner.as_ref())?;
    OutputKind::Bundle.write(&args.output, exported.bundle.to_lines().as_bytes())?;
    context.output.print(&exported, exported.exit(), |page, exported| {
        for left in &exported.left_out {
            page.status(left.status, left.exit, format_args!("left out: {}", left.detail));
        }
        let file = args.output.to_string_lossy();
        page.line(format_args!(
            "wrote {} to {}",
            escape::counted(exported.records.len(), "record"),
            escape::name(&file)
        ));
    })
}

pub fn prune(args: &PruneArgs, context: &Context) -> Result<Exit, Failure> {
    let pruned = receipt_record::prune(&context.home, args.older_than)?;
    context.output.print(&pruned, Exit::Confirmed, |page, pruned| {
        let (records, manifests) = (
            escape::counted(pruned.removed, "record"),
            escape::counted(pruned.manifests_removed, "manifest"),
        );
        page.line(format_args!(
            "removed {records} and {manifests}; kept {}",
            escape::counted(pruned.kept, "record")
        ));
        page.notes(pruned.notes.iter().take(LISTED));
    })
}
