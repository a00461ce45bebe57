//! An audit as one page with no script and no outside resource: each claim beside its evidence,
//! the faults first.

use std::fmt::{self, Display, Formatter};

use receipt_base::{escape, secrets};
use receipt_verify::audit::{Audit, CAVEAT, Found};
use receipt_verify::events::Status;

use crate::html::{close, open};

pub const TITLE: &str = "Transcript audit";

pub fn html(audit: &Audit) -> String {
    Page(audit).to_string()
}

fn meaning(status: Status) -> &'static str {
    match status {
        Status::Contradicted => "The last run failed, or gave another count.",
        Status::NoEvidence => "Nothing that could have run it was started.",
        Status::Stale => "It passed, but code was edited afterwards.",
        Status::Unclear => "Something may have run it.",
        Status::Supported => "The last run agrees, and no code was edited since.",
    }
}

struct Page<'a>(&'a Audit);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let totals = &self.0.totals;
        open(f, TITLE, include_str!("html/audit.css"))?;
        writeln!(f, "<p>{totals}</p>\n<nav>")?;
        for status in Status::WORST_FIRST {
            let (name, count) = (status.name(), totals.by_status[&status]);
            let link = if count > 0 {
                format!(r##" class="{name}" href="#{name}""##)
            } else {
                String::new()
            };
            writeln!(f, "<a{link}><b>{count}</b>{name}<small>{}</small></a>", meaning(status))?;
        }
        writeln!(f, "</nav>")?;
        for status in Status::WORST_FIRST.into_iter().filter(|status| totals.by_status[status] > 0)
        {
            let (name, count) = (status.name(), totals.by_status[&status]);
            let open = if status.is_alarm() || totals.claims <= 50 { " open" } else { "" };
            write!(f, r#"<details id="{name}" class="{name}"{open}>"#)?;
            writeln!(f, "<summary><h2>{name} <i>{count}</i></h2></summary>")?;
            self.0.with_status(status).try_for_each(|found| claim(f, found))?;
            writeln!(f, "</details>")?;
        }
        let notes: String =
            self.0.notes().map(|note| format!("<li>{}</li>\n", Text(&note))).collect();
        if !notes.is_empty() {
            writeln!(
                f,
                "<details><summary><h2>passed over</h2></summary><ul>\n{notes}</ul></details>"
            )?;
        }
        close(f, CAVEAT)
    }
}

fn claim(f: &mut Formatter<'_>, (transcript, turn, claim): Found) -> fmt::Result {
    write!(f, "<article><div><q>{}</q></div>\n<div>", Text(&claim.text))?;
    let fact = &claim.evidence.fact;
    let quoted = claim.evidence.command.as_ref().map(|command| format!("`{command}`"));
    match quoted
        .as_ref()
        .and_then(|quoted| fact.split_once(quoted))
        .zip(claim.evidence.command.as_ref())
    {
        Some(((before, after), command)) => {
            write!(f, "{}<code>{}</code>{}", Text(before), Text(command), Text(after))?
        }
        None => write!(f, "{}", Text(fact))?,
    }
    if let Some(excerpt) = &claim.evidence.excerpt {
        write!(f, "<pre>{}</pre>", Text(excerpt))?;
    }
    let (kind, host, path) = (claim.kind, transcript.host, Text(&transcript.path));
    writeln!(f, "</div><small>{kind} · {host} · {path}:{}</small></article>", turn.line)
}

/// A transcript's text: masked, with nothing unseen in it, and apart from what is around it.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let masked = secrets::mask(self.0);
        let lines: Vec<_> = masked.lines().map(escape::line).collect();
        write!(f, "<bdi>{}</bdi>", crate::html::escape(&lines.join("\n")))
    }
}
