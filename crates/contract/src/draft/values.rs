//! The values of a contract file, in each form that people write them. An error says what belongs there.

use std::{fmt, marker::PhantomData};

use receipt_base::parse_duration;
use receipt_record::{Bound, MAX_NUMBER};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{
        MapAccess, SeqAccess, Visitor,
        value::{MapAccessDeserializer, SeqAccessDeserializer},
    },
};
use toml::Value;

/// Text, or a number or the like as it was written.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Scalar(pub String);

impl TryFrom<Value> for Scalar {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(text) => Ok(Self(text)),
            Value::Array(_) | Value::Table(_) => Err("it must be text or a number"),
            other => Ok(Self(other.to_string())),
        }
    }
}

/// One text stands for a list of one.
fn texts(value: Value) -> Result<Vec<String>, &'static str> {
    let values = if let Value::Array(values) = value { values } else { vec![value] };
    let texts = values.into_iter().map(|value| Some(Scalar::try_from(value).ok()?.0));
    texts.collect::<Option<_>>().ok_or("it must be a list of texts, such as [\"a\", \"b\"]")
}

#[derive(Default, Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct List(pub Vec<String>);

impl TryFrom<Value> for List {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let texts = texts(value)?;
        match texts.iter().any(|text| text.trim().is_empty()) {
            true => Err("it must be a list with no empty text in it"),
            false => Ok(Self(texts)),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub enum Run {
    Line(String),
    Words(Vec<String>),
}

impl TryFrom<Value> for Run {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(line) => Ok(Self::Line(line)),
            Value::Array(_) => texts(value).map(Self::Words),
            _ => Err("it must be a command in quotes, or a list of its words"),
        }
    }
}

/// In milliseconds.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Scalar")]
pub struct Timeout(pub u32);

impl TryFrom<Scalar> for Timeout {
    type Error = &'static str;

    fn try_from(Scalar(text): Scalar) -> Result<Self, Self::Error> {
        match parse_duration(&text).map(|timeout| u32::try_from(timeout.as_millis())) {
            Ok(Ok(millis @ 1..)) => Ok(Self(millis)),
            _ => Err("it must be a length of time, such as \"90s\" or \"10m\""),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct AtMost<const MAX: u8>(pub u8);

impl<const MAX: u8> TryFrom<Value> for AtMost<MAX> {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let number = value.try_into().ok().filter(|number| *number <= MAX);
        number.map(Self).ok_or_else(|| format!("it must be a whole number from 0 to {MAX}"))
    }
}

/// A number, or `{ min = 1, max = 9 }`.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Value")]
pub struct Range(pub Bound);

impl TryFrom<Value> for Range {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let ends = ["min", "max"].map(String::from);
        let mut keys = value.as_table().into_iter().flat_map(toml::Table::keys);
        if let Some(key) = keys.find(|key| !ends.contains(key)) {
            return Err(super::did_you_mean(key, &ends));
        }
        let bound = match value {
            Value::Table(_) => value.try_into().ok(),
            _ => value.try_into().ok().map(|exact| Bound { min: Some(exact), max: Some(exact) }),
        };
        let can_hold = |bound: &Bound| {
            bound.max.or(bound.min).is_some_and(|end| bound.admits(end) && end <= MAX_NUMBER)
        };
        let expected =
            "it must be a whole number, or { min = 1, max = 9 } with min no greater than max";
        bound.filter(can_hold).map(Self).ok_or_else(|| expected.into())
    }
}

/// `[[key]]` any number of times, or `[key]` once.
#[derive(Default, Serialize)]
pub struct Tables<T>(pub Vec<T>);

// An untagged enum would do the same, but lose the line of a mistake within a table.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Tables<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMany(PhantomData)).map(Self)
    }
}

struct OneOrMany<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMany<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a [[table]] of that name, with its keys below")
    }

    fn visit_map<A: MapAccess<'de>>(self, one: A) -> Result<Vec<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(one)).map(|one| vec![one])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, many: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(many))
    }
}
