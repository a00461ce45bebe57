//! Values that read well enough, but would not do what was meant.

use std::time::Duration;

use receipt_base::parse_duration;

/// Someone who types 30 may mean days, and would lose all but the last half minute.
pub fn parse_age(text: &str) -> Result<Duration, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if number != 0.0 => Err(format!("give a unit, such as {text}d")),
        _ => parse_duration(text),
    }
}

/// To many tools 0 is no limit. Here it would end the program before it began.
pub fn parse_timeout(text: &str) -> Result<Duration, String> {
    Some(parse_duration(text)?)
        .filter(|timeout| !timeout.is_zero())
        .ok_or_else(|| "give a time above 0, such as 90s or 10m".into())
}

pub fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it must not be blank") } else { Ok(text.into()) }
}
