//! The trend as a bar for each period, with its figures beside it.

use std::fmt::{self, Formatter};

use super::{Page, escape};
use crate::State;
use crate::wording::{counted, percent};

impl Page<'_> {
    pub(super) fn trend(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let trend = &self.0.trend;
        if !trend.is_telling() {
            return Ok(());
        }
        let unit = trend.unit.name();
        write!(
            f,
            "<section>\n<h2>Trend</h2>\n<p>Tasks by the {unit} in which they were last active.</p><p>"
        )?;
        let states = || State::ALL.into_iter().rev();
        for state in states().filter(|state| trend.periods.iter().any(|it| it.by_state[state] > 0))
        {
            write!(f, r#" <span class="key {0}">{0}</span>"#, state.name())?;
        }
        writeln!(
            f,
            r#"</p><div class="panel"><table class="trend"><thead><tr><td></td><td></td>"#
        )?;
        for title in ["Tasks", "Accepted", "False claims"] {
            write!(f, r#"<th scope="col" class="number"><b>{title}</b></th>"#)?;
        }
        writeln!(f, "</tr></thead>\n<tbody>")?;
        let busiest = trend.periods.iter().map(|period| period.tasks).max().unwrap_or(0);
        for run in trend.periods.chunk_by(|one, next| one.tasks + next.tasks == 0) {
            let period = &run[0];
            if period.tasks == 0 {
                let idle = counted(run.len() as u64, unit);
                writeln!(f, r#"<tr><td colspan="5" class="none">{idle} with no task</td></tr>"#)?;
                continue;
            }
            write!(f, r#"<tr><th scope="row">{}</th><td><div class="stack">"#, period.name)?;
            for (state, count) in states().map(|state| (state.name(), period.by_state[&state])) {
                if count > 0 {
                    let width = 100.0 * count as f64 / busiest as f64;
                    let look = format!(r#"class="{state}" style="width:{width:.2}%""#);
                    write!(f, r#"<span {look} title="{count} {state}"></span>"#)?;
                }
            }
            let accepted = percent(period.by_state[&State::Accepted] as f64 / period.tasks as f64);
            write!(f, "</div></td>")?;
            for figure in
                [period.tasks.to_string(), accepted + "%", period.false_claims.to_string()]
            {
                write!(f, r#"<td class="number">{}</td>"#, escape(&figure))?;
            }
            writeln!(f, "</tr>")?;
        }
        writeln!(f, "</tbody></table></div>\n</section>")
    }
}
