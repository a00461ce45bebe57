//! `export`, `log` and `prune`.

use receipt_base::{Exit, Failure, escape};
use receipt_issue::refuse_to_overwrite;
use receipt_record::write_file;
use receipt_verify::Export;
use serde_json::json;

use super::handed::read_reply;
use crate::{
    args::{ExportArgs, LogArgs, PruneArgs},
    context::Context,
};

pub fn export(args: ExportArgs, context: &Context) -> Result<Exit, Failure> {
    refuse_to_overwrite(Some(&args.output), &args.reply)?;
    let reply = read_reply(args.reply.as_deref())?;
    let other_home =
        args.sign_with.as_deref().map(|file| context.home.clone().with_key(file)).transpose()?;
    other_home.iter().for_each(|home| context.warn_of_example(home));
    let countersigner = other_home.map(|home| home.signer()).transpose()?;
    let exported = receipt_verify::export(
        &context.home,
        &Export { ids: args.ids, reply: reply.as_deref(), countersigner },
    )?;
    write_file(&args.output, exported.bundle.to_lines().as_bytes())?;
    context.output.print(&exported, exported.exit(), |page, exported| {
        for left in &exported.left_out {
            page.status(
                left.status.name(),
                left.status.exit(),
                format_args!("left out: {}", left.detail),
            );
        }
        let file = args.output.to_string_lossy();
        page.line(format_args!(
            "wrote {} to {}",
            escape::counted(exported.records.len(), "record"),
            escape::name(&file)
        ));
    })
}

pub fn log(args: &LogArgs, context: &Context) -> Result<Exit, Failure> {
    let records = receipt_record::log(&context.home, args.open);
    context.output.print(&json!({ "records": records }), Exit::Confirmed, |page, _| {
        for record in &records {
            let issued_at =
                record.issued_at.map(|at| format!("{:.19}Z  ", at.to_string())).unwrap_or_default();
            let under =
                record.contract.map(|contract| format!("  ({contract})")).unwrap_or_default();
            let open = if record.open { "  (open)" } else { "" };
            page.line(format_args!("{}  {issued_at}{}{under}{open}", record.id, record.summary));
        }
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
    })
}
