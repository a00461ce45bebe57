//! A result, cut to what a model can take in. The record that it names stays whole.

use receipt_base::escape;
use serde_json::{Map, Value, json};

/// Bytes of JSON, which is some 6,000 tokens. Hosts cut a longer result wherever it happens to end.
const LIMIT: usize = 20_000;

/// Ever tighter limits on the items of each list, and on the characters of each text.
const STEPS: [(usize, usize); 6] =
    [(100, 8000), (50, 4000), (20, 2000), (10, 1000), (5, 500), (2, 200)];

const HINT: &str = "This result is shortened. Its totals, its verdict and its record are of the \
    whole. For the rest, ask about fewer files at a time.";

pub(super) fn for_a_model(result: Value) -> Value {
    let mut shown = result.clone();
    for (items, characters) in STEPS {
        if shown.to_string().len() <= LIMIT {
            break;
        }
        let mut cut = Cut { items, characters, left_out: Map::new() };
        shown = result.clone();
        cut.apply(&mut shown, "");
        if let Some(fields) = shown.as_object_mut().filter(|_| !cut.left_out.is_empty()) {
            fields.insert("shortened".into(), json!({ "left_out": cut.left_out, "hint": HINT }));
        }
    }
    shown
}

struct Cut {
    items: usize,
    characters: usize,
    /// How many items or characters are missing, by JSON pointer.
    left_out: Map<String, Value>,
}

impl Cut {
    fn apply(&mut self, value: &mut Value, pointer: &str) {
        let over = match value {
            Value::Array(items) => {
                let over = items.len().saturating_sub(self.items);
                if over > 0 {
                    items.sort_by_key(is_good_news);
                    items.truncate(self.items);
                }
                for (index, item) in items.iter_mut().enumerate() {
                    self.apply(item, &format!("{pointer}/{index}"));
                }
                over
            }
            Value::Object(fields) => {
                // The worker must get its brief word for word.
                for (name, field) in fields.iter_mut().filter(|(name, _)| *name != "brief") {
                    self.apply(field, &format!("{pointer}/{name}"));
                }
                0
            }
            Value::String(text) => {
                let over = text.chars().count().saturating_sub(self.characters);
                *text = escape::clip(text, self.characters).into_owned();
                over
            }
            _ => 0,
        };
        if over > 0 {
            self.left_out.insert(pointer.into(), over.into());
        }
    }
}

/// Such items go first when a list is cut, so that what needs mending stays in view.
fn is_good_news(item: &Value) -> bool {
    let words = ["status", "outcome", "level"].map(|field| item[field].as_str());
    words.iter().any(|word| matches!(word, Some("verified" | "backed" | "note")))
}
