//! When a record was issued, and lengths of time as people type them.

use std::{
    fmt,
    time::{Duration, SystemTime},
};

use jiff::{Span, SpanRelativeTo, Timestamp};
use serde::{Deserialize, Serialize, Serializer};

/// An instant, written in RFC 3339 with `Z`, to the microsecond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Time(Timestamp);

impl Time {
    pub fn now() -> Self {
        let now = Timestamp::now();
        Self(Timestamp::from_microsecond(now.as_microsecond()).unwrap_or(now))
    }

    /// Whether this is more than `gap` later than a file's time.
    pub fn is_later_than(self, file_time: SystemTime, gap: Duration) -> bool {
        let since_epoch = file_time.duration_since(SystemTime::UNIX_EPOCH);
        since_epoch.is_ok_and(|since| {
            i128::from(self.0.as_microsecond()) > (since + gap).as_micros() as i128
        })
    }

    /// How long ago this was; `Err` holds how far in the future it lies.
    pub fn age(self) -> Result<Duration, Duration> {
        let age = Timestamp::now().duration_since(self.0);
        if age.is_negative() { Err(age.unsigned_abs()) } else { Ok(age.unsigned_abs()) }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.6}", self.0)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads `90s`, `10m`, `1h 30m` or `30d`. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_ascii_lowercase();
    let with_unit = if text.parse::<f64>().is_ok() { format!("{text}s") } else { text };
    let signed = with_unit
        .parse::<Span>()
        .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let duration = signed.ok().and_then(|signed| Duration::try_from(signed).ok());
    duration.ok_or_else(|| "a length of time looks like 90s, 10m, 2h or 30d".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_as_people_type_them() {
        for (text, millis) in [
            ("90s", 90_000),
            ("10M", 600_000),
            ("1h 30m", 5_400_000),
            ("2d", 172_800_000),
            ("0.5", 500),
        ] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(millis)), "{text}");
        }
        assert!(
            parse_duration("-1s").is_err()
                && parse_duration("soon").is_err()
                && parse_duration("1 month").is_err()
        );
    }
}
