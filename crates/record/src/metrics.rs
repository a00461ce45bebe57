//! Named whole numbers, kept in the order in which a procedure gives them.

use std::{borrow::Cow, collections::HashSet, fmt, ptr, sync::Arc};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, MapAccess, Visitor},
};

/// The largest number that is signed, since every JSON reader holds it exactly.
pub const MAX_NUMBER: u64 = (1 << 53) - 1;

/// A receipt and what the worker is told share one copy, for each of up to 100,000 files.
#[derive(Clone, Debug, Default)]
pub struct Metrics(Arc<Vec<(Cow<'static, str>, u64)>>);

impl Metrics {
    pub fn get(&self, name: &str) -> Option<u64> {
        self.iter().find(|(metric, _)| *metric == name).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(name, value)| (name.as_ref(), *value))
    }

    /// Adds each of `other` to the metric of the same name.
    pub fn add(&mut self, other: &Self) {
        let sums = Arc::make_mut(&mut self.0);
        for (place, (name, value)) in other.0.iter().enumerate() {
            // Files mostly give the same metrics in the same order.
            let is_it = |at: &usize| ptr::eq(&*sums[*at].0, &**name) || sums[*at].0 == *name;
            match (place..sums.len()).chain(0..place.min(sums.len())).find(is_it) {
                Some(at) => sums[at].1 = sums[at].1.saturating_add(*value),
                None => sums.push((name.clone(), *value)),
            }
        }
    }

    pub fn remove(&mut self, name: &str) {
        Arc::make_mut(&mut self.0).retain(|(held, _)| held != name);
    }

    /// The metrics in which the two differ, one of them lacking it included.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let changed = self.iter().filter(|(name, value)| other.get(name) != Some(*value));
        changed
            .chain(other.iter().filter(|(name, _)| self.get(name).is_none()))
            .map(|(name, _)| name)
    }
}

impl FromIterator<(&'static str, u64)> for Metrics {
    fn from_iter<I: IntoIterator<Item = (&'static str, u64)>>(pairs: I) -> Self {
        Self(Arc::new(pairs.into_iter().map(|(name, value)| (name.into(), value)).collect()))
    }
}

/// `lines=3 words=2`
impl fmt::Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> =
            self.iter().map(|(name, value)| format!("{name}={value}")).collect();
        f.write_str(&pairs.join(" "))
    }
}

impl Serialize for Metrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Metrics {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Pairs)
    }
}

struct Pairs;

impl<'de> Visitor<'de> for Pairs {
    type Value = Metrics;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of whole numbers")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Metrics, A::Error> {
        let mut pairs: Vec<(Cow<'static, str>, u64)> = Vec::new();
        while let Some((name, value)) = map.next_entry::<String, u64>()? {
            if value > MAX_NUMBER {
                return Err(de::Error::custom(format_args!("{name} is not below 2^53")));
            }
            pairs.push((name.into(), value));
        }
        // Two readers could each believe a different one of two values.
        if pairs.iter().map(|(name, _)| name).collect::<HashSet<_>>().len() < pairs.len() {
            return Err(de::Error::custom("a metric is given twice"));
        }
        Ok(Metrics(pairs.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metrics_that_were_read_add_to_their_namesakes() {
        let mut sum: Metrics = [("lines", 2), ("words", 5)].into_iter().collect();
        sum.add(&serde_json::from_str(r#"{"words": 1, "rows": 7, "lines": 3}"#).unwrap());
        assert_eq!(sum.iter().collect::<Vec<_>>(), [("lines", 5), ("words", 6), ("rows", 7)]);
    }
}
