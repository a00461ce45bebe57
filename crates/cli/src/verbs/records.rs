//! `export`.

use receipt_record::{Exit, Failure, escape, input, write_file};
use receipt_verify::Export;

use crate::{
    args::ExportArgs,
    context::{self, Context},
};

pub fn export(args: ExportArgs, context: &Context) -> Result<Exit, Failure> {
    let reply =
        args.reply.as_deref().map(|file| context::read_text(file, input::REPLY)).transpose()?;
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
