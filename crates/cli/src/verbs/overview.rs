//! `report` and `log`.

use receipt_base::{Exit, Failure, Kind, escape};
use receipt_record::OutputKind;
use receipt_report::{Entry, Line};

use crate::{
    args::{LogArgs, ReportArgs},
    context::Context,
    output::Page,
};

pub fn report(args: &ReportArgs, context: &Context) -> Result<Exit, Failure> {
    let scope = args.scope.scope(context.root.as_deref());
    let report = receipt_report::report(&context.home, &scope, &args.by, args.cluster.as_deref())?;
    let page = OutputKind::Page(receipt_report::TITLE);
    args.html.iter().try_for_each(|file| page.write(file, report.html().as_bytes()))?;
    context.output.print(&report, report.exit(), |page, report| {
        for Line { state, text } in report.lines(args.all) {
            match state {
                Some(state) => {
                    let word = format!("{:1$}", state.name(), Line::STATE_WIDTH);
                    page.status(&word, state.exit(), text)
                }
                None => page.line(text),
            }
        }
    })
}

pub fn log(args: &LogArgs, context: &Context) -> Result<Exit, Failure> {
    let scope = args.scope.scope(context.root.as_deref());
    let log = receipt_report::log(&context.home, &scope, &args.kind, args.open)?;
    if log.unplaced > 0 {
        let records = escape::counted(log.unplaced, "record");
        let warning = format!("left out {records} that cannot be opened; `receipt log` says why");
        context.output.warn(&warning);
    }
    context.output.print(&log, Exit::Confirmed, |page, log| {
        log.records.iter().for_each(|entry| lay_out_entry(page, entry))
    })
}

fn lay_out_entry(page: &mut Page, Entry { record, title, .. }: &Entry) {
    let issued_at =
        record.issued_at.map(|at| format!("{:.19}Z  ", at.to_string())).unwrap_or_default();
    let (what, of) = match (record.kind, title) {
        (Kind::Contract, Some(title)) => (title, String::new()),
        (Kind::Acceptance, Some(title)) => (&record.summary, format!("  {title}")),
        _ => (&record.summary, String::new()),
    };
    let under = record.contract.map(|contract| format!("  ({contract})")).unwrap_or_default();
    let open = if record.open { "  (open)" } else { "" };
    page.line(format_args!("{}  {issued_at}{what}{under}{of}{open}", record.id));
}
