//! The tasks, and what goes wrong with them most.

use std::fmt::{self, Formatter};

use super::{Page, Text};
use crate::wording::{counted, next_steps, remarks};
use crate::{Common, Standing, project};

/// This many of a list are in sight. The rest are folded away.
const TASKS: usize = 12;
const KINDS: usize = 6;

impl Page<'_> {
    pub(super) fn waiting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (waiting, _) = self.0.split();
        if waiting.is_empty() {
            return writeln!(f, "<section>\n<h2>Nothing needs a person</h2>\n</section>");
        }
        writeln!(f, "<section>\n<h2>Needs a person <i>{}</i></h2>", waiting.len())?;
        self.tasks(f, waiting)?;
        write!(f, r#"<p class="steps">"#)?;
        for (command, effect) in next_steps(waiting) {
            write!(f, "<span><code>{command}</code> {effect}.</span>")?;
        }
        writeln!(f, "</p>\n</section>")
    }

    pub(super) fn settled(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (_, settled) = self.0.split();
        if settled.is_empty() {
            return Ok(());
        }
        writeln!(f, "<section>\n<h2>Settled <i>{}</i></h2>", settled.len())?;
        writeln!(
            f,
            "<p>Accepted, closed by the parent, or reviewed again. The newest are first.</p>"
        )?;
        self.tasks(f, settled)?;
        writeln!(f, "</section>")
    }

    fn tasks(&self, f: &mut Formatter<'_>, tasks: &[Standing]) -> fmt::Result {
        list(f, tasks, TASKS, "task", |f, task| {
            let state = task.decision.name();
            write!(f, r#"<div class="task {state}"><b class="state">{state}</b><div>"#)?;
            if !task.task.is_empty() {
                write!(f, "<b>{}</b>", Text(&task.task))?;
            }
            if let Some(reason) = &task.reason {
                write!(
                    f,
                    "<div><code>{}</code> {}</div>",
                    Text(&reason.code),
                    Text(&reason.message)
                )?;
            }
            let project =
                task.project.as_deref().map(|name| Text(project::short(name)).to_string());
            let at = task.at.map(|at| format!("<time>{}</time>", self.0.scope.calendar.show(at)));
            let about = Vec::from_iter(project.into_iter().chain(at).chain(remarks(task)));
            write!(f, r#"<small>{}</small></div><small class="ids">"#, about.join(" · "))?;
            let mut ids = [task.id].into_iter().chain(task.acceptance);
            ids.try_for_each(|id| write!(f, "<samp>{id}</samp> "))?;
            writeln!(f, "</small></div>")
        })
    }

    pub(super) fn commonest(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, r#"<div class="pair">"#)?;
        let about = "Tasks that met each in any attempt, and the latest case.";
        kinds(f, "Commonest reasons", about, &self.0.reasons)?;
        let about = "Claims of each kind that were not so, and the latest case.";
        kinds(f, "False claims", about, &self.0.false_claims)?;
        writeln!(f, "</div>")
    }
}

fn kinds(f: &mut Formatter<'_>, title: &str, about: &str, kinds: &[Common]) -> fmt::Result {
    let Some(commonest) = kinds.first() else { return Ok(()) };
    writeln!(f, "<section>\n<h2>{title}</h2>\n<p>{about}</p>")?;
    list(f, kinds, KINDS, "kind", |f, Common { code, count, message }| {
        let width = 100.0 * *count as f64 / commonest.count as f64;
        write!(f, r#"<div class="kind"><b>{}</b>"#, Text(code))?;
        write!(f, r#"<span><span style="width:{width:.1}%"></span></span><b>{count}</b>"#)?;
        writeln!(f, "<small>{}</small></div>", Text(message))
    })?;
    writeln!(f, "</section>")
}

/// A panel with a row for each item.
fn list<T>(
    f: &mut Formatter<'_>,
    items: &[T],
    in_sight: usize,
    noun: &str,
    row: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    let (first, rest) = items.split_at(in_sight.min(items.len()));
    writeln!(f, r#"<div class="panel rows">"#)?;
    first.iter().try_for_each(|item| row(f, item))?;
    if !rest.is_empty() {
        let more = counted(rest.len() as u64, &format!("more {noun}"));
        writeln!(f, "<details><summary>{more}</summary>")?;
        rest.iter().try_for_each(|item| row(f, item))?;
        writeln!(f, "</details>")?;
    }
    writeln!(f, "</div>")
}
