//! The report for a terminal: what needs a person first, and short however large the store.

mod rates;

use receipt_base::escape;
use unicode_width::UnicodeWidthStr;

use crate::wording::{headline, next_steps, remarks, visible};
use crate::{Common, Period, Report, Standing, State, project};

/// How much is listed, unless all of it is asked for.
const TASKS: usize = 20;
const KINDS: usize = 5;
const PERIODS: usize = 7;
const GROUPS: usize = 40;

/// A longer cell pushes its own row out, rather than every row.
const MAX_COLUMN_WIDTH: usize = 48;
const REASON_CHARS: usize = 160;
const EXAMPLE_CHARS: usize = 80;

type Column = Vec<String>;

/// A line, with no control character in it. That of a task follows the word for its `state`.
#[derive(Debug)]
pub struct Line {
    pub state: Option<State>,
    pub text: String,
}

impl Line {
    /// What the word for a state is padded to. Two spaces follow it.
    pub const STATE_WIDTH: usize = "undecided".len();
}

impl<T: Into<String>> From<T> for Line {
    fn from(text: T) -> Self {
        Self { state: None, text: text.into() }
    }
}

impl Report {
    pub fn lines(&self, all: bool) -> Vec<Line> {
        let most = |usual| if all { usize::MAX } else { usual };
        let mut lines = vec![Line::from(visible(&headline(self)))];
        let mut section = |title: String, body: Vec<Line>| {
            if !body.is_empty() {
                lines.extend(["".into(), title.into()].into_iter().chain(body));
            }
        };
        let plain = |body: Vec<String>| Vec::from_iter(body.into_iter().map(Line::from));

        let (waiting, settled) = self.split();
        let steps = next_steps(waiting).map(|(command, effect)| format!("`{command}` {effect}."));
        let mut body = self.tasks_listed(waiting, most(TASKS));
        body.extend(steps.map(Line::from));
        section(format!("Needs a person ({})", waiting.len()), body);
        let room = most(TASKS.saturating_sub(waiting.len()));
        section(format!("Settled ({})", settled.len()), self.tasks_listed(settled, room));

        let (reasons, claims) = (&self.reasons, &self.false_claims);
        section("Commonest reasons, in tasks".into(), plain(kinds(reasons, most(KINDS))));
        section("False claims, by kind".into(), plain(kinds(claims, most(KINDS))));
        let zone = self.scope.calendar.zone();
        section(format!("Trend ({zone})"), plain(self.periods(most(PERIODS))));
        section("Rates".into(), plain(self.rates(most(GROUPS))));
        lines
    }

    fn tasks_listed(&self, tasks: &[Standing], most: usize) -> Vec<Line> {
        let (mut lines, spans_projects) = (Vec::new(), self.spans_projects());
        for task in tasks.iter().take(most) {
            let project = task.project.as_deref().filter(|_| spans_projects).map(project::short);
            let about = Vec::from_iter(project.map(visible).into_iter().chain(remarks(task)));
            let about = (!about.is_empty()).then(|| format!("({})", about.join(", ")));
            let title = (!task.task.is_empty()).then(|| visible(&task.task));
            let parts = [Some(task.id.to_string()), title, about];
            let text = Vec::from_iter(parts.into_iter().flatten()).join("  ");
            lines.push(Line { state: Some(task.decision), text });
            lines.extend(task.reason.iter().map(|reason| {
                let record = task.acceptance.map(|id| format!("{id}  ")).unwrap_or_default();
                let message = escape::clip(&reason.message, REASON_CHARS);
                let reason = visible(&format!("{}: {message}", reason.code));
                Line::from(format!("{:1$}  {record}{reason}", "", Line::STATE_WIDTH))
            }));
        }
        lines.extend(more(tasks.len(), most, "task").map(Line::from));
        lines
    }

    /// The last `most` periods in which something happened.
    fn periods(&self, most: usize) -> Vec<String> {
        if !self.trend.is_telling() {
            return Vec::new();
        }
        let busy = Vec::from_iter(self.trend.periods.iter().filter(|period| period.tasks > 0));
        let shown = &busy[busy.len().saturating_sub(most)..];
        let column = |title: &str, cell: &dyn Fn(&Period) -> String| -> Column {
            [title.into()].into_iter().chain(shown.iter().map(|period| cell(period))).collect()
        };
        let figures = |title: &str, count: &dyn Fn(&Period) -> u64| {
            column(title, &|period| format!("{:>1$}", count(period), title.len()))
        };
        let mut columns = vec![column(self.trend.unit.name(), &|period| period.name.clone())];
        for state in State::ALL.into_iter().rev() {
            if shown.iter().any(|period| period.by_state[&state] > 0) {
                columns.push(figures(state.name(), &|period| period.by_state[&state]));
            }
        }
        columns.push(figures("false claims", &|period| period.false_claims));
        align(&columns).into_iter().chain(more(busy.len(), most, self.trend.unit.name())).collect()
    }
}

fn kinds(all: &[Common], most: usize) -> Vec<String> {
    let digits = all.first().map_or(0, |commonest| commonest.count.to_string().len());
    let column = |cell: &dyn Fn(&Common) -> String| all.iter().take(most).map(cell).collect();
    let columns = [
        column(&|one| format!("{:>digits$}", one.count)),
        column(&|one| visible(&one.code)),
        column(&|one| visible(&escape::clip(&one.message, EXAMPLE_CHARS))),
    ];
    align(&columns).into_iter().chain(more(all.len(), most, "kind")).collect()
}

/// Says what a list of `count` things leaves out, and how to see it.
fn more(count: usize, most: usize, noun: &str) -> Option<String> {
    let left = count.checked_sub(most).filter(|left| *left > 0)?;
    Some(format!("… {} not shown; --all lists everything", escape::counted(left, noun)))
}

fn align(columns: &[Column]) -> Vec<String> {
    let mut lines = vec![String::new(); columns.first().map_or(0, Vec::len)];
    for column in columns {
        let width = widest(column).min(MAX_COLUMN_WIDTH);
        for (line, cell) in lines.iter_mut().zip(column) {
            line.push_str(cell);
            line.push_str(&" ".repeat(width.saturating_sub(cell.width()) + 2));
        }
    }
    lines.iter().map(|line| line.trim_end().into()).collect()
}

fn widest(cells: &[String]) -> usize {
    cells.iter().map(|cell| cell.width()).max().unwrap_or(0)
}
