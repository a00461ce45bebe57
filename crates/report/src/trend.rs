//! Tasks by when they were last active, in periods of the user's own calendar.

use std::{collections::BTreeMap, iter};

use jiff::{ToSpan, civil::DateTime};
use serde::Serialize;

use crate::{Calendar, Standing, State, Task};

/// The unit is the shortest that needs no more periods than this.
const MAX_PERIODS: usize = 31;

#[derive(Debug, Serialize)]
pub struct Trend {
    pub unit: Unit,
    /// Oldest first, with none left out between the first and the last.
    pub periods: Vec<Period>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Hour,
    Day,
    Week,
    Month,
    Year,
}

#[derive(Debug, Serialize)]
pub struct Period {
    /// In UTC.
    pub start: Option<jiff::Timestamp>,
    /// The same in local time, as finely as the unit needs.
    pub name: String,
    pub tasks: u64,
    #[serde(flatten)]
    pub by_state: BTreeMap<State, u64>,
    pub false_claims: u64,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Year => "year",
        }
    }

    /// The start of each period from that of `first` to that of `last`.
    fn starts(self, first: DateTime, last: DateTime) -> impl Iterator<Item = DateTime> {
        let day = first.start_of_day();
        let (start, length) = match self {
            Self::Hour => (day.saturating_add(first.hour().hours()), 1.hour()),
            Self::Day => (day, 1.day()),
            Self::Week => {
                (day.saturating_sub(day.weekday().to_monday_zero_offset().days()), 1.week())
            }
            Self::Month => (day.first_of_month(), 1.month()),
            Self::Year => (day.first_of_year(), 1.year()),
        };
        iter::successors(Some(start), move |start| start.checked_add(length).ok())
            .take_while(move |start| *start <= last)
    }

    fn format(self) -> &'static str {
        match self {
            Self::Hour => "%F %R",
            Self::Day | Self::Week => "%F",
            Self::Month => "%Y-%m",
            Self::Year => "%Y",
        }
    }
}

impl Trend {
    pub(crate) fn of(tasks: &[Task], standings: &[Standing], calendar: &Calendar) -> Self {
        let times = standings.iter().filter_map(|one| Some(calendar.local(one.at?)));
        let Some((first, last)) = times.clone().min().zip(times.max()) else {
            return Self { unit: Unit::Day, periods: Vec::new() };
        };
        let unit = [Unit::Hour, Unit::Day, Unit::Week, Unit::Month]
            .into_iter()
            .find(|unit| unit.starts(first, last).nth(MAX_PERIODS).is_none())
            .unwrap_or(Unit::Year);
        let starts = Vec::from_iter(unit.starts(first, last));
        let mut periods = Vec::from_iter(starts.iter().map(|&start| Period {
            start: calendar.place(start),
            name: start.strftime(unit.format()).to_string(),
            tasks: 0,
            by_state: State::ALL.map(|state| (state, 0)).into(),
            false_claims: 0,
        }));
        let place = |at| {
            let local = calendar.local(at);
            starts.partition_point(|start| *start <= local).saturating_sub(1)
        };
        for (at, state) in standings.iter().filter_map(|one| Some((one.at?, one.decision))) {
            let period = &mut periods[place(at)];
            period.tasks += 1;
            *period.by_state.entry(state).or_default() += 1;
        }
        for (at, task) in tasks.iter().filter_map(|task| Some((task.last_active()?, task))) {
            let made = task.attempts.iter().map(|attempt| attempt.false_claims.len() as u64);
            periods[place(at)].false_claims += made.sum::<u64>();
        }
        Self { unit, periods }
    }

    /// Whether there is more than one period to compare.
    pub fn is_telling(&self) -> bool {
        self.periods.len() > 1
    }
}
