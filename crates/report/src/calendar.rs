//! The user's own days and hours: times as people type them, and as they read them.

use jiff::{
    Span, Timestamp, ToSpan, ZonedDateTime,
    civil::{self, Date, DateTime},
    tz::TimeZone,
};
use receipt_base::Time;

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

const HOW: &str = "give a length of time (2h, 3d, 1w), a day (today, yesterday, monday, 2026-03-01) \
    or a time (09:30, \"2026-03-01 09:30\", 2026-03-01T09:30Z)";

/// The present moment, in a time zone.
#[derive(Clone, Debug)]
pub struct Calendar(ZonedDateTime);

/// What was typed for a time: an instant, or all of a day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct When {
    pub(crate) first: Timestamp,
    pub(crate) last: Timestamp,
}

impl Calendar {
    /// In the zone that `TZ` names, else the system's, else UTC.
    pub fn now() -> Self {
        Self(Timestamp::now().to_zoned_datetime(TimeZone::try_system().unwrap_or(TimeZone::UTC)))
    }

    pub fn read(&self, typed: &str) -> Result<When, String> {
        let text = typed.trim().to_ascii_lowercase().replace('/', "-");
        // 7 may be hours or days, or an hour of the day.
        if text.parse::<f64>().is_ok() && text.parse::<Date>().is_err() {
            return Err(format!("give a unit, such as {text}d or {text}h"));
        }
        let instant = || self.instant(&text).map(|at| When { first: at, last: at });
        self.day(&text).and_then(|day| self.all_of(day)).or_else(instant).ok_or_else(|| HOW.into())
    }

    fn day(&self, text: &str) -> Option<Date> {
        let (today, name) = (self.0.date(), text.strip_prefix("last ").unwrap_or(text));
        let weekday = WEEKDAYS.iter().position(|day| name.len() >= 3 && day.starts_with(name));
        let back = match (text, weekday) {
            ("today", _) => 0,
            ("yesterday", _) => 1,
            (_, Some(day)) => match (today.weekday().to_monday_zero_offset() + 7 - day as i8) % 7 {
                0 if name != text => 7,
                back => back,
            },
            // A date would also be read out of a date with a time.
            _ => return text.parse().ok().filter(|_| !text.contains(['t', ' '])),
        };
        today.checked_sub(back.days()).ok()
    }

    fn all_of(&self, day: Date) -> Option<When> {
        let next = self.place(day.tomorrow().ok()?.into())?;
        Some(When { first: self.place(day.into())?, last: next.checked_sub(1.nanosecond()).ok()? })
    }

    fn instant(&self, text: &str) -> Option<Timestamp> {
        let last_at_that_time = || {
            let time: civil::Time = format!("{text:0>5}").parse().ok()?;
            let today = self.0.date();
            let day = if time > self.0.time() { today.yesterday().ok()? } else { today };
            self.place(day.to_datetime(time))
        };
        let ago = || Some(self.0.checked_sub(text.parse::<Span>().ok()?.abs()).ok()?.timestamp());
        (text.parse().ok())
            .or_else(|| self.place(text.parse().ok()?))
            .or_else(|| text.contains(':').then(last_at_that_time)?)
            .or_else(ago)
    }

    pub(crate) fn place(&self, local: DateTime) -> Option<Timestamp> {
        self.0.time_zone().to_timestamp(local).ok()
    }

    pub(crate) fn local(&self, at: Timestamp) -> DateTime {
        self.0.time_zone().to_datetime(at)
    }

    /// To the minute.
    pub(crate) fn show(&self, at: Timestamp) -> String {
        self.local(at).strftime("%F %R").to_string()
    }

    /// Such as `CET`.
    pub(crate) fn zone(&self) -> String {
        self.0.strftime("%Z").to_string()
    }
}

pub(crate) fn timestamp(time: Time) -> Option<Timestamp> {
    time.to_string().parse().ok()
}

#[cfg(test)]
impl Calendar {
    /// Tuesday 31 March 2026, 10:00, in central Europe. Summer time began two days before.
    pub(crate) fn fixed() -> Self {
        let zone = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        Self("2026-03-31T08:00Z".parse::<Timestamp>().unwrap().to_zoned_datetime(zone))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_people_type_them() {
        for (typed, first) in [
            ("90m", "03-31T06:30"),
            ("1h 30m", "03-31T06:30"),
            ("1.5h", "03-31T06:30"),
            ("2 Hours ago", "03-31T06:00"),
            ("1d", "03-30T08:00"),
            ("1w", "03-24T09:00"),
            ("1 month", "02-28T09:00"),
            ("today", "03-30T22:00"),
            ("Yesterday", "03-29T22:00"),
            ("tuesday", "03-30T22:00"),
            ("last tuesday", "03-23T23:00"),
            ("fri", "03-26T23:00"),
            ("2026-03-01", "02-28T23:00"),
            ("2026/03/01", "02-28T23:00"),
            ("20260301", "02-28T23:00"),
            ("2026-03-01 09:30", "03-01T08:30"),
            ("2026-03-01T09:30:00Z", "03-01T09:30"),
            ("2026-03-01T09:30-05:00", "03-01T14:30"),
            ("9:30", "03-31T07:30"),
            ("18:00:00", "03-30T16:00"),
        ] {
            let read = Calendar::fixed().read(typed).map(|when| when.first.to_string());
            assert_eq!(read, Ok(format!("2026-{first}:00Z")), "{typed}");
        }
    }

    #[test]
    fn a_day_lasts_until_the_next_even_if_the_clocks_change() {
        let last = Calendar::fixed().read("2026-03-29").unwrap().last;
        assert_eq!(last.to_string(), "2026-03-29T21:59:59.999999999Z");
    }

    #[test]
    fn what_could_mean_two_things_or_nothing_is_refused() {
        for typed in ["", "7", "2026", "soon", "t", "2026-02-30", "03/01/2026", "25:00", "99999y"] {
            assert!(Calendar::fixed().read(typed).is_err(), "{typed}");
        }
    }
}
