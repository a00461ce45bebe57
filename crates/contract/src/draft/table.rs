//! One TOML table of a contract file. Every refusal names the key, its table, and what belongs there.

use std::collections::BTreeMap;

use receipt_base::escape;
use receipt_record::{Bound, MAX_NUMBER};
use toml::Value;

use super::{BadContract, TOP_KEYS};

pub struct Table {
    /// Where it is, in words that follow a key's name.
    place: String,
    values: toml::Table,
}

impl Table {
    pub fn parse(text: &str) -> Result<Self, BadContract> {
        let values = text.parse().map_err(|error: toml::de::Error| {
            let line = error.span().map_or(1, |span| {
                text.as_bytes().iter().take(span.start).filter(|byte| **byte == b'\n').count() + 1
            });
            let shown =
                escape::quoted(&escape::clip(text.lines().nth(line - 1).unwrap_or_default(), 80));
            let hint = "a contract is TOML: key = \"text\" with straight quotes, and / in paths";
            BadContract::new(format!("line {line}, {shown}: {}", error.message()), hint)
        })?;
        Ok(Self { place: String::new(), values })
    }

    /// Refuses any other key: a term that is passed over in silence would never be checked.
    pub fn with_keys<'a>(
        self,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, BadContract> {
        let known: Vec<&str> = known.into_iter().collect();
        let Some(key) = self.values.keys().find(|key| !known.contains(&key.as_str())) else {
            return Ok(self);
        };
        let likeness =
            |right: &&&str| strsim::jaro_winkler(&key.to_lowercase().replace('-', "_"), right);
        let hint = match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            _ if TOP_KEYS.contains(&key.as_str()) => {
                format!("{key} belongs above the first [[table]]")
            }
            Some(nearest) if likeness(&nearest) > 0.7 => format!("did you mean {nearest}?"),
            _ => format!("the keys are {}", known.join(", ")),
        };
        Err(BadContract::new(
            format!("unknown key {}{}", escape::name(&escape::clip(key, 60)), self.place),
            hint,
        ))
    }

    pub fn wrong(&self, key: &str, expected: &str) -> BadContract {
        let found = self.values.get(key).map_or_else(
            || "missing".into(),
            |value| escape::clip(&value.to_string(), 60).into_owned(),
        );
        BadContract::new(
            format!("{key}{} is {found}", self.place),
            format!("it must be {expected}"),
        )
    }

    fn read<T>(
        &self,
        key: &str,
        expected: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>, BadContract> {
        self.values
            .get(key)
            .map(|value| read(value).ok_or_else(|| self.wrong(key, expected)))
            .transpose()
    }

    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    pub fn is_list(&self, key: &str) -> bool {
        self.values.get(key).is_some_and(Value::is_array)
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, BadContract> {
        self.read(key, "text in quotes", |value| value.as_str().map(String::from))
    }

    pub fn required(&self, key: &str) -> Result<String, BadContract> {
        self.text(key)?
            .filter(|text| !text.trim().is_empty())
            .ok_or_else(|| self.wrong(key, "text in quotes, and not empty"))
    }

    pub fn scalar(&self, key: &str) -> Result<Option<String>, BadContract> {
        self.read(key, "text or a number", scalar)
    }

    pub fn flag(&self, key: &str) -> Result<bool, BadContract> {
        Ok(self.read(key, "true or false", Value::as_bool)?.unwrap_or(false))
    }

    pub fn number(&self, key: &str, max: u64) -> Result<Option<u64>, BadContract> {
        self.read(key, &format!("a whole number from 0 to {max}"), |value| {
            number(value).filter(|number| *number <= max)
        })
    }

    /// A list of texts, any of which may be empty. One text stands for a list of one.
    pub fn words(&self, key: &str) -> Result<Vec<String>, BadContract> {
        let words = self.read(key, "a list of texts, such as [\"a\", \"b\"]", |value| {
            one_or_many(value).iter().map(scalar).collect()
        });
        Ok(words?.unwrap_or_default())
    }

    pub fn list(&self, key: &str) -> Result<Vec<String>, BadContract> {
        let list = self.words(key)?;
        if list.iter().any(|text| text.trim().is_empty()) {
            Err(self.wrong(key, "a list with no empty text in it"))
        } else {
            Ok(list)
        }
    }

    pub fn labels(&self, key: &str) -> Result<BTreeMap<String, String>, BadContract> {
        let pairs = |value: &Value| {
            value
                .as_table()?
                .iter()
                .map(|(name, value)| Some((name.clone(), scalar(value)?)))
                .collect()
        };
        Ok(self.read(key, "a table, such as { arm = \"contract\" }", pairs)?.unwrap_or_default())
    }

    pub fn bound(&self, key: &str) -> Result<Option<Bound>, BadContract> {
        let expected = "a whole number, or { min = 1, max = 9 } with min no greater than max";
        let Some(Value::Table(values)) = self.values.get(key) else {
            return self.read(key, expected, |value| {
                number(value).map(|exact| Bound { min: Some(exact), max: Some(exact) })
            });
        };
        let range = Self { place: format!(" of {key}{}", self.place), values: values.clone() }
            .with_keys(["min", "max"])?;
        let bound =
            Bound { min: range.number("min", MAX_NUMBER)?, max: range.number("max", MAX_NUMBER)? };
        if bound.min.or(bound.max).is_some_and(|end| bound.admits(end)) {
            Ok(Some(bound))
        } else {
            Err(self.wrong(key, expected))
        }
    }

    pub fn tables(&self, key: &str) -> Result<Vec<Self>, BadContract> {
        let table = |(index, value): (usize, &Value)| {
            Some(Self {
                place: format!(" in [[{key}]] {}", index + 1),
                values: value.as_table()?.clone(),
            })
        };
        let tables =
            self.read(key, &format!("written as [[{key}]], with its keys below"), |value| {
                one_or_many(value).iter().enumerate().map(table).collect()
            });
        Ok(tables?.unwrap_or_default())
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn number(value: &Value) -> Option<u64> {
    u64::try_from(value.as_integer()?).ok().filter(|number| *number <= MAX_NUMBER)
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(_) | Value::Table(_) => None,
        other => Some(other.to_string()),
    }
}
