//! The fields of an agent definition: a TOML file, or Markdown with YAML front matter.

use std::path::Path;

use serde_json::Value;

use crate::file::Text;
use crate::settings::toml;

pub(crate) struct Definition {
    pub fields: Value,
    pub is_toml: bool,
    /// Why the front matter is not YAML as it stands, for a host that insists on that.
    pub yaml_fault: Option<String>,
}

impl Definition {
    /// The error is the fact alone.
    pub(crate) fn read(path: &Path) -> Result<Self, String> {
        let text = Text::read(path).map_err(|error| error.to_string())?.ok_or("no such file")?;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            return Ok(Self {
                fields: toml::value(&text.content)?,
                is_toml: true,
                yaml_fault: None,
            });
        }
        let lines =
            front_matter(&text.content).ok_or("it has no front matter between `---` lines")?;
        let (fields, yaml_fault) = match yaml(&lines.join("\n")) {
            Ok(fields) => (fields, None),
            Err(fault) => {
                let quoted: Vec<_> = lines.into_iter().map(quote_plain_value).collect();
                (yaml(&quoted.join("\n")).map_err(|_| fault.clone())?, Some(fault))
            }
        };
        if !fields.is_object() {
            return Err("its front matter has no fields".to_owned());
        }
        Ok(Self { fields, is_toml: false, yaml_fault })
    }
}

fn front_matter(text: &str) -> Option<Vec<&str>> {
    let is_fence = |line: &&str| line.trim_end() == "---";
    let mut lines = text.trim_start().lines();
    lines.next().filter(is_fence)?;
    let length = lines.clone().position(|line| is_fence(&line))?;
    Some(lines.take(length).collect())
}

fn yaml(text: &str) -> Result<Value, String> {
    serde_saphyr::from_str(text).map_err(|error| {
        let error = error.to_string();
        format!("its front matter is not YAML: {}", error.lines().next().unwrap_or_default())
    })
}

/// Claude Code loads `description: Use when: …` and `tools: *`, neither of which is YAML, and
/// many real definitions rely on that.
fn quote_plain_value(line: &str) -> String {
    match line.split_once(": ").map(|(key, value)| (key, value.trim())) {
        Some((key, value))
            if key.chars().all(char::is_alphanumeric)
                && (value.contains(": ") || value.starts_with(['*', '@', '`']))
                && !value.starts_with(['[', '{', '"', '\'']) =>
        {
            format!("{key}: {}", Value::from(value))
        }
        _ => line.to_owned(),
    }
}
