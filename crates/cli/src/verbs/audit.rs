//! `audit`.

use std::path::{Path, PathBuf};

use receipt_access::Root;
use receipt_base::{Exit, Failure, escape};
use receipt_record::OutputKind;
use receipt_transcript::Places;
use receipt_verify::audit::{self, Audit};
use receipt_verify::events::{Session, Status};

use super::LISTED;
use crate::{
    args::AuditArgs,
    context::{self, Context},
    output::Page,
};

const PAGE: OutputKind = OutputKind::Page(receipt_report::audit::TITLE);

pub fn audit(args: &AuditArgs, context: &Context) -> Result<Exit, Failure> {
    args.html.iter().try_for_each(|file| PAGE.check(file))?;
    let paths = if args.paths.is_empty() { usual_paths(context)? } else { args.paths.clone() };
    let audit = audit::audit(&paths)?;
    if let Some(file) = &args.html {
        PAGE.write(file, receipt_report::audit::html(&audit).as_bytes())?;
    }
    context.output.print(&audit, audit.exit(), lay_out)
}

/// The last message of the transcript given with `--transcript`, and its events.
pub fn read_transcript(file: Option<&Path>) -> Result<Option<(String, Session)>, Failure> {
    file.map(Session::with_reply).transpose()
}

fn usual_paths(context: &Context) -> Result<Vec<PathBuf>, Failure> {
    let current = context::current_folder()?;
    let project =
        context.root.as_ref().map_or_else(|| Root::nearest(&current), |root| current.join(root));
    let project = project.canonicalize().unwrap_or(project);
    let home = std::env::home_dir().unwrap_or_default();
    Ok(audit::usual_paths(&Places {
        project: &project,
        home: &home,
        variable: &context::variable,
    })?)
}

fn lay_out(page: &mut Page, audit: &Audit) {
    for status in Status::WORST_FIRST.into_iter().filter(|status| *status != Status::Supported) {
        let most = if status.is_alarm() { usize::MAX } else { LISTED / 2 };
        for (transcript, turn, claim) in audit.with_status(status).take(most) {
            let words = claim.text.split_whitespace().collect::<Vec<_>>().join(" ");
            page.status(status.name(), status.exit(), escape::quoted(&words));
            page.line(format_args!("  {}", claim.evidence));
            page.line(format_args!("  {}:{}", transcript.path, turn.line));
        }
        if let Some(more @ 1..) = audit.totals.by_status[&status].checked_sub(most) {
            page.line(format_args!(
                "… and {more} more {}; --json and --html list all",
                status.name()
            ));
        }
    }
    let mut notes = audit.notes();
    notes.by_ref().take(LISTED).for_each(|note| page.line(format_args!("note  {note}")));
    if let more @ 1.. = notes.count() {
        page.line(format_args!("… and {}", escape::counted(more, "more note")));
    }
    page.line(&audit.totals);
    if audit.totals.claims > 0 {
        page.line(audit::CAVEAT);
    }
}
